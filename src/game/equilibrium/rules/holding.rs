//! One side's cards in a game: which sits in each slot, and which can still be played.

use std::ops::Index;

use smallvec::SmallVec;

use crate::game::equilibrium::cards::{Card, Timing, WINDOWS};
use crate::game::equilibrium::table::sets::{LARGEST_HAND, SLOTS, Slot, Slots, TEAM};

#[derive(Clone, Debug, Default)]
pub struct Holding {
    /// Positions in the side's list of cards.
    cards: [u32; SLOTS],
    /// Cards still in hand, and abilities not yet used this turn.
    unspent: Slots,
    /// What can be played in each [`Timing::window`].
    timed: [Slots; WINDOWS],
    /// The abilities with `must`, and those whose trigger shares another's window.
    forced: Slots,
    sharing: Slots,
    /// How often each ability has been used, where that is limited.
    uses: [[u16; TEAM]; 2],
    /// The slots in which a card has been played or an ability used, before any draw filled them again.
    played: Slots,
    refilled: Slots,
    /// The slots whose card has been played or discarded, and still lies there.
    spent: Slots,
    /// The spent cards that a draw has taken the place of, the earliest first.
    replaced: Vec<(Slot, u32)>,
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
        self.timed[card.timing.window() as usize] |= Slots::only(slot).when(card.is_playable());
    }

    pub fn put_ability(&mut self, slot: Slot, number: u32, card: &Card) {
        self.put(slot, number, card);
        self.forced |= Slots::only(slot).when(card.effect.must);
        self.sharing |= Slots::only(slot).when(card.timing.shares_a_window());
    }

    /// So that its window opens.
    pub fn note_house_rule(&mut self, rule: &Card) {
        self.unspent |= Slots::only(Slot::HOUSE);
        self.timed[rule.timing as usize] |= Slots::only(Slot::HOUSE).when(rule.is_playable());
    }

    /// A Combatant takes its second ability with it.
    pub fn vacate(&mut self, slots: Slots) {
        let kept = !slots.with_second_abilities();
        let sets = [&mut self.unspent, &mut self.spent, &mut self.forced, &mut self.sharing];
        sets.into_iter().for_each(|set| *set &= kept);
        self.timed.iter_mut().for_each(|timed| *timed &= kept);
    }

    /// Makes room for a drawn card, unless the hand is full.
    pub fn slot_to_refill(&mut self) -> Option<Slot> {
        let slot = (Slots::HAND & !self.unspent).iter().next()?;
        if self.spent.contains(slot) {
            self.replaced.push((slot, self[slot]));
        }
        self.refilled |= Slots::only(slot);
        self.vacate(Slots::only(slot));
        Some(slot)
    }

    pub fn hand(&self) -> Slots {
        self.unspent & Slots::HAND
    }

    /// The slots of the cards in hand that were drawn, and not dealt.
    pub fn drawn(&self) -> Slots {
        self.hand() & self.refilled
    }

    pub fn unspent(&self) -> Slots {
        self.unspent
    }

    pub fn forced(&self) -> Slots {
        self.forced
    }

    pub fn sharing_a_window(&self) -> Slots {
        self.sharing
    }

    pub fn waiting_for(&self, timing: Timing) -> Slots {
        self.timed[timing as usize] & self.unspent
    }

    /// Those that have uses left.
    pub fn abilities(&self) -> Slots {
        self.timed.iter().fold(Slots::NONE, |all, &timed| all | timed) & Slots::ABILITIES
    }

    pub fn may_yet_play(&self) -> bool {
        !(self.hand() | self.abilities()).is_empty()
    }

    pub fn ready_abilities(&mut self) {
        self.unspent |= Slots::ABILITIES;
    }

    pub fn play(&mut self, slot: Slot, card: &Card) {
        self.spend(slot);
        self.played |= Slots::only(slot.as_dealt()) & !self.refilled;
        if let Some(most) = card.effect.uses {
            let uses = &mut self.uses[usize::from(!slot.is_combatant())][slot.number() % TEAM];
            *uses += 1;
            self.timed[card.timing.window() as usize] &= !Slots::only(slot).when(*uses == most);
        }
    }

    pub fn spend(&mut self, slot: Slot) {
        self.unspent &= !Slots::only(slot);
        self.spent |= Slots::only(slot);
    }

    /// The Advantages that are in the hand or have left it.
    pub fn out_of_the_pile(&self) -> SmallVec<[u32; LARGEST_HAND]> {
        let in_slots = ((self.unspent | self.spent) & Slots::HAND).iter().map(|slot| self[slot]);
        in_slots.chain(self.replaced.iter().map(|&(_, card)| card)).collect()
    }

    /// The card that a slot was dealt, and whether it was played or its ability used.
    pub fn as_dealt(&self, slot: Slot) -> (u32, bool) {
        let first = self.replaced.iter().find(|(refilled, _)| *refilled == slot);
        (first.map_or(self[slot], |&(_, card)| card), self.played.contains(slot))
    }
}
