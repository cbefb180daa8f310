//! Tests of the statistics, against exact values and simulation.

use super::*;
use crate::game::Rng;

const JUDGING: VerdictThresholds = VerdictThresholds { margin: 0.05, decided: 0.5, is_withheld: false };

/// Simulates games with these chances of a win and of no winner. Returns how many were won, and how many had
/// no winner.
fn simulate(rng: &mut Rng, win: f64, undecided: f64, games: u64) -> (u64, u64) {
    (0..games).map(|_| rng.unit_interval()).fold((0, 0), |(wins, others), draw| {
        (wins + u64::from(draw < win), others + u64::from((win..win + undecided).contains(&draw)))
    })
}

fn sample(rng: &mut Rng, win: f64, undecided: f64, games: u64) -> Sample {
    let (wins, undecided) = simulate(rng, win, undecided, games);
    Sample::new(wins, undecided, games)
}

fn covers(interval: Interval, truth: f64) -> bool {
    (interval.low..=interval.high).contains(&truth)
}

fn bounds(sample: Sample) -> [f64; 2] {
    let score = sample.score(Z95).unwrap();
    [score.low, score.high].map(|bound| (bound * 1e4).round() / 1e4)
}

/// Each side's matchups in a round robin. `play` gives the wins of the first of two sides in `games` games.
fn round_robin(
    sides: usize,
    games: u64,
    mut play: impl FnMut(usize, usize) -> u64,
) -> Vec<Vec<MatchupScore>> {
    let mut by_side = vec![Vec::new(); sides];
    for (a, b) in (0..sides).flat_map(|a| (a + 1..sides).map(move |b| (a, b))) {
        let wins = play(a, b);
        for (side, opponent, wins) in [(a, b, wins), (b, a, games - wins)] {
            by_side[side].push(MatchupScore {
                by_player: None,
                opponent,
                sample: Sample::new(wins, 0, games),
                games,
                decided: games,
            });
        }
    }
    by_side
}

#[test]
fn intervals_match_worked_examples() {
    assert_eq!(bounds(Sample::new(60, 30, 100)), [0.6742, 0.8073]);
    assert_eq!(bounds(Sample::new(0, 100, 100)), [0.4815, 0.5185]);
    // Newcombe (1998) gives these for Wilson's method.
    assert_eq!(bounds(Sample::new(81, 0, 263)), [0.2553, 0.3662]);
    assert_eq!(bounds(Sample::new(0, 0, 20)), [0.0, 0.1611]);
}

#[test]
fn no_interval_is_nan_or_empty_at_the_extremes() {
    for games in [1, 2, 1_000, 1_000_000_000_000] {
        for (wins, undecided) in [(0, 0), (games, 0), (0, games)] {
            let sample = Sample::new(wins, undecided, games);
            for interval in [sample.score(Z95).unwrap(), Sample::new(wins, 0, games).score(Z95).unwrap()] {
                assert!(interval.low < interval.high && covers(interval, interval.value), "{sample:?}");
            }
        }
    }
}

#[test]
fn score_intervals_cover_at_their_stated_rate() {
    let mut rng = Rng::from_seed(1);
    for (win, undecided, games) in
        [(0.5, 0.0, 200), (0.04, 0.0, 300), (0.6, 0.3, 100), (0.1, 0.8, 400), (0.3, 0.2, 30)]
    {
        let covered = (0..4_000).filter(|_| {
            covers(sample(&mut rng, win, undecided, games).score(Z95).unwrap(), win + undecided / 2.0)
        });
        let rate = covered.count() as f64 / 4_000.0;
        assert!((0.935..0.975).contains(&rate), "{win}, {undecided}: {rate}");
    }
}

#[test]
fn differences_cover_at_their_stated_rate() {
    let mut rng = Rng::from_seed(2);
    let covered = (0..4_000).filter(|_| {
        let [high, low] = [0.7, 0.2].map(|win| sample(&mut rng, win, 0.1, 150).score(Z95).unwrap());
        covers(Interval::combine([(1.0, high), (-1.0, low)]), 0.5)
    });
    assert!((3_740..3_880).contains(&covered.count()));
}

