//! Runs one game of a script: carries out its calls, asks the players, and keeps the [`Position`] in step
//! with the script's tables.
//!
//! Our own calls update the position directly. What the script does to its tables by itself is read back at
//! each question, and earlier wherever a call finds a pile that is not as the position has it.

mod absent_host;
mod choices;
pub mod own_facts;
mod pile_snapshot;
mod piles;
mod repeatability;
pub mod run;
pub mod state;
mod tables;
mod trace;

use mlua::{Function, LightUserData, Table, Value, Variadic};

use super::declaration::Declaration;
use super::declaration::script::Script;
use super::sandbox::calls;
use super::sandbox::calls::{Call, CallHandler};
use super::sandbox::errors::or_else;
use super::sandbox::meter::Interruption;
use super::table::event::Event;
use super::table::position::{Arrival, Position};
use super::table::question::OfferedMove;
use super::table::setup::Setup;
use crate::error::Error;
use crate::game::{Halt, Host, Outcome, Seat, mix};
use crate::wording::{shortened, suggestion};
use state::State;
use tables::{Tables, whole};
use trace::PileTrace;

type CallResult<T = Value> = Result<T, Interruption>;

/// One game in play. It stands between the script, which calls it, and the host, which answers its questions.
pub struct Referee<'a> {
    tables: &'a Tables,
    setup: &'a Setup,
    declared: &'a Declaration,
    state: &'a mut State,
    host: &'a mut dyn Host<Script>,
    /// The cards that have moved, and that the script may yet turn face down.
    arrivals: Vec<Arrival>,
    /// How many entries of the state's record this game has used.
    steps: usize,
    /// Whether a stopped game is being played again up to where it stopped. The host has seen all of that
    /// before.
    is_catching_up: bool,
    /// Whether a die has been rolled since the piles were last read, so that the script may have mixed one.
    has_unread_roll: bool,
    /// The options of the latest `choose`.
    options: Vec<OfferedMove>,
    /// The search for the line that spoilt a pile. Only a game that is played again line by line has one.
    trace: Option<PileTrace>,
}

impl<'a> Referee<'a> {
    /// Plays the game of `state` from its start, following its record as far as that goes.
    pub fn play(
        tables: &'a Tables,
        setup: &'a Setup,
        state: &'a mut State,
        host: &'a mut dyn Host<Script>,
    ) -> CallResult<Outcome> {
        let is_catching_up = std::mem::take(&mut state.is_waiting);
        if is_catching_up {
            state.position = Position::opening(setup, &state.decks);
        }
        state.digest = 0;
        tables.sandbox.run(|| {
            let play: Function = tables.load()?.get("play")?;
            tables.lay_out(setup, &state.position, None)?;
            let owners =
                [Some(state.starter), Some(state.starter.other()), None].map(|owner| tables.owner(owner));
            let mut referee = Self {
                tables,
                setup,
                declared: &setup.script.declared,
                state,
                host,
                arrivals: Vec::new(),
                steps: 0,
                is_catching_up,
                has_unread_roll: false,
                options: Vec::new(),
                trace: None,
            };
            let (winner, extra): (Value, Value) =
                calls::handled_by(&mut referee, || play.call(<(_, _, _)>::from(owners)))?;
            referee.blame_line_if_piles_changed();
            referee.read_back().map_err(|stop| referee.at_the_blamed_line(stop))?;
            if tables.seat_of(&extra).is_some() {
                Err(Error::new("`play` returned two players")
                    .help("return the player who won, as in `return me`, or nothing for a draw"))?;
            }
            match (tables.seat_of(&winner), &winner) {
                (Some(seat), _) => Ok(Outcome::win_for(seat)),
                (None, Value::Nil | Value::Boolean(false)) => Ok(Outcome::Draw),
                _ => Err(Error::new(format!("`play` returned {}", tables.describe(&winner)))
                    .help("return the player who won, as in `return me`, or nothing for a draw"))?,
            }
        })
    }

    /// The record's next entry, if there is one and it fits. A record that doesn't fit the script is dropped
    /// from there on.
    fn recorded(&mut self, fits: impl Fn(u32) -> bool) -> Option<u32> {
        let step = self.state.record.get(self.steps).copied().filter(|&step| fits(step));
        if step.is_some() {
            self.steps += 1;
        } else {
            self.state.record.truncate(self.steps);
            self.is_catching_up = false;
        }
        step
    }

