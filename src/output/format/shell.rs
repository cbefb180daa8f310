//! Quotes the commands that summaries and pages suggest. A page may be read on another system, so a spelling
//! that works in sh, cmd and PowerShell alike is used wherever there is one.

use std::path::Path;

use crate::input::parse_assignment;

#[derive(Clone, Copy, PartialEq)]
enum System {
    Unix,
    Windows,
}

/// `evenhand` followed by the arguments, each quoted for this system's shell.
pub fn command_line<T: AsRef<str>>(arguments: impl IntoIterator<Item = T>) -> String {
    command_line_on(if cfg!(windows) { System::Windows } else { System::Unix }, arguments)
}

/// The command line of the subcommand `name` with these arguments.
pub fn command<T: AsRef<str>>(name: &str, arguments: &[T]) -> String {
    command_line([name].into_iter().chain(arguments.iter().map(AsRef::as_ref)))
}

/// A path as the argument of a command. Windows takes forward slashes too, and with those a path needs no
/// quotes. A verbatim path, which starts with `\\?\`, must keep its backslashes.
pub fn path_argument(path: &Path) -> String {
    let path = path.display().to_string();
    if cfg!(windows) && !path.starts_with(r"\\?\") { path.replace('\\', "/") } else { path }
}

fn command_line_on<T: AsRef<str>>(system: System, arguments: impl IntoIterator<Item = T>) -> String {
    let mut line = "evenhand".to_owned();
    let mut follows_set = false;
    for argument in arguments {
        let argument = argument.as_ref();
        let respelled = follows_set.then(|| with_single_quotes(argument)).flatten();
        line = line + " " + &quoted(system, respelled.as_deref().unwrap_or(argument));
        follows_set = argument == "--set";
    }
    line
}

/// A `--set` assignment with single quotes in place of double ones, or `None` if that changes its meaning.
/// Shells disagree on how to pass a double quote, but TOML mostly accepts single ones as well.
fn with_single_quotes(assignment: &str) -> Option<String> {
    let meaning =
        |text: &str| parse_assignment("--set", text).ok().map(|(path, value)| (path, value.to_json()));
    let respelled = assignment.replace('"', "'");
    (meaning(assignment)? == meaning(&respelled)?).then_some(respelled)
}

fn quoted(system: System, argument: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./=:+".contains(character);
    // PowerShell splits a word like `-a.b` in two.
    let is_split = argument.starts_with('-') && argument.contains(['.', ':']);
    if !argument.is_empty() && argument.chars().all(is_plain) && !is_split {
        return argument.to_owned();
    }
    let is_expanded = argument.contains(['$', '`', '“', '”', '„']);
    let has_escape = argument.contains(r"\\") || argument.ends_with('\\');
    match system {
        System::Unix if is_expanded || has_escape || argument.contains(['"', '!']) => {
            format!("'{}'", argument.replace('\'', r"'\''"))
        }
        System::Unix => format!("\"{argument}\""),
        // cmd and PowerShell have no spelling of these in common; this is PowerShell's.
        System::Windows if is_expanded => {
            let doubled = |text: String, quote| text.replace(quote, &format!("{quote}{quote}"));
            format!("'{}'", ['\'', '‘', '’', '‚', '‛'].into_iter().fold(argument.to_owned(), doubled))
        }
        System::Windows => {
            // A backslash at the end would escape the closing quote.
            let last = &argument[argument.trim_end_matches('\\').len()..];
            format!("\"{}{last}\"", argument.replace('"', "\"\""))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyday_arguments_are_spelled_alike_on_every_system() {
        let arguments = ["run", r"my results\a", "@b", "1,2", "-a.b", "--set", r#"edits."4/1/1"=attack +2"#];
        for system in [System::Unix, System::Windows] {
            assert_eq!(
                command_line_on(system, arguments),
                r#"evenhand run "my results\a" "@b" "1,2" "-a.b" --set "edits.'4/1/1'=attack +2""#
            );
        }
    }

    #[test]
    fn a_unix_shell_reads_back_any_argument() {
        let arguments = ["", "it's", "a\"b", "$x `y`!", r"\\host\a\", "--set", r#"about=the "best" one"#];
        assert_eq!(shlex::split(&command_line_on(System::Unix, arguments)).unwrap()[1..], arguments);
    }

    #[test]
    fn awkward_arguments_follow_the_rules_of_windows() {
        let line = command_line_on(System::Windows, ["Go!", r"my dir\", r#"a "b""#, "it's $5"]);
        assert_eq!(line, r#"evenhand "Go!" "my dir\\" "a ""b""" 'it''s $5'"#);
    }
}
