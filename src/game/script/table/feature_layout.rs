//! Decides once for each matchup which network inputs stand for what. `players/features.rs` fills them in.

use indexmap::IndexSet;

use crate::game::Seat;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{Catalogue, FieldType};

/// The number of buckets that an amount is encoded on: each whole number from -4 to 8, and then ever wider
/// ones.
pub const STEPS: usize = 32;
/// A field with at most this many different texts is encoded one-hot.
pub const TEXTS: usize = 16;
/// The most numbers, the most facts and the most fields that an option is compared with.
pub const MAX_COMPARED: usize = 6;
/// The most piles whose top card an option is compared with.
const MAX_TO_ANSWER: usize = 4;

/// Which of a matchup's fields, numbers and piles are encoded, and where each decision's inputs start.
pub struct FeatureLayout {
    /// The fields and marks that are numbers, each with a typical size.
    pub amounts: Vec<(usize, f32)>,
    /// The fields that have only a few different texts. Each has, for every card, the position of its text
    /// among those.
    pub texts: Vec<(usize, Vec<usize>)>,
    /// For each seat, the numbers that it sees, its own first; each with whether it holds a word.
    pub numbers: [Vec<(usize, bool)>; 2],
    /// The piles that may hold a card to answer, as seat a sees them: the middle's, and then the other
    /// player's.
    pub to_answer: Vec<usize>,
    /// The first input of each decision's cards and numbers, and then of each of its words.
    pub starts: Vec<Vec<usize>>,
}

impl FeatureLayout {
    pub fn new(declared: &Declaration, cards: &Catalogue) -> Self {
        let fields = &cards.vocabulary.fields;
        let mut amounts = Vec::new();
        let mut texts = Vec::new();
        for (field, form) in fields.values().enumerate().skip(1) {
            let values = || (0..cards.len()).map(|card| cards[card].values[field]);
            if matches!(form, FieldType::Number | FieldType::Flag) {
                // The typical size is a power of 8, so that an edit to a card hardly ever changes it.
                let largest = values().map(i32::unsigned_abs).max().unwrap_or(0);
                amounts.push((field, 8_u32.pow((largest / 4).max(1).ilog(8) + 1) as f32));
            } else {
                let mut different = IndexSet::new();
                let places = values().map(|text| different.insert_full(text).0).collect();
                if different.len() <= TEXTS {
                    texts.push((field, places));
                }
            }
        }
        amounts.extend((0..declared.marks.len()).map(|mark| (fields.len() + mark, 8.0)));

        let piles = declared.piles.len();
        let numbers = declared.numbers.len();
        // Each of these is a number of inputs.
        let amount = STEPS + 2;
        let card_summary = amounts.len() + texts.len() * TEXTS;
        let per_pile = 2 * amount + 2 * amounts.len() + card_summary + usize::from(cards.len());
        let per_answer = card_summary + usize::from(cards.len()) + 2 * (1 + texts.len()) + 10 * amounts.len();
        let per_move =
            1 + (declared.facts.len() + numbers) * amount + piles + card_summary + MAX_TO_ANSWER * per_answer;
        let compared = (amounts.len() + 1) * (2 * amount + (3 * MAX_COMPARED + 4) * 10);
        let per_offer = 2 * usize::from(cards.len())
            + piles
            + 4 * amount
            + compared
            + texts.len() * (TEXTS + 2 * numbers + 2);
        let mut next = 3 + (1 + 2 * numbers) * amount + piles * per_pile;
        let mut block = |inputs: usize| {
            next += inputs;
            next - inputs
        };
        let starts = declared.decisions.iter().map(|decision| {
            (0..=decision.words.len())
                .map(|kind| block(per_move + if kind == 0 { per_offer } else { 0 }))
                .collect()
        });
        let seen_by = |seat| {
            let own_first = (0..numbers).map(|number| declared.numbers.relative_to(seat, number));
            let seen = own_first.filter(|&number| declared.numbers[number].is_seen_by(seat));
            seen.map(|number| (number, !declared.numbers[number].words.is_empty())).collect()
        };
        let piles_of = |owner| (0..piles).filter(move |&pile| declared.piles[pile].owner == owner);
        let to_answer = piles_of(None).chain(piles_of(Some(Seat::B))).take(MAX_TO_ANSWER).collect();
        Self { to_answer, starts: starts.collect(), numbers: Seat::BOTH.map(seen_by), amounts, texts }
    }
}
