//! The table in the summary of `rate`: the cards, grouped by their verdicts.

use super::cards::second_opinion_label;
use super::headline::distinct_cards;
use crate::output::answer::TextTable;
use crate::output::format::{percent, plus_minus, points, shorten_distinctly};
use crate::results::rated::{RatedCard, SetRating};
use crate::stats::{SortByFloat, Verdict};
use crate::wording::{shortened, thousands};

/// The lines that the headings and the footer take.
const FRAME_HEIGHT: usize = 3;
/// The most rows for cards that are not unbalanced.
const MAX_OTHER_ROWS: usize = 3;

/// The unbalanced cards, as many as fit in `room` lines. If lines are left, the next most urgent cards follow.
pub fn of_worst_cards(rated: &SetRating, room: usize) -> TextTable {
    let all = distinct_cards(rated);
    let unbalanced = all.iter().filter(|entry| entry.rating.verdict().is_unbalanced()).count();
    // Balanced cards are shown only if there are no others.
    let not_balanced = all.iter().filter(|entry| entry.rating.verdict() != Verdict::Balanced).count();
    let most = if not_balanced == 0 { all.len() } else { not_balanced }.min(unbalanced + MAX_OTHER_ROWS);
    // Every group of unbalanced cards gets a heading, even if none of its cards fits.
    let height = |count: usize| {
        let has_heading = |verdict: &&Verdict| {
            all[..count.max(unbalanced)].iter().any(|entry| entry.rating.verdict() == **verdict)
        };
        FRAME_HEIGHT + count + Verdict::ALL.iter().filter(has_heading).count()
    };
    let count = (1..=most.min(room)).rfind(|&count| height(count) <= room).unwrap_or(most.min(1));
    grouped(rated, &all[..count], &all)
}

/// Every card of every pool.
pub fn of_every_card(rated: &SetRating) -> TextTable {
    let all = rated.worst_first();
    grouped(rated, &all, &all)
}

/// A table of the cards `shown`. The group headings say how many of `all` are left out.
fn grouped(rated: &SetRating, shown: &[RatedCard], all: &[RatedCard]) -> TextTable {
    let widest = shown.iter().filter_map(|entry| Some(entry.rating.edge()?.half_width())).reduce(f64::max);
    let vs_median =
        format!("vs. median\ncard{}", widest.map_or(String::new(), |it| format!(" ({})", plus_minus(it))));
    let columns = [
        ("", '<', true),
        ("pool", '<', rated.pools.len() > 1),
        ("type", '<', all.iter().any(|entry| entry.noun != all[0].noun)),
        ("win rate\nwhen dealt", '>', true),
        (&vs_median, '>', true),
        ("other\nstrategies", '<', shown.iter().any(|entry| entry.holds().is_some())),
    ];
    let (headings, alignment): (Vec<&str>, String) =
        columns.iter().filter(|(.., is_used)| *is_used).map(|&(heading, side, _)| (heading, side)).unzip();
    let mut table = TextTable::new(&headings, &alignment, []);
    let names = shorten_distinctly(shown.iter().map(|entry| entry.card.name.as_str()), 28);
    for verdict in Verdict::ALL {
        let mut group: Vec<_> = shown.iter().filter(|entry| entry.rating.verdict() == verdict).collect();
        group.sort_highest_first(|entry| entry.edge().abs());
        let size = all.iter().filter(|entry| entry.rating.verdict() == verdict).count();
        if !group.is_empty() || (size > 0 && verdict.is_unbalanced()) {
            table.push_with_verdict(vec![group_heading(verdict, group.len(), size)], 0, verdict);
        }
        for entry @ RatedCard { pool, card, noun, rating, .. } in group {
            let cells = [
                format!("  {}{}", names[card.name.as_str()], if card.is_new { " (new)" } else { "" }),
                shortened(&pool.name, 12),
                (*noun).to_owned(),
                rating.score_dealt.map(percent).unwrap_or_default(),
                rating.edge().map_or("not rated".to_owned(), |edge| points(edge.value)),
                second_opinion_label(entry).to_owned(),
            ];
            let used = cells.into_iter().zip(&columns).filter(|(_, (.., is_used))| *is_used);
            table.rows.push(used.map(|(cell, _)| cell).collect());
        }
    }
    let footer = format!(
        "vs. median: the points of win rate that a card adds, less what the {}middle card of its type adds.\nA balanced card is within {} points.",
        if rated.has_new_cards() { "old " } else { "" },
        (rated.margin * 1_000.0).round() / 10.0
    );
    TextTable { footer: Some(footer), ..table }
}

fn group_heading(verdict: Verdict, shown: usize, size: usize) -> String {
    let name = match verdict {
        Verdict::Overpowered => "Too strong",
        Verdict::Underpowered => "Too weak",
        Verdict::Stalled => "Stalled",
        Verdict::Unclear => "Too close to call",
        Verdict::Balanced => "Balanced",
    };
    match size - shown {
        0 => name.to_owned(),
        more => format!("{name} ({} {}in the report)", thousands(more), if shown > 0 { "more " } else { "" }),
    }
}
