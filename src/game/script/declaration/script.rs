//! A loaded script: its declaration, with the description and the training defaults that the rest of the
//! program asks of any game.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use super::cards::{Catalogue, Vocabulary};
use super::{DECK, Declaration, hash, leaked};
use crate::error::{Result, Source};
use crate::game::{Conventions, Description, MOST_GROUPS, Seat, Training, WideMoves};

/// The name of the strategy that picks among all legal moves at random.
pub const RANDOM: &str = "random";
/// The name of the strategy that stands in for priority lists, where a scenario has none.
pub const BRIEF_EXPERT: &str = "a briefly practised expert";
/// The number of network inputs for any script. In a game that needs more, some features share an input.
pub const INPUT_COUNT: usize = 1 << 13;
const DEFAULT_TRAINING_GAMES: [i64; 2] = [150_000, 150_000];

/// Whether a file name is that of a Lua script. To learn how a game is to be treated, read its
/// [`Conventions`].
pub fn is_a_script(name: &str) -> bool {
    name.trim().to_lowercase().ends_with(".lua")
}

/// Each different one is kept until the program ends, so that it is as cheap to copy as a built-in game.
#[derive(Clone, Copy)]
pub struct Script(pub &'static Contents);

/// What a [`Script`] points to.
pub struct Contents {
    pub declared: &'static Declaration,
    /// The fields and texts of the script's own cards, and of any that [`Script::with_cards`] added.
    pub vocabulary: Vocabulary,
    pub description: Description,
    pub training: Training,
    /// Equal for two scripts only where they play alike and train alike.
    pub fingerprint: u128,
}

impl Deref for Script {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        self.0
    }
}

impl Script {
    /// Runs the script's top level and checks what it declares.
    pub fn load(source: Source) -> Result<&'static Self> {
        Self::kept(hash((&source.name, &source.text)), || {
            let declared = &*Box::leak(Box::new(Declaration::read(source)?));
            Ok(Contents::new(declared, Vocabulary::of(declared)?, &[]))
        })
    }

    /// Returns this script, knowing the fields and texts of these cards.
    pub fn with_cards(self, cards: &Catalogue) -> Result<Self> {
        self.with(&cards.vocabulary, &[])
    }

    /// Returns this script with the scenario's priority lists, which `expert` trains against and which give
    /// second opinions. Each is a name and its TOML.
    pub fn with_lists(self, lists: &[(String, String)]) -> Result<Self> {
        self.with(&self.vocabulary, lists)
    }

    fn with(self, vocabulary: &Vocabulary, lists: &[(String, String)]) -> Result<Self> {
        let Source { name, text, .. } = &*self.declared.code.source;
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
        &self.0.declared.code.source.text
    }

    /// Whether the script lists cards of its own.
    pub fn has_cards(self) -> bool {
        !self.declared.cards.is_empty()
    }
}

impl Contents {
    fn new(declared: &'static Declaration, vocabulary: Vocabulary, own: &[(String, String)]) -> Self {
        let fingerprint = hash((&declared.code.source.text, &vocabulary, own));
        let own: Vec<_> = own.iter().map(|(name, keys)| (leaked(name), leaked(keys))).collect();
        let random = (RANDOM, "about = 'Picks among all moves and words by lot.'");
        let lists = own.iter().copied().chain(own.iter().all(|it| it.0 != RANDOM).then_some(random));
        let itself = std::iter::repeat_n(None, own.len().max(1));
        let partners = own.iter().map(|it| Some(it.0)).chain(own.is_empty().then_some(Some(RANDOM)));
        let file = declared.code.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let description = Description {
            name: file,
            conventions: Conventions::SCRIPT,
            slowness: 10,
            decisions: &declared.decisions,
            groups: MOST_GROUPS,
            highest_index: WideMoves::ALL / MOST_GROUPS - 1,
            events: &declared.events,
            side_keys: side_keys(declared).leak(),
            lists: lists.collect::<Vec<_>>().leak(),
            best_list: own.first().map_or(BRIEF_EXPERT, |it| it.0),
            quick_example: "--side standard --side \"life +2\"",
            ..Description::BLANK
        };
        let training = Training {
            inputs: INPUT_COUNT,
            senses_moves_apart: true,
            partners: itself.chain(partners).map(|name| (name, 1)).collect::<Vec<_>>().leak(),
            default_practice: DEFAULT_TRAINING_GAMES,
        };
        Self { declared, vocabulary, description, training, fingerprint }
    }
}

/// The keys of a side's table: `deck` if players have one, and each of a player's numbers.
fn side_keys(declared: &Declaration) -> Vec<&'static str> {
    let deck = declared.piles.find(Some(Seat::A), DECK).map(|_| DECK);
    deck.into_iter()
        .chain(declared.player_numbers().iter().map(|it| leaked(&it.name.to_lowercase())))
        .collect()
}
