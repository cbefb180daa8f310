//! How many cards get each kind of verdict, before or after the edits.

use indexmap::IndexMap;

use crate::output::meta::summary::worst_verdicts;
use crate::stats::Verdict;
use crate::study::tune::set::Survey;
use crate::wording::thousands;

/// A card that is in both pools counts once, by its worse verdict. Where players build, playable cards count
/// as balanced, and must-pick and never-picked cards as unbalanced.
pub struct VerdictCounts {
    pub balanced: usize,
    pub unclear: usize,
    pub stalled: usize,
    pub unbalanced: usize,
}

impl VerdictCounts {
    pub fn of(survey: &Survey) -> Self {
        let mut worst: IndexMap<&str, Verdict> = IndexMap::new();
        if let Some(metagame) = &survey.metagame {
            let verdicts = worst_verdicts(metagame, survey.is_of_an_expansion).into_iter();
            worst.extend(verdicts.map(|(name, verdict)| (name, verdict.as_rating_verdict())));
        } else {
            for standing in &survey.standings {
                let seen = worst.entry(&standing.name).or_insert(standing.imbalance.verdict);
                *seen = standing.imbalance.verdict.min(*seen);
            }
        }
        let count = |wanted: Verdict| worst.values().filter(|verdict| **verdict == wanted).count();
        Self {
            balanced: count(Verdict::Balanced),
            unclear: count(Verdict::Unclear),
            stalled: count(Verdict::Stalled),
            unbalanced: count(Verdict::Overpowered) + count(Verdict::Underpowered),
        }
    }

    pub fn all(&self) -> usize {
        self.balanced + self.unclear + self.stalled + self.unbalanced
    }
}

/// What a balanced card is called.
pub fn word_for_balanced(survey: &Survey) -> &'static str {
    word_for(survey, Verdict::Balanced)
}

pub fn word_for(survey: &Survey, verdict: Verdict) -> &'static str {
    if survey.is_of_picks() { verdict.name_for_a_pick() } else { verdict.name() }
}

/// The counts, such as `19 balanced, 2 too close to call, 3 unbalanced`.
pub fn in_words(survey: &Survey) -> String {
    let counts = VerdictCounts::of(survey);
    let are_withheld = survey.metagame.as_ref().is_some_and(|metagame| metagame.doubt.is_some());
    let parts = [
        Some((counts.balanced, word_for_balanced(survey))),
        Some((counts.unclear, if are_withheld { "without a verdict" } else { "too close to call" })),
        (counts.stalled > 0).then_some((counts.stalled, "stalled")),
        Some((counts.unbalanced, "unbalanced")),
    ];
    let parts = parts.into_iter().flatten().map(|(count, words)| format!("{} {words}", thousands(count)));
    parts.collect::<Vec<_>>().join(", ")
}
