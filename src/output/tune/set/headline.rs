//! The opening of the summary: what the edits achieved, and how the sheet stood before and after them.

use super::counts::{self, VerdictCounts, word_for_balanced};
use super::{edits, noun};
use crate::output::format::{capitalised, percent, plus_minus};
use crate::output::meta;
use crate::output::tune::target;
use crate::stats::Verdict;
use crate::study::tune::set::{Survey, TunedSet};
use crate::wording::counted;

pub fn warnings(tuned: &TunedSet) -> Vec<String> {
    let stopped = (!tuned.is_complete).then(|| {
        "The search was stopped, so these are only the best edits so far, and they are not confirmed."
            .to_owned()
    });
    let margin = tuned.spec.judging.margin;
    let doubt = tuned.after.metagame.as_ref().and_then(|metagame| {
        let doubt = meta::summary::doubt(metagame, margin)?;
        Some(format!("{} {doubt}", meta::summary::headline(metagame, margin)))
    });
    stopped.into_iter().chain(doubt).collect()
}

pub fn headline(tuned: &TunedSet) -> String {
    let (after, cards) = (&tuned.after, of_the_cards(tuned));
    if let Some(win_rate) = after.dominant_first_player_score {
        format!("Fix the turn order first: the first player wins {}. {cards}", percent(win_rate))
    } else if after.has_uneven_pools() {
        format!("The pools are still not even. {cards}")
    } else if VerdictCounts::of(after).stalled > 0 {
        format!("Too few games have a winner to judge every {}. {cards}", noun(tuned))
    } else if after.pool_balance.as_ref().is_some_and(|(_, pools)| pools.verdict != Verdict::Balanced) {
        format!("{cards} The pools may be uneven.")
    } else {
        cards
    }
}

fn of_the_cards(tuned: &TunedSet) -> String {
    let (counts, noun) = (VerdictCounts::of(&tuned.after), noun(tuned));
    let is_all_balanced = counts.balanced > 0 && counts.balanced == counts.all();
    let state = match counts.unbalanced {
        _ if counts.all() == 0 => format!("no {noun} could be judged"),
        _ if is_all_balanced => format!("every {noun} is {}", word_for_balanced(&tuned.after)),
        0 => format!("no {noun} is clearly unbalanced"),
        1 => format!("1 {noun} is still unbalanced"),
        several => format!("{} are still unbalanced", counted(several, &noun)),
    };
    if !tuned.edits.is_empty() {
        format!("{} after {}.", capitalised(&state), edits::size_in_words(tuned))
    } else if !tuned.succeeded() {
        format!("No edit was made, and {state}.")
    } else if is_all_balanced {
        format!("{} already, and none needs an edit.", capitalised(&state))
    } else {
        format!("No edit is needed: the strategies don't agree that any {noun} is unbalanced.")
    }
}

/// A line for the sheet before the edits and one for the sheet after them, or a single line if there are no edits.
pub fn before_and_after(tuned: &TunedSet) -> Vec<String> {
    let has_pools = tuned.after.pool_balance.is_some();
    let target =
        if has_pools { format!(" ({})", target(0.5, tuned.spec.judging.margin)) } else { String::new() };
    let after = state(&tuned.after) + &target;
    if tuned.edits.is_empty() {
        vec![format!("As written: {after}.")]
    } else {
        vec![format!("Before: {}.", state(&tuned.before)), format!("After:  {after}.")]
    }
}

/// The counts of the verdicts, and the first pool's win rate.
fn state(survey: &Survey) -> String {
    let pools = survey.pool_balance.as_ref().map(|([first, _], pools)| {
        format!("; {first} wins {} {}", percent(0.5 + pools.edge.value), plus_minus(pools.edge.half_width()))
    });
    counts::in_words(survey) + &pools.unwrap_or_default()
}
