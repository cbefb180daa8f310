//! Shows how a study is going: by a progress bar in a terminal, and otherwise by the time left, for the log.
//!
//! Commands print through a [`Console`], which honours `--quiet` and clears the bar before any other output.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::signals;
use crate::error::Result;
use crate::output::{Styled, progress};
use crate::study::{Estimate, Monitor, Progress};
use crate::wording::sanitize_for_terminal;

/// A job counts as long once it has played for this time, and has more than this many seconds left.
const LONG_JOB: (Duration, f64) = (Duration::from_secs(2), 10.0);
/// The least time between two estimates in a log.
const CORRECTION_INTERVAL: Duration = Duration::from_secs(30);

/// The command line's [`Monitor`].
pub struct Console {
    quiet: bool,
    /// Whether a signal cancels the study, and does not end the program at once.
    is_stoppable: bool,
    bar: RefCell<Option<ProgressBar>>,
    /// The job that is being played, until it turns out to be long and is announced.
    job: RefCell<Option<Job>>,
    /// The latest estimate that a log was given for this job.
    logged: RefCell<Option<LoggedEstimate>>,
}

struct LoggedEstimate {
    job_name: String,
    seconds_left: f64,
    made: Instant,
}

impl LoggedEstimate {
    /// Whether a later estimate differs from what remains of this one by more than a factor of 2.
    fn is_outdated_by(&self, left: Estimate) -> bool {
        let age = self.made.elapsed();
        let expected = self.seconds_left - age.as_secs_f64();
        age >= CORRECTION_INTERVAL && !(expected / 2.0..=expected * 2.0).contains(&left.seconds)
    }
}

/// A job's name, and the notes on its input that have not been shown yet.
struct Job {
    name: String,
    notes: Vec<String>,
}

impl Console {
    /// A console for a command that writes nothing, so that a signal may simply end the program.
    pub fn new(quiet: bool) -> Self {
        Self {
            quiet,
            is_stoppable: false,
            bar: RefCell::default(),
            job: RefCell::default(),
            logged: RefCell::default(),
        }
    }

    /// A console that makes Ctrl-C and SIGTERM cancel the study, so that it can save its work.
    pub fn catching_signals(quiet: bool) -> Self {
        signals::catch();
        Self { is_stoppable: true, ..Self::new(quiet) }
    }

    /// Starts a job. The summary repeats the `notes` on the input, so a terminal gets them early only if the
    /// job is long. A log gets them at once.
    pub fn begin_job(&self, name: &str, notes: &[String]) {
        let (now, later) = if io::stdout().is_terminal() { (&[][..], notes) } else { (notes, &[][..]) };
        self.print_notes(now);
        self.logged.take();
        self.job.replace(Some(Job { name: name.to_owned(), notes: later.to_vec() }));
    }

    /// Prints notes to standard error, unless the command is quiet.
    pub fn print_notes(&self, notes: &[String]) {
        for note in notes {
            self.eprint(format_args!("note: {note}"));
        }
    }

    /// Prints to standard output, unless the command is quiet.
    pub fn print<T: Into<Styled>>(&self, text: impl FnOnce() -> T) -> Result<()> {
        self.bar.take();
        if self.quiet { Ok(()) } else { super::print_stdout(text()) }
    }

    /// Prints to standard error, unless the command is quiet.
    pub fn eprint(&self, text: impl Display) {
        if !self.quiet {
            self.eprint_always(text);
        }
    }

    /// Prints to standard error, even if the command is quiet.
    pub fn eprint_always(&self, text: impl Display) {
        self.bar.take();
        super::print_stderr(text);
    }

    fn log_estimate(&self, job_name: String, left: Estimate) {
        self.eprint(format_args!("{job_name}: {} left.", progress::duration(left)));
        self.logged.replace(Some(LoggedEstimate {
            job_name,
            seconds_left: left.seconds,
            made: Instant::now(),
        }));
    }

    fn draw(&self, progress: &Progress) {
        let mut bar = self.bar.borrow_mut();
        let bar = bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} games{msg}");
            let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(progress.planned).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        bar.set_prefix(sanitize_for_terminal(progress.stage));
        bar.set_message(progress::pace(progress));
        bar.update(|state| {
            state.set_len(progress.planned);
            state.set_pos(progress.played);
        });
    }
}

impl Monitor for Console {
    fn progress(&self, progress: &Progress) {
        if self.quiet {
            return;
        }
        let has_bar = io::stderr().is_terminal();
        let left =
            progress.time_left.filter(|left| progress.time_spent >= LONG_JOB.0 && left.seconds > LONG_JOB.1);
        if let Some(left) = left
            && let Some(job) = self.job.take()
        {
            self.print_notes(&job.notes);
            if !has_bar {
                self.log_estimate(job.name, left);
            }
        }
        let outdated =
            self.logged.borrow_mut().take_if(|logged| left.is_some_and(|it| logged.is_outdated_by(it)));
        if let Some((logged, left)) = outdated.zip(left) {
            self.log_estimate(logged.job_name, left);
        }
        if has_bar {
            self.draw(progress);
        }
    }

    fn warn(&self, warning: &str) {
        self.eprint_always(format_args!("warning: {warning}"));
    }

    fn is_cancelled(&self) -> bool {
        self.is_stoppable && signals::was_caught()
    }
}
