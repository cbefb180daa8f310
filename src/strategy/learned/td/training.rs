//! Trains one network by TD(λ). [`train_network`] draws the games from a training plan. A [`TrainingRun`]
//! plays them with ε-greedy exploration, records each of the network's moves as a sample, and fits the
//! network to those moves' λ-returns.

use super::evaluator::MoveEvaluator;
use super::hyperparameters::Hyperparameters;
use super::network::Network;
use super::samples::SampleBuffer;
use crate::error::Result;
use crate::game::{
    Features, Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, TableShape, View, mix,
};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{TrainingOpponents, TrainingPlan};

/// How many training games are played before a new matchup, opponent and seat are drawn.
const GAMES_PER_PAIRING: u64 = 4;
/// The network is updated after any game that brings the buffer to this many samples.
const SAMPLES_PER_BATCH: usize = 3_000;

/// Trains one member of the plan's ensemble on `games` games. Returns `None` if `keep_going`, which is called
/// after each game, returns `false`.
pub fn train_network<G: Game>(
    plan: &TrainingPlan<G>,
    hyperparameters: Hyperparameters,
    member: usize,
    games: u64,
    keep_going: &dyn Fn() -> bool,
) -> Result<Option<Network>> {
    let TrainingPlan { inputs, seed, setups, starters, opponents, .. } = plan;
    let is_exploiter = matches!(opponents, TrainingOpponents::Fixed(..));
    let setups = setups();
    let mut trainer =
        TrainingRun::new(hyperparameters, *inputs, mix(mix(*seed) ^ member as u64), is_exploiter);
    let (own_seat, partners): (_, Vec<_>) = match opponents {
        TrainingOpponents::Pool(partners) => {
            (None, partners.iter().map(|partner| partner.as_ref().map(|partner| (partner, None))).collect())
        }
        TrainingOpponents::Fixed(seat, opponent, learner) => {
            (Some(*seat), vec![Some((opponent, learner.as_ref().map(|learner| learner.model(member))))])
        }
    };
    // A list's memo holds for one matchup and seat, so the partner is seated afresh for each pairing.
    let sit_down = |(partner, model)| SeatedPlayer::new(partner, model, None);
    let mut counted = 0;
    while counted < games {
        let setup = &setups[trainer.random_index(setups.len())];
        // Against a single opponent, training settles early on a few lines of play. So an exploiter
        // starts with self-play, and phases that out over the first half of its games.
        let is_warming_up = is_exploiter && trainer.random_bool(1.0 - 2.0 * counted as f64 / games as f64);
        let mut partner =
            partners[trainer.random_index(partners.len())].filter(|_| !is_warming_up).map(sit_down);
        let seat = own_seat.unwrap_or(Seat::BOTH[trainer.random_index(2)]).other();
        for game in 0..GAMES_PER_PAIRING.min(games - counted) {
            let starter = starters[game as usize % 2];
            let progress = counted as f32 / games as f32;
            let partner = partner.as_mut().map(|partner| (seat, partner));
            let counts_as =
                trainer.train_on_game::<G>(setup, starter, partner, progress)?.min(games - counted);
            counted += counts_as;
            if !(0..counts_as).all(|_| keep_going()) {
                return Ok(None);
            }
        }
    }
    Ok(Some(trainer.finish()))
}

/// A move that the network made in the current game.
struct RecordedMove {
    /// The move's index in the sample buffer. `None` means that the move decided the game, so the rules gave
    /// its score.
    sample: Option<usize>,
    /// The expected score of the best move at this decision, whichever move was made.
    best_score: f32,
    /// Whether exploration chose a move other than the best.
    is_exploring: bool,
}

/// A network in training, with its sample buffer and its own random number generator.
struct TrainingRun {
    hyperparameters: Hyperparameters,
    is_exploiter: bool,
    network: Network,
    evaluator: MoveEvaluator,
    features: Features,
    samples: SampleBuffer,
    /// The network's moves in the current game, by seat.
    trajectories: [Vec<RecordedMove>; 2],
    rng: Rng,
}

/// The [`Host`] of one training game.
struct TrainingHost<'a, 'b, G: Game> {
    trainer: &'a mut TrainingRun,
    /// The opponent and its seat. `None` means self-play.
    partner: Option<(Seat, &'a mut SeatedPlayer<'b, G>)>,
    exploration_rate: f64,
    may_stop_early: bool,
    /// Each seat's expected score, if the game was stopped early.
    scores_at_early_stop: Option<[f32; 2]>,
    /// Roughly the number of features evaluated so far. This tracks the time that the game has taken, but is
    /// the same on every machine.
    work: u64,
}

