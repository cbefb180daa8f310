//! Evaluates the functions that a script lists under `facts`, on a copy of the table that shows only what the
//! choosing seat knows.

use std::cell::OnceCell;
use std::rc::Rc;

use mlua::{Table, Value};

use super::state::State;
use super::tables::{Tables, cache, not_whole, peek_of, whole};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::raw::Operand;
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{BySeat, Move, MoveSet, WideMoves};

/// The values of the script's own facts for the latest question. They are evaluated only once a player reads
/// one.
#[derive(Default)]
pub struct OwnFacts {
    /// Each seat has its own functions, so that nothing that one seat's facts have seen can reach
    /// another's. `None` means that loading them failed.
    by_seat: BySeat<OnceCell<Option<FactFunctions>>>,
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
    /// The table that the script returned.
    game: Table,
    names: Table,
}

impl FactFunctions {
    fn load(setup: &Setup) -> Result<Self, Error> {
        let tables = cache::for_facts(setup).map_err(Interruption::into_error)?;
        let names = setup.script.declared.facts.iter().map(String::as_str);
        let load = || Ok((tables.load()?, tables.sandbox.raw.lua.create_sequence_from(names)?));
        let (game, names) = tables.sandbox.run(load).map_err(Interruption::into_error)?;
        Ok(Self { tables, game, names })
    }

    /// Evaluates every fact for each legal move of the state's question.
    fn evaluate(&self, setup: &Setup, state: &State) -> Result<Vec<i32>, Error> {
        let Self { tables, game, names } = self;
        let (declared, question, raw) = (&setup.script.declared, &state.question, &tables.sandbox.raw);
        let evaluate = || {
            tables.lay_out((setup, &state.opening, &state.position), Some(question.seat), game)?;
            let stack = raw.stack();
            let option = |choice| {
                stack.value(match question.offer(choice) {
                    OfferedMove::Word(word) => tables.words[question.decision].kept[word].into(),
                    OfferedMove::Number(number) => Operand::Integer(number.into()),
                    OfferedMove::Card(card) => tables.cards.table(card).into(),
                    OfferedMove::Player(seat) => tables.player(seat).into(),
                    OfferedMove::Unseen(_) => tables.cards.blank.into(),
                })
            };
            let options = question.legal.moves().map(option).collect::<mlua::Result<Vec<_>>>()?;
            let others = if declared.players.is_listed {
                tables.list_of(setup.rules.table.in_turn_order(question.seat).skip(1))?
            } else {
                tables.owner(Some(question.seat.other())).clone()
            };
            let (functions, blank): (Table, _) = (game.get("facts")?, stack.value(tables.cards.blank)?);
            let (me, middle) = (tables.owner(Some(question.seat)), tables.owner(None));
            let values: Vec<Value> =
                tables.sandbox.evaluate_facts.call((functions, names, options, blank, me, others, middle))?;
            let read = |(value, name): (&Value, &String)| {
                whole(peek_of(value)).ok_or_else(|| not_whole(name, &tables.describe(value)))
            };
            Ok(values.iter().zip(declared.facts.iter().cycle()).map(read).collect::<Result<_, _>>()?)
        };
        tables.sandbox.run(evaluate).map_err(Interruption::into_error)
    }
}
