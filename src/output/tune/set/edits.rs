//! The edits to a sheet, in words.

use indexmap::IndexMap;

use super::noun;
use crate::study::tune::set::{CardEdit, TunedSet};
use crate::wording::counted;

/// Each edited card, with a text for each key that changed.
pub fn by_card(tuned: &TunedSet) -> IndexMap<&str, Vec<String>> {
    let of_cards = tuned.edits.chunk_by(|a, b| a.card == b.card);
    of_cards.map(|edits| (edits[0].card.as_str(), edits.iter().map(in_words).collect())).collect()
}

/// The change to one key, such as `attack 4 → 3`. A long text is cut down to the words that changed, each after the word
/// before it.
fn in_words(CardEdit { key, before, after, .. }: &CardEdit) -> String {
    let [old, new] = [before, after].map(|text| {
        text.split_whitespace().map(|word| word.trim_end_matches([';', ':', ','])).collect::<Vec<_>>()
    });
    if old.len() != new.len() || old.len() < 2 || !before.contains(char::is_alphabetic) {
        return format!("{key} {before} → {after}");
    }
    let changed = (0..old.len()).filter(|&word| old[word] != new[word]);
    let changed =
        changed.map(|word| format!("{} → {}", old[word.saturating_sub(1)..=word].join(" "), new[word]));
    format!("{key}: {}", changed.collect::<Vec<_>>().join(", "))
}

/// The number of edits. Each step of a number counts as one, so `attack 6 → 4` is two edits.
pub fn count(tuned: &TunedSet) -> u32 {
    tuned.edits.iter().map(|edit| edit.points).sum()
}

/// Such as `3 one-step edits to 2 cards`.
pub fn size_in_words(tuned: &TunedSet) -> String {
    format!("{} to {}", counted(count(tuned), "one-step edit"), counted(by_card(tuned).len(), &noun(tuned)))
}
