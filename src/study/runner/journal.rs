//! Saves the tallies of each stage of a search as it goes, for `tune --resume`.
//!
//! The same inputs give the same search. So a resumed search begins again, and reads each stage's tallies in
//! place of playing its games. The file's first line is the run that was asked for. Each further line is a
//! checksum followed by one stage's tallies as JSON. A line that is damaged, or belongs to another stage,
//! ends the reading. A file whose first line was never written whole, as on a full disk, holds nothing to
//! resume.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::engine::MatchupWork;
use crate::error::{Error, Place, Result};
use crate::results::{Run, first_mismatch};
use crate::stats::Tally;
use crate::study::{Intent, Runner, Stop};

const FILE: &str = ".evenhand-search.jsonl";
const START_AGAIN_HELP: &str = "leave out --resume to search afresh";

/// The open journal of a search, which is read stage by stage and then appended to.
pub struct Journal {
    path: PathBuf,
    file: BufReader<File>,
    /// The byte offset at which the last finished stage ends.
    end: u64,
}

/// A hash of a stage's name, sides, seeds and games, which tells the stage from any other.
fn key(stage: &str, work: &[MatchupWork]) -> u64 {
    let mut hasher = Xxh3::new();
    stage.hash(&mut hasher);
    for MatchupWork { ready, games, .. } in work {
        (ready.seed, ready.sides.map(|side| ready.lineup.identity(side)), games).hash(&mut hasher);
    }
    hasher.finish()
}

/// Sixteen hexadecimal digits that match only if the JSON is undamaged and belongs to the stage with this
/// key.
fn checksum(key: u64, json: &[u8]) -> String {
    format!("{:016x}", xxh3_64_with_seed(json, key))
}

/// Whether the journal at `path` exists and its first line was written whole.
fn has_a_whole_header(path: &Path) -> io::Result<bool> {
    if !path.exists() {
        return Ok(false);
    }
    let mut header = Vec::new();
    BufReader::new(File::open(path)?).read_until(b'\n', &mut header)?;
    Ok(header.ends_with(b"\n") && serde_json::from_slice::<IgnoredAny>(&header).is_ok())
}

impl Journal {
    /// Opens the journal to resume, or starts a new one. The caller must have claimed the folder.
    fn open(folder: &Path, asked: &Run, intent: Intent) -> Result<Self> {
        let path = folder.join(FILE);
        let failed = |cause: io::Error| Error::write_failed(&path, cause);
        let resumes = intent == Intent::Resume && has_a_whole_header(&path).map_err(failed)?;
        if !resumes {
            drop(fs::remove_file(&path));
            File::create_new(&path).and_then(|mut file| asked.write(&mut file)).map_err(failed)?;
        }
        let mut file = BufReader::new(File::options().read(true).write(true).open(&path).map_err(failed)?);
        let mut first_line = Vec::new();
        let end = file.read_until(b'\n', &mut first_line).map_err(failed)? as u64;
        if resumes {
            let begun = Run::parse(&first_line, &Place::whole(path.display()))
                .map_err(|error| error.help(START_AGAIN_HELP))?;
            if let Some(difference) = first_mismatch(&begun, asked) {
                return Err(Place::whole(folder.display())
                    .error(format!(
                        "the unfinished search here is not this one; the first difference is {difference}"
                    ))
                    .help(format!("give the scenario and flags that it began with, or {START_AGAIN_HELP}")));
            }
        }
        Ok(Self { path, file, end })
    }

    /// Whether the next stage was finished, and its tallies so far. Returns `None` if the journal doesn't
    /// have the stage.
    fn read(&mut self, key: u64) -> Option<(bool, Vec<Tally>)> {
        let mut line = Vec::new();
        self.file.read_until(b'\n', &mut line).ok()?;
        let (stored, json) = line.strip_suffix(b"\n")?.split_at_checked(16)?;
        if stored != checksum(key, json).as_bytes() {
            return None;
        }
        let (is_whole, tallies) = serde_json::from_slice(json).ok()?;
        if is_whole {
            self.end += line.len() as u64;
        }
        Some((is_whole, tallies))
    }

    /// Writes a stage's tallies in place of all that follows the last finished stage.
    fn write(&mut self, key: u64, is_whole: bool, tallies: &[Tally]) -> io::Result<()> {
        let json = serde_json::to_vec(&(is_whole, tallies))?;
        let line = [checksum(key, &json).as_bytes(), &json, b"\n"].concat();
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.get_ref().set_len(self.end)?;
        self.file.get_mut().write_all(&line)?;
        if is_whole {
            self.end += line.len() as u64;
        }
        Ok(())
    }

