//! The sides of one sweep point, ready to play. From here on nothing needs the game's type.

pub mod built;
pub mod change;
pub mod company;
pub mod learners;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Change;
use crate::error::Result;
use crate::game::set::Pool;
use crate::game::{Caution, Design, Seat, StreamKey};
use crate::playing::{Dealing, Record, Starter, Transcript, TypedMatchup};
use crate::stats::{PLAYERS, Tally};
use crate::strategy::learned::{Learner, Net, Practice};
use crate::strategy::{CompiledStrategy, Player};
use built::OfPools;
use company::Company;
use learners::{Learners, hash};

pub trait Lineup: Company + OfPools + Any + Send + Sync {
    fn play(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        records: Option<&mut Vec<Record>>,
    ) -> Result<Tally>;
    fn tell(&self, ready: &ReadyMatchup, game: u64) -> Transcript;
    /// How many games of these sides are sure to take no more than a moment.
    fn batch_size(&self, sides: [usize; 2]) -> u64;
    /// Those that must have practised before these sides play.
    fn learners(&self, sides: [usize; 2]) -> Vec<Arc<dyn Practice>>;
    fn brief_expert(&self) -> Option<Arc<dyn Any + Send + Sync>>;
    fn read_change(&self, text: &str) -> Result<Change>;
    /// The same sides, with a `change` made to one.
    fn changed(&self, side: usize, change: &Change) -> Result<Arc<dyn Lineup>>;
    /// A hash that tells one deck or team from another.
    fn identity(&self, side: usize) -> u128;
    /// Each different card with an effect, by name, in plain English.
    fn cards_in_words(&self) -> IndexSet<(String, String)>;
    fn smallest_changes(&self, side: usize) -> Vec<Change>;
    fn caution(&self, sides: [usize; 2]) -> Option<Caution>;
    /// What the first two sides are dealt from, in a game that deals.
    fn pools(&self) -> Option<[Pool; 2]>;
}

/// One matchup, ready to play.
#[derive(Clone)]
pub struct ReadyMatchup {
    pub lineup: Arc<dyn Lineup>,
    pub sides: [usize; 2],
    pub starter: Starter,
    pub seed: u64,
    pub dealing: Dealing,
    /// These play the same numbers of games alongside, for [`Tally::mirrors`] and [`Tally::opinions`].
    pub mirrors: Vec<ReadyMatchup>,
    pub opinions: Vec<(&'static str, ReadyMatchup)>,
}

impl ReadyMatchup {
    pub fn play(&self, games: Range<u64>) -> Result<Tally> {
        let opinion =
            |(list, ready): &(&str, Self)| Ok((list.to_string(), ready.play(games.clone())?.in_brief()));
        Ok(Tally {
            mirrors: self.mirrors.iter().map(|mirror| mirror.play(games.clone())).collect::<Result<_>>()?,
            opinions: self.opinions.iter().map(opinion).collect::<Result<_>>()?,
            ..self.lineup.play(self, games.clone(), None)?
        })
    }

    /// All that must have practised before it is played.
    pub fn learners(&self) -> Vec<Arc<dyn Practice>> {
        let alongside = self.mirrors.iter().chain(self.opinions.iter().map(|(_, ready)| ready));
        self.lineup.learners(self.sides).into_iter().chain(alongside.flat_map(Self::learners)).collect()
    }

    /// The same games, with a built-in list in every seat.
    pub fn played_by(&self, list: &str) -> Result<Self> {
        Ok(Self {
            lineup: self.lineup.with_lists(list)?,
            dealing: Dealing::Plain,
            mirrors: self.mirrors.iter().map(|mirror| mirror.played_by(list)).collect::<Result<_>>()?,
            opinions: Vec::new(),
            ..*self
        })
    }

    pub fn record(&self, games: Range<u64>) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.lineup.play(self, games, Some(&mut records))?;
        Ok(records)
    }

    pub fn tell(&self, game: u64) -> Transcript {
        self.lineup.tell(self, game)
    }

    /// One of the players of its first learner, once that has practised.
    pub fn net(&self, player: usize) -> Option<Arc<Net>> {
        self.lineup.learners(self.sides).first()?.slot(player).get().cloned()
    }

    pub fn batch_size(&self) -> u64 {
        self.lineup.batch_size(self.sides)
    }
}

pub struct ReadySide<G: Design> {
    pub name: String,
    pub side: G::Side,
    pub player: Player<G>,
}

pub struct TypedLineup<G: Design> {
    pub game: G,
    pub rules: Arc<G::Rules>,
    pub ready_sides: Vec<Arc<ReadySide<G>>>,
    /// A changed lineup keeps them: they don't practise again for each variant.
    pub learners: Arc<Learners<G>>,
    /// Serves each learned player that has none of those.
    pub brief_expert: Option<Arc<Learner<G>>>,
}

impl<G: Design> TypedLineup<G> {
    pub(super) fn with(
        &self,
        ready_sides: Vec<Arc<ReadySide<G>>>,
        learners: Arc<Learners<G>>,
    ) -> Arc<dyn Lineup> {
        let (rules, brief_expert) = (self.rules.clone(), self.brief_expert.clone());
        Arc::new(Self { game: self.game, rules, ready_sides, learners, brief_expert })
    }

