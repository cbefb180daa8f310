//! The manifest of a result folder: the name of each file that this program wrote there, and a hash of its
//! bytes.
//!
//! `Folder` replaces a file only if it still has that hash, which is how a user's edits are never lost.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::result_writer::TableShape;
use super::retry;

/// The manifest's own file name.
pub const MANIFEST_FILE: &str = ".evenhand-files.json";

/// The 128-bit XXH3 hash of a file's bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// Hashes a file. Gives `None` if the path is not a file, or can't be read.
    pub fn of_file(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let mut file = retry::open(path).ok()?;
        Self::of(|out| io::copy(&mut file, out).map(drop)).ok()
    }

    /// Hashes the bytes that `write` writes.
    pub fn of(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Self> {
        let mut hashing = HashingWriter::new(io::sink());
        write(&mut hashing)?;
        Ok(hashing.fingerprint())
    }
}

/// A writer that hashes the bytes that pass through it.
pub struct HashingWriter<W> {
    out: W,
    hash: Xxh3,
}

impl<W> HashingWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out, hash: Xxh3::new() }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(format!("{:032x}", self.hash.digest128()))
    }
}

impl<W: Write> Write for HashingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hash.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The fingerprint of each file as this program last wrote it, by file name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(rename = "written_by_evenhand")]
    pub files: BTreeMap<String, Fingerprint>,
    /// The shapes of the CSV tables among them, from which the workbook is made.
    #[serde(default)]
    pub tables: BTreeMap<String, TableShape>,
}

impl Manifest {
    /// Reads a folder's manifest. Gives `None` if it is missing or damaged.
    pub fn read(folder: &Path) -> Option<Self> {
        let path = folder.join(MANIFEST_FILE);
        if !path.is_file() {
            return None;
        }
        serde_json::from_reader(BufReader::new(retry::open(&path).ok()?)).ok()
    }

    /// Lists a file as it has just been written.
    pub fn record(&mut self, name: &str, fingerprint: &Fingerprint, shape: Option<TableShape>) {
        self.files.insert(name.to_owned(), fingerprint.clone());
        match shape {
            Some(shape) => self.tables.insert(name.to_owned(), shape),
            None => self.tables.remove(name),
        };
    }

    pub fn lists(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}
