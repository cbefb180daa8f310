//! Follows each side's expected score through games. A network for each seat first learns it, from other games
//! of the same players.

use super::TypedMatchup;
use crate::error::Result;
use crate::game::{
    Flow, Game, Host, Learnable, Move, MoveSet, Outcome, Rng, Seat, Senses, View, Watcher, mix,
};
use crate::stats::feel::{FeelTally, Trajectory};
use crate::stats::player_of;
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{Lessons, Method, Net, Weigher, training};

/// Far above any counted game's number, so that these have streams of their own.
const FIRST_FITTING_GAME: u64 = 1 << 61;
const FIRST_SECOND_TRY: u64 = 1 << 60;
/// How far a position is judged by the outcome, and not by the next position alone.
const LAMBDA: f32 = 0.7;
const LESSONS_AT_ONCE: usize = 1_000;
/// A choice is real where the best move is expected to score this much more than the worst.
const REAL_GAP: f32 = 0.05;

/// One player's share of a matchup's games.
#[derive(Clone, Copy)]
pub struct Following<'a> {
    pub player: usize,
    /// Its own games to fit to.
    pub fitting: u64,
    /// The matchup's games to measure, of which it takes its share.
    pub measured: u64,
    /// Weighs the moves.
    pub expert: Option<&'a Net>,
    /// Is asked after each game.
    pub carry_on: &'a dyn Fn() -> bool,
}

/// One seat's estimate of its own score.
struct Forecaster {
    net: Net,
    lessons: Lessons,
}

struct Follower<'a, G: Game> {
    game: G,
    seated: [SeatedPlayer<'a, G>; 2],
    rng: Rng,
    forecasters: [Forecaster; 2],
    is_fitting: bool,
    expert: Option<&'a Net>,
    weigher: Weigher,
    senses: Senses,
    trajectory: Trajectory,
}

impl<G: Game> TypedMatchup<'_, G> {
    /// `None` where it was told to stop.
    pub fn follow(&self, following: Following) -> Result<Option<FeelTally>> {
        let inputs = training(self.game)?.inputs;
        let mut own_rng = Rng::from_seed(mix(self.key.into()) ^ following.player as u64);
        let forecaster = |_| Forecaster {
            net: Method::of(self.game).untaught(inputs, &mut own_rng),
            lessons: Lessons::default(),
        };
        let mut host = Follower {
            game: self.game,
            seated: self.seated(),
            rng: Rng::from_seed(0),
            forecasters: Seat::BOTH.map(forecaster),
            is_fitting: true,
            expert: None,
            weigher: Weigher::default(),
            senses: Senses::default(),
            trajectory: Trajectory::new(self.game.description()),
        };
        if !self.fit(&mut host, following, &mut own_rng)? {
            return Ok(None);
        }
        (host.is_fitting, host.expert) = (false, following.expert);
        let mut tally = FeelTally::default();
        for game in (0..following.measured).filter(|&game| player_of(game) == following.player) {
            let mut state = self.start(game, &mut host.rng);
            let was_dealt = host.rng.met_chance();
            let outcome = self.finish(&mut state, &mut host)?;
            let trajectory = host.take_trajectory();
            let second_try = was_dealt.then(|| {
                let mut same_deal = self.start(game, &mut host.rng);
                let rng = Rng::for_game(self.key, FIRST_SECOND_TRY + game);
                self.finish(&mut same_deal, &mut Unfollowed { seated: &mut host.seated, rng })
            });
            tally.add_deal(self.starter.of_game(game), outcome, second_try.transpose()?);
            tally.add_game(game, trajectory, outcome);
            if !(following.carry_on)() {
                return Ok(None);
            }
        }
        Ok(Some(tally))
    }

    /// Returns whether it got to the end.
    fn fit(&self, host: &mut Follower<G>, following: Following, rng: &mut Rng) -> Result<bool> {
        let games = (FIRST_FITTING_GAME..).filter(|&game| player_of(game) == following.player);
        for (game, played) in games.zip(1..=following.fitting) {
            let mut state = self.start(game, &mut host.rng);
            let outcome = self.finish(&mut state, host)?;
            let trajectory = host.take_trajectory();
            let rate = Method::of(self.game).rate(played as f32 / following.fitting as f32);
            for (seat, forecaster) in Seat::BOTH.into_iter().zip(&mut host.forecasters) {
                forecaster.look_back(trajectory.expected.iter().map(|both| both[seat]), outcome, seat);
                // With few games, smaller batches still leave it many steps.
                if forecaster.lessons.len() >= LESSONS_AT_ONCE.min(following.fitting as usize / 10) {
                    forecaster.lessons.teach(&mut forecaster.net, rate, 1, rng);
                }
            }
            if !(following.carry_on)() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<G: Game> Follower<'_, G> {
    fn take_trajectory(&mut self) -> Trajectory {
        std::mem::replace(&mut self.trajectory, Trajectory::new(self.game.description()))
    }
}

impl Forecaster {
    /// Gives the latest lessons their targets, by TD(λ).
    fn look_back(&mut self, expected: impl DoubleEndedIterator<Item = f32>, outcome: Outcome, seat: Seat) {
        let mut target = outcome.score(seat);
        for (lesson, expected) in (0..self.lessons.len()).rev().zip(expected.rev()) {
            self.lessons.set_target(lesson, target);
            target = LAMBDA * target + (1.0 - LAMBDA) * expected;
        }
    }
}

impl<G: Game> Watcher<G> for Follower<'_, G> {
    fn count(&mut self, _: Seat, event: usize, times: u64) {
        self.trajectory.events[event] |= u64::from(times > 0);
    }

    fn sees(&self) -> bool {
        true
    }

    fn see(&mut self, setup: &G::Setup, state: &G::State, happening: G::Happening<'_>) {
        let Some(learnable) = self.game.learnable().filter(|it| it.is_a_beginning(happening)) else { return };
        let expected = Seat::BOTH.map(|seat| {
            let Forecaster { net, lessons } = &mut self.forecasters[seat];
            self.senses.clear();
            learnable.sense(setup, state, seat, &mut self.senses);
            if self.is_fitting {
                lessons.add(&self.senses);
            }
            net.forward(&mut net.at_rest(), self.senses.marks(), self.senses.measures())
        });
        self.trajectory.expected.push(expected);
    }
}

impl<G: Game> Host<G> for Follower<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if let Some(expert) = self.expert.filter(|_| view.legal.has_several()) {
            let scores = self.weigher.weigh(expert, view).iter().map(|(_, score)| *score);
            let (worst, best) = scores.fold((1f32, 0f32), |(worst, best), it| (worst.min(it), best.max(it)));
            self.trajectory.decisions += 1;
            // Where nobody can win any more, the expert's scores are only noise.
            self.trajectory.real_choices += u32::from(best - worst >= REAL_GAP && !view.is_hopeless());
        }
        Ok(answer(&mut self.seated, view, &mut self.rng))
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

struct Unfollowed<'a, 'b, G: Game> {
    seated: &'a mut [SeatedPlayer<'b, G>; 2],
    rng: Rng,
}

impl<G: Game> Watcher<G> for Unfollowed<'_, '_, G> {}

impl<G: Game> Host<G> for Unfollowed<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        Ok(answer(self.seated, view, &mut self.rng))
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

fn answer<G: Game>(seated: &mut [SeatedPlayer<G>; 2], view: View<G>, rng: &mut Rng) -> Move {
    if view.legal.has_several() {
        seated[view.seat].choose_apart(view, rng).choice
    } else {
        view.legal.first()
    }
}
