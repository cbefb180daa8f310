//! The public API for strategies written in Rust.
//!
//! A user implements [`Strategy`], which sees each decision as a [`Situation`] and returns one of its
//! [`Choice`]s. [`Plugin`] adapts that trait, which knows no game's type, to one game.

use std::collections::HashMap;
use std::sync::Arc;

use crate::expression::Varies;
use crate::game::{FactMeaning, Game, Move, MoveSet, Rng, View};

/// A way of playing, written in Rust. It knows the same facts as a strategy file, by the same names.
pub trait Strategy: Send + Sync {
    /// Picks one of the situation's choices, of which there are always two or more.
    ///
    /// For runs to be repeatable, keep nothing from call to call and draw only from `rng`.
    fn choose<'a>(&self, situation: &Situation<'a>, rng: &mut Rng) -> Choice<'a>;
}

/// One decision, as the player who must make it sees it.
pub struct Situation<'a> {
    erased_view: &'a dyn ErasedView,
    choices: Vec<Choice<'a>>,
}

/// A legal move or word. It can't outlive its [`Situation`], so a strategy can't return an illegal one.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    erased_view: &'a dyn ErasedView,
    choice: Move,
}

impl<'a> Situation<'a> {
    /// The decision's name, such as `"attack"` or `"declare"`.
    pub fn decision(&self) -> &'static str {
        self.erased_view.decision()
    }

    /// The legal words, and then the legal moves.
    pub fn choices(&self) -> &[Choice<'a>] {
        &self.choices
    }

    /// Returns the choice for a word such as `"veto"`, or `None` if that word is not legal now.
    pub fn word(&self, word: &str) -> Option<Choice<'a>> {
        self.choices.iter().copied().find(|choice| choice.word() == Some(word))
    }

    /// Reads a fact that is the same for every move, such as `"round"`. A condition reads as 1 or 0. Returns
    /// `None` where this decision has no such fact.
    pub fn fact(&self, name: &str) -> Option<i64> {
        self.erased_view.fact(name, None)
    }
}

impl Choice<'_> {
    /// Returns the word that this choice stands for, such as `"veto"`, or `None` if the choice is a move.
    pub fn word(&self) -> Option<&'static str> {
        self.erased_view.word(self.choice)
    }

    /// Reads a fact as it applies to this move, such as `"card"` or `"odds"`. Returns `None` where this
    /// decision has no such fact, and for a fact about a move where this choice is a word of a built-in game.
    pub fn fact(&self, name: &str) -> Option<i64> {
        self.erased_view.fact(name, Some(self.choice))
    }
}

/// A [`View`] with its game's type erased, so that the public types need no type parameter.
trait ErasedView {
    fn decision(&self) -> &'static str;
    fn word(&self, choice: Move) -> Option<&'static str>;
    fn fact(&self, name: &str, tested: Option<Move>) -> Option<i64>;
}

/// A user's [`Strategy`], bound to one game.
pub struct Plugin<G: Game> {
    strategy: Arc<dyn Strategy>,
    /// For each decision, the facts that it can know, by name.
    facts: Vec<HashMap<String, FactMeaning<G::Fact>>>,
}

impl<G: Game> Plugin<G> {
    pub fn new(game: &G, strategy: Arc<dyn Strategy>) -> Self {
        let known_in = |decision: usize| {
            let facts = game.facts().into_iter().filter(|fact| fact.is_known_in(decision));
            facts.map(|fact| (fact.name, fact.meaning)).collect()
        };
        Self { strategy, facts: (0..game.description().decisions.len()).map(known_in).collect() }
    }

    pub fn choose(&self, view: View<G>, rng: &mut Rng) -> Move {
        let erased_view = &(self, view);
        let choices = view.legal.moves().map(|choice| Choice { erased_view, choice }).collect();
        self.strategy.choose(&Situation { erased_view, choices }, rng).choice
    }
}

impl<G: Game> ErasedView for (&Plugin<G>, View<'_, G>) {
    fn decision(&self) -> &'static str {
        self.1.decision_info().name
    }

    fn word(&self, choice: Move) -> Option<&'static str> {
        G::Moves::is_word(choice).then(|| self.1.decision_info().words[choice.number()])
    }

    fn fact(&self, name: &str, tested: Option<Move>) -> Option<i64> {
        let (plugin, view) = self;
        let tested = tested.filter(|&choice| {
            !G::Moves::is_word(choice) || view.game().description().conventions.words_are_ordinary_moves
        });
        match plugin.facts[view.decision].get(name)? {
            FactMeaning::Constant(value) => Some(*value),
            FactMeaning::Index => Some(tested?.index() as i64),
            FactMeaning::Group => Some(tested?.group() as i64),
            FactMeaning::Read(reading) if reading.varies == Varies::Never => {
                Some(view.fact(reading.fact, Move::word(0)))
            }
            FactMeaning::Read(reading) => Some(view.fact(reading.fact, tested?)),
        }
    }
}
