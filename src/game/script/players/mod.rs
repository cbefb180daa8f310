//! What players are given of a script's game: facts for priority lists, features for learned players, and
//! narration for people.

pub mod facts;
mod features;
pub mod narration;
