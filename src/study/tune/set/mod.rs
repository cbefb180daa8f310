//! Looks for the fewest edits that balance a whole sheet. It knows no game's rules or keys.
//!
//! `evenhand tune` runs a [`SetTuner`], and `output::tune::set` reports the [`TunedSet`]. The parts are:
//!
//! - `cards`: the numbers that may change, and the scenario and the sheet that result. `card_text` finds an
//!   edited number in a card's own text.
//! - `modes`: how a sheet is judged where its cards are dealt, built from, or sides of their own.
//! - `search`: the loop that judges the sheet into a `survey`, edits it and judges it again.
//! - `candidates`, `steps`, `probe` and `model`: one round of edits, which lists them, measures them and
//!   chooses among them.
//! - `forecast`: how long the search will take.
//! - `harm`: the rule that no card ends worse off. `obstacles` explains the cards that were not fixed.

mod candidates;
mod card_text;
mod cards;
mod forecast;
mod harm;
mod model;
mod modes;
mod obstacles;
mod probe;
mod search;
mod steps;
mod survey;

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use crate::error::Result;
use crate::input::Table;
use crate::input::sheet::is_workbook;
use crate::results::Run;
use crate::scenario::{BuildSpace, RunSpec, Scenario};
use crate::study::meta::PickVerdict;
use crate::study::runner::forecast::unless_failed;
use crate::study::{Estimate, Folder, Intent, ResultFile, Runner, Stop, skill};
pub use cards::CardEdit;
use cards::TunableCards;
use forecast::{Paces, Workload};
use modes::Mode;
pub use obstacles::Obstacle;
use search::SetSearch;
pub use survey::{CardStanding, Imbalance, Survey};

/// The keys of `[tune]` that apply to a sheet.
const KEYS: [&str; 2] = ["lock", "budget"];

/// The result of tuning a sheet.
pub struct TunedSet {
    /// The scenario's name.
    pub name: String,
    /// The user's sheet with the edits made, as CSV text.
    pub sheet: String,
    pub edits: Vec<CardEdit>,
    /// The edited cards whose own text has the old value of a number that changed, each with that text.
    pub outdated_texts: IndexMap<String, String>,
    /// Whether `tune.budget` allows no further edit.
    pub is_budget_spent: bool,
    /// The survey of the sheet as written.
    pub before: Survey,
    /// The survey of the edited sheet. If the search is complete, its games had no part in choosing the
    /// edits.
    pub after: Survey,
    /// The cards that are still unbalanced, the worst first.
    pub unfixed: Vec<(String, Obstacle)>,
    /// The pools are uneven, and neither locks nor the budget are the cause: no edits were found that even
    /// the pools and leave every card as well off as it was.
    pub pools_conflict_with_cards: bool,
    pub spec: RunSpec,
    /// The priority list that tried single edits, where the scenario's own strategy is too slow for that.
    pub proxy_strategy: Option<&'static str>,
    /// The command that judges the tuned sheet as the search did, such as `rate`.
    pub judging_command: &'static str,
    /// What one row of the sheet is: a "card" or a "side".
    pub row_noun: &'static str,
    /// The seed of the games in `after`.
    pub last_seed: u64,
    /// Whether the search ran to its end without being cancelled.
    pub is_complete: bool,
}

impl TunedSet {
    /// Whether the search is complete, and neither the pools nor any card call for another edit.
    pub fn succeeded(&self) -> bool {
        let Survey { standings, pool_balance: evenness, .. } = &self.after;
        let mut imbalances = standings
            .iter()
            .map(|standing| &standing.imbalance)
            .chain(evenness.iter().map(|(_, pools)| pools));
        let are_playable = self.after.picks().all(|(_, pick)| pick.verdict == PickVerdict::Playable);
        self.is_complete && !standings.is_empty() && are_playable && imbalances.all(Imbalance::passes)
    }
}

/// A search for edits to a sheet, whose input has been checked.
pub struct SetTuner<'a> {
    name: &'a str,
    cards: TunableCards<'a>,
    mode: Box<dyn Mode + 'a>,
    /// The most points of edits. It is infinite unless the scenario sets `tune.budget`.
    budget: f64,
}

