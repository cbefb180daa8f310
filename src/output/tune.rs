//! What `tune` prints and writes.

use std::io::{self, Write};
use std::path::Path;

use super::csv::Csv;
use super::format::{aligned, command_line, percent, plus_minus, wrapped};
use crate::error::Result;
use crate::input::{Node, Value};
use crate::results::Staging;
use crate::scenario::{Aim, Scenario};
use crate::stats::Verdict;
use crate::study::tune::{Finding, Try, Tuned};
use crate::wording::{counted, shortened};

pub const TUNED_TOML: &str = "tuned.toml";
/// Each file, and what it starts with where it is ours.
pub const FILES: [(&str, &str); 2] =
    [("tune.csv", "change,cost,games,"), (TUNED_TOML, "# Written by `evenhand tune`.")];

fn outcome(attempt: &Try, aim: Aim) -> &'static str {
    match attempt.figures.finding {
        _ if !attempt.is_confirmed => "dropped",
        Finding::Passes if aim == Aim::Fair => Verdict::Balanced.name(),
        Finding::Passes => "passes",
        Finding::Fails(verdict) => verdict.name(),
        Finding::TooShort => "too short",
        Finding::TooLong => "too long",
    }
}

fn label(attempt: &Try) -> &str {
    if attempt.change.is_empty() { "unchanged" } else { &attempt.change }
}

fn answer(tuned: &Tuned, aim: Aim) -> String {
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
        (true, Aim::Fair) if winner.change.is_empty() => {
            format!("{side} is balanced already, and needs no change: it scores {score}.")
        }
        (true, Aim::Fair) => format!(
            "{side} is balanced after the change \"{}\", at a cost of {}: it scores {score}.",
            winner.change, winner.cost
        ),
        (true, Aim::Strongest) => format!(
            "The strongest {side} found is {}, at a cost of {}: it scores {score}.",
            label(winner),
            winner.cost
        ),
    }
}

pub fn text(tuned: &Tuned, scenario: &Scenario, folder: &Path) -> String {
    let (aim, outline) = (scenario.tuning.aim, &scenario.outline);
    let row = |attempt: &Try| {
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
    let mut rows = vec![
        ["change", "cost", "score", "par", &format!("median {}s", outline.game.length_unit), ""]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(
        [0].iter()
            .chain(tuned.best.iter().filter(|&&variant| variant != 0))
            .map(|&variant| row(&tuned.tries[variant])),
    );

    let (tries, dearest) = (counted(tuned.tries.len(), "variant"), tuned.tries[tuned.tries.len() - 1].cost);
    let coverage = if tuned.was_exhaustive {
        format!("It tried everything that costs up to {dearest}: {tries}.")
    } else {
        format!(
            "It did not try everything: it tried {tries}, building on the most promising. For more, raise `tries` under [tune]."
        )
    };
    let worst = if outline.points.len() > 1 { ", each at its worst sweep point" } else { "" };
    let mut lines = vec![answer(tuned, aim), String::new()];
    lines.extend(aligned(&rows, "<>>>><"));
    let mut shown = tuned.best.iter().map(|&variant| &tuned.tries[variant].change);
    lines.extend(
        shown.find_map(|change| scenario.lineups[0].caveat(change)).map(|caveat| format!("({caveat})")),
    );
    lines.push(String::new());
    lines.push(wrapped(&format!(
        "{coverage} The figures are from a last run on another seed ({}){worst}.",
        tuned.last_seed
    )));
    let tuned_toml = folder.join(TUNED_TOML).display().to_string();
    lines.push(match tuned.winner().figures.finding {
        Finding::Passes => format!("  Try: {}", command_line(["run", &tuned_toml])),
        Finding::Fails(Verdict::Unclear) => {
            format!("  Try: the same with --games {}", outline.games.saturating_mul(10))
        }
        _ => format!(
            "  Try: the same with --set tune.budget={}",
            scenario.tuning.budget + (scenario.tuning.budget / 2.0).ceil().max(1.0)
        ),
    });
    lines.join("\n")
}

pub fn stage(staging: &mut Staging, tuned: &Tuned, scenario: &Scenario) -> Result<()> {
    staging.add(FILES[0].0, |out| tries(tuned, scenario.tuning.aim, out))?;
    let keys = tuned_keys(tuned, scenario)?;
    staging.add(TUNED_TOML, |out| {
        let caveat = if tuned.succeeded() { "" } else { " Nothing passed, so it is only the nearest miss." };
        let body = toml::to_string(&keys.to_json()).map_err(io::Error::other)?;
        write!(out, "{} The change is under [edits].{caveat}\n{body}", FILES[1].1)
    })
}

fn tries(tuned: &Tuned, aim: Aim, out: &mut dyn Write) -> io::Result<()> {
    let mut csv = Csv::new(out, "change cost games score length_p50 outcome", &[])?;
    for attempt in &tuned.tries {
        let figures = &attempt.figures;
        csv.text(&attempt.change).number(attempt.cost).number(figures.games).decimal(figures.score);
        csv.number(figures.median_length).text(outcome(attempt, aim)).end_with(&[])?;
    }
    csv.finish()
}

/// The scenario with the change, and with the files that it names written into it, so that it runs anywhere.
fn tuned_keys(tuned: &Tuned, scenario: &Scenario) -> Result<Node> {
    let at = &scenario.keys.at;
    let mut keys = scenario.keys.table("a scenario")?.clone();
    keys.remove("tune");
    let change = Node::new_text(&tuned.winner().change, at);
    let with_change = |earlier: &Node| {
        let edits: Vec<String> = earlier
            .items()
            .iter()
            .chain([&change])
            .map(Node::label)
            .filter(|edit| !edit.is_empty())
            .collect();
        Node::new_text(&edits.join("; "), at)
    };
    let mut sheets_are_swept = false;
    keys.set(&["edits", &tuned.side], keys.at(&["edits", &tuned.side]).map_or(change.clone(), with_change));
    if let Some(swept) = keys.at(&["sweep", "edits", &tuned.side]) {
        keys.set(
            &["sweep", "edits", &tuned.side],
            swept.with(Value::List(swept.items().iter().map(with_change).collect())),
        );
    }
    if let Some(swept) = keys.at(&["sweep", "cards"]) {
        let anchored = swept.map_texts(&|name| {
            swept.at.folder().join(name).canonicalize().map_or(name.into(), |path| path.display().to_string())
        });
        keys.set(&["sweep", "cards"], anchored);
        sheets_are_swept = true;
    }
    keys.remove("cards");
    for sheet in scenario.stored.sheets.values().rev().filter(|_| !sheets_are_swept) {
        for (table, _, cards) in Node::from_json(sheet, at).table("cards")?.entries() {
            let own = keys.remove(table);
            [Some(cards.clone()), own].into_iter().flatten().for_each(|cards| keys.set(&[table], cards));
        }
    }
    for (name, strategy) in
        scenario.stored.strategies.iter().filter(|(name, _)| name.to_lowercase().ends_with(".toml"))
    {
        keys.set(&["strategies", name], Node::from_json(strategy, at));
    }
    Ok(Node::new_table(keys, at))
}
