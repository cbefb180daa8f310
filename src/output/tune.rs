//! The summary and the files of `tune` where it changes one side. The [`set`] module has those for a whole
//! sheet.
//!
//! The `tune` command hands [`FILES`] to the search, and prints [`text`] or [`incomplete`] when the search
//! ends.

pub mod set;

use std::io::{self, Write};
use std::path::Path;

use super::answer::{Answer, Note, TextTable, skill};
use super::csv::Csv;
use super::format::{command, path_argument, percent, plus_minus, wrapped};
use crate::input::limits;
use crate::output::Styled;
use crate::results::Run;
use crate::scenario::{Aim, Scenario};
use crate::stats::Verdict;
use crate::study::tune::{Evidence, TriedVariant, TunedSide, VariantOutcome};
use crate::study::{ResultFile, ResultWriter};
use crate::wording::{counted, shortened};

const RESUME_HINT: &str = "To go on, give the same command with --resume.";
const TUNED_TOML: &str = "tuned.toml";
/// The files that tuning one side writes.
pub const FILES: [ResultFile<TunedSide>; 2] =
    [ResultFile { name: "tune.csv", write: tries }, ResultFile { name: TUNED_TOML, write: tuned_scenario }];

/// The words for a variant's outcome, in the summary and in `tune.csv`.
fn outcome(attempt: &TriedVariant, aim: Aim) -> &'static str {
    match attempt.figures.outcome {
        _ if attempt.evidence == Evidence::Screened => "dropped",
        _ if attempt.evidence == Evidence::Interrupted => "incomplete",
        VariantOutcome::Passes if aim == Aim::Fair => Verdict::Balanced.name(),
        VariantOutcome::Passes => "passes",
        VariantOutcome::Fails(verdict) => verdict.name(),
        VariantOutcome::TooShort => "too short",
        VariantOutcome::TooLong => "too long",
        VariantOutcome::Unbalances => "unbalances another side",
    }
}

fn label(attempt: &TriedVariant) -> &str {
    if attempt.change.text.is_empty() { "unchanged" } else { &attempt.change.text }
}

fn headline(tuned: &TunedSide, aim: Aim) -> String {
    let (side, winner) = (&tuned.side, tuned.winner());
    let score = format!("{} ({})", percent(winner.figures.score), plus_minus(winner.figures.half_width));
    let is_par_even = aim != Aim::Fair || (winner.figures.par - 0.5).abs() < 0.005;
    let score =
        if is_par_even { score } else { format!("{score}, and par is {}", percent(winner.figures.par)) };
    match (tuned.succeeded(), aim) {
        (false, _) => {
            let sought = if aim == Aim::Fair { "cure" } else { "variant that passes" };
            format!(
                "No {sought} was found for {side}. The nearest miss is {}: {}, at {score}.",
                label(winner),
                outcome(winner, aim)
            )
        }
        (true, Aim::Fair) if winner.change.text.is_empty() => {
            format!("{side} is balanced already, and needs no change: it scores {score}.")
        }
        (true, Aim::Fair) => format!(
            "{side} is balanced after the change \"{}\", at a cost of {}: it scores {score}.",
            winner.change.text, winner.cost
        ),
        (true, Aim::Strongest) => format!(
            "The strongest {side} found is {}, at a cost of {}: it scores {score}.",
            label(winner),
            winner.cost
        ),
    }
}

/// Names the cheapest change that would make the side fair at the expense of another side, if no change
/// passed.
fn conflict(tuned: &TunedSide) -> Option<String> {
    let is_refused = |it: &&TriedVariant| {
        it.evidence == Evidence::Confirmed && it.figures.outcome == VariantOutcome::Unbalances
    };
    let refused = tuned.tries.iter().find(is_refused).filter(|_| !tuned.succeeded())?;
    let (point, side) = refused.figures.unbalances?;
    Some(format!(
        "The change \"{}\" would balance {}, but it unbalances {}, so it was not kept.",
        label(refused),
        tuned.side,
        tuned.spec.points[point].sides[side].name
    ))
}

