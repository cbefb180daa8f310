//! The results of a [`Study`](crate::Study) as plain values. These public types are copied out of the
//! internal [`Results`], so that the internals can change without breaking the library's users.

use indexmap::IndexSet;

use super::Error;
use crate::error;
use crate::output::run::headline::Headline;
use crate::output::run::notes::notes;
use crate::output::{headline_without_verdicts, skill_warning};
use crate::results::Results;
use crate::stats::{Interval, MatchupOutcome, MatchupSide, Verdict};
use crate::wording::{counted, suggestion};

/// What a [`Study`](crate::Study) found.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    answer: String,
    notes: Vec<String>,
    standings: Vec<Standing>,
    seats: Vec<SeatStanding>,
    matchups: Vec<Matchup>,
}

/// How one side fared at one sweep point: a row of `standings.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The side's name.
    pub side: String,
    /// Each swept key's path, with its value here. Empty without a sweep.
    pub point: Vec<(String, String)>,
    /// The number of games that the side played, over all of its matchups.
    pub games: u64,
    /// The side's win rate from 0 to 1. Winners share a win equally, and everyone shares a game without a winner.
    /// In a cooperative game, it is the share of the games that the team won.
    pub score: Interval,
    /// The baseline win rate that the side is compared with.
    pub par: f64,
    /// The side's win rate minus the baseline. The intervals of all of a study's edges hold simultaneously.
    pub edge: Interval,
    /// Whether the side is balanced, judged by its edge and the tolerance in the scenario's `margin`.
    pub verdict: Verdict,
}

/// How one place in turn order fared at one sweep point, whichever side had it: a row of `seats.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeatStanding {
    /// The place in turn order. Seat 1 goes first.
    pub seat: usize,
    /// Each swept key's path, with its value here. Empty without a sweep.
    pub point: Vec<(String, String)>,
    /// The number of games, over all matchups.
    pub games: u64,
    /// The seat's win rate from 0 to 1, as in [`Standing::score`].
    pub score: Interval,
    /// An equal share of the wins.
    pub par: f64,
    /// Whether the seat is fair, judged by the tolerance in the scenario's `margin`.
    pub verdict: Verdict,
}

/// The games between two sides at one sweep point: a row of `matchups.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Matchup {
    /// The two sides' names. The second is `field` where the other players are drawn from the other sides, and
    /// `game` in a cooperative game.
    pub sides: [String; 2],
    /// Each swept key's path, with its value here. Empty without a sweep.
    pub point: Vec<(String, String)>,
    /// The games that were played.
    pub games: u64,
    /// The number of games that each side won. With more than two players, these are the games that the first
    /// side won, alone or with others, and those that were won without it.
    pub wins: [u64; 2],
    /// The number of games that ended in a draw. Any remaining games reached the limit on a game's length.
    pub draws: u64,
    /// The first side's win rate from 0 to 1, as in [`Standing::score`].
    pub score: Interval,
}

impl Findings {
    pub(super) fn new(results: &Results) -> Self {
        let spec = results.spec();
        let swept =
            |point: usize| spec.axes.iter().cloned().zip(spec.points[point].values.iter().cloned()).collect();
        let standings = results.standings().map(|(point, name, standing)| Standing {
            side: name.to_owned(),
            point: swept(point),
            games: standing.games,
            score: standing.score,
            par: standing.par,
            edge: standing.edge,
            verdict: standing.verdict,
        });
        let matchups = results.tallies().filter_map(|(matchup, tally)| {
            Some(Matchup {
                sides: spec.names(matchup).map(str::to_owned),
                point: swept(matchup.point),
                games: tally.games,
                wins: MatchupSide::BOTH.map(|matchup_side| tally.wins(matchup_side)),
                draws: tally.count(MatchupOutcome::Draw),
                score: results.score(tally, MatchupSide::A)?,
            })
        });
        let seats = results.seat_standings().map(|(point, standing)| SeatStanding {
            seat: standing.side + 1,
            point: swept(point),
            games: standing.games,
            score: standing.score,
            par: standing.par,
            verdict: standing.verdict,
        });
        let notes_on_play = notes(results, None).into_iter().map(|note| note.text);
        Self {
            answer: headline_without_verdicts(spec).unwrap_or_else(|| Headline::of_the_run(results).headline),
            notes: skill_warning(spec)
                .into_iter()
                .chain(results.run.notes.iter().cloned())
                .chain(notes_on_play)
                .collect(),
            standings: standings.collect(),
            seats: seats.collect(),
            matchups: matchups.collect(),
        }
    }

    /// The summary's headline, for people to read. Its wording may change.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// What to know before trusting the answer, such as input that was skipped or games without a winner.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every side at every sweep point, except the `against` side, which gets no verdict.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// Every place in turn order at every sweep point. A cooperative game has none.
    pub fn seats(&self) -> &[SeatStanding] {
        &self.seats
    }

    /// Every matchup that was played, in the order of the matchups' numbers.
    pub fn matchups(&self) -> &[Matchup] {
        &self.matchups
    }

    /// The standing of the side with this name. It is an error if a sweep gives it several, since no one of
    /// them is the answer: pin the sweep with [`Study::set`](crate::Study::set), or read [`Self::standings`].
    pub fn side(&self, name: &str) -> Result<&Standing, Error> {
        let found: Vec<&Standing> = self.standings.iter().filter(|standing| standing.side == name).collect();
        let error = match found.as_slice() {
            [only] => return Ok(only),
            [] => {
                let known: IndexSet<&str> =
                    self.standings.iter().map(|standing| standing.side.as_str()).collect();
                error::Error::new(format!("no side named `{name}` has a verdict"))
                    .help(suggestion(name, known))
            }
            several => {
                let points = counted(several.len(), "setting");
                error::Error::new(format!("`{name}` has a standing at each of {points}"))
                    .help("pin the swept keys with `set`, or go through `standings`")
            }
        };
        Err(error.into())
    }
}
