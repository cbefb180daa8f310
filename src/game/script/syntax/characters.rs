//! Explains a syntax error that comes from a word processor's characters, such as curly quotes.

use std::sync::Arc;

use full_moon::tokenizer::TokenKind;

use super::{Span, span_of, tokens};
use crate::error::{Error, Place, Source};
use crate::input::text;

/// The error for a character that Lua can't read on the line of a syntax error, if there is one. Lines count
/// from 1.
pub fn stray_character(source: &Arc<Source>, line: usize) -> Option<Error> {
    let script = &source.text;
    let start: usize = script.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let text = script[start..].lines().next()?;
    let tokens = tokens(&script[..start + text.len()]);
    let spans_of = |kinds: &[TokenKind]| -> Vec<Span> {
        let wanted = tokens.iter().filter(|token| kinds.contains(&token.token_kind()));
        wanted.map(span_of).filter(|span| span.end > start).collect()
    };
    let is_in = |spans: &[Span], at: usize| {
        spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
    };
    let strings = spans_of(&[TokenKind::StringLiteral]);
    let comments = spans_of(&[TokenKind::SingleLineComment, TokenKind::MultiLineComment]);
    let characters = text.char_indices().map(|(offset, character)| (start + offset, character));
    let mut code = characters.filter(|&(at, _)| !is_in(&comments, at));

    // In `"Rat”, "Bee"` the curly quote lies inside a string, because it fails to close that string.
    let count = |wanted: &[char]| code.clone().filter(|(_, character)| wanted.contains(character)).count();
    let lacks_double = count(&['"']) % 2 == 1 || count(&['”']) > count(&['“', '„']);
    let lacks_single = count(&['\'']) % 2 == 1 && count(&['"']) == 0;
    let (at, character) = code.find(|&(at, character)| match character {
        '“' | '”' if lacks_double => true,
        '‘' | '’' if lacks_single => true,
        _ => (!character.is_ascii() || character == '`') && !is_in(&strings, at),
    })?;

    let (name, remedy) = name_and_remedy(character);
    let place = Place::Span(source.clone(), at..at + character.len_utf8());
    Some(place.error(format!("Lua can't read {name} (U+{:04X})", u32::from(character))).help(remedy))
}

fn name_and_remedy(character: char) -> (String, String) {
    let retype = |remedy: &str| {
        format!("{remedy}. Word processors and web pages put in such characters, so use a plain text editor")
    };
    let (noun, remedy) = match character {
        '\u{a0}' | '\u{202f}' => {
            return ("a no-break space".into(), retype("type a plain space in its place"));
        }
        _ if character.is_whitespace() => {
            return ("a special space".into(), retype("type a plain space in its place"));
        }
        '\u{ad}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => {
            return ("an invisible character".into(), retype("delete it, or type this line again"));
        }
        _ if text::is_curly_quote(character) || "‚«»‹›´′″`".contains(character) => {
            ("curly quote", retype("type a straight quote (\") at both ends of the text"))
        }
        _ if text::is_dash(character) => ("dash", retype("type - for a minus, or -- to begin a comment")),
        '…' => ("ellipsis", retype("type .. to join texts, or write out what it stands for")),
        '≤' => ("sign", retype("type <= in its place")),
        '≥' => ("sign", retype("type >= in its place")),
        '≠' => ("sign", retype("type ~= in its place")),
        '×' | '·' => ("sign", retype("type * in its place")),
        '÷' => ("sign", retype("type // in its place")),
        _ if character.is_alphabetic() => {
            ("letter", "spell a name with a to z, digits and _ only, or put a text in quotes".to_owned())
        }
        _ => ("character", retype("delete it, or type the plain character that it stands for")),
    };
    (format!("the {noun} {character}"), remedy)
}
