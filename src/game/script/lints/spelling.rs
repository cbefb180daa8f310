//! Lints the cards for a field, a header, a text or a name that is spelt in two ways.
//!
//! A card has 0 for any field that it lacks, so `powr = 3` would silently give it no power.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use super::Findings;
use super::flow::Flow;
use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::{COPIES, Catalogue, PILE};
use crate::game::script::syntax::Syntax;
use crate::input::sheet::Entry;
use crate::input::{Table, text};

/// Designers keep these for their own ends, so none is taken for a typo for another field.
const BOOKKEEPING: [&str; 10] =
    ["art", "cost", "id", "note", "notes", "rarity", "set", "tag", "text", "type"];
/// What a card in a script may have in place of `copies`.
const WORDS_FOR_COPIES: [&str; 4] = ["copy", "count", "qty", "quantity"];

/// Runs every spelling lint. `rows` has the row of each card that came from a sheet. With no `flow`, any key
/// after a dot may be a field that the script reads.
pub fn check(
    declared: &Declaration,
    cards: &Catalogue,
    rows: &IndexMap<String, Entry>,
    flow: Option<&Flow>,
    findings: &mut Findings,
) {
    let syntax = declared.code.syntax();
    let fields = cards.vocabulary.fields.keys().map(String::as_str);
    let positions_read = flow.map(Flow::fields_read);
    let computes_keys = flow.is_none_or(|flow| flow.computes_card_keys);
    let is_read = |&(position, key): &(usize, &str)| {
        let by_name =
            positions_read.as_ref().map_or(syntax.keys.contains(key), |read| read.contains(&position));
        let is_part = |part: &String| part.len() > 1 && (key.starts_with(part) || key.ends_with(part));
        by_name || computes_keys && syntax.texts.iter().any(is_part)
    };
    let mut read: Vec<&str> = fields.enumerate().skip(1).filter(is_read).map(|(_, key)| key).collect();
    read.extend([COPIES, PILE]);

    if declared.fields.is_none() {
        misspelt_fields(cards, &read, findings);
    }
    misspelt_headers(rows, &read, findings);
    misspelt_cards(declared, cards, rows, findings);
    texts_spelt_two_ways(cards, syntax, findings);
}

