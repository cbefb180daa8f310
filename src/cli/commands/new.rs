//! `evenhand new`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::Args;

use crate::cli::{say, status};
use crate::error::{Error, Place, Result};
use crate::output::command_line;
use crate::scenario::find_game;

#[derive(Args)]
pub struct Arguments {
    /// amber or equilibrium
    game: String,
    /// The file to write [default: my-GAME.toml]
    path: Option<PathBuf>,
}

pub fn new(arguments: &Arguments) -> Result<u8> {
    let game = find_game(&arguments.game)?;
    let path = arguments.path.clone().unwrap_or_else(|| format!("my-{}.toml", game.name()).into());
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let failed =
        |cause| Error::writing(&path, cause).help("free some space, or give a path that you may write to");
    folder.map_err(failed)?;
    File::create_new(&path).and_then(|mut file| file.write_all(game.about().template.as_bytes())).map_err(
        |cause| match cause.kind() {
            ErrorKind::AlreadyExists => {
                Place::whole(path.display()).error("this file exists already").help("give another path")
            }
            _ => failed(cause),
        },
    )?;
    let path = path.display().to_string();
    say(format_args!("Wrote {path}. Open it in any text editor.\n  Try: {}", command_line(["run", &path])))
        .map(|()| status::DONE)
}
