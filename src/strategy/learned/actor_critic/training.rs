//! Plays the games of one network's training, and decides how many those are.
//!
//! The learning rate and the bonus for entropy fall over the whole training, so its length must be known in advance. Where
//! that is left open, training starts out short. Each time that it is half done, the player meets the one from the last
//! such time, and if it has become clearly better the length is doubled.

use super::learning::Student;
use super::network::{Network, Weights};
use super::policy::SamplingPolicy;
use crate::error::Result;
use crate::game::{BySeat, Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View, mix};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{CurvePoint, Policy, TrainingOpponents, TrainingPlan, TrainingReport};

/// Under a cap, a game that takes more work than this counts as several, so that the cap bounds the time.
const WORK_PER_GAME: u64 = 2_000;
/// Training under a cap is doubled at most this often, and at least once.
const DOUBLINGS: u32 = 4;
/// The player has stopped improving once doubling its training has gained less score than this.
const LEAST_GAIN: f32 = 0.02;
/// The games in which two players are compared, unless those would be over a tenth of the training.
const COMPARISON_GAMES: u64 = 4_000;
/// The games for each point of the learning curve, with the same limit.
const CURVE_GAMES: u64 = 500;
/// The magnet and the final average are brought up to date this many times.
const AVERAGING_STEPS: f32 = 500.0;
/// The magnet is an average over about this share of the training.
const MAGNET_SHARE: f32 = 0.01;
/// The final weights are the mean over this last share of the training.
const FINAL_SHARE: f32 = 0.2;

/// One network's training.
pub struct Training<'a, G: Game> {
    plan: &'a TrainingPlan<G>,
    setups: Vec<G::Setup>,
    student: Student,
    /// For an exploiter, its own seat and the opponent in every other. Otherwise the network plays all seats.
    opponent: Option<(Seat, SeatedPlayer<'a, G>)>,
    rng: Rng,
    games_played: u64,
}

/// The [`Host`] of a game in which `choose` makes every real choice.
struct TrainingHost<'a, F> {
    choose: F,
    rng: &'a mut Rng,
}

impl<G: Game, F> Observer<G> for TrainingHost<'_, F> {}

impl<G: Game> Host<G> for TrainingHost<'_, &mut dyn FnMut(View<G>, &mut Rng) -> Move> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        match view.legal.has_several() {
            true if view.is_hopeless() => Err(Halt::Waiting),
            true => Ok((self.choose)(view, self.rng)),
            false => Ok(view.legal.first()),
        }
    }

    fn rng(&mut self) -> &mut Rng {
        self.rng
    }
}

/// Plays one game, and returns each seat's score and the work that the rules took.
fn play<G: Game>(
    plan: &TrainingPlan<G>,
    setup: &G::Setup,
    rng: &mut Rng,
    choose: &mut dyn FnMut(View<G>, &mut Rng) -> Move,
) -> Result<(BySeat<f32>, u64)> {
    let table = G::table(setup);
    let first_player = match plan.starters {
        [always, other] if always == other => always,
        _ => Seat::ALL[rng.below(table.players as u32) as usize],
    };
    let mut state = G::start(setup, first_player, rng);
    let outcome = match G::play(setup, &mut state, &mut TrainingHost { choose, rng }) {
        Halt::Over(outcome) => outcome,
        Halt::Waiting => Outcome::Draw,
    };
    G::take_error(setup, &mut state).map_or(Ok(()), Err)?;
    Ok((Seat::ALL.map(|seat| outcome.score(seat, table)), G::work(&state)))
}

impl<'a, G: Game> Training<'a, G> {
    pub fn new(plan: &'a TrainingPlan<G>, member: usize) -> Self {
        let seed = mix(mix(plan.seed) ^ member as u64);
        let opponent = match &plan.opponents {
            TrainingOpponents::Pool(_) => None,
            TrainingOpponents::Fixed(seat, opponent, learner) => {
                Some((*seat, SeatedPlayer::new(opponent, learner.as_ref().map(|it| it.model(member)), None)))
            }
        };
        let student = Student::new(Network::new(), seed);
        Self { plan, setups: (plan.setups)(), student, opponent, rng: Rng::from_seed(seed), games_played: 0 }
    }

