//! Looks for the fewest edits that balance a whole sheet. It knows neither game's rules nor keys.

mod cards;
mod model;
mod search;
mod survey;

use std::path::Path;

use indexmap::IndexSet;

use crate::error::Result;
use crate::game::mix;
use crate::input::Table;
use crate::scenario::{Plugins, Scenario};
use crate::stats::Verdict;
use crate::study::{Folder, ResultFile, Runner, Stop};
use cards::Cards;
pub use cards::Edit;
use search::Search;
pub use survey::{Standing, Survey};

/// The keys of `[tune]` that bear on a sheet.
const KEYS: [&str; 2] = ["lock", "budget"];

pub struct TunedSet {
    pub name: String,
    /// The user's sheet, with the edits.
    pub sheet: String,
    pub edits: Vec<Edit>,
    pub before: Survey,
    /// From a last run on another seed, if the search is complete.
    pub after: Survey,
    /// The cards that are still off, the worst first.
    pub unfixed: Vec<(String, Obstacle)>,
    pub margin: f64,
    pub strategies: IndexSet<String>,
    /// As [`Search::stand_in`].
    pub stand_in: Option<&'static str>,
    /// Whether its cards are dealt, and so are judged by `rate` and not by `run`.
    pub is_dealt: bool,
    pub last_seed: u64,
    /// It was not cancelled.
    pub is_complete: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    NoNumber,
    Locked,
    NoneFound,
}

impl TunedSet {
    pub fn is_even(&self) -> bool {
        self.after.evenness.as_ref().is_none_or(|(.., verdict)| *verdict == Verdict::Balanced)
    }

    pub fn succeeded(&self) -> bool {
        let standings = &self.after.standings;
        self.is_complete
            && self.is_even()
            && !standings.is_empty()
            && standings.iter().all(|it| it.verdict == Verdict::Balanced)
    }
}

/// A search whose input has been checked.
pub struct SetTuner<'a> {
    name: &'a str,
    cards: Cards<'a>,
    budget: f64,
}

impl<'a> SetTuner<'a> {
    pub fn new(name: &'a str, scenario: &'a Scenario, plugins: &'a Plugins) -> Result<Self> {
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
        let cards = Cards::new(scenario, plugins)?;
        let is_a_side =
            |card: &cards::Card| scenario.outline.points[0].sides.iter().any(|side| side.name == card.name);
        if !cards.game.deals() && !cards.all.iter().any(is_a_side) {
            return Err(scenario
                .keys
                .at
                .error("no side is named after a row of the sheet")
                .help("give `tune` the sheet itself, or name a side with --set tune.side=NAME"));
        }
        let has_budget = keys.is_some_and(|keys| keys.get("budget").is_some());
        Ok(Self { name, cards, budget: if has_budget { scenario.tuning.budget } else { f64::INFINITY } })
    }

    /// Searches, and writes `files`. If it is cancelled, they hold the best edits so far.
    pub fn run(
        &self,
        path: &Path,
        files: &[ResultFile<TunedSet>],
        runner: &mut Runner,
    ) -> Result<TunedSet, Stop> {
        let mut folder = Folder::claim_for(path, files, &self.cards.scenario.inputs, runner.monitor)?;
        let tuned = self.search(runner)?;
        super::publish(&mut folder, files, &tuned, tuned.is_complete)?;
        Ok(tuned)
    }

    fn search(&self, runner: &mut Runner) -> Result<TunedSet, Stop> {
        let (cards, outline) = (&self.cards, &self.cards.scenario.outline);
        let mut search = Search::new(cards, self.budget);
        let searched = search.run(runner);
        let Some((versions, best, _)) = search.surveyed.iter().min_by(|a, b| a.2.total_cmp(&b.2)) else {
            return Err(searched.err().unwrap_or(Stop::Cancelled));
        };
        // The best of several versions looks better than it is on the games that it was picked on.
        let last_seed = mix(outline.seed) % 1_000_000_000;
        let confirmed = searched.and_then(|()| {
            let scenario = cards.scenario_with(versions, None)?;
            survey::survey((cards, &scenario), "confirming", (last_seed, outline.games), runner)
        });
        let (after, is_complete) = match confirmed {
            Ok(after) => (after, true),
            Err(Stop::Cancelled) => (best.clone(), false),
            Err(failure) => return Err(failure),
        };
        Ok(TunedSet {
            name: self.name.to_owned(),
            sheet: cards.sheet_with(versions)?,
            edits: cards.edits(versions),
            before: search.surveyed[0].1.clone(),
            unfixed: self.unfixed(&after),
            after,
            margin: outline.judging.margin,
            strategies: outline.strategies.iter().map(|strategy| strategy.name.clone()).collect(),
            stand_in: search.stand_in,
            is_dealt: cards.game.deals(),
            last_seed,
            is_complete,
        })
    }

    fn unfixed(&self, survey: &Survey) -> Vec<(String, Obstacle)> {
        let mut off: Vec<_> = survey
            .standings
            .iter()
            .filter(|it| !matches!(it.verdict, Verdict::Balanced | Verdict::Unclear))
            .collect();
        off.sort_by(|a, b| b.edge.value.abs().total_cmp(&a.edge.value.abs()));
        let off: IndexSet<usize> = off.iter().map(|standing| standing.card).collect();
        let explain = |number: usize| {
            let card = &self.cards.all[number];
            let obstacle = match card.neighbours(&card.as_written(), 1).is_empty() {
                true if card.is_locked => Obstacle::Locked,
                true => Obstacle::NoNumber,
                false => Obstacle::NoneFound,
            };
            (card.name.clone(), obstacle)
        };
        off.into_iter().map(explain).collect()
    }
}
