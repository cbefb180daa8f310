//! What a matchup's cards call on, so that a game and `gain` can skip the rest.

use super::setup::SideSetup;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::cards::effect::Action;
use crate::game::equilibrium::table::board::Stat;

/// Which parts of the rules a matchup's cards call on. The rest are skipped.
#[derive(Clone, Copy)]
pub struct Features {
    pub plays: bool,
    pub deal: bool,
    /// A play waits for `rolled` or `rerolled`, so the Initial Roll must be made apart from the rerolls.
    pub open_dice: bool,
    pub rerolled_window: bool,
    /// Any of those after `wounded`.
    pub late_windows: bool,
    pub auras: bool,
    pub taunts: bool,
    /// Shields, or health other than the usual.
    pub armour: bool,
}

impl Features {
    pub fn of(sides: &[SideSetup; 2]) -> Self {
        let cards = || sides.iter().flat_map(SideSetup::cards);
        let waits_for =
            |timings: &[Timing]| cards().any(|card| card.is_playable() && timings.contains(&card.timing));
        let does = |wanted: fn(&Action) -> bool| cards().flat_map(|card| card.effect.actions()).any(wanted);
        Self {
            plays: cards().any(|card| card.is_playable()),
            deal: sides.iter().any(|side| side.dealt_supplies().next().is_some()),
            open_dice: waits_for(&[Timing::Rolled, Timing::Rerolled]),
            rerolled_window: waits_for(&[Timing::Rerolled]),
            late_windows: waits_for(&[Timing::Scored, Timing::Dodged, Timing::Fallen, Timing::End]),
            auras: cards().any(|card| card.has_aura()),
            taunts: does(|action| matches!(action, Action::Taunt)),
            armour: does(|action| matches!(action, Action::Shield | Action::Health(_))),
        }
    }
}

/// What a matchup's cards can change besides wounds, the lead and the odds of rolls, which always count.
#[derive(Clone, Copy, Default)]
pub struct Aspects {
    pub morale: bool,
    pub shields: bool,
    pub taunts: bool,
    pub hands: bool,
    pub silence: bool,
}

impl Aspects {
    pub fn of<'a>(actions: impl Iterator<Item = &'a Action>) -> Self {
        let mut aspects = Self::default();
        for action in actions {
            match action {
                Action::Health(_) | Action::Heal | Action::Wound | Action::Strike(_) | Action::Revive => {}
                Action::Change(Stat::Morale, _) => aspects.morale = true,
                Action::Change(..) | Action::Lead(_) => {}
                // These are worth what they undo.
                Action::Counter | Action::Dispel => {}
                Action::Shield => aspects.shields = true,
                Action::Taunt => aspects.taunts = true,
                Action::Draw(_) | Action::Discard(_) => aspects.hands = true,
                Action::Silence => aspects.silence = true,
            }
        }
        aspects
    }
}
