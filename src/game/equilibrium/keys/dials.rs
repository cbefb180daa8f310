//! The numbers on a card that `tune` may change: its stats, its morale, and those in its effect.

use std::ops::{Range, RangeInclusive};

use crate::expression::{Token, Tokens};
use crate::game::equilibrium::cards::Card;
use crate::game::set::Dial;
use crate::input::sheet::Entry;
use crate::input::{Node, Table, limits, text};

const STAT_LINE: [&str; 3] = ["attack", "defense", "rerolls"];
const EFFECT: &str = "effect";
const MOST: i32 = limits::STAT as i32;

fn number(card: &Table, key: &str) -> Option<i32> {
    text::whole(&card.get(key)?.label())?.try_into().ok()
}

/// Each with its place in the effect's text, if it is there.
fn placed_dials(card: &Table) -> Vec<(Dial, Option<Range<usize>>)> {
    let dial = |key, value, allowed| (Dial { key, value, step: 1, allowed }, None);
    let mut dials = Vec::new();
    if let Some(attack) = number(card, "attack") {
        dials.push(dial("attack", attack, attack.min(1)..=MOST));
        dials.extend(STAT_LINE[1..].iter().map(|key| dial(key, number(card, key).unwrap_or(0), 0..=MOST)));
    }
    // Its sign says which pools the card is in, so that stays.
    match number(card, "morale") {
        Some(morale @ 1..) => dials.push(dial("morale", morale, 1..=limits::MORALE as i32)),
        Some(morale @ ..=-1) => dials.push(dial("morale", morale, -limits::MORALE as i32..=-1)),
        _ => {}
    }
    if card.get("kind").is_some_and(|kind| text::plain(&kind.label()) == "passive") {
        dials.push(dial("turns", number(card, "turns").unwrap_or(1), 1..=MOST));
    }
    dials.extend(card.get(EFFECT).into_iter().flat_map(in_effect).map(|(dial, digits)| (dial, Some(digits))));
    dials
}

/// Amounts, durations, uses and chances. What a condition compares with says when a card works, not how well.
fn in_effect(effect: &Node) -> Vec<(Dial, Range<usize>)> {
    let text = effect.label();
    let Ok(mut tokens) = Tokens::split(effect, &text, EFFECT, &[';', '\n', ':']) else { return Vec::new() };
    let (mut dials, mut is_in_condition) = (Vec::new(), false);
    let mut add = |token: &Token, step: i32, allowed: RangeInclusive<i32>| {
        let value = token.text.parse().ok().filter(|value| allowed.contains(value));
        dials.extend(value.map(|value| (Dial { key: EFFECT, value, step, allowed }, token.bytes.clone())));
    };
    while !tokens.peek().is_empty() {
        let token = tokens.advance();
        match token.text.as_str() {
            "if" => is_in_condition = true,
            ";" | "\n" | ":" => is_in_condition = false,
            "chance" if tokens.ahead(2).text == ")" => add(tokens.ahead(1), 10, 1..=100),
            _ if !is_in_condition => add(&token, 1, 1..=MOST),
            _ => {}
        }
    }
    dials
}

pub fn dials(card: &Table) -> Vec<Dial> {
    placed_dials(card).into_iter().map(|(dial, _)| dial).collect()
}

pub fn turned(card: &Table, values: &[i32]) -> Vec<(&'static str, String)> {
    let (mut changed, written) = (Vec::new(), card.get(EFFECT).map(Node::label).unwrap_or_default());
    let mut effect = written.clone();
    // Backward, so that the places of the earlier digits still hold.
    for ((dial, digits), value) in placed_dials(card).into_iter().zip(values).rev() {
        match digits {
            _ if *value == dial.value => {}
            Some(digits) => effect.replace_range(digits, &value.to_string()),
            None => changed.insert(0, (dial.key, value.to_string())),
        }
    }
    changed.extend((effect != written).then_some((EFFECT, effect)));
    changed
}

/// A `stats` column holds three keys, and may hold the morale too.
pub fn cell(row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
    let line = row.text("stats").ok().flatten().and_then(Card::from_stat_line).and_then(Result::ok);
    let has_morale = line.as_ref().is_some_and(|line| line.morale != 0);
    if key == "morale" && has_morale && row.written(key).is_some() {
        // It is written twice, and the two must agree.
        return None;
    }
    if line.is_some() && (STAT_LINE.contains(&key) || key == "morale" && has_morale) {
        let stats = STAT_LINE.map(|key| number(card, key).unwrap_or(0).to_string()).join("/");
        let morale = number(card, "morale").filter(|_| has_morale).map(|morale| format!(" {morale:+}"));
        return Some(("stats", stats + &morale.unwrap_or_default()));
    }
    row.has_column(key).then(|| (key, card.get(key).map(Node::label).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Place;

    #[test]
    fn only_the_numbers_of_an_effect_change_and_no_condition() {
        let effect = "3 times, if lead < 2:  Ally ATTACK \u{2212}9 for 2 turns if chance(50); enemy strike (self.attack + 1)";
        let mut card = Table::default();
        card.insert(EFFECT, Node::new_text(effect, &Place::whole("card")));
        let found: Vec<_> = dials(&card).iter().map(|dial| (dial.value, dial.step)).collect();
        assert_eq!(found, [(3, 1), (9, 1), (2, 1), (50, 10), (1, 1)]);
        let expected = "3 times, if lead < 2:  Ally ATTACK \u{2212}10 for 2 turns if chance(40); enemy strike (self.attack + 2)";
        assert_eq!(turned(&card, &[3, 10, 2, 40, 2]), [(EFFECT, expected.to_owned())]);
    }
}
