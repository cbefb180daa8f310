//! Helpers that the integration tests share. A `Desk` is an empty temporary folder in which a test writes its
//! input, runs the program and reads the results.

mod numbers;
pub mod running;
pub mod summaries;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_evenhand");

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Desk(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        let is_not_finite = |word: &str| ["NaN", "inf"].contains(&word);
        assert!(
            !out.split(|it: char| !it.is_alphabetic()).any(is_not_finite),
            "a figure is not finite:\n{out}"
        );
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    /// The commands that the summary suggests, each without its label.
    pub fn suggestions(&self) -> impl Iterator<Item = &str> {
        let lines = self.out.lines().filter(|line| line.starts_with("Next ") || line.starts_with("  "));
        lines.filter_map(|line| {
            let (before, _) = line.split_once("evenhand ")?;
            let is_a_command = before.trim().is_empty() || before.ends_with(": ");
            is_a_command.then(|| &line[before.len()..]).filter(|_| !self.out.contains("Usage: "))
        })
    }

    #[track_caller]
    pub fn failed(self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        says(&self.err, phrases);
    }
}

/// Line breaks make no difference.
#[track_caller]
pub fn says(text: &str, phrases: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(flat.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[derive(Debug, PartialEq)]
pub struct Row(pub HashMap<String, String>);

impl Row {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        &self.0[column]
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap()
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `s.toml` on it.
    pub fn with(scenario: &str) -> Self {
        let desk = Self::new();
        desk.write("s.toml", scenario);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The words of a page, without its markup. A summary leaves its further findings and notes to the page.
    pub fn page_text(&self, name: &str) -> String {
        let page = self.read(name);
        let body = page.split_once("<body>").unwrap().1;
        let text: Vec<&str> =
            body.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect();
        let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
        escapes.iter().fold(text.join(" "), |text, (escape, sign)| text.replace(escape, sign))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    /// Runs a bash script in which `evenhand` is the program under test. A test that calls this, or sends a
    /// signal, is marked `#[cfg_attr(not(unix), ignore = "...")]`.
    pub fn shell(&self, script: &str) -> Ran {
        let path =
            format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Ran::of(Command::new("bash").args(["-euc", script]).env("PATH", path).current_dir(self.0.path()))
    }

    /// Every command that it suggests must be accepted too. `report` only repeats those of a run, whose files may
    /// have gone since.
    pub fn run(&self, arguments: &str) -> Ran {
        let ran = Ran::of(&mut self.command(arguments));
        let suggestions = ran.suggestions().filter(|_| !arguments.starts_with("report "));
        suggestions.for_each(|suggestion| self.check_suggestion(suggestion, arguments));
        ran
    }

    /// A command has accepted its arguments once it has claimed its folder, and is stopped there.
    fn check_suggestion(&self, suggestion: &str, after: &str) {
        let arguments = suggestion.strip_prefix("evenhand ").expect(suggestion);
        let (mut command, scratch) = (self.command(arguments), Self::new());
        if !arguments.starts_with("replay ") {
            command.args(["--threads", "1", "--out"]).arg(scratch.path("o"));
        }
        let errors = fs::File::create(scratch.path("errors")).unwrap();
        let mut child = command.stdout(Stdio::null()).stderr(errors).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && !scratch.path("o/.evenhand.lock").exists() {
            std::thread::sleep(Duration::from_millis(1));
        }
        let ended = child.try_wait().unwrap();
        drop(child.kill().and_then(|()| child.wait()));
        let is_accepted = ended.is_none_or(|status| matches!(status.code(), Some(0 | 1)));
        assert!(is_accepted, "`{after}` suggests `{suggestion}`:\n{}", scratch.read("errors"));
    }

    /// Standard output, of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments}\n{}{}", ran.out, ran.err);
        ran.out
    }

    #[track_caller]
    pub fn refused(&self, arguments: &str, phrases: &[&str]) {
        self.run(arguments).failed(2, phrases);
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(|row| Row(row.unwrap())).collect()
    }

    pub fn column(&self, name: &str, column: &str) -> Vec<String> {
        self.rows(name).iter().map(|row| row.text(column).to_owned()).collect()
    }

    /// The first row of `matchups.csv` after `run`.
    #[track_caller]
    pub fn matchup(&self, arguments: &str) -> Row {
        self.ok(&format!("run {arguments} --out last"));
        self.rows("last/matchups.csv").remove(0)
    }

    /// A file's text. A workbook is not text, so its bytes are given in hexadecimal.
    pub fn contents(&self, name: &str) -> String {
        String::from_utf8(fs::read(self.path(name)).unwrap())
            .unwrap_or_else(|error| format!("{:02x?}", error.as_bytes()))
    }

    /// The files of a folder whose names end so.
    pub fn files(&self, folder: &str, ending: &str) -> BTreeMap<String, String> {
        let names = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let wanted = names.filter(|name| name.ends_with(ending) && self.path(folder).join(name).is_file());
        let files: BTreeMap<_, _> =
            wanted.map(|name| (name.clone(), self.contents(&format!("{folder}/{name}")))).collect();
        assert!(!files.is_empty());
        files
    }

    #[track_caller]
    pub fn assert_same_csv(&self, folder: &str, other: &str) {
        assert!(self.files(folder, ".csv") == self.files(other, ".csv"), "{folder} and {other} differ");
    }
}

/// The names of the built-in scenarios, as the files under `scenarios/` give them. Scripts have their own tests.
pub fn shipped_scenarios() -> Vec<String> {
    let names = fs::read_dir(in_project("scenarios"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let is_scripted = |name: &str| {
        fs::read_to_string(in_project(&format!("scenarios/{name}.toml"))).unwrap().contains(".lua")
    };
    names
        .filter_map(|name| Some(name.strip_suffix(".toml")?.to_owned()))
        .filter(|it| !is_scripted(it))
        .collect()
}
