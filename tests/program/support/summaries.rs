//! Helpers that take a summary apart, and find the page that it names.

use super::Desk;

/// The first line of the answer, which follows the line on what was played.
#[track_caller]
pub fn headline(summary: &str) -> &str {
    summary.lines().skip_while(|line| !line.is_empty()).nth(1).expect(summary)
}

/// The path on the summary's last line.
#[track_caller]
pub fn page_of(summary: &str) -> &str {
    summary.lines().find_map(|line| line.strip_prefix("Report  ")).expect(summary).trim()
}

/// The commands under the notes of an unabridged summary, without `evenhand`.
pub fn hints(summary: &str) -> Vec<&str> {
    summary.lines().filter_map(|line| line.strip_prefix("  Try: evenhand ")).collect()
}

impl Desk {
    /// The summary of `run` or `rate` with all its findings and notes, as `report --all` prints it.
    #[track_caller]
    pub fn unabridged(&self, arguments: &str) -> String {
        let summary = self.ok(arguments);
        let folder = page_of(&summary).replace('\\', "/");
        self.ok(&format!("report '{}' --all", folder.trim_end_matches("/report.html")))
    }
}
