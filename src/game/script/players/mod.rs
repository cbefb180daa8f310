//! What players are given of a script's game: facts, senses and words.

pub mod facts;
pub mod narration;
pub mod senses;
