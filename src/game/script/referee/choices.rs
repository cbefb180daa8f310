//! The referee's call `choose`: gathers the script's options, and asks a player where there are several.

use super::arguments::SECOND;
use super::state::State;
use super::tables::whole;
use super::{CallResult, Referee};
use crate::error::Error;
use crate::game::script::sandbox::meter::Interruption;
use crate::game::script::sandbox::pieces::Piece;
use crate::game::script::sandbox::raw::{Handle, Operand, Peek, Stack};
use crate::game::script::table::event::Event;
use crate::game::script::table::history::OwnChoice;
use crate::game::script::table::question::{MAX_OFFERS, OfferedMove, hiding_place};
use crate::game::{Halt, Move, MoveSet, Outcome, Seat, View, WideMoves};

impl Referee<'_> {
    /// Returns the chosen option, or `nil` if there is none to choose.
    pub(super) fn choose(&mut self, stack: &Stack) -> CallResult {
        self.tables.sandbox.meter.count_actions(1)?;
        let seat = self.player(stack, "choose")?;
        let decisions = &self.tables.decisions;
        let decision = decisions
            .find(stack, SECOND.into(), stack.peek(SECOND))
            .or_else(|| decisions.find_by(stack, SECOND.into(), <[u8]>::eq_ignore_ascii_case))
            .ok_or_else(|| self.undeclared(stack, decisions, SECOND.into(), "`decisions`"))?;
        let mut about = None;
        self.options.clear();
        for argument in (3..=stack.argument_count()).map(Handle::Argument) {
            let value = stack.peek(argument);
            let pieces = &self.tables.sandbox.pieces;
            match (value, pieces.pile(value)) {
                (Peek::Tag(card), _) => {
                    if about.replace(card).is_some() {
                        Err(Error::new("`choose` was given `about` twice")
                            .help("a question is about one card"))?;
                    }
                }
                (_, Some(pile)) if !pieces.may_have_changed() => {
                    self.options
                        .extend(self.state.position.piles[pile].iter().copied().map(OfferedMove::Card));
                }
                (Peek::Table(_), pile) if self.tables.is_a_list(stack, argument) => {
                    self.add_options(stack, decision, argument, pile.is_some())?;
                }
                _ => self.add_option(stack, decision, argument.into(), value)?,
            }
        }
        let offer = match self.options[..] {
            [] => return Ok(Operand::Nil),
            [only] => only,
            _ => self.ask(stack, seat, decision, about)?,
        };
        Ok(match offer {
            OfferedMove::Word(word) => self.tables.words[decision].kept[word].into(),
            OfferedMove::Number(number) => Operand::Integer(number.into()),
            OfferedMove::Player(chosen) => self.tables.player(chosen).into(),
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
    fn add_options(
        &mut self,
        stack: &Stack,
        decision: usize,
        list: Handle,
        is_a_pile: bool,
    ) -> CallResult<()> {
        let mut entries = std::mem::take(&mut self.entries);
        entries.clear();
        stack.read_entries(list, &mut entries);
        let place_of =
            |(key, _): &(Peek, Peek)| if let Peek::Integer(place) = *key { Some(place) } else { None };
        if !entries.is_sorted_by_key(place_of) {
            entries.sort_unstable_by_key(place_of);
        }
        if entries.last().is_some_and(|last| place_of(last).is_none()) && !is_a_pile {
            Err(Error::new("`choose` was given a table that is not a list")
                .help("put the options in a list, with table.insert(options, option)"))?;
        }
        for entry in &entries {
            if let Some(place) = place_of(entry) {
                self.add_option(stack, decision, Operand::Item(list, place), entry.1)?;
            }
        }
        self.entries = entries;
        Ok(())
    }

    /// Adds one option. `nil` and `false` are none, so that a script may write `can_pass and "pass"`.
    #[inline(always)]
    fn add_option(&mut self, stack: &Stack, decision: usize, option: Operand, value: Peek) -> CallResult<()> {
        let offer = match (value, self.tables.sandbox.pieces.piece(value)) {
            (Peek::Nil | Peek::Flag(false), _) => return Ok(()),
            (_, Some(Piece::Card(card))) => OfferedMove::Card(card),
            (_, Some(Piece::Player(seat))) => OfferedMove::Player(seat),
            (Peek::Text(_), _) => {
                let words = &self.tables.words[decision];
                let word = words.find(stack, option, value);
                OfferedMove::Word(
                    word.ok_or_else(|| self.undeclared(stack, words, option, "that decision's words"))?,
                )
            }
            _ => OfferedMove::Number(whole(value).ok_or_else(|| {
                Error::new(format!("`choose` can't offer {}", self.tables.describe_at(stack, option)))
                    .help("offer cards, players, whole numbers or the decision's words, or lists of those")
            })?),
        };
        self.options.push(offer);
        Ok(())
    }

    /// Notes that `seat` has picked a card, and returns the card's Lua table.
    fn chosen(&mut self, seat: Seat, card: usize) -> Operand {
        self.state.position.note_choice(seat, card);
        self.tables.cards.table(card).into()
    }

    /// Gets the answer from the record or else from the host. Nobody is asked if the options come to one
    /// move.
    fn ask(
        &mut self,
        stack: &Stack,
        seat: Seat,
        decision: usize,
        about: Option<usize>,
    ) -> CallResult<OfferedMove> {
        self.read_back(stack)?;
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
        state.position.note_question(seat);
        self.add_to_digest([seat as u64, decision as u64, legal.count().into()]);
        let recorded = self.recorded(|step| {
            (step as usize) < WideMoves::CAPACITY && legal.contains(Move::word(step as usize))
        });
        if let Some(choice) = recorded.map(|step| Move::word(step as usize)) {
            self.announce(Event::Chose(choice));
            return Ok(self.answer(choice));
        }
        let view = View::new(self.setup, self.state, seat, decision, legal);
        let answer = self.tables.sandbox.meter.clock.paused(|| self.host.ask(view));
        if self.state.error.get_mut().is_some() {
            return Err(Interruption::Halt(Halt::Over(Outcome::Unfinished)));
        }
        self.state.is_waiting = answer.is_err();
        let choice = answer.map_err(Interruption::Halt)?;
        self.add_to_record(choice.number() as u32);
        Ok(self.answer(choice))
    }

    /// Lets the seat that was asked remember its answer, and returns what that stands for.
    fn answer(&mut self, choice: Move) -> OfferedMove {
        let State { question, position, .. } = &mut *self.state;
        let offer = question.offer(choice);
        position.history.note_choice(
            question.seat,
            OwnChoice { turn: position.turn, decision: question.decision, offer },
        );
        offer
    }
}
