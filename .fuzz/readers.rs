//! Fuzzes the reader that the variable `READER` names. `docs/architecture.md` has the command.
#![no_main]

use std::sync::LazyLock;

use evenhand::fuzzing;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("scenario") => fuzzing::scenario,
    Ok("strategy_line") => fuzzing::strategy_line,
    Ok("card_text") => fuzzing::card_text,
    Ok("script") => fuzzing::script,
    Ok("raw_lua") => fuzzing::raw_lua,
    Ok("sheet") => fuzzing::sheet,
    Ok("run_json") => fuzzing::run_json,
    _ => panic!("set READER to scenario, strategy_line, card_text, script, raw_lua, sheet or run_json"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
