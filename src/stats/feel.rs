//! Turns each side's expected score through many games into the figures of the `feel` command: comebacks,
//! lead changes, and when a game is decided. `playing` records a [`Trajectory`] for each game, and
//! `docs/feel.md` defines the figures.

use super::luck::Luck;
use super::tally::add_counts;
use super::{Interval, MatchupOutcome, MatchupSide, Sample, Z95};
use crate::game::Description;

/// A winner whose expected score was once below this has made a comeback.
const UNDERDOG_SCORE: f32 = 1.0 / 3.0;
/// A game is decided once its winner's expected score stays above this.
const DECIDED_SCORE: f32 = 0.9;
/// A side becomes the favourite when its expected score is this far above ½, and stays so until the other
/// side's is.
const FAVOURITE_LEAD: f32 = 0.05;
/// The number of equal bands of expected score over which calibration is measured.
pub const BINS: usize = 10;
/// The trajectories of this many games are kept, to be drawn on the page.
const TRAJECTORIES_KEPT: u64 = 4;

/// The record of one game: how the expected scores moved, and what happened in it.
#[derive(Clone, Default)]
pub struct Trajectory {
    /// Each side's expected score as each round or turn began, from what that side could see.
    pub expected: Vec<[f32; 2]>,
    /// How many decisions had several legal moves. They are counted only where an expert evaluates the moves.
    pub decisions: u32,
    /// In how many of those decisions the expert found the best move clearly better than the worst.
    pub real_choices: u32,
    /// For each of the game's events, 1 if it happened at all, and else 0.
    pub events: Vec<u64>,
}

impl Trajectory {
    pub fn new(game: &Description) -> Self {
        Self { events: vec![0; game.events.len()], ..Self::default() }
    }

    /// Side a's expected score at each position, as the mean of both sides' estimates, followed by its actual
    /// score.
    pub fn curve(&self, outcome: MatchupOutcome) -> impl Iterator<Item = f32> {
        let shared = self.expected.iter().map(|[a, b]| a.midpoint(1.0 - b));
        shared.chain([outcome.score(MatchupSide::A)])
    }

    /// How often the favourite changed. The result counts as a last position.
    fn lead_changes(&self, outcome: MatchupOutcome) -> usize {
        let mut favourites: Vec<bool> = self
            .curve(outcome)
            .filter(|score| (score - 0.5).abs() >= FAVOURITE_LEAD)
            .map(|score| score > 0.5)
            .collect();
        favourites.dedup();
        favourites.len().saturating_sub(1)
    }

    /// The share of the game that had gone by when the winner's expected score last was in doubt.
    fn decided_at(&self, winner: MatchupSide) -> f64 {
        let last_in_doubt = self.expected.iter().rposition(|both| both[winner] <= DECIDED_SCORE);
        last_in_doubt.map_or(0.0, |round| (round + 1) as f64 / self.expected.len() as f64)
    }
}

/// A ratio estimator: the ratio of two sums over games, with the sums that its variance needs.
#[derive(Clone, Copy, Default)]
struct Ratio {
    numerator: f64,
    denominator: f64,
    /// The sums of numerator², numerator × denominator, and denominator².
    products: [f64; 3],
}

impl Ratio {
    fn add_game(&mut self, top: f64, bottom: f64) {
        self.add(&Self {
            numerator: top,
            denominator: bottom,
            products: [top * top, top * bottom, bottom * bottom],
        });
    }

    fn add(&mut self, other: &Self) {
        self.numerator += other.numerator;
        self.denominator += other.denominator;
        for (sum, product) in self.products.iter_mut().zip(other.products) {
            *sum += product;
        }
    }

    /// The ratio with a 95% interval by the delta method. Returns `None` while the denominator is 0.
    fn estimate(&self) -> Option<Interval> {
        let value = self.numerator / self.denominator;
        let [numerator_squares, cross_products, denominator_squares] = self.products;
        let squared_residuals =
            numerator_squares - 2.0 * value * cross_products + value * value * denominator_squares;
        let half_width = Z95 * squared_residuals.max(0.0).sqrt() / self.denominator;
        (self.denominator > 0.0).then_some(Interval {
            value,
            low: value - half_width,
            high: value + half_width,
        })
    }
}

