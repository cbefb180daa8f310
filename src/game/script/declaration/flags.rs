//! Flags: the fields of a card that are true or false, and the ways in which people write them in a sheet.

use crate::input::{Node, Value, text};

/// With the words that spreadsheets in other languages write for TRUE and FALSE.
const TRUE_WORDS: [&str; 9] = ["true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "vero"];
const FALSE_WORDS: [&str; 8] = ["false", "no", "n", "0", "☐", "falsch", "faux", "falso"];
const CHECK_MARKS: [&str; 6] = ["✓", "✔", "☑", "✅", "√", "🗸"];
/// Like `x`, these mark the cards that have the flag, unless the column has check marks too.
const CROSSES: [&str; 6] = ["x", "×", "☒", "✗", "✘", "✖"];
/// This emoji reads as "no" even on its own.
const RED_CROSS: &str = "❌";

/// A cell's text in the form of the lists above, without the selector that turns a sign into an emoji.
fn plain(cell: &str) -> String {
    text::normalize_keyword(cell).replace('\u{fe0f}', "")
}

fn meaning(word: &str) -> Option<bool> {
    if [&TRUE_WORDS[..], &CHECK_MARKS, &CROSSES].iter().any(|words| words.contains(&word)) {
        Some(true)
    } else {
        (FALSE_WORDS.contains(&word) || word == RED_CROSS).then_some(false)
    }
}

/// Whether a sheet may say `text` for a flag.
pub fn is_a_flag_word(text: &str) -> bool {
    meaning(&plain(text)).is_some()
}

/// Reads one value of a field that is known to be a flag.
pub fn read(value: &Node) -> Option<bool> {
    match &value.value {
        Value::Text(text) if text.is_empty() => Some(false),
        _ => meaning(&plain(&value.label())),
    }
}

/// Reads the filled cells of a column. Returns `None` unless all are flags.
pub fn read_column(cells: &[&Node]) -> Option<Vec<bool>> {
    let is_among = |signs: &[&str], cell: &Node| signs.contains(&&*plain(&cell.label()));
    let has_check_marks = cells.iter().any(|cell| is_among(&CHECK_MARKS, cell));
    // These are two values, such as two axes, and not two ways to say yes.
    if [["x"], ["y"]].iter().all(|letter| cells.iter().any(|cell| is_among(letter, cell))) {
        return None;
    }
    let read_cell =
        |cell: &&Node| if has_check_marks && is_among(&CROSSES, cell) { Some(false) } else { read(cell) };
    cells.iter().map(read_cell).collect()
}
