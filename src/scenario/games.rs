//! The games that there are.

use std::marker::PhantomData;

use super::{Library, Scenario, resolve};
use crate::error::{Error, Result};
use crate::game::Design;
use crate::game::amber::Amber;
use crate::game::equilibrium::Equilibrium;
use crate::game::set::Dial;
use crate::input::sheet::{self, Entry, Schema, Sheet};
use crate::input::{Node, Table, text};
use crate::wording::{listed, suggestion};

/// A new game is a folder under `game/` and an entry here.
pub const GAMES: [&dyn GameKind; 2] = [&PhantomData::<Amber>, &PhantomData::<Equilibrium>];

/// What the rest of the program needs of a [`Design`], without its type.
pub trait GameKind {
    fn name(&self) -> &'static str;
    fn resolve(&self, keys: Node, library: Library) -> Result<Scenario>;
    /// The keys with which `rate` plays the cards that these keys name.
    fn rated_sides(&self, keys: &Node, library: &mut Library) -> Result<&'static str>;
    fn schema(&self) -> Option<&'static Schema>;
    fn read_sheet(&self, name: &str, bytes: &[u8]) -> Result<Sheet>;
    fn deals(&self) -> bool;
    fn dials(&self, card: &Table) -> Vec<Dial>;
    fn turned(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)>;
    fn cell(&self, row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)>;
    fn best_list(&self) -> &'static str;
    fn template(&self) -> &'static str;
    fn quick_rules(&self) -> &'static str;
    fn quick_example(&self) -> String;
    fn quick_side(&self, text: &Node) -> Option<&'static str>;
    /// Each key and value that changes one ruling from the rules in force, as a sweep point lists those.
    fn other_rulings(&self, in_force: &[(String, String)]) -> Vec<(&'static str, &'static str)>;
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

    fn rated_sides(&self, keys: &Node, library: &mut Library) -> Result<&'static str> {
        let cards = resolve::read_cards::<G>(&super::settings::check_keys(keys, G::CARD_TABLES)?, library)?;
        G::rated_sides(&cards).map_err(|error| error.at(&keys.at))
    }

    fn schema(&self) -> Option<&'static Schema> {
        G::SHEET
    }

    fn read_sheet(&self, name: &str, bytes: &[u8]) -> Result<Sheet> {
        G::read_sheet(name, bytes, &Default::default())
    }

    fn quick_example(&self) -> String {
        format!("evenhand run {} {}", G::NAME, G::QUICK_EXAMPLE)
    }

    fn other_rulings(&self, in_force: &[(String, String)]) -> Vec<(&'static str, &'static str)> {
        let all = G::RULES.iter().flat_map(|rule| rule.rulings.iter().map(|value| (rule.key, *value)));
        all.filter(|ruling| in_force.iter().all(|(key, value)| (key.as_str(), value.as_str()) != *ruling))
            .collect()
    }

    fn deals(&self) -> bool {
        G::DEALS
    }

    fn dials(&self, card: &Table) -> Vec<Dial> {
        G::dials(card)
    }

    fn turned(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)> {
        G::turned(card, values)
    }

    fn cell(&self, row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
        G::cell(row, card, key)
    }

    fn best_list(&self) -> &'static str {
        G::BEST_LIST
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
        let schemas = GAMES.into_iter().filter_map(|game| game.schema());
        super::settings::check_keys(
            keys,
            &schemas.flat_map(|schema| schema.tables).copied().collect::<Vec<_>>(),
        )?;
        let choices = listed(GAMES.map(|game| format!("game = \"{}\"", game.name())), "or", GAMES.len());
        return Err(keys.at.error("a scenario needs `game`").help(format!("add {choices} at the top")));
    };
    find_game(game.text("game")?).map_err(|error| error.at(&game.at))
}

/// The game whose columns a sheet has. Where it has those of several, one that can read it comes first.
pub fn game_of_sheet(name: &str, bytes: &[u8]) -> Result<(&'static dyn GameKind, &'static Schema)> {
    let games: Vec<_> = GAMES.into_iter().filter_map(|game| Some((game, game.schema()?))).collect();
    let likeness =
        sheet::likeness(name, bytes, &games.iter().map(|(_, schema)| *schema).collect::<Vec<_>>())?;
    let is_in_doubt = likeness.iter().filter(|columns| **columns > 0).count() > 1;
    let fit = |((game, _), columns): &((&dyn GameKind, _), usize)| {
        (is_in_doubt && *columns > 0 && game.read_sheet(name, bytes).is_ok(), *columns)
    };
    let best = games.into_iter().zip(likeness).max_by_key(fit);
    best.map(|(game, _)| game).ok_or_else(|| Error::new("no game reads sheets"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Source;
    use crate::input::{parse_assignment, parse_toml};
    use crate::scenario::Plugins;

    #[test]
    fn each_other_ruling_can_be_set_and_changes_that_rule_alone() {
        for (game, expected) in GAMES.into_iter().zip([9, 4]) {
            let keys = parse_toml(Source::loose("template", game.template())).unwrap();
            let in_force = |keys: Node| {
                game.resolve(keys, Library::new(&Plugins::default())).unwrap().outline.points.remove(0).rules
            };
            let usual = in_force(keys.clone());
            let others = game.other_rulings(&usual);
            assert_eq!(others.len(), expected);
            for (key, value) in others {
                let (path, node) = parse_assignment("--set", &format!("rules.{key}={value}")).unwrap();
                let mut table = keys.table("template").unwrap().clone();
                table.set(&path, node);
                let mut changed = in_force(Node::new_table(table, &keys.at));
                changed.retain(|rule| !usual.contains(rule));
                assert_eq!(changed, [(key.to_owned(), value.to_owned())]);
            }
        }
    }
}
