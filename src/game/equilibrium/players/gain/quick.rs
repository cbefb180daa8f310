//! The fast path of `gain`. Most plays have a [`SimpleEffect`], and can be tried on a copy of the board
//! alone.
//!
//! Any other play falls back on full resolution. A test checks that the two paths give the same values.

use super::clamp_short_of_a_win;
use super::differences::Differences;
use super::stakes::{LATER_TURN_WEIGHTS, Stakes};
use crate::game::equilibrium::cards::effect::{SimpleEffect, Who};
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::{Board, Stats};
use crate::game::equilibrium::table::sets::Fighters;

/// The board after a stack has resolved, where the stack is one simple play under any number of counters.
pub struct ResolvedBoard<'a> {
    pub board: Board,
    /// The stat change that the play made, if it made one and was not countered.
    stat_change: Option<StatChange<'a>>,
}

impl<'a> ResolvedBoard<'a> {
    #[inline(always)]
    pub fn new(now: EffectiveBoard) -> Self {
        Self { board: *now.board, stat_change: None }
    }

    /// Resolves the plays that are on the stack already. Returns false if the fast path does not apply to
    /// this position, so that every play must be resolved in full.
    #[inline(always)]
    pub fn resolve_current_stack(&mut self, now: EffectiveBoard<'a>) -> bool {
        allows_fast_path(&now) && self.resolve_stack(now, now.state.stack.plays()).is_some()
    }

    /// The gain of `play` over this board, weighed by this board's `stakes`. Returns `None` if the play must
    /// be resolved in full.
    #[inline(always)]
    pub fn gain(&self, now: EffectiveBoard<'a>, stakes: &Stakes, play: Play) -> Option<i64> {
        let mut with = Self::new(now);
        let waiting = now.state.stack.plays();
        with.resolve(now, play, waiting.is_empty())?;
        if let [uncountered @ .., _] = waiting {
            with.resolve_stack(now, uncountered)?;
        }
        let after = EffectiveBoard { board: &with.board, ..now };
        let lead_gain = stakes.lead_value(with.board.lead(play.seat) - self.board.lead(play.seat));
        let Some(change) = with.stat_change.or(self.stat_change) else {
            return Some(clamp_short_of_a_win(stakes.wounds_gain(after) + lead_gain));
        };
        let mut gain = lead_gain
            + stakes.this_turn_gain(after, Differences::from_stat_change(change.fighters, change.by));
        if change.turns > 1 {
            // If the change is there only without the play, then the play counters it, and gains its reverse.
            let by = if with.stat_change.is_some() { change.by } else { &change.by.negated() };
            gain += later_turns_gain(stakes, StatChange { by, ..change });
        }
        Some(clamp_short_of_a_win(gain))
    }

    /// Resolves `plays` from the top, where each counter cancels the play under it. Returns `None` if the
    /// fast path can't resolve one of them.
    #[inline(always)]
    fn resolve_stack(&mut self, now: EffectiveBoard<'a>, mut plays: &[Play]) -> Option<()> {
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
        EffectiveBoard { setup, state, .. }: EffectiveBoard<'a>,
        play: Play,
        is_at_the_bottom: bool,
    ) -> Option<()> {
        let (board, card) = (&mut self.board, play.card(setup));
        let reach = |who: &Who| play.reach(state, *who) & state.board.standing;
        board.score(play.seat, play.morale(setup));
        match (card.effect.simple.as_ref()?, is_at_the_bottom) {
            (SimpleEffect::Counter, false) => {}
            (SimpleEffect::Heal(who), true) => {
                for fighter in reach(who).iter() {
                    board.heal(fighter);
                }
            }
            (SimpleEffect::Wound(who), true) => {
                for fighter in reach(who).iter() {
                    board.wound(fighter);
                }
            }
            (SimpleEffect::StatChange(who, by), true) => {
                let fighters = reach(who);
                board.add_stats(fighters, by);
                self.stat_change = Some(StatChange { fighters, by, turns: card.turns });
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
struct StatChange<'a> {
    /// The Combatants whose stats change.
    fighters: Fighters,
    /// The amount that is added to each stat.
    by: &'a Stats,
    /// How many turns the change's passive card stays, or 0 for any other card.
    turns: u16,
}

/// Whether no aura, shield, taunt or silence is in force, so that the board shows all that a play changes.
#[inline(always)]
fn allows_fast_path(&EffectiveBoard { setup, state, board }: &EffectiveBoard) -> bool {
    !setup.has.house_auras
        && (state.auras.owners() & board.standing).is_empty()
        && state.silenced == [false; 2]
        && !(setup.gain_terms.shields_or_taunts && state.lasting.has_shields_or_taunts())
}

/// The discounted value of a passive card's stat change in the turns after this one.
fn later_turns_gain(stakes: &Stakes, StatChange { fighters, by, turns }: StatChange) -> f64 {
    let (now, changed) = (stakes.effective, Differences::from_stat_change(fighters, by));
    let later_turns = (1..u32::from(turns)).zip(LATER_TURN_WEIGHTS).map(|(ahead, weight)| {
        let before = now.state.lasting.board_in(now.state.turn + ahead, now.board);
        let mut after = before;
        after.add_stats(fighters, by);
        let [before, after] = [&before, &after].map(|board| EffectiveBoard { board, ..now });
        weight * stakes.later_turn_gain(before, after, changed)
    });
    later_turns.sum()
}