impl<'a> SetTuner<'a> {
    /// Checks that the scenario has one sheet that can be tuned. `building` is given for `tune --built`.
    pub fn new(name: &'a str, scenario: &'a Scenario, building: Option<&'a BuildSpace>) -> Result<Self> {
        let keys =
            scenario.keys.table("a scenario")?.get("tune").map(|keys| keys.table("[tune]")).transpose()?;
        if let Some((key, at, _)) =
            keys.into_iter().flat_map(Table::entries).find(|(key, ..)| !KEYS.contains(key))
        {
            return Err(at
                .error(format!("`{key}` is for tuning one side, and no side is named"))
                .help("remove it to balance the whole sheet, or give --set tune.side=NAME"));
        }
        scenario.check_one_point()?;
        let cards = TunableCards::new(scenario)?;
        let mode = modes::choose(&cards, building)?;
        let has_budget = keys.is_some_and(|keys| keys.get("budget").is_some());
        let budget = if has_budget { scenario.tuning.budget } else { f64::INFINITY };
        Ok(Self { name, cards, mode, budget })
    }

    /// Searches, and writes `files` into the folder at `path`. If the search is cancelled, the files hold the
    /// best edits so far. `asked` identifies the search, so that only the same search can be resumed.
    pub fn run(
        &self,
        asked: &Run,
        (path, intent): (&Path, Intent),
        files: &[ResultFile<TunedSet>],
        runner: &mut Runner,
    ) -> Result<TunedSet, Stop> {
        // The tuned sheet is written as a workbook too only if it was read from one.
        let is_wanted = |file: &ResultFile<_>| is_workbook(self.cards.bytes) || !file.name.ends_with(".xlsx");
        let (files, unwanted): (Vec<_>, Vec<_>) =
            files.iter().map(|file| ResultFile { ..*file }).partition(is_wanted);
        let mut folder = Folder::claim_for(path, &files, &self.cards.scenario.inputs, runner.monitor)?;
        runner.begin_search((path, intent), asked)?;
        let tuned = self.search(runner)?;
        super::publish(&mut folder, &files, &tuned, tuned.is_complete, runner)?;
        unwanted.iter().for_each(|file| folder.remove_if_ours(file.name));
        Ok(tuned)
    }

    /// Each card's name, with the keys that may change.
    pub fn editable_keys(&self) -> Vec<(&str, IndexSet<&'static str>)> {
        self.cards.all.iter().map(|card| (card.name.as_str(), card.editable_keys())).collect()
    }

    /// What one row of the sheet is: a "card" or a "side".
    pub fn row_noun(&self) -> &'static str {
        self.mode.row_noun()
    }

    /// Estimates how long [`Self::run`] would take, by timing a few games.
    pub fn estimate(&self, runner: &mut Runner) -> Result<Estimate, Stop> {
        Ok(Paces::measure(&self.cards, runner)?.time_for(self.workload()))
    }

    fn workload(&self) -> Workload {
        Workload::of_a_search(&self.cards, &self.mode.schedule(self.cards.scenario))
    }

    fn search(&self, runner: &mut Runner) -> Result<TunedSet, Stop> {
        let paces = unless_failed(Paces::measure(&self.cards, runner))?;
        runner.set_forecast(paces.as_ref().map(|paces| paces.time_for(self.workload())));
        let spec = skill::spec_with_skill(self.cards.scenario, runner)?;
        let mut search = SetSearch::new(&self.cards, &*self.mode, self.budget);
        let (result, is_complete) = match search.run(paces.as_ref(), runner) {
            Ok(()) => (search.tried.last(), true),
            Err(Stop::Cancelled) => (search.best_so_far(), false),
            Err(failure) => return Err(failure),
        };
        let result = result.ok_or(Stop::Cancelled)?;
        Ok(TunedSet {
            name: self.name.to_owned(),
            sheet: self.cards.sheet_with(&result.versions)?,
            edits: self.cards.edits(&result.versions),
            outdated_texts: self.cards.outdated_texts(&result.versions),
            is_budget_spent: search.is_budget_spent(result),
            before: search.tried[0].survey.as_reported(&spec),
            after: result.survey.as_reported(&spec),
            unfixed: obstacles::unfixed(&search, result),
            pools_conflict_with_cards: is_complete && obstacles::pools_conflict_with_cards(&search, result),
            proxy_strategy: search.proxy_strategy,
            judging_command: self.mode.command(),
            row_noun: self.mode.row_noun(),
            last_seed: result.seed.unwrap_or(spec.seed),
            spec,
            is_complete,
        })
    }
}
