//! The one step that `rate` tells a designer to take next.

use std::path::Path;

use super::headline::{CardCounts, Problem, fix};
use crate::output::answer::NextStep;
use crate::output::format::command;
use crate::output::run::notes::no_winner;
use crate::results::rated::SetRating;
use crate::results::{Results, Run, Shard};
use crate::scenario::WITH;
use crate::stats::{Holds, Verdict};
use crate::strategy::EXPERT;

/// The step for one shard of a run, which is no ground for any edit.
pub fn for_unusable_results(results: &Results) -> Option<NextStep> {
    (results.run.shard != Shard::WHOLE)
        .then(|| NextStep::advice("Play the other shards, and join them with `evenhand merge`."))
}

pub fn for_dealt_set(results: &Results, rated: &SetRating, folder: Option<&Path>) -> NextStep {
    let run = &results.run;
    let by_hand = |what: &str| NextStep::advice(format!("{what}, and then rate the set again."));
    match Problem::most_urgent(rated) {
        Some(Problem::TurnOrder(_)) => by_hand("Change the rules so that going first matters less"),
        Some(Problem::OneSidedPools(evenness) | Problem::UnevenPools(evenness)) => {
            let stronger = &rated.pools[usize::from(evenness.edge.value < 0.0)].pool.name;
            tune(run, rated).unwrap_or_else(|| by_hand(&format!("Weaken the pool {stronger}")))
        }
        Some(Problem::Card(card)) => tune(run, rated).unwrap_or_else(|| by_hand(&fix(&card))),
        Some(Problem::StalledGames) => match no_winner(results, folder).and_then(|note| note.command) {
            Some(command) => NextStep::run("To look into the games without a winner:", command),
            None => by_hand("Change the rules or the cards so that more games have a winner"),
        },
        Some(Problem::Combo([a, b])) => {
            by_hand(&format!("Change {a} or {b} so that they help each other less"))
        }
        Some(Problem::DoubtfulCard(entry)) if entry.card.has_an_optional_drawback => by_hand(&format!(
            "If the drawback of {} is not meant to be a choice, rewrite its effect",
            entry.card.name
        )),
        Some(Problem::DoubtfulCard(entry)) if entry.holds() == Some(Holds::Unclear) => more_games(run),
        Some(Problem::DoubtfulCard(_)) => ask_the_expert(run),
        None => {
            let pools = rated.evenness.as_ref();
            if rated.one_sided_team_score.is_some() {
                by_hand("Bring the team's win rate nearer to even")
            } else if CardCounts::of(rated).unclear > 0
                || pools.is_some_and(|it| it.verdict == Verdict::Unclear)
            {
                more_games(run)
            } else if pools.is_some_and(|it| it.verdict.is_unbalanced())
                || !rated.is_by_experts && rated.cards().any(|entry| entry.holds() == Some(Holds::No))
            {
                ask_the_expert(run)
            } else if rated.table.is_some() {
                NextStep::advice("Nothing needs a fix.")
            } else {
                NextStep::advice(
                    "Nothing needs a fix. If players choose their cards, also try `evenhand meta`.",
                )
            }
        }
    }
}

/// The step of running `tune`, where `tune` takes the same input and may edit what needs a fix. Given an
/// expansion, it edits only the new cards.
fn tune(run: &Run, rated: &SetRating) -> Option<NextStep> {
    let can_help =
        run.scenario.get(WITH).is_none() || rated.cards_to_fix().iter().any(|entry| entry.card.is_new);
    tune_command(run).filter(|_| can_help).map(|command| NextStep::run("To search for a fix:", command))
}

/// The command that tunes the rated set, if `tune` takes the same input.
pub fn tune_command(run: &Run) -> Option<String> {
    let new_sheets = run.scenario.get(WITH).map(|with| with.as_array().map_or(1, Vec::len));
    let can_be_tuned = new_sheets.unwrap_or(run.files.sheets.len()) == 1 && run.scenario.get("ask").is_none();
    can_be_tuned.then(|| command("tune", &run.command))
}

pub fn more_games(run: &Run) -> NextStep {
    match run.with_more_games() {
        Some(arguments) => NextStep::run("To be surer, play more games:", command("rate", &arguments)),
        None => NextStep::advice("No more games can be played, so judge the close cases in a playtest."),
    }
}

fn ask_the_expert(run: &Run) -> NextStep {
    match run.with_set(&format!("strategy={EXPERT}")) {
        Some(arguments) => NextStep::run("To let a stronger strategy decide:", command("rate", &arguments)),
        None => NextStep::advice("The strategies disagree, so judge this in a playtest."),
    }
}
