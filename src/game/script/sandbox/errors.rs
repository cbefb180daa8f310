//! Puts Lua's errors in words that a designer can act on, each with its line of the script and a remedy.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Place, Source};
use crate::game::script::syntax::stray_character;
use crate::input::limits;

/// What Lua's messages call the script.
pub const SCRIPT: &str = "script";

/// The globals of standard Lua that a script doesn't get.
pub const REMOVED_GLOBALS: [&str; 13] = [
    "io",
    "os",
    "require",
    "load",
    "loadfile",
    "loadstring",
    "dofile",
    "package",
    "debug",
    "coroutine",
    "collectgarbage",
    "rawset",
    "utf8",
];

/// Points an error at a line of the script, unless it has a place already.
pub fn at_line(source: &Arc<Source>, error: Error, line: Option<usize>) -> Error {
    let mut start = 0;
    for (text, number) in source.text.split_inclusive('\n').zip(1..) {
        if Some(number) == line {
            let code = start + text.len() - text.trim_start().len()..start + text.trim_end().len();
            return error.at(&Place::Span(source.clone(), code.start.min(code.end)..code.end));
        }
        start += text.len();
    }
    error
}

/// Turns an error of Lua's into ours. `traced_line` is used where Lua's message names no line.
pub fn reword(source: &Arc<Source>, error: &mlua::Error, traced_line: Option<usize>) -> Error {
    let whole = match error {
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    };
    let line = whole.split(&format!("{SCRIPT}:")).skip(1).find_map(|it| it.split(':').next()?.parse().ok());
    let first = whole.lines().next().unwrap_or_default();
    let is_placed = first.starts_with(&format!("{SCRIPT}:")) || first.starts_with("sandbox:");
    let cause = first.split_once(": ").filter(|_| is_placed).map_or(first, |(_, cause)| cause);
    let error = if whole.contains("not enough memory") {
        let most = limits::SCRIPT_BYTES / limits::MIB;
        Error::new(format!("the script needs too much memory: the limit is {most} MiB"))
            .of_kind(ErrorKind::ScriptLimit)
            .help("look for a text or a table that grows without end, or a function that calls itself without end")
    } else if cause.contains("stack overflow") {
        Error::new("the script's calls go too deep: the limit is 200 through Lua's library")
            .of_kind(ErrorKind::ScriptLimit)
            .help("look for a function that calls itself without end")
    } else if matches!(error, mlua::Error::SyntaxError { .. }) {
        if let Some(error) = line.and_then(|line| stray_character(source, line)) {
            return error;
        }
        Error::new(format!("Lua can't read this: {cause}")).help(
            "look here and above for a missing `end`, `then`, `do`, comma or bracket; \"equal\" is == and \"not equal\" is ~=",
        )
    } else {
        Error::new(cause).help(remedy_for(cause))
    };
    let last_line = source.text.trim_end().lines().count();
    at_line(source, error, line.or(traced_line).map(|line| line.min(last_line)))
}

/// The advice for a run-time error whose message is `cause`.
fn remedy_for(cause: &str) -> &'static str {
    if REMOVED_GLOBALS.iter().any(|name| cause.contains(&format!("global '{name}'"))) {
        "a script has `string`, `table` and `math`, but no files, clock, system or other code"
    } else if cause.contains("global 'middle'") {
        "write play = function(me, foe, middle), and hand `middle` on to each function that uses it"
    } else if cause.contains("index a number") {
        "this is a number, and no card or player. `draw` gives how many cards it moved: the top card is `pile[1]`"
    } else if cause.contains("string") && !cause.contains("nil") && cause.starts_with("attempt to") {
        "a text stands where a number should. If it is a card's field, keep only whole numbers in that column"
    } else if cause.contains("nil") {
        "something here has no value: check its spelling, and that it is set above. `choose` gives nil where \
         there is no option, and so does the first card of an empty pile"
    } else {
        "fix this line, and run it again"
    }
}

/// Joins a suggested spelling to the remedy for a name that is really missing.
pub fn or_else(suggestion: &str, remedy: &str) -> String {
    format!("{suggestion}{} {remedy}", if suggestion.ends_with('?') { " If not," } else { "; or" })
}
