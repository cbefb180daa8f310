//! Practice: plays games, and moves the network's scores toward what came of its moves.

use super::lessons::Lessons;
use super::method::Method;
use super::net::Net;
use super::weigher::Weigher;
use crate::error::Result;
use crate::game::{Flow, Game, Halt, Host, Move, MoveSet, Outcome, Rng, Seat, Senses, View, Watcher};
use crate::strategy::SeatedPlayer;

const LESSONS_AT_ONCE: usize = 3_000;

/// One of its own moves.
struct OwnMove {
    /// None where the rules gave its score.
    lesson: Option<usize>,
    /// What the best move was expected to score.
    best: f32,
    is_a_trial: bool,
}

pub struct Trainer {
    method: Method,
    exploits: bool,
    net: Net,
    weigher: Weigher,
    senses: Senses,
    lessons: Lessons,
    steps: [Vec<OwnMove>; 2],
    rng: Rng,
}

struct Practising<'a, 'b, G: Game> {
    trainer: &'a mut Trainer,
    /// Where the network doesn't take both seats.
    partner: Option<(Seat, &'a mut SeatedPlayer<'b, G>)>,
    trials: f64,
    may_cut_short: bool,
    /// What each seat expected, where the game was cut short.
    last_expected: Option<[f32; 2]>,
    /// In step with the time that the game has taken, but the same on every machine.
    work: u64,
}

impl Trainer {
    pub fn new(method: Method, inputs: usize, seed: u64, exploits: bool) -> Self {
        let mut rng = Rng::from_seed(seed);
        let (weigher, senses, lessons, steps) = Default::default();
        Self {
            method,
            exploits,
            net: method.untaught(inputs, &mut rng),
            weigher,
            senses,
            lessons,
            steps,
            rng,
        }
    }

    pub fn one_of(&mut self, options: usize) -> usize {
        self.rng.below(options as u32) as usize
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        self.rng.unit() < chance
    }

    pub fn finish(mut self) -> Net {
        self.lessons.teach(&mut self.net, self.method.rate(1.0), self.method.passes, &mut self.rng);
        self.net.rounded()
    }

    /// Plays one game and learns from it. `progress` runs from 0 to 1 over the whole practice. Returns how
    /// many games it counts as.
    pub fn practise<G: Game>(
        &mut self,
        setup: &G::Setup,
        starter: Seat,
        partner: Option<(Seat, &mut SeatedPlayer<G>)>,
        progress: f32,
    ) -> Result<u64> {
        let mut state = G::start(setup, starter, &mut self.rng);
        let (trials, may_cut_short) = (self.method.trials(progress), self.happens(self.method.cut_short));
        let mut host =
            Practising { trainer: self, partner, trials, may_cut_short, last_expected: None, work: 0 };
        let outcome = match G::play(setup, &mut state, &mut host) {
            Halt::Over(outcome) => outcome,
            Halt::Waiting => Outcome::Draw,
        };
        G::take_mistake(setup, &mut state).map_or(Ok(()), Err)?;
        let work = host.work;
        let scores = host.last_expected.unwrap_or(Seat::BOTH.map(|seat| outcome.score(seat)));
        Seat::BOTH.into_iter().for_each(|seat| self.look_back(seat, scores[seat]));
        if self.lessons.len() >= LESSONS_AT_ONCE {
            self.lessons.teach(&mut self.net, self.method.rate(progress), self.method.passes, &mut self.rng);
        }
        Ok(work.div_ceil(self.method.work_per_game).max(1))
    }

    /// TD(λ), from the last move back: each is to score a blend of the next one's expected score and its target.
    fn look_back(&mut self, seat: Seat, mut score: f32) {
        for step in self.steps[seat].drain(..).rev() {
            step.lesson.into_iter().for_each(|lesson| self.lessons.set_target(lesson, score));
            // What came of a trial says nothing about the move before it.
            let carried = if step.is_a_trial { 0.0 } else { self.method.lambda };
            score = carried * score + (1.0 - carried) * step.best;
            score += self.method.impatience * (0.5 - score);
        }
    }
}

impl<G: Game> Watcher<G> for Practising<'_, '_, G> {}

impl<G: Game> Host<G> for Practising<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let Trainer { method, exploits, net, weigher, senses, lessons, steps, rng, .. } = &mut *self.trainer;
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        let weighed = if *exploits { view } else { view.with_candidates() };
        self.work +=
            (senses.marks().len() + senses.measures().len()) as u64 * u64::from(3 + weighed.legal.count());
        if view.is_hopeless() {
            return Err(Halt::Waiting);
        }
        if let Some((_, partner)) = self.partner.as_mut().filter(|(seat, _)| *seat == view.seat) {
            return Ok(partner.choose_apart(view, rng).choice);
        }
        let (best_move, best) = if *exploits {
            weigher.best(net, view, rng)
        } else {
            weigher.as_an_expert(net, view, method.close_in_practice, rng)
        };
        if self.may_cut_short && (best > Method::SURE || steps[view.seat].len() > method.most_moves) {
            self.last_expected =
                Some(Seat::BOTH.map(|seat| if seat == view.seat { best } else { 1.0 - best }));
            return Err(Halt::Waiting);
        }
        let choice = if rng.unit() < self.trials { view.legal.pick(rng) } else { best_move };
        let lesson = weigher.recall(view, choice, senses).then(|| lessons.add(senses));
        steps[view.seat].push(OwnMove { lesson, best, is_a_trial: choice != best_move });
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.trainer.rng
    }
}
