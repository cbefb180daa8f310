//! The file `run.json`: what was asked, and the exact tallies. Every other file of a result folder can be
//! made again from it. This module writes the file, and checks it for damage as it is read.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;

use super::Shard;
use super::checksum::checksum;
use super::undealt::{self, PoolNames};
use crate::error::{Error, Place, Result};
use crate::input::Node;
use crate::scenario::{Library, Plugins, RatingSpec, RunSpec, Scenario, StoredInputs};
use crate::stats::{MatchupSide, Tally, stopping};
use crate::strategy::learned::{LearnerVersion, revision};

const PROGRAM: &str = "evenhand";
/// The format version. Raise it when an older program would misread the file, and keep reading the older
/// formats.
const FORMAT_VERSION: u64 = 1;

/// A run as `run.json` stores it, whether finished or a checkpoint. The fields' names are the file's keys.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    program: String,
    format_version: u64,
    pub program_version: String,
    /// The revision of the code that trained the learned players. `None` without learned players, and in
    /// files of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    learner_revision: Option<String>,
    /// Whether all the games were played and the result files written. It is false in a checkpoint.
    pub complete: bool,
    pub name: String,
    /// The arguments after `evenhand run` that give these results.
    pub command: Vec<String>,
    pub shard: Shard,
    /// Whether `--games-csv` was given.
    pub games_csv: bool,
    /// The scenario's keys, with the command line's laid over them.
    #[serde(deserialize_with = "read_scenario")]
    pub scenario: Json,
    /// The contents of the sheets and strategy files that the scenario names.
    pub files: StoredInputs,
    /// Notes on what was skipped or ignored in the input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What is rated, where the command was `rate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<RatingSpec>,
    /// Whether the command was `run SHEET` for a sheet that `rate` accepts, which the summary then suggests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_set_to_rate: bool,
    #[serde(flatten)]
    #[serde(rename = "outline")]
    pub spec: RunSpec,
    /// A checksum of the tallies. It catches damage that leaves them consistent, such as a changed count of
    /// events.
    checksum: String,
    /// One tally for each matchup, in the order of the outline's matchups.
    pub tallies: Vec<Tally>,
    /// The names of cards that were left out of the tallies to keep the file small. It is always `None` in
    /// memory, where the tallies list every card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pools: Option<PoolNames>,
}

/// Reads a stored scenario. A script's may hold `rules.count_gained_cards`, which changed no game and is not a key.
fn read_scenario<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Json, D::Error> {
    let mut scenario = Json::deserialize(deserializer)?;
    if let Some(rules) = scenario.get_mut("rules").and_then(Json::as_object_mut) {
        rules.shift_remove("count_gained_cards");
    }
    Ok(scenario)
}

/// The keys that every format version has, which are read first to choose how to read the rest.
#[derive(Deserialize)]
struct FormatHeader {
    program: String,
    format_version: u64,
}

impl Run {
    /// A run of this scenario that has no games yet.
    pub fn new(name: &str, command: Vec<String>, scenario: &Scenario, shard: Shard, games_csv: bool) -> Self {
        let mut run = Self {
            program: PROGRAM.into(),
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").into(),
            learner_revision: scenario
                .spec
                .has_learned_players()
                .then(|| revision(scenario.game.conventions).into()),
            complete: false,
            name: name.into(),
            command,
            shard,
            games_csv,
            scenario: scenario.keys.to_json(),
            files: scenario.stored.clone(),
            notes: scenario.notes.clone(),
            rating: None,
            is_a_set_to_rate: false,
            spec: scenario.spec.clone(),
            checksum: String::new(),
            tallies: Vec::new(),
            pools: None,
        };
        run.record(scenario.spec.matchups().map(|_| Tally::default()).collect(), false);
        run
    }

    /// Replaces the tallies, and updates their checksum.
    pub fn record(&mut self, tallies: Vec<Tally>, complete: bool) {
        self.checksum = checksum(&tallies);
        self.tallies = tallies;
        self.complete = complete;
    }

    /// Takes over all that an earlier attempt at this same run measured: its tallies, and its expert's skill.
    pub fn resume_from(&mut self, earlier: Self) {
        self.spec.skill = earlier.spec.skill;
        self.spec.trainings = earlier.spec.trainings;
        self.record(earlier.tallies, earlier.complete);
    }

    /// A copy that is marked unfinished, for games whose result files have yet to be written.
    pub fn as_checkpoint(&self) -> Self {
        Self { complete: false, ..self.clone() }
    }

