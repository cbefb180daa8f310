//! A scenario's keys before they are checked.
//!
//! A [`Document`] is read from a file, found among the built-in scenarios, or generated from a sheet, a
//! script or a game's name on the command line. Flags such as `--set` then override its keys, and
//! `Scenario::read` checks them.

use std::path::{Path, PathBuf};

use super::games::{GameKind, game_of, game_of_sheet};
use super::strategies::PRACTICE;
use super::{GAMES, built_in, find_game, sides, sweep};
use crate::error::{Error, Place, Result, Source};
use crate::game::script::is_a_script;
use crate::input::{Node, Table, Value, limits, parse_toml, read_toml, sheet, text};
use crate::wording::closest;

/// The unchecked keys of a scenario, which can still be edited.
pub struct Document {
    /// The scenario's name or file stem, which names the default result folder.
    pub name: String,
    pub keys: Node,
}

impl Document {
    /// Finds or generates the keys for `source`, which names a scenario, a card sheet, a script or a game.
    /// `sides` holds the `--side` flags, which only a game or a script takes.
    pub fn find(source: &str, sides: &[String]) -> Result<Self> {
        Self::find_with(source, Some(sides))
    }

    /// Works as [`Self::find`] does, but generates no sides for a sheet or a game's name. The commands that
    /// study a set of cards supply their own sides.
    pub fn find_without_sides(source: &str) -> Result<Self> {
        Self::find_with(source, None)
    }

    fn find_with(source: &str, sides: Option<&[String]>) -> Result<Self> {
        let path = Path::new(source);
        let is_file = path.exists() && !path.is_dir();
        if is_a_script(source) {
            return Self::for_script(source, sides);
        }
        let game = find_game(source).ok().filter(|_| !is_file);
        if game.is_none() && sides.is_some_and(|sides| !sides.is_empty()) {
            return Err(Error::new(format!("--side goes with a game's name, not with `{source}`")).help(
                format!(
                    "write, for example, {}",
                    GAMES.map(|game| game.about().quick_command()).join(", or ")
                ),
            ));
        }
        let stem = path.file_stem().map_or(source.into(), |stem| stem.to_string_lossy());
        let scenario = built_in::find(built_in::SCENARIOS, source).filter(|_| !is_file);
        let (name, keys) = match (game, scenario) {
            (Some(game), _) if let Some(sides) = sides => (game.name(), keys_from_side_flags(game, sides)?),
            (Some(game), _) => {
                (game.name(), generated_keys(&format!("game = '{}'", game.name()), &Place::whole(source))?)
            }
            (_, Some((name, text))) => (name, parse_toml(Source::in_memory(name, text))?),
            _ if Self::is_a_sheet(source) => (&*stem, sheet_keys(source, sides.is_some())?),
            _ if is_file => (&*stem, read_toml(path)?),
            _ => return Err(not_found(source)),
        };
        Ok(Self { name: name.to_owned(), keys })
    }

    /// Generates the keys for a script. It gets two plain sides, unless `--side` flags name others.
    fn for_script(source: &str, sides: Option<&[String]>) -> Result<Self> {
        let games = sides.map_or("", |_| "games = 30_000");
        let keys = generated_keys(
            &format!("{games}\nsides = {{ first = {{}}, second = {{}} }}"),
            &Place::whole(source),
        )?;
        let mut keys = with_key(keys, "game", Value::Text(source.into()))?;
        if let Some(sides @ [_, ..]) = sides {
            keys =
                with_key(keys.clone(), "sides", Value::Table(sides_from_flags(&*game_of(&keys)?, sides)?))?;
        }
        Ok(Self { name: Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into(), keys })
    }

    /// Whether `source` names a card sheet, either a file or a built-in one.
    pub fn is_a_sheet(source: &str) -> bool {
        let path = Path::new(source);
        let is_file = path.exists() && !path.is_dir();
        sheet::is_sheet(path) || !is_file && built_in::find(built_in::SHEETS, source).is_some()
    }

