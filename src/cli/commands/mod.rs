//! One module for each subcommand. Each declares its arguments, calls the study that does the work, prints
//! what `output` makes of the result, and returns the exit status.

pub mod cross_check;
pub mod diff;
pub mod feel;
pub mod list;
pub mod merge;
pub mod meta;
pub mod new;
pub mod odds;
pub mod play;
pub mod rate;
pub mod replay;
pub mod report;
pub mod run;
pub mod tune;
