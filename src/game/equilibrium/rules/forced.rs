//! The plays that nobody is asked about: house rules, and abilities with `must`.
//!
//! None opens a window of its own or can be answered, and each is played at most once in a go, so they end.

use super::actions::Chance;
use super::plays::Play;
use super::setup::Setup;
use super::state::{Happening, State};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::event;
use crate::game::equilibrium::table::sets::Slots;
use crate::game::{Flow, Move, Seat};

impl State {
    /// Each is checked just before it is played, since an earlier one may have changed the answer.
    #[inline(never)]
    pub fn make_forced_plays(
        &mut self,
        setup: &Setup,
        host: &mut impl Chance,
        seat: Seat,
        timing: Timing,
    ) -> Flow {
        for (position, (number, rule)) in setup.sides[seat].house_rules().enumerate() {
            let play = Play::of_a_house_rule(seat, number);
            let is_used_up = rule.effect.uses == Some(self.house_rule_uses[seat][position]);
            if rule.timing == timing && !is_used_up && play.is_allowed(self.outlook(setup)) {
                self.house_rule_uses[seat][position] += u16::from(rule.effect.uses.is_some());
                self.force(setup, host, play)?;
            }
        }
        for slot in Slots::TEAM.iter().flat_map(|first| [first, first.second_ability()]) {
            if !(self.holdings[seat].forced() & self.ready_for(seat, timing)).contains(slot) {
                continue;
            }
            let outlook = self.outlook(setup);
            let play = Play::new(outlook, seat, Move::new(slot.number() + 1, 0));
            if outlook.is_in_range(seat, play.card(setup)) && play.is_allowed(outlook) {
                host.count(seat, event::ABILITY, 1);
                self.force(setup, host, play)?;
            }
        }
        Ok(())
    }

    fn force(&mut self, setup: &Setup, host: &mut impl Chance, play: Play) -> Flow {
        host.see(setup, self, Happening::Forced(play));
        self.put_on_the_stack(setup, host, play);
        self.resolve_stack(setup, host)
    }
}
