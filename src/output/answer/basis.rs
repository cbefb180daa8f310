//! What every answer rests on.

use indexmap::IndexSet;

use crate::output::format::capitalised;
use crate::scenario::Outline;
use crate::wording::listed;

pub fn rests_on(outline: &Outline) -> String {
    let has_mistakes = outline.points.iter().flat_map(|point| &point.sides).any(|side| side.mistakes > 0.0);
    format!(
        "{} This rests on our rulings, and on how {} {}{}.",
        game_played(outline),
        players(outline),
        if strategies(outline).len() == 1 { "plays" } else { "play" },
        if has_mistakes { ", with mistakes" } else { "" }
    )
}

/// A sheet may have been written for another game.
pub fn game_played(outline: &Outline) -> String {
    format!("The game played was {}.", capitalised(&outline.game.name))
}

/// The strategies' names, as a list in words.
pub fn players(outline: &Outline) -> String {
    listed(strategies(outline), "and", 5)
}

fn strategies(outline: &Outline) -> IndexSet<&str> {
    outline.strategies_in_play().iter().map(|strategy| strategy.name.as_str()).collect()
}
