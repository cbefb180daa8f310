//! Whether any seat is favoured. Where all players at a table are alike, nothing else can be unfair, so this is the
//! answer of the run.

use maud::{Markup, html};

use super::sides::{point_label, with_margin_of_error};
use super::table::{abridged, cells, symbol, tolerance_in_points, widest, with_verdicts};
use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{Figure, TextTable, section, truncation_note};
use crate::output::format::{SCREEN_WIDTH, capitalised, percent, points, shorten_distinctly};
use crate::output::verdict::Subject;
use crate::playing::Starter;
use crate::results::{Results, SEAT_NAMES};
use crate::scenario::{PLAYERS, RunSpec};
use crate::stats::{SideStanding, Verdict};
use crate::wording::{listed, thousands};

/// The most that a column of win rates takes, with its mark and the gap before it.
const COLUMN_WIDTH: usize = 11;
/// The most settings that the page draws.
const MAX_GROUPS: usize = 36;
/// The most settings that a sentence names one by one.
const MAX_NAMED_SETTINGS: usize = 3;

/// Whether a run of this scenario writes `seats.csv`, and draws its seats.
pub fn are_reported(spec: &RunSpec) -> bool {
    spec.game.conventions().user_wrote_the_rules && !spec.is_cooperative()
}

/// Whether the seats of a table are the answer of the run. They are not where too few games have a winner.
pub fn are_the_answer(results: &Results) -> bool {
    results.spec().is_at_a_table()
        && results.is_about_seats()
        && results.seat_standings().any(|(_, seat)| seat.verdict != Verdict::Stalled)
}

/// Whether the number of players is all that differs between the settings.
pub fn only_the_players_vary(spec: &RunSpec) -> bool {
    let varies =
        |axis: usize| spec.points.iter().any(|point| point.values[axis] != spec.points[0].values[axis]);
    spec.axes.iter().enumerate().all(|(axis, name)| name == PLAYERS || !varies(axis))
}

/// The settings in which some seat has this verdict.
fn settings_with(results: &Results, verdict: Verdict) -> Vec<usize> {
    let has_it = |&point: &usize| results.seats()[point].standings.iter().any(|seat| seat.verdict == verdict);
    (0..results.points.len()).filter(has_it).collect()
}

/// The settings in which some seat has this verdict, apart from those whose verdicts are withheld.
fn judged_settings_with(results: &Results, verdict: Verdict) -> Vec<usize> {
    let mut settings = settings_with(results, verdict);
    settings.retain(|&point| !results.spec().lacks_skill_at(point));
    settings
}

/// The settings in which every seat is fair.
pub fn fair_settings(results: &Results) -> Vec<usize> {
    let is_fair = |&point: &usize| {
        let seats = &results.seats()[point].standings;
        !seats.is_empty() && seats.iter().all(|seat| seat.verdict == Verdict::Balanced)
    };
    (0..results.points.len()).filter(is_fair).collect()
}

/// A phrase such as ` with 3 or 4 players`, for these settings. Empty if there is no sweep.
fn in_settings(results: &Results, settings: &[usize]) -> String {
    let (spec, all) = (results.spec(), results.points.len());
    let players = settings.iter().map(|&point| spec.points[point].judged_seats());
    let labels = || listed(settings.iter().map(|&point| point_label(results, point)), "or", usize::MAX);
    match settings.len() {
        _ if all == 1 => String::new(),
        count if count == all && only_the_players_vary(spec) => " at every player count".to_owned(),
        count if count == all => " in every setting".to_owned(),
        _ if only_the_players_vary(spec) => format!(" with {} players", listed(players, "or", usize::MAX)),
        count if count <= MAX_NAMED_SETTINGS && labels().len() <= 50 => format!(" with {}", labels()),
        count => format!(" in {} of {} settings", thousands(count), thousands(all)),
    }
}

