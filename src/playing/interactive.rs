//! Plays one game between strategies and a [`Guest`], such as the person who runs the `play` command. The
//! guest is told only what its seat may know.

use super::seating::seat_of;
use super::{Ending, TypedMatchup};
use crate::error::Result;
use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Narration, Observer, Rng, Seat, SeatNames, Secrecy, Showable,
    ShownPosition, View,
};
use crate::stats::MatchupSide;
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::AnyModel;

/// A player from outside the program, who sees the game as text and chooses from a menu.
pub trait Guest {
    /// Tells the guest something that its seat may know.
    fn notify(&mut self, update: GuestUpdate);
    /// Returns the position of the chosen move in [`GuestQuestion::moves`], or `None` to leave the game.
    fn choose(&mut self, question: &GuestQuestion) -> Option<usize>;
}

/// Something that the guest is told.
pub enum GuestUpdate {
    /// The starting position.
    Position(ShownPosition),
    /// A move by any seat, in words.
    Move(String),
    /// An event in the game.
    Narration(Narration),
}

/// A choice that the guest must make.
pub struct GuestQuestion<'a> {
    pub position: ShownPosition,
    /// The legal moves in words. There are always at least two.
    pub moves: Vec<String>,
    /// Computes the win rate that an expert's model expects after each of the moves, for giving advice.
    pub evaluate: &'a dyn Fn(&AnyModel) -> Vec<f32>,
}

/// A host that asks the guest for one seat's moves, and a strategy for each other seat's.
struct InteractiveHost<'a, G: Game> {
    guest: &'a mut dyn Guest,
    showable: &'a dyn Showable<G>,
    /// The guest's seat.
    seat: Seat,
    seated: Vec<SeatedPlayer<'a, G>>,
    names: SeatNames<'a>,
    rng: Rng,
    /// The other players' secret moves that the guest may not know of yet.
    sealed: Vec<String>,
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Plays the game with this number, with the guest playing `side`. Returns `None` if the guest left.
    pub fn play_with_guest(
        &self,
        game: u64,
        side: MatchupSide,
        guest: &mut dyn Guest,
    ) -> Result<Option<Ending>> {
        let seat = seat_of(side);
        let unsupported = || {
            self.game.description().unsupported("way to show a position").help("read a game with `replay`")
        };
        let showable = self.game.showable().ok_or_else(unsupported)?;
        let mut rng = Rng::from_seed(0);
        let mut state = self.start(game, &mut rng);
        let names = self.player_names(game, &state);
        let names = names.each_ref().map(String::as_str);
        guest.notify(GuestUpdate::Position(showable.position(&self.setup, &state, seat, names)));
        let seated = self.seat_everyone(&state);
        let mut host = InteractiveHost { guest, showable, seat, seated, names, rng, sealed: Vec::new() };
        let Halt::Over(outcome) = G::play(&self.setup, &mut state, &mut host) else { return Ok(None) };
        host.reveal_sealed_moves();
        if let Some(error) = G::take_error(&self.setup, &mut state) {
            return Err(error);
        }
        Ok(Some(self.ending(game, &state, outcome)))
    }
}

impl<G: Game> InteractiveHost<'_, G> {
    fn reveal_sealed_moves(&mut self) {
        for text in self.sealed.drain(..) {
            self.guest.notify(GuestUpdate::Move(text));
        }
    }

    fn ask_the_guest(&mut self, view: View<G>) -> Flow<Move> {
        let mut moves: Vec<Move> = view.legal.moves().collect();
        moves.sort_by_key(|&choice| (!G::Moves::is_word(choice), self.showable.sort_key(choice)));
        let weigh = |model: &AnyModel| {
            let mut scores = model.for_game::<G>().policy(false).evaluate(view).to_vec();
            scores.sort_by_key(|(choice, _)| moves.iter().position(|listed| listed == choice));
            scores.into_iter().map(|(_, score)| score).collect()
        };
        let question = GuestQuestion {
            position: view.position(self.showable, self.names),
            moves: moves
                .iter()
                .map(|&choice| view.narrate_move(choice, false, self.names).unwrap_or_default())
                .collect(),
            evaluate: &weigh,
        };
        self.guest.choose(&question).map(|position| moves[position]).ok_or(Halt::Waiting)
    }
}

impl<G: Game> Observer<G> for InteractiveHost<'_, G> {
    fn is_observing(&self) -> bool {
        true
    }

    fn observe(&mut self, setup: &G::Setup, state: &G::State, event: G::Event<'_>) {
        self.reveal_sealed_moves();
        let concealed = self.showable.conceal(event, self.seat, self.names).map(Narration::Line);
        let narration = concealed.unwrap_or_else(|| G::narrate(setup, state, event, self.names));
        if !matches!(&narration, Narration::Line(text) if text.is_empty()) {
            self.guest.notify(GuestUpdate::Narration(narration));
        }
    }
}

impl<G: Game> Host<G> for InteractiveHost<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let is_guest = view.seat == self.seat;
        let is_forced = !view.legal.has_several();
        let is_sealed = self.showable.secrecy(view.decision, view.legal.first()) == Secrecy::Sealed;
        if !is_sealed {
            self.reveal_sealed_moves();
        }
        let choice = if is_forced {
            view.legal.first()
        } else if is_guest {
            self.ask_the_guest(view)?
        } else {
            self.seated[view.seat as usize].choose_out_of_line(view, &mut self.rng).choice
        };
        match view.narrate_move(choice, is_forced, self.names) {
            Some(text) if !is_guest && is_sealed => self.sealed.push(text),
            Some(text) if is_guest || self.showable.secrecy(view.decision, choice) != Secrecy::Hidden => {
                self.guest.notify(GuestUpdate::Move(text));
            }
            _ => {}
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
