//! Seats a person at one game, through the same rules' loop that counts games.
//!
//! A game is fixed by its number and the person's choices, so to take one back is to play the others again.

use std::sync::Arc;

use indexmap::IndexSet;

use super::replay::check_matchup_number;
use super::{Runner, Stop};
use crate::error::{Error, Result};
use crate::game::{Outcome, Seat};
use crate::playing::{Guest, GuestQuestion, News};
use crate::scenario::{Matchup, Outline, ReadyMatchup, Scenario};
use crate::stats::player_of;
use crate::strategy::learned::Net;
use crate::wording::suggestion;

#[derive(Clone, Copy)]
pub struct Seating {
    pub matchup: Matchup,
    pub matchup_number: usize,
    pub seat: Seat,
    pub game: u64,
}

pub trait Person {
    fn hear(&mut self, news: News) -> Result<()>;
    /// Puts the question, and then waits as [`Self::reply`] does.
    fn ask(&mut self, question: &GuestQuestion) -> Result<Reply>;
    fn reply(&mut self, question: &GuestQuestion) -> Result<Reply>;
    /// The expert's expected score for each move.
    fn hear_advice(&mut self, question: &GuestQuestion, scores: &[f32]) -> Result<()>;
    /// `None` where there was no move to take back.
    fn hear_undone(&mut self, undone: Option<&str>) -> Result<()>;
}

pub enum Reply {
    /// A position in the question's moves.
    Move(usize),
    Advice,
    Undo,
    Quit,
}

impl Seating {
    /// In the matchup with this number, or else in the side's first.
    pub fn find(outline: &Outline, side: &str, number: Option<usize>, game: u64) -> Result<Self> {
        check_matchup_number(outline, number)?;
        let matchups =
            || outline.matchups().zip(1..).filter(|(_, it)| number.is_none_or(|number| number == *it));
        let seating = |(matchup, matchup_number): (Matchup, usize)| {
            let side = outline.points[matchup.point].side_named(side)?;
            let seat = Seat::BOTH.into_iter().find(|&seat| matchup.sides[seat] == side)?;
            Some(Self { matchup, matchup_number, seat, game })
        };
        matchups().find_map(seating).ok_or_else(|| {
            let known: IndexSet<&str> = matchups().flat_map(|(matchup, _)| outline.names(matchup)).collect();
            let place = number.map_or("here".to_owned(), |number| format!("in matchup {number}"));
            Error::new(format!("`{side}` is not a side {place}")).help(suggestion(side, known))
        })
    }
}

/// The outcome and the length, unless the person quit. `practice` is for the expert that gives advice.
pub fn play(
    scenario: &Scenario,
    seating: Seating,
    practice: Option<u64>,
    person: &mut dyn Person,
    runner: &mut Runner,
) -> Result<Option<(Outcome, u32)>, Stop> {
    let ready = scenario.ready(seating.matchup);
    runner.practise_for(&ready, seating.game)?;
    let lineup = ready.lineup.with_experts(&scenario.outline, seating.matchup.point, practice)?;
    let mut sitting = Sitting {
        person,
        runner,
        game: seating.game,
        advisers: ReadyMatchup { lineup, ..ready.clone() },
        made: Vec::new(),
        asked: 0,
        is_catching_up: false,
        stop: None,
    };
    loop {
        sitting.asked = 0;
        let ending = ready.lineup.host(&ready, seating.game, seating.seat, &mut sitting)?;
        match sitting.stop.take() {
            Some(stop) => return Err(stop),
            None if sitting.is_catching_up => {}
            None => return Ok(ending),
        }
    }
}

struct Sitting<'a, 'b> {
    person: &'a mut dyn Person,
    runner: &'a mut Runner<'b>,
    game: u64,
    /// The same matchup between experts, who practise only once advice is wanted.
    advisers: ReadyMatchup,
    /// The person's choices so far, with their words.
    made: Vec<(usize, String)>,
    /// The questions since the game last began.
    asked: usize,
    /// A move was taken back, and those before it are being made again in silence.
    is_catching_up: bool,
    stop: Option<Stop>,
}

impl Sitting<'_, '_> {
    fn converse(&mut self, question: &GuestQuestion) -> Result<Option<usize>, Stop> {
        let mut reply = self.person.ask(question)?;
        loop {
            match reply {
                Reply::Move(position) => {
                    self.made.push((position, question.moves[position].clone()));
                    return Ok(Some(position));
                }
                Reply::Advice => {
                    let scores = (question.weigh)(&*self.adviser()?);
                    self.person.hear_advice(question, &scores)?;
                }
                Reply::Undo => {
                    let undone = self.made.pop().map(|(_, text)| text);
                    self.person.hear_undone(undone.as_deref())?;
                    if undone.is_some() {
                        self.is_catching_up = true;
                        return Ok(None);
                    }
                }
                Reply::Quit => return Ok(None),
            }
            reply = self.person.reply(question)?;
        }
    }

    fn adviser(&mut self) -> Result<Arc<Net>, Stop> {
        self.runner.practise_for(&self.advisers, self.game)?;
        Ok(self.advisers.net(player_of(self.game)).expect("it has just practised"))
    }
}

impl Guest for Sitting<'_, '_> {
    fn hear(&mut self, news: News) {
        if !self.is_catching_up && self.stop.is_none() {
            self.stop = self.person.hear(news).err().map(Stop::Failed);
        }
    }

    fn choose(&mut self, question: &GuestQuestion) -> Option<usize> {
        self.asked += 1;
        if let Some((position, _)) = self.made.get(self.asked - 1) {
            return Some(*position);
        }
        self.is_catching_up = false;
        if self.stop.is_some() {
            return None;
        }
        self.converse(question).map_err(|stop| self.stop = Some(stop)).ok()?
    }
}
