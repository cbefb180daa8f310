//! Carries out any line, move by move where it must.

use super::compile::{Line, Order, Test};
use super::run::best_by_group;
use crate::expression::{Condition, Number, Varies};
use crate::game::{Game, Move, MoveSet, MoveValues, Readable, Rng, View, with_fast_bit_instructions};
use crate::strategy::Chosen;

with_fast_bit_instructions! {
    pub fn choose<G: Game>(lines: &[Line<G>], view: &View<G>, costly: &mut MoveValues, rng: &mut Rng) -> Option<Chosen> {
        let (ties, reason) = Evaluation::new(view, costly).best(lines, rng)?;
        // The draw is made even where there is no tie, as stored results count on it.
        let position = rng.below(ties.count());
        Some(Chosen { choice: if position == 0 { ties.first() } else { ties.nth(position) }, reason })
    }
}

/// The facts of one decision. The costly one is worked out once, however many lines read it.
pub struct Evaluation<'a, G: Game> {
    view: &'a View<'a, G>,
    costly: &'a mut MoveValues,
    is_costly_known: bool,
}

impl<'a, G: Game> Evaluation<'a, G> {
    pub fn new(view: &'a View<'a, G>, costly: &'a mut MoveValues) -> Self {
        Self { view, costly, is_costly_known: false }
    }

    /// The moves that tie for best in the first line that yields any, and that line's reason.
    #[inline(always)]
    pub fn best(&mut self, lines: &[Line<G>], rng: &mut Rng) -> Option<(G::Moves, u16)> {
        for line in lines {
            let mut passing = self.view.legal & line.mask;
            if line.is_costly && !self.is_costly_known {
                self.view.costly_fact(self.view.legal & !G::Moves::of_index(0, 0b1111), self.costly);
                self.is_costly_known = true;
            }
            passing = self.passing(&line.test, passing, rng);
            for test in &line.more_tests {
                passing = self.passing(test, passing, rng);
            }
            if !passing.is_empty() {
                return Some((self.best_of(&line.order, passing), line.reason));
            }
        }
        None
    }

    #[inline(always)]
    fn passing(&self, test: &Test<G>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        match test {
            Test::Always => among,
            _ if among.is_empty() => among,
            Test::MoveSum(sum, comparison) => {
                among.such_that(|tested| comparison.holds_against_zero(self.value(sum, tested)))
            }
            Test::General(condition) => self.satisfying(condition, among, rng),
            simple => among & simple.passing(*self.view, among, rng),
        }
    }

    #[inline(always)]
    fn best_of(&self, order: &Order<G>, among: G::Moves) -> G::Moves {
        let at_index_of = |best: Move| among & G::Moves::of_index(best.index(), 0b1111);
        match order {
            _ if !among.has_several() => among,
            Order::Word | Order::Any => among,
            Order::HighestIndex => at_index_of(among.last()),
            Order::LowestIndex => at_index_of(among.first()),
            Order::GroupSum(sum) => best_by_group(sum, *self.view, among),
            // Flipping every bit reverses the order as negation does, and can't overflow.
            Order::General { number, lowest } => {
                among.highest_by(|tested| self.value(number, tested) ^ -i64::from(*lowest))
            }
        }
    }

    #[inline(always)]
    fn value(&self, number: &Number<G::Fact>, tested: Move) -> i64 {
        let read = |fact| {
            if Some(fact) == G::Fact::COSTLY { self.costly[tested].into() } else { self.fact(fact, tested) }
        };
        number.value(tested.into(), &read)
    }

    /// One copy of all the game's facts is enough.
    #[inline(never)]
    fn fact(&self, fact: G::Fact, tested: Move) -> i64 {
        self.view.fact(fact, tested)
    }

    fn satisfying(&self, condition: &Condition<G::Fact>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        let each_or_all = |varies: Varies, holds: &mut dyn FnMut(Move) -> bool| match varies {
            Varies::Never => among.when(holds(among.first())),
            _ => among.such_that(holds),
        };
        match condition {
            _ if among.is_empty() => among,
            Condition::Compare(left, comparison, right) => {
                each_or_all(left.varies().max(right.varies()), &mut |tested| {
                    comparison.holds(self.value(left, tested).cmp(&self.value(right, tested)))
                })
            }
            Condition::Chance(percent) => {
                let draw = (rng.unit() * 100.0) as i64;
                each_or_all(percent.varies(), &mut |tested| {
                    let percent = self.value(percent, tested);
                    rng.note_chance((1..100).contains(&percent));
                    draw < percent
                })
            }
            Condition::Not(inner) => among & !self.satisfying(inner, among, rng),
            Condition::All(parts) => parts.iter().fold(among, |left, part| self.satisfying(part, left, rng)),
            Condition::Any(parts) => parts
                .iter()
                .fold(G::Moves::NONE, |passed, part| passed | self.satisfying(part, among & !passed, rng)),
        }
    }
}
