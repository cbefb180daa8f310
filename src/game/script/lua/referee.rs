//! Carries out a script's calls, and keeps the position up with its tables.

use mlua::{Function, LightUserData, MultiValue, Table, Value};

use super::calls::{self, Answering, Call};
use super::or_else;
use super::sandbox::Interruption;
use super::tables::{Tables, whole};
use crate::error::Error;
use crate::game::script::declaration::Declaration;
use crate::game::script::keys::setup::Setup;
use crate::game::script::players::narration::Happening;
use crate::game::script::position::{Arrival, Position};
use crate::game::script::question::{MOST_OFFERS, OfferedMove, hiding_place};
use crate::game::script::{Script, State};
use crate::game::{Halt, Host, Move, MoveSet, Outcome, Seat, View, WideMoves};
use crate::wording::{shortened, suggestion};

type CallResult<T = Value> = Result<T, Interruption>;

pub struct Referee<'a> {
    tables: &'a Tables,
    setup: &'a Setup,
    declared: &'static Declaration,
    state: &'a mut State,
    host: &'a mut dyn Host<Script>,
    arrivals: Vec<Arrival>,
    /// How much of the state's record this game has used.
    steps: usize,
    /// The host has seen all of this before.
    is_catching_up: bool,
    /// Kept for its memory.
    options: Vec<OfferedMove>,
}

