//! `evenhand replay`.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use clap::{ArgGroup, Args};

use super::flags::{Overrides, Threads};
use super::{remark, say, status};
use crate::engine::{Engine, MatchupWork};
use crate::error::{Error, Result};
use crate::game::{Outcome, Seat};
use crate::output::replay::Replay;
use crate::results::{RUN, Run, open_finished};
use crate::scenario::{Matchup, Plugins, Scenario};
use crate::stats::Tally;
use crate::wording::{counted, suggestion, thousands};

#[derive(Args)]
#[command(group(ArgGroup::new("which").required(true).args(["game", "lost_by", "longest", "drawn"])))]
pub struct Arguments {
    /// A scenario, as for `run`, or a result folder
    source: String,
    /// The matchup's number in matchups.csv [default: 1, or the first that has such a game]
    #[arg(long, value_name = "K")]
    matchup: Option<usize>,
    /// The game's number, counted from 0
    #[arg(long, value_name = "N")]
    game: Option<u64>,
    /// The first game that this side lost
    #[arg(long, value_name = "SIDE", allow_hyphen_values = true)]
    lost_by: Option<String>,
    /// The longest game
    #[arg(long)]
    longest: bool,
    /// The first game that was a draw
    #[arg(long)]
    drawn: bool,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
}

/// A matchup in which the game may be.
struct Candidate {
    number: usize,
    matchup: Matchup,
    games: Range<u64>,
    /// Where the games have been counted.
    tally: Option<Tally>,
}

pub fn replay(arguments: &Arguments, plugins: &Plugins) -> Result<u8> {
    let (scenario, run) = arguments.load(plugins)?;
    let outline = &scenario.outline;
    let mut candidates: Vec<Candidate> = outline
        .matchups()
        .zip(1..)
        .map(|(matchup, number)| {
            let counted = run.as_ref().map(|run| (run.games().start, run.tallies[number - 1].clone()));
            let games =
                counted.as_ref().map_or(0..outline.games, |(first, tally)| *first..first + tally.games);
            Candidate { number, matchup, games, tally: counted.map(|(_, tally)| tally) }
        })
        .collect();
    if let Some(wanted) = arguments.matchup {
        let count = candidates.len();
        candidates.retain(|candidate| candidate.number == wanted);
        if candidates.is_empty() {
            return Err(Error::new(format!("there is no matchup {wanted}"))
                .help(format!("choose one from 1 to {count}")));
        }
    }
    let (candidate, game) = match arguments.game {
        Some(game) => numbered(&candidates[0], game)?,
        None => arguments.search(&scenario, &mut candidates)?,
    };
    let transcript = scenario.ready(candidate.matchup).tell(game);
    let replay =
        Replay { outline, matchup: candidate.matchup, matchup_number: candidate.number, game, transcript };
    say(if arguments.json { replay.json() } else { replay.text() }).map(|()| status::DONE)
}

fn numbered(candidate: &Candidate, game: u64) -> Result<(&Candidate, u64)> {
    let Range { start, end } = candidate.games;
    if !candidate.games.contains(&game) {
        return Err(Error::new(format!("matchup {} has no game {}", candidate.number, thousands(game)))
            .help(format!("it has {}, numbered from {start}", counted(end - start, "game"))));
    }
    Ok((candidate, game))
}

impl Arguments {
    fn load(&self, plugins: &Plugins) -> Result<(Scenario, Option<Run>)> {
        let folder = Path::new(&self.source);
        if !folder.join(RUN).exists() {
            return Ok((self.overrides.load(&self.source, plugins)?.scenario, None));
        }
        if self.overrides != Overrides::default() {
            return Err(Error::new(
                "a result folder is replayed as it was run, so it takes no flags that change the scenario",
            )
            .help("drop them, or name the scenario in place of the folder"));
        }
        let run = open_finished(folder)?;
        if run.program_version != env!("CARGO_PKG_VERSION") {
            remark(format_args!(
                "note: version {} counted these games, and this one may play them otherwise",
                run.program_version
            ));
        }
        Ok((run.scenario(&folder.join(RUN), plugins)?, Some(run)))
    }

    fn search<'a>(
        &self,
        scenario: &Scenario,
        candidates: &'a mut [Candidate],
    ) -> Result<(&'a Candidate, u64)> {
        let (outline, engine) = (&scenario.outline, self.threads.engine()?);
        let names = |candidate: &Candidate| outline.names(candidate.matchup);
        if let Some(side) = self
            .lost_by
            .as_deref()
            .filter(|side| !candidates.iter().any(|candidate| names(candidate).contains(side)))
        {
            let known: indexmap::IndexSet<&str> = candidates.iter().flat_map(names).collect();
            return Err(Error::new(format!("`{side}` is not a side here")).help(suggestion(side, known)));
        }
        if self.longest || outline.precision.is_some() {
            count(scenario, candidates, &engine);
        }
        let longest =
            candidates.iter().filter_map(|candidate| candidate.tally.as_ref()?.lengths.percentile(100)).max();
        for candidate in candidates.iter() {
            let is_wanted = |outcome: Outcome, length: u32| match self.lost_by.as_deref() {
                Some(side) => {
                    outcome.winner().map(Seat::other).is_some_and(|loser| names(candidate)[loser] == side)
                }
                None if self.drawn => outcome == Outcome::Draw,
                None => Some(length) == longest,
            };
            let may_have_one = match &candidate.tally {
                Some(tally) => tally.lengths.0.iter().any(|(length, counts)| {
                    Outcome::ALL
                        .iter()
                        .any(|&outcome| counts[outcome as usize] > 0 && is_wanted(outcome, *length))
                }),
                None => Outcome::ALL.iter().any(|&outcome| is_wanted(outcome, 0)),
            };
            let games = if may_have_one { candidate.games.clone() } else { 0..0 };
            let found = engine.record(&scenario.ready(candidate.matchup), games, |records| {
                let found = records.iter().find(|record| is_wanted(record.outcome, record.length));
                found.map_or(ControlFlow::Continue(()), |record| ControlFlow::Break(record.game))
            });
            if let ControlFlow::Break(game) = found {
                return Ok((candidate, game));
            }
        }
        let cause = self
            .lost_by
            .as_ref()
            .map_or("there is no such game here".into(), |side| format!("{side} lost no game here"));
        Err(Error::new(cause).help("try another matchup, or --game 0"))
    }
}

/// Plays the matchups that have no tally yet, as `run` would.
fn count(scenario: &Scenario, candidates: &mut [Candidate], engine: &Engine) {
    let mut uncounted: Vec<&mut Candidate> =
        candidates.iter_mut().filter(|candidate| candidate.tally.is_none()).collect();
    let jobs = uncounted
        .iter()
        .map(|it| MatchupWork {
            ready: scenario.ready(it.matchup),
            games: it.games.clone(),
            done: Tally::default(),
        })
        .collect();
    for (candidate, tally) in
        uncounted.iter_mut().zip(engine.play_through(jobs, scenario.outline.precision, |_| {}))
    {
        (candidate.games, candidate.tally) = (0..tally.games, Some(tally));
    }
}
