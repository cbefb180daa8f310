//! Works out all that `rate` reports on a dealt set from the run's tally: each card's verdict and fair cost,
//! the combos, the best teams, the value of a stat point, and whether the pools are even. `output::rate`
//! words it, and `tune` judges its edits by it.

use super::Run;
use crate::game::set::{Pool, PoolCard, Trial};
use crate::scenario::{Outline, Rating};
use crate::stats::costs::CostScale;
use crate::stats::synergy::{self, Pair};
use crate::stats::worth::{self, Worth};
use crate::stats::{
    Games, Holds, Interval, Judgement, MatchupSide, PoolGames, SortByFigure, Tally, Z95, corrected_z,
};

/// A matchup is one-sided where its score is farther than this from ½. A card then sways the games at least a
/// quarter less than it would in an even matchup.
pub const ROUT: f64 = 0.25;
/// No card is called balanced on games whose score is surely farther than this from ½.
const WORST_JUDGED: f64 = 0.3;

/// The rating of a set whose cards are dealt.
pub struct Rated {
    /// The largest edge that counts as balanced.
    pub margin: f64,
    pub pools: Vec<RatedPool>,
    /// The verdict on the first pool's score against the second, minus ½. `None` for a single pool, or
    /// without games.
    pub evenness: Option<Judgement>,
    /// Whether each pool's cards were rated in games of that pool against itself.
    pub is_mirrored: bool,
    /// The first player's score, where going first or second all but settles the games.
    pub rout_by_the_starter: Option<f64>,
    /// Whether only learned players played. Their verdicts need no priority list to confirm them.
    pub is_by_experts: bool,
}

/// The rating of one pool of cards.
pub struct RatedPool {
    pub pool: Pool,
    /// The games that the pool's cards were rated on.
    pub games: PoolGames,
    /// Each card's rating, in the pool's order.
    pub worths: Vec<Worth>,
    /// Each card's fair cost, in the pool's order. `None` where the card is unrated, or its type's costs give
    /// no scale.
    pub costs: Vec<Option<FairCost>>,
    /// The pairs of cards that were dealt, the highest synergy first.
    pub pairs: Vec<Pair>,
    /// The teams that were tried, as their cards' positions, each with its score. The best comes first, as
    /// the pilot run ranked them. Sorting them by these scores would flatter the first.
    pub teams: Vec<Tried<Vec<usize>>>,
    /// For each stat, by name, what one more point of it adds to the score.
    pub prices: Vec<Tried<String>>,
}

/// What a card should cost, on the scale of the sheet's costs.
#[derive(Clone, Copy)]
pub struct FairCost {
    pub cost: f64,
    /// Whether the card's edge is surely more than the margin from what its actual cost buys.
    pub is_mispriced: bool,
}

/// What the games of one forced deal measured. `figure` is `None` without games.
pub struct Tried<T> {
    pub what: T,
    pub games: u64,
    pub figure: Option<Interval>,
}

/// One card in one pool, with its rating.
#[derive(Clone, Copy)]
pub struct RatedCard<'a> {
    pub pool: &'a Pool,
    pub card: &'a PoolCard,
    /// The word for the card's type, such as "Combatant".
    pub noun: &'a str,
    pub worth: &'a Worth,
    pub fair: Option<FairCost>,
}

impl RatedCard<'_> {
    /// The card's estimated edge, or 0 where the card is unrated.
    pub fn edge(&self) -> f64 {
        self.worth.edge().map_or(0.0, |edge| edge.value)
    }

    /// Whether the card's verdict holds under the other strategies. Returns `None` without second opinions.
    pub fn holds(&self) -> Option<Holds> {
        self.worth.judgement.as_ref()?.holds()
    }
}

/// Whether these games are surely too one-sided for any card to be called balanced.
fn is_a_rout(games: Games) -> bool {
    games.score(Z95).is_some_and(|score| score.low > 0.5 + WORST_JUDGED || score.high < 0.5 - WORST_JUDGED)
}

impl Rated {
    /// Rates a run's cards. Returns `None` unless the command was `rate` and the game deals cards.
    pub fn of(run: &Run) -> Option<Self> {
        let rating = run.rating.as_ref().filter(|rating| rating.is_of_dealt_games())?;
        Some(Self::new(rating, run.tallies.first()?, &run.outline))
    }

