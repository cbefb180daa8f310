//! Decides how long one network trains, and keeps the averages that its magnet and its final weights are.
//!
//! The learning rate and the bonus for entropy fall over the whole training, so its length must be known in advance. Where
//! that is left open, training starts out short. Each time that it is half done, the player meets the one from the last
//! such time, and if it has become clearly better the length is doubled. It is also doubled while the player has had fewer
//! games than inputs, because so few games leave it too noisy to show its gains.

use super::arena::Arena;
use super::learning::Student;
use super::network::{Network, Weights};
use crate::error::Result;
use crate::game::Game;
use crate::strategy::learned::{CurvePoint, Gain, TrainingLength, TrainingReport, TrainingWatcher};

/// Under a cap, this much work counts as one game, so that the cap bounds the time. No game counts as less than half.
const WORK_PER_GAME: u64 = 2_000;
/// Training under a cap is doubled at most this often, and at least once.
const DOUBLINGS: u32 = 4;
/// The player has stopped improving once doubling its training has gained less score than the first of these, and
/// surely less than the second.
const LEAST_GAIN: [f64; 2] = [0.03, 0.05];
/// The most games in which two players are compared, and how many are played before each look at the result.
const COMPARISON_GAMES: u64 = 4_000;
const GAMES_PER_LOOK: u64 = 200;
/// The games for each point of the learning curve, unless those would be over a twentieth of the training.
const CURVE_GAMES: u64 = 200;
/// The magnet and the final average are brought up to date this many times.
const AVERAGING_STEPS: f32 = 500.0;
/// The magnet is an average over about this share of the training.
const MAGNET_SHARE: f32 = 0.01;
/// The final weights are the mean over this last share of the training.
const FINAL_SHARE: f32 = 0.2;

/// A judging exploiter plays half as many games as the player that it judges, but within these bounds. Each game counts
/// as it would under a cap.
const EXPLOITER_GAMES: [u64; 2] = [16_000, 64_000];
/// That exploiter starts from a trained player, and so this far along the schedule.
const EXPLOITER_START: f32 = 0.5;

/// The length of a judging exploiter's training, against a player whose training took `their_work`.
pub fn exploiter_games(their_work: u64) -> u64 {
    (their_work / 2).clamp(EXPLOITER_GAMES[0], EXPLOITER_GAMES[1])
}

/// One network's training.
pub struct Training<'a, G: Game> {
    arena: Arena<'a, G>,
    student: Student,
    games_played: u64,
    /// The games so far as they would count under a cap.
    work: u64,
    /// The work so far that is too little to count as another game.
    uncounted_work: u64,
    /// The progress at which the averages were last brought up to date.
    averaged_at: f32,
    /// The means of the actor and of the critic over the last stretch, and how many times they have been added to.
    means: ([Weights; 2], f32),
}

impl<'a, G: Game> Training<'a, G> {
    pub fn new(arena: Arena<'a, G>, student: Student) -> Self {
        Self {
            arena,
            student,
            games_played: 0,
            work: 0,
            uncounted_work: 0,
            averaged_at: 0.0,
            means: Default::default(),
        }
    }

