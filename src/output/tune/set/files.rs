//! The tables that tuning a sheet writes beside the tuned sheet.

use std::io;

use super::counts::VerdictCounts;
use super::edits;
use crate::output::answer::{Figure, training_figures, write_figures};
use crate::output::csv::Csv;
use crate::output::meta::summary::pool_win_rate;
use crate::output::tune::target_figures;
use crate::study::ResultWriter;
use crate::study::tune::set::{CardEdit, TunedSet};

/// Writes `edits.csv`.
pub fn edits(tuned: &TunedSet, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "card key before after points", &[])?;
    for CardEdit { card, key, before, after, points } in &tuned.edits {
        csv.sheet_text(card)
            .sheet_text(key)
            .sheet_value(before)
            .sheet_value(after)
            .number(points)
            .end_with(&[])?;
    }
    csv.finish()
}

/// Writes `tune-summary.csv`.
pub fn figures(tuned: &TunedSet, out: &mut ResultWriter) -> io::Result<()> {
    let mut figures = vec![
        Figure::count("cards", "", VerdictCounts::of(&tuned.after).all() as u64),
        Figure::count("edits", "", edits::count(tuned).into()),
        Figure::count("edited_cards", "", edits::by_card(tuned).len() as u64),
    ];
    figures.extend(target_figures(0.5, tuned.spec.judging.margin));
    let surveys = [
        (&tuned.before, "before", "pool_win_rate_before", "edge_before"),
        (&tuned.after, "after", "pool_win_rate_after", "edge_after"),
    ];
    for (survey, when, pool_figure, card_figure) in surveys {
        let VerdictCounts { balanced, unclear, stalled, unbalanced } = VerdictCounts::of(survey);
        let counts =
            [("balanced", balanced), ("unclear", unclear), ("stalled", stalled), ("unbalanced", unbalanced)];
        figures.extend(counts.map(|(name, count)| Figure::count(name, when, count as u64)));
        figures.extend(
            survey.dominant_first_player_score.map(|it| Figure::exact("first_player_win_rate", when, it)),
        );
        figures.extend(survey.metagame.iter().map(|it| Figure::exact("no_winner", when, 1.0 - it.decided)));
        if let Some((names, pools)) = &survey.pool_balance {
            figures
                .extend([0, 1].map(|pool| {
                    Figure::estimate(pool_figure, &names[pool], pool_win_rate(pools.edge, pool))
                }));
        }
        figures.extend(
            survey.standings.iter().map(|it| Figure::estimate(card_figure, &it.name, it.imbalance.edge)),
        );
    }
    figures.extend(training_figures(&tuned.spec));
    write_figures(&figures, out)
}
