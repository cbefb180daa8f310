//! Keeps `run.json` small where most cards were never dealt. A tally lists every card that its side could be
//! dealt, and with a large pool and few games nearly all of those entries are empty. The file then leaves
//! them out, and stores each pool's names only once.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::stats::{CardTally, Tally};

/// Up to this many undealt cards stay in the tallies, where every version of the program can read them.
const MAX_LEFT_IN: usize = 10_000;

/// The names of the cards that each side of each matchup could be dealt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoolNames {
    /// Each distinct list of card names.
    names: Vec<Vec<String>>,
    /// For each matchup's two sides, the position of its list in `names`.
    of_matchups: Vec<[usize; 2]>,
}

fn is_undealt(card: &CardTally) -> bool {
    *card == CardTally::default()
}

/// Whether the tallies have so many undealt cards that the file should leave them out.
pub fn are_many(tallies: &[Tally]) -> bool {
    let cards = tallies.iter().flat_map(|tally| &tally.sides).flat_map(|side| side.cards.values());
    cards.filter(|card| is_undealt(card)).nth(MAX_LEFT_IN).is_some()
}

impl PoolNames {
    /// Removes the undealt cards from the tallies, and returns what is needed to put them back.
    pub fn take_from(tallies: &mut [Tally]) -> Self {
        let mut names: IndexSet<Vec<String>> = IndexSet::new();
        let mut of_matchups = Vec::new();
        for tally in tallies {
            of_matchups.push(tally.sides.each_mut().map(|side| {
                let (position, _) = names.insert_full(side.cards.keys().cloned().collect());
                side.cards.retain(|_, card| !is_undealt(card));
                position
            }));
        }
        Self { names: names.into_iter().collect(), of_matchups }
    }

    /// Restores the undealt cards to the tallies. Returns `None` where the pools don't fit the tallies, as in
    /// a damaged file.
    pub fn put_back(&self, tallies: &mut [Tally]) -> Option<()> {
        for (position, tally) in tallies.iter_mut().enumerate() {
            for (side, &pool) in tally.sides.iter_mut().zip(self.of_matchups.get(position)?) {
                for name in self.names.get(pool)? {
                    side.cards.entry(name.clone()).or_default();
                }
            }
        }
        Some(())
    }
}
