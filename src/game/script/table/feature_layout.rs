//! Decides once for each matchup which network inputs stand for what. `players/features.rs` fills them in.

use indexmap::IndexSet;

use crate::game::Seat;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{Catalogue, Form};

/// The steps that an amount is shown on: each whole number from -4 to 8, and then ever wider ones.
pub const STEPS: usize = 32;
pub const TEXTS: usize = 16;
pub const MOST_COMPARED: usize = 6;
const MOST_TO_ANSWER: usize = 4;

/// Where a matchup's inputs lie.
pub struct InputLayout {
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

impl InputLayout {
    pub fn new(declared: &Declaration, cards: &Catalogue) -> Self {
        let (fields, mut amounts, mut texts) = (&cards.vocabulary.fields, Vec::new(), Vec::new());
        for (field, form) in fields.values().enumerate().skip(1) {
            let values = || (0..cards.len()).map(|card| cards[card].values[field]);
            if matches!(form, Form::Number | Form::Flag) {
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
        let in_brief = amounts.len() + texts.len() * TEXTS;
        let of_a_pile = 2 * amount + 2 * amounts.len() + in_brief + usize::from(cards.len());
        let of_an_answer = in_brief + usize::from(cards.len()) + 2 * (1 + texts.len()) + 10 * amounts.len();
        let of_any_move =
            1 + (declared.facts.len() + numbers) * amount + piles + in_brief + MOST_TO_ANSWER * of_an_answer;
        let compared = (amounts.len() + 1) * (2 * amount + (3 * MOST_COMPARED + 4) * 10);
        let of_an_offer = 2 * usize::from(cards.len())
            + piles
            + 4 * amount
            + compared
            + texts.len() * (TEXTS + 2 * numbers + 2);
        let mut next = 3 + (1 + 2 * numbers) * amount + piles * of_a_pile;
        let mut block = |inputs: usize| {
            next += inputs;
            next - inputs
        };
        let starts = declared.decisions.iter().map(|decision| {
            (0..=decision.words.len())
                .map(|kind| block(of_any_move + if kind == 0 { of_an_offer } else { 0 }))
                .collect()
        });
        let seen_by = |seat| {
            let own_first = (0..numbers).map(|number| declared.numbers.from(seat, number));
            let seen = own_first.filter(|&number| declared.numbers[number].is_seen_by(seat));
            seen.map(|number| (number, !declared.numbers[number].words.is_empty())).collect()
        };
        let of = |owner| (0..piles).filter(move |&pile| declared.piles[pile].owner == owner);
        let to_answer = of(None).chain(of(Some(Seat::B))).take(MOST_TO_ANSWER).collect();
        Self { to_answer, starts: starts.collect(), numbers: Seat::BOTH.map(seen_by), amounts, texts }
    }
}
