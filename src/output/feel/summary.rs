//! The sentences in the summary of `feel`. They are about all the matchups together.

use super::measures::MEASURES;
use crate::output::answer::{Highlight, NextStep, Note, assumptions};
use crate::output::format::{DRAWS_COUNT_HALF, MARGIN_OF_ERROR, capitalised, command, whole_percent};
use crate::scenario::Document;
use crate::stats::Interval;
use crate::stats::feel::FeelTally;
use crate::study::feel::Feel;
use crate::wording::{counted, listed};

/// An event is called rare if it occurs in less than this share of the games.
const RARE_SHARE: f64 = 0.1;
/// The mean error of the estimated chances above which the figures are called rough.
const POOR_CALIBRATION: f64 = 0.04;
/// The margin of error on comebacks, or on when games are decided, above which the figures are called rough too.
const WIDE_MARGIN: f64 = 0.15;

pub fn warning(feel: &Feel) -> Option<String> {
    let text = "The chances of winning were estimated poorly, so comebacks, lead changes and when a game is decided \
                are only rough.";
    is_rough(feel).then(|| text.to_owned())
}

pub fn headline(feel: &Feel) -> String {
    let Some((comebacks, decided_at)) = course_of_games(feel) else {
        let cause = if pooled(feel).decided > 0 {
            "These games never begin a turn, so there is no telling how they unfold."
        } else {
            "No game had a winner."
        };
        return cause.to_owned();
    };
    if is_rough(feel) {
        return "There were too few games to tell how they unfold.".to_owned();
    }
    let when = words_for(decided_at, |share| match share {
        ..0.4 => "early",
        ..0.75 => "midway",
        _ => "late",
    });
    let how_often = words_for(comebacks, |share| match share {
        ..0.1 => "rare",
        ..0.2 => "occasional",
        _ => "common",
    });
    let games = if feel.matchups.len() > 1 { "On average, games" } else { "Games" };
    format!("{games} are decided {when}, and comebacks are {how_often}.")
}

/// The word for a figure, or the words for both ends of its interval if they differ.
fn words_for(figure: Interval, word: fn(f64) -> &'static str) -> String {
    match [figure.low, figure.high].map(word) {
        [low, high] if low == high => low.to_owned(),
        [low, high] => format!("{low} to {high}"),
    }
}

/// The mean share of comebacks, and the mean point at which games are decided. `None` if either is unknown.
fn course_of_games(feel: &Feel) -> Option<(Interval, Interval)> {
    let [comebacks, _, decided_at, ..] = MEASURES.map(|measure| measure.mean(feel));
    comebacks.zip(decided_at)
}

pub fn details(feel: &Feel) -> Vec<String> {
    let [.., greedy, random] = MEASURES.map(|measure| measure.mean(feel));
    let has_win_rates = greedy.or(random).is_some();
    let whole = pooled(feel);
    let draws = if has_win_rates && whole.decided < whole.games { DRAWS_COUNT_HALF } else { "" };
    let has_figures = MEASURES.iter().any(|measure| measure.mean(feel).is_some());
    has_figures.then(|| format!("{MARGIN_OF_ERROR}{draws}")).into_iter().collect()
}

/// The sum of all the matchups' tallies.
pub fn pooled(feel: &Feel) -> FeelTally {
    FeelTally::sum(feel.matchups.iter().map(|measured| &measured.tally))
}

pub fn highlights(feel: &Feel) -> Vec<Highlight> {
    let whole = pooled(feel);
    let lines = [
        ("Endings", endings(feel, &whole)),
        ("Rare events", rare_events(feel, &whole)),
        ("Limits", feel.expert_note.clone()),
    ];
    lines.into_iter().filter_map(|(label, text)| Some(Highlight::new(label, text?))).collect()
}

fn endings(feel: &Feel, whole: &FeelTally) -> Option<String> {
    let share = |games: u64| whole_percent(games as f64 / whole.games as f64);
    let ending = |&(event, words): &(usize, &str)| match whole.events[event] {
        0 => format!("{words} decides no game"),
        games => format!("{words} decides {} of games", share(games)),
    };
    let mut clauses: Vec<String> = feel.endings.iter().map(ending).collect();
    if whole.decided < whole.games {
        let games = if clauses.is_empty() { " of games" } else { "" };
        clauses.push(format!("{}{games} have no winner", share(whole.games - whole.decided)));
    }
    (whole.decided > 0 && !clauses.is_empty()).then(|| capitalised(&clauses.join("; ")) + ".")
}

fn rare_events(feel: &Feel, whole: &FeelTally) -> Option<String> {
    let events = feel.run.spec.game.events.iter().zip(whole.events.iter().copied()).enumerate();
    let others = events.filter(|(event, _)| feel.endings.iter().all(|(ending, _)| ending != event));
    let rare: Vec<String> = others
        .map(|(_, (name, games))| (name.replace('_', " "), games as f64 / whole.games as f64))
        .filter(|(_, share)| *share < RARE_SHARE)
        .map(|(name, share)| match share {
            0.0 => format!("{name} (never)"),
            _ => format!("{name} (in {} of games)", whole_percent(share)),
        })
        .collect();
    (!rare.is_empty()).then(|| capitalised(&listed(rare, "and", usize::MAX)) + ".")
}

fn worst_calibration(feel: &Feel) -> Option<f64> {
    feel.matchups.iter().filter_map(|measured| measured.tally.calibration_error()).reduce(f64::max)
}

fn is_rough(feel: &Feel) -> bool {
    course_of_games(feel).is_some_and(|(comebacks, decided_at)| {
        comebacks.half_width().max(decided_at.half_width()) > WIDE_MARGIN
            || worst_calibration(feel).is_some_and(|error| error > POOR_CALIBRATION)
    })
}

pub fn next_step(feel: &Feel) -> NextStep {
    let run = &feel.run;
    // `run` would rank a sheet's Combatants instead of dealing them.
    let is_a_set = feel.can_be_rated && Document::is_a_sheet(&run.command[0]);
    let judge = command(if is_a_set { "rate" } else { "run" }, &run.command);
    if pooled(feel).decided == 0 {
        NextStep::run("To see why no game has a winner:", judge)
    } else if course_of_games(feel).is_none() {
        NextStep::advice("Call turn() in your script as each turn begins.")
    } else if let Some(arguments) = run.with_more_games().filter(|_| is_rough(feel)) {
        NextStep::run("Play more games:", command("feel", &[arguments, feel.expertise.flags()].concat()))
    } else if !feel.expertise.is_wanted {
        NextStep::run("To measure real choices and skill too:", command("feel", &run.command))
    } else {
        NextStep::run("To see whether the game is also balanced:", judge)
    }
}

pub fn notes(feel: &Feel) -> Vec<Note> {
    let several = feel.matchups.len() > 1;
    let method = worst_calibration(feel).map(|worst| {
        format!(
            "The chances of winning were learned from {}{}. In fresh games they were wrong by {:.1} points on average{}.",
            counted(feel.run.spec.games, "other game"),
            if several { " of each matchup" } else { "" },
            100.0 * worst,
            if several { ", in the worst matchup" } else { "" },
        )
    });
    method.into_iter().chain([assumptions(&feel.run.spec)]).map(Note::new).collect()
}
