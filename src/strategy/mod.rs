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
pub use list::{List, Written};
pub use plugin::{Choice, Plugin, Situation, Strategy};
pub use replay::{Entry, Transcript};
pub use search::Search;

pub enum Brain<G: Game> {
    List(List<G>),
    Search(Search<G>),
    Plugin(Plugin<G>),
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
    /// Each decision's mistakes come first, and then what the strategy itself can give as a reason.
    pub fn reasons(&self) -> Vec<Reason> {
        let each_decision =
            |line, text| G::DECISIONS.iter().map(move |decision| Reason::new(decision.name, line, text));
        let mut reasons: Vec<Reason> = each_decision(Reason::MISTAKE, "a move at random").collect();
        match self {
            Self::List(list) => reasons.extend_from_slice(list.reasons()),
            Self::Search(_) => reasons.extend(each_decision(Reason::WHOLE, "looked ahead")),
            Self::Plugin(_) => reasons.extend(each_decision(Reason::WHOLE, "chosen in Rust")),
        }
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

/// A player at one table, with the working memory that it keeps from game to game. The memory only ever
/// saves time: a game is the same whatever was played before it.
struct Seated<'a, G: Game> {
    player: &'a Player<G>,
    /// The player's list, where it never makes a mistake.
    faultless_list: Option<&'a List<G>>,
    memo: list::Memo<G>,
    search_memory: search::Memory<G>,
}

impl<'a, G: Game> Seated<'a, G> {
    fn new(player: &'a Player<G>) -> Self {
        let faultless_list = match &*player.brain {
            Brain::List(list) if player.mistakes == 0.0 => Some(list),
            _ => None,
        };
        Self { player, faultless_list, memo: list::Memo::default(), search_memory: search::Memory::default() }
    }

    /// One of several legal moves, and the place of its reason in [`Brain::reasons`].
    #[inline(always)]
    fn choose(&mut self, view: View<G>, rng: &mut Rng) -> (Move, usize) {
        let list = match self.faultless_list {
            Some(list) => list,
            None => match self.slip_or_think(view, rng) {
                Ok(chosen) => return chosen,
                Err(list) => list,
            },
        };
        let (choice, reason) = list.choose(view, rng, &mut self.memo);
        (choice, G::DECISIONS.len() + reason)
    }

    /// Hands a list back, so that the code that runs lists is inlined just once.
    #[inline(never)]
    fn slip_or_think(&mut self, view: View<G>, rng: &mut Rng) -> Result<(Move, usize), &'a List<G>> {
        if self.player.mistakes > 0.0 {
            rng.note_say(true);
            if rng.unit() < self.player.mistakes {
                return Ok((view.legal.pick(rng), view.decision));
            }
        }
        let choice = match &*self.player.brain {
            Brain::List(list) => return Err(list),
            Brain::Search(search) => search.choose(view, rng, &mut self.search_memory),
            Brain::Plugin(plugin) => plugin.choose(view, rng),
        };
        Ok((choice, G::DECISIONS.len() + view.decision))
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
