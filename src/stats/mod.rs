//! The exact [`Tally`], and pure functions from it to intervals, verdicts and ratings.
//! `docs/statistics.md` gives the formulas.

pub mod costs;
mod deals;
pub mod feel;
mod holding;
mod interval;
mod lift;
mod luck;
pub mod picks;
mod ratings;
pub mod screening;
mod spread;
mod standings;
pub mod stopping;
pub mod synergy;
mod tally;
#[cfg(test)]
mod tests;
pub mod worth;

pub use deals::{Deals, Games, Held, PoolGames};
pub use holding::{Holds, Judgement};
pub use interval::{Interval, Sample, Z95, corrected_z, median};
pub use lift::{ByCopies, CardTally, Copies, mean_lift};
pub use ratings::{BeatenMix, Ratings, beaten_mix, rate};
pub use spread::{PLAYERS, player_of};
pub use standings::{Judging, MatchupScore, Par, SideStanding, Verdict, mean_score, standings};
pub use tally::{Lengths, SideTally, Tally};
