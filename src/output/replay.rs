//! The output of `evenhand replay`: the transcript of one game, as text or JSON, with the reason for each
//! move.

use serde_json::{Map, Value as Json, json};

use super::format::whole_percent;
use crate::game::Narration;
use crate::playing::{Transcript, TranscriptEntry};
use crate::scenario::{Matchup, RunSpec};
use crate::stats::{MatchupOutcome, MatchupSide};
use crate::strategy::Reason;
use crate::study::replay::Replay;
use crate::wording::{counted, is_bidi_control};

fn strategy<'a>(replay: &Replay<'a>, side: MatchupSide) -> &'a str {
    &replay.spec.strategies_of(replay.matchup)[side].name
}

/// The sentence that says how a game ended. `play` uses it too.
pub fn ending(spec: &RunSpec, matchup: Matchup, outcome: MatchupOutcome, length: u32) -> String {
    let length = counted(length, &spec.game.length_unit);
    match (outcome.winner(), outcome) {
        (Some(side), _) => format!("{} wins after {length}.", spec.names(matchup)[side]),
        (None, MatchupOutcome::Draw) => format!("A draw after {length}."),
        (None, _) => format!("Unfinished after {length}, the limit."),
    }
}

pub fn text(replay: &Replay) -> String {
    let [a, b] = MatchupSide::BOTH
        .map(|side| format!("{} ({})", replay.spec.names(replay.matchup)[side], strategy(replay, side)));
    let mut lines = vec![format!(
        "Game {} of matchup {}, seed {}: {a} against {b}",
        replay.game, replay.matchup_number, replay.spec.seed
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
    if let Transcript { outcome: Ok(outcome), length, .. } = replay.transcript {
        lines.push(format!("\n{}", ending(replay.spec, replay.matchup, outcome, length)));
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
        TranscriptEntry::Move { side, decision, text, reason, expectation } => json!({
            "kind": "move",
            "side": names[*side],
            "decision": decision,
            "text": text,
            "line": reason.as_ref().map(|reason| &reason.line),
            "line_text": reason.as_ref().map(|reason| &reason.text),
            "expected_score": expectation.map(|score| (f64::from(score) * 1e4).round() / 1e4),
        }),
    });
    let outcome = transcript.outcome.as_ref().ok();
    let document = json!({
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
