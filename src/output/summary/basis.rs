//! What every answer rests on, and the command that puts that to the test.

use indexmap::IndexSet;

use super::notes::Note;
use crate::output::format::command_line;
use crate::results::Results;
use crate::scenario::Outline;
use crate::wording::listed;

pub fn basis(results: &Results) -> Note {
    let arguments = results.run.command.iter().map(String::as_str);
    Note {
        text: rests_on(results.outline()),
        command: Some(command_line(["cross-check"].into_iter().chain(arguments))),
    }
}

pub fn rests_on(outline: &Outline) -> String {
    let sides = || outline.points.iter().flat_map(|point| &point.sides);
    let strategies: IndexSet<&str> =
        sides().map(|side| outline.strategies[side.strategy].name.as_str()).collect();
    format!(
        "This rests on our rulings, and on how {} {}{}.",
        listed(&strategies, "and", 5),
        if strategies.len() == 1 { "plays" } else { "play" },
        if sides().any(|side| side.mistakes > 0.0) { ", with mistakes" } else { "" }
    )
}
