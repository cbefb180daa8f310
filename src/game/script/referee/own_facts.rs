//! Evaluates the functions that a script lists under `facts`, on a copy of the table that shows only what the
//! choosing seat knows.

use std::cell::OnceCell;
use std::rc::Rc;

use mlua::{Table, Value};

use super::state::State;
use super::tables::{Tables, cache, whole};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::position::Position;
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{Move, MoveSet, WideMoves};

/// The values of the script's own facts for the latest question. They are evaluated only once a player reads
/// one.
#[derive(Default)]
pub struct OwnFacts {
    /// Each seat has its own functions, so that nothing that one seat's facts have seen can reach the
    /// other's. `None` means that loading them failed.
    by_seat: [OnceCell<Option<FactFunctions>>; 2],
    /// Every fact for the first legal move, then every fact for the second, and so on.
    values: OnceCell<Vec<i32>>,
}

impl OwnFacts {
    /// Drops the values, for a new question.
    pub fn forget(&mut self) {
        self.values.take();
    }

    /// The value of each fact for one move. The slice is empty after an error, which is left in the state.
    pub fn of(&self, setup: &Setup, state: &State, choice: Move) -> &[i32] {
        let declared = &setup.script.declared;
        if declared.facts.is_empty() {
            return &[];
        }
        let fail = |error: Error| drop(state.error.replace(Some(error.at(&declared.facts_at))));
        let values = self.values.get_or_init(|| {
            let facts = self.by_seat[state.question.seat]
                .get_or_init(|| FactFunctions::load(setup).map_err(fail).ok());
            facts
                .as_ref()
                .and_then(|facts| facts.evaluate(setup, state).map_err(fail).ok())
                .unwrap_or_default()
        });
        let earlier = (state.question.legal & WideMoves::before(choice)).count() as usize;
        values.chunks(declared.facts.len()).nth(earlier).unwrap_or_default()
    }
}

/// The script's `facts`, loaded for one game and one seat.
struct FactFunctions {
    tables: Rc<Tables>,
    functions: Table,
    names: Table,
}

impl FactFunctions {
    fn load(setup: &Setup) -> Result<Self, Error> {
        let tables = cache::for_facts(setup).map_err(Interruption::into_error)?;
        let names = setup.script.declared.facts.iter().map(String::as_str);
        let load = || Ok((tables.load()?.get("facts")?, tables.sandbox.lua.create_sequence_from(names)?));
        let (functions, names) = tables.sandbox.run(load).map_err(Interruption::into_error)?;
        Ok(Self { tables, functions, names })
    }

    /// Evaluates every fact for each legal move of the state's question.
    fn evaluate(&self, setup: &Setup, state: &State) -> Result<Vec<i32>, Error> {
        let Self { tables, functions, names } = self;
        let declared = &setup.script.declared;
        let question = &state.question;
        let lua = &tables.sandbox.lua;
        let position: &Position = &state.position;
        let option = |choice| match question.offer(choice) {
            OfferedMove::Word(word) => lua.pack(&tables.words[question.decision][word]),
            OfferedMove::Number(number) => lua.pack(number),
            OfferedMove::Card(card) => Ok(tables.card(card)),
            OfferedMove::Unseen(_) => lua.pack(&tables.blank),
        };
        let evaluate = || {
            tables.lay_out(setup, position, Some(question.seat))?;
            let options = lua.create_sequence_from(
                question.legal.moves().map(option).collect::<mlua::Result<Vec<_>>>()?,
            )?;
            let [me, foe, middle] =
                [Some(question.seat), Some(question.seat.other()), None].map(|owner| tables.owner(owner));
            let values: Vec<Value> = tables.sandbox.evaluate_facts.call((
                functions,
                names,
                options,
                &tables.blank,
                me,
                foe,
                middle,
            ))?;
            let named = values.iter().zip(declared.facts.iter().cycle());
            Ok(named
                .map(|(value, name)| whole(value).ok_or_else(|| tables.not_whole(name, value)))
                .collect::<Result<_, _>>()?)
        };
        tables.sandbox.run(evaluate).map_err(Interruption::into_error)
    }
}
