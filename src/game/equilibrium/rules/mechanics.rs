//! Which parts of the rules a matchup's cards call on. `Setup` works this out once, so that the turn loop and
//! the `gain` fact can skip whatever no card uses.

use super::setup::SideSetup;
use crate::game::equilibrium::cards::effect::{Action, Effect};
use crate::game::equilibrium::cards::{CardKind, Timing};
use crate::game::equilibrium::table::board::Stat;

/// One flag for each optional part of the rules, set if some card or house rule of the matchup uses it.
#[derive(Clone, Copy, Default)]
pub struct Mechanics {
    /// Whether there is anything beyond fixed teams of bare stat lines.
    pub cards: bool,
    /// Whether any Advantage, ability or house rule can be played.
    pub plays: bool,
    /// Whether a team or a hand is dealt at random.
    pub deal: bool,
    /// Whether a play has the trigger `rolled` or `rerolled`, so that the Initial Roll must be made apart
    /// from the rerolls.
    pub open_dice: bool,
    pub rerolled_window: bool,
    pub start_window: bool,
    /// Whether a play has one of the triggers that come after `wounded`.
    pub late_windows: bool,
    pub auras: bool,
    pub taunts: bool,
    pub hides: bool,
    pub delays: bool,
    /// Whether there is a house rule that is played, or an ability with `must`.
    pub forced_plays: bool,
    pub house_rules: bool,
    /// Whether a house rule has the trigger `always`.
    pub house_auras: bool,
    /// Whether there are shields, or a Combatant with other than the usual health.
    pub armour: bool,
}

impl Mechanics {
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

/// The optional terms of the `gain` fact that a matchup's cards can change. Wounds, the lead and the odds of
/// rolls are always weighed.
#[derive(Clone, Copy, Default)]
pub struct GainTerms {
    /// Whether an effect changes what a Combatant's successes score.
    pub morale: bool,
    /// Whether an effect gives a shield or a taunt.
    pub shields_or_taunts: bool,
    /// Whether an effect draws, discards or spends cards.
    pub hands: bool,
    pub silence: bool,
}

impl GainTerms {
    pub fn of<'a>(effects: impl Iterator<Item = &'a Effect>) -> Self {
        let mut terms = Self::default();
        for (effect, action) in
            effects.flat_map(|effect| effect.actions().map(move |action| (effect, action)))
        {
            terms.hands |= effect.spend > 0;
            match action {
                Action::Health(_) | Action::Heal | Action::Wound | Action::Strike(_) | Action::Revive => {}
                Action::Change(Stat::Morale, _) => terms.morale = true,
                Action::Change(..) | Action::Lead(_) => {}
                // A counter or a dispel changes only what other effects have changed.
                Action::Counter | Action::Dispel => {}
                Action::Shield | Action::Taunt => terms.shields_or_taunts = true,
                Action::Hide => {}
                Action::Draw(_) | Action::Discard(_) => terms.hands = true,
                Action::Silence => terms.silence = true,
            }
        }
        terms
    }
}
