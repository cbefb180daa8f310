//! Asks a scenario's question again with one thing changed at a time. `docs/cross-check.md` gives the method.

mod changes;
mod recheck;

use std::path::Path;

use super::{Bound, Expertise, Folder, ResultFile, Runner, Stop};
use crate::results::{Results, Run};
use crate::scenario::{Outline, Scenario};
use crate::stats::{self, Holds, Par, SortByFigure};
pub use changes::ChangeKind;
use changes::{Plan, Variant};
pub use recheck::Finding;
use recheck::{Playing, Recheck};

/// The games of a matchup at the first look, and how many times as many each later look has.
const FIRST_LOOK: u64 = 2_000;
const GROWTH: u64 = 3;

pub struct CrossCheck {
    /// The answer that `run` gives.
    pub given: Results,
    pub expertise: Expertise,
    /// The largest effect first.
    pub checks: Vec<Check>,
    /// What was left out or cut short, in whole sentences.
    pub caveats: Vec<String>,
}

/// What came of one change.
pub struct Check {
    pub change: String,
    pub kind: ChangeKind,
    pub outline: Outline,
    pub games: u64,
    /// Learned players took part, so the spread between them is in its intervals.
    pub is_learned: bool,
    /// Never empty.
    pub findings: Vec<Finding>,
}

impl Check {
    pub fn holds(&self) -> Holds {
        self.findings.iter().map(|finding| finding.holds).min().unwrap_or(Holds::Yes)
    }

    pub fn came_into_play(&self) -> bool {
        self.findings.iter().any(|finding| finding.came_into_play)
    }

    /// The finding with the largest effect; where the answer flips, of those that flip it.
    pub fn most_telling(&self) -> &Finding {
        let flips = self.holds() == Holds::No;
        let deciding = self.findings.iter().filter(|finding| !flips || finding.holds == Holds::No);
        let largest = deciding.max_by(|a, b| a.effect.value.abs().total_cmp(&b.effect.value.abs()));
        largest.expect("a check has findings")
    }
}

impl CrossCheck {
    pub fn with(&self, holds: Holds) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.holds() == holds)
    }
}

pub fn cross_check(
    (scenario, run): (&Scenario, Run),
    expertise: Expertise,
    (path, files): (&Path, &[ResultFile<CrossCheck>]),
    runner: &mut Runner,
) -> Result<CrossCheck, Stop> {
    let Plan { tried, caveats } = changes::variants(scenario, expertise)?;
    let mut folder = Folder::claim_for(path, files, &scenario.inputs, runner.monitor)?;
    runner.keep_players_in(path);

    let given = super::run::in_memory(scenario, run, runner)?;
    let mut checks = play(scenario, &given, &tried, runner)?;
    let effect = |check: &Check| check.most_telling().effect.value.abs();
    checks.sort_highest_first(effect);
    let checked = CrossCheck { given, expertise, checks, caveats };
    folder.publish_unless_cancelled(folder.stage_all(files, &checked)?)?;
    Ok(checked)
}

fn play(
    scenario: &Scenario,
    given: &Results,
    variants: &[Variant],
    runner: &mut Runner,
) -> Result<Vec<Check>, Stop> {
    let (subject, looks) = (subject(given), looks(scenario.outline.games));
    let edges: usize = variants.iter().map(|it| comparisons(&it.scenario.outline, subject.is_some())).sum();
    let z = stats::corrected_z(edges * looks.len());
    let mut trials: Vec<Vec<Recheck>> = variants
        .iter()
        .map(|variant| (0..variant.originals.len()).map(|point| Recheck::new(variant, point)).collect())
        .collect();
    // The given scenario keeps step, to show which changes make no difference to any game.
    let mut twins: Vec<Playing> = (0..scenario.lineups.len()).map(|it| Playing::new(scenario, it)).collect();
    for games in looks {
        let mut open: Vec<&mut Recheck> = trials.iter_mut().flatten().filter(|it| !it.is_settled).collect();
        let needed: Vec<usize> = open.iter().filter_map(|trial| trial.twin).collect();
        let needed_twins = twins.iter_mut().filter(|twin| needed.contains(&twin.point));
        play_on(
            open.iter_mut().map(|trial| &mut trial.playing).chain(needed_twins).collect(),
            games,
            runner,
        )?;
        for trial in open {
            trial.twin = trial.twin.filter(|&twin| trial.playing.has_the_same_wins_as(&twins[twin]));
            trial.judge(given, subject, z);
        }
    }
    let check = |(variant, trials): (&Variant, Vec<Recheck>)| Check {
        change: variant.change.clone(),
        kind: variant.kind,
        outline: variant.scenario.outline.clone(),
        games: trials.iter().flat_map(|trial| &trial.playing.tallies).map(|tally| tally.games).sum(),
        is_learned: trials.iter().flat_map(|it| &it.playing.tallies).any(|it| !it.by_player.is_empty()),
        findings: trials.into_iter().flat_map(|trial| trial.findings).collect(),
    };
    Ok(variants.iter().zip(trials).map(check).filter(|check| !check.findings.is_empty()).collect())
}

/// Brings each matchup of these points up to so many games.
fn play_on(mut points: Vec<&mut Playing>, games: u64, runner: &mut Runner) -> Result<(), Stop> {
    let work = points.iter().flat_map(|playing| playing.work(games)).collect();
    runner.begin_job(0, Bound::AtLeast, None);
    let played = runner.play("trying the changes", work, None)?;
    let tallies = points.iter_mut().flat_map(|playing| &mut playing.tallies);
    tallies.zip(played).for_each(|(tally, played)| *tally = played);
    Ok(())
}

/// The games of a matchup at each look, up to `most`.
fn looks(most: u64) -> Vec<u64> {
    let growing = std::iter::successors(Some(FIRST_LOOK), |games| Some(games * GROWTH));
    growing.take_while(|&games| games < most).chain([most]).collect()
}

/// The side that the question is about. Of two that meet only each other, one tells the whole story.
fn subject(given: &Results) -> Option<&str> {
    let outline = given.outline();
    let is_a_duel = outline.points.iter().all(|point| point.sides.len() == 2 && point.against.is_none());
    let strongest = given.standings().max_by(|a, b| a.2.score.value.total_cmp(&b.2.score.value));
    let has_the_same_sides = |name: &&str| outline.points.iter().all(|it| it.side_named(name).is_some());
    outline.asked().or(strongest.map(|(_, name, _)| name).filter(|it| is_a_duel && has_the_same_sides(it)))
}

fn comparisons(outline: &Outline, is_about_one_side: bool) -> usize {
    let at_each_point = outline.points.iter().map(|point| match &point.par {
        Par::Score(_) if is_about_one_side => 1,
        Par::Sides(makers) if is_about_one_side => makers.len(),
        par => par.comparisons(point.ranked()),
    });
    at_each_point.sum()
}
