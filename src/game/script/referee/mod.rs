//! Runs one game of a script: carries out its calls, asks the players, and keeps the [`Position`] in step
//! with the script's tables.
//!
//! Our own calls update the position directly. Numbers and changed marks are read back at each question. So are
//! the piles, once the script has changed one by itself, and then also wherever a call finds a pile that is not
//! as the position has it.

mod absent_host;
mod arguments;
mod choices;
mod ending;
pub mod own_facts;
mod piles;
mod repeatability;
pub mod run;
pub mod state;
mod tables;
mod trace;

use mlua::{Function, Value};

use super::declaration::Declaration;
use super::declaration::script::Script;
use super::sandbox::calls;
use super::sandbox::calls::{Call, CallHandler};
use super::sandbox::meter::Interruption;
use super::sandbox::raw::{Handle, Operand, Peek, Stack};
use super::table::event::Event;
use super::table::position::Arrival;
use super::table::question::OfferedMove;
use super::table::setup::Setup;
use crate::game::{Halt, Host, MAX_SEATS, Outcome, mix};
use crate::wording::shortened;
use arguments::{FIRST, SECOND, THIRD};
use state::State;
use tables::{Tables, whole};
use trace::PileTrace;

/// A die or a choice takes about the time of this many steps of Lua.
const STEPS_PER_RECORD_ENTRY: u64 = 50;

type CallResult<T = Operand> = Result<T, Interruption>;

/// One game in play. It stands between the script, which calls it, and the host, which answers its questions.
pub struct Referee<'a> {
    tables: &'a Tables,
    setup: &'a Setup,
    declared: &'a Declaration,
    state: &'a mut State,
    host: &'a mut dyn Host<Script>,
    /// Whether the host wants to hear of events.
    is_observed: bool,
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
    /// Working memory, for the entries of one list and for the cards that one call moves.
    entries: Vec<(Peek, Peek)>,
    cards: Vec<usize>,
    /// The search for the line that spoilt a pile. Only a game that is played again line by line has one.
    trace: Option<PileTrace>,
}

