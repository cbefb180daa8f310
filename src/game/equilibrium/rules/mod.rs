//! The rules of a turn, from the deal to the win. Start with `turn.rs`.

pub mod actions;
pub mod auras;
pub mod features;
mod forced;
pub mod holding;
pub mod outlook;
mod overflow;
pub mod plays;
mod rolls;
pub mod setup;
pub mod state;
pub mod supply;
mod turn;
pub mod waiting;
mod windows;
