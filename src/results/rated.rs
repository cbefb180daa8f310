//! Works out all that `rate` reports on a dealt set from the run's tally: each card's verdict and fair cost,
//! the combos, the best teams, the value of a stat point, and whether the pools are even. `output::rate`
//! words it, and `tune` judges its edits by it.
//!
//! A *score* is a win rate in which draws count half. A card's *edge* is what being dealt the card adds to
//! the score, minus the median of that gain among the cards of its type.

use super::Run;
use crate::game::TableShape;
use crate::game::set::{ForcedDeal, Pool, PoolCard};
use crate::scenario::{RatingSpec, RunSpec};
use crate::stats::costs::CostScale;
use crate::stats::synergy::{self, Pair};
use crate::stats::worth::{self, CardRating};
use crate::stats::{
    Holds, Interval, Judgement, MatchupSide, PoolGames, ResultCounts, SortByFloat, Tally, Z95, corrected_z,
};

/// A matchup is one-sided where its score is farther than this from ½. A card then sways the games at least a
/// quarter less than it would in an even matchup.
pub const ONE_SIDED_EDGE: f64 = 0.25;
/// No card is called balanced on games whose score is surely farther than this from ½.
const MAX_JUDGED_EDGE: f64 = 0.3;

/// The rating of a set whose cards are dealt.
pub struct SetRating {
    /// The largest edge that counts as balanced.
    pub margin: f64,
    pub pools: Vec<RatedPool>,
    /// The verdict on the first pool's score against the second, minus ½. `None` for a single pool, or
    /// without games.
    pub evenness: Option<Judgement>,
    /// Whether each pool's cards were rated in games of that pool against itself.
    pub is_mirrored: bool,
    /// The first player's score, where the turn order all but settles the games.
    pub one_sided_starter_score: Option<f64>,
    /// How many play, unless the games are duels.
    pub table: Option<TableShape>,
    /// A cooperative team's score, where it wins or loses so often that cards can hardly sway its games.
    pub one_sided_team_score: Option<f64>,
    /// Whether only learned players played. Their verdicts need no priority list to confirm them.
    pub is_by_experts: bool,
}

/// The rating of one pool of cards.
pub struct RatedPool {
    pub pool: Pool,
    /// The games that the pool's cards were rated on.
    pub games: PoolGames,
    /// Each card's rating, in the pool's order.
    pub ratings: Vec<CardRating>,
    /// Each card's fair cost, in the pool's order. `None` where the card is unrated, or its type's costs give
    /// no scale.
    pub costs: Vec<Option<FairCost>>,
    /// The pairs of cards that were dealt, the highest synergy first.
    pub pairs: Vec<Pair>,
    /// The teams that were tried, as their cards' positions, each with its score. The best comes first, as
    /// the pilot run ranked them. Sorting them by these scores would flatter the first.
    pub teams: Vec<ForcedDealResult<Vec<usize>>>,
    /// For each stat, by name, what one more point of it adds to the score.
    pub stat_values: Vec<ForcedDealResult<String>>,
}

/// What a card should cost, on the scale of the sheet's costs.
#[derive(Clone, Copy)]
pub struct FairCost {
    pub cost: f64,
    /// Whether the card's edge is surely more than the margin from what its actual cost buys.
    pub is_mispriced: bool,
}

/// What the games of one forced deal measured. `figure` is `None` without games.
pub struct ForcedDealResult<T> {
    /// What was forced: a team's cards, or the name of the stat that gained a point.
    pub subject: T,
    pub games: u64,
    /// The team's score, or what the stat's point added to the score.
    pub figure: Option<Interval>,
}

/// One card in one pool, with its rating.
#[derive(Clone, Copy)]
pub struct RatedCard<'a> {
    pub pool: &'a Pool,
    pub card: &'a PoolCard,
    /// The word for the card's type, such as "Combatant".
    pub noun: &'a str,
    pub rating: &'a CardRating,
    pub fair_cost: Option<FairCost>,
}

impl RatedCard<'_> {
    /// The card's estimated edge, or 0 where the card is unrated.
    pub fn edge(&self) -> f64 {
        self.rating.edge().map_or(0.0, |edge| edge.value)
    }

    /// Whether the card's verdict holds under the other strategies. Returns `None` without second opinions.
    pub fn holds(&self) -> Option<Holds> {
        self.rating.judgement.as_ref()?.holds()
    }
}

