//! Tells `tune` which numbers of a card it may change, and how to write a changed card back into its sheet.
//! Those are the stats, the morale, a passive card's turns, and the numbers in the effects.

use std::ops::{Range, RangeInclusive};

use super::sheet;
use crate::error::Result;
use crate::expression::Token;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::effect::{peek_filter, tokenize};
use crate::game::equilibrium::table::sets::MAX_HAND_SIZE;
use crate::game::set::TunableParameter;
use crate::game::{Sheet, SheetSupport};
use crate::input::sheet::{Entry, Schema};
use crate::input::{Node, Table, limits, text};

const STAT_LINE: [&str; 3] = ["attack", "defense", "rerolls"];
const EFFECTS: [&str; 2] = ["effect", "effect2"];
/// The highest value that `tune` may give a stat or an amount.
const MAX_VALUE: i32 = limits::STAT as i32;

/// The whole number under a card's key, if there is one.
fn number(card: &Table, key: &str) -> Option<i32> {
    text::parse_integer(&card.get(key)?.label())?.try_into().ok()
}

/// Every tunable number of a card. A number that is part of an effect comes with the byte range of its digits
/// in the effect's text.
fn parameters_with_spans(card: &Table) -> Vec<(TunableParameter, Option<Range<usize>>)> {
    let parameter = |key, value, allowed| (TunableParameter { key, value, step: 1, allowed }, None);
    let mut parameters = Vec::new();
    if let Some(attack) = number(card, "attack") {
        parameters.push(parameter("attack", attack, attack.min(1)..=MAX_VALUE));
        parameters.extend(
            STAT_LINE[1..].iter().map(|key| parameter(key, number(card, key).unwrap_or(0), 0..=MAX_VALUE)),
        );
    }
    // The sign of the morale decides which pool the card is in, so it must not change.
    match number(card, "morale") {
        Some(morale @ 1..) => parameters.push(parameter("morale", morale, 1..=limits::MORALE as i32)),
        Some(morale @ ..=-1) => parameters.push(parameter("morale", morale, -limits::MORALE as i32..=-1)),
        _ => {}
    }
    if card.get("kind").is_some_and(|kind| text::normalize_keyword(&kind.label()) == "passive") {
        parameters.push(parameter("turns", number(card, "turns").unwrap_or(1), 1..=MAX_VALUE));
    }
    for key in EFFECTS {
        let found = card.get(key).into_iter().flat_map(|effect| parameters_in_effect(key, effect));
        parameters.extend(found.map(|(parameter, digits)| (parameter, Some(digits))));
    }
    parameters
}

/// The tunable numbers in an effect: amounts, durations, delays, uses, costs and chances. A number in a
/// condition says when a card works and not how well, so it is not tunable.
fn parameters_in_effect(key: &'static str, effect: &Node) -> Vec<(TunableParameter, Range<usize>)> {
    let Ok(mut tokens) = tokenize(effect, &effect.label()) else { return Vec::new() };
    let mut parameters = Vec::new();
    let mut is_in_condition = false;
    let mut add = |token: &Token, step: i32, allowed: RangeInclusive<i32>| {
        let value = token.text.parse().ok().filter(|value| allowed.contains(value));
        if let Some(value) = value {
            parameters.push((TunableParameter { key, value, step, allowed }, token.bytes.clone()));
        }
    };
    while !tokens.peek().is_empty() {
        let is_in_a_tag = peek_filter(&tokens).is_some();
        let token = tokens.advance();
        match token.text.as_str() {
            "if" => is_in_condition = true,
            ";" | "\n" | ":" => is_in_condition = false,
            "chance" if tokens.peek_nth(2).text == ")" => add(tokens.peek_nth(1), 10, 1..=100),
            "spend" if !is_in_condition => add(&tokens.advance(), 1, 1..=MAX_HAND_SIZE as i32),
            _ if !is_in_condition && !is_in_a_tag => add(&token, 1, 1..=MAX_VALUE),
            _ => {}
        }
    }
    parameters
}

impl SheetSupport for Equilibrium {
    fn schema(&self) -> &Schema {
        &sheet::SCHEMA
    }

    fn read(&self, name: &str, bytes: &[u8], own: &Table) -> Result<Sheet> {
        sheet::read_sheet(name, bytes, own)
    }

