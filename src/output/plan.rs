//! The text of `--dry-run`: how many games would be played and how long that takes, the sides and matchups,
//! and how each card's effect was understood.

use super::answer::with_house_rules;
use super::format::{SCREEN_WIDTH, aligned};
use super::progress::duration;
use crate::scenario::{RatingSpec, Scenario};
use crate::study::Estimate;
use crate::wording::{counted, shortened};

const MAX_ROWS: usize = 40;

pub fn text(
    name: &str,
    scenario: &Scenario,
    rating: Option<&RatingSpec>,
    estimate: Estimate,
    threads: usize,
) -> String {
    let spec = &scenario.spec;
    let matchups = spec.matchups().count();
    let most = if spec.precision.is_some() { "at most " } else { "" };
    let mut lines = vec![format!(
        "{name} would play {} of {most}{} each{}: {most}{} in all.",
        counted(matchups, "matchup"),
        counted(spec.games, "game"),
        with_house_rules(spec),
        counted(spec.games * matchups as u64, "game")
    )];
    if rating.is_some_and(RatingSpec::is_of_dealt_games) {
        lines.push(
            "Rating teams and stats, and asking other strategies, take further games.\nSo does a pool that crushes the other."
                .into(),
        );
    }
    if rating.is_some_and(|rating| rating.experiments.is_some()) {
        lines.push("Each game is played again for each card that one player picks or draws in it.".into());
    }
    lines.push(time(estimate, threads));
    let sides = &spec.points[0].sides;
    let side_rows = sides.iter().map(|side| {
        vec![side.name.clone(), spec.strategies[side.strategy].name.clone(), shortened(&side.cards, 200)]
    });
    let heading = if spec.points.len() > 1 {
        format!("Sides, in the first of {}:", counted(spec.points.len(), "setting"))
    } else {
        "Sides:".into()
    };
    lines.extend(section(&heading, side_rows, sides.len(), "<<<"));
    let matchup_rows = spec.matchups().zip(1usize..).map(|(matchup, number)| {
        vec![number.to_string(), spec.names(matchup).join(" against "), spec.describe_point(matchup.point)]
    });
    lines.extend(section("Matchups:", matchup_rows, matchups, "><<"));
    lines.extend(cards(scenario));
    lines.join("\n")
}

/// The lines of a heading and of the first few of `count` rows, in aligned columns.
pub(super) fn section(
    heading: &str,
    rows: impl Iterator<Item = Vec<String>>,
    count: usize,
    alignment: &str,
) -> Vec<String> {
    let rows: Vec<_> = rows.take(MAX_ROWS).collect();
    let mut lines = vec![format!("\n{heading}")];
    lines.extend(aligned(&rows, alignment).iter().map(|line| format!("  {line}")));
    if count > MAX_ROWS {
        lines.push(format!("  … and {}", counted(count - MAX_ROWS, "other")));
    }
    lines
}

/// The sentence that gives the estimated time.
pub(super) fn time(estimate: Estimate, threads: usize) -> String {
    // Finer figures would differ from one dry run to the next, and help no one.
    let time = if estimate.seconds < 30.0 { "under a minute".to_owned() } else { duration(estimate) };
    format!("That takes {time} here, on {}.", counted(threads, "thread"))
}

/// Lines that say how each card's effect was understood, followed by the scenario's cautions.
pub(super) fn cards(scenario: &Scenario) -> Vec<String> {
    let cards = scenario.lineups[0].cards_in_words();
    let mut lines = Vec::new();
    if !cards.is_empty() {
        lines.push("\nCards with effects, as they were understood:".to_owned());
    }
    let hanging = textwrap::Options::new(SCREEN_WIDTH).initial_indent("  ").subsequent_indent("      ");
    lines.extend(cards.iter().map(|(name, words)| textwrap::fill(&format!("{name}: {words}"), &hanging)));
    lines.extend(scenario.spec.cautions.iter().map(|caution| caution.text.clone()));
    lines
}
