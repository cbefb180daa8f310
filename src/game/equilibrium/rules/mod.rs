//! Equilibrium's rules, from the deal to the win. `setup.rs` holds what is fixed for a matchup, and
//! `state.rs` what changes during a game. Start reading at `turn.rs`, whose loop calls all the rest.

pub mod actions;
pub mod auras;
pub mod effective_board;
mod forced;
pub mod holding;
pub mod mechanics;
mod overflow;
pub mod plays;
mod rolls;
pub mod setup;
pub mod state;
pub mod supply;
mod turn;
pub mod waiting;
mod windows;
