//! Checks that `results/shipped/` holds what the built-in studies give today. `results/make` brings it up to date.

use std::fs;

use crate::support::{Desk, in_project};

/// The one study whose players train first.
const TRAINED: &str = "tollgate";

fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(in_project(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn check(study: &str) {
    let (desk, folder) = (Desk::new(), format!("results/shipped/{study}"));
    let files = names_in(&folder);
    let command = if files.contains(&"tuned.toml".to_owned()) { "tune" } else { "run" };
    let summary = desk.ok(&format!("{command} {study}"));
    let summary = if cfg!(windows) { summary.replace('\\', "/") } else { summary };
    for file in files {
        let today = if file == "summary.txt" {
            summary.clone()
        } else {
            desk.read(&format!("results/{study}/{file}"))
        };
        let shipped = fs::read_to_string(in_project(&format!("{folder}/{file}"))).unwrap();
        assert!(
            shipped == today,
            "{folder}/{file} is out of date, so run results/make. Today it is:\n{today}"
        );
    }
}

#[test]
fn every_built_in_study_is_shipped() {
    let mut studies: Vec<String> = names_in("scenarios")
        .iter()
        .filter_map(|name| Some(name.strip_suffix(".toml")?.to_owned()))
        .collect();
    studies.sort();
    assert_eq!(names_in("results/shipped"), studies);
}

#[test]
fn the_shipped_results_of_priority_lists_are_up_to_date() {
    for study in names_in("results/shipped").iter().filter(|study| *study != TRAINED) {
        check(study);
    }
}

#[test]
#[ignore = "trains for about a minute"]
fn the_shipped_results_of_a_trained_strategy_are_up_to_date() {
    check(TRAINED);
}
