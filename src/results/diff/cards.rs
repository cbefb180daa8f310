//! Works out how each card's edge moved between two results of `rate`, or between two results of `meta`. This
//! is the part of a comparison that is about cards.

use indexmap::{IndexMap, IndexSet};

use super::flips::{self, Flip};
use crate::input::text;
use crate::results::Results;
use crate::results::edits::CardEdits;
use crate::results::stored_meta::{StoredInterval, StoredMeta};
use crate::results::tested::{Basis, POOL, TestedSet};
use crate::stats::{Interval, SortByFloat, Verdict};

/// The cards that were edited, or that moved by more than noise, between two results.
pub struct MovedCards<'a> {
    /// Whether the edges come from `meta`, and not from `rate`.
    pub is_from_meta: bool,
    /// Whether some of the cards are picked. The edge of such a card is its worth.
    pub has_picked_cards: bool,
    /// Where the two results were played by different strategies, the priority list whose ratings are
    /// compared instead.
    pub compared_under: Option<&'a str>,
    /// The cards that were edited, whether or not they moved, the largest change first.
    pub edited: Vec<MovedCard<'a>>,
    /// The cards that were not edited and yet flipped or moved by more than noise, the largest change first.
    pub others: Vec<MovedCard<'a>>,
    /// The cards that were not edited, and that a pool rates in only one of the results.
    pub unmatched: IndexSet<&'a str>,
    /// Whether the results have more than one pool between them.
    pub has_several_pools: bool,
    /// How many ratings the two have in common.
    pub compared: usize,
    /// The largest half-width among the changes that did not count as a move.
    pub noise: f64,
}

/// One card in one pool, in both results. `old` or `new` is `None` where that result doesn't rate the card.
pub struct MovedCard<'a> {
    pub name: &'a str,
    pub pool: &'a str,
    pub old: Option<CardVerdict<'a>>,
    pub new: Option<CardVerdict<'a>>,
}

/// A card's edge and verdict in one result.
#[derive(Clone, Copy)]
pub struct CardVerdict<'a> {
    /// `None` where the budget of `meta` leaves no choice about the card.
    pub edge: Option<Interval>,
    pub verdict: &'a str,
    /// Whether the verdict can take part in a [`Flip`].
    is_definite: bool,
}

/// A pool's name, a card's name, and the card's edge and verdict in that pool.
type DiffRow<'a> = (&'a str, &'a str, CardVerdict<'a>);

impl<'a> MovedCard<'a> {
    /// The card's flip, if it went from one definite verdict to another.
    pub fn flip(&self) -> Option<Flip<'a>> {
        let (old, new) = self.old.zip(self.new)?;
        let flip = Flip { name: self.name, old: old.verdict, new: new.verdict };
        (old.is_definite && new.is_definite && old.verdict != new.verdict).then_some(flip)
    }

    /// The new edge minus the old, where both are known. The edges' intervals hold for all cards together,
    /// and so does this one.
    pub fn change(&self) -> Option<Interval> {
        Some(Interval::combine([(1.0, self.new?.edge?), (-1.0, self.old?.edge?)]))
    }

    /// Whether the edge changed by more than noise, or the budget leaves a choice about the card in only one
    /// of the results.
    pub fn has_moved(&self) -> bool {
        let differs_in_having_a_choice =
            self.old.zip(self.new).is_some_and(|(old, new)| old.edge.is_some() != new.edge.is_some());
        self.change().map_or(differs_in_having_a_choice, Interval::excludes_zero)
    }
}

