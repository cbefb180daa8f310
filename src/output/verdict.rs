//! The wording of verdicts, shared by all summaries. An unclear verdict still says what its confidence
//! interval rules out, and never claims more.

use indexmap::IndexMap;

use super::format::{percent, plus_minus};
use crate::results::Results;
use crate::stats::{Interval, Verdict};
use crate::wording::{counted, listed, thousands};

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

/// A sentence on whether two pools are even, without its full stop. `edge` is the first pool's win rate minus ½.
pub fn pools_sentence([first, second]: [&str; 2], verdict: Verdict, edge: Interval, margin: f64) -> String {
    format!(
        "The pools {first} and {second} are {}: {first} wins {} {}",
        in_words(Subject::Pools, verdict, edge, margin),
        percent(0.5 + edge.value),
        plus_minus(edge.half_width())
    )
}

/// How many cards or sides get each kind of verdict. A name that is judged twice counts by its worse verdict.
pub struct VerdictCounts {
    pub balanced: usize,
    pub all: usize,
    counts: [(usize, &'static str); 4],
}

impl VerdictCounts {
    pub fn new<'a>(verdicts: impl IntoIterator<Item = (&'a str, Verdict)>) -> Self {
        let mut worst: IndexMap<&str, Verdict> = IndexMap::new();
        for (name, verdict) in verdicts {
            worst.entry(name).and_modify(|seen| *seen = verdict.min(*seen)).or_insert(verdict);
        }
        let count = |wanted: fn(Verdict) -> bool| worst.values().filter(|seen| wanted(**seen)).count();
        let counts = [
            (count(|verdict| verdict == Verdict::Balanced), "balanced"),
            (count(|verdict| verdict == Verdict::Unclear), "too close to call"),
            (count(|verdict| verdict == Verdict::Stalled), "stalled"),
            (count(Verdict::is_unbalanced), "unbalanced"),
        ];
        Self { balanced: counts[0].0, all: worst.len(), counts }
    }

    /// The counts as a clause, such as `Of 24 cards, 19 are balanced, 2 too close to call and 3 unbalanced`.
    pub fn in_words(&self, noun: &str) -> String {
        let described =
            self.counts.iter().filter(|(count, word)| *count > 0 || *word == "unbalanced").enumerate();
        let parts = described.map(|(position, &(count, word))| {
            let verb = if position > 0 {
                ""
            } else if count == 1 {
                " is"
            } else {
                " are"
            };
            format!("{}{verb} {word}", if count == 0 { "none".into() } else { thousands(count) })
        });
        format!("Of {}, {}", counted(self.all, noun), listed(parts, "and", 4))
    }
}
