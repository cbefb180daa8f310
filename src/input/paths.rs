//! Parses dotted paths of keys, such as `rules.max_rounds`, and the `PATH=VALUE` of `--set`.
//!
//! The syntax is TOML's, but quotes are optional wherever the meaning is clear, because shells make them hard
//! to type.

use toml::de::DeValue;

use super::{Node, parse_toml, toml_key};
use crate::error::{Origin, Place, Result, Source};

/// Parses `PATH=VALUE` into the path's keys and the value. A value that is not TOML is taken as a text.
/// `flag` names the assignment's source in errors.
pub fn parse_assignment(flag: &str, assignment: &str) -> Result<(Vec<String>, Node)> {
    let at = Place::whole(format!("{flag} {assignment}"));
    let malformed =
        || at.error("this is not PATH=VALUE").help("write, for example, --set rules.max_rounds=50");
    let (path, rest) = leading_path(assignment, &['.', '=']).ok_or_else(malformed)?;
    let value = rest.strip_prefix('=').ok_or_else(malformed)?.trim();
    let dotted = path.iter().map(|key| toml_key(key)).collect::<Vec<_>>().join(".");
    let parse = |value: &str| {
        parse_toml(Source {
            origin: Origin::Assignment,
            ..Source::in_memory(flag, format!("{dotted} = {value}"))
        })
    };
    let mut node = match parse(value) {
        Ok(node) if !value.contains(['#', '\n']) || value.starts_with(['[', '{', '"', '\'']) => node,
        Err(error) if value.starts_with(['[', '"']) || value.starts_with('{') && value.contains('=') => {
            return Err(error);
        }
        _ => parse(&toml::Value::from(value).to_string())?,
    };
    // The keys are read back from the parsed TOML, where keywords are in lower case and names keep their case.
    let mut folded = Vec::new();
    for _ in &path {
        let (key, _, inner) = node.table(flag)?.entries().next().ok_or_else(malformed)?;
        folded.push(key.to_owned());
        node = inner.clone();
    }
    Ok((folded, node))
}

/// Splits a dotted path into its keys, or gives `None` if a key is empty. Only a key with a dot in it needs
/// quotes.
pub fn key_path(path: &str) -> Option<Vec<String>> {
    leading_path(path, &['.']).map(|(keys, _)| keys)
}

/// Reads keys up to the first of `ends` that is not a dot. Returns the keys and the rest of the text.
fn leading_path<'a>(mut text: &'a str, ends: &[char]) -> Option<(Vec<String>, &'a str)> {
    let mut keys = Vec::new();
    loop {
        let (key, rest) = quoted_key(text.trim_start(), ends).unwrap_or_else(|| unquoted_key(text, ends));
        if key.is_empty() {
            return None;
        }
        keys.push(key);
        match rest.strip_prefix('.') {
            Some(rest) => text = rest,
            None => return Some((keys, rest)),
        }
    }
}

/// Reads a key in TOML's quotes, with its escapes. Returns the key and the rest of the text.
fn quoted_key<'a>(text: &'a str, ends: &[char]) -> Option<(String, &'a str)> {
    let quote = text.chars().next().filter(|first| ['"', '\''].contains(first))?;
    text.match_indices(quote).skip(1).find_map(|(at, _)| {
        let (quoted, rest) = (&text[..=at], text[at + 1..].trim_start());
        if !rest.is_empty() && !rest.starts_with(ends) {
            return None;
        }
        Some((DeValue::parse(quoted).ok()?.get_ref().as_str()?.to_owned(), rest))
    })
}

/// Reads a key that TOML would refuse, such as `Abyss Knight`. Returns the key and the rest of the text.
fn unquoted_key<'a>(text: &'a str, ends: &[char]) -> (String, &'a str) {
    let mut is_quoted = false;
    let end = text.find(|character| {
        is_quoted ^= character == '"';
        !is_quoted && ends.contains(&character)
    });
    let (key, rest) = text.split_at(end.unwrap_or(text.len()));
    let key = key.trim();
    let unquoted = ['"', '\''].iter().find_map(|&quote| key.strip_prefix(quote)?.strip_suffix(quote));
    (unquoted.unwrap_or(key).to_owned(), rest)
}

/// The remedy for a path that split a `known` name at its dot, so that only the start, `typed`, was looked
/// up.
pub fn quoting_hint<'a>(
    table: &str,
    typed: &str,
    mut known: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let name = known.find(|name| name.split_once('.').is_some_and(|(start, _)| start.trim() == typed))?;
    Some(format!("a name with a dot in it needs quotes, as in {table}.{}", toml_key(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assigned(assignment: &str) -> (String, String) {
        let (path, node) = parse_assignment("--set", assignment).unwrap();
        (path.join("|"), node.to_toml())
    }

    #[test]
    fn assignments_need_no_quotes_and_keep_the_case_of_names_only() {
        assert_eq!(assigned("Rules.Opening=far"), ("rules|opening".into(), "\"far\"".into()));
        assert_eq!(assigned("rules.shuffle=[7,8]").1, "[7, 8]");
        assert_eq!(
            assigned("combatants.Abyss Knight.Attack=5"),
            ("combatants|Abyss Knight|attack".into(), "5".into())
        );
        assert_eq!(
            assigned("sides.\"v1.2\".change={suit} +7"),
            ("sides|v1.2|change".into(), "\"{suit} +7\"".into())
        );
        assert_eq!(assigned("about=7 # of them").1, "\"7 # of them\"");
    }

    #[test]
    fn any_key_that_we_print_can_be_typed_back() {
        for name in ["Bob \"Ace\" Lee", "St. Reed", "a=b", "5\" tall", "it's", "back\\slash", " x ", "語"] {
            assert_eq!(assigned(&format!("edits.{}=attack +4", toml_key(name))).0, format!("edits|{name}"));
        }
    }

    #[test]
    fn quotes_are_toml_where_they_can_be_and_else_text() {
        let paths = [
            ("edits.'St. Reed'", "St. Reed"),
            ("edits . \"\\u00c9p\" ", "Ép"),
            ("edits.Bob \"Ace\" Lee", "Bob \"Ace\" Lee"),
            ("edits.\"Ace\" Lee", "\"Ace\" Lee"),
            ("edits.\"Bob \"Ace\" Lee\"", "Bob \"Ace\" Lee"),
            ("edits.'Tis Devil's Luck", "'Tis Devil's Luck"),
            ("edits.\"a\\q\"", "a\\q"),
        ];
        for (path, name) in paths {
            assert_eq!(assigned(&format!("{path}=x")).0, format!("edits|{name}"));
        }
    }
}
