//! The state of one game of a script, as the rest of the program holds it.

use std::cell::RefCell;

use super::own_facts::OwnFacts;
use crate::error::Error;
use crate::game::script::table::position::Position;
use crate::game::script::table::question::Question;
use crate::game::script::table::setup::{Opening, Setup};

/// One game, at its start, at a question or at its end.
pub struct State {
    pub opening: Opening,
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
    /// Roughly the steps of Lua that the game took, with its dice and choices, once it is over. This is the same in every run.
    pub steps: u64,
    /// The steps that Lua's hook counted. These may differ a little from run to run.
    pub hooked_steps: u64,
    pub own_facts: OwnFacts,
    /// Two cards that an experiment wants to change places in the first shuffle of their pile, until they have.
    pub swap: Option<[usize; 2]>,
    /// The error that ended the game. A fact can fail while a strategy holds the state, hence the cell.
    pub error: RefCell<Option<Error>>,
}

impl State {
    pub fn new(setup: &Setup, opening: Opening) -> Self {
        Self {
            position: Position::new(setup, &opening),
            opening,
            question: Question::default(),
            record: setup.rules.record.clone(),
            digest: 0,
            is_waiting: false,
            steps: 0,
            hooked_steps: 0,
            own_facts: OwnFacts::default(),
            swap: None,
            error: RefCell::default(),
        }
    }

    /// Goes back to the start of a game with the same setup, once `opening` has been changed.
    pub fn restart(&mut self, setup: &Setup) {
        self.position.reset(setup, &self.opening);
        self.record.clone_from(&setup.rules.record);
        self.is_waiting = false;
        self.swap = None;
        self.own_facts = OwnFacts::default();
        *self.error.get_mut() = None;
    }
}