    fn add_to_record(&mut self, step: u32) {
        self.state.record.push(step);
        self.steps += 1;
    }

    /// Mixes one step into the digest, by which two plays of a game are compared. A question is its seat, its decision
    /// and its legal moves. Rolls and counted events use values that no seat or decision has.
    fn add_to_digest(&mut self, [first, second, third]: [u64; 3]) {
        self.state.digest = mix(self.state.digest ^ first ^ (second << 2) ^ (third << 24));
    }

    /// A random number below `options`, from the record or else from the host's dice.
    fn random_below(&mut self, options: u32) -> u32 {
        self.recorded(|step| step < options).unwrap_or_else(|| {
            let step = self.host.rng().below(options);
            self.add_to_record(step);
            step
        })
    }

    /// Begins the next turn, or ends the game as unfinished at `max_turns`.
    fn turn(&mut self) -> CallResult {
        if self.state.position.turn == self.setup.rules.max_turns {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.settle_arrivals()?;
        self.read_numbers_for_observer();
        self.tables.sandbox.meter.begin_turn();
        let position = &mut self.state.position;
        (position.turn, position.choices) = (position.turn + 1, [0; 2]);
        self.announce(Event::Turn);
        Ok(Value::Integer(self.state.position.turn.into()))
    }

    fn roll(&mut self, sides: &Value) -> CallResult {
        let sides = match whole(sides) {
            Some(sides @ 1..) => sides as u32,
            _ => return Err(self.wrong_argument("roll", sides, "a number of sides, as in roll(6)")),
        };
        self.tables.sandbox.meter.count_actions(1)?;
        self.note_roll()?;
        self.add_to_digest([2, 0, sides.into()]);
        let face = self.random_below(sides) + 1;
        self.announce(Event::Rolled { face, sides });
        Ok(Value::Integer(face.into()))
    }

    fn count(&mut self, player: &Value, event: &Value, times: &Value) -> CallResult<()> {
        let seat = self.player("count", player)?;
        let event = self.declared_word(event, self.declared.events.iter().copied(), "`events`")?;
        let times = match whole(times) {
            Some(times @ 0..) => times as u64,
            None if times.is_nil() => 1,
            _ => return Err(self.wrong_argument("count", times, "a whole number of times, 0 or more")),
        };
        self.add_to_digest([seat as u64, !(event as u32) as u64, times]);
        self.host.count(seat, event, if self.is_catching_up { 0 } else { times });
        Ok(())
    }

    fn show(&mut self, player: &Value, card: &Value) -> CallResult<()> {
        let (seat, card) = (self.player("show", player)?, self.card("show", card)?);
        self.tables.sandbox.meter.count_actions(1)?;
        self.settle_arrivals()?;
        self.read_numbers_for_observer();
        self.read_piles()?;
        self.state.position.show(seat, card);
        self.announce(Event::Shown { seat, card });
        Ok(())
    }

    /// Announces the texts as one line, with spaces between them.
    fn say(&mut self, first: &Value, rest: &Variadic<Value>) -> CallResult<()> {
        self.tables.sandbox.meter.count_actions(1)?;
        let parts = std::iter::once(first).chain(rest.iter().filter(|part| !part.is_nil()));
        if let Some(other) =
            parts.clone().find(|part| !(part.is_string() || part.is_integer() || part.is_number()))
        {
            return Err(self.wrong_argument("say", other, "a text, such as card.name"));
        }
        if self.host.is_observing() {
            // Lua's texts are bytes, and `sub` may have cut a letter in half.
            let text = |part: &Value| {
                part.as_string().map_or_else(|| part.to_string(), |text| Ok(text.to_string_lossy()))
            };
            let line = parts.map(text).collect::<mlua::Result<Vec<_>>>()?.join(" ");
            self.read_numbers_for_observer();
            self.announce(Event::Said(&shortened(&line, 1_000)));
        }
        Ok(())
    }

    /// Brings the position up to date with whatever the script has done to its tables.
    fn read_back(&mut self) -> CallResult<()> {
        self.settle_arrivals()?;
        self.read_numbers()?;
        self.has_unread_roll = false;
        self.tables.read_cards(&mut self.state.position)
    }

    fn read_numbers(&mut self) -> CallResult<()> {
        for number in 0..self.declared.numbers.len() {
            let now = self.tables.read_number(number)?;
            let before = std::mem::replace(&mut self.state.position.numbers[number], now);
            if before != now {
                self.announce(Event::Changed { setup: self.setup, number, before });
            }
        }
        Ok(())
    }

    /// Announces changed numbers in good time, if somebody is watching. This must change no game, so a number
    /// that is invalid for the moment is left for the next choice to find.
    fn read_numbers_for_observer(&mut self) {
        if self.host.is_observing() {
            drop(self.read_numbers());
        }
    }

    /// Passes an event on to the host, unless the host has had it before.
    fn announce(&mut self, event: Event) {
        if !self.is_catching_up {
            self.host.observe(self.setup, self.state, event);
        }
    }

    /// Reads an argument of `call` that must be a player.
    fn player(&self, call: &str, value: &Value) -> CallResult<Seat> {
        self.tables
            .seat_of(value)
            .ok_or_else(|| self.wrong_argument(call, value, "a player first, such as `me`"))
    }

    /// Reads an argument of `call` that must be a card.
    fn card(&self, call: &str, value: &Value) -> CallResult<usize> {
        let card = self.tables.card_of(value).filter(|&card| card < self.state.position.cards.len());
        card.ok_or_else(|| {
            self.wrong_argument(call, value, "one card: check that there is one, and that no word was chosen. Go through a pile with `ipairs`")
        })
    }

    /// The position of a text among the `known` words. `place` says where those are declared, for the error.
    fn declared_word<'w>(
        &self,
        value: &Value,
        known: impl Iterator<Item = &'w str> + Clone,
        place: &str,
    ) -> CallResult<usize> {
        let text = value.as_string().map(|text| text.as_bytes());
        let position = |same: fn(&[u8], &[u8]) -> bool| {
            known.clone().position(|word| text.as_ref().is_some_and(|text| same(word.as_bytes(), text)))
        };
        let is_a_decision = place == "`decisions`";
        position(if is_a_decision { <[u8]>::eq_ignore_ascii_case } else { <[u8]>::eq }).ok_or_else(|| {
            let near = suggestion(&value.to_string().unwrap_or_default(), known.clone());
            Error::new(format!("{} is not declared in {place}", self.tables.describe(value)))
                .help(or_else(&near, "add it there, in what the script returns"))
                .into()
        })
    }

