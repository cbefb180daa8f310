//! The learned strategies `expert` and `exploiter`. `docs/choosing-a-strategy.md` describes how well they
//! play.
//!
//! A [`Learner`] holds a [`TrainingPlan`] and the ensemble of [`Model`]s that it gives. A [`LearnedAgent`]
//! plays with one of those models. Each learning method has a folder, such as `td/`, that implements the
//! traits in `traits.rs`, and [`trainer_for`] chooses the method. Stored results depend on every constant and
//! random draw in this module, and on each game's features.

mod course;
mod edition;
mod td;
mod traits;

use std::sync::Arc;

use super::list::SeatedList;
use super::{Chosen, List, Reason, SeatedPlayer};
use crate::error::Result;
use crate::game::{Decision, Game, Learnable, Move, Rng, Training, View};
pub use course::{Course, Learner, Practice, Sparring};
pub use edition::{Edition, REVISION};
pub use td::ValueEstimator;
#[cfg(test)]
pub use td::random_model;
pub use traits::{AnyModel, Model, Policy, Trainer};

/// The name of the learned strategy that trains against built-in lists and itself.
pub const EXPERT: &str = "expert";
/// The name of the learned strategy that trains a best response to one opponent.
pub const EXPLOITER: &str = "exploiter";

/// The game's settings for training. Returns an error if the game doesn't support learned strategies.
pub fn training<G: Game>(game: &G) -> Result<&Training> {
    let lacking = || game.description().lacks("learned players").help("play it with `run` and a list");
    game.learnable().map(Learnable::training).ok_or_else(lacking)
}

/// Chooses the learning method for a game. `has_built_sides` says whether the sides are built from a pool.
pub fn trainer_for<G: Game>(game: &G, has_built_sides: bool) -> Arc<dyn Trainer<G>> {
    Arc::new(td::TdTrainer::new(game, has_built_sides))
}

/// The settings of a learned strategy. Its [`Model`] is trained separately, and supplied when it is seated.
pub struct Learned<G: Game> {
    /// Whether the strategy trains against the very opponent that it will meet.
    pub exploits: bool,
    /// The number of training games for each member of the ensemble.
    pub practice: u64,
    /// For a priority list with `otherwise = "expert"`, the lines that are tried before the model.
    pub lines: Option<List<G>>,
    /// Each decision's default lines. They choose once nobody can win any more, as every move then scores the
    /// same.
    when_hopeless: List<G>,
}

impl<G: Game> Learned<G> {
    pub fn new(game: &G, is_exploiter: bool, training_games: u64, list: Option<List<G>>) -> Result<Self> {
        Ok(Self {
            exploits: is_exploiter,
            practice: training_games,
            lines: list,
            when_hopeless: List::from_text(game, EXPERT, "")?,
        })
    }

    /// The reasons that this strategy's moves can have. An exploiter has one for each pair of its own kind of
    /// choice and the kind that its opponent would make.
    pub fn reasons(&self, game: &G) -> Vec<Reason> {
        if let Some(list) = &self.lines {
            return list.reasons().to_vec();
        }
        let mut reasons = Vec::new();
        for decision in game.description().decisions.iter() {
            if !self.exploits {
                reasons.push(Reason::new(decision.name, Reason::WHOLE, "as it learned"));
                continue;
            }
            for (own, theirs) in
                kinds(decision).flat_map(|own| kinds(decision).map(move |theirs| (own, theirs)))
            {
                reasons.push(if own == theirs {
                    Reason::new(decision.name, Reason::WHOLE, format!("{own}, as its opponent would"))
                } else {
                    Reason::new(
                        decision.name,
                        Reason::DIFFERS,
                        format!("{own} where its opponent would {theirs}"),
                    )
                });
            }
        }
        reasons
    }
}

/// The kinds of choice in a decision: each of its words, and then one kind for all of its moves.
fn kinds(decision: &Decision) -> impl Iterator<Item = &'static str> {
    decision.words.iter().copied().chain(decision.has_moves.then_some(decision.move_verb))
}

/// The position of a choice's kind in [`choice_kinds`].
fn kind_of(decision: &Decision, choice: Move) -> usize {
    choice.number().min(decision.words.len())
}

/// A [`LearnedStrategy`] with its trained model, at one seat of one matchup.
pub struct Thinker<'a, G: Game> {
    learned: &'a Learned<G>,
    policy: Box<dyn Policy<G> + 'a>,
    lines: SeatedList<'a, G>,
    when_hopeless: SeatedList<'a, G>,
    /// For an exploiter, its opponent's strategy, which is asked what it would do in this seat.
    rival: Option<SeatedPlayer<'a, G>>,
    /// The score that the agent expected from its latest move. A move that a written line chose doesn't set
    /// this.
    pub expectation: Option<f32>,
}

impl<'a, G: Game> Thinker<'a, G> {
    pub fn new(
        learned: &'a Learned<G>,
        model: &'a dyn Model<G>,
        opponent_in_this_seat: Option<SeatedPlayer<'a, G>>,
    ) -> Self {
        let [list, default_list] =
            [learned.lines.as_ref(), Some(&learned.when_hopeless)].map(SeatedList::new);
        Self {
            learned,
            policy: model.policy(learned.exploits),
            lines: list,
            when_hopeless: default_list,
            rival: opponent_in_this_seat,
            expectation: None,
        }
    }

    /// Chooses by the written lines if one applies, and otherwise by the policy.
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        if let Some(chosen) = self.lines.choose_apart(view, rng) {
            return chosen;
        }
        let default = if view.is_hopeless() { self.when_hopeless.choose_apart(view, rng) } else { None };
        let (choice, expected_score) = match default {
            Some(default) => (default.choice, 0.5),
            None => self.policy.choose(view, rng),
        };
        self.expectation = Some(expected_score);
        Chosen { choice, reason: self.reason_for(view, choice, rng) as u16 }
    }

    /// The index in [`LearnedStrategy::reasons`] for a move that no written line chose.
    fn reason_for(&mut self, view: View<G>, choice: Move, rng: &Rng) -> usize {
        if let Some(list) = &self.learned.lines {
            return list.default_reason(view.asked().name);
        }
        let Some(opponent) = &mut self.rival else { return view.decision };
        // The opponent draws from a fork of the generator, so that asking it doesn't change the game.
        let theirs = opponent.choose_apart(view, &mut rng.fork()).choice;
        let decision = view.asked();
        let decisions = &view.game().description().decisions;
        let earlier: usize = decisions[..view.decision].iter().map(|other| kinds(other).count().pow(2)).sum();
        earlier + kind_of(decision, choice) * kinds(decision).count() + kind_of(decision, theirs)
    }
}
