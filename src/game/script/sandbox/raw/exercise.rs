//! Drives every method of [`Stack`] with arbitrary arguments, for the fuzzer and for a property test. The methods are
//! safe, so no series of them may corrupt Lua, leave its stack unbalanced, or let an error jump over a frame of Rust.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, LuaOptions, StdLib, Value};

use super::{Handle, Kept, Operand, Peek, Raise, RawLua, Stack};

/// So low that the calls soon reach it.
const MEMORY_LIMIT: usize = 60_000;

/// Values of every type, and lists with gaps, with other keys and with metamethods that raise errors.
const VALUES: &str = r#"
local hostile = { __index = error, __newindex = error, __len = error, __eq = error, __close = error, key = true }
local long = {}
for place = 1, 300 do long[place] = {} end
return { {}, { 1, 2, 3 }, long, { 1, nil, 3, [9] = 9, [1 << 40] = 1, key = 0.5 }, setmetatable({ "a", {} }, hostile),
  hostile, "key", ("long"):rep(20), 7, 0 / 0, true, print }
"#;
/// Calls a function over and over with some of the values, while it makes garbage and keeps the collector busy.
const CALLER: &str = r#"
local exercise, values, rounds = ...
for round = 1, rounds do
  pcall(exercise, table.unpack(values, 1 + round % 5, round % 13))
  pcall(string.rep, "x", round * 97 % 9000)
  if round % 7 == 0 then collectgarbage("step") end
end
"#;

/// Reads the bytes as a series of calls.
struct Program {
    bytes: RefCell<std::vec::IntoIter<u8>>,
    kept: Vec<Kept>,
    /// The functions that have begun and not returned.
    open_calls: Cell<u32>,
}

impl Program {
    fn byte(&self) -> usize {
        self.bytes.borrow_mut().next().unwrap_or(0).into()
    }

    fn kept(&self) -> Kept {
        self.kept[self.byte() % self.kept.len()]
    }

    fn list_of_kept(&self) -> Vec<Kept> {
        vec![self.kept(); self.byte()]
    }

    fn handle(&self) -> Handle {
        if self.byte().is_multiple_of(2) { Handle::Argument(self.byte() % 40) } else { self.kept().into() }
    }

    fn operand(&self) -> Operand {
        match self.byte() % 6 {
            0 => self.handle().into(),
            1 => Operand::Item(self.handle(), self.byte() as i64 - 2),
            2 => Operand::Field(self.handle(), self.kept()),
            3 => Operand::Nil,
            4 => Operand::Integer(self.byte() as i64),
            _ => Operand::Tag(self.byte()),
        }
    }

    fn step(&self, stack: &Stack) {
        let (table, mut peeks) = (self.handle(), Vec::new());
        match self.byte() % 13 {
            0 => {
                let value = self.operand();
                assert!(stack.value(value).is_ok_and(|it| it.is_nil()) == (stack.peek(value) == Peek::Nil));
            }
            1 => _ = stack.len(table),
            2 => _ = stack.has_in_metatable(table, self.kept()),
            3 => stack.read_items(table, &mut peeks),
            4 => stack.read_fields(table, &self.list_of_kept(), &mut peeks),
            5 => stack.read_entries(table, &mut Vec::new()),
            6 => stack.set_field(table, self.kept(), self.operand()),
            7 => stack.append(table, &self.list_of_kept()),
            8 => stack.remove(table, self.byte(), self.byte()),
            9 => stack.swap(table, &[[self.byte(), self.byte()], [self.byte(), self.byte()]]),
            10 => stack.new_list(self.kept(), &self.list_of_kept(), self.byte() as u16),
            11 => stack.copy_list(self.kept(), table, self.byte().is_multiple_of(2).then(|| self.kept())),
            _ => stack.replace(self.kept(), self.operand()),
        }
    }

    fn call(&self, stack: &Stack) -> Result<(), Raise> {
        self.open_calls.update(|open| open + 1);
        for _ in 0..self.byte() % 8 {
            let height = stack.height();
            self.step(stack);
            assert_eq!(stack.height(), height);
        }
        for _ in 0..self.byte() % 4 {
            stack.give(self.operand());
        }
        let fails = stack.raw.is_full() || self.byte() % 5 == 1;
        self.open_calls.update(|open| open - 1);
        if fails { Err(Raise) } else { Ok(()) }
    }
}

/// Makes the calls that the bytes spell, inside a function of Lua's and outside any.
pub fn exercise(bytes: &[u8]) {
    let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE, LuaOptions::new()).unwrap();
    let values: mlua::Table = lua.load(VALUES).eval().unwrap();
    let caller: Function = lua.load(CALLER).into_function().unwrap();
    let raw = RawLua::new(lua, MEMORY_LIMIT).unwrap();
    let kept = values.sequence_values::<Value>().map(|value| raw.keep(value.unwrap()).unwrap()).collect();
    let program =
        Rc::new(Program { bytes: Vec::from(bytes).into_iter().into(), kept, open_calls: Cell::default() });
    let inner = program.clone();
    let function = raw.function(move |stack| inner.call(stack)).unwrap();
    program.step(&raw.stack());
    // The caller itself may run out of memory.
    _ = caller.call::<()>((function, values, bytes.len() / 8));
    raw.resume_panic();
    assert_eq!(program.open_calls.get(), 0, "an error has jumped over a frame of Rust");
    program.step(&raw.stack());
}
