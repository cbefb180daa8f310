//! Gives every option that a script can offer a number that is the same in all questions, so that choices can be counted
//! in plain arrays. The cards come first, then the words, the players, the unseen cards and the numbers.

use std::ops::RangeInclusive;

use super::position::Position;
use super::question::{OfferedMove, Question};
use super::setup::Setup;
use crate::game::{MAX_GROUPS, MAX_SEATS, Move, MoveSet, WideMoves};

/// The numbers that are told apart. All others are one option.
const NUMBERS: RangeInclusive<i32> = -100..=200;

// These count from the end of the cards.
const FIRST_PLAYER: usize = WideMoves::WORDS;
const UNSEEN: usize = FIRST_PLAYER + MAX_SEATS;
const OTHER_NUMBER: usize = UNSEEN + 1;
const FIRST_NUMBER: usize = OTHER_NUMBER + 1;

impl Setup {
    pub fn option_count(&self) -> usize {
        usize::from(self.cards.len()) + FIRST_NUMBER + NUMBERS.count()
    }

    /// Visits each legal move of the question, with the number of its option.
    #[inline]
    pub fn for_each_option(
        &self,
        question: &Question,
        position: &Position,
        mut visit: impl FnMut(Move, usize),
    ) {
        let cards = usize::from(self.cards.len());
        for word in 0..self.script.declared.decisions[question.decision].words.len() {
            if question.legal.groups_at(word / MAX_GROUPS) >> (word % MAX_GROUPS) & 1 == 1 {
                visit(Move::word(word), cards + word);
            }
        }
        for (place, offer) in question.offers.iter().enumerate() {
            let option = match *offer {
                OfferedMove::Card(card) => position.cards[card].printed.into(),
                OfferedMove::Word(word) => cards + word,
                OfferedMove::Player(seat) => {
                    cards + FIRST_PLAYER + self.rules.table.places_after(question.seat, seat)
                }
                OfferedMove::Unseen(_) => cards + UNSEEN,
                OfferedMove::Number(number) if NUMBERS.contains(&number) => {
                    cards + FIRST_NUMBER + (number - NUMBERS.start()) as usize
                }
                OfferedMove::Number(_) => cards + OTHER_NUMBER,
            };
            visit(Move::word(WideMoves::WORDS + place), option);
        }
    }

    pub fn option_name(&self, decision: usize, option: usize) -> String {
        match option.checked_sub(self.cards.len().into()) {
            None => self.cards.name(option as u16).to_owned(),
            Some(word @ ..FIRST_PLAYER) => self.script.declared.decisions[decision].words[word].to_owned(),
            Some(FIRST_PLAYER) => "oneself".to_owned(),
            Some(player @ ..UNSEEN) => match player - FIRST_PLAYER {
                1 => "the next player".to_owned(),
                places => format!("the player {places} seats on"),
            },
            Some(UNSEEN) => "an unseen card".to_owned(),
            Some(OTHER_NUMBER) => "another number".to_owned(),
            Some(number) => ((number - FIRST_NUMBER) as i32 + NUMBERS.start()).to_string(),
        }
    }
}