    fn tunable_parameters(&self, card: &Table) -> Vec<TunableParameter> {
        parameters_with_spans(card).into_iter().map(|(parameter, _)| parameter).collect()
    }

    fn changed_keys(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)> {
        let written = |key| card.get(key).map(Node::label).unwrap_or_default();
        let mut changed = Vec::new();
        let mut effects = EFFECTS.map(|key| (key, written(key)));
        // Replacing from the end keeps the byte ranges of the earlier numbers valid.
        for ((parameter, digits), value) in parameters_with_spans(card).into_iter().zip(values).rev() {
            match digits.zip(effects.iter_mut().find(|(key, _)| *key == parameter.key)) {
                _ if *value == parameter.value => {}
                Some((digits, (_, effect))) => effect.replace_range(digits, &value.to_string()),
                None => changed.insert(0, (parameter.key, value.to_string())),
            }
        }
        changed.extend(effects.into_iter().filter(|(key, effect)| *effect != written(key)));
        changed
    }

    /// A `stats` column holds attack, defense and rerolls in one cell, and may hold the morale too.
    fn cell(&self, row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
        let line = row.text("stats").ok().flatten().and_then(Card::from_stat_line).and_then(Result::ok);
        let has_morale = line.as_ref().is_some_and(|line| line.morale != 0);
        if key == "morale" && has_morale && row.raw_cell(key).is_some() {
            // The morale is written in two cells that must agree, so one cell alone can't change it.
            return None;
        }
        if line.is_some() && (STAT_LINE.contains(&key) || key == "morale" && has_morale) {
            let stats = STAT_LINE.map(|key| number(card, key).unwrap_or(0).to_string()).join("/");
            let morale = number(card, "morale").filter(|_| has_morale).map(|morale| format!(" {morale:+}"));
            return Some(("stats", stats + &morale.unwrap_or_default()));
        }
        row.has_column(key).then(|| (key, card.get(key).map(Node::label).unwrap_or_default()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Place;

    #[test]
    fn only_the_numbers_of_an_effect_change_and_no_condition() {
        let effect = "3 times, if lead < 2:  Ally ATTACK \u{2212}9 for 2 turns if chance(50); enemy strike (self.attack + 1)";
        let mut card = Table::default();
        card.insert("effect", Node::new_text(effect, &Place::whole("card")));
        let found: Vec<_> = Equilibrium
            .tunable_parameters(&card)
            .iter()
            .map(|parameter| (parameter.value, parameter.step))
            .collect();
        assert_eq!(found, [(3, 1), (9, 1), (2, 1), (50, 10), (1, 1)]);
        let expected = "3 times, if lead < 2:  Ally ATTACK \u{2212}10 for 2 turns if chance(40); enemy strike (self.attack + 2)";
        assert_eq!(Equilibrium.changed_keys(&card, &[3, 10, 2, 40, 2]), [("effect", expected.to_owned())]);
    }

    #[test]
    fn a_number_in_a_tag_is_not_tunable() {
        let (mut card, effect) =
            (Table::default(), "tier-2 allies attack +1\n3-headed enemy strike 4\nself heal");
        card.insert("effect", Node::new_text(effect, &Place::whole("card")));
        assert_eq!(
            Equilibrium.tunable_parameters(&card).iter().map(|parameter| parameter.value).collect::<Vec<_>>(),
            [1, 4]
        );
    }

    #[test]
    fn a_cost_a_delay_and_a_second_ability_are_tunable() {
        let mut card = Table::default();
        for (key, effect) in
            [("effect", "must: self wound in 9 turns"), ("effect2", "spend 2: enemies strike 5")]
        {
            card.insert(key, Node::new_text(effect, &Place::whole("card")));
        }
        let found: Vec<_> = Equilibrium
            .tunable_parameters(&card)
            .iter()
            .map(|parameter| (parameter.key, parameter.value, *parameter.allowed.end()))
            .collect();
        assert_eq!(found, [("effect", 9, 100), ("effect2", 2, 16), ("effect2", 5, 100)]);
        assert_eq!(
            Equilibrium.changed_keys(&card, &[9, 1, 10]),
            [("effect2", "spend 1: enemies strike 10".to_owned())]
        );
    }
}
