//! The output of `evenhand replay`: the transcript of one game, as text or JSON, with the reason for each
//! move.

use serde_json::{Map, Value as Json, json};

use super::format::whole_percent;
use crate::game::Narration;
use crate::playing::{Ending, TranscriptEntry};
use crate::scenario::{Matchup, RunSpec};
use crate::stats::{MatchupOutcome, MatchupSide};
use crate::strategy::Reason;
use crate::study::replay::Replay;
use crate::wording::{counted, is_bidi_control, listed};

fn strategy<'a>(replay: &Replay<'a>, side: MatchupSide) -> &'a str {
    &replay.spec.strategies_of(replay.matchup)[side].name
}

/// The sentence that says how a game ended. `play` uses it too.
pub fn ending(spec: &RunSpec, matchup: Matchup, ending: &Ending) -> String {
    let length = counted(ending.length, &spec.game.length_unit);
    let Some(side) = ending.outcome.winner() else {
        return match ending.outcome {
            MatchupOutcome::Draw => format!("A draw after {length}."),
            _ => format!("Unfinished after {length}, the limit."),
        };
    };
    match &ending.table {
        None => format!("{} wins after {length}.", spec.names(matchup)[side]),
        Some(_) if spec.is_cooperative() => {
            format!("The game is {} after {length}.", if side == MatchupSide::A { "won" } else { "lost" })
        }
        Some(table) => {
            let winners = listed(table.winners.iter().map(|&place| &table.players[place]), "and", usize::MAX);
            format!(
                "{winners} {} after {length}.",
                if table.winners.len() == 1 { "wins" } else { "share the win" }
            )
        }
    }
}

/// Who plays, as in `red (expert) against blue (random)`.
fn players(replay: &Replay) -> String {
    let (spec, matchup) = (replay.spec, replay.matchup);
    let [a, b] =
        MatchupSide::BOTH.map(|side| format!("{} ({})", spec.names(matchup)[side], strategy(replay, side)));
    match spec.points[matchup.point].table {
        Some(table) if table.is_cooperative => format!("{a}, with {}", counted(table.players, "player")),
        Some(table) => {
            let seat = replay.transcript.place_of_side_a + 1;
            let others = if matchup.sides[0] == matchup.sides[1] { "the field" } else { &b };
            format!("{a} in seat {seat} of {}, against {others}", table.players)
        }
        None => format!("{a} against {b}"),
    }
}

pub fn text(replay: &Replay) -> String {
    let mut lines = vec![format!(
        "Game {} of matchup {}, seed {}: {}",
        replay.game,
        replay.matchup_number,
        replay.spec.seed,
        players(replay)
    )];
    lines.extend(Some(replay.spec.describe_point(replay.matchup.point)).filter(|point| !point.is_empty()));
    lines.push(String::new());
    lines.extend_from_slice(&replay.transcript.opening);
    lines.extend(replay.transcript.entries.iter().map(|entry| match entry {
        TranscriptEntry::Narration(narration) => super::play::narration(narration),
        TranscriptEntry::Move { text, reason: None, .. } => format!("  {text:<50}  [only move]"),
        TranscriptEntry::Move { text, reason: Some(reason), expectation, .. } => {
            let expects = expectation.map(|score| format!("; expects {}", whole_percent(score.into())));
            format!("  {text:<50}  [{}{}]", describe(reason), expects.unwrap_or_default())
        }
    }));
    if let Ok(end) = &replay.transcript.ending {
        lines.push(format!("\n{}", ending(replay.spec, replay.matchup, end)));
    }
    lines.join("\n")
}

pub fn json(replay: &Replay) -> String {
    let transcript = &replay.transcript;
    let names = replay.spec.names(replay.matchup);
    let events = |side: MatchupSide| -> Map<String, Json> {
        replay
            .spec
            .game
            .events
            .iter()
            .cloned()
            .zip(transcript.events[side].iter().map(|&count| count.into()))
            .collect()
    };
    let steps = transcript.entries.iter().map(|entry| match entry {
        TranscriptEntry::Narration(Narration::Heading(text)) => json!({ "kind": "heading", "text": text }),
        TranscriptEntry::Narration(Narration::Line(text)) => {
            json!({ "kind": "event", "text": text })
        }
        TranscriptEntry::Move { side, place, decision, text, reason, expectation } => json!({
            "kind": "move",
            "side": side,
            "seat": place + 1,
            "decision": decision,
            "text": text,
            "line": reason.as_ref().map(|reason| &reason.line),
            "line_text": reason.as_ref().map(|reason| &reason.text),
            "expected_score": expectation.map(|score| (f64::from(score) * 1e4).round() / 1e4),
        }),
    });
    let end = transcript.ending.as_ref().ok();
    let outcome = end.map(|end| end.outcome);
    let mut document = json!({
        "matchup": replay.matchup_number,
        "game": replay.game,
        "seed": replay.spec.seed,
        "a": names[MatchupSide::A],
        "b": names[MatchupSide::B],
        "starter": transcript.starter.letter(),
        "outcome": outcome.map(|outcome| outcome.name()),
        "winner": outcome.and_then(|outcome| outcome.winner()).map(|side| names[side]),
        "length": transcript.length,
        "events": { "a": events(MatchupSide::A), "b": events(MatchupSide::B) },
        "setup": transcript.opening,
        "steps": steps.collect::<Vec<_>>(),
    });
    if let Some(table) = end.and_then(|end| end.table.as_ref()) {
        document["winner"] = match table.winners[..] {
            [place] => json!(table.sides[place]),
            _ => Json::Null,
        };
        document["a_seat"] = json!(table.place_of_side_a + 1);
        document["a_score"] = json!(table.score_of_side_a);
        document["seats"] = json!(table.sides);
        document["winners"] = table.winners.iter().map(|place| place + 1).collect();
    }
    // Escape Unicode direction marks, so that they stay in the names but cannot reorder a terminal's text.
    let escaped = |c: char| if is_bidi_control(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    format!("{document:#}").chars().map(escaped).collect()
}

/// Why a move was chosen, such as the number and text of a priority list's line.
fn describe(reason: &Reason) -> String {
    match reason.line.as_str() {
        Reason::WHOLE_STRATEGY | Reason::DIFFERS => reason.text.clone(),
        line if reason.is_written_line() => format!("line {line}: {}", reason.text),
        line => format!("{line}: {}", reason.text),
    }
}
