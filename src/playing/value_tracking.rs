//! Tracks each side's expected result through its duels, for the `feel` command.
//!
//! A value network for each seat is first fitted by TD(λ) to other games between the same strategies. The
//! networks then give an estimate at the start of every turn of the measured games, which goes into a
//! [`FeelTally`].

use super::TypedMatchup;
use super::seating::{outcome_of_a_duel, side_in};
use crate::error::Result;
use crate::game::{
    Features, Flow, Game, Host, Learnable, Move, MoveSet, Observer, Rng, Seat, TableShape, View, mix,
};
use crate::stats::ensemble_member_of;
use crate::stats::feel::{FeelTally, Trajectory};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{AnyModel, Policy, ValueEstimator, training};

/// The number of the first game that the networks are fitted to. It is far above any counted game's number,
/// so that these games have random streams of their own.
const FIRST_FITTING_GAME: u64 = 1 << 61;
/// Added to a game's number to get a fresh random stream for playing the same deal a second time.
const FIRST_REPLAYED_DEAL: u64 = 1 << 60;
/// The number of samples that are collected before a network is trained on them.
const SAMPLES_PER_BATCH: usize = 1_000;
/// A choice is meaningful if the best move's expected win rate is at least this much above the worst move's.
const MEANINGFUL_GAP: f32 = 0.05;

/// The settings for tracking one ensemble member's share of a matchup's games.
#[derive(Clone, Copy)]
pub struct ValueTracking<'a> {
    pub ensemble_member: usize,
    /// How many games this member's value networks are fitted to.
    pub fitting_games: u64,
    /// How many of the matchup's games are measured in all. This member plays its share of them.
    pub measured_games: u64,
    /// The model that evaluates the legal moves, to count meaningful choices. With `None`, they aren't
    /// counted.
    pub expert: Option<&'a AnyModel>,
    /// Called after each game. Returning false cancels the work.
    pub should_continue: &'a dyn Fn() -> bool,
}

