//! The output of `evenhand meta`: its summary, page, files and dry run. A *build* is a side that a player
//! assembles from a pool, and a *mix* is how often each build is brought in equilibrium. `docs/meta.md`
//! describes the output.

pub(super) mod charts;
mod expansion;
mod files;
mod notes;
pub(super) mod summary;

use std::path::Path;

use super::answer::Answer;
use super::plan;
use crate::scenario::{BuildPool, Building, Scenario};
use crate::study::meta::{Meta, games_in_all, most_tried_in_full};
use crate::study::{Estimate, ResultFile};
use crate::wording::{counted, thousands, with_repeats_counted};

const PAGE: &str = "meta.html";
const BUILDS: &str = "builds.toml";

pub const FILES: [ResultFile<Meta>; 4] = [
    ResultFile { name: "meta.csv", write: files::mixes },
    ResultFile { name: "picks.csv", write: files::picks },
    ResultFile { name: BUILDS, write: files::builds },
    ResultFile { name: PAGE, write: |meta, out| answer(meta, None).page(out) },
];

pub fn text(meta: &Meta, folder: &Path) -> String {
    answer(meta, Some(folder)).text(Some(&folder.join(PAGE)))
}

fn answer<'a>(meta: &'a Meta, folder: Option<&Path>) -> Answer<'a> {
    let (metagame, margin) = (&meta.metagame, meta.kept.run.outline.judging.margin);
    let mut lines: Vec<String> = expansion::headline(metagame, margin).into_iter().collect();
    lines.push(summary::headline(metagame, margin));
    lines.extend(expansion::details(metagame).into_iter().chain(summary::details(metagame, margin)));
    Answer {
        title: format!("What players would build from {}", meta.kept.run.name),
        question: format!("What would good players build from {}?", meta.kept.run.name),
        headline: lines.remove(0),
        details: lines,
        tables: Some(Box::new(|room| vec![summary::table(metagame, room)])),
        charts: Some(Box::new(move || {
            vec![
                Some(charts::mixes(metagame)),
                charts::who_beats_whom(metagame),
                charts::picks(metagame, None, margin),
            ]
        })),
        leads_with_charts: false,
        findings: summary::replies(metagame),
        on_the_input: &meta.kept.run.notes,
        notes: notes::notes(meta, folder),
    }
    .warned(&meta.kept.run.outline)
}

/// A build's cards, as one list for each part of the build that is not empty.
fn parts_in_words(pool: &BuildPool, build: &[usize]) -> Vec<String> {
    let parts = pool.names(build).into_iter().filter(|names| !names.is_empty());
    parts.map(|names| with_repeats_counted(&names).join(if pool.is_bought { " & " } else { ", " })).collect()
}

fn in_words(pool: &BuildPool, build: &[usize]) -> String {
    parts_in_words(pool, build).join(" with ")
}

/// What `--dry-run` prints.
pub fn plan(
    name: &str,
    scenario: &Scenario,
    building: &Building,
    estimate: Estimate,
    threads: usize,
) -> String {
    let games = games_in_all(building, &scenario.outline);
    let round = 10u64.pow(games.max(10).ilog10() - 1);
    let mut lines = vec![
        format!(
            "{name} would play roughly {}, as far as a search can be foretold.",
            counted(games / round * round, "game")
        ),
        plan::time(estimate, threads),
        "\nPools:".to_owned(),
    ];
    let most = most_tried_in_full(&scenario.outline);
    lines.extend(building.pools.iter().map(|pool| {
        let builds = match pool.all(most) {
            Some(all) => counted(all.iter().filter(|build| building.is_possible(build)).count(), "build"),
            None => {
                format!("over {} builds, which are too many to try in full", thousands(most))
            }
        };
        format!("  {}: {}, and {builds}", pool.name, counted(pool.cards.len(), "card"))
    }));
    lines.extend(plan::cards(scenario));
    lines.join("\n")
}
