//! Slips that Lua runs without complaint: a test that always comes out the same, and a word spelt two ways.

use std::collections::HashMap;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::Script;
use super::keys::cards::{Catalogue, Form};
use crate::wording::{closest, suggestion};

/// Names, numbers, texts in their quotes and signs, each with its line. Comments are left out.
fn tokens(script: &str) -> Vec<(&str, usize)> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), script, 1);
    let is_in_a_name = |it: char| it.is_alphanumeric() || it == '_';
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |at| 1 + at + end.len());
        let length = match first {
            '-' if rest.starts_with("--[[") => through("]]"),
            '-' if rest.starts_with("--") => through("\n"),
            '"' | '\'' => through(&rest[..1]),
            '=' | '~' | '<' | '>' if rest[1..].starts_with('=') => 2,
            _ if is_in_a_name(first) => rest.find(|it| !is_in_a_name(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        tokens.extend((!first.is_whitespace() && !token.starts_with("--")).then_some((token, line)));
        line += token.matches('\n').count();
    }
    tokens
}

impl Script {
    /// A note for each. They are no errors, since a table of the script's own may have a key of the same name.
    pub fn lint(self, cards: &Catalogue) -> IndexSet<String> {
        let (declared, fields) = (self.declared, &cards.vocabulary.fields);
        let tokens = tokens(&declared.source.text);
        let slip = |words: [&str; 6]| {
            let [before, owner, ".", key, after, operand] = words else { return None };
            let is_a_pile = declared.piles.iter().any(|it| it.name == key);
            let is_a_number = fields.get(key) == Some(&Form::Number)
                || declared.marks.iter().any(|(mark, _)| mark == key)
                || declared.numbers.iter().any(|it| it.name == key && it.words.is_empty());
            let is_a_test = ["if", "elseif", "while", "until", "and", "or", "not"].contains(&before)
                && (["then", "do", "and"].contains(&after) || after == "or" && before != "and");
            let is_compared = ["==", "~="].contains(&after);
            let text = operand.strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']));
            match (fields.get_index_of(key), text) {
                _ if owner == "rules" => None,
                _ if is_a_test && is_a_number => Some(format!(
                    "`{owner}.{key}` always counts as true, even where it is 0; write `{owner}.{key} > 0` or `== 0`."
                )),
                _ if is_a_pile
                    && (is_a_test || is_compared && before != "#" && operand.parse::<i32>().is_ok()) =>
                {
                    Some(format!(
                        "`{owner}.{key}` is a pile; for its size write `#{owner}.{key}`, as in `#{owner}.{key} == 0`."
                    ))
                }
                (Some(field), Some(text))
                    if is_compared && !text.is_empty() && !cards.texts(field).contains(text) =>
                {
                    let is_a_word = declared
                        .numbers
                        .iter()
                        .any(|it| it.name == key && it.words.iter().any(|it| it == text));
                    let may_name_a_player = key == "name" && closest(text, cards.texts(field)).is_none();
                    let near = suggestion(text, cards.texts(field));
                    (!is_a_word && !may_name_a_player)
                        .then(|| format!("no card's `{key}` is \"{text}\", and capitals count; {near}"))
                }
                _ => None,
            }
        };
        let file = self.description.name;
        let notes = tokens.array_windows().filter_map(|window: &[_; 6]| {
            Some(format!("{file}, line {}: {}", window[3].1, slip(window.map(|(token, _)| token))?))
        });
        notes.chain(spelt_two_ways(cards)).collect()
    }
}

fn spelt_two_ways(cards: &Catalogue) -> Vec<String> {
    let mut notes = Vec::new();
    for (field, key) in cards.vocabulary.fields.keys().enumerate().skip(1) {
        let mut seen = HashMap::new();
        for text in cards.texts(field) {
            let letters: String = text.nfkc().filter(|it| !it.is_whitespace() && *it != '.').collect();
            if let Some(other) = seen.insert(letters.to_lowercase(), text) {
                notes.push(format!(
                    "The cards' `{key}` has both \"{other}\" and \"{text}\", which differ to the script; spell them alike."
                ));
            }
        }
    }
    notes
}
