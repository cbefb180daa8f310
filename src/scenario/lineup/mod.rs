//! The sides and rules of one sweep point, ready to play.
//!
//! `resolve` builds a [`TypedLineup`] for the scenario's game, and hands it on as a `dyn` [`Lineup`], so no
//! later code needs the game's type. The engine and the studies play through a [`ReadyMatchup`], which picks
//! two of the sides, or one side and its field.

pub mod built;
pub mod change;
pub mod learners;
pub mod variants;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Change;
use crate::error::Result;
use crate::game::experiments::CardsInPlay;
use crate::game::set::Pool;
use crate::game::{Caution, GameConfig, StreamKey, TableShape};
use crate::playing::seating::seat_of;
use crate::playing::{DealMode, GameRecord, PlayingSide, Starter, Transcript, TypedMatchup};
use crate::stats::{ENSEMBLE_SIZE, MatchupSide, Tally};
use crate::strategy::learned::{AnyModel, Learner, Trainable};
use crate::strategy::{CompiledStrategy, Player};
use built::PoolLineup;
use learners::{Learners, hash};
use variants::LineupVariants;

/// The sides and rules of one sweep point, with the game's type erased. Methods refer to sides by their
/// indexes.
pub trait Lineup: LineupVariants + PoolLineup + Any + Send + Sync {
    /// Plays the games with these numbers, and appends a record of each to `records` if that is given. With a
    /// learned strategy, the games are shared among the members of its ensemble.
    fn play(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        records: Option<&mut Vec<GameRecord>>,
    ) -> Result<Tally>;
    /// Plays the game with this number, and returns its narration.
    fn narrate(&self, ready: &ReadyMatchup, game: u64) -> Transcript;
    /// How many games of these sides to play in one batch, so that a batch is sure to take only a moment.
    fn batch_size(&self, sides: [usize; 2]) -> u64;
    /// The learners that must be trained before these sides play.
    fn learners(&self, sides: [usize; 2]) -> Vec<Arc<dyn Trainable>>;
    /// The lineup's briefly trained expert, if it has one, as a [`Learner`] with its type erased.
    fn brief_expert(&self) -> Option<Arc<dyn Any + Send + Sync>>;
    /// Parses a change to a side, written as for the key `change`.
    fn read_change(&self, text: &str) -> Result<Change>;
    /// A copy of the lineup with `change` applied to one side. Learned strategies don't train again.
    fn changed(&self, side: usize, change: &Change) -> Result<Arc<dyn Lineup>>;
    /// A hash that tells one deck or team from another.
    fn identity(&self, side: usize) -> u128;
    /// The name of each different card that has an effect, with that effect in plain English.
    fn cards_in_words(&self) -> IndexSet<(String, String)>;
    /// Every smallest change that the game allows to a side, which `tune` uses as its default steps.
    fn smallest_changes(&self, side: usize) -> Vec<Change>;
    /// The game's warning about a matchup of these sides, if it has one.
    fn caution(&self, sides: [usize; 2]) -> Option<Caution>;
    /// The pools that the first two sides are dealt from, or the first side's pool twice at a table. Returns
    /// `None` for a game that doesn't deal.
    fn pools(&self) -> Option<[Pool; 2]>;
    /// The cards that experiments can be made with. Returns `None` for a game that allows no experiments.
    fn cards_in_play(&self) -> Option<CardsInPlay>;
    /// About how much work these games would take with their experiments, the same on every machine.
    fn work_of_experiments(&self, ready: &ReadyMatchup, games: Range<u64>) -> Result<u64>;
}

/// Two sides of a lineup, with everything else that determines their games.
#[derive(Clone)]
pub struct ReadyMatchup {
    pub lineup: Arc<dyn Lineup>,
    /// The indexes in the lineup of sides a and b, as in [`Matchup::sides`](super::Matchup::sides).
    pub sides: [usize; 2],
    pub starter: Starter,
    pub seed: u64,
    pub dealing: DealMode,
    /// Mirror matches that play the same game numbers alongside this matchup, for [`Tally::mirrors`].
    pub mirrors: Vec<ReadyMatchup>,
    /// This matchup under other strategies, by name, for [`Tally::opinions`].
    pub opinions: Vec<(&'static str, ReadyMatchup)>,
    /// Each of `opinions` plays one game for this many games of the matchup.
    pub games_per_opinion_game: u64,
}

impl ReadyMatchup {
    /// Plays the games with these numbers, in this matchup and in its mirrors and second opinions.
    pub fn play(&self, games: Range<u64>) -> Result<Tally> {
        let [start, end] = [games.start, games.end].map(|game| game / self.games_per_opinion_game);
        let opinion =
            |(list, ready): &(&str, Self)| Ok((list.to_string(), ready.play(start..end)?.without_details()));
        Ok(Tally {
            mirrors: self.mirrors.iter().map(|mirror| mirror.play(games.clone())).collect::<Result<_>>()?,
            opinions: self.opinions.iter().map(opinion).collect::<Result<_>>()?,
            ..self.lineup.play(self, games.clone(), None)?
        })
    }

