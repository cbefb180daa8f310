//! The seats at a table, how many of them a game has, and how a game ended for each.

use std::ops::{Index, IndexMut};

/// The most players that a game can have.
pub const MAX_SEATS: usize = 6;

/// A place at the table, inside one game. Turn order goes round the seats from the first player, who may sit
/// in any of them. A game doesn't know which side of a matchup sits where: `playing::seating` decides that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Seat {
    #[default]
    A,
    B,
    C,
    D,
    E,
    F,
}

impl Seat {
    pub const ALL: [Self; MAX_SEATS] = [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F];
    /// The seats of a game for two.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The opponent's seat in a game for two.
    pub fn other(self) -> Self {
        self.other_if(true)
    }

    /// In a game for two, returns the opponent's seat if `other` is true, and this seat if not.
    pub fn other_if(self, other: bool) -> Self {
        if (self.of_two() == 1) != other { Self::B } else { Self::A }
    }

    pub fn letter(self) -> &'static str {
        ["a", "b", "c", "d", "e", "f"][self]
    }

    /// The seat's position in a game for two. The remainder spares the playing loops a bounds check.
    #[inline(always)]
    fn of_two(self) -> usize {
        debug_assert!(Self::BOTH.contains(&self), "seat {self:?} is not at a table for two");
        self as usize % 2
    }
}

/// A game for two keeps a value for each seat in a `[T; 2]`.
impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat.of_two()]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat.of_two()]
    }
}

/// A value for each seat of any table. The values of seats that are not at the table mean nothing.
pub type BySeat<T> = [T; MAX_SEATS];

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// What each seat's player is called in a replay.
pub type SeatNames<'a> = BySeat<&'a str>;

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u8);

impl Seats {
    pub const NONE: Self = Self(0);

    pub const fn only(seat: Seat) -> Self {
        Self(1 << seat as u8)
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat as u8 & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Puts the seat in the set if `is_in` is true, and takes it out if not.
    pub fn set(&mut self, seat: Seat, is_in: bool) {
        self.0 = self.0 & !Self::only(seat).0 | u8::from(is_in) << seat as u8;
    }

    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | Self::only(seat).0))
    }
}

/// How many play a game, and whether they play together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct TableShape {
    /// From 1 to [`MAX_SEATS`].
    pub players: usize,
    /// Whether all win or lose together.
    pub is_cooperative: bool,
}

impl TableShape {
    /// Two players against each other.
    pub const DUEL: Self = Self { players: 2, is_cooperative: false };

    pub fn seats(self) -> impl Iterator<Item = Seat> + Clone {
        Seat::ALL.into_iter().take(self.players)
    }

    /// The number of places in turn order that can be compared. A cooperative game has none.
    pub fn judged_seats(self) -> usize {
        if self.is_cooperative { 0 } else { self.players }
    }

    /// The seat that is `places` further on in turn order.
    pub fn after(self, seat: Seat, places: usize) -> Seat {
        Seat::ALL[(seat as usize + places) % self.players]
    }

    /// All seats in turn order, beginning with `first`.
    pub fn in_turn_order(self, first: Seat) -> impl Iterator<Item = Seat> + Clone {
        (0..self.players).map(move |places| self.after(first, places))
    }

    /// How many places `seat` comes after `first` in turn order.
    pub fn places_after(self, first: Seat, seat: Seat) -> usize {
        (seat as usize + self.players - first as usize) % self.players
    }

    /// What to call the player in `seat`, given the name of each seat's side. If a side fills several seats, each
    /// of its players also gets its place in turn order, as in "red 3".
    pub fn player_name(self, sides: SeatNames, first: Seat, seat: Seat) -> String {
        let is_shared = self.seats().any(|other| other != seat && sides[other] == sides[seat]);
        if is_shared {
            format!("{} {}", sides[seat], self.places_after(first, seat) + 1)
        } else {
            sides[seat].to_owned()
        }
    }
}

impl Default for TableShape {
    fn default() -> Self {
        Self::DUEL
    }
}

/// How a game ended, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// These seats won. In a cooperative game that is all of them, or none.
    Won(Seats),
    /// A competitive game ended without a winner.
    Draw,
    /// The game reached the limit on its length.
    Unfinished,
}

impl Outcome {
    pub const fn win_for(seat: Seat) -> Self {
        Self::Won(Seats::only(seat))
    }

    /// The seat that won alone, if one did.
    pub fn winner(self) -> Option<Seat> {
        match self {
            Self::Won(winners) if winners.count() == 1 => winners.iter().next(),
            _ => None,
        }
    }

    /// Numbers the ways in which a game for two can end: 0 if seat A wins, 1 if seat B wins, 2 for a draw or a
    /// shared win, and 3 if the game is unfinished.
    #[inline(always)]
    pub fn duel_index(self) -> usize {
        match self {
            Self::Won(Seats(winners)) => (usize::from(winners) + 3) % 4,
            Self::Draw => 2,
            Self::Unfinished => 3,
        }
    }

    /// The result for `seat` in a game for two: 2 for a win, 0 for a loss, and 1 for anything else.
    #[inline(always)]
    pub fn half_points(self, seat: Seat) -> u8 {
        1 + u8::from(self == Self::win_for(seat)) - u8::from(self == Self::win_for(seat.other()))
    }

    /// Among how many players `seat` shares the win, so that it scores 1 divided by that. Returns `None` if
    /// the seat scores 0. A competitive game without a winner is shared among all.
    pub fn shared_among(self, seat: Seat, table: TableShape) -> Option<usize> {
        match self {
            Self::Won(winners) if !winners.contains(seat) => None,
            Self::Won(winners) => Some(if table.is_cooperative { 1 } else { winners.count() }),
            Self::Draw | Self::Unfinished => (!table.is_cooperative).then_some(table.players),
        }
    }

    /// The result for `seat`, from 0 to 1.
    pub fn score(self, seat: Seat, table: TableShape) -> f32 {
        self.shared_among(seat, table).map_or(0.0, |winners| 1.0 / winners as f32)
    }
}
