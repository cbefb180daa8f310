//! The workflow of `evenhand cross-check`: a one-at-a-time sensitivity analysis of a scenario's answer.
//!
//! The scenario is run as given, and then again under each variant from `changes`. The variants are tested
//! sequentially: each look plays more games of those whose verdicts are still unclear. `docs/cross-check.md`
//! describes the method.

mod changes;
mod recheck;

use std::path::Path;

use super::{Bound, ExpertOptions, Folder, ResultFile, Runner, Stop};
use crate::results::{Results, Run};
use crate::scenario::{RunSpec, Scenario};
use crate::stats::{self, Holds, Par, SortByFloat};
pub use changes::ChangeKind;
use changes::{Plan, Variant};
pub use recheck::Finding;
use recheck::{PointTallies, Recheck};

/// The number of games in each matchup at the first look.
const FIRST_LOOK_GAMES: u64 = 2_000;
/// How many times as many games each look has as the one before.
const LOOK_GROWTH: u64 = 3;

/// The result of a cross-check: the scenario's own answer, and what each change does to it.
pub struct CrossCheck {
    /// The answer that `run` gives for the unchanged scenario.
    pub given: Results,
    /// Whether `expert` was to be tried, and with how much training.
    pub expertise: ExpertOptions,
    /// One check for each change, with the largest effect first.
    pub checks: Vec<Check>,
    /// Sentences that say what was left out or cut short.
    pub caveats: Vec<String>,
}

/// The result of one change.
pub struct Check {
    /// The change, as `--set` takes it.
    pub change: String,
    pub kind: ChangeKind,
    /// The run spec of the changed scenario.
    pub spec: RunSpec,
    /// The number of games played under the change, in all matchups together.
    pub games: u64,
    /// Whether learned agents took part, in which case the intervals include the spread between them.
    pub is_learned: bool,
    /// One finding for each judged side at each sweep point. There is always at least one.
    pub findings: Vec<Finding>,
}

impl Check {
    /// Whether the answer survives the change, going by the worst of the findings.
    pub fn holds(&self) -> Holds {
        self.findings.iter().map(|finding| finding.holds).min().unwrap_or(Holds::Yes)
    }

    /// Whether the change made a difference to the games at any sweep point.
    pub fn came_into_play(&self) -> bool {
        self.findings.iter().any(|finding| finding.came_into_play)
    }

    /// The finding with the largest effect. If the answer flips, only the findings that flip it are
    /// considered.
    pub fn main_finding(&self) -> &Finding {
        let flips = self.holds() == Holds::No;
        let deciding = self.findings.iter().filter(|finding| !flips || finding.holds == Holds::No);
        let largest = deciding.max_by(|a, b| a.effect.value.abs().total_cmp(&b.effect.value.abs()));
        largest.expect("a check has findings")
    }
}

impl CrossCheck {
    /// The checks whose answer to [`Check::holds`] is `holds`.
    pub fn checks_with(&self, holds: Holds) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.holds() == holds)
    }
}

/// Completes `run` for the scenario as given, plays every variant, and publishes `files` in the folder
/// `path`.
pub fn cross_check(
    (scenario, run): (&Scenario, Run),
    expertise: ExpertOptions,
    (path, files): (&Path, &[ResultFile<CrossCheck>]),
    runner: &mut Runner,
) -> Result<CrossCheck, Stop> {
    if !scenario.spec.has_sides_to_judge() {
        let error = scenario.keys.at.error("all players are alike here, so no side has a verdict to check");
        let remedy = "to see the seats under other strategies, give `run` --set 'sweep.strategy=[\"random\", \"expert\"]'";
        return Err(error.help(remedy).into());
    }
    let Plan { variants, caveats } = changes::variants(scenario, expertise)?;
    let mut folder = Folder::claim_for(path, files, &scenario.inputs, runner.monitor)?;
    runner.keep_players_in(path);

    let given = super::run::in_memory(scenario, run, runner)?;
    let mut checks = play_variants(scenario, &given, &variants, runner)?;
    let effect = |check: &Check| check.main_finding().effect.value.abs();
    checks.sort_highest_first(effect);
    let checked = CrossCheck { given, expertise, checks, caveats };
    folder.publish_unless_cancelled(folder.stage_all(files, &checked)?)?;
    Ok(checked)
}

