//! What was played: the rules, the sides, and the command that plays it again.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::{rest_in, section};
use crate::output::format::command_line;
use crate::results::Results;
use crate::wording::{listed, shortened};

const MOST_SIDES: usize = 300;

pub fn rules(results: &Results) -> Markup {
    let outline = results.outline();
    let mut rules: IndexMap<&str, IndexSet<&str>> = IndexMap::new();
    for (key, value) in outline.points.iter().flat_map(|point| &point.rules) {
        rules.entry(key).or_default().insert(value);
    }
    let sides = &outline.points[0].sides;
    let body = html! {
        dl { @for (key, values) in rules { dt { code { (key) } } dd { (listed(values, "or", 8)) } } }
        details open[sides.len() <= 6] {
            summary { "The sides" @if outline.points.len() > 1 { ", at the first sweep point" } }
            dl {
                @for side in sides.iter().take(MOST_SIDES) {
                    dt { (side.name) }
                    dd {
                        (shortened(&side.cards, 1_000))
                        small {
                            "plays " (outline.strategies[side.strategy].name) " " (side.params)
                            @if side.mistakes > 0.0 { ", with mistakes = " (side.mistakes) }
                        }
                    }
                }
            }
            (rest_in("run.json", sides.len().min(MOST_SIDES), sides.len(), "side"))
        }
    };
    section("rules", "Rules in force", &format!("Every rule key of {}, set or not.", outline.game.name), body)
}

pub fn command(results: &Results) -> Markup {
    let run = &results.run;
    let command = command_line(["run"].into_iter().chain(run.command.iter().map(String::as_str)));
    let how_to_read = format!(
        "With evenhand {} and seed {}, this plays the same games.",
        run.program_version, run.outline.seed
    );
    section("command", "To repeat the run", &how_to_read, html! { p.note { code { (command) } } })
}
