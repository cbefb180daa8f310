//! `evenhand new`: writes a template scenario or script for the user to edit. An existing file is never
//! replaced.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;

use crate::cli::{print_stdout, status};
use crate::error::{Error, Place, Result};
use crate::game::script::is_a_script;
use crate::input::text;
use crate::output::command_line;
use crate::scenario::built_in::SCRIPT_TEMPLATE;
use crate::scenario::find_game;

#[derive(Args)]
pub struct Arguments {
    /// amber or equilibrium, for a scenario; or script, for a game of your own
    game: String,
    /// The file to write [default: my-GAME.toml, or my-game.lua]
    path: Option<PathBuf>,
}

pub fn new(arguments: &Arguments) -> Result<u8> {
    let (name, template) = if text::normalize_keyword(&arguments.game) == "script" {
        ("my-game.lua".to_owned(), SCRIPT_TEMPLATE)
    } else {
        let game = find_game(&arguments.game)
            .map_err(|error| error.help("use `amber`, `equilibrium` or `script`"))?;
        (format!("my-{}.toml", game.name()), game.about().template)
    };
    let path = arguments.path.clone().unwrap_or_else(|| name.clone().into());
    if is_a_script(&name) && !is_a_script(&path.to_string_lossy()) {
        return Err(Place::whole(path.display())
            .error("a script's name must end in .lua")
            .help("add that ending"));
    }
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let failed = |cause| {
        Error::write_failed(&path, cause).help("free some space, or give a path that you may write to")
    };
    folder.map_err(failed)?;
    File::create_new(&path).and_then(|mut file| file.write_all(template.as_bytes())).map_err(|cause| {
        match cause.kind() {
            ErrorKind::AlreadyExists => {
                Place::whole(path.display()).error("this file exists already").help("give another path")
            }
            _ => failed(cause),
        }
    })?;
    let path = path.display().to_string();
    print_stdout(format!(
        "Wrote {path}. Edit it in any text editor.\nNext        To play it: {}",
        command_line(["run", &path])
    ))?;
    Ok(status::DONE)
}