    fn learner(&self, sides: [usize; 2], seat: Seat) -> Option<&Arc<Learner<G>>> {
        self.ready_sides[sides[seat]].player.strategy.as_learned()?;
        self.learners.get(&sides).and_then(|both| both[seat].as_ref()).or(self.brief_expert.as_ref())
    }

    pub(super) fn typed(&self, ready: &ReadyMatchup) -> (TypedMatchup<'_, G>, [&str; 2]) {
        let ready_sides = ready.sides.map(|side| &*self.ready_sides[side]);
        let names = ready_sides.map(|ready_side| ready_side.name.as_str());
        let typed = TypedMatchup {
            game: self.game,
            setup: self.game.setup(&self.rules, ready_sides.map(|ready_side| &ready_side.side)),
            players: ready_sides.map(|ready_side| &ready_side.player),
            learners: Seat::BOTH.map(|seat| self.learner(ready.sides, seat).map(|it| &**it)),
            player: 0,
            starter: ready.starter,
            key: StreamKey::new(ready.seed, names),
        };
        (typed, names)
    }
}

impl<G: Design> Lineup for TypedLineup<G> {
    fn play(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        mut records: Option<&mut Vec<Record>>,
    ) -> Result<Tally> {
        let (mut typed, _) = self.typed(ready);
        if let Some(dealt) = self.game.dealt()
            && matches!(&ready.dealing, Dealing::Rated(trials, _) if !trials.is_empty())
        {
            dealt.prepare_trials(&mut typed.setup);
        }
        let mut play = |typed: &TypedMatchup<G>| match records.as_deref_mut() {
            Some(records) => typed.play(games.clone(), Some(records)),
            None => typed.play_dealing(&ready.dealing, games.clone()),
        };
        if !typed.is_learned() {
            return play(&typed);
        }
        let mut whole = Tally::default();
        for player in 0..PLAYERS {
            typed.player = player;
            let own = play(&typed)?;
            whole.add(&own);
            whole.by_player.push(own.in_brief());
        }
        records.into_iter().for_each(|records| records.sort_by_key(|record| record.game));
        Ok(whole)
    }

    fn tell(&self, ready: &ReadyMatchup, game: u64) -> Transcript {
        let (typed, names) = self.typed(ready);
        typed.for_game(game).tell(game, names)
    }

    fn batch_size(&self, sides: [usize; 2]) -> u64 {
        let steps = sides.map(|side| match *self.ready_sides[side].player.strategy {
            CompiledStrategy::List(_) => 2_000_000,
            CompiledStrategy::Learned(_) => 400_000,
            CompiledStrategy::Plugin(_) => 20_000,
            CompiledStrategy::Search(_) => 1,
        });
        let longest = u64::from(G::longest_game(&self.rules)) * self.game.description().slowness;
        (steps[0].min(steps[1]) / longest).clamp(1, 20_000)
    }

    fn changed(&self, side: usize, change: &Change) -> Result<Arc<dyn Lineup>> {
        let ReadySide { name, side: cards, player } = &*self.ready_sides[side];
        let mut ready_side = ReadySide { name: name.clone(), side: cards.clone(), player: player.clone() };
        change.make(&mut ready_side.side)?;
        let mut ready_sides = self.ready_sides.clone();
        ready_sides[side] = Arc::new(ready_side);
        Ok(self.with(ready_sides, self.learners.clone()))
    }

    fn learners(&self, sides: [usize; 2]) -> Vec<Arc<dyn Practice>> {
        Seat::BOTH.into_iter().filter_map(|seat| Some(self.learner(sides, seat)?.clone() as _)).collect()
    }

    fn brief_expert(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        Some(self.brief_expert.clone()?)
    }

    fn read_change(&self, text: &str) -> Result<Change> {
        Change::read(self.game, text)
    }

    fn identity(&self, side: usize) -> u128 {
        hash(G::identity(&self.ready_sides[side].side))
    }

    fn cards_in_words(&self) -> IndexSet<(String, String)> {
        self.ready_sides.iter().flat_map(|ready| G::cards_in_words(&ready.side)).collect()
    }

    fn caution(&self, sides: [usize; 2]) -> Option<Caution> {
        let sides = sides.map(|side| &*self.ready_sides[side]);
        G::caution(&self.rules, sides.map(|ready| &ready.side), sides.map(|ready| ready.name.as_str()))
    }

    fn pools(&self) -> Option<[Pool; 2]> {
        let (dealt, sides) = (self.game.dealt()?, [0, 1].map(|side| &*self.ready_sides[side]));
        let setup = self.game.setup(&self.rules, sides.map(|ready| &ready.side));
        Some(Seat::BOTH.map(|seat| dealt.pool(&setup, seat, &sides[seat].side, &sides[seat].name)))
    }

    fn smallest_changes(&self, side: usize) -> Vec<Change> {
        G::smallest_edits(&self.ready_sides[side].side).into_iter().map(Change::of).collect()
    }
}
