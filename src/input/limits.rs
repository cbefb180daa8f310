//! The largest input that is accepted. `docs/batch-jobs.md` lists these for users.

use crate::error::{Error, Result};
use crate::wording::thousands;

pub const MIB: u64 = 1 << 20;
pub const TOML_BYTES: u64 = 16 * MIB;
pub const SHEET_BYTES: u64 = 64 * MIB;
pub const INFLATED_BYTES: u64 = 256 * MIB;
pub const ROWS: u64 = 100_000;
pub const COLUMNS: u64 = 1_024;
pub const CELLS: u64 = 5_000_000;
pub const NAME_CHARS: u64 = 200;
pub const SIDES: u64 = 5_000;
pub const ROUND_ROBIN_SIDES: u64 = 300;
pub const SWEEP_POINTS: u64 = 10_000;
pub const MATCHUPS: u64 = 50_000;
pub const GAMES: u64 = 1_000_000_000_000;
pub const LENGTH: i64 = 100_000;
pub const LINE_CHARS: u64 = 4_096;
pub const LINES: u64 = 1_000;
pub const NESTING: u64 = 64;
pub const LITERAL: i64 = 1_000_000_000;
pub const STAT: i64 = 100;
pub const MORALE: i64 = 1_000;
pub const TURNS: i64 = 1_000;
pub const COPIES: i64 = 1_000;
pub const CLAUSES: u64 = 12;
pub const USES: i64 = 1_000;
pub const DURATION: i64 = 100;
pub const HEALTH: i32 = 6;
pub const SHIELDS: i32 = 100;
/// For each side. Past it no input is refused, but further clauses are lost.
pub const WAITING_CLAUSES: usize = 16;
pub const HOUSE_RULES: usize = 16;
pub const DRAW_PILE: u64 = 2_000;
pub const PLAYOUTS: i64 = 1_000_000;
pub const PRACTICE: i64 = 100_000_000;
pub const LEARNERS: u64 = 100;
pub const TRIES: i64 = 100_000;
pub const TUNING_STEPS: u64 = 10_000;
pub const PURCHASES: u64 = 50;
/// In one pool. Past it no input is refused, but not every pair is counted.
pub const PAIRS: usize = 10_000;
pub const CARDS_TO_BUILD_FROM: u64 = 2_000;
pub const CARDS_IN_A_BUILD: u64 = 200;
pub const SCRIPT_FILE_BYTES: u64 = MIB;
pub const SCRIPT_NAMES: u64 = 64;
pub const SCRIPT_BYTES: u64 = 64 * MIB;
/// These three are for one turn.
pub const SCRIPT_STEPS: u64 = 50_000_000;
pub const SCRIPT_CALLS: u64 = 100_000;
pub const SCRIPT_SECONDS: u64 = 3;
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