    pub fn command_name(&self) -> &'static str {
        if self.rating.is_some() { "rate" } else { "run" }
    }

    /// The numbers of the games that this shard may play of each matchup.
    pub fn games(&self) -> Range<u64> {
        self.shard.games(self.spec.games)
    }

    pub fn games_played(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.games).sum()
    }

    /// The version of the learner that trained this run's players, or `None` without learned players.
    pub fn learner_version(&self) -> Option<LearnerVersion> {
        let version = LearnerVersion::new(&self.program_version, self.learner_revision.as_deref());
        self.spec.has_learned_players().then_some(version)
    }

    /// Whether this program can play the run's games again. It can't where another learner's players played.
    pub fn can_be_replayed(&self) -> bool {
        self.learner_version().is_none_or(|version| version.can_train(self.spec.game.conventions()))
    }

    /// Reads the scenario again from the stored keys and files, whatever has become of the originals. `path`
    /// names the stored run in errors. Returns an error unless [`Self::can_be_replayed`].
    pub fn scenario(&self, path: &Path, plugins: &Plugins) -> Result<Scenario> {
        let at = Place::whole(path.display());
        let version = self.learner_version();
        if let Some(version) = version.as_ref().filter(|_| !self.can_be_replayed()) {
            return Err(at
                .error(format!(
                    "these games can't be replayed: their players were trained by version {version}, \
                     and this one learns differently"
                ))
                .help("run the scenario again, and replay the new results"));
        }
        let mut library = Library::from_stored(&self.files, &at, plugins);
        library.learner_version = version;
        let scenario = Scenario::read(Node::from_json(&self.scenario, &at), library)?;
        let (now, then) = (&scenario.spec, &self.spec);
        if now.seed != then.seed
            || !now.matchups().map(|it| now.names(it)).eq(then.matchups().map(|it| then.names(it)))
        {
            return Err(damaged(&at, "its scenario doesn't give its matchups"));
        }
        Ok(scenario)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        if undealt::are_many(&self.tallies) {
            let mut short = self.clone();
            short.pools = Some(PoolNames::take_from(&mut short.tallies));
            serde_json::to_writer(&mut out, &short)?;
        } else {
            serde_json::to_writer(&mut out, self)?;
        }
        writeln!(out)?;
        out.flush()
    }

    /// Reads a `run.json`, and refuses one that is damaged or of a newer format.
    pub fn parse(bytes: &[u8], at: &Place) -> Result<Self> {
        let run = Self::parse_without_checksum(bytes, at)?;
        if run.checksum != checksum(&run.tallies) {
            return Err(damaged(at, "the tallies don't add up to their checksum"));
        }
        Ok(run)
    }

    /// Reads a `run.json` with every check but the checksum, so that fuzzing can reach the code behind that
    /// check.
    pub fn parse_without_checksum(bytes: &[u8], at: &Place) -> Result<Self> {
        let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        match serde_json::from_slice(bytes).map_err(|cause| damaged(at, cause))? {
            FormatHeader { program, .. } if program != PROGRAM => {
                return Err(damaged(at, "another program wrote it"));
            }
            FormatHeader { format_version: FORMAT_VERSION, .. } => {}
            FormatHeader { format_version, .. } => {
                return Err(at
                    .error(format!("this file has format version {format_version}, and this program reads version {FORMAT_VERSION}"))
                    .help("install a newer evenhand"));
            }
        }
        let mut run: Self = serde_json::from_slice(bytes).map_err(|cause| damaged(at, cause))?;
        if let Some(pools) = run.pools.take() {
            pools
                .put_back(&mut run.tallies)
                .ok_or_else(|| damaged(at, "its pools don't fit its matchups"))?;
        }
        run.check().map_err(|cause| damaged(at, cause))?;
        Ok(run)
    }

    /// Checks that the parts of the run fit together, so that no later index can be out of range. The error
    /// says what doesn't fit.
    fn check(&self) -> Result<(), String> {
        let spec = &self.spec;
        if !self.shard.is_valid() || !spec.is_valid() || spec.matchups().count() != self.tallies.len() {
            return Err("its sides and matchups don't fit together".into());
        }
        let mut pools = self.rating.iter().flat_map(|rating| {
            rating.pools.iter().chain(rating.experiments.iter().flat_map(|experiments| &experiments.dealt))
        });
        if !pools.all(|pool| pool.is_valid()) {
            return Err("its cards and their types don't fit together".into());
        }
        let cap = self.games().end - self.games().start;
        for ((matchup, tally), number) in spec.matchups().zip(&self.tallies).zip(1..) {
            let has_the_right_counters = |matchup_side: MatchupSide| {
                let strategy = spec.strategies_of(matchup)[matchup_side];
                let side = &tally.sides[matchup_side];
                if tally.games == 0 || !spec.counted_sides().contains(&matchup_side) {
                    side.events.is_empty() && side.lines.is_empty()
                } else {
                    side.events.len() == spec.game.events.len() && side.lines.len() == strategy.reasons.len()
                }
            };
            let point = &spec.points[matchup.point];
            let seats = tally.table.as_ref().map(|table| table.seats.len());
            let is_sound = tally.games <= cap
                && (tally.games == 0 || seats == point.table.map(|_| point.judged_seats()))
                && tally.is_consistent()
                && MatchupSide::BOTH.into_iter().all(has_the_right_counters);
            if !is_sound || self.complete && !stopping::may_be_finished(tally, cap, spec.precision) {
                return Err(format!("the tallies of matchup {number} don't add up"));
            }
        }
        Ok(())
    }
}

fn damaged(at: &Place, cause: impl std::fmt::Display) -> Error {
    at.error(format!("this file is damaged: {cause}"))
        .help("restore it from a copy, or run the scenario again with --fresh")
}
