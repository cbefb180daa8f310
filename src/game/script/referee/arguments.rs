//! Reads the arguments of a script's calls as players, cards and lists, and words the errors for wrong ones.

use super::tables::words::Words;
use super::{CallResult, Referee};
use crate::error::Error;
use crate::game::Seat;
use crate::game::script::sandbox::errors::or_else;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::raw::{Handle, Operand, Peek, Stack};
use crate::wording::suggestion;

pub const FIRST: Handle = Handle::Argument(1);
pub const SECOND: Handle = Handle::Argument(2);
pub const THIRD: Handle = Handle::Argument(3);

const A_PILE: &str = "a pile, such as `me.hand`";

/// A list that the script has handed to a call.
#[derive(Clone, Copy)]
pub struct List {
    pub handle: Handle,
    /// `None` for a list of the script's own.
    pub pile: Option<usize>,
}

impl Referee<'_> {
    /// Reads the first argument of `call`, which must be a player.
    #[inline]
    pub(super) fn player(&self, stack: &Stack, call: &str) -> CallResult<Seat> {
        let seat = self.tables.seat_of(stack.peek(FIRST));
        seat.ok_or_else(|| self.wrong_argument(stack, call, FIRST, "a player first, such as `me`"))
    }

    /// Reads a value that `call` needs to be a card.
    #[inline]
    pub(super) fn card(&self, stack: &Stack, call: &str, value: Operand) -> CallResult<usize> {
        let wanted =
            "one card: check that there is one, and that no word was chosen. Go through a pile with `ipairs`";
        self.tables.card_of(stack.peek(value)).ok_or_else(|| self.wrong_argument(stack, call, value, wanted))
    }

    /// Reads an argument of `call` that must be a pile, or any list of the script's own.
    #[inline]
    pub(super) fn list(&self, stack: &Stack, call: &str, handle: Handle) -> CallResult<List> {
        let value = stack.peek(handle);
        match self.tables.sandbox.pieces.pile(value) {
            None if !matches!(value, Peek::Table(_)) || !self.tables.is_a_list(stack, handle) => {
                Err(self.wrong_argument(stack, call, handle, A_PILE))
            }
            pile => Ok(List { handle, pile }),
        }
    }

    /// Reads an argument of `call` that must be a pile, or a list of the script's own that is empty or holds cards.
    #[inline]
    pub(super) fn list_of_cards(&self, stack: &Stack, call: &str, handle: Handle) -> CallResult<List> {
        let list = self.list(stack, call, handle)?;
        if list.pile.is_none() {
            let first = stack.peek(Operand::Item(handle, 1));
            if first != Peek::Nil && self.tables.card_of(first).is_none() {
                return Err(self.wrong_argument(stack, call, handle, A_PILE));
            }
        }
        Ok(list)
    }

    /// The error for a value that is not among the `known` words. `place` says where those are declared.
    #[cold]
    pub(super) fn undeclared(
        &self,
        stack: &Stack,
        known: &Words,
        value: Operand,
        place: &str,
    ) -> Interruption {
        let value = stack.value(value).unwrap_or_default();
        let near = suggestion(&value.to_string().unwrap_or_default(), known.texts.iter().map(String::as_str));
        Error::new(format!("{} is not declared in {place}", self.tables.describe(&value)))
            .help(or_else(&near, "add it there, in what the script returns"))
            .into()
    }

    #[cold]
    pub(super) fn wrong_argument(
        &self,
        stack: &Stack,
        call: &str,
        value: impl Into<Operand>,
        wanted: &str,
    ) -> Interruption {
        Error::new(format!("`{call}` was given {}", self.tables.describe_at(stack, value)))
            .help(format!("it needs {wanted}"))
            .into()
    }
}
