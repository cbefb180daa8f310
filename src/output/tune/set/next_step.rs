//! The one step that `tune` tells a designer to take after tuning a sheet.

use std::path::Path;

use super::counts::VerdictCounts;
use super::remaining::forced_by_their_cost;
use super::{SHEET, noun};
use crate::output::answer::NextStep;
use crate::output::format::{command, command_line, path_argument};
use crate::output::tune::{larger_budget, step_for_lack_of_skill};
use crate::results::Run;
use crate::scenario::Scenario;
use crate::stats::Verdict;
use crate::strategy::EXPERT;
use crate::study::meta::Doubt;
use crate::study::tune::set::{Obstacle, TunedSet};

/// What the command of a step does.
enum Action {
    CheckTheTunedSheet,
    CheckWithMoreGames,
    TuneWithMoreGames,
    TuneWithMoreEdits,
    TuneWithTheExpert,
}

/// The step for the page, which is shared with people who don't have the files that a command would name.
pub fn in_words(tuned: &TunedSet) -> NextStep {
    step_for_lack_of_skill(&tuned.spec).unwrap_or_else(|| NextStep::advice(most_urgent(tuned).0 + "."))
}

/// The step for the summary.
pub fn with_command(tuned: &TunedSet, scenario: &Scenario, run: &Run, folder: &Path) -> NextStep {
    let (text, action) = most_urgent(tuned);
    let sheet = path_argument(&folder.join(SHEET));
    let check = |arguments: Vec<String>| check_command(tuned, scenario, &arguments, &sheet);
    let tune = |mut arguments: Vec<String>| {
        arguments.extend(tuned.after.metagame.is_some().then(|| "--built".to_owned()));
        command("tune", &arguments)
    };
    let mut for_checking = run.clone();
    for_checking.command = run.with_its_strategy();
    let command = action.and_then(|action| match action {
        Action::CheckTheTunedSheet => Some(check(for_checking.command)),
        Action::CheckWithMoreGames => for_checking.with_more_games().map(check),
        Action::TuneWithMoreGames => run.with_more_games().map(tune),
        Action::TuneWithMoreEdits => run.with_set(&larger_budget(scenario)).map(tune),
        Action::TuneWithTheExpert => run.with_set(&format!("strategy={EXPERT}")).map(tune),
    });
    match command {
        Some(command) if step_for_lack_of_skill(&tuned.spec).is_none() => NextStep::run(text + ":", command),
        _ => in_words(tuned),
    }
}

/// The step as a sentence without its full stop, and the command that goes with it.
fn most_urgent(tuned: &TunedSet) -> (String, Option<Action>) {
    let (after, counts) = (&tuned.after, VerdictCounts::of(&tuned.after));
    let doubt = after.metagame.as_ref().and_then(|metagame| metagame.doubt);
    let step = |text: &str, action| (text.to_owned(), Some(action));
    let by_hand = |what: &str| (format!("{what}, and then check the set"), Some(Action::CheckTheTunedSheet));
    if after.dominant_first_player_score.is_some() {
        return by_hand("Change the rules so that going first matters less");
    }
    if counts.stalled > 0 || doubt == Some(Doubt::Stalled) {
        return by_hand("Change the rules so that more games have a winner");
    }
    if tuned.is_budget_spent && (after.has_uneven_pools() || has(tuned, Obstacle::BudgetSpent)) {
        return step("Allow more edits", Action::TuneWithMoreEdits);
    }
    if has(tuned, Obstacle::TooFewGames) {
        return step("Tune again with more games", Action::TuneWithMoreGames);
    }
    if let Some((name, obstacle)) = tuned.unfixed.iter().find(|(_, obstacle)| *obstacle != Obstacle::Disputed)
    {
        return match obstacle {
            Obstacle::Locked => (format!("Unlock a number of {name}, and then tune again"), None),
            _ => by_hand(&format!("Change {name} by hand in {SHEET}")),
        };
    }
    if let Some(name) = forced_by_their_cost(tuned).next() {
        return by_hand(&format!("Change the cost of {name} or the budget for a build"));
    }
    if let Some((names, pools)) = after.pool_balance.as_ref().filter(|_| after.has_uneven_pools()) {
        let weaker = &names[usize::from(pools.edge.value > 0.0)];
        return by_hand(&format!("Change a rule or strengthen the whole pool {weaker}"));
    }
    let are_pools_unclear = after.pool_balance.as_ref().is_some_and(|(_, it)| it.verdict == Verdict::Unclear);
    let is_unclear = counts.unclear > 0 || counts.all() == 0 || are_pools_unclear;
    match (tuned.edits.is_empty(), is_unclear) {
        (false, true) => step("Check the tuned sheet with more games", Action::CheckWithMoreGames),
        (false, false) => step("Check the tuned sheet", Action::CheckTheTunedSheet),
        (true, true) => step("Tune again with more games", Action::TuneWithMoreGames),
        (true, false) if has(tuned, Obstacle::Disputed) => {
            step("Let a stronger strategy decide", Action::TuneWithTheExpert)
        }
        (true, false) => (format!("No {} needs a fix, so keep your sheet as it is", noun(tuned)), None),
    }
}

fn has(tuned: &TunedSet, wanted: Obstacle) -> bool {
    tuned.unfixed.iter().any(|(_, obstacle)| *obstacle == wanted)
}

/// The command that judges the tuned sheet under the same keys.
fn check_command(tuned: &TunedSet, scenario: &Scenario, command: &[String], sheet: &str) -> String {
    let (source, flags) = (command[0].as_str(), command[1..].chunks(2));
    let has_new_cards = tuned.after.is_of_an_expansion;
    let is_the_sheet = !has_new_cards
        && scenario.game.conventions.sheet_can_be_a_scenario
        && scenario.stored.sheets.contains_key(source);
    let mut arguments = vec![tuned.judging_command, if is_the_sheet { sheet } else { source }];
    let replaced = if has_new_cards { "with=" } else { "cards=" };
    let is_kept = |flag: &&[String]| {
        flag[0] != "--with" && !["tune.", replaced].iter().any(|it| flag[1].starts_with(it))
    };
    arguments.extend(flags.filter(is_kept).flatten().map(String::as_str));
    let cards = format!("cards={sheet}");
    let in_its_place = if has_new_cards { ["--with", sheet] } else { ["--set", &cards] };
    arguments.extend(in_its_place.into_iter().filter(|_| !is_the_sheet));
    command_line(arguments)
}
