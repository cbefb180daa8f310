//! The top-level keys of a scenario. This module says which keys exist and which may be swept, and reads
//! those that steer or judge the whole run, such as `games`, `seed` and `margin`. `resolve` calls it.

use super::spec::{GameSpec, RunSpec, SideSpec};
use super::targets::{self, Setting};
use crate::error::Result;
use crate::game::{Caution, Description, TableShape};
use crate::input::{Fields, Node, Value, limits, text};
use crate::playing::Starter;
use crate::stats::{Par, VerdictThresholds};
use crate::wording::suggestion;

/// The top-level keys that `[sweep]` may vary, besides the game's card tables.
pub const SWEEPABLE_KEYS: [&str; 8] =
    ["rules", "sides", "strategy", "params", "mistakes", "strategies", "cards", "edits"];
/// The top-level keys that hold for the whole run, and so can't be swept.
const FIXED_KEYS: [&str; 17] = [
    "game",
    "about",
    "games",
    "seed",
    "precision",
    "starter",
    "against",
    "ask",
    "par",
    "margin",
    "decided",
    "sweep",
    "tune",
    super::WITH,
    "meta",
    super::experiments::RATE,
    super::script::SCRIPT,
];

/// Returns the scenario's top-level fields, or an error if any key is unknown.
pub fn check_keys<'a>(keys: &'a Node, card_tables: &[&str]) -> Result<Fields<'a>> {
    Fields::new(keys, "a scenario", &[&FIXED_KEYS[..], &SWEEPABLE_KEYS, card_tables].concat())
}

pub fn is_fixed(key: &str) -> bool {
    FIXED_KEYS.contains(&key)
}

/// Whether a top-level key of a checked scenario is one of the game's card tables.
pub fn is_a_table_of_cards(key: &str) -> bool {
    !is_fixed(key) && !SWEEPABLE_KEYS.contains(&key)
}

/// Reads the settings of the whole run. The caller fills in the sweep points, strategies and warnings.
pub fn read(game: &Description, fields: &Fields) -> Result<RunSpec> {
    let starters = [("alternate", Starter::Alternate), ("a", Starter::A), ("b", Starter::B)];
    let fraction = |key, default| Ok(fields.optional(key, Node::fraction)?.unwrap_or(default));
    Ok(RunSpec {
        game: GameSpec {
            name: game.name.into(),
            length_unit: game.length_unit.into(),
            length_key: game.length_key.into(),
            events: game.events.iter().map(|event| event.to_string()).collect(),
            hopeless: Caution { text: game.hopeless_advice.0.into(), remedy: game.hopeless_advice.1.into() },
            more_chance: "mistakes=0.05".into(),
            player_counts: None,
        },
        about: fields
            .optional("about", Node::name)?
            .unwrap_or_default()
            .replace(char::is_control, " ")
            .trim()
            .into(),
        seed: fields.optional("seed", read_seed)?.unwrap_or(1),
        games: fields.optional("games", read_games)?.unwrap_or(100_000),
        precision: fields.optional("precision", read_precision)?,
        starter: fields.choice("starter", &starters)?,
        judging: VerdictThresholds {
            margin: fraction("margin", 0.05)?,
            decided: fraction("decided", 0.5)?,
            is_withheld: false,
        },
        ask: fields.optional("ask", Node::name)?,
        axes: Vec::new(),
        strategies: Vec::new(),
        points: Vec::new(),
        cautions: Vec::new(),
        caution_count: 0,
        compares_strategies: false,
        skill: Vec::new(),
        trainings: Vec::new(),
    })
}

fn read_seed(node: &Node, key: &str) -> Result<u64> {
    node.label()
        .trim()
        .parse()
        .map_err(|_| node.type_error(key, "a whole number from 0 to 2^64 - 1", "seed = 2"))
}

