//! A designer's own game, written in Lua. `docs/scripts.md` says what a script may do.
//!
//! The script's tables are the game. At each choice they are read into a [`Position`], which also tracks what each
//! seat knows, and players see only that.

mod declaration;
mod keys;
mod lints;
mod lua;
mod players;
mod position;
mod question;
mod syntax;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::Xxh3;

use super::{
    Description, FactEntry, Game, Halt, Host, Learnable, MOST_GROUPS, Narration, Played, Rng, Seat, Showable,
    Training, WideMoves,
};
use crate::error::{Error, ErrorKind, Result, Source};
use declaration::Declaration;
use keys::cards::Catalogue;
use keys::cards::Vocabulary;
use keys::setup::Setup;
use players::facts::{Fact, OwnFacts};
use players::narration::{self, Happening};
use position::Position;
use question::Question;

pub const RANDOM: &str = "random";
/// Stands in for lists, where a scenario has none.
pub const BRIEF_EXPERT: &str = "a briefly practised expert";
const DEFAULT_PRACTICE: [i64; 2] = [150_000, 150_000];

pub fn is_a_script(name: &str) -> bool {
    name.trim().to_lowercase().ends_with(".lua")
}

/// Each different one is kept until the program ends, so that it is as cheap to copy as a built-in game.
#[derive(Clone, Copy)]
pub struct Script(&'static Contents);

pub struct Contents {
    declared: &'static Declaration,
    vocabulary: Vocabulary,
    description: Description,
    training: Training,
    /// Equal for two scripts only where they play alike and practise alike.
    fingerprint: u128,
}

impl Deref for Script {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        self.0
    }
}

impl Script {
    pub fn load(source: Source) -> Result<&'static Self> {
        Self::kept(hash((&source.name, &source.text)), || {
            let declared = &*Box::leak(Box::new(Declaration::read(source)?));
            Ok(Contents::new(declared, Vocabulary::of(declared)?, &[]))
        })
    }

    /// The same script, knowing the fields and texts of these cards.
    pub fn with_cards(self, cards: &Catalogue) -> Result<Self> {
        self.with(&cards.vocabulary, &[])
    }

    /// The same, with the scenario's lists to practise against and to give other opinions: names and TOML.
    pub fn with_lists(self, lists: &[(String, String)]) -> Result<Self> {
        self.with(&self.vocabulary, lists)
    }

    fn with(self, vocabulary: &Vocabulary, lists: &[(String, String)]) -> Result<Self> {
        let Source { name, text, .. } = &*self.declared.source;
        let make = || Ok(Contents::new(self.declared, vocabulary.clone(), lists));
        Self::kept(hash((name, text, vocabulary, lists)), make).copied()
    }

    fn kept(key: u128, make: impl FnOnce() -> Result<Contents>) -> Result<&'static Self> {
        static KEPT: Mutex<BTreeMap<u128, &Script>> = Mutex::new(BTreeMap::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(script) = kept.get(&key) {
            return Ok(script);
        }
        let script = &*Box::leak(Box::new(Self(Box::leak(Box::new(make()?)))));
        kept.insert(key, script);
        Ok(script)
    }

    pub fn text(self) -> &'static str {
        &self.0.declared.source.text
    }

    pub fn has_cards(self) -> bool {
        !self.declared.cards.is_empty()
    }
}

impl Contents {
    fn new(declared: &'static Declaration, vocabulary: Vocabulary, own: &[(String, String)]) -> Self {
        let fingerprint = hash((&declared.source.text, &vocabulary, own));
        let own: Vec<_> = own.iter().map(|(name, keys)| (leaked(name), leaked(keys))).collect();
        let random = (RANDOM, "about = 'Picks among all moves and words by lot.'");
        let lists = own.iter().copied().chain(own.iter().all(|it| it.0 != RANDOM).then_some(random));
        let itself = std::iter::repeat_n(None, own.len().max(1));
        let partners = own.iter().map(|it| Some(it.0)).chain(own.is_empty().then_some(Some(RANDOM)));
        let file = declared.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let description = Description {
            name: file,
            is_a_script: true,
            slowness: 10,
            decisions: &declared.decisions,
            groups: MOST_GROUPS,
            highest_index: WideMoves::ALL / MOST_GROUPS - 1,
            events: &declared.events,
            side_keys: keys::side_keys(declared).leak(),
            lists: lists.collect::<Vec<_>>().leak(),
            best_list: own.first().map_or(BRIEF_EXPERT, |it| it.0),
            quick_example: "--side standard --side \"life +2\"",
            ..Description::BLANK
        };
        let training = Training {
            inputs: players::senses::INPUTS,
            senses_moves_apart: true,
            partners: itself.chain(partners).map(|name| (name, 1)).collect::<Vec<_>>().leak(),
            default_practice: DEFAULT_PRACTICE,
        };
        Self { declared, vocabulary, description, training, fingerprint }
    }
}

