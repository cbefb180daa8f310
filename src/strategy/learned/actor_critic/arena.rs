//! Plays the games that a network trains on, and those in which two networks are compared.

use super::learning::Student;
use super::network::Network;
use super::policy::SamplingPolicy;
use crate::error::Result;
use crate::game::{BySeat, Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{Gain, Policy, TrainingPlan};

/// Who plays the seats that the network in training doesn't. In a cooperative game the network plays every seat.
pub enum Opposition<'a, G: Game> {
    /// Nobody: the network plays every seat.
    SelfPlay,
    /// The network takes this seat, and this player every other.
    Fixed(Seat, Box<SeatedPlayer<'a, G>>),
    /// In each game the network takes a seat at random, and one of these trained networks takes every other.
    Ensemble(Vec<SamplingPolicy<'a>>),
}

/// The matchups of a training plan, with the network's opponents and the dice.
pub struct Arena<'a, G: Game> {
    plan: &'a TrainingPlan<G>,
    setups: Vec<G::Setup>,
    opposition: Opposition<'a, G>,
    rng: Rng,
}

/// What is drawn for one game, other than its dice.
#[derive(Clone, Copy)]
struct Pairing {
    setup: usize,
    first_player: Seat,
    /// The seat that is being trained or tested. `None` stands for all of a cooperative team.
    seat: Option<Seat>,
    /// Which network of an ensemble plays.
    member: usize,
}

/// Makes a real choice in a game.
type Chooser<'a, G> = &'a mut dyn FnMut(View<G>, &mut Rng) -> Move;

struct TrainingHost<'a, G: Game> {
    choose: Chooser<'a, G>,
    rng: &'a mut Rng,
}

impl<G: Game> Observer<G> for TrainingHost<'_, G> {}

impl<G: Game> Host<G> for TrainingHost<'_, G> {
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

impl<'a, G: Game> Arena<'a, G> {
    pub fn new(plan: &'a TrainingPlan<G>, opposition: Opposition<'a, G>, seed: u64) -> Self {
        Self { plan, setups: (plan.setups)(), opposition, rng: Rng::from_seed(seed) }
    }

    /// Lets the student play and learn from one game. Returns the work that this took.
    pub fn teach(&mut self, student: &mut Student, progress: f32) -> Result<u64> {
        let (pairing, seed) = (self.draw_a_pairing(), self.rng.bits());
        let plays_all = pairing.seat.is_none() || matches!(self.opposition, Opposition::SelfPlay);
        let (scores, work) = self.play(pairing, seed, &mut |view, rng| student.choose(view, rng))?;
        student.end_game(
            scores,
            if plays_all { G::table(&self.setups[pairing.setup]).players } else { 1 },
            progress,
        );
        // An opponent's choices take time too.
        Ok(work + std::mem::take(&mut student.work) * if plays_all { 2 } else { 3 } / 2)
    }

    /// How much more `later` scores than `earlier` in one seat, or as a cooperative team. Both play the same deals, in
    /// about this many games together. Where there is no other opponent, `earlier` plays the other seats.
    pub fn gain_over(&mut self, later: &Network, earlier: &Network, games: u64) -> Result<Gain> {
        let mut policies = [earlier, later].map(SamplingPolicy::new);
        let mut gain = Gain::default();
        for _ in 0..games.div_ceil(2).max(1) {
            let (pairing, seed) = (self.draw_a_pairing(), self.rng.bits());
            let mut score_of = |tested: usize| -> Result<f32> {
                let (scores, _) = self.play(pairing, seed, &mut |view, rng| {
                    policies[if pairing.seat.is_none_or(|seat| seat == view.seat) { tested } else { 0 }]
                        .choose(view, rng)
                })?;
                Ok(scores[pairing.seat.unwrap_or_default()])
            };
            gain.add(score_of(1)? - score_of(0)?);
        }
        Ok(gain)
    }

    fn draw_a_pairing(&mut self) -> Pairing {
        let setup = self.rng.below(self.setups.len() as u32) as usize;
        let table = G::table(&self.setups[setup]);
        let [any_first, any_seat] =
            [(); 2].map(|()| Seat::ALL[self.rng.below(table.players as u32) as usize]);
        let first_player =
            if self.plan.starters[0] == self.plan.starters[1] { self.plan.starters[0] } else { any_first };
        let (seat, member) = match &self.opposition {
            Opposition::SelfPlay => (any_seat, 0),
            Opposition::Fixed(seat, _) => (*seat, 0),
            Opposition::Ensemble(members) => (any_seat, self.rng.below(members.len() as u32) as usize),
        };
        Pairing { setup, first_player, seat: Some(seat).filter(|_| !table.is_cooperative), member }
    }

    /// Plays one game in which `choose` plays every seat that the opposition doesn't. Returns each seat's score, and the
    /// work that the rules took.
    fn play(&mut self, pairing: Pairing, seed: u64, choose: Chooser<G>) -> Result<(BySeat<f32>, u64)> {
        let (setup, rng) = (&self.setups[pairing.setup], &mut Rng::from_seed(seed));
        let choose = &mut |view: View<G>, rng: &mut Rng| match &mut self.opposition {
            _ if pairing.seat.is_none_or(|seat| seat == view.seat) => choose(view, rng),
            Opposition::SelfPlay => choose(view, rng),
            Opposition::Fixed(_, opponent) => opponent.choose_out_of_line(view, rng).choice,
            Opposition::Ensemble(members) => members[pairing.member].choose(view, rng),
        };
        let mut state = G::start(setup, pairing.first_player, rng);
        let outcome = match G::play(setup, &mut state, &mut TrainingHost { choose, rng }) {
            Halt::Over(outcome) => outcome,
            Halt::Waiting => Outcome::Draw,
        };
        G::take_error(setup, &mut state).map_or(Ok(()), Err)?;
        Ok((Seat::ALL.map(|seat| outcome.score(seat, G::table(setup))), G::work(&state)))
    }
}