impl<'a> Referee<'a> {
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
        tables.sandbox.run(|| {
            let play: Function = tables.load()?.get("play")?;
            tables.lay_out(setup, &state.position, None)?;
            let owners = [Some(state.starter), Some(state.starter.other()), None].map(|it| tables.owner(it));
            let (declared, (arrivals, options)) = (setup.script.declared, Default::default());
            let mut referee =
                Self { tables, setup, declared, state, host, arrivals, steps: 0, is_catching_up, options };
            let winner: Value = calls::answered_by(&mut referee, || play.call(<(_, _, _)>::from(owners)))?;
            referee.read_back()?;
            match (tables.seat_of(&winner), &winner) {
                (Some(seat), _) => Ok(Outcome::win_for(seat)),
                (None, Value::Nil | Value::Boolean(false)) => Ok(Outcome::Draw),
                _ => Err(Error::new(format!("`play` returned {}", tables.describe(&winner)))
                    .help("return the player who won, as in `return me`, or nothing for a draw"))?,
            }
        })
    }

    fn choose(&mut self, mut arguments: MultiValue) -> CallResult {
        let seat = self.player("choose", &arguments.pop_front().unwrap_or_default())?;
        let names = self.declared.decisions.iter().map(|decision| decision.name);
        let decision =
            self.declared_word(&arguments.pop_front().unwrap_or_default(), names, "`decisions`")?;
        let mut about = None;
        self.options.clear();
        for argument in &arguments {
            match argument {
                Value::LightUserData(card) => about = Some(card.0.addr()),
                Value::Table(list) if !list.has_metatable() || self.is_a_list(argument) => {
                    list.sequence_values().try_for_each(|option| self.add_option(decision, &option?))?;
                }
                option => self.add_option(decision, option)?,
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
                let cards = self
                    .options
                    .iter()
                    .filter_map(|it| if let OfferedMove::Card(card) = it { Some(*card) } else { None });
                let unseen: Vec<usize> =
                    cards.filter(|&it| hiding_place(&self.state.position, seat, it) == Some(pile)).collect();
                let lot = self.below(unseen.len() as u32)?;
                self.chosen(seat, unseen[lot as usize])
            }
        })
    }

    fn is_a_list(&self, table: &Value) -> bool {
        self.tables.card_of(table).is_none() && self.tables.seat_of(table).is_none()
    }

    fn add_option(&mut self, decision: usize, option: &Value) -> CallResult<()> {
        let offer = match option {
            Value::Nil | Value::Boolean(false) => return Ok(()),
            Value::String(_) => {
                let words = self.declared.decisions[decision].words;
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

    fn chosen(&mut self, seat: Seat, card: usize) -> Value {
        self.state.position.cards[card].was_chosen[seat] = true;
        self.tables.card(card)
    }

    fn ask(&mut self, seat: Seat, decision: usize, about: Option<usize>) -> CallResult<OfferedMove> {
        self.read_back()?;
        let state = &mut *self.state;
        state.own_facts.forget();
        state.question.put((seat, decision), &self.options, about, &state.position).ok_or_else(|| {
            Error::new(format!("this choice has too many options: the limit is {MOST_OFFERS}"))
                .help("split it in two")
        })?;
        let legal = state.question.legal;
        if !legal.has_several() {
            return Ok(state.question.offer(legal.first()));
        }
        state.position.choices[seat] += 1;
        let recorded = self
            .recorded(|step| (step as usize) < WideMoves::ALL && legal.contains(Move::word(step as usize)));
        if let Some(choice) = recorded.map(|step| Move::word(step as usize)) {
            self.tell(Happening::Chose(choice));
            return Ok(self.state.question.offer(choice));
        }
        self.tables.sandbox.meter.look_at_the_clock();
        let answer =
            self.host.ask(View::new(self.setup.script, self.setup, self.state, seat, decision, legal));
        self.tables.sandbox.meter.skip_the_wait();
        if self.state.mistake.get_mut().is_some() {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.state.is_waiting = answer.is_err();
        let choice = answer.map_err(Interruption::Halt)?;
        self.note(choice.number() as u32);
        Ok(self.state.question.offer(choice))
    }

    /// A record that no longer fits the script is dropped from there on.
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

    fn note(&mut self, step: u32) {
        self.state.record.push(step);
        self.steps += 1;
    }

    fn below(&mut self, options: u32) -> CallResult<u32> {
        self.tables.sandbox.meter.count_a_call()?;
        Ok(self.recorded(|step| step < options).unwrap_or_else(|| {
            let step = self.host.rng().below(options);
            self.note(step);
            step
        }))
    }

    fn turn(&mut self) -> CallResult {
        if self.state.position.turn == self.setup.rules.max_turns {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.settle_arrivals()?;
        self.read_for_an_onlooker();
        self.tables.sandbox.meter.begin_turn();
        let position = &mut self.state.position;
        (position.turn, position.choices) = (position.turn + 1, [0; 2]);
        self.tell(Happening::Turn);
        Ok(Value::Integer(self.state.position.turn.into()))
    }

    fn roll(&mut self, sides: &Value) -> CallResult {
        let sides = match whole(sides) {
            Some(sides @ 1..) => sides as u32,
            _ => return Err(self.wrong("roll", sides, "a number of sides, as in roll(6)")),
        };
        let face = self.below(sides)? + 1;
        self.tell(Happening::Rolled { face, sides });
        Ok(Value::Integer(face.into()))
    }

    fn shuffle(&mut self, list: &Value) -> CallResult<()> {
        let (list, pile) = self.list("shuffle", list)?;
        self.settle_arrivals()?;
        let mut values: Vec<Value> = list.sequence_values().collect::<mlua::Result<_>>()?;
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last as u32 + 1)? as usize);
        }
        let cards: Vec<usize> = values.iter().filter_map(|value| self.tables.card_of(value)).collect();
        values.into_iter().zip(1..).try_for_each(|(value, place)| list.raw_seti(place, value))?;
        let position = &mut self.state.position;
        cards.iter().for_each(|&card| position.lose_track_of(card));
        if let Some(pile) = pile {
            position.rearrange(pile, &cards);
            position.find_the_cards();
        }
        Ok(())
    }

    fn draw(&mut self, from: &Value, to: &Value, count: &Value) -> CallResult {
        let (from, to) = (self.list("draw", from)?.0, self.list("draw", to)?);
        let wanted = if count.is_nil() { Some(1) } else { whole(count) };
        let wanted = wanted
            .ok_or_else(|| self.wrong("draw", count, "a number of cards, as in draw(deck, hand, 2)"))?;
        let drawn = from.raw_len().min(wanted.max(0) as usize);
        for _ in 0..drawn {
            let card = self.card("draw", &from.raw_get(1)?)?;
            self.shift(card, (from, 1), to, true)?;
        }
        Ok(Value::Integer(drawn as i64))
    }

    fn move_card(&mut self, moved: &Value, from: &Value, to: &Value) -> CallResult<()> {
        let (card, (from, pile), to) =
            (self.card("move", moved)?, self.list("move", from)?, self.list("move", to)?);
        let likely = pile.and_then(|pile| self.state.position.piles[pile].iter().position(|&it| it == card));
        let is_there = |&place: &usize| from.raw_get::<Value>(place + 1).is_ok_and(|value| value == *moved);
        let Some(place) = likely
            .filter(is_there)
            .or_else(|| from.sequence_values::<Value>().position(|it| it.is_ok_and(|it| it == *moved)))
        else {
            let name = |pile: usize| format!("`{}`", self.declared.piles[pile].name);
            let lies = self.state.position.cards[card].pile.filter(|&it| Some(it) != pile);
            let lies = lies.map(|pile| format!("it was last in a pile {}: ", name(pile))).unwrap_or_default();
            Err(Error::new(format!("{} is not in {}", self.tables.describe(moved), pile.map_or("that list".into(), name)))
                .help(format!("{lies}write move(card, from, to), and check whose pile it is and that it hasn't moved already")))?
        };
        self.shift(card, (from, place + 1), to, false)
    }

    fn shift(
        &mut self,
        card: usize,
        (from, place): (&Table, usize),
        to: (&Table, Option<usize>),
        was_on_top: bool,
    ) -> CallResult<()> {
        self.tables.sandbox.meter.count_a_call()?;
        from.raw_remove(place)?;
        to.0.raw_push(self.tables.card(card))?;
        if self.arrivals.iter().any(|earlier| earlier.card == card) {
            self.settle_arrivals()?;
        }
        self.read_for_an_onlooker();
        self.arrivals.push(self.state.position.move_card(card, to.1, was_on_top));
        if self.declared.face_down.is_none() { self.settle_arrivals() } else { Ok(()) }
    }

    fn settle_arrivals(&mut self) -> CallResult<()> {
        for place in 0..self.arrivals.len() {
            let arrival = self.arrivals[place];
            if self.declared.face_down.is_some() {
                self.tables.read_marks(arrival.card, &mut self.state.position)?;
            }
            let is_known = self.state.position.settle(arrival);
            self.tell(Happening::Moved { setup: self.setup, arrival, is_known });
        }
        self.arrivals.clear();
        Ok(())
    }

    /// Brings the position up to date with whatever the script has done to its tables.
    fn read_back(&mut self) -> CallResult<()> {
        self.settle_arrivals()?;
        self.read_numbers()?;
        self.tables.read_piles(&mut self.state.position)
    }

    fn read_numbers(&mut self) -> CallResult<()> {
        for number in 0..self.declared.numbers.len() {
            let now = self.tables.read_number(number)?;
            let before = std::mem::replace(&mut self.state.position.numbers[number], now);
            if before != now {
                self.tell(Happening::Changed { setup: self.setup, number, before });
            }
        }
        Ok(())
    }

    /// It changes no game: a number that is wrong only for now is left for the next choice to find.
    fn read_for_an_onlooker(&mut self) {
        if self.host.sees() {
            drop(self.read_numbers());
        }
    }

    fn tell(&mut self, happening: Happening) {
        if !self.is_catching_up {
            self.host.see(self.setup, self.state, happening);
        }
    }

    fn player(&self, call: &str, value: &Value) -> CallResult<Seat> {
        self.tables.seat_of(value).ok_or_else(|| self.wrong(call, value, "a player first, such as `me`"))
    }

    fn card(&self, call: &str, value: &Value) -> CallResult<usize> {
        let card = self.tables.card_of(value).filter(|&card| card < self.state.position.cards.len());
        card.ok_or_else(|| {
            self.wrong(call, value, "one card: check that there is one, and that no word was chosen. Go through a pile with `ipairs`")
        })
    }

    /// With its pile, if it is one.
    fn list<'v>(&self, call: &str, value: &'v Value) -> CallResult<(&'v Table, Option<usize>)> {
        let wrong = || self.wrong(call, value, "a pile, such as `me.hand`");
        let list =
            value.as_table().filter(|it| !it.has_metatable() || self.is_a_list(value)).ok_or_else(wrong)?;
        Ok((list, self.tables.pile_of(list)))
    }

    fn declared_word<'w>(
        &self,
        value: &Value,
        known: impl Iterator<Item = &'w str> + Clone,
        place: &str,
    ) -> CallResult<usize> {
        let text = value.as_string().map(|text| text.as_bytes());
        let position = |same: fn(&[u8], &[u8]) -> bool| {
            known.clone().position(|it| text.as_ref().is_some_and(|text| same(it.as_bytes(), text)))
        };
        let is_a_decision = place == "`decisions`";
        position(if is_a_decision { <[u8]>::eq_ignore_ascii_case } else { <[u8]>::eq }).ok_or_else(|| {
            let near = suggestion(&value.to_string().unwrap_or_default(), known.clone());
            Error::new(format!("{} is not declared in {place}", self.tables.describe(value)))
                .help(or_else(&near, "add it there, in what the script returns"))
                .into()
        })
    }

    fn wrong(&self, call: &str, value: &Value, wanted: &str) -> Interruption {
        Error::new(format!("`{call}` was given {}", self.tables.describe(value)))
            .help(format!("it needs {wanted}"))
            .into()
    }
}

