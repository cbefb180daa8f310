//! Players that teach themselves. `docs/choosing-a-strategy.md` says what they do and how well.
//!
//! A [`Learner`] is a course of practice and the [`Net`]s that come of it, one for each player. Stored
//! results rest on every number and draw in this module, and on each game's senses.

mod course;
mod edition;
mod lessons;
mod look_ahead;
mod method;
mod net;
mod practice;
mod weigher;

use super::list::SeatedList;
use super::{Chosen, List, Reason, SeatedPlayer};
use crate::error::Result;
use crate::game::{Decision, Game, Learnable, Move, Rng, Training, View};
pub use course::{Course, Learner, Practice, Practised, Sparring};
pub use edition::{Edition, REVISION};
pub use lessons::Lessons;
pub use method::Method;
pub use net::Net;
pub use weigher::Weigher;

pub const EXPERT: &str = "expert";
pub const EXPLOITER: &str = "exploiter";

/// An error where the game can't be learned.
pub fn training<G: Game>(game: G) -> Result<&'static Training> {
    let lacking = || game.description().lacks("learned players").help("play it with `run` and a list");
    game.learnable().map(Learnable::training).ok_or_else(lacking)
}

/// A strategy that needs a [`Net`] to play.
pub struct Learned<G: Game> {
    /// It practises against the opponent that it will meet.
    pub exploits: bool,
    /// Games, for each player.
    pub practice: u64,
    /// The lines that come first, in a list with `otherwise`.
    pub lines: Option<List<G>>,
    /// It makes the move that its network scores highest, whatever that is.
    is_greedy: bool,
    /// Where nobody can win any more every move scores the same, so it plays each decision's default.
    when_hopeless: List<G>,
}

impl<G: Game> Learned<G> {
    pub fn new(
        game: G,
        exploits: bool,
        practice: u64,
        lines: Option<List<G>>,
        edition: &Edition,
    ) -> Result<Self> {
        let is_greedy = exploits || edition.is_first();
        Ok(Self { exploits, practice, lines, is_greedy, when_hopeless: List::from_text(game, EXPERT, "")? })
    }

    pub fn reasons(&self, game: G) -> Vec<Reason> {
        if let Some(lines) = &self.lines {
            return lines.reasons().to_vec();
        }
        let mut reasons = Vec::new();
        for decision in game.description().decisions {
            if !self.exploits {
                reasons.push(Reason::new(decision.name, Reason::WHOLE, "as it learned"));
                continue;
            }
            for (own, theirs) in
                kinds(decision).flat_map(|own| kinds(decision).map(move |theirs| (own, theirs)))
            {
                reasons.push(if own == theirs {
                    Reason::new(decision.name, Reason::WHOLE, format!("{own}, as its opponent would"))
                } else {
                    Reason::new(
                        decision.name,
                        Reason::DIFFERS,
                        format!("{own} where its opponent would {theirs}"),
                    )
                });
            }
        }
        reasons
    }
}

/// What a decision's choices come down to: each word, and any move.
fn kinds(decision: &Decision) -> impl Iterator<Item = &'static str> {
    decision.words.iter().copied().chain(decision.has_moves.then_some(decision.move_verb))
}

fn kind_of(decision: &Decision, choice: Move) -> usize {
    choice.number().min(decision.words.len())
}

/// A [`Learned`] strategy at one seat of one matchup.
pub struct Thinker<'a, G: Game> {
    learned: &'a Learned<G>,
    practised: Practised<'a>,
    weigher: Weigher,
    lines: SeatedList<'a, G>,
    when_hopeless: SeatedList<'a, G>,
    /// For an exploiter: its opponent's strategy, which is asked what it would do in this seat.
    rival: Option<SeatedPlayer<'a, G>>,
    /// The score that it expected of its latest move, where the network chose it.
    pub expectation: Option<f32>,
}

impl<'a, G: Game> Thinker<'a, G> {
    pub fn new(
        learned: &'a Learned<G>,
        practised: Practised<'a>,
        rival: Option<SeatedPlayer<'a, G>>,
    ) -> Self {
        let [lines, when_hopeless] =
            [learned.lines.as_ref(), Some(&learned.when_hopeless)].map(SeatedList::new);
        Self {
            learned,
            practised,
            weigher: Weigher::default(),
            lines,
            when_hopeless,
            rival,
            expectation: None,
        }
    }

    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Chosen {
        if let Some(chosen) = self.lines.choose_apart(view, rng) {
            return chosen;
        }
        let Practised { net, close } = self.practised;
        let (choice, expectation) =
            match view.is_hopeless().then(|| self.when_hopeless.choose_apart(view, rng)) {
                Some(Some(default)) => (default.choice, 0.5),
                _ if self.learned.is_greedy => self.weigher.best(net, view, rng),
                _ if close > 0.0 => self.weigher.as_an_expert(net, view, close, rng),
                _ => look_ahead::choose(&mut self.weigher, net, view, rng),
            };
        self.expectation = Some(expectation);
        Chosen { choice, reason: self.reason_for(view, choice, rng) as u16 }
    }

    fn reason_for(&mut self, view: View<G>, choice: Move, rng: &Rng) -> usize {
        if let Some(lines) = &self.learned.lines {
            return lines.default_reason(view.asked().name);
        }
        let Some(rival) = &mut self.rival else { return view.decision };
        // The rival's draws are its own, so that asking it changes no game.
        let theirs = rival.choose_apart(view, &mut rng.fork()).choice;
        let (decision, decisions) = (view.asked(), view.game.description().decisions);
        let earlier: usize = decisions[..view.decision].iter().map(|it| kinds(it).count().pow(2)).sum();
        earlier + kind_of(decision, choice) * kinds(decision).count() + kind_of(decision, theirs)
    }
}
