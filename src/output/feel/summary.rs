//! The sentences, table and notes in the summary of `feel`. The sentences average the measures over the
//! matchups, and the table gives them for each one.

use super::measures::{CSV_FILE, MEASURES, Measure};
use crate::output::answer::{Note, TextTable, assumptions};
use crate::output::format::{capitalised, command, shorten_distinctly, whole_percent};
use crate::output::run::sides::varying_values;
use crate::stats::feel::FeelTally;
use crate::study::feel::{Feel, RIVALS};
use crate::wording::{counted, listed, thousands};

const MAX_ROWS: usize = 16;
const LABEL_WIDTH: usize = 44;
/// A way of winning or an event is called rare if it occurs in less than this share of the games.
const RARE_SHARE: f64 = 0.1;
/// The mean error of the expected score above which the figures are called rough.
const POOR_CALIBRATION: f64 = 0.04;

pub fn headline(feel: &Feel) -> String {
    let [comebacks, _, decided_at, ..] = MEASURES.map(|measure| measure.mean(feel));
    let Some((comebacks, decided_at)) = comebacks.zip(decided_at) else {
        let has_a_winner = feel.matchups.iter().any(|measured| measured.tally.decided > 0);
        let cause = if has_a_winner {
            "These games never begin a turn, so there is no telling how they unfold."
        } else {
            "No game had a winner."
        };
        return cause.to_owned();
    };
    if worst_calibration(feel).is_some_and(|error| error > POOR_CALIBRATION) {
        return "There were too few games to tell how they unfold, so take these figures as rough."
            .to_owned();
    }
    let when = match decided_at {
        ..0.4 => "are settled early",
        ..0.75 => "are settled midway",
        _ => "stay open until late",
    };
    let how_often = match comebacks {
        ..0.1 => "rare",
        ..0.2 => "occasional",
        _ => "common",
    };
    let games = if feel.matchups.len() > 1 { "On average, games" } else { "Games" };
    format!("{games} {when}, and comebacks are {how_often}.")
}

pub fn details(feel: &Feel) -> Vec<String> {
    let [comebacks, lead_changes, decided_at, deal_luck, real_choices, greedy, random] =
        MEASURES.map(|measure| measure.mean(feel).map(|mean| measure.unit.show(mean)));
    let sentences = [
        comebacks.zip(lead_changes).map(|(comebacks, changes)| {
            format!("{comebacks} of winners once expected less than ⅓. The favourite changes {changes} times a game.")
        }),
        decided_at.map(|share| format!("The winner is all but sure once {share} of the game has gone by.")),
        deal_luck.map(|share| format!("The deal and the start explain {share} of the outcome.")),
        real_choices.map(|share| format!("{share} of decisions are real choices.")),
        greedy.zip(random).map(|(greedy, random)| {
            format!("An expert scores {greedy} against {}, and {random} against {}.", RIVALS[0], RIVALS[1])
        }),
    ];
    let whole = pooled(feel);
    let sentences = sentences.into_iter().chain([endings(feel, &whole), rare_events(feel, &whole)]);
    sentences.flatten().map(|sentence| capitalised(&sentence)).collect()
}

/// The sum of all the matchups' tallies.
pub fn pooled(feel: &Feel) -> FeelTally {
    FeelTally::sum(feel.matchups.iter().map(|measured| &measured.tally))
}

fn endings(feel: &Feel, whole: &FeelTally) -> Option<String> {
    let share = |games: u64| games as f64 / whole.games as f64;
    let mut clauses: Vec<String> = Vec::new();
    for &(event, words) in feel.endings {
        clauses.push(match share(whole.events[event]) {
            0.0 => format!("{words} decides no game"),
            share @ ..RARE_SHARE => format!("{words} decides only {} of games", whole_percent(share)),
            share => format!("{words} decides {} of games", whole_percent(share)),
        });
    }
    let undecided = whole.games - whole.decided;
    if undecided > 0 {
        clauses.push(format!("{} have no winner", whole_percent(share(undecided))));
    }
    (whole.decided > 0).then(|| format!("{}.", clauses.join("; ")))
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
    (!rare.is_empty())
        .then(|| format!("With these players, hardly in play: {}.", listed(rare, "and", usize::MAX)))
}

/// A label for each matchup: its sides and sweep point, as far as those set it apart from the others.
pub fn labels(feel: &Feel) -> Vec<String> {
    let spec = &feel.run.spec;
    let label = |matchup| {
        let ([a, b], point) = (spec.names(matchup), varying_values(spec, matchup.point));
        let sides = match spec.points[matchup.point].against {
            Some(_) if feel.matchups.len() > 1 => a.to_owned(),
            _ => format!("{a} against {b}"),
        };
        if point.is_empty() { sides } else { format!("{sides}, {point}") }
    };
    feel.matchups.iter().map(|measured| label(measured.matchup)).collect()
}

pub fn table(feel: &Feel) -> TextTable {
    let labels = labels(feel);
    let cut = shorten_distinctly(labels.iter().map(String::as_str), LABEL_WIDTH);
    let measures: Vec<_> = MEASURES.iter().filter(|measure| measure.mean(feel).is_some()).collect();
    // A heading's last word goes under the rest.
    let mut rows = vec![vec![String::new()], vec![String::new()]];
    for measure in &measures {
        let (above, below) = measure.heading.rsplit_once(' ').unwrap_or(("", measure.heading));
        rows[0].push(above.trim_end_matches(" over").to_owned());
        rows[1].push(below.to_owned());
    }
    for (measured, label) in feel.matchups.iter().zip(&labels).take(MAX_ROWS) {
        let cell =
            |measure: &&Measure| (measure.value_of)(measured).map(|figure| measure.unit.show(figure.value));
        let cells = measures
            .iter()
            .map(|measure| cell(measure).unwrap_or_default().replace("under ", "<").replace("over ", ">"));
        rows.push([cut[label.as_str()].clone()].into_iter().chain(cells).collect());
    }
    let rest = feel.matchups.len().saturating_sub(MAX_ROWS);
    let footer = (rest > 0).then(|| format!("… {} more in {CSV_FILE}", thousands(rest)));
    TextTable {
        rows,
        alignment: format!("<{}", ">".repeat(measures.len())),
        footer,
        caption: None,
        ..TextTable::default()
    }
}

fn worst_calibration(feel: &Feel) -> Option<f64> {
    feel.matchups.iter().filter_map(|measured| measured.tally.calibration_error()).reduce(f64::max)
}

pub fn notes(feel: &Feel) -> Vec<Note> {
    let run = &feel.run;
    let mut notes = Vec::new();
    if let Some(worst) = worst_calibration(feel) {
        let (is_poor, points) = (worst > POOR_CALIBRATION, format!("{:.1} points", 100.0 * worst));
        let text = format!(
            "Expected scores were fitted to {}{}. In fresh games they were off by {points} on average{}.{}",
            counted(run.spec.games, "game"),
            if feel.matchups.len() > 1 { " of each matchup" } else { "" },
            if feel.matchups.len() > 1 { " in the worst one" } else { "" },
            if is_poor {
                " That is too far to trust comebacks, lead changes or when a game is settled."
            } else {
                ""
            }
        );
        let arguments = run.with_more_games().filter(|_| is_poor);
        notes.push(Note::with_suggestion(
            text,
            arguments.map(|arguments| command("feel", &[arguments, feel.expertise.flags()].concat())),
        ));
    }
    notes.extend(feel.expert_note.clone().into_iter().chain([assumptions(&run.spec)]).map(Note::new));
    notes
}