impl TrainingRun {
    fn new(hyperparameters: Hyperparameters, inputs: usize, seed: u64, is_exploiter: bool) -> Self {
        let mut rng = Rng::from_seed(seed);
        Self {
            hyperparameters,
            is_exploiter,
            network: hyperparameters.untrained_network(inputs, &mut rng),
            evaluator: MoveEvaluator::default(),
            features: Features::default(),
            samples: SampleBuffer::default(),
            trajectories: Default::default(),
            rng,
        }
    }

    fn random_index(&mut self, options: usize) -> usize {
        self.rng.below(options as u32) as usize
    }

    fn random_bool(&mut self, chance: f64) -> bool {
        self.rng.unit_interval() < chance
    }

    /// Trains on the samples that are left, and returns the network at its stored precision.
    fn finish(mut self) -> Network {
        self.samples.train_and_clear(
            &mut self.network,
            self.hyperparameters.learning_rate(1.0),
            &mut self.rng,
        );
        self.network.quantized()
    }

    /// Plays one game and records its samples. `progress` runs from 0 to 1 over the whole training. Returns
    /// how many games this one counts as, which is more than 1 for a long game.
    fn train_on_game<G: Game>(
        &mut self,
        setup: &G::Setup,
        starter: Seat,
        partner: Option<(Seat, &mut SeatedPlayer<G>)>,
        progress: f32,
    ) -> Result<u64> {
        let mut state = G::start(setup, starter, &mut self.rng);
        let exploration_rate = self.hyperparameters.exploration_rate(progress);
        let may_stop_early = self.random_bool(self.hyperparameters.early_stop_rate);
        let mut host = TrainingHost {
            trainer: self,
            partner,
            exploration_rate,
            may_stop_early,
            scores_at_early_stop: None,
            work: 0,
        };
        let outcome = match G::play(setup, &mut state, &mut host) {
            Halt::Over(outcome) => outcome,
            Halt::Waiting => Outcome::Draw,
        };
        if let Some(error) = G::take_error(setup, &mut state) {
            return Err(error);
        }
        let work = host.work;
        let scores =
            host.scores_at_early_stop.unwrap_or(Seat::BOTH.map(|seat| outcome.score(seat, TableShape::DUEL)));
        for seat in Seat::BOTH {
            self.assign_targets(seat, scores[seat]);
        }
        if self.samples.len() >= SAMPLES_PER_BATCH {
            self.samples.train_and_clear(
                &mut self.network,
                self.hyperparameters.learning_rate(progress),
                &mut self.rng,
            );
        }
        Ok(work.div_ceil(self.hyperparameters.work_per_game).max(1))
    }

    /// Sets the TD(λ) targets of one seat's moves, working back from the final `score`. Each move's target is
    /// a blend of the next decision's best expected score and the next move's target.
    fn assign_targets(&mut self, seat: Seat, mut score: f32) {
        for step in self.trajectories[seat].drain(..).rev() {
            if let Some(sample) = step.sample {
                self.samples.set_target(sample, score);
            }
            // What followed an exploring move says nothing about the move before it, so the trace is cut.
            let lambda = if step.is_exploring { 0.0 } else { self.hyperparameters.lambda };
            score = lambda * score + (1.0 - lambda) * step.best_score;
            score += self.hyperparameters.discount_toward_draw * (0.5 - score);
        }
    }
}

impl<G: Game> Observer<G> for TrainingHost<'_, '_, G> {}

impl<G: Game> Host<G> for TrainingHost<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let TrainingRun {
            hyperparameters,
            is_exploiter,
            network,
            evaluator,
            features,
            samples,
            trajectories,
            rng,
            ..
        } = &mut *self.trainer;
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        let evaluated = if *is_exploiter { view } else { view.with_candidates() };
        self.work += (features.binary().len() + features.numeric().len()) as u64
            * u64::from(3 + evaluated.legal.count());
        if view.is_hopeless() {
            return Err(Halt::Waiting);
        }
        if let Some((_, partner)) = self.partner.as_mut().filter(|(seat, _)| *seat == view.seat) {
            return Ok(partner.choose_out_of_line(view, rng).choice);
        }
        let (best_move, best_score) = if *is_exploiter {
            evaluator.best(network, view, rng)
        } else {
            evaluator.best_for_expert(network, view, hyperparameters.training_move_noise, rng)
        };
        if self.may_stop_early
            && (best_score > Hyperparameters::EARLY_STOP_SCORE
                || trajectories[view.seat].len() > hyperparameters.max_moves)
        {
            self.scores_at_early_stop =
                Some(Seat::BOTH.map(|seat| if seat == view.seat { best_score } else { 1.0 - best_score }));
            return Err(Halt::Waiting);
        }
        let choice =
            if rng.unit_interval() < self.exploration_rate { view.legal.pick(rng) } else { best_move };
        let sample = evaluator
            .features_of_move(view, choice, features)
            .then(|| samples.add(features.binary(), features.numeric()));
        trajectories[view.seat].push(RecordedMove { sample, best_score, is_exploring: choice != best_move });
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.trainer.rng
    }
}
