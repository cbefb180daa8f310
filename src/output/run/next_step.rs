//! The one step that `run` tells a designer to take next. Whatever makes the answer doubtful comes before acting on
//! the answer.

use super::notes::RunNotes;
use super::{first_player, seats};
use crate::output::answer::{NextStep, Note};
use crate::output::format::command;
use crate::results::{Results, Shard};
use crate::scenario::PLAYERS;
use crate::stats::Verdict;
use crate::wording::counted;

pub fn next_step(results: &Results, notes: &RunNotes) -> NextStep {
    let run = &results.run;
    if run.shard != Shard::WHOLE {
        return NextStep::advice("Play the other shards, and join them with `evenhand merge`.");
    }

    if run.is_a_set_to_rate {
        return NextStep::run("To judge every card in dealt games:", command("rate", &run.command[..1]));
    }
    let verdicts = verdicts_in_the_answer(results);
    try_every_player_count(results)
        .filter(|_| !verdicts.contains(&Verdict::Stalled))
        .or_else(|| remove_doubt(&verdicts, notes))
        .unwrap_or_else(|| act_on(&verdicts, results, notes))
}

/// The step for a game that has a range of player counts, where the scenario left it at the fewest.
fn try_every_player_count(results: &Results) -> Option<NextStep> {
    let (run, [fewest, most]) = (&results.run, results.spec().game.player_counts?);
    let is_chosen = !run.scenario["rules"]["players"].is_null()
        || run.spec.axes.iter().any(|axis| axis == PLAYERS || axis == "rules");
    let arguments = run.with_set(&format!("sweep.{PLAYERS}={fewest}..{most}")).filter(|_| !is_chosen)?;
    let players = run.spec.points[0].table.map_or(2, |table| table.players);
    let purpose = format!("That was with {}. To try every player count:", counted(players, "player"));
    Some(NextStep::run(purpose, command("run", &arguments)))
}

/// The step for a run whose answer is about the seats of a table.
fn act_on_the_seats(verdicts: &[Verdict], results: &Results) -> NextStep {
    let spec = results.spec();
    NextStep::advice(if !verdicts.iter().any(|verdict| verdict.is_unbalanced()) {
        "The turn order needs no fix. To compare factions or decks, give each a side in a scenario."
    } else if !seats::fair_settings(results).is_empty() && !seats::only_the_players_vary(spec) {
        "Choose a setting in which every seat is fair, and playtest it."
    } else {
        "Change the rules to help the seats that win least, and run this again."
    })
}

/// The verdicts that the headline rests on.
fn verdicts_in_the_answer(results: &Results) -> Vec<Verdict> {
    match first_player::as_the_answer(results) {
        Some(settings) => settings.iter().map(|setting| setting.verdict).collect(),
        None if seats::are_the_answer(results) => {
            results.seat_standings().map(|(_, seat)| seat.verdict).collect()
        }
        None => Verdict::ALL.into_iter().filter(|&it| results.first_with_verdict(&[it]).is_some()).collect(),
    }
}

/// The step of running the command that a note suggests, if there is such a note.
fn follow(purpose: &str, note: Option<Note>) -> Option<NextStep> {
    Some(NextStep::run(purpose, note?.command?))
}

/// The step that makes a doubtful answer firm. `None` if the answer is firm enough to act on.
fn remove_doubt(verdicts: &[Verdict], notes: &RunNotes) -> Option<NextStep> {
    let has_an_imbalance = verdicts.iter().any(|verdict| verdict.is_unbalanced());
    let is_open = verdicts.contains(&Verdict::Unclear) && !has_an_imbalance;
    let stalls = notes.no_winner().filter(|_| verdicts.contains(&Verdict::Stalled) && !has_an_imbalance);
    let stalls = stalls.map(|games| games.note());
    let is_a_replay = stalls
        .as_ref()
        .and_then(|note| note.command.as_ref())
        .is_some_and(|it| it.starts_with("evenhand replay"));
    follow(
        if is_a_replay {
            "To read a game without a winner:"
        } else {
            "Change the sides, or try a rule that may end more games:"
        },
        stalls,
    )
    .or_else(|| follow("To add some chance:", notes.no_chance()))
    .or_else(|| follow("To let the difference show:", notes.hidden_difference()))
    .or_else(|| follow("To bring the win rates nearer to 50%:", notes.saturation_that_misleads()))
    .or_else(|| is_open.then(|| become_surer(notes))?)
}

fn become_surer(notes: &RunNotes) -> Option<NextStep> {
    match notes.needs_more_training() {
        Some(Note { text, command: None }) => Some(NextStep::advice(text)),
        Some(training) => follow("To be surer, train for longer:", Some(training)),
        None => follow("To be surer, play more games:", notes.imprecise().or_else(|| notes.more_games())),
    }
}

fn act_on(verdicts: &[Verdict], results: &Results, notes: &RunNotes) -> NextStep {
    let run = &results.run;
    let tuning = &run.scenario["tune"];
    if !tuning["side"].is_null() || !tuning.is_null() && run.spec.ask.is_some() {
        return NextStep::run("To search for a change:", command("tune", &run.command));
    }
    if seats::are_the_answer(results) {
        return act_on_the_seats(verdicts, results);
    }
    if !run.spec.has_sides_to_judge() {
        return NextStep::advice("Change the rules so that more games have a winner, and run this again.");
    }
    if first_player::as_the_answer(results).is_some() {
        let change =
            |whom| NextStep::advice(format!("Change the rules to help the {whom}, and run this again."));
        return match [Verdict::Overpowered, Verdict::Underpowered].map(|it| verdicts.contains(&it)) {
            _ if verdicts.len() > 1 && verdicts.contains(&Verdict::Balanced) => {
                NextStep::advice("Choose a setting in which going first is fair, and playtest it.")
            }
            [true, false] => change("second player"),
            [false, true] => change("first player"),
            [true, true] => NextStep::advice("Try settings between the ones that favour each player."),
            [false, false] => {
                NextStep::run("To see how the game feels to play:", command("feel", &run.command))
            }
        };
    }
    follow("To read a game that the exploit won:", notes.exploits())
        .or_else(|| follow("To read a game that your priority list lost:", notes.losing_strategy()))
        .unwrap_or_else(|| {
            let purpose = if run.spec.game.conventions().user_wrote_the_rules {
                "To check that this holds with other strategies:"
            } else {
                "To check that this holds with other strategies and rulings:"
            };
            NextStep::run(purpose, command("cross-check", &run.command))
        })
}
