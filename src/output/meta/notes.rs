//! The notes under the summary of `meta`: why a verdict may be unclear, how much of the search space was
//! covered, and a command that replays a game between the builds.

use std::path::Path;

use super::BUILDS_FILE;
use crate::output::answer::{Note, assumptions};
use crate::output::format::{command, command_line, path_argument};
use crate::results::stored_meta::StoredMeta;
use crate::stats::ENSEMBLE_SIZE;
use crate::study::meta::{Doubt, Meta, Metagame, PickVerdict};
use crate::wording::counted;

pub fn notes(meta: &Meta, folder: Option<&Path>) -> Vec<Note> {
    let Meta { stored: StoredMeta { run, .. }, metagame, proxy_strategy, .. } = meta;
    let again = |arguments: Option<Vec<String>>| arguments.map(|arguments| command("meta", &arguments));
    let mut notes = Vec::new();
    let has_unclear = metagame.picks().any(|(_, pick)| pick.verdict == PickVerdict::Unclear);
    if !metagame.has_chance {
        let text = "Chance had no say, so two builds only ever play the same games, which is too little to judge by.";
        notes.push(Note::with_suggestion(text, again(run.with_set(&run.spec.game.more_chance))));
    } else if let Some(Doubt::Unsettled(_)) = metagame.doubt {
        notes.push(Note::with_suggestion("More games would search further.", again(run.with_more_games())));
    } else if has_unclear && metagame.doubt.is_none() {
        notes
            .push(Note::new("An unclear card may trail by just the margin. More --games would narrow that."));
    }
    let first = proxy_strategy.map_or(String::new(), |list| format!(", first with {list}, which is quicker"));
    let panels = match metagame.panels as usize {
        1 => String::new(),
        panels => format!(", by {} learned players", panels * ENSEMBLE_SIZE),
    };
    let basis = format!(
        "{}{first}. Every figure is from fresh games{panels}, but another --seed may settle on other builds. {}",
        coverage(metagame),
        assumptions(&run.spec)
    );
    // The first pool's first build meets the first side that is not of its own pool.
    let matchup = if metagame.pools.len() == 1 { 1 } else { metagame.pools[0].mix.len() };
    let replay = |folder: &Path| {
        let builds = path_argument(&folder.join(BUILDS_FILE));
        command_line(["replay", &builds, "--matchup", &matchup.to_string(), "--game", "0"])
    };
    notes.push(Note::with_suggestion(basis, folder.map(replay)));
    notes
}

fn coverage(metagame: &Metagame) -> String {
    let tried = counted(metagame.pools.iter().map(|pool| pool.tried).sum::<usize>(), "build");
    if metagame.pools.iter().all(|pool| pool.was_exhaustive) {
        format!("The search tried all {tried}")
    } else {
        format!("The search was not exhaustive, so a better build may be missing: it tried {tried}")
    }
}
