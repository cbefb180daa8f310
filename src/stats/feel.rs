//! From the course of each game to figures on how the game feels. `docs/feel.md` defines them.

use super::luck::Luck;
use super::tally::add_counts;
use super::{Interval, Sample, Z95};
use crate::game::{Description, Outcome, Seat};

const UNDERDOG: f32 = 1.0 / 3.0;
const ALL_BUT_WON: f32 = 0.9;
/// A side is the favourite from this far above ½, until the other is.
const WOBBLE: f32 = 0.05;
pub const BINS: usize = 10;
/// The games whose course is kept, to be drawn.
const KEPT: u64 = 4;

#[derive(Clone, Default)]
pub struct Trajectory {
    /// Each side's expected score as each round or turn began, from what that side could see.
    pub expected: Vec<[f32; 2]>,
    pub decisions: u32,
    pub real_choices: u32,
    /// 1 for each that happened at all.
    pub events: Vec<u64>,
}

impl Trajectory {
    pub fn new(game: &Description) -> Self {
        Self { events: vec![0; game.events.len()], ..Self::default() }
    }

    /// Side a's expected score, as the mean of both sides' views, and then what it did score.
    pub fn curve(&self, outcome: Outcome) -> impl Iterator<Item = f32> {
        let shared = self.expected.iter().map(|[a, b]| a.midpoint(1.0 - b));
        shared.chain([outcome.score(Seat::A)])
    }

    fn lead_changes(&self, outcome: Outcome) -> usize {
        let mut favourites: Vec<bool> = self
            .curve(outcome)
            .filter(|score| (score - 0.5).abs() >= WOBBLE)
            .map(|score| score > 0.5)
            .collect();
        favourites.dedup();
        favourites.len().saturating_sub(1)
    }

    fn decided_at(&self, winner: Seat) -> f64 {
        let last_in_doubt = self.expected.iter().rposition(|both| both[winner] <= ALL_BUT_WON);
        last_in_doubt.map_or(0.0, |round| (round + 1) as f64 / self.expected.len() as f64)
    }
}

/// The ratio of two sums over games, with what its interval needs.
#[derive(Clone, Copy, Default)]
struct Ratio {
    above: f64,
    below: f64,
    /// Of above by above, above by below, and below by below.
    products: [f64; 3],
}

impl Ratio {
    fn add_game(&mut self, above: f64, below: f64) {
        self.add(&Self { above, below, products: [above * above, above * below, below * below] });
    }

    fn add(&mut self, other: &Self) {
        (self.above, self.below) = (self.above + other.above, self.below + other.below);
        self.products.iter_mut().zip(other.products).for_each(|(sum, product)| *sum += product);
    }

    fn estimate(&self) -> Option<Interval> {
        let (value, [above, both, below]) = (self.above / self.below, self.products);
        let half_width =
            Z95 * (above - 2.0 * value * both + value * value * below).max(0.0).sqrt() / self.below;
        (self.below > 0.0).then_some(Interval { value, low: value - half_width, high: value + half_width })
    }
}

/// The positions whose expected score fell in one tenth of the range.
#[derive(Clone, Copy, Default)]
pub struct Bin {
    pub positions: f64,
    /// Both are sums.
    pub expected: f64,
    pub scored: f64,
}

#[derive(Clone, Default)]
pub struct FeelTally {
    pub games: u64,
    pub decided: u64,
    comebacks: u64,
    lead_changes: Ratio,
    decided_at: Ratio,
    real_choices: Ratio,
    luck: Luck,
    pub bins: [Bin; BINS],
    /// The games in which each event happened.
    pub events: Vec<u64>,
    /// The first few games, by their numbers.
    pub trajectories: Vec<(u64, Trajectory, Outcome)>,
}

impl FeelTally {
    pub fn add_deal(&mut self, starter: Seat, outcome: Outcome, second_try: Option<Outcome>) {
        self.luck.add_deal(starter, outcome, second_try);
    }