/// Plays each variant, look by look, until its verdicts are clear or it has the scenario's number of games.
fn play_variants(
    scenario: &Scenario,
    given: &Results,
    variants: &[Variant],
    runner: &mut Runner,
) -> Result<Vec<Check>, Stop> {
    let subject = judged_side(given);
    let looks = games_at_each_look(scenario.spec.games);
    // The critical value is corrected for every comparison at every look.
    let comparison_count: usize =
        variants.iter().map(|variant| comparisons(&variant.scenario.spec, subject.is_some())).sum();
    let z = stats::corrected_z(comparison_count * looks.len());
    let mut rechecks: Vec<Vec<Recheck>> = variants
        .iter()
        .map(|variant| (0..variant.original_points.len()).map(|point| Recheck::new(variant, point)).collect())
        .collect();
    // The given scenario is played in step, as a twin, to show which changes make no difference to any game.
    let mut twins: Vec<PointTallies> =
        (0..scenario.lineups.len()).map(|point| PointTallies::new(scenario, point)).collect();
    for games in looks {
        let mut unsettled: Vec<&mut Recheck> =
            rechecks.iter_mut().flatten().filter(|recheck| !recheck.is_settled).collect();
        let needed: Vec<usize> = unsettled.iter().filter_map(|recheck| recheck.twin).collect();
        let needed_twins = twins.iter_mut().filter(|twin| needed.contains(&twin.point));
        play_up_to(
            unsettled.iter_mut().map(|recheck| &mut recheck.played).chain(needed_twins).collect(),
            games,
            runner,
        )?;
        for recheck in unsettled {
            recheck.twin = recheck.twin.filter(|&twin| recheck.played.has_the_same_wins_as(&twins[twin]));
            recheck.judge(given, subject, z);
        }
    }
    let check = |(variant, rechecks): (&Variant, Vec<Recheck>)| Check {
        change: variant.change.clone(),
        kind: variant.kind,
        spec: variant.scenario.spec.clone(),
        games: rechecks.iter().flat_map(|recheck| &recheck.played.tallies).map(|tally| tally.games).sum(),
        is_learned: rechecks
            .iter()
            .flat_map(|recheck| &recheck.played.tallies)
            .any(|tally| !tally.by_player.is_empty()),
        findings: rechecks.into_iter().flat_map(|recheck| recheck.findings).collect(),
    };
    Ok(variants.iter().zip(rechecks).map(check).filter(|check| !check.findings.is_empty()).collect())
}

/// Plays each matchup of these sweep points until it has `games` games.
fn play_up_to(mut points: Vec<&mut PointTallies>, games: u64, runner: &mut Runner) -> Result<(), Stop> {
    let work = points.iter().flat_map(|playing| playing.work(games)).collect();
    runner.begin_job(0, Bound::AtLeast);
    let played = runner.play("trying the changes", work, None)?;
    let tallies = points.iter_mut().flat_map(|playing| &mut playing.tallies);
    for (tally, played) in tallies.zip(played) {
        *tally = played;
    }
    Ok(())
}

/// The number of games in each matchup at each look. The last look has `most`.
fn games_at_each_look(most: u64) -> Vec<u64> {
    let growing = std::iter::successors(Some(FIRST_LOOK_GAMES), |games| Some(games * LOOK_GROWTH));
    growing.take_while(|&games| games < most).chain([most]).collect()
}

/// The side that the question is about: the `ask` side, or else the stronger of two sides that meet only each
/// other. `None` means that every ranked side is judged.
fn judged_side(given: &Results) -> Option<&str> {
    let spec = given.spec();
    let is_a_duel = spec.points.iter().all(|point| point.sides.len() == 2 && point.against.is_none());
    let strongest = given.standings().max_by(|a, b| a.2.score.value.total_cmp(&b.2.score.value));
    let has_the_same_sides = |name: &&str| spec.points.iter().all(|point| point.side_named(name).is_some());
    spec.asked_side()
        .or(strongest.map(|(_, name, _)| name).filter(|name| is_a_duel && has_the_same_sides(name)))
}

/// How many comparisons one look at this scenario makes, for the correction for multiple comparisons.
fn comparisons(spec: &RunSpec, is_about_one_side: bool) -> usize {
    let at_each_point = spec.points.iter().map(|point| match &point.par {
        Par::Score(_) if is_about_one_side => 1,
        Par::Sides(makers) if is_about_one_side => makers.len(),
        par => par.comparisons(point.ranked_count()),
    });
    at_each_point.sum()
}
