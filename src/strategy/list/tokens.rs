//! Splits a strategy line into names, numbers and signs.

use std::ops::Range;

use crate::error::Result;
use crate::input::{Node, text};

const SIGNS: [&str; 12] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "(", ")", ","];

#[derive(Clone)]
pub struct Token {
    /// In lower case; empty at the end of the line.
    pub text: String,
    pub bytes: Range<usize>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_name_part)
}

/// Ends with the empty token.
pub fn split(node: &Node, line: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = line.len() - rest.len();
        let (text, length) = if is_name_part(first) {
            let length = rest.find(|next| !is_name_part(next) && next != '.').unwrap_or(rest.len());
            (rest[..length].to_lowercase(), length)
        } else if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            (sign.to_string(), sign.len())
        } else if text::is_dash(first) {
            ("-".to_owned(), first.len_utf8())
        } else {
            let at = node.part(start..start + first.len_utf8());
            return Err(at.error(format!("{first:?} has no meaning in a strategy line")).help(match first {
                '=' => "compare with ==, <= or >=",
                '&' | '|' | '!' => "join conditions with `and`, `or` and `not`",
                '/' | '%' => "numbers are whole, and there is no division: multiply the other side",
                _ if text::is_curly_quote(first) => {
                    "remove the curly quotes, and end each line with a straight one"
                }
                _ => "use + - * < <= == != >= > and round brackets",
            }));
        };
        tokens.push(Token { text, bytes: start..start + length });
        rest = rest[length..].trim_start();
    }
    tokens.push(Token { text: String::new(), bytes: line.len()..line.len() });
    Ok(tokens)
}