/// The positions whose expected score fell in one band, for checking calibration.
#[derive(Clone, Copy, Default)]
pub struct CalibrationBin {
    pub positions: f64,
    /// The sum of the positions' expected scores.
    pub expected: f64,
    /// The sum of the scores that those games ended with.
    pub scored: f64,
}

/// Sums over the measured games of one fitted model, or of several.
#[derive(Clone, Default)]
pub struct FeelTally {
    pub games: u64,
    /// The games that had a winner.
    pub decided: u64,
    comebacks: u64,
    lead_changes: Ratio,
    decided_at: Ratio,
    real_choices: Ratio,
    luck: Luck,
    pub bins: [CalibrationBin; BINS],
    /// For each event, the number of games in which it happened.
    pub events: Vec<u64>,
    /// The first few games, each with its number and its outcome.
    pub trajectories: Vec<(u64, Trajectory, MatchupOutcome)>,
}

impl FeelTally {
    /// Counts a game toward the luck of the deal. `replay` is the outcome of playing the same deal again with
    /// other dice, or `None` where chance had no part in the deal.
    pub fn add_deal(
        &mut self,
        starter: MatchupSide,
        outcome: MatchupOutcome,
        replay: Option<MatchupOutcome>,
    ) {
        self.luck.add_deal(starter, outcome, replay);
    }

    /// Counts the game with this number toward every figure but the luck of the deal.
    pub fn add_game(&mut self, game: u64, trajectory: Trajectory, outcome: MatchupOutcome) {
        self.games += 1;
        self.lead_changes.add_game(trajectory.lead_changes(outcome) as f64, 1.0);
        self.real_choices.add_game(trajectory.real_choices.into(), trajectory.decisions.into());
        if let Some(winner) = outcome.winner() {
            self.decided += 1;
            self.comebacks += u64::from(trajectory.expected.iter().any(|both| both[winner] < UNDERDOG_SCORE));
            self.decided_at.add_game(trajectory.decided_at(winner), 1.0);
        }
        for (both, side) in
            trajectory.expected.iter().flat_map(|both| MatchupSide::BOTH.map(|side| (both, side)))
        {
            let bin = &mut self.bins[((both[side] * BINS as f32) as usize).min(BINS - 1)];
            bin.positions += 1.0;
            bin.expected += f64::from(both[side]);
            bin.scored += f64::from(outcome.score(side));
        }
        add_counts(&mut self.events, &trajectory.events);
        if game < TRAJECTORIES_KEPT {
            self.trajectories.push((game, trajectory, outcome));
        }
    }

    pub fn sum<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for tally in tallies {
            sum.games += tally.games;
            sum.decided += tally.decided;
            sum.comebacks += tally.comebacks;
            sum.lead_changes.add(&tally.lead_changes);
            sum.decided_at.add(&tally.decided_at);
            sum.real_choices.add(&tally.real_choices);
            sum.luck.add(&tally.luck);
            for (mine, theirs) in sum.bins.iter_mut().zip(tally.bins) {
                mine.positions += theirs.positions;
                mine.expected += theirs.expected;
                mine.scored += theirs.scored;
            }
            add_counts(&mut sum.events, &tally.events);
            sum.trajectories.extend_from_slice(&tally.trajectories);
        }
        sum
    }

    /// Whether every expected score was a finite number. A comparison with NaN is always false, so a fit that
    /// diverged would pass for games without comebacks or lead changes.
    pub fn is_finite(&self) -> bool {
        self.bins.iter().all(|bin| bin.expected.is_finite())
    }

    /// The expected calibration error: the gap between expected and actual scores in each bin, averaged over
    /// positions. Returns `None` without positions.
    pub fn calibration_error(&self) -> Option<f64> {
        let positions: f64 = self.bins.iter().map(|bin| bin.positions).sum();
        let error: f64 = self.bins.iter().map(|bin| (bin.expected - bin.scored).abs()).sum();
        (positions > 0.0).then(|| error / positions)
    }
}

