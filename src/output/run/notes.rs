//! The notes under the summary of `run`: what the designer should know before trusting the answer, each with
//! a command to try next. Each method of [`RunNotes`] checks for one problem, and returns `None` if it is
//! absent.

mod learned;
mod lopsided;
mod strategies;

use std::path::Path;

use super::pooled;
use crate::output::answer::Note;
use crate::output::format::{capitalised, command, path_argument, plus_minus, whole_percent};
use crate::results::{Results, Shard, text_assignment};
use crate::scenario::find_game;
use crate::stats::{MatchupOutcome, Par, Tally, Verdict, stopping};
use crate::wording::{counted, thousands};

/// The share of games, matchups or decisions from which something is worth a note.
const NOTABLE_SHARE: f64 = 0.05;
/// A score above this, or below 1 minus this, is too extreme to show the size of a difference.
const EXTREME_SCORE: f64 = 0.95;

/// All the notes that apply. `folder` is the result folder, or `None` for a page, which must not name its own
/// location.
pub fn notes(results: &Results, folder: Option<&Path>) -> Vec<Note> {
    let notes = RunNotes { results, folder };
    let fired = pooled::fired(results);
    let mut all: Vec<Note> = shard_note(results.run.shard).into_iter().chain(notes.cautions()).collect();
    all.extend(
        [
            notes.cards_left_out(),
            lopsided::lopsided_matchups(results).map(Note::new),
            notes.no_winner(),
            notes.holding(),
            notes.baseline_far_from_even(),
            notes.saturated(),
            notes.no_chance(),
            notes.needs_more_training().or_else(|| notes.imprecise()).or_else(|| notes.unclear()),
            notes.exploits(),
            notes.stalling(),
        ]
        .into_iter()
        .flatten(),
    );
    all.extend(
        [notes.idle_lines(&fired), notes.fell_through(&fired), notes.losing_strategy()].into_iter().flatten(),
    );
    all
}

pub fn no_winner(results: &Results, folder: Option<&Path>) -> Option<Note> {
    RunNotes { results, folder }.no_winner()
}

/// Whether most scores at this point, or par, are too near 0 or 1 for a difference to show.
pub fn is_saturated(results: &Results, point: usize) -> bool {
    let is_extreme = |score: f64| !(1.0 - EXTREME_SCORE..=EXTREME_SCORE).contains(&score);
    let standings = &results.points[point].standings;
    let has_chance = || results.run.tallies.iter().any(|tally| tally.with_chance > 0);
    let extremes = standings.iter().filter(|standing| is_extreme(standing.score.value)).count();
    (2 * extremes > standings.len() || standings.first().is_some_and(|standing| is_extreme(standing.par)))
        && has_chance()
}

pub fn shard_note(shard: Shard) -> Option<Note> {
    let text = "Once all are played, give their folders to `evenhand merge`.";
    (shard != Shard::WHOLE).then(|| Note::new(format!("This is only shard {shard} of the run. {text}")))
}

/// What every note needs: the results, and the folder that a suggested command may name.
struct RunNotes<'a> {
    results: &'a Results,
    folder: Option<&'a Path>,
}

