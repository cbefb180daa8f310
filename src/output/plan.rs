//! The text of `--dry-run`: how many games would be played and how long that takes, the sides and matchups,
//! and how each card's effect was understood.

use super::format::{SCREEN_WIDTH, aligned};
use super::progress::duration;
use crate::scenario::{Rating, Scenario};
use crate::study::Estimate;
use crate::wording::{counted, shortened};

const MOST_ROWS: usize = 40;

pub fn text(
    name: &str,
    scenario: &Scenario,
    rating: Option<&Rating>,
    estimate: Estimate,
    threads: usize,
) -> String {
    let outline = &scenario.outline;
    let matchups = outline.matchups().count();
    let most = if outline.precision.is_some() { "at most " } else { "" };
    let mut lines = vec![format!(
        "{name} would play {} of {most}{} each: {most}{} in all.",
        counted(matchups, "matchup"),
        counted(outline.games, "game"),
        counted(outline.games * matchups as u64, "game")
    )];
    if rating.is_some_and(Rating::is_of_dealt_games) {
        lines.push(
            "Teams, stats and a second opinion take further games; so does a pool that routs the other."
                .into(),
        );
    }
    lines.push(time(estimate, threads));
    let mut section = |heading: String, rows: Vec<Vec<String>>, count: usize, alignment: &str| {
        lines.push(format!("\n{heading}"));
        lines.extend(aligned(&rows, alignment).iter().map(|line| format!("  {line}")));
        if count > MOST_ROWS {
            lines.push(format!("  … and {}", counted(count - MOST_ROWS, "other")));
        }
    };
    let sides = &outline.points[0].sides;
    let side_rows = sides.iter().take(MOST_ROWS).map(|side| {
        vec![side.name.clone(), outline.strategies[side.strategy].name.clone(), shortened(&side.cards, 200)]
    });
    let heading = if outline.points.len() > 1 {
        format!("Sides, at the first of {}:", counted(outline.points.len(), "sweep point"))
    } else {
        "Sides:".into()
    };
    section(heading, side_rows.collect(), sides.len(), "<<<");
    let matchup_rows = outline.matchups().zip(1..=MOST_ROWS).map(|(matchup, number)| {
        vec![
            number.to_string(),
            outline.names(matchup).join(" against "),
            outline.describe_point(matchup.point),
        ]
    });
    section("Matchups:".into(), matchup_rows.collect(), matchups, "><<");
    lines.extend(cards(scenario));
    lines.join("\n")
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
    lines.extend(scenario.outline.cautions.iter().map(|caution| caution.text.clone()));
    lines
}
