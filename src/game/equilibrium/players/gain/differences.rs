//! Finds which Combatants a play has changed, and until which turn.
//!
//! `gain` weighs only the rolls of those Combatants, because any other roll would contribute exactly nothing.

use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::table::board::{Stat, Stats};
use crate::game::equilibrium::table::lasting::FOR_GOOD;
use crate::game::equilibrium::table::sets::Fighters;

/// The Combatants and turns in which two positions may differ. Each set may hold more Combatants than it
/// must.
#[derive(Clone, Copy, Default)]
pub struct Differences {
    /// The Combatants whose own rolls have changed.
    pub rollers: Fighters,
    /// The Combatants whose defense has changed, and with it the rolls against them.
    pub targets: Fighters,
    /// The Combatants whose shields have changed.
    pub shields: Fighters,
    /// The last turn in which any roll differs, or 0 if none does.
    pub rolls_until: u32,
    /// The last turn in which taunts or hides differ, or 0 if none do.
    pub naming_until: u32,
}

impl Differences {
    /// The Combatants affected when `by` is added to the stats of `shifted`. The two turn fields are left at
    /// 0.
    pub fn from_stat_change(shifted: Fighters, by: &Stats) -> Self {
        Self {
            rollers: shifted.when(by.affects_own_rolls()),
            targets: shifted.when(by[Stat::Defense] != 0),
            ..Self::default()
        }
    }

    /// Compares the positions without and with a play.
    #[inline(always)]
    pub fn between(before: EffectiveBoard, after: EffectiveBoard) -> Self {
        let (state_before, state_after) = (before.state, after.state);
        let [rollers, targets, named] = before.aura_differences(after);
        let naming_differs = !named.is_empty()
            || before.board.standing != after.board.standing && state_before.lasting.has_taunts()
            || before.setup.has.hides && state_before.hiding != state_after.hiding;
        let until = |differs| if differs { FOR_GOOD } else { 0 };
        let mut changed = Self {
            rollers,
            targets,
            shields: Fighters::NONE,
            rolls_until: until(!(rollers | targets).is_empty()),
            naming_until: until(naming_differs),
        };
        for change in state_before.lasting.differing_changes(&state_after.lasting) {
            let only = Fighters::only(change.fighter);
            match change.stat {
                Stat::Shields => changed.shields |= only,
                Stat::Taunts => changed.naming_until = changed.naming_until.max(change.last_turn),
                stat => {
                    changed.targets |= only.when(stat == Stat::Defense);
                    changed.rollers |= only.when(stat != Stat::Defense);
                    changed.rolls_until = changed.rolls_until.max(change.last_turn);
                }
            }
        }
        changed
    }
}
