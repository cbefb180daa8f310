//! A loaded script: its declaration, with the description and the training defaults that the rest of the
//! program asks of any game.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;

use super::cards::{Catalogue, Vocabulary};
use super::{DECK, Declaration, hash, intern};
use crate::error::{Result, Source};
use crate::game::{Conventions, Description, MAX_GROUPS, Seat, TrainingSpec, WideMoves};

/// The name of the strategy that picks among all legal moves at random.
pub const RANDOM: &str = "random";
/// The name of the strategy that stands in for priority lists, where a scenario has none.
pub const BRIEF_EXPERT: &str = "a briefly practised expert";
/// How many of the latest scripts stay loaded. Reading one scenario asks for its script several times, and
/// `tune` reads thousands of scenarios.
const CACHED_SCRIPTS: usize = 2;
const DEFAULT_TRAINING_GAMES: [i64; 2] = [640_000, 640_000];

/// Whether a file name is that of a Lua script. To learn how a game is to be treated, read its
/// [`Conventions`].
pub fn is_a_script(name: &str) -> bool {
    name.trim().to_lowercase().ends_with(".lua")
}

/// A script, as a game. Clones share its contents, which are freed with the last of them.
#[derive(Clone)]
pub struct Script(Arc<Contents>);

/// What a [`Script`] points to.
pub struct Contents {
    pub declared: Arc<Declaration>,
    /// The fields and texts of the script's own cards, and of any that [`Script::with_cards`] added.
    pub vocabulary: Vocabulary,
    /// The names of those cards.
    pub card_names: IndexSet<String>,
    /// For each text of the vocabulary, the number of the first that differs from it only in its capitals.
    alike_texts: Vec<i32>,
    pub description: Description,
    pub training: TrainingSpec,
    /// Equal for two scripts only where they play alike and train alike.
    pub fingerprint: u128,
}

impl Deref for Script {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl Script {
    /// Runs the script's top level and checks what it declares, unless the script is among the latest.
    pub fn load(source: Source) -> Result<Self> {
        /// The latest script comes first.
        static CACHE: Mutex<Vec<Script>> = Mutex::new(Vec::new());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let is_the_same = |script: &Self| {
            let cached = &script.declared.code.source;
            cached.name == source.name && cached.text == source.text
        };
        let script = match cache.iter().position(is_the_same) {
            Some(position) => cache.remove(position),
            None => {
                let declared = Arc::new(Declaration::read(source)?);
                let names = declared.cards.keys().map(str::to_owned).collect();
                Self::new(&declared, Vocabulary::of(&declared)?, names, &[])
            }
        };
        cache.insert(0, script.clone());
        cache.truncate(CACHED_SCRIPTS);
        Ok(script)
    }

    /// Returns this script, knowing the fields and texts of these cards.
    pub fn with_cards(&self, cards: &Catalogue) -> Self {
        let names =
            self.card_names.iter().cloned().chain((0..cards.len()).map(|card| cards.name(card).to_owned()));
        Self::new(&self.declared, cards.vocabulary.clone(), names.collect(), &[])
    }

    /// Returns this script with the scenario's priority lists, which `expert` is measured against and which give
    /// second opinions. Each is a name and its TOML.
    pub fn with_lists(&self, lists: &[(String, String)]) -> Self {
        Self::new(&self.declared, self.vocabulary.clone(), self.card_names.clone(), lists)
    }

    /// A value as priority lists read it. They ignore capitals, so `heal` must equal both a card Heal and an effect heal.
    #[inline]
    pub fn text_for_lists(&self, value: i32) -> i32 {
        Vocabulary::position_of_text(value)
            .and_then(|text| self.alike_texts.get(text))
            .copied()
            .unwrap_or(value)
    }

    pub fn text(&self) -> &str {
        &self.declared.code.source.text
    }

    /// Whether the script lists cards of its own.
    pub fn has_cards(&self) -> bool {
        !self.declared.cards.is_empty()
    }

    /// `own` holds the name and the TOML of each of the scenario's priority lists.
    fn new(
        declared: &Arc<Declaration>,
        vocabulary: Vocabulary,
        card_names: IndexSet<String>,
        own: &[(String, String)],
    ) -> Self {
        let fingerprint = hash((&declared.code.source.text, &vocabulary, own));
        let own: Vec<_> = own.iter().map(|(name, keys)| (*intern(name), Cow::Owned(keys.clone()))).collect();
        let random = (RANDOM, Cow::Borrowed("about = 'Picks among all moves and words at random.'"));
        let lists = own.iter().cloned().chain(own.iter().all(|(name, _)| *name != RANDOM).then_some(random));
        let file = declared.code.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let description = Description {
            name: intern(file),
            conventions: Conventions::SCRIPT,
            slowdown_factor: 10,
            decisions: declared.decisions.clone().into(),
            groups: MAX_GROUPS,
            highest_index: WideMoves::CAPACITY / MAX_GROUPS - 1,
            events: declared.events.clone().into(),
            side_keys: side_keys(declared).into(),
            priority_lists: lists.collect(),
            best_list: own.first().map_or(BRIEF_EXPERT, |(name, _)| name),
            quick_example: "--side standard --side \"life +2\"",
            ..Description::BLANK
        };
        let training = TrainingSpec {
            input_count: 0,
            encodes_moves_separately: true,
            opponents: Cow::Borrowed(&[(None, 1)]),
            default_training_games: DEFAULT_TRAINING_GAMES,
        };
        let mut first_alike = HashMap::new();
        let alike =
            |text: &String| *first_alike.entry(text.to_lowercase()).or_insert(vocabulary.number_of(text));
        Self(Arc::new(Contents {
            alike_texts: vocabulary.texts.iter().map(alike).collect(),
            declared: declared.clone(),
            vocabulary,
            card_names,
            description,
            training,
            fingerprint,
        }))
    }
}

/// The keys of a side's table: `deck` if players have one, and each of a player's numbers.
fn side_keys(declared: &Declaration) -> Vec<&'static str> {
    let deck = declared.piles.find(Some(Seat::A), DECK).map(|_| DECK);
    deck.into_iter()
        .chain(declared.player_numbers().iter().map(|number| *intern(&number.name.to_lowercase())))
        .collect()
}