    pub fn add_game(&mut self, game: u64, trajectory: Trajectory, outcome: Outcome) {
        self.games += 1;
        self.lead_changes.add_game(trajectory.lead_changes(outcome) as f64, 1.0);
        self.real_choices.add_game(trajectory.real_choices.into(), trajectory.decisions.into());
        if let Some(winner) = outcome.winner() {
            self.decided += 1;
            self.comebacks += u64::from(trajectory.expected.iter().any(|both| both[winner] < UNDERDOG));
            self.decided_at.add_game(trajectory.decided_at(winner), 1.0);
        }
        for (both, seat) in trajectory.expected.iter().flat_map(|both| Seat::BOTH.map(|seat| (both, seat))) {
            let bin = &mut self.bins[((both[seat] * BINS as f32) as usize).min(BINS - 1)];
            bin.positions += 1.0;
            bin.expected += f64::from(both[seat]);
            bin.scored += f64::from(outcome.score(seat));
        }
        add_counts(&mut self.events, &trajectory.events);
        if game < KEPT {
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

    /// How far what was expected lies from what was scored, on average over the bins.
    pub fn calibration_error(&self) -> Option<f64> {
        let positions: f64 = self.bins.iter().map(|bin| bin.positions).sum();
        let error: f64 = self.bins.iter().map(|bin| (bin.expected - bin.scored).abs()).sum();
        (positions > 0.0).then(|| error / positions)
    }
}

/// Each is `None` where no game bears on it.
pub struct Figures {
    pub comebacks: Option<Interval>,
    pub lead_changes: Option<Interval>,
    pub decided_at: Option<Interval>,
    pub deal_luck: Option<Interval>,
    pub real_choices: Option<Interval>,
}

impl Figures {
    /// Each of the tallies comes from a fit of its own, so their spread holds the noise of fitting. It can't show
    /// what all of them have yet to learn. That is taken to be twice what they learned beyond the `rough` fits.
    pub fn of(fits: &[FeelTally], rough: &[FeelTally]) -> Self {
        let (whole, rough) = (FeelTally::sum(fits), FeelTally::sum(rough));
        let with_spread = |figure: fn(&FeelTally) -> Option<Interval>| {
            let by_fit: Vec<f64> = fits.iter().filter_map(|fit| Some(figure(fit)?.value)).collect();
            let it = figure(&whole)?.with_spread(&by_fit, Z95);
            let drift = figure(&rough).map_or(0.0, |rough| 2.0 * (it.value - rough.value).abs());
            Some(Interval { low: (it.low - drift).max(0.0), high: it.high + drift, ..it })
        };
        let share = |figure| with_spread(figure).map(Interval::within_0_and_1);
        // A script that never begins a turn shows no position whose expected score could be read.
        let has_positions = whole.bins.iter().any(|bin| bin.positions > 0.0);
        Self {
            comebacks: share(|it| Sample::new(it.comebacks, 0, it.decided).win_rate())
                .filter(|_| has_positions),
            lead_changes: with_spread(|it| it.lead_changes.estimate()).filter(|_| has_positions),
            decided_at: share(|it| it.decided_at.estimate()).filter(|_| has_positions),
            deal_luck: whole.luck.share(),
            real_choices: share(|it| it.real_choices.estimate()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_game() {
        // Side a wobbles, leads, falls behind, passes 0.9 once in vain, and then for good.
        let expected = [0.52, 0.48, 0.7, 0.3, 0.95, 0.8, 0.92, 0.97].map(|a| [a, 1.0 - a]).to_vec();
        let mut tally = FeelTally::default();
        let trajectory = Trajectory { expected, decisions: 8, real_choices: 2, ..Trajectory::default() };
        tally.add_game(0, trajectory, Outcome::AWins);
        let Figures { comebacks, lead_changes, decided_at, real_choices, .. } = Figures::of(&[tally], &[]);
        let values = [comebacks, lead_changes, decided_at, real_choices].map(|figure| figure.unwrap().value);
        assert_eq!(values, [1.0, 2.0, 0.75, 0.25]);
    }

    #[test]
    fn one_expected_score_that_is_not_finite_is_noticed() {
        for (score, is_finite) in [(0.7, true), (f32::NAN, false), (f32::INFINITY, false)] {
            let mut tally = FeelTally::default();
            let trajectory = Trajectory { expected: vec![[0.5, 0.5], [0.3, score]], ..Trajectory::default() };
            tally.add_game(0, trajectory, Outcome::AWins);
            assert_eq!(tally.is_finite(), is_finite);
        }
    }
}
