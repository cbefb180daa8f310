//! What players can see of an Equilibrium game, and how they weigh it. The rules do not depend on this
//! module.
//!
//! Priority lists read `facts`, of which `gain` is the costly one. Learned agents get `features` and
//! `masked_moves`. `replay` and `play` show people the text from `narration` and `position`. `abilities`
//! connects these parts to the traits that the rest of the program calls.

mod abilities;
mod digest;
pub mod facts;
mod features;
mod gain;
mod masked_moves;
pub mod narration;
mod position;
