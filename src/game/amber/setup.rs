//! The rule keys in force, and the deal that starts a conflict.

use super::cards::{ATTACK_SUITS, CardSet, Fighter, MOST_COPIES, Pile, RANKS};
use super::conflict::Conflict;
use crate::game::{Move, MoveSet, Rng, Seat};

#[derive(Clone, Debug)]
pub struct Rules {
    /// Ascending, each once.
    pub shuffle: Vec<usize>,
    /// The opening range's suit, or `None` for a random one.
    pub opening: Option<usize>,
    pub unpaid_wound_is_fatal: bool,
    pub combine_hearts: bool,
    pub may_decline: bool,
    pub free_range: bool,
    pub pause_resets_range: bool,
    pub max_pauses: Option<u32>,
    pub max_rounds: u32,
}

pub type Deck = [Pile; 4];

const LARGEST_POOL: usize = 2 * 4 * MOST_COPIES as usize;

/// Both decks' cards of one shuffled rank.
struct SharedRank {
    cards: [Move; LARGEST_POOL],
    size: usize,
    given_by_a: usize,
}

pub struct Setup {
    pub rules: Rules,
    /// The fighters before the deal, without the cards in the pools.
    fighters: [Fighter; 2],
    pools: Vec<SharedRank>,
    /// The cards whose owner is left to chance.
    pub shuffled: CardSet,
    /// The cards that may follow an attack in each suit.
    pub reach_after: [CardSet; 4],
}

impl Setup {
    pub fn new(rules: &Rules, decks: [&Deck; 2]) -> Self {
        let mut fighters = [Fighter::default(); 2];
        let (mut pools, mut shuffled) = (Vec::new(), CardSet::NONE);
        for rank in RANKS {
            let given = decks.map(|deck| {
                let copies = |suit: usize| {
                    std::iter::repeat_n(Move::new(rank, suit), deck[suit].copies(rank) as usize)
                };
                (0..4).flat_map(copies).collect::<Vec<_>>()
            });
            let pooled = given.concat();
            let kinds = pooled.iter().fold(CardSet::NONE, |kinds, &card| kinds | CardSet::only(card));
            if rules.shuffle.contains(&rank)
                && kinds.has_several()
                && given.iter().all(|cards| !cards.is_empty())
            {
                let cards = std::array::from_fn(|position| pooled[position % pooled.len()]);
                pools.push(SharedRank { cards, size: pooled.len(), given_by_a: given[0].len() });
                shuffled |= kinds;
            } else {
                Seat::BOTH
                    .into_iter()
                    .for_each(|seat| given[seat].iter().for_each(|&card| fighters[seat].deal(card)));
            }
        }
        let reach_after = std::array::from_fn(|suit: usize| {
            let allowed = (0..ATTACK_SUITS).filter(|next| rules.free_range || next.abs_diff(suit) <= 1);
            allowed.fold(CardSet::NONE, |reach, next| reach | CardSet::of_group(next))
        });
        Self { rules: rules.clone(), fighters, pools, shuffled, reach_after }
    }

    #[inline(always)]
    pub fn start(&self, starter: Seat, rng: &mut Rng) -> Conflict {
        let mut fighters = self.fighters;
        for pool in &self.pools {
            let mut cards = pool.cards;
            for next in 0..pool.given_by_a {
                cards.swap(next, next + rng.below((pool.size - next) as u32) as usize);
                fighters[Seat::A].deal(cards[next]);
            }
            cards[pool.given_by_a..pool.size].iter().for_each(|&card| fighters[Seat::B].deal(card));
        }
        let opening = self.rules.opening.unwrap_or_else(|| rng.below(ATTACK_SUITS as u32) as usize);
        Conflict::new(fighters, starter, opening, self.rules.max_pauses.unwrap_or(u32::MAX))
    }
}
