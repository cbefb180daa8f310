//! Lists once for each matchup what a learned player reads: which fields of the cards, and which numbers and piles from
//! each seat. `players/features.rs` encodes them.

use indexmap::IndexSet;

use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{Catalogue, FieldType};
use crate::game::script::declaration::parts::Parts;
use crate::game::{BySeat, Seat, TableShape};

/// What the features are made from. A card's marks are numbered after its fields.
pub struct FeatureLayout {
    /// For each seat, the numbers that it sees.
    pub numbers: BySeat<Vec<SeenPart>>,
    /// For each seat, every pile.
    pub piles: BySeat<Vec<SeenPart>>,
    /// The fields and marks that are numbers or flags, each with a typical size.
    pub amounts: Vec<(usize, f32)>,
    /// The fields that hold texts. One whose text is different on every card says no more than the name, and is left out.
    pub texts: Vec<usize>,
}

/// A number or a pile from one seat. Those of the middle come first, then the seat's own, then the next player's.
#[derive(Clone, Copy)]
pub struct SeenPart {
    pub part: usize,
    /// The number that the part would have if the seat were seat A.
    pub relative: usize,
    pub is_a_word: bool,
}

impl FeatureLayout {
    pub fn new(declared: &Declaration, cards: &Catalogue, table: TableShape) -> Self {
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
        let seen_from = |seat: Seat, parts: &Parts| -> Vec<SeenPart> {
            let owners = [None].into_iter().chain(table.in_turn_order(seat).map(Some));
            let in_order = owners.flat_map(|owner| parts.of(owner)).enumerate();
            in_order
                .map(|(relative, part)| SeenPart { part, relative, is_a_word: !parts[part].words.is_empty() })
                .collect()
        };
        let numbers = Seat::ALL.map(|seat| {
            let all = seen_from(seat, &declared.numbers).into_iter();
            all.filter(|number| declared.numbers[number.part].is_seen_by(seat)).collect()
        });
        Self { numbers, piles: Seat::ALL.map(|seat| seen_from(seat, &declared.piles)), amounts, texts }
    }
}
