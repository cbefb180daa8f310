//! How each card's edge moved between two results of `rate`, or two of `meta`.

use indexmap::IndexMap;

use crate::input::text;
use crate::results::Results;
use crate::results::edits::Edits;
use crate::results::kept_meta::{Bounded, KeptMeta};
use crate::stats::{Interval, Judgement, SortByFigure};

pub struct MovedCards<'a> {
    /// The edges are those of `meta`.
    pub is_built: bool,
    /// Where the two were not played alike: the list whose second opinion is compared in their place.
    pub under: Option<&'a str>,
    /// The largest move first, whether or not it is beyond noise.
    pub edited: Vec<MovedCard<'a>>,
    /// Those that were not edited and yet moved, in the same order.
    pub others: Vec<MovedCard<'a>>,
    /// How many ratings the two have in common.
    pub compared: usize,
    /// The widest half interval of a change that did not count as a move.
    pub noise: f64,
}

/// One card in one pool.
pub struct MovedCard<'a> {
    pub name: &'a str,
    pub pool: &'a str,
    pub old: Option<Judged<'a>>,
    pub new: Option<Judged<'a>>,
}

#[derive(Clone, Copy)]
pub struct Judged<'a> {
    /// `None` where a budget leaves no choice.
    pub edge: Option<Interval>,
    pub verdict: &'a str,
}

/// A pool, a card, and how it stands there.
type DiffRow<'a> = (&'a str, &'a str, Judged<'a>);

impl MovedCard<'_> {
    /// The edges' intervals hold for all cards together, and so does this.
    pub fn change(&self) -> Option<Interval> {
        Some(Interval::combine([(1.0, self.new?.edge?), (-1.0, self.old?.edge?)]))
    }

    pub fn has_moved(&self) -> bool {
        let has_met_a_budget =
            self.old.zip(self.new).is_some_and(|(old, new)| old.edge.is_some() != new.edge.is_some());
        self.change().map_or(has_met_a_budget, Interval::excludes_zero)
    }
}

impl<'a> MovedCards<'a> {
    /// `None` unless both rate dealt cards.
    pub fn new(both: [&'a Results; 2], edits: &Edits, under: Option<&'a str>) -> Option<Self> {
        let [old, new] = both.map(|results| {
            let rows = results.rated.as_ref()?.cards().filter_map(|it| {
                let own = it.worth.judgement.as_ref()?;
                let Judgement { edge, verdict, .. } = own.opinion_of(under).unwrap_or(own);
                Some((&*it.pool.name, &*it.card.name, Judged { edge: Some(*edge), verdict: verdict.name() }))
            });
            Some(rows.collect())
        });
        Some(Self { under, ..Self::of_rows([old?, new?], edits) })
    }

    pub fn of_metas(both: [&'a KeptMeta; 2], edits: &Edits) -> Self {
        let rows = both.map(|meta| {
            let rows = meta.picks.iter().map(|it| {
                (&*it.pool, &*it.card, Judged { edge: it.edge.map(Bounded::interval), verdict: &it.verdict })
            });
            rows.collect()
        });
        Self { is_built: true, ..Self::of_rows(rows, edits) }
    }

    fn of_rows([old, new]: [Vec<DiffRow<'a>>; 2], edits: &Edits) -> Self {
        let mut rows = IndexMap::new();
        for (of_a_result, is_new) in [(new, true), (old, false)] {
            for (pool, name, judged) in of_a_result {
                let blank = MovedCard { name, pool, old: None, new: None };
                let row = rows.entry((pool, text::composed(name))).or_insert(blank);
                *(if is_new { &mut row.new } else { &mut row.old }) = Some(judged);
            }
        }
        let mut rows: Vec<MovedCard> = rows.into_values().collect();
        let size = |row: &MovedCard| {
            let edge_of_a_new_card =
                row.new.and_then(|new| new.edge).map_or(-2.0, |edge| edge.value.abs() - 2.0);
            row.change().map_or(edge_of_a_new_card, |change| change.value.abs())
        };
        rows.sort_highest_first(size);
        let changes = || rows.iter().filter_map(MovedCard::change);
        let compared = changes().count();
        let noise = changes().filter(|it| !it.excludes_zero()).map(Interval::half_width).fold(0.0, f64::max);
        let (edited, mut others): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|it| edits.of(it.name).is_some());
        others.retain(MovedCard::has_moved);
        Self { is_built: false, under: None, edited, others, compared, noise }
    }

    pub fn has_any_moved(&self) -> bool {
        self.edited.iter().chain(&self.others).any(MovedCard::has_moved)
    }
}

/// A built-in list that rated the cards of both, as their strategy or for a second opinion.
pub fn shared_list(both: [&Results; 2]) -> Option<&str> {
    let [old, new] = both.map(|results| {
        let (outline, played) = (results.outline(), results.outline().strategies_in_play());
        let is_as_built_in = played.len() == 1
            && outline.points[0].sides.iter().all(|side| side.params.is_empty() && side.mistakes == 0.0);
        let own =
            played.into_iter().filter(move |it| is_as_built_in && !it.is_own).map(|it| it.name.as_str());
        own.chain(results.run.tallies[0].opinions.keys().map(String::as_str)).collect::<Vec<_>>()
    });
    new.into_iter().find(|list| old.contains(list))
}
