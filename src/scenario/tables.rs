//! What a scenario's sides mean when its game is no duel: it has more than two players, or is cooperative.
//!
//! Each side then has one matchup, in which it takes every seat in turn. A scenario that is at a table at any
//! sweep point is so at all of them, even with two players, so that all its settings are judged alike.

use indexmap::IndexMap;

use super::Scenario;
use super::sides::SideDraft;
use super::spec::{RunSpec, SweepPoint};
use super::sweep::Sweep;
use crate::error::Result;
use crate::game::{GameConfig, MAX_SEATS, TableShape};
use crate::input::{Fields, Node, Table, Value};

/// The rule key that picks the number of players.
pub const PLAYERS: &str = "rules.players";
/// The two plain sides that a script gets if it is given none.
pub const PLAIN_SIDES: [&str; 2] = ["first", "second"];
/// The one side that takes their place at a table.
const ONLY_SIDE: &str = "player";

/// Whether the game is no duel at some sweep point. Rules that can't be read are reported with their point.
pub fn is_at_a_table<G: GameConfig>(game: &G, keys: &Node, sweep: &Sweep) -> Result<bool> {
    let may_vary = sweep.axes().iter().any(|axis| axis == PLAYERS || axis == "rules");
    let no_rules = keys.with_value(Value::Table(Table::default()));
    let mut points = sweep.points(keys.table("a scenario")?).take(if may_vary { usize::MAX } else { 1 });
    Ok(points.any(|(_, keys)| {
        let rules = game.read_rules(keys.get("rules").unwrap_or(&no_rules));
        rules.is_ok_and(|rules| G::table_under(&rules) != TableShape::DUEL)
    }))
}

/// The fewest and the most players that one sweep can have, unless the game's rules leave no choice. A game for
/// opponents may also have a solo game, which is left out, as it is cooperative.
pub fn player_counts<G: GameConfig>(game: &G, keys: &Node) -> Option<[usize; 2]> {
    let table_for = |players: usize| {
        let mut rules = Table::default();
        rules.insert("players", keys.with_value(Value::Integer(players as i64)));
        let rules = game.read_rules(&keys.with_value(Value::Table(rules))).ok()?;
        Some(G::table_under(&rules)).filter(|table| table.players == players)
    };
    let tables: Vec<TableShape> = (1..=MAX_SEATS).filter_map(table_for).collect();
    let largest = tables.last().filter(|_| tables.len() > 1)?;
    let smallest = tables.iter().find(|table| table.is_cooperative == largest.is_cooperative)?;
    Some([smallest.players, largest.players])
}

/// Refuses a sweep that has both solo games and games between opponents, since no one answer fits both.
pub fn check_that_the_settings_are_alike(spec: &RunSpec, keys: &Node) -> Result<()> {
    let is_alike =
        |point: &SweepPoint| point.table.is_some_and(|it| it.is_cooperative) == spec.is_cooperative();
    if spec.points.iter().all(is_alike) {
        return Ok(());
    }
    Err(keys
        .at
        .error("one player plays against the game and more play against each other, so one sweep can't have both")
        .help(format!("sweep from 2 players up, and run the solo game with --set {PLAYERS}=1")))
}

/// Replaces the [`PLAIN_SIDES`] by one side, if they are the only sides and the scenario says nothing about either.
/// Two would only play the same matchup twice.
pub fn merge_plain_sides(scenario: &Fields, drafts: &mut IndexMap<String, SideDraft>) {
    let is_plain = |draft: &SideDraft| draft.keys.is_empty() && draft.changes.is_empty();
    let mut named = ["against", "ask"].into_iter().filter_map(|key| scenario.get(key));
    let names_a_side = named.any(|side| side.label() != ONLY_SIDE);
    if drafts.keys().eq(PLAIN_SIDES) && drafts.values().all(is_plain) && !names_a_side {
        *drafts = IndexMap::from([(ONLY_SIDE.to_owned(), drafts[0].clone())]);
    }
}

impl Scenario {
    /// Returns an error unless every game is a duel. `reason` says why the command needs that.
    pub fn require_duels(&self, command: &str, reason: &str) -> Result<()> {
        let spec = &self.spec;
        if !spec.is_at_a_table() {
            return Ok(());
        }
        let kind = if spec.is_cooperative() { "is cooperative" } else { "has more players" };
        let allows_a_duel =
            !spec.is_cooperative() && spec.game.player_counts.is_some_and(|[fewest, _]| fewest <= 2);
        let remedy = if allows_a_duel {
            format!("add --set {PLAYERS}=2, or use `run` and `rate`, which take any number of players")
        } else {
            "use `run` and `rate`, which take any number of players".to_owned()
        };
        let cause = format!("`{command}` needs two opponents, as {reason}, and this game {kind}");
        Err(self.keys.at.error(cause).help(remedy))
    }
}
