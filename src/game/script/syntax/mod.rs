//! A script's source, parsed by `full_moon`.
//!
//! Lua itself decides whether a script is valid, and runs it. This module answers what Lua can't: where a
//! value was written, which names the script uses, and what its tests look like, for the lints.

mod characters;
mod dead_code;
mod loops;
mod lowering;
mod places;
mod rewriting;
mod shortcuts;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::thread;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};
use indexmap::IndexSet;

use crate::error::Source;
pub use characters::stray_character;
pub use places::{Places, Written};
pub use tree::{Comparison, Condition, Id, Kind, Operator, Statement, Tree};

/// A range of bytes in a script.
pub type Span = Range<usize>;

/// The parser recurses. This much stack holds the 200 levels of nesting that Lua allows.
const STACK_FOR_NESTING: usize = 32 << 20;
/// Lua puts no limit on a chain such as `1 + 1 + ...`, whose tree is as deep as the chain is long.
const STACK_PER_BYTE: usize = 256;

/// A script's text, with its syntax once that has been asked for.
pub struct Code {
    pub source: Arc<Source>,
    syntax: OnceLock<Syntax>,
}

impl Code {
    pub fn new(source: Source) -> Self {
        Self { source: Arc::new(source), syntax: OnceLock::new() }
    }

    /// Parses the script on first use. Call this only after Lua has compiled it, which bounds its nesting.
    pub fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| Syntax::parse(&self.source.text))
    }
}

/// What is known of a script without running it. Each set is in the order of first use.
#[derive(Default)]
pub struct Syntax {
    /// `None` for the rare valid Lua that the parser can't read, such as a statement after `break`.
    pub tree: Option<Tree>,
    /// Every identifier.
    pub names: IndexSet<String>,
    /// The identifiers that follow a dot, such as `power` in `card.power`.
    pub keys: IndexSet<String>,
    /// The contents of every string literal.
    pub texts: IndexSet<String>,
    /// Whether every use of `create` is a call with a card's name in quotes.
    pub creates_only_by_literal: bool,
}

impl Syntax {
    fn parse(script: &str) -> Self {
        let mut syntax = Self::default();
        let mut without_empty_statements = script.to_owned();
        let mut previous = Some(Symbol::Semicolon);
        for token in tokens(script).iter().filter(|token| !token.token_type().is_trivia()) {
            let mut current = None;
            match token.token_type() {
                TokenType::Identifier { identifier } => {
                    syntax.names.insert(identifier.to_string());
                    if previous == Some(Symbol::Dot) {
                        syntax.keys.insert(identifier.to_string());
                    }
                }
                TokenType::StringLiteral { literal, .. } => {
                    syntax.texts.insert(literal.to_string());
                }
                TokenType::Symbol { symbol } => current = Some(*symbol),
                _ => {}
            }
            // Lua allows a `;` that ends no statement, and the parser doesn't.
            let openers = [Symbol::Semicolon, Symbol::Then, Symbol::Else, Symbol::Do, Symbol::Repeat];
            if current == Some(Symbol::Semicolon) && previous.is_some_and(|symbol| openers.contains(&symbol))
            {
                without_empty_statements.replace_range(span_of(token), " ");
            }
            previous = current;
        }
        syntax.tree = parse_tree(&without_empty_statements);
        syntax.creates_only_by_literal =
            syntax.tree.as_ref().is_some_and(|tree| tree.calls_only_with_a_text("create"));
        syntax
    }

    /// Whether some statement may give a value to the global variable `name`.
    pub fn may_set_global(&self, name: &str) -> bool {
        self.tree.as_ref().is_none_or(|tree| self.reaches_globals_as_a_table() || tree.sets_global(name))
    }

    /// Whether the script can read and set global variables without naming them.
    pub fn reaches_globals_as_a_table(&self) -> bool {
        self.names.contains("_G") || self.names.contains("_ENV")
    }
}

fn parse_tree(script: &str) -> Option<Tree> {
    let parse = || {
        let ast = full_moon::parse_fallible(script, LuaVersion::lua54()).into_result().ok()?;
        lowering::lower(&ast)
    };
    let parser = thread::Builder::new().stack_size(STACK_FOR_NESTING + STACK_PER_BYTE * script.len());
    thread::scope(|scope| parser.spawn_scoped(scope, parse).ok()?.join().ok()?)
}

/// The tokens of any text, with comments and spaces. What is not a token of Lua is left out.
fn tokens(script: &str) -> Vec<Token> {
    // The lexer panics on a backtick outside a string or comment. Lua has no `?` either, and it is as long.
    match Lexer::new(&script.replace('`', "?"), LuaVersion::lua54()).collect() {
        LexerResult::Ok(tokens) | LexerResult::Recovered(tokens, _) => tokens,
        LexerResult::Fatal(_) => Vec::new(),
    }
}

fn span_of(token: &Token) -> Span {
    token.start_position().bytes()..token.end_position().bytes()
}
