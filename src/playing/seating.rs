//! Seats the sides of a matchup. This is the one place where a [`MatchupSide`], which results are about,
//! meets a [`Seat`], which rules and strategies know. Whatever goes into a game or comes out of one is
//! converted here.
//!
//! In every game, side a takes seat A. In a duel side b takes seat B, and at a table the game fills the other
//! seats from the field. The sides take turns at going first without changing seats: see [`Starter`].

use serde::{Deserialize, Serialize};

use super::TypedMatchup;
use crate::game::{BySeat, Game, Outcome, Seat, SeatNames, Seats, TableShape};
use crate::stats::{ENSEMBLE_SIZE, GameResult, MatchupOutcome, MatchupSide};
use crate::strategy::SeatedPlayer;

/// Which side goes first in a matchup's games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    /// Side a takes each place in turn order in turn. In a duel it goes first in even-numbered games.
    Alternate,
    A,
    /// Side a goes last.
    B,
}

impl Starter {
    /// The side that goes first in the duel with this number.
    pub fn of_game(self, game: u64) -> MatchupSide {
        MatchupSide::A.other_if((self == Self::B) | ((self == Self::Alternate) & (game % 2 == 1)))
    }

    /// The seat that goes first in the duel with this number.
    pub fn first_seat(self, game: u64) -> Seat {
        seat_of(self.of_game(game))
    }

    /// Side a's place in turn order in the game with this number, where 0 goes first.
    pub fn place_of_side_a(self, game: u64, players: usize) -> usize {
        // A member of an ensemble plays two games in every sixteen, which at a table of four would always give it
        // the same two places.
        let shift = if players == 4 { game / (2 * ENSEMBLE_SIZE as u64) * 2 } else { 0 };
        match self {
            Self::Alternate => ((game + shift) % players as u64) as usize,
            Self::A => 0,
            Self::B => players - 1,
        }
    }

    /// The seat that goes first in the game with this number, at any table.
    pub fn first_seat_at(self, table: TableShape, game: u64) -> Seat {
        table.after(Seat::A, table.players - self.place_of_side_a(game, table.players))
    }

    /// How many games of evidence a matchup without chance gives.
    pub fn distinct_games(self) -> u64 {
        if self == Self::Alternate { 2 } else { 1 }
    }
}

/// How one game ended.
pub struct Ending {
    pub outcome: MatchupOutcome,
    pub length: u32,
    /// `None` for a duel.
    pub table: Option<TableRecord>,
}

/// Who sat where in one game at a table, and who won.
pub struct TableRecord {
    /// The name of each player's side, in turn order.
    pub sides: Vec<String>,
    /// What the narration calls each player, in turn order.
    pub players: Vec<String>,
    /// The winners' places in turn order, where 0 goes first.
    pub winners: Vec<usize>,
    pub place_of_side_a: usize,
    pub score_of_side_a: f64,
}

/// The seat that a side takes.
#[inline(always)]
pub fn seat_of(side: MatchupSide) -> Seat {
    match side {
        MatchupSide::A => Seat::A,
        MatchupSide::B => Seat::B,
    }
}

/// The side of the matchup that a seat belongs to.
#[inline(always)]
pub(super) fn side_in(seat: Seat) -> MatchupSide {
    MatchupSide::A.other_if(seat != Seat::A)
}

/// What the outcome of a duel, which names a seat, means for the sides.
#[inline(always)]
pub(super) fn outcome_of_a_duel(outcome: Outcome) -> MatchupOutcome {
    MatchupOutcome::ALL[outcome.duel_index()]
}

/// How a game ended for the player in `seat`.
pub(super) fn result_in(seat: Seat, table: TableShape, outcome: Outcome) -> GameResult {
    let is_undecided =
        matches!(outcome_for_sides(table, outcome), MatchupOutcome::Draw | MatchupOutcome::Unfinished);
    GameResult::new(outcome.shared_among(seat, table), is_undecided)
}

/// What the outcome of any game means for the sides. Two opponents who share the win have drawn.
pub(super) fn outcome_for_sides(table: TableShape, outcome: Outcome) -> MatchupOutcome {
    match outcome {
        _ if table == TableShape::DUEL => outcome_of_a_duel(outcome),
        Outcome::Won(winners) if winners.contains(Seat::A) => MatchupOutcome::AWins,
        Outcome::Won(_) => MatchupOutcome::BWins,
        Outcome::Draw => MatchupOutcome::Draw,
        Outcome::Unfinished => MatchupOutcome::Unfinished,
    }
}

