//! The learning rule: what a network in training chooses, and how it changes after its games.
//!
//! It is an on-policy actor-critic, with the regularisers of magnetic mirror descent (Sokota et al., 2023). Plain
//! self-play goes round in circles wherever the best play is a mix. A bonus for entropy, and a pull toward the
//! **magnet**, which is a recent average of the actor, damp those circles so that it settles on the mix.

use std::ops::Range;

use super::encoding::EncodedQuestion;
use super::habits::Habits;
use super::network::{Input, Network, Row, Weights, as_score, exp, sample, softmax};
use super::optimizer::Optimizer;
use crate::game::{BySeat, Game, Move, Rng, Seat, View};

/// The optimizer takes a step for this many decisions.
const DECISIONS_PER_STEP: usize = 256;
/// A short training takes smaller steps, down to the second of these, so that it still has this many.
const MIN_STEPS: f32 = 300.0;
const MIN_DECISIONS_PER_STEP: usize = 8;
/// The λ of the return: how far a decision is judged by what followed, and not by the critic's next estimate alone.
const LAMBDA: f32 = 0.6;
/// The learning rate falls linearly between these.
const LEARNING_RATE: [f32; 2] = [0.01, 0.0002];
/// The bonus for entropy over a whole game, in units of the score. It falls geometrically, to this times e to the
/// power of the second constant, or about a fiftieth.
const FIRST_ENTROPY_BONUS: f32 = 0.5;
const ENTROPY_BONUS_FALL: f32 = -3.9;
/// The strength of the pull toward the magnet, over a whole game.
const MAGNET_PULL: f32 = 0.2;
/// The strength of a barrier that keeps every option's probability off 0, as a multiple of the bonus for entropy.
const BARRIER: f32 = 0.2;
/// A game that goes round in circles could fill the memory, so its decisions after this many are not learned from.
const MAX_WAITING_DECISIONS: usize = 8_192;

/// A network in training, with the decisions that it has yet to learn from.
pub struct Student {
    pub network: Network,
    pub magnet: Weights,
    seed: u64,
    habits: Habits,
    actor_optimizer: Optimizer,
    critic_optimizer: Optimizer,
    question: EncodedQuestion,
    probabilities: Vec<f32>,
    decisions: Vec<Decision>,
    /// The position of the current game's first entry in `decisions`.
    game_start: usize,
    options: Vec<WeighedOption>,
    inputs: Vec<Input>,
    /// The decisions that it has made in all, and the seats that it has played, one for each game.
    decision_count: u64,
    seat_count: u64,
    progress_at_last_step: f32,
    /// Roughly the time that its decisions have taken, as a number of inputs. This is the same on every machine.
    pub work: u64,
}

struct Decision {
    seat: Seat,
    /// The inputs of the position, in [`Student::inputs`].
    inputs: Range<usize>,
    /// The options, and the one that was taken, in [`Student::options`].
    options: Range<usize>,
    chosen: usize,
    /// The critic's hidden sums for the chosen option.
    critic_units: Row,
    /// The critic's expected score before the choice.
    value: f32,
    /// The score that followed, once the game is over.
    target: f32,
}

struct WeighedOption {
    inputs: Range<usize>,
    actor_units: Row,
    logit: f32,
    magnet_logit: f32,
    probability: f32,
    /// The critic's expected score.
    score: f32,
}

impl Student {
    /// Goes on from `network`. `seed` decides the first weights of each input that is new to it.
    pub fn new(network: Network, seed: u64) -> Self {
        Self {
            magnet: network.actor.clone(),
            network,
            seed,
            habits: Habits::new(seed),
            actor_optimizer: Optimizer::default(),
            critic_optimizer: Optimizer::default(),
            question: EncodedQuestion::default(),
            probabilities: Vec::new(),
            decisions: Vec::new(),
            game_start: 0,
            options: Vec::new(),
            inputs: Vec::new(),
            decision_count: 0,
            seat_count: 0,
            progress_at_last_step: 0.0,
            work: 0,
        }
    }

    /// The player with its magnet as its actor, which plays better than the latest weights do.
    pub fn recent_average(&self) -> Network {
        self.network.with_weights(self.magnet.clone(), self.network.critic.clone())
    }