    /// The path of every text value that looks like a file name. The keys need not be valid, and the files
    /// need not exist.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let mut nodes = vec![&self.keys];
        while let Some(node) = nodes.pop() {
            match &node.value {
                Value::Table(table) => nodes.extend(table.entries().map(|(.., inner)| inner)),
                Value::List(items) => nodes.extend(items.iter()),
                Value::Text(name) => {
                    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
                    let is_a_file =
                        !ending.is_empty() && ending.chars().all(|character| character.is_ascii_alphabetic());
                    if is_a_file {
                        files.push(node.at.folder().join(name.replace('\\', "/")));
                    }
                }
                _ => {}
            }
        }
        files
    }

    /// Makes every side play this built-in priority list with its default params.
    pub fn set_strategy_of_all_sides(&mut self, list: &str) -> Result<()> {
        let mut keys = self.keys.table("a scenario")?.clone();
        for (path, _) in keys.leaves() {
            match &path[..] {
                [params, ..] if params == "params" => keys.unset(&path),
                [sides, name, key, ..] if sides == "sides" && (key == "strategy" || key == "params") => {
                    keys.unset(&path);
                    // A side with no keys left is still a side.
                    keys.set(&[sides, name], self.keys.with_value(Value::Table(Table::default())));
                }
                _ => {}
            }
        }
        self.keys.value = Value::Table(keys);
        self.set(&["strategy".into()], Node::new_text(list, &self.keys.at))
    }

    /// Whether `tune` should tune a set of cards: the scenario has a sheet or a script, and names no side to
    /// tune.
    pub fn is_a_set_to_tune(&self) -> bool {
        let has =
            |path: &[&str]| self.keys.table("a scenario").is_ok_and(|keys| keys.get_path(path).is_some());
        let game = self.keys.table("a scenario").ok().and_then(|keys| keys.get("game"));
        (has(&["cards"]) || game.is_some_and(|game| is_a_script(&game.label())))
            && !has(&["ask"])
            && !has(&["tune", "side"])
    }

    /// Selects the game's strongest priority list if the scenario gives params but no `strategy`, as `tune`
    /// reads such a scenario. The param `practice` doesn't count, because it belongs to `expert`.
    pub fn default_to_best_list_if_params_given(&mut self) -> Result<()> {
        let keys = self.keys.table("a scenario")?;
        let game = game_of(&self.keys)?;
        let game = game.about();
        let is_list_param =
            |path: &[String]| matches!(path, [.., params, name] if params == "params" && name != PRACTICE);
        let has_params = keys.leaves().iter().any(|(path, _)| path[0] != "strategies" && is_list_param(path));
        if has_params && keys.get("strategy").is_none() && game.conventions.has_built_in_lists {
            self.set(&["strategy".into()], Node::new_text(game.best_list, &self.keys.at))?;
        }
        Ok(())
    }

    /// Sets the key at `path`. If the sweep varies that key, the sweep is pinned to the new value.
    pub fn set(&mut self, path: &[String], value: Node) -> Result<()> {
        let mut keys = self.keys.table("a scenario")?.clone();
        sides::check_for_a_misspelt_side(&keys, path, &value.at)?;
        sweep::pin(&mut keys, path, &value)?;
        if path[0] == "sweep" {
            keys.unset(path);
        }
        keys.set(path, value);
        self.keys.value = Value::Table(keys);
        Ok(())
    }
}

fn not_found(source: &str) -> Error {
    let known = built_in::SCENARIOS.iter().map(|(name, _)| *name).chain(GAMES.map(|game| game.name()));
    let with_ending = format!("{source}.toml");
    let near =
        if Path::new(&with_ending).is_file() { Some(with_ending.as_str()) } else { closest(source, known) };
    let what = if Path::new(source).is_dir() {
        "a folder, not a scenario"
    } else {
        "neither a file nor a built-in scenario"
    };
    Error::new(format!("`{source}` is {what}")).help(
        near.map_or("check the path; `evenhand list` shows what is built in".into(), |near| {
            format!("did you mean `{near}`?")
        }),
    )
}

/// The keys of a scenario that consists of a game's name and `--side` flags.
fn keys_from_side_flags(game: &dyn GameKind, texts: &[String]) -> Result<Node> {
    let sides = sides_from_flags(game, texts)?;
    let text = format!("game = \"{}\"\n[rules]\n{}", game.name(), game.about().quick_rules);
    with_key(parse_toml(Source::in_memory("--side", text))?, "sides", Value::Table(sides))
}

/// A `[sides]` table with one side for each `--side` flag. A side is named by its text, with a number added
/// where a text is repeated.
fn sides_from_flags(game: &dyn GameKind, texts: &[String]) -> Result<Table> {
    if texts.len() < 2 {
        return Err(Error::new(format!("`{}` needs two or more of --side", game.name()))
            .help(format!("write, for example, {}", game.about().quick_command())));
    }
    let mut sides = Table::default();
    for text in texts {
        let text_node = Node::new_text(text, &Place::whole(format!("--side {text}")));
        let mut keys = Table::default();
        if let Some(key) = game.key_for_side_flag(&text_node) {
            keys.insert(key, text_node.clone());
        }
        let numbered = (2..).map(|copy| format!("{} ({copy})", text.trim()));
        let name =
            [text.trim().to_owned()].into_iter().chain(numbered).find(|name| sides.get(name).is_none());
        sides.insert(&name.unwrap_or_default(), text_node.with_value(Value::Table(keys)));
    }
    Ok(sides)
}

/// The keys of a scenario that consists of one card sheet. The sheet's columns tell which game it is for.
fn sheet_keys(sheet: &str, with_sides: bool) -> Result<Node> {
    let bytes = match built_in::find(built_in::SHEETS, sheet) {
        Some((_, file)) => file.into(),
        None if Path::new(sheet).is_file() => text::read_bytes(sheet.as_ref(), limits::SHEET_BYTES)?,
        // A pipe can be read only once, and a missing file is reported with the scenario.
        None => Vec::new(),
    };
    let (game, schema) = game_of_sheet(sheet, &bytes)?;
    let text = format!("game = '{}'\n{}", game.name(), if with_sides { schema.ranking } else { "" });
    with_key(generated_keys(&text, &Place::whole(sheet))?, "cards", Value::Text(sheet.into()))
}

/// Parses TOML that the program generated. Every key gets the place `at`, so that errors point at what the
/// user gave, and not at a line that they never wrote.
pub fn generated_keys(text: &str, at: &Place) -> Result<Node> {
    Ok(Node::from_json(&parse_toml(Source::in_memory(at.to_string(), text))?.to_json(), at))
}

fn with_key(document: Node, key: &str, value: Value) -> Result<Node> {
    let mut keys = document.table("a scenario")?.clone();
    keys.insert(key, document.with_value(value));
    Ok(document.with_value(Value::Table(keys)))
}
