//! One side's cards in a game: which sits in each slot, and which can still be played.

use std::ops::Index;

use super::cards::{Card, TIMINGS, Timing};
use super::sets::{SLOTS, Slot, Slots, TEAM};

#[derive(Clone, Debug, Default)]
pub struct Holding {
    /// Positions in the side's list of cards.
    cards: [u32; SLOTS],
    /// Cards still in hand, and abilities not yet used this turn.
    unspent: Slots,
    /// What can be played at each [`Timing`].
    timed: [Slots; TIMINGS],
    /// How often each ability has been used, where that is limited.
    uses: [u16; TEAM],
    /// The slots in which a card has been played or an ability used, before any draw filled them again.
    played: Slots,
    refilled: Slots,
    /// Boxed, so that a side that never draws is quick to copy.
    draws: Option<Box<Draws>>,
}

#[derive(Clone, Debug, Default)]
struct Draws {
    /// The Advantages that have left the hand. Everyone has seen them.
    spent: Vec<u32>,
    /// What the refilled slots held at the start.
    first_in: Vec<(Slot, u32)>,
}

impl Index<Slot> for Holding {
    type Output = u32;

    fn index(&self, slot: Slot) -> &u32 {
        &self.cards[slot.number()]
    }
}

impl Holding {
    /// The slot must be vacant.
    pub fn put(&mut self, slot: Slot, number: u32, card: &Card) {
        self.cards[slot.number()] = number;
        self.unspent |= Slots::only(slot);
        self.timed[card.timing as usize] |= Slots::only(slot).when(card.is_playable());
    }

    pub fn vacate(&mut self, slots: Slots) {
        self.unspent &= !slots;
        self.timed.iter_mut().for_each(|timed| *timed &= !slots);
    }

    /// Makes room for a drawn card, unless the hand is full.
    pub fn slot_to_refill(&mut self) -> Option<Slot> {
        let slot = (Slots::HAND & !self.unspent).iter().next()?;
        if !self.refilled.contains(slot) {
            let dealt = self[slot];
            self.draws.get_or_insert_default().first_in.push((slot, dealt));
            self.refilled |= Slots::only(slot);
        }
        self.vacate(Slots::only(slot));
        Some(slot)
    }

    pub fn hand(&self) -> Slots {
        self.unspent & Slots::HAND
    }

    pub fn unspent(&self) -> Slots {
        self.unspent
    }

    pub fn waiting_for(&self, timing: Timing) -> Slots {
        self.timed[timing as usize] & self.unspent
    }

    /// The Combatants with an ability that has uses left.
    pub fn abilities(&self) -> Slots {
        self.timed.iter().fold(Slots::NONE, |all, &timed| all | timed) & Slots::TEAM
    }

    pub fn may_yet_play(&self) -> bool {
        !(self.hand() | self.abilities()).is_empty()
    }

    pub fn ready_abilities(&mut self) {
        self.unspent |= Slots::TEAM;
    }

    pub fn play(&mut self, slot: Slot, card: &Card) {
        self.spend(slot);
        self.played |= Slots::only(slot) & !self.refilled;
        if let Some(most) = card.effect.uses {
            let uses = &mut self.uses[slot.number() % TEAM];
            *uses += 1;
            self.timed[card.timing as usize] &= !Slots::only(slot).when(*uses == most);
        }
    }

    pub fn spend(&mut self, slot: Slot) {
        self.unspent &= !Slots::only(slot);
        if let Some(draws) = self.draws.as_mut().filter(|_| !slot.is_combatant()) {
            draws.spent.push(self.cards[slot.number()]);
        }
    }

    /// From now on it keeps what a draw must know.
    pub fn prepare_to_draw(&mut self) {
        self.draws.get_or_insert_default();
    }

    /// The Advantages that are in the hand or have left it.
    pub fn out_of_the_pile(&self) -> Vec<u32> {
        let spent = self.draws.iter().flat_map(|draws| &draws.spent).copied();
        self.hand().iter().map(|slot| self[slot]).chain(spent).collect()
    }

    /// The card that a slot was dealt, and whether it was played or its ability used.
    pub fn as_dealt(&self, slot: Slot) -> (u32, bool) {
        let first =
            self.draws.as_ref().and_then(|it| it.first_in.iter().find(|(refilled, _)| *refilled == slot));
        (first.map_or(self[slot], |(_, card)| *card), self.played.contains(slot))
    }
}
