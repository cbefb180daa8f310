//! Turns a checked line into tests that each handle the whole set of moves at once.
//!
//! Whatever reads no fact becomes a mask, and whatever reads one small fact becomes a table of masks.

use super::expression::{Comparison, Condition, Number};
use super::parse::{self, Pick};
use crate::game::{Game, Move, MoveSet, Reading, Varies};

/// The most values that a fact may take, and the most mentions of it, for a table to be worth building.
const TABLE_VALUES: i64 = 128;
const TABLE_MENTIONS: usize = 8;

/// The lines of one decision, its default included.
pub struct Program<G: Game> {
    pub lines: Vec<Line<G>>,
    /// The bits of the game's digest that settle what the lines yield. `None` where they use `chance`.
    pub digest_bits: Option<u64>,
}

pub struct Line<G: Game> {
    /// The moves or the word that can pass, whatever the state.
    pub mask: G::Moves,
    pub tests: Vec<Test<G>>,
    pub order: Order<G>,
    pub reason: usize,
}

pub enum Test<G: Game> {
    /// `masks[fact - lowest]`.
    Table {
        fact: G::Fact,
        lowest: i64,
        masks: Vec<G::Moves>,
    },
    /// The same, looked up for each group.
    GroupTable {
        fact: G::Fact,
        lowest: i64,
        masks: Vec<G::Moves>,
    },
    /// A sum of facts that are the same for every move, against 0.
    Sum(Number<G::Fact>, Comparison),
    GroupSum(Number<G::Fact>, Comparison),
    General(Condition<G::Fact>),
}

/// Which of the moves that pass are best.
pub enum Order<G: Game> {
    Word,
    Any,
    HighestIndex,
    LowestIndex,
    /// The highest of a sum of the index and of facts that are the same within a group.
    GroupSum(Number<G::Fact>),
    General {
        number: Number<G::Fact>,
        lowest: bool,
    },
}

impl<G: Game> Default for Program<G> {
    fn default() -> Self {
        Self { lines: Vec::new(), digest_bits: Some(G::DIGEST_BASE) }
    }
}

impl<G: Game> Program<G> {
    pub fn push(&mut self, parse::Line { pick, condition }: parse::Line<G::Fact>, reason: usize) {
        let mut readings = Vec::new();
        condition.iter().for_each(|condition| condition.collect_readings(&mut readings));
        if let Pick::Highest(number) | Pick::Lowest(number) = &pick {
            number.collect_readings(&mut readings);
        }
        let without_chance =
            self.digest_bits.filter(|_| !condition.as_ref().is_some_and(Condition::has_chance));
        self.digest_bits =
            without_chance.map(|bits| readings.iter().fold(bits, |bits, reading| bits | reading.digest_bits));

        let every_move = (1..=G::HIGHEST_INDEX).map(|index| G::Moves::of_index(index, (1 << G::GROUPS) - 1));
        let every_move = every_move.fold(G::Moves::NONE, |all, moves| all | moves);
        let (mask, order) = match pick {
            Pick::Word(word) => (G::Moves::only(word), Order::Word),
            Pick::Any => (every_move, Order::Any),
            Pick::Highest(number) => (every_move, Order::new(number, false)),
            Pick::Lowest(number) => (every_move, Order::new(number, true)),
        };
        let mut line = Line { mask, tests: Vec::new(), order, reason };
        condition.into_iter().for_each(|condition| line.require(condition));
        self.lines.push(line);
    }
}

impl<G: Game> Line<G> {
    fn require(&mut self, condition: Condition<G::Fact>) {
        if let Condition::All(parts) = condition {
            return parts.into_iter().for_each(|part| self.require(part));
        }
        let mut readings = Vec::new();
        condition.collect_readings(&mut readings);
        let passing = |value: i64| {
            let passes = self.mask.moves().filter(|&tested| condition.holds(tested, &|_| value, 0));
            passes.fold(G::Moves::NONE, |set, tested| set | G::Moves::only(tested))
        };
        let test = match readings.as_slice() {
            _ if condition.has_chance() => Test::General(condition),
            [] => return self.mask = passing(0),
            [only, ..] if suits_a_table(&readings) => {
                let (fact, lowest, masks) =
                    (only.fact, *only.range.start(), only.range.clone().map(passing).collect());
                if only.varies == Varies::Never {
                    Test::Table { fact, lowest, masks }
                } else {
                    Test::GroupTable { fact, lowest, masks }
                }
            }
            _ => Test::sum(&condition).unwrap_or(Test::General(condition)),
        };
        self.tests.push(test);
    }
}

fn suits_a_table<F: PartialEq>(readings: &[&Reading<F>]) -> bool {
    let first = readings[0];
    readings.len() <= TABLE_MENTIONS
        && readings.iter().all(|reading| reading.fact == first.fact)
        && first.varies != Varies::ByMove
        && first.range.end() - first.range.start() < TABLE_VALUES
}

impl<G: Game> Test<G> {
    fn sum(condition: &Condition<G::Fact>) -> Option<Self> {
        let Condition::Compare(left, comparison, right) = condition else { return None };
        let difference = left.clone().plus(right.clone().scaled(-1));
        match difference.varies() {
            _ if !difference.fits() || !difference.nested.is_empty() => None,
            Varies::Never => Some(Self::Sum(difference, *comparison)),
            Varies::ByGroup => Some(Self::GroupSum(difference, *comparison)),
            Varies::ByMove => None,
        }
    }
}

impl<G: Game> Order<G> {
    fn new(number: Number<G::Fact>, lowest: bool) -> Self {
        let to_raise = number.clone().scaled(if lowest { -1 } else { 1 });
        let besides_index = Number { per_index: 0, ..number.clone() }.varies();
        if !to_raise.fits() || !number.nested.is_empty() || besides_index == Varies::ByMove {
            return Self::General { number, lowest };
        }
        match (besides_index, to_raise.per_index.signum()) {
            (Varies::Never, 0) => Self::Any,
            (Varies::Never, 1) => Self::HighestIndex,
            (Varies::Never, _) => Self::LowestIndex,
            _ => Self::GroupSum(to_raise),
        }
    }
}

/// A move that stands for its whole group, where only the group matters.
#[inline(always)]
pub fn any_move_of(group: usize) -> Move {
    Move::new(1, group)
}
