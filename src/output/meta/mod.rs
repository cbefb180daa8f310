//! The output of `evenhand meta`: its summary, page, files and dry run. A *build* is a side that a player
//! assembles from a pool, and a *mix* is how often each build is brought in equilibrium. `docs/meta.md`
//! describes the output.

pub(super) mod charts;
mod expansion;
mod files;
mod notes;
pub(super) mod summary;
mod table;

use std::path::Path;

use super::answer::{Answer, what_was_played};
use super::plan;
use crate::output::Styled;
use crate::scenario::{BuildPool, BuildSpace, Scenario};
use crate::study::meta::{Meta, estimated_games, max_exhaustive_builds};
use crate::study::{Estimate, ResultFile};
use crate::wording::{counted, thousands, with_repeats_counted};

const PAGE: &str = "meta.html";
const BUILDS_FILE: &str = "builds.toml";

pub const FILES: [ResultFile<Meta>; 5] = [
    ResultFile { name: "meta.csv", write: files::mixes },
    ResultFile { name: "picks.csv", write: files::picks },
    ResultFile { name: "meta-summary.csv", write: files::figures },
    ResultFile { name: BUILDS_FILE, write: files::builds },
    ResultFile { name: PAGE, write: |meta, out| answer(meta, None).page(out) },
];

pub fn text(meta: &Meta, folder: &Path) -> Styled {
    super::diff::meta::with_changes(answer(meta, Some(folder)), meta).text(Some(&folder.join(PAGE)))
}

fn answer<'a>(meta: &'a Meta, folder: Option<&Path>) -> Answer<'a> {
    let (metagame, margin) = (&meta.metagame, meta.stored.run.spec.judging.margin);
    let run = &meta.stored.run;
    let scope = counted(summary::worst_verdicts(metagame, false).len(), summary::noun(metagame));
    let headline =
        expansion::headline(metagame, margin).into_iter().chain([summary::headline(metagame, margin)]);
    let no_chance =
        "Chance played no part, so two builds always play the same games. That is too little to judge by.";
    Answer {
        title: format!("What players would build from {}", run.name),
        warnings: (!metagame.has_chance).then(|| no_chance.to_owned()).into_iter().collect(),
        played: what_was_played(&run.name, &scope, meta.effort.0, &run.spec),
        question: format!("What would good players build from {}?", run.name),
        headline: headline.chain(summary::cards_headline(metagame)).collect::<Vec<_>>().join("\n"),
        details: summary::details(metagame, margin),
        tables: Some(Box::new(move |room| vec![table::builds(metagame, margin, room)])),
        charts: Some(Box::new(move || {
            vec![
                Some(charts::mixes(metagame)),
                charts::who_beats_whom(metagame),
                charts::picks(metagame, None, margin),
            ]
        })),
        highlights: summary::highlights(metagame, margin),
        input_notes: &run.notes,
        next: Some(notes::next_step(meta, folder)),
        findings: summary::findings(metagame, margin),
        notes: notes::notes(meta, folder),
        ..Answer::default()
    }
    .with_skill_warning(&meta.stored.run.spec)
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
    building: &BuildSpace,
    estimate: Estimate,
    threads: usize,
) -> String {
    let games = estimated_games(building, &scenario.spec);
    let round = 10u64.pow(games.max(10).ilog10() - 1);
    let mut lines = vec![
        format!(
            "{name} would play roughly {}. The true number depends on what the search finds.",
            counted(games / round * round, "game")
        ),
        plan::time(estimate, threads),
        "\nPools:".to_owned(),
    ];
    let most = max_exhaustive_builds(&scenario.spec);
    lines.extend(building.pools.iter().map(|pool| {
        let builds = match pool.enumerate(most) {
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
