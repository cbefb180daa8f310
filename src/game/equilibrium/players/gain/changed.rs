//! Whom a play has changed. Only their rolls need be weighed, as any other comes to exactly nothing.

use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::table::board::{Stat, Stats};
use crate::game::equilibrium::table::lasting::FOR_GOOD;
use crate::game::equilibrium::table::sets::Fighters;

/// Each set may hold more than it must.
#[derive(Clone, Copy, Default)]
pub struct Changed {
    /// Those whose own rolls have changed, and those against whom rolls have.
    pub rollers: Fighters,
    pub targets: Fighters,
    pub shields: Fighters,
    /// The last turn in which rolls differ, and that in which taunts and hides do; or 0.
    pub rolls_until: u32,
    pub naming_until: u32,
}

impl Changed {
    pub fn by_a_shift(shifted: Fighters, by: &Stats) -> Self {
        Self {
            rollers: shifted.when(by.bear_on_own_rolls()),
            targets: shifted.when(by[Stat::Defense] != 0),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn between(before: Outlook, after: Outlook) -> Self {
        let (was, is) = (before.state, after.state);
        let [rollers, targets, named] = before.reached_otherwise_in(after);
        let naming_differs = !named.is_empty()
            || before.board.standing != after.board.standing && was.lasting.has_taunts()
            || before.setup.has.hides && was.hiding != is.hiding;
        let until = |differs| if differs { FOR_GOOD } else { 0 };
        let mut changed = Self {
            rollers,
            targets,
            shields: Fighters::NONE,
            rolls_until: until(!(rollers | targets).is_empty()),
            naming_until: until(naming_differs),
        };
        was.lasting.unlike(&is.lasting).for_each(|change| {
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
        });
        changed
    }
}
