//! Declared texts, such as a decision's words, as Lua values that can be recognised by their addresses.

use crate::game::script::sandbox::raw::{Kept, Operand, Peek, RawLua, Stack};

/// A list of texts.
pub struct Words {
    pub texts: Vec<String>,
    pub kept: Vec<Kept>,
    peeks: Vec<Peek>,
}

impl Words {
    pub fn new(raw: &RawLua, texts: impl IntoIterator<Item = impl AsRef<str>>) -> mlua::Result<Self> {
        let texts: Vec<String> = texts.into_iter().map(|text| text.as_ref().to_owned()).collect();
        let kept: Vec<Kept> =
            texts.iter().map(|text| raw.keep(text.as_str())).collect::<mlua::Result<_>>()?;
        let stack = raw.stack();
        Ok(Self { peeks: kept.iter().map(|&kept| stack.peek(kept)).collect(), texts, kept })
    }

    /// The position of a value among the texts. `peek` is what a glance at `value` shows.
    #[inline]
    pub fn find(&self, stack: &Stack, value: Operand, peek: Peek) -> Option<usize> {
        let by_address = self.peeks.iter().position(|&known| known == peek);
        by_address.or_else(|| self.find_by(stack, value, <[u8]>::eq))
    }

    /// The position of the first text that is the `same` as the value. Lua gives each long text an address of its own.
    #[cold]
    pub fn find_by(&self, stack: &Stack, value: Operand, same: fn(&[u8], &[u8]) -> bool) -> Option<usize> {
        let value = stack.value(value).ok()?;
        let bytes = value.as_string()?.as_bytes();
        self.texts.iter().position(|text| same(text.as_bytes(), &bytes))
    }
}
