//! What `rate` found, from a run's tally.

use super::Run;
use crate::game::Seat;
use crate::game::set::{Pool, PoolCard, Trial};
use crate::scenario::{Outline, Rating};
use crate::stats::costs::CostScale;
use crate::stats::synergy::{self, Pair};
use crate::stats::worth::{self, Worth};
use crate::stats::{Games, Holds, Interval, Judgement, PoolGames, SortByFigure, Tally, Z95, corrected_z};

/// Beyond so far from a score of ½, games are so one-sided that a card sways them a quarter less or worse.
pub const ROUT: f64 = 0.25;
/// Where nothing else was played, cards are still judged on games that are not surely beyond this.
const WORST_JUDGED: f64 = 0.3;

pub struct Rated {
    pub margin: f64,
    pub pools: Vec<RatedPool>,
    /// Of the first pool's score against the second, less ½.
    pub evenness: Option<Judgement>,
    /// Each pool's cards were rated in games against itself.
    pub is_mirrored: bool,
    /// The starter's score, where the start all but settles the games.
    pub rout_by_the_starter: Option<f64>,
    /// Only learned players played, so their verdicts need no list to bear them out.
    pub is_by_experts: bool,
}

pub struct RatedPool {
    pub pool: Pool,
    /// Those that its cards were rated on.
    pub games: PoolGames,
    /// One for each of its cards.
    pub worths: Vec<Worth>,
    pub costs: Vec<Option<FairCost>>,
    pub pairs: Vec<Pair>,
    /// The best first, by the pilot run. Sorting them by their own scores would flatter the first.
    pub teams: Vec<Tried<Vec<usize>>>,
    /// What a point of each stat adds to the score.
    pub prices: Vec<Tried<String>>,
}

#[derive(Clone, Copy)]
pub struct FairCost {
    pub cost: f64,
    pub is_mispriced: bool,
}

pub struct Tried<T> {
    pub what: T,
    pub games: u64,
    pub figure: Option<Interval>,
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
        self.worth.edge().map_or(0.0, |edge| edge.value)
    }

    pub fn holds(&self) -> Option<Holds> {
        self.worth.judgement.as_ref()?.holds()
    }
}

fn is_a_rout(games: Games) -> bool {
    games.score(Z95).is_some_and(|score| score.low > 0.5 + WORST_JUDGED || score.high < 0.5 - WORST_JUDGED)
}

impl Rated {
    pub fn of(run: &Run) -> Option<Self> {
        let rating = run.rating.as_ref().filter(|rating| rating.is_of_dealt_games())?;
        Some(Self::new(rating, run.tallies.first()?, &run.outline))
    }

    pub fn new(rating: &Rating, tally: &Tally, outline: &Outline) -> Self {
        let (judging, is_mirrored) = (outline.judging, tally.mirrors.len() == rating.pools.len());
        let z = corrected_z(rating.pools.iter().map(|pool| pool.cards.len()).sum::<usize>() + 1);
        let seated = rating.seated().enumerate().map(|(position, (pool, seats))| match is_mirrored {
            true => (pool, &tally.mirrors[position], &Seat::BOTH[..]),
            false => (pool, tally, seats),
        });
        let seated: Vec<_> = seated
            .map(|(pool, tally, seats)| (pool, tally, seats, PoolGames::new(pool, tally, seats)))
            .collect();
        let pair_counts: Vec<usize> =
            seated.iter().map(|(pool, .., games)| synergy::dealt_pairs(pool, games).len()).collect();
        let (mut pools, mut rout_by_the_starter) = (Vec::new(), None);
        for ((pool, tally, seats, games), own_pairs) in seated.into_iter().zip(&pair_counts) {
            let mut worths = worth::worths(pool, &games, judging, z);
            let starter = Some(tally.of_the_starter()).filter(|games| is_a_rout(*games));
            if starter.is_some() || is_a_rout(games.all) {
                worths.iter_mut().for_each(|it| it.judgement = it.judgement.take().map(Judgement::in_a_rout));
            }
            rout_by_the_starter =
                rout_by_the_starter.or(starter.and_then(|games| Some(games.score(Z95)?.value)));
            let (teams, prices) = trials(pool, &PoolGames::new(pool, tally, &seats[..1]));
            // Cards that are gained in play come together in long games, which would pass for combos.
            let is_dealt = pool.types.iter().any(|it| it.dealt > 0);
            pools.push(RatedPool {
                pool: pool.clone(),
                costs: fair_costs(pool, &worths, judging.margin),
                pairs: if is_dealt {
                    synergy::pairs(pool, &games, pair_counts.iter().sum::<usize>() - own_pairs)
                } else {
                    Vec::new()
                },
                games,
                worths,
                teams,
                prices,
            });
        }
        // As the first side's standing is judged, so that the two never differ.
        let score = tally.estimate(Z95, |tally| Games::of(tally, Seat::A).score(Z95));
        let evenness = score.filter(|_| pools.len() == 2).map(|score| {
            let edge = Interval::combine([(1.0, score.within_0_and_1()), (-1.0, Interval::exactly(0.5))]);
            judging.judge(edge, Games::of(tally, Seat::A).decided(), tally.games, Z95)
        });
        let is_by_experts = outline.strategies_in_play().iter().all(|it| it.practice.is_some() && !it.is_own);
        let mut rated =
            Self { margin: judging.margin, pools, evenness, is_mirrored, rout_by_the_starter, is_by_experts };
        for (list, tally) in &tally.opinions {
            let mut other = Self::new(rating, tally, outline);
            for (own, theirs) in rated.judgements().zip(other.judgements()) {
                own.iter_mut().zip(theirs.take()).for_each(|(own, it)| own.opinions.push((list.clone(), it)));
            }
        }
        rated
    }

