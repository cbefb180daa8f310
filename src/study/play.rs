//! The workflow of `evenhand play`: a person plays one game, under the same rules code that simulated games
//! use.
//!
//! The command line supplies the [`Person`]. A game is fixed by its number and the person's choices, so
//! undoing a move replays the game from the start with the earlier choices.

use indexmap::IndexSet;

use super::replay::check_matchup_number;
use super::{Runner, Stop};
use crate::error::{Error, Result};
use crate::playing::{Ending, Guest, GuestQuestion, GuestUpdate};
use crate::scenario::{Matchup, ReadyMatchup, RunSpec, Scenario};
use crate::stats::{MatchupSide, ensemble_member_of};
use crate::strategy::learned::AnyModel;
use crate::wording::suggestion;

/// The game that the person plays, and the side that they play.
#[derive(Clone, Copy)]
pub struct Seating {
    pub matchup: Matchup,
    /// The matchup's position in the scenario, counted from 1.
    pub matchup_number: usize,
    pub matchup_side: MatchupSide,
    /// The game's number, which fixes its deal and dice.
    pub game: u64,
}

/// The user interface of the person who plays.
pub trait Person {
    /// Shows the person a position, a move or an event.
    fn show_news(&mut self, update: GuestUpdate) -> Result<()>;
    /// Shows the question, and then waits for an answer as [`Self::reply`] does.
    fn ask(&mut self, question: &GuestQuestion) -> Result<Reply>;
    /// Waits for another answer to a question that is already shown.
    fn reply(&mut self, question: &GuestQuestion) -> Result<Reply>;
    /// Shows the win rate that the expert expects after each of the question's moves.
    fn show_advice(&mut self, question: &GuestQuestion, scores: &[f32]) -> Result<()>;
    /// Shows the move that was taken back. `None` means that there was no move to take back.
    fn show_undone(&mut self, undone: Option<&str>) -> Result<()>;
}

/// What the person answers to a question.
pub enum Reply {
    /// Makes the move with this index among the question's moves.
    Move(usize),
    /// Asks what the expert thinks of each move.
    Advice,
    /// Takes back the person's last move.
    Undo,
    Quit,
}

impl Seating {
    /// Seats the person as side a of the matchup with this `number`, or else of the first.
    pub fn as_side_a(spec: &RunSpec, number: Option<usize>, game: u64) -> Result<Self> {
        check_matchup_number(spec, number)?;
        let matchup_number = number.unwrap_or(1);
        let matchup = spec.matchups().nth(matchup_number - 1).expect("the number has been checked");
        Ok(Self { matchup, matchup_number, matchup_side: MatchupSide::A, game })
    }

    /// Seats the person as `side`, in the matchup with this `number`, or else in the side's first matchup.
    pub fn find(spec: &RunSpec, side: &str, number: Option<usize>, game: u64) -> Result<Self> {
        check_matchup_number(spec, number)?;
        let matchups = || {
            spec.matchups()
                .zip(1..)
                .filter(|(_, matchup_number)| number.is_none_or(|number| number == *matchup_number))
        };
        let seating = |(matchup, matchup_number): (Matchup, usize)| {
            let side = spec.points[matchup.point].side_named(side)?;
            let matchup_side =
                MatchupSide::BOTH.into_iter().find(|&matchup_side| matchup.sides[matchup_side] == side)?;
            Some(Self { matchup, matchup_number, matchup_side, game })
        };
        matchups().find_map(seating).ok_or_else(|| {
            let known: IndexSet<&str> = matchups()
                .flat_map(|(matchup, _)| spec.sides(matchup))
                .map(|side| side.name.as_str())
                .collect();
            let place = number.map_or("here".to_owned(), |number| format!("in matchup {number}"));
            Error::new(format!("`{side}` is not a side {place}")).help(suggestion(side, known))
        })
    }
}

/// Plays the game, and returns how it ended, or `None` if the person quit.
///
/// `practice` is the number of training games for the expert that gives advice, or `None` for the usual
/// number.
pub fn play(
    scenario: &Scenario,
    seating: Seating,
    practice: Option<u64>,
    person: &mut dyn Person,
    runner: &mut Runner,
) -> Result<Option<Ending>, Stop> {
    let ready = scenario.ready_matchup(seating.matchup);
    runner.train_for(&ready, seating.game)?;
    let lineup = ready.lineup.with_experts(&scenario.spec, seating.matchup.point, practice)?;
    let mut session = Session {
        person,
        runner,
        game: seating.game,
        advisers: ReadyMatchup { lineup, ..ready.clone() },
        choices: Vec::new(),
        asked: 0,
        is_replaying: false,
        stop: None,
    };
    // Each undo abandons the game, and the next pass replays it.
    loop {
        session.asked = 0;
        let ending =
            ready.lineup.play_with_guest(&ready, seating.game, seating.matchup_side, &mut session)?;
        match session.stop.take() {
            Some(stop) => return Err(stop),
            None if session.is_replaying => {}
            None => return Ok(ending),
        }
    }
}

/// Answers the game's questions for the person, and keeps their choices so that one can be undone.
struct Session<'a, 'b> {
    person: &'a mut dyn Person,
    runner: &'a mut Runner<'b>,
    game: u64,
    /// The same matchup between experts, which are trained only when advice is first wanted.
    advisers: ReadyMatchup,
    /// The person's choices so far: the index and the text of each move.
    choices: Vec<(usize, String)>,
    /// The number of questions since the game was last started.
    asked: usize,
    /// Whether a move was taken back, and the moves before it are being replayed without being shown.
    is_replaying: bool,
    /// An error or a cancellation, kept here because [`Guest`]'s methods can't return one.
    stop: Option<Stop>,
}

impl Session<'_, '_> {
    /// Asks the person until they choose a move, and returns its index. Returns `None` to leave the game,
    /// after an undo or when they quit.
    fn ask_for_a_move(&mut self, question: &GuestQuestion) -> Result<Option<usize>, Stop> {
        let mut reply = self.person.ask(question)?;
        loop {
            match reply {
                Reply::Move(index) => {
                    self.choices.push((index, question.moves[index].clone()));
                    return Ok(Some(index));
                }
                Reply::Advice => {
                    let scores = (question.evaluate)(&self.adviser()?);
                    self.person.show_advice(question, &scores)?;
                }
                Reply::Undo => {
                    let undone = self.choices.pop().map(|(_, text)| text);
                    self.person.show_undone(undone.as_deref())?;
                    if undone.is_some() {
                        self.is_replaying = true;
                        return Ok(None);
                    }
                }
                Reply::Quit => return Ok(None),
            }
            reply = self.person.reply(question)?;
        }
    }

    /// The model of the expert that gives advice, which is trained first if need be.
    fn adviser(&mut self) -> Result<AnyModel, Stop> {
        self.runner.train_for(&self.advisers, self.game)?;
        Ok(self.advisers.model(ensemble_member_of(self.game)).expect("it has just been trained"))
    }
}

impl Guest for Session<'_, '_> {
    fn notify(&mut self, update: GuestUpdate) {
        if !self.is_replaying && self.stop.is_none() {
            self.stop = self.person.show_news(update).err().map(Stop::Failed);
        }
    }

    fn choose(&mut self, question: &GuestQuestion) -> Option<usize> {
        self.asked += 1;
        if let Some((index, _)) = self.choices.get(self.asked - 1) {
            return Some(*index);
        }
        self.is_replaying = false;
        if self.stop.is_some() {
            return None;
        }
        match self.ask_for_a_move(question) {
            Ok(choice) => choice,
            Err(stop) => {
                self.stop = Some(stop);
                None
            }
        }
    }
}
