//! What `rate` found, from a run's tally.

use super::Run;
use crate::game::Seat;
use crate::game::set::{Pool, PoolCard, Trial};
use crate::scenario::Rating;
use crate::stats::costs::Scale;
use crate::stats::synergy::{self, Pair};
use crate::stats::worth::{self, Worth};
use crate::stats::{Games, Interval, Judging, PoolGames, Tally, Verdict, Z95, corrected_z};

pub struct Rated {
    pub margin: f64,
    pub pools: Vec<RatedPool>,
    /// The first pool's score against the second, and its verdict.
    pub evenness: Option<(Interval, Verdict)>,
}

pub struct RatedPool {
    pub pool: Pool,
    /// One for each of its cards.
    pub worths: Vec<Worth>,
    pub costs: Vec<Option<FairCost>>,
    pub pairs: Vec<Pair>,
    /// The best first.
    pub teams: Vec<Tried<Vec<usize>>>,
    /// What a point of each stat adds to the score.
    pub prices: Vec<Tried<String>>,
}

#[derive(Clone, Copy)]
pub struct FairCost {
    pub cost: f64,
    pub is_mispriced: bool,
    /// As [`Scale::is_fitted`].
    pub is_fitted: bool,
}

pub struct Tried<T> {
    pub what: T,
    pub games: u64,
    pub figure: Option<Interval>,
}

impl<T> Tried<T> {
    /// Its figure, to sort by; an unknown one comes lowest.
    pub fn rank(&self) -> f64 {
        self.figure.map_or(f64::MIN, |figure| figure.value)
    }
}

/// One card in one pool.
#[derive(Clone, Copy)]
pub struct RatedCard<'a> {
    pub pool: &'a Pool,
    pub card: &'a PoolCard,
    pub noun: &'a str,
    pub worth: &'a Worth,
    pub fair: Option<FairCost>,
}

impl RatedCard<'_> {
    /// 0 where it is unknown.
    pub fn edge(&self) -> f64 {
        self.worth.edge.map_or(0.0, |edge| edge.value)
    }

    pub fn is_off(&self) -> bool {
        matches!(self.worth.verdict, Verdict::Overpowered | Verdict::Underpowered)
    }
}

impl Rated {
    pub fn of(run: &Run) -> Option<Self> {
        let rating = run.rating.as_ref().filter(|rating| rating.is_of_dealt_games())?;
        Some(Self::new(rating, run.tallies.first()?, run.outline.judging))
    }

    pub fn new(rating: &Rating, tally: &Tally, judging: Judging) -> Self {
        let z = corrected_z(rating.pools.iter().map(|pool| pool.cards.len()).sum::<usize>() + 1);
        let games: Vec<PoolGames> =
            rating.seated().map(|(pool, seats)| PoolGames::new(pool, tally, seats)).collect();
        let pair_counts: Vec<usize> = rating
            .pools
            .iter()
            .zip(&games)
            .map(|(pool, games)| synergy::dealt_pairs(pool, games).len())
            .collect();
        let mut pools = Vec::new();
        for (((pool, seats), games), own_pairs) in rating.seated().zip(&games).zip(&pair_counts) {
            let worths = worth::worths(pool, games, judging, z);
            let (teams, prices) = trials(pool, &PoolGames::new(pool, tally, &seats[..1]));
            pools.push(RatedPool {
                pool: pool.clone(),
                costs: fair_costs(pool, &worths, judging.margin),
                pairs: synergy::pairs(pool, games, pair_counts.iter().sum::<usize>() - own_pairs),
                worths,
                teams,
                prices,
            });
        }
        let score =
            tally.estimate(z, |tally| Games::of(tally, Seat::A).score(z)).filter(|_| pools.len() == 2);
        let evenness = score.map(|score| {
            let edge = Interval::combine([(1.0, score), (-1.0, Interval::exactly(0.5))]);
            (score.within_0_and_1(), judging.verdict(Games::of(tally, Seat::A).decided(), edge))
        });
        Self { margin: judging.margin, pools, evenness }
    }

