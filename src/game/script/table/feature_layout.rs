//! Decides once for each matchup which network inputs stand for what. `players/features.rs` fills them in.

use indexmap::IndexSet;

use crate::game::Seat;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{Catalogue, FieldType};

/// The steps that an amount is shown on: each whole number from -4 to 8, and then ever wider ones.
pub const STEPS: usize = 32;
pub const TEXTS: usize = 16;
pub const MAX_COMPARED: usize = 6;
const MAX_TO_ANSWER: usize = 4;

/// Where a matchup's inputs lie.
pub struct FeatureLayout {
    /// The fields and marks that are numbers, each with a typical size.
    pub amounts: Vec<(usize, f32)>,
    /// The fields that have only a few texts, each with the place of every card's among those.
    pub texts: Vec<(usize, Vec<usize>)>,
    /// For each seat, the numbers that it sees, its own first; each with whether it holds a word.
    pub numbers: [Vec<(usize, bool)>; 2],
    /// The piles that may hold a card to answer, as seat a sees them: the middle's, and then the other player's.
    pub to_answer: Vec<usize>,
    /// The first input of each decision's cards and numbers, and then of each of its words.
    pub starts: Vec<Vec<usize>>,
}

impl FeatureLayout {
    pub fn new(declared: &Declaration, cards: &Catalogue) -> Self {
        let (fields, mut amounts, mut texts) = (&cards.vocabulary.fields, Vec::new(), Vec::new());
        for (field, form) in fields.values().enumerate().skip(1) {
            let values = || (0..cards.len()).map(|card| cards[card].values[field]);
            if matches!(form, FieldType::Number | FieldType::Flag) {
                // In wide steps, so that an edit hardly ever changes it.
                let largest = values().map(i32::unsigned_abs).max().unwrap_or(0);
                amounts.push((field, 8_u32.pow((largest / 4).max(1).ilog(8) + 1) as f32));
            } else {
                let mut different = IndexSet::new();
                let places = values().map(|text| different.insert_full(text).0).collect();
                texts.extend((different.len() <= TEXTS).then_some((field, places)));
            }
        }
        amounts.extend((0..declared.marks.len()).map(|mark| (fields.len() + mark, 8.0)));

        let (piles, numbers, amount) = (declared.piles.len(), declared.numbers.len(), STEPS + 2);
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
