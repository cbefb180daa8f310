//! The tokenizer for priority-list lines and card texts. [`Tokens`] splits a text into names, numbers and
//! operators, hands them to a parser one by one, and makes errors that point into the text.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Place, Result};
use crate::input::{Node, text};

/// Longer operators come first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 12] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "(", ")", ","];

/// A name, number, operator or separator.
#[derive(Clone)]
pub struct Token {
    /// The token in lower case. The token that marks the end of the input is empty.
    pub text: String,
    /// Where the token lies in the text.
    pub bytes: Range<usize>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether the text is an identifier: letters, digits and underscores, not starting with a digit.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_name_part)
}

/// A text's tokens, and a cursor into them.
pub struct Tokens<'a> {
    node: &'a Node,
    /// What error messages call the text, such as "line".
    noun: &'static str,
    /// Every token, followed by the empty token that marks the end.
    all: Vec<Token>,
    next: usize,
}

impl<'a> Tokens<'a> {
    /// Tokenizes `text`, which is the text of `node`. Each of the `separators` is a token too, even if it is
    /// white space.
    pub fn split(node: &'a Node, text: &str, noun: &'static str, separators: &[char]) -> Result<Self> {
        let is_space = |character: char| character.is_whitespace() && !separators.contains(&character);
        let mut tokens = Self { node, noun, all: Vec::new(), next: 0 };
        let mut rest = text.trim_start_matches(is_space);
        while let Some(first) = rest.chars().next() {
            let start = text.len() - rest.len();
            let (token, length) = if is_name_part(first) {
                let length = rest.find(|next| !is_name_part(next) && next != '.').unwrap_or(rest.len());
                (rest[..length].to_lowercase(), length)
            } else if let Some(operator) = OPERATORS.iter().find(|operator| rest.starts_with(**operator)) {
                (operator.to_string(), operator.len())
            } else if text::is_dash(first) {
                ("-".to_owned(), first.len_utf8())
            } else if separators.contains(&first) {
                (first.to_string(), first.len_utf8())
            } else {
                let cause = format!("{first:?} has no meaning in this {noun}");
                return Err(tokens.error(start..start + first.len_utf8(), cause).help(remedy_for(first)));
            };
            tokens.all.push(Token { text: token, bytes: start..start + length });
            rest = rest[length..].trim_start_matches(is_space);
        }
        tokens.all.push(Token { text: String::new(), bytes: text.len()..text.len() });
        Ok(tokens)
    }

    /// Merges two tokens that have only a hyphen between them, wherever `belong_together` is true of the two.
    pub fn join_hyphenated(&mut self, belong_together: impl Fn(&str, &str) -> bool) {
        let mut first = 0;
        while let Some([before, hyphen, after]) = self.all[first..].first_chunk() {
            let touch = before.bytes.end == hyphen.bytes.start && hyphen.bytes.end == after.bytes.start;
            if touch && hyphen.text == "-" && belong_together(&before.text, &after.text) {
                let text = format!("{}-{}", before.text, after.text);
                let bytes = before.bytes.start..after.bytes.end;
                self.all.splice(first..first + 3, [Token { text, bytes }]);
            } else {
                first += 1;
            }
        }
    }

    /// Looks past `skipped` tokens without consuming any. Beyond the end, the result is the empty token.
    pub fn peek_nth(&self, skipped: usize) -> &Token {
        &self.all[(self.next + skipped).min(self.all.len() - 1)]
    }

    /// The text of the next token, which is empty at the end.
    pub fn peek(&self) -> &str {
        &self.peek_nth(0).text
    }

    /// Consumes and returns the next token.
    pub fn advance(&mut self) -> Token {
        let token = self.peek_nth(0).clone();
        self.next = (self.next + 1).min(self.all.len() - 1);
        token
    }

    /// Consumes the next token if it is `text`, and returns whether it was.
    pub fn take(&mut self, text: &str) -> bool {
        self.peek() == text && self.advance().text == text
    }

    /// Consumes the next token, and fails unless it is `text`. The error's remedy is to write `wanted`.
    pub fn expect(&mut self, text: &str, wanted: &str) -> Result<()> {
        let token = self.advance();
        if token.text == text { Ok(()) } else { Err(self.unexpected(&token, wanted)) }
    }

    /// The bytes from `start` to the end of the last token that was consumed.
    pub fn span_since(&self, start: usize) -> Range<usize> {
        start..self.all[self.next.saturating_sub(1)].bytes.end.max(start)
    }

    /// The error for a token that doesn't belong where it is. Its remedy is to write `wanted`.
    pub fn unexpected(&self, token: &Token, wanted: &str) -> Error {
        let cause = if token.text.is_empty() {
            format!("the {} ends too soon", self.noun)
        } else {
            format!("`{}` can't stand here", token.text)
        };
        self.error(token.bytes.clone(), cause).help(format!("write {wanted}"))
    }

    pub fn error(&self, bytes: Range<usize>, cause: impl Into<String>) -> Error {
        self.point_at(bytes, Error::new(cause))
    }

    /// Points an error at these bytes. If the text has no line of a file to show, as with a sheet's cell, a
    /// short text is added as a note with the bytes underlined.
    pub fn point_at(&self, bytes: Range<usize>, error: Error) -> Error {
        let error = error.at(&self.node.place_of_bytes(bytes.clone()));
        let text = self.node.label();
        let has_its_own_excerpt = matches!(self.node.at, Place::Span(..));
        match text.get(..bytes.start).zip(text.get(bytes)) {
            Some((before, marked)) if !has_its_own_excerpt && text.len() <= 200 => {
                let marks = " ".repeat(before.width()) + &"^".repeat(marked.width().max(1));
                error.note(text.replace(char::is_whitespace, " ")).note(marks)
            }
            _ => error,
        }
    }
}

/// Advice for a character that the language doesn't use.
fn remedy_for(stray: char) -> &'static str {
    match stray {
        '=' => "compare with ==, <= or >=",
        '&' | '|' | '!' => "join conditions with `and`, `or` and `not`",
        '%' => "there is no remainder or percent sign: write `turn == 1 or turn == 3`, or `chance(50)`",
        '/' => "numbers are whole, and there is no division: multiply the other side",
        _ if text::is_curly_quote(stray) => "remove the curly quotes, and end each line with a straight one",
        _ => "use + - * < <= == != >= > and round brackets",
    }
}