    /// Pool by pool.
    pub fn cards(&self) -> impl Iterator<Item = RatedCard<'_>> {
        self.pools.iter().flat_map(|rated| (0..rated.worths.len()).map(|card| rated.card(card)))
    }

    /// The pairs that are surely worth more together, and by enough to matter; the most first.
    pub fn combos(&self) -> Vec<(&Pool, [&str; 2], Interval)> {
        let mut combos = Vec::new();
        for RatedPool { pool, pairs, .. } in &self.pools {
            let clear =
                pairs.iter().filter_map(|pair| Some((pair.cards, pair.synergy.filter(|it| it.low > 0.0)?)));
            let large = clear.filter(|(_, synergy)| synergy.value > self.margin);
            combos.extend(
                large.map(|(cards, synergy)| {
                    (pool, cards.map(|card| pool.cards[card].name.as_str()), synergy)
                }),
            );
        }
        combos.sort_by(|a, b| b.2.value.total_cmp(&a.2.value));
        combos
    }

    /// The farthest from its median first.
    pub fn worst_first(&self) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.cards().collect();
        cards.sort_by(|a, b| b.edge().abs().total_cmp(&a.edge().abs()));
        cards
    }
}

impl RatedPool {
    pub fn card(&self, number: usize) -> RatedCard<'_> {
        let pool = &self.pool;
        let (card, worth) = (&pool.cards[number], &self.worths[number]);
        RatedCard { pool, card, noun: pool.noun(number), worth, fair: self.costs[number] }
    }

    /// The cards of one type, the best first.
    pub fn ranked(&self, of_type: usize) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.pool.of_type(of_type).map(|card| self.card(card)).collect();
        cards.sort_by(|a, b| b.edge().total_cmp(&a.edge()));
        cards
    }
}

fn fair_costs(pool: &Pool, worths: &[Worth], margin: f64) -> Vec<Option<FairCost>> {
    let mut fair = vec![None; worths.len()];
    for of_type in 0..pool.types.len() {
        let priced =
            pool.of_type(of_type).filter_map(|card| Some((pool.cards[card].cost?, worths[card].edge?.value)));
        let Some(scale) = Scale::fit(&priced.collect::<Vec<_>>(), margin) else { continue };
        for card in pool.of_type(of_type) {
            fair[card] = worths[card].edge.map(|edge| FairCost {
                cost: scale.fair_cost(edge.value),
                is_mispriced: pool.cards[card]
                    .cost
                    .is_some_and(|cost| scale.is_mispriced(cost, edge, margin)),
                is_fitted: scale.is_fitted,
            });
        }
    }
    fair
}

/// `games` are those of the seat that had the trials.
fn trials(pool: &Pool, games: &PoolGames) -> (Vec<Tried<Vec<usize>>>, Vec<Tried<String>>) {
    let (mut teams, mut prices) = (Vec::new(), Vec::new());
    for (trial, played) in &games.deals.trials {
        let score = |games: &PoolGames| games.deals.of_trial(trial).score(Z95);
        let gain = |games: &PoolGames| {
            Some(Interval::combine([(1.0, score(games)?), (-1.0, games.all.score(Z95)?)]))
        };
        match trial {
            Trial::Team(cards) if cards.iter().all(|&card| card < pool.cards.len()) => {
                let figure = games.estimate(Z95, score).map(Interval::within_0_and_1);
                teams.push(Tried { what: cards.clone(), games: played.count(), figure });
            }
            Trial::Point(stat) if let Some(stat) = pool.stats.get(*stat) => {
                prices.push(Tried {
                    what: stat.clone(),
                    games: played.count(),
                    figure: games.estimate(Z95, gain),
                });
            }
            // Only in a damaged file.
            _ => {}
        }
    }
    teams.sort_by(|a, b| b.rank().total_cmp(&a.rank()));
    (teams, prices)
}
