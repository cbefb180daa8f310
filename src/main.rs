//! The `evenhand` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    evenhand::Evenhand::new().run(std::env::args_os().skip(1)).into()
}
