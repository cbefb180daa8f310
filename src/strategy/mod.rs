//! Ways to choose moves, and the loop that plays games with them. Nothing here knows which game it plays.

mod contest;
mod list;
mod plugin;
mod replay;
mod search;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, MoveSet, Rng, View};
pub use contest::{Contest, Record, Starter};
use list::Runner;
pub use list::{List, Written};
pub use plugin::{Choice, Plugin, Situation, Strategy};
pub use replay::{Entry, Transcript};
pub use search::Search;
use search::Searcher;

pub enum Brain<G: Game> {
    List(Box<List<G>>),
    Search(Search<G>),
    Plugin(Plugin<G>),
}

/// A move, and the place of its reason in [`Brain::reasons`]. It fits one register.
#[derive(Clone, Copy)]
struct Chosen {
    choice: Move,
    reason: u16,
}

/// One thing that can decide a move, whose uses are counted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reason {
    pub decision: String,
    /// The line's number from 1, [`Self::DEFAULT`], [`Self::MISTAKE`], or [`Self::WHOLE`].
    pub line: String,
    pub text: String,
}

impl Reason {
    pub const DEFAULT: &str = "default";
    pub const MISTAKE: &str = "mistake";
    /// A strategy that has no lines.
    pub const WHOLE: &str = "all";

    fn new(decision: &str, line: impl ToString, text: impl Into<String>) -> Self {
        Self { decision: decision.to_owned(), line: line.to_string(), text: text.into() }
    }

    pub fn is_written_line(&self) -> bool {
        self.line.starts_with(|first: char| first.is_ascii_digit())
    }
}

impl<G: Game> Brain<G> {
    /// What the strategy itself can give as a reason, and then each decision's mistakes.
    pub fn reasons(&self) -> Vec<Reason> {
        let each_decision =
            |line, text| G::DECISIONS.iter().map(move |decision| Reason::new(decision.name, line, text));
        let mut reasons = match self {
            Self::List(list) => list.reasons().to_vec(),
            Self::Search(_) => each_decision(Reason::WHOLE, "looked ahead").collect(),
            Self::Plugin(_) => each_decision(Reason::WHOLE, "chosen in Rust").collect(),
        };
        reasons.extend(each_decision(Reason::MISTAKE, "a move at random"));
        reasons
    }

    fn reason_count(&self) -> usize {
        G::DECISIONS.len()
            + if let Self::List(list) = self { list.reasons().len() } else { G::DECISIONS.len() }
    }
}

/// A strategy, and how often it slips.
pub struct Player<G: Game> {
    pub brain: Arc<Brain<G>>,
    pub mistakes: f64,
}

impl<G: Game> Clone for Player<G> {
    fn clone(&self) -> Self {
        Self { brain: self.brain.clone(), mistakes: self.mistakes }
    }
}

#[cfg(test)]
impl<G: Game> Player<G> {
    pub fn choose_once(&self, view: View<G>, seed: u64) -> Move {
        Seated::new(self).choose(view, &mut Rng::from_seed(seed)).choice
    }
}

/// A player at one table, with the working memory that it keeps from game to game. The memory only ever
/// saves time: a game is the same whatever was played before it.
struct Seated<'a, G: Game> {
    /// The player's list, where it never makes a mistake.
    faultless: Runner<'a, G>,
    player: &'a Player<G>,
    mind: Mind<'a, G>,
}

enum Mind<'a, G: Game> {
    List(Box<Runner<'a, G>>),
    Search(Box<Searcher<'a, G>>),
    Plugin(&'a Plugin<G>),
}

impl<'a, G: Game> Seated<'a, G> {
    fn new(player: &'a Player<G>) -> Self {
        let (mind, list) = match &*player.brain {
            Brain::List(list) => (Mind::List(Box::new(Runner::new(Some(list)))), Some(&**list)),
            Brain::Search(search) => (Mind::Search(Box::new(Searcher::new(search))), None),
            Brain::Plugin(plugin) => (Mind::Plugin(plugin), None),
        };
        Self { faultless: Runner::new(list.filter(|_| player.mistakes == 0.0)), player, mind }
    }

    /// One of several legal moves.
    #[inline(always)]
    fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        match self.faultless.choose(view, rng) {
            Some(chosen) => chosen,
            None => self.slip_or_think(view.spilled(), rng),
        }
    }

    #[cold]
    #[inline(never)]
    fn slip_or_think(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        if self.player.mistakes > 0.0 {
            rng.note_say(true);
            if rng.unit() < self.player.mistakes {
                let reason = self.player.brain.reason_count() - G::DECISIONS.len() + view.decision;
                return Chosen { choice: view.legal.pick(rng), reason: reason as u16 };
            }
        }
        let choice = match &mut self.mind {
            Mind::List(runner) => return runner.decide(view, rng),
            Mind::Search(searcher) => searcher.choose(view, rng),
            Mind::Plugin(plugin) => plugin.choose(view, rng),
        };
        Chosen { choice, reason: view.decision as u16 }
    }
}

/// Compiles a function a second time for processors with bit-counting instructions, and picks at run time.
/// Only what is inlined into it gains, which is why the rules and the lists are `#[inline(always)]`.
macro_rules! with_fast_bit_instructions {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+popcnt+lzcnt+bmi1+bmi2+avx2"))]
        $function
    };
}
use with_fast_bit_instructions;
