//! Judges whether an expansion is power creep, for `rate --with`. For each type of card in each pool, it
//! compares the new cards' edges with the old cards, and finds the old cards that the new ones push out.

use std::collections::HashMap;

use super::rated::{RatedCard, RatedPool, SetRating};
use crate::stats::{Interval, Judgement, Verdict};

/// Whether new cards are power creep. The variants are in the order of how much a reader should care.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PowerCreep {
    Yes,
    Unclear,
    No,
}

/// The new cards of one type in one pool.
pub struct NewCards<'a> {
    pub pool: &'a str,
    /// The word for the cards' type, such as "Combatant".
    pub noun: &'a str,
    pub count: usize,
    /// The name of the new card with the highest edge.
    pub strongest: &'a str,
    /// The median of how far the new cards are ahead of the old. `None` without old cards, or without games.
    pub lead: Option<Interval>,
    pub creep: PowerCreep,
    /// The old cards that were worth picking, but that enough cards now beat to fill a side's places.
    pub pushed_out: Vec<&'a str>,
}

/// How the new cards of a set stand against the old.
pub struct Expansion<'a> {
    /// One group for each pool and type that has new cards, the clearest power creep first. There is at least
    /// one.
    pub groups: Vec<NewCards<'a>>,
}

impl<'a> Expansion<'a> {
    /// Compares the new cards with the old, or returns `None` where no card is new. Where `under` names a
    /// priority list, that list's second opinion is used for the edges.
    pub fn of(rated: &'a SetRating, under: Option<&str>) -> Option<Self> {
        let types = rated
            .pools
            .iter()
            .flat_map(|pool| (0..pool.pool.types.len()).map(move |of_type| (pool, of_type)));
        let mut groups: Vec<_> =
            types.filter_map(|(pool, of_type)| new_cards(pool, of_type, rated.margin, under)).collect();
        let lead = |it: &NewCards| it.lead.map_or(f64::MIN, |lead| lead.value);
        groups.sort_by(|a, b| a.creep.cmp(&b.creep).then(lead(b).total_cmp(&lead(a))));
        (!groups.is_empty()).then_some(Self { groups })
    }

    /// The verdict on the whole expansion, which is that of its worst group.
    pub fn creep(&self) -> PowerCreep {
        self.groups[0].creep
    }
}

/// Whether a lead is surely above 0, and is measured at over the margin.
fn is_ahead(lead: Interval, margin: f64) -> bool {
    lead.low > 0.0 && lead.value > margin
}

/// Compares the new cards of one type with the old ones. Returns `None` where the type has no new cards.
fn new_cards<'a>(
    rated: &'a RatedPool,
    of_type: usize,
    margin: f64,
    under: Option<&str>,
) -> Option<NewCards<'a>> {
    let (new, old): (Vec<_>, Vec<_>) = rated.ranked(of_type).into_iter().partition(|it| it.card.is_new);
    let noun = new.first()?.noun;
    let judged =
        |it: &RatedCard<'a>| it.rating.judgement.as_ref().map(|own| own.opinion_of(under).unwrap_or(own));
    let originals: HashMap<&str, &RatedCard> = old.iter().map(|it| (it.card.details.as_str(), it)).collect();
    // A reprint of a strong card is no stronger than what there was, so it is measured against that card.
    let lead_of = |card: &RatedCard<'a>| {
        let edge = judged(card)?.edge;
        let original = originals.get(&*card.card.details).filter(|_| !card.card.details.is_empty());
        Some(match original.and_then(|original| judged(original)) {
            Some(original) => edge.minus(Interval::exactly(original.edge.value)),
            None => edge,
        })
    };
    let leads: Option<Vec<Interval>> = new.iter().map(lead_of).collect();
    let lead = leads.filter(|_| !old.is_empty()).and_then(|leads| Interval::median(&leads));
    // One-sided or stalled games shrink every edge, so a small edge in those proves nothing.
    let is_shrunk = |judgement: &Judgement| {
        judgement.verdict == Verdict::Stalled
            || (judgement.edge.high <= margin && judgement.possible.contains(&Verdict::Overpowered))
    };
    let creep = match lead {
        Some(lead) if is_ahead(lead, margin) => PowerCreep::Yes,
        Some(lead) if lead.high <= margin && !new.iter().filter_map(judged).any(is_shrunk) => PowerCreep::No,
        _ => PowerCreep::Unclear,
    };
    let dealt = rated.pool.types[of_type].dealt;
    let is_pushed_out = |old_card: &&RatedCard| {
        let beats = |other: &&RatedCard| {
            other
                .rating
                .worth
                .zip(old_card.rating.worth)
                .is_some_and(|(other, own)| is_ahead(other.minus(own), margin))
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
