//! Metatables that make an undeclared key an error, where Lua would read it as `nil` or create it.

use std::rc::Rc;

use mlua::Table;

use super::words::Words;
use crate::error::Error;
use crate::game::script::sandbox::errors::or_else;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::raw::{Handle, Operand, Peek, Stack};
use crate::game::script::sandbox::{Sandbox, calls};
use crate::wording::suggestion;

/// The second argument of `__index` and `__newindex`.
pub const KEY: Operand = Operand::At(Handle::Argument(2));
/// The third argument of `__newindex`.
pub const NEW_VALUE: Operand = Operand::At(Handle::Argument(3));

/// The keys that one kind of table may have.
pub struct DeclaredKeys {
    /// The key of the script that declares them, or `card`.
    declared_in: &'static str,
    known: Vec<String>,
}

impl DeclaredKeys {
    pub fn new<'a>(declared_in: &'static str, known: impl Iterator<Item = &'a str>) -> Rc<Self> {
        Rc::new(Self { declared_in, known: known.map(str::to_owned).collect() })
    }

    /// A metatable under which any key that the table lacks is an error, unless it is read and `may_be_nil`.
    pub fn metatable(self: &Rc<Self>, sandbox: &Sandbox, may_be_nil: &[&str]) -> mlua::Result<Table> {
        let [reading, writing] = [self.clone(), self.clone()];
        let may_be_nil = Words::new(&sandbox.raw, may_be_nil)?;
        let read = calls::function(&sandbox.raw, &sandbox.meter, move |stack| match stack.peek(KEY) {
            key @ Peek::Text(_) if may_be_nil.find(stack, KEY, key).is_none() => Err(reading.refusal(stack)),
            _ => Ok(()),
        })?;
        let write = calls::function(&sandbox.raw, &sandbox.meter, move |stack| Err(writing.refusal(stack)))?;
        sandbox.locked_metatable(read, &write)
    }

    /// The error for the [`KEY`] of a metamethod that is running.
    #[cold]
    pub fn refusal(&self, stack: &Stack) -> Interruption {
        let Self { declared_in, known } = self;
        let key = stack.value(KEY).unwrap_or_default();
        let Some(name) = key.as_string().map(|name| name.to_string_lossy()) else {
            let error = Error::new(format!("a whole `{declared_in}` stands where a pile or a list should"));
            return error.help("name a pile, such as `me.hand` or `middle.market`").into();
        };
        let near = suggestion(&name, known.iter().map(String::as_str));
        let error = match (*declared_in, known.contains(&name)) {
            ("card", true) => Error::new(format!("`{name}` is printed on the card, and can't change"))
                .help(format!("keep the change in a mark, as in marks = {{ extra_{name} = 0 }}")),
            ("card", false) => Error::new(format!("no card has a field or a mark `{name}`"))
                .help(or_else(&near, "give a card that field, or add it to `marks`")),
            (_, true) => {
                Error::new(format!("`{name}` has been set to nil")).help("set it to 0, or a pile to {}")
            }
            (_, false) => Error::new(format!("`{declared_in}` has no `{name}`"))
                .help(or_else(&near, &format!("add it to `{declared_in}` in what the script returns"))),
        };
        error.into()
    }
}
