//! The general interpreter for compiled priority lists. It can execute any line, move by move where it must.
//! `run` calls it for the lines that are too complex for the inlined fast path, and to fill the memo.

use super::compile::{Line, Order, Test};
use super::run::best_by_group;
use crate::expression::{Condition, Number, Varies};
use crate::game::{Game, Move, MoveSet, MoveValues, Readable, Rng, View, with_fast_bit_instructions};
use crate::strategy::ChosenMove;

with_fast_bit_instructions! {
    /// Chooses by the first of `lines` that yields a move, and breaks ties at random. Returns `None` if no
    /// line yields one. `costly` is scratch space for the values of [`Readable::COSTLY`].
    pub fn choose<G: Game>(
        lines: &[Line<G>],
        view: &View<G>,
        costly: &mut MoveValues,
        rng: &mut Rng,
    ) -> Option<ChosenMove> {
        let (ties, reason) = Evaluation::new(view, costly).best(lines, rng)?;
        // The draw is made even where there is no tie, because stored results depend on the order of draws.
        let position = rng.below(ties.count());
        Some(ChosenMove { choice: if position == 0 { ties.first() } else { ties.nth(position) }, reason })
    }
}

/// Evaluates lines for one decision. The game's expensive fact is computed at most once, however many lines
/// read it.
pub struct Evaluation<'a, G: Game> {
    view: &'a View<'a, G>,
    costly: &'a mut MoveValues,
    is_costly_known: bool,
}

impl<'a, G: Game> Evaluation<'a, G> {
    pub fn new(view: &'a View<'a, G>, costly: &'a mut MoveValues) -> Self {
        Self { view, costly, is_costly_known: false }
    }

    /// Finds the first line that any legal move passes. Returns the moves that tie for best in that line, and
    /// the line's reason.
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

    /// The moves of `among` that pass `test`.
    #[inline(always)]
    fn passing(&self, test: &Test<G>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        match test {
            Test::Always => among,
            _ if among.is_empty() => among,
            Test::MoveSum(sum, comparison) => {
                among.filter(|tested| comparison.holds_against_zero(self.value(sum, tested)))
            }
            Test::General(condition) => self.satisfying(condition, among, rng),
            simple => among & simple.passing(*self.view, among, rng),
        }
    }

    /// The moves of `among` that tie for first place in `order`.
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

    /// Reads a fact. This stays out of line, so that the code for all the game's facts is compiled only once.
    #[inline(never)]
    fn fact(&self, fact: G::Fact, tested: Move) -> i64 {
        self.view.fact(fact, tested)
    }

    /// The moves of `among` that satisfy `condition`. A `chance` makes one draw for all of the moves.
    fn satisfying(&self, condition: &Condition<G::Fact>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        let each_or_all = |varies: Varies, holds: &mut dyn FnMut(Move) -> bool| match varies {
            Varies::Never => among.when(holds(among.first())),
            _ => among.filter(holds),
        };
        match condition {
            _ if among.is_empty() => among,
            Condition::Compare(left, comparison, right) => {
                each_or_all(left.varies().max(right.varies()), &mut |tested| {
                    comparison.holds(self.value(left, tested).cmp(&self.value(right, tested)))
                })
            }
            Condition::Chance(percent) => {
                let draw = (rng.unit_interval() * 100.0) as i64;
                each_or_all(percent.varies(), &mut |tested| {
                    let percent = self.value(percent, tested);
                    rng.note_chance((1..100).contains(&percent));
                    draw < percent
                })
            }
            Condition::Not(inner) => among & !self.satisfying(inner, among, rng),
            Condition::All(parts) => {
                parts.iter().fold(among, |remaining, part| self.satisfying(part, remaining, rng))
            }
            Condition::Any(parts) => parts
                .iter()
                .fold(G::Moves::NONE, |passed, part| passed | self.satisfying(part, among & !passed, rng)),
        }
    }
}