/// A clause such as `seats 3 and 4 are handicapped`. `None` if no seat has this verdict.
fn clause(results: &Results, verdict: Verdict) -> Option<String> {
    let settings = judged_settings_with(results, verdict);
    let places_in = |point: usize| -> Vec<usize> {
        let seats = results.seats()[point].standings.iter();
        seats.filter(|seat| seat.verdict == verdict).map(|seat| seat.side + 1).collect()
    };
    let first = places_in(*settings.first()?);
    let is_in_all = |place: &usize| settings.iter().all(|&point| places_in(point).contains(place));
    let common: Vec<usize> = first.into_iter().filter(is_in_all).collect();
    let is_last = |&point: &usize| places_in(point).contains(&results.seats()[point].standings.len());
    let who = match common[..] {
        [only] => format!("seat {only} is"),
        [] if settings.iter().all(is_last) => "the last seat is".to_owned(),
        [] => "some seat is".to_owned(),
        _ => format!("seats {} are", listed(common, "and", usize::MAX)),
    };
    let words = if verdict == Verdict::Unclear { "too close to call" } else { Subject::Seat.label(verdict) };
    Some(format!("{who} {words}{}", in_settings(results, &settings)))
}

/// The clauses that describe the seats, the most important first.
fn clauses(results: &Results) -> Vec<String> {
    let is_any_unfair = results.seat_standings().any(|(_, seat)| seat.verdict.is_unbalanced());
    // Beside an unfair seat, the close calls are left to the table.
    let verdicts = [Verdict::Overpowered, Verdict::Underpowered, Verdict::Stalled]
        .into_iter()
        .chain((!is_any_unfair).then_some(Verdict::Unclear));
    let mut clauses: Vec<String> = verdicts.filter_map(|verdict| clause(results, verdict)).collect();
    let fair = fair_settings(results);
    if !fair.is_empty() {
        clauses.push(format!("every seat is fair{}", in_settings(results, &fair)));
    }
    let withheld = results.spec().points_lacking_skill();
    if !withheld.is_empty() {
        clauses.push(format!("the seats can't be judged yet{}", in_settings(results, &withheld)));
    } else if fair.len() < results.points.len() && !is_any_unfair {
        clauses.insert(0, "no seat is clearly favoured".to_owned());
    }
    clauses
}

/// The headline and its detail, without their full stops.
pub fn headline(results: &Results) -> (String, Option<String>) {
    let mut sentences: Vec<String> = clauses(results).iter().map(|clause| capitalised(clause)).collect();
    let mut headline = sentences.remove(0);
    if let [only] = results.seats()
        && let [seat] =
            only.standings.iter().filter(|it| it.verdict == Verdict::Overpowered).collect::<Vec<_>>()[..]
    {
        headline += &format!(
            ": it wins {}, and an equal share is {}",
            with_margin_of_error(seat.score),
            percent(seat.par)
        );
    }
    sentences.push("All players are alike, and seat 1 goes first".to_owned());
    (headline, Some(sentences.join(". ")))
}

/// A sentence on the seats, for a run at a table that is about its sides. `None` unless every side takes every seat,
/// since a seat's wins could otherwise be due to its side.
pub fn in_brief(results: &Results) -> Option<String> {
    let spec = results.spec();
    if !spec.is_at_a_table() || spec.starter != Starter::Alternate || are_the_answer(results) {
        return None;
    }
    results.seat_standings().find(|(_, seat)| seat.verdict != Verdict::Stalled)?;
    let first = capitalised(&clauses(results).remove(0));
    let [only] = results.seats() else { return Some(first + ".") };
    let win_rates = listed(only.standings.iter().map(|seat| percent(seat.score.value)), "and", usize::MAX);
    Some(format!("{first}. In turn order, the seats win {win_rates}."))
}

/// `room` is the number of lines available for the rows, or `None` for no limit.
pub fn table(results: &Results, room: Option<usize>) -> TextTable {
    let margin_of_error = widest(results.seat_standings().map(|(_, seat)| seat.score));
    let footer = format!("Within {} points of an equal share is fair.", tolerance_in_points(results));
    let [only] = results.seats() else {
        return row_for_each_setting(results, room, &margin_of_error, footer);
    };
    let rows = only.standings.iter().map(|seat| {
        let (place, verdict) = ((seat.side + 1).to_string(), Subject::Seat.label(seat.verdict));
        (cells([&place, &percent(seat.score.value), &points(seat.edge.value), verdict]), Some(seat.verdict))
    });
    let edge = format!("vs. equal share\n({})", widest(only.standings.iter().map(|seat| seat.edge)));
    let headings = cells(["seat", &format!("win rate\n({margin_of_error})"), &edge]);
    TextTable { footer: Some(footer), ..with_verdicts(headings, rows.collect()) }
}