    /// Rates the pools of `rating` on one matchup's tally, with a second opinion from each list that also
    /// played.
    pub fn new(rating: &Rating, tally: &Tally, outline: &Outline) -> Self {
        let judging = outline.judging;
        let is_mirrored = tally.mirrors.len() == rating.pools.len();
        let z = corrected_z(rating.pools.iter().map(|pool| pool.cards.len()).sum::<usize>() + 1);

        // Each pool, with the tally that it is rated on, the sides that it had there, and its games.
        let mut pools_in_play = Vec::new();
        for (position, (pool, sides)) in rating.seated().enumerate() {
            let (tally, sides) =
                if is_mirrored { (&tally.mirrors[position], &MatchupSide::BOTH[..]) } else { (tally, sides) };
            pools_in_play.push((pool, tally, sides, PoolGames::new(pool, tally, sides)));
        }
        let pair_counts: Vec<usize> =
            pools_in_play.iter().map(|(pool, .., games)| synergy::dealt_pairs(pool, games).len()).collect();

        let mut pools = Vec::new();
        let mut rout_by_the_starter = None;
        for ((pool, tally, sides, games), own_pairs) in pools_in_play.into_iter().zip(&pair_counts) {
            let mut worths = worth::worths(pool, &games, judging, z);
            let starter = tally.of_the_starter();
            if is_a_rout(starter) || is_a_rout(games.all) {
                for card in &mut worths {
                    card.judgement = card.judgement.take().map(Judgement::in_a_rout);
                }
            }
            if rout_by_the_starter.is_none() && is_a_rout(starter) {
                rout_by_the_starter = starter.score(Z95).map(|score| score.value);
            }
            let (teams, prices) = trials(pool, &PoolGames::new(pool, tally, &sides[..1]));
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
        // This is how the first side's standing is judged too, so that the two verdicts never differ.
        let score = tally.estimate(Z95, |tally| Games::of(tally, MatchupSide::A).score(Z95));
        let evenness = score.filter(|_| pools.len() == 2).map(|score| {
            let edge = Interval::combine([(1.0, score.within_0_and_1()), (-1.0, Interval::exactly(0.5))]);
            judging.judge(edge, Games::of(tally, MatchupSide::A).decided(), tally.games, Z95)
        });
        let is_by_experts = outline.strategies_in_play().iter().all(|it| it.practice.is_some() && !it.is_own);
        let mut rated =
            Self { margin: judging.margin, pools, evenness, is_mirrored, rout_by_the_starter, is_by_experts };
        for (list, tally) in &tally.opinions {
            let mut other = Self::new(rating, tally, outline);
            for (own, theirs) in rated.judgements().zip(other.judgements()) {
                if let (Some(own), Some(opinion)) = (own, theirs.take()) {
                    own.opinions.push((list.clone(), opinion));
                }
            }
        }
        rated
    }

    /// The judgement of every card, pool by pool, and then that of the pools' evenness.
    fn judgements(&mut self) -> impl Iterator<Item = &mut Option<Judgement>> {
        let of_cards = self.pools.iter_mut().flat_map(|pool| &mut pool.worths).map(|it| &mut it.judgement);
        of_cards.chain([&mut self.evenness])
    }

    /// Whether a judgement shows an imbalance that the designer should act on, and not only a habit of one
    /// priority list.
    pub fn needs_fixing(&self, judgement: &Judgement) -> bool {
        judgement.verdict.is_off() && (self.is_by_experts || judgement.holds() == Some(Holds::Yes))
    }

    /// Whether the set has an expansion.
    pub fn has_new_cards(&self) -> bool {
        self.cards().any(|it| it.card.is_new)
    }

    /// The cards that need a fix, the farthest from the median first. A card whose effect is only an optional
    /// drawback is left out.
    pub fn cards_to_fix(&self) -> Vec<RatedCard<'_>> {
        let mut cards = self.worst_first();
        cards.retain(|it| !it.card.has_an_optional_drawback);
        cards.retain(|it| it.worth.judgement.as_ref().is_some_and(|judgement| self.needs_fixing(judgement)));
        cards
    }

    /// Every card, pool by pool. A card that is in both pools comes twice.
    pub fn cards(&self) -> impl Iterator<Item = RatedCard<'_>> {
        self.pools.iter().flat_map(|rated| (0..rated.worths.len()).map(|card| rated.card(card)))
    }

    /// The pairs whose synergy is measured at over the margin, and is surely over half of it; the highest
    /// first. In few games the luckiest of many pairs is always measured at over the margin, so being surely
    /// above 0 is too weak a test.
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
        combos.sort_highest_first(|(.., synergy)| synergy.value);
        combos
    }

    /// Every card, the farthest from the median of its type first.
    pub fn worst_first(&self) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.cards().collect();
        cards.sort_highest_first(|it| it.edge().abs());
        cards
    }
}

impl RatedPool {
    /// The card at this position in the pool.
    pub fn card(&self, number: usize) -> RatedCard<'_> {
        let pool = &self.pool;
        let card = &pool.cards[number];
        let worth = &self.worths[number];
        RatedCard { pool, card, noun: pool.noun(number), worth, fair: self.costs[number] }
    }

    /// The cards of one type, the best first.
    pub fn ranked(&self, of_type: usize) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.pool.of_type(of_type).map(|card| self.card(card)).collect();
        cards.sort_highest_first(|it| it.edge());
        cards
    }
}

/// Each card's fair cost. Each type has its own scale, which is fitted to its baseline cards, so that an
/// expansion doesn't move it.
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

/// The scores of the forced teams, and what a point of each stat adds. `games` must be those of the side that
/// got the forced deals.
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
            // Only a damaged file names a card or a stat that the pool lacks.
            _ => {}
        }
    }
    (teams, prices)
}
