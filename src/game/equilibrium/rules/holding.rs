//! One side's cards during a game: which card sits in each slot, and which can still be played. Sets of slots
//! are kept as bits, so `plays.rs` finds the legal plays without reading every card.

use std::ops::Index;

use smallvec::SmallVec;

use crate::game::equilibrium::cards::{Card, Timing, WINDOW_COUNT};
use crate::game::equilibrium::table::sets::{MAX_HAND_SIZE, SLOTS, Slot, Slots, TEAM};

/// One side's team, hand and abilities. Indexing it by a [`Slot`] gives the number of the card there.
#[derive(Clone, Debug, Default)]
pub struct Holding {
    /// The number of the card in each slot, as the side's `SideSetup` counts them.
    cards: [u32; SLOTS],
    /// The cards still in hand, and the abilities not yet used this turn.
    unspent: Slots,
    /// For each [`Timing::window`], the slots whose card is played in it.
    by_window: [Slots; WINDOW_COUNT],
    /// The abilities with `must`.
    forced: Slots,
    /// The abilities whose trigger is played in another trigger's window, such as `hurt`.
    sharing: Slots,
    /// How often each first and each second ability has been used. Only those with a limit are counted.
    uses: [[u16; TEAM]; 2],
    /// The slots whose dealt card was played, or whose Combatant used an ability.
    played: Slots,
    /// The slots that a draw has filled.
    refilled: Slots,
    /// The slots whose card has been played or discarded, and has not been replaced.
    spent: Slots,
    /// The spent cards whose slots a draw has reused, each with that slot, the earliest first.
    replaced: Vec<(Slot, u32)>,
}

impl Index<Slot> for Holding {
    type Output = u32;

    fn index(&self, slot: Slot) -> &u32 {
        &self.cards[slot.number()]
    }
}

impl Holding {
    /// Puts a card into a slot, which must be vacant.
    pub fn put(&mut self, slot: Slot, number: u32, card: &Card) {
        self.cards[slot.number()] = number;
        self.unspent |= Slots::only(slot);
        self.by_window[card.timing.window() as usize] |= Slots::only(slot).when(card.is_playable());
    }

    pub fn put_ability(&mut self, slot: Slot, number: u32, card: &Card) {
        self.put(slot, number, card);
        self.forced |= Slots::only(slot).when(card.effect.must);
        self.sharing |= Slots::only(slot).when(card.timing.shares_a_window());
    }

    /// Records that the side has a house rule, so that the rule's window opens.
    pub fn add_house_rule(&mut self, rule: &Card) {
        self.unspent |= Slots::only(Slot::HOUSE);
        self.by_window[rule.timing as usize] |= Slots::only(Slot::HOUSE).when(rule.is_playable());
    }

    /// Empties these slots. A Combatant's second ability goes with it.
    pub fn vacate(&mut self, slots: Slots) {
        let kept = !slots.with_second_abilities();
        let sets = [&mut self.unspent, &mut self.spent, &mut self.forced, &mut self.sharing];
        for set in sets.into_iter().chain(&mut self.by_window) {
            *set &= kept;
        }
    }

    /// Frees the first hand slot without an unspent card, for a card that is drawn. Returns `None` if the
    /// hand is full.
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

    /// The unspent slots whose card is played at `timing`.
    pub fn unspent_for(&self, timing: Timing) -> Slots {
        self.by_window[timing as usize] & self.unspent
    }

    /// The abilities that have uses left in this game.
    pub fn abilities(&self) -> Slots {
        self.by_window.iter().fold(Slots::NONE, |all, &timed| all | timed) & Slots::ABILITIES
    }

    /// Whether a card is still in hand, or an ability has uses left.
    pub fn may_yet_play(&self) -> bool {
        !(self.hand() | self.abilities()).is_empty()
    }

    /// Makes every ability usable again, for a new turn.
    pub fn ready_abilities(&mut self) {
        self.unspent |= Slots::ABILITIES;
    }

    /// Records that the card in `slot` is played. An ability's last use takes it out of its window.
    pub fn play(&mut self, slot: Slot, card: &Card) {
        self.spend(slot);
        self.played |= Slots::only(slot.as_dealt()) & !self.refilled;
        if let Some(most) = card.effect.uses {
            let uses = &mut self.uses[usize::from(!slot.is_combatant())][slot.number() % TEAM];
            *uses += 1;
            self.by_window[card.timing.window() as usize] &= !Slots::only(slot).when(*uses == most);
        }
    }

    /// Marks a slot's card as played or discarded.
    pub fn spend(&mut self, slot: Slot) {
        self.unspent &= !Slots::only(slot);
        self.spent |= Slots::only(slot);
    }

    /// The numbers of the Advantages that can't be drawn any more: those in the hand, and those that have
    /// left it.
    pub fn dealt_or_drawn(&self) -> SmallVec<[u32; MAX_HAND_SIZE]> {
        let in_slots = ((self.unspent | self.spent) & Slots::HAND).iter().map(|slot| self[slot]);
        in_slots.chain(self.replaced.iter().map(|&(_, card)| card)).collect()
    }

    /// The card that a slot was dealt, and whether it was played or its ability used.
    pub fn as_dealt(&self, slot: Slot) -> (u32, bool) {
        let first = self.replaced.iter().find(|(refilled, _)| *refilled == slot);
        (first.map_or(self[slot], |&(_, card)| card), self.played.contains(slot))
    }
}
