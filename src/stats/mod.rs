//! The statistics: the exact [`Tally`] of a matchup's games, and pure functions from tallies to confidence
//! intervals, verdicts and ratings. Nothing here plays a game or words a result. `results` and `study` call
//! these functions, and `docs/statistics.md` gives the formulas.
//!
//! A *score* is a win rate in which a shared win counts as its share, and a game without a winner is shared
//! among all players. An *edge* is a score minus its baseline, which is called *par*, and the *margin* is the
//! largest edge that still counts as balanced. A parameter `z` is the normal quantile that sets an interval's
//! confidence level.

mod cards;
pub mod choices;
pub mod experiments;
pub mod feel;
mod interval;
mod judgement;
mod luck;
pub mod mixes;
mod order;
mod ratings;
mod result_counts;
mod sides;
mod spread;
mod standings;
pub mod stopping;
mod tally;
#[cfg(test)]
mod tests;

pub use cards::costs;
pub use cards::deals::{Deals, HeldCard, PoolGames};
pub use cards::fit;
pub use cards::lift::{ByCopies, CardTally, Copies, mean_lift};
pub use cards::picks;
pub use cards::screening;
pub use cards::synergy;
pub use cards::worth;
pub use interval::{Interval, Sample, Z95, corrected_z, median};
pub use judgement::{Holds, Judgement};
pub use order::SortByFloat;
pub use ratings::{BeatenMix, Ratings, beaten_mix, rate_round_robin};
pub use result_counts::{GameResult, ResultCounts};
pub use sides::{MatchupOutcome, MatchupSide};
pub use spread::{ENSEMBLE_SIZE, ensemble_member_of};
pub use standings::{
    MatchupScore, Par, SideStanding, Verdict, VerdictThresholds, mean_score, standings, weighted_sum,
};
pub use tally::{Lengths, SideTally, TableTally, Tally, add_counts};
