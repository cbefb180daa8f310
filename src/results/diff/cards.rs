//! How each rated card's edge moved between two ratings.

use indexmap::IndexMap;

use crate::input::text;
use crate::results::Results;
use crate::results::edits::Edits;
use crate::stats::{Interval, Judgement};

pub struct MovedCards<'a> {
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
    pub old: Option<&'a Judgement>,
    pub new: Option<&'a Judgement>,
}

impl MovedCard<'_> {
    /// The edges' intervals hold for all cards together, and so does this.
    pub fn change(&self) -> Option<Interval> {
        Some(Interval::combine([(1.0, self.new?.edge), (-1.0, self.old?.edge)]))
    }

    pub fn has_moved(&self) -> bool {
        self.change().is_some_and(Interval::excludes_zero)
    }
}

impl<'a> MovedCards<'a> {
    /// `None` unless both rate dealt cards.
    pub fn new(both: [&'a Results; 2], edits: &Edits, under: Option<&'a str>) -> Option<Self> {
        let mut rows = IndexMap::new();
        for (results, is_new) in [(both[1], true), (both[0], false)] {
            for it in results.rated.as_ref()?.cards() {
                let (name, pool) = (it.card.name.as_str(), it.pool.name.as_str());
                let blank = MovedCard { name, pool, old: None, new: None };
                let row = rows.entry((pool, text::composed(name))).or_insert(blank);
                let judgement = it.worth.judgement.as_ref().map(|own| own.opinion_of(under).unwrap_or(own));
                *(if is_new { &mut row.new } else { &mut row.old }) = judgement;
            }
        }
        let mut rows: Vec<MovedCard> = rows.into_values().filter(|it| it.old.or(it.new).is_some()).collect();
        let size = |row: &MovedCard| {
            let edge_of_a_new_card = row.new.map_or(-2.0, |new| new.edge.value.abs() - 2.0);
            row.change().map_or(edge_of_a_new_card, |change| change.value.abs())
        };
        rows.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let changes = || rows.iter().filter_map(MovedCard::change);
        let compared = changes().count();
        let noise = changes().filter(|it| !it.excludes_zero()).map(Interval::half_width).fold(0.0, f64::max);
        let (edited, mut others): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|it| edits.of(it.name).is_some());
        others.retain(MovedCard::has_moved);
        Some(Self { under, edited, others, compared, noise })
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
