//! The wording of verdicts, shared by all summaries. An unclear verdict still says what its confidence
//! interval rules out, and never claims more.

use crate::results::Results;
use crate::scenario::RunSpec;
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
    /// A cooperative game, judged by the team's win rate.
    Difficulty,
    /// A place in turn order.
    Seat,
}

impl Subject {
    pub fn of(results: &Results) -> Self {
        match &results.rated {
            Some(rated) if rated.pools.len() == 2 => Self::Pools,
            _ if results.is_about_seats() => Self::Seat,
            _ => Self::of_the_sides(results.spec()),
        }
    }

    pub fn of_the_sides(spec: &RunSpec) -> Self {
        if spec.is_cooperative() {
            Self::Difficulty
        } else if spec.compares_strategies {
            Self::Strategy
        } else {
            Self::Side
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
        Verdict::Overpowered => ["overpowered", "winning", "not even", "too easy", "favoured"],
        Verdict::Underpowered => ["underpowered", "losing", "not even", "too hard", "handicapped"],
        Verdict::Balanced => ["balanced", "balanced", "even", "on target", "fair"],
        Verdict::Stalled => {
            ["stalled", "stalled", "too often without a winner to compare", "stalled", "stalled"]
        }
        Verdict::Unclear if edge.high <= margin && is_a_little => [
            "not overpowered, and may be a little weak",
            "not winning, and may be a little weak",
            "perhaps a little uneven",
            "not too easy, and may be a little hard",
            "not favoured, and may be a little handicapped",
        ],
        Verdict::Unclear if edge.low >= -margin && is_a_little => [
            "not underpowered, and may be a little strong",
            "not losing, and may be a little strong",
            "perhaps a little uneven",
            "not too hard, and may be a little easy",
            "not handicapped, and may be a little favoured",
        ],
        Verdict::Unclear if edge.high <= margin => [
            "not overpowered, and may be weak",
            "not winning, and may be weak",
            "perhaps uneven",
            "not too easy, and may be too hard",
            "not favoured, and may be handicapped",
        ],
        Verdict::Unclear if edge.low >= -margin => [
            "not underpowered, and may be strong",
            "not losing, and may be strong",
            "perhaps uneven",
            "not too hard, and may be too easy",
            "not handicapped, and may be favoured",
        ],
        Verdict::Unclear => ["unclear", "unclear", "perhaps uneven", "unclear", "unclear"],
    };
    words[subject as usize]
}
