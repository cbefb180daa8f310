//! The ways to choose a move: priority lists, Monte Carlo search, learned agents and Rust plug-ins.
//!
//! `scenario` builds a [`CompiledStrategy`] for each side and wraps it in a [`Player`]. `playing` seats that
//! as a [`SeatedPlayer`] and asks it for each move. Nothing here knows which game it plays.

pub mod learned;
mod list;
mod plugin;
mod search;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, MoveSet, Rng, View};
pub use learned::{EXPERT, EXPLOITER};
use learned::{LearnedAgent, LearnedStrategy, Model};
use list::SeatedList;
pub use list::{ListConfig, PriorityList};
pub use plugin::{Choice, Plugin, Situation, Strategy};
pub use search::Search;
use search::Searcher;

/// A checked strategy that is ready to play. It is immutable, so all threads share it.
pub enum CompiledStrategy<G: Game> {
    List(Box<PriorityList<G>>),
    Search(Search<G>),
    Plugin(Plugin<G>),
    Learned(Box<LearnedStrategy<G>>),
}

/// A move, with the reason for which a strategy chose it. The struct fits in one register.
#[derive(Clone, Copy)]
pub struct ChosenMove {
    pub choice: Move,
    /// An index into [`CompiledStrategy::reasons`].
    pub reason: u16,
}

/// One thing that can decide a move, such as a line of a priority list. Tallies count how often each reason
/// is used, so that reports can show which lines matter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reason {
    /// The name of the decision, such as `attack`.
    pub decision: String,
    /// The line's number from 1, or one of [`Self::DEFAULT`], [`Self::RANDOM_MOVE`], [`Self::WHOLE_STRATEGY`]
    /// and [`Self::DIFFERS`].
    pub line: String,
    /// The line as it was written, or a description of a reason that is not a written line.
    pub text: String,
}

impl Reason {
    /// No written line applied, so the decision's default chose.
    pub const DEFAULT: &str = "default";
    /// The player made a random move, as the key `mistakes` asks.
    pub const RANDOM_MOVE: &str = "mistake";
    /// The strategy has no lines, so the move is credited to the strategy as a whole.
    pub const WHOLE_STRATEGY: &str = "all";
    /// An exploiter chose a kind of move that its opponent's strategy would not have chosen.
    pub const DIFFERS: &str = "differs";

    fn new(decision: &str, line: impl ToString, text: impl Into<String>) -> Self {
        Self { decision: decision.to_owned(), line: line.to_string(), text: text.into() }
    }

    /// Whether this reason is a numbered line of a priority list.
    pub fn is_written_line(&self) -> bool {
        self.line.starts_with(|first: char| first.is_ascii_digit())
    }
}

impl<G: Game> CompiledStrategy<G> {
    /// Every reason that a move can have: the strategy's own, and then one random-move reason for each
    /// decision.
    pub fn reasons(&self, game: &G) -> Vec<Reason> {
        let each_decision = |line, text| {
            game.description().decisions.iter().map(move |decision| Reason::new(decision.name, line, text))
        };
        let mut reasons = match self {
            Self::List(list) => list.reasons().to_vec(),
            Self::Search(_) => each_decision(Reason::WHOLE_STRATEGY, "looked ahead").collect(),
            Self::Plugin(_) => each_decision(Reason::WHOLE_STRATEGY, "chosen in Rust").collect(),
            Self::Learned(learned) => learned.reasons(game),
        };
        reasons.extend(each_decision(Reason::RANDOM_MOVE, "a move at random"));
        reasons
    }

    /// The length of [`Self::reasons`]. For a priority list this allocates nothing.
    pub fn reason_count(&self, game: &G) -> usize {
        match self {
            Self::List(list) => list.reasons().len() + game.description().decisions.len(),
            _ => self.reasons(game).len(),
        }
    }

    /// The numbers that affect the strategy's play and that its reasons don't show. They are hashed into the
    /// cache key of an exploiter that trains against this strategy.
    pub fn settings(&self) -> Vec<i64> {
        match self {
            Self::List(list) => list.params.clone(),
            Self::Search(search) => vec![search.playouts.into()],
            Self::Plugin(_) => Vec::new(),
            Self::Learned(learned) => learned.list.as_ref().map_or(Vec::new(), |lines| lines.params.clone()),
        }
    }

    pub fn as_learned(&self) -> Option<&LearnedStrategy<G>> {
        if let Self::Learned(learned) = self { Some(learned) } else { None }
    }
}

/// A strategy, and how often a random move takes the place of the strategy's choice.
pub struct Player<G: Game> {
    pub strategy: Arc<CompiledStrategy<G>>,
    /// The probability of a random move at each decision, from the key `mistakes`.
    pub random_move_rate: f64,
}

