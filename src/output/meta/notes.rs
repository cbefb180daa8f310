//! The next step in the summary of `meta`, and the notes on its page.

use std::path::Path;

use super::BUILDS_FILE;
use crate::error::Place;
use crate::input::Node;
use crate::output::answer::{NextStep, Note, assumptions};
use crate::output::format::{command, command_line, path_argument};
use crate::results::stored_meta::StoredMeta;
use crate::scenario::Document;
use crate::stats::{ENSEMBLE_SIZE, Verdict};
use crate::study::meta::{Doubt, Meta, Metagame, PickVerdict};
use crate::wording::counted;

/// `folder` is the result folder, or `None` for the page, which must not name its own location.
pub fn next_step(meta: &Meta, folder: Option<&Path>) -> NextStep {
    let Meta { stored: StoredMeta { run, .. }, metagame, .. } = meta;
    let again =
        |text: &str, arguments: Option<Vec<String>>| Some(NextStep::run(text, command("meta", &arguments?)));
    let watch = |purpose: &str| {
        let place = if folder.is_some() { "" } else { ", from the result folder" };
        NextStep::run(format!("{purpose}{place}:"), replay_command(metagame, folder))
    };
    let has = |verdict| metagame.picks().any(|(_, pick)| pick.verdict == verdict);
    let is_uneven = metagame.evenness.is_some_and(|(_, verdict)| verdict.is_unbalanced());
    let gap_is_unclear = metagame.evenness.is_some_and(|(_, verdict)| verdict == Verdict::Unclear);
    let step = match metagame.doubt {
        _ if !metagame.has_chance => {
            again("Bring chance into the games:", run.with_set(&run.spec.game.more_chance))
        }
        Some(Doubt::Unsettled(_)) => again("To search further, play more games:", run.with_more_games()),
        Some(Doubt::Stalled) => Some(watch("To see why games have no winner, watch one")),
        _ if is_uneven || has(PickVerdict::MustPick) || has(PickVerdict::NeverPicked) => Some(fix(meta)),
        _ if gap_is_unclear || has(PickVerdict::Unclear) => {
            again("To settle the close calls, play more games:", run.with_more_games())
        }
        _ => None,
    };
    step.unwrap_or_else(|| watch("To watch the most picked builds play"))
}

/// The step that balances the set: `tune --built` where that takes the scenario.
fn fix(meta: &Meta) -> NextStep {
    let run = &meta.stored.run;
    let keys = Node::from_json(&run.scenario, &Place::whole(&run.name));
    if meta.metagame.pools[0].pool.is_bought {
        NextStep::advice(
            "Raise the price of a must-pick, or lower that of a never-picked purchase. Then run `meta` again.",
        )
    } else if (Document { name: run.name.clone(), keys }).is_a_set_to_tune() {
        NextStep::run("To find edits that fix this:", command("tune", &run.command) + " --built")
    } else {
        NextStep::advice("Weaken what is too strong, and strengthen what is too weak. Then run `meta` again.")
    }
}

/// The command that replays a game between the first builds.
fn replay_command(metagame: &Metagame, folder: Option<&Path>) -> String {
    // The first pool's first build meets the first side that is not of its own pool.
    let matchup = if metagame.pools.len() == 1 { 1 } else { metagame.pools[0].mix.len() };
    let builds = folder.map_or(BUILDS_FILE.to_owned(), |folder| path_argument(&folder.join(BUILDS_FILE)));
    command_line(["replay", &builds, "--matchup", &matchup.to_string(), "--game", "0"])
}

pub fn notes(meta: &Meta, folder: Option<&Path>) -> Vec<Note> {
    let Meta { stored: StoredMeta { run, .. }, metagame, proxy_strategy, .. } = meta;
    let tried = counted(metagame.pools.iter().map(|pool| pool.tried).sum::<usize>(), "build");
    let all = if metagame.pools.iter().all(|pool| pool.was_exhaustive) { "all " } else { "" };
    let first = proxy_strategy.map_or(String::new(), |list| format!(", first with {list}, which is quicker"));
    let players = match metagame.panels as usize {
        1 => String::new(),
        panels => format!(", played by {} learned players", panels * ENSEMBLE_SIZE),
    };
    let method = format!(
        "The search tried {all}{tried}{first}. Every figure is from fresh games{players}. Another seed may settle on \
         other builds."
    );
    let builds = format!(
        "{BUILDS_FILE}, in the result folder, is a scenario that plays these builds. To watch a game:"
    );
    vec![
        Note::new(method),
        Note::with_suggestion(builds, Some(replay_command(metagame, folder))),
        Note::new(assumptions(&run.spec)),
    ]
}
