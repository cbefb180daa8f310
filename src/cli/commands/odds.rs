//! `evenhand odds`: prints the exact odds of a duel between two Equilibrium stat lines. No games are sampled.

use clap::Args;

use crate::cli::{print_stdout, status};
use crate::error::{Place, Result};
use crate::game::equilibrium::exact_duel;
use crate::input::{Fields, Node, Table, parse_assignment};
use crate::output;

#[derive(Args)]
pub struct Arguments {
    /// A stat line: attack/defense/rerolls with any morale, such as 4/2/1 or "5/1/0 -3"
    #[arg(value_name = "LINE")]
    first: String,
    /// The stat line that it meets
    #[arg(value_name = "LINE")]
    second: String,
    /// Set a rule key, such as rules.hit_on=4
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
}

pub fn odds(arguments: &Arguments) -> Result<u8> {
    let mut keys = Table::default();
    for assignment in &arguments.set {
        let (path, value) = parse_assignment("--set", assignment)?;
        keys.set(&path, value);
    }
    let at = Place::whole("--set");
    let keys = Node::new_table(keys, &at);
    let no_rules = Node::new_table(Table::default(), &at);
    let rules = Fields::new(&keys, "the keys of `odds`", &["rules"])?.get("rules").unwrap_or(&no_rules);
    let lines = [arguments.first.trim(), arguments.second.trim()];
    print_stdout(output::odds::table(lines, &exact_duel(lines, rules)?))?;
    Ok(status::DONE)
}
