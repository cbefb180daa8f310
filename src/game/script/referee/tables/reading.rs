//! Reads the script's Lua tables back into the position, and refuses what a position can't hold.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Tables, whole};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::raw::{Operand, Peek, Stack};
use crate::game::script::table::position::{ChangedPile, Position, SecretReordering};
use crate::wording::listed;

impl Tables {
    /// Brings the position's piles up to date with the script's tables.
    #[inline]
    pub fn read_piles(&self, stack: &Stack, position: &mut Position) -> Result<(), Interruption> {
        if self.sandbox.pieces.may_have_changed() { self.read_every_pile(stack, position) } else { Ok(()) }
    }

    /// Whether a pile is still the same table, with as many cards as `position` gives it.
    pub fn looks_unchanged(&self, stack: &Stack, pile: usize, position: &Position) -> bool {
        let pieces = &self.sandbox.pieces;
        pieces.is_still(pile, stack.peek(self.pile_in_its_owner(pile)))
            && stack.len(pieces.piles.borrow()[pile].table.into()) == position.piles[pile].len()
    }

    /// Takes in the order of a pile that has been sorted, where nothing else can have changed.
    pub fn read_order(
        &self,
        stack: &Stack,
        pile: usize,
        position: &mut Position,
    ) -> Result<(), Interruption> {
        let mut cards = Vec::new();
        self.read_pile(stack, pile, &mut cards)?;
        position.reorder(pile, cards).map_err(|fault| self.secret_reordering(fault))
    }

