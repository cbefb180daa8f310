//! The edits that `change` and `tune` make to a side, such as "life +2" or "Troll -1".

use std::fmt;

use crate::error::{Error, ErrorKind, Result};
use crate::game::script::declaration::cards::StartingPile;
use crate::game::script::declaration::{DECK, NUMBER_RANGE};
use crate::game::script::table::side::Side;
use crate::game::{Seat, SideEdit};
use crate::input::{limits, text};
use crate::wording::suggestion;

/// Adds a signed amount to one of a player's numbers, or to the copies of a card.
pub struct Edit {
    pub name: String,
    pub by: i64,
}

impl Edit {
    pub fn read(text: &str) -> Result<Self> {
        let (name, amount) = text.trim().rsplit_once(' ').unwrap_or_default();
        let is_signed = amount.starts_with(|first| first == '+' || text::is_dash(first));
        let by = text::parse_integer(amount)
            .filter(|by| is_signed && by.saturating_abs() <= limits::LITERAL)
            .ok_or_else(|| {
                Error::new(format!("`{}` is not a change", text.trim()))
                    .help("write a number or a card and a signed amount, as in \"life +2\" or \"Troll -1\"")
            })?;
        Ok(Self { name: name.trim().to_owned(), by })
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:+}", self.name, self.by)
    }
}

impl SideEdit<Side> for Edit {
    fn apply(&self, side: &mut Side) -> Result<()> {
        let declared = &side.script.declared;
        let Self { name, by } = self;
        let impossible = |cause: &str| {
            Error::new(format!("`{self}` {cause}")).of_kind(ErrorKind::ImpossibleChange).help("change less")
        };
        let number = declared
            .numbers
            .find(Some(Seat::A), name)
            .filter(|&number| declared.numbers[number].words.is_empty());
        let card = match (side.cards.find(name), number) {
            (Ok(card), _) if number.is_none() || side.cards.name(card) == name => card,
            (_, Some(number)) => {
                let number = declared.numbers.place_in_its_owner(number);
                let sum = Some(i64::from(side.numbers[number]) + by).filter(|sum| NUMBER_RANGE.contains(sum));
                side.numbers[number] = sum.ok_or_else(|| impossible("makes too large a number"))? as i32;
                return Ok(());
            }
            _ => {
                let cards = side.cards.in_play().map(|card| side.cards.name(card));
                let remedy = suggestion(name, declared.numbers.names(Some(Seat::A)).chain(cards));
                return Err(
                    Error::new(format!("`{name}` is neither a player's number nor a card")).help(remedy)
                );
            }
        };
        let cards = match side.cards[card].start {
            StartingPile::Deck if declared.piles.find(Some(Seat::A), DECK).is_some() => &mut side.deck,
            StartingPile::Player(_) => &mut side.placed,
            _ => {
                let remedy = format!("change it for everybody, as with --set 'card.\"{name}\".copies=3'");
                return Err(
                    Error::new(format!("`{name}` starts in the middle, and is no side's")).help(remedy)
                );
            }
        };
        if cards.len() as i64 + by > limits::DRAW_PILE as i64 {
            return Err(impossible("gives the side too many cards"));
        }
        cards.extend((0..*by).map(|_| card));
        for _ in *by..0 {
            let last = cards.iter().rposition(|&held| held == card);
            cards.remove(last.ok_or_else(|| impossible("takes out more copies than the side has"))?);
        }
        Ok(())
    }
}
