//! The text of `evenhand odds`: a table of the exact chances in a duel between two Equilibrium stat lines.

use super::format::{aligned, command_line, percent};
use crate::game::equilibrium::Duel;
use crate::game::{Outcome, Seat};
use crate::wording::counted;

pub fn table(lines: [&str; 2], duel: &Duel) -> String {
    let row =
        |label: &str, cell: &dyn Fn(Seat) -> String| vec![label.to_owned(), cell(Seat::A), cell(Seat::B)];
    let chance = |outcome: Outcome| percent(duel.outcomes[outcome.duel_index()]);
    let rows = [
        row("exact odds", &|seat| lines[seat].to_owned()),
        row("one roll wounds the other", &|seat| percent(duel.wound[seat])),
        row("wins a duel, one against one", &|seat| chance(Outcome::win_for(seat))),
    ];
    let mut text = aligned(&rows, "<>>");
    text.push(format!(
        "\nBoth attack in every turn. A duel is a draw {} of the time, and lasts {:.1} turns on average.",
        chance(Outcome::Draw),
        duel.mean_turns
    ));
    if duel.outcomes[Outcome::Unfinished.duel_index()] >= 0.0005 {
        text.push(format!(
            "{} of duels are unfinished after {}.",
            chance(Outcome::Unfinished),
            counted(duel.max_turns, "turn")
        ));
    }
    for seat in Seat::BOTH.into_iter().filter(|&seat| duel.wound[seat] == 0.0) {
        text.push(format!(
            "{} can never wound {}: it has too few dice for that defense, whatever its rerolls.",
            lines[seat],
            lines[seat.other()]
        ));
    }
    let run = command_line(["run", "equilibrium", "--side", lines[0], "--side", lines[1]]);
    text.push(format!("Next        To play them as whole teams: {run}"));
    text.join("\n")
}
