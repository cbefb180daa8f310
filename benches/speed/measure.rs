//! Runs the real program and times it from outside, so that reading input and writing results count too.
//!
//! Every part of the benchmark measures through a [`Bench`], which gives each run a temporary results folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// How many times a measurement, or a pair of them, is repeated before the median is taken.
pub const REPEATS: usize = 5;
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_evenhand");

/// Runs the program in a temporary folder, which is removed when this is dropped.
pub struct Bench(tempfile::TempDir);

/// The measurements and totals of one `evenhand run`.
pub struct Run {
    /// The wall-clock time.
    pub seconds: f64,
    /// The peak resident memory.
    pub megabytes: f64,
    pub games: f64,
    /// Side a's win rate in the last matchup, with its interval.
    pub score: String,
    /// The win rate of whoever starts, in the last matchup. A game without a winner counts half.
    pub first_player_win_rate: f64,
    /// The number of rounds or turns in all games together.
    steps: f64,
    /// The number of decisions, by side. Only decisions with more than one legal move count.
    decisions: HashMap<String, f64>,
}

impl Run {
    pub fn games_per_second(&self) -> f64 {
        self.games / self.seconds
    }

    pub fn steps_per_second(&self) -> f64 {
        self.steps / self.seconds
    }

    /// The number of decisions made by the sides whose names `of_side` accepts.
    pub fn decisions(&self, of_side: impl Fn(&str) -> bool) -> f64 {
        self.decisions.iter().filter(|(side, _)| of_side(side)).map(|(_, count)| count).sum()
    }
}

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Compiles the stand-alone yardstick simulator, and returns the path of its program.
    pub fn build_yardstick(&self) -> PathBuf {
        let path = self.0.path().join("yardstick");
        processor_seconds(
            Command::new("rustc")
                .args(["--edition", "2021", "-O", "benches/peers/yardstick.rs", "-o"])
                .arg(&path),
        );
        path
    }

    /// A new empty folder.
    pub fn folder(&self) -> tempfile::TempDir {
        tempfile::tempdir_in(&self.0).unwrap()
    }

    /// Measures `evenhand run` in a new results folder. `arguments` are separated by single spaces.
    pub fn run(&self, arguments: &str, threads: u32) -> Run {
        self.run_in(self.folder().path(), arguments, threads)
    }

    /// Measures `evenhand run` with the results folder `out`, where it can reuse agents that an earlier run
    /// trained.
    pub fn run_in(&self, out: &Path, arguments: &str, threads: u32) -> Run {
        let mut command = Command::new(PROGRAM);
        command.arg("run").args(arguments.split(' ')).args([
            "--quiet",
            "--threads",
            &threads.to_string(),
            "--out",
        ]);
        let started = Instant::now();
        let used = command.arg(out).spawn().and_then(|mut child| child.wait4()).unwrap();
        let seconds = started.elapsed().as_secs_f64();
        let megabytes = used.rusage.maxrss as f64 / 1e6;
        assert!(used.status.success(), "{arguments}");
        let mut run = Run {
            seconds,
            megabytes,
            games: 0.0,
            score: String::new(),
            first_player_win_rate: 0.0,
            steps: 0.0,
            decisions: HashMap::new(),
        };
        for_each_row(
            &out.join("matchups.csv"),
            ["games", "length_mean", "a_score", "a_score_high", "starter_wins", "draws", "unfinished"],
            |cells| {
                let [games, length, score, high, first_wins, draws, unfinished]: [f64; 7] =
                    cells.map(|cell| cell.parse().unwrap());
                run.score = format!("{score:.3} (±{:.3})", high - score);
                run.first_player_win_rate = (first_wins + (draws + unfinished) / 2.0) / games;
                run.games += games;
                run.steps += games * length;
            },
        );
        for_each_row(&out.join("lines.csv"), ["side", "fired"], |[side, fired]| {
            *run.decisions.entry(side.to_owned()).or_default() += fired.parse::<f64>().unwrap();
        });
        run
    }

    /// The processor time that `program` takes for these arguments, with an empty results folder.
    pub fn processor_seconds(&self, program: &str, arguments: &str) -> f64 {
        let (mut command, out) = (Command::new(program), self.folder());
        processor_seconds(command.args(arguments.split(' ')).args(["--quiet", "--out"]).arg(out.path()))
    }

    /// The wall-clock time that the program takes to refuse arguments that are beyond one of its limits.
    pub fn seconds_to_refuse(&self, arguments: &[&str]) -> f64 {
        let started = Instant::now();
        let output = Command::new(PROGRAM).args(arguments).current_dir(&self.0).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("the limit is"));
        started.elapsed().as_secs_f64()
    }
}

/// Calls `visit` with the cells of the named columns, for each row of a CSV file.
fn for_each_row<const N: usize>(path: &Path, columns: [&str; N], mut visit: impl FnMut([&str; N])) {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let places =
        columns.map(|column| reader.headers().unwrap().iter().position(|header| header == column).unwrap());
    for row in reader.records() {
        let row = row.unwrap();
        visit(places.map(|place| &row[place]));
    }
}

/// Runs the command, and returns the processor time of all its threads together. Other work on the machine
/// disturbs this less than it does wall-clock time.
pub fn processor_seconds(command: &mut Command) -> f64 {
    let used = command.stdout(Stdio::null()).spawn().and_then(|mut child| child.wait4()).unwrap();
    assert!(used.status.success(), "{command:?}");
    (used.rusage.utime + used.rusage.stime).as_secs_f64()
}

/// The words after `cargo bench --`. The first picks the parts to run.
pub fn words_asked_for() -> impl Iterator<Item = String> {
    std::env::args().skip(1).filter(|word| !word.starts_with('-'))
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The sorted names of a game's built-in priority lists.
pub fn priority_lists(game: &str) -> Vec<String> {
    let files = std::fs::read_dir(Path::new("strategies").join(game)).unwrap();
    let mut names: Vec<String> =
        files.map(|file| file.unwrap().path().file_stem().unwrap().display().to_string()).collect();
    names.sort();
    names
}
