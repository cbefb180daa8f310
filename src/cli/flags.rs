//! The flags that several commands share, and the loading of a scenario under them.
//!
//! Loading has two steps. [`Overrides`] finds the source and lays the flags over it, which gives an
//! [`UncheckedScenario`]. The command then reads that as a plain scenario, a set to rate or a pool to build
//! from.

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexSet;

use super::console::Console;
use super::{print_stderr, status};
use crate::error::{Error, Place, Result};
use crate::input::{Node, Value, limits, parse_assignment, text};
use crate::results::{Results, Run, SEAT_NAMES, Shard};
use crate::scenario::{
    BuildSpace, Document, Library, Plugins, RatedSet, RatingSpec, Scenario, WITH, find_game, game_of,
};
use crate::stats::Verdict;
use crate::study::{Monitor, Runner};
use crate::wording::{listed, suggestion, thousands};

/// What shapes a scenario from the command line.
#[derive(Args, PartialEq, Default)]
pub struct Overrides {
    /// With a game's name: a stat line in Equilibrium; `standard` or a change such as "psyche +7" in Amber
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    side: Vec<String>,
    /// A sheet of new cards, to play in one set with the old
    #[arg(long, value_name = "SHEET")]
    with: Vec<String>,
    /// Games for each matchup, such as 200000, 1e6, 2M or 500k
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
    /// The seed; the same seed gives the same games
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Stop a matchup once its margin of error is this small (0.005 is ±0.5 points); --games is then the limit
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    precision: Option<String>,
    /// Set any scenario key, such as rules.max_rounds=50; a swept key then keeps this one value
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

/// A checked scenario, with the name and the arguments that its results record.
pub struct LoadedScenario {
    pub name: String,
    /// The arguments that give this scenario.
    pub command: Vec<String>,
    pub scenario: Scenario,
    /// What to rate, if the scenario was loaded as a set of cards.
    pub rating: Option<RatingSpec>,
}

/// A scenario's keys with the flags laid over them, yet to be checked.
pub struct UncheckedScenario {
    pub document: Document,
    /// The arguments that give this scenario, starting with its source.
    command: Vec<String>,
}

impl Overrides {
    /// Finds and checks the scenario that `source` names, as `run` does.
    pub fn load(&self, source: &str, plugins: &Plugins) -> Result<LoadedScenario> {
        self.find(source)?.load(plugins)
    }

    /// Finds the scenario that `source` names, which may be a file, a built-in or a game, and lays the flags
    /// over it.
    pub fn find(&self, source: &str) -> Result<UncheckedScenario> {
        self.apply_to(Document::find(source, &self.side)?, source)
    }

    /// Loads what [`Self::find_set`] found as a plain scenario. A scenario's file is not read again, since it
    /// may be a pipe; a sheet or a game is found again, to get the sides that `run` would give it.
    pub fn load_unchecked(&self, unchecked: UncheckedScenario, plugins: &Plugins) -> Result<LoadedScenario> {
        let source = &unchecked.command[0];
        let has_own_sides = !Document::is_a_sheet(source) && find_game(source).is_err();
        if has_own_sides { unchecked.load(plugins) } else { self.load(source, plugins) }
    }

    /// Works as [`Self::load`] does, but a sheet of cards that can be dealt gives the dealt game, not a ranking.
    pub fn load_dealing_a_sheet(&self, source: &str, plugins: &Plugins) -> Result<LoadedScenario> {
        if Document::is_a_sheet(source) && !self.has_sides() {
            let found = self.find_set(source)?;
            if game_of(&found.document.keys)?.deals() {
                return found.load(plugins);
            }
        }
        self.load(source, plugins)
    }

    pub fn has_sides(&self) -> bool {
        !self.side.is_empty()
    }

    /// Finds `source` as a set of cards to rate, and lays the flags over it.
    pub fn find_set(&self, source: &str) -> Result<UncheckedScenario> {
        if self.has_sides() {
            return Err(Error::new("a set of cards makes its own sides, and takes no --side")
                .help("compare sides with `run`"));
        }
        self.apply_to(Document::find_without_sides(source)?, source)
    }

    fn apply_to(&self, mut document: Document, source: &str) -> Result<UncheckedScenario> {
        let mut command = vec![source.to_owned()];
        command.extend(self.side.iter().flat_map(|side| ["--side".into(), side.clone()]));
        if !self.with.is_empty() {
            let sheets =
                self.with.iter().map(|sheet| Node::new_text(sheet, &Place::whole(format!("--with {sheet}"))));
            let sheets = Node { value: Value::List(sheets.collect()), at: Place::whole("--with") };
            document.set(&[WITH.into()], sheets)?;
            command.extend(self.with.iter().flat_map(|sheet| ["--with".into(), sheet.clone()]));
        }
        for assignment in &self.set {
            let (path, value) = parse_assignment("--set", assignment)?;
            document.set(&path, value)?;
            command.extend(["--set".into(), assignment.clone()]);
        }
        for (key, value) in [("games", &self.games), ("seed", &self.seed), ("precision", &self.precision)] {
            if let Some(value) = value {
                document.set(&[key.into()], Node::new_text(value, &Place::whole(format!("--{key}"))))?;
                command.extend([format!("--{key}"), value.clone()]);
            }
        }
        Ok(UncheckedScenario { document, command })
    }
}

impl UncheckedScenario {
    pub fn load(self, plugins: &Plugins) -> Result<LoadedScenario> {
        let Self { document: Document { name, keys }, command } = self;
        Ok(LoadedScenario {
            name,
            command,
            scenario: Scenario::read_or_deal(keys, Library::new(plugins))?,
            rating: None,
        })
    }

