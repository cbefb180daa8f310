//! Runs what the manual tells users to type, so that it can't go stale.
//!
//! A `console` block holds commands after `$ `, each with the lines that it prints; a line of `...` skips
//! some. A `toml` or `csv` block is saved where the line before it ends in a file's name and a colon.

mod recipes;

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

fn follow(page: &str) {
    let (desk, mut commands) = (Desk::new(), 0);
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
            let ran = desk.shell(&command.replace("cargo run --release --", "evenhand"));
            assert_eq!(ran.status, 0, "{page}: {command}\n{}", ran.err);
            let mut printed = ran.out.lines();
            for line in shown.lines().filter(|line| line.trim() != "...") {
                assert!(
                    printed.any(|it| it == line),
                    "{page}: `{command}` doesn't print\n{line}\nbut\n{}",
                    ran.out
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme() {
    follow("README.md");
}

#[test]
fn the_first_study() {
    follow("docs/first-study.md");
}

#[test]
fn the_page_on_a_game_of_your_own() {
    follow("docs/your-own-game.md");
}

#[test]
fn the_page_on_meta() {
    follow("docs/meta.md");
}

#[test]
fn the_page_on_editing() {
    follow("docs/editing.md");
}

#[test]
fn the_pages_on_cross_check_and_feel() {
    follow("docs/cross-check.md");
    follow("docs/feel.md");
}