/// The seats that won. There are none in a game that counts as drawn or unfinished.
pub(super) fn winners(table: TableShape, outcome: Outcome) -> Seats {
    match outcome {
        Outcome::Won(winners) if outcome_for_sides(table, outcome).winner().is_some() => winners,
        _ => Seats::NONE,
    }
}

impl<'a, G: Game> TypedMatchup<'a, G> {
    pub(super) fn table(&self) -> TableShape {
        G::table(&self.setup)
    }

    pub(super) fn first_seat(&self, game: u64) -> Seat {
        self.starter.first_seat_at(self.table(), game)
    }

    /// The sides whose cards and results are counted.
    pub(super) fn counted_sides(&self) -> &'static [MatchupSide] {
        if self.is_at_a_table { &[MatchupSide::A] } else { &MatchupSide::BOTH }
    }

    /// The side whose events include those of this seat. A cooperative team is all side a.
    pub(super) fn side_credited_for(&self, seat: Seat) -> MatchupSide {
        if self.table().is_cooperative { MatchupSide::A } else { side_in(seat) }
    }

    /// Gives the strategy of the side at this position fresh working memory. An exploiter also gets a copy of
    /// the opponent that it exploits.
    pub(super) fn seat(&self, position: usize) -> SeatedPlayer<'a, G> {
        let sit = |position: usize, rival| {
            let side = &self.sides[position];
            SeatedPlayer::new(
                side.player,
                side.learner.map(|learner| learner.model(self.ensemble_member)),
                rival,
            )
        };
        let exploits = self.sides[position].player.strategy.as_learned().is_some_and(|it| it.is_exploiter);
        sit(position, exploits.then(|| sit(usize::from(position == 0), None)))
    }

    /// The strategy of each seat in a game that has been set up.
    pub(super) fn seat_everyone(&self, state: &G::State) -> Vec<SeatedPlayer<'a, G>> {
        self.table().seats().map(|seat| self.seat(G::side_in(state, seat))).collect()
    }

    /// What to call each seat's player.
    pub(super) fn player_names(&self, game: u64, state: &G::State) -> BySeat<String> {
        let table = self.table();
        let first = G::first_seat(state, self.first_seat(game));
        let mut sides = SeatNames::default();
        for seat in table.seats() {
            sides[seat] = self.sides[G::side_in(state, seat)].name;
        }
        let mut names = BySeat::<String>::default();
        for seat in table.seats() {
            names[seat] = table.player_name(sides, first, seat);
        }
        names
    }

    /// How the game with this number ended, given its last state.
    pub(super) fn ending(&self, game: u64, end: &G::State, outcome: Outcome) -> Ending {
        let table = self.table();
        let first = G::first_seat(end, self.first_seat(game));
        let in_turn_order = table.in_turn_order(first);
        let record = || {
            let (names, winners) = (self.player_names(game, end), winners(table, outcome));
            let side = |seat| self.sides[G::side_in(end, seat)].name.to_owned();
            let places = (0..).zip(in_turn_order.clone());
            TableRecord {
                sides: in_turn_order.clone().map(side).collect(),
                players: in_turn_order.clone().map(|seat| names[seat].clone()).collect(),
                winners: places.filter(|(_, seat)| winners.contains(*seat)).map(|(place, _)| place).collect(),
                place_of_side_a: table.places_after(first, Seat::A),
                score_of_side_a: result_in(Seat::A, table, outcome).score(),
            }
        };
        Ending {
            outcome: outcome_for_sides(table, outcome),
            length: G::length(end),
            table: self.is_at_a_table.then(record),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::MAX_SEATS;
    use crate::stats::ensemble_member_of;

    #[test]
    fn each_member_of_an_ensemble_takes_every_place_equally_often() {
        for players in 1..=MAX_SEATS {
            let mut counts = [[0; MAX_SEATS]; ENSEMBLE_SIZE];
            for game in 0..480 {
                counts[ensemble_member_of(game)][Starter::Alternate.place_of_side_a(game, players)] += 1;
            }
            assert!(counts.iter().all(|places| places[..players].iter().all(|&count| count == 60 / players)));
        }
    }
}
