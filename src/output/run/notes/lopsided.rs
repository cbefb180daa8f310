//! The note of `run` on lopsided matchups. A verdict rests on a side's average score, which can hide that it
//! wins or loses nearly every game against some opponent.

use std::collections::HashMap;

use crate::output::format::whole_percent;
use crate::output::run::sides::{ShortNames, at_point};
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{Interval, MatchupSide, Tally, Verdict, corrected_z};
use crate::wording::thousands;

/// A matchup is lopsided where one side surely scores less than this.
const POOR_SCORE: f64 = 0.25;

/// An opponent, and the score against it.
type OpponentScore = (usize, f64);

/// Names the most telling case, preferring the side that the scenario asks about and then a balanced side.
pub fn lopsided_matchups(results: &Results) -> Option<String> {
    let spec = results.spec();
    let z = corrected_z(results.matchups.len());
    let mut count = 0;
    let mut by_side: HashMap<(usize, usize), Vec<OpponentScore>> = HashMap::new();
    for (matchup, tally) in results.tallies() {
        let Some(score) = score(results, tally, z) else { continue };
        if score.high < POOR_SCORE || score.low > 1.0 - POOR_SCORE {
            let [a, b] = matchup.sides;
            by_side.entry((matchup.point, a)).or_default().push((b, score.value));
            by_side.entry((matchup.point, b)).or_default().push((a, 1.0 - score.value));
            count += 1;
        }
    }

    let asked = spec.asked_side();
    let cases = results.standings().filter_map(|(point, name, standing)| {
        let mut ends = worst_and_best(by_side.get(&(point, standing.side))?);
        ends.retain(|&(_, score)| match standing.verdict {
            Verdict::Overpowered => score < 0.5,
            Verdict::Underpowered => score > 0.5,
            _ => true,
        });
        if ends.is_empty() || results.points[point].scores[standing.side].len() == 1 {
            return None;
        }
        let is_asked = asked == Some(name);
        let reach: f64 = ends.iter().map(|(_, score)| (score - 0.5).abs()).sum();
        Some(((is_asked, standing.verdict == Verdict::Balanced, reach), point, name, standing, ends))
    });
    let (_, point, name, standing, ends) =
        cases.reduce(|best, next| if next.0 > best.0 { next } else { best })?;

    let (names, sides) = (ShortNames::new(results, 30), &spec.points[point].sides);
    let against = |&(opponent, score): &OpponentScore| {
        format!("{} against {}", whole_percent(score), names.of(&sides[opponent].name))
    };
    let clause = format!(
        "averages hide lopsided matchups: {} is {} overall, but scores {}",
        names.of(name),
        Subject::of(results).label(standing.verdict),
        ends.iter().map(against).collect::<Vec<_>>().join(" and "),
    );
    let (count, all) = (thousands(count), thousands(results.matchups.len()));
    Some(format!(
        "{} In {count} of {all} matchups, one side scores under {}.",
        at_point(results, point, &clause),
        whole_percent(POOR_SCORE)
    ))
}

/// The first side's score. It is exact if nothing was random and every possible first player has played.
fn score(results: &Results, tally: &Tally, z: f64) -> Option<Interval> {
    let score = tally.estimate(z, |tally| results.sample(tally, MatchupSide::A).score(z))?;
    let is_exact = tally.with_chance == 0 && tally.games >= results.spec().starter.distinct_games();
    Some(if is_exact { Interval::exactly(score.value) } else { score })
}

/// The heaviest defeat and the easiest win, as far as there are any.
fn worst_and_best(meetings: &[OpponentScore]) -> Vec<OpponentScore> {
    let by_score = |a: &OpponentScore, b: &OpponentScore| a.1.total_cmp(&b.1);
    let worst = meetings.iter().copied().min_by(by_score).filter(|(_, score)| *score < 0.5);
    let best = meetings.iter().copied().max_by(by_score).filter(|(_, score)| *score > 0.5);
    worst.into_iter().chain(best).collect()
}
