//! Most plays are [`Simple`], and can be tried on a copy of the board alone. A test holds these ways to the
//! values that resolving the play gives.

use super::changed::Changed;
use super::stakes::{LATER_TURNS, Stakes};
use super::{WIN, short_of_a_win};
use crate::game::equilibrium::cards::effect::Simple;
use crate::game::equilibrium::rules::outlook::Outlook;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::table::board::{Board, Stats};
use crate::game::equilibrium::table::sets::Fighters;
use crate::game::with_fast_bit_instructions;

/// `board` is a copy of the real one, and is left so. `None` where the play must be resolved in full.
#[inline(always)]
pub fn gain(stakes: &Stakes, board: &mut Board, play: Play) -> Option<i64> {
    let (now, card) = (stakes.outlook, play.card(stakes.outlook.setup));
    let (Simple::Shift(who, by), []) = (card.effect.simple.as_ref()?, now.state.stack.plays()) else {
        return on_two_boards(&stakes.outlook, play);
    };
    let morale = play.morale(now.setup);
    if now.setup.has.auras && now.auras_notice(morale != 0, play.is_an_advantage()) {
        return None;
    }
    let lead = board.lead(play.seat) + morale;
    if lead.abs() >= now.setup.rules.goal {
        return Some(WIN * i64::from(lead.signum()));
    }
    let shifted = play.reach(now.state, *who) & board.standing;
    board.shift(shifted, by);
    let changed = Changed::by_a_shift(shifted, by);
    let mut gain = stakes.of_lead(morale) + stakes.of_this_turn(Outlook { board, ..now }, changed);
    board.restore(shifted, now.board);
    if card.turns > 1 {
        gain += of_later_turns(stakes, Shift { shifted, by, turns: card.turns });
    }
    Some(short_of_a_win(gain))
}

#[derive(Clone, Copy)]
struct Shift<'a> {
    shifted: Fighters,
    by: &'a Stats,
    turns: u16,
}

with_fast_bit_instructions! {
    /// One play under any number of counters. Every second one resolves, so each falls either on the board
    /// with `play` or on the one without it.
    fn on_two_boards(now: &Outlook, play: Play) -> Option<i64> {
        let Outlook { setup, state, .. } = *now;
        if !is_bare(now) {
            return None;
        }
        let (waiting, mut boards, mut shift) = (state.stack.plays(), [state.board; 2], None);
        for (depth, next) in [play].iter().chain(waiting.iter().rev()).enumerate() {
            let (board, card) = (&mut boards[depth % 2], next.card(setup));
            let reach = |who| next.reach(state, who) & state.board.standing;
            board.score(next.seat, next.morale(setup));
            match (card.effect.simple.as_ref()?, depth == waiting.len()) {
                (Simple::Counter, false) => {}
                (Simple::Heal(who), true) => reach(*who).iter().for_each(|fighter| board.heal(fighter)),
                (Simple::Wound(who), true) => reach(*who).iter().for_each(|fighter| _ = board.wound(fighter)),
                (Simple::Shift(who, by), true) => {
                    board.shift(reach(*who), by);
                    shift = Some(Shift { shifted: reach(*who), by, turns: card.turns });
                }
                _ => return None,
            }
            if board.outcome(&setup.rules).is_some() {
                return None;
            }
        }
        let [with, without] = boards.each_ref().map(|board| Outlook { board, ..*now });
        let stakes = Stakes::new(without, play.seat);
        let mut gain = stakes.of_wounds(with)
            + stakes.of_lead(with.board.lead(play.seat) - without.board.lead(play.seat));
        if let Some(shift) = shift {
            gain += stakes.of_this_turn(with, Changed::by_a_shift(shift.shifted, shift.by));
            let is_undone = waiting.len() % 2 == 1;
            let by = if is_undone { &shift.by.reversed() } else { shift.by };
            gain += of_later_turns(&stakes, Shift { by, ..shift });
        }
        Some(short_of_a_win(gain))
    }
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
