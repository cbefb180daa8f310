//! Entry points that feed arbitrary bytes to each of the program's readers, for the property tests and the
//! fuzzers in `.fuzz/`. A reader must either refuse its input with a helpful error or accept it. Whatever it
//! accepts is then played or shown, since that must not panic either.

use std::io;
use std::path::Path;

use crate::error::{Error, Place, Result, Source};
use crate::game::equilibrium::Equilibrium;
use crate::game::{GameConfig, SheetSupport};
use crate::input::{Node, parse_assignment, parse_toml, text};
use crate::output;
use crate::results::{Results, Run};
use crate::scenario::{Library, Plugins, Scenario, StoredInputs};
use crate::study::{ResultFile, ResultWriter};

/// Reads the bytes as a scenario file.
pub fn scenario(bytes: &[u8]) {
    check_any_error(
        text::decode(bytes)
            .and_then(|file| parse_toml(Source::in_memory("scenario", file.text)))
            .and_then(play),
    );
}

/// Reads the bytes as a line of a priority list, in decisions of both built-in games.
pub fn strategy_line(bytes: &[u8]) {
    let line = toml::Value::from(&*String::from_utf8_lossy(bytes));
    let amber = "sides.a = {}\nsides.b = {}";
    let equilibrium = "sides.a.team = '4/1/1'\nsides.b.team = '3/1/2 -2'";
    for (game, sides, decision) in
        [("amber", amber, "attack"), ("amber", amber, "veto"), ("equilibrium", equilibrium, "declare")]
    {
        let strategy = format!("strategy = 's'\nstrategies.s = {{ params.bait = 5, {decision} = [{line}] }}");
        scenario(format!("game = '{game}'\n{sides}\n{strategy}").as_bytes());
    }
}

/// Reads the bytes as an effect, a stat line, a range, a list of ranks, an edit and a `--set` assignment.
pub fn card_text(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let quoted = toml::Value::from(&*text);
    let with_card = "game = 'equilibrium'\nsides.b.team = '4/1/0'\nsides.a.team = 'c'\n[combatants.c]\nattack = 4\ndefense = 1";
    let scenarios = [
        format!("{with_card}\neffect = {quoted}"),
        format!("{with_card}\ntags = 'knight'\ntrigger = 'always'\neffect = {quoted}"),
        format!("{with_card}\ntags = 'knight'\ntrigger = 'fallen'\neffect = {quoted}"),
        format!("{with_card}\ntrigger = 'rolled'\neffect = 'self hits +1'\nrange = {quoted}"),
        format!("{with_card}\n[sides.c]\nteam = {quoted}"),
        format!("{with_card}\n[edits]\na = {quoted}"),
        format!("game = 'amber'\nsides.a = {{}}\nsides.b.psyche = {quoted}"),
        format!("game = 'amber'\nsides.a = {{}}\nsides.b.change = {quoted}"),
    ];
    for text in &scenarios {
        scenario(text.as_bytes());
    }
    check_any_error(parse_assignment("--set", &text).map(drop));
}

/// Reads the bytes as a game's Lua script.
pub fn script(bytes: &[u8]) {
    let text = toml::Value::from(&*String::from_utf8_lossy(bytes));
    scenario(
        format!("game = 's.lua'\nscript = {text}\nstrategy = 'random'\nsides = {{ a = {{}}, b = {{}} }}")
            .as_bytes(),
    );
}

/// Reads the bytes as calls of the unsafe code through which scripts reach Lua.
pub fn raw_lua(bytes: &[u8]) {
    crate::game::script::exercise_raw_lua(bytes);
}

/// Reads the bytes as a sheet of Equilibrium cards.
pub fn sheet(bytes: &[u8]) {
    check_any_error(
        Equilibrium
            .read("sheet.csv", bytes, &Default::default())
            .and_then(|sheet| Equilibrium.read_cards(&sheet.tables))
            .map(drop),
    );
}

/// Reads the bytes as stored results. The checksum is skipped, since it would reject nearly every mutated
/// input.
pub fn run_json(bytes: &[u8]) {
    check_any_error(Run::parse_without_checksum(bytes, &Place::whole("run.json")).and_then(|run| {
        let results = Results::new(run);
        output::summary_of(&results, Path::new("results"), false);
        for ResultFile { name, write } in output::RUN_FILES.always {
            write(&results, &mut ResultWriter::new(&mut io::sink()))
                .map_err(|cause| Error::write_failed(name.as_ref(), cause))?;
        }
        results.run.scenario(Path::new("run.json"), &Plugins::default()).map(drop)
    }));
}

/// Reads a scenario, and plays and narrates a few games of its first matchups.
fn play(keys: Node) -> Result<()> {
    // A sealed library reads no file, whatever path the bytes spell.
    let library = Library::from_stored(&StoredInputs::default(), &keys.at, &Plugins::default());
    let scenario = Scenario::read(keys, library)?;
    // One game of `search`, or a learner's practice, may take minutes.
    let matchups = scenario.spec.matchups().take(2).map(|matchup| scenario.ready_matchup(matchup));
    for ready in matchups.filter(|ready| ready.batch_size() > 1 && ready.learners().is_empty()) {
        assert!(ready.play(0..2)?.is_consistent());
        ready.narrate(0);
    }
    Ok(())
}

/// Asserts that an error gives a remedy, and doesn't pass the input's control characters on to a terminal.
fn check_any_error(result: Result<()>) {
    if let Err(error) = result {
        let shown = error.to_string();
        assert!(shown.contains("= help: "), "no remedy in:\n{shown}");
        assert!(!shown.contains(['\0', '\u{1b}']), "{shown:?}");
    }
}
