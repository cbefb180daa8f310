//! Plays one numbered game of a matchup again and writes down every move and event, for `replay`. The game
//! uses the same random stream as when it was counted, so it is the very same game.

use super::TypedMatchup;
use super::seating::{by_side, outcome_for_sides, seat_names, side_in};
use crate::error::Result;
use crate::game::{Flow, Game, Host, Move, MoveSet, Narration, Observer, Rng, Seat, SeatNames, View};
use crate::stats::{MatchupOutcome, MatchupSide};
use crate::strategy::{ChosenMove, Reason, SeatedPlayer};

/// One whole game in words.
pub struct Transcript {
    pub starter: MatchupSide,
    /// The lines that describe the starting position.
    pub opening: Vec<String>,
    pub entries: Vec<TranscriptEntry>,
    /// How the game ended, or the script's error that cut it short.
    pub outcome: Result<MatchupOutcome>,
    pub length: u32,
    /// Each side's count of each event.
    pub events: [Vec<u64>; 2],
}

/// An event or a move in a [`Transcript`].
pub enum TranscriptEntry {
    Narration(Narration),
    /// A move that one side made.
    Move {
        side: MatchupSide,
        decision: &'static str,
        text: String,
        /// Why the strategy chose the move, or `None` if no other move was legal.
        reason: Option<Reason>,
        /// The win rate that a learned strategy expected after the move.
        expectation: Option<f32>,
    },
}

/// A host that lets the two strategies play, and writes down what happens.
struct NarratingHost<'a, G: Game> {
    seated: [SeatedPlayer<'a, G>; 2],
    /// Each strategy's possible reasons for a move, which its choices refer to by position.
    reasons: [Vec<Reason>; 2],
    names: SeatNames<'a>,
    rng: Rng,
    entries: Vec<TranscriptEntry>,
    events: [Vec<u64>; 2],
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Plays and narrates the game with this number. `names` holds the names of sides a and b.
    pub fn narrate(&self, game: u64, names: [&str; 2]) -> Transcript {
        let names = seat_names(names);
        let mut host = NarratingHost {
            seated: self.seated(),
            reasons: self.players.map(|player| player.strategy.reasons(self.game)),
            names,
            rng: Rng::from_seed(0),
            entries: Vec::new(),
            events: Seat::BOTH.map(|_| vec![0; self.game.description().events.len()]),
        };
        let mut state = self.start(game, &mut host.rng);
        let opening = G::narrate_start(&self.setup, &state, names);
        let outcome = self.play_to_the_end(&mut state, &mut host).map(outcome_for_sides);
        let starter = self.starter.of_game(game);
        let length = G::length(&state);
        Transcript { starter, opening, entries: host.entries, outcome, length, events: by_side(host.events) }
    }
}

impl<G: Game> Observer<G> for NarratingHost<'_, G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[seat][event] += times;
    }

    fn is_observing(&self) -> bool {
        true
    }

    fn observe(&mut self, setup: &G::Setup, state: &G::State, event: G::Event<'_>) {
        self.entries.push(TranscriptEntry::Narration(G::narrate(setup, state, event, self.names)));
    }
}

impl<G: Game> Host<G> for NarratingHost<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let seat = view.seat;
        let (choice, reason) = if view.legal.has_several() {
            let ChosenMove { choice, reason } = self.seated[seat].choose_out_of_line(view, &mut self.rng);
            (choice, Some(self.reasons[seat][usize::from(reason)].clone()))
        } else {
            (view.legal.first(), None)
        };
        if let Some(text) = view.narrate_move(choice, reason.is_none(), self.names) {
            self.entries.push(TranscriptEntry::Move {
                side: side_in(seat),
                decision: view.decision_info().name,
                text,
                reason,
                expectation: self.seated[seat].take_expected_score(),
            });
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
