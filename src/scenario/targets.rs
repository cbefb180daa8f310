//! Reads a `par` that is a table, such as `{ easy = 0.8, hard = 0.4 }`. It gives each difficulty a target of its
//! own, whether the difficulties are sides or the values of a swept key.

use super::spec::{SideSpec, describe_values};
use crate::error::Result;
use crate::input::{Node, text};
use crate::stats::Par;
use crate::wording::listed;

/// The swept keys, and their values at one sweep point.
pub type Setting<'a> = (&'a [String], &'a [String]);

/// The target of each side at one sweep point. A key of `par` may name nothing here, as `--set` can pin the sweep.
pub fn read(par: &Node, sides: &[SideSpec], against: Option<usize>, (axes, values): Setting) -> Result<Par> {
    let targets = par.table("par")?;
    let last_word = |axis: &str| axis.rsplit('.').next().unwrap_or(axis).to_owned();
    let spelt_out = || axes.iter().zip(values).map(|(axis, value)| format!("{}={value}", last_word(axis)));
    let target_of = |side: &SideSpec| {
        let names: Vec<String> = values.iter().chain([&side.name]).cloned().chain(spelt_out()).collect();
        let matching = |is_same: fn(&str, &str) -> bool| -> Vec<_> {
            targets.entries().filter(|(key, ..)| names.iter().any(|name| is_same(key, name))).collect()
        };
        // Capitals matter only where they tell two keys apart.
        let mut found = matching(text::same_name);
        if found.is_empty() {
            found = matching(|key, name| text::same_name(&key.to_lowercase(), &name.to_lowercase()));
        }
        let setting =
            if axes.is_empty() { String::new() } else { format!(" with {}", describe_values(axes, values)) };
        match found[..] {
            [(_, _, target)] => target.fraction("par"),
            [] => Err(par
                .at
                .error(format!("`par` has no target for `{}`{setting}", side.name))
                .help("give one for each side's name, or for each value of a swept key")),
            _ => {
                let keys = listed(found.iter().map(|(key, ..)| format!("`{key}`")), "and", 4);
                let remedy = spelt_out().next().map_or("keep only one of them".to_owned(), |key| {
                    format!("name only the sides, or only the values of one key, as in \"{key}\" = 0.5")
                });
                Err(par.at.error(format!("{keys} in `par` each fit `{}`{setting}", side.name)).help(remedy))
            }
        }
    };
    // The `against` side is not judged, so it needs no target.
    let by_side = sides
        .iter()
        .enumerate()
        .map(|(at, side)| if Some(at) == against { Ok(0.0) } else { target_of(side) });
    let by_side = by_side.collect::<Result<Vec<f64>>>()?;
    Ok(if by_side.iter().all(|&target| target == by_side[0]) {
        Par::Score(by_side[0])
    } else {
        Par::BySide(by_side)
    })
}
