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
use crate::scenario::{Matchup, Outline, Scenario};
use crate::stats::{MatchupOutcome, MatchupSide, Tally};
use crate::wording::{counted, suggestion, thousands};

/// Which game to replay.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted<'a> {
    Numbered(u64),
    /// The first game that the side with this name loses.
    LostBy(&'a str),
    Longest,
    Drawn,
}

/// A narrated game, and where in the scenario it comes from.
pub struct Replay<'a> {
    pub outline: &'a Outline,
    pub matchup: Matchup,
    /// The matchup's position in the scenario, counted from 1.
    pub matchup_number: usize,
    pub game: u64,
    pub transcript: Transcript,
}

/// A matchup in which the wanted game may be.
struct PossibleMatchup {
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
    wanted: Wanted,
    runner: &mut Runner,
) -> Result<Replay<'a>, Stop> {
    let outline = &scenario.outline;
    let mut candidates = candidates(outline, run, matchup_number)?;
    let (position, game) = match wanted {
        Wanted::Numbered(game) => (0, numbered(&candidates[0], game)?),
        _ => search(scenario, &mut candidates, wanted, runner)?,
    };
    let PossibleMatchup { number, matchup, .. } = candidates[position];
    let transcript = runner.tell(&scenario.ready(matchup), game)?;
    Ok(Replay { outline, matchup, matchup_number: number, game, transcript })
}

/// Checks that a matchup number from the user, which counts from 1, is in the scenario.
pub(super) fn check_matchup_number(outline: &Outline, number: Option<usize>) -> Result<()> {
    let count = outline.matchups().count();
    if let Some(number) = number.filter(|number| !(1..=count).contains(number)) {
        return Err(
            Error::new(format!("there is no matchup {number}")).help(format!("choose one from 1 to {count}"))
        );
    }
    Ok(())
}

/// The matchups to look in: the one with the number `only`, or else all.
fn candidates(outline: &Outline, run: Option<&Run>, only: Option<usize>) -> Result<Vec<PossibleMatchup>> {
    check_matchup_number(outline, only)?;
    let numbered = outline.matchups().zip(1..).filter(|(_, number)| only.is_none_or(|only| only == *number));
    let candidates = numbered.map(|(matchup, number)| match run {
        Some(run) => {
            let (first, tally) = (run.games().start, run.tallies[number - 1].clone());
            PossibleMatchup { number, matchup, games: first..first + tally.games, tally: Some(tally) }
        }
        None => PossibleMatchup { number, matchup, games: 0..outline.games, tally: None },
    });
    Ok(candidates.collect())
}

/// Returns `game`, or an error if the matchup has no game with that number.
fn numbered(candidate: &PossibleMatchup, game: u64) -> Result<u64> {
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
    candidates: &mut [PossibleMatchup],
    wanted: Wanted,
    runner: &mut Runner,
) -> Result<(usize, u64), Stop> {
    let outline = &scenario.outline;
    if let Wanted::LostBy(side) = wanted {
        let known: IndexSet<&str> =
            candidates.iter().flat_map(|candidate| outline.names(candidate.matchup)).collect();
        if !known.contains(side) {
            return Err(Error::new(format!("`{side}` is not a side here"))
                .help(suggestion(side, known))
                .into());
        }
    }
    // The longest length, and the number of games that a precision target calls for, are known only from
    // tallies.
    if wanted == Wanted::Longest || outline.precision.is_some() {
        count(scenario, candidates, runner)?;
    }
    let longest =
        candidates.iter().filter_map(|candidate| candidate.tally.as_ref()?.lengths.percentile(100)).max();
    let is_wanted = |candidate: &PossibleMatchup, outcome: MatchupOutcome, length: u32| match wanted {
        Wanted::LostBy(side) => outcome
            .winner()
            .map(MatchupSide::other)
            .is_some_and(|loser| outline.names(candidate.matchup)[loser] == side),
        Wanted::Drawn => outcome == MatchupOutcome::Draw,
        _ => Some(length) == longest,
    };
    // A tally can rule a matchup out without playing it.
    let may_have_one = |candidate: &PossibleMatchup| {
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
                scenario.ready(candidate.matchup),
                if may_have_one(candidate) { candidate.games.clone() } else { 0..0 },
            )
        })
        .collect();
    runner.begin_job(0, Bound::AtMost, None);
    let found = runner.record("looking for the game", &work, |position, records| {
        let found =
            records.iter().find(|record| is_wanted(&candidates[position], record.outcome, record.length));
        found.map_or(ControlFlow::Continue(()), |record| ControlFlow::Break((position, record.game)))
    })?;
    let cause = match wanted {
        Wanted::LostBy(side) => format!("{side} lost no game here"),
        _ => "there is no such game here".into(),
    };
    Ok(found.ok_or_else(|| Error::new(cause).help("try another matchup, or --game 0"))?)
}

/// Plays the matchups that have no tally yet, as `run` would.
fn count(scenario: &Scenario, candidates: &mut [PossibleMatchup], runner: &mut Runner) -> Result<(), Stop> {
    let uncounted: Vec<&mut PossibleMatchup> =
        candidates.iter_mut().filter(|candidate| candidate.tally.is_none()).collect();
    let work = uncounted
        .iter()
        .map(|candidate| MatchupWork::new(scenario.ready(candidate.matchup), candidate.games.clone()));
    let precision = scenario.outline.precision;
    runner.begin_job(0, if precision.is_some() { Bound::AtMost } else { Bound::About }, None);
    let tallies = runner.play("counting the games", work.collect(), precision)?;
    for (candidate, tally) in uncounted.into_iter().zip(tallies) {
        candidate.games = 0..tally.games;
        candidate.tally = Some(tally);
    }
    Ok(())
}
