//! Measures a card's *lift*: a side's score when it is dealt the card, minus its score when it is not. This
//! is the `lift` of `cards.csv`, and the `worth` of a rating.
//!
//! Each copy counts as a card of its own, and the copies' figures are pooled. So a game with two of four
//! copies counts twice as a game with the card and twice as one without, and a card's lift doesn't grow with
//! its number of copies.

use serde::{Deserialize, Serialize};

use crate::stats::{Interval, MatchupSide, ResultCounts, Tally};

/// Counts over the games in which a card was dealt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredCardTally", into = "StoredCardTally")]
pub struct CardTally {
    /// The results of the games in which the card was dealt.
    pub dealt: ResultCounts,
    /// The games in which the card was also played.
    pub played: u64,
    /// `None` for a card with only one copy, and in stored results that didn't count copies.
    pub copies: Option<Box<Copies>>,
}

/// A [`CardTally`] as `run.json` stores it.
#[derive(Serialize, Deserialize)]
struct StoredCardTally {
    losses: u64,
    undecided: u64,
    wins: u64,
    played: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    copies: Option<Box<Copies>>,
    /// The results, where the first three fields can't express them and are 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    results: Option<ResultCounts>,
}

impl From<CardTally> for StoredCardTally {
    fn from(CardTally { dealt, played, copies }: CardTally) -> Self {
        let duels = dealt.as_duels();
        let [losses, undecided, wins] = duels.unwrap_or_default();
        Self { losses, undecided, wins, played, copies, results: duels.is_none().then_some(dealt) }
    }
}

impl From<StoredCardTally> for CardTally {
    fn from(StoredCardTally { losses, undecided, wins, played, copies, results }: StoredCardTally) -> Self {
        Self { dealt: results.unwrap_or(ResultCounts::of_duels([losses, undecided, wins])), played, copies }
    }
}

/// Further counts for a card that has several copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Copies {
    /// How many copies there are in the pile that the side is dealt from.
    pub listed: u32,
    /// The results of the games in which the side was dealt two copies, three copies, and so on.
    pub several: Vec<ResultCounts>,
}

impl CardTally {
    pub fn games(&self) -> u64 {
        self.dealt.count()
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut self.copies, &other.copies) {
            (Some(mine), Some(theirs)) => {
                mine.several.resize(mine.several.len().max(theirs.several.len()), ResultCounts::default());
                for (sum, games) in mine.several.iter_mut().zip(&theirs.several) {
                    *sum = *sum + *games;
                }
            }
            _ if other.games() == 0 => {}
            // Counts of copies that cover only some of the games can't be used, so they are dropped.
            _ => self.copies = other.copies.clone().filter(|_| self.games() == 0),
        }
        self.dealt = self.dealt + other.dealt;
        self.played += other.played;
    }
}

/// A side's games, by how many copies of one card it was dealt.
pub struct ByCopies {
    /// How many copies there are in the pile.
    listed: f64,
    /// The results with no copy, with one, with two, and so on.
    games: Vec<ResultCounts>,
}

impl ByCopies {
    /// Splits `all` of a side's games by the copies of one card.
    pub fn new(all: ResultCounts, card: &CardTally) -> Self {
        let (listed, several) = match &card.copies {
            Some(copies) => (copies.listed, copies.several.as_slice()),
            None => (1, [].as_slice()),
        };
        let one = several.iter().fold(card.dealt, |rest, games| rest - *games);
        Self { listed: listed.into(), games: [&[all - card.dealt, one], several].concat() }
    }

    pub fn of(tally: &Tally, side: MatchupSide, card: &str) -> Self {
        Self::new(
            ResultCounts::of(tally, side),
            tally.sides[side].cards.get(card).unwrap_or(&CardTally::default()),
        )
    }

    /// The weight of each number of copies among the games with a given copy, and then among the games
    /// without that copy. Either is `None` where there are no such games.
    fn weights(&self) -> [Option<Vec<f64>>; 2] {
        [|held, _| held, |held, listed| listed - held].map(|times: fn(f64, f64) -> f64| {
            let counts = (0..)
                .zip(&self.games)
                .map(|(held, games)| times(held.into(), self.listed) * games.count() as f64);
            let total: f64 = counts.clone().sum();
            (total > 0.0).then(|| counts.map(|count| count / total).collect())
        })
    }

    /// The weighted sum of the scores with each number of copies.
    fn weighted_score(&self, weights: impl IntoIterator<Item = f64>, z: f64) -> Interval {
        Interval::combine(
            weights
                .into_iter()
                .zip(&self.games)
                .filter_map(|(weight, games)| Some((weight, games.score(z)?))),
        )
    }

    /// The score with a given copy, and the score without it.
    pub fn scores(&self) -> [Option<f64>; 2] {
        self.weights().map(|shares| Some(self.weighted_score(shares?, 0.0).value))
    }

    /// The score with a copy minus the score without it, with sampling noise alone. Returns `None` where the
    /// card was always dealt, or never.
    pub fn lift(&self, z: f64) -> Option<Interval> {
        let [with, without] = self.weights();
        Some(self.weighted_score(with?.into_iter().zip(without?).map(|(with, without)| with - without), z))
    }

    /// The mean number of copies in the games that had any. The card must have been dealt at least once.
    pub fn mean_held(&self) -> f64 {
        let held = (0..).zip(&self.games).map(|(held, games): (u64, _)| held * games.count());
        held.sum::<u64>() as f64 / self.games[1..].iter().map(|games| games.count()).sum::<u64>() as f64
    }
}

