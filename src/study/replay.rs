//! The workflow of `evenhand replay`: finds one of the games that `run` counts, and narrates it.
//!
//! No game is stored. Each is fixed by its matchup and number, so a search plays the games again until one
//! fits.

use std::ops::{ControlFlow, Range};

use indexmap::IndexSet;

use super::{Bound, Runner, Stop};
use crate::engine::MatchupWork;
use crate::error::{Error, Result};
use crate::playing::Transcript;
use crate::results::Run;
use crate::scenario::{Matchup, RunSpec, Scenario};
use crate::stats::{MatchupOutcome, MatchupSide, Tally};
use crate::wording::{counted, suggestion, thousands};

/// Which game to replay.
#[derive(Clone, Copy, PartialEq)]
pub enum WantedGame<'a> {
    Numbered(u64),
    /// The first game that the side with this name loses.
    LostBy(&'a str),
    Longest,
    Drawn,
}

/// A narrated game, and where in the scenario it comes from.
pub struct Replay<'a> {
    pub spec: &'a RunSpec,
    pub matchup: Matchup,
    /// The matchup's position in the scenario, counted from 1.
    pub matchup_number: usize,
    pub game: u64,
    pub transcript: Transcript,
}

/// A matchup in which the wanted game may be.
struct Candidate {
    /// The matchup's position in the scenario, counted from 1.
    number: usize,
    matchup: Matchup,
    /// The numbers of the matchup's games.
    games: Range<u64>,
    /// The matchup's counts, or `None` if its games have not been played yet.
    tally: Option<Tally>,
}

/// Narrates the first game that fits `wanted`, in the matchup `matchup_number` or else in any. `run` is a
/// stored run of the scenario, if there is one, whose tallies save counting the games again.
pub fn replay<'a>(
    scenario: &'a Scenario,
    run: Option<&Run>,
    matchup_number: Option<usize>,
    wanted: WantedGame,
    runner: &mut Runner,
) -> Result<Replay<'a>, Stop> {
    let spec = &scenario.spec;
    let mut candidates = candidates(spec, run, matchup_number)?;
    let (position, game) = match wanted {
        WantedGame::Numbered(game) => (0, check_game_number(&candidates[0], game)?),
        _ => search(scenario, &mut candidates, wanted, runner)?,
    };
    let Candidate { number, matchup, .. } = candidates[position];
    let transcript = runner.narrate(&scenario.ready_matchup(matchup), game)?;
    Ok(Replay { spec, matchup, matchup_number: number, game, transcript })
}

/// Checks that a matchup number from the user, which counts from 1, is in the scenario.
pub(super) fn check_matchup_number(spec: &RunSpec, number: Option<usize>) -> Result<()> {
    let count = spec.matchups().count();
    if let Some(number) = number.filter(|number| !(1..=count).contains(number)) {
        return Err(
            Error::new(format!("there is no matchup {number}")).help(format!("choose one from 1 to {count}"))
        );
    }
    Ok(())
}

/// The matchups to look in: the one with the number `only`, or else all.
fn candidates(spec: &RunSpec, run: Option<&Run>, only: Option<usize>) -> Result<Vec<Candidate>> {
    check_matchup_number(spec, only)?;
    let numbered = spec.matchups().zip(1..).filter(|(_, number)| only.is_none_or(|only| only == *number));
    let candidates = numbered.map(|(matchup, number)| match run {
        Some(run) => {
            let (first, tally) = (run.games().start, run.tallies[number - 1].clone());
            Candidate { number, matchup, games: first..first + tally.games, tally: Some(tally) }
        }
        None => Candidate { number, matchup, games: 0..spec.games, tally: None },
    });
    Ok(candidates.collect())
}