impl Referee<'_> {
    /// Plays the game of `state` from its start, following its record as far as that goes.
    pub fn play(
        tables: &Tables,
        setup: &Setup,
        state: &mut State,
        host: &mut dyn Host<Script>,
    ) -> CallResult<Outcome> {
        let is_catching_up = std::mem::take(&mut state.is_waiting);
        if is_catching_up {
            state.position.reset(setup, &state.opening);
        }
        state.digest = 0;
        let played = tables.sandbox.run(|| {
            let game = tables.load()?;
            let play: Function = game.get("play")?;
            tables.lay_out((setup, &state.opening, &state.position), None, &game)?;
            let (first, middle) = (state.opening.first_player, tables.owner(None));
            let mut referee = Referee {
                tables,
                setup,
                declared: &setup.script.declared,
                state: &mut *state,
                is_observed: host.is_observing(),
                host,
                arrivals: Vec::new(),
                steps: 0,
                is_catching_up,
                has_unread_roll: false,
                options: Vec::new(),
                entries: Vec::new(),
                cards: Vec::new(),
                trace: None,
            };
            let returned: (Value, Value) = calls::handled_by(&mut referee, || {
                if setup.script.declared.players.is_listed {
                    play.call((tables.list_of(setup.rules.table.in_turn_order(first))?, middle))
                } else {
                    play.call((tables.owner(Some(first)), tables.owner(Some(first.other())), middle))
                }
            })?;
            referee.blame_line_if_piles_changed();
            referee
                .read_back(&tables.sandbox.raw.stack())
                .map_err(|stop| referee.at_the_blamed_line(stop))?;
            Ok(ending::outcome(tables, setup.rules.table, &returned)?)
        });
        state.steps =
            tables.sandbox.meter.reported_steps() + STEPS_PER_RECORD_ENTRY * (1 + state.record.len() as u64);
        state.hooked_steps = tables.sandbox.meter.hooked_steps();
        played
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
        self.state.digest = mix(self.state.digest ^ first ^ (second << 3) ^ (third << 25));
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
    fn turn(&mut self, stack: &Stack) -> CallResult {
        if self.state.position.turn == self.setup.rules.max_turns {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.settle_arrivals(stack)?;
        // A number that is invalid for the moment is left for the next choice to find.
        drop(self.read_numbers(stack));
        self.tables.sandbox.meter.begin_turn(&stack.raw.lua);
        self.state.position.begin_turn();
        self.announce(Event::Turn);
        Ok(Operand::Integer(self.state.position.turn.into()))
    }

    fn roll(&mut self, stack: &Stack) -> CallResult {
        let sides = match whole(stack.peek(FIRST)) {
            Some(sides @ 1..) => sides as u32,
            _ => return Err(self.wrong_argument(stack, "roll", FIRST, "a number of sides, as in roll(6)")),
        };
        self.tables.sandbox.meter.count_actions(1)?;
        self.note_roll(stack)?;
        self.add_to_digest([MAX_SEATS as u64, 0, sides.into()]);
        let face = self.random_below(sides) + 1;
        self.announce(Event::Rolled { face, sides });
        Ok(Operand::Integer(face.into()))
    }

    fn count(&mut self, stack: &Stack) -> CallResult<()> {
        let seat = self.player(stack, "count")?;
        let events = &self.tables.events;
        let event = events.find(stack, SECOND.into(), stack.peek(SECOND));
        let event = event.ok_or_else(|| self.undeclared(stack, events, SECOND.into(), "`events`"))?;
        let times = stack.peek(THIRD);
        let times = match whole(times) {
            Some(times @ 0..) => times as u64,
            None if times == Peek::Nil => 1,
            _ => {
                return Err(self.wrong_argument(stack, "count", THIRD, "a whole number of times, 0 or more"));
            }
        };
        self.add_to_digest([seat as u64, !(event as u32) as u64, times]);
        self.host.count(seat, event, if self.is_catching_up { 0 } else { times });
        Ok(())
    }

    fn show(&mut self, stack: &Stack) -> CallResult<()> {
        let (seat, card) = (self.player(stack, "show")?, self.card(stack, "show", SECOND.into())?);
        self.tables.sandbox.meter.count_actions(1)?;
        self.settle_arrivals(stack)?;
        self.read_numbers_for_observer(stack);
        self.read_piles(stack)?;
        self.tables.read_marks_early(card, &mut self.state.position);
        self.state.position.show(seat, card);
        self.announce(Event::Shown { seat, card });
        Ok(())
    }

    /// Announces the texts as one line, with spaces between them.
    fn say(&mut self, stack: &Stack) -> CallResult<()> {
        self.tables.sandbox.meter.count_actions(1)?;
        let given =
            (2..=stack.argument_count()).map(Handle::Argument).filter(|&part| stack.peek(part) != Peek::Nil);
        let parts = [FIRST].into_iter().chain(given);
        let is_a_text =
            |part: Handle| matches!(stack.peek(part), Peek::Text(_) | Peek::Integer(_) | Peek::Float(_));
        if let Some(other) = parts.clone().find(|&part| !is_a_text(part)) {
            return Err(self.wrong_argument(stack, "say", other, "a text, such as card.name"));
        }
        if self.is_observed {
            // Lua's texts are bytes, and `sub` may have cut a letter in half.
            let text = |part| {
                let part = stack.value(part)?;
                part.as_string().map_or_else(|| part.to_string(), |text| Ok(text.to_string_lossy()))
            };
            let line = parts.map(text).collect::<mlua::Result<Vec<_>>>()?.join(" ");
            self.read_numbers_for_observer(stack);
            self.announce(Event::Said(&shortened(&line, 1_000)));
        }
        Ok(())
    }

    /// Brings the position up to date with whatever the script has done to its tables.
    fn read_back(&mut self, stack: &Stack) -> CallResult<()> {
        self.settle_arrivals(stack)?;
        self.read_numbers(stack)?;
        self.has_unread_roll = false;
        self.tables.read_cards(stack, &mut self.state.position)
    }

    fn read_numbers(&mut self, stack: &Stack) -> CallResult<()> {
        self.tables.read_numbers(stack, |number, now| {
            let before = std::mem::replace(&mut self.state.position.numbers[number], now);
            if self.is_observed && before != now {
                self.announce(Event::Changed { setup: self.setup, number, before });
            }
        })
    }

    /// Announces changed numbers in good time, if somebody is watching. This must change no game, so a number
    /// that is invalid for the moment is left for the next choice to find.
    fn read_numbers_for_observer(&mut self, stack: &Stack) {
        if self.is_observed {
            drop(self.read_numbers(stack));
        }
    }

    /// Passes an event on to the host, unless the host has had it before.
    #[inline]
    fn announce(&mut self, event: Event) {
        if self.is_observed && !self.is_catching_up {
            self.host.observe(self.setup, self.state, event);
        }
    }

    #[inline]
    fn carry_out(&mut self, call: Call, stack: &Stack) -> CallResult {
        match call {
            Call::Choose => return self.choose(stack),
            Call::About if stack.peek(FIRST) == Peek::Nil => {}
            // No script can make a tag, so `choose` can tell it from an option.
            Call::About => return Ok(Operand::Tag(self.card(stack, "about", FIRST.into())?)),
            Call::Turn => return self.turn(stack),
            Call::Roll => return self.roll(stack),
            Call::Shuffle => self.shuffle(stack)?,
            Call::Draw => return self.draw(stack),
            Call::Move => self.move_card(stack)?,
            Call::Create => return self.create(stack),
            Call::Show => self.show(stack)?,
            Call::Count => self.count(stack)?,
            Call::Say => self.say(stack)?,
        }
        Ok(Operand::Nil)
    }
}

impl CallHandler for Referee<'_> {
    fn handle(&mut self, call: Call, stack: &Stack) -> CallResult {
        self.blame_line_if_piles_changed();
        let result = self.carry_out(call, stack).map_err(|stop| self.at_the_blamed_line(stop));
        self.accept_the_piles();
        result
    }

    fn note_sort(&mut self, pile: usize, stack: &Stack) -> CallResult<()> {
        self.settle_arrivals(stack)?;
        self.state.position.note_sort(pile);
        if self.tables.sandbox.pieces.may_have_changed() {
            return self.read_piles(stack);
        }
        self.tables.read_order(stack, pile, &mut self.state.position)
    }

    fn note_line(&mut self, line: usize) {
        self.trace_line(line);
    }
}
