//! The text of `tune --dry-run`: what the search may change, and how long it would take.

use crate::output::answer::game_and_strategies;
use crate::output::plan::{cards, section, time};
use crate::scenario::Scenario;
use crate::study::Estimate;
use crate::study::tune::set::SetTuner;
use crate::wording::counted;

/// The plan for a whole sheet.
pub fn of_a_set(
    name: &str,
    scenario: &Scenario,
    tuner: &SetTuner,
    estimate: Estimate,
    threads: usize,
) -> String {
    let keys = tuner.editable_keys();
    let mut lines = vec![
        format!(
            "{name} would tune {} in {}.",
            counted(keys.len(), tuner.row_noun()),
            game_and_strategies(&scenario.spec)
        ),
        time(estimate, threads),
        "A sheet that needs few edits takes less time.".to_owned(),
    ];
    let rows = keys.iter().map(|(card, keys)| {
        let keys =
            if keys.is_empty() { "nothing".to_owned() } else { Vec::from_iter(keys.clone()).join(", ") };
        vec![card.to_string(), keys]
    });
    lines.extend(section("What may change:", rows, keys.len(), "<<"));
    lines.extend(cards(scenario));
    lines.join("\n")
}

/// The plan for one side, of which up to `variants` variants may be tried.
pub fn of_a_side(name: &str, side: &str, variants: usize, estimate: Estimate, threads: usize) -> String {
    format!(
        "{name} would try up to about {} of {side}.\n{}",
        counted(variants, "variant"),
        time(estimate, threads)
    )
}
