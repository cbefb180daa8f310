//! The facts that Amber's strategies can read, such as `range` and `their.psyche.high`. [`all`] lists their
//! names, and [`Fact`] computes their values.

use super::Amber;
use super::cards::{ATTACK_SUITS, CardSet, Fighter, MAX_COPIES, Pile, RANKS, SUITS};
use super::conflict::Conflict;
use super::setup::Setup;
use crate::expression::{FactReference, Varies};
use crate::game::{FactEntry, FactMeaning, MAX_GROUPS, Move, MoveSet, Readable, Seat};
use crate::input::limits;

/// A number that can be read from a conflict. The enum is flat so that reading a fact takes one jump. Each
/// `bool` is true for the opponent's cards, and false for the player's own.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8, align(4))]
pub enum Fact {
    Range,
    Attack,
    Round,
    Deadlocked,
    /// This and the next three facts describe the ready cards in one suit, which may be [`TESTED_SUIT`].
    SuitCount(bool, u8),
    SuitTotal(bool, u8),
    SuitHigh(bool, u8),
    SuitLow(bool, u8),
    /// This and the next three facts describe one zone's cards in the three attack suits together.
    Count(bool, Zone),
    Total(bool, Zone),
    High(bool, Zone),
    Low(bool, Zone),
}

/// Where a fighter's attack cards lie: ready to play, or in the pocket after being played.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Ready,
    Pocket,
}

/// Stands for the suit of the move that is being tested.
const TESTED_SUIT: u8 = SUITS.len() as u8;

impl Readable<Amber> for Fact {
    #[inline(always)]
    fn value(self, setup: &Setup, state: &Conflict, seat: Seat, tested: Move) -> i64 {
        let fighter = |theirs: bool| &state.fighters[seat.other_if(theirs)];
        let resolve_suit =
            |suit| if suit == TESTED_SUIT { tested.group() } else { usize::from(suit) % SUITS.len() };
        match self {
            Self::Range => state.range.into(),
            Self::Attack => state.attack.into(),
            Self::Round => state.round.into(),
            Self::Deadlocked => state.is_deadlocked(&setup.rules).into(),
            Self::SuitCount(theirs, suit) => fighter(theirs).ready_piles[resolve_suit(suit)].count().into(),
            Self::SuitTotal(theirs, suit) => fighter(theirs).ready_piles[resolve_suit(suit)].total().into(),
            Self::SuitHigh(theirs, suit) => high(ready_in(fighter(theirs), resolve_suit(suit))),
            Self::SuitLow(theirs, suit) => low(ready_in(fighter(theirs), resolve_suit(suit))),
            Self::Count(theirs, zone) => zone.sum(fighter(theirs), Pile::count),
            Self::Total(theirs, zone) => zone.sum(fighter(theirs), Pile::total),
            Self::High(theirs, zone) => high(zone.cards(fighter(theirs))),
            Self::Low(theirs, zone) => low(zone.cards(fighter(theirs))),
        }
    }

    #[inline(always)]
    fn by_group(self, setup: &Setup, state: &Conflict, seat: Seat) -> [i64; MAX_GROUPS] {
        fn for_attack_suits(read: impl Fn(usize) -> i64) -> [i64; MAX_GROUPS] {
            [read(0), read(1), read(2), 0]
        }
        let fighter = |theirs: bool| &state.fighters[seat.other_if(theirs)];
        match self {
            Self::SuitCount(theirs, TESTED_SUIT) => {
                for_attack_suits(|suit| fighter(theirs).ready_piles[suit].count().into())
            }
            Self::SuitTotal(theirs, TESTED_SUIT) => {
                for_attack_suits(|suit| fighter(theirs).ready_piles[suit].total().into())
            }
            Self::SuitHigh(theirs, TESTED_SUIT) => {
                for_attack_suits(|suit| high(ready_in(fighter(theirs), suit)))
            }
            Self::SuitLow(theirs, TESTED_SUIT) => {
                for_attack_suits(|suit| low(ready_in(fighter(theirs), suit)))
            }
            _ => [self.value(setup, state, seat, Move::word(0)); MAX_GROUPS],
        }
    }
}

impl Zone {
    fn cards(self, fighter: &Fighter) -> CardSet {
        if self == Self::Pocket { fighter.pocket } else { fighter.ready & !fighter.hearts() }
    }

    /// Adds up a measure of the zone's piles over the three attack suits.
    fn sum(self, fighter: &Fighter, measure: impl Fn(Pile) -> u32) -> i64 {
        let sum = |piles: &[Pile; 4]| i64::from(measure(piles[0]) + measure(piles[1]) + measure(piles[2]));
        let ready = sum(&fighter.ready_piles);
        if self == Self::Pocket { sum(&fighter.owned_piles) - ready } else { ready }
    }
}

fn ready_in(fighter: &Fighter, suit: usize) -> CardSet {
    fighter.ready & CardSet::of_group(suit)
}

/// The highest rank among the cards, or 0 if there are none.
fn high(cards: CardSet) -> i64 {
    cards.last().index() as i64
}

/// The lowest rank among the cards, or 0 if there are none.
fn low(cards: CardSet) -> i64 {
    cards.first().index() as i64
}

/// Every name that Amber's priority lists may use.
pub fn all() -> Vec<FactEntry<Fact>> {
    let entry = |name: &str, meaning| FactEntry {
        name: name.to_owned(),
        meaning,
        is_condition: false,
        decisions: u32::MAX,
    };
    let read = |fact, varies, most: i64| FactMeaning::Read(FactReference { fact, varies, range: 0..=most });
    let top_rank = *RANKS.end() as i64;
    let mut entries = vec![
        entry("card", FactMeaning::Index),
        entry("suit", FactMeaning::Group),
        entry("range", read(Fact::Range, Varies::Never, 2)),
        entry("attack", read(Fact::Attack, Varies::Never, top_rank)),
        entry("round", read(Fact::Round, Varies::Never, limits::GAME_LENGTH)),
        FactEntry { is_condition: true, ..entry("deadlocked", read(Fact::Deadlocked, Varies::Never, 1)) },
    ];
    entries.extend((0..ATTACK_SUITS).map(|suit| entry(SUITS[suit], FactMeaning::Constant(suit as i64))));

    let most_in_a_suit = 2 * i64::from(MAX_COPIES) * RANKS.count() as i64;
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
        for (pile, suit) in SUITS.into_iter().chain(["suit"]).zip(0..) {
            let facts = [Fact::SuitCount, Fact::SuitTotal, Fact::SuitHigh, Fact::SuitLow];
            let varies = if suit == TESTED_SUIT { Varies::ByGroup } else { Varies::Never };
            add_pile(pile, varies, most_in_a_suit, facts.map(|fact| fact(theirs, suit)));
        }
        for (pile, zone) in [("ready", Zone::Ready), ("pocket", Zone::Pocket)] {
            let facts = [Fact::Count, Fact::Total, Fact::High, Fact::Low];
            add_pile(pile, Varies::Never, 3 * most_in_a_suit, facts.map(|fact| fact(theirs, zone)));
        }
    }
    entries
}
