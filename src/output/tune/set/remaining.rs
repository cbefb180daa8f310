//! What is left for the designer after the edits: the cards that were not fixed and why, the close calls, and the
//! texts to reword.

use indexmap::{IndexMap, IndexSet};

use super::counts::VerdictCounts;
use super::{noun, table};
use crate::output::answer::Highlight;
use crate::stats::Verdict;
use crate::study::meta::Doubt;
use crate::study::tune::set::{Obstacle, TunedSet};
use crate::wording::{counted, listed};

/// The most cards that a labelled line names.
const MAX_NAMED: usize = 4;

pub fn highlights(tuned: &TunedSet) -> Vec<Highlight> {
    let mut highlights = Vec::new();
    if tuned.pools_conflict_with_cards {
        highlights.push(Highlight::new(
            "Pools",
            "No edits were found that give both even pools and balanced cards.",
        ));
    }
    for (position, (reason, cards)) in unfixed_by_reason(tuned).into_iter().enumerate() {
        let text = format!("{}: {reason}.", listed(cards, "and", MAX_NAMED));
        highlights.push(Highlight::new(if position == 0 { "Not fixed" } else { "" }, text));
    }
    if !tuned.outdated_texts.is_empty() {
        let cards = listed(tuned.outdated_texts.keys(), "and", 2 * MAX_NAMED);
        highlights
            .push(Highlight::new("Card text", format!("Reword {cards}: the text still has an old number.")));
    }
    if let unclear @ 1.. = VerdictCounts::of(&tuned.after).unclear {
        let text = format!("No verdict on {} until {}.", counted(unclear, &noun(tuned)), until(tuned));
        highlights.push(Highlight::new("Close calls", text));
    }
    highlights
}

/// The cards that the labelled lines only count, and how the cards were judged if that is unusual.
pub fn findings(tuned: &TunedSet) -> Vec<String> {
    let with_figure = |name: &str| format!("{name} ({})", table::figure(&tuned.after, name).0);
    let in_full = |names: IndexSet<&str>| listed(names.into_iter().map(with_figure), "and", usize::MAX);
    let mut findings = Vec::new();
    for (reason, cards) in unfixed_by_reason(tuned).into_iter().filter(|(_, cards)| cards.len() > MAX_NAMED) {
        findings.push(format!("Not fixed: {}. The reason is that {reason}.", in_full(cards)));
    }
    let unclear = tuned.after.standings.iter().filter(|standing| {
        standing.imbalance.verdict == Verdict::Unclear
            && !tuned.unfixed.iter().any(|(name, _)| *name == standing.name)
    });
    let unclear: IndexSet<&str> = unclear.map(|standing| standing.name.as_str()).collect();
    if !unclear.is_empty() {
        findings.push(format!("Too close to call, with each figure in points: {}.", in_full(unclear)));
    }
    if tuned.pools_conflict_with_cards {
        findings.push("The search never makes a card unbalanced in order to even the pools.".into());
    }
    if tuned.after.is_mirrored {
        findings.push(
            "One pool wins so often that a card can hardly sway the games. So each card was judged in games of its \
             own pool against itself."
                .into(),
        );
    }
    findings
}

/// The cards that are still unbalanced, grouped by the reason, the worst card first.
fn unfixed_by_reason(tuned: &TunedSet) -> IndexMap<&'static str, IndexSet<&str>> {
    let by_obstacle = tuned.unfixed.iter().map(|(name, obstacle)| (reason(*obstacle), name.as_str()));
    let by_cost = forced_by_their_cost(tuned)
        .map(|name| ("the budget for a build leaves players no choice, so change a cost", name));
    let mut groups: IndexMap<_, IndexSet<_>> = IndexMap::new();
    for (reason, name) in by_obstacle.chain(by_cost) {
        groups.entry(reason).or_default().insert(name);
    }
    groups
}

/// Where players build, the cards that every build within the budget has, or that none has.
pub fn forced_by_their_cost(tuned: &TunedSet) -> impl Iterator<Item = &str> {
    tuned
        .after
        .picks()
        .filter(|(_, pick)| pick.need().is_none())
        .map(|(pool, pick)| pool.card_name(pick.card))
}

fn reason(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NoNumber => "there is no number to change, so rewrite the effect",
        Obstacle::Locked => "every number that could change is locked",
        Obstacle::BudgetSpent => "the budget of edits is spent",
        Obstacle::Withdrawn => "the edit that was tried left a card worse off",
        Obstacle::Drifted => "the edits to other cards have changed which builds are best",
        Obstacle::UnevenPools => {
            "a fix would push the pools apart, so even pools and balanced cards conflict"
        }
        Obstacle::TooFewGames => "no edit clearly helped, but so few games may hide a fix",
        Obstacle::EditWasNotEnough => "the edit was not enough, and no better one was found",
        Obstacle::NoneFound => "no change of a number helped, so try another effect",
        Obstacle::Disputed => "other strategies disagree, so no fix may be needed",
        Obstacle::OptionalDrawback => "the drawback is a choice, and no strategy takes it",
    }
}

/// What must happen before the close calls can be settled.
fn until(tuned: &TunedSet) -> &'static str {
    let doubt = tuned.after.metagame.as_ref().and_then(|metagame| metagame.doubt);
    match (tuned.after.dominant_first_player_score, doubt) {
        (Some(_), _) => "going first matters less",
        (None, Some(Doubt::Lopsided)) => "the pools are closer",
        (None, Some(Doubt::Stalled)) => "more games have a winner",
        (None, _) => "more games are played",
    }
}
