//! The whole state of a game in progress, and the events that the rules report while they change it. The
//! other files of `rules/` each add their steps to [`State`] as methods.

use super::auras::Auras;
use super::effective_board::EffectiveBoard;
use super::holding::Holding;
use super::overflow::Overflow;
use super::plays::{Play, Stack};
use super::rolls::OpenDice;
use super::setup::Setup;
use super::waiting::WaitingClause;
use crate::game::Seat;
use crate::game::equilibrium::cards::{Card, Timing};
use crate::game::equilibrium::table::board::Board;
use crate::game::equilibrium::table::hiding::Hiding;
use crate::game::equilibrium::table::lasting::LastingEffects;
use crate::game::equilibrium::table::sets::{Battles, Fighter, Fighters, Roll, Slot};
use crate::input::limits;

/// A game in progress. It records the step that it is at, so a game that stops at a question can go on later,
/// and a copy can be played out by a strategy that looks ahead.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub board: Board,
    /// The current turn, from 1. It is 0 before the first.
    pub turn: u32,
    /// The latest turn in which a roll dealt a wound, or 0 if none has.
    pub last_wound_turn: u32,
    /// The seat whose turn it is.
    pub owner: Seat,
    pub step: Step,
    /// During the Declare step, the Combatants that have yet to name an enemy or hold.
    pub yet_to_declare: Fighters,
    /// Set only in a state that seat b has determinized, where seat a's sealed declarations were taken back
    /// and must be made again after b's.
    pub b_declares_first: bool,
    /// The battles that each seat has named this turn.
    pub named: [Battles; 2],
    /// The seats that have yet to make their plays in this step, the next one first.
    pub queue: [Option<Seat>; 2],
    /// Whether the first seat in `queue` has already made its forced plays.
    pub forced_plays_made: bool,
    /// Whether each seat is barred from choosing plays for the rest of the turn.
    pub silenced: [bool; 2],
    pub auras: Auras,
    /// The Combatants revived since the Declare step began. Their battles of this turn stay ended.
    pub revived: Fighters,
    /// The Combatants knocked out since the `fallen` window was last reached.
    pub fallen: Fighters,
    pub aftermath: Aftermath,
    pub holdings: [Holding; 2],
    pub lasting: LastingEffects,
    pub hiding: Hiding,
    /// The delayed clauses, in the order in which they began to wait.
    pub waiting: Vec<WaitingClause>,
    /// How often each seat has played each house rule. Only rules with a limited number of uses are counted.
    pub house_rule_uses: [[u16; limits::HOUSE_RULES]; 2],
    pub stack: Stack,
    pub open_dice: OpenDice,
    /// The first capacity that this game outgrew, and the turn in which it did.
    pub(super) overflow: Option<(Overflow, u32)>,
}

/// The point of a turn at which the game goes on. `docs/equilibrium.md` describes the steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Reset,
    Preparation,
    /// Preparation is over, and the Declare step has yet to be set up.
    BeginDeclaring,
    Declare,
    InitialRoll,
    Reroll,
    Resolution,
    /// One of the windows after `wounded` is about to open.
    Before(Timing),
    End,
    /// The seats in the queue are making plays, in Preparation or in a window.
    Plays(Timing),
}

/// The Combatants that meet each of the triggers that follow Resolution.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aftermath {
    /// The Combatants that a roll wounded.
    pub hurt: Fighters,
    /// The Combatants whose roll dealt a wound.
    pub scored: Fighters,
    /// The Combatants whose roll wounded an enemy that fell in this Resolution.
    pub slew: Fighters,
    /// The Combatants against which a roll failed.
    pub dodged: Fighters,
    /// The Combatants that the `fallen` window is about.
    pub fell: Fighters,
}

/// Something that happened in a game, which the rules report to the host so that a replay can narrate it.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A new turn has begun.
    Turn,
    InitialRoll(Roll),
    Rerolled(Roll),
    /// A roll was settled. `luck` is the uniform random number, from 0 to 1, that settled it.
    Rolled {
        roll: Roll,
        luck: f64,
        success: bool,
    },
    /// All rolls have taken effect. The event holds the board as it was before them.
    Resolution(&'a Board),
    /// A play has resolved. `before` is the board as it was before that.
    Resolved {
        play: Play,
        before: &'a Board,
    },
    Countered {
        play: Play,
        by: Play,
    },
    /// The clause with this index in the play's effect did nothing, because its condition failed.
    Failed {
        play: Play,
        clause: usize,
        target: Option<Fighter>,
    },
    /// A house rule or an ability with `must` is about to be played.
    Forced(Play),
    /// A delayed clause began to wait.
    Waits(WaitingClause),
    /// A delayed clause was applied. `before` is the board as it was before that.
    CameDue {
        clause: WaitingClause,
        before: &'a Board,
    },
    /// A delayed clause came due and did nothing, because its target is down or, for a `revive`, stands.
    Lost(WaitingClause),
    Hid(Fighter),
    /// A shield cancelled a wound.
    Shielded(Fighter),
    /// A `strike` clause rolled its dice.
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
    /// The lasting effects and delayed clauses that this seat's plays had made were ended.
    Dispelled(Seat),
    Silenced(Seat),
    /// A passive card left play.
    Expired {
        seat: Seat,
        card: u32,
    },
    /// A seat won. The number is the index of the counted event that says how.
    Won(Seat, usize),
}

impl State {
    /// The card in one of `seat`'s slots.
    pub fn card<'a>(&self, setup: &'a Setup, seat: Seat, slot: Slot) -> &'a Card {
        setup.sides[seat].card(self.holdings[seat][slot])
    }

    /// The current board as the players see it, with the `always` effects added.
    pub fn effective_board<'a>(&'a self, setup: &'a Setup) -> EffectiveBoard<'a> {
        EffectiveBoard { setup, state: self, board: &self.board }
    }

    /// The Combatant of `seat` that declares next.
    pub fn chooser(&self, seat: Seat) -> Fighter {
        self.yet_to_declare.first_of(seat)
    }

    /// The battles that were declared this turn and that no knockout has ended.
    pub fn battles(&self) -> Battles {
        (self.named[Seat::A] | self.named[Seat::B]) & (self.board.standing & !self.revived).battles()
    }

    /// Takes back the sealed declarations of `seat`'s opponent, who then makes them again after `seat`.
    pub fn retract_opponent_declarations(&mut self, seat: Seat) {
        if self.step == Step::Declare {
            self.named[seat.other()] = Battles::NONE;
            self.yet_to_declare |= self.board.standing.of(seat.other());
            self.b_declares_first = seat == Seat::B;
        }
    }

    /// Whether nobody can ever win: no standing Combatant can wound, and nothing is left to be played or to
    /// wear off that might change that.
    pub fn is_hopeless(&self, setup: &Setup) -> bool {
        let can_wound = |seat| {
            self.board
                .standing
                .battles()
                .rolls_of(seat)
                .any(|roll| self.effective_board(setup).odds(roll) > 0.0)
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
