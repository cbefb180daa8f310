//! `--watch`: plays again whenever a save changes the scenario, for `run` and `rate`.
//!
//! Each round gives a quick first answer and then a full run, and keeps the page in the result folder up to
//! date. Saves are compared by the scenario that they give and not by their bytes, because a spreadsheet writes
//! other bytes each time that it saves a workbook.

use std::cell::RefCell;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::commands::run::Options;
use super::console::Console;
use super::flags::{LoadedScenario, UncheckedScenario};
use super::{signals, with_report_hint};
use crate::error::{Error, Result};
use crate::input::WatchedFiles;
use crate::output::watch::{self as words, Page};
use crate::output::{self, PAGE, RUN_FILES};
use crate::results::diff::{Diff, like_for_like};
use crate::results::{Results, open_finished};
use crate::study::first_answer::first_answer;
use crate::study::report::{self, Writer};
use crate::study::run::ClaimedRun;
use crate::study::{Intent, Monitor, Progress, RunFiles, Stop};

/// How a command reads its source. Finding is apart from loading, so that the files that a scenario names are
/// watched even while it has an error.
pub struct SourceReader<'a> {
    pub find: &'a dyn Fn(&str) -> Result<UncheckedScenario>,
    pub load: &'a dyn Fn(UncheckedScenario) -> Result<LoadedScenario>,
}

/// The files that were saved, and the scenario or the error that reading them gave.
struct Save {
    files: Vec<PathBuf>,
    loaded: Result<LoadedScenario>,
}

/// The state of a watch, from one save to the next.
struct Watch<'a> {
    source: &'a str,
    reader: SourceReader<'a>,
    options: &'a Options,
    console: Console,
    saves: RefCell<WatchedFiles>,
    /// The run that is being played or was played last, as it would be stored before any game. It is `None`
    /// after an error, when any save is worth another try.
    current: Option<Vec<u8>>,
    /// A save that changed the scenario, and has not been played yet.
    pending: RefCell<Option<Save>>,
    intent: Intent,
    /// The result folder; `None` until a scenario has been read and the folder has been claimed once.
    folder: Option<PathBuf>,
    /// The latest first answer, which the next one is compared with.
    last_first: Option<Results>,
    /// The latest full answer, which may be one that was in the folder before the watch began.
    last_full: Option<Results>,
    /// Whether the folder holds the full answer for the files as they are.
    is_up_to_date: bool,
}

/// Plays the one scenario in `sources` at each save until a signal comes, and returns the exit status.
pub fn watch(sources: &[String], reader: SourceReader, options: &Options) -> Result<u8, Stop> {
    let [source] = sources else {
        return Err(Error::new("--watch takes one scenario or sheet")
            .help("watch each in a window of its own")
            .into());
    };
    let mut watch = Watch {
        source,
        reader,
        options,
        console: Console::catching_signals(options.quiet),
        saves: RefCell::new(WatchedFiles::from_now([])),
        current: None,
        pending: RefCell::default(),
        intent: options.intent(),
        folder: None,
        last_first: None,
        last_full: None,
        is_up_to_date: false,
    };
    signals::catch_hangup();
    let ending = watch.until_stopped();
    watch.leave_a_plain_page()?;
    ending?;
    let folder = watch.folder.as_deref().filter(|_| watch.last_full.is_some());
    watch.console.eprint(words::stopped(folder, watch.is_up_to_date));
    Ok(signals::exit_status())
}