/// Reads a number of games, which may be written as `200000`, `1e6`, `"500k"` or `"2M"`.
pub fn read_games(node: &Node, key: &str) -> Result<u64> {
    let games = match node.value {
        // Some locales write two hundred thousand as `200.000`, which TOML reads as 200.0. So a float counts
        // only from 1,000 up.
        Value::Float(games) if games.fract() == 0.0 && games >= 1_000.0 => Some(games as u128),
        _ => text::parse_count(&node.label()),
    };
    let games = games
        .filter(|&games| games > 0)
        .ok_or_else(|| node.type_error(key, "a whole number above 0", "200000, 1e6, \"500k\" or \"2M\""))?;
    limits::check(games, limits::GAMES, "games for each matchup")
        .map_err(|error| error.at(&node.at).help("ask for fewer"))?;
    Ok(games as u64)
}

pub fn read_precision(node: &Node, key: &str) -> Result<f64> {
    let precision = node.number().filter(|precision| *precision > 0.0 && *precision <= 0.5);
    precision.ok_or_else(|| {
        node.type_error(key, "a fraction above 0 and at most 0.5", "0.005 for half a percentage point")
    })
}

/// Checks the sides that `against`, `ask` and `par` name at one sweep point. Returns the index of the
/// `against` side, and the baseline.
pub fn read_roles(
    fields: &Fields,
    sides: &[SideSpec],
    table: Option<TableShape>,
    setting: Setting,
) -> Result<(Option<usize>, Par)> {
    let find = |node: &Node, key: &str| {
        let name = node.name(key)?;
        sides.iter().position(|side| text::same_name(&side.name, &name)).ok_or_else(|| {
            let remedy = suggestion(&name, sides.iter().map(|side| side.name.as_str()));
            node.at.error(format!("`{key}` names `{name}`, which is not a side")).help(remedy)
        })
    };
    if let Some(node) = fields.get("against").filter(|_| table.is_some_and(|table| table.is_cooperative)) {
        return Err(node
            .at
            .error("a cooperative game has no opponent for `against` to name")
            .help("remove it: each side is a whole team, and `par` sets its target"));
    }
    let against = fields.optional("against", find)?;
    let find_ranked = |node: &Node, key: &str| match find(node, key)? {
        side if Some(side) == against => Err(node
            .at
            .error(format!(
                "`{}` is the `against` side, which is not ranked, so it can't be in `{key}`",
                sides[side].name
            ))
            .help(if key == "par" {
                "write par = 0.5 to judge the others by it"
            } else {
                "name another side"
            })),
        side => Ok(side),
    };
    fields.optional("ask", find_ranked)?;
    let ranked: Vec<usize> = (0..sides.len()).filter(|&side| Some(side) != against).collect();
    let par = match fields.get("par") {
        None if let Some(table) = table => {
            if table.is_cooperative {
                Par::Score(0.5)
            } else {
                Par::EqualShare(table.players)
            }
        }
        None if ranked.len() == 1 => Par::Score(0.5),
        None => Par::Sides(ranked),
        Some(node) if matches!(node.value, Value::Table(_)) => targets::read(node, sides, against, setting)?,
        Some(node) if !matches!(node.value, Value::List(_) | Value::Text(_)) => {
            Par::Score(node.fraction("par")?)
        }
        // A percentage that names no side is refused as a number, with the fraction to write.
        Some(node) if node.label().ends_with('%') && find_ranked(node, "par").is_err() => {
            Par::Score(node.fraction("par")?)
        }
        Some(node) if node.items().is_empty() => {
            return Err(node.type_error("par", "a win rate or a list of sides", "par = 0.5"));
        }
        Some(node) => {
            let mut baseline_sides: Vec<usize> =
                node.items().iter().map(|item| find_ranked(item, "par")).collect::<Result<_>>()?;
            baseline_sides.sort_unstable();
            baseline_sides.dedup();
            Par::Sides(baseline_sides)
        }
    };
    Ok((against, par))
}
