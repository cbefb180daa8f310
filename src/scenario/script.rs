//! Reads a scenario whose `game` is a Lua script. The script, its cards and its priority lists are loaded and
//! linted first, because they decide which keys and names the rest of the scenario may use.

use std::path::PathBuf;

use indexmap::IndexMap;

use super::sweep::Sweep;
use super::tables::PLAIN_SIDES;
use super::{Library, Scenario, built_in, resolve, settings};
use crate::error::{Result, Source};
use crate::game::GameConfig;
use crate::game::script::{Script, is_a_script};
use crate::input::{Node, Table, Value, limits, text, toml_key};

/// The key that holds the script's text, so that results can be replayed after its file has changed or gone.
pub const SCRIPT: &str = "script";

/// The file that a script was read from.
pub struct ScriptFile {
    path: PathBuf,
    /// The note for the user, if the file's encoding had to be guessed.
    encoding_note: Option<String>,
}

/// Loads the script that a scenario names, or returns `None` for a built-in game. The file is returned too if
/// the script was read from disk.
pub fn load_script(keys: &Table) -> Result<Option<(Script, Option<ScriptFile>)>> {
    let Some(game) = keys.get("game").filter(|game| is_a_script(&game.label())) else {
        return keys.get(SCRIPT).map_or(Ok(None), |text| {
            Err(text
                .at
                .error("only a script's game takes `script`")
                .help("write game = \"my-game.lua\" in its place"))
        });
    };
    let path = game.at.folder().join(game.label().trim().replace('\\', "/"));
    let (name, built_in) = (path.display().to_string(), built_in::find(built_in::SCRIPTS, &game.label()));
    let (source, file) = match (keys.get(SCRIPT), built_in.filter(|_| !path.is_file())) {
        (Some(text), _) => (Source::in_memory(name, text.text(SCRIPT)?), None),
        (None, Some((name, text))) => (Source::in_memory(name, text), None),
        (None, None) => {
            let source = text::read_source(&path, limits::SCRIPT_FILE_BYTES)?;
            let encoding_note = text::encoding_note(&name, source.origin, "UTF-8");
            (Source::in_memory(name, source.text), Some(ScriptFile { path, encoding_note }))
        }
    };
    Ok(Some((Script::load(source)?, file)))
}

/// Copies a script's text into its scenario. The script's own cards become the scenario's sheet, unless
/// `cards` names another.
pub fn embed_script(keys: Node, library: &mut Library) -> Result<Node> {
    let mut table = keys.table("a scenario")?.clone();
    let (Some((script, file)), Some(game)) = (load_script(&table)?, table.get("game").cloned()) else {
        return Ok(keys);
    };
    if let Some(file) = file {
        library.files_read.push(file.path);
        library.notes.extend(file.encoding_note);
    }
    table.insert(SCRIPT, Node::new_text(script.text(), &game.at));
    if script.has_cards() && table.get("cards").is_none() {
        table.insert("cards", game);
    }
    Ok(keys.with_value(Value::Table(table)))
}

/// Resolves the scenario. The cards come first, since priority lists may name their fields; the lists come
/// next, since `expert` trains against them.
pub fn resolve(mut script: Script, keys: Node, mut library: Library) -> Result<Scenario> {
    let keys = with_plain_sides_if_none(keys)?;
    let table = keys.table("a scenario")?;
    let sweep = Sweep::read(table, script.card_tables())?;
    let varies = sweep.touches(&["cards"]) || sweep.touches(script.card_tables());
    for (number, (_, point)) in sweep.points(table).take(if varies { usize::MAX } else { 1 }).enumerate() {
        let point = keys.with_value(Value::Table(point));
        let cards =
            resolve::read_cards(&script, &settings::check_keys(&point, script.card_tables())?, &mut library)?;
        script = script.with_cards(&cards);
        // Stored results must open whatever the lints say of their script.
        if !library.is_sealed() && (number == 0 || sweep.touches(&["cards"])) {
            for note in script.lint(&cards, &library.rows)? {
                library.add_note(note);
            }
        }
    }
    let lists = priority_lists_in(table, &mut library)?;
    resolve::resolve(&script.with_lists(&lists), keys, library)
}

