//! The summary and the files of `tune` where it changes one side. The [`set`] module has those for a whole
//! sheet.
//!
//! The `tune` command hands [`FILES`] to the search, and prints [`text`] or [`incomplete`] when the search
//! ends.

pub mod plan;
pub mod set;

use std::io::{self, Write};
use std::path::Path;

use super::answer::{
    Answer, Figure, Highlight, NextStep, TextTable, game_and_strategies, skill, skill_warning,
    training_figures, write_figures,
};
use super::csv::Csv;
use super::format::{MARGIN_OF_ERROR, command, how_draws_count, path_argument, percent, plus_minus, wrapped};
use crate::output::Styled;
use crate::results::Run;
use crate::scenario::{Aim, RunSpec, Scenario};
use crate::stats::{Interval, Verdict};
use crate::study::tune::{Evidence, TriedVariant, TunedSide, VariantFigures, VariantOutcome};
use crate::study::{ResultFile, ResultWriter};
use crate::wording::{counted, shortened};

const RESUME_HINT: &str = "To go on, give the same command with --resume.";
const FIGURES: &str = "tune-summary.csv";
const TUNED_TOML: &str = "tuned.toml";
/// The files that tuning one side writes.
pub const FILES: [ResultFile<TunedSide>; 3] = [
    ResultFile { name: "tune.csv", write: tries },
    ResultFile { name: FIGURES, write: figures },
    ResultFile { name: TUNED_TOML, write: tuned_scenario },
];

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

fn how_to_read_win_rates(spec: &RunSpec) -> String {
    format!("{MARGIN_OF_ERROR}{}", how_draws_count(spec))
}

/// Such as `48.5% ±2.2`.
fn win_rate(attempt: &TriedVariant) -> String {
    format!("{} {}", percent(attempt.figures.score), plus_minus(attempt.figures.half_width))
}

/// The lowest and the highest win rate that count as balanced.
fn target_range(baseline: f64, tolerance: f64) -> [f64; 2] {
    [baseline - tolerance, baseline + tolerance].map(|limit| limit.clamp(0.0, 1.0))
}

/// Such as `target 45–55%`.
fn target(baseline: f64, tolerance: f64) -> String {
    let [low, high] = target_range(baseline, tolerance).map(|limit| (limit * 1_000.0).round() / 10.0);
    format!("target {low}–{high}%")
}

fn target_figures(baseline: f64, tolerance: f64) -> [Figure; 3] {
    let [low, high] = target_range(baseline, tolerance);
    [("tolerance", tolerance), ("target_low", low), ("target_high", high)]
        .map(|(name, value)| Figure::exact(name, "", value))
}

/// The value of a `--set` that gives the search half as much budget again.
fn larger_budget(scenario: &Scenario) -> String {
    let budget = scenario.tuning.budget;
    format!("tune.budget={}", budget + (budget / 2.0).ceil().max(1.0))
}

/// The next step where the expert has not shown that it can play, so that no edit can be trusted.
fn step_for_lack_of_skill(spec: &RunSpec) -> Option<NextStep> {
    skill_warning(spec).map(|_| NextStep::advice("Follow the warning above before you change anything."))
}

