//! The part of `gain` that comes from shields, taunts and hides.
//!
//! [`Stakes::total_gain`] adds these values for a play that changes any of them.

use super::stakes::{LATER_TURN_WEIGHTS, RollStage, Stakes};
use crate::game::Seat;
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};

/// Shields beyond this many on one Combatant are assumed never to be needed.
const MAX_SHIELDS: usize = 6;

impl Stakes<'_> {
    /// This turn and the next few, each with its number, its weight and its stage.
    fn weighted_turns(&self) -> impl Iterator<Item = (u32, f64, RollStage)> {
        let turn = self.effective.state.turn;
        let later =
            (turn + 1..).zip(LATER_TURN_WEIGHTS).map(|(turn, weight)| (turn, weight, RollStage::Undeclared));
        [(turn, 1.0, self.stage)].into_iter().chain(later)
    }

    /// The value of the changes to shields. Only the Combatants in `differing` are weighed.
    pub fn shields_gain(&self, after: EffectiveBoard, differing: Fighters) -> f64 {
        let before = self.effective;
        (differing & before.board.standing & after.board.standing)
            .iter()
            .map(|fighter| {
                self.for_own_side(
                    fighter.seat(),
                    self.shields_value(fighter, after) - self.shields_value(fighter, before),
                )
            })
            .sum()
    }

    /// The value of the wounds that `target`'s shields can be expected to cancel, with the shields that it
    /// has in the position `shielded`.
    fn shields_value(&self, target: Fighter, shielded: EffectiveBoard) -> f64 {
        // `spent[n]` is the probability that exactly `n` shields have been spent so far.
        let mut spent = [0.0; MAX_SHIELDS + 1];
        let mut value = 0.0;
        spent[0] = 1.0;
        for (turn, weight, stage) in self.weighted_turns() {
            let shields = shielded.state.lasting.shields_in(turn, target);
            if shields == 0 {
                break;
            }
            let board = self.effective.state.lasting.board_in(turn, self.effective.board);
            let effective = EffectiveBoard { board: &board, ..self.effective };
            let battles = match stage {
                RollStage::Undeclared => board.standing.battles(),
                RollStage::Declared | RollStage::Rolled => effective.state.battles(),
                RollStage::Resolved => continue,
            };
            for roll in battles.involving(Fighters::only(target)).rolls_of(target.seat().other()) {
                let throw = stage.throw(effective, roll);
                let chance = stage.chance_of_being_made(effective, roll) * throw.odds();
                if chance == 0.0 {
                    continue;
                }
                let success = self.success_value(roll, &throw);
                for count in (0..shields.min(MAX_SHIELDS)).rev() {
                    let cancelled = spent[count] * chance;
                    spent[count] -= cancelled;
                    spent[count + 1] += cancelled;
                    value += weight * cancelled * success;
                }
            }
        }
        value
    }

    /// The value of the changes to taunts and hides, up to `last_turn`. Each is worth what every enemy loses
    /// by not having the battle that suits it best.
    pub fn taunts_and_hides_gain(&self, after: EffectiveBoard, last_turn: u32) -> f64 {
        let before = self.effective;
        let mut value = 0.0;
        let turns = self.weighted_turns().take_while(|&(turn, ..)| turn <= last_turn);
        for (turn, weight, _) in turns.filter(|(.., stage)| *stage == RollStage::Undeclared) {
            let board = before.state.lasting.board_in(turn, before.board);
            let board_after = after.state.lasting.board_in(turn, after.board);
            let (before, after) = (
                EffectiveBoard { board: &board, ..self.effective },
                EffectiveBoard { board: &board_after, ..after },
            );
            let present = board.standing & board_after.standing;
            for seat in Seat::BOTH {
                let [were_open, are_open] =
                    [before, after].map(|position| position.nameable_in(turn, seat) & present);
                if were_open == are_open {
                    continue;
                }
                for chooser in present.of(seat).iter() {
                    let [best_before, best_after] =
                        self.best_battle_values(before, chooser, [were_open, are_open]);
                    value += weight * self.for_own_side(seat, best_after - best_before);
                }
            }
        }
        value
    }

    /// The value to `roller` of its best battle among each of the two sets of targets. Neither is below 0,
    /// since a Combatant may hold.
    fn best_battle_values(
        &self,
        effective: EffectiveBoard,
        roller: Fighter,
        targets: [Fighters; 2],
    ) -> [f64; 2] {
        let roll_value = |roll: Roll| {
            let throw = effective.throw(roll);
            throw.odds() * self.success_value(roll, &throw)
        };
        let battle_value = |roll: Roll| {
            roll_value(roll) - if effective.setup.rules.one_way { 0.0 } else { roll_value(roll.opposite()) }
        };
        (targets[0] | targets[1]).iter().fold([0.0; 2], |best, target| {
            let value = battle_value(Roll { roller, target });
            [0, 1].map(|set| if targets[set].contains(target) { best[set].max(value) } else { best[set] })
        })
    }
}
