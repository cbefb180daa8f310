//! Trains one network by TD(λ). [`train_network`] draws the games from a training plan. A [`TrainingRun`]
//! plays them with ε-greedy exploration, records each of the network's moves as a sample, and fits the
//! network to those moves' λ-returns.

use super::lessons::Lessons;
use super::method::Method;
use super::net::Net;
use super::weigher::Weigher;
use crate::error::Result;
use crate::game::{Flow, Game, Halt, Host, Move, MoveSet, Outcome, Rng, Seat, Senses, View, Watcher, mix};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{Course, Sparring};

/// How many training games are played before a new matchup, opponent and seat are drawn.
const GAMES_AT_A_SITTING: u64 = 4;
/// The network is updated after any game that brings the buffer to this many samples.
const LESSONS_AT_ONCE: usize = 3_000;

/// Trains one member of the plan's ensemble on `games` games. Returns `None` if `keep_going`, which is called
/// after each game, returns `false`.
pub fn train_network<G: Game>(
    plan: &Course<G>,
    hyperparameters: Method,
    member: usize,
    games: u64,
    keep_going: &dyn Fn() -> bool,
) -> Result<Option<Net>> {
    let Course { inputs, seed, setups, starters, sparring: opponents, .. } = plan;
    let is_exploiter = matches!(opponents, Sparring::Opponent(..));
    let setups = setups();
    let mut trainer =
        TrainingRun::new(hyperparameters, *inputs, mix(mix(*seed) ^ member as u64), is_exploiter);
    let (own_seat, partners): (_, Vec<_>) = match opponents {
        Sparring::Partners(partners) => {
            (None, partners.iter().map(|partner| partner.as_ref().map(|partner| (partner, None))).collect())
        }
        Sparring::Opponent(seat, opponent, learner) => {
            (Some(*seat), vec![Some((opponent, learner.as_ref().map(|learner| learner.player(member))))])
        }
    };
    // A list's memo holds for one matchup and seat, so the partner is seated afresh for each pairing.
    let sit_down = |(partner, model)| SeatedPlayer::new(partner, model, None);
    let mut counted = 0;
    while counted < games {
        let setup = &setups[trainer.one_of(setups.len())];
        // Against a single opponent, training settles early on a few lines of play. So an exploiter
        // starts with self-play, and phases that out over the first half of its games.
        let is_warming_up = is_exploiter && trainer.happens(1.0 - 2.0 * counted as f64 / games as f64);
        let mut partner = partners[trainer.one_of(partners.len())].filter(|_| !is_warming_up).map(sit_down);
        let seat = own_seat.unwrap_or(Seat::BOTH[trainer.one_of(2)]).other();
        for game in 0..GAMES_AT_A_SITTING.min(games - counted) {
            let starter = starters[game as usize % 2];
            let progress = counted as f32 / games as f32;
            let partner = partner.as_mut().map(|partner| (seat, partner));
            let counts_as = trainer.practise::<G>(setup, starter, partner, progress)?.min(games - counted);
            counted += counts_as;
            if !(0..counts_as).all(|_| keep_going()) {
                return Ok(None);
            }
        }
    }
    Ok(Some(trainer.finish()))
}

/// A move that the network made in the current game.
struct OwnMove {
    /// The move's index in the sample buffer. `None` means that the move decided the game, so the rules gave
    /// its score.
    lesson: Option<usize>,
    /// The expected score of the best move at this decision, whichever move was made.
    best: f32,
    /// Whether exploration chose a move other than the best.
    is_a_trial: bool,
}

/// A network in training, with its sample buffer and its own random number generator.
struct TrainingRun {
    method: Method,
    exploits: bool,
    net: Net,
    weigher: Weigher,
    senses: Senses,
    lessons: Lessons,
    /// The network's moves in the current game, by seat.
    steps: [Vec<OwnMove>; 2],
    rng: Rng,
}

/// The [`Host`] of one training game.
struct Practising<'a, 'b, G: Game> {
    trainer: &'a mut TrainingRun,
    /// The opponent and its seat. `None` means self-play.
    partner: Option<(Seat, &'a mut SeatedPlayer<'b, G>)>,
    trials: f64,
    may_cut_short: bool,
    /// Each seat's expected score, if the game was stopped early.
    last_expected: Option<[f32; 2]>,
    /// Roughly the number of features evaluated so far. This tracks the time that the game has taken, but is
    /// the same on every machine.
    work: u64,
}

