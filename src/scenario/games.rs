//! The games that there are.

use std::marker::PhantomData;

use super::{Library, Scenario, resolve};
use crate::error::{Error, Result};
use crate::game::Design;
use crate::game::amber::Amber;
use crate::game::equilibrium::Equilibrium;
use crate::input::{Node, text};
use crate::wording::suggestion;

/// A new game is a folder under `game/` and an entry here.
pub const GAMES: [&dyn GameKind; 2] = [&PhantomData::<Amber>, &PhantomData::<Equilibrium>];

/// What the rest of the program needs of a [`Design`], without its type.
pub trait GameKind {
    fn name(&self) -> &'static str;
    fn resolve(&self, keys: Node, library: Library) -> Result<Scenario>;
    fn has_sheets(&self) -> bool;
    fn template(&self) -> &'static str;
    fn quick_rules(&self) -> &'static str;
    fn quick_side(&self, text: &Node) -> Option<&'static str>;
    /// Each built-in list's name and file.
    fn strategies(&self) -> &'static [(&'static str, &'static str)];
}

impl<G: Design> GameKind for PhantomData<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn resolve(&self, keys: Node, library: Library) -> Result<Scenario> {
        resolve::resolve::<G>(keys, library)
    }

    fn has_sheets(&self) -> bool {
        !G::CARD_TABLES.is_empty()
    }

    fn template(&self) -> &'static str {
        G::TEMPLATE
    }

    fn quick_rules(&self) -> &'static str {
        G::QUICK_RULES
    }

    fn quick_side(&self, text: &Node) -> Option<&'static str> {
        G::quick_side(text)
    }

    fn strategies(&self) -> &'static [(&'static str, &'static str)] {
        G::STRATEGIES
    }
}

pub fn find_game(name: &str) -> Result<&'static dyn GameKind> {
    let unknown = || {
        Error::new(format!("there is no game `{name}`")).help(suggestion(name, GAMES.map(|game| game.name())))
    };
    GAMES.into_iter().find(|game| game.name() == text::plain(name)).ok_or_else(unknown)
}

pub fn game_of(keys: &Node) -> Result<&'static dyn GameKind> {
    let table = keys.table("a scenario")?;
    let Some(game) = table.get("game") else {
        // A misspelt `game` is better reported as such.
        super::settings::check_keys(keys, &["combatants", "advantages"])?;
        return Err(keys
            .at
            .error("a scenario needs `game`")
            .help("add game = \"amber\" or game = \"equilibrium\" at the top"));
    };
    find_game(game.text("game")?).map_err(|error| error.at(&game.at))
}
