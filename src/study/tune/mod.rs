//! Looks for the change that makes one side fair, or strongest. It knows neither game's rules.
//!
//! Variants are tried cost by cost. Within a cost, successive halving picks a few finalists, and only their
//! figures from a last run on another seed are trusted.

mod judge;
mod variants;

use crate::engine::{Engine, Progress};
use crate::error::Result;
use crate::scenario::{Aim, Scenario};
use crate::wording;
use judge::Judge;
pub use judge::{Figures, Finding};
use variants::Variants;

const FIRST_GAMES: u64 = 500;
const FINALISTS: usize = 5;

pub struct Try {
    /// Empty for the side unchanged.
    pub change: String,
    pub cost: f64,
    pub figures: Figures,
    /// The figures are from the last run.
    pub is_confirmed: bool,
}

pub struct Tuned {
    pub side: String,
    /// The first is the side unchanged.
    pub tries: Vec<Try>,
    /// Positions in `tries`, the best first.
    pub best: Vec<usize>,
    /// No variant was left out, up to the dearest cost that was tried.
    pub was_exhaustive: bool,
    pub last_seed: u64,
}

impl Tuned {
    pub fn winner(&self) -> &Try {
        &self.tries[self.best[0]]
    }

    pub fn succeeded(&self) -> bool {
        self.winner().figures.finding == Finding::Passes
    }
}

/// A search whose input has been checked.
pub struct Tuner<'a> {
    scenario: &'a Scenario,
    side: String,
    positions: Vec<usize>,
    variants: Variants<'a>,
}

impl<'a> Tuner<'a> {
    pub fn new(scenario: &'a Scenario) -> Result<Self> {
        let (side, positions) = find_side(scenario)?;
        Ok(Self { scenario, side, variants: Variants::new(scenario, &positions)?, positions })
    }

    /// `watch` is told what is being played, and how far it has come.
    pub fn run(self, engine: &Engine, watch: &mut dyn FnMut(&str, &Progress)) -> Result<Tuned> {
        let Self { scenario, side, positions, mut variants } = self;
        let mut judge = Judge::new(scenario, positions, engine, watch);
        let seeks_fair = scenario.tuning.aim == Aim::Fair;
        let mut tries: Vec<Try> = Vec::new();
        let mut finalists = Vec::new();
        while let Some((cost, changes)) = variants.next_cost(&|variant| tries[variant].figures.distance) {
            let first = tries.len();
            tries.extend(changes.into_iter().map(|change| Try {
                change,
                cost,
                figures: Figures::default(),
                is_confirmed: false,
            }));
            let pool = (first..tries.len()).collect();
            let survivors = halve(&mut judge, &mut tries, pool, FIRST_GAMES, &format!("cost {cost}"))?;
            if seeks_fair {
                judge.confirm(&mut tries, &survivors)?;
            }
            finalists.extend(&survivors);
            if seeks_fair && survivors.iter().any(|&variant| tries[variant].figures.passes_with_room) {
                break;
            }
        }
        if !seeks_fair {
            finalists = halve(&mut judge, &mut tries, finalists, 16 * FIRST_GAMES, "the best of each cost")?;
            let with_the_start: Vec<usize> =
                finalists.iter().copied().filter(|&variant| variant != 0).chain([0]).collect();
            judge.confirm(&mut tries, &with_the_start)?;
            finalists = with_the_start;
        }
        let rank = |variant: usize| {
            let Try { cost, figures, .. } = &tries[variant];
            let passes = figures.finding == Finding::Passes;
            (
                !figures.passes_with_room,
                !passes,
                if seeks_fair && passes { *cost } else { 0.0 },
                figures.distance,
            )
        };
        finalists.sort_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        finalists.truncate(FINALISTS);
        Ok(Tuned {
            side,
            tries,
            best: finalists,
            was_exhaustive: !variants.left_some_out,
            last_seed: judge.last_seed(),
        })
    }
}

/// Keeps the better half and doubles the games, until only the finalists are left.
fn halve(
    judge: &mut Judge,
    tries: &mut [Try],
    mut pool: Vec<usize>,
    mut games: u64,
    stage: &str,
) -> Result<Vec<usize>> {
    loop {
        judge.screen(
            tries,
            &pool,
            games,
            &format!("{stage}: {}", wording::counted(pool.len(), "variant")),
        )?;
        pool.sort_by(|&a, &b| tries[a].figures.distance.total_cmp(&tries[b].figures.distance));
        let is_last_round = pool.len() <= 2 * FINALISTS || games >= judge.most_games();
        pool.truncate(if is_last_round { FINALISTS } else { pool.len().div_ceil(2) });
        if is_last_round {
            return Ok(pool);
        }
        games *= 2;
    }
}

/// The tuned side's name, and its position at each sweep point.
fn find_side(scenario: &Scenario) -> Result<(String, Vec<usize>)> {
    let tuning = &scenario.tuning;
    let named = tuning.side.as_ref().ok_or_else(|| {
        tuning
            .at
            .error("`tune` needs to know which side may change")
            .help("add side = \"NAME\" under [tune], or give --set tune.side=NAME")
    })?;
    let name = named.name("side")?;
    let positions = scenario.outline.points.iter().map(|point| match point.side_named(&name) {
        None => Err(named
            .at
            .error(format!("`{name}` is not a side"))
            .help(wording::suggestion(&name, point.sides.iter().map(|side| side.name.as_str())))),
        side if side == point.against => Err(named
            .at
            .error(format!("`{name}` is the `against` side, which gets no verdict"))
            .help("tune another side, or change `against`")),
        Some(side) => Ok(side),
    });
    let positions = positions.collect::<Result<_>>()?;
    Ok((name, positions))
}
