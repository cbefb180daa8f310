//! The integer counts that a matchup's games add up to. The engine makes them, `run.json` stores them, and
//! every statistic is worked out from them.
//!
//! Adding tallies is the only way in which results are merged, so threads, shards and a resumed run all give
//! the same bytes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::choices::Choices;
use super::experiments::Experiments;
use super::{
    CardTally, Deals, ENSEMBLE_SIZE, Interval, MatchupOutcome, MatchupSide, ResultCounts, Sample, Z95,
};

/// The counts over one matchup's games.
///
/// A new counter must go last, have a default, and be skipped while it is empty, so that stored checksums
/// still match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub games: u64,
    pub lengths: Lengths,
    /// Games that the first player won, alone or with others.
    pub starter_wins: u64,
    /// Games in which some random choice had more than one possible result.
    pub with_chance: u64,
    /// Games that ended without a winner, in a position from which neither side could win.
    pub hopeless: u64,
    /// The counts for each side. At a table, those of side b are empty.
    pub sides: [SideTally; 2],
    /// Where a side is learned, the same games split by the player of the ensemble, as [`Self::without_details`]
    /// leaves them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_player: Vec<Tally>,
    /// For `rate`, where one pool crushes the other: as many games of each pool against itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrors: Vec<Tally>,
    /// For `rate`: the same games played by each other priority list, by the list's name, as second opinions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opinions: BTreeMap<String, Tally>,
    /// The results by side and by seat, where the matchup is played at a table and is no duel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<Box<TableTally>>,
    /// For `rate`, where cards are picked or drawn in play: the experiments on these games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiments: Option<Box<Experiments>>,
}

/// The results of a matchup in which side a meets a field, or plays a cooperative game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableTally {
    pub side_a: ResultCounts,
    /// The results of each place in turn order, whichever side had it. A cooperative game has none.
    pub seats: Vec<ResultCounts>,
}

impl TableTally {
    fn add(&mut self, other: &Self) {
        self.side_a = self.side_a + other.side_a;
        self.seats.resize(self.seats.len().max(other.seats.len()), ResultCounts::default());
        for (sum, part) in self.seats.iter_mut().zip(&other.seats) {
            *sum = *sum + *part;
        }
    }
}

/// The counts for one side of a matchup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SideTally {
    /// How often each of the game's events happened to this side.
    pub events: Vec<u64>,
    /// How often each line of the side's strategy decided a move.
    pub lines: Vec<u64>,
    /// The results with each card that the side may be dealt, by the card's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cards: BTreeMap<String, CardTally>,
    /// The counts of cards, pairs and forced deals, which only `rate` keeps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deals: Option<Box<Deals>>,
    /// What the side was offered and what it chose, in a game that names its options.
    #[serde(default, skip_serializing_if = "Choices::is_empty")]
    pub choices: Choices,
}

