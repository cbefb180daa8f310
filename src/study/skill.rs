//! Measures how well `expert` plays. Wherever it plays a script, it is tested by what a briefly trained exploiter gains
//! on it, and by its score against the priority lists. `feel` reports that score for any game.

use std::sync::Arc;

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::playing::Starter;
use crate::scenario::{
    ExpertSkill, ExpertTest, Flaw, Matchup, ReadyMatchup, RunSpec, Scenario, TrainingRecord,
};
use crate::stats::{self, Interval, MatchupScore, MatchupSide, Tally, Z95};
use crate::strategy::learned::{CurvePoint, Gain, Trainable, TrainingReport};

/// The games against each priority list, as each side.
const GAMES: u64 = 800;
/// The games against each priority list at a table. Every number of players divides them evenly.
const GAMES_AT_A_TABLE: u64 = 1_920;
/// An expert has not learned the game if an exploiter gains more than the first of these on it, and surely more than
/// the second. A well trained expert gives up about 5 points in Goofspiel.
const MOST_EXPLOITER_GAIN: [f64; 2] = [0.07, 0.04];
/// A training is short if it was given fewer games than this, with a long game counting as several. Training under the
/// usual cap never stops so soon.
const SHORT_TRAINING: u64 = 80_000;
/// The limits for a short training. An exploiter gains as little as a quarter of the error in a seat's win rate.
const MOST_GAIN_AFTER_SHORT_TRAINING: [f64; 2] = [0.015, 0.005];
/// A learning curve is still steep if the second half of the training gained more than this.
const STEEP_GAIN: f32 = 0.05;
/// The curve of a training with fewer games than this is mostly noise.
const FEWEST_GAMES_FOR_A_CURVE: u64 = 4_000;

/// One of a scenario's learners, and where it plays.
struct LearnerInPlay {
    learner: Arc<dyn Trainable>,
    is_an_expert: bool,
    /// The first matchup that it plays in, and its side there.
    first: (Matchup, MatchupSide),
    points: Vec<usize>,
}

/// The scenario's run spec. Where learned players play a script, it also says how they trained and how each expert did
/// in its test, because nothing else shows that they have learned these rules.
pub fn spec_with_skill(scenario: &Scenario, runner: &mut Runner) -> Result<RunSpec, Stop> {
    let mut spec = scenario.spec.clone();
    if !scenario.game.conventions.expert_must_prove_skill || scenario.game.decisions.is_empty() {
        return Ok(spec);
    }
    let in_play = learners_in_play(scenario);
    let matchups: Vec<_> = in_play.iter().map(|it| scenario.ready_matchup(it.first.0)).collect();
    runner.train(matchups.iter())?;
    let experts: Vec<_> = in_play.iter().filter(|it| it.is_an_expert).map(|it| &*it.learner).collect();
    let mut gains = runner.exploiter_gains(&experts)?.into_iter();
    for LearnerInPlay { learner, is_an_expert, first, points } in in_play {
        let (gain, reports) = (is_an_expert.then(|| gains.next()).flatten().flatten(), learner.reports());
        let Some(mut training) = pooled(&reports, points) else { continue };
        if let Some(exploiter_gain) = gain.map(Gain::interval) {
            let skill = skill_against_lists(scenario, first, runner)?;
            let is_short = reports.iter().all(|it| it.has_settled.is_none() && it.work < SHORT_TRAINING);
            let team_size =
                spec.points[first.0.point].table.filter(|it| it.is_cooperative).map(|it| it.players);
            let flaw =
                Evidence { training: &training, exploiter_gain, skill: &skill, is_short, team_size }.flaw();
            if spec.skill.is_empty() || flaw.is_some() && !spec.lacks_skill() {
                spec.skill = skill;
            }
            training.test = Some(ExpertTest { exploiter_gain, flaw });
        }
        spec.trainings.push(training);
    }
    Ok(spec)
}

fn learners_in_play(scenario: &Scenario) -> Vec<LearnerInPlay> {
    let mut all: Vec<LearnerInPlay> = Vec::new();
    for first @ (matchup, side) in
        scenario.spec.matchups().flat_map(|it| MatchupSide::BOTH.map(|side| (it, side)))
    {
        let Some(learner) = scenario.lineups[matchup.point].learner_of(matchup.sides, side) else { continue };
        match all.iter_mut().find(|known| Arc::ptr_eq(&known.learner, &learner)) {
            Some(known) if known.points.last() == Some(&matchup.point) => {}
            Some(known) => known.points.push(matchup.point),
            None => {
                let is_an_expert = scenario.spec.strategies_of(matchup)[side].is_an_expert();
                all.push(LearnerInPlay { learner, is_an_expert, first, points: vec![matchup.point] });
            }
        }
    }
    all
}

