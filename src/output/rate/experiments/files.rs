//! `ratings.csv` and the figures of `summary.csv`, for a rating by experiment.

use std::io;

use super::unclear_count;
use crate::output::answer::Figure;
use crate::output::csv::Csv;
use crate::output::rate::files::{columns_of_a_set, yes_or_no};
use crate::results::tested::{Basis, POOL, TestedSet};
use crate::stats::{SortByFloat, Verdict};
use crate::study::ResultWriter;

/// The file has the columns of a dealt set first, and leaves blank those that have no meaning here.
pub fn ratings(tested: &TestedSet, out: &mut ResultWriter) -> io::Result<()> {
    let has_new_cards = tested.cards.iter().any(|card| card.card.is_new);
    let own = "take_rate banned banned_low banned_high forced forced_low forced_high missed staple";
    let mut csv = Csv::new(out, &format!("{} {own}", columns_of_a_set(has_new_cards)), &[])?;
    let mut cards: Vec<_> = tested.cards.iter().collect();
    cards.sort_highest_first(|card| card.worth.map_or(-2.0, |worth| worth.value));
    for card in cards {
        csv.texts([POOL, &card.card.name, "card"]).number(card.games).interval(card.worth).decimal(None);
        csv.text(card.verdict_word().unwrap_or_default())
            .decimal(None)
            .decimal(None)
            .interval(card.edge)
            .text("");
        csv.texts(has_new_cards.then(|| yes_or_no(card.card.is_new))).decimal(None).text(card.basis.name());
        csv.decimal(card.pick.map(|pick| pick.take_rate.value));
        csv.interval(card.pick.map(|pick| pick.banned)).interval(card.pick.map(|pick| pick.forced));
        csv.text(card.pick.map_or("", |_| yes_or_no(card.missed_gain().is_some())));
        csv.text(yes_or_no(card.is_staple)).end_with(&[])?;
    }
    csv.finish()
}

pub fn figures(tested: &TestedSet) -> [Figure; 8] {
    let count = |name, count: usize| Figure::count(name, "", count as u64);
    let judged = |basis, verdict| tested.judged(basis, verdict).len();
    let unbalanced = judged(Basis::Dealt, Verdict::Overpowered) + judged(Basis::Dealt, Verdict::Underpowered);
    [
        Figure::count("experiments", "", tested.experiments),
        count("cards", tested.cards.len()),
        count("must_pick_cards", judged(Basis::Picked, Verdict::Overpowered)),
        count("never_picked_cards", judged(Basis::Picked, Verdict::Underpowered)),
        count("playable_cards", judged(Basis::Picked, Verdict::Balanced)),
        count("unbalanced_cards", unbalanced),
        count("balanced_cards", judged(Basis::Dealt, Verdict::Balanced)),
        count("unclear_cards", unclear_count(tested)),
    ]
}