    /// The learners that must be trained before this matchup, its mirrors and its second opinions are played.
    pub fn learners(&self) -> Vec<Arc<dyn Trainable>> {
        let alongside = self.mirrors.iter().chain(self.opinions.iter().map(|(_, ready)| ready));
        self.lineup.learners(self.sides).into_iter().chain(alongside.flat_map(Self::learners)).collect()
    }

    /// This matchup and its mirrors with a built-in priority list for every side, and with ordinary dealing.
    pub fn played_by(&self, list: &str) -> Result<Self> {
        Ok(Self {
            lineup: self.lineup.with_list_for_all(list)?,
            dealing: DealMode::Plain,
            mirrors: self.mirrors.iter().map(|mirror| mirror.played_by(list)).collect::<Result<_>>()?,
            opinions: Vec::new(),
            ..*self
        })
    }

    /// Plays the games with these numbers, and returns a record of each.
    pub fn record(&self, games: Range<u64>) -> Result<Vec<GameRecord>> {
        let mut records = Vec::new();
        self.lineup.play(self, games, Some(&mut records))?;
        Ok(records)
    }

    /// Plays the game with this number, and returns its narration.
    pub fn narrate(&self, game: u64) -> Transcript {
        self.lineup.narrate(self, game)
    }

    /// One model from the ensemble of the matchup's first learner. Returns `None` if there is no learner,
    /// or if that model has not been trained yet.
    pub fn model(&self, member: usize) -> Option<AnyModel> {
        self.lineup.learners(self.sides).first()?.model_slot(member).get().cloned()
    }

    pub fn batch_size(&self) -> u64 {
        let games = self.lineup.batch_size(self.sides);
        // Each game is followed by some ten or twenty experiments.
        if matches!(self.dealing, DealMode::Experiments(None)) { games.div_ceil(8) } else { games }
    }
}

/// A side's name, its checked deck or team, and the player that plays it.
pub struct ReadySide<G: GameConfig> {
    pub name: String,
    pub side: G::Side,
    pub player: Player<G>,
}

/// The implementation of [`Lineup`] for the game `G`.
pub struct TypedLineup<G: GameConfig> {
    pub game: G,
    pub rules: Arc<G::Rules>,
    /// `None` where the sides play duels.
    pub table: Option<TableShape>,
    pub ready_sides: Vec<Arc<ReadySide<G>>>,
    /// The learners of each matchup. A changed lineup shares them, so they don't train again for each
    /// variant.
    pub learners: Arc<Learners<G>>,
    /// The learner for any learned strategy that has no entry in `learners`. Only a script has one.
    pub brief_expert: Option<Arc<Learner<G>>>,
}

/// The indexes of the sides that play in a matchup, among `count` sides: side a, and then side b or the field. A side
/// that has no others to meet is its own field.
fn sides_in_play([a, b]: [usize; 2], count: usize, table: Option<TableShape>) -> Vec<usize> {
    if a == b && count > 1 && table.is_some_and(|table| !table.is_cooperative) {
        [a].into_iter().chain((0..count).filter(|&side| side != a)).collect()
    } else {
        vec![a, b]
    }
}

impl<G: GameConfig> TypedLineup<G> {
    pub(super) fn with_sides_and_learners(
        &self,
        ready_sides: Vec<Arc<ReadySide<G>>>,
        learners: Arc<Learners<G>>,
    ) -> Arc<dyn Lineup> {
        Arc::new(Self {
            game: self.game.clone(),
            rules: self.rules.clone(),
            table: self.table,
            ready_sides,
            learners,
            brief_expert: self.brief_expert.clone(),
        })
    }

    /// Each side that plays in a matchup, with its learner if its strategy is learned.
    fn in_play(&self, sides: [usize; 2]) -> impl Iterator<Item = (&ReadySide<G>, Option<&Arc<Learner<G>>>)> {
        sides_in_play(sides, self.ready_sides.len(), self.table).into_iter().map(move |side| {
            // A side of the field has the learner of its own matchup.
            let pair = if sides[0] == sides[1] { [side; 2] } else { sides };
            let own = self.learners.get(&pair).and_then(|both| both[usize::from(side != pair[0])].as_ref());
            let ready = &*self.ready_sides[side];
            (ready, ready.player.strategy.as_learned().and(own.or(self.brief_expert.as_ref())))
        })
    }

    fn setup(&self, sides: [usize; 2]) -> G::Setup {
        self.game.setup(&self.rules, &self.in_play(sides).map(|(ready, _)| &ready.side).collect::<Vec<_>>())
    }

