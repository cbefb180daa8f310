//! What lies on the table in a script's game, in plain Rust: the sides and the setup of a matchup, the
//! position with what each seat knows of it, and the question being asked.

pub mod event;
pub mod feature_layout;
pub mod history;
mod options;
pub mod position;
pub mod question;
pub mod setup;
pub mod side;
