//! The record of what we wrote in a folder: each file's name, and a hash of its bytes.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::retry;

pub const RECORD: &str = ".evenhand-files.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// `None` for what is not a file, or can't be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut file = retry::open(path).ok()?;
        Self::of(|out| io::copy(&mut file, out).map(drop)).ok()
    }

    pub fn of(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut hashing = Hashing::new(io::sink());
        write(&mut hashing)?;
        Ok(hashing.fingerprint())
    }
}

/// Hashes what passes through it.
pub struct Hashing<W> {
    out: W,
    hash: Xxh3,
}

impl<W> Hashing<W> {
    pub fn new(out: W) -> Self {
        Self { out, hash: Xxh3::new() }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(format!("{:032x}", self.hash.digest128()))
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hash.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(rename = "written_by_evenhand")]
    pub files: BTreeMap<String, Fingerprint>,
}

impl Manifest {
    /// `None` where there is no record that can be read.
    pub fn read(folder: &Path) -> Option<Self> {
        let path = folder.join(RECORD);
        if !path.is_file() {
            return None;
        }
        serde_json::from_reader(BufReader::new(retry::open(&path).ok()?)).ok()
    }

    pub fn lists(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}