impl Answering for Referee<'_> {
    fn answer(&mut self, call: Call) -> CallResult {
        match call {
            Call::Choose(arguments) => return self.choose(arguments),
            Call::About(Value::Nil) => {}
            Call::About(card) => {
                return Ok(Value::LightUserData(LightUserData(std::ptr::without_provenance_mut(
                    self.card("about", &card)?,
                ))));
            }
            Call::Turn(()) => return self.turn(),
            Call::Roll(sides) => return self.roll(&sides),
            Call::Shuffle(list) => self.shuffle(&list)?,
            Call::Draw((from, to, count)) => return self.draw(&from, &to, &count),
            Call::Move((card, from, to)) => self.move_card(&card, &from, &to)?,
            Call::Show((player, card)) => {
                let (seat, card) = (self.player("show", &player)?, self.card("show", &card)?);
                self.read_back()?;
                self.state.position.cards[card].is_known[seat] = true;
                self.tell(Happening::Shown { seat, card });
            }
            Call::Count((player, event)) => {
                let seat = self.player("count", &player)?;
                let event = self.declared_word(&event, self.declared.events.iter().copied(), "`events`")?;
                self.host.count(seat, event, u64::from(!self.is_catching_up));
            }
            Call::Say(text @ (Value::String(_) | Value::Integer(_) | Value::Number(_))) => {
                if self.host.sees() {
                    self.read_for_an_onlooker();
                    self.tell(Happening::Said(&shortened(&text.to_string()?, 1_000)));
                }
            }
            Call::Say(other) => return Err(self.wrong("say", &other, "a text, such as card.name")),
        }
        Ok(Value::Nil)
    }
}
