//! Splits a text into names, numbers and signs, and hands them out one by one.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Place, Result};
use crate::input::{Node, text};

const SIGNS: [&str; 12] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "(", ")", ","];

#[derive(Clone)]
pub struct Token {
    /// In lower case; empty at the end of the text.
    pub text: String,
    pub bytes: Range<usize>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_name_part)
}

pub struct Tokens<'a> {
    node: &'a Node,
    /// What the text is, such as "line".
    noun: &'static str,
    /// Ends with the empty token.
    all: Vec<Token>,
    next: usize,
}

impl<'a> Tokens<'a> {
    /// `text` is that of `node`. Each of the `separators` is a token too, even one that is white space.
    pub fn split(node: &'a Node, text: &str, noun: &'static str, separators: &[char]) -> Result<Self> {
        let is_space = |character: char| character.is_whitespace() && !separators.contains(&character);
        let mut tokens = Self { node, noun, all: Vec::new(), next: 0 };
        let mut rest = text.trim_start_matches(is_space);
        while let Some(first) = rest.chars().next() {
            let start = text.len() - rest.len();
            let (token, length) = if is_name_part(first) {
                let length = rest.find(|next| !is_name_part(next) && next != '.').unwrap_or(rest.len());
                (rest[..length].to_lowercase(), length)
            } else if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
                (sign.to_string(), sign.len())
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

    /// Makes one token of two that have only a hyphen between them, wherever `belong_together` says so.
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

    /// The token after so many others.
    pub fn ahead(&self, skipped: usize) -> &Token {
        &self.all[(self.next + skipped).min(self.all.len() - 1)]
    }

    pub fn peek(&self) -> &str {
        &self.ahead(0).text
    }

    pub fn advance(&mut self) -> Token {
        let token = self.ahead(0).clone();
        self.next = (self.next + 1).min(self.all.len() - 1);
        token
    }

    pub fn take(&mut self, text: &str) -> bool {
        self.peek() == text && self.advance().text == text
    }

    pub fn expect(&mut self, text: &str, wanted: &str) -> Result<()> {
        let token = self.advance();
        if token.text == text { Ok(()) } else { Err(self.unexpected(&token, wanted)) }
    }

    /// From byte `start` to the end of the last token taken.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.all[self.next.saturating_sub(1)].bytes.end.max(start)
    }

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

    pub fn point_at(&self, bytes: Range<usize>, error: Error) -> Error {
        let (error, text) = (error.at(&self.node.part(bytes.clone())), self.node.label());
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
