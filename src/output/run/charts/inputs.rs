//! The closing sections on the pages of `run` and `rate`, which record what was played: the rules, the sides,
//! and the command that repeats the run.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use crate::output::answer::{section, truncation_note};
use crate::output::format::{command, percent};
use crate::results::Results;
use crate::wording::{counted, listed, shortened};

const MAX_SIDES: usize = 300;

pub fn rules(results: &Results) -> Markup {
    let spec = results.spec();
    let mut rules: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for (key, value) in spec.points.iter().flat_map(|point| &point.rules) {
        rules.entry(key).or_default().insert(value);
    }
    let sides = &spec.points[0].sides;
    let body = html! {
        details {
            summary { "The rules" }
            dl { @for (key, values) in rules { dt { code { (key) } } dd { (listed(values, "or", 8)) } } }
        }
        details {
            summary { "The sides" @if spec.points.len() > 1 { ", at the first setting" } }
            dl {
                @for side in sides.iter().take(MAX_SIDES) {
                    dt { (side.name) }
                    dd {
                        (shortened(&side.cards, 1_000))
                        small {
                            "plays " (spec.strategies[side.strategy].name) " " (side.params)
                            @if side.mistakes > 0.0 { ", and makes " (percent(side.mistakes)) " of its moves at random" }
                        }
                    }
                }
            }
            (truncation_note("run.json", sides.len().min(MAX_SIDES), sides.len(), "side"))
        }
    };
    let how_to_read = format!(
        "The sides, and every rule of {}, whether you set it or left it at its default.",
        spec.game.name
    );
    section("rules", "What was played", &how_to_read, body)
}

pub fn to_repeat(results: &Results) -> Markup {
    let run = &results.run;
    let how_to_read = format!(
        "{} played {} in {}. With evenhand {} and seed {}, this command plays the same games again.",
        run.name,
        counted(run.games_played(), "game"),
        counted(results.matchups.len(), "matchup"),
        run.program_version,
        run.spec.seed
    );
    let command = command(run.command_name(), &run.command);
    section("command", "To repeat the run", &how_to_read, html! { p.note { code { (command) } } })
}
