//! What shields, taunts and hides are worth.

use super::stakes::{LATER_TURNS, RollStage, Stakes};
use crate::game::Seat;
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};

/// More shields than this on one Combatant are taken never to be needed.
const MOST_SHIELDS: usize = 6;

impl Stakes<'_> {
    /// This turn and the next few, each with its number, its weight and its stage.
    fn turns(&self) -> impl Iterator<Item = (u32, f64, RollStage)> {
        let turn = self.outlook.state.turn;
        let later = (turn + 1..).zip(LATER_TURNS).map(|(turn, weight)| (turn, weight, RollStage::Undeclared));
        [(turn, 1.0, self.stage)].into_iter().chain(later)
    }

    /// Only those of `differing` are weighed.
    pub fn of_shields(&self, after: Outlook, differing: Fighters) -> f64 {
        let before = self.outlook;
        (differing & before.board.standing & after.board.standing)
            .iter()
            .map(|it| self.toward_me(it.seat(), self.warded_off(it, after) - self.warded_off(it, before)))
            .sum()
    }

    /// The worth of the wounds that the shields which `target` has in `shielded` can be expected to cancel.
    fn warded_off(&self, target: Fighter, shielded: Outlook) -> f64 {
        // The chance that so many shields are spent.
        let (mut spent, mut worth) = ([0.0; MOST_SHIELDS + 1], 0.0);
        spent[0] = 1.0;
        for (turn, weight, stage) in self.turns() {
            let shields = shielded.state.lasting.shields_in(turn, target);
            if shields == 0 {
                break;
            }
            let board = self.outlook.state.lasting.board_in(turn, self.outlook.board);
            let outlook = Outlook { board: &board, ..self.outlook };
            let battles = match stage {
                RollStage::Undeclared => board.standing.battles(),
                RollStage::Declared | RollStage::Rolled => outlook.state.battles(),
                RollStage::Resolved => continue,
            };
            for roll in battles.involving(Fighters::only(target)).rolls_of(target.seat().other()) {
                let throw = stage.throw(outlook, roll);
                let chance = stage.chance_of_being_made(outlook, roll) * throw.odds();
                if chance == 0.0 {
                    continue;
                }
                let success = self.of_a_success(roll, &throw);
                for count in (0..shields.min(MOST_SHIELDS)).rev() {
                    let cancelled = spent[count] * chance;
                    spent[count] -= cancelled;
                    spent[count + 1] += cancelled;
                    worth += weight * cancelled * success;
                }
            }
        }
        worth
    }

    /// A taunt or a hide is worth what each enemy loses by not having the battle that suits it best.
    pub fn of_taunts(&self, after: Outlook, last_turn: u32) -> f64 {
        let (before, mut worth) = (self.outlook, 0.0);
        let turns = self.turns().take_while(|&(turn, ..)| turn <= last_turn);
        for (turn, weight, _) in turns.filter(|(.., stage)| *stage == RollStage::Undeclared) {
            let board = before.state.lasting.board_in(turn, before.board);
            let board_after = after.state.lasting.board_in(turn, after.board);
            let (before, after) =
                (Outlook { board: &board, ..self.outlook }, Outlook { board: &board_after, ..after });
            let present = board.standing & board_after.standing;
            for seat in Seat::BOTH {
                let [were_open, are_open] = [before, after].map(|it| it.nameable_in(turn, seat) & present);
                if were_open == are_open {
                    continue;
                }
                for chooser in present.of(seat).iter() {
                    let [was, is] = self.of_the_best_battles(before, chooser, [were_open, are_open]);
                    worth += weight * self.toward_me(seat, is - was);
                }
            }
        }
        worth
    }

    /// Among each set of targets. Never below 0, since a Combatant may hold.
    fn of_the_best_battles(&self, outlook: Outlook, roller: Fighter, targets: [Fighters; 2]) -> [f64; 2] {
        let of_roll = |roll: Roll| {
            let throw = outlook.throw(roll);
            throw.odds() * self.of_a_success(roll, &throw)
        };
        let of_battle = |roll: Roll| {
            of_roll(roll) - if outlook.setup.rules.one_way { 0.0 } else { of_roll(roll.answer()) }
        };
        (targets[0] | targets[1]).iter().fold([0.0; 2], |best, target| {
            let worth = of_battle(Roll { roller, target });
            [0, 1].map(|set| if targets[set].contains(target) { best[set].max(worth) } else { best[set] })
        })
    }
}
