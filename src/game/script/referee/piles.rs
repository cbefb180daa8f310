//! The referee's calls that move cards: `draw`, `move`, `create` and `shuffle`.
//!
//! Each changes the script's Lua tables and the position together. It first makes sure that the position is
//! up to date for the piles in question, since what a seat learns from a move depends on where the card
//! really was.

use super::arguments::{FIRST, List, SECOND, THIRD};
use super::tables::whole;
use super::{CallResult, Referee};
use crate::error::{Error, ErrorKind};
use crate::game::script::sandbox::raw::{Operand, Peek, Stack};
use crate::game::script::table::event::Event;
use crate::game::script::table::position::Arrival;
use crate::input::limits;
use crate::wording::thousands;

impl Referee<'_> {
    /// Shuffles any list, by the Fisher-Yates method.
    pub(super) fn shuffle(&mut self, stack: &Stack) -> CallResult<()> {
        let list = self.list(stack, "shuffle", FIRST)?;
        self.settle_arrivals(stack)?;
        let mut cards: Vec<Option<usize>> = match list.pile.filter(|_| self.can_trust_the_position()) {
            Some(pile) => self.state.position.piles[pile].iter().copied().map(Some).collect(),
            None => {
                let mut items = Vec::new();
                stack.read_items(FIRST, &mut items);
                items.into_iter().map(|item| self.tables.card_of(item)).collect()
            }
        };
        self.tables.sandbox.meter.count_actions(cards.len().max(1))?;
        // Whatever the script did to the order is about to be undone, so it can't have given anything away.
        self.state.position.forget_places(cards.iter().flatten().copied());
        let [list] = self.up_to_date(stack, [list])?;
        match list.pile {
            Some(pile) if !self.state.position.piles[pile].iter().eq(cards.iter().flatten()) => {
                self.read_piles(stack)?
            }
            Some(_) => {}
            None => self.note_roll(stack)?,
        }
        let mut swaps = Vec::with_capacity(cards.len());
        for last in (1..cards.len()).rev() {
            let other = self.random_below(last as u32 + 1) as usize;
            cards.swap(last, other);
            swaps.push([last + 1, other + 1]);
        }
        let is_in_this_pile = |pair: &[usize; 2]| pair.iter().all(|&card| cards.contains(&Some(card)));
        if let Some(pair) = self.state.swap.take_if(|pair| list.pile.is_some() && is_in_this_pile(pair)) {
            self.swap_in_the_shuffle(pair, &mut cards, &mut swaps);
        }
        stack.swap(FIRST, &swaps);
        self.note_change(list);
        self.state.position.note_shuffle(list.pile, cards.into_iter().flatten());
        Ok(())
    }

    /// Makes two cards change places in the shuffle that has just been worked out. Rewrites `swaps` and the game's
    /// record as if chance had given the new order, so that the game can be replayed like any other.
    #[cold]
    fn swap_in_the_shuffle(
        &mut self,
        pair: [usize; 2],
        shuffled: &mut [Option<usize>],
        swaps: &mut [[usize; 2]],
    ) {
        let mut cards = shuffled.to_vec();
        for &[last, other] in swaps.iter().rev() {
            cards.swap(last - 1, other - 1);
        }
        let place_in =
            |cards: &[Option<usize>], card| cards.iter().position(|&it| it == card).unwrap_or_default();
        let [first, second] = pair.map(|card| place_in(shuffled, Some(card)));
        shuffled.swap(first, second);
        let steps = &mut self.state.record[self.steps - swaps.len()..];
        for ([last, other], step) in swaps.iter_mut().zip(steps) {
            let place = place_in(&cards, shuffled[*last - 1]);
            cards.swap(*last - 1, place);
            (*other, *step) = (place + 1, place as u32);
        }
    }

    pub(super) fn draw(&mut self, stack: &Stack) -> CallResult {
        let lists = [self.list(stack, "draw", FIRST)?, self.list_of_cards(stack, "draw", SECOND)?];
        let count = stack.peek(THIRD);
        let wanted = if count == Peek::Nil { Some(1) } else { whole(count) };
        let wanted = wanted.ok_or_else(|| {
            self.wrong_argument(stack, "draw", THIRD, "a number of cards, as in draw(deck, hand, 2)")
        })?;
        let [from, to] = self.up_to_date(stack, lists)?;
        let drawn = stack.len(FIRST).min(wanted.max(0) as usize);
        self.tables.sandbox.meter.count_actions(drawn.max(1))?;
        let mut cards = std::mem::take(&mut self.cards);
        cards.clear();
        match from.pile.filter(|_| self.can_trust_the_position()) {
            Some(pile) => cards.extend(self.state.position.piles[pile].iter().take(drawn)),
            None => {
                let tops = (1..=drawn as i64).map(|place| Operand::Item(FIRST, place));
                cards.extend(tops.clone().map_while(|top| self.tables.card_of(stack.peek(top))));
                let is_expected =
                    |pile: usize| cards.len() == drawn && self.state.position.piles[pile].starts_with(&cards);
                if !from.pile.is_none_or(is_expected) {
                    self.read_piles(stack)?;
                }
                for stranger in tops.skip(cards.len()).take(1) {
                    self.card(stack, "draw", stranger)?;
                }
            }
        }
        if drawn > 0 {
            self.shift(stack, &cards, (from, 1), to, true)?;
        }
        self.cards = cards;
        Ok(Operand::Integer(drawn as i64))
    }

    pub(super) fn move_card(&mut self, stack: &Stack) -> CallResult<()> {
        let card = self.card(stack, "move", FIRST.into())?;
        let lists = [self.list(stack, "move", SECOND)?, self.list_of_cards(stack, "move", THIRD)?];
        let [from, to] = self.up_to_date(stack, lists)?;
        self.tables.sandbox.meter.count_actions(1)?;
        let expected =
            from.pile.and_then(|pile| self.state.position.piles[pile].iter().position(|&held| held == card));
        let is_there = |&place: &usize| {
            self.can_trust_the_position()
                || stack.peek(Operand::Item(SECOND, place as i64 + 1)) == stack.peek(FIRST)
        };
        let place = match expected.filter(is_there) {
            Some(place) => place,
            None => {
                self.read_piles(stack)?;
                let (moved, mut items) = (stack.peek(FIRST), Vec::new());
                stack.read_items(SECOND, &mut items);
                items
                    .into_iter()
                    .position(|held| held == moved)
                    .ok_or_else(|| self.not_in(card, from.pile))?
            }
        };
        self.shift(stack, &[card], (from, place + 1), to, false)
    }

    /// Adds a new copy of a card to the end of a pile, and returns it.
    pub(super) fn create(&mut self, stack: &Stack) -> CallResult {
        let (name, names) = (stack.peek(FIRST), &self.tables.card_names);
        if !matches!(name, Peek::Text(_)) {
            let wanted =
                "a card's name first, as in create(\"Whelp\", me.board) or create(card.name, me.board)";
            return Err(self.wrong_argument(stack, "create", FIRST, wanted));
        }
        let printed = names.find(stack, FIRST.into(), name);
        let printed = printed.ok_or_else(|| self.undeclared(stack, names, FIRST.into(), "`cards`"))? as u16;
        let [to] = self.up_to_date(stack, [self.list_of_cards(stack, "create", SECOND)?])?;
        self.tables.sandbox.meter.count_actions(1)?;
        if self.state.position.cards.len() as u64 >= limits::SCRIPT_CARDS {
            Err(Error::new(format!(
                "this game has too many cards: the limit is {}",
                thousands(limits::SCRIPT_CARDS)
            ))
            .of_kind(ErrorKind::ScriptLimit)
            .help(
                "look for a loop that creates cards without end, or use a token again once it has left play",
            ))?;
        }
        self.read_numbers_for_observer(stack);
        let arrival = self.state.position.create(self.setup, printed, to.pile);
        self.tables.cards.add(&self.tables.sandbox, stack, printed)?;
        self.tables.cards.write_marks(stack, arrival.card, self.state.position.marks(arrival.card));
        self.tables.append(stack, SECOND, &[arrival.card]);
        self.note_change(to);
        self.arrive(stack, arrival)?;
        Ok(self.tables.cards.table(arrival.card).into())
    }

    /// The error for moving a card out of a list that doesn't hold it.
    fn not_in(&self, card: usize, pile: Option<usize>) -> Error {
        let name = |pile: usize| format!("`{}`", self.declared.piles[pile].name);
        let lies_in = self.state.position.cards[card].pile.filter(|&other| Some(other) != pile);
        let lies_in = lies_in.map(|pile| format!("it is in a pile {}: ", name(pile))).unwrap_or_default();
        let card = self.tables.cards.name(card);
        Error::new(format!("the card {card} is not in {}", pile.map_or("that list".into(), name))).help(format!(
            "{lies_in}write move(card, from, to), and check whose pile it is and that it hasn't moved already"
        ))
    }

    /// Moves the cards that lie together from a place of one list on, counted from 1, to the end of another.
    fn shift(
        &mut self,
        stack: &Stack,
        cards: &[usize],
        (from, place): (List, usize),
        to: List,
        is_a_draw: bool,
    ) -> CallResult<()> {
        stack.raw.allocating(|| {
            stack.remove(from.handle, place, cards.len());
            self.tables.append(stack, to.handle, cards);
        });
        self.note_change(from);
        self.note_change(to);
        for &card in cards {
            if self.arrivals.iter().any(|earlier| earlier.card == card) {
                self.settle_arrivals(stack)?;
            }
            // The card was taken from a list of the script's own, and is still in some pile's table.
            if self.state.position.cards[card].pile != from.pile {
                self.tables.sandbox.pieces.has_edited_piles.set(true);
            }
            self.read_numbers_for_observer(stack);
            self.tables.read_marks_early(card, &mut self.state.position);
            let arrival = self.state.position.move_card(card, to.pile, is_a_draw);
            self.arrive(stack, arrival)?;
        }
        Ok(())
    }

    #[inline]
    fn note_change(&self, list: List) {
        if let Some(pile) = list.pile {
            self.tables.sandbox.pieces.note_change(pile);
        }
    }

    /// Settles who saw a card arrive, unless the script may yet turn the card face down.
    #[inline]
    fn arrive(&mut self, stack: &Stack, arrival: Arrival) -> CallResult<()> {
        self.arrivals.push(arrival);
        if self.declared.face_down.is_none() { self.settle_arrivals(stack) } else { Ok(()) }
    }

    /// Settles who saw each moved card arrive, now that the script has had its chance to turn it face down.
    #[inline]
    pub(super) fn settle_arrivals(&mut self, stack: &Stack) -> CallResult<()> {
        for place in 0..self.arrivals.len() {
            let arrival = self.arrivals[place];
            if self.declared.face_down.is_some() {
                self.tables.read_marks(stack, arrival.card, &mut self.state.position)?;
            }
            let is_known = self.state.position.settle(arrival, &self.arrivals[place + 1..]);
            self.announce(Event::Moved { setup: self.setup, arrival, is_known });
        }
        self.arrivals.clear();
        Ok(())
    }

    /// Notes a die. What the script did to its piles before the first die can't depend on it, so that is read
    /// first.
    pub(super) fn note_roll(&mut self, stack: &Stack) -> CallResult<()> {
        if !self.state.position.has_rolled() {
            self.read_piles(stack)?;
        }
        self.state.position.note_roll();
        self.has_unread_roll = true;
        Ok(())
    }

    pub(super) fn read_piles(&mut self, stack: &Stack) -> CallResult<()> {
        self.has_unread_roll = false;
        self.tables.read_piles(stack, &mut self.state.position)
    }

    /// Whether the position's piles are sure to be the script's.
    #[inline]
    fn can_trust_the_position(&self) -> bool {
        !self.tables.sandbox.pieces.may_have_changed()
    }

    /// Reads all the piles again, unless these lists are plainly piles that are as they were. Then finds which piles the
    /// lists are.
    #[inline]
    fn up_to_date<const N: usize>(&mut self, stack: &Stack, lists: [List; N]) -> CallResult<[List; N]> {
        let is_unchanged = |list: &List| {
            list.pile.is_some_and(|pile| self.tables.looks_unchanged(stack, pile, &self.state.position))
        };
        if self.can_trust_the_position() || !self.has_unread_roll && lists.iter().all(is_unchanged) {
            return Ok(lists);
        }
        self.read_piles(stack)?;
        Ok(lists.map(|list| List { pile: self.tables.sandbox.pieces.pile(stack.peek(list.handle)), ..list }))
    }
}
