//! Plays one game with a guest in one seat, who is told only what that seat may know.

use super::TypedMatchup;
use crate::error::Result;
use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Narration, Outcome, Rng, Seat, Secrecy, Showable, ShownPosition,
    View, Watcher,
};
use crate::strategy::SeatedPlayer;
use crate::strategy::learned::{Net, Weigher};

pub trait Guest {
    fn hear(&mut self, news: News);
    /// A position in the question's moves. `None` leaves the game.
    fn choose(&mut self, question: &GuestQuestion) -> Option<usize>;
}

pub enum News {
    Position(ShownPosition),
    Move(String),
    Narration(Narration),
}

pub struct GuestQuestion<'a> {
    pub position: ShownPosition,
    /// Two or more.
    pub moves: Vec<String>,
    /// The score that a learned player would expect of each move.
    pub weigh: &'a dyn Fn(&Net) -> Vec<f32>,
}

struct Hosting<'a, G: Game> {
    guest: &'a mut dyn Guest,
    showable: &'a dyn Showable<G>,
    seat: Seat,
    seated: [SeatedPlayer<'a, G>; 2],
    names: [&'a str; 2],
    rng: Rng,
    /// The opponent's moves that the guest may not know of yet.
    sealed: Vec<String>,
}

impl<G: Game> TypedMatchup<'_, G> {
    /// The outcome and the length, unless the guest left.
    pub fn host(
        &self,
        game: u64,
        names: [&str; 2],
        seat: Seat,
        guest: &mut dyn Guest,
    ) -> Result<Option<(Outcome, u32)>> {
        let lacking =
            || self.game.description().lacks("way to show a position").help("read a game with `replay`");
        let showable = self.game.showable().ok_or_else(lacking)?;
        let mut rng = Rng::from_seed(0);
        let mut state = self.start(game, &mut rng);
        guest.hear(News::Position(showable.position(&self.setup, &state, seat, names)));
        let seated = self.seated();
        let mut host = Hosting { guest, showable, seat, seated, names, rng, sealed: Vec::new() };
        let Halt::Over(outcome) = G::play(&self.setup, &mut state, &mut host) else { return Ok(None) };
        host.unseal();
        G::take_mistake(&self.setup, &mut state).map_or(Ok(Some((outcome, G::length(&state)))), Err)
    }
}

impl<G: Game> Hosting<'_, G> {
    fn unseal(&mut self) {
        self.sealed.drain(..).for_each(|text| self.guest.hear(News::Move(text)));
    }

    fn ask_the_guest(&mut self, view: View<G>) -> Flow<Move> {
        let mut moves: Vec<Move> = view.legal.moves().collect();
        moves.sort_by_key(|&it| (!G::Moves::is_word(it), self.showable.order(it)));
        let weigh = |net: &Net| {
            let mut scores = Weigher::default().weigh(net, view).to_vec();
            scores.sort_by_key(|(choice, _)| moves.iter().position(|it| it == choice));
            scores.into_iter().map(|(_, score)| score).collect()
        };
        let question = GuestQuestion {
            position: view.position(self.showable, self.names),
            moves: moves.iter().map(|&it| view.tell(it, false, self.names).unwrap_or_default()).collect(),
            weigh: &weigh,
        };
        self.guest.choose(&question).map(|position| moves[position]).ok_or(Halt::Waiting)
    }
}

impl<G: Game> Watcher<G> for Hosting<'_, G> {
    fn sees(&self) -> bool {
        true
    }

    fn see(&mut self, setup: &G::Setup, state: &G::State, happening: G::Happening<'_>) {
        self.unseal();
        let concealed = self.showable.conceal(happening, self.seat, self.names).map(Narration::Line);
        let narration = concealed.unwrap_or_else(|| G::tell(setup, state, happening, self.names));
        if !matches!(&narration, Narration::Line(text) if text.is_empty()) {
            self.guest.hear(News::Narration(narration));
        }
    }
}

impl<G: Game> Host<G> for Hosting<'_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let (is_guest, is_forced) = (view.seat == self.seat, !view.legal.has_several());
        let is_sealed = self.showable.secrecy(view.decision, view.legal.first()) == Secrecy::Sealed;
        if !is_sealed {
            self.unseal();
        }
        let choice = if is_forced {
            view.legal.first()
        } else if is_guest {
            self.ask_the_guest(view)?
        } else {
            self.seated[view.seat].choose_apart(view, &mut self.rng).choice
        };
        match view.tell(choice, is_forced, self.names) {
            Some(text) if !is_guest && is_sealed => self.sealed.push(text),
            Some(text) if is_guest || self.showable.secrecy(view.decision, choice) != Secrecy::Never => {
                self.guest.hear(News::Move(text));
            }
            _ => {}
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}
