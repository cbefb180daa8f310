//! Rates each card of a pool for `rate`. A card's *worth* is the score that a side gains by being dealt it,
//! and its *edge* is that worth minus the median worth of its type. The verdict is on the edge.

use crate::game::set::{Pool, PoolCard};
use crate::stats::{Interval, Judgement, PoolGames, Verdict, VerdictThresholds};

/// The rating of one card in one pool.
#[derive(Clone, Debug)]
pub struct CardRating {
    /// The number of games in which the card was dealt.
    pub games: u64,
    /// The side's win rate when it is dealt a given copy of the card. `None` where the card was never dealt.
    pub score_dealt: Option<f64>,
    /// The score with the card minus the score without it. `None` where the card was always dealt, or never.
    pub worth: Option<Interval>,
    /// The verdict on the card's edge. `None` where the card has no worth, or its type no median.
    pub judgement: Option<Judgement>,
    /// The share of the card's games in which it was played. `None` for a card that has nothing to play, or
    /// was never dealt.
    pub play_rate: Option<f64>,
}

impl CardRating {
    pub fn edge(&self) -> Option<Interval> {
        self.judgement.as_ref().map(|it| it.edge)
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.as_ref().map_or(Verdict::Unclear, |it| it.verdict)
    }
}

/// Rates each of the pool's cards, in the pool's order.
pub fn rate_cards(pool: &Pool, games: &PoolGames, judging: VerdictThresholds, z: f64) -> Vec<CardRating> {
    let overall = lifts_and_edges(pool, games, z);
    let by_player: Vec<_> = games.by_player.iter().map(|own| lifts_and_edges(pool, own, z)).collect();
    let judge = |(number, card): (usize, &PoolCard)| {
        let [worth, edge] = [0, 1].map(|figure| {
            let values: Vec<f64> =
                by_player.iter().filter_map(|own| Some(own[number]?[figure].value)).collect();
            Some(overall[number]?[figure].with_spread(&values, z))
        });
        let dealt = games.cards[number].dealt;
        let used = games.deals.used.get(&(number as u32)).copied().unwrap_or(0);
        CardRating {
            games: dealt.count(),
            score_dealt: games.by_copies(number).scores()[0],
            worth,
            judgement: edge.map(|edge| judging.judge(edge, dealt.decided(), dealt.count(), z)),
            play_rate: (card.is_playable && dealt.count() > 0).then(|| used as f64 / dealt.count() as f64),
        }
    };
    pool.cards.iter().enumerate().map(judge).collect()
}

/// Each card's worth and edge, with sampling noise alone; `None` for a card that can't be rated.
fn lifts_and_edges(pool: &Pool, games: &PoolGames, z: f64) -> Vec<Option<[Interval; 2]>> {
    let lift = |card: usize| games.by_copies(card).lift(z);
    let mut figures = vec![None; pool.cards.len()];
    for of_type in 0..pool.types.len() {
        let baseline_lifts: Vec<Interval> = pool.baseline_cards(of_type).filter_map(lift).collect();
        let Some(par) = Interval::median(&baseline_lifts) else { continue };
        for card in pool.cards_of_type(of_type) {
            figures[card] = lift(card).map(|lift| [lift, lift.minus(par)]);
        }
    }
    figures
}