impl<G: Game> Clone for Player<G> {
    fn clone(&self) -> Self {
        Self { strategy: self.strategy.clone(), random_move_rate: self.random_move_rate }
    }
}

#[cfg(test)]
impl<G: Game> Player<G> {
    /// Seats the player afresh and asks it for one move. A learned strategy gets a model with random weights.
    pub fn choose_once(&self, view: View<G>, seed: u64) -> Move {
        SeatedPlayer::new(self, Some(learned::random_model()), None)
            .choose_out_of_line(view, &mut Rng::from_seed(seed))
            .choice
    }
}

/// A player at one seat of one matchup, with the working memory that it keeps from game to game. The memory
/// only saves time: a game is the same whatever was played before it.
pub struct SeatedPlayer<'a, G: Game> {
    /// The player's priority list, if it has one and never moves at random. Otherwise this is empty and
    /// yields no move, which sends the decision to the slow path.
    fast_path_list: SeatedList<'a, G>,
    player: &'a Player<G>,
    memory: WorkingMemory<'a, G>,
}

/// The caches and scratch space of each kind of strategy.
enum WorkingMemory<'a, G: Game> {
    List(Box<SeatedList<'a, G>>),
    Search(Box<Searcher<'a, G>>),
    Plugin(&'a Plugin<G>),
    Learned(Box<LearnedAgent<'a, G>>),
}

impl<'a, G: Game> SeatedPlayer<'a, G> {
    /// Seats a player. A learned strategy needs its trained `model`. An exploiter also takes its opponent's
    /// strategy, to report where the two would choose differently.
    pub fn new(
        player: &'a Player<G>,
        model: Option<&'a dyn Model<G>>,
        opponent_in_this_seat: Option<Self>,
    ) -> Self {
        let (memory, list) = match &*player.strategy {
            CompiledStrategy::List(list) => {
                (WorkingMemory::List(Box::new(SeatedList::new(Some(list)))), Some(&**list))
            }
            CompiledStrategy::Search(search) => {
                (WorkingMemory::Search(Box::new(Searcher::new(search))), None)
            }
            CompiledStrategy::Plugin(plugin) => (WorkingMemory::Plugin(plugin), None),
            CompiledStrategy::Learned(learned) => {
                let model = model.expect("a learned strategy is seated with its model");
                (
                    WorkingMemory::Learned(Box::new(LearnedAgent::new(
                        learned,
                        model,
                        opponent_in_this_seat,
                    ))),
                    None,
                )
            }
        };
        Self {
            fast_path_list: SeatedList::new(list.filter(|_| player.random_move_rate == 0.0)),
            player,
            memory,
        }
    }

    /// Chooses a move where two or more are legal. This is inlined into the playing loops.
    #[inline(always)]
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> ChosenMove {
        match self.fast_path_list.choose(view, rng) {
            Some(chosen) => chosen,
            None => self.choose_on_slow_path(view.opaque_copy(), rng),
        }
    }

    /// Chooses as [`Self::choose`] does, for a caller that is too slow to gain by inlining.
    pub fn choose_out_of_line(&mut self, view: View<G>, rng: &mut Rng) -> ChosenMove {
        self.choose_on_slow_path(view, rng)
    }

    /// Takes the score, from 0 to 1, that a learned agent expected from its latest move. Returns `None` for
    /// other strategies, and where a written line chose the move.
    pub fn take_expected_score(&mut self) -> Option<f32> {
        match &mut self.memory {
            WorkingMemory::Learned(agent) => agent.take_expected_score(),
            _ => None,
        }
    }

    /// Draws whether to move at random, and otherwise asks the strategy, of whatever kind it is.
    #[cold]
    #[inline(never)]
    fn choose_on_slow_path(&mut self, view: View<G>, rng: &mut Rng) -> ChosenMove {
        if self.player.random_move_rate > 0.0 {
            rng.note_chance(true);
            if rng.unit_interval() < self.player.random_move_rate {
                let decisions = view.game().description().decisions.len();
                let reason = self.player.strategy.reason_count(view.game()) - decisions + view.decision;
                return ChosenMove { choice: view.legal.pick(rng), reason: reason as u16 };
            }
        }
        let choice = match &mut self.memory {
            WorkingMemory::List(list) => return list.decide(view, rng),
            WorkingMemory::Learned(agent) => return agent.choose(view, rng),
            WorkingMemory::Search(searcher) => searcher.choose(view, rng),
            WorkingMemory::Plugin(plugin) => plugin.choose(view, rng),
        };
        ChosenMove { choice, reason: view.decision as u16 }
    }
}
