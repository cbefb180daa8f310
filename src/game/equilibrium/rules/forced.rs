//! The plays that nobody is asked about: house rules, and abilities with `must`. `plays.rs` makes them when a
//! seat's chance to play begins.
//!
//! A forced play opens no window and can't be answered, and each is made at most once in a window, so they
//! can't loop for ever.

use super::actions::ChanceSource;
use super::plays::Play;
use super::setup::Setup;
use super::state::{Event, State};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::event;
use crate::game::equilibrium::table::sets::Slots;
use crate::game::{Flow, Move, Seat};

impl State {
    /// Plays `seat`'s house rules for `timing`, and then its abilities with `must`. Each is checked just
    /// before it is played, since an earlier one may have changed whether it is allowed.
    #[inline(never)]
    pub fn make_forced_plays(
        &mut self,
        setup: &Setup,
        host: &mut impl ChanceSource,
        seat: Seat,
        timing: Timing,
    ) -> Flow {
        for (position, (number, rule)) in setup.sides[seat].house_rules().enumerate() {
            let play = Play::of_a_house_rule(seat, number);
            let is_used_up = rule.effect.uses == Some(self.house_rule_uses[seat][position]);
            if rule.timing == timing && !is_used_up && play.is_allowed(self.effective_board(setup)) {
                self.house_rule_uses[seat][position] += u16::from(rule.effect.uses.is_some());
                self.force(setup, host, play)?;
            }
        }
        for slot in Slots::TEAM.iter().flat_map(|first| [first, first.second_ability()]) {
            if !(self.holdings[seat].forced() & self.playable_slots(seat, timing)).contains(slot) {
                continue;
            }
            let effective = self.effective_board(setup);
            let play = Play::new(effective, seat, Move::new(slot.number() + 1, 0));
            if effective.is_in_range(seat, play.card(setup)) && play.is_allowed(effective) {
                host.count(seat, event::ABILITY, 1);
                self.force(setup, host, play)?;
            }
        }
        Ok(())
    }

    fn force(&mut self, setup: &Setup, host: &mut impl ChanceSource, play: Play) -> Flow {
        host.observe(setup, self, Event::Forced(play));
        self.put_on_the_stack(setup, host, play);
        self.resolve_stack(setup, host)
    }
}
