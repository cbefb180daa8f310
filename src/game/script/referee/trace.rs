//! Finds the line on which a script spoilt a pile. The fault shows only when the piles are next read, so the
//! game is played again with a look at the piles after each line.

use super::Referee;
use crate::game::script::sandbox::errors::at_line;
use crate::game::script::sandbox::meter::Interruption;

/// What is known so far of the lines on which the script changed a pile by itself.
pub struct PileTrace {
    /// The line that is running.
    line: usize,
    /// A hash of the piles as they were last seen.
    digest: u64,
    /// The last line that changed a pile other than through one of our calls.
    blamed_line: Option<usize>,
}

impl Referee<'_> {
    /// Notes that the script goes on to `line`.
    pub(super) fn trace_line(&mut self, line: usize) {
        self.blame_line_if_piles_changed();
        match &mut self.trace {
            Some(trace) => trace.line = line,
            None => {
                self.trace = Some(PileTrace { line, digest: 0, blamed_line: None });
                self.accept_the_piles();
            }
        }
    }

    /// If the piles have changed since they were last seen, the running line changed them.
    pub(super) fn blame_line_if_piles_changed(&mut self) {
        if let Some(trace) = &mut self.trace
            && let digest = self.tables.digest_of_the_piles()
            && std::mem::replace(&mut trace.digest, digest) != digest
        {
            trace.blamed_line = Some(trace.line);
        }
    }

    /// Accepts the piles as they are, after one of our own calls has changed them.
    pub(super) fn accept_the_piles(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.digest = self.tables.digest_of_the_piles();
        }
    }

    /// Points an error in a pile at the line that last changed one.
    pub(super) fn at_the_blamed_line(&self, stop: Interruption) -> Interruption {
        match (stop, &self.trace) {
            (Interruption::BadPile(error), Some(trace)) => {
                Interruption::BadPile(at_line(&self.declared.code.source, error, trace.blamed_line))
            }
            (stop, _) => stop,
        }
    }
}