    /// Trains on `games` games, or with `is_a_cap` until the player stops improving. `keep_going` is called `games` times
    /// in all, and the result is `None` once it returns `false`.
    pub fn run(
        mut self,
        games: u64,
        is_a_cap: bool,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Option<(Network, TrainingReport)>> {
        let doublings = DOUBLINGS;
        let mut length = if is_a_cap { (games >> doublings).max(1) } else { games };
        let mut next_snapshot = length / if is_a_cap { 2 } else { 16 };
        // Earlier players, each with the games that it had played.
        let mut snapshots: Vec<(u64, Network)> = Vec::new();
        let mut has_settled = None;
        let (mut counted, mut averaged_at) = (0, 0);
        let mut mean = ([Weights::default(), Weights::default()], 0.0);
        while counted < length.min(games) {
            let work = self.train_on_a_game(counted as f32 / length as f32)?;
            let counts_as = if is_a_cap { work.div_ceil(WORK_PER_GAME).max(1) } else { 1 };
            if !(counted..games.min(counted + counts_as)).all(|_| keep_going()) {
                return Ok(None);
            }
            counted += counts_as;

            let (network, since) = (&self.student.network, (counted - averaged_at) as f32 / length as f32);
            if since * AVERAGING_STEPS >= 1.0 {
                averaged_at = counted;
                self.student.magnet.blend(&network.actor, (since / MAGNET_SHARE).min(1.0));
                if counted as f32 > (1.0 - FINAL_SHARE) * length as f32 {
                    mean.1 += 1.0;
                    mean.0[0].blend(&network.actor, 1.0 / mean.1);
                    mean.0[1].blend(&network.critic, 1.0 / mean.1);
                }
            }
            if counted >= next_snapshot && 2 * next_snapshot <= length {
                next_snapshot = (2 * next_snapshot).max(1);
                let latest = network.with_weights(self.student.magnet.clone(), network.critic.clone());
                if is_a_cap {
                    let earlier = snapshots.last().map(|(_, earlier)| earlier);
                    let gain = earlier.map(|it| self.gain_over(&latest, it, COMPARISON_GAMES)).transpose()?;
                    has_settled = Some(gain.is_some_and(|gain| gain < LEAST_GAIN));
                    if has_settled == Some(false) && 2 * length <= games {
                        length *= 2;
                    }
                }
                snapshots.push((self.games_played, latest));
            }
        }
        if !(counted..games).all(|_| keep_going()) {
            return Ok(None);
        }
        let ([actor, critic], averaged) = mean;
        let network = &self.student.network;
        let network = if averaged > 0.0 { network.with_weights(actor, critic) } else { network.clone() };
        let mut curve = Vec::new();
        for (games, earlier) in &snapshots {
            curve.push(CurvePoint {
                games: *games,
                shortfall: self.gain_over(&network, earlier, CURVE_GAMES)?,
            });
        }
        Ok(Some((network, TrainingReport { games: self.games_played, has_settled, curve })))
    }

    /// Plays and learns from one game, and returns its work. `progress` runs from 0 to 1 over the whole training.
    fn train_on_a_game(&mut self, progress: f32) -> Result<u64> {
        let Self { plan, setups, student, opponent, rng, .. } = self;
        let setup = &setups[rng.below(setups.len() as u32) as usize];
        let (scores, work) = play(plan, setup, rng, &mut |view, rng| match opponent {
            Some((own_seat, opponent)) if *own_seat != view.seat => {
                opponent.choose_out_of_line(view, rng).choice
            }
            _ => student.choose(view, rng),
        })?;
        student.end_game(scores, if opponent.is_some() { 1 } else { G::table(setup).players }, progress);
        self.games_played += 1;
        Ok(work + std::mem::take(&mut student.work))
    }

    /// How much more `later` scores than `earlier` in one seat, or as a cooperative team. The other seats are played by
    /// `earlier`, or by an exploiter's opponent. Each deal is played by both.
    fn gain_over(&mut self, later: &Network, earlier: &Network, games: u64) -> Result<f32> {
        let Self { plan, setups, opponent, rng, .. } = self;
        let mut policies = [earlier, later].map(SamplingPolicy::new);
        let deals = games.min(self.games_played / 10).div_ceil(2).max(1);
        let mut gain = 0.0;
        for _ in 0..deals {
            let setup = &setups[rng.below(setups.len() as u32) as usize];
            let (table, seed) = (G::table(setup), rng.bits());
            let seat = opponent.as_ref().map_or(table.after(Seat::A, seed as usize % 60), |(seat, _)| *seat);
            for (tested, sign) in [(0, -1.0), (1, 1.0)] {
                let (scores, _) =
                    play(plan, setup, &mut Rng::from_seed(seed), &mut |view, rng| match opponent {
                        _ if view.seat == seat || table.is_cooperative => policies[tested].choose(view, rng),
                        Some((_, opponent)) => opponent.choose_out_of_line(view, rng).choice,
                        None => policies[0].choose(view, rng),
                    })?;
                gain += sign * scores[seat];
            }
        }
        Ok(gain / deals as f32)
    }
}
