//! How each place in turn order fares, whichever side has it. These are the rows of `seats.csv`. A seat is judged
//! as a side is, against an equal share of the wins.

use super::{Results, Run};
use crate::game::MAX_SEATS;
use crate::playing::Starter;
use crate::stats::{self, MatchupScore, Par, SideStanding};

/// What each place in turn order is called.
pub const SEAT_NAMES: [&str; MAX_SEATS] = ["seat 1", "seat 2", "seat 3", "seat 4", "seat 5", "seat 6"];

/// The seats at one sweep point.
pub struct Seats {
    /// For each place in turn order, its results in each matchup.
    pub scores: Vec<Vec<MatchupScore>>,
    /// A standing for each place, whose `side` is that place. Empty in a cooperative game, and without games.
    pub standings: Vec<SideStanding>,
}

/// The seats at each sweep point.
pub(super) fn of(run: &Run) -> Vec<Seats> {
    let spec = &run.spec;
    // Of two seats, the second only repeats the verdict on the first.
    let comparisons =
        spec.points.iter().map(|point| point.judged_seats()).map(|it| if it == 2 { 1 } else { it });
    let z = stats::corrected_z(comparisons.sum());
    let mut tallies = run.tallies.iter();
    let at_each_point = spec.points.iter().enumerate().map(|(number, point)| {
        let mut scores = vec![Vec::new(); point.judged_seats()];
        for (_, tally) in point.pairs().zip(&mut tallies) {
            for (place, scores) in scores.iter_mut().enumerate() {
                scores.push(MatchupScore::of_seat(tally, place, spec.starter.distinct_games()));
            }
        }
        let standings = stats::standings(&scores, &Par::EqualShare(scores.len()), spec.judging_at(number), z);
        Seats { scores, standings: standings.unwrap_or_default() }
    });
    at_each_point.collect()
}

impl Results {
    /// The seats at each sweep point.
    pub fn seats(&self) -> &[Seats] {
        self.seats.get_or_init(|| of(&self.run))
    }

    /// Every seat's standing, with its sweep point.
    pub fn seat_standings(&self) -> impl Iterator<Item = (usize, &SideStanding)> {
        let points = self.seats().iter().enumerate();
        points.flat_map(|(point, seats)| seats.standings.iter().map(move |standing| (point, standing)))
    }

    /// Whether the players are opponents who have the same cards and play alike, in every setting. Only their seats
    /// can then be unfair.
    pub fn are_sides_identical(&self) -> bool {
        let spec = self.spec();
        let look_alike = spec.points.iter().all(|point| point.are_sides_alike());
        // A game's rules may favour one side in a way that its description does not show.
        let play_differently = spec.starter == Starter::Alternate
            && self
                .standings()
                .any(|(point, _, it)| it.verdict.is_unbalanced() && spec.points[point].sides.len() > 1);
        look_alike && !play_differently && !spec.is_cooperative()
    }

    /// The standings that the run's answer rests on: those of the seats or those of the sides.
    pub fn judged_standings(&self) -> impl Iterator<Item = &SideStanding> {
        let is_about_seats = self.is_about_seats();
        let seats = is_about_seats.then(|| self.seat_standings().map(|(_, seat)| seat));
        let sides = (!is_about_seats).then(|| self.standings().map(|(.., side)| side));
        seats.into_iter().flatten().chain(sides.into_iter().flatten())
    }

    /// Whether a run is about the seats of a game for more than two, or of one that could have more.
    pub fn is_about_seats(&self) -> bool {
        let spec = self.spec();
        (spec.is_at_a_table() || spec.game.player_counts.is_some())
            && self.run.rating.is_none()
            && self.are_sides_identical()
    }
}
