//! The one capacity that a game can outgrow: the size of a number.
//!
//! The rules can't fail in the middle of a game, so they record the first overflow in the state and play on.
//! Whoever ran the game then gets the overflow as an error, and the game is never counted. An overflow in a
//! copy of the state that a strategy made to look ahead is dropped with that copy.

use super::plays::Play;
use super::setup::Setup;
use super::state::State;
use crate::error::Error;
use crate::game::equilibrium::table::board::HIGHEST_STAT;
use crate::game::equilibrium::table::sets::Roll;
use crate::wording::thousands;

/// Something that the cards called for, and that the simulator has no room for.
#[derive(Clone, Copy, Debug)]
pub enum Overflow {
    /// This play worked out an amount of [`HIGHEST_STAT`] or more, or took a stat that far from 0.
    Number(Play),
    /// With the `always` effects added, a number in this roll reached [`HIGHEST_STAT`].
    Roll(Roll),
}

impl State {
    /// Keeps only the game's first overflow, with the turn in which it happened.
    #[cold]
    pub fn record_overflow(&mut self, overflow: Overflow) {
        self.overflow.get_or_insert((overflow, self.turn));
    }

    pub fn has_overflowed(&self) -> bool {
        self.overflow.is_some()
    }

    /// The error that the recorded overflow stands for, if the game had one.
    #[cold]
    pub fn take_overflow(&mut self, setup: &Setup) -> Option<Error> {
        let (overflow, turn) = self.overflow.take()?;
        let effect_of = |play: Play| {
            let card = play.card(setup);
            format!("the effect `{}` of `{}`", card.effect, card.name)
        };
        let too_large = |what: String| {
            Error::new(format!("in turn {turn} of a game, {what} reached the limit of {}", thousands(HIGHEST_STAT)))
                .help("use smaller amounts, stop the growth with a condition such as `if turn <= 20`, or lower `rules.max_turns`")
        };
        Some(match overflow {
            Overflow::Number(play) => too_large(format!("an amount or a stat under {}", effect_of(play))),
            Overflow::Roll(Roll { roller, target }) => {
                let [roller, target] =
                    [roller, target].map(|fighter| &self.effective_board(setup).card(fighter).name);
                too_large(format!(
                    "a stat in the roll of `{roller}` against `{target}`, with the `always` effects added,"
                ))
            }
        })
    }
}
