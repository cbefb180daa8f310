//! Explains why each card that is still unbalanced at the end of a search was not fixed.
//!
//! The summary groups the cards by their [`Obstacle`], and gives a remedy for each.

use indexmap::IndexSet;

use super::search::{SetSearch, TriedSet};
use super::survey::CardStanding;
use crate::stats::{SortByFloat, Verdict};

/// Why a card was not fixed.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    /// The card has no number to change.
    NoNumber,
    /// Every number of the card is held by `tune.lock` or by the scenario's own keys.
    Locked,
    /// The priority lists disagree on the card.
    Disputed,
    /// The card was played without a drawback that its designer meant it to have.
    OptionalDrawback,
    /// No point of `tune.budget` is left.
    BudgetSpent,
    /// The card's edit was taken back, because it left this card or another worse off.
    Withdrawn,
    /// The card was not edited, and left the margin only when other cards were.
    Drifted,
    /// Bringing the card to the median would leave the pools uneven, and farther apart than they are.
    UnevenPools,
    /// The card's edits were tried on so few games that noise could hide a fix.
    TooFewGames,
    /// The card was edited, and no further edit helped.
    EditWasNotEnough,
    /// Edits were tried, and none helped.
    NoneFound,
}

/// The cards of `result` that are unbalanced or stalled, the worst first, each with its obstacle.
pub fn unfixed(search: &SetSearch, result: &TriedSet) -> Vec<(String, Obstacle)> {
    let mut unfixed: Vec<&CardStanding> = result.survey.standings.iter().collect();
    unfixed.retain(|standing| !matches!(standing.imbalance.verdict, Verdict::Balanced | Verdict::Unclear));
    unfixed.sort_highest_first(|standing| standing.imbalance.edge.value.abs());
    let mut seen = IndexSet::new();
    unfixed.retain(|standing| seen.insert(standing.card));
    let explain = |standing: &CardStanding| {
        (search.cards.all[standing.card].name.clone(), obstacle(search, result, standing))
    };
    unfixed.into_iter().map(explain).collect()
}

/// Whether the pools of `result` are uneven although the locks and the budget would allow more edits.
pub fn pools_conflict_with_cards(search: &SetSearch, result: &TriedSet) -> bool {
    let is_editable = |standing: &CardStanding| search.cards.all[standing.card].is_editable();
    result.survey.has_uneven_pools()
        && result.survey.standings.iter().any(is_editable)
        && !search.is_budget_spent(result)
}

/// Builders answer edits with other builds, so a card may turn unbalanced after the last edits were tried.
fn has_drifted(search: &SetSearch, result: &TriedSet, standing: &CardStanding) -> bool {
    let as_written = &search.tried[0];
    result.survey.metagame.is_some()
        && result.versions != as_written.versions
        && result.versions[standing.card] == as_written.versions[standing.card]
        && search.baseline().is_some_and(|baseline| baseline.was_within_the_margin(standing))
}

fn obstacle(search: &SetSearch, result: &TriedSet, standing: &CardStanding) -> Obstacle {
    let card = &search.cards.all[standing.card];
    if standing.has_an_optional_drawback {
        Obstacle::OptionalDrawback
    } else if standing.imbalance.is_disputed {
        Obstacle::Disputed
    } else if !card.is_editable() {
        if card.is_locked { Obstacle::Locked } else { Obstacle::NoNumber }
    } else if search.is_budget_spent(result) {
        Obstacle::BudgetSpent
    } else if search.withdrawn.contains(&standing.card) {
        Obstacle::Withdrawn
    } else if has_drifted(search, result, standing) {
        Obstacle::Drifted
    } else if search.model(&result.survey).would_part_the_pools(standing.card, search.margin()) {
        Obstacle::UnevenPools
    } else if search.may_miss_a_fix() {
        Obstacle::TooFewGames
    } else if result.versions[standing.card] != card.as_written() {
        Obstacle::EditWasNotEnough
    } else {
        Obstacle::NoneFound
    }
}
