//! Measures how each matchup of a scenario feels to play. `docs/feel.md` gives the method.

use std::path::Path;

use super::{Bound, Expertise, Folder, ResultFile, Runner, Stop};
use crate::engine::MatchupWork;
use crate::error::Result;
use crate::game::Seat;
use crate::playing::Following;
use crate::results::Run;
use crate::scenario::{Matchup, ReadyMatchup, Scenario, game_of};
use crate::stats::feel::{FeelTally, Figures};
use crate::stats::{self, Interval, MatchupScore, PLAYERS, Z95};
use crate::strategy::EXPERT;

/// The lists that `expert` is measured against.
pub const RIVALS: [&str; 2] = ["greedy", "random"];
/// So many games are fitted to for each one that is measured.
const FITTED_PER_MEASURED: u64 = 5;
/// The rough fits get one in so many of the games.
const ROUGH_SHARE: u64 = 4;
/// For each rival and seat; a point of skill either way is no news.
const MOST_SKILL_GAMES: u64 = 5_000;

pub struct Feel {
    /// What was asked. It holds no games.
    pub run: Run,
    pub expertise: Expertise,
    pub matchups: Vec<MatchupFeel>,
    /// The events that count a win, each with the words for that way of winning.
    pub endings: &'static [(usize, &'static str)],
    /// Why there is no expert's view, or how far to trust it, as a sentence.
    pub on_the_expert: Option<String>,
}

pub struct MatchupFeel {
    pub matchup: Matchup,
    pub tally: FeelTally,
    pub figures: Figures,
    /// The expert's score against each of [`RIVALS`].
    pub skill: [Option<Interval>; 2],
}

pub fn feel(
    (scenario, run): (&Scenario, Run),
    expertise: Expertise,
    (path, files): (&Path, &[ResultFile<Feel>]),
    runner: &mut Runner,
) -> Result<Feel, Stop> {
    let (mut experts, mut on_the_expert) = (Vec::new(), expertise.caveat());
    if expertise.is_wanted {
        experts = between_experts(scenario, expertise.practice)?;
        if let Some(objection) = expertise.objection(experts.iter()) {
            (experts, on_the_expert) = (Vec::new(), Some(format!("`{EXPERT}` was left out: {objection}.")));
        }
    }
    let mut folder = Folder::claim_for(path, files, &scenario.inputs, runner.monitor)?;
    runner.keep_players_in(path);
    // One at a time, so that those whose course is like an earlier one's take its players.
    experts.iter().try_for_each(|ready| runner.practise([ready].into_iter()))?;

    let games = scenario.outline.games;
    let measured = games.div_ceil(FITTED_PER_MEASURED).next_multiple_of(2 * PLAYERS as u64);
    let fitting = games.div_ceil(PLAYERS as u64);
    let fits = follow(scenario, &experts, fitting, measured, runner)?;
    let rough = follow(scenario, &[], fitting.div_ceil(ROUGH_SHARE), measured, runner)?;
    let skills = skills(scenario, &experts, measured.min(MOST_SKILL_GAMES), runner)?;
    let matchups = scenario.outline.matchups().zip(fits.chunks(PLAYERS)).enumerate();
    let matchups = matchups.map(|(position, (matchup, fits))| MatchupFeel {
        matchup,
        tally: FeelTally::sum(fits),
        figures: Figures::of(fits, &rough[position * PLAYERS..][..PLAYERS]),
        skill: [0, 1].map(|rival| skills.get(RIVALS.len() * position + rival).copied().flatten()),
    });
    let feel = Feel {
        run,
        expertise,
        matchups: matchups.collect(),
        endings: game_of(&scenario.keys)?.about().endings,
        on_the_expert,
    };
    folder.publish_unless_cancelled(folder.stage_all(files, &feel)?)?;
    Ok(feel)
}

/// Each matchup, with `expert` in both seats.
fn between_experts(scenario: &Scenario, practice: Option<u64>) -> Result<Vec<ReadyMatchup>> {
    let lineups = scenario.lineups.iter().enumerate();
    let lineups = lineups.map(|(point, lineup)| lineup.with_experts(&scenario.outline, point, practice));
    let lineups = lineups.collect::<Result<Vec<_>>>()?;
    let ready =
        |matchup: Matchup| ReadyMatchup { lineup: lineups[matchup.point].clone(), ..scenario.ready(matchup) };
    Ok(scenario.outline.matchups().map(ready).collect())
}

/// For each matchup, a tally for each of its fits.
fn follow(
    scenario: &Scenario,
    experts: &[ReadyMatchup],
    fitting: u64,
    measured: u64,
    runner: &mut Runner,
) -> Result<Vec<FeelTally>, Stop> {
    let matchups: Vec<ReadyMatchup> = scenario.outline.matchups().map(|it| scenario.ready(it)).collect();
    runner.practise(matchups.iter())?;
    let games = matchups.len() as u64 * (fitting * PLAYERS as u64 + measured);
    runner.begin_job(games, Bound::About, None);
    runner.share_out("following games", matchups.len() * PLAYERS, games, |task, carry_on| {
        let (position, player) = (task / PLAYERS, task % PLAYERS);
        let (ready, expert) = (&matchups[position], experts.get(position).and_then(|it| it.net(player)));
        ready
            .lineup
            .follow(ready, Following { player, fitting, measured, expert: expert.as_deref(), carry_on })
    })
}

/// For each matchup and rival. The expert plays each side in turn, so that the sides' own strength cancels.
fn skills(
    scenario: &Scenario,
    experts: &[ReadyMatchup],
    games: u64,
    runner: &mut Runner,
) -> Result<Vec<Option<Interval>>, Stop> {
    let mut work = Vec::new();
    for ready in experts {
        for (rival, seat) in RIVALS.into_iter().flat_map(|rival| Seat::BOTH.map(|seat| (rival, seat))) {
            let lineup = ready.lineup.with_list(ready.sides[seat.other()], rival)?;
            work.push(MatchupWork::new(ReadyMatchup { lineup, ..ready.clone() }, 0..games));
        }
    }
    runner.begin_job(0, Bound::About, None);
    let tallies = runner.play("measuring skill", work, None)?;
    let starters = scenario.outline.starter.distinct_games();
    let skill = |both: &[stats::Tally; 2]| {
        stats::mean_score(&Seat::BOTH.map(|seat| MatchupScore::of(&both[seat], seat, 0, starters)), Z95)
    };
    Ok(tallies.as_chunks().0.iter().map(skill).collect())
}