    /// Draws a move from the actor's probabilities, and keeps the decision to learn from.
    pub fn choose<G: Game>(&mut self, view: View<G>, rng: &mut Rng) -> Move {
        self.question.encode(view, true, |key| Some(self.network.row_or_new(key, self.seed)));
        let Self { network: Network { actor, critic, .. }, magnet, question, probabilities, options, .. } =
            self;
        self.work += (question.inputs.len() + 8 * question.moves.len()) as u64;
        if question.moves.len() == 1 {
            return question.moves[0];
        }
        magnet.catch_up_with(actor);
        let [for_actor, for_critic, for_magnet] =
            [&*actor, critic, magnet].map(|it| it.position(question.position()));
        let (first_input, first_option) = (self.inputs.len(), options.len());
        for (option, inputs) in question.options().enumerate() {
            let mut actor_units = for_actor;
            options.push(WeighedOption {
                inputs: first_input + question.ends[option]..first_input + question.ends[option + 1],
                logit: actor.option(&mut actor_units, inputs),
                actor_units,
                magnet_logit: magnet.option(&mut for_magnet.clone(), inputs),
                probability: 0.0,
                score: as_score(critic.option(&mut for_critic.clone(), inputs)),
            });
        }
        probabilities.clear();
        let weighed = options[first_option..].iter().zip(question.options());
        probabilities
            .extend(weighed.map(|(option, inputs)| option.logit + self.habits.liking(view.seat, inputs)));
        softmax(probabilities);
        let chosen = sample(probabilities, rng);
        if self.decisions.len() == MAX_WAITING_DECISIONS {
            options.truncate(first_option);
            return question.moves[chosen];
        }
        let mut value = 0.0;
        for (option, &probability) in options[first_option..].iter_mut().zip(&*probabilities) {
            option.probability = probability;
            value += probability * option.score;
        }
        let mut critic_units = for_critic;
        critic.option(&mut critic_units, question.option(chosen));
        self.inputs.extend_from_slice(&question.inputs);
        self.decision_count += 1;
        self.decisions.push(Decision {
            seat: view.seat,
            inputs: first_input..first_input + question.ends[0],
            options: first_option..options.len(),
            chosen: first_option + chosen,
            critic_units,
            value,
            target: 0.0,
        });
        question.moves[chosen]
    }

    /// Takes in each seat's score in the game that has just ended, of which the network played this many seats. Learns
    /// once enough decisions are waiting. `progress` runs from 0 to 1 over the whole training.
    pub fn end_game(&mut self, mut scores: BySeat<f32>, seats_played: usize, progress: f32) {
        self.seat_count += seats_played as u64;
        self.habits.end_game(scores[Seat::ALL[0]], progress);
        for decision in self.decisions[self.game_start..].iter_mut().rev() {
            decision.target = scores[decision.seat];
            scores[decision.seat] =
                decision.value + LAMBDA * (decision.target - self.options[decision.chosen].score);
        }
        let is_overdue = (progress - self.progress_at_last_step).abs() * MIN_STEPS >= 1.0;
        if self.decisions.len() >= if is_overdue { MIN_DECISIONS_PER_STEP } else { DECISIONS_PER_STEP } {
            self.progress_at_last_step = progress;
            self.actor_optimizer.fit(&self.network.actor);
            self.critic_optimizer.fit(&self.network.critic);
            let (count, steps) = (self.decisions.len(), (self.decisions.len() / DECISIONS_PER_STEP).max(1));
            for step in 0..steps {
                self.learn(step * count / steps..(step + 1) * count / steps, progress);
            }
            self.decisions.clear();
            self.options.clear();
            self.inputs.clear();
        }
        self.game_start = self.decisions.len();
    }

    /// Takes one step of the optimizers, for some of the waiting decisions.
    fn learn(&mut self, decisions: Range<usize>, progress: f32) {
        // The regularisers are for a whole game, so a long game gets less of them in each decision.
        let share = (self.seat_count as f32 / self.decision_count as f32).min(1.0);
        let entropy_bonus = share * FIRST_ENTROPY_BONUS * exp(ENTROPY_BONUS_FALL * progress);
        let pull = share * MAGNET_PULL;
        let Network { actor, critic, .. } = &mut self.network;
        for decision in &self.decisions[decisions] {
            let (options, chosen) = (&self.options[decision.options.clone()], &self.options[decision.chosen]);
            let surprise = decision.target - chosen.score;
            // Only differences count, so a logit can stand for the logarithm of a probability.
            let worth = |option: &WeighedOption| {
                option.score - entropy_bonus * option.logit - pull * (option.logit - option.magnet_logit)
            };
            let mean_worth =
                options.iter().map(|option| option.probability * worth(option)).sum::<f32>() + surprise;
            let mut shared = Row::ZERO;
            for (option, position) in options.iter().zip(decision.options.clone()) {
                let slope = option.probability * (worth(option) - mean_worth)
                    + if position == decision.chosen { surprise } else { 0.0 }
                    + BARRIER * entropy_bonus * (1.0 / options.len() as f32 - option.probability);
                let inputs = &self.inputs[option.inputs.clone()];
                self.actor_optimizer.add_option(actor, &option.actor_units, inputs, slope, &mut shared);
            }
            let position = &self.inputs[decision.inputs.clone()];
            self.actor_optimizer.add_position(position, &shared);

            let (mut shared, inputs) = (Row::ZERO, &self.inputs[chosen.inputs.clone()]);
            self.critic_optimizer.add_option(critic, &decision.critic_units, inputs, surprise, &mut shared);
            self.critic_optimizer.add_position(position, &shared);
        }
        let learning_rate = LEARNING_RATE[0] + (LEARNING_RATE[1] - LEARNING_RATE[0]) * progress;
        self.actor_optimizer.step(actor, learning_rate);
        self.critic_optimizer.step(critic, learning_rate);
    }
}
