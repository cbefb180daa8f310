//! The learned players that a result folder keeps in two zip files, so that they need not be trained again.
//!
//! The players of the folder's finished run have a file of their own, since replaying its games needs them.
//! All others are spare: they only save time, and give way to newer players and to results.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{create_staged_file, persist, retry};
use crate::strategy::learned::{AnyModel, Gain};

/// The file with the players of the finished run.
const RUN_PLAYERS_FILE: &str = ".evenhand-players.zip";
const SPARE_PLAYERS_FILE: &str = ".evenhand-spare-players.zip";
/// No more spare players are added to a file of this size.
const SPARE_BYTES: u64 = 32_000_000;
/// No more than this is read of one player, so that a damaged file can't fill the memory.
const MAX_PLAYER_BYTES: u64 = 64_000_000;

/// Learned players and the results of their tests, by their names in the zip files.
pub type Players = BTreeMap<String, Entry>;

/// One entry of a zip file.
#[derive(Clone)]
pub enum Entry {
    Model(AnyModel),
    /// What a judging exploiter gained on an ensemble.
    ExploiterGain(Gain),
}

impl Entry {
    fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Model(model) => model.to_bytes(),
            Self::ExploiterGain(gain) => gain.to_bytes(),
        }
    }
}

/// Makes an [`Entry`] of stored bytes, or gives `None` if they are not what was looked for.
pub type Parse<'a> = &'a dyn Fn(&[u8]) -> Option<Entry>;

/// The players in the folder at this path. No file is held open between calls, since Windows could not
/// replace it.
pub struct StoredPlayers(pub PathBuf);

/// Removes the spare players to free disk space, and returns whether there were any.
pub fn remove_spare_players(folder: &Path) -> bool {
    fs::remove_file(folder.join(SPARE_PLAYERS_FILE)).is_ok()
}

impl StoredPlayers {
    fn open(&self, file: &str) -> Option<ZipArchive<File>> {
        ZipArchive::new(retry::open(&self.0.join(file)).ok()?).ok()
    }

    /// Opens both files, and returns a function that finds an entry by name.
    pub fn reader(&self) -> impl FnMut(&str, Parse) -> Option<Entry> + use<> {
        let mut archives = [RUN_PLAYERS_FILE, SPARE_PLAYERS_FILE].map(|file| self.open(file));
        move |name, parse| {
            // Earlier releases stored names without the method's tag. The key alone covers the learner's
            // revision, so such a name can't find another learner's player.
            let untagged = name.split_once('/').map_or(name, |(_, key)| key);
            archives.iter_mut().flatten().find_map(|archive| {
                let bytes = read(archive, name).or_else(|| read(archive, untagged))?;
                parse(&bytes)
            })
        }
    }

    /// Adds spare players. The oldest ones are dropped if the file grows too large.
    pub fn add_spare(&self, players: &Players) -> io::Result<()> {
        self.write(SPARE_PLAYERS_FILE, SPARE_BYTES, players, &[SPARE_PLAYERS_FILE], &Players::new())
    }

    /// Adds to the finished run's players those of a run whose results are waiting to replace it.
    pub fn add_run_players(&self, players: &Players) -> io::Result<()> {
        self.write(RUN_PLAYERS_FILE, u64::MAX, players, &[RUN_PLAYERS_FILE], &Players::new())
    }

    /// Makes `players` the players of the finished run. The players of the run before it become spare.
    pub fn set_run_players(&self, players: &Players) -> io::Result<()> {
        let are_there = self.open(RUN_PLAYERS_FILE).map_or(players.is_empty(), |mut archive| {
            archive.len() == players.len() && players.keys().all(|name| read(&mut archive, name).is_some())
        });
        if are_there {
            return Ok(());
        }
        if self
            .write(
                SPARE_PLAYERS_FILE,
                SPARE_BYTES,
                &Players::new(),
                &[RUN_PLAYERS_FILE, SPARE_PLAYERS_FILE],
                players,
            )
            .is_err()
        {
            remove_spare_players(&self.0);
        }
        let write = || self.write(RUN_PLAYERS_FILE, u64::MAX, players, &[], &Players::new());
        write().or_else(|cause| if remove_spare_players(&self.0) { write() } else { Err(cause) })
    }

    /// Replaces `file` by the `new` players, followed by those in the `older` files that are not `excluded`,
    /// until it has `most_bytes`. A file with no players is removed.
    fn write(
        &self,
        file: &str,
        most_bytes: u64,
        new: &Players,
        older: &[&str],
        excluded: &Players,
    ) -> io::Result<()> {
        let staged = create_staged_file(&self.0)?;
        let has_room = || staged.as_file().stream_position().is_ok_and(|size| size < most_bytes);
        let mut archive = ZipWriter::new(staged.as_file());
        let mut written = HashSet::new();
        for (name, entry) in new.iter().take_while(|_| has_room()) {
            archive.start_file(name.as_str(), SimpleFileOptions::default().compression_level(Some(1)))?;
            archive.write_all(&entry.to_bytes())?;
            written.insert(name.clone());
        }
        for mut older in older.iter().filter_map(|file| self.open(file)) {
            for position in (0..older.len()).take_while(|_| has_room()) {
                let Ok(player) = older.by_index_raw(position) else { continue };
                let name = player.name()?.into_owned();
                if !excluded.contains_key(&name) && written.insert(name) {
                    archive.raw_copy_file(player)?;
                }
            }
        }
        archive.finish()?;
        let path = self.0.join(file);
        if !written.is_empty() {
            persist(staged.into_temp_path(), &path)
        } else if path.exists() {
            retry::remove_file(&path)
        } else {
            Ok(())
        }
    }
}

/// Reads one player's bytes. Gives `None` for an entry that is missing or fails its checksum, and that player
/// is trained again.
fn read(archive: &mut ZipArchive<File>, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(name).ok()?.take(MAX_PLAYER_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
