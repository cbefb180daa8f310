//! Metatables that make an undeclared key an error, where Lua would read it as `nil` or create it.

use mlua::{Lua, Table, Value};

use crate::error::Error;
use crate::game::script::declaration::rules::DECK_SIZE;
use crate::game::script::sandbox::Sandbox;
use crate::game::script::sandbox::errors::or_else;
use crate::wording::suggestion;

/// A metatable under which any key that the table lacks is an error. `declared_in` is the key of the script
/// that declares the `known` names, or `card`.
pub fn strict<'a>(
    sandbox: &Sandbox,
    declared_in: &'static str,
    known: impl Iterator<Item = &'a str>,
) -> mlua::Result<Table> {
    let known: Vec<String> = known.map(str::to_owned).collect();
    let refusal = |is_read: bool| {
        let (known, meter) = (known.clone(), sandbox.meter.clone());
        sandbox.lua.create_function(move |lua: &Lua, (_, key): (Value, Value)| {
            let name = key.as_string().map(|name| name.to_string_lossy());
            if is_read && name.as_ref().is_none_or(|name| name == DECK_SIZE && declared_in == "rules") {
                return Ok(());
            }
            let error = match name {
                Some(name) => undeclared(&name, declared_in, &known),
                None => Error::new(format!("a whole `{declared_in}` stands where a pile or a list should"))
                    .help("name a pile, such as `me.hand` or `middle.market`"),
            };
            Err(meter.interrupt(lua, error.into()))
        })
    };
    let metatable =
        sandbox.lua.create_table_from([("__index", refusal(true)?), ("__newindex", refusal(false)?)])?;
    metatable.raw_set("__metatable", false).map(|()| metatable)
}

/// The error for a key that a strict table lacks.
fn undeclared(name: &str, declared_in: &str, known: &[String]) -> Error {
    let near = suggestion(name, known.iter().map(String::as_str));
    match (declared_in, known.iter().any(|key| key == name)) {
        ("card", true) => Error::new(format!("`{name}` is printed on the card, and can't change"))
            .help(format!("keep the change in a mark, as in marks = {{ extra_{name} = 0 }}")),
        ("card", false) => Error::new(format!("no card has a field or a mark `{name}`"))
            .help(or_else(&near, "give a card that field, or add it to `marks`")),
        (_, true) => Error::new(format!("`{name}` has been set to nil")).help("set it to 0, or a pile to {}"),
        (_, false) => Error::new(format!("`{declared_in}` has no `{name}`"))
            .help(or_else(&near, &format!("add it to `{declared_in}` in what the script returns"))),
    }
}
