//! How the new cards of a rated set stand against the old.

use std::collections::HashMap;

use super::rated::{Rated, RatedCard, RatedPool};
use crate::stats::{Interval, Judgement, Verdict};

/// In the order of how much a reader should care.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Creep {
    Yes,
    Unclear,
    No,
}

/// The new cards of one type in one pool.
pub struct NewCards<'a> {
    pub pool: &'a str,
    pub noun: &'a str,
    pub count: usize,
    pub strongest: &'a str,
    /// The median of how far each is ahead of the old. `None` without old cards, or without games.
    pub lead: Option<Interval>,
    pub creep: Creep,
    /// The old cards that were worth picking, and that enough cards now beat to fill a side.
    pub pushed_out: Vec<&'a str>,
}

pub struct Expansion<'a> {
    /// The clearest creep first.
    pub groups: Vec<NewCards<'a>>,
}

impl<'a> Expansion<'a> {
    /// `None` where no card is new. `under` names a list whose second opinion is wanted.
    pub fn of(rated: &'a Rated, under: Option<&str>) -> Option<Self> {
        let types = rated.pools.iter().flat_map(|pool| (0..pool.pool.types.len()).map(move |it| (pool, it)));
        let mut groups: Vec<_> =
            types.filter_map(|(pool, it)| new_cards(pool, it, rated.margin, under)).collect();
        let lead = |it: &NewCards| it.lead.map_or(f64::MIN, |lead| lead.value);
        groups.sort_by(|a, b| a.creep.cmp(&b.creep).then(lead(b).total_cmp(&lead(a))));
        (!groups.is_empty()).then_some(Self { groups })
    }

    pub fn creep(&self) -> Creep {
        self.groups[0].creep
    }
}

/// Clear of noise, and by enough to matter, as a combo is.
fn is_ahead(lead: Interval, margin: f64) -> bool {
    lead.low > 0.0 && lead.value > margin
}

fn new_cards<'a>(
    rated: &'a RatedPool,
    of_type: usize,
    margin: f64,
    under: Option<&str>,
) -> Option<NewCards<'a>> {
    let (new, old): (Vec<_>, Vec<_>) = rated.ranked(of_type).into_iter().partition(|it| it.card.is_new);
    let noun = new.first()?.noun;
    let judged =
        |it: &RatedCard<'a>| it.worth.judgement.as_ref().map(|own| own.opinion_of(under).unwrap_or(own));
    let originals: HashMap<&str, &RatedCard> = old.iter().map(|it| (it.card.details.as_str(), it)).collect();
    // A reprint of a strong card is no stronger than what there was, so it is measured against that card.
    let lead_of = |it: &RatedCard<'a>| {
        let edge = judged(it)?.edge;
        let original = originals.get(&*it.card.details).filter(|_| !it.card.details.is_empty());
        let shifted =
            original.and_then(|it| judged(it)).map(|it| edge.less(Interval::exactly(it.edge.value)));
        Some(shifted.unwrap_or(edge))
    };
    let leads: Option<Vec<Interval>> = new.iter().map(lead_of).collect();
    let lead = leads.filter(|_| !old.is_empty()).and_then(|leads| Interval::median(&leads));
    // A rout or a stall shrinks every edge, so a small one proves nothing.
    let is_shrunk = |it: &Judgement| {
        it.verdict == Verdict::Stalled
            || it.edge.high <= margin && it.possible.contains(&Verdict::Overpowered)
    };
    let creep = match lead {
        Some(lead) if is_ahead(lead, margin) => Creep::Yes,
        Some(lead) if lead.high <= margin && !new.iter().filter_map(judged).any(is_shrunk) => Creep::No,
        _ => Creep::Unclear,
    };
    let dealt = rated.pool.types[of_type].dealt;
    let is_pushed_out = |it: &&RatedCard| {
        let beats = |other: &&RatedCard| {
            other
                .worth
                .worth
                .zip(it.worth.worth)
                .is_some_and(|(other, own)| is_ahead(other.less(own), margin))
        };
        let [by_old, by_new] =
            [&old, &new].map(|all| all.iter().filter(beats).map(|it| it.card.copies as usize));
        let by_old: usize = by_old.take(dealt).sum();
        by_old < dealt && by_old + by_new.take(dealt).sum::<usize>() >= dealt
    };
    let pushed_out = old.iter().filter(is_pushed_out).map(|it| it.card.name.as_str()).collect();
    let strongest = &new.iter().max_by(|a, b| a.edge().total_cmp(&b.edge()))?.card.name;
    Some(NewCards { strongest, pool: &rated.pool.name, noun, count: new.len(), lead, creep, pushed_out })
}
