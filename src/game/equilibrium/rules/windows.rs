//! Preparation and the windows, which are the moments of a turn at which cards with a trigger can be played.
//! This file decides which seats may play in each, with which cards, and which step follows. `turn.rs` opens
//! them, and `plays.rs` asks for the plays.

use super::mechanics::Mechanics;
use super::setup::Setup;
use super::state::{State, Step};
use crate::game::Seat;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::sets::{Fighters, Slots};

impl State {
    /// Queues the given seats to make plays at `timing`. If neither holds anything for it, moves on to the
    /// next step.
    #[inline(always)]
    fn open(&mut self, has: &Mechanics, timing: Timing, [first, second]: [Option<Seat>; 2]) {
        self.step = step_after(has, timing);
        if has.plays {
            let is_able = |seat: &Seat| !self.holdings[*seat].unspent_for(timing).is_empty();
            // While the first seat plays, the second stays queued even if it holds nothing for this window.
            // Otherwise the queue would reveal something about its hidden hand.
            self.queue = if first.is_some_and(|seat| is_able(&seat)) {
                [first, second]
            } else {
                [second.filter(is_able), None]
            };
            if self.queue[0].is_some() {
                self.step = Step::Plays(timing);
            }
        }
    }

    #[inline(always)]
    pub fn open_start(&mut self, has: &Mechanics) {
        self.step = Step::Preparation;
        if has.start_window {
            self.open_window(has, Timing::Start, |_| true);
        }
    }

    #[inline(always)]
    pub fn open_preparation(&mut self, setup: &Setup, has: &Mechanics) {
        let other = setup.rules.both_prepare.then_some(self.owner.other());
        self.open(has, Timing::Preparation, [Some(self.owner), other]);
    }

    /// Opens a window for the seats that `opens_for` accepts. The seat that does not own the turn plays
    /// first.
    #[inline(always)]
    pub fn open_window(&mut self, has: &Mechanics, timing: Timing, opens_for: impl Fn(Seat) -> bool) {
        let in_order = [self.owner.other(), self.owner];
        self.open(has, timing, in_order.map(|seat| opens_for(seat).then_some(seat)));
    }

    /// Opens a window for both seats, if there is a battle.
    #[inline(always)]
    pub fn open_in_battle(&mut self, has: &Mechanics, timing: Timing) {
        let is_any_battle = !self.battles().is_empty();
        self.open_window(has, timing, |_| is_any_battle);
    }

    /// Opens one of the windows after `wounded`, for each seat with a Combatant that meets its trigger.
    pub fn open_late_window(&mut self, has: &Mechanics, timing: Timing) {
        if timing == Timing::Fallen {
            self.aftermath.fell = std::mem::take(&mut self.fallen);
        }
        let cause = self.triggered_by(timing);
        self.open_window(has, timing, |seat| !cause.of(seat).is_empty());
    }

    pub fn close_window(&mut self, has: &Mechanics, timing: Timing) {
        self.step = step_after(has, timing);
    }

    /// The slots that `seat` could play in a window: its cards in hand with that trigger, and the unused
    /// abilities whose owners meet it.
    #[inline(always)]
    pub fn playable_slots(&self, seat: Seat, timing: Timing) -> Slots {
        let holding = &self.holdings[seat];
        let standing = self.board.standing;
        let present = if timing == Timing::Fallen { !standing } else { standing };
        let mut abilities = (present & self.triggered_by(timing)).slots(seat);
        let sharing = holding.sharing_a_window();
        if !sharing.is_empty() {
            std::hint::cold_path();
            let cause = match timing {
                Timing::Wounded => self.aftermath.hurt,
                Timing::Scored => self.aftermath.slew,
                _ => Fighters::ALL,
            };
            abilities = abilities & !sharing | (standing & cause).slots(seat) & sharing;
        }
        holding.unspent_for(timing) & (Slots::HAND | abilities)
    }

    /// The Combatants that meet a window's trigger. Most windows ask nothing of a Combatant.
    fn triggered_by(&self, timing: Timing) -> Fighters {
        match timing {
            Timing::Scored => self.aftermath.scored,
            Timing::Dodged => self.aftermath.dodged,
            Timing::Fallen => self.aftermath.fell,
            _ => Fighters::ALL,
        }
    }
}

/// The step that follows a window, skipping those that no card of the matchup needs.
#[inline(always)]
fn step_after(has: &Mechanics, timing: Timing) -> Step {
    match timing {
        Timing::Start => Step::Preparation,
        Timing::Preparation => Step::BeginDeclaring,
        Timing::Declared => Step::InitialRoll,
        Timing::Rolled if has.rerolled_window => Step::Reroll,
        Timing::Rolled | Timing::Rerolled => Step::Resolution,
        Timing::Wounded if has.late_windows => Step::Before(Timing::Scored),
        Timing::Scored => Step::Before(Timing::Dodged),
        Timing::Dodged => Step::Before(Timing::Fallen),
        Timing::Fallen => Step::Before(Timing::End),
        Timing::Wounded | Timing::End => Step::End,
        // No step opens these.
        Timing::Advantage | Timing::Always | Timing::Hurt | Timing::Slew | Timing::AllyFallen => Step::End,
    }
}
