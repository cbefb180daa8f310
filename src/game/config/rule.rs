//! One key under `[rules]`: how its value is read and shown, and which other values are worth trying. Each
//! game lists its keys as a table of [`Rule`]s.
//!
//! A *ruling* is a key that settles a point which the game's author left open. Cross-checks run a study again
//! under each ruling's other values.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::input::Node;

/// A rule key, with accessors for its value in `R`, a game's type of rules.
pub struct Rule<R> {
    pub key: &'static str,
    /// The values to cross-check a result under, as `--set` takes them. Empty unless the key is a ruling.
    pub ruling_values: &'static [&'static str],
    /// If false, the key is listed among the rules in force only when a scenario sets it.
    pub is_always_listed: bool,
    form: RuleForm<R>,
}

/// The type of a key's value, with the functions that get and set it.
enum RuleForm<R> {
    /// An integer from `low` to `high`, inclusive.
    Integer { low: i64, high: i64, get: fn(&R) -> i64, set: fn(&mut R, i64) },
    /// One of a list of words. `get` and `set` use the word's position in the list.
    Choice { words: &'static [&'static str], get: fn(&R) -> usize, set: fn(&mut R, usize) },
    /// A value that the game reads and shows itself. The last argument of `read` is the key.
    Custom { show: fn(&R) -> String, read: fn(&mut R, &Node, &str) -> Result<()> },
}

/// The words of a key that is true or false, for [`Rule::choice`].
pub const BOOLEAN_WORDS: &[&str] = &["false", "true"];

impl<R> Rule<R> {
    /// A key whose value is an integer in the `allowed` range.
    pub const fn integer(
        key: &'static str,
        allowed: RangeInclusive<i64>,
        get: fn(&R) -> i64,
        set: fn(&mut R, i64),
    ) -> Self {
        Self {
            key,
            ruling_values: &[],
            is_always_listed: true,
            form: RuleForm::Integer { low: *allowed.start(), high: *allowed.end(), get, set },
        }
    }

    /// A ruling whose value is one of `words`, each of which is one reading of the author's text.
    pub const fn choice(
        key: &'static str,
        words: &'static [&'static str],
        get: fn(&R) -> usize,
        set: fn(&mut R, usize),
    ) -> Self {
        Self { key, ruling_values: words, is_always_listed: true, form: RuleForm::Choice { words, get, set } }
    }

    /// A key with its own functions to show and read the value.
    pub const fn custom(
        key: &'static str,
        show: fn(&R) -> String,
        read: fn(&mut R, &Node, &str) -> Result<()>,
    ) -> Self {
        Self { key, ruling_values: &[], is_always_listed: true, form: RuleForm::Custom { show, read } }
    }

    /// Makes the key a ruling, with the values that are worth trying.
    pub const fn ruling(self, ruling_values: &'static [&'static str]) -> Self {
        Self { ruling_values, ..self }
    }

    /// Lists the key only when a scenario sets it. Stored results and learned strategies are identified by
    /// the list of rules in force, so a key that is newer than they are must not change that list while it is
    /// unused.
    pub const fn listed_only_where_given(self) -> Self {
        Self { is_always_listed: false, ..self }
    }

    /// Checks the value in `node`, and stores it in `rules`.
    pub fn read(&self, rules: &mut R, node: &Node) -> Result<()> {
        match self.form {
            RuleForm::Integer { low, high, set, .. } => set(rules, node.integer(self.key, low..=high)?),
            RuleForm::Choice { words, set, .. } => {
                let choices: Vec<_> = words.iter().copied().zip(0..).collect();
                set(rules, node.choice(self.key, &choices)?);
            }
            RuleForm::Custom { read, .. } => read(rules, node, self.key)?,
        }
        Ok(())
    }

    /// The key's value in `rules`, as text.
    pub fn show(&self, rules: &R) -> String {
        match self.form {
            RuleForm::Integer { get, .. } => get(rules).to_string(),
            RuleForm::Choice { words, get, .. } => words[get(rules)].to_owned(),
            RuleForm::Custom { show, .. } => show(rules),
        }
    }
}
