//! What a matchup's cards call on, so that a game and `gain` can skip the rest.

use super::setup::SideSetup;
use crate::game::equilibrium::cards::effect::{Action, Effect};
use crate::game::equilibrium::cards::{CardKind, Timing};
use crate::game::equilibrium::table::board::Stat;

/// Which parts of the rules a matchup's cards call on. The rest are skipped.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// Anything but fixed teams of bare stat lines.
    pub cards: bool,
    pub plays: bool,
    pub deal: bool,
    /// A play waits for `rolled` or `rerolled`, so the Initial Roll must be made apart from the rerolls.
    pub open_dice: bool,
    pub rerolled_window: bool,
    pub start_window: bool,
    /// Any of those after `wounded`.
    pub late_windows: bool,
    pub auras: bool,
    pub taunts: bool,
    pub hides: bool,
    pub delays: bool,
    /// A house rule or an ability with `must`.
    pub forced_plays: bool,
    pub house_rules: bool,
    /// Some of them hold `always`.
    pub house_auras: bool,
    /// Shields, or health other than the usual.
    pub armour: bool,
}

impl Features {
    pub fn of(sides: &[SideSetup; 2]) -> Self {
        let cards = || sides.iter().flat_map(SideSetup::cards);
        let house_rules = || cards().filter(|card| card.kind == CardKind::HouseRule);
        let waits_for = |timings: &[Timing]| {
            cards().any(|card| card.is_playable() && timings.contains(&card.timing.window()))
        };
        let does = |wanted: fn(&Action) -> bool| cards().flat_map(|card| card.effect.actions()).any(wanted);
        let has = Self {
            cards: true,
            plays: cards().any(|card| card.is_playable()),
            deal: sides.iter().any(|side| side.dealt_supplies().next().is_some()),
            open_dice: waits_for(&[Timing::Rolled, Timing::Rerolled]),
            rerolled_window: waits_for(&[Timing::Rerolled]),
            start_window: waits_for(&[Timing::Start]),
            late_windows: waits_for(&[Timing::Scored, Timing::Dodged, Timing::Fallen, Timing::End]),
            auras: cards().any(|card| card.has_aura()),
            taunts: does(|action| matches!(action, Action::Taunt)),
            hides: does(|action| matches!(action, Action::Hide)),
            delays: cards().any(|card| card.effect.has_delays()),
            forced_plays: cards().any(|card| card.is_forced()),
            house_rules: house_rules().next().is_some(),
            house_auras: house_rules().any(|rule| rule.has_aura()),
            armour: does(|action| matches!(action, Action::Shield | Action::Health(_))),
        };
        Self { cards: has.plays || has.deal || has.auras || has.armour, ..has }
    }
}

/// What a matchup's cards can change besides wounds, the lead and the odds of rolls, which always count.
#[derive(Clone, Copy, Default)]
pub struct Aspects {
    pub morale: bool,
    /// Shields or taunts.
    pub wards: bool,
    pub hands: bool,
    pub silence: bool,
}

impl Aspects {
    pub fn of<'a>(effects: impl Iterator<Item = &'a Effect>) -> Self {
        let mut aspects = Self::default();
        for (effect, action) in
            effects.flat_map(|effect| effect.actions().map(move |action| (effect, action)))
        {
            aspects.hands |= effect.spend > 0;
            match action {
                Action::Health(_) | Action::Heal | Action::Wound | Action::Strike(_) | Action::Revive => {}
                Action::Change(Stat::Morale, _) => aspects.morale = true,
                Action::Change(..) | Action::Lead(_) => {}
                // These are worth what they undo.
                Action::Counter | Action::Dispel => {}
                Action::Shield | Action::Taunt => aspects.wards = true,
                Action::Hide => {}
                Action::Draw(_) | Action::Discard(_) => aspects.hands = true,
                Action::Silence => aspects.silence = true,
            }
        }
        aspects
    }
}
