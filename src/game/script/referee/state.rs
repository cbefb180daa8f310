//! The state of one game of a script, as the rest of the program holds it.

use std::cell::RefCell;

use super::own_facts::OwnFacts;
use crate::error::Error;
use crate::game::Seat;
use crate::game::script::table::position::Position;
use crate::game::script::table::question::Question;
use crate::game::script::table::setup::Setup;

/// One game, at its start, at a question or at its end.
pub struct State {
    /// The first player.
    pub starter: Seat,
    /// Each seat's deck as it was dealt.
    pub decks: [Vec<u16>; 2],
    pub position: Position,
    /// The latest question.
    pub question: Question,
    /// Each die, random pick and choice so far. A Lua state can't be copied, but with these the game can be
    /// played again.
    pub record: Vec<u32>,
    /// A hash of the dice asked for, the questions and the events so far, to tell whether a replay is the
    /// same game.
    pub digest: u64,
    /// Whether the game stopped for an answer, so that it must be played again from its start to go on.
    pub is_waiting: bool,
    pub own_facts: OwnFacts,
    /// The error that ended the game. A fact can fail while a strategy holds the state, hence the cell.
    pub error: RefCell<Option<Error>>,
}

impl State {
    pub fn new(setup: &Setup, starter: Seat, decks: [Vec<u16>; 2]) -> Self {
        Self {
            starter,
            position: Position::opening(setup, &decks),
            decks,
            question: Question::default(),
            record: setup.rules.record.clone(),
            digest: 0,
            is_waiting: false,
            own_facts: OwnFacts::default(),
            error: RefCell::default(),
        }
    }
}