/// Lower case, with nothing but letters and digits.
fn letters(word: &str) -> String {
    word.nfkc().filter(|character| character.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// Whether two words differ only in capitals and spaces, or by one typo. A different number, as
/// in `tier1` and `tier2`, or a different first or last letter, as in `Bat` and `Rat`, makes a different
/// word.
pub fn is_a_typo_for(typed: &str, meant: &str) -> bool {
    let [typed, meant] = [typed, meant].map(|word| letters(word).chars().take(100).collect::<Vec<_>>());
    let digits = |word: &[char]| word.iter().copied().filter(char::is_ascii_digit).collect::<String>();
    let longest = typed.len().max(meant.len());
    let has_the_same_ends = typed.first() == meant.first() && typed.last() == meant.last();
    let is_one_changed_letter =
        typed.len() == meant.len() && strsim::generic_hamming(&typed, &meant) == Ok(1);
    let is_near = match strsim::generic_damerau_levenshtein(&typed, &meant) {
        0 => longest > 0,
        1 if is_one_changed_letter => longest >= 5 && has_the_same_ends,
        1 => longest >= 3 && typed.first() == meant.first(),
        _ => false,
    };
    is_near && digits(&typed) == digits(&meant)
}

/// Whether a key that nothing reads may be meant as the field `meant`. This is looser than [`is_a_typo_for`],
/// because an unread key beside a missing field is evidence in itself.
fn resembles_field(typed: &str, meant: &str) -> bool {
    let [typed, meant] = [typed, meant].map(letters);
    if typed == meant {
        return true;
    }
    if BOOKKEEPING.contains(&&*typed) || typed.contains(char::is_numeric) && meant.contains(char::is_numeric)
    {
        return false;
    }
    let has_the_same_start = typed.chars().next() == meant.chars().next();
    let most_slips = match meant.len() {
        ..=2 => 0,
        3..=4 => usize::from(has_the_same_start),
        5..=6 => 1,
        _ => 2,
    };
    // Such as `pow`, `pwr` or `dmg`.
    let mut rest = meant.chars();
    let is_abbreviation = typed.len() >= 3
        && has_the_same_start
        && typed.chars().all(|letter| rest.any(|other| other == letter))
        && (meant.starts_with(&typed) || !typed.chars().skip(1).any(|letter| "aeiou".contains(letter)));
    is_abbreviation || strsim::damerau_levenshtein(&typed, &meant) <= most_slips
}

/// A key that the script never reads, on cards that all lack a field that it resembles.
fn misspelt_fields(cards: &Catalogue, read: &[&str], findings: &mut Findings) {
    let mut holders: IndexMap<&str, Vec<(&str, &Table)>> = IndexMap::new();
    for (name, _, card) in cards.keys.entries() {
        let Ok(card) = card.table(name) else { continue };
        for key in card.keys() {
            holders.entry(key).or_default().push((name, card));
        }
    }
    let is_a_field = |key: &str| cards.vocabulary.fields.contains_key(key);
    for (&key, with_key) in holders.iter().filter(|(key, _)| is_a_field(key) && !read.contains(key)) {
        let resembles =
            |meant: &&str| resembles_field(key, meant) || *meant == COPIES && WORDS_FOR_COPIES.contains(&key);
        // Priority lists and `meta` may read a field that the script doesn't.
        let is_usual =
            |meant: &&str| with_key.len() == 1 && holders[meant].len() > 1 && is_a_typo_for(key, meant);
        let mut candidates =
            read.iter().copied().filter(resembles).chain(holders.keys().copied().filter(is_usual));
        let lacks = |meant: &&str| with_key.iter().all(|(_, card)| card.get(meant).is_none());
        let Some(meant) = candidates.find(|meant| lacks(meant) || letters(meant) == letters(key)) else {
            continue;
        };
        let (name, card) = with_key[0];
        let Some(value) = card.get(key) else { continue };
        let cause = format!("`{name}` has `{key}`, which the script never reads, in place of `{meant}`");
        let remedy = format!("did you mean `{meant}`? If not, give this card a `{meant}` too");
        findings.errors.push(value.at.error(cause).help(remedy));
    }
}

/// A column that is not read, under a header that lacks a field which the column's name resembles.
fn misspelt_headers(rows: &IndexMap<String, Entry>, read: &[&str], findings: &mut Findings) {
    let mut seen = HashSet::new();
    for row in rows.values().filter(|row| seen.insert(row.header_place().to_string())) {
        for (header, at) in row.unread_headers() {
            let words = text::normalize_keyword(&header);
            let has_word = |key: &str| {
                key != PILE && words.split(|it: char| !it.is_alphanumeric()).any(|word| word == key)
            };
            let mut absent = read.iter().filter(|key| !row.has_column(key));
            if let Some(key) = absent.find(|key| resembles_field(&header, key) || has_word(key)) {
                let cause = format!("the column `{header}` would not be read, and there is no `{key}`");
                let remedy = format!("did you mean `{key}`? If not, add an empty `{key}` column");
                findings.errors.push(at.error(cause).help(remedy));
            }
        }
    }
}

/// `[card.NAME]` with a misspelt name would add a card in place of changing one.
fn misspelt_cards(
    declared: &Declaration,
    cards: &Catalogue,
    rows: &IndexMap<String, Entry>,
    findings: &mut Findings,
) {
    let is_listed = |name: &str| rows.contains_key(name) || declared.cards.get(name).is_some();
    let key_count = |name: &str| cards.keys.get(name)?.table(name).ok().map(|card| card.keys().count());
    for (name, at, _) in cards.keys.entries().filter(|(name, ..)| !is_listed(name)) {
        let is_meant = |other: &&str| {
            let is_incomplete = key_count(name) == Some(1) || key_count(name) < key_count(other);
            is_listed(other) && is_incomplete && is_a_typo_for(name, other) && !name.ends_with('+')
        };
        if let Some(meant) = cards.keys.keys().find(is_meant) {
            let remedy = format!("did you mean `{meant}`? For a new card, choose a name that differs more");
            findings.errors.push(at.error(format!("there is no card `{name}` to change")).help(remedy));
        }
    }
}

/// `Wagon` beside `wagon`. That is an error where the script knows only one of the two.
fn texts_spelt_two_ways(cards: &Catalogue, syntax: &Syntax, findings: &mut Findings) {
    let is_known = |text: &str| syntax.texts.contains(text) || syntax.names.contains(text);
    for (field, key) in cards.vocabulary.fields.keys().enumerate().skip(1) {
        let mut seen = HashMap::new();
        for text in cards.texts(field) {
            let bare: String = text.nfkc().filter(|it| !it.is_whitespace() && *it != '.').collect();
            let Some(other) = seen.insert(bare.to_lowercase(), text) else { continue };
            let (known, stray) = if is_known(text) { (text, other) } else { (other, text) };
            let cause = format!("`{key}` has both \"{other}\" and \"{text}\", which differ to the script");
            let mut cells =
                cards.keys.entries().filter_map(|(name, _, card)| card.table(name).ok()?.get(key));
            match cells.find(|cell| cell.label() == stray).filter(|_| is_known(known) && !is_known(stray)) {
                Some(cell) => {
                    findings.errors.push(cell.at.error(cause).help(format!("write \"{known}\" here")))
                }
                None => {
                    findings.notes.insert(format!("The cards' {cause}; spell them alike."));
                }
            }
        }
    }
}
