//! The text of `evenhand play`: the welcome, positions, the menu of moves, the expert's advice and replies to
//! unclear input. `cli::commands::play` prints it.

use unicode_width::UnicodeWidthStr;

use super::format::{SCREEN_WIDTH, aligned, whole_percent};
use crate::game::{Narration, ShownPosition};
use crate::input::sheet::Entry;
use crate::playing::GuestUpdate;
use crate::playing::seating::seat_of;
use crate::scenario::{RunSpec, Scenario};
use crate::stats::{MatchupSide, SortByFloat};
use crate::study::play::Seating;
use crate::wording::shortened;

pub const HELP: &str = "Type a move's number or its card's name, ? for the expert's view, undo or quit.";
pub const LEFT_UNFINISHED: &str = "You left the game unfinished.";

pub fn welcome(spec: &RunSpec, seating: Seating) -> String {
    let Seating { matchup, matchup_number, matchup_side, game } = seating;
    let opponent = spec.sides(matchup)[matchup_side.other()];
    let strategy = &spec.strategies[opponent.strategy].name;
    let against = format!("against {} ({strategy})", opponent.name);
    let company = match spec.points[matchup.point].table {
        None => against,
        Some(table) if table.players == 1 => "playing alone".to_owned(),
        Some(table) => {
            let place = spec.starter.place_of_side_a(game, table.players) + seat_of(matchup_side) as usize;
            let others = match matchup_side {
                _ if table.is_cooperative => {
                    format!("and the strategy {strategy} plays for the rest of the team")
                }
                _ if matchup.sides[0] == matchup.sides[1] => "against the field".to_owned(),
                MatchupSide::A => against,
                MatchupSide::B => format!("at a table with {} ({strategy})", opponent.name),
            };
            format!("in seat {} of {}, {others}", place % table.players + 1, table.players)
        }
    };
    let mut lines = vec![format!(
        "You are {}, {company}. This is game {game} of matchup {matchup_number}; --game gives another.",
        spec.names(matchup)[matchup_side],
    )];
    lines.extend(Some(spec.describe_point(matchup.point)).filter(|point| !point.is_empty()));
    lines.push(HELP.to_owned());
    lines.join("\n")
}

pub fn news(news: &GuestUpdate, scenario: &Scenario) -> String {
    match news {
        GuestUpdate::Position(shown) => position(shown, scenario),
        GuestUpdate::Move(text) => format!("  {text}"),
        GuestUpdate::Narration(narration) => self::narration(narration),
    }
}

pub(super) fn narration(narration: &Narration) -> String {
    match narration {
        Narration::Heading(heading) => format!("\n{heading}"),
        Narration::Line(text) => format!("    {}", text.replace('\n', "\n    ")),
    }
}

/// The position's lines, followed by what each visible card does.
fn position(ShownPosition { lines, cards }: &ShownPosition, scenario: &Scenario) -> String {
    let explained = cards.iter().filter_map(|(name, in_words)| {
        let text = match (scenario.rows.get(name).and_then(Entry::rules_text), in_words.is_empty()) {
            (Some(own), true) => format!("{own} (It is played without an effect.)"),
            (Some(own), false) => own,
            (None, true) => return None,
            (None, false) => in_words.clone(),
        };
        let hanging =
            textwrap::Options::new(SCREEN_WIDTH).initial_indent("  : ").subsequent_indent("  :     ");
        Some(format!("\n{}", textwrap::fill(&format!("{name}: {text}"), hanging)))
    });
    lines.iter().map(|line| format!("\n  | {line}")).chain(explained).collect()
}

/// The first move whose text ends in a number, such as a card's rank. A typed number is then ambiguous.
fn move_ending_in_number(moves: &[String]) -> Option<&String> {
    moves.iter().find(|text| text.rsplit(' ').next().is_some_and(|last| last.parse::<u64>().is_ok()))
}

/// The moves, numbered from 1. If some move ends in a number, the menu's numbers get a `#` to tell them
/// apart.
fn numbered(moves: &[String]) -> Vec<String> {
    let mark = move_ending_in_number(moves).map_or("", |_| "#");
    moves.iter().zip(1..).map(|(text, number)| format!("{:>4}) {text}", format!("{mark}{number}"))).collect()
}

/// The menu of moves. A long menu runs down as many columns as fit the screen.
pub fn moves(moves: &[String]) -> String {
    let cells = numbered(moves);
    let widest = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let columns = if cells.len() > 9 { (SCREEN_WIDTH / (widest + 3)).max(1) } else { 1 };
    let height = cells.len().div_ceil(columns);
    let row = |row| cells.iter().skip(row).step_by(height).cloned().collect();
    let mut lines = aligned(&(0..height).map(row).collect::<Vec<_>>(), &"<".repeat(columns));
    lines.extend(move_ending_in_number(moves).map(|text| {
        let words: Vec<&str> = text.split(' ').collect();
        format!(
            "Type a card, such as `{}`, or a line, such as `#2`.",
            words[words.len().saturating_sub(2)..].join(" ")
        )
    }));
    format!("\n{}", lines.join("\n"))
}

/// The moves with the win rate that the expert expects from each, best first.
pub fn advice(moves: &[String], scores: &[f32]) -> String {
    let mut ranked: Vec<_> = numbered(moves).into_iter().zip(scores).collect();
    ranked.sort_highest_first(|(_, score)| f64::from(**score));
    let row = |(line, score): (String, &f32)| vec![line, whole_percent((*score).into())];
    let rows = aligned(&ranked.into_iter().map(row).collect::<Vec<_>>(), "<>");
    format!(
        "The win rate that the expert expects after each move, if everyone plays well:\n{}",
        rows.join("\n")
    )
}

pub fn undone(text: Option<&str>) -> String {
    text.map_or("There is no move of yours to take back.".to_owned(), |text| format!("Taken back: {text}"))
}

/// The reply to input that does not name exactly one move. `fitting` holds the indices of the moves that it
/// matches.
pub fn not_understood(typed: &str, moves: &[String], fitting: &[usize]) -> String {
    let typed = shortened(typed, 30).replace(char::is_control, " ");
    let lines = numbered(moves);
    if fitting.is_empty() {
        return format!(
            "`{typed}` is not a move. Type a number from 1 to {}, a card's name, ? for the expert's view, undo or quit.",
            moves.len()
        );
    }
    let fitting: String = fitting.iter().map(|&index| format!("\n{}", lines[index])).collect();
    format!(
        "`{typed}` could mean any of these. Type more of the one you want, or its line with a # before it.{fitting}"
    )
}
