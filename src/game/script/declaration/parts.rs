//! The numbers and piles that a script declares for each player and for the middle, and who may see them.

use std::ops::Deref;

use crate::game::Seat;

/// All numbers, or all piles: first seat a's, then seat b's, and then the middle's.
#[derive(Default)]
pub struct Parts {
    pub(super) all: Vec<Part>,
    /// How many of the parts each player has.
    pub per_player: usize,
}

/// One number, word or pile of a player or of the middle.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    /// `None` stands for the middle.
    pub owner: Option<Seat>,
    pub visibility: Visibility,
    /// A number's starting value. For a part that holds one of `words`, this is the position of that word.
    pub start: i32,
    /// The words that the part may hold. A plain number or a pile has none.
    pub words: Vec<String>,
}

/// Who sees a number, or a pile's cards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// Nobody.
    Hidden,
    /// Only the owner.
    Own,
    /// Both players.
    Open,
}

impl Part {
    /// A value of this part as users read it: its word, or else the number.
    pub fn shown(&self, value: i32) -> String {
        self.words.get(value as usize).cloned().unwrap_or_else(|| value.to_string())
    }

    pub fn is_seen_by(&self, seat: Seat) -> bool {
        self.visibility == Visibility::Open || self.visibility == Visibility::Own && self.owner == Some(seat)
    }
}

impl Deref for Parts {
    type Target = [Part];

    fn deref(&self) -> &[Part] {
        &self.all
    }
}

impl Parts {
    /// Converts a part's position between the real order and the order in which `seat`'s own parts come
    /// first.
    pub fn relative_to(&self, seat: Seat, part: usize) -> usize {
        if seat == Seat::B { self.opposite(part).unwrap_or(part) } else { part }
    }

    /// The other player's part of the same name. `None` for a part of the middle.
    pub fn opposite(&self, part: usize) -> Option<usize> {
        let of_both = 2 * self.per_player;
        (part < of_both).then(|| (part + self.per_player) % of_both)
    }

    /// The position of a part, by its name in any letter case.
    pub fn find(&self, owner: Option<Seat>, name: &str) -> Option<usize> {
        self.iter().position(|part| part.owner == owner && part.name.eq_ignore_ascii_case(name))
    }

    pub fn names(&self, owner: Option<Seat>) -> impl Iterator<Item = &str> {
        self.iter().filter(move |part| part.owner == owner).map(|part| &*part.name)
    }
}
