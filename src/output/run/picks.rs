//! What a round robin means for players who may pick their side: whether one side beats all others, and else how
//! often each would be picked in a Nash equilibrium.

use super::sides::{ShortNames, at_point};
use crate::output::format::whole_percent;
use crate::results::{PointResults, Results};
use crate::stats::{
    BeatenMix, Interval, MatchupScore, Ratings, SortByFloat, Z95, beaten_mix, corrected_z, mean_score,
};
use crate::wording::{counted, listed, thousands};

const NAME_WIDTH: usize = 30;
/// A side with a lower pick rate than this is not named.
const MIN_PICK_RATE: f64 = 0.05;
const MAX_NAMED: usize = 5;
/// Pick rates follow from the ratios of the sides' leads over each other. They are given only where each lead is
/// this many times its margin of error.
const MIN_LEAD_OVER_ERROR: f64 = 10.0;

/// The ratings in the first setting. `None` unless three or more sides play a round robin.
fn ratings(results: &Results) -> Option<&[Ratings]> {
    results.points[0].ratings.as_deref().filter(|ratings| ratings.len() > 2)
}

/// The side that surely beats each other one, with its win rate in the closest of those matchups.
fn beats_all(results: &Results, point: &PointResults) -> Option<(usize, Interval)> {
    let z = corrected_z(results.matchups.len());
    let closest = |scores: &[MatchupScore]| {
        let wins =
            scores.iter().map(|met| mean_score(std::slice::from_ref(met), z).filter(|score| score.low > 0.5));
        wins.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.value.total_cmp(&b.value))
    };
    point.scores.iter().enumerate().find_map(|(side, scores)| Some((side, closest(scores)?)))
}

/// The side that beats all others in a round robin without a sweep, with its lowest win rate.
pub fn leader(results: &Results) -> Option<(usize, Interval)> {
    ratings(results).filter(|_| results.points.len() == 1)?;
    beats_all(results, &results.points[0])
}

pub fn leader_in_words(results: &Results) -> Option<String> {
    let (spec, (side, closest)) = (results.spec(), leader(results)?);
    let how = if closest.low > 0.5 + spec.judging.margin { "" } else { ", some of them narrowly" };
    Some(format!(
        "{} beats every other side{how}. Its lowest win rate is {}.",
        ShortNames::new(results, NAME_WIDTH).of(&spec.points[0].sides[side].name),
        whole_percent(closest.value)
    ))
}

/// Says whether one side of a round robin beats all others.
pub fn dominance(results: &Results) -> Option<String> {
    ratings(results)?;
    let (spec, names) = (results.spec(), ShortNames::new(results, NAME_WIDTH));
    let leaders = results
        .points
        .iter()
        .zip(&spec.points)
        .filter_map(|(point, setting)| Some(names.of(&setting.sides[beats_all(results, point)?.0].name)));
    let leaders: Vec<&str> = leaders.collect();
    Some(match (leaders.as_slice(), results.points.len()) {
        ([], _) => "No side clearly beats every other.".to_owned(),
        (_, 1) => leader_in_words(results)? + " Players who want to win would always pick it.",
        ([leader, others @ ..], settings) => format!(
            "{} beats every other side in {} of {}.",
            if others.iter().all(|other| other == leader) { leader } else { "One side or another" },
            thousands(leaders.len()),
            counted(settings, "setting")
        ),
    })
}

/// Says what players would pick in the first setting, where no side beats all others. It gives pick rates only
/// where they are more than noise.
pub fn pick_rates(results: &Results) -> Option<String> {
    let (spec, first) = (results.spec(), &results.points[0]);
    let ratings = ratings(results).filter(|_| beats_all(results, first).is_none())?;
    let names = ShortNames::new(results, NAME_WIDTH);
    let name = |side: usize| names.of(&spec.points[0].sides[side].name);

    if let Some(BeatenMix { by, more_games }) = beaten_mix(&first.scores, ratings, spec.judging.margin) {
        let has_chance = results.run.tallies.iter().any(|tally| tally.with_chance > 0);
        let games = results.run.tallies.iter().map(|tally| tally.games).max().unwrap_or(0);
        let remedy = more_games.filter(|_| has_chance).map_or(String::new(), |times| {
            format!(" To tell takes about {} for each matchup.", counted(times * games, "game"))
        });
        // The side was chosen for its win rate in these very games, so that win rate would read too high.
        let clause = format!(
            "these games can't tell which sides players should pick: {} may beat the best picks so far",
            name(by)
        );
        return Some(at_point(results, 0, &clause) + &remedy);
    }
    let mut picked: Vec<usize> =
        (0..ratings.len()).filter(|&side| ratings[side].nash >= MIN_PICK_RATE).collect();
    picked.sort_highest_first(|&side| ratings[side].nash);
    let rest = 1.0 - picked.iter().map(|&side| ratings[side].nash).sum::<f64>();
    let clause = if picked.len() > 1 && rest < MIN_PICK_RATE && are_leads_precise(first, &picked) {
        let parts =
            picked.iter().map(|&side| format!("{} ({})", name(side), whole_percent(ratings[side].nash)));
        format!("players who want to win would pick {}", listed(parts, "and", MAX_NAMED))
    } else if rest < MIN_PICK_RATE {
        picked.sort_unstable();
        format!(
            "players who want to win can pick {}, but these games can't tell how often",
            listed(picked.iter().map(|&side| name(side)), "or", MAX_NAMED)
        )
    } else {
        "many sides are good picks, and these games can't tell how often to pick each".to_owned()
    };
    Some(at_point(results, 0, &clause))
}

/// Whether every matchup among the `picked` sides is known well enough to give pick rates.
fn are_leads_precise(point: &PointResults, picked: &[usize]) -> bool {
    let matchups = picked.iter().flat_map(|&side| &point.scores[side]);
    matchups.filter(|matchup| picked.contains(&matchup.opponent)).all(|matchup| {
        mean_score(std::slice::from_ref(matchup), Z95)
            .is_some_and(|it| (it.value - 0.5).abs() >= MIN_LEAD_OVER_ERROR * it.half_width())
    })
}
