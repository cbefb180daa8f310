//! What Amber strategies can know.

use super::cards::{ATTACK_SUITS, CardSet, HEARTS, MOST_COPIES, RANKS, SUITS};
use super::conflict::Conflict;
use super::setup::Rules;
use crate::game::{FactEntry, Meaning, Move, MoveSet, Reading, Seat, Varies};
use crate::input::limits;

/// Flat, so that reading a fact is one jump. `theirs` tells whose cards are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Range,
    Attack,
    Round,
    Deadlocked,
    /// Of the ready cards in `suit`, or else in the suit of the move under test.
    SuitCount {
        theirs: bool,
        suit: Option<u8>,
    },
    SuitTotal {
        theirs: bool,
        suit: Option<u8>,
    },
    SuitHigh {
        theirs: bool,
        suit: Option<u8>,
    },
    SuitLow {
        theirs: bool,
        suit: Option<u8>,
    },
    /// Of the three attack suits together, ready or in the pocket.
    Count {
        theirs: bool,
        pocket: bool,
    },
    Total {
        theirs: bool,
        pocket: bool,
    },
    High {
        theirs: bool,
        pocket: bool,
    },
    Low {
        theirs: bool,
        pocket: bool,
    },
}

impl Fact {
    #[inline(always)]
    pub fn read(self, rules: &Rules, state: &Conflict, seat: Seat, tested: Move) -> i64 {
        let fighter = |theirs: bool| &state.fighters[seat.or_other(theirs)];
        let meant = |suit: Option<u8>| suit.map_or(tested.group(), usize::from) % SUITS.len();
        let suit_set = |theirs, suit| fighter(theirs).ready & CardSet::of_group(meant(suit));
        let set =
            |theirs, pocket| if pocket { fighter(theirs).pocket } else { fighter(theirs).ready & !HEARTS };
        let piles = |theirs, pocket| {
            let fighter = fighter(theirs);
            (0..ATTACK_SUITS)
                .map(move |suit| if pocket { fighter.pocket_pile(suit) } else { fighter.ready_piles[suit] })
        };
        match self {
            Self::Range => state.range.into(),
            Self::Attack => state.attack.into(),
            Self::Round => state.round.into(),
            Self::Deadlocked => state.is_deadlocked(rules).into(),
            Self::SuitCount { theirs, suit } => fighter(theirs).ready_piles[meant(suit)].count().into(),
            Self::SuitTotal { theirs, suit } => fighter(theirs).ready_piles[meant(suit)].total().into(),
            Self::SuitHigh { theirs, suit } => suit_set(theirs, suit).last().index() as i64,
            Self::SuitLow { theirs, suit } => suit_set(theirs, suit).first().index() as i64,
            Self::Count { theirs, pocket } => piles(theirs, pocket).map(|pile| i64::from(pile.count())).sum(),
            Self::Total { theirs, pocket } => piles(theirs, pocket).map(|pile| i64::from(pile.total())).sum(),
            Self::High { theirs, pocket } => set(theirs, pocket).last().index() as i64,
            Self::Low { theirs, pocket } => set(theirs, pocket).first().index() as i64,
        }
    }
}

pub fn all() -> Vec<FactEntry<Fact>> {
    let entry = |name: &str, meaning| FactEntry {
        name: name.to_owned(),
        meaning,
        is_condition: false,
        decisions: u8::MAX,
    };
    let read =
        |fact, varies, most: i64| Meaning::Read(Reading { fact, varies, range: 0..=most, digest_bits: 0 });
    let top_rank = *RANKS.end() as i64;
    let mut entries = vec![
        entry("card", Meaning::Index),
        entry("suit", Meaning::Group),
        entry("range", read(Fact::Range, Varies::Never, 2)),
        entry("attack", read(Fact::Attack, Varies::Never, top_rank)),
        entry("round", read(Fact::Round, Varies::Never, limits::LENGTH)),
        FactEntry { is_condition: true, ..entry("deadlocked", read(Fact::Deadlocked, Varies::Never, 1)) },
    ];
    entries.extend((0..ATTACK_SUITS).map(|suit| entry(SUITS[suit], Meaning::Constant(suit as i64))));

    let most_in_a_suit = 2 * i64::from(MOST_COPIES) * RANKS.count() as i64;
    for (owner, theirs) in [("my", false), ("their", true)] {
        let mut add_pile = |pile: &str, varies, most_cards: i64, facts: [Fact; 4]| {
            let measures = [
                ("count", most_cards),
                ("total", most_cards * top_rank),
                ("high", top_rank),
                ("low", top_rank),
            ];
            for ((measure, most), fact) in measures.into_iter().zip(facts) {
                entries.push(entry(&format!("{owner}.{pile}.{measure}"), read(fact, varies, most)));
            }
        };
        for (pile, suit) in SUITS.into_iter().zip((0..).map(Some)).chain([("suit", None)]) {
            let facts = [
                Fact::SuitCount { theirs, suit },
                Fact::SuitTotal { theirs, suit },
                Fact::SuitHigh { theirs, suit },
                Fact::SuitLow { theirs, suit },
            ];
            add_pile(
                pile,
                if suit.is_some() { Varies::Never } else { Varies::ByGroup },
                most_in_a_suit,
                facts,
            );
        }
        for (pile, pocket) in [("ready", false), ("pocket", true)] {
            let facts = [
                Fact::Count { theirs, pocket },
                Fact::Total { theirs, pocket },
                Fact::High { theirs, pocket },
                Fact::Low { theirs, pocket },
            ];
            add_pile(pile, Varies::Never, 3 * most_in_a_suit, facts);
        }
    }
    entries
}