fn leaked(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

pub struct State {
    starter: Seat,
    /// As they were dealt.
    decks: [Vec<u16>; 2],
    position: Position,
    /// The latest.
    question: Question,
    /// Each die, lot and choice so far. Lua can't be copied, but with these the game can be played again.
    record: Vec<u32>,
    /// A hash of the dice asked for, the questions and the events so far, to tell whether a replay is the same game.
    digest: u64,
    is_waiting: bool,
    own_facts: OwnFacts,
    mistake: RefCell<Option<Error>>,
}

impl State {
    fn new(setup: &Setup, starter: Seat, decks: [Vec<u16>; 2]) -> Self {
        Self {
            starter,
            position: Position::opening(setup, &decks),
            decks,
            question: Question::default(),
            record: setup.rules.record.clone(),
            digest: 0,
            is_waiting: false,
            own_facts: OwnFacts::default(),
            mistake: RefCell::default(),
        }
    }
}

impl Game for Script {
    type Setup = Setup;
    type State = State;
    type Moves = WideMoves;
    type Fact = Fact;
    type Happening<'a> = Happening<'a>;

    fn description(self) -> &'static Description {
        &self.0.description
    }

    fn start(setup: &Setup, starter: Seat, rng: &mut Rng) -> State {
        State::new(setup, starter, Seat::BOTH.map(|seat| setup.deal(seat, rng)))
    }

    fn play(setup: &Setup, state: &mut State, host: &mut impl Host<Self>) -> Halt {
        lua::play(setup, state, host)
    }

    fn take_mistake(setup: &Setup, state: &mut State) -> Option<Error> {
        let mistake = state.mistake.take()?;
        if mistake.kind() == ErrorKind::Unrepeatable {
            return Some(mistake);
        }
        let mistake = mistake.note(format!("in turn {} of a game", state.position.turn));
        let is_a_replay = !setup.rules.record.is_empty();
        Some(if is_a_replay { mistake } else { mistake.in_game(setup.scenario_of(state)) })
    }

    fn length(state: &State) -> u32 {
        state.position.turn
    }

    fn tell_move(setup: &Setup, state: &State, played: Played, names: [&str; 2]) -> Option<String> {
        Some(narration::tell_move(setup, state, played.choice, names))
    }

    fn tell(setup: &Setup, state: &State, happening: Happening, names: [&str; 2]) -> Narration {
        narration::tell(setup, state, happening, names)
    }

    fn tell_start(setup: &Setup, state: &State, names: [&str; 2]) -> Vec<String> {
        narration::tell_start(setup, state, names)
    }

    fn facts(self) -> Vec<FactEntry<Fact>> {
        players::facts::entries(self)
    }

    fn dealable(setup: &Setup, seat: Seat) -> Vec<(String, u32)> {
        let cards = setup.pools[seat].iter();
        cards.map(|(&card, &copies)| (setup.cards.name(card).to_owned(), copies)).collect()
    }

    fn for_each_dealt(setup: &Setup, end: &State, seat: Seat, mut visit: impl FnMut(usize, u32, bool)) {
        let mut held = vec![(0, false); setup.pools[seat].len()];
        setup.for_each_copy(&end.position, seat, &mut |card, was_played| {
            held[card] = (held[card].0 + 1, held[card].1 || was_played);
        });
        let held = held.into_iter().enumerate().filter(|(_, (copies, _))| *copies > 0);
        held.for_each(|(card, (copies, was_played))| visit(card, copies, was_played));
    }

    fn showable(self) -> Option<&'static dyn Showable<Self>> {
        Some(&narration::AtTheTable)
    }

    fn learnable(self) -> Option<impl Learnable<Self>> {
        Some(self)
    }
}
