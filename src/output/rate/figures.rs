//! The numbers in the summary of `rate` that its other CSV files lack. They go into `summary.csv`.

use super::findings::{mispriced_cards, stat_gains};
use super::headline::CardCounts;
use super::{experiments, grid};
use crate::output::answer::{Figure, training_figures, write_figures};
use crate::output::choices;
use crate::results::Results;
use crate::results::expansion::Expansion;
use crate::study::ResultFile;

pub const FILE: ResultFile<Results> =
    ResultFile { name: "summary.csv", write: |results, out| write_figures(&figures(results), out) };

fn figures(results: &Results) -> Vec<Figure> {
    let count = |name, count: usize| Figure::count(name, "", count as u64);
    let mut figures = vec![
        Figure::count("games", "", results.run.games_played()),
        Figure::exact("tolerance", "", results.spec().judging.margin),
    ];
    figures.extend(training_figures(results.spec()));
    figures.extend(choices::figures(results));
    if let Some(tested) = &results.tested {
        figures.extend(experiments::files::figures(tested));
        figures.extend(results.spec().points[0].table.map(|table| count("players", table.players)));
        return figures;
    }
    let Some(rated) = &results.rated else {
        figures.push(count("disputed_cards", grid::disputed_count(results)));
        return figures;
    };
    let cards = CardCounts::of(rated);
    figures.extend([
        count("cards", cards.all),
        count("unbalanced_cards", cards.unbalanced),
        count("balanced_cards", cards.balanced),
        count("unclear_cards", cards.unclear),
        count("stalled_cards", cards.stalled),
        count("combos", rated.combos().len()),
        count("mispriced_cards", mispriced_cards(rated).len()),
    ]);
    if let Some(evenness) = &rated.evenness {
        let target = [("target_low", 0.5 - rated.margin), ("target_high", 0.5 + rated.margin)];
        figures.extend(target.map(|(name, bound)| Figure::exact(name, "", bound.clamp(0.0, 1.0))));
        figures.push(Figure::estimate(
            "pool_win_rate",
            &rated.pools[0].pool.name,
            evenness.edge.shifted(0.5),
        ));
    }
    figures.extend(rated.one_sided_starter_score.map(|it| Figure::exact("first_player_win_rate", "", it)));
    figures.extend(rated.table.map(|table| count("players", table.players)));
    let gains = stat_gains(rated).into_iter().flatten();
    figures.extend(gains.map(|(stat, gain)| Figure::estimate("stat_gain", stat, gain)));
    let expansion = Expansion::of(rated, None);
    for group in expansion.iter().flat_map(|expansion| &expansion.groups) {
        let subject = format!("{} {}", group.pool, group.noun);
        figures.extend(group.lead.map(|lead| Figure::estimate("new_vs_old", &subject, lead)));
    }
    figures
}
