//! Chooses what `rate` tries besides its dealt games: the teams that look best, and a point of each stat. In a
//! large set, it also chooses the pairs to count.
//!
//! These are picked on games of their own, which every shard plays alike. So shards pick the same, and no team's
//! or pair's score comes from the games that picked it.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Runner, Stop};
use crate::engine::MatchupWork;
use crate::game::mix;
use crate::game::set::Trial;
use crate::playing::{Dealing, Pairs};
use crate::results::rated::Rated;
use crate::scenario::{Matchup, Rating, ReadyMatchup, Scenario};
use crate::stats::screening::{self, CardPairs, Hand};
use crate::stats::{Tally, picks};

/// For each pool.
const TEAMS: usize = 6;
const MOST_GAMES: u64 = 500_000;

pub fn games(scenario: &Scenario) -> u64 {
    scenario.outline.games.div_ceil(5).min(MOST_GAMES)
}

pub fn scout(scenario: &Scenario, rating: &Rating, runner: &mut Runner) -> Result<Dealing, Stop> {
    let hands = Arc::<Mutex<[Vec<Hand>; 2]>>::default();
    let mut pairs = if rating.most_pairs.is_some() { Pairs::Later(hands.clone()) } else { Pairs::All };
    let ready = ReadyMatchup {
        seed: mix(scenario.outline.seed),
        dealing: Dealing::Rated([].into(), pairs.clone()),
        ..scenario.ready(Matchup { point: 0, sides: [0, 1] })
    };
    let mut tallies =
        runner.play("picking teams", vec![MatchupWork::new(ready, 0..games(scenario))], None)?;
    if let Some(most) = rating.most_pairs {
        let hands = hands.lock().unwrap_or_else(PoisonError::into_inner);
        pairs = Pairs::Only(count_the_clearest_pairs(&hands, rating, most, &mut tallies[0]).into());
    }
    let scouted = Rated::new(rating, &tallies[0], scenario.outline.judging);
    let mut trials = Vec::new();
    for ((pool, seats), rated) in rating.seated().zip(&scouted.pools) {
        let teams = picks::best_teams(pool, &rated.worths, &rated.pairs, TEAMS).into_iter().map(Trial::Team);
        trials.extend(teams.chain((0..pool.stats.len()).map(Trial::Point)).map(|trial| (seats[0], trial)));
    }
    Ok(Dealing::Rated(trials.into(), pairs))
}

/// Gives them too, by seat.
fn count_the_clearest_pairs(
    hands: &[Vec<Hand>; 2],
    rating: &Rating,
    most: usize,
    tally: &mut Tally,
) -> [CardPairs; 2] {
    let mut by_seat = <[CardPairs; 2]>::default();
    for (pool, seats) in rating.seated() {
        let of_pool: Vec<&Hand> = seats.iter().flat_map(|&seat| &hands[seat]).collect();
        let clearest = screening::clearest_pairs(&of_pool, pool.cards.len(), most);
        for &seat in seats {
            tally.sides[seat].deals.get_or_insert_default().add_pairs(&hands[seat], &clearest);
            by_seat[seat].clone_from(&clearest);
        }
    }
    by_seat
}
