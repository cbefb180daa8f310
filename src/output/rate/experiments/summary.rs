//! The sentences in the summary of a rating by experiment: the headline, the labelled lines and the next step.

use std::path::Path;

use indexmap::IndexSet;

use super::unclear_count;
use crate::output::answer::{Highlight, NextStep};
use crate::output::choices;
use crate::output::format::{plus_minus, points};
use crate::output::rate::next_step::{more_games, tune_command};
use crate::output::run::notes::no_winner;
use crate::results::Results;
use crate::results::tested::{Basis, Doubt, TestedCard, TestedSet};
use crate::stats::{Interval, MatchupSide, Verdict};
use crate::wording::{counted, listed, thousands};

fn names<'a>(cards: impl IntoIterator<Item = &'a TestedCard>, most: usize) -> String {
    listed(cards.into_iter().map(|card| &card.card.name), "and", most)
}

fn is_or_are(count: usize) -> &'static str {
    if count == 1 { "is" } else { "are" }
}

/// The cards, staples apart, that players would gain more than the tolerance by taking.
fn badly_missed(tested: &TestedSet) -> Vec<&TestedCard> {
    let is_bad = |(card, gain): &(&TestedCard, Interval)| !card.is_staple && gain.low > tested.margin;
    tested.missed().into_iter().filter(is_bad).map(|(card, _)| card).collect()
}

pub fn warning(tested: &TestedSet) -> Option<String> {
    let cause = match tested.doubt? {
        Doubt::NoChance => {
            return Some(
                "Nothing in these games was left to chance, so the same few games were played again and again, and no \
                 card gets a verdict. Add --set mistakes=0.05."
                    .to_owned(),
            );
        }
        Doubt::Stalled => "Too few games have a winner",
        Doubt::TurnOrder => "The turn order all but settles the games",
        Doubt::OneSided => "Nearly all games end the same way",
    };
    Some(format!("{cause}, so cards can hardly sway them, and none is called playable or balanced."))
}

/// The headline, and a sentence that counts the cards that it doesn't name.
pub fn headline(tested: &TestedSet) -> (String, Option<String>) {
    let clause = |cards: Vec<&TestedCard>, one: &str, several: &str| {
        let words = if cards.len() == 1 { one } else { several };
        (!cards.is_empty()).then(|| format!("{} {words}.", names(cards, 4)))
    };
    let findings = [
        clause(tested.judged(Basis::Picked, Verdict::Overpowered), "is a must-pick", "are must-picks"),
        clause(tested.judged(Basis::Dealt, Verdict::Overpowered), "is too strong", "are too strong"),
        clause(
            badly_missed(tested),
            "is stronger than the players know",
            "are stronger than the players know",
        ),
        clause(tested.judged(Basis::Picked, Verdict::Underpowered), "is never picked", "are never picked"),
        clause(tested.judged(Basis::Dealt, Verdict::Underpowered), "is too weak", "are too weak"),
    ];
    let findings: Vec<String> = findings.into_iter().flatten().collect();
    let has = |basis| tested.with_basis(basis).next().is_some();
    let headline = if !findings.is_empty() {
        findings.join(" ")
    } else if has(Basis::Picked) {
        let has_staples = tested.cards.iter().any(|card| card.is_staple);
        let apart = if has_staples { "Apart from the staples, no" } else { "No" };
        format!("{apart} card is clearly a must-pick, or clearly never picked.")
    } else if has(Basis::Dealt) {
        "No card is clearly unbalanced.".to_owned()
    } else {
        "No card can be rated, as neither chance nor a pick decides who gets one.".to_owned()
    };
    let others = [
        (tested.judged(Basis::Picked, Verdict::Balanced).len(), "playable"),
        (tested.judged(Basis::Dealt, Verdict::Balanced).len(), "balanced"),
        (unclear_count(tested), "too close to call"),
    ];
    let others =
        others.into_iter().filter(|(count, _)| *count > 0).enumerate().map(|(place, (count, words))| {
            let subject = if place == 0 { counted(count, "card") } else { thousands(count) };
            format!("{subject} {} {words}", is_or_are(count))
        });
    let others = listed(others, "and", 3);
    (headline, (!others.is_empty()).then(|| others + "."))
}

