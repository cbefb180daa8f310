//! The library's way to run a study from Rust: load a [`Study`], set its keys, and run it to get
//! [`Findings`]. Unlike the command line, it prints nothing, writes no file and catches no signal.

mod findings;
mod ratings;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::error::{self, Source};
use crate::input::{parse_assignment, parse_toml};
use crate::results::{Results, Run, Shard};
use crate::scenario::{Document, Library, Plugins, RatedSet, RatingSpec, Scenario};
use crate::strategy::Strategy;
use crate::study::{self, Monitor, Progress, Runner, Stop};
pub use findings::{Findings, Matchup, SeatStanding, Standing};
pub use ratings::{CardRating, Ratings};

/// A scenario to run, with any changes to it.
///
/// A study plays exactly the games that `evenhand run` would.
///
/// ```
/// use evenhand::{Study, Verdict};
///
/// let findings = Study::parse(
///     r#"
///     game = "equilibrium"
///     sides.knight.team = "4/2/1"
///     sides.squire.team = "3/1/0"
///     "#,
/// )?
/// .set("games", 2_000)?
/// .run()?;
///
/// let knight = findings.side("knight")?;
/// assert_eq!(knight.verdict, Verdict::Overpowered);
/// assert!(knight.score.low > 0.5);
/// # Ok::<(), evenhand::Error>(())
/// ```
pub struct Study {
    document: Document,
    plugins: Plugins,
    threads: Option<usize>,
}

impl Study {
    /// Reads a scenario file or a card sheet, or finds a built-in scenario by its name.
    ///
    /// ```
    /// let findings = evenhand::Study::load("playtest")?.set("games", 1_000)?.run()?;
    /// println!("{}", findings.answer());
    /// # Ok::<(), evenhand::Error>(())
    /// ```
    pub fn load(source: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::from_document(Document::find(&source.as_ref().to_string_lossy(), &[])?))
    }

    /// Reads a scenario from its TOML. Paths in it are relative to the working directory.
    pub fn parse(toml: &str) -> Result<Self, Error> {
        let name = "scenario";
        Ok(Self::from_document(Document {
            name: name.into(),
            keys: parse_toml(Source::in_memory(name, toml))?,
        }))
    }

    fn from_document(document: Document) -> Self {
        Self { document, plugins: Plugins::default(), threads: None }
    }

    /// Sets any key, as `--set PATH=VALUE` does: a text needs no quotes, and a swept key is pinned.
    /// Whether the key and its value make sense is checked by [`Self::run`].
    pub fn set(mut self, path: &str, value: impl fmt::Display) -> Result<Self, Error> {
        let (path, value) = parse_assignment("set", &format!("{path}={value}"))?;
        self.document.set(&path, value)?;
        Ok(self)
    }

    /// Adds a strategy that the scenario can name. It hides a built-in of the same name.
    #[must_use]
    pub fn with_strategy(mut self, name: &str, strategy: impl Strategy + 'static) -> Self {
        self.plugins.insert(name.to_owned(), Arc::new(strategy));
        self
    }

    /// Sets the number of threads, which is one for each core by default. The findings don't depend on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Checks the scenario, and plays every matchup.
    pub fn run(&self) -> Result<Findings, Error> {
        let scenario = Scenario::read_or_deal(self.document.keys.clone(), Library::new(&self.plugins))?;
        Ok(Findings::new(&self.play(&scenario, None)?))
    }

    /// Checks the scenario, and rates its cards as `evenhand rate` does. The cards must be dealt, drawn or picked.
    pub fn rate(&self) -> Result<Ratings, Error> {
        let keys = self.document.keys.clone();
        let RatedSet { scenario, rating } = RatedSet::read(keys, Library::new(&self.plugins))?;
        if rating.is_of_sides() {
            let error = scenario.game.unsupported("cards that are dealt or picked");
            return Err(error.help("compare its sides with `Study::run`").into());
        }
        Ok(Ratings::new(&self.play(&scenario, Some(rating))?))
    }

    fn play(&self, scenario: &Scenario, rating: Option<RatingSpec>) -> Result<Results, Error> {
        let mut run = Run::new(&self.document.name, Vec::new(), scenario, Shard::WHOLE, false);
        run.rating = rating;
        match study::run::in_memory(scenario, run, &mut Runner::new(self.threads, &SilentMonitor)?) {
            Ok(results) => Ok(results),
            Err(Stop::Failed(error)) => Err(error.into()),
            Err(Stop::Cancelled) => unreachable!("nothing cancels an unwatched study"),
        }
    }
}

/// A [`Monitor`] that ignores progress and warnings, and never cancels.
pub struct SilentMonitor;

impl Monitor for SilentMonitor {
    fn progress(&self, _: &Progress) {}

    fn warn(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}

/// What was wrong, where, and what to do about it, in the words that the program would print.
pub struct Error(String);

impl From<error::Error> for Error {
    fn from(error: error::Error) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Writes the same text as `Display`, since a failed test shows an error through `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
