//! Runs what the manual tells users to type, so that it can't go stale.
//!
//! A `console` block holds commands after `$ `, each with the lines that it prints; a line of `...` skips
//! some. A `toml` or `csv` block is saved where the line before it ends in a file's name and a colon.

mod recipes;

use std::collections::HashMap;
use std::fs;

use crate::support::{Desk, in_project};

struct Block {
    language: String,
    /// The last line of text before it.
    lead_in: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let page = fs::read_to_string(in_project(page)).unwrap();
    let parts: Vec<&str> = page.split("```").collect();
    let block = |pair: &[&str]| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        Block {
            language: language.into(),
            lead_in: pair[0].trim_end().lines().last().unwrap_or("").into(),
            text: text.into(),
        }
    };
    parts.chunks_exact(2).map(block).collect()
}

/// A command that an earlier page gave is not run again.
fn follow(pages: &[&str]) {
    let mut outputs = HashMap::new();
    for page in pages {
        outputs.extend(follow_one(page, &outputs));
    }
}

/// Returns what each command printed.
fn follow_one(page: &str, earlier: &HashMap<String, String>) -> HashMap<String, String> {
    let (desk, mut outputs) = (Desk::new(), HashMap::new());
    for Block { language, lead_in, text } in blocks(page) {
        if let Some(name) = lead_in
            .strip_suffix("`:")
            .and_then(|start| start.rsplit('`').next())
            .filter(|name| name.ends_with(&format!(".{language}")))
        {
            desk.write(name, &text);
        }
        for step in format!("\n{text}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let command = command.replace("cargo run --release --", "evenhand");
            let output = earlier.get(&command).cloned().unwrap_or_else(|| {
                let ran = desk.shell(&command);
                assert_eq!(ran.status, 0, "{page}: {command}\n{}", ran.err);
                ran.out
            });
            let mut printed = output.lines();
            for line in shown.lines().filter(|line| line.trim() != "...") {
                assert!(
                    printed.any(|it| it == line),
                    "{page}: `{command}` doesn't print\n{line}\nbut\n{output}"
                );
            }
            outputs.insert(command, output);
        }
    }
    assert!(!outputs.is_empty());
    outputs
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_readme_and_the_cross_check_page_work() {
    follow(&["README.md", "docs/cross-check.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_first_study_work() {
    follow(&["docs/first-study.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_page_on_questions_about_amber_work() {
    follow(&["docs/amber-questions.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_page_on_a_game_of_your_own_work() {
    follow(&["docs/your-own-game.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_meta_page_work() {
    follow(&["docs/meta.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_balancing_and_editing_pages_work() {
    follow(&["docs/balancing.md", "docs/editing.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_page_on_picked_cards_work() {
    follow(&["docs/picks.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_feel_page_work() {
    follow(&["docs/feel.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_page_on_cards_in_a_script_work() {
    follow(&["docs/script-cards.md"]);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a Unix shell")]
fn examples_in_the_page_on_more_players_work() {
    follow(&["docs/tables.md"]);
}
