//! The finding of `run` on what a round robin means for players who may pick their side: whether one side
//! beats all others, and how often each would be picked in a Nash equilibrium.

use super::sides::{ShortNames, at_point};
use crate::output::format::whole_percent;
use crate::results::{PointResults, Results};
use crate::stats::{BeatenMix, Interval, MatchupScore, SortByFloat, beaten_mix, corrected_z, mean_score};
use crate::wording::{counted, listed, thousands};

const NAME_WIDTH: usize = 30;
const MIN_SHARE_NAMED: f64 = 0.05;
const MAX_NAMED: usize = 4;

/// Says whether one side dominates, and gives the Nash mix. `None` unless three or more sides play a round
/// robin.
pub fn picks(results: &Results) -> Option<String> {
    let (spec, first) = (results.spec(), &results.points[0]);
    let ratings = first.ratings.as_ref().filter(|ratings| ratings.len() > 2)?;
    let names = ShortNames::new(results, NAME_WIDTH);
    let name = |point: usize, side: usize| names.of(&spec.points[point].sides[side].name);

    let z = corrected_z(results.matchups.len());
    let leaders = results.points.iter().enumerate().filter_map(|(number, point)| {
        let (side, closest) = beats_all(point, z)?;
        Some((name(number, side), closest))
    });
    let leaders: Vec<(&str, Interval)> = leaders.collect();
    let dominance = match (leaders.as_slice(), results.points.len()) {
        ([], _) => "No side clearly beats every other.".to_owned(),
        ([(leader, closest)], 1) => {
            let claim = if closest.low > 0.5 + spec.judging.margin { "dominates" } else { "narrowly leads" };
            format!(
                "{leader} {claim}: it scores {} or more against every other side.",
                whole_percent(closest.value)
            )
        }
        ([(leader, _), others @ ..], points) => {
            let who =
                if others.iter().all(|(other, _)| other == leader) { leader } else { "One side or another" };
            format!(
                "{who} beats every other side at {} of {}.",
                thousands(leaders.len()),
                counted(points, "sweep point")
            )
        }
    };

    if let Some(BeatenMix { by, more_games }) = beaten_mix(&first.scores, ratings, spec.judging.margin) {
        let has_chance = results.run.tallies.iter().any(|tally| tally.with_chance > 0);
        let games = results.run.tallies.iter().map(|tally| tally.games).max().unwrap_or(0);
        let remedy = match more_games.filter(|_| has_chance) {
            Some(times) => format!("it takes about {} a matchup to tell", counted(times * games, "game")),
            None => "these games can't tell".to_owned(),
        };
        // The side was chosen for its score in these very games, so that score would read too high.
        let beaten = format!("{} may win too often against the best mix so far", name(0, by));
        return Some(format!(
            "{dominance} {}",
            at_point(results, 0, &format!("{remedy} what players should pick: {beaten}"))
        ));
    }
    let mut mix: Vec<(usize, f64)> = ratings.iter().map(|rating| rating.nash).enumerate().collect();
    mix.sort_highest_first(|(_, share)| *share);
    let named = mix.iter().take(MAX_NAMED).take_while(|(_, share)| *share >= MIN_SHARE_NAMED).count();
    let mut parts: Vec<String> = mix[..named]
        .iter()
        .map(|&(side, share)| format!("{} ({})", name(0, side), whole_percent(share)))
        .collect();
    let rest: f64 = mix[named..].iter().map(|(_, share)| share).sum();
    if named == 0 {
        parts.push(format!("no side as much as {} of the time", whole_percent(MIN_SHARE_NAMED)));
    } else if rest >= 0.005 {
        parts.push(format!("others ({})", whole_percent(rest)));
    }
    let mix = format!("shrewd players would pick {}: the Nash mix", listed(parts, "and", usize::MAX));
    Some(format!("{dominance} {}", at_point(results, 0, &mix)))
}

/// The side that surely beats each other one, with its score in the closest of those matchups.
fn beats_all(point: &PointResults, z: f64) -> Option<(usize, Interval)> {
    let closest = |scores: &[MatchupScore]| {
        let wins =
            scores.iter().map(|met| mean_score(std::slice::from_ref(met), z).filter(|score| score.low > 0.5));
        wins.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.value.total_cmp(&b.value))
    };
    point.scores.iter().enumerate().find_map(|(side, scores)| Some((side, closest(scores)?)))
}
