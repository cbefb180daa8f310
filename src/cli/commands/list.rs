//! `evenhand list`: lists the built-in scenarios, strategies, sheets and scripts, or prints one of their
//! files.

use clap::Args;

use crate::cli::{print_stdout, status};
use crate::error::{Error, Result, Source};
use crate::input::{Node, parse_toml};
use crate::output::aligned;
use crate::scenario::built_in::{SCENARIOS, SCRIPTS, SHEETS, about_sheet};
use crate::scenario::{GAMES, Plugins, SEARCH};
use crate::strategy::{EXPERT, EXPLOITER};
use crate::wording::suggestion;

#[derive(Args)]
pub struct Arguments {
    /// A scenario, a card sheet, a roster, a script, or a strategy as GAME/NAME, to print its file
    name: Option<String>,
}

pub fn list(arguments: &Arguments, plugins: &Plugins) -> Result<u8> {
    print_stdout(match &arguments.name {
        Some(name) => built_in_file(name)?.trim_end().to_owned(),
        None => overview(plugins)?,
    })?;
    Ok(status::DONE)
}

/// The text of the built-in file named `wanted`. A priority list's `GAME/` prefix is optional if it is
/// unambiguous.
fn built_in_file(wanted: &str) -> Result<&'static str> {
    let mut files: Vec<(String, &str)> =
        SCENARIOS.iter().chain(SHEETS).chain(SCRIPTS).map(|(name, file)| (name.to_string(), *file)).collect();
    for game in GAMES {
        files.extend(
            game.about()
                .priority_lists
                .iter()
                .map(|(name, file)| (format!("{}/{name}", game.name()), &**file)),
        );
    }
    let matches: Vec<_> = files
        .iter()
        .filter(|(name, _)| {
            [name, name.rsplit('/').next().unwrap_or(name)]
                .iter()
                .any(|form| form.eq_ignore_ascii_case(wanted))
        })
        .collect();
    match matches.as_slice() {
        [(_, file)] => Ok(file),
        [] => Err(Error::new(format!("no built-in file is named `{wanted}`"))
            .help(suggestion(wanted, files.iter().map(|(name, _)| name.as_str())))),
        [(first, _), ..] => Err(Error::new(format!("each game has a `{wanted}`"))
            .help(format!("name the game too, as in {first}"))),
    }
}

fn overview(plugins: &Plugins) -> Result<String> {
    let row = |name: &str, about: &str| vec![format!("  {name}"), about.to_owned()];
    let described = |files: &[(&str, &str)]| -> Result<Vec<Vec<String>>> {
        let about = |name, file| {
            Ok(parse_toml(Source::in_memory(name, file))?
                .table(name)?
                .get("about")
                .map(Node::label)
                .unwrap_or_default())
        };
        files.iter().map(|&(name, file)| Ok(row(name, &about(name, file)?))).collect()
    };
    let mut sections = vec![("Scenarios".to_owned(), described(SCENARIOS)?)];
    for game in GAMES {
        let lists: Vec<_> = game.about().priority_lists.iter().map(|(name, file)| (*name, &**file)).collect();
        let mut rows = described(&lists)?;
        rows.push(row(SEARCH, "Looks ahead. Strong, and by far the slowest."));
        rows.push(row(EXPERT, "Trains on your rules and cards first, and then plays well and fast."));
        rows.push(row(EXPLOITER, "Trains against its opponent, to show how far that can be beaten."));
        rows.extend(plugins.keys().map(|name| row(name, "Written in Rust.")));
        sections.push((format!("Strategies for {}", game.name()), rows));
    }
    sections
        .push(("Sheets".to_owned(), SHEETS.iter().map(|(name, _)| row(name, about_sheet(name))).collect()));
    let script =
        |(name, file): &(&str, &str)| row(name, file.lines().next().unwrap_or("").trim_start_matches("-- "));
    sections.push(("Scripts".to_owned(), SCRIPTS.iter().map(script).collect()));
    let sections =
        sections.iter().map(|(heading, rows)| format!("{heading}\n{}\n\n", aligned(rows, "<<").join("\n")));
    Ok(sections.collect::<String>() + "To print one of these files: evenhand list NAME")
}
