//! Amber's rule values, and the [`Setup`] that deals each conflict of a matchup. Everything that doesn't
//! depend on chance is worked out once, when the setup is made.

use super::cards::{ATTACK_SUITS, CardSet, Fighter, MAX_COPIES, Pile, RANKS};
use super::conflict::Conflict;
use crate::game::{Move, MoveSet, Rng, Seat};

/// The values of Amber's keys under `[rules]`, which `docs/amber.md` explains.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The ranks that both decks pool and deal again, in ascending order and without repeats.
    pub shuffle: Vec<usize>,
    /// The opening range's suit, or `None` for a random one.
    pub opening: Option<usize>,
    pub unpaid_wound_is_fatal: bool,
    /// Whether several hearts may pay for one wound.
    pub combine_hearts: bool,
    /// Whether a defender who could answer may choose not to.
    pub may_decline: bool,
    /// Whether an attack may be in any suit, and not only in the last attack's suit or a neighbour of it.
    pub free_range: bool,
    /// Whether a pause returns the range to the opening one.
    pub pause_resets_range: bool,
    /// How many pauses each fighter may call by choice, or `None` for no limit.
    pub max_pauses: Option<u32>,
    pub max_rounds: u32,
}

/// A pile for each suit.
pub type Deck = [Pile; 4];

const LARGEST_POOL: usize = 2 * 4 * MAX_COPIES as usize;

/// Both decks' cards of one shuffled rank.
struct RankPool {
    cards: [Move; LARGEST_POOL],
    /// How many entries of `cards` are in use.
    size: usize,
    /// How many of the cards came from seat a, which is dealt as many back.
    given_by_a: usize,
}

/// Everything that the conflicts of one matchup share.
pub struct Setup {
    pub rules: Rules,
    /// The fighters before the deal, without the cards in the pools.
    fighters: [Fighter; 2],
    pools: Vec<RankPool>,
    /// The cards whose owner is left to chance.
    pub shuffled: CardSet,
    /// The cards that may follow an attack in each suit.
    pub reach_after: [CardSet; 4],
}

impl Setup {
    pub fn new(rules: &Rules, decks: [&Deck; 2]) -> Self {
        let mut fighters = [Fighter::default(); 2];
        let mut pools = Vec::new();
        let mut shuffled = CardSet::NONE;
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
                pools.push(RankPool { cards, size: pooled.len(), given_by_a: given[0].len() });
                shuffled |= kinds;
            } else {
                for seat in Seat::BOTH {
                    for &card in &given[seat] {
                        fighters[seat].deal(card);
                    }
                }
            }
        }
        let reach_after = std::array::from_fn(|suit: usize| {
            let allowed = (0..ATTACK_SUITS).filter(|next| rules.free_range || next.abs_diff(suit) <= 1);
            allowed.fold(CardSet::NONE, |reach, next| reach | CardSet::of_group(next))
        });
        Self { rules: rules.clone(), fighters, pools, shuffled, reach_after }
    }

    /// Deals the pooled ranks by a partial Fisher-Yates shuffle, and chooses the opening range.
    #[inline(always)]
    pub fn start(&self, first_player: Seat, rng: &mut Rng) -> Conflict {
        let mut fighters = self.fighters;
        for pool in &self.pools {
            let mut cards = pool.cards;
            for next in 0..pool.given_by_a {
                cards.swap(next, next + rng.below((pool.size - next) as u32) as usize);
                fighters[Seat::A].deal(cards[next]);
            }
            for &card in &cards[pool.given_by_a..pool.size] {
                fighters[Seat::B].deal(card);
            }
        }
        let opening = self.rules.opening.unwrap_or_else(|| rng.below(ATTACK_SUITS as u32) as usize);
        Conflict::new(fighters, first_player, opening, self.rules.max_pauses.unwrap_or(u32::MAX))
    }
}
