//! `evenhand rate`: judges every card of a set. Only the loading of the source differs from `evenhand run`,
//! which does the playing and printing.

use clap::Args;

use super::run::{self, Options};
use crate::cli::watch::SourceReader;
use crate::error::Result;
use crate::scenario::Plugins;
use crate::study::Stop;

#[derive(Args)]
pub struct Arguments {
    /// A card sheet, or a scenario with cards; or `amber`, to see what each card adds to a deck
    #[arg(required = true, value_name = "SHEET")]
    sources: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn rate(arguments: &Arguments, plugins: &Plugins) -> Result<u8, Stop> {
    let Arguments { sources, options } = arguments;
    let reader = SourceReader {
        find: &|source| options.overrides.find_set(source),
        load: &|found| found.load_set(plugins),
    };
    run::read_and_play(sources, reader, options, plugins)
}