    fn judgements(&mut self) -> impl Iterator<Item = &mut Option<Judgement>> {
        let of_cards = self.pools.iter_mut().flat_map(|pool| &mut pool.worths).map(|it| &mut it.judgement);
        of_cards.chain([&mut self.evenness])
    }

    /// Whether it is off for a reason that a designer should act on, and not by a habit of one list.
    pub fn needs_fixing(&self, judgement: &Judgement) -> bool {
        judgement.verdict.is_off() && (self.is_by_experts || judgement.holds() == Some(Holds::Yes))
    }

    pub fn has_new_cards(&self) -> bool {
        self.cards().any(|it| it.card.is_new)
    }

    /// The worst first.
    pub fn cards_to_fix(&self) -> Vec<RatedCard<'_>> {
        let mut cards = self.worst_first();
        cards.retain(|it| !it.card.has_an_optional_drawback);
        cards.retain(|it| it.worth.judgement.as_ref().is_some_and(|it| self.needs_fixing(it)));
        cards
    }

    /// Pool by pool.
    pub fn cards(&self) -> impl Iterator<Item = RatedCard<'_>> {
        self.pools.iter().flat_map(|rated| (0..rated.worths.len()).map(|card| rated.card(card)))
    }

    /// The pairs whose synergy is measured at over the margin, and is surely over half of it; the highest first.
    /// In few games the luckiest of many pairs is always measured at over the margin, so being surely above 0 is
    /// too weak a test.
    pub fn combos(&self) -> Vec<(&Pool, [&str; 2], Interval)> {
        let mut combos = Vec::new();
        for RatedPool { pool, pairs, .. } in &self.pools {
            for pair in pairs {
                if let Some(synergy) = pair.synergy
                    && synergy.value > self.margin
                    && synergy.low > self.margin / 2.0
                {
                    combos.push((pool, pair.cards.map(|card| pool.cards[card].name.as_str()), synergy));
                }
            }
        }
        combos.sort_highest_first(|it| it.2.value);
        combos
    }

    /// The farthest from its median first.
    pub fn worst_first(&self) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.cards().collect();
        cards.sort_highest_first(|it| it.edge().abs());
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
        cards.sort_highest_first(|it| it.edge());
        cards
    }
}

fn fair_costs(pool: &Pool, worths: &[Worth], margin: f64) -> Vec<Option<FairCost>> {
    let mut fair = vec![None; worths.len()];
    for of_type in 0..pool.types.len() {
        let priced = pool
            .par_makers(of_type)
            .filter_map(|card| Some((pool.cards[card].cost?, worths[card].edge()?.value)));
        let Some(scale) = CostScale::fit(&priced.collect::<Vec<_>>(), margin) else { continue };
        for card in pool.of_type(of_type) {
            fair[card] = worths[card].edge().map(|edge| FairCost {
                cost: scale.fair_cost(edge.value),
                is_mispriced: pool.cards[card]
                    .cost
                    .is_some_and(|cost| scale.is_mispriced(cost, edge, margin)),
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
    (teams, prices)
}