    /// Trains for `planned`. The result is `None` if the watcher stops it.
    pub fn run(
        mut self,
        planned: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<(Network, TrainingReport)>> {
        let (games, is_a_cap, keep_going) = (planned.games(), planned.is_a_cap(), watcher.keep_going);
        let mut length = if is_a_cap { (games >> DOUBLINGS).max(1) } else { games };
        let mut next_snapshot = (length / if is_a_cap { 2 } else { 16 }).max(1);
        // Earlier players, each with the games that it had played.
        let mut snapshots: Vec<(u64, Network)> = Vec::new();
        let (mut counted, mut has_settled) = (0, None);
        while counted < length.min(games) {
            self.train_on_a_game(counted as f32 / length as f32)?;
            let before =
                std::mem::replace(&mut counted, if is_a_cap { self.work } else { self.games_played });
            if !(before..counted.min(games)).all(|_| keep_going()) {
                return Ok(None);
            }
            if counted < next_snapshot || 2 * next_snapshot > length {
                continue;
            }
            next_snapshot *= 2;
            let latest = self.student.recent_average();
            if is_a_cap {
                let can_go_on = 2 * length <= games;
                let may_stop = can_go_on && self.games_played >= latest.input_count();
                let earlier = snapshots.last().filter(|_| may_stop);
                let has_stopped =
                    earlier.map_or(Ok(false), |(_, earlier)| self.is_no_better(&latest, earlier, watcher))?;
                has_settled = Some(has_stopped);
                if can_go_on && !has_stopped {
                    length *= 2;
                    self.averaged_at /= 2.0;
                }
            }
            snapshots.push((self.games_played, latest));
        }

        let network = self.final_network();
        let mut curve = Vec::new();
        for (games, earlier) in &snapshots {
            curve.push(CurvePoint {
                games: *games,
                shortfall: self
                    .arena
                    .gain_over(&network, earlier, CURVE_GAMES.min(self.games_played / 20))?
                    .mean(),
            });
        }
        Ok(Some((network, TrainingReport { games: self.games_played, work: self.work, has_settled, curve })))
    }

    /// Trains on briefly from a finished player, whose training took `their_work`, and measures what that gains at this
    /// table. Returns `None` once `keep_going` returns `false`.
    pub fn exploit(mut self, their_work: u64, keep_going: &dyn Fn() -> bool) -> Result<Option<Gain>> {
        let length = exploiter_games(their_work);
        let before = self.student.network.clone();
        self.averaged_at = EXPLOITER_START;
        while self.work < length {
            let work_before = self.work;
            self.train_on_a_game(
                EXPLOITER_START + (1.0 - EXPLOITER_START) * self.work as f32 / length as f32,
            )?;
            if !(work_before..self.work.min(length)).all(|_| keep_going()) {
                return Ok(None);
            }
        }
        let exploiter = self.final_network();
        self.arena.gain_over(&exploiter, &before, COMPARISON_GAMES.min(self.games_played / 2)).map(Some)
    }

    /// Plays and learns from one game. `progress` runs from 0 to 1 over the whole training.
    fn train_on_a_game(&mut self, progress: f32) -> Result<()> {
        let work = self.arena.teach(&mut self.student, progress)?;
        self.uncounted_work += work.max(WORK_PER_GAME / 2);
        self.work += self.uncounted_work / WORK_PER_GAME;
        self.uncounted_work %= WORK_PER_GAME;
        self.games_played += 1;
        let (network, since) = (&self.student.network, progress - self.averaged_at);
        if since * AVERAGING_STEPS >= 1.0 {
            self.averaged_at = progress;
            self.student.magnet.blend(&network.actor, (since / MAGNET_SHARE).min(1.0));
            if progress > 1.0 - FINAL_SHARE {
                let ([actor, critic], count) = &mut self.means;
                *count += 1.0;
                actor.blend(&network.actor, 1.0 / *count);
                critic.blend(&network.critic, 1.0 / *count);
            }
        }
        Ok(())
    }

    fn final_network(&mut self) -> Network {
        let (([actor, critic], count), network) = (std::mem::take(&mut self.means), &self.student.network);
        if count > 0.0 { network.with_weights(actor, critic) } else { network.clone() }
    }

    /// Whether the `later` player has stopped improving on the `earlier`. The games take at most a quarter of the training.
    fn is_no_better(&mut self, later: &Network, earlier: &Network, watcher: TrainingWatcher) -> Result<bool> {
        let mut gain = Gain::default();
        for _ in 0..COMPARISON_GAMES.min(self.games_played / 4).div_ceil(GAMES_PER_LOOK).max(1) {
            gain.merge(self.arena.gain_over(later, earlier, GAMES_PER_LOOK)?);
            (watcher.note_gain)(gain.mean().into());
            if gain.interval().low > LEAST_GAIN[0] {
                return Ok(false);
            }
        }
        Ok(gain.interval().value < LEAST_GAIN[0] && gain.interval().high < LEAST_GAIN[1])
    }
}
