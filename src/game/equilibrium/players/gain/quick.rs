//! The fast path of `gain`. Most plays have a [`SimpleEffect`], and can be tried on a copy of the board
//! alone.
//!
//! Any other play falls back on full resolution. A test checks that the two paths give the same values.

use super::changed::Changed;
use super::short_of_a_win;
use super::stakes::{LATER_TURNS, Stakes};
use crate::game::equilibrium::cards::effect::{Simple, Who};
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::{Board, Stats};
use crate::game::equilibrium::table::sets::Fighters;

/// The board after a stack has resolved, where the stack is one simple play under any number of counters.
pub struct Resolved<'a> {
    pub board: Board,
    /// The stat change that the play made, if it made one and was not countered.
    shift: Option<Shift<'a>>,
}

impl<'a> Resolved<'a> {
    #[inline(always)]
    pub fn new(now: Outlook) -> Self {
        Self { board: *now.board, shift: None }
    }

    /// Resolves the plays that are on the stack already. Returns false if the fast path does not apply to
    /// this position, so that every play must be resolved in full.
    #[inline(always)]
    pub fn resolve_what_waits(&mut self, now: Outlook<'a>) -> bool {
        is_bare(&now) && self.resolve_stack(now, now.state.stack.plays()).is_some()
    }

    /// The gain of `play` over this board, weighed by this board's `stakes`. Returns `None` if the play must
    /// be resolved in full.
    #[inline(always)]
    pub fn gain(&self, now: Outlook<'a>, stakes: &Stakes, play: Play) -> Option<i64> {
        let mut with = Self::new(now);
        let waiting = now.state.stack.plays();
        with.resolve(now, play, waiting.is_empty())?;
        if let [uncountered @ .., _] = waiting {
            with.resolve_stack(now, uncountered)?;
        }
        let after = Outlook { board: &with.board, ..now };
        let lead_gain = stakes.of_lead(with.board.lead(play.seat) - self.board.lead(play.seat));
        let Some(shift) = with.shift.or(self.shift) else {
            return Some(short_of_a_win(stakes.of_wounds(after) + lead_gain));
        };
        let mut gain = lead_gain + stakes.of_this_turn(after, Changed::by_a_shift(shift.shifted, shift.by));
        if shift.turns > 1 {
            // If the change is there only without the play, then the play counters it, and gains its reverse.
            let by = if with.shift.is_some() { shift.by } else { &shift.by.reversed() };
            gain += of_later_turns(stakes, Shift { by, ..shift });
        }
        Some(short_of_a_win(gain))
    }

    /// Resolves `plays` from the top, where each counter cancels the play under it. Returns `None` if the
    /// fast path can't resolve one of them.
    #[inline(always)]
    fn resolve_stack(&mut self, now: Outlook<'a>, mut plays: &[Play]) -> Option<()> {
        while let [under @ .., top] = plays {
            self.resolve(now, *top, under.is_empty())?;
            plays = &under[..under.len().saturating_sub(1)];
        }
        Some(())
    }

    /// Applies one play to the board. Returns `None` if the play ends the game, or if it is not a simple
    /// effect at the bottom of the stack or a counter above that.
    #[inline(always)]
    fn resolve(
        &mut self,
        Outlook { setup, state, .. }: Outlook<'a>,
        play: Play,
        is_at_the_bottom: bool,
    ) -> Option<()> {
        let (board, card) = (&mut self.board, play.card(setup));
        let reach = |who: &Who| play.reach(state, *who) & state.board.standing;
        board.score(play.seat, play.morale(setup));
        match (card.effect.simple.as_ref()?, is_at_the_bottom) {
            (Simple::Counter, false) => {}
            (Simple::Heal(who), true) => {
                for fighter in reach(who).iter() {
                    board.heal(fighter);
                }
            }
            (Simple::Wound(who), true) => {
                for fighter in reach(who).iter() {
                    board.wound(fighter);
                }
            }
            (Simple::Shift(who, by), true) => {
                let shifted = reach(who);
                board.shift(shifted, by);
                self.shift = Some(Shift { shifted, by, turns: card.turns });
            }
            _ => return None,
        }
        if board.outcome(&setup.rules).is_some() {
            return None;
        }
        Some(())
    }
}

/// A change to the stats of some Combatants.
#[derive(Clone, Copy)]
struct Shift<'a> {
    /// The Combatants whose stats change.
    shifted: Fighters,
    /// The amount that is added to each stat.
    by: &'a Stats,
    /// How many turns the change's passive card stays, or 0 for any other card.
    turns: u16,
}

/// Whether no aura, shield, taunt or silence is in force, so that the board shows all that a play changes.
#[inline(always)]
fn is_bare(&Outlook { setup, state, board }: &Outlook) -> bool {
    !setup.has.house_auras
        && (state.auras.owners() & board.standing).is_empty()
        && state.silenced == [false; 2]
        && !(setup.aspects.wards && state.lasting.has_wards())
}

/// The discounted value of a passive card's stat change in the turns after this one.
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
