//! Plays with a trained network: it draws each move from the actor's probabilities.

use super::encoding::EncodedQuestion;
use super::network::{Network, as_score, sample, softmax};
use crate::game::{Game, Move, Rng, View};
use crate::strategy::learned::Policy;

/// An option with less than this probability is never taken. Training leaves a little on every option, to go on
/// exploring. Where even the likeliest option has under a quarter, the floor is lower in proportion.
const PROBABILITY_FLOOR: f32 = 0.02;

/// A network at work in one seat.
pub struct SamplingPolicy<'a> {
    network: &'a Network,
    question: EncodedQuestion,
    probabilities: Vec<f32>,
    /// The position of the latest choice among the question's options.
    chosen: usize,
    scores: Vec<(Move, f32)>,
}

impl<'a> SamplingPolicy<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            question: EncodedQuestion::default(),
            probabilities: Vec::new(),
            chosen: 0,
            scores: Vec::new(),
        }
    }

    /// The critic's expected score for one option of the latest question.
    fn score_of(&self, option: usize) -> f32 {
        let critic = &self.network.critic;
        as_score(critic.option(&mut critic.position(self.question.position()), self.question.option(option)))
    }
}

impl<G: Game> Policy<G> for SamplingPolicy<'_> {
    fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        let Self { network, question, probabilities, .. } = self;
        question.encode(view, true, |key| network.row(key));
        let position = network.actor.position(question.position());
        probabilities.clear();
        probabilities
            .extend(question.options().map(|option| network.actor.option(&mut position.clone(), option)));
        softmax(probabilities);
        let floor = PROBABILITY_FLOOR * (4.0 * probabilities.iter().copied().fold(0.0, f32::max)).min(1.0);
        probabilities.iter_mut().filter(|it| **it < floor).for_each(|it| *it = 0.0);
        rng.note_chance(probabilities.iter().filter(|&&it| it > 0.0).count() > 1);
        self.chosen = sample(probabilities, rng);
        question.moves[self.chosen]
    }

    fn expected_score(&self) -> f32 {
        self.score_of(self.chosen)
    }

    fn evaluate(&mut self, view: View<G>) -> &[(Move, f32)] {
        self.question.encode(view, false, |key| self.network.row(key));
        self.scores =
            self.question.moves.iter().enumerate().map(|(option, &it)| (it, self.score_of(option))).collect();
        &self.scores
    }
}
