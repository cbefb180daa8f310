//! The numbers and piles that a script declares for each player and for the middle, and who may see them.

use std::ops::{Index, Range};

use crate::game::{Seat, TableShape};

/// All numbers, or all piles: first the middle's, and then those of each seat in turn. So a part has the same
/// position at a table of any size.
pub struct Parts {
    all: Vec<Part>,
    /// How many of the parts the middle has.
    shared: usize,
    /// How many of the parts each player has.
    per_player: usize,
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
    /// Every player.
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

impl Index<usize> for Parts {
    type Output = Part;

    fn index(&self, part: usize) -> &Part {
        &self.all[part]
    }
}

impl Parts {
    /// Gives each seat a copy of the parts of a `player`.
    pub fn new(middle: Vec<Part>, player: &[Part]) -> Self {
        let (shared, mut all) = (middle.len(), middle);
        for seat in Seat::ALL {
            all.extend(player.iter().map(|part| Part { owner: Some(seat), ..part.clone() }));
        }
        Self { all, shared, per_player: player.len() }
    }

    /// The parts that a table has.
    pub fn at(&self, table: TableShape) -> &[Part] {
        &self.all[..self.shared + table.players * self.per_player]
    }

    /// The positions of a player's parts, or with `None` of the middle's.
    #[inline]
    pub fn of(&self, owner: Option<Seat>) -> Range<usize> {
        let first_of = |seat: usize| self.shared + seat * self.per_player;
        owner.map_or(0..self.shared, |seat| first_of(seat as usize)..first_of(seat as usize + 1))
    }

    /// The parts of a player, or with `None` of the middle.
    pub fn owned_by(&self, owner: Option<Seat>) -> &[Part] {
        &self.all[self.of(owner)]
    }

    /// The position of a part among those of its owner.
    #[inline]
    pub fn place_in_its_owner(&self, part: usize) -> usize {
        part - self.of(self[part].owner).start
    }

    /// The seat's part of the same name. A part of the middle is its own counterpart.
    #[inline]
    pub fn counterpart(&self, part: usize, seat: Seat) -> usize {
        self[part].owner.map_or(part, |_| self.of(Some(seat)).start + self.place_in_its_owner(part))
    }

    /// The position of a part, by its name in any letter case.
    pub fn find(&self, owner: Option<Seat>, name: &str) -> Option<usize> {
        self.of(owner).find(|&part| self[part].name.eq_ignore_ascii_case(name))
    }

    pub fn names(&self, owner: Option<Seat>) -> impl Iterator<Item = &str> {
        self.owned_by(owner).iter().map(|part| &*part.name)
    }
}