/// The labelled lines. Each names at most `most` cards.
pub fn highlights(results: &Results, tested: &TestedSet, most: usize) -> Vec<Highlight> {
    let unplayed = choices::sentence_on_unplayed_cards(results, most);
    let all = [
        ("Missed", missed(tested, most.saturating_sub(1))),
        ("Overrated", overrated(tested, most)),
        ("Unplayed", unplayed),
        ("Not rated", not_rated(tested, most)),
        ("Picks", advice_on_picks(results, tested)),
    ];
    all.into_iter().filter_map(|(label, text)| Some(Highlight::new(label, text?))).collect()
}

fn missed(tested: &TestedSet, most: usize) -> Option<String> {
    let missed = tested.missed();
    let named = missed.iter().map(|(card, gain)| {
        format!("{} ({} {})", card.card.name, points(gain.value), plus_minus(gain.half_width()))
    });
    (!missed.is_empty()).then(|| {
        format!(
            "The players have missed {}: taking such a card at the first offer wins more.",
            listed(named, "and", most)
        )
    })
}

fn overrated(tested: &TestedSet, most: usize) -> Option<String> {
    let cards = tested.overrated();
    (!cards.is_empty())
        .then(|| format!("The players take {}, but win more when they may not.", names(cards, most)))
}

fn not_rated(tested: &TestedSet, most: usize) -> Option<String> {
    let cards: Vec<_> = tested.with_basis(Basis::None).collect();
    let (gets, it) = if cards.len() == 1 { ("gets", "it") } else { ("get", "them") };
    (!cards.is_empty()).then(|| {
        format!(
            "{} {gets} no verdict, as neither a shuffle nor a pick decided who had {it}.",
            names(cards, most)
        )
    })
}

/// Names the decisions that offer cards, in a script without `picks`.
fn advice_on_picks(results: &Results, tested: &TestedSet) -> Option<String> {
    let choices = &results.run.tallies[0].sides[MatchupSide::A].choices;
    let offering = tested.cards.iter().flat_map(|card| choices.decisions_that_offer(&card.card.name));
    let decisions: IndexSet<_> =
        offering.filter(|name| *name != choices::PLAY && !tested.has_picks).collect();
    let example = decisions.first()?;
    Some(format!(
        "If players buy or draft cards in the decision {}, add picks = {{ \"{example}\" }} to the script.",
        listed(&decisions, "or", 4)
    ))
}

pub fn next_step(results: &Results, tested: &TestedSet, folder: Option<&Path>) -> NextStep {
    let by_hand = |what: &str| NextStep::advice(format!("{what}, and then rate the set again."));
    let worst = tested.cards.iter().find(|card| card.needs_a_look());
    match (tested.doubt, worst) {
        (Some(Doubt::NoChance), _) => by_hand("Let the players make mistakes"),
        (Some(Doubt::Stalled), _) => match no_winner(results, folder).and_then(|note| note.command) {
            Some(command) => NextStep::run("To look into the games without a winner:", command),
            None => by_hand("Change the rules or the cards so that more games have a winner"),
        },
        (Some(Doubt::TurnOrder), _) => by_hand("Change the rules so that the turn order matters less"),
        (Some(Doubt::OneSided), _) => by_hand("Bring the win rate nearer to even"),
        (None, Some(worst)) => {
            let name = &worst.card.name;
            let (verb, need) = if worst.verdict == Some(Verdict::Overpowered) {
                ("Weaken", "need")
            } else {
                ("Strengthen", "shun")
            };
            let fix = match worst.basis {
                Basis::Picked => format!(
                    "{verb} {name} first, or list it in rate.staples if players are meant to {need} it"
                ),
                _ => format!("{verb} {name} first"),
            };
            match tune_command(&results.run) {
                Some(command) => NextStep::run(format!("{fix}. To search for a fix:"), command),
                None => by_hand(&fix),
            }
        }
        (None, None) if let Some(missed) = badly_missed(tested).first() => {
            by_hand(&format!("Teach the strategy to take {}, or train expert for longer", missed.card.name))
        }
        (None, None) if let Some(overrated) = tested.overrated().first() => by_hand(&format!(
            "Teach the strategy to avoid {}, or train expert for longer",
            overrated.card.name
        )),
        (None, None) if unclear_count(tested) > 0 => more_games(&results.run),
        (None, None) if tested.cards.iter().all(|card| card.verdict.is_none()) => {
            NextStep::advice("To test a card, edit it, and compare two results of `evenhand run`.")
        }
        (None, None) => NextStep::advice("Nothing needs a fix."),
    }
}