impl Watch<'_> {
    fn until_stopped(&mut self) -> Result<()> {
        let mut loaded = self.load();
        if self.saves.borrow().files().next().is_none() {
            loaded?;
            return Err(Error::new(format!("`{}` reads no file that you could save", self.source))
                .help("`evenhand list NAME > FILE` writes a copy of a built-in sheet or scenario, to edit and watch"));
        }
        loop {
            if let (Ok(loaded), None) = (&loaded, &self.folder) {
                self.check_folder(loaded)?;
            }
            self.current = self.as_stored(&loaded);
            let played = loaded.map_err(Stop::Failed).and_then(|loaded| self.play(&loaded));
            self.is_up_to_date = played.is_ok();
            let is_overtaken = matches!(played, Err(Stop::Cancelled)) || self.has_pending_save();
            if !is_overtaken {
                if let Err(Stop::Failed(error)) = played {
                    self.current = None;
                    self.show_error(with_report_hint(error));
                }
                self.console.print(|| words::waiting(self.saves.borrow().files()))?;
                while !signals::was_caught() && !self.has_pending_save() {
                    self.saves.borrow().wait_for_save(signals::was_caught);
                }
            }
            let save = self.pending.take();
            self.is_up_to_date &= save.is_none() && self.saves.borrow().changed().next().is_none();
            let Some(save) = save.filter(|_| !signals::was_caught()) else { return Ok(()) };
            self.console.print(|| words::saved(save.files.iter().map(PathBuf::as_path)))?;
            loaded = save.loaded;
        }
    }

    /// Whether a save has changed the scenario. Once a save has begun, this waits for its end and reads the files.
    fn has_pending_save(&self) -> bool {
        if self.pending.borrow().is_none() && self.saves.borrow().has_any_changed() {
            let save = self.read_save();
            if self.current.is_none() || self.as_stored(&save.loaded) != self.current {
                self.pending.replace(Some(save));
            }
        }
        self.pending.borrow().is_some()
    }

    fn read_save(&self) -> Save {
        self.saves.borrow().wait_for_quiet(signals::was_caught);
        let files = self.saves.borrow().changed().map(PathBuf::from).collect();
        // Just after a save, the saving program may still keep others out of the file.
        let loaded = self.load().or_else(|_| {
            self.saves.borrow().wait_for_quiet(signals::was_caught);
            self.load()
        });
        Save { files, loaded }
    }

    /// The JSON of a run with no games, which holds everything that its results depend on; `None` for a
    /// scenario that could not be read.
    fn as_stored(&self, loaded: &Result<LoadedScenario>) -> Option<Vec<u8>> {
        serde_json::to_vec(&self.options.run(loaded.as_ref().ok()?)).ok()
    }

    /// Reads the scenario, and notes which files to watch. Each file's state is noted before it is read, so
    /// that no save is missed. The scenario is therefore read again whenever it turns out to name a new file.
    fn load(&self) -> Result<LoadedScenario> {
        loop {
            let stamped: IndexSet<PathBuf> = self.saves.borrow().paths().cloned().collect();
            self.saves.replace(WatchedFiles::from_now(stamped.clone()));
            let found = (self.reader.find)(self.source);
            let mut paths = IndexSet::from([PathBuf::from(self.source)]);
            paths.extend(found.iter().flat_map(|found| found.document.named_files()));
            let loaded = found.and_then(self.reader.load);
            paths.extend(loaded.iter().flat_map(|loaded| loaded.scenario.inputs.clone()));
            // A pipe can't be read twice, and is refused.
            if paths.is_subset(&stamped) || !paths.iter().any(|path| path.is_file()) {
                return loaded;
            }
            self.saves
                .replace(WatchedFiles::from_now(stamped.into_iter().chain(paths).collect::<IndexSet<_>>()));
        }
    }

    fn claim<'a>(&'a self, loaded: &'a LoadedScenario, files: &'a RunFiles) -> Result<ClaimedRun<'a>> {
        let path = self.options.folder(loaded, false);
        let scenario = &loaded.scenario;
        ClaimedRun::new(
            scenario,
            self.options.run(loaded),
            (&path, self.intent),
            &scenario.inputs,
            files,
            self,
        )
    }

    /// Checks that the folder can be claimed, and reads the results that it holds. No save could fix a folder
    /// that is refused, so that error ends the watch.
    fn check_folder(&mut self, loaded: &LoadedScenario) -> Result<()> {
        self.claim(loaded, &RUN_FILES)?;
        let path = self.options.folder(loaded, false);
        self.last_full = open_finished(&path).ok().map(Results::new);
        self.console.print(|| words::beginning(&path))?;
        self.folder = Some(path);
        Ok(())
    }

    /// Shows a first answer, if the game has a quick strategy for one, and then plays the full run.
    fn play(&mut self, loaded: &LoadedScenario) -> Result<(), Stop> {
        let path = self.options.folder(loaded, false);
        let run = self.options.run(loaded);
        let first = first_answer(&loaded.scenario, &run, &mut self.options.threads.runner(self)?)?;
        if let Some(first) = first {
            let diff = what_moved(self.last_first.as_ref().or(self.last_full.as_ref()), &first);
            self.console.print(|| words::first(&first, diff.as_ref()))?;
            self.show(&Page::First(&first, diff.as_ref()));
            self.last_first = Some(first);
        } else {
            self.show(&Page::Playing(self.last_full.as_ref()));
        }

        self.console.begin_job(&loaded.name, &loaded.scenario.notes);
        let claimed = self.claim(loaded, &words::FILES)?.without_checkpoints();
        let full = claimed.finish(&mut self.options.threads.runner(self)?)?.results;
        let diff = what_moved(self.last_full.as_ref(), &full);
        if diff.is_some() {
            self.show(&Page::Full(&full, diff.as_ref()));
        }
        self.console.print(|| words::full(&full, diff.as_ref(), &path))?;
        self.last_full = Some(full);
        self.intent = Intent::Start;
        Ok(())
    }

    /// Shows an error on the page and in the terminal.
    fn show_error(&self, error: Error) {
        self.show(&Page::Failed(&error, self.last_full.as_ref()));
        self.console.eprint_always(format_args!("{error}\n{}", words::FIX_AND_SAVE));
    }

    /// Replaces the page. A failure is ignored here, since it comes up again when the results are written.
    fn show(&self, page: &Page) {
        drop(self.replace_the_page(Some(&|out| page.write(out))));
    }

    /// Leaves a page that does not reload, or no page if there are no results. The run is read from the
    /// folder, since another command may have replaced it.
    fn leave_a_plain_page(&self) -> Result<()> {
        match self.folder.as_ref().and_then(|path| open_finished(path).ok()).map(Results::new) {
            Some(results) => self.replace_the_page(Some(&|out| output::page(&results, out))),
            None => self.replace_the_page(None),
        }
    }

    fn replace_the_page(&self, write: Option<Writer>) -> Result<()> {
        let Some(path) = &self.folder else { return Ok(()) };
        report::replace((path, PAGE), write, &self.console)
    }
}

/// Compares two answers. Gives `None` if they can't be compared, or if no input differs.
fn what_moved<'a>(before: Option<&'a Results>, after: &'a Results) -> Option<Diff<'a>> {
    like_for_like(before?, after).filter(|diff| !diff.inputs.is_empty() || !diff.edits.0.is_empty())
}

/// A save that changes the scenario cancels the games, as Ctrl-C does.
impl Monitor for Watch<'_> {
    fn progress(&self, progress: &Progress) {
        self.console.progress(progress);
    }

    fn warn(&self, warning: &str) {
        self.console.warn(warning);
    }

    fn is_cancelled(&self) -> bool {
        self.console.is_cancelled() || self.has_pending_save()
    }
}