    fn wrong_argument(&self, call: &str, value: &Value, wanted: &str) -> Interruption {
        Error::new(format!("`{call}` was given {}", self.tables.describe(value)))
            .help(format!("it needs {wanted}"))
            .into()
    }

    fn carry_out(&mut self, call: Call) -> CallResult {
        match call {
            Call::Choose(arguments) => return self.choose(arguments),
            Call::About { card: Value::Nil } => {}
            Call::About { card } => {
                // No script can make this type of value, so `choose` can tell it from an option.
                let card = std::ptr::without_provenance_mut(self.card("about", &card)?);
                return Ok(Value::LightUserData(LightUserData(card)));
            }
            Call::Turn => return self.turn(),
            Call::Roll { sides } => return self.roll(&sides),
            Call::Shuffle { list } => self.shuffle(&list)?,
            Call::Draw { from, to, count } => return self.draw(&from, &to, &count),
            Call::Move { card, from, to } => self.move_card(&card, &from, &to)?,
            Call::Show { player, card } => self.show(&player, &card)?,
            Call::Count { player, event, times } => self.count(&player, &event, &times)?,
            Call::Say { first, rest } => self.say(&first, &rest)?,
        }
        Ok(Value::Nil)
    }
}

impl CallHandler for Referee<'_> {
    fn handle(&mut self, call: Call) -> CallResult {
        if self.trace.is_none() {
            return self.carry_out(call);
        }
        self.blame_line_if_piles_changed();
        let result = self.carry_out(call).map_err(|stop| self.at_the_blamed_line(stop));
        self.accept_the_piles();
        result
    }

    fn note_sort(&mut self, list: &Table) -> CallResult<()> {
        if let Some(pile) = self.tables.pile_of(list) {
            self.settle_arrivals()?;
            self.state.position.note_sort(pile);
        }
        Ok(())
    }

    fn note_line(&mut self, line: usize) {
        self.trace_line(line);
    }
}
