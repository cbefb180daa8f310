//! The checksum that `run.json` stores with its tallies, to detect damage. It hashes every integer that the
//! tallies serialize, so a new counter is covered without a change here.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;

use crate::game::mix;

/// Hashes the tallies' integers into 16 hexadecimal digits. Stored checksums fix the order: for each tally,
/// first the numbers outside any JSON array, and then those inside arrays.
pub fn checksum(tallies: &[impl Serialize]) -> String {
    let mut sum = 0;
    for tally in tallies {
        let mut numbers = NumberCollector::default();
        let mut serializer = serde_json::Serializer::with_formatter(io::sink(), &mut numbers);
        tally.serialize(&mut serializer).expect("a tally can be written as JSON");
        sum = numbers
            .outside_arrays
            .iter()
            .chain(&numbers.inside_arrays)
            .fold(sum, |sum, number| mix(sum ^ number));
    }
    format!("{sum:016x}")
}

/// A JSON formatter that collects the integers as they are written.
#[derive(Default)]
struct NumberCollector {
    /// The integers outside any array.
    outside_arrays: Vec<u64>,
    /// The integers inside arrays.
    inside_arrays: Vec<u64>,
    /// How many arrays enclose the value that is being written.
    array_depth: usize,
}

impl NumberCollector {
    fn collect(&mut self, number: u64) {
        if self.array_depth == 0 {
            self.outside_arrays.push(number);
        } else {
            self.inside_arrays.push(number);
        }
    }
}

/// Implements the formatter's method for each integer type.
macro_rules! collect {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<W: ?Sized + io::Write>(&mut self, _: &mut W, number: $type) -> io::Result<()> {
            self.collect(number as u64);
            Ok(())
        }
    )*};
}

impl Formatter for &mut NumberCollector {
    collect!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128);
    collect!(write_i8: i8, write_i16: i16, write_i32: i32, write_i64: i64, write_i128: i128);

    fn begin_array<W: ?Sized + io::Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.array_depth += 1;
        Ok(())
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.array_depth -= 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Tally;

    #[test]
    fn a_new_counter_is_covered_and_changes_nothing_while_it_is_empty() {
        #[derive(Serialize)]
        struct Grown {
            #[serde(flatten)]
            old: Tally,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            new: Vec<i64>,
        }
        let old = Tally { games: 7, starter_wins: 3, ..Tally::default() };
        let with = |new: &[i64]| checksum(&[Grown { old: old.clone(), new: new.to_vec() }]);
        assert_eq!(with(&[]), checksum(std::slice::from_ref(&old)));
        assert_ne!(with(&[]), with(&[-1]));
        assert_ne!(with(&[-1]), with(&[-2]));
    }
}
