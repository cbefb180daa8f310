//! The table in the summary of `feel`: a row for each measure of a single matchup, or else a row for each matchup.

use super::measures::{CSV_FILE, MEASURES, Measure};
use crate::output::answer::TextTable;
use crate::output::format::{capitalised, shorten_distinctly, wrapped};
use crate::output::run::sides::varying_values;
use crate::study::feel::{Feel, MatchupFeel};
use crate::wording::thousands;

const LABEL_WIDTH: usize = 32;
/// The matchups that are shown, however little room there is.
const MIN_ROWS: usize = 4;

/// A label for each matchup: its sides and sweep point, as far as those set it apart from the others.
pub fn labels(feel: &Feel) -> Vec<String> {
    let spec = &feel.run.spec;
    let first_names = spec.names(feel.matchups[0].matchup);
    let has_the_same_sides = feel.matchups.iter().all(|measured| spec.names(measured.matchup) == first_names);
    let label = |matchup| {
        let ([a, b], point) = (spec.names(matchup), varying_values(spec, matchup.point));
        let sides = match spec.points[matchup.point].against {
            Some(_) if feel.matchups.len() > 1 => a.to_owned(),
            _ => format!("{a} against {b}"),
        };
        if point.is_empty() {
            sides
        } else if has_the_same_sides {
            point
        } else {
            format!("{sides}, {point}")
        }
    };
    feel.matchups.iter().map(|measured| label(measured.matchup)).collect()
}

/// `None` if nothing could be measured.
pub fn table(feel: &Feel, room: usize) -> Option<TextTable> {
    let measures: Vec<_> = MEASURES.iter().filter(|measure| measure.mean(feel).is_some()).collect();
    (!measures.is_empty()).then(|| match &feel.matchups[..] {
        [only] => of_one_matchup(only, &measures),
        _ => of_several_matchups(feel, &measures, room),
    })
}

fn of_one_matchup(measured: &MatchupFeel, measures: &[&Measure]) -> TextTable {
    let rows = measures.iter().filter_map(|measure| {
        let figure = (measure.value_of)(measured)?;
        let [value, margin] = [measure.show(figure.value), measure.show_margin(figure.half_width())];
        Some(vec![capitalised(measure.heading), value, margin, measure.meaning.to_owned()])
    });
    TextTable::new(&[], "<><<", rows)
}

fn of_several_matchups(feel: &Feel, measures: &[&Measure], room: usize) -> TextTable {
    // A heading's last word goes under the rest.
    let heading = |measure: &&Measure| match measure.heading.rsplit_once(' ') {
        Some((above, below)) => format!("{}\n{below}", above.trim_end_matches(" over")),
        None => measure.heading.to_owned(),
    };
    let mut rows = vec![[String::new()].into_iter().chain(measures.iter().map(heading)).collect::<Vec<_>>()];
    let meanings =
        measures.iter().map(|measure| format!("{}: {}.", capitalised(measure.heading), measure.meaning));
    let key = wrapped(&meanings.collect::<Vec<_>>().join(" "));
    // The headings take two lines, and the margins and the count of hidden matchups one each.
    let shown = room.saturating_sub(key.lines().count() + 4).max(MIN_ROWS).min(feel.matchups.len());

    let labels = labels(feel);
    let short = shorten_distinctly(labels.iter().map(String::as_str), LABEL_WIDTH);
    for (measured, label) in feel.matchups[..shown].iter().zip(&labels) {
        let cells = measures.iter().map(|measure| {
            (measure.value_of)(measured).map_or(String::new(), |figure| measure.show(figure.value))
        });
        rows.push([short[label.as_str()].clone()].into_iter().chain(cells).collect());
    }
    let margins = measures.iter().map(|measure| {
        let half_widths =
            feel.matchups[..shown].iter().filter_map(measure.value_of).map(|it| it.half_width());
        half_widths.reduce(f64::max).map_or(String::new(), |largest| measure.show_margin(largest))
    });
    rows.push(["largest margin of error".to_owned()].into_iter().chain(margins).collect());
    let footer = match feel.matchups.len() - shown {
        0 => key,
        hidden => format!("… and {} more in {CSV_FILE}\n{key}", thousands(hidden)),
    };
    TextTable {
        rows,
        alignment: format!("<{}", ">".repeat(measures.len())),
        footer: Some(footer),
        ..TextTable::default()
    }
}