impl TrainingRun {
    fn new(hyperparameters: Method, inputs: usize, seed: u64, is_exploiter: bool) -> Self {
        let mut rng = Rng::from_seed(seed);
        Self {
            method: hyperparameters,
            exploits: is_exploiter,
            net: hyperparameters.untaught(inputs, &mut rng),
            weigher: Weigher::default(),
            senses: Senses::default(),
            lessons: Lessons::default(),
            steps: Default::default(),
            rng,
        }
    }

    fn one_of(&mut self, options: usize) -> usize {
        self.rng.below(options as u32) as usize
    }

    fn happens(&mut self, chance: f64) -> bool {
        self.rng.unit() < chance
    }

    /// Trains on the samples that are left, and returns the network at its stored precision.
    fn finish(mut self) -> Net {
        self.lessons.teach(&mut self.net, self.method.rate(1.0), self.method.passes, &mut self.rng);
        self.net.rounded()
    }

    /// Plays one game and records its samples. `progress` runs from 0 to 1 over the whole training. Returns
    /// how many games this one counts as, which is more than 1 for a long game.
    fn practise<G: Game>(
        &mut self,
        setup: &G::Setup,
        starter: Seat,
        partner: Option<(Seat, &mut SeatedPlayer<G>)>,
        progress: f32,
    ) -> Result<u64> {
        let mut state = G::start(setup, starter, &mut self.rng);
        let exploration_rate = self.method.trials(progress);
        let may_stop_early = self.happens(self.method.cut_short);
        let mut host = Practising {
            trainer: self,
            partner,
            trials: exploration_rate,
            may_cut_short: may_stop_early,
            last_expected: None,
            work: 0,
        };
        let outcome = match G::play(setup, &mut state, &mut host) {
            Halt::Over(outcome) => outcome,
            Halt::Waiting => Outcome::Draw,
        };
        if let Some(error) = G::take_mistake(setup, &mut state) {
            return Err(error);
        }
        let work = host.work;
        let scores = host.last_expected.unwrap_or(Seat::BOTH.map(|seat| outcome.score(seat)));
        for seat in Seat::BOTH {
            self.look_back(seat, scores[seat]);
        }
        if self.lessons.len() >= LESSONS_AT_ONCE {
            self.lessons.teach(&mut self.net, self.method.rate(progress), self.method.passes, &mut self.rng);
        }
        Ok(work.div_ceil(self.method.work_per_game).max(1))
    }

    /// Sets the TD(λ) targets of one seat's moves, working back from the final `score`. Each move's target is
    /// a blend of the next decision's best expected score and the next move's target.
    fn look_back(&mut self, seat: Seat, mut score: f32) {
        for step in self.steps[seat].drain(..).rev() {
            if let Some(sample) = step.lesson {
                self.lessons.set_target(sample, score);
            }
            // What followed an exploring move says nothing about the move before it, so the trace is cut.
            let lambda = if step.is_a_trial { 0.0 } else { self.method.lambda };
            score = lambda * score + (1.0 - lambda) * step.best;
            score += self.method.impatience * (0.5 - score);
        }
    }
}

impl<G: Game> Watcher<G> for Practising<'_, '_, G> {}

impl<G: Game> Host<G> for Practising<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let TrainingRun {
            method: hyperparameters,
            exploits: is_exploiter,
            net: network,
            weigher: evaluator,
            senses: features,
            lessons: samples,
            steps: trajectories,
            rng,
            ..
        } = &mut *self.trainer;
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        let evaluated = if *is_exploiter { view } else { view.with_candidates() };
        self.work += (features.marks().len() + features.measures().len()) as u64
            * u64::from(3 + evaluated.legal.count());
        if view.is_hopeless() {
            return Err(Halt::Waiting);
        }
        if let Some((_, partner)) = self.partner.as_mut().filter(|(seat, _)| *seat == view.seat) {
            return Ok(partner.choose_apart(view, rng).choice);
        }
        let (best_move, best_score) = if *is_exploiter {
            evaluator.best(network, view, rng)
        } else {
            evaluator.as_an_expert(network, view, hyperparameters.close_in_practice, rng)
        };
        if self.may_cut_short
            && (best_score > Method::SURE || trajectories[view.seat].len() > hyperparameters.most_moves)
        {
            self.last_expected =
                Some(Seat::BOTH.map(|seat| if seat == view.seat { best_score } else { 1.0 - best_score }));
            return Err(Halt::Waiting);
        }
        let choice = if rng.unit() < self.trials { view.legal.pick(rng) } else { best_move };
        let sample = evaluator.recall(view, choice, features).then(|| samples.add(features));
        trajectories[view.seat].push(OwnMove {
            lesson: sample,
            best: best_score,
            is_a_trial: choice != best_move,
        });
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.trainer.rng
    }
}
