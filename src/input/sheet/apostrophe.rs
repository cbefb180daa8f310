//! Adds and removes the leading apostrophe that keeps a spreadsheet from taking a text for a formula, a date
//! or a number. Sheets that Evenhand writes get it, and sheets that it reads lose it.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Adds an apostrophe if a spreadsheet would change the text. [`without_apostrophe`] undoes this.
pub fn with_apostrophe(text: &str) -> String {
    format!("{}{text}", if needs_apostrophe(text) { "'" } else { "" })
}

/// Removes an apostrophe that only marks a cell as text. An apostrophe that is part of the text, as in
/// `'Tis`, stays.
pub fn without_apostrophe(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(text)
}

/// Whether a spreadsheet would take the text for a formula, a date, a flag or a differently written number.
fn needs_apostrophe(text: &str) -> bool {
    let text = text.trim_start_matches('\'').to_lowercase();
    if text.parse::<i32>().is_ok_and(|number| number.to_string() == text) {
        return false;
    }
    let is_of_a_date_or_number = |word: &str| {
        ["", "e", "am", "pm"].contains(&word)
            || word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word))
    };
    let is_like_a_value = text.contains(|character: char| character.is_ascii_digit())
        && !text.contains("..")
        && text.split(|character: char| !character.is_alphabetic()).all(is_of_a_date_or_number);
    let is_like_a_formula = text.len() > 1 && text.starts_with(['=', '+', '-', '@']);
    is_like_a_value || is_like_a_formula || ["true", "false"].contains(&text.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_a_spreadsheet_would_change_gets_an_apostrophe() {
        for text in ["=A1", "@x", "-x", "2-10", "4/1/1", "May 5", "007", "1e5", "+1", "True", "'=A1"] {
            assert_eq!(with_apostrophe(text), format!("'{text}"));
            assert_eq!(without_apostrophe(&with_apostrophe(text)), text);
        }
        for text in ["", "-", "7", "-7", "2..10", "May", "Moon 5", "'Tis", "ally attack +1"] {
            assert_eq!([&with_apostrophe(text), without_apostrophe(text)], [text; 2]);
        }
    }
}
