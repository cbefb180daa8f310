//! The workflow of `meta`, which finds what good players would bring when they build their own sides.
//! `search.rs` finds each pool's mix of builds with the double oracle algorithm, `figures.rs` measures the
//! result on fresh games, and `verdicts.rs` judges each card. `output/meta/` words the result, and
//! `docs/meta.md` describes the method.

mod best_response;
mod cards;
mod effort;
mod figures;
mod neighbours;
mod payoff_cache;
mod search;
mod training;
mod verdicts;

use std::path::Path;
use std::time::Duration;

use super::folder::Claim;
use super::runner::forecast;
use super::{Bound, Estimate, Folder, ResultFile, Runner, Stop, pilot_run, skill};
use crate::engine::MatchupWork;
use crate::input::Node;
use crate::results::Run;
use crate::results::stored_meta::{META, PREVIOUS_META, StoredMeta};
use crate::scenario::{BuildSpace, RunSpec, Scenario};
pub(super) use effort::panel_count;
pub use effort::{estimated_games, max_exhaustive_builds, setting_up_in_games};
pub(super) use search::DoubleOracle;
pub use verdicts::{Doubt, Metagame, Pick, PickVerdict, PoolMeta};

/// Everything that one `meta` command found, from which its summary and files are made.
pub struct Meta {
    /// The inputs and the verdicts, in the form that `meta.json` stores.
    pub stored: StoredMeta,
    /// The result that was in the folder before, if there was one.
    pub earlier: Option<StoredMeta>,
    pub metagame: Metagame,
    /// The priority list that thinned out the candidates, if the scenario's own strategy is too slow for
    /// that.
    pub proxy_strategy: Option<&'static str>,
    /// The content of `builds.toml`: a scenario whose first sides are the builds of the mixes.
    pub builds: Node,
    /// The number of games played, and the time that they took.
    pub effort: (u64, Duration),
}

/// Runs the whole study, and writes `files` and the stored result into the folder at `path`.
pub fn meta(
    (scenario, building, mut run): (&Scenario, &BuildSpace, Run),
    (path, files): (&Path, &[ResultFile<Meta>]),
    runner: &mut Runner,
) -> Result<Meta, Stop> {
    let spec = &scenario.spec;
    let proxy_strategy = pilot_run::proxy_strategy(scenario);
    let mut search = DoubleOracle::new(building, proxy_strategy, spec)?;
    let names = files.iter().map(|file| file.name).chain([META, PREVIOUS_META]).collect();
    let claim = Claim { path, names, inputs: &scenario.inputs };
    let mut folder = Folder::claim(&claim, runner.monitor)?;
    runner.keep_players_in(path);
    let whole = forecast::unless_failed(estimate(scenario, &building.retrained(spec)?, runner))?;
    runner.set_forecast(whole);
    run.spec = skill::spec_with_skill(scenario, runner)?;
    runner.begin_job(estimated_games(building, spec), Bound::About);
    let metagame = search_and_judge(&mut search, &run.spec, panel_count(building, spec), runner)?;
    let mut sides = Vec::new();
    for (pool, result) in metagame.pools.iter().enumerate() {
        for (position, member) in result.mix.iter().enumerate() {
            sides.push((metagame.label(pool, position), pool, &member.build));
        }
    }
    let meta = Meta {
        stored: metagame.to_stored(run),
        // A damaged earlier result is ignored here. The folder keeps it aside, as it does any changed file.
        earlier: StoredMeta::open(&path.join(META)).ok().flatten(),
        builds: building.scenario_with_builds(scenario, &sides)?,
        metagame,
        proxy_strategy,
        effort: runner.effort(),
    };
    let mut staging = folder.stage_all(files, &meta)?;
    folder.stage(&mut staging, META, |out| meta.stored.write(out))?;
    match &meta.earlier {
        Some(earlier) => folder.stage(&mut staging, PREVIOUS_META, |out| earlier.write(out))?,
        None => staging.retired.push(PREVIOUS_META),
    }
    folder.publish_unless_cancelled(staging)?;
    Ok(meta)
}

/// Runs the search, and then judges what it found on fresh games, played by `panels` sets of learned players.
pub(super) fn search_and_judge(
    search: &mut DoubleOracle,
    spec: &RunSpec,
    panels: u64,
    runner: &mut Runner,
) -> Result<Metagame, Stop> {
    search.run(spec, runner)?;
    figures::judge(search, spec, panels, runner)
}

/// Estimates how long [`meta`] would take, by timing a few games. This spoils the learned players of
/// `building`, so they must be spare ones.
pub fn estimate(scenario: &Scenario, building: &BuildSpace, runner: &mut Runner) -> Result<Estimate, Stop> {
    let games = estimated_games(building, &scenario.spec);
    let list = pilot_run::proxy_strategy(scenario);
    let quick_games = games + setting_up_in_games(building, scenario);
    let own_games = if list.is_some() { games / 2 } else { quick_games };
    let mut work = vec![MatchupWork::new(building.ready.clone(), 0..own_games)];
    // The players who search train too, besides each panel.
    let training = runner.estimate_training(&work)?;
    let trainings = 1 + panel_count(building, &scenario.spec);
    if let Some(list) = list {
        work.push(MatchupWork::new(building.ready.played_by(list)?, 0..quick_games));
    }
    let mut whole = Estimate { seconds: training * trainings as f64, bound: super::Bound::About };
    for work in work.chunks(1) {
        let Estimate { seconds, bound } = forecast::forecast(runner, work, whole.bound)?;
        whole = Estimate { seconds: whole.seconds + seconds, bound };
    }
    Ok(whole)
}
