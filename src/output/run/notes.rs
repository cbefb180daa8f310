//! What the designer should know before trusting the answer of `run`, each point with a command that looks further
//! into it. Each method of [`RunNotes`] checks for one problem, and returns `None` if it is absent. The page has all
//! the notes, and the summary takes its warnings, some labelled lines and its next step from them.

mod learned;
mod lopsided;
mod no_winner;
mod strategies;

use std::path::Path;

use crate::output::answer::Note;
use crate::output::format::{command, path_argument, plus_minus, whole_percent};
use crate::results::{Results, Shard, text_assignment};
use crate::scenario::find_game;
use crate::stats::{Par, Verdict, stopping};
use crate::wording::{counted, thousands};
use no_winner::NoWinner;

/// The share of games, matchups or decisions from which something is worth a note.
const NOTABLE_SHARE: f64 = 0.05;
/// A win rate above this, or below 1 minus this, is too extreme to show the size of a difference.
const EXTREME_SCORE: f64 = 0.95;

/// All the notes that apply. `folder` is the result folder, or `None` for a page, which must not name its own
/// location.
pub fn notes(results: &Results, folder: Option<&Path>) -> Vec<Note> {
    let notes = RunNotes::new(results, folder);
    let others = [
        notes.cards_left_out(),
        notes.lopsided(),
        no_winner(results, folder),
        notes.holding(),
        notes.baseline_far_from_even(),
        notes.no_ratings(),
        notes.saturated(),
        notes.no_chance(),
        notes.needs_more_training().or_else(|| notes.imprecise()).or_else(|| notes.unclear()),
        notes.exploits(),
        notes.stalling(),
        notes.idle_lines(),
        notes.fell_through(),
        notes.losing_strategy(),
    ];
    let shard = shard_note(results.run.shard);
    shard.into_iter().chain(notes.cautions()).chain(others.into_iter().flatten()).collect()
}

pub fn no_winner(results: &Results, folder: Option<&Path>) -> Option<Note> {
    RunNotes::new(results, folder).no_winner().map(NoWinner::note)
}

/// The first setting in which a side is called balanced although the win rates are too extreme to show a difference.
pub fn misleading_saturation(results: &Results) -> Option<usize> {
    (0..results.points.len()).find(|&point| {
        results.points[point].standings.iter().any(|standing| standing.verdict == Verdict::Balanced)
            && is_saturated(results, point)
    })
}

/// Whether most win rates in this setting, or its baseline, are too near 0 or 1 for a difference to show.
fn is_saturated(results: &Results, point: usize) -> bool {
    let is_extreme = |score: f64| !(1.0 - EXTREME_SCORE..=EXTREME_SCORE).contains(&score);
    // A cooperative game is judged against its target, however extreme that is.
    if results.spec().is_cooperative() {
        return false;
    }
    let standings = &results.points[point].standings;
    let has_chance = || results.run.tallies.iter().any(|tally| tally.with_chance > 0);
    let extremes = standings.iter().filter(|standing| is_extreme(standing.score.value)).count();
    (2 * extremes > standings.len() || standings.first().is_some_and(|standing| is_extreme(standing.par)))
        && has_chance()
}

fn shard_note(shard: Shard) -> Option<Note> {
    let text = format!("This is only shard {shard} of the run, so it has only part of the games.");
    (shard != Shard::WHOLE).then(|| Note::new(text))
}

/// What every note needs: the results, and the folder that a suggested command may name.
pub struct RunNotes<'a> {
    results: &'a Results,
    folder: Option<&'a Path>,
}

impl<'a> RunNotes<'a> {
    pub fn new(results: &'a Results, folder: Option<&'a Path>) -> Self {
        Self { results, folder }
    }

    /// The notes that undermine the answer.
    pub fn warnings(&self) -> Vec<String> {
        let has_no_chance = self.results.run.tallies.iter().all(|tally| tally.with_chance == 0);
        let no_chance = self.no_chance().filter(|_| has_no_chance);
        let notes = [shard_note(self.results.run.shard), self.hidden_difference(), no_chance];
        notes.into_iter().flatten().map(|note| note.text).collect()
    }

