//! One key under `[rules]`: how it is read and shown, and what else it could be.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::input::Node;

/// `R` is a game's rules.
pub struct Rule<R> {
    pub key: &'static str,
    /// For a ruling, the values to try an answer under, as `--set` takes them. Empty for any other key.
    pub rulings: &'static [&'static str],
    /// Else it is listed among the rules in force only where a scenario gives it.
    pub is_always_listed: bool,
    form: RuleForm<R>,
}

enum RuleForm<R> {
    Whole {
        low: i64,
        high: i64,
        get: fn(&R) -> i64,
        set: fn(&mut R, i64),
    },
    /// The functions deal in a word's position.
    Words {
        words: &'static [&'static str],
        get: fn(&R) -> usize,
        set: fn(&mut R, usize),
    },
    Other {
        show: fn(&R) -> String,
        read: fn(&mut R, &Node, &str) -> Result<()>,
    },
}

pub const FLAG: &[&str] = &["false", "true"];

impl<R> Rule<R> {
    pub const fn whole(
        key: &'static str,
        allowed: RangeInclusive<i64>,
        get: fn(&R) -> i64,
        set: fn(&mut R, i64),
    ) -> Self {
        Self {
            key,
            rulings: &[],
            is_always_listed: true,
            form: RuleForm::Whole { low: *allowed.start(), high: *allowed.end(), get, set },
        }
    }

    /// A ruling, each of whose words is one reading of the author's text.
    pub const fn words(
        key: &'static str,
        words: &'static [&'static str],
        get: fn(&R) -> usize,
        set: fn(&mut R, usize),
    ) -> Self {
        Self { key, rulings: words, is_always_listed: true, form: RuleForm::Words { words, get, set } }
    }

    pub const fn other(
        key: &'static str,
        show: fn(&R) -> String,
        read: fn(&mut R, &Node, &str) -> Result<()>,
    ) -> Self {
        Self { key, rulings: &[], is_always_listed: true, form: RuleForm::Other { show, read } }
    }

    /// Makes it a ruling, with the values that are worth a try.
    pub const fn ruling(self, rulings: &'static [&'static str]) -> Self {
        Self { rulings, ..self }
    }

    /// For a key that is newer than stored results and players, which are known by that list.
    pub const fn listed_only_where_given(self) -> Self {
        Self { is_always_listed: false, ..self }
    }

    pub fn read(&self, rules: &mut R, node: &Node) -> Result<()> {
        match self.form {
            RuleForm::Whole { low, high, set, .. } => set(rules, node.whole(self.key, low..=high)?),
            RuleForm::Words { words, set, .. } => {
                let choices: Vec<_> = words.iter().copied().zip(0..).collect();
                set(rules, node.choice(self.key, &choices)?);
            }
            RuleForm::Other { read, .. } => read(rules, node, self.key)?,
        }
        Ok(())
    }

    /// Its value in force.
    pub fn show(&self, rules: &R) -> String {
        match self.form {
            RuleForm::Whole { get, .. } => get(rules).to_string(),
            RuleForm::Words { words, get, .. } => words[get(rules)].to_owned(),
            RuleForm::Other { show, .. } => show(rules),
        }
    }
}