/// A card's mean lift over the given sides of the given matchups, with the spread between learned players.
/// Returns `None` where the card has a lift in none of them.
pub fn mean_lift(matchups: &[(&Tally, Vec<MatchupSide>)], card: &str, z: f64) -> Option<Interval> {
    // The two sides share their games, so their errors are not independent, and their bounds are averaged.
    let lift_in_matchup = |tally: &Tally, sides: &[MatchupSide]| {
        let lifts: Vec<_> =
            sides.iter().filter_map(|&side| ByCopies::of(tally, side, card).lift(z)).collect();
        let mean = |part: fn(&Interval) -> f64| lifts.iter().map(part).sum::<f64>() / lifts.len() as f64;
        let lift = Interval { value: mean(|it| it.value), low: mean(|it| it.low), high: mean(|it| it.high) };
        (!lifts.is_empty()).then_some(lift)
    };
    // One player's weaknesses run through all of its matchups, so those are averaged before the spread is
    // taken.
    let lift_over_matchups = |player: Option<usize>| {
        let own = |(tally, sides): &(&Tally, Vec<MatchupSide>)| {
            lift_in_matchup(player.and_then(|player| tally.by_player.get(player)).unwrap_or(tally), sides)
        };
        let lifts: Vec<Interval> = matchups.iter().filter_map(own).collect();
        (!lifts.is_empty()).then(|| Interval::combine(lifts.iter().map(|&it| (1.0 / lifts.len() as f64, it))))
    };
    let players = matchups.iter().map(|(tally, _)| tally.by_player.len()).max()?;
    let by_player: Vec<f64> =
        (0..players).filter_map(|player| Some(lift_over_matchups(Some(player))?.value)).collect();
    Some(lift_over_matchups(None)?.with_spread(&by_player, z))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rng;
    use crate::stats::{ENSEMBLE_SIZE, Lengths, Z95, corrected_z};

    fn card_tally(dealt: ResultCounts) -> CardTally {
        CardTally { dealt, ..CardTally::default() }
    }

    #[test]
    fn pooled_copies_have_the_same_lift_as_separately_named_cards() {
        // Each deal of two among three copies and two other cards, with its wins in 100 games.
        let deals = (0..5).flat_map(|a| (a + 1..5).map(move |b| [a, b]));
        let held = |deal: &[u64; 2]| deal.iter().filter(|&&card| card < 3).count();
        let games_of = |wanted: &dyn Fn(&[u64; 2]) -> bool| {
            let wins = deals.clone().filter(wanted).map(|deal| [30, 50, 90][held(&deal)]);
            wins.fold(ResultCounts::default(), |sum, wins| {
                sum + ResultCounts::of_duels([100 - wins, 0, wins])
            })
        };
        let all = games_of(&|_| true);
        let alone = ByCopies::new(all, &card_tally(games_of(&|deal| deal.contains(&0))));
        let copies = Copies { listed: 3, several: vec![games_of(&|deal| held(deal) == 2)] };
        let pooled =
            CardTally { copies: Some(copies.into()), ..card_tally(games_of(&|deal| held(deal) > 0)) };
        let [alone, pooled] = [alone, ByCopies::new(all, &pooled)].map(|it| it.lift(Z95).unwrap());
        assert!(
            (alone.value - (0.7 - 3.2 / 6.0)).abs() < 1e-12 && (pooled.value - alone.value).abs() < 1e-12
        );
        assert!(pooled.half_width() < alone.half_width());
    }

    /// Each player gets a lift of its own from the card, the same in all six matchups. The lifts average 0.
    #[test]
    fn a_mean_lift_covers_at_its_stated_rate_when_matchups_share_an_ensemble() {
        let (mut rng, mut misses) = (Rng::from_seed(4), [0; 2]);
        for _ in 0..1_000 {
            let lifts: [f64; ENSEMBLE_SIZE] =
                std::array::from_fn(|_| 0.2 * ((0..4).map(|_| rng.unit_interval()).sum::<f64>() - 2.0));
            let mut play = |score: f64| {
                let wins = (0..40).map(|_| u64::from(rng.unit_interval() < score)).sum();
                ResultCounts::of_duels([40 - wins, 0, wins])
            };
            let tallies = [(); 6].map(|()| {
                let mut whole = Tally::default();
                for lift in lifts {
                    let (with, without) = (play(0.5 + lift), play(0.5));
                    let [losses, _, wins] = (with + without).as_duels().unwrap();
                    let mut own = Tally {
                        games: 80,
                        lengths: Lengths(vec![(0, [wins, losses, 0, 0])]),
                        ..Tally::default()
                    };
                    own.sides[0].cards.insert("card".into(), card_tally(with));
                    whole.add(&own);
                    whole.by_player.push(own);
                }
                whole
            });
            let matchups: Vec<_> = tallies.iter().map(|tally| (tally, vec![MatchupSide::A])).collect();
            for (misses, z) in misses.iter_mut().zip([Z95, corrected_z(10)]) {
                *misses += u32::from(mean_lift(&matchups, "card", z).unwrap().excludes_zero());
            }
        }
        assert!((30..70).contains(&misses[0]) && misses[1] <= 11, "{misses:?}");
    }
}