/// A host that records both seats' expected results at the start of each turn.
struct TrackingHost<'a, G: Game> {
    game: &'a G,
    seated: [SeatedPlayer<'a, G>; 2],
    rng: Rng,
    estimators: [ValueEstimator; 2],
    /// Whether positions are also kept as training samples.
    is_fitting: bool,
    /// The policy that evaluates the legal moves, if meaningful choices are being counted.
    expert: Option<Box<dyn Policy<G> + 'a>>,
    features: Features,
    /// What has been recorded of the current game.
    trajectory: Trajectory,
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Fits the value networks and then measures the games. A game with a random deal is played twice from
    /// that deal, to see how much the deal decides. Returns `None` if the work was cancelled.
    pub fn track_values(&self, tracking: ValueTracking) -> Result<Option<FeelTally>> {
        let inputs = training(self.game)?.input_count;
        let mut own_rng = Rng::from_seed(mix(self.key.into()) ^ tracking.ensemble_member as u64);
        let estimator = |_| ValueEstimator::new(self.game, inputs, &mut own_rng);
        let mut host = TrackingHost {
            game: self.game,
            seated: [0, 1].map(|side| self.seat(side)),
            rng: Rng::from_seed(0),
            estimators: Seat::BOTH.map(estimator),
            is_fitting: true,
            expert: None,
            features: Features::default(),
            trajectory: Trajectory::new(self.game.description()),
        };
        if !self.fit(&mut host, tracking, &mut own_rng)? {
            return Ok(None);
        }
        host.is_fitting = false;
        host.expert = tracking.expert.map(|model| model.for_game::<G>().policy(false));
        let mut tally = FeelTally::default();
        for game in
            (0..tracking.measured_games).filter(|&game| ensemble_member_of(game) == tracking.ensemble_member)
        {
            let mut state = self.start(game, &mut host.rng);
            let was_dealt = host.rng.had_chance();
            let outcome = outcome_of_a_duel(self.play_to_the_end(&mut state, &mut host)?);
            let trajectory = host.take_trajectory();
            let second_outcome = was_dealt.then(|| {
                let mut same_deal = self.start(game, &mut host.rng);
                let rng = Rng::for_game(self.key, FIRST_REPLAYED_DEAL + game);
                self.play_to_the_end(&mut same_deal, &mut PlainHost { seated: &mut host.seated, rng })
            });
            tally.add_deal(
                self.starter.of_game(game),
                outcome,
                second_outcome.transpose()?.map(outcome_of_a_duel),
            );
            tally.add_game(game, trajectory, outcome);
            if !(tracking.should_continue)() {
                return Ok(None);
            }
        }
        Ok(Some(tally))
    }

    /// Trains the value networks on games of their own. Returns false if the work was cancelled.
    fn fit(&self, host: &mut TrackingHost<G>, tracking: ValueTracking, rng: &mut Rng) -> Result<bool> {
        let games =
            (FIRST_FITTING_GAME..).filter(|&game| ensemble_member_of(game) == tracking.ensemble_member);
        for (game, played) in games.zip(1..=tracking.fitting_games) {
            let mut state = self.start(game, &mut host.rng);
            let outcome = self.play_to_the_end(&mut state, host)?;
            let trajectory = host.take_trajectory();
            let progress = played as f32 / tracking.fitting_games as f32;
            for (seat, estimator) in Seat::BOTH.into_iter().zip(&mut host.estimators) {
                let expected = trajectory.expected.iter().map(|both| both[side_in(seat)]);
                estimator.set_targets(expected, outcome.score(seat, TableShape::DUEL));
                // With few games, smaller batches still leave it many steps.
                if estimator.sample_count() >= SAMPLES_PER_BATCH.min(tracking.fitting_games as usize / 10) {
                    estimator.train(progress, rng);
                }
            }
            if !(tracking.should_continue)() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<G: Game> TrackingHost<'_, G> {
    fn take_trajectory(&mut self) -> Trajectory {
        std::mem::replace(&mut self.trajectory, Trajectory::new(self.game.description()))
    }
}

impl<G: Game> Observer<G> for TrackingHost<'_, G> {
    fn count(&mut self, _: Seat, event: usize, times: u64) {
        self.trajectory.events[event] |= u64::from(times > 0);
    }

    fn is_observing(&self) -> bool {
        true
    }

    fn observe(&mut self, setup: &G::Setup, state: &G::State, event: G::Event<'_>) {
        let Some(learnable) = self.game.learnable().filter(|learnable| learnable.starts_a_turn(event)) else {
            return;
        };
        let expected = Seat::BOTH.map(|seat| {
            let estimator = &mut self.estimators[seat];
            self.features.clear();
            learnable.encode_position(setup, state, seat, &mut self.features);
            if self.is_fitting {
                estimator.add_sample(&self.features);
            }
            estimator.estimate(&self.features)
        });
        self.trajectory.expected.push(expected);
    }
}

impl<G: Game> Host<G> for TrackingHost<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if let Some(expert) = self.expert.as_mut().filter(|_| view.legal.has_several()) {
            let scores = expert.evaluate(view).iter().map(|(_, score)| *score);
            let (worst, best) =
                scores.fold((1f32, 0f32), |(worst, best), score| (worst.min(score), best.max(score)));
            self.trajectory.decisions += 1;
            // Where nobody can win any more, the expert's scores are only noise.
            self.trajectory.real_choices += u32::from(best - worst >= MEANINGFUL_GAP && !view.is_hopeless());
        }
        Ok(answer(&mut self.seated, view, &mut self.rng))
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

/// A host that only lets the two strategies play, and records nothing.
struct PlainHost<'a, 'b, G: Game> {
    seated: &'a mut [SeatedPlayer<'b, G>; 2],
    rng: Rng,
}

impl<G: Game> Observer<G> for PlainHost<'_, '_, G> {}

impl<G: Game> Host<G> for PlainHost<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        Ok(answer(self.seated, view, &mut self.rng))
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

/// Asks the seat's strategy for a move, unless only one is legal.
fn answer<G: Game>(seated: &mut [SeatedPlayer<G>; 2], view: View<G>, rng: &mut Rng) -> Move {
    if view.legal.has_several() {
        seated[view.seat].choose_out_of_line(view, rng).choice
    } else {
        view.legal.first()
    }
}
