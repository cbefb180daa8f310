//! Looks for the fewest edits that balance a whole sheet. It knows neither game's rules nor keys.

mod built;
mod cards;
mod harm;
mod model;
mod probe;
mod search;
mod survey;

use std::path::Path;

use indexmap::IndexSet;

use crate::error::Result;
use crate::input::Table;
use crate::results::Run;
use crate::scenario::{BuildSpace, RunSpec, Scenario};
use crate::stats::{SortByFloat, Verdict};
use crate::study::meta::PickVerdict;
use crate::study::{Folder, Intent, ResultFile, Runner, Stop, skill};
pub use cards::CardEdit;
use cards::TunableCards;
use search::{SetSearch, TriedSet};
pub use survey::{CardStanding, Fault, Survey};

/// The keys of `[tune]` that bear on a sheet.
const KEYS: [&str; 2] = ["lock", "budget"];

pub struct TunedSet {
    pub name: String,
    /// The user's sheet, with the edits.
    pub sheet: String,
    pub edits: Vec<CardEdit>,
    pub before: Survey,
    /// From games that had no part in choosing the edits, if the search is complete.
    pub after: Survey,
    /// The cards that are still off, the worst first.
    pub unfixed: Vec<(String, Obstacle)>,
    /// The pools are uneven, and neither locks nor the budget are the cause: no edits were found that even them and
    /// leave every card as well off as it was.
    pub pools_conflict_with_cards: bool,
    pub spec: RunSpec,
    /// As [`SetSearch::stand_in`].
    pub proxy_strategy: Option<&'static str>,
    /// Whether its cards are dealt or picked, and so are not sides that `run` judges.
    pub is_dealt: bool,
    pub last_seed: u64,
    /// It was not cancelled.
    pub is_complete: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    NoNumber,
    Locked,
    /// The lists disagree on it.
    Disputed,
    OptionalDrawback,
    /// No point of `tune.budget` is left.
    BudgetSpent,
    /// Its edit was taken back, because it left this card or another worse off.
    Withdrawn,
    /// Bringing the card to the median would leave the pools uneven, and farther apart than they are.
    UnevenPools,
    /// Its edits were tried on so few games that noise could hide a fix.
    TooFewGames,
    NoneFound,
}

impl TunedSet {
    pub fn succeeded(&self) -> bool {
        let Survey { standings, evenness, .. } = &self.after;
        let mut faults = standings.iter().map(|it| &it.fault).chain(evenness.iter().map(|(_, fault)| fault));
        let passes = self.after.picks().all(|(_, pick)| pick.verdict == PickVerdict::Playable);
        self.is_complete && !standings.is_empty() && passes && faults.all(Fault::passes)
    }
}

/// A search whose input has been checked.
pub struct SetTuner<'a> {
    name: &'a str,
    cards: TunableCards<'a>,
    budget: f64,
}

impl<'a> SetTuner<'a> {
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
        let cards = TunableCards::new(scenario, building)?;
        let is_a_side = |card: &cards::TunableCard| {
            scenario.spec.points[0].sides.iter().any(|side| side.name == card.name)
        };
        if building.is_none() && !cards.game.deals() && !cards.all.iter().any(is_a_side) {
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
        asked: &Run,
        (path, intent): (&Path, Intent),
        files: &[ResultFile<TunedSet>],
        runner: &mut Runner,
    ) -> Result<TunedSet, Stop> {
        let mut folder = Folder::claim_for(path, files, &self.cards.scenario.inputs, runner.monitor)?;
        runner.begin_search((path, intent), asked)?;
        let tuned = self.search(runner)?;
        super::publish(&mut folder, files, &tuned, tuned.is_complete, runner)?;
        Ok(tuned)
    }

    fn search(&self, runner: &mut Runner) -> Result<TunedSet, Stop> {
        let (cards, spec) = (&self.cards, skill::spec_with_skill(self.cards.scenario, runner)?);
        let mut search = SetSearch::new(cards, self.budget);
        let (best, is_complete) = match search.run(runner) {
            Ok(()) => (search.tried.last(), true),
            Err(Stop::Cancelled) => (search.best(|tried| tried.harms.is_empty()), false),
            Err(failure) => return Err(failure),
        };
        let TriedSet { versions, survey: after, seed, .. } = best.ok_or(Stop::Cancelled)?;
        let is_budget_spent = f64::from(cards.points(versions) + 1) > self.budget;
        let is_uneven =
            after.evenness.as_ref().is_some_and(|(_, it)| it.verdict.is_unbalanced() && !it.passes());
        let has_an_editable_card = after.standings.iter().any(|it| cards.all[it.card].is_editable());
        Ok(TunedSet {
            name: self.name.to_owned(),
            sheet: cards.sheet_with(versions)?,
            edits: cards.edits(versions),
            before: search.tried[0].survey.clone(),
            unfixed: self.unfixed(after, &search, is_budget_spent),
            pools_conflict_with_cards: is_complete && is_uneven && has_an_editable_card && !is_budget_spent,
            after: after.clone(),
            spec: spec.clone(),
            proxy_strategy: search.proxy_strategy,
            is_dealt: cards.game.deals() || cards.building.is_some(),
            last_seed: seed.unwrap_or(spec.seed),
            is_complete,
        })
    }

    fn unfixed(&self, survey: &Survey, search: &SetSearch, is_budget_spent: bool) -> Vec<(String, Obstacle)> {
        let is_unbalanced =
            |it: &&CardStanding| !matches!(it.fault.verdict, Verdict::Balanced | Verdict::Unclear);
        let mut off: Vec<_> = survey.standings.iter().filter(is_unbalanced).collect();
        off.sort_highest_first(|it| it.fault.edge.value.abs());
        let mut seen = IndexSet::new();
        off.retain(|standing| seen.insert(standing.card));
        let explain = |standing: &CardStanding| {
            let card = &self.cards.all[standing.card];
            let obstacle = if standing.has_an_optional_drawback {
                Obstacle::OptionalDrawback
            } else if standing.fault.is_disputed {
                Obstacle::Disputed
            } else if !card.is_editable() {
                if card.is_locked { Obstacle::Locked } else { Obstacle::NoNumber }
            } else if is_budget_spent {
                Obstacle::BudgetSpent
            } else if search.withdrawn.contains(&standing.card) {
                Obstacle::Withdrawn
            } else if survey.would_part_the_pools(standing, self.cards.scenario.spec.judging.margin) {
                Obstacle::UnevenPools
            } else if search.may_miss_a_fix() {
                Obstacle::TooFewGames
            } else {
                Obstacle::NoneFound
            };
            (card.name.clone(), obstacle)
        };
        off.into_iter().map(explain).collect()
    }
}