    /// Checks the keys as a set of cards to rate.
    pub fn load_set(self, plugins: &Plugins) -> Result<LoadedScenario> {
        let Self { document: Document { name, keys }, command } = self;
        let RatedSet { scenario, rating } = RatedSet::read(keys, Library::new(plugins))?;
        Ok(LoadedScenario { name, command, scenario, rating: Some(rating) })
    }

    /// Checks the keys as a pool of cards or purchases that sides are built from.
    pub fn load_building(self, plugins: &Plugins) -> Result<(LoadedScenario, BuildSpace)> {
        let Self { document: Document { name, keys }, command } = self;
        let (scenario, building) = BuildSpace::read(keys, Library::new(plugins))?;
        Ok((LoadedScenario { name, command, scenario, rating: None }, building))
    }
}

impl LoadedScenario {
    /// A run of this scenario, with no games yet.
    pub fn run(&self, shard: Shard, games_csv: bool) -> Run {
        let mut run = Run::new(&self.name, self.command.clone(), &self.scenario, shard, games_csv);
        run.rating.clone_from(&self.rating);
        run
    }

    /// Whether the command is `run SHEET`, and `rate` would accept that sheet and deal from it.
    pub fn has_a_set_to_rate(&self, plugins: &Plugins) -> bool {
        let source = &self.command[0];
        let can_be_read_again = self.scenario.inputs.iter().all(|input| input.is_file());
        let as_a_set = || Overrides::default().find_set(source)?.load_set(plugins);
        Document::is_a_sheet(source)
            && self.rating.is_none()
            && self.scenario.new_sheets().is_empty()
            && self.scenario.lineups[0].pools().is_some()
            && can_be_read_again
            && as_a_set().is_ok()
    }

    pub fn default_folder(&self) -> PathBuf {
        Path::new("results").join(&self.name)
    }
}

/// For a command that writes one folder.
#[derive(Args)]
pub struct Destination {
    /// Where the results go [default: results/SCENARIO-NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print nothing but errors
    #[arg(long, short)]
    pub quiet: bool,
}

impl Destination {
    /// Begins a command. Returns the run that is asked for, the folder for its results, and a console that
    /// Ctrl-C cancels.
    pub fn begin(&self, loaded: &LoadedScenario) -> (Run, PathBuf, Console) {
        let console = Console::catching_signals(self.quiet);
        console.begin_job(&loaded.name, &loaded.scenario.notes);
        (
            loaded.run(Shard::WHOLE, false),
            self.out.clone().unwrap_or_else(|| loaded.default_folder()),
            console,
        )
    }
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to play on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<usize>,
}

impl Threads {
    pub fn runner<'a>(&self, monitor: &'a dyn Monitor) -> Result<Runner<'a>> {
        Runner::new(self.threads, monitor)
    }
}

fn thread_count(text: &str) -> Result<usize, String> {
    match text.parse::<u64>() {
        Ok(threads @ 1..=limits::THREADS) => Ok(threads as usize),
        Ok(threads @ 1..) => {
            Err(format!("{} threads: the limit is {}", thousands(threads), thousands(limits::THREADS)))
        }
        _ => Err("write a whole number, 1 or more".to_owned()),
    }
}

#[derive(Args)]
pub struct FailOn {
    /// Exit with status 1 if any side or rated card gets one of these verdicts (or any seat, where all players are alike); with `ask`, only that side counts
    #[arg(long, value_name = "VERDICT,...", value_delimiter = ',', value_parser = verdict)]
    fail_on: Vec<&'static str>,
}

impl FailOn {
    /// The exit status for these results. Says on standard error which side or card matched `--fail-on`.
    pub fn status(&self, results: &Results) -> u8 {
        let dealt = results.rated.iter().flat_map(|rated| rated.worst_first());
        let tested = results.tested.iter().flat_map(|tested| &tested.cards).filter(|card| !card.is_staple);
        let failed: IndexSet<String> = dealt
            .map(|rated| (&rated.card.name, rated.rating.verdict().name()))
            .chain(tested.filter_map(|tested| Some((&tested.card.name, tested.verdict_word()?))))
            .filter(|(_, verdict)| self.fail_on.contains(verdict))
            .map(|(name, verdict)| format!("{name} is {verdict}"))
            .collect();
        if !failed.is_empty() {
            print_stderr(format_args!("--fail-on: {}", listed(failed, "and", 8)));
            return status::FAILED;
        }
        let verdicts: Vec<_> =
            Verdict::ALL.into_iter().filter(|it| self.fail_on.contains(&it.name())).collect();
        let found = if results.is_about_seats() {
            let mut seats =
                results.seat_standings().map(|(point, seat)| (point, SEAT_NAMES[seat.side], seat));
            seats.find(|(.., seat)| verdicts.contains(&seat.verdict))
        } else {
            // A rating at a table or by experiment is about one player's cards, and not about its side.
            let is_judged =
                results.tested.is_none() && results.rated.as_ref().is_none_or(|rated| rated.table.is_none());
            results.first_with_verdict(&verdicts).filter(|_| is_judged)
        };
        let Some((point, name, standing)) = found else {
            return status::DONE;
        };
        let point = results.spec().describe_point(point);
        print_stderr(format_args!(
            "--fail-on: {name} is {}{}{point}",
            standing.verdict,
            if point.is_empty() { "" } else { " at " }
        ));
        status::FAILED
    }
}

fn verdict(typed: &str) -> Result<&'static str, String> {
    let words = [Verdict::name, Verdict::name_for_a_pick].map(|word| Verdict::ALL.map(word));
    let words: IndexSet<&str> = words.into_iter().flatten().collect();
    let known = words.iter().find(|word| text::normalize_keyword(word) == text::normalize_keyword(typed));
    known.copied().ok_or_else(|| suggestion(typed, words))
}