/// The summary of a finished search. `run` holds the command line for the suggested next step, and no games.
pub fn text(tuned: &TunedSide, scenario: &Scenario, run: &Run, folder: &Path) -> Styled {
    let (aim, spec) = (scenario.tuning.aim, &tuned.spec);
    let row = |attempt: &TriedVariant| {
        let figures = &attempt.figures;
        let [score, par] = [figures.score, figures.par].map(percent);
        vec![
            shortened(label(attempt), 60),
            attempt.cost.to_string(),
            score,
            par,
            figures.median_length.to_string(),
            outcome(attempt, aim).into(),
        ]
    };
    let shown =
        || [0].iter().chain(tuned.best.iter().filter(|&&it| it != 0)).map(|&variant| &tuned.tries[variant]);
    let table = |_| {
        let headings = ["change", "cost", "score", "par", &format!("median {}s", spec.game.length_unit), ""];
        let footer = shown().find_map(|attempt| attempt.change.caveat).map(|caveat| format!("({caveat})"));
        vec![TextTable { footer, ..TextTable::new(&headings, "<>>>><", shown().map(row)) }]
    };

    let (tries, dearest) = (counted(tuned.tries.len(), "variant"), tuned.tries[tuned.tries.len() - 1].cost);
    let coverage = if tuned.was_exhaustive {
        format!("It tried everything that costs up to {dearest}: {tries}.")
    } else {
        format!(
            "It did not try everything: it tried {tries}, building on the most promising. For more, raise `tries` under [tune]."
        )
    };
    let worst = if spec.points.len() > 1 { ", each at its worst sweep point" } else { "" };
    let basis =
        format!("{coverage} The figures are from a last run on another seed ({}){worst}.", tuned.last_seed);
    let tuned_toml = path_argument(&folder.join(TUNED_TOML));
    let budget = scenario.tuning.budget + (scenario.tuning.budget / 2.0).ceil().max(1.0);
    let (name, arguments) = match tuned.winner().figures.outcome {
        VariantOutcome::Passes => ("run", Some(vec![tuned_toml])),
        VariantOutcome::Fails(Verdict::Unclear) if spec.games < limits::GAMES => {
            ("tune", run.with_more_games())
        }
        _ => ("tune", run.with_set(&format!("tune.budget={budget}"))),
    };
    let answer = Answer {
        headline: headline(tuned, aim),
        tables: Some(Box::new(table)),
        input_notes: &scenario.notes,
        findings: conflict(tuned).into_iter().chain(skill(spec)).collect(),
        notes: vec![Note::with_suggestion(basis, arguments.map(|it| command(name, &it)))],
        ..Answer::default()
    };
    answer.with_skill_warning(spec).text(None)
}

/// The message for a search that was stopped after it had saved some variants.
pub fn incomplete(tuned: &TunedSide, folder: &Path) -> String {
    let measured = tuned.tries.iter().filter(|attempt| attempt.figures.games > 0).count();
    let (winner, figures) = (tuned.winner(), &tuned.winner().figures);
    let best = if measured == 0 {
        String::new()
    } else {
        let doubt =
            if winner.evidence == Evidence::Confirmed { "" } else { ", not yet checked on another seed" };
        let score = format!("{} ({})", percent(figures.score), plus_minus(figures.half_width));
        format!(" The best so far is {}, at {score}{doubt}.", label(winner))
    };
    wrapped(&format!(
        "Stopped after {}.{best} The tries are saved in {}, marked incomplete. {RESUME_HINT}",
        counted(measured, "variant"),
        folder.display()
    ))
}

/// The message for a search of either kind that was stopped before it had anything to save.
pub fn stopped_at_once() -> String {
    format!("Stopped before any edit was tried. {RESUME_HINT}")
}

/// Writes `tuned.toml`.
fn tuned_scenario(tuned: &TunedSide, out: &mut ResultWriter) -> io::Result<()> {
    let caveat = match (tuned.is_complete, tuned.succeeded()) {
        (false, _) => " The search is incomplete, so it is only the best so far.",
        (true, false) => " Nothing passed, so it is only the nearest miss.",
        (true, true) => "",
    };
    let body = toml::to_string(&tuned.keys.to_json()).map_err(io::Error::other)?;
    write!(out, "# Written by `evenhand tune`. The change is under [edits].{caveat}\n{body}")
}

/// Writes `tune.csv`.
fn tries(tuned: &TunedSide, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "change cost games score length_p50 outcome", &[])?;
    for attempt in &tuned.tries {
        let figures = Some(&attempt.figures).filter(|figures| figures.games > 0);
        csv.text(&attempt.change.text).number(attempt.cost).number(attempt.figures.games);
        csv.decimal(figures.map(|it| it.score)).optional(figures.map(|it| it.median_length));
        csv.text(outcome(attempt, tuned.aim)).end_with(&[])?;
    }
    csv.finish()
}