/// A histogram of game lengths: each length that occurred, in rising order, with its games by
/// [`MatchupOutcome`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths(pub Vec<(u32, [u64; 4])>);

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        self.games += other.games;
        self.lengths.add(&other.lengths);
        self.starter_wins += other.starter_wins;
        self.with_chance += other.with_chance;
        self.hopeless += other.hopeless;
        for (mine, theirs) in [(&mut self.by_player, &other.by_player), (&mut self.mirrors, &other.mirrors)] {
            mine.resize(mine.len().max(theirs.len()), Tally::default());
            for (sum, part) in mine.iter_mut().zip(theirs) {
                sum.add(part);
            }
        }
        if let Some(table) = &other.table {
            self.table.get_or_insert_default().add(table);
        }
        if let Some(experiments) = &other.experiments {
            self.experiments.get_or_insert_default().add(experiments);
        }
        for (list, theirs) in &other.opinions {
            self.opinions.entry(list.clone()).or_default().add(theirs);
        }
        for (mine, theirs) in self.sides.iter_mut().zip(&other.sides) {
            add_counts(&mut mine.events, &theirs.events);
            add_counts(&mut mine.lines, &theirs.lines);
            mine.choices.add(&theirs.choices);
            if let Some(deals) = &theirs.deals {
                mine.deals.get_or_insert_default().add(deals);
            }
            for (name, card) in &theirs.cards {
                mine.cards.entry(name.clone()).or_default().add(card);
            }
        }
    }

    /// Drops the lengths, events, strategy lines and choices, which no interval is made from, so that many tallies can
    /// be stored.
    pub fn without_details(mut self) -> Self {
        let outcomes = MatchupOutcome::ALL.map(|outcome| self.count(outcome));
        self.lengths = Lengths(if self.games > 0 { vec![(0, outcomes)] } else { Vec::new() });
        for side in &mut self.sides {
            side.events = Vec::new();
            side.lines = Vec::new();
            side.choices = Choices::default();
        }
        self
    }

    /// A figure whose interval includes the spread between learned players. `figure` gives its interval from
    /// sampling noise alone, at this `z`.
    pub fn estimate(&self, z: f64, figure: impl Fn(&Tally) -> Option<Interval>) -> Option<Interval> {
        let by_player: Vec<f64> = self.by_player.iter().filter_map(|own| Some(figure(own)?.value)).collect();
        Some(figure(self)?.with_spread(&by_player, z))
    }

    /// The score of some `results` under each player of the ensemble. Returns `None` where no side is learned,
    /// or some player has no games.
    pub fn scores_by_player(&self, results: impl Fn(&Tally) -> ResultCounts) -> Option<[f64; ENSEMBLE_SIZE]> {
        let score = |own: &Tally| Some(results(own).score(Z95)?.value);
        self.by_player.iter().map(score).collect::<Option<Vec<f64>>>()?.try_into().ok()
    }

    pub fn count(&self, outcome: MatchupOutcome) -> u64 {
        self.lengths.count(outcome)
    }

    /// The games that the side won. At a table, see [`MatchupOutcome`] for what that means.
    pub fn wins(&self, side: MatchupSide) -> u64 {
        self.count(MatchupOutcome::win_for(side))
    }

    /// The games without a winner: the drawn and the unfinished.
    pub fn undecided(&self) -> u64 {
        self.count(MatchupOutcome::Draw) + self.count(MatchupOutcome::Unfinished)
    }

    /// The results of whoever had this place in turn order, where 0 goes first.
    pub fn results_of_seat(&self, place: usize) -> ResultCounts {
        if let Some(table) = &self.table {
            return table.seats.get(place).copied().unwrap_or_default();
        }
        let wins = [self.starter_wins, self.games - self.undecided() - self.starter_wins];
        ResultCounts::of_duels([wins[(place + 1) % 2], self.undecided(), wins[place % 2]])
    }

    /// The evidence on a side's score. `distinct_games` is as for [`Self::evidence`].
    pub fn sample(&self, side: MatchupSide, distinct_games: u64) -> Sample {
        self.evidence(ResultCounts::of(self, side).sample(), distinct_games)
    }

    /// What a sample of these games is worth as evidence. Games without chance repeat themselves, so they count
    /// as only `distinct_games`.
    pub fn evidence(&self, sample: Sample, distinct_games: u64) -> Sample {
        if self.with_chance == 0 { sample.with_effective_games(distinct_games) } else { sample }
    }

    /// Whether the counts agree with each other. Those of a damaged file may not.
    pub fn is_consistent(&self) -> bool {
        let rows = &self.lengths.0;
        let by_length: u128 =
            rows.iter().flat_map(|(_, counts)| counts).map(|&count| u128::from(count)).sum();
        let card_fits = |side: MatchupSide, card: &CardTally| {
            card.dealt.are_part_of(ResultCounts::of(self, side)) && card.played <= card.games()
        };
        let table_fits = |table: &TableTally| {
            table.seats.iter().chain([&table.side_a]).all(|results| results.count() == self.games)
        };
        let mut parts = self.by_player.iter().chain(&self.mirrors).chain(self.opinions.values());
        by_length == self.games.into()
            && rows.windows(2).all(|pair| pair[0].0 < pair[1].0)
            && rows.iter().all(|(_, counts)| *counts != [0; 4])
            && self.starter_wins <= self.games - self.undecided()
            && self.with_chance <= self.games
            && parts.all(|part| part.games <= self.games && part.is_consistent())
            && self.hopeless <= self.undecided()
            && self.table.as_deref().is_none_or(table_fits)
            && MatchupSide::BOTH
                .into_iter()
                .all(|side| self.sides[side].cards.values().all(|card| card_fits(side, card)))
    }
}

/// Adds `counts` to `sums` element by element, and lengthens `sums` where it is shorter.
pub fn add_counts(sums: &mut Vec<u64>, counts: &[u64]) {
    sums.resize(sums.len().max(counts.len()), 0);
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum = sum.saturating_add(*count);
    }
}

impl Lengths {
    pub fn add(&mut self, other: &Lengths) {
        let mut merged = [self.0.as_slice(), other.0.as_slice()].concat();
        merged.sort_by_key(|(length, _)| *length);
        merged.dedup_by(|later, kept| {
            if later.0 == kept.0 {
                kept.1 = std::array::from_fn(|outcome| kept.1[outcome] + later.1[outcome]);
            }
            later.0 == kept.0
        });
        merged.shrink_to_fit();
        self.0 = merged;
    }

    pub fn count(&self, outcome: MatchupOutcome) -> u64 {
        self.0.iter().map(|(_, counts)| counts[outcome as usize]).sum()
    }

    /// Each length, with its number of games of any outcome.
    fn totals(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.iter().map(|(length, counts)| (*length, counts.iter().sum()))
    }

    pub fn games(&self) -> u64 {
        self.totals().map(|(_, games)| games).sum()
    }

    /// The mean length and its population standard deviation. Returns `None` without games.
    pub fn mean_and_sd(&self) -> Option<(f64, f64)> {
        let games = self.games() as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            self.totals().map(|(length, count)| value(length.into()) * count as f64).sum::<f64>() / games
        };
        let mean = mean_of(&|length| length);
        (games > 0.0).then(|| (mean, mean_of(&|length| (length - mean).powi(2)).sqrt()))
    }

    /// The least length that `percent` of games don't exceed: the shortest at 0 and the longest at 100.
    pub fn percentile(&self, percent: u64) -> Option<u32> {
        let wanted = self.games() * percent;
        let mut so_far = 0;
        for (length, games) in self.totals() {
            so_far += games;
            if so_far * 100 >= wanted {
                return Some(length);
            }
        }
        None
    }
}