    fn remove(self) {
        drop(self.file);
        drop(fs::remove_file(self.path));
    }
}

impl Runner<'_> {
    /// Keeps a search's learned players and tallies in a claimed folder, so that it can be resumed.
    pub(in crate::study) fn begin_search(
        &mut self,
        (folder, intent): (&Path, Intent),
        asked: &Run,
    ) -> Result<()> {
        self.keep_players_in(folder);
        self.journal = Some(Journal::open(folder, asked, intent)?);
        Ok(())
    }

    /// Removes the journal, once the search has nothing left to resume or can no longer be saved.
    pub(in crate::study) fn end_search(&mut self) {
        if let Some(journal) = self.journal.take() {
            journal.remove();
        }
    }

    /// Plays one stage, and returns a tally for each matchup. If there is a journal, games that it holds are
    /// not played again, and the new tallies are saved in it.
    pub(in crate::study) fn play(
        &mut self,
        stage: &str,
        mut work: Vec<MatchupWork>,
        precision: Option<f64>,
    ) -> Result<Vec<Tally>, Stop> {
        self.monitor.stop_if_cancelled()?;
        let key = self.journal.as_ref().map_or(0, |_| key(stage, &work));
        match self.journal.as_mut().and_then(|journal| journal.read(key)) {
            Some((true, tallies)) => {
                self.clock.skip(tallies.iter().map(|tally| tally.games).sum());
                return Ok(tallies);
            }
            Some((false, tallies)) => {
                for (matchup, done) in work.iter_mut().zip(tallies) {
                    matchup.done = done;
                }
            }
            None => {}
        }
        let mut so_far = None;
        let played = self.play_and_save(stage, work, precision, |snapshot, is_last| {
            so_far = is_last.then(|| snapshot.tallies());
            Ok(())
        });
        let (tallies, stop) = match (played, so_far) {
            (Ok(tallies), _) => (tallies, None),
            (Err(stop), Some(so_far)) => (so_far, Some(stop)),
            (Err(stop), None) => return Err(stop),
        };
        if let Some(Err(cause)) = self.journal.as_mut().map(|it| it.write(key, stop.is_none(), &tallies)) {
            self.monitor
                .warn(&format!("the search can't be saved ({cause}), so --resume would begin it again"));
            self.end_search();
        }
        stop.map_or(Ok(tallies), Err)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::error::Source;
    use crate::game::nim::Nim;
    use crate::input::parse_toml;
    use crate::results::Shard;
    use crate::scenario::{GameKind, Library, Plugins};
    use crate::study::{Monitor, Progress};

    /// Notes how far the endless stage has come at each look, and cancels it once it has games.
    #[derive(Default)]
    struct Impatient(RefCell<Vec<u64>>);

    impl Monitor for Impatient {
        fn progress(&self, progress: &Progress) {
            self.0.borrow_mut().push(if progress.stage == "endless" { progress.played } else { 0 });
        }

        fn warn(&self, warning: &str) {
            panic!("{warning}");
        }

        fn is_cancelled(&self) -> bool {
            self.0.borrow().last().is_some_and(|played| *played > 0)
        }
    }

    #[test]
    fn a_resumed_search_plays_no_saved_game_again() {
        let keys =
            parse_toml(Source::in_memory("nim", "game = 'nim'\nsides = { a = {}, b = {} }\nmistakes = 0.5"))
                .unwrap();
        let scenario = Nim.resolve(keys, Library::new(&Plugins::default())).unwrap();
        let (folder, asked) =
            (tempfile::tempdir().unwrap(), Run::new("", Vec::new(), &scenario, Shard::WHOLE, false));
        let ready = scenario.ready_matchup(scenario.spec.matchups().next().unwrap());
        let search = |intent| {
            let monitor = Impatient::default();
            let mut runner = Runner::new(Some(1), &monitor).unwrap();
            runner.begin_search((folder.path(), intent), &asked).unwrap();
            let short = runner.play("short", vec![MatchupWork::new(ready.clone(), 0..100)], None).unwrap();
            assert!(runner.play("endless", vec![MatchupWork::new(ready.clone(), 0..1 << 40)], None).is_err());
            (short, monitor.0.take())
        };
        let [(short, looks), (again, resumed), (_, afresh)] =
            [Intent::Start, Intent::Resume, Intent::Start].map(search);
        assert_eq!((short, looks[0], afresh[0]), (again, 0, 0));
        assert!(resumed[0] >= looks[looks.len() - 1]);
    }
}
