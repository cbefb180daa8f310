//! The progress bar. It shows only where standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::engine::Progress;
use crate::wording::thousands;

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(quiet: bool, message: &str, games: u64) -> Self {
        let template = "{msg} {wide_bar} {human_pos}/{human_len} games, {rate} a second, {eta} left";
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            out.write_str(&thousands(state.per_sec() as u64)).unwrap_or(())
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .with_key("rate", rate);
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(games) };
        Self(bar.with_style(style).with_message(message.to_owned()).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, message: &str, progress: &Progress) {
        // A new stage, or the games of a resumed run, must not count toward the rate.
        let is_a_jump = self.0.position() == 0 || self.0.message() != message;
        self.0.set_length(progress.planned);
        self.0.set_position(progress.played);
        if is_a_jump {
            self.0.set_message(message.to_owned());
            self.0.reset_eta();
        }
    }

    pub fn advance(&self, games: u64) {
        self.0.inc(games);
    }
}
