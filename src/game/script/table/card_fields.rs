//! Sorts the fields of a matchup's cards into those that a learned player reads as amounts and as texts.

use indexmap::IndexSet;

use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{Catalogue, FieldType};

/// The fields that tell cards apart, other than their names. A card's marks are numbered after its fields.
pub struct CardFields {
    /// The fields and marks that are numbers or flags, each with a typical size.
    pub amounts: Vec<(usize, f32)>,
    /// The fields that hold texts. One whose text is different on every card says no more than the name, and is left out.
    pub texts: Vec<usize>,
}

impl CardFields {
    pub fn new(declared: &Declaration, cards: &Catalogue) -> Self {
        let fields = &cards.vocabulary.fields;
        let (mut amounts, mut texts) = (Vec::new(), Vec::new());
        for (field, form) in fields.values().enumerate().skip(1) {
            let values = || (0..cards.len()).map(|card| cards[card].values[field]);
            if matches!(form, FieldType::Number | FieldType::Flag) {
                // The typical size is a power of 8, so that an edit to a card hardly ever changes it.
                let largest = values().map(i32::unsigned_abs).max().unwrap_or(0);
                amounts.push((field, 8_u32.pow((largest / 4).max(1).ilog(8) + 1) as f32));
            } else if (2..cards.len().into()).contains(&values().collect::<IndexSet<_>>().len()) {
                texts.push(field);
            }
        }
        amounts.extend((0..declared.marks.len()).map(|mark| (fields.len() + mark, 8.0)));
        Self { amounts, texts }
    }
}