/// Whether these games are surely too one-sided for any card to be called balanced.
pub(super) fn is_one_sided(games: ResultCounts, spec: &RunSpec) -> bool {
    // Opponents at a table are alike, so each has an equal share of the wins, however small that is.
    let is_even = spec.is_at_a_table() && !spec.is_cooperative();
    !is_even
        && games
            .score(Z95)
            .is_some_and(|score| score.low > 0.5 + MAX_JUDGED_EDGE || score.high < 0.5 - MAX_JUDGED_EDGE)
}

/// Whether one place in turn order surely wins so many of these games that no card can be called balanced.
pub(super) fn is_settled_by_turn_order(tally: &Tally, seats: usize) -> bool {
    let mut scores = (0..seats).filter_map(|place| tally.results_of_seat(place).score(Z95));
    scores.any(|score| score.low > 0.5 + MAX_JUDGED_EDGE)
}

impl SetRating {
    /// Rates a run's cards. Returns `None` unless the command was `rate` and the game deals cards.
    pub fn of(run: &Run) -> Option<Self> {
        let rating = run.rating.as_ref().filter(|rating| rating.is_of_dealt_games())?;
        Some(Self::new(rating, run.tallies.first()?, &run.spec))
    }

    /// Rates the pools of `rating` on one matchup's tally, with a second opinion from each list that also
    /// played.
    pub fn new(rating: &RatingSpec, tally: &Tally, spec: &RunSpec) -> Self {
        let judging = spec.judging_at(0);
        let is_mirrored = tally.mirrors.len() == rating.pools.len();
        let z = corrected_z(rating.pools.iter().map(|pool| pool.cards.len()).sum::<usize>() + 1);

        // Each pool, with the tally that it is rated on, the sides that it had there, and its games.
        let mut pools_in_play = Vec::new();
        for (position, (pool, sides)) in rating.pools_with_sides().enumerate() {
            let (tally, sides) =
                if is_mirrored { (&tally.mirrors[position], &MatchupSide::BOTH[..]) } else { (tally, sides) };
            pools_in_play.push((pool, tally, sides, PoolGames::new(pool, tally, sides)));
        }
        let pair_counts: Vec<usize> =
            pools_in_play.iter().map(|(pool, .., games)| synergy::dealt_pairs(pool, games).len()).collect();

        let mut pools = Vec::new();
        let (mut one_sided_starter_score, mut one_sided_team_score) = (None, None);
        for ((pool, tally, sides, games), own_pairs) in pools_in_play.into_iter().zip(&pair_counts) {
            let mut ratings = worth::rate_cards(pool, &games, judging, z);
            let is_settled = is_settled_by_turn_order(tally, spec.points[0].judged_seats());
            let is_lopsided = is_one_sided(games.all, spec);
            if spec.is_cooperative() && is_lopsided {
                one_sided_team_score = games.all.score(Z95).map(|score| score.value);
            }
            if is_settled || is_lopsided {
                for card in &mut ratings {
                    card.judgement = card.judgement.take().map(Judgement::in_one_sided_games);
                }
            }
            if one_sided_starter_score.is_none() && is_settled {
                one_sided_starter_score = tally.results_of_seat(0).score(Z95).map(|score| score.value);
            }
            let (teams, stat_values) = forced_deal_results(pool, &PoolGames::new(pool, tally, &sides[..1]));
            // Stored results may count the cards that were gained in play. Those come together in long games, which
            // would pass for combos.
            let is_dealt = pool.types.iter().any(|card_type| card_type.dealt > 0);
            pools.push(RatedPool {
                pool: pool.clone(),
                costs: fair_costs(pool, &ratings, judging.margin),
                pairs: if is_dealt {
                    synergy::pairs(pool, &games, pair_counts.iter().sum::<usize>() - own_pairs)
                } else {
                    Vec::new()
                },
                games,
                ratings,
                teams,
                stat_values,
            });
        }
        // This is how the first side's standing is judged too, so that the two verdicts never differ.
        let score = tally.estimate(Z95, |tally| ResultCounts::of(tally, MatchupSide::A).score(Z95));
        let evenness = score.filter(|_| pools.len() == 2).map(|score| {
            let edge = Interval::combine([(1.0, score.within_0_and_1()), (-1.0, Interval::exactly(0.5))]);
            judging.judge(edge, ResultCounts::of(tally, MatchupSide::A).decided(), tally.games, Z95)
        });
        let is_by_experts = spec.has_only_learned_players();
        let mut rated = Self {
            margin: judging.margin,
            pools,
            evenness,
            is_mirrored,
            one_sided_starter_score,
            table: spec.points[0].table,
            one_sided_team_score,
            is_by_experts,
        };
        for (list, tally) in &tally.opinions {
            let mut other = Self::new(rating, tally, spec);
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
        let of_cards =
            self.pools.iter_mut().flat_map(|pool| &mut pool.ratings).map(|rating| &mut rating.judgement);
        of_cards.chain([&mut self.evenness])
    }

    /// Whether a judgement shows an imbalance that the designer should act on, and not only a habit of one
    /// priority list.
    pub fn needs_fixing(&self, judgement: &Judgement) -> bool {
        judgement.verdict.is_unbalanced() && (self.is_by_experts || judgement.holds() == Some(Holds::Yes))
    }

    /// Whether the set has an expansion.
    pub fn has_new_cards(&self) -> bool {
        self.cards().any(|rated| rated.card.is_new)
    }

    /// The cards that need a fix, the farthest from the median first. A card whose effect is only an optional
    /// drawback is left out.
    pub fn cards_to_fix(&self) -> Vec<RatedCard<'_>> {
        let mut cards = self.worst_first();
        cards.retain(|rated| !rated.card.has_an_optional_drawback);
        cards.retain(|rated| {
            rated.rating.judgement.as_ref().is_some_and(|judgement| self.needs_fixing(judgement))
        });
        cards
    }

