//! Turns a checked line into tests that each handle the whole set of moves at once.
//!
//! Whatever reads no fact becomes a mask, and whatever reads one small fact becomes a table of masks.

use std::ops::RangeInclusive;

use super::parse::{self, LinePick};
use crate::expression::{Comparison, Condition, Number, Reading, Varies};
use crate::game::{Description, Game, Move, MoveSet, Readable};
use crate::strategy::Chosen;

/// The most values that a fact may take, and the most mentions of it, for a table to be worth building.
const TABLE_VALUES: usize = 128;
const TABLE_MENTIONS: usize = 8;

/// The lines of one decision, its default included.
pub struct Program<G: Game> {
    pub lines: Vec<Line<G>>,
    /// Every fact that the lines read.
    pub facts: Vec<G::Fact>,
    pub has_chance: bool,
}

pub struct Line<G: Game> {
    /// The moves or the word that can pass, whatever the state.
    pub mask: G::Moves,
    /// Most lines have one test at most, so the first is kept at hand.
    pub test: Test<G>,
    pub more_tests: Vec<Test<G>>,
    pub order: Order<G>,
    /// It reads [`Readable::COSTLY`].
    pub is_costly: bool,
    pub reason: u16,
}

/// A first line that takes the highest index or the lowest, and reads nothing.
#[derive(Clone, Copy)]
pub struct Habit<M> {
    pub mask: M,
    pub is_highest: bool,
    pub reason: u16,
}

/// The moves that pass, for each value of one fact.
pub struct Masks<M>(Box<[M; TABLE_VALUES]>);

impl<M: MoveSet> Masks<M> {
    fn new(values: RangeInclusive<i64>, passing: impl Fn(i64) -> M) -> Self {
        let mut masks = Box::new([M::NONE; TABLE_VALUES]);
        values.for_each(|value| masks[value as usize % TABLE_VALUES] = passing(value));
        Self(masks)
    }

    pub fn at(&self, value: i64) -> M {
        self.0[value as usize % TABLE_VALUES]
    }
}

/// A plain tag is quicker to read than one that is packed into a field.
#[repr(u8)]
pub enum Test<G: Game> {
    Always,
    Table(G::Fact, Masks<G::Moves>),
    /// The same, looked up for each group.
    GroupTable(G::Fact, Masks<G::Moves>),
    /// `chance` of a fixed percentage, from 1 to 99.
    Chance(u32),
    /// A sum of facts that are the same for every move, against 0.
    Sum(Number<G::Fact>, Comparison),
    GroupSum(Number<G::Fact>, Comparison),
    MoveSum(Number<G::Fact>, Comparison),
    General(Condition<G::Fact>),
}

/// Which of the moves that pass are best.
#[repr(u8)]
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
        Self { lines: Vec::new(), facts: Vec::new(), has_chance: false }
    }
}

impl<G: Game> Program<G> {
    pub fn standing_word(&self) -> Option<Chosen> {
        let line = self.lines.first()?;
        let is_standing =
            matches!((&line.test, &line.order), (Test::Always, Order::Word)) && !line.mask.is_empty();
        is_standing.then(|| Chosen { choice: line.mask.first(), reason: line.reason })
    }

    pub fn habit(&self) -> Option<Habit<G::Moves>> {
        let Line { mask, test: Test::Always, order, reason, .. } = self.lines.first()? else { return None };
        let is_highest = matches!(order, Order::HighestIndex);
        (is_highest || matches!(order, Order::LowestIndex)).then_some(Habit {
            mask: *mask,
            is_highest,
            reason: *reason,
        })
    }

    /// The first lines, as far as each has one test at most and nothing that takes the general way.
    pub fn simple_lines(&self) -> &[Line<G>] {
        let is_simple = |line: &&Line<G>| {
            !matches!(line.test, Test::MoveSum(..) | Test::General(_))
                && !matches!(line.order, Order::General { .. })
                && line.more_tests.is_empty()
        };
        &self.lines[..self.lines.iter().take_while(is_simple).count()]
    }

    /// A last line, which picks among all moves and words.
    pub fn push_a_lot(&mut self, reason: u16) {
        let (mask, test, order) = (!G::Moves::NONE, Test::Always, Order::Any);
        self.lines.push(Line { mask, test, more_tests: Vec::new(), order, is_costly: false, reason });
    }

    pub fn push(
        &mut self,
        game: G,
        parse::ParsedLine { pick, condition }: parse::ParsedLine<G::Fact>,
        reason: u16,
    ) {
        let mut readings = Vec::new();
        condition.iter().for_each(|condition| condition.collect_readings(&mut readings));
        if let LinePick::Highest(number) | LinePick::Lowest(number) = &pick {
            number.collect_readings(&mut readings);
        }
        self.facts.extend(readings.iter().map(|reading| reading.fact));
        let is_costly = readings.iter().any(|reading| Some(reading.fact) == G::Fact::COSTLY);
        self.has_chance |= condition.as_ref().is_some_and(Condition::has_chance);

        let Description { groups, highest_index, .. } = *game.description();
        let every_move = (G::Moves::WORD_INDEXES..=highest_index)
            .map(|index| G::Moves::of_index(index, (1 << groups) - 1));
        let every_move = every_move.fold(G::Moves::NONE, |all, moves| all | moves);
        let (mask, order) = match pick {
            LinePick::Word(word) => (G::Moves::only(word), Order::Word),
            LinePick::Any => (every_move, Order::Any),
            LinePick::Highest(number) => (every_move, Order::new(number, false)),
            LinePick::Lowest(number) => (every_move, Order::new(number, true)),
        };
        let mut line = Line { mask, test: Test::Always, more_tests: Vec::new(), order, is_costly, reason };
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
            self.mask.such_that(|tested| condition.holds(tested.into(), &|_| value, &mut |_| false))
        };
        let test = match readings.as_slice() {
            _ if condition.has_chance() => Test::chance(&condition).unwrap_or(Test::General(condition)),
            [] => return self.mask = passing(0),
            [only, ..] if suits_a_table(&readings) => {
                let table = if only.varies == Varies::Never { Test::Table } else { Test::GroupTable };
                table(only.fact, Masks::new(only.range.clone(), passing))
            }
            _ => Test::sum(&condition).unwrap_or(Test::General(condition)),
        };
        match self.test {
            Test::Always => self.test = test,
            _ => self.more_tests.push(test),
        }
    }
}

fn suits_a_table<F: PartialEq>(readings: &[&Reading<F>]) -> bool {
    let first = readings[0];
    readings.len() <= TABLE_MENTIONS
        && readings.iter().all(|reading| reading.fact == first.fact)
        && first.varies != Varies::ByMove
        && first.range.end() - first.range.start() < TABLE_VALUES as i64
}

impl<G: Game> Test<G> {
    fn chance(condition: &Condition<G::Fact>) -> Option<Self> {
        let Condition::Chance(percent) = condition else { return None };
        percent.as_constant().filter(|percent| (1..100).contains(percent)).map(|it| Self::Chance(it as u32))
    }

    fn sum(condition: &Condition<G::Fact>) -> Option<Self> {
        let Condition::Compare(left, comparison, right) = condition else { return None };
        let difference = left.clone().plus(right.clone().scaled(-1));
        match difference.varies() {
            _ if !difference.fits() || !difference.nested.is_empty() => None,
            Varies::Never => Some(Self::Sum(difference, *comparison)),
            Varies::ByGroup => Some(Self::GroupSum(difference, *comparison)),
            Varies::ByMove => Some(Self::MoveSum(difference, *comparison)),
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
pub fn any_move_of(group: usize) -> Move {
    Move::new(1, group)
}
