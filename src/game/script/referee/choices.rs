//! The referee's call `choose`: gathers the script's options, and asks a player where there are several.

use mlua::{MultiValue, Table, Value};
use smallvec::SmallVec;

use super::tables::whole;
use super::{CallResult, Referee};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::table::event::Event;
use crate::game::script::table::question::{MAX_OFFERS, OfferedMove, hiding_place};
use crate::game::{Halt, Move, MoveSet, Outcome, Seat, View, WideMoves};

impl Referee<'_> {
    /// Returns the chosen option, or `nil` if there is none to choose.
    pub(super) fn choose(&mut self, mut arguments: MultiValue) -> CallResult {
        self.tables.sandbox.meter.count_actions(1)?;
        let seat = self.player("choose", &arguments.pop_front().unwrap_or_default())?;
        let names = self.declared.decisions.iter().map(|decision| decision.name);
        let decision =
            self.declared_word(&arguments.pop_front().unwrap_or_default(), names, "`decisions`")?;
        let mut about = None;
        self.options.clear();
        for argument in &arguments {
            if let Value::LightUserData(card) = argument {
                if about.replace(card.0.addr()).is_some() {
                    Err(Error::new("`choose` was given `about` twice").help("a question is about one card"))?;
                }
            } else if let Some(list) = self.tables.as_a_list(argument) {
                self.add_options(decision, list)?;
            } else {
                self.add_option(decision, argument)?;
            }
        }
        let offer = match self.options[..] {
            [] => return Ok(Value::Nil),
            [only] => only,
            _ => self.ask(seat, decision, about)?,
        };
        Ok(match offer {
            OfferedMove::Word(word) => Value::String(self.tables.words[decision][word].clone()),
            OfferedMove::Number(number) => Value::Integer(number.into()),
            OfferedMove::Card(card) => self.chosen(seat, card),
            OfferedMove::Unseen(pile) => {
                let cards = self.options.iter().filter_map(|option| option.card());
                let unseen: Vec<usize> = cards
                    .filter(|&card| hiding_place(&self.state.position, seat, card) == Some(pile))
                    .collect();
                let pick = self.random_below(unseen.len() as u32);
                self.chosen(seat, unseen[pick as usize])
            }
        })
    }

    /// Adds a list's options in order, also those that come after a `nil`.
    fn add_options(&mut self, decision: usize, list: &Table) -> CallResult<()> {
        let mut options: SmallVec<[(i64, Value); 16]> = SmallVec::new();
        let mut has_other_keys = false;
        list.for_each(|key: Value, option: Value| {
            match key {
                Value::Integer(place) => options.push((place, option)),
                _ => has_other_keys = true,
            }
            Ok(())
        })?;
        if options.is_empty() && has_other_keys && self.tables.pile_of(list).is_none() {
            Err(Error::new("`choose` was given a table that is not a list")
                .help("put the options in a list, with table.insert(options, option)"))?;
        }
        options.sort_unstable_by_key(|(place, _)| *place);
        options.iter().try_for_each(|(_, option)| self.add_option(decision, option))
    }

    /// Adds one option. `nil` and `false` are none, so that a script may write `can_pass and "pass"`.
    fn add_option(&mut self, decision: usize, option: &Value) -> CallResult<()> {
        let offer = match option {
            Value::Nil | Value::Boolean(false) => return Ok(()),
            Value::String(_) => {
                let words = &self.declared.decisions[decision].words;
                OfferedMove::Word(self.declared_word(
                    option,
                    words.iter().copied(),
                    "that decision's words",
                )?)
            }
            _ => whole(option)
                .map(OfferedMove::Number)
                .or_else(|| self.tables.card_of(option).map(OfferedMove::Card))
                .ok_or_else(|| {
                    Error::new(format!("`choose` can't offer {}", self.tables.describe(option)))
                        .help("offer cards, whole numbers or the decision's words, or lists of those")
                })?,
        };
        self.options.push(offer);
        Ok(())
    }

    /// Notes that `seat` has picked a card, and returns the card's Lua table.
    fn chosen(&mut self, seat: Seat, card: usize) -> Value {
        self.state.position.note_choice(seat, card);
        self.tables.card(card)
    }

    /// Gets the answer from the record or else from the host. Nobody is asked if the options come to one
    /// move.
    fn ask(&mut self, seat: Seat, decision: usize, about: Option<usize>) -> CallResult<OfferedMove> {
        self.read_back()?;
        let state = &mut *self.state;
        state.position.look_at_the_table();
        for card in self.options.iter().filter_map(|option| option.card()) {
            state.position.note_option(seat, card);
        }
        state.own_facts.forget();
        state.question.fill((seat, decision), &self.options, about, &state.position).ok_or_else(|| {
            Error::new(format!("this choice has too many options: the limit is {MAX_OFFERS}"))
                .help("split it in two")
        })?;
        let legal = state.question.legal;
        if !legal.has_several() {
            return Ok(state.question.offer(legal.first()));
        }
        state.position.choices[seat] += 1;
        state.position.note_question(seat);
        self.add_to_digest([seat as u64, decision as u64, legal.count().into()]);
        let recorded = self.recorded(|step| {
            (step as usize) < WideMoves::CAPACITY && legal.contains(Move::word(step as usize))
        });
        if let Some(choice) = recorded.map(|step| Move::word(step as usize)) {
            self.announce(Event::Chose(choice));
            return Ok(self.state.question.offer(choice));
        }
        let view = View::new(self.setup, self.state, seat, decision, legal);
        let answer = self.tables.sandbox.meter.clock.paused(|| self.host.ask(view));
        if self.state.error.get_mut().is_some() {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.state.is_waiting = answer.is_err();
        let choice = answer.map_err(Interruption::Halt)?;
        self.add_to_record(choice.number() as u32);
        Ok(self.state.question.offer(choice))
    }
}
