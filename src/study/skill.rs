//! Measures how well `expert` plays, as its score against priority lists. `feel` reports this score, and so
//! does any run in which an expert plays a script.

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::playing::Starter;
use crate::scenario::{ExpertSkill, Matchup, ReadyMatchup, RunSpec, Scenario};
use crate::stats::{self, Interval, MatchupScore, MatchupSide, Tally, Z95};

/// The games against each priority list, as each side.
const GAMES: u64 = 800;
/// The games against each priority list at a table. Every number of players divides them evenly.
const GAMES_AT_A_TABLE: u64 = 1_920;

/// The scenario's run spec. If an expert plays a script, its score against each priority list is measured and
/// added, because nothing else shows that it has learned these rules.
pub fn spec_with_skill(scenario: &Scenario, runner: &mut Runner) -> Result<RunSpec, Stop> {
    let spec = &scenario.spec;
    let experts_in = |matchup: &Matchup| {
        spec.strategies_of(*matchup).iter().filter(|strategy| strategy.is_an_expert()).count()
    };
    let matchup = spec
        .matchups()
        .filter(|_| scenario.game.conventions.expert_must_prove_skill && !scenario.game.decisions.is_empty())
        .min_by_key(|matchup| 2 - experts_in(matchup));
    let Some(matchup) = matchup.filter(|matchup| experts_in(matchup) > 0) else { return Ok(spec.clone()) };
    let ready = scenario.ready_matchup(matchup);
    runner.train([&ready].into_iter())?;
    let ready = ReadyMatchup { lineup: ready.lineup.with_experts(spec, matchup.point, None)?, ..ready };
    let rivals: Vec<&str> = scenario.game.priority_lists.iter().map(|(name, _)| *name).collect();
    if spec.is_at_a_table() {
        return Ok(RunSpec {
            skill: skill_at_a_table(spec, matchup, &ready, &rivals, runner)?,
            ..spec.clone()
        });
    }
    let scores = scores_against(scenario, &[ready], &rivals, GAMES, runner)?;
    let skill = rivals.iter().zip(scores).filter_map(|(list, score)| {
        let Interval { value, low, high } = score?;
        Some(ExpertSkill { against: list.to_string(), score: value, low, high, baseline: None })
    });
    Ok(RunSpec { skill: skill.collect(), ..spec.clone() })
}

/// The skill of the expert that plays side a of `matchup`. Against opponents, it takes one seat and a rival fills the
/// others with the same side. In a cooperative game, a team of experts is compared with a team of the rival.
fn skill_at_a_table(
    spec: &RunSpec,
    matchup: Matchup,
    expert: &ReadyMatchup,
    rivals: &[&str],
    runner: &mut Runner,
) -> Result<Vec<ExpertSkill>, Stop> {
    let players = spec.points[matchup.point].judged_seats();
    let pairs: &[[usize; 2]] = if spec.is_cooperative() { &[[0, 0], [1, 1]] } else { &[[0, 1]] };
    let mut work = Vec::new();
    for rival in rivals {
        let lineup = expert.lineup.with_a_copy_playing(expert.sides, rival)?;
        work.extend(pairs.iter().map(|&sides| {
            let ready =
                ReadyMatchup { lineup: lineup.clone(), sides, starter: Starter::Alternate, ..expert.clone() };
            MatchupWork::new(ready, 0..GAMES_AT_A_TABLE)
        }));
    }
    runner.begin_job(0, super::Bound::About);
    let tallies = runner.play("measuring skill", work, None)?;
    let score = |tally: &Tally| {
        stats::mean_score(
            &[MatchupScore::of(tally, MatchupSide::A, 0, Starter::Alternate.distinct_games())],
            Z95,
        )
    };
    let skill = rivals.iter().zip(tallies.chunks(pairs.len())).filter_map(|(rival, tallies)| {
        let baseline = tallies.get(1).map_or(Some(Interval::exactly(1.0 / players as f64)), score)?;
        // The bounds include the noise of a baseline that was itself measured.
        let lead = Interval::combine([(1.0, score(&tallies[0])?), (-1.0, baseline)]);
        let Interval { value, low, high } = lead.shifted(baseline.value);
        Some(ExpertSkill {
            against: rival.to_string(),
            score: value,
            low,
            high,
            baseline: Some(baseline.value),
        })
    });
    Ok(skill.collect())
}

/// The expert's score for each matchup and rival, grouped by matchup. The expert plays `games` games as each
/// side, so that the sides' own strength cancels.
pub fn scores_against(
    scenario: &Scenario,
    experts: &[ReadyMatchup],
    rivals: &[&str],
    games: u64,
    runner: &mut Runner,
) -> Result<Vec<Option<Interval>>, Stop> {
    let mut work = Vec::new();
    for ready in experts {
        for (rival, side) in rivals.iter().flat_map(|rival| MatchupSide::BOTH.map(|side| (rival, side))) {
            let lineup = ready.lineup.with_list(ready.sides[side.other()], rival)?;
            work.push(MatchupWork::new(ReadyMatchup { lineup, ..ready.clone() }, 0..games));
        }
    }
    runner.begin_job(0, super::Bound::About);
    let tallies = runner.play("measuring skill", work, None)?;
    let starters = scenario.spec.starter.distinct_games();
    let skill = |both: &[Tally; 2]| {
        stats::mean_score(
            &MatchupSide::BOTH.map(|side| MatchupScore::of(&both[side], side, 0, starters)),
            Z95,
        )
    };
    Ok(tallies.as_chunks().0.iter().map(skill).collect())
}
