//! Plays one game again with a narrator at the table.

use super::{Chosen, Contest, Reason, Seated};
use crate::game::{Flow, Game, Move, MoveSet, Outcome, Rng, Seat, Table, Told, View, Watcher};

pub struct Transcript {
    pub starter: Seat,
    pub opening: Vec<String>,
    pub entries: Vec<Entry>,
    pub outcome: Outcome,
    pub length: u32,
    pub events: [Vec<u64>; 2],
}

pub enum Entry {
    Told(Told),
    /// `reason` is `None` where no other move was legal.
    Move {
        seat: Seat,
        decision: &'static str,
        text: String,
        reason: Option<Reason>,
    },
}

struct Narrating<'a, G: Game> {
    seated: [Seated<'a, G>; 2],
    reasons: [Vec<Reason>; 2],
    names: [&'a str; 2],
    rng: Rng,
    entries: Vec<Entry>,
    events: [Vec<u64>; 2],
}

impl<G: Game> Contest<'_, G> {
    pub fn tell(&self, game: u64, names: [&str; 2]) -> Transcript {
        let mut table = Narrating {
            seated: self.players.map(Seated::new),
            reasons: self.players.map(|player| player.brain.reasons()),
            names,
            rng: Rng::from_seed(0),
            entries: Vec::new(),
            events: Seat::BOTH.map(|_| vec![0; G::EVENTS.len()]),
        };
        let mut state = self.start(game, &mut table.rng);
        let opening = G::tell_start(&self.setup, &state, names);
        let outcome = self.finish(&mut state, &mut table);
        let (starter, length) = (self.starter.of_game(game), G::length(&state));
        Transcript { starter, opening, entries: table.entries, outcome, length, events: table.events }
    }
}

impl<G: Game> Watcher<G> for Narrating<'_, G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[seat][event] += times;
    }

    fn see(&mut self, setup: &G::Setup, state: &G::State, happening: G::Happening) {
        self.entries.push(Entry::Told(G::tell(setup, state, happening, self.names)));
    }
}

impl<G: Game> Table<G> for Narrating<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let seat = view.seat;
        let (choice, reason) = if view.legal.has_several() {
            let Chosen { choice, reason } = self.seated[seat].choose(view, &mut self.rng);
            (choice, Some(self.reasons[seat][usize::from(reason)].clone()))
        } else {
            (view.legal.first(), None)
        };
        if let Some(text) = view.tell(choice, reason.is_none(), self.names) {
            self.entries.push(Entry::Move { seat, decision: G::DECISIONS[view.decision].name, text, reason });
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
