//! The note of `run` on lopsided matchups. A verdict rests on a side's average win rate, which can hide that it
//! wins or loses nearly every game against some opponent.

use std::collections::HashMap;

use super::{Note, RunNotes};
use crate::output::format::whole_percent;
use crate::output::run::sides::{ShortNames, at_point};
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{Interval, MatchupSide, Tally, Verdict, corrected_z};
use crate::wording::thousands;

/// A matchup is lopsided where one side surely wins less than this.
const POOR_SCORE: f64 = 0.25;

/// An opponent, and the win rate against it.
type OpponentScore = (usize, f64);

/// A side whose verdict hides a lopsided matchup.
struct Case<'a> {
    point: usize,
    name: &'a str,
    verdict: Verdict,
    /// Its heaviest defeat and its easiest win, as far as they belie the verdict.
    ends: Vec<OpponentScore>,
    /// How many of the run's matchups are lopsided.
    count: usize,
}

impl RunNotes<'_> {
    pub(super) fn lopsided(&self) -> Option<Note> {
        let results = self.results;
        let case = most_telling_case(results)?;
        let sentence = case.in_words(results, |opponent, win_rate| {
            format!("wins {} against {opponent}", whole_percent(win_rate))
        });
        let (count, all) = (thousands(case.count), thousands(results.matchups.len()));
        let clause = format!("averages hide lopsided matchups: {sentence}");
        Some(Note::new(format!(
            "{} In {count} of {all} matchups, one side wins under {}.",
            at_point(results, case.point, &clause),
            whole_percent(POOR_SCORE)
        )))
    }

    /// The most telling case without figures, for a run without a sweep.
    pub fn lopsided_in_brief(&self) -> Option<String> {
        let case = most_telling_case(self.results).filter(|_| self.results.points.len() == 1)?;
        let sentence = case.in_words(self.results, |opponent, win_rate| {
            format!("{} {opponent}", if win_rate > 0.5 { "crushes" } else { "is crushed by" })
        });
        Some(sentence + ".")
    }
}

impl Case<'_> {
    /// `describe` words one matchup, given the opponent's name and the win rate against it.
    fn in_words(&self, results: &Results, describe: impl Fn(&str, f64) -> String) -> String {
        let (names, sides) = (ShortNames::new(results, 30), &results.spec().points[self.point].sides);
        let matchups =
            self.ends.iter().map(|&(opponent, win_rate)| describe(names.of(&sides[opponent].name), win_rate));
        let verdict = match self.verdict {
            Verdict::Unclear => "too close to call",
            verdict => Subject::of(results).label(verdict),
        };
        format!(
            "{} is {verdict} overall, but {}",
            names.of(self.name),
            matchups.collect::<Vec<_>>().join(" and ")
        )
    }
}

/// Prefers the side that the scenario asks about, and then a balanced side.
fn most_telling_case(results: &Results) -> Option<Case<'_>> {
    // At a table a side has only one matchup, so its average hides nothing.
    let spec = Some(results.spec()).filter(|spec| !spec.is_at_a_table())?;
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
        // With only one opponent, the average hides nothing.
        if ends.is_empty() || results.points[point].scores[standing.side].len() == 1 {
            return None;
        }
        let is_asked = asked == Some(name);
        let distance_from_even: f64 = ends.iter().map(|(_, score)| (score - 0.5).abs()).sum();
        Some((
            (is_asked, standing.verdict == Verdict::Balanced, distance_from_even),
            point,
            name,
            standing,
            ends,
        ))
    });
    let (_, point, name, standing, ends) =
        cases.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(Case { point, name, verdict: standing.verdict, ends, count })
}

/// The first side's win rate. It is exact if nothing was random and every possible first player has played.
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