    /// Every card, pool by pool. A card that is in both pools comes twice.
    pub fn cards(&self) -> impl Iterator<Item = RatedCard<'_>> {
        self.pools.iter().flat_map(|rated| (0..rated.ratings.len()).map(|card| rated.card(card)))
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
        cards.sort_highest_first(|rated| rated.edge().abs());
        cards
    }
}

impl RatedPool {
    /// The card at this position in the pool.
    pub fn card(&self, number: usize) -> RatedCard<'_> {
        let pool = &self.pool;
        let card = &pool.cards[number];
        let rating = &self.ratings[number];
        RatedCard { pool, card, noun: pool.noun(number), rating, fair_cost: self.costs[number] }
    }

    /// The cards of one type, the best first.
    pub fn ranked(&self, of_type: usize) -> Vec<RatedCard<'_>> {
        let mut cards: Vec<_> = self.pool.cards_of_type(of_type).map(|card| self.card(card)).collect();
        cards.sort_highest_first(|rated| rated.edge());
        cards
    }
}

/// Each card's fair cost. Each type has its own scale, which is fitted to its baseline cards, so that an
/// expansion doesn't move it.
fn fair_costs(pool: &Pool, ratings: &[CardRating], margin: f64) -> Vec<Option<FairCost>> {
    let mut fair = vec![None; ratings.len()];
    for of_type in 0..pool.types.len() {
        let priced = pool
            .baseline_cards(of_type)
            .filter_map(|card| Some((pool.cards[card].cost?, ratings[card].edge()?.value)));
        let Some(scale) = CostScale::fit(&priced.collect::<Vec<_>>(), margin) else { continue };
        for card in pool.cards_of_type(of_type) {
            fair[card] = ratings[card].edge().map(|edge| FairCost {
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
fn forced_deal_results(
    pool: &Pool,
    games: &PoolGames,
) -> (Vec<ForcedDealResult<Vec<usize>>>, Vec<ForcedDealResult<String>>) {
    let (mut teams, mut stat_values) = (Vec::new(), Vec::new());
    for (forced_deal, played) in &games.deals.forced_deals {
        let score = |games: &PoolGames| games.deals.of_forced_deal(forced_deal).score(Z95);
        let gain = |games: &PoolGames| {
            Some(Interval::combine([(1.0, score(games)?), (-1.0, games.all.score(Z95)?)]))
        };
        match forced_deal {
            ForcedDeal::Team(cards) if cards.iter().all(|&card| card < pool.cards.len()) => {
                let figure = games.estimate(Z95, score).map(Interval::within_0_and_1);
                teams.push(ForcedDealResult { subject: cards.clone(), games: played.count(), figure });
            }
            ForcedDeal::Point(stat) if let Some(stat) = pool.stats.get(*stat) => {
                stat_values.push(ForcedDealResult {
                    subject: stat.clone(),
                    games: played.count(),
                    figure: games.estimate(Z95, gain),
                });
            }
            // Only a damaged file names a card or a stat that the pool lacks.
            _ => {}
        }
    }
    (teams, stat_values)
}
