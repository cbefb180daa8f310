//! The study behind `evenhand merge`: checks that some folders hold exactly the shards of one run, adds up
//! their tallies and writes the result files of the whole run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::run_folder::RunFolder;
use super::{Intent, Monitor, RunFiles, Stop};
use crate::error::{Error, Place};
use crate::results::{Results, Run, Shard, first_mismatch, open_finished};
use crate::wording::listed;

/// Merges the folders `shards`, of which there must be at least one, into the folder `out`.
pub fn merge(
    shards: &[PathBuf],
    (out, intent): (&Path, Intent),
    files: &RunFiles,
    monitor: &dyn Monitor,
) -> Result<Results, Stop> {
    let mut run = join(&shards[0], &shards[1..], monitor)?;
    if shards.iter().any(|shard| shard.canonicalize().ok() == out.canonicalize().ok()) {
        let at = Place::whole(out.display());
        return Err(at.error("this folder holds one of the shards").help("give --out another folder").into());
    }
    let mut folder = RunFolder::claim(out, &mut run, intent, &[], files, monitor)?;
    let results = Results::new(run);
    let staging = folder.folder.stage_all(files.always, &results)?;
    monitor.stop_if_cancelled()?;
    folder.finish(staging, &results, true)?;
    Ok(results)
}

fn holds_shards(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().starts_with("shard-"))
}

/// Adds up the shards. Reads one folder at a time, so that memory does not grow with their number.
fn join(first: &Path, others: &[PathBuf], monitor: &dyn Monitor) -> Result<Run, Stop> {
    let mut merged = open_finished(first)?;
    if merged.shard == Shard::WHOLE && holds_shards(first) {
        return Err(Place::whole(first.display())
            .error("this folder holds a whole run; the shards are in folders inside it")
            .help(format!("name those: {}", first.join("shard-*").display()))
            .into());
    }
    let mut tallies = std::mem::take(&mut merged.tallies);
    let mut seen = BTreeMap::from([(merged.shard.number, first)]);
    for folder in others {
        monitor.stop_if_cancelled()?;
        let run = open_finished(folder)?;
        let at = Place::whole(folder.display());
        let split = (run.shard.of != merged.shard.of)
            .then(|| format!("the number of shards: {} → {}", merged.shard.of, run.shard.of));
        if let Some(difference) = first_mismatch(&merged, &run).or(split) {
            let cause = format!(
                "shard {} is not of the same run as {}; the first difference is {difference}",
                run.shard,
                first.display()
            );
            return Err(at
                .error(cause)
                .help("run it again with the same scenario, flags and version as the others")
                .into());
        }
        if let Some(earlier) = seen.insert(run.shard.number, folder) {
            return Err(at
                .error(format!("shard {} is given twice; it is also in {}", run.shard, earlier.display()))
                .help("name each shard once")
                .into());
        }
        for (sum, tally) in tallies.iter_mut().zip(&run.tallies) {
            sum.add(tally);
        }
        // Every shard measures the same skill, but a stored shard may lack it.
        if merged.spec.skill.is_empty() {
            merged.spec.skill = run.spec.skill;
            merged.spec.trainings = run.spec.trainings;
        }
    }
    let of = merged.shard.of;
    let missing: Vec<Shard> =
        (1..=of).filter(|number| !seen.contains_key(number)).map(|number| Shard { number, of }).collect();
    if let Some(shard) = missing.first() {
        let cause = if missing.len() == 1 {
            format!("shard {shard} is missing")
        } else {
            format!("shards {} are missing", listed(&missing, "and", 8))
        };
        return Err(Error::new(cause)
            .help(format!("name its folder too, or play it with --shard {shard}"))
            .into());
    }
    merged.shard = Shard::WHOLE;
    merged.games_csv = false;
    merged.record(tallies, true);
    Ok(merged)
}
