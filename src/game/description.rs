//! What a game says of itself.

use crate::error::Error;

pub const MOST_DECISIONS: usize = u32::BITS as usize;

pub struct Description {
    pub name: &'static str,
    /// Its rules are the user's own. A word is then a move like any other, and `expert` the usual strategy.
    pub is_a_script: bool,
    /// A slow game gets so many times fewer games, in a batch and for a set by default.
    pub slowness: u64,
    /// At most [`MOST_DECISIONS`].
    pub decisions: &'static [Decision],
    /// The bounds of its moves.
    pub groups: usize,
    pub highest_index: usize,
    pub events: &'static [&'static str],
    /// The events that count a win, each with the words for that way of winning.
    pub endings: &'static [(usize, &'static str)],
    /// What a game's length counts.
    pub length_unit: &'static str,
    /// The rule key that ends a game as unfinished.
    pub length_key: &'static str,
    pub side_keys: &'static [&'static str],
    /// Pairs of side keys that say the same thing, so that under `like` one replaces the other.
    pub rival_keys: &'static [[&'static str; 2]],
    /// The lists that give other opinions, as names and the texts of their files. A built-in game has `greedy`.
    pub lists: &'static [(&'static str, &'static str)],
    /// The name of the strongest of those.
    pub best_list: &'static str,
    /// The commented scenario that `new` writes.
    pub template: &'static str,
    /// The `[rules]` of `run GAME --side ...`.
    pub quick_rules: &'static str,
    /// The flags of an example of that command.
    pub quick_example: &'static str,
    /// Why a hopeless game is so, and a `--set` that changes it.
    pub hopeless: (&'static str, &'static str),
    /// A note on what `run SHEET` leaves out, which holds unless cards were dealt or this event happened.
    pub left_out: Option<(usize, &'static str)>,
}

impl Description {
    /// For a game to fill in.
    pub const BLANK: Self = Self {
        name: "",
        is_a_script: false,
        slowness: 1,
        decisions: &[],
        groups: 1,
        highest_index: 0,
        events: &[],
        endings: &[],
        length_unit: "turn",
        length_key: "max_turns",
        side_keys: &[],
        rival_keys: &[],
        lists: &[("greedy", "")],
        best_list: "greedy",
        template: "",
        quick_rules: "",
        quick_example: "",
        hopeless: ("", ""),
        left_out: None,
    };

    /// For a command that needs an ability that the game lacks.
    pub fn lacks(&self, what: &str) -> Error {
        Error::new(format!("{} has no {what}", self.name))
    }

    /// Of the manual.
    pub fn page(&self) -> String {
        format!("docs/{}.md", if self.is_a_script { "scripts" } else { self.name })
    }

    pub fn quick_command(&self) -> String {
        format!("evenhand run {} {}", self.name, self.quick_example)
    }
}

/// One kind of choice that a strategy makes.
pub struct Decision {
    pub name: &'static str,
    pub words: &'static [&'static str],
    /// Whether it has moves besides its words.
    pub has_moves: bool,
    /// What making one of those is called, such as "play a card".
    pub move_verb: &'static str,
    /// Whether its moves can lie in several groups at once.
    pub spans_groups: bool,
    /// The lines that decide where none of a strategy's own does. The last always yields. With none, the pick
    /// is uniform among all moves and words.
    pub default: &'static [&'static str],
}

impl Decision {
    pub const fn of_words(
        name: &'static str,
        words: &'static [&'static str],
        default: &'static [&'static str],
    ) -> Self {
        Self { name, words, has_moves: false, move_verb: "", spans_groups: false, default }
    }

    /// One whose moves may lie in several groups at once.
    pub const fn of_moves(
        name: &'static str,
        move_verb: &'static str,
        words: &'static [&'static str],
        default: &'static [&'static str],
    ) -> Self {
        Self { name, words, has_moves: true, move_verb, spans_groups: true, default }
    }

    pub fn is_yes_or_no(&self) -> bool {
        !self.has_moves && self.words.len() == 2
    }
}

/// The files in `strategies/GAME/`, for [`Description::lists`].
macro_rules! built_in_lists {
    ($game:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name, ".toml")))),*]
    };
}
pub(super) use built_in_lists;
