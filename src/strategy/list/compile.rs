//! Compiles the parsed lines of a priority list into tests that each filter a whole set of moves at once.
//!
//! A condition that reads no fact becomes a bit mask, and one that reads a single fact with a small range
//! becomes a lookup table of masks. A linear comparison becomes a sum. Anything else keeps its expression
//! tree. `run` and `general` execute the result.

use std::ops::RangeInclusive;

use super::parse::{self, LinePick};
use crate::expression::{Comparison, Condition, FactReference, Number, Varies};
use crate::game::{Description, Game, Move, MoveSet, Readable};
use crate::strategy::ChosenMove;

/// The most values that a fact may take for a condition on it to become a lookup table.
const MAX_TABLE_VALUES: usize = 128;
/// The most times that a condition may mention its fact for a lookup table to be worth building.
const MAX_TABLE_MENTIONS: usize = 8;

/// The compiled lines of one decision, in priority order, with the decision's default lines last.
pub struct Program<G: Game> {
    pub lines: Vec<Line<G>>,
    /// Every fact that the lines read.
    pub facts: Vec<G::Fact>,
    /// Whether any line uses `chance`, in which case the answers can't be cached.
    pub has_chance: bool,
}

/// One compiled line: filters that a move must pass, and an order that picks among the moves that pass.
pub struct Line<G: Game> {
    /// The moves or the word that can pass, whatever the state.
    pub mask: G::Moves,
    /// The first test. Most lines have at most one, so it is stored inline.
    pub test: Test<G>,
    pub more_tests: Vec<Test<G>>,
    pub order: Order<G>,
    /// Whether the line reads the game's expensive fact, [`Readable::COSTLY`].
    pub is_costly: bool,
    /// The index of the line's entry in the list's reasons.
    pub reason: u16,
}

/// A shortcut for a first line that reads no fact, and takes the move in `mask` with the highest or the
/// lowest index, such as `highest card`.
#[derive(Clone, Copy)]
pub struct IndexRule<M> {
    pub mask: M,
    pub is_highest: bool,
    pub reason: u16,
}

/// A lookup table from each value of one fact to the moves that pass a condition.
pub struct MaskTable<M>(Box<[M; MAX_TABLE_VALUES]>);

impl<M: MoveSet> MaskTable<M> {
    fn new(values: RangeInclusive<i64>, passing: impl Fn(i64) -> M) -> Self {
        let mut masks = Box::new([M::NONE; MAX_TABLE_VALUES]);
        for value in values {
            masks[value as usize % MAX_TABLE_VALUES] = passing(value);
        }
        Self(masks)
    }

    pub fn at(&self, value: i64) -> M {
        self.0[value as usize % MAX_TABLE_VALUES]
    }
}

/// One condition of a line, in the fastest form that can express it.
///
/// `repr(u8)` keeps the tag in a byte of its own, which is quicker to read than a tag packed into a field.
#[repr(u8)]
pub enum Test<G: Game> {
    Always,
    /// A lookup by one fact that is the same for every move.
    Table(G::Fact, MaskTable<G::Moves>),
    /// A lookup by one fact that varies by group, made once for each group.
    GroupTable(G::Fact, MaskTable<G::Moves>),
    /// A `chance` of a fixed percentage, from 1 to 99.
    Chance(u32),
    /// A sum of facts that are the same for every move, compared with 0.
    Sum(Number<G::Fact>, Comparison),
    /// A sum that varies by group, compared with 0 once for each group.
    GroupSum(Number<G::Fact>, Comparison),
    /// A sum that varies by move, compared with 0 once for each move.
    MoveSum(Number<G::Fact>, Comparison),
    /// Any other condition, which is evaluated as an expression tree.
    General(Condition<G::Fact>),
}

/// How a line picks among the moves that pass its tests.
#[repr(u8)]
pub enum Order<G: Game> {
    /// The line names one word, so there is nothing to rank.
    Word,
    /// All moves tie, and one is drawn at random.
    Any,
    HighestIndex,
    LowestIndex,
    /// Takes the highest weighted sum of the move's index and of facts that are the same within a group.
    GroupSum(Number<G::Fact>),
    /// Evaluates `number` for each move, and takes the highest or the lowest.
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
    /// The word of the first line, if that line is a word with no condition.
    pub fn unconditional_word(&self) -> Option<ChosenMove> {
        let line = self.lines.first()?;
        let is_unconditional =
            matches!((&line.test, &line.order), (Test::Always, Order::Word)) && !line.mask.is_empty();
        is_unconditional.then(|| ChosenMove { choice: line.mask.first(), reason: line.reason })
    }

    /// The first line as an [`IndexRule`], if it has that form.
    pub fn index_rule(&self) -> Option<IndexRule<G::Moves>> {
        let Line { mask, test: Test::Always, order, reason, .. } = self.lines.first()? else { return None };
        let is_highest = matches!(order, Order::HighestIndex);
        if !is_highest && !matches!(order, Order::LowestIndex) {
            return None;
        }
        Some(IndexRule { mask: *mask, is_highest, reason: *reason })
    }

