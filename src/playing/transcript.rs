//! Plays one game again with a narrator watching.

use super::TypedMatchup;
use crate::error::Result;
use crate::game::{Flow, Game, Host, Move, MoveSet, Narration, Outcome, Rng, Seat, View, Watcher};
use crate::strategy::{Chosen, Reason, SeatedPlayer};

pub struct Transcript {
    pub starter: Seat,
    pub opening: Vec<String>,
    pub entries: Vec<Told>,
    /// An error where the rules broke off.
    pub outcome: Result<Outcome>,
    pub length: u32,
    pub events: [Vec<u64>; 2],
}

pub enum Told {
    Narration(Narration),
    /// `reason` is `None` where no other move was legal.
    Move {
        seat: Seat,
        decision: &'static str,
        text: String,
        reason: Option<Reason>,
        /// The score that a learned player expected of it.
        expectation: Option<f32>,
    },
}

struct Narrating<'a, G: Game> {
    seated: [SeatedPlayer<'a, G>; 2],
    reasons: [Vec<Reason>; 2],
    names: [&'a str; 2],
    rng: Rng,
    entries: Vec<Told>,
    events: [Vec<u64>; 2],
}

impl<G: Game> TypedMatchup<'_, G> {
    pub fn tell(&self, game: u64, names: [&str; 2]) -> Transcript {
        let mut host = Narrating {
            seated: self.seated(),
            reasons: self.players.map(|player| player.strategy.reasons(self.game)),
            names,
            rng: Rng::from_seed(0),
            entries: Vec::new(),
            events: Seat::BOTH.map(|_| vec![0; self.game.description().events.len()]),
        };
        let mut state = self.start(game, &mut host.rng);
        let opening = G::tell_start(&self.setup, &state, names);
        let outcome = self.finish(&mut state, &mut host);
        let (starter, length) = (self.starter.of_game(game), G::length(&state));
        Transcript { starter, opening, entries: host.entries, outcome, length, events: host.events }
    }
}

impl<G: Game> Watcher<G> for Narrating<'_, G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[seat][event] += times;
    }

    fn sees(&self) -> bool {
        true
    }

    fn see(&mut self, setup: &G::Setup, state: &G::State, happening: G::Happening<'_>) {
        self.entries.push(Told::Narration(G::tell(setup, state, happening, self.names)));
    }
}

impl<G: Game> Host<G> for Narrating<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let seat = view.seat;
        let (choice, reason) = if view.legal.has_several() {
            let Chosen { choice, reason } = self.seated[seat].choose_apart(view, &mut self.rng);
            (choice, Some(self.reasons[seat][usize::from(reason)].clone()))
        } else {
            (view.legal.first(), None)
        };
        if let Some(text) = view.tell(choice, reason.is_none(), self.names) {
            self.entries.push(Told::Move {
                seat,
                decision: view.asked().name,
                text,
                reason,
                expectation: self.seated[seat].take_expectation(),
            });
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