    /// Sets up a matchup for playing.
    pub(super) fn typed_matchup(&self, ready: &ReadyMatchup) -> TypedMatchup<'_, G> {
        let sides = self.in_play(ready.sides).map(|(ready, learner)| PlayingSide {
            name: &ready.name,
            player: &ready.player,
            learner: learner.map(|learner| &**learner),
        });
        TypedMatchup {
            game: &self.game,
            setup: self.setup(ready.sides),
            sides: sides.collect(),
            is_at_a_table: self.table.is_some(),
            ensemble_member: 0,
            starter: ready.starter,
            key: StreamKey::new(ready.seed, ready.sides.map(|side| self.ready_sides[side].name.as_str())),
        }
    }
}

impl<G: GameConfig> Lineup for TypedLineup<G> {
    fn play(
        &self,
        ready: &ReadyMatchup,
        games: Range<u64>,
        mut records: Option<&mut Vec<GameRecord>>,
    ) -> Result<Tally> {
        let mut typed = self.typed_matchup(ready);
        if let Some(dealt) = self.game.deal_control()
            && matches!(&ready.dealing, DealMode::Rated(forced_deals, _) if !forced_deals.is_empty())
        {
            dealt.prepare_forced_deals(&mut typed.setup);
        }
        let mut play = |typed: &TypedMatchup<G>| match records.as_deref_mut() {
            Some(records) => typed.play(games.clone(), Some(records)),
            None => typed.play_dealing(&ready.dealing, games.clone()),
        };
        if !typed.is_learned() {
            return play(&typed);
        }
        let mut total = Tally::default();
        for member in 0..ENSEMBLE_SIZE {
            typed.ensemble_member = member;
            let member_tally = play(&typed)?;
            total.add(&member_tally);
            total.by_player.push(member_tally.without_details());
        }
        if let Some(records) = records {
            records.sort_by_key(|record| record.game);
        }
        Ok(total)
    }

    fn narrate(&self, ready: &ReadyMatchup, game: u64) -> Transcript {
        self.typed_matchup(ready).for_game(game).narrate(game)
    }

    fn batch_size(&self, sides: [usize; 2]) -> u64 {
        let steps_per_batch = self.in_play(sides).map(|(ready, _)| match *ready.player.strategy {
            CompiledStrategy::List(_) => 2_000_000,
            CompiledStrategy::Learned(_) => 400_000,
            CompiledStrategy::Plugin(_) => 20_000,
            CompiledStrategy::Search(_) => 1,
        });
        let longest = u64::from(G::max_length(&self.rules)) * self.game.description().slowdown_factor;
        (steps_per_batch.min().unwrap_or(1) / longest).clamp(1, 20_000)
    }

    fn changed(&self, side: usize, change: &Change) -> Result<Arc<dyn Lineup>> {
        let ReadySide { name, side: cards, player } = &*self.ready_sides[side];
        let mut ready_side = ReadySide { name: name.clone(), side: cards.clone(), player: player.clone() };
        change.apply(&mut ready_side.side)?;
        let mut ready_sides = self.ready_sides.clone();
        ready_sides[side] = Arc::new(ready_side);
        Ok(self.with_sides_and_learners(ready_sides, self.learners.clone()))
    }

    fn learners(&self, sides: [usize; 2]) -> Vec<Arc<dyn Trainable>> {
        self.in_play(sides).filter_map(|(_, learner)| Some(learner?.clone() as _)).collect()
    }

    fn brief_expert(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        Some(self.brief_expert.clone()?)
    }

    fn read_change(&self, text: &str) -> Result<Change> {
        Change::read(&self.game, text)
    }

    fn identity(&self, side: usize) -> u128 {
        hash(G::identity(&self.ready_sides[side].side))
    }

    fn cards_in_words(&self) -> IndexSet<(String, String)> {
        self.ready_sides.iter().flat_map(|ready| G::describe_cards(&ready.side)).collect()
    }

    fn caution(&self, sides: [usize; 2]) -> Option<Caution> {
        let sides = sides.map(|side| &*self.ready_sides[side]);
        G::caution(&self.rules, sides.map(|ready| &ready.side), sides.map(|ready| ready.name.as_str()))
    }

    fn pools(&self) -> Option<[Pool; 2]> {
        let dealt = self.game.deal_control()?;
        let last = if self.table.is_some() { MatchupSide::A } else { MatchupSide::B };
        let setup = self.setup([0, last as usize]);
        Some([MatchupSide::A, last].map(|side| {
            let ready = &self.ready_sides[side as usize];
            dealt.pool(&setup, seat_of(side), &ready.side, &ready.name)
        }))
    }

    fn cards_in_play(&self) -> Option<CardsInPlay> {
        let control = self.game.experiment_control()?;
        Some(control.cards(&self.setup([0, usize::from(self.table.is_none())])))
    }

    fn work_of_experiments(&self, ready: &ReadyMatchup, games: Range<u64>) -> Result<u64> {
        let control = self.game.experiment_control();
        control.map_or(Ok(0), |control| self.typed_matchup(ready).work_of_experiments(control, games))
    }

    fn smallest_changes(&self, side: usize) -> Vec<Change> {
        G::smallest_edits(&self.ready_sides[side].side).into_iter().map(Change::from_edit).collect()
    }
}