/// Gives a scenario that names no sides the ones that the script would have by itself.
fn with_plain_sides_if_none(keys: Node) -> Result<Node> {
    let mut table = keys.table("a scenario")?.clone();
    if table.get("sides").is_none() && table.get_path(&["sweep", "sides"]).is_none() {
        for name in PLAIN_SIDES {
            table.set(&["sides", name], keys.with_value(Value::Table(Table::default())));
        }
    }
    Ok(keys.with_value(Value::Table(table)))
}

/// The name and TOML of each priority list under `[strategies]` or in a file. A list that falls back on
/// another strategy with `otherwise` is left out.
fn priority_lists_in(keys: &Table, library: &mut Library) -> Result<Vec<(String, String)>> {
    let mut lists: IndexMap<String, Node> = IndexMap::new();
    if let Some(in_place) = keys.get("strategies") {
        lists.extend(
            in_place.table("strategies")?.entries().map(|(name, _, list)| (name.to_owned(), list.clone())),
        );
    }
    for (path, named) in keys.leaves() {
        let names_a_strategy = path.last().is_some_and(|key| key.rsplit('.').next() == Some("strategy"));
        for named in named
            .items()
            .iter()
            .filter(|item| names_a_strategy && item.label().to_lowercase().ends_with(".toml"))
        {
            if !lists.contains_key(&named.label()) {
                lists.insert(named.label(), library.strategy_file(named)?);
            }
        }
    }
    let as_toml = |(name, list): (String, Node)| {
        let list = list.table(&name).ok().filter(|list| list.get("otherwise").is_none())?;
        let lines =
            list.entries().map(|(key, _, value)| format!("{} = {}\n", toml_key(key), value.to_toml()));
        Some((name.clone(), lines.collect()))
    };
    Ok(lists.into_iter().filter_map(as_toml).collect())
}

#[cfg(test)]
mod tests {
    use std::any::Any;
    use std::sync::Arc;

    use super::*;
    use crate::input::parse_toml;
    use crate::scenario::Plugins;
    use crate::scenario::lineup::TypedLineup;

    /// A script with cards, a fact and a choice, so that its games use every Lua state that a thread keeps.
    fn text(version: usize) -> String {
        format!(
            r#"return {{
  player = {{ deck = "hidden" }},
  cards = {{ {{ name = "Rat", power = 1 }} }},
  decisions = {{ go = {{ "stay", "leave" }} }},
  facts = {{ version = function() return {version} end }},
  play = function(me, foe) return choose(me, "go", "stay", "leave") == "stay" and me or foe end,
}}"#
        )
    }

    /// Reads a scenario of the script, and plays some games of it.
    fn played_scenario(version: usize) -> Scenario {
        let keys = format!(
            "game = 'freed.lua'\nscript = '''{}'''\nstrategy = 'mine'\n\
             strategies.mine.go = ['stay if version > 0', 'leave']\nsides.a = {{}}\nsides.b = {{}}",
            text(version)
        );
        let keys = parse_toml(Source::in_memory("test", keys)).unwrap();
        let scenario = Scenario::read(keys, Library::new(&Plugins::default())).unwrap();
        scenario.ready_matchup(scenario.spec.matchups().next().unwrap()).play(0..4).unwrap();
        scenario
    }

    #[test]
    fn a_dropped_scenario_frees_its_script() {
        let scenario = played_scenario(0);
        let lineup: &dyn Any = &*scenario.lineups[0];
        let script = &lineup.downcast_ref::<TypedLineup<Script>>().unwrap().game;
        // The contents, the declaration, the syntax tree and every Lua state hold on to the source.
        let source = Arc::downgrade(&script.declared.code.source);
        // Later versions, as `--watch` reads them, push the first out of the caches.
        for version in 1..=4 {
            played_scenario(version);
        }
        assert!(source.upgrade().is_some());
        drop(scenario);
        assert!(source.upgrade().is_none());
    }
}
