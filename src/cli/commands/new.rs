//! `evenhand new`: writes a template scenario or script for the user to edit. An existing file is never
//! replaced.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::{print_stdout, status};
use crate::error::{Error, Place, Result};
use crate::game::script::is_a_script;
use crate::input::{Node, text};
use crate::output::command_line;
use crate::scenario::find_game;
use crate::scenario::genres::{GENRES, Genre};
use crate::wording::{listed, suggestion};

#[derive(Args)]
pub struct Arguments {
    /// amber or equilibrium, for a scenario; or script, for a game of your own
    game: String,
    /// The file to write [default: my-GAME.toml, or my-game.lua]
    path: Option<PathBuf>,
    /// The kind of game that a script starts from: duel, creatures, deck-builder, draft or coop [default: duel]
    #[arg(long, value_name = "GENRE")]
    like: Option<String>,
}

/// A file to write, with its text.
type NewFile = (PathBuf, String);

pub fn new(arguments: &Arguments) -> Result<u8> {
    let files = if text::normalize_keyword(&arguments.game) == "script" {
        let genre = arguments.like.as_deref().map_or(Ok(&GENRES[0]), find_genre)?;
        script_files(arguments.path.as_deref().unwrap_or(Path::new("my-game.lua")), genre)?
    } else {
        vec![scenario_file(arguments)?]
    };
    // All are checked first, so that a refusal leaves none of them behind.
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Place::whole(taken.display())
            .error("this file exists already")
            .help("give another path"));
    }
    files.iter().try_for_each(write)?;

    let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    let advice = match paths.len() {
        1 => "Edit it in any text editor.",
        _ => "Edit the rules in any text editor, and the cards in a spreadsheet.",
    };
    let next = command_line(["run", &paths[paths.len() - 1]]);
    print_stdout(format!("Wrote {}. {advice}\nNext        To play it: {next}", listed(&paths, "and", 3)))?;
    Ok(status::DONE)
}

fn find_genre(name: &str) -> Result<&'static Genre> {
    let found = GENRES.iter().find(|genre| genre.name == text::normalize_keyword(name));
    found.ok_or_else(|| {
        Error::new(format!("there is no genre `{name}`"))
            .help(suggestion(name, GENRES.iter().map(|genre| genre.name)))
    })
}

/// The script, and for a genre with a sheet also that sheet and a scenario that names both. The last file is
/// the one to run.
fn script_files(script: &Path, genre: &Genre) -> Result<Vec<NewFile>> {
    let at = Place::whole(script.display());
    if !is_a_script(&script.to_string_lossy()) {
        return Err(at.error("a script's name must end in .lua").help("add that ending"));
    }
    let mut files = vec![(script.to_owned(), genre.script.to_owned())];
    if let Some(cards) = genre.sheet {
        let sheet = script.with_extension("csv");
        let quoted = |path: &Path| {
            Node::new_text(&path.file_name().unwrap_or_default().to_string_lossy(), &at).to_toml()
        };
        let scenario = format!("game = {}\ncards = {}\n", quoted(script), quoted(&sheet));
        files.extend([(sheet, cards.to_owned()), (script.with_extension("toml"), scenario)]);
    }
    Ok(files)
}

/// The template scenario of a built-in game.
fn scenario_file(arguments: &Arguments) -> Result<NewFile> {
    let game =
        find_game(&arguments.game).map_err(|error| error.help("use `amber`, `equilibrium` or `script`"))?;
    if arguments.like.is_some() {
        return Err(
            Error::new("`--like` is only for a script").help("leave it out, or use `evenhand new script`")
        );
    }
    let path = arguments.path.clone().unwrap_or_else(|| format!("my-{}.toml", game.name()).into());
    Ok((path, game.about().template.to_owned()))
}

fn write((path, text): &NewFile) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| File::create_new(path)?.write_all(text.as_bytes())).map_err(|cause| {
        Error::write_failed(path, cause).help("free some space, or give a path that you may write to")
    })
}
