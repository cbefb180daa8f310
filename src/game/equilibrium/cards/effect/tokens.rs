//! Splits an effect's text into tokens, and recognises the words that say whom a clause falls on.
//!
//! The parser in `read.rs` is built on these functions. Code that only scans an effect's text, for its tags
//! or to put an expression into words, uses them too.

use super::{WHO_WORDS, Who, terms};
use crate::error::Result;
use crate::expression::{Token, Tokens};
use crate::input::Node;

/// The characters that end a clause or an effect's limits.
pub(super) const SEPARATORS: [char; 3] = [';', '\n', ':'];

/// Splits the effect `text` into tokens, keeping a name such as `foe.half-elf` as one token. Errors point
/// into `node`.
pub fn tokenize<'a>(node: &'a Node, text: &str) -> Result<Tokens<'a>> {
    let mut tokens = Tokens::split(node, text, "effect", &SEPARATORS)?;
    tokens.join_hyphenated(|before, after| {
        terms::split_tag_name(before).is_some() && terms::could_end_a_tag(after)
    });
    Ok(tokens)
}

/// The [`Who`] that the token spells, if any.
pub(super) fn who(token: &Token) -> Option<Who> {
    WHO_WORDS.iter().find(|(word, _)| *word == token.text).map(|(_, who)| *who)
}

/// The number of tokens in the next word. A tag such as `half-elf` is several tokens with no space between
/// them.
pub(super) fn tokens_in_next_word(tokens: &Tokens) -> usize {
    let mut length = 1;
    while tokens.peek_nth(length).text == "-"
        && tokens.peek_nth(length).bytes.start == tokens.peek_nth(length - 1).bytes.end
    {
        length += 2;
    }
    length
}

/// The next word, if it stands before a [`Who`] and so is a filter: a tag, `other` or `wounded`.
pub fn peek_filter(tokens: &Tokens) -> Option<String> {
    let length = tokens_in_next_word(tokens);
    let is_a_filter = !tokens.peek().starts_with(SEPARATORS) && who(tokens.peek_nth(length)).is_some();
    is_a_filter.then(|| (0..length).map(|offset| &*tokens.peek_nth(offset).text).collect())
}
