//! What the cards of a set are worth, alone, in pairs and as teams.

pub mod costs;
pub mod deals;
pub mod fit;
pub mod lift;
pub mod picks;
pub mod screening;
pub mod synergy;
pub mod worth;