/// What is known of how well one expert plays.
struct Evidence<'a> {
    training: &'a TrainingRecord,
    exploiter_gain: Interval,
    skill: &'a [ExpertSkill],
    /// See [`SHORT_TRAINING`].
    is_short: bool,
    /// The number of players, if the game is cooperative.
    team_size: Option<usize>,
}

impl Evidence<'_> {
    fn flaw(&self) -> Option<Flaw> {
        let [most, surely] = if self.is_short { MOST_GAIN_AFTER_SHORT_TRAINING } else { MOST_EXPLOITER_GAIN };
        // The curve's last point is the finished player, and the one before it is from half-way.
        let is_steep =
            self.training.curve.iter().nth_back(1).is_some_and(|point| point.shortfall > STEEP_GAIN);
        if let Some(list) = ExpertSkill::worst_loss(self.skill) {
            Some(Flaw::LosesTo(list.to_owned()))
        } else if self.team_size.is_some() && self.skill.iter().any(|skill| skill.score == 0.0) {
            // No test can tell a game that can't be won from one whose way to win was not found.
            Some(Flaw::NeverWins)
        } else if self.exploiter_gain.value > most && self.exploiter_gain.low > surely {
            Some(Flaw::Exploited)
        } else if self.is_short && is_steep && self.training.games >= FEWEST_GAMES_FOR_A_CURVE {
            Some(Flaw::StillImproving)
        } else {
            // Partners who have agreed on nothing can't gain by a small change, so the exploiter is stuck as they are.
            (self.is_short && self.team_size > Some(1) && ExpertSkill::is_like_random(self.skill))
                .then_some(Flaw::LikeRandom)
        }
    }
}

/// The record of an ensemble whose members gave these reports, before its test. `None` without reports.
fn pooled(reports: &[TrainingReport], points: Vec<usize>) -> Option<TrainingRecord> {
    let longest = reports.iter().max_by_key(|report| (report.curve.len(), report.games))?;
    // Each point of a member's curve comes after twice the games of the one before. A member that has no such point had
    // finished by then, and so falls short by nothing.
    let curve = (0..longest.curve.len()).map(|step| {
        let reached: Vec<_> = reports.iter().filter_map(|report| report.curve.get(step)).collect();
        CurvePoint {
            games: reached.iter().map(|point| point.games).sum::<u64>() / reached.len() as u64,
            shortfall: reached.iter().map(|point| point.shortfall).sum::<f32>() / reports.len() as f32,
        }
    });
    let settled = reports.iter().filter(|report| report.has_settled == Some(true)).count();
    Some(TrainingRecord {
        points,
        games: reports.iter().map(|report| report.games).sum::<u64>() / reports.len() as u64,
        has_settled: longest.has_settled.map(|_| 2 * settled > reports.len()),
        curve: curve.chain([CurvePoint { games: longest.games, shortfall: 0.0 }]).collect(),
        test: None,
    })
}

/// The score against each priority list of the expert that plays this side of the matchup.
fn skill_against_lists(
    scenario: &Scenario,
    (matchup, side): (Matchup, MatchupSide),
    runner: &mut Runner,
) -> Result<Vec<ExpertSkill>, Stop> {
    let ready = scenario.ready_matchup(matchup);
    let ready = ReadyMatchup { lineup: ready.lineup.with_players_of(ready.sides, side)?, ..ready };
    let rivals: Vec<&str> = scenario.game.priority_lists.iter().map(|(name, _)| *name).collect();
    if scenario.spec.is_at_a_table() {
        return skill_at_a_table(&scenario.spec, matchup, &ready, &rivals, runner);
    }
    let scores = scores_against(scenario, &[ready], &rivals, GAMES, runner)?;
    let skill = rivals.iter().zip(scores).filter_map(|(list, score)| {
        let Interval { value, low, high } = score?;
        Some(ExpertSkill { against: list.to_string(), score: value, low, high, baseline: None })
    });
    Ok(skill.collect())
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
