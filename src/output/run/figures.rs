//! The numbers in the summary of `run` that its other CSV files lack. They go into `summary.csv`.

use indexmap::IndexSet;

use super::sides::{self, point_label, profiles, subject};
use super::{cards, difficulty, first_player, grid, pace, picks, pooled, seats};
use crate::output::answer::{Figure, training_figures, write_figures};
use crate::output::choices;
use crate::results::Results;
use crate::stats::{Tally, Verdict};
use crate::study::ResultFile;

/// The files that `run` writes besides those that it shares with `rate`.
pub const FILES: [ResultFile<Results>; 1] = [ResultFile {
    name: "summary.csv",
    write: |results, out| {
        let figures = [
            of_the_games,
            choices::figures,
            of_the_verdicts,
            of_the_settings,
            of_sides_and_cards,
            seats::figures,
            difficulty::figures,
            |results: &Results| training_figures(results.spec()),
        ];
        write_figures(&figures.into_iter().flat_map(|figures| figures(results)).collect::<Vec<_>>(), out)
    },
}];

fn of_the_games(results: &Results) -> Vec<Figure> {
    let (games, lengths) = (results.run.games_played(), pooled::lengths(results));
    let mut figures = vec![
        Figure::count("sides", "", sides::count(results) as u64),
        Figure::count("settings", "", results.points.len() as u64),
        Figure::count("games", "", games),
        Figure::exact("no_winner", "", pooled::sum(results, Tally::undecided) / games as f64),
    ];
    let players: IndexSet<usize> =
        results.spec().points.iter().filter_map(|point| Some(point.table?.players)).collect();
    figures.extend(players.into_iter().map(|players| Figure::count("players", "", players as u64)));
    for (name, percent) in [("length_p50", 50), ("length_p90", 90)] {
        figures.extend(lengths.percentile(percent).map(|length| Figure::count(name, "", length.into())));
    }
    let first_player = first_player::overall_win_rate(results);
    figures.extend(first_player.map(|win_rate| Figure::estimate("first_player_win_rate", "", win_rate)));
    figures
}

fn of_the_verdicts(results: &Results) -> Vec<Figure> {
    let (tolerance, profiles) = (results.spec().judging.margin, profiles(results));
    let mut figures = vec![Figure::exact("tolerance", "", tolerance)];
    let mut count = |name, subject: &str, count: usize| {
        figures.extend((count > 0).then(|| Figure::count(name, subject, count as u64)));
    };
    let subject = subject(results, &profiles);
    for verdict in Verdict::ALL.map(Some).into_iter().chain([None]) {
        let name = verdict.map_or("depends", Verdict::name);
        count("sides_with_verdict", name, profiles.iter().filter(|side| side.verdict() == verdict).count());
        let standings = subject.iter().flat_map(|subject| &subject.standings);
        count("settings_with_verdict", name, standings.filter(|(_, it)| Some(it.verdict) == verdict).count());
    }
    figures.extend(target_figures(results));
    if let Some(side) = subject {
        figures.push(Figure::exact("no_winner", side.name, 1.0 - side.standings[0].1.decided));
    }
    figures
}

/// The figures that a summary gives for each setting.
fn of_the_settings(results: &Results) -> Vec<Figure> {
    let mut figures = Vec::new();
    for (point, setting) in first_player::as_the_answer(results).into_iter().flatten().enumerate() {
        let label = point_label(results, point);
        figures.push(Figure::estimate("first_player_win_rate_in_setting", &label, setting.win_rate));
    }
    for (point, length) in pace::mean_lengths(results).into_iter().flatten().enumerate() {
        figures.push(Figure::estimate("length_mean", &point_label(results, point), length));
    }
    figures
}

fn of_sides_and_cards(results: &Results) -> Vec<Figure> {
    let spec = results.spec();
    let name = |side: usize| &spec.points[0].sides[side].name;
    let mut figures = Vec::new();
    for ([side, opponent], win_rate) in grid::win_rates(results).into_iter().flatten() {
        let matchup = format!("{} against {}", name(side), name(opponent));
        figures.push(Figure::estimate("win_rate", &matchup, win_rate));
    }
    if let Some((side, closest)) = picks::leader(results) {
        figures.push(Figure::exact("lowest_win_rate", name(side), closest.value));
    }
    for (card, gain) in cards::Extremes::of(results).into_iter().flat_map(|it| [it.best, it.worst]) {
        figures.push(Figure::estimate("gain", card, gain));
    }
    figures
}

/// The lowest and the highest win rate that count as balanced.
pub fn target_figures(results: &Results) -> [Figure; 2] {
    let asked = results.spec().asked_side();
    let baseline = match results.standings().find(|(_, name, _)| asked.is_none_or(|asked| asked == *name)) {
        Some((.., standing)) if !results.are_sides_identical() => standing.par,
        _ => 1.0 / results.spec().points[0].judged_seats().max(2) as f64,
    };
    let [low, high] = sides::target(results, baseline);
    [Figure::exact("target_low", "", low), Figure::exact("target_high", "", high)]
}
