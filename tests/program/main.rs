//! Tests that run the real program, as users do. They are one binary, since each more would be linked anew.

mod amber;
mod batch_jobs;
mod capacities;
mod cards;
mod cases;
mod commands;
mod cross_check;
mod drawbacks;
mod encodings;
mod equilibrium;
mod feel;
mod findings;
mod hints;
mod house_rules;
mod large_sets;
mod learned;
mod library;
mod limits;
#[cfg(for_tests)]
mod mangled;
mod manual;
mod meta;
#[cfg(for_tests)]
mod nim;
mod own_files;
mod page;
mod play;
mod point_buy;
mod rating;
mod repeatability;
mod scenarios;
mod scripts;
mod search;
mod sheets;
mod stored_players;
mod support;
mod tuning;
mod verdicts;
