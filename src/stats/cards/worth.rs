//! What each card of a pool is worth, and how that stands next to the others of its type.

use crate::game::set::{Pool, PoolCard};
use crate::stats::{Interval, Judgement, Judging, PoolGames, Verdict};

#[derive(Clone, Debug)]
pub struct Worth {
    /// Those in which it was dealt.
    pub games: u64,
    /// The score with it, less the score without. `None` where it was always dealt, or never.
    pub worth: Option<Interval>,
    /// Of its worth less the median of its type.
    pub judgement: Option<Judgement>,
    /// `None` for a card that has nothing to play.
    pub play_rate: Option<f64>,
}

impl Worth {
    pub fn edge(&self) -> Option<Interval> {
        self.judgement.as_ref().map(|it| it.edge)
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.as_ref().map_or(Verdict::Unclear, |it| it.verdict)
    }
}

/// One for each of the pool's cards.
pub fn worths(pool: &Pool, games: &PoolGames, judging: Judging, z: f64) -> Vec<Worth> {
    let of_all = lifts_and_edges(pool, games, z);
    let by_player: Vec<_> = games.by_player.iter().map(|own| lifts_and_edges(pool, own, z)).collect();
    let judge = |(number, card): (usize, &PoolCard)| {
        let [worth, edge] = [0, 1].map(|figure| {
            let values: Vec<f64> =
                by_player.iter().filter_map(|own| Some(own[number]?[figure].value)).collect();
            Some(of_all[number]?[figure].with_spread(&values, z))
        });
        let dealt = games.cards[number].dealt();
        let used = games.deals.used.get(&(number as u32)).copied().unwrap_or(0);
        Worth {
            games: dealt.count(),
            worth,
            judgement: edge.map(|edge| judging.judge(edge, dealt.decided(), dealt.count(), z)),
            play_rate: (card.is_playable && dealt.count() > 0).then(|| used as f64 / dealt.count() as f64),
        }
    };
    pool.cards.iter().enumerate().map(judge).collect()
}

fn lifts_and_edges(pool: &Pool, games: &PoolGames, z: f64) -> Vec<Option<[Interval; 2]>> {
    let lift = |card: usize| games.by_copies(card).lift(z);
    let mut figures = vec![None; pool.cards.len()];
    for of_type in 0..pool.types.len() {
        let makers: Vec<Interval> = pool.par_makers(of_type).filter_map(lift).collect();
        let Some(par) = Interval::median(&makers) else { continue };
        for card in pool.of_type(of_type) {
            figures[card] = lift(card).map(|lift| [lift, lift.less(par)]);
        }
    }
    figures
}
