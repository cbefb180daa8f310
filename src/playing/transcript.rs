//! Plays one numbered game of a matchup again and writes down every move and event, for `replay`. The game
//! uses the same random stream as when it was counted, so it is the very same game.

use super::{Ending, PlayingSide, TypedMatchup};
use crate::error::Result;
use crate::game::{Flow, Game, Host, Move, MoveSet, Narration, Observer, Rng, Seat, SeatNames, View};
use crate::stats::MatchupSide;
use crate::strategy::{ChosenMove, Reason, SeatedPlayer};

/// One whole game in words.
pub struct Transcript {
    pub starter: MatchupSide,
    /// Side a's place in turn order, where 0 goes first.
    pub place_of_side_a: usize,
    /// The lines that describe the starting position.
    pub opening: Vec<String>,
    pub entries: Vec<TranscriptEntry>,
    /// How the game ended, or the script's error that cut it short.
    pub ending: Result<Ending>,
    pub length: u32,
    /// Each side's count of each event. At a table, side b has those of all other players.
    pub events: [Vec<u64>; 2],
}

/// An event or a move in a [`Transcript`].
pub enum TranscriptEntry {
    Narration(Narration),
    /// A move that one player made.
    Move {
        /// The name of the player's side.
        side: String,
        /// The player's place in turn order, where 0 goes first.
        place: usize,
        decision: &'static str,
        text: String,
        /// Why the strategy chose the move, or `None` if no other move was legal.
        reason: Option<Reason>,
        /// The win rate that a learned strategy expected after the move.
        expectation: Option<f32>,
    },
}

/// A host that lets the strategies play, and writes down what happens.
struct NarratingHost<'a, G: Game> {
    matchup: &'a TypedMatchup<'a, G>,
    first: Seat,
    /// Each seat's side.
    sides: Vec<&'a PlayingSide<'a, G>>,
    seated: Vec<SeatedPlayer<'a, G>>,
    /// The possible reasons for a move of each seat's strategy, which its choices refer to by position.
    reasons: Vec<Vec<Reason>>,
    names: SeatNames<'a>,
    rng: Rng,
    entries: Vec<TranscriptEntry>,
    events: [Vec<u64>; 2],
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Plays and narrates the game with this number.
    pub fn narrate(&self, game: u64) -> Transcript {
        let mut rng = Rng::from_seed(0);
        let mut state = self.start(game, &mut rng);
        let names = self.player_names(game, &state);
        let names = names.each_ref().map(String::as_str);
        let sides: Vec<_> = self.table().seats().map(|seat| &self.sides[G::side_in(&state, seat)]).collect();
        let mut host = NarratingHost {
            matchup: self,
            first: G::first_seat(&state, self.first_seat(game)),
            seated: self.seat_everyone(&state),
            reasons: sides.iter().map(|side| side.player.strategy.reasons(self.game)).collect(),
            sides,
            names,
            rng,
            entries: Vec::new(),
            events: MatchupSide::BOTH.map(|_| vec![0; self.game.description().events.len()]),
        };
        let opening = G::narrate_start(&self.setup, &state, names);
        let outcome = self.play_to_the_end(&mut state, &mut host);
        Transcript {
            starter: self.side_credited_for(host.first),
            place_of_side_a: self.table().places_after(host.first, Seat::A),
            opening,
            entries: host.entries,
            ending: outcome.map(|outcome| self.ending(game, &state, outcome)),
            length: G::length(&state),
            events: host.events,
        }
    }
}

impl<G: Game> Observer<G> for NarratingHost<'_, G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[self.matchup.side_credited_for(seat)][event] += times;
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
        let seat = view.seat as usize;
        let (choice, reason) = if view.legal.has_several() {
            let ChosenMove { choice, reason } = self.seated[seat].choose_out_of_line(view, &mut self.rng);
            (choice, Some(self.reasons[seat][usize::from(reason)].clone()))
        } else {
            (view.legal.first(), None)
        };
        if let Some(text) = view.narrate_move(choice, reason.is_none(), self.names) {
            self.entries.push(TranscriptEntry::Move {
                side: self.sides[seat].name.to_owned(),
                place: self.matchup.table().places_after(self.first, view.seat),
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
