//! The `evenhand` program. It passes its arguments to [`evenhand::Evenhand`], which does all the work, and
//! exits with the status that it gets back.

use std::process::ExitCode;

fn main() -> ExitCode {
    evenhand::Evenhand::new().run(std::env::args_os().skip(1)).into()
}
