//! The wording of verdicts, shared by all summaries. An unclear verdict still says what its confidence
//! interval rules out, and never claims more.

use crate::results::Results;
use crate::stats::{Interval, Verdict};

/// What a verdict is about, which decides its wording. The order of the variants indexes the arrays in
/// [`in_words`].
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A side or a card.
    Side,
    /// A side that differs from the others only in how it plays.
    Strategy,
    /// Two pools, judged by the first one's win rate.
    Pools,
}

impl Subject {
    pub fn of(results: &Results) -> Self {
        match &results.rated {
            Some(rated) if rated.pools.len() == 2 => Self::Pools,
            _ if results.spec().compares_strategies => Self::Strategy,
            _ => Self::Side,
        }
    }

    /// The short form of a verdict, for a table cell.
    pub fn label(self, verdict: Verdict) -> &'static str {
        in_words(self, verdict, Interval { value: 0.0, low: -1.0, high: 1.0 }, 0.0)
    }
}

/// The words that follow "is" or "are". `edge` is the win rate minus the baseline, and `margin` is the tolerance
/// within which that counts as balanced.
pub fn in_words(subject: Subject, verdict: Verdict, edge: Interval, margin: f64) -> &'static str {
    let is_a_little = edge.low >= -2.0 * margin && edge.high <= 2.0 * margin;
    let words = match verdict {
        Verdict::Overpowered => ["overpowered", "winning", "not even"],
        Verdict::Underpowered => ["underpowered", "losing", "not even"],
        Verdict::Balanced => ["balanced", "balanced", "even"],
        Verdict::Stalled => ["stalled", "stalled", "too often without a winner to compare"],
        Verdict::Unclear if edge.high <= margin && is_a_little => [
            "not overpowered, and may be a little weak",
            "not winning, and may be a little weak",
            "perhaps a little uneven",
        ],
        Verdict::Unclear if edge.low >= -margin && is_a_little => [
            "not underpowered, and may be a little strong",
            "not losing, and may be a little strong",
            "perhaps a little uneven",
        ],
        Verdict::Unclear if edge.high <= margin => {
            ["not overpowered, and may be weak", "not winning, and may be weak", "perhaps uneven"]
        }
        Verdict::Unclear if edge.low >= -margin => {
            ["not underpowered, and may be strong", "not losing, and may be strong", "perhaps uneven"]
        }
        Verdict::Unclear => ["unclear", "unclear", "perhaps uneven"],
    };
    words[subject as usize]
}
