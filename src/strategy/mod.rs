//! Ways to choose moves. Nothing here knows which game it plays.

pub mod learned;
mod list;
mod plugin;
mod search;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, MoveSet, Rng, View};
pub use learned::{EXPERT, EXPLOITER};
use learned::{Learned, Practised, Thinker};
use list::SeatedList;
pub use list::{List, ListKeys};
pub use plugin::{Choice, Plugin, Situation, Strategy};
pub use search::Search;
use search::Searcher;

pub enum CompiledStrategy<G: Game> {
    List(Box<List<G>>),
    Search(Search<G>),
    Plugin(Plugin<G>),
    Learned(Box<Learned<G>>),
}

/// A move, and the place of its reason in [`CompiledStrategy::reasons`]. It fits one register.
#[derive(Clone, Copy)]
pub struct Chosen {
    pub choice: Move,
    pub reason: u16,
}

/// One thing that can decide a move, whose uses are counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reason {
    pub decision: String,
    /// The line's number from 1, [`Self::DEFAULT`], [`Self::MISTAKE`], [`Self::WHOLE`] or [`Self::DIFFERS`].
    pub line: String,
    pub text: String,
}

impl Reason {
    pub const DEFAULT: &str = "default";
    pub const MISTAKE: &str = "mistake";
    /// A strategy that has no lines.
    pub const WHOLE: &str = "all";
    /// An exploiter does what its opponent wouldn't.
    pub const DIFFERS: &str = "differs";

    fn new(decision: &str, line: impl ToString, text: impl Into<String>) -> Self {
        Self { decision: decision.to_owned(), line: line.to_string(), text: text.into() }
    }

    pub fn is_written_line(&self) -> bool {
        self.line.starts_with(|first: char| first.is_ascii_digit())
    }
}

impl<G: Game> CompiledStrategy<G> {
    /// What the strategy itself can give as a reason, and then each decision's mistakes.
    pub fn reasons(&self, game: G) -> Vec<Reason> {
        let each_decision = |line, text| {
            game.description().decisions.iter().map(move |decision| Reason::new(decision.name, line, text))
        };
        let mut reasons = match self {
            Self::List(list) => list.reasons().to_vec(),
            Self::Search(_) => each_decision(Reason::WHOLE, "looked ahead").collect(),
            Self::Plugin(_) => each_decision(Reason::WHOLE, "chosen in Rust").collect(),
            Self::Learned(learned) => learned.reasons(game),
        };
        reasons.extend(each_decision(Reason::MISTAKE, "a move at random"));
        reasons
    }

    pub fn reason_count(&self, game: G) -> usize {
        match self {
            Self::List(list) => list.reasons().len() + game.description().decisions.len(),
            _ => self.reasons(game).len(),
        }
    }

    /// The numbers that bear on its play and that its reasons don't show.
    pub fn settings(&self) -> Vec<i64> {
        match self {
            Self::List(list) => list.params.clone(),
            Self::Search(search) => vec![search.playouts.into()],
            Self::Plugin(_) => Vec::new(),
            Self::Learned(learned) => learned.lines.as_ref().map_or(Vec::new(), |lines| lines.params.clone()),
        }
    }

    pub fn as_learned(&self) -> Option<&Learned<G>> {
        if let Self::Learned(learned) = self { Some(learned) } else { None }
    }
}

/// A strategy, and how often it slips.
pub struct Player<G: Game> {
    pub strategy: Arc<CompiledStrategy<G>>,
    pub mistakes: f64,
}

impl<G: Game> Clone for Player<G> {
    fn clone(&self) -> Self {
        Self { strategy: self.strategy.clone(), mistakes: self.mistakes }
    }
}

#[cfg(test)]
impl<G: Game> Player<G> {
    pub fn choose_once(&self, view: View<G>, seed: u64) -> Move {
        use learned::Net;
        thread_local! {
            // Before any practice every input still counts, so a leak would show.
            static NET: Net = Net::new(Net::MOST_INPUTS, 0.15, &mut Rng::from_seed(1));
        }
        NET.with(|net| {
            SeatedPlayer::new(self, Some(Practised { net, close: 0.0 }), None)
                .choose_apart(view, &mut Rng::from_seed(seed))
                .choice
        })
    }
}

/// A player at one table, with the working memory that it keeps from game to game. The memory only ever
/// saves time: a game is the same whatever was played before it.
pub struct SeatedPlayer<'a, G: Game> {
    /// The player's list, where it never makes a mistake.
    faultless: SeatedList<'a, G>,
    player: &'a Player<G>,
    memory: WorkingMemory<'a, G>,
}

enum WorkingMemory<'a, G: Game> {
    List(Box<SeatedList<'a, G>>),
    Search(Box<Searcher<'a, G>>),
    Plugin(&'a Plugin<G>),
    Learned(Box<Thinker<'a, G>>),
}

impl<'a, G: Game> SeatedPlayer<'a, G> {
    /// A learned strategy needs one who has `practised`, and an exploiter its `rival` too.
    pub fn new(player: &'a Player<G>, practised: Option<Practised<'a>>, rival: Option<Self>) -> Self {
        let (memory, list) = match &*player.strategy {
            CompiledStrategy::List(list) => {
                (WorkingMemory::List(Box::new(SeatedList::new(Some(list)))), Some(&**list))
            }
            CompiledStrategy::Search(search) => {
                (WorkingMemory::Search(Box::new(Searcher::new(search))), None)
            }
            CompiledStrategy::Plugin(plugin) => (WorkingMemory::Plugin(plugin), None),
            CompiledStrategy::Learned(learned) => {
                let practised = practised.expect("a learned strategy is seated with its net");
                (WorkingMemory::Learned(Box::new(Thinker::new(learned, practised, rival))), None)
            }
        };
        Self { faultless: SeatedList::new(list.filter(|_| player.mistakes == 0.0)), player, memory }
    }

    /// One of several legal moves.
    #[inline(always)]
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        match self.faultless.choose(view, rng) {
            Some(chosen) => chosen,
            None => self.slip_or_think(view.for_a_call(), rng),
        }
    }

    /// [`Self::choose`], for a caller that is too slow to gain by a copy of its own.
    pub fn choose_apart(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        self.slip_or_think(view, rng)
    }

    /// The score that a learned player expected of the move that it has just made.
    pub fn take_expectation(&mut self) -> Option<f32> {
        match &mut self.memory {
            WorkingMemory::Learned(thinker) => thinker.expectation.take(),
            _ => None,
        }
    }

    #[cold]
    #[inline(never)]
    fn slip_or_think(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        if self.player.mistakes > 0.0 {
            rng.note_chance(true);
            if rng.unit() < self.player.mistakes {
                let decisions = view.game.description().decisions.len();
                let reason = self.player.strategy.reason_count(view.game) - decisions + view.decision;
                return Chosen { choice: view.legal.pick(rng), reason: reason as u16 };
            }
        }
        let choice = match &mut self.memory {
            WorkingMemory::List(runner) => return runner.decide(view, rng),
            WorkingMemory::Learned(thinker) => return thinker.choose(view, rng),
            WorkingMemory::Search(searcher) => searcher.choose(view, rng),
            WorkingMemory::Plugin(plugin) => plugin.choose(view, rng),
        };
        Chosen { choice, reason: view.decision as u16 }
    }
}
