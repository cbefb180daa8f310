//! Has learned players practise before their first game, and keeps them so that they needn't again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::clock::{Bound, Clock};
use super::tasks::Tasks;
use super::{Monitor, Stop};
use crate::engine::Engine;
use crate::scenario::ReadyMatchup;
use crate::strategy::learned::{Net, Practice};

/// It only saves time: the same players can always be made again from the scenario.
const FILE: &str = ".evenhand-players.zip";
/// A dry run times so many games of practice.
const REHEARSAL: u64 = 200;

/// One player of one learner.
type Pupil = (Arc<dyn Practice>, usize);

#[derive(Default)]
pub struct Graduates {
    /// Those that this job has used, by their names in the file.
    used: BTreeMap<String, Arc<Net>>,
    stored: Option<ZipArchive<File>>,
    folder_to_save_in: Option<PathBuf>,
}

fn name((learner, player): &Pupil) -> Option<String> {
    learner.key().map(|key| format!("{key:032x}-{player}"))
}

/// The players that have yet to practise: first those that others practise against.
fn unready<'a>(matchups: impl Iterator<Item = &'a ReadyMatchup>, players: Range<usize>) -> [Vec<Pupil>; 2] {
    let mut learners: Vec<Arc<dyn Practice>> = Vec::new();
    for learner in matchups.flat_map(|ready| ready.lineup.learners(ready.sides)) {
        if !learners.iter().any(|known| Arc::ptr_eq(known, &learner)) {
            learners.push(learner);
        }
    }
    let pupils = learners.iter().flat_map(|learner| players.clone().map(|player| (learner.clone(), player)));
    let unready = pupils.filter(|(learner, player)| learner.slot(*player).get().is_none());
    <(Vec<_>, Vec<_>)>::into(unready.partition(|(learner, _)| !learner.has_a_learned_opponent()))
}

impl Graduates {
    /// Takes up the players that were kept in a folder. With `saves`, new ones take their place there.
    pub fn look_in(folder: &Path, saves: bool) -> Self {
        let stored = File::open(folder.join(FILE)).ok().and_then(|file| ZipArchive::new(file).ok());
        Self { used: BTreeMap::new(), stored, folder_to_save_in: saves.then(|| folder.to_owned()) }
    }

    pub fn make_ready<'a>(
        &mut self,
        matchups: impl Iterator<Item = &'a ReadyMatchup>,
        players: Range<usize>,
        engine: &Engine,
        monitor: &dyn Monitor,
    ) -> Result<(), Stop> {
        let mut waves = unready(matchups, players);
        waves.iter_mut().for_each(|pupils| pupils.retain(|pupil| self.recall(pupil).is_none()));
        let games_of = |pupils: &Vec<Pupil>| pupils.iter().map(|(learner, _)| learner.games()).sum::<u64>();
        let planned = waves.iter().map(games_of).sum();
        if planned == 0 {
            return Ok(());
        }
        let mut clock = Clock::for_job(planned, Bound::About, None);
        for pupils in &waves {
            let tasks = Tasks { stage: "practice", count: pupils.len(), games: games_of(pupils) };
            tasks.share_out(engine, monitor, &mut clock, |pupil, carry_on| {
                let (learner, player) = &pupils[pupil];
                let net = learner.practise(*player, learner.games(), carry_on)?;
                learner.slot(*player).set(Arc::new(net)).ok()
            });
        }
        for pupil @ (learner, player) in waves.iter().flatten() {
            self.used.extend(name(pupil).zip(learner.slot(*player).get().cloned()));
        }
        if let Some(Err(cause)) = self.folder_to_save_in.clone().map(|folder| self.save(&folder)) {
            monitor
                .warn(&format!("the learned players can't be kept ({cause}), so they will practise again"));
        }
        monitor.stop_if_cancelled()
    }

    /// For a dry run: the seconds that practice would take. Players with a little of it stand in meanwhile.
    pub fn rehearse<'a>(
        matchups: impl Iterator<Item = &'a ReadyMatchup>,
        players: Range<usize>,
        threads: usize,
    ) -> f64 {
        let pupils = unready(matchups, players.clone()).concat();
        let mut seconds = 0.0;
        for (learner, _) in pupils.iter().filter(|(_, player)| *player == players.start) {
            let (started, played) = (Instant::now(), AtomicU64::new(0));
            // Against `search`, even a few games would take long.
            let carry_on = || played.fetch_add(1, Relaxed) == 0 || started.elapsed().as_secs() < 1;
            let net = learner.practise(0, learner.games().min(REHEARSAL), &carry_on);
            seconds += started.elapsed().as_secs_f64() / played.into_inner() as f64 * learner.games() as f64;
            let stand_in = Arc::new(net.unwrap_or_else(|| Net::from_bytes(&[])));
            players.clone().for_each(|player| _ = learner.slot(player).set(stand_in.clone()));
        }
        seconds * players.len() as f64 / threads.min(pupils.len()).max(1) as f64
    }

    /// A damaged entry fails its checksum, and that player practises again.
    fn recall(&mut self, pupil: &Pupil) -> Option<()> {
        let name = name(pupil)?;
        if !self.used.contains_key(&name) {
            let mut bytes = Vec::new();
            self.stored
                .as_mut()?
                .by_name(&name)
                .ok()?
                .take(Net::BYTES as u64 + 1)
                .read_to_end(&mut bytes)
                .ok()?;
            (bytes.len() == Net::BYTES)
                .then(|| self.used.insert(name.clone(), Arc::new(Net::from_bytes(&bytes))))?;
        }
        pupil.0.slot(pupil.1).get_or_init(|| self.used[&name].clone());
        Some(())
    }

    fn save(&mut self, folder: &Path) -> io::Result<()> {
        let staged = tempfile::Builder::new()
            .prefix(super::folder::STAGED)
            .make_in(folder, |path| File::create_new(path))?;
        let mut archive = ZipWriter::new(staged.as_file());
        for (name, net) in &self.used {
            archive.start_file(name.as_str(), SimpleFileOptions::default().compression_level(Some(1)))?;
            archive.write_all(&net.to_bytes())?;
        }
        archive.finish()?;
        Ok(staged.persist(folder.join(FILE)).map(drop)?)
    }
}