    /// The game's first caution, if it has a remedy and the sides look alike, so that it may hide a difference.
    pub fn hidden_difference(&self) -> Option<Note> {
        let caution = self.results.spec().cautions.first().filter(|caution| !caution.remedy.is_empty())?;
        let looks_even = self.results.standings().all(|(.., standing)| standing.verdict >= Verdict::Unclear);
        looks_even.then(|| self.suggest_set(caution.text.clone(), &caution.remedy))
    }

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
            last.text += &format!(" The same holds in {}.", counted(more, "more case"));
        }
        notes
    }

    /// The game's note for a card sheet that was run with none of its cards dealt or played.
    pub fn cards_left_out(&self) -> Option<Note> {
        let run = &self.results.run;
        let is_a_sheet = run.command.first().is_some_and(|source| run.scenario["cards"] == **source);
        let (event, note) = find_game(&run.spec.game.name).ok()?.about().unused_cards_note?;
        let mut sides = run.tallies.iter().flat_map(|tally| &tally.sides);
        let is_any_dealt = sides
            .any(|side| !side.cards.is_empty() || side.events.get(event).is_some_and(|&played| played > 0));
        (is_a_sheet && !is_any_dealt).then(|| Note::new(note))
    }

    /// A note for a baseline far from 50%. Sides that all beat the `against` side are then called balanced,
    /// which is easily misread.
    fn baseline_far_from_even(&self) -> Option<Note> {
        let spec = self.results.spec();
        let (point, _, standing) = self.results.standings().find(|(.., standing)| {
            standing.verdict == Verdict::Balanced && (standing.par - 0.5).abs() > spec.judging.margin
        })?;
        let point = Some(&spec.points[point]).filter(|point| point.table.is_none())?;
        let text = format!(
            "The baseline is {}, so the verdicts compare the sides with each other, not with {}.",
            whole_percent(standing.par),
            point.sides[point.against?].name
        );
        self.results.run.scenario.get("par").is_none().then(|| self.suggest_set(text, "par=0.5"))
    }

    /// Says why the columns of `standings.csv` that rate a round robin are blank.
    fn no_ratings(&self) -> Option<Note> {
        let first = &self.results.spec().points[0];
        let text =
            "standings.csv has no Elo ratings or pick rates, because those need games between two sides.";
        (first.table.is_some() && first.against.is_none() && first.sides.len() > 1).then(|| Note::new(text))
    }

    fn saturated(&self) -> Option<Note> {
        let first = (0..self.results.points.len()).find(|&point| is_saturated(self.results, point));
        first.map(|point| self.saturation_in(point))
    }

    pub fn saturation_that_misleads(&self) -> Option<Note> {
        misleading_saturation(self.results).map(|point| self.saturation_in(point))
    }

    /// The note on a setting whose win rates are too extreme to compare.
    fn saturation_in(&self, number: usize) -> Note {
        let spec = self.results.spec();
        let point = &spec.points[number];
        let place = if spec.points.len() > 1 {
            format!(" with {}", spec.describe_point(number))
        } else {
            String::new()
        };
        let text = format!("The win rates{place} are too near 0% or 100% to show how large a difference is.");
        let asked = spec.asked_side();
        let is_free = |side: &usize| {
            let names_par = matches!(&point.par, Par::Sides(makers) if makers.contains(side))
                && self.results.run.scenario.get("par").is_some();
            Some(*side) != point.against && Some(&*point.sides[*side].name) != asked && !names_par
        };
        match (0..point.sides.len())
            .find(is_free)
            .filter(|_| point.against.is_some() && point.ranked_count() > 1)
        {
            Some(side) => self.suggest_set(text, &text_assignment(&["against"], &point.sides[side].name)),
            None => self.suggest_set(text, "mistakes=0.25"),
        }
    }

    /// A note on matchups in which nothing was random, so that the same games were repeated.
    pub fn no_chance(&self) -> Option<Note> {
        let fixed =
            self.results.run.tallies.iter().filter(|tally| tally.games > 0 && tally.with_chance == 0).count();
        let spec = self.results.spec();
        let games = if spec.starter.distinct_games() == 1 {
            "one game was"
        } else if spec.is_at_a_table() {
            "games, one for each first player, were"
        } else {
            "two games, one for each first player, were"
        };
        let text = format!(
            "Nothing was random{}, so the same {games} played over and over. Repeats are no further evidence.",
            self.in_matchups(fixed)
        );
        (fixed > 0).then(|| self.suggest_set(text, &spec.game.more_chance))
    }

    fn suggest_more_games(&self, text: String) -> Note {
        self.suggest_rerun(text, self.results.run.with_more_games())
    }

    /// A note on matchups that reached the cap on games before the target precision.
    pub fn imprecise(&self) -> Option<Note> {
        let spec = self.results.spec();
        let precision = spec.precision?;
        let short =
            self.results.run.tallies.iter().filter(|tally| !stopping::is_precise(tally, precision)).count();
        let text = format!(
            "The limit of {} came before a precision of ±{precision}{}.",
            counted(spec.games, "game"),
            self.in_matchups(short)
        );
        (short > 0).then(|| self.suggest_more_games(text))
    }

    /// A note on the verdicts that are too close to call.
    fn unclear(&self) -> Option<Note> {
        self.results.judged_standings().find(|standing| standing.verdict == Verdict::Unclear)?;
        self.more_games()
    }

    /// A note that suggests enough games for a clearer verdict. `None` where more games would add nothing.
    pub fn more_games(&self) -> Option<Note> {
        let (run, spec) = (&self.results.run, self.results.spec());
        if run.shard != Shard::WHOLE || run.tallies.iter().all(|tally| tally.with_chance == 0) {
            return None;
        }
        let widest = self.results.judged_standings().map(|it| it.edge.half_width()).reduce(f64::max)?;
        let cause = if widest > spec.judging.margin / 2.0 {
            "there are too few games to tell"
        } else {
            "the win rate is too near the limit of the tolerance"
        };
        let text = format!(
            "Where a verdict is too close to call, {cause}. The margin of error is up to {}.",
            plus_minus(widest)
        );
        Some(match spec.precision {
            Some(precision) => {
                let finer = (precision.min(widest) / 3.0 * 1e4).ceil() / 1e4;
                self.suggest_rerun(text, run.with_precision(finer))
            }
            None => self.suggest_more_games(text),
        })
    }
}
