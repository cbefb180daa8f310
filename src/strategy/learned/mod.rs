//! The learned strategies `expert` and `exploiter`. `docs/choosing-a-strategy.md` describes how well they
//! play.
//!
//! A [`Learner`] holds a [`TrainingPlan`] and the ensemble of [`Model`]s that it gives. A [`LearnedAgent`]
//! plays with one of those models. Each learning method has a folder, such as `td/`, that implements the
//! traits in `traits.rs`, and [`trainer_for`] chooses the method. Stored results depend on every constant and
//! random draw in this module, and on each game's features.

mod actor_critic;
mod length;
mod plan;
mod report;
mod td;
mod traits;
mod version;

use std::sync::Arc;

use super::list::SeatedList;
use super::{ChosenMove, PriorityList, Reason, SeatedPlayer};
use crate::error::Result;
use crate::game::{Decision, Game, Learnable, Move, Rng, TrainingSpec, View};
pub use length::TrainingLength;
pub use plan::{Learner, Trainable, TrainingOpponents, TrainingPlan};
pub use report::{CurvePoint, Gain, TrainingReport};
pub use td::ValueEstimator;
#[cfg(test)]
pub use td::random_model;
pub use traits::{AnyModel, Model, Policy, Trainer, TrainingWatcher};
pub use version::{LearnerVersion, revision};

/// The name of the learned strategy that trains against built-in lists and itself.
pub const EXPERT: &str = "expert";
/// The name of the learned strategy that trains a best response to one opponent.
pub const EXPLOITER: &str = "exploiter";

/// The game's settings for training. Returns an error if the game doesn't support learned strategies.
pub fn training<G: Game>(game: &G) -> Result<&TrainingSpec> {
    let lacking =
        || game.description().unsupported("learned players").help("play it with `run` and a priority list");
    game.learnable().map(Learnable::training_spec).ok_or_else(lacking)
}

/// Chooses the learning method for a game. `has_built_sides` says whether the sides are built from a pool.
pub fn trainer_for<G: Game>(game: &G, has_built_sides: bool) -> Arc<dyn Trainer<G>> {
    if game.description().conventions.has_a_tuned_learner {
        Arc::new(td::TdTrainer::new(game, has_built_sides))
    } else {
        Arc::new(actor_critic::ActorCriticTrainer)
    }
}

/// The settings of a learned strategy. Its [`Model`] is trained separately, and supplied when it is seated.
pub struct LearnedStrategy<G: Game> {
    /// Whether the strategy trains against the very opponent that it will meet.
    pub is_exploiter: bool,
    pub training_length: TrainingLength,
    /// For a priority list with `otherwise = "expert"`, the lines that are tried before the model.
    pub list: Option<PriorityList<G>>,
    /// Each decision's default lines. They choose once nobody can win any more, as every move then scores the
    /// same.
    default_list: PriorityList<G>,
}

impl<G: Game> LearnedStrategy<G> {
    pub fn new(
        game: &G,
        is_exploiter: bool,
        training_length: TrainingLength,
        list: Option<PriorityList<G>>,
    ) -> Result<Self> {
        Ok(Self {
            is_exploiter,
            training_length,
            list,
            default_list: PriorityList::from_text(game, EXPERT, "")?,
        })
    }

    /// The reasons that this strategy's moves can have. An exploiter has one for each pair of its own kind of
    /// choice and the kind that its opponent would make.
    pub fn reasons(&self, game: &G) -> Vec<Reason> {
        if let Some(list) = &self.list {
            return list.reasons().to_vec();
        }
        let mut reasons = Vec::new();
        for decision in game.description().decisions.iter() {
            if !self.is_exploiter {
                reasons.push(Reason::new(decision.name, Reason::WHOLE_STRATEGY, "as it learned"));
                continue;
            }
            for (own, theirs) in
                choice_kinds(decision).flat_map(|own| choice_kinds(decision).map(move |theirs| (own, theirs)))
            {
                reasons.push(if own == theirs {
                    Reason::new(
                        decision.name,
                        Reason::WHOLE_STRATEGY,
                        format!("{own}, as its opponent would"),
                    )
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
fn choice_kinds(decision: &Decision) -> impl Iterator<Item = &'static str> {
    decision.words.iter().copied().chain(decision.has_moves.then_some(decision.move_verb))
}

/// The position of a choice's kind in [`choice_kinds`].
fn choice_kind_index(decision: &Decision, choice: Move) -> usize {
    choice.number().min(decision.words.len())
}

/// A [`LearnedStrategy`] with its trained model, at one seat of one matchup.
pub struct LearnedAgent<'a, G: Game> {
    learned: &'a LearnedStrategy<G>,
    policy: Box<dyn Policy<G> + 'a>,
    list: SeatedList<'a, G>,
    default_list: SeatedList<'a, G>,
    /// For an exploiter, its opponent's strategy, which is asked what it would do in this seat.
    opponent_in_this_seat: Option<SeatedPlayer<'a, G>>,
    /// What chose the agent's latest move.
    latest_chooser: Option<Chooser>,
}

/// What chooses where no written line applies.
enum Chooser {
    Policy,
    DefaultList,
}

impl<'a, G: Game> LearnedAgent<'a, G> {
    pub fn new(
        learned: &'a LearnedStrategy<G>,
        model: &'a dyn Model<G>,
        opponent_in_this_seat: Option<SeatedPlayer<'a, G>>,
    ) -> Self {
        let [list, default_list] = [learned.list.as_ref(), Some(&learned.default_list)].map(SeatedList::new);
        Self {
            learned,
            policy: model.policy(learned.is_exploiter),
            list,
            default_list,
            opponent_in_this_seat,
            latest_chooser: None,
        }
    }

    /// Chooses by the written lines if one applies, and otherwise by the policy.
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> ChosenMove {
        if let Some(chosen) = self.list.choose_out_of_line(view, rng) {
            return chosen;
        }
        let default = if view.is_hopeless() { self.default_list.choose_out_of_line(view, rng) } else { None };
        let choice = default.map_or_else(|| self.policy.choose(view, rng), |default| default.choice);
        self.latest_chooser = Some(if default.is_some() { Chooser::DefaultList } else { Chooser::Policy });
        ChosenMove { choice, reason: self.reason_for(view, choice, rng) as u16 }
    }

    /// Takes the score that the agent expected from its latest move, unless a written line chose that.
    pub fn take_expected_score(&mut self) -> Option<f32> {
        Some(match self.latest_chooser.take()? {
            Chooser::Policy => self.policy.expected_score(),
            Chooser::DefaultList => 0.5,
        })
    }

    /// The index in [`LearnedStrategy::reasons`] for a move that no written line chose.
    fn reason_for(&mut self, view: View<G>, choice: Move, rng: &Rng) -> usize {
        if let Some(list) = &self.learned.list {
            return list.default_reason(view.decision_info().name);
        }
        let Some(opponent) = &mut self.opponent_in_this_seat else { return view.decision };
        // The opponent draws from a fork of the generator, so that asking it doesn't change the game.
        let theirs = opponent.choose_out_of_line(view, &mut rng.fork()).choice;
        let decision = view.decision_info();
        let decisions = &view.game().description().decisions;
        let earlier: usize =
            decisions[..view.decision].iter().map(|other| choice_kinds(other).count().pow(2)).sum();
        earlier
            + choice_kind_index(decision, choice) * choice_kinds(decision).count()
            + choice_kind_index(decision, theirs)
    }
}
