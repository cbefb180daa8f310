//! Most plays are [`Simple`], and can be tried on a copy of the board alone. A test holds this way to the
//! values that resolving the play gives.

use super::changed::Changed;
use super::short_of_a_win;
use super::stakes::{LATER_TURNS, Stakes};
use crate::game::equilibrium::cards::effect::{Simple, Who};
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::{Board, Stats};
use crate::game::equilibrium::table::sets::Fighters;

/// The board once a stack has resolved: one play, under any number of counters.
pub struct Resolved<'a> {
    pub board: Board,
    shift: Option<Shift<'a>>,
}

impl<'a> Resolved<'a> {
    #[inline(always)]
    pub fn new(now: Outlook) -> Self {
        Self { board: *now.board, shift: None }
    }

    /// With no further play. False where every play must be resolved in full.
    #[inline(always)]
    pub fn resolve_what_waits(&mut self, now: Outlook<'a>) -> bool {
        is_bare(&now) && self.resolve_stack(now, now.state.stack.plays()).is_some()
    }

    /// What `play` adds to this, at its `stakes`. `None` where it must be resolved in full.
    #[inline(always)]
    pub fn gain(&self, now: Outlook<'a>, stakes: &Stakes, play: Play) -> Option<i64> {
        let (mut with, waiting) = (Self::new(now), now.state.stack.plays());
        with.resolve(now, play, waiting.is_empty())?;
        if let [uncountered @ .., _] = waiting {
            with.resolve_stack(now, uncountered)?;
        }
        let after = Outlook { board: &with.board, ..now };
        let of_lead = stakes.of_lead(with.board.lead(play.seat) - self.board.lead(play.seat));
        let Some(shift) = with.shift.or(self.shift) else {
            return Some(short_of_a_win(stakes.of_wounds(after) + of_lead));
        };
        let mut gain = of_lead + stakes.of_this_turn(after, Changed::by_a_shift(shift.shifted, shift.by));
        if shift.turns > 1 {
            let by = if with.shift.is_some() { shift.by } else { &shift.by.reversed() };
            gain += of_later_turns(stakes, Shift { by, ..shift });
        }
        Some(short_of_a_win(gain))
    }

    /// Each counter cancels the play under it.
    #[inline(always)]
    fn resolve_stack(&mut self, now: Outlook<'a>, mut plays: &[Play]) -> Option<()> {
        while let [under @ .., top] = plays {
            self.resolve(now, *top, under.is_empty())?;
            plays = &under[..under.len().saturating_sub(1)];
        }
        Some(())
    }

    #[inline(always)]
    fn resolve(
        &mut self,
        Outlook { setup, state, .. }: Outlook<'a>,
        play: Play,
        is_first: bool,
    ) -> Option<()> {
        let (board, card) = (&mut self.board, play.card(setup));
        let reach = |who: &Who| play.reach(state, *who) & state.board.standing;
        board.score(play.seat, play.morale(setup));
        match (card.effect.simple.as_ref()?, is_first) {
            (Simple::Counter, false) => {}
            (Simple::Heal(who), true) => reach(who).iter().for_each(|fighter| board.heal(fighter)),
            (Simple::Wound(who), true) => reach(who).iter().for_each(|fighter| _ = board.wound(fighter)),
            (Simple::Shift(who, by), true) => {
                let shifted = reach(who);
                board.shift(shifted, by);
                self.shift = Some(Shift { shifted, by, turns: card.turns });
            }
            _ => return None,
        }
        board.outcome(&setup.rules).is_none().then_some(())
    }
}

#[derive(Clone, Copy)]
struct Shift<'a> {
    shifted: Fighters,
    by: &'a Stats,
    turns: u16,
}

/// No aura, shield, taunt or silence is in force, so the board tells all that a play changes.
#[inline(always)]
fn is_bare(&Outlook { setup, state, board }: &Outlook) -> bool {
    !setup.has.house_auras
        && (state.auras.owners() & board.standing).is_empty()
        && state.silenced == [false; 2]
        && !(setup.aspects.wards && state.lasting.has_wards())
}

fn of_later_turns(stakes: &Stakes, Shift { shifted, by, turns }: Shift) -> f64 {
    let (now, changed) = (stakes.outlook, Changed::by_a_shift(shifted, by));
    let later_turns = (1..u32::from(turns)).zip(LATER_TURNS).map(|(ahead, weight)| {
        let before = now.state.lasting.board_in(now.state.turn + ahead, now.board);
        let mut after = before;
        after.shift(shifted, by);
        let [before, after] = [&before, &after].map(|board| Outlook { board, ..now });
        weight * stakes.of_a_later_turn(before, after, changed)
    });
    later_turns.sum()
}