fn headline(tuned: &TunedSide) -> String {
    let (side, winner) = (&tuned.side, tuned.winner());
    let (change, cost) = (&winner.change.text, winner.cost);
    match (tuned.succeeded(), tuned.aim) {
        (false, aim) => {
            let sought = match aim {
                Aim::Fair => format!("balances {side}"),
                Aim::Strongest => format!("meets the conditions for {side}"),
            };
            let nearest = if change.is_empty() { "no change".to_owned() } else { format!("\"{change}\"") };
            let fault = match winner.figures.outcome {
                VariantOutcome::Fails(Verdict::Unclear) => "it is too close to call".to_owned(),
                VariantOutcome::Fails(Verdict::Stalled) => "too few games have a winner".to_owned(),
                VariantOutcome::TooShort | VariantOutcome::TooLong => {
                    format!("the games are {}", outcome(winner, aim))
                }
                VariantOutcome::Unbalances => "another side is unbalanced".to_owned(),
                _ => format!("it is {}", outcome(winner, aim)),
            };
            format!("No change was found that {sought}.\nThe nearest miss is {nearest}, with which {fault}.")
        }
        (true, Aim::Fair) if change.is_empty() => format!("{side} is balanced already, and needs no change."),
        (true, Aim::Fair) => {
            format!("{side} is balanced after the change \"{change}\", which is the smallest found.")
        }
        (true, Aim::Strongest) if change.is_empty() => {
            format!("No change was found that makes {side} stronger.")
        }
        (true, Aim::Strongest) => {
            format!("The strongest {side} found has the change \"{change}\", at a cost of {cost}.")
        }
    }
}

