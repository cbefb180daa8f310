//! What a person who plays is shown.

use unicode_width::UnicodeWidthStr;

use super::format::{SCREEN_WIDTH, aligned, whole_percent};
use crate::game::Narration;
use crate::playing::News;
use crate::scenario::Outline;
use crate::study::play::Seating;
use crate::wording::shortened;

pub const HELP: &str = "Type a move's number, ? for the expert's view of each move, undo or quit.";
pub const LEFT: &str = "You left the game unfinished.";

pub fn welcome(outline: &Outline, seating: Seating) -> String {
    let Seating { matchup, matchup_number, seat, game } = seating;
    let opponent = &outline.points[matchup.point].sides[matchup.sides[seat.other()]];
    let mut lines = vec![format!(
        "You are {}, against {} ({}). This is game {game} of matchup {matchup_number}; --game gives another.",
        outline.names(matchup)[seat],
        opponent.name,
        outline.strategies[opponent.strategy].name,
    )];
    lines.extend(Some(outline.describe_point(matchup.point)).filter(|point| !point.is_empty()));
    lines.push(HELP.to_owned());
    lines.join("\n")
}

pub fn news(news: &News) -> String {
    match news {
        News::Position(lines) => position(lines),
        News::Move(text) => format!("  {text}"),
        News::Narration(narration) => self::narration(narration),
    }
}

pub(super) fn narration(narration: &Narration) -> String {
    match narration {
        Narration::Heading(heading) => format!("\n{heading}"),
        Narration::Line(text) => format!("    {}", text.replace('\n', "\n    ")),
    }
}

pub fn position(lines: &[String]) -> String {
    lines.iter().map(|line| format!("\n  | {line}")).collect()
}

/// Numbered from 1, down as many columns as fit.
pub fn moves(moves: &[String]) -> String {
    let cells: Vec<String> =
        moves.iter().zip(1..).map(|(text, number)| format!("{number:>4}) {text}")).collect();
    let widest = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let columns = if cells.len() > 9 { (SCREEN_WIDTH / (widest + 3)).max(1) } else { 1 };
    let height = cells.len().div_ceil(columns);
    let row = |row| cells.iter().skip(row).step_by(height).cloned().collect();
    format!("\n{}", aligned(&(0..height).map(row).collect::<Vec<_>>(), &"<".repeat(columns)).join("\n"))
}

pub fn advice(moves: &[String], scores: &[f32]) -> String {
    let mut ranked: Vec<_> = moves.iter().zip(scores).zip(1..).collect();
    ranked.sort_by(|((_, a), _), ((_, b), _)| b.total_cmp(a));
    let row = |((text, score), number): ((&String, &f32), usize)| {
        vec![format!("{number:>4}) {text}"), whole_percent((*score).into())]
    };
    let rows = aligned(&ranked.into_iter().map(row).collect::<Vec<_>>(), "<>");
    format!("The score that the expert expects of each move, if both sides play well:\n{}", rows.join("\n"))
}

pub fn undone(text: Option<&str>) -> String {
    text.map_or("There is no move of yours to take back.".to_owned(), |text| format!("Taken back: {text}"))
}

pub fn not_understood(typed: &str, moves: usize) -> String {
    let typed = shortened(typed, 30).replace(char::is_control, " ");
    format!(
        "`{typed}` is not a move. Type a number from 1 to {moves}, ? for the expert's view, undo or quit."
    )
}
