//! The abstract values of the flow analysis, and the Lua type of each.

use std::collections::BTreeSet;

use crate::game::script::declaration::cards::{FieldType, Vocabulary};

/// Everything that an expression or a variable may hold. An empty set belongs to code that never runs.
pub type Values<'a> = BTreeSet<Value<'a>>;

/// A kind of value that a script may hold while it runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    Nil,
    Flag(bool),
    /// A number that the script computes.
    Number,
    /// A number that the script spells out, as the bits of an `f64`.
    NumberLiteral(u64),
    /// A text that the script computes.
    Text,
    TextLiteral(&'a str),
    /// A word that `choose` returns.
    Chosen(&'a str),
    /// A card's field, by its position in the vocabulary.
    Field(usize),
    /// A mark, a number of a player or of the middle, or a rule that is a number.
    Counter,
    /// One of the words that a part of a player or of the middle may be, by its position among the numbers.
    WordOf(usize),
    Pile,
    Card,
    Player,
    /// The list of players that `play` is given, or the list of the others that a fact is given.
    Players,
    Middle,
    Rules,
    /// A table of the script's own, by the expression that constructs it.
    Table(usize),
    /// A function of the script's own, by its position in the tree.
    Function(usize),
    /// A global that the script is given, such as `("", "draw")`, or a member of one, such as
    /// `("math", "max")`.
    Builtin(&'a str, &'a str),
    /// What `pairs` or `ipairs` returns, by the expression that it is given.
    Iterator {
        over: usize,
        is_ipairs: bool,
    },
    /// Accompanies values that the lints leave alone, such as the numbers in a table of the script's own.
    Exempt,
    /// Anything at all.
    Unknown,
}

/// Values of two different types are never equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Flag,
    Number,
    Text,
    /// A pile, a list of players, the middle, the rules, or a table of the script's own.
    Table,
    Card,
    Player,
    Function,
}

impl Value<'_> {
    /// The types that the value may have. There are none for nil, and for a value of which nothing is known.
    pub fn types(self, vocabulary: &Vocabulary) -> &'static [Type] {
        match self {
            Self::Flag(_) => &[Type::Flag],
            Self::Number | Self::NumberLiteral(_) | Self::Counter => &[Type::Number],
            Self::Text | Self::TextLiteral(_) | Self::Chosen(_) | Self::WordOf(_) => &[Type::Text],
            Self::Field(field) => match vocabulary.fields[field] {
                FieldType::Flag => &[Type::Flag],
                FieldType::Number => &[Type::Number],
                FieldType::Text => &[Type::Text],
                FieldType::NumberOrText => &[Type::Number, Type::Text],
                FieldType::Effect => &[Type::Function],
            },
            Self::Pile | Self::Players | Self::Middle | Self::Rules | Self::Table(_) => &[Type::Table],
            Self::Card => &[Type::Card],
            Self::Player => &[Type::Player],
            Self::Function(_) | Self::Iterator { .. } | Self::Builtin("", "turn" | "roll" | "count") => {
                &[Type::Function]
            }
            Self::Nil | Self::Builtin(..) | Self::Exempt | Self::Unknown => &[],
        }
    }

    /// Whether the value is read from a card, a player, the middle or the rules, where only an effect can be nil.
    pub fn is_declared(self) -> bool {
        matches!(self, Self::Field(_) | Self::Counter | Self::WordOf(_) | Self::Pile)
    }
}

impl Type {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Flag => "true or false",
            Self::Number => "a number",
            Self::Text => "a text",
            Self::Table => "a table",
            Self::Card => "a card",
            Self::Player => "a player",
            Self::Function => "a function",
        }
    }
}
