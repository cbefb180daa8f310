//! The registry of built-in games. This module finds the game that a name, a scenario or a card sheet refers
//! to, and returns it as a [`GameKind`], so that callers need not be generic over the game's type.

use std::collections::HashMap;

use super::{Library, Scenario, resolve};
use crate::error::{Error, Result};
use crate::game::amber::Amber;
use crate::game::equilibrium::Equilibrium;
use crate::game::{Description, GameConfig, SheetSupport};
use crate::input::sheet::{self, Schema};
use crate::input::{Node, Table, text};
use crate::wording::{listed, suggestion};

/// The built-in games. To add a game, give it a folder under `game/` and an entry here.
pub const GAMES: [&dyn GameKind; 2] = [&Amber, &Equilibrium];

/// What the rest of the program needs of a [`GameConfig`], with the game's type erased.
pub trait GameKind {
    fn about(&self) -> &Description;
    /// An owned copy of the game.
    fn boxed(&self) -> Box<dyn GameKind>;
    /// Checks a scenario's keys for this game, and builds its matchups.
    fn resolve(&self, keys: Node, library: Library) -> Result<Scenario>;
    /// The TOML of the sides that `rate` plays, for the cards that these keys name.
    fn sides_to_rate(&self, keys: &Node, library: &mut Library) -> Result<&'static str>;
    /// The names of the cards that these keys define, for each of the game's card tables.
    fn cards_by_table(
        &self,
        keys: &Node,
        library: &mut Library,
    ) -> Result<HashMap<&'static str, Vec<String>>>;
    /// The game's reader of card sheets. Returns an error if the game has none.
    fn card_sheets(&self) -> Result<&dyn SheetSupport>;
    /// The top-level scenario keys that hold this game's cards, such as `combatants`.
    fn tables_of_cards(&self) -> &'static [&'static str];
    /// Whether the game deals cards to each side from a pool.
    fn deals(&self) -> bool;
    /// Whether players can build their own sides from a pool, as `meta` needs.
    fn is_buildable(&self) -> bool;
    /// The side key that the text of a `--side` flag is the value of, if any.
    fn key_for_side_flag(&self, text: &Node) -> Option<&'static str>;
    /// Every key and value that would change one ruling. `in_force` holds the current keys and values, as a
    /// sweep point lists them.
    fn alternative_rulings(&self, in_force: &[(String, String)]) -> Vec<(&'static str, &'static str)>;

    fn name(&self) -> &'static str {
        self.about().name
    }
}

impl<G: GameConfig> GameKind for G {
    fn about(&self) -> &Description {
        self.description()
    }

    fn boxed(&self) -> Box<dyn GameKind> {
        Box::new(self.clone())
    }

    fn resolve(&self, keys: Node, library: Library) -> Result<Scenario> {
        resolve::resolve(self, keys, library)
    }

    fn sides_to_rate(&self, keys: &Node, library: &mut Library) -> Result<&'static str> {
        let cards =
            resolve::read_cards(self, &super::settings::check_keys(keys, self.card_tables())?, library)?;
        self.rated_sides(&cards).map_err(|error| error.at(&keys.at))
    }

    fn cards_by_table(
        &self,
        keys: &Node,
        library: &mut Library,
    ) -> Result<HashMap<&'static str, Vec<String>>> {
        let tables = self.card_tables();
        let cards = resolve::read_cards(self, &super::settings::check_keys(keys, tables)?, library)?;
        Ok(tables.iter().map(|table| (*table, G::card_names(&cards, table))).collect())
    }

    fn card_sheets(&self) -> Result<&dyn SheetSupport> {
        resolve::sheets_of(self)
    }

    fn tables_of_cards(&self) -> &'static [&'static str] {
        self.card_tables()
    }

    fn deals(&self) -> bool {
        self.deal_control().is_some()
    }

    fn is_buildable(&self) -> bool {
        self.buildable().is_some()
    }

    fn key_for_side_flag(&self, text: &Node) -> Option<&'static str> {
        G::quick_side_key(text)
    }

    fn alternative_rulings(&self, in_force: &[(String, String)]) -> Vec<(&'static str, &'static str)> {
        let all =
            self.rules().iter().flat_map(|rule| rule.ruling_values.iter().map(|value| (rule.key, *value)));
        all.filter(|ruling| in_force.iter().all(|(key, value)| (key.as_str(), value.as_str()) != *ruling))
            .collect()
    }
}

/// Finds a built-in game by name.
pub fn find_game(name: &str) -> Result<&'static dyn GameKind> {
    let unknown = || {
        Error::new(format!("there is no game `{name}`")).help(format!(
            "{}; or name a script that ends in .lua",
            suggestion(name, GAMES.map(|game| game.name()))
        ))
    };
    GAMES.into_iter().find(|game| game.name() == text::normalize_keyword(name)).ok_or_else(unknown)
}

/// Finds the game that a scenario's `game` key names, which may be a script.
pub fn game_of(keys: &Node) -> Result<Box<dyn GameKind>> {
    let table = keys.table("a scenario")?;
    if let Some((script, _)) = super::script::load_script(table)? {
        return Ok(Box::new(script));
    }
    let Some(game) = table.get("game") else {
        // A misspelt `game` is better reported as such.
        super::settings::check_keys(keys, &GAMES.map(|game| game.tables_of_cards()).concat())?;
        let choices = listed(GAMES.map(|game| format!("game = \"{}\"", game.name())), "or", GAMES.len());
        return Err(keys.at.error("a scenario needs `game`").help(format!("add {choices} at the top")));
    };
    find_game(game.text("game")?).map(GameKind::boxed).map_err(|error| error.at(&game.at))
}

/// Finds the game whose columns best match a sheet's headers. Where several games match, one that can read
/// the sheet comes first.
pub fn game_of_sheet(name: &str, bytes: &[u8]) -> Result<(&'static dyn GameKind, &'static Schema)> {
    let games: Vec<_> =
        GAMES.into_iter().filter_map(|game| Some((game, game.card_sheets().ok()?.schema()))).collect();
    let likeness =
        sheet::schema_fit(name, bytes, &games.iter().map(|(_, schema)| *schema).collect::<Vec<_>>())?;
    let is_in_doubt = likeness.iter().filter(|columns| **columns > 0).count() > 1;
    let fit = |((game, _), columns): &((&dyn GameKind, _), usize)| {
        let can_read =
            || game.card_sheets().and_then(|sheets| sheets.read(name, bytes, &Table::default())).is_ok();
        (is_in_doubt && *columns > 0 && can_read(), *columns)
    };
    let best = games.into_iter().zip(likeness).max_by_key(fit);
    best.map(|(game, _)| game).ok_or_else(|| Error::new("no game reads sheets"))
}
