//! Works out which move a person means in `play`, from a line of the menu or a few words of the move's text.

use crate::input::text;

/// The indices of the moves that `entry` may mean. A bare number is a line of the menu, but a person at a
/// keyboard may also mean the card of that rank.
pub fn matching_moves(moves: &[String], entry: &str, is_at_a_keyboard: bool) -> Vec<usize> {
    let Ok(number) = entry.trim_start_matches('#').trim_end_matches([')', '.']).parse::<i64>() else {
        return matching_by_words(moves, entry);
    };
    let may_be_a_rank = is_at_a_keyboard && !entry.contains(['#', ')']);
    let is_meant = |&index: &usize| {
        index as i64 + 1 == number || may_be_a_rank && moves[index].ends_with(&format!(" {number}"))
    };
    (0..moves.len()).filter(is_meant).collect()
}

/// Splits a text into lower-case words, without spaces or punctuation.
fn words(text: &str) -> Vec<String> {
    let text = text::normalize_name(text).to_lowercase();
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The indices of the moves that `typed` fits best. A move that ends in the typed words fits best, then one
/// that holds them, and then one that holds them with the last word cut short.
fn matching_by_words(moves: &[String], typed: &str) -> Vec<usize> {
    let moves: Vec<_> = moves.iter().map(|text| words(text)).collect();
    let typed = words(typed);
    let Some((last, leading)) = typed.split_last() else { return Vec::new() };
    // The words that every move starts with, such as the side's name, tell none of them apart.
    let shared = (0..moves[0].len())
        .take_while(|&at| moves.iter().all(|other| other.get(at) == moves[0].get(at)))
        .count();
    let fit = |words: &Vec<String>| {
        let ends = (shared.max(leading.len())..words.len())
            .filter(|&end| words[end - leading.len()..end] == *leading);
        let fit_ending_at = |end: usize| match &words[end] {
            word if word == last => Some(if end + 1 == words.len() { 2 } else { 1 }),
            word => (word.starts_with(last) && last.chars().all(char::is_alphabetic) && last.len() > 2)
                .then_some(0),
        };
        ends.filter_map(fit_ending_at).max()
    };
    let best = moves.iter().filter_map(fit).max();
    (0..moves.len()).filter(|&index| best.is_some() && fit(&moves[index]) == best).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_a_keyboard_a_number_that_is_also_a_rank_is_in_doubt() {
        let cards = [2, 3, 4].map(|rank| format!("me answers with warfare {rank}"));
        let entries =
            [("2", true), ("#2", true), ("2", false), ("1", true), ("4", true), ("4", false), ("-2", true)];
        let found = entries.map(|(entry, is_at_a_keyboard)| matching_moves(&cards, entry, is_at_a_keyboard));
        assert_eq!(found, [vec![0, 1], vec![1], vec![1], vec![0], vec![2], vec![], vec![]]);
    }

    #[test]
    fn a_name_picks_only_the_moves_that_it_tells_apart() {
        let cards =
            ["psyche 9", "psyche 10", "warfare 10"].map(|card| format!("warfare attacks with {card}"));
        let found = ["Psyche  9", "warfare", "warfare 9", "psyche 1", "psyche", "attacks", "!"]
            .map(|it| matching_by_words(&cards, it));
        assert_eq!(found, [vec![0], vec![2], vec![], vec![], vec![0, 1], vec![], vec![]]);
        let plays =
            ["passes", "plays Rat", "plays Rat King on Imp"].map(|it| format!("in answer to Rat, me {it}"));
        assert_eq!(["pass", "rat", "rat king"].map(|it| matching_by_words(&plays, it)), [[0], [1], [2]]);
    }
}