/// Returns `game`, or an error if the matchup has no game with that number.
fn check_game_number(candidate: &Candidate, game: u64) -> Result<u64> {
    let Range { start, end } = candidate.games;
    if !candidate.games.contains(&game) {
        return Err(Error::new(format!("matchup {} has no game {}", candidate.number, thousands(game)))
            .help(format!("it has {}, numbered from {start}", counted(end - start, "game"))));
    }
    Ok(game)
}

/// Plays the candidates' games until one fits. Returns the index of its candidate, and the game's number.
fn search(
    scenario: &Scenario,
    candidates: &mut [Candidate],
    wanted: WantedGame,
    runner: &mut Runner,
) -> Result<(usize, u64), Stop> {
    let spec = &scenario.spec;
    if let WantedGame::LostBy(side) = wanted {
        let known: IndexSet<&str> =
            candidates.iter().flat_map(|candidate| spec.names(candidate.matchup)).collect();
        if !known.contains(side) {
            return Err(Error::new(format!("`{side}` is not a side here"))
                .help(suggestion(side, known))
                .into());
        }
    }
    // The longest length, and the number of games that a precision target calls for, are known only from
    // tallies.
    if wanted == WantedGame::Longest || spec.precision.is_some() {
        tally_candidates(scenario, candidates, runner)?;
    }
    let longest =
        candidates.iter().filter_map(|candidate| candidate.tally.as_ref()?.lengths.percentile(100)).max();
    let is_wanted = |candidate: &Candidate, outcome: MatchupOutcome, length: u32| match wanted {
        WantedGame::LostBy(side) => outcome
            .winner()
            .map(MatchupSide::other)
            .is_some_and(|loser| spec.names(candidate.matchup)[loser] == side),
        WantedGame::Drawn => outcome == MatchupOutcome::Draw,
        _ => Some(length) == longest,
    };
    // A tally can rule a matchup out without playing it.
    let may_have_one = |candidate: &Candidate| {
        MatchupOutcome::ALL.into_iter().any(|outcome| match &candidate.tally {
            Some(tally) => tally.lengths.0.iter().any(|(length, counts)| {
                counts[outcome as usize] > 0 && is_wanted(candidate, outcome, *length)
            }),
            None => is_wanted(candidate, outcome, 0),
        })
    };
    let work: Vec<_> = candidates
        .iter()
        .map(|candidate| {
            (
                scenario.ready_matchup(candidate.matchup),
                if may_have_one(candidate) { candidate.games.clone() } else { 0..0 },
            )
        })
        .collect();
    runner.begin_job(0, Bound::AtMost);
    let found = runner.record("looking for the game", &work, |position, records| {
        let found = records
            .iter()
            .find(|record| is_wanted(&candidates[position], record.ending.outcome, record.ending.length));
        found.map_or(ControlFlow::Continue(()), |record| ControlFlow::Break((position, record.game)))
    })?;
    let cause = match wanted {
        WantedGame::LostBy(side) => format!("{side} lost no game here"),
        _ => "there is no such game here".into(),
    };
    Ok(found.ok_or_else(|| Error::new(cause).help("try another matchup, or --game 0"))?)
}

/// Plays the matchups that have no tally yet, as `run` would.
fn tally_candidates(
    scenario: &Scenario,
    candidates: &mut [Candidate],
    runner: &mut Runner,
) -> Result<(), Stop> {
    let uncounted: Vec<&mut Candidate> =
        candidates.iter_mut().filter(|candidate| candidate.tally.is_none()).collect();
    let work = uncounted.iter().map(|candidate| {
        MatchupWork::new(scenario.ready_matchup(candidate.matchup), candidate.games.clone())
    });
    let precision = scenario.spec.precision;
    runner.begin_job(0, if precision.is_some() { Bound::AtMost } else { Bound::About });
    let tallies = runner.play("counting the games", work.collect(), precision)?;
    for (candidate, tally) in uncounted.into_iter().zip(tallies) {
        candidate.games = 0..tally.games;
        candidate.tally = Some(tally);
    }
    Ok(())
}