#[test]
fn all_the_edges_of_a_round_robin_hold_together() {
    let (mut rng, strengths): (_, [f64; 5]) = (Rng::from_seed(3), [0.0, 0.0, 0.1, 0.3, -0.2]);
    let chance = |a: usize, b: usize| 0.5 + (strengths[a] - strengths[b]) / 2.0;
    let scores: Vec<f64> =
        (0..5).map(|a| (0..5).filter(|&b| b != a).map(|b| chance(a, b)).sum::<f64>() / 4.0).collect();
    let (par, true_par) = (Par::Sides((0..5).collect()), median(scores.iter().copied()));
    let all_held = (0..600).filter(|_| {
        let by_side = round_robin(5, 200, |a, b| simulate(&mut rng, chance(a, b), 0.0, 200).0);
        let standings = standings(&by_side, &par, JUDGING, corrected_z(par.comparisons(5))).unwrap();
        standings.iter().all(|standing| covers(standing.edge, scores[standing.side] - true_par))
    });
    assert!(all_held.count() >= 570);
}

#[test]
fn elo_recovers_the_ratings_that_made_the_scores() {
    let (truth, games) = ([200.0, 0.0, -50.0, -150.0], 100_000_000);
    let chance = |a: usize, b: usize| 1.0 / (1.0 + 10f64.powf((truth[b] - truth[a]) / 400.0));
    let ratings =
        rate_round_robin(&round_robin(4, games, |a, b| (chance(a, b) * games as f64) as u64)).unwrap();
    assert!(
        ratings.iter().zip(truth).all(|(rating, truth)| (rating.elo - truth).abs() < 0.01),
        "{ratings:?}"
    );
    assert_eq!((ratings[1].best_against, ratings[1].worst_against), (3, 0));
}

#[test]
fn the_nash_mix_solves_rock_paper_scissors_splits_twins_and_drops_a_loser() {
    // Rock, its twin, paper, scissors, and a side that loses to all.
    let wins = |a, b| match (a, b) {
        (0, 1) => 500_300,
        (0 | 1, 2) | (2, 3) => 200_000,
        _ => 800_000,
    };
    let ratings = rate_round_robin(&round_robin(5, 1_000_000, wins)).unwrap();
    for (rating, share) in ratings.iter().zip([1.0 / 6.0, 1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 0.0]) {
        assert!((rating.nash - share).abs() < 0.015, "{ratings:?}");
    }
}

#[test]
fn a_percentile_is_the_least_length_that_so_many_games_do_not_exceed() {
    let lengths = Lengths(vec![(1, [5, 0, 0, 0]), (4, [0, 4, 0, 0]), (9, [0, 0, 1, 0])]);
    assert_eq!(
        [0, 50, 51, 90, 99, 100].map(|percent| lengths.percentile(percent).unwrap()),
        [1, 1, 4, 4, 9, 9]
    );
    assert_eq!(lengths.mean_and_sd(), Some((3.0, 6f64.sqrt())));
}

#[test]
fn an_interval_with_the_ensembles_spread_covers_its_mean_score() {
    let (mut rng, mut covered, mut covered_by_dice_alone) = (Rng::from_seed(9), 0, 0);
    for _ in 0..1_000 {
        // Players that score from 45% to 55%, and so 50% on average.
        let wins: [u64; ENSEMBLE_SIZE] = std::array::from_fn(|_| {
            let skill = 0.45 + 0.1 * rng.unit_interval();
            (0..2_000).map(|_| u64::from(rng.unit_interval() < skill)).sum()
        });
        let dice = Sample::new(wins.iter().sum(), 0, 2_000 * ENSEMBLE_SIZE as u64).score(Z95).unwrap();
        let whole = dice.with_spread(&wins.map(|wins| wins as f64 / 2_000.0), Z95);
        covered += u32::from((whole.low..whole.high).contains(&0.5));
        covered_by_dice_alone += u32::from((dice.low..dice.high).contains(&0.5));
    }
    assert!(
        (925..=975).contains(&covered) && covered_by_dice_alone < 600,
        "{covered}, {covered_by_dice_alone}"
    );
}
