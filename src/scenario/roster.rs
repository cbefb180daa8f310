//! The sides of one sweep point, ready to play. From here on nothing needs the game's type.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::game::{Design, StreamKey};
use crate::stats::Tally;
use crate::strategy::{Brain, Contest, Player, Record, Starter, Transcript};

pub trait Roster: Send + Sync {
    fn play(&self, bout: &Bout, games: Range<u64>, records: Option<&mut Vec<Record>>) -> Tally;
    fn tell(&self, bout: &Bout, game: u64) -> Transcript;
    /// How many games of these sides are sure to take no more than a moment.
    fn batch_size(&self, sides: [usize; 2]) -> u64;
    /// The same sides, with a `change` made to one.
    fn changed(&self, side: usize, change: &str) -> Result<Arc<dyn Roster>>;
    fn describe(&self, side: usize) -> String;
    fn smallest_changes(&self, side: usize) -> Vec<String>;
    fn gloss(&self, change: &str) -> Option<&'static str>;
}

/// One matchup, ready to play.
#[derive(Clone)]
pub struct Bout {
    pub roster: Arc<dyn Roster>,
    pub sides: [usize; 2],
    pub starter: Starter,
    pub seed: u64,
}

impl Bout {
    pub fn play(&self, games: Range<u64>) -> Tally {
        self.roster.play(self, games, None)
    }

    pub fn record(&self, games: Range<u64>) -> Vec<Record> {
        let mut records = Vec::new();
        self.roster.play(self, games, Some(&mut records));
        records
    }

    pub fn tell(&self, game: u64) -> Transcript {
        self.roster.tell(self, game)
    }

    pub fn batch_size(&self) -> u64 {
        self.roster.batch_size(self.sides)
    }
}

pub struct Entrant<G: Design> {
    pub name: String,
    pub side: G::Side,
    pub player: Player<G>,
}

pub struct Lineup<G: Design> {
    pub rules: Arc<G::Rules>,
    pub entrants: Vec<Arc<Entrant<G>>>,
}

/// Makes the edits of a `change`, which are joined by `;`.
pub fn apply_change<G: Design>(side: &mut G::Side, change: &str) -> Result<()> {
    change.split(';').filter(|edit| !edit.trim().is_empty()).try_for_each(|edit| G::edit(side, edit))
}

impl<G: Design> Lineup<G> {
    fn contest(&self, bout: &Bout) -> (Contest<'_, G>, [&str; 2]) {
        let entrants = bout.sides.map(|side| &*self.entrants[side]);
        let names = entrants.map(|entrant| entrant.name.as_str());
        let contest = Contest {
            setup: G::setup(&self.rules, entrants.map(|entrant| &entrant.side)),
            players: entrants.map(|entrant| &entrant.player),
            starter: bout.starter,
            key: StreamKey::new(bout.seed, names),
        };
        (contest, names)
    }
}

impl<G: Design> Roster for Lineup<G> {
    fn play(&self, bout: &Bout, games: Range<u64>, records: Option<&mut Vec<Record>>) -> Tally {
        self.contest(bout).0.play(games, records)
    }

    fn tell(&self, bout: &Bout, game: u64) -> Transcript {
        let (contest, names) = self.contest(bout);
        contest.tell(game, names)
    }

    fn batch_size(&self, sides: [usize; 2]) -> u64 {
        let steps = sides.map(|side| match *self.entrants[side].player.brain {
            Brain::List(_) => 2_000_000,
            Brain::Plugin(_) => 20_000,
            Brain::Search(_) => 1,
        });
        (steps[0].min(steps[1]) / u64::from(G::longest_game(&self.rules))).clamp(1, 20_000)
    }

    fn changed(&self, side: usize, change: &str) -> Result<Arc<dyn Roster>> {
        let Entrant { name, side: cards, player } = &*self.entrants[side];
        let mut entrant = Entrant { name: name.clone(), side: cards.clone(), player: player.clone() };
        apply_change::<G>(&mut entrant.side, change)?;
        let mut entrants = self.entrants.clone();
        entrants[side] = Arc::new(entrant);
        Ok(Arc::new(Self { rules: self.rules.clone(), entrants }))
    }

    fn describe(&self, side: usize) -> String {
        G::describe_side(&self.entrants[side].side)
    }

    fn smallest_changes(&self, side: usize) -> Vec<String> {
        G::smallest_changes(&self.entrants[side].side)
    }

    fn gloss(&self, change: &str) -> Option<&'static str> {
        change.split(';').find_map(G::gloss)
    }
}
