//! What has lately happened in a game, as far as the players saw it. The table itself may no longer show it.

use std::collections::VecDeque;

use super::question::OfferedMove;
use crate::game::{BySeat, Seat, Seats};

/// How many of the latest moved cards are kept, and how many of each seat's own choices.
const MOVES_KEPT: usize = 12;
const CHOICES_KEPT: usize = 4;

/// The recent past of one game.
#[derive(Default)]
pub struct History {
    /// Every declared number at the start of each recent turn, the latest turn first.
    numbers: VecDeque<Vec<i32>>,
    /// How many entries of `numbers` belong to this game. The others are kept only for their memory.
    turns: usize,
    /// The cards that the script has moved one by one, the latest first. Drawn cards are not among them.
    moves: VecDeque<MovedCard>,
    /// Each seat's own choices, the latest first.
    choices: BySeat<VecDeque<OwnChoice>>,
}

#[derive(Clone, Copy)]
pub struct MovedCard {
    pub turn: u32,
    pub printed: u16,
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// The seats that can name the card.
    pub is_known: Seats,
}

#[derive(Clone, Copy)]
pub struct OwnChoice {
    pub turn: u32,
    pub decision: usize,
    pub offer: OfferedMove,
}

impl History {
    pub fn clear(&mut self) {
        self.turns = 0;
        self.moves.clear();
        self.choices.iter_mut().for_each(VecDeque::clear);
    }

    /// Notes the numbers at the start of a turn, and keeps those of `turns_kept` turns in all.
    pub fn note_turn(&mut self, numbers: &[i32], turns_kept: usize) {
        let oldest = if self.numbers.len() >= turns_kept { self.numbers.pop_back() } else { None };
        let mut latest = oldest.unwrap_or_default();
        numbers.clone_into(&mut latest);
        self.numbers.push_front(latest);
        self.turns = (self.turns + 1).min(turns_kept);
    }

    pub fn note_move(&mut self, moved: MovedCard) {
        self.moves.truncate(MOVES_KEPT - 1);
        self.moves.push_front(moved);
    }

    pub fn note_choice(&mut self, seat: Seat, choice: OwnChoice) {
        self.choices[seat].truncate(CHOICES_KEPT - 1);
        self.choices[seat].push_front(choice);
    }

    /// Every declared number at the start of each recent turn, the latest turn first.
    pub fn numbers(&self) -> impl Iterator<Item = &[i32]> {
        self.numbers.iter().take(self.turns).map(Vec::as_slice)
    }

    pub fn moves(&self) -> impl Iterator<Item = &MovedCard> {
        self.moves.iter()
    }

    pub fn choices(&self, seat: Seat) -> impl Iterator<Item = &OwnChoice> {
        self.choices[seat].iter()
    }
}
