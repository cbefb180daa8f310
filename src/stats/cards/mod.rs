//! Statistics on the cards of a set: what each card adds to a side's score, which pairs are combos, which
//! teams look best, and what each card should cost. Most of them serve `rate`, by way of `results::rated`.

pub mod costs;
pub mod deals;
pub mod fit;
pub mod lift;
pub mod picks;
pub mod screening;
pub mod synergy;
pub mod worth;