impl<'a> MovedCards<'a> {
    /// Compares an old rating with a new one, under the second opinion of the list `under` where that is
    /// given. Returns `None` unless both results rate dealt cards, or both rate by experiment.
    pub fn new(both: [&'a Results; 2], edits: &CardEdits, under: Option<&'a str>) -> Option<Self> {
        if let [Some(old), Some(new)] = both.map(|results| results.tested.as_ref()) {
            // Experiments have no second opinions.
            return under.is_none().then(|| Self::of_experiments([old, new], edits));
        }
        let [old, new] = both.map(|results| {
            let rows = results.rated.as_ref()?.cards().filter_map(|it| {
                let own = it.rating.judgement.as_ref()?;
                let judgement = own.opinion_of(under).unwrap_or(own);
                Some((
                    &*it.pool.name,
                    &*it.card.name,
                    CardVerdict {
                        edge: Some(judgement.edge),
                        verdict: judgement.verdict.name(),
                        is_definite: flips::is_definite(judgement),
                    },
                ))
            });
            Some(rows.collect())
        });
        Some(Self { compared_under: under, ..Self::of_rows([old?, new?], edits) })
    }

    /// A card whose basis differs has two figures that mean different things, so only its new one is kept.
    fn of_experiments([old, new]: [&'a TestedSet; 2], edits: &CardEdits) -> Self {
        let bases: IndexMap<&str, Basis> = new.cards.iter().map(|it| (&*it.card.name, it.basis)).collect();
        let rows = [old, new].map(|tested| {
            let comparable = tested
                .cards
                .iter()
                .filter(|it| bases.get(&*it.card.name).is_none_or(|&basis| basis == it.basis));
            let rows = comparable.filter_map(|it| {
                let is_definite = !matches!(it.verdict?, Verdict::Unclear | Verdict::Stalled);
                Some((
                    POOL,
                    &*it.card.name,
                    CardVerdict { edge: it.figure(), verdict: it.verdict_word()?, is_definite },
                ))
            });
            rows.collect()
        });
        Self {
            has_picked_cards: new.with_basis(Basis::Picked).next().is_some(),
            ..Self::of_rows(rows, edits)
        }
    }

    /// Compares an old result of `meta` with a new one.
    pub fn of_metas(both: [&'a StoredMeta; 2], edits: &CardEdits) -> Self {
        let rows = both.map(|meta| {
            let rows = meta.picks.iter().map(|it| {
                (
                    &*it.pool,
                    &*it.card,
                    CardVerdict {
                        edge: it.edge.map(StoredInterval::interval),
                        verdict: &it.verdict,
                        is_definite: it.verdict != Verdict::Unclear.name(),
                    },
                )
            });
            rows.collect()
        });
        Self { is_from_meta: true, ..Self::of_rows(rows, edits) }
    }

    fn of_rows([old, new]: [Vec<DiffRow<'a>>; 2], edits: &CardEdits) -> Self {
        let mut rows = IndexMap::new();
        for (result_rows, is_new) in [(new, true), (old, false)] {
            for (pool, name, judged) in result_rows {
                let blank = MovedCard { name, pool, old: None, new: None };
                let row = rows.entry((pool, text::normalize_name(name))).or_insert(blank);
                if is_new {
                    row.new = Some(judged);
                } else {
                    row.old = Some(judged);
                }
            }
        }
        let mut rows: Vec<MovedCard> = rows.into_values().collect();
        // An edge is less than 2, so subtracting 2 puts the cards that can't be compared after all the
        // others.
        let size = |row: &MovedCard| {
            let edge_of_a_new_card =
                row.new.and_then(|new| new.edge).map_or(-2.0, |edge| edge.value.abs() - 2.0);
            row.change().map_or(edge_of_a_new_card, |change| change.value.abs())
        };
        rows.sort_highest_first(size);
        let changes = || rows.iter().filter_map(MovedCard::change);
        let compared = changes().count();
        let noise = changes().filter(|it| !it.excludes_zero()).map(Interval::half_width).fold(0.0, f64::max);
        let has_several_pools = rows.iter().any(|row| row.pool != rows[0].pool);
        let (edited, mut others): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|it| edits.of(it.name).is_some());
        let unmatched =
            others.iter().filter(|it| it.old.is_none() || it.new.is_none()).map(|it| it.name).collect();
        others.retain(|it| it.has_moved() || it.flip().is_some());
        Self {
            is_from_meta: false,
            has_picked_cards: false,
            compared_under: None,
            edited,
            others,
            unmatched,
            has_several_pools,
            compared,
            noise,
        }
    }

    /// The flips of the edited cards, and then those of the others.
    pub fn flips(&self) -> impl Iterator<Item = Flip<'a>> {
        self.edited.iter().chain(&self.others).filter_map(MovedCard::flip)
    }

    pub fn has_any_moved(&self) -> bool {
        self.edited.iter().chain(&self.others).any(MovedCard::has_moved)
    }
}

/// The name of a built-in priority list that rated the cards of both results, as their strategy or for a
/// second opinion.
pub fn shared_list(both: [&Results; 2]) -> Option<&str> {
    let [old, new] = both.map(|results| {
        let spec = results.spec();
        let played = spec.strategies_in_play();
        let is_as_built_in = played.len() == 1
            && spec.points[0].sides.iter().all(|side| side.params.is_empty() && side.mistakes == 0.0);
        let own =
            played.into_iter().filter(move |it| is_as_built_in && !it.is_own).map(|it| it.name.as_str());
        own.chain(results.run.tallies[0].opinions.keys().map(String::as_str)).collect::<Vec<_>>()
    });
    new.into_iter().find(|list| old.contains(list))
}
