//! All that there is to a game in progress.

use super::auras::Auras;
use super::holding::Holding;
use super::outlook::Outlook;
use super::overflow::Overflow;
use super::plays::{Play, Stack};
use super::rolls::OpenDice;
use super::setup::Setup;
use super::waiting::WaitingClause;
use crate::game::Seat;
use crate::game::equilibrium::cards::{Card, Timing};
use crate::game::equilibrium::table::board::Board;
use crate::game::equilibrium::table::hiding::Hiding;
use crate::game::equilibrium::table::lasting::Lasting;
use crate::game::equilibrium::table::sets::{Battles, Fighter, Fighters, Roll, Slot};
use crate::input::limits;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub board: Board,
    pub turn: u32,
    /// The latest in which a roll wounded, or 0.
    pub last_wound_turn: u32,
    /// Whose turn it is.
    pub owner: Seat,
    pub step: Step,
    pub yet_to_declare: Fighters,
    /// Only in a state that side b imagines, where side a's declarations are yet to be made.
    pub b_declares_first: bool,
    /// The battles that each side has named this turn.
    pub named: [Battles; 2],
    /// Who has still to make plays in this step, the next first.
    pub queue: [Option<Seat>; 2],
    /// The first in the queue has made its forced plays.
    pub go_has_begun: bool,
    pub silenced: [bool; 2],
    pub auras: Auras,
    /// Since the declarations. Their battles stay ended.
    pub revived: Fighters,
    /// Since the `fallen` step last began.
    pub fallen: Fighters,
    pub aftermath: Aftermath,
    pub holdings: [Holding; 2],
    pub lasting: Lasting,
    pub hiding: Hiding,
    /// In the order in which they began to wait.
    pub waiting: Vec<WaitingClause>,
    /// How often each side has played each house rule, where that is limited.
    pub house_rule_uses: [[u16; limits::HOUSE_RULES]; 2],
    pub stack: Stack,
    pub open_dice: OpenDice,
    /// The first capacity that this game outgrew, and the turn in which it did.
    pub(super) overflow: Option<(Overflow, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Reset,
    Preparation,
    BeginDeclaring,
    Declare,
    InitialRoll,
    Reroll,
    Resolution,
    /// One of the windows after `wounded` is about to open.
    Before(Timing),
    End,
    /// Preparation, or a window.
    Plays(Timing),
}

/// Who gives cause for each of the triggers after Resolution.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aftermath {
    pub hurt: Fighters,
    pub scored: Fighters,
    pub slew: Fighters,
    pub dodged: Fighters,
    pub fell: Fighters,
}

/// Something that a replay tells.
#[derive(Clone, Copy)]
pub enum Happening<'a> {
    Turn,
    InitialRoll(Roll),
    Rerolled(Roll),
    /// `luck` is the draw that settled the roll.
    Rolled {
        roll: Roll,
        luck: f64,
        success: bool,
    },
    /// All rolls are made; the board is as it was before them.
    Resolution(&'a Board),
    Resolved {
        play: Play,
        before: &'a Board,
    },
    Countered {
        play: Play,
        by: Play,
    },
    /// The clause of this number did nothing, as its condition failed.
    Failed {
        play: Play,
        clause: usize,
        target: Option<Fighter>,
    },
    /// A house rule or an ability with `must` is about to be played.
    Forced(Play),
    Waits(WaitingClause),
    CameDue {
        clause: WaitingClause,
        before: &'a Board,
    },
    /// It came due, but the one that it falls on is down, or for a `revive` stands.
    Lost(WaitingClause),
    Hid(Fighter),
    Shielded(Fighter),
    Struck {
        target: Fighter,
        dice: i32,
        success: bool,
    },
    Drew {
        seat: Seat,
        card: u32,
    },
    Discarded {
        seat: Seat,
        card: u32,
    },
    /// What this side's plays had made.
    Dispelled(Seat),
    Silenced(Seat),
    Expired {
        seat: Seat,
        card: u32,
    },
    Won(Seat, usize),
}

impl State {
    pub fn card<'a>(&self, setup: &'a Setup, seat: Seat, slot: Slot) -> &'a Card {
        setup.sides[seat].card(self.holdings[seat][slot])
    }

    pub fn outlook<'a>(&'a self, setup: &'a Setup) -> Outlook<'a> {
        Outlook { setup, state: self, board: &self.board }
    }

    /// The Combatant of `seat` that declares next.
    pub fn chooser(&self, seat: Seat) -> Fighter {
        self.yet_to_declare.first_of(seat)
    }

    /// Those that were declared and have not ended.
    pub fn battles(&self) -> Battles {
        (self.named[Seat::A] | self.named[Seat::B]) & (self.board.standing & !self.revived).battles()
    }

    /// Takes back the sealed declarations of `seat`'s opponent, who then makes them again after `seat`.
    pub fn unseal(&mut self, seat: Seat) {
        if self.step == Step::Declare {
            self.named[seat.other()] = Battles::NONE;
            self.yet_to_declare |= self.board.standing.of(seat.other());
            self.b_declares_first = seat == Seat::B;
        }
    }

    /// Nobody who stands can wound, and nothing is left to play or to wear off that might change that.
    pub fn is_hopeless(&self, setup: &Setup) -> bool {
        let can_wound = |seat| {
            self.board.standing.battles().rolls_of(seat).any(|roll| self.outlook(setup).odds(roll) > 0.0)
        };
        self.board.outcome(&setup.rules).is_none()
            && !Seat::BOTH.into_iter().any(can_wound)
            && !self.holdings.iter().any(Holding::may_yet_play)
            && self.lasting.is_empty()
            && self.waiting.is_empty()
            && !setup.has.house_rules
            && (self.auras.owners() & self.board.standing).is_empty()
    }
}
