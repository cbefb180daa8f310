//! The exact result of a duel between two bare Combatants that both attack in every turn. The `odds` command
//! prints it. No game is sampled: the duel is a small Markov chain.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::table::board::{Board, HEALTH, Stat, Stats};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::Fighter;
use crate::game::{GameConfig, Outcome, Seat};
use crate::input::Node;

/// The exact statistics of a duel.
pub struct Duel {
    /// For each seat, the chance that one of its rolls wounds the other.
    pub wound: [f64; 2],
    /// The chance of each [`Outcome`], at its `duel_index`.
    pub outcomes: [f64; 4],
    pub mean_turns: f64,
    /// The turn limit under which the figures were computed.
    pub max_turns: u32,
}

/// Computes a duel between two stat lines such as `4/2/1`, under a `[rules]` table. It carries the
/// probability of each combination of wounds and lead forward, turn by turn.
pub fn exact_duel(stat_lines: [&str; 2], rules: &Node) -> Result<Duel> {
    let rules = Equilibrium.read_rules(rules)?;
    let fighters = Seat::BOTH.map(|seat| Fighter::new(seat, 0));
    let mut start = Board::default();
    for (fighter, line) in fighters.into_iter().zip(stat_lines) {
        let card = Card::from_stat_line(line).ok_or_else(|| {
            Error::new(format!("`{line}` is not a stat line"))
                .help("write attack/defense/rerolls and any morale, as in 4/2/1 or \"5/1/0 -3\"")
        })??;
        // Alone on its side, a Combatant is of the alignment that its morale favours.
        start.field(fighter, Stats::printed(card.stats, card.morale.abs()), HEALTH);
    }
    let wound = Seat::BOTH
        .map(|seat| Throw::new(&rules, &start[fighters[seat]], &start[fighters[seat.other()]]).odds());

    let mut duel = Duel { wound, outcomes: [0.0; 4], mean_turns: 0.0, max_turns: rules.max_turns };
    let mut ongoing = BTreeMap::from([((start.wounded, 0), (start, 1.0))]);
    for _ in 0..rules.max_turns {
        for (board, chance) in std::mem::take(&mut ongoing).into_values() {
            duel.mean_turns += chance;
            for successes in [[false, false], [false, true], [true, false], [true, true]] {
                let (mut board, mut chance) = (board, chance);
                for seat in Seat::BOTH {
                    chance *= if successes[seat] { wound[seat] } else { 1.0 - wound[seat] };
                    if successes[seat] {
                        board.wound(fighters[seat.other()]);
                        board.score(seat, board[fighters[seat]][Stat::Morale]);
                    }
                }
                if let Some(outcome) = board.outcome(&rules) {
                    duel.outcomes[outcome.duel_index()] += chance;
                } else if chance > 1e-30 {
                    if rules.wounds_heal {
                        board.heal_everyone();
                    }
                    ongoing.entry((board.wounded, board.lead(Seat::A))).or_insert((board, 0.0)).1 += chance;
                }
            }
        }
    }
    duel.outcomes[Outcome::Unfinished.duel_index()] =
        ongoing.values().fold(0.0, |sum, (_, chance)| sum + chance);
    Ok(duel)
}
