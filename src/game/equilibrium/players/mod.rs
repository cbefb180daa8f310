//! What players see: the facts of a list, the senses of `expert`, and the words of `replay` and `play`.

mod abilities;
mod digest;
pub mod facts;
mod gain;
pub mod narration;
mod position;
mod senses;
mod shunned;
