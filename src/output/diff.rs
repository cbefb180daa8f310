//! What `diff` prints.

use super::format::{aligned, percent, plus_minus, points};
use crate::results::diff::{Diff, Moved};
use crate::wording::{counted, listed, shortened};

const MOST_ROWS: usize = 15;

pub fn text(diff: &Diff) -> String {
    let compared = counted(diff.compared, "score");
    let mut lines = vec![match diff.moved.first() {
        _ if diff.compared == 0 => {
            "Nothing can be compared: these runs have no side in common at the same sweep values.".to_owned()
        }
        None => format!(
            "Nothing moved beyond noise: {compared} compared, to within {} points.",
            plus_minus(diff.noise)
        ),
        Some(most) => format!(
            "{} of {compared} moved beyond noise; {} moved most, by {} points.",
            diff.moved.len(),
            most.row,
            points(most.change.value)
        ),
    }];
    if !diff.moved.is_empty() {
        let header = ["side", "old", "new", "change", "", "verdict"].map(String::from).to_vec();
        let rows: Vec<Vec<String>> =
            [header].into_iter().chain(diff.moved.iter().take(MOST_ROWS).map(row)).collect();
        lines.push(String::new());
        lines.extend(aligned(&rows, "<>>><<"));
        lines.extend(more(diff.moved.len()));
    }
    lines.push(
        if diff.inputs.is_empty() { "\nThe inputs are the same." } else { "\nInputs that changed:" }
            .to_owned(),
    );
    lines.extend(diff.inputs.iter().take(MOST_ROWS).map(|difference| format!("  {difference}")));
    lines.extend(more(diff.inputs.len()));
    for (which, rows) in [("old", &diff.only_old), ("new", &diff.only_new)] {
        lines.extend(
            (!rows.is_empty()).then(|| format!("Only in the {which} run: {}.", listed(rows, "and", 5))),
        );
    }
    lines.join("\n")
}

fn row(moved: &Moved) -> Vec<String> {
    let (old, new) = (moved.old, moved.new);
    let verdict = if old.verdict == new.verdict {
        new.verdict.to_string()
    } else {
        format!("{} → {}", old.verdict, new.verdict)
    };
    let change = moved.change;
    vec![
        shortened(&moved.row, 60),
        percent(old.score.value),
        percent(new.score.value),
        points(change.value),
        plus_minus(change.half_width()),
        verdict,
    ]
}

fn more(count: usize) -> Option<String> {
    (count > MOST_ROWS).then(|| format!("  … and {} more", count - MOST_ROWS))
}
