//! Finds what good players would bring, where they build their own sides. `docs/meta.md` gives the method.

mod cards;
mod effort;
mod figures;
mod ledger;
mod practice;
mod replies;
mod search;
mod verdicts;

use std::path::Path;
use std::time::Duration;

use super::folder::Claim;
use super::runner::forecast;
use super::{Bound, Estimate, Folder, ResultFile, Runner, Stop, scouting, skill};
use crate::engine::MatchupWork;
use crate::input::Node;
use crate::results::Run;
use crate::results::kept_meta::{KeptMeta, META, PREVIOUS_META};
use crate::scenario::{Building, Outline, Scenario};
pub(super) use effort::panels;
pub use effort::{games_in_all, most_tried_in_full};
pub(super) use search::DoubleOracle;
pub use verdicts::{Doubt, Metagame, Pick, PickVerdict, PoolMeta};

pub struct Meta {
    /// What was asked, and the verdicts in the form that is stored.
    pub kept: KeptMeta,
    /// The result that this one replaced.
    pub earlier: Option<KeptMeta>,
    pub metagame: Metagame,
    /// The list that thinned out the builds, where the scenario's own strategy is too slow to.
    pub stand_in: Option<&'static str>,
    /// A scenario with the mixes' builds as its first sides.
    pub builds: Node,
    /// The games that were played, and the time that they took.
    pub effort: (u64, Duration),
}

pub fn meta(
    (scenario, building, mut run): (&Scenario, &Building, Run),
    (path, files): (&Path, &[ResultFile<Meta>]),
    runner: &mut Runner,
) -> Result<Meta, Stop> {
    let (outline, stand_in) = (&scenario.outline, scouting::stand_in(scenario));
    let mut search = DoubleOracle::new(building, stand_in, outline)?;
    let names = files.iter().map(|file| file.name).chain([META, PREVIOUS_META]).collect();
    let claim = Claim { path, names, inputs: &scenario.inputs };
    let mut folder = Folder::claim(&claim, runner.monitor)?;
    runner.keep_players_in(path);
    run.outline = skill::outline_with_skill(scenario, runner)?;
    runner.begin_job(games_in_all(building, outline), bound(outline), None);
    let metagame = find(&mut search, outline, panels(building, outline), runner)?;
    let mut sides = Vec::new();
    for (pool, of_pool) in metagame.pools.iter().enumerate() {
        sides.extend(
            of_pool.mix.iter().enumerate().map(|(at, it)| (metagame.label(pool, at), pool, &it.build)),
        );
    }
    let meta = Meta {
        kept: metagame.to_keep(run),
        // One that is damaged is kept aside, as any changed file is.
        earlier: KeptMeta::open(&path.join(META)).ok().flatten(),
        builds: building.as_sides(scenario, &sides)?,
        metagame,
        stand_in,
        effort: runner.effort(),
    };
    let mut staging = folder.stage_all(files, &meta)?;
    folder.stage(&mut staging, META, |out| meta.kept.write(out))?;
    match &meta.earlier {
        Some(earlier) => folder.stage(&mut staging, PREVIOUS_META, |out| earlier.write(out))?,
        None => staging.retired.push(PREVIOUS_META),
    }
    folder.publish_unless_cancelled(staging)?;
    Ok(meta)
}

/// Searches, and judges what was found on other games.
pub(super) fn find(
    search: &mut DoubleOracle,
    outline: &Outline,
    panels: u64,
    runner: &mut Runner,
) -> Result<Metagame, Stop> {
    search.run(outline, runner)?;
    figures::judge(search, outline, panels, runner)
}

/// Of a time that is foretold from the games alone, as practice comes in between.
pub(super) fn bound(outline: &Outline) -> Bound {
    if outline.has_learned_players() { Bound::AtLeast } else { Bound::About }
}

/// How long [`meta`] would take, from timing a few games.
pub fn estimate(scenario: &Scenario, building: &Building, runner: &mut Runner) -> Result<Estimate, Stop> {
    let games = games_in_all(building, &scenario.outline);
    let list = scouting::stand_in(scenario);
    let mut work =
        vec![MatchupWork::new(building.ready.clone(), 0..games / if list.is_some() { 2 } else { 1 })];
    // The players who search train too, besides each panel.
    let practice = runner.time_practice(&work)? * (1 + panels(building, &scenario.outline)) as f64;
    work.extend(
        list.map(|list| building.ready.played_by(list)).transpose()?.map(|it| MatchupWork::new(it, 0..games)),
    );
    let mut whole = Estimate { seconds: practice, bound: Bound::About };
    for work in work.chunks(1) {
        let Estimate { seconds, bound } = forecast::forecast(runner, work, whole.bound)?;
        whole = Estimate { seconds: whole.seconds + seconds, bound };
    }
    Ok(whole)
}
