//! One game, as text and as JSON.

use serde_json::{Map, Value as Json, json};

use crate::game::{Narration, Outcome, Seat};
use crate::playing::{Entry, Transcript};
use crate::scenario::{Matchup, Outline};
use crate::strategy::Reason;
use crate::wording::counted;

pub struct Replay<'a> {
    pub outline: &'a Outline,
    pub matchup: Matchup,
    pub matchup_number: usize,
    pub game: u64,
    pub transcript: Transcript,
}

impl Replay<'_> {
    fn strategy(&self, seat: Seat) -> &str {
        let side = &self.outline.points[self.matchup.point].sides[self.matchup.sides[seat]];
        &self.outline.strategies[side.strategy].name
    }

    fn ending(&self) -> String {
        let length = counted(self.transcript.length, &self.outline.game.length_unit);
        match (self.transcript.outcome.winner(), self.transcript.outcome) {
            (Some(seat), _) => format!("{} wins after {length}.", self.outline.names(self.matchup)[seat]),
            (None, Outcome::Draw) => format!("A draw after {length}."),
            (None, _) => format!("Unfinished after {length}, the limit."),
        }
    }

    pub fn text(&self) -> String {
        let [a, b] = Seat::BOTH
            .map(|seat| format!("{} ({})", self.outline.names(self.matchup)[seat], self.strategy(seat)));
        let mut lines = vec![format!(
            "Game {} of matchup {}, seed {}: {a} against {b}",
            self.game, self.matchup_number, self.outline.seed
        )];
        lines.extend(Some(self.outline.describe_point(self.matchup.point)).filter(|point| !point.is_empty()));
        lines.push(String::new());
        lines.extend_from_slice(&self.transcript.opening);
        lines.extend(self.transcript.entries.iter().map(|entry| match entry {
            Entry::Narration(Narration::Heading(heading)) => format!("\n{heading}"),
            Entry::Narration(Narration::Line(text)) => format!("    {}", text.replace('\n', "\n    ")),
            Entry::Move { text, reason: None, .. } => format!("  {text:<50}  [only move]"),
            Entry::Move { text, reason: Some(reason), .. } => format!("  {text:<50}  [{}]", describe(reason)),
        }));
        lines.push(format!("\n{}", self.ending()));
        lines.join("\n")
    }

    pub fn json(&self) -> String {
        let (transcript, names) = (&self.transcript, self.outline.names(self.matchup));
        let events = |seat: Seat| -> Map<String, Json> {
            self.outline
                .game
                .events
                .iter()
                .cloned()
                .zip(transcript.events[seat].iter().map(|&count| count.into()))
                .collect()
        };
        let steps = transcript.entries.iter().map(|entry| match entry {
            Entry::Narration(Narration::Heading(text)) => json!({ "kind": "heading", "text": text }),
            Entry::Narration(Narration::Line(text)) => json!({ "kind": "event", "text": text }),
            Entry::Move { seat, decision, text, reason } => json!({
                "kind": "move",
                "side": names[*seat],
                "decision": decision,
                "text": text,
                "line": reason.as_ref().map(|reason| &reason.line),
                "line_text": reason.as_ref().map(|reason| &reason.text),
            }),
        });
        let replay = json!({
            "matchup": self.matchup_number,
            "game": self.game,
            "seed": self.outline.seed,
            "a": names[Seat::A],
            "b": names[Seat::B],
            "starter": transcript.starter.letter(),
            "outcome": transcript.outcome.name(),
            "winner": transcript.outcome.winner().map(|seat| names[seat]),
            "length": transcript.length,
            "events": { "a": events(Seat::A), "b": events(Seat::B) },
            "setup": transcript.opening,
            "steps": steps.collect::<Vec<_>>(),
        });
        format!("{replay:#}")
    }
}

fn describe(reason: &Reason) -> String {
    match reason.line.as_str() {
        Reason::WHOLE => reason.text.clone(),
        line if reason.is_written_line() => format!("line {line}: {}", reason.text),
        line => format!("{line}: {}", reason.text),
    }
}
