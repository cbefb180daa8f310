//! Small pieces of English that messages and reports share: numbers, plurals, lists and "did you mean" hints.
//!
//! Each generic function that takes a list only collects its items and calls a plain function, so that the
//! real work is compiled once and not for each caller.

use std::fmt::Display;

use thousands::Separable;

/// Formats a number with separators: `1234567` becomes `1,234,567`.
pub fn thousands(number: impl Display) -> String {
    number.separate_with_commas()
}

/// Formats a count with a noun whose plural ends in "s": `1 game`, `2,000 games`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = thousands(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Joins items as in `a, b and c`. With more than `most` items, the list is cut as in `a, b and 5 more`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str, most: usize) -> String {
    texts_listed(items.into_iter().map(|item| item.to_string()).collect(), conjunction, most)
}

fn texts_listed(mut items: Vec<String>, conjunction: &str, most: usize) -> String {
    if items.len() > most {
        let rest = items.drain(most.saturating_sub(1).max(1)..).count();
        items.push(format!("{} more", thousands(rest)));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

/// Collapses adjacent repeats: `a, a, b` becomes `2 × a, b`.
pub fn with_repeats_counted(names: &[&str]) -> Vec<String> {
    let runs = names.chunk_by(|a, b| a == b);
    runs.map(|run| if run.len() == 1 { run[0].to_owned() } else { format!("{} × {}", run.len(), run[0]) })
        .collect()
}

/// At most `most` characters of `text`, with an ellipsis where it was cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// Whether the character is a Unicode bidirectional control, which can make the text after it read backward,
/// figures included.
pub fn is_bidi_control(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Makes a text safe to print: removes bidirectional controls, and replaces control characters other than
/// newlines and tabs.
pub fn sanitize_for_terminal(text: &str) -> String {
    let is_unsafe_control = |character: char| character.is_control() && !['\n', '\t'].contains(&character);
    text.replace(is_bidi_control, "").replace(is_unsafe_control, "\u{fffd}")
}

/// The known word that `typed` is most likely a typo for, by Damerau-Levenshtein and Jaro-Winkler similarity.
/// Returns `None` if no word is close.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_among(typed, &Vec::from_iter(known))
}

fn closest_among<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = shortened(typed, 200).to_lowercase();
    let similarity = |word: &str| {
        let word = word.to_lowercase();
        // Both measures run from 0 to 1. Jaro-Winkler is lowered, as it rates even unrelated words highly.
        strsim::normalized_damerau_levenshtein(&typed, &word).max(strsim::jaro_winkler(&typed, &word) - 0.25)
    };
    let scored = known.iter().map(|&word| (similarity(word), word)).filter(|(score, _)| *score >= 0.6);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, word)| word)
}

/// The remedy for an unknown word: the closest known word, or else a list of the choices.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggestion_among(typed, &Vec::from_iter(known))
}

/// A [`suggestion`] or another remedy, with a full stop unless it is a question.
pub fn with_full_stop(remedy: &str) -> String {
    format!("{remedy}{}", if remedy.ends_with('?') { "" } else { "." })
}

fn suggestion_among(typed: &str, known: &[&str]) -> String {
    match closest_among(typed, known) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("use {}", listed(known.iter().map(|word| format!("`{word}`")), "or", 24)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_lists_read_as_english() {
        assert_eq!([thousands(-1234567), thousands(999), thousands(1000)], ["-1,234,567", "999", "1,000"]);
        assert_eq!(listed(["a", "b", "c"], "and", 3), "a, b and c");
        assert_eq!(listed(["a", "b", "c", "d"], "and", 3), "a, b and 2 more");
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(suggestion("shufle", ["opening", "shuffle"]), "did you mean `shuffle`?");
        assert_eq!(suggestion("zebra", ["far", "near"]), "use `far` or `near`");
    }
}