impl RunNotes<'_> {
    /// A note that suggests running the same command with `arguments`.
    fn suggest_rerun(&self, text: String, arguments: Option<Vec<String>>) -> Note {
        Note::with_suggestion(
            text,
            arguments.map(|arguments| command(self.results.run.command_name(), &arguments)),
        )
    }

    /// A note that suggests running again with `--set assignment`.
    fn suggest_set(&self, text: String, assignment: &str) -> Note {
        self.suggest_rerun(text, self.results.run.with_set(assignment))
    }

    /// A note that suggests `evenhand replay` with `flags`.
    fn suggest_replay(&self, text: String, flags: &[&str]) -> Note {
        let run = &self.results.run;
        // Given a sheet, `replay` would narrate the games of `run`, so a rating can be replayed only from its
        // folder.
        let source = self
            .folder
            .map(|folder| vec![path_argument(folder)])
            .or(run.rating.is_none().then(|| run.command.clone()));
        let flags = flags.iter().map(|flag| flag.to_string());
        Note::with_suggestion(
            text,
            source.map(|source| command("replay", &source.into_iter().chain(flags).collect::<Vec<_>>())),
        )
    }

    /// A phrase such as ` in 3 of 12 matchups`. Empty if there is only one matchup.
    fn in_matchups(&self, count: usize) -> String {
        match self.results.matchups.len() {
            1 => String::new(),
            all => format!(" in {} of {}", thousands(count), counted(all, "matchup")),
        }
    }

    fn cautions(&self) -> Vec<Note> {
        let spec = self.results.spec();
        let mut notes: Vec<Note> = spec
            .cautions
            .iter()
            .map(|caution| self.suggest_set(caution.text.clone(), &caution.remedy))
            .collect();
        let more = spec.caution_count.saturating_sub(notes.len());
        if let Some(last) = notes.last_mut().filter(|_| more > 0) {
            last.text += &format!(" The like holds in {}.", counted(more, "more case"));
        }
        notes
    }

    /// The game's note for a card sheet that was run with none of its cards dealt or played.
    fn cards_left_out(&self) -> Option<Note> {
        let run = &self.results.run;
        let is_a_sheet = run.command.first().is_some_and(|source| run.scenario["cards"] == **source);
        let (event, note) = find_game(&run.spec.game.name).ok()?.about().unused_cards_note?;
        let mut sides = run.tallies.iter().flat_map(|tally| &tally.sides);
        let is_any_dealt = sides
            .any(|side| !side.cards.is_empty() || side.events.get(event).is_some_and(|&played| played > 0));
        (is_a_sheet && !is_any_dealt).then(|| Note::new(note))
    }

    /// A note on games without a winner, with the remedy for their commonest cause.
    fn no_winner(&self) -> Option<Note> {
        let (results, game) = (self.results, &self.results.spec().game);
        let sum = |count: fn(&Tally) -> u64| pooled::sum(results, count);
        let (games, undecided) = (sum(|tally| tally.games), sum(Tally::undecided));
        let is_any_stalled = results.standings().any(|(.., standing)| standing.verdict == Verdict::Stalled);
        if undecided == 0.0 || undecided < NOTABLE_SHARE * games && !is_any_stalled {
            return None;
        }
        let (hopeless, unfinished) =
            (sum(|tally| tally.hopeless), sum(|tally| tally.count(MatchupOutcome::Unfinished)));
        let opening = |cause: f64| {
            let part = if cause > 0.995 * undecided {
                ":".to_owned()
            } else {
                format!(", {} of them because", whole_percent(cause / undecided))
            };
            let share = whole_percent(undecided / games);
            format!("{} had no winner{part}", capitalised(&share))
        };
        let (worst, number) =
            results.run.tallies.iter().zip(1..).max_by_key(|(tally, number)| (tally.undecided(), -number))?;
        Some(if 2.0 * hopeless >= undecided {
            self.suggest_set(format!("{} {}.", opening(hopeless), game.hopeless.text), &game.hopeless.remedy)
        } else if 2.0 * unfinished >= undecided {
            self.unfinished(&opening(unfinished), worst, number)
        } else {
            let text = format!(
                "{} they ended in a draw, which counts as half a win.",
                opening(undecided - unfinished)
            );
            self.suggest_replay(text, &["--matchup", &number.to_string(), "--drawn"])
        })
    }

    /// A note on games that reached the length limit. It suggests a higher limit only if that would let more
    /// of them end. `worst` is the tally of matchup `number`, which has the most games without a winner.
    fn unfinished(&self, opening: &str, worst: &Tally, number: i32) -> Note {
        let (game, limit) = (&self.results.spec().game, worst.lengths.percentile(100).unwrap_or(0));
        let late = worst.lengths.0.iter().filter(|(length, _)| 2 * length > limit);
        let ended_late: u64 = late.map(|(_, [a_wins, b_wins, draws, _])| a_wins + b_wins + draws).sum();
        let text = format!("{opening} they reached `{}`", game.length_key);
        if limit >= 1_000 {
            self.suggest_replay(text + ".", &["--matchup", &number.to_string(), "--longest"])
        } else if limit >= 50 && 10 * ended_late < worst.count(MatchupOutcome::Unfinished) {
            let text = text + " with the players going round in circles.";
            if game.conventions().user_wrote_the_rules {
                // The likelier cause is a rule that never ends the game.
                return self.suggest_replay(text, &["--matchup", &number.to_string(), "--longest"]);
            }
            self.suggest_set(text, &game.more_chance)
        } else {
            self.suggest_set(text + ".", &format!("rules.{}={}", game.length_key, limit * 5))
        }
    }

    /// A note for a baseline far from 50%. Sides that all beat the `against` side are then called balanced,
    /// which is easily misread.
    fn baseline_far_from_even(&self) -> Option<Note> {
        let spec = self.results.spec();
        let (point, _, standing) = self.results.standings().find(|(.., standing)| {
            standing.verdict == Verdict::Balanced && (standing.par - 0.5).abs() > spec.judging.margin
        })?;
        let point = &spec.points[point];
        let text = format!(
            "Par is {}: the verdicts compare the sides with each other, not with {}.",
            whole_percent(standing.par),
            point.sides[point.against?].name
        );
        self.results.run.scenario.get("par").is_none().then(|| self.suggest_set(text, "par=0.5"))
    }

    fn saturated(&self) -> Option<Note> {
        let number = (0..self.results.points.len()).find(|&point| is_saturated(self.results, point))?;
        let spec = self.results.spec();
        let point = &spec.points[number];
        let place = if spec.points.len() > 1 {
            format!(" at {}", spec.describe_point(number))
        } else {
            String::new()
        };
        let text = format!(
            "Scores{place} are too near 0% or 100% to compare: they can't show how large a difference is."
        );
        let asked = spec.asked_side();
        let is_free = |side: &usize| {
            let names_par = matches!(&point.par, Par::Sides(makers) if makers.contains(side))
                && self.results.run.scenario.get("par").is_some();
            Some(*side) != point.against && Some(&*point.sides[*side].name) != asked && !names_par
        };
        Some(
            match (0..point.sides.len())
                .find(is_free)
                .filter(|_| point.against.is_some() && point.ranked_count() > 1)
            {
                Some(side) => self.suggest_set(text, &text_assignment(&["against"], &point.sides[side].name)),
                None => self.suggest_set(text, "mistakes=0.25"),
            },
        )
    }

    /// A note on matchups in which nothing was random, so that the same games were repeated.
    fn no_chance(&self) -> Option<Note> {
        let fixed =
            self.results.run.tallies.iter().filter(|tally| tally.games > 0 && tally.with_chance == 0).count();
        let spec = self.results.spec();
        let games = if spec.starter.distinct_games() == 1 {
            "one game was"
        } else {
            "two games, one for each starter, were"
        };
        let text = format!(
            "Chance never had a say{}: the same {games} played over and over, and count only once.",
            self.in_matchups(fixed)
        );
        (fixed > 0).then(|| self.suggest_set(text, &spec.game.more_chance))
    }

    fn suggest_more_games(&self, text: String) -> Note {
        self.suggest_rerun(text, self.results.run.with_more_games())
    }

    /// A note on matchups that reached the cap on games before the target precision.
    fn imprecise(&self) -> Option<Note> {
        let spec = self.results.spec();
        let precision = spec.precision?;
        let short =
            self.results.run.tallies.iter().filter(|tally| !stopping::is_precise(tally, precision)).count();
        let text = format!(
            "The cap of {} came before a precision of ±{precision}{}.",
            counted(spec.games, "game"),
            self.in_matchups(short)
        );
        (short > 0).then(|| self.suggest_more_games(text))
    }

    fn unclear(&self) -> Option<Note> {
        let unclear = self.results.standings().filter(|(.., standing)| standing.verdict == Verdict::Unclear);
        let widest = unclear.map(|(.., standing)| standing.edge.half_width()).reduce(f64::max)?;
        let run = &self.results.run;
        if run.shard != Shard::WHOLE || run.tallies.iter().all(|tally| tally.with_chance == 0) {
            return None;
        }
        let spec = self.results.spec();
        let cause = if widest > spec.judging.margin / 2.0 {
            "there are too few games to tell"
        } else {
            "the edge lies too near the margin to tell"
        };
        let text =
            format!("Where a verdict is unclear, {cause} (edges are known to {}).", plus_minus(widest));
        Some(match spec.precision {
            Some(precision) => {
                let finer = (precision.min(widest) / 3.0 * 1e4).ceil() / 1e4;
                self.suggest_rerun(text, run.with_precision(finer))
            }
            None => self.suggest_more_games(text),
        })
    }
}
