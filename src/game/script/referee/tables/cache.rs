//! Keeps each thread's Lua states from game to game, since making one costs more than most games do. A thread
//! keeps only those of its latest setup.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

use super::Tables;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::setup::Setup;

type CachedTables = RefCell<Option<Rc<Tables>>>;

thread_local! {
    static FOR_GAMES: CachedTables = const { RefCell::new(None) };
    /// The script's facts run in a Lua of their own, where no variable can hold a secret of the game.
    static FOR_FACTS: CachedTables = const { RefCell::new(None) };
}

/// This thread's tables for playing games of `setup`.
pub fn for_games(setup: &Setup) -> Result<Rc<Tables>, Interruption> {
    tables_for(setup, &FOR_GAMES)
}

/// This thread's tables for evaluating the script's facts in games of `setup`.
pub fn for_facts(setup: &Setup) -> Result<Rc<Tables>, Interruption> {
    tables_for(setup, &FOR_FACTS)
}

/// The cached tables if they suit `setup`, or else new ones, which take their place.
fn tables_for(setup: &Setup, cached: &'static LocalKey<CachedTables>) -> Result<Rc<Tables>, Interruption> {
    cached.with_borrow_mut(|cached| match cached {
        Some(tables) if tables.fingerprint == setup.fingerprint => Ok(tables.clone()),
        _ => Ok(cached.insert(Rc::new(Tables::new(setup, false)?)).clone()),
    })
}