/// A sentence on the side's win rate without and with the best change.
fn before_and_after(tuned: &TunedSide) -> String {
    let winner = tuned.winner();
    let target = match tuned.aim {
        Aim::Fair => format!(" ({})", target(winner.figures.par, tuned.spec.judging.margin)),
        Aim::Strongest => String::new(),
    };
    if winner.change.text.is_empty() {
        format!("Its win rate is {}{target}.", win_rate(winner))
    } else {
        format!(
            "Its win rate is {} before and {} after{target}.",
            win_rate(&tuned.tries[0]),
            win_rate(winner)
        )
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

/// The side unchanged, and then the best variants.
fn shown(tuned: &TunedSide) -> impl Iterator<Item = &TriedVariant> {
    [0].iter().chain(tuned.best.iter().filter(|&&it| it != 0)).map(|&variant| &tuned.tries[variant])
}

fn table(tuned: &TunedSide) -> TextTable {
    let has_baseline =
        tuned.aim == Aim::Fair && shown(tuned).any(|it| percent(it.figures.par) != percent(0.5));
    let length = format!("median {}s", tuned.spec.game.length_unit);
    let mut headings = vec!["change", "cost", "win rate"];
    headings.extend(has_baseline.then_some("baseline"));
    headings.extend([&*length, "outcome"]);
    let mut table = TextTable::new(&headings, if has_baseline { "<>>>><" } else { "<>>><" }, []);
    for attempt in shown(tuned) {
        let mut row = vec![shortened(label(attempt), 44), attempt.cost.to_string(), win_rate(attempt)];
        row.extend(has_baseline.then(|| percent(attempt.figures.par)));
        row.extend([attempt.figures.median_length.to_string(), outcome(attempt, tuned.aim).into()]);
        match attempt.figures.outcome {
            VariantOutcome::Fails(verdict) => table.push_with_verdict(row, headings.len() - 1, verdict),
            VariantOutcome::Passes if tuned.aim == Aim::Fair => {
                table.push_with_verdict(row, headings.len() - 1, Verdict::Balanced);
            }
            _ => table.rows.push(row),
        }
    }
    let footer = shown(tuned).find_map(|attempt| attempt.change.caveat).map(|caveat| format!("({caveat})"));
    TextTable { footer, ..table }
}

fn highlights(tuned: &TunedSide) -> Vec<Highlight> {
    let search = if tuned.was_exhaustive {
        format!("It tried everything that costs up to {}.", tuned.tries[tuned.tries.len() - 1].cost)
    } else {
        "It tried only the most promising changes. To try more, raise `tries` under [tune].".to_owned()
    };
    let worst = if tuned.spec.points.len() > 1 { ", each in the change's worst setting" } else { "" };
    let lines = [
        ("Conflict", conflict(tuned)),
        ("Search", Some(search)),
        ("Figures", Some(format!("They are from fresh games (seed {}){worst}.", tuned.last_seed))),
        ("Skill", skill(&tuned.spec)),
    ];
    lines.into_iter().filter_map(|(label, text)| Some(Highlight::new(label, text?))).collect()
}

fn next_step(tuned: &TunedSide, scenario: &Scenario, run: &Run, folder: &Path) -> NextStep {
    let tune_again = |text: &str, arguments: Vec<String>| NextStep::run(text, command("tune", &arguments));
    let step = match tuned.winner().figures.outcome {
        VariantOutcome::Passes if tuned.winner().change.text.is_empty() => {
            Some(NextStep::advice(format!("Keep {} as it is.", tuned.side)))
        }
        VariantOutcome::Passes => {
            let arguments = [path_argument(&folder.join(TUNED_TOML))];
            Some(NextStep::run("Check the scenario with this change:", command("run", &arguments)))
        }
        VariantOutcome::Fails(Verdict::Unclear) => {
            run.with_more_games().map(|arguments| tune_again("Tune again with more games:", arguments))
        }
        _ => run
            .with_set(&larger_budget(scenario))
            .map(|arguments| tune_again("Allow a larger change:", arguments)),
    };
    let by_hand = || NextStep::advice("Allow other changes, with `changes` under [tune].");
    step_for_lack_of_skill(&tuned.spec).or(step).unwrap_or_else(by_hand)
}

/// The summary of a finished search. `run` holds the command line for the suggested next step, and no games.
/// There is no page, so the summary holds everything.
pub fn text(tuned: &TunedSide, scenario: &Scenario, run: &Run, folder: &Path) -> Styled {
    let (tries, game) = (counted(tuned.tries.len(), "variant"), game_and_strategies(&tuned.spec));
    let notation = Some(scenario.game.change_notation.to_owned()).filter(|text| !text.is_empty());
    let answer = Answer {
        played: format!("{}: {tries} of {} tried in {game}", run.name, tuned.side),
        headline: headline(tuned),
        details: notation
            .into_iter()
            .chain([before_and_after(tuned), how_to_read_win_rates(&tuned.spec)])
            .collect(),
        tables: Some(Box::new(|_| vec![table(tuned)])),
        highlights: highlights(tuned),
        keeps_every_highlight: true,
        input_notes: &scenario.notes,
        next: Some(next_step(tuned, scenario, run, folder)),
        ..Answer::default()
    };
    answer.with_skill_warning(&tuned.spec).text(None)
}

/// The message for a search that was stopped after it had saved some variants.
pub fn incomplete(tuned: &TunedSide, folder: &Path) -> String {
    let measured = tuned.tries.iter().filter(|attempt| attempt.figures.games > 0).count();
    let winner = tuned.winner();
    let best = if measured == 0 {
        String::new()
    } else {
        let doubt = if winner.evidence == Evidence::Confirmed { "" } else { ", but is not confirmed" };
        format!(" The best so far is \"{}\", which wins {}{doubt}.", label(winner), win_rate(winner))
    };
    wrapped(&format!(
        "Stopped after {}.{best} The variants are saved in {}, marked incomplete. {RESUME_HINT}",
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

/// Writes `tune-summary.csv`.
fn figures(tuned: &TunedSide, out: &mut ResultWriter) -> io::Result<()> {
    let mut figures = vec![
        Figure::count("variants", &tuned.side, tuned.tries.len() as u64),
        Figure::count("last_seed", "", tuned.last_seed),
    ];
    figures.extend(target_figures(tuned.winner().figures.par, tuned.spec.judging.margin));
    for attempt in shown(tuned).filter(|attempt| attempt.figures.games > 0) {
        let VariantFigures { score, half_width, par, .. } = attempt.figures;
        let win_rate = Interval { value: score, low: score - half_width, high: score + half_width };
        figures.push(Figure::estimate("win_rate", label(attempt), win_rate));
        figures.push(Figure::exact("baseline", label(attempt), par));
    }
    figures.extend(tuned.spec.skill.iter().map(|it| {
        let win_rate = Interval { value: it.score, low: it.low, high: it.high };
        Figure::estimate("expert_win_rate", &it.against, win_rate)
    }));
    figures.extend(training_figures(&tuned.spec));
    write_figures(&figures, out)
}
