//! Reads the script's Lua tables back into the position, and refuses what a position can't hold.

use mlua::Value;

use super::{Tables, whole};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::position::{ChangedPile, Position, SecretReordering};
use crate::wording::listed;

impl Tables {
    /// Brings the position's piles up to date with the script's tables.
    pub fn read_piles(&self, position: &mut Position) -> Result<(), Interruption> {
        if position.piles.is_empty() {
            return Ok(());
        }
        let mut snapshot = self.snapshot.borrow_mut();
        snapshot.take(&self.sandbox.lua, &self.snapshot_keys[0], &self.snapshot_keys[1])?;
        let mut changes = Vec::new();
        for pile in 0..position.piles.len() {
            let is_a_new_table = snapshot.table(pile) != self.piles.borrow()[pile].1;
            let has_the_same_cards = {
                let cards = self.cards.borrow();
                position.piles[pile]
                    .iter()
                    .map(|&card| cards[card].1)
                    .eq(snapshot.cards(pile).iter().copied())
            };
            if is_a_new_table || !has_the_same_cards {
                changes.push(ChangedPile { pile, cards: self.read_pile(pile)?, is_a_new_table });
            }
        }
        if !changes.is_empty() {
            position.rearrange(changes).map_err(|fault| self.secret_reordering(fault))?;
            // A card that seems to be in no pile may lie behind a gap in one.
            if position.cards.iter().any(|card| card.pile.is_none()) {
                for pile in 0..position.piles.len() {
                    self.check_for_gaps(pile, position)?;
                }
            }
        }
        Ok(())
    }

    /// Reads the piles and the cards' marks, at a moment when each card must lie in only one place.
    pub fn read_cards(&self, position: &mut Position) -> Result<(), Interruption> {
        self.read_piles(position)?;
        if let Some((card, piles)) = position.card_in_two_places() {
            let card = self.describe(&self.card(card));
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
        let snapshot = self.snapshot.borrow();
        let marks = self.mark_keys.len();
        if marks == 0 {
            return Ok(());
        }
        for pile in 0..position.piles.len() {
            for (place, seen) in snapshot.marks(pile, marks).chunks(marks).enumerate() {
                let card = position.piles[pile][place];
                if !position.marks(card).iter().map(|&mark| Some(i64::from(mark))).eq(seen.iter().copied()) {
                    self.read_marks(card, position)?;
                }
            }
        }
        for card in 0..position.cards.len() {
            if position.cards[card].pile.is_none() {
                self.read_marks(card, position)?;
            }
        }
        Ok(())
    }

    /// Refuses a pile that has entries after the first position that is `nil`.
    fn check_for_gaps(&self, pile: usize, position: &Position) -> Result<(), Interruption> {
        let mut numbered = 0;
        self.piles.borrow()[pile].0.for_each(|key: Value, _: Value| {
            numbered += usize::from(key.is_integer() || key.is_number());
            Ok(())
        })?;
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

    /// Reads one declared number. For one that holds a word, this is the word's position.
    pub fn read_number(&self, number: usize) -> Result<i32, Interruption> {
        let part = &self.declared.numbers[number];
        let value: Value = self.owner(part.owner).raw_get(&self.number_keys[number])?;
        if part.words.is_empty() {
            return Ok(whole(&value).ok_or_else(|| self.not_whole(&part.name, &value))?);
        }
        let word = value.as_string().and_then(|text| part.words.iter().position(|word| text == word));
        Ok(word.ok_or_else(|| {
            Error::new(format!(
                "by now `{}` is {}, which is not one of its words",
                part.name,
                self.describe(&value)
            ))
            .help(format!("look where it was last set, perhaps from a card's field: it must be {}, and capitals count. Or declare that word too", listed(&part.words, "or", 9)))
        })? as i32)
    }

    pub fn read_marks(&self, card: usize, position: &mut Position) -> Result<(), Interruption> {
        for (mark, key) in self.mark_keys.iter().enumerate() {
            let value: Value = self.cards.borrow()[card].0.raw_get(key)?;
            let name = &self.declared.marks[mark].0;
            position.set_mark(card, mark, whole(&value).ok_or_else(|| self.not_whole(name, &value))?);
        }
        Ok(())
    }

    /// Reads a pile's cards in full, and remembers which Lua table it is.
    fn read_pile(&self, pile: usize) -> Result<Vec<usize>, Interruption> {
        let part = &self.declared.piles[pile];
        let wrong = |what: String| {
            Interruption::BadPile(Error::new(format!("the pile `{}` {what}", part.name)).help(
                "keep only the game's own cards in a pile. For a token, list it under `cards`, give it a `pile` to \
                 wait in, and `move` it from there",
            ))
        };
        let value: Value = self.owner(part.owner).raw_get(&self.pile_keys[pile])?;
        let table = self.as_a_list(&value).ok_or_else(|| wrong(format!("is {}", self.describe(&value))))?;
        self.piles.borrow_mut()[pile] = (table.clone(), table.to_pointer());
        let card = |value: mlua::Result<Value>| {
            let value = value?;
            self.card_of(&value).ok_or_else(|| wrong(format!("holds {}", self.describe(&value))))
        };
        table.sequence_values().map(card).collect()
    }

    /// The error for a number, mark or fact whose value is not a whole number in range.
    pub fn not_whole(&self, name: &str, value: &Value) -> Error {
        Error::new(format!("by now `{name}` is {}, and it must be a whole number", self.describe(value)))
            .help("look where it was last set: divide with //, write 1 and 0 for true and false, and stay within a billion")
    }
}
