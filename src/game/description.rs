//! Static information about a game: its decisions, counted events, keys, built-in priority lists and help
//! texts. Code outside a game's folder reads a [`Description`] so that it needn't know which game it is
//! running.

use std::borrow::Cow;

use super::Conventions;
use crate::error::Error;

/// The most kinds of decision that a game may have, since a set of decisions is stored in a `u32`.
pub const MAX_DECISIONS: usize = u32::BITS as usize;

/// Everything about a game that doesn't depend on a scenario. A built-in game's is a constant, whose slices
/// are borrowed; a script owns them.
#[derive(Clone)]
pub struct Description {
    pub name: &'static str,
    pub conventions: Conventions,
    /// The size of a batch, and the default number of games for rating a set, are divided by this factor.
    pub slowdown_factor: u64,
    /// The kinds of choice that players make, at most [`MAX_DECISIONS`]. Other code refers to a decision by
    /// its position here.
    pub decisions: Cow<'static, [Decision]>,
    /// The number of groups that the game's moves use. See [`Move`](super::Move).
    pub groups: usize,
    /// The highest index that any move has.
    pub highest_index: usize,
    /// The names of the events that are counted for each seat. Other code refers to one by its position here.
    pub events: Cow<'static, [&'static str]>,
    /// The counted events that end a game with a win, each with a phrase for that way of winning.
    pub endings: &'static [(usize, &'static str)],
    /// The singular noun for what a game's length counts, such as "turn".
    pub length_unit: &'static str,
    /// The rule key for the length at which a game is stopped as unfinished.
    pub length_key: &'static str,
    /// The game's own keys in a side's table.
    pub side_keys: Cow<'static, [&'static str]>,
    /// Pairs of side keys that set the same thing. When a side inherits with `like`, giving either key
    /// replaces the other.
    pub alternative_keys: &'static [[&'static str; 2]],
    /// The name and TOML text of each priority list that comes with the game. These also give second opinions
    /// on a result. Every built-in game has one named `greedy`.
    pub priority_lists: Cow<'static, [(&'static str, Cow<'static, str>)]>,
    /// The name of the strongest of the game's priority lists.
    pub best_list: &'static str,
    /// The commented scenario that `new` writes.
    pub template: &'static str,
    /// The contents of `[rules]` for a quick run, which is `run GAME --side ...` without a scenario file.
    pub quick_rules: &'static str,
    /// The flags of an example quick run, for help texts.
    pub quick_example: &'static str,
    /// How to read a `change`, where that isn't plain. It is empty otherwise.
    pub change_notation: &'static str,
    /// Why games can become impossible for either side to win, and a `--set` assignment that prevents it.
    pub hopeless_advice: (&'static str, &'static str),
    /// A counted event, and a note about the cards that `run SHEET` doesn't use. The note is shown unless
    /// cards were dealt or that event happened.
    pub unused_cards_note: Option<(usize, &'static str)>,
}

impl Description {
    /// Default values, for a game to complete with `..Description::BLANK`.
    pub const BLANK: Self = Self {
        name: "",
        conventions: Conventions::BUILT_IN,
        slowdown_factor: 1,
        decisions: Cow::Borrowed(&[]),
        groups: 1,
        highest_index: 0,
        events: Cow::Borrowed(&[]),
        endings: &[],
        length_unit: "turn",
        length_key: "max_turns",
        side_keys: Cow::Borrowed(&[]),
        alternative_keys: &[],
        priority_lists: Cow::Borrowed(&[("greedy", Cow::Borrowed(""))]),
        best_list: "greedy",
        template: "",
        quick_rules: "",
        quick_example: "",
        change_notation: "",
        hopeless_advice: ("", ""),
        unused_cards_note: None,
    };

    /// The error for a command that needs an ability that the game doesn't have.
    pub fn unsupported(&self, what: &str) -> Error {
        Error::new(format!("{} has no {what}", self.name))
    }

    /// The path of the game's page in the manual.
    pub fn manual_page(&self) -> String {
        format!("docs/{}.md", self.conventions.manual_page.unwrap_or(self.name))
    }

    /// Whether the game plays so slowly that a search must make do with fewer games.
    pub fn is_slow(&self) -> bool {
        self.slowdown_factor > 1
    }

    /// A whole example command line for a quick run.
    pub fn quick_command(&self) -> String {
        format!("evenhand run {} {}", self.name, self.quick_example)
    }
}

/// One kind of choice that a strategy makes, such as which card to attack with.
#[derive(Clone)]
pub struct Decision {
    pub name: &'static str,
    /// The names of the decision's word moves, which are fixed options such as `pass`.
    pub words: Cow<'static, [&'static str]>,
    /// Whether the decision has moves other than its words, such as cards to play.
    pub has_moves: bool,
    /// A verb phrase for making a move that is not a word, such as "play a card".
    pub move_verb: &'static str,
    /// Whether the legal moves of one question can be in several groups.
    pub spans_groups: bool,
    /// The priority-list lines that apply when none of a strategy's own lines picks a move. The last line
    /// always picks one. If there are no lines, the pick is uniform among all legal moves, words included.
    pub default_lines: &'static [&'static str],
}

impl Decision {
    /// A decision whose only moves are its words.
    pub const fn of_words(
        name: &'static str,
        words: &'static [&'static str],
        default: &'static [&'static str],
    ) -> Self {
        Self {
            name,
            words: Cow::Borrowed(words),
            has_moves: false,
            move_verb: "",
            spans_groups: false,
            default_lines: default,
        }
    }

    /// A decision that has moves besides its words, possibly in several groups at once.
    pub const fn of_moves(
        name: &'static str,
        move_verb: &'static str,
        words: &'static [&'static str],
        default: &'static [&'static str],
    ) -> Self {
        Self {
            name,
            words: Cow::Borrowed(words),
            has_moves: true,
            move_verb,
            spans_groups: true,
            default_lines: default,
        }
    }

    /// This decision, for a game in which the legal moves of one question are always in the same group.
    pub const fn within_one_group(mut self) -> Self {
        self.spans_groups = false;
        self
    }

    /// Whether the decision is a choice between exactly two words.
    pub fn is_yes_or_no(&self) -> bool {
        !self.has_moves && self.words.len() == 2
    }
}

/// Embeds the named files of `strategies/GAME/`, for [`Description::priority_lists`].
macro_rules! built_in_lists {
    ($game:literal: $($name:literal),*) => {
        Cow::Borrowed(&[$((
            $name,
            Cow::Borrowed(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name, ".toml"))),
        )),*])
    };
}
pub(super) use built_in_lists;