fn row_for_each_setting(
    results: &Results,
    room: Option<usize>,
    margin_of_error: &str,
    footer: String,
) -> TextTable {
    let spec = results.spec();
    let is_by_players = only_the_players_vary(spec);
    let label = |point: usize| {
        if is_by_players {
            spec.points[point].judged_seats().to_string()
        } else {
            point_label(results, point)
        }
    };
    let labels: Vec<String> = (0..spec.points.len()).map(label).collect();
    let most_seats = spec.points.iter().map(|point| point.judged_seats()).max().unwrap_or(0);
    let short =
        shorten_distinctly(labels.iter().map(String::as_str), SCREEN_WIDTH - COLUMN_WIDTH * (most_seats + 1));
    let row = |&point: &usize| {
        let seats = &results.seats()[point].standings;
        let mut row = vec![short[labels[point].as_str()].clone()];
        row.push(seats.first().map_or(String::new(), |seat| percent(seat.par)));
        row.extend(seats.iter().map(|seat| format!("{}{}", symbol(seat.verdict), percent(seat.score.value))));
        vec![(row, None)]
    };
    let rows = abridged(&Vec::from_iter(0..spec.points.len()), room, |_| false, row);
    let first_heading = if is_by_players { "players" } else { "setting" };
    let headings = [&[first_heading, "equal\nshare"], &SEAT_NAMES[..most_seats]].concat();
    let is_marked =
        |verdict: &Verdict| !symbol(*verdict).is_empty() && !settings_with(results, *verdict).is_empty();
    let marks = Verdict::ALL.into_iter().filter(is_marked);
    let legend: Vec<String> =
        marks.map(|it| format!("{}is {}", symbol(it), Subject::Seat.label(it))).collect();
    let legend = if legend.is_empty() { String::new() } else { format!(" {}.", legend.join(", ")) };
    let alignment = format!("<{}", ">".repeat(headings.len() - 1));
    TextTable {
        caption: Some(format!("Each seat's win rate ({margin_of_error}):")),
        footer: Some(footer + &legend),
        ..TextTable::new(&headings, &alignment, rows.into_iter().map(|(row, _)| row))
    }
}

pub fn chart(results: &Results) -> Option<Markup> {
    let spec = results.spec();
    results.seat_standings().next().filter(|_| are_reported(spec))?;
    let dot = |seat: &SideStanding| {
        let dot = Dot { baseline: Some(seat.par), ..Dot::new(SEAT_NAMES[seat.side], "", seat.score) };
        dot.with_verdict(series_of(seat.verdict), Subject::Seat.label(seat.verdict))
    };
    let groups = results.seats().iter().enumerate().take(MAX_GROUPS);
    let groups =
        groups.map(|(point, seats)| (point_label(results, point), seats.standings.iter().map(dot).collect()));
    let plot = dot_plot(Unit::Score, Some(spec.judging.margin), groups.collect());
    let rest = truncation_note("seats.csv", spec.points.len().min(MAX_GROUPS), spec.points.len(), "setting");
    let how_to_read = "The win rate of each place in turn order, whichever side sat there. Seat 1 goes first. The green \
                       band is the range around an equal share that counts as fair.";
    Some(section("seats", "Win rates by seat", how_to_read, html! { (plot) (rest) }))
}

/// The numbers that the summary gives about the seats of a table, and that `seats.csv` lacks.
pub fn figures(results: &Results) -> Vec<Figure> {
    if !results.spec().is_at_a_table() {
        return Vec::new();
    }
    let mut figures = Vec::new();
    if let [only] = results.seats() {
        let seats = only.standings.iter();
        figures
            .extend(seats.map(|seat| Figure::estimate("vs_equal_share", SEAT_NAMES[seat.side], seat.edge)));
    }
    let mut count = |subject: &str, count: usize| {
        figures.extend((count > 0).then(|| Figure::count("settings_with_seats", subject, count as u64)));
    };
    for verdict in Verdict::ALL.into_iter().filter(|&verdict| verdict != Verdict::Balanced) {
        count(verdict.name(), judged_settings_with(results, verdict).len());
    }
    count("withheld", results.spec().points_lacking_skill().len());
    count(Verdict::Balanced.name(), fair_settings(results).len());
    figures
}
