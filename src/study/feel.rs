//! The study behind `evenhand feel`: measures how each matchup of a scenario feels to play. It fits an
//! ensemble of value functions to each matchup and tracks the expected score through further games.
//! `docs/feel.md` gives the method.

use std::path::Path;

use super::{Bound, ExpertOptions, Folder, ResultFile, Runner, Stop, skill};
use crate::error::{Error, Result};
use crate::playing::ValueTracking;
use crate::results::Run;
use crate::scenario::{Matchup, ReadyMatchup, Scenario};
use crate::stats::feel::{FeelFigures, FeelTally};
use crate::stats::{ENSEMBLE_SIZE, Interval};
use crate::strategy::EXPERT;

/// The priority lists that `expert` plays against, to measure how much skill matters.
pub const RIVALS: [&str; 2] = ["greedy", "random"];
/// The number of games that the value functions are fitted on, for each game that is measured.
const FITTED_PER_MEASURED: u64 = 5;
/// A second, rough set of fits gets the fitting games divided by this number.
const ROUGH_FIT_DIVISOR: u64 = 4;
/// The most games against each rival as each side. A precision of about one point of win rate is enough.
const MAX_SKILL_GAMES: u64 = 5_000;

/// The result of [`feel`].
pub struct Feel {
    /// The scenario and command that were asked for. Its tallies are empty.
    pub run: Run,
    pub expertise: ExpertOptions,
    pub matchups: Vec<MatchupFeel>,
    /// The index of each event that counts a way of winning, with the words for that way.
    pub endings: &'static [(usize, &'static str)],
    /// A sentence that says why the expert was left out, or how far to trust it.
    pub expert_note: Option<String>,
    /// Whether the scenario is one matchup between two pools that are large enough for `rate`.
    pub can_be_rated: bool,
}

/// What was measured of one matchup.
pub struct MatchupFeel {
    pub matchup: Matchup,
    pub tally: FeelTally,
    pub figures: FeelFigures,
    /// The expert's score against each of [`RIVALS`], or `None` where it was not measured.
    pub skill: [Option<Interval>; 2],
}

/// Measures every matchup, and writes `files` into the folder at `path`.
pub fn feel(
    (scenario, mut run): (&Scenario, Run),
    expertise: ExpertOptions,
    (path, files): (&Path, &[ResultFile<Feel>]),
    runner: &mut Runner,
) -> Result<Feel, Stop> {
    scenario.require_duels("feel", "it follows the lead from one to the other")?;
    let mut experts = Vec::new();
    let mut expert_note = expertise.caveat();
    if expertise.is_wanted {
        experts = between_experts(scenario, expertise.training_games)?;
        if let Some(objection) = expertise.reason_to_skip(experts.iter()) {
            experts = Vec::new();
            expert_note = Some(format!("`{EXPERT}` was left out: {objection}."));
        }
    }
    let mut folder = Folder::claim_for(path, files, &scenario.inputs, runner.monitor)?;
    runner.keep_players_in(path);
    // Train one matchup at a time, so that a matchup can reuse the players of an earlier, similar training
    // plan.
    for ready in &experts {
        runner.train([ready].into_iter())?;
    }

    let games = scenario.spec.games;
    let measured_games = games.div_ceil(FITTED_PER_MEASURED).next_multiple_of(2 * ENSEMBLE_SIZE as u64);
    let fitting_games = games.div_ceil(ENSEMBLE_SIZE as u64);
    let fits = track_values(scenario, &experts, fitting_games, measured_games, runner)?;
    let rough =
        track_values(scenario, &[], fitting_games.div_ceil(ROUGH_FIT_DIVISOR), measured_games, runner)?;
    let rivals: Vec<_> = RIVALS
        .into_iter()
        .filter(|rival| scenario.game.priority_lists.iter().any(|(name, _)| name == rival))
        .collect();
    let skills =
        skill::scores_against(scenario, &experts, &rivals, measured_games.min(MAX_SKILL_GAMES), runner)?;
    let skill_of = |matchup: usize, rival| {
        *skills.get(rivals.len() * matchup + rivals.iter().position(|name| *name == rival)?)?
    };
    run.spec = skill::spec_with_skill(scenario, runner)?;
    let matchups = scenario.spec.matchups().zip(fits.chunks(ENSEMBLE_SIZE)).enumerate();
    let matchups = matchups.map(|(position, (matchup, fits))| MatchupFeel {
        matchup,
        tally: FeelTally::sum(fits),
        figures: FeelFigures::of(fits, &rough[position * ENSEMBLE_SIZE..][..ENSEMBLE_SIZE]),
        skill: RIVALS.map(|rival| skill_of(position, rival)),
    });
    let feel = Feel {
        run,
        expertise,
        matchups: matchups.collect(),
        endings: scenario.game.endings,
        expert_note,
        can_be_rated: scenario.lineups.len() == 1 && scenario.has_two_dealt_pools(),
    };
    folder.publish_unless_cancelled(folder.stage_all(files, &feel)?)?;
    Ok(feel)
}

/// Each matchup, with `expert` playing both sides.
fn between_experts(scenario: &Scenario, practice: Option<u64>) -> Result<Vec<ReadyMatchup>> {
    let lineups = scenario.lineups.iter().enumerate();
    let lineups = lineups.map(|(point, lineup)| lineup.with_experts(&scenario.spec, point, practice));
    let lineups = lineups.collect::<Result<Vec<_>>>()?;
    let ready = |matchup: Matchup| ReadyMatchup {
        lineup: lineups[matchup.point].clone(),
        ..scenario.ready_matchup(matchup)
    };
    Ok(scenario.spec.matchups().map(ready).collect())
}

/// Fits each ensemble member on `fitting_games`, and measures `measured_games` of each matchup. Returns a
/// tally for each member, grouped by matchup. `experts` has an entry for each matchup, or is empty.
fn track_values(
    scenario: &Scenario,
    experts: &[ReadyMatchup],
    fitting_games: u64,
    measured_games: u64,
    runner: &mut Runner,
) -> Result<Vec<FeelTally>, Stop> {
    let matchups: Vec<ReadyMatchup> =
        scenario.spec.matchups().map(|matchup| scenario.ready_matchup(matchup)).collect();
    runner.train(matchups.iter())?;
    let games = matchups.len() as u64 * (fitting_games * ENSEMBLE_SIZE as u64 + measured_games);
    runner.begin_job(games, Bound::About);
    let fits = runner.run_tasks(
        "following games",
        matchups.len() * ENSEMBLE_SIZE,
        games,
        |task, should_continue| {
            let (position, ensemble_member) = (task / ENSEMBLE_SIZE, task % ENSEMBLE_SIZE);
            let ready = &matchups[position];
            let expert = experts.get(position).and_then(|experts| experts.model(ensemble_member));
            ready
                .lineup
                .track_values(
                    ready,
                    ValueTracking {
                        ensemble_member,
                        fitting_games,
                        measured_games,
                        expert: expert.as_ref(),
                        should_continue,
                    },
                )
                .transpose()
        },
    )?;
    let fits: Vec<FeelTally> = fits.into_iter().collect::<Result<_>>()?;
    if !fits.iter().all(FeelTally::is_finite) {
        return Err(Error::new(
            "the chances of winning could not be estimated, so these games can't be measured",
        )
        .help("try another --seed; if that fails too, please report this scenario as a bug")
        .into());
    }
    Ok(fits)
}
