//! The errors for a clause that does not parse.
//!
//! The parser in `read.rs` calls these when it meets an unexpected word. Each guesses what the designer
//! meant, and shows the nearest valid form.

use super::read::{COMBATANT_ACTIONS, EffectReader, SIDE_ACTIONS, example_of};
use super::tokens::SEPARATORS;
use super::{STATS, Subject, WHO_WORDS};
use crate::error::Error;
use crate::expression::Token;
use crate::wording::{closest, suggestion};

impl EffectReader<'_> {
    /// The error for a word that can't be this clause's action.
    pub(super) fn bad_action_error(&self, verb: &Token, subject: Option<&Subject>) -> Error {
        let (word, next) = (verb.text.as_str(), self.tokens.peek());
        let who = subject.map(|subject| WHO_WORDS[subject.who as usize].0);
        let with_who = |example: String, who: &str| {
            format!("{who} {}", example.split_once(' ').map_or("", |(_, rest)| rest))
        };
        let who_words = WHO_WORDS.map(|(word, _)| word);
        let (cause, remedy) = match (example_of(word), who) {
            (Some(example), Some(who)) => {
                (format!("`{word}` is done by a side, not to `{who}`"), format!("write `{example}`"))
            }
            (Some(example), None) => {
                let who = if who_words.contains(&next) {
                    next
                } else if self.context.is_ability() {
                    "self"
                } else {
                    "ally"
                };
                let example = if who_words.contains(&next) || STATS.iter().any(|(stat, _)| *stat == word) {
                    with_who(example, who)
                } else {
                    example
                };
                let track = if word == "morale" { ", or `lead +2` to move the morale track" } else { "" };
                (
                    format!("`{word}` needs to be told whom it falls on, first"),
                    format!("write `{example}`{track}"),
                )
            }
            _ if word.is_empty() || SEPARATORS.iter().any(|separator| word.starts_with(*separator)) => (
                "the clause ends too soon".to_owned(),
                format!("say what happens, as in `{} attack +2`", who.unwrap_or("ally")),
            ),
            _ if ["+", "-"].contains(&word) => (
                "the stat comes before its amount".to_owned(),
                format!("write, for example, `{} attack {word}2`", who.unwrap_or("ally")),
            ),
            (None, Some(who)) => {
                let verbs =
                    STATS[..6].iter().map(|(stat, _)| *stat).chain(COMBATANT_ACTIONS.map(|(verb, _)| verb));
                let remedy = match word {
                    "gets" | "gains" | "has" | "have" | "get" | "gain" | "loses" => {
                        format!("write, for example, `{who} attack +2`")
                    }
                    _ => suggestion(word, verbs),
                };
                (format!("`{word}` is not something that a card does to a Combatant"), remedy)
            }
            (None, None) if ["other", "wounded"].contains(&word) => (
                format!("`{word}` must stand right before whom it picks from, and only one such word may"),
                format!("write, for example, `{word} allies attack +1`"),
            ),
            (None, None) if ["must", "spend"].contains(&word) => (
                format!("`{word}` holds for the whole effect, so it stands at the start"),
                "write, for example, `must: self wound` or `spend 1: enemy wound`; a Combatant's second ability \
                 goes under `effect2`"
                    .to_owned(),
            ),
            (None, None) if word == "in" => (
                "a delay comes after its action".to_owned(),
                "write, for example, `enemy wound in 2 turns`".to_owned(),
            ),
            (None, None) if ["attacker", "attackers", "opponent"].contains(&word) => (
                format!("a clause can't start with `{word}`"),
                "write `foes` for those that an ability's owner fought this turn, or else `enemy`".to_owned(),
            ),
            (None, None) => {
                let remedy = match closest(word, who_words.into_iter().chain(SIDE_ACTIONS.map(|(verb, _)| verb))) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "write clauses such as `ally attack +2`, `enemies wound` or `draw 1`, joined by `;`; docs/cards.md has them all".to_owned(),
                };
                (format!("a clause can't start with `{word}`"), remedy)
            }
        };
        self.tokens.error(verb.bytes.clone(), cause).help(remedy)
    }

    /// The error for text that follows a complete clause.
    pub(super) fn trailing_text_error(&mut self) -> Error {
        let token = self.tokens.advance();
        let wanted = match token.text.as_str() {
            "+" | "-" | "twice" => "the clause twice, to do it twice",
            number if number.starts_with(|first: char| first.is_ascii_digit()) => {
                "the clause twice, to do it twice"
            }
            "and" | "," | "then" => "`;` between clauses",
            "for" => "the duration before `if` and any delay, as in `ally attack +1 for 2 turns if lead < 0`",
            "in" => "the delay before `if`, as in `enemy wound in 2 turns if lead < 0`",
            "next" | "after" | "later" => "a delay as `in 1 turn`",
            "must" => "`must:` at the start, as in `must: self wound`",
            "spend" => "the cost at the start, as in `spend 1: enemy wound`",
            "once" => "`once:` at the start, as in `once: ally heal`",
            "permanently" | "forever" | "always" => "`for good`",
            "until" | "this" => {
                "nothing for a change that lasts this turn, and else `for 2 turns` or `for good`"
            }
            "when" | "while" | "unless" | "against" => "`if` and a condition, as in `if lead < 0`",
            _ => "`for` and a duration, `in` and a delay, `if` and a condition, or `;` and another clause",
        };
        self.tokens.unexpected(&token, wanted)
    }
}