/// How one matchup feels, with 95% intervals. A figure is `None` where no game bears on it.
pub struct FeelFigures {
    /// The share of decided games whose winner was once the underdog.
    pub comebacks: Option<Interval>,
    /// How often the favourite changes in a game.
    pub lead_changes: Option<Interval>,
    /// The share of a game that has gone by when its winner is all but sure.
    pub decided_at: Option<Interval>,
    /// The share of the outcome's variance that the deal and the first player explain.
    pub deal_luck: Option<Interval>,
    /// The share of decisions in which the move matters.
    pub real_choices: Option<Interval>,
}

impl FeelFigures {
    /// Works out the figures from one tally for each independent fit.
    ///
    /// The spread between the `fits` shows the noise of fitting, but not the bias that they share. That bias
    /// is taken to be twice their distance from the `rough` fits, which had fewer games, and widens the
    /// intervals.
    pub fn of(fits: &[FeelTally], rough: &[FeelTally]) -> Self {
        let (whole, rough) = (FeelTally::sum(fits), FeelTally::sum(rough));
        let with_spread = |figure: fn(&FeelTally) -> Option<Interval>| {
            let by_fit: Vec<f64> = fits.iter().filter_map(|fit| Some(figure(fit)?.value)).collect();
            let estimate = figure(&whole)?.with_spread(&by_fit, Z95);
            let drift = figure(&rough).map_or(0.0, |rough| 2.0 * (estimate.value - rough.value).abs());
            Some(Interval { low: (estimate.low - drift).max(0.0), high: estimate.high + drift, ..estimate })
        };
        let share = |figure| with_spread(figure).map(Interval::within_0_and_1);
        // A script that never begins a turn shows no position whose expected score could be read.
        let has_positions = whole.bins.iter().any(|bin| bin.positions > 0.0);
        Self {
            comebacks: share(|it| Sample::new(it.comebacks, 0, it.decided).score(Z95))
                .filter(|_| has_positions),
            lead_changes: with_spread(|it| it.lead_changes.estimate()).filter(|_| has_positions),
            decided_at: share(|it| it.decided_at.estimate()).filter(|_| has_positions),
            deal_luck: whole.luck.explained_share(),
            real_choices: share(|it| it.real_choices.estimate()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_worked_by_hand_gives_its_figures() {
        // Side a wobbles, leads, falls behind, passes 0.9 once in vain, and then for good.
        let expected = [0.52, 0.48, 0.7, 0.3, 0.95, 0.8, 0.92, 0.97].map(|a| [a, 1.0 - a]).to_vec();
        let mut tally = FeelTally::default();
        let trajectory = Trajectory { expected, decisions: 8, real_choices: 2, ..Trajectory::default() };
        tally.add_game(0, trajectory, MatchupOutcome::AWins);
        let FeelFigures { comebacks, lead_changes, decided_at, real_choices, .. } =
            FeelFigures::of(&[tally], &[]);
        let values = [comebacks, lead_changes, decided_at, real_choices].map(|figure| figure.unwrap().value);
        assert_eq!(values, [1.0, 2.0, 0.75, 0.25]);
    }

    #[test]
    fn one_expected_score_that_is_not_finite_is_noticed() {
        for (score, is_finite) in [(0.7, true), (f32::NAN, false), (f32::INFINITY, false)] {
            let mut tally = FeelTally::default();
            let trajectory = Trajectory { expected: vec![[0.5, 0.5], [0.3, score]], ..Trajectory::default() };
            tally.add_game(0, trajectory, MatchupOutcome::AWins);
            assert_eq!(tally.is_finite(), is_finite);
        }
    }
}
