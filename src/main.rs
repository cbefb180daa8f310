//! The `evenhand` program. It passes its arguments to [`evenhand::Evenhand`], which does all the work, and
//! exits with the status that it gets back.

use std::process::ExitCode;

/// A script's games make and drop many small tables, which this allocator does faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    evenhand::Evenhand::new().run(std::env::args_os().skip(1)).into()
}