    fn read_every_pile(&self, stack: &Stack, position: &mut Position) -> Result<(), Interruption> {
        let pieces = &self.sandbox.pieces;
        // A sort that is interrupted by one of our calls may do anything to its pile.
        pieces.has_edited_piles.set(true);
        let (mut changes, mut cards) = (Vec::new(), Vec::new());
        for pile in 0..position.piles.len() {
            let is_a_new_table = !pieces.is_still(pile, stack.peek(self.pile_in_its_owner(pile)));
            if is_a_new_table {
                self.adopt_table(stack, pile)?;
            }
            self.read_pile(stack, pile, &mut cards)?;
            if is_a_new_table || cards != position.piles[pile] {
                changes.push(ChangedPile { pile, cards: cards.clone(), is_a_new_table });
            }
        }
        if !changes.is_empty() {
            self.read_cards_turned_down(position);
            position.rearrange(changes).map_err(|fault| self.secret_reordering(fault))?;
            // A card that seems to be in no pile may lie behind a gap in one.
            if position.cards.iter().any(|card| card.pile.is_none()) {
                for pile in 0..position.piles.len() {
                    self.check_for_gaps(stack, pile, position)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the piles and the cards' marks, at a moment when each card must lie in only one place.
    #[inline]
    pub fn read_cards(&self, stack: &Stack, position: &mut Position) -> Result<(), Interruption> {
        self.read_piles(stack, position)?;
        if let Some((card, piles)) = position.card_in_two_places() {
            let card = format!("the card {}", self.cards.name(card));
            let [first, second] = piles.map(|pile| &self.declared.piles[pile].name);
            let cause = if piles[0] == piles[1] {
                format!("{card} is in the pile `{first}` twice")
            } else {
                format!("{card} is in two piles at once: `{first}` and `{second}`")
            };
            return Err(Interruption::BadPile(Error::new(cause).help(
                "write move(card, from, to), which also takes the card out of `from`. For more copies, give it `copies`",
            )));
        }
        while let Some(card) = self.cards.take_a_changed_card() {
            self.read_marks(stack, card, position)?;
        }
        Ok(())
    }

    /// Refuses a pile that has entries after the first position that is `nil`.
    fn check_for_gaps(&self, stack: &Stack, pile: usize, position: &Position) -> Result<(), Interruption> {
        let mut entries = Vec::new();
        stack.read_entries(self.sandbox.pieces.piles.borrow()[pile].table.into(), &mut entries);
        let numbered =
            entries.iter().filter(|(key, _)| matches!(key, Peek::Integer(_) | Peek::Float(_))).count();
        if numbered == position.piles[pile].len() {
            return Ok(());
        }
        let cause =
            format!("the pile `{}` has a gap, which hides cards from Lua", self.declared.piles[pile].name);
        Err(Interruption::BadPile(Error::new(cause).help(
            "take a card out with move(card, from, to), not by setting its place to nil, and add cards at the end",
        )))
    }

    /// The error for a script that reorders remembered cards by itself.
    fn secret_reordering(&self, SecretReordering { pile }: SecretReordering) -> Interruption {
        let name = &self.declared.piles[pile].name;
        let error = Error::new(format!(
            "the script reorders `{name}` by itself, and a player who remembers its cards could tell a secret from that"
        ));
        Interruption::BadPile(error.help(
            "to mix a pile, write shuffle(pile). To order it by a secret choice, call shuffle(pile) first. To order it in \
             the open, write move(card, pile, pile), which puts a card at the end, or use `table.sort`",
        ))
    }

    /// Reads the declared numbers in order, and gives each to `take` with its position. For a number that holds a word,
    /// the value is the word's position.
    #[inline]
    pub fn read_numbers(&self, stack: &Stack, mut take: impl FnMut(usize, i32)) -> Result<(), Interruption> {
        let mut values = self.peek_buffer.borrow_mut();
        values.clear();
        for owner in self.owners.iter().filter(|owner| !owner.number_keys.is_empty()) {
            stack.read_fields(owner.values.into(), &owner.number_keys, &mut values);
        }
        for (number, (&value, words)) in values.iter().zip(&self.number_words).enumerate() {
            let read = if words.kept.is_empty() {
                whole(value)
            } else {
                words.find(stack, self.number_in_its_owner(number), value).map(|word| word as i32)
            };
            take(number, read.ok_or_else(|| self.bad_number(stack, number))?);
        }
        Ok(())
    }

    fn number_in_its_owner(&self, number: usize) -> Operand {
        let owner = self.owner_of(self.declared.numbers[number].owner);
        Operand::Field(
            owner.values.into(),
            owner.number_keys[self.declared.numbers.place_in_its_owner(number)],
        )
    }

    #[cold]
    fn bad_number(&self, stack: &Stack, number: usize) -> Error {
        let (part, value) =
            (&self.declared.numbers[number], self.describe_at(stack, self.number_in_its_owner(number)));
        if part.words.is_empty() {
            return not_whole(&part.name, &value);
        }
        Error::new(format!("by now `{}` is {value}, which is not one of its words", part.name)).help(format!(
            "look where it was last set, perhaps from a card's field: it must be {}, and capitals count. Or declare \
             that word too",
            listed(&part.words, "or", 9)
        ))
    }

    pub fn read_marks(
        &self,
        stack: &Stack,
        card: usize,
        position: &mut Position,
    ) -> Result<(), Interruption> {
        for (mark, (name, _)) in self.declared.marks.iter().enumerate() {
            let (value, place) = self.cards.mark(card, mark);
            position.set_mark(
                card,
                mark,
                whole(value).ok_or_else(|| not_whole(name, &self.describe_at(stack, place)))?,
            );
        }
        Ok(())
    }

    /// Takes in each card that has been turned face down, so that nobody sees it arrive where the script has put it.
    fn read_cards_turned_down(&self, position: &mut Position) {
        let Some(face_down) = self.declared.face_down else { return };
        for card in self.cards.changed_cards() {
            if let Some(value) = whole(self.cards.mark(card, face_down).0).filter(|&value| value != 0) {
                position.set_mark(card, face_down, value);
            }
        }
    }

    /// Takes in the marks of a card that is about to move or be shown, so that the players remember those. A mark that is
    /// invalid for the moment is left for later. So is `face_down`, which is meant for where the card is going.
    #[inline]
    pub fn read_marks_early(&self, card: usize, position: &mut Position) {
        if !self.declared.marks.is_empty() && self.cards.has_changed(card) {
            for mark in (0..self.declared.marks.len()).filter(|&mark| Some(mark) != self.declared.face_down) {
                if let Some(value) = whole(self.cards.mark(card, mark).0) {
                    position.set_mark(card, mark, value);
                }
            }
        }
    }

    /// Remembers the table that the script has put in place of a pile.
    fn adopt_table(&self, stack: &Stack, pile: usize) -> Result<(), Interruption> {
        let (new, table) = (self.pile_in_its_owner(pile), self.sandbox.pieces.piles.borrow()[pile].table);
        stack.replace(table, new);
        if !matches!(stack.peek(table), Peek::Table(_)) || !self.is_a_list(stack, table.into()) {
            return Err(self.bad_pile(pile, &format!("is {}", self.describe_at(stack, new))));
        }
        self.sandbox.pieces.piles.borrow_mut()[pile].note_new_table(stack);
        Ok(())
    }

    /// Overwrites `cards` with those of a pile's table.
    fn read_pile(&self, stack: &Stack, pile: usize, cards: &mut Vec<usize>) -> Result<(), Interruption> {
        let table = self.sandbox.pieces.piles.borrow()[pile].table.into();
        let mut items = self.peek_buffer.borrow_mut();
        items.clear();
        stack.read_items(table, &mut items);
        cards.clear();
        for (&item, place) in items.iter().zip(1..) {
            let stranger = || {
                self.bad_pile(
                    pile,
                    &format!("holds {}", self.describe_at(stack, Operand::Item(table, place))),
                )
            };
            cards.push(self.card_of(item).ok_or_else(stranger)?);
        }
        Ok(())
    }

    fn bad_pile(&self, pile: usize, what: &str) -> Interruption {
        Interruption::BadPile(Error::new(format!("the pile `{}` {what}", self.declared.piles[pile].name)).help(
            "keep only the game's own cards in a pile. For a token, list it among the cards with `copies = 0`, and \
             write create(\"Token\", pile)",
        ))
    }

    /// A hash of which tables the script's piles are, and of what they hold.
    pub fn digest_of_the_piles(&self) -> u64 {
        let stack = self.sandbox.raw.stack();
        let mut items = Vec::new();
        for pile in 0..self.declared.piles.at(self.table).len() {
            items.push(stack.peek(self.pile_in_its_owner(pile)));
            stack.replace(self.scratch, self.pile_in_its_owner(pile));
            stack.read_items(self.scratch.into(), &mut items);
        }
        let address = |item| if let Peek::Table(address) = item { address } else { 0 };
        FxBuildHasher.hash_one(items.into_iter().map(address).collect::<Vec<_>>())
    }
}

/// The error for a number, mark or fact whose value is not a whole number in range. `value` says what it is.
#[cold]
pub fn not_whole(name: &str, value: &str) -> Error {
    Error::new(format!("by now `{name}` is {value}, and it must be a whole number"))
        .help("look where it was last set: divide with //, write 1 and 0 for true and false, and stay within a billion")
}