    /// The leading lines that `run` can execute inline. Each has at most one test, and nothing that must be
    /// evaluated move by move.
    pub fn simple_lines(&self) -> &[Line<G>] {
        let is_simple = |line: &&Line<G>| {
            !matches!(line.test, Test::MoveSum(..) | Test::General(_))
                && !matches!(line.order, Order::General { .. })
                && line.more_tests.is_empty()
        };
        &self.lines[..self.lines.iter().take_while(is_simple).count()]
    }

    /// Appends a line that picks at random among all legal moves and words.
    pub fn push_random_line(&mut self, reason: u16) {
        self.lines.push(Line {
            mask: !G::Moves::NONE,
            test: Test::Always,
            more_tests: Vec::new(),
            order: Order::Any,
            is_costly: false,
            reason,
        });
    }

    /// Compiles a parsed line and appends it. The moves that it chooses are credited to `reason`.
    pub fn push(
        &mut self,
        game: &G,
        parse::ParsedLine { pick, condition }: parse::ParsedLine<G::Fact>,
        reason: u16,
    ) {
        let mut readings = Vec::new();
        if let Some(condition) = &condition {
            condition.collect_readings(&mut readings);
        }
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
        if let Some(condition) = condition {
            line.add_condition(condition);
        }
        self.lines.push(line);
    }
}

impl<G: Game> Line<G> {
    /// Adds a condition to the line. Each part of an `and` becomes a test of its own, and a part that reads
    /// no fact is folded into the mask.
    fn add_condition(&mut self, condition: Condition<G::Fact>) {
        if let Condition::All(parts) = condition {
            for part in parts {
                self.add_condition(part);
            }
            return;
        }
        let mut readings = Vec::new();
        condition.collect_readings(&mut readings);
        let passing = |value: i64| {
            self.mask.filter(|tested| condition.holds(tested.into(), &|_| value, &mut |_| false))
        };
        let test = match readings.as_slice() {
            _ if condition.has_chance() => Test::chance(&condition).unwrap_or(Test::General(condition)),
            [] => {
                self.mask = passing(0);
                return;
            }
            [only, ..] if suits_a_table(&readings) => {
                let table = if only.varies == Varies::Never { Test::Table } else { Test::GroupTable };
                table(only.fact, MaskTable::new(only.range.clone(), passing))
            }
            _ => Test::sum(&condition).unwrap_or(Test::General(condition)),
        };
        match self.test {
            Test::Always => self.test = test,
            _ => self.more_tests.push(test),
        }
    }
}

/// Whether a condition reads just one fact, which has few values and doesn't vary within a group.
fn suits_a_table<F: PartialEq>(readings: &[&FactReference<F>]) -> bool {
    let first = readings[0];
    readings.len() <= MAX_TABLE_MENTIONS
        && readings.iter().all(|reading| reading.fact == first.fact)
        && first.varies != Varies::ByMove
        && first.range.end() - first.range.start() < MAX_TABLE_VALUES as i64
}

impl<G: Game> Test<G> {
    /// Compiles a bare `chance` of a constant percentage. Returns `None` for any other condition.
    fn chance(condition: &Condition<G::Fact>) -> Option<Self> {
        let Condition::Chance(percent) = condition else { return None };
        percent
            .as_constant()
            .filter(|percent| (1..100).contains(percent))
            .map(|percent| Self::Chance(percent as u32))
    }

    /// Compiles a linear comparison as `left - right` against 0. Returns `None` for any other condition, and
    /// where the difference could overflow.
    fn sum(condition: &Condition<G::Fact>) -> Option<Self> {
        let Condition::Compare(left, comparison, right) = condition else { return None };
        let difference = left.clone().plus(right.clone().scaled(-1));
        match difference.varies() {
            _ if !difference.fits_in_i64() || !difference.nested.is_empty() => None,
            Varies::Never => Some(Self::Sum(difference, *comparison)),
            Varies::ByGroup => Some(Self::GroupSum(difference, *comparison)),
            Varies::ByMove => Some(Self::MoveSum(difference, *comparison)),
        }
    }
}

impl<G: Game> Order<G> {
    /// Picks the fastest order that ranks moves by `number`, highest first unless `lowest` is set.
    fn new(number: Number<G::Fact>, lowest: bool) -> Self {
        let to_maximize = number.clone().scaled(if lowest { -1 } else { 1 });
        let besides_index = Number { per_index: 0, ..number.clone() }.varies();
        if !to_maximize.fits_in_i64() || !number.nested.is_empty() || besides_index == Varies::ByMove {
            return Self::General { number, lowest };
        }
        match (besides_index, to_maximize.per_index.signum()) {
            (Varies::Never, 0) => Self::Any,
            (Varies::Never, 1) => Self::HighestIndex,
            (Varies::Never, _) => Self::LowestIndex,
            _ => Self::GroupSum(to_maximize),
        }
    }
}

/// A move that stands for its whole group, for reading a fact that doesn't vary within a group.
pub fn representative_move(group: usize) -> Move {
    Move::new(1, group)
}
