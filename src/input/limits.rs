//! The largest input that is accepted.
//!
//! Each reader checks its own limits, so that an oversized input gets an error at once and never exhausts
//! memory. `docs/batch-jobs.md` lists the limits for users.

use crate::error::{Error, Result};
use crate::wording::thousands;

pub const MIB: u64 = 1 << 20;
/// The size of a scenario or strategy file.
pub const TOML_BYTES: u64 = 16 * MIB;
pub const SHEET_BYTES: u64 = 64 * MIB;
/// The size of a workbook once it is unzipped.
pub const INFLATED_BYTES: u64 = 256 * MIB;
/// The rows under a sheet's header.
pub const ROWS: u64 = 100_000;
pub const COLUMNS: u64 = 1_024;
/// The filled cells of a sheet.
pub const CELLS: u64 = 5_000_000;
pub const NAME_CHARS: u64 = 200;
pub const SIDES: u64 = 5_000;
pub const ROUND_ROBIN_SIDES: u64 = 300;
pub const SWEEP_POINTS: u64 = 10_000;
pub const MATCHUPS: u64 = 50_000;
/// The games of one matchup.
pub const GAMES: u64 = 1_000_000_000_000;
/// The highest cap that a scenario may put on a game's rounds or turns.
pub const GAME_LENGTH: i64 = 100_000;
/// The characters in an effect, or in one line of a priority list.
pub const LINE_CHARS: u64 = 4_096;
/// The lines that a priority list has for one decision.
pub const LINES: u64 = 1_000;
/// The depth of an expression.
pub const NESTING: u64 = 64;
/// The magnitude of a number in an expression, or of a parameter.
pub const LITERAL: i64 = 1_000_000_000;
/// A card's attack, defense or rerolls, and the amount in an effect.
pub const STAT: i64 = 100;
pub const MORALE: i64 = 1_000;
/// The turns for which an Advantage stays in play.
pub const TURNS: i64 = 1_000;
/// The copies of one card.
pub const COPIES: i64 = 1_000;
/// The clauses in one effect.
pub const CLAUSES: u64 = 12;
/// The N of an effect that says "N times".
pub const USES: i64 = 1_000;
/// The turns for which one clause lasts.
pub const DURATION: i64 = 100;
/// The most wounds that it may take to fell a Combatant.
pub const HEALTH: i32 = 6;
pub const HOUSE_RULES: usize = 16;
/// The Advantages of a side that can draw cards.
pub const DRAW_PILE: u64 = 2_000;
/// The playouts that the `search` strategy may be given.
pub const PLAYOUTS: i64 = 1_000_000;
/// The training games of a learned strategy.
pub const TRAINING_GAMES: i64 = 100_000_000;
/// The separate training plans in one scenario.
pub const TRAINING_PLANS: u64 = 100;
/// The changes that one `tune` of a side may try.
pub const TRIES: i64 = 100_000;
pub const TUNING_STEPS: u64 = 10_000;
/// The purchases in one point-buy build.
pub const PURCHASES: u64 = 50;
/// The pairs of cards that are counted in one pool. No input is refused for this limit, but further pairs are
/// not counted.
pub const PAIRS: usize = 10_000;
/// The different cards in a pool that `meta` builds from.
pub const CARDS_TO_BUILD_FROM: u64 = 2_000;
pub const CARDS_IN_A_BUILD: u64 = 200;
pub const SCRIPT_FILE_BYTES: u64 = MIB;
/// The names in one of a script's declarations, such as its events.
pub const SCRIPT_NAMES: u64 = 64;
/// The memory of a script's Lua state.
pub const SCRIPT_BYTES: u64 = 64 * MIB;
/// The cards in one game of a script, with those that it creates.
pub const SCRIPT_CARDS: u64 = 10_000;
/// These three are for one turn.
pub const SCRIPT_STEPS: u64 = 50_000_000;
pub const SCRIPT_CALLS: u64 = 100_000;
pub const SCRIPT_SECONDS: u64 = 10;
pub const SHARDS: u64 = 10_000;
pub const THREADS: u64 = 1_024;

/// Refuses `count` of `what` where that is past `limit`.
pub fn check(count: impl TryInto<u128>, limit: u64, what: &str) -> Result<()> {
    let count = count.try_into().unwrap_or(u128::MAX);
    if count <= u128::from(limit) {
        return Ok(());
    }
    Err(Error::new(format!("{} {what}: the limit is {}", thousands(count), thousands(limit))))
}
