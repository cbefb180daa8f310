//! The ways in which the rest of the program treats one game differently from another. Code outside a game's
//! folder asks for the one property that it needs, and never whether the game is a script.

use super::script::is_a_script;

/// How a game is to be played, trained, tuned and reported on. A loaded game has these in its
/// [`Description`](super::Description). They are not stored with results: see [`Self::of_stored_game`].
#[derive(Clone, Copy)]
pub struct Conventions {
    /// The name of the strategy that a side plays when the scenario names none.
    pub default_strategy: &'static str,
    /// Whether the game comes with priority lists that play it sensibly, one of them named `greedy`. Without
    /// them, a briefly trained expert stands in where a quick player or a second opinion is needed.
    pub has_built_in_lists: bool,
    /// Whether a strategy may ask about a word move, such as `pass`, as it does about any other move.
    pub words_are_ordinary_moves: bool,
    /// The name of the game's page in the manual. `None` means that the page is named after the game.
    pub manual_page: Option<&'static str>,
    /// Whether the user wrote the rules, so that a result rests on the user's file and not on our rulings.
    pub user_wrote_the_rules: bool,
    /// Whether the game has a learner whose settings and number of games were tuned for it. If not, a general learner
    /// trains until it stops improving.
    pub has_a_tuned_learner: bool,
    /// Whether `expert` is tested against an exploiter and the priority lists in each run, as nobody has tried it on
    /// these rules.
    pub expert_must_prove_skill: bool,
    /// Whether a card can have an effect without ever being chosen, so that going unplayed is no finding.
    pub cards_can_act_unchosen: bool,
    /// Whether results say how often each option of each decision was offered and chosen.
    pub counts_choices: bool,
    /// Whether a sheet of the game's cards can be given to a command in place of a scenario.
    pub sheet_can_be_a_scenario: bool,
    /// Whether the numbers on cards may be on any scale, so that one point may be a very small edit.
    pub has_fine_card_numbers: bool,
}

impl Conventions {
    /// The conventions of the games that come with the program.
    pub const BUILT_IN: Self = Self {
        default_strategy: "greedy",
        has_built_in_lists: true,
        words_are_ordinary_moves: false,
        manual_page: None,
        user_wrote_the_rules: false,
        has_a_tuned_learner: true,
        expert_must_prove_skill: false,
        cards_can_act_unchosen: false,
        counts_choices: false,
        sheet_can_be_a_scenario: true,
        has_fine_card_numbers: false,
    };

    /// The conventions of every game whose rules are a Lua script.
    pub const SCRIPT: Self = Self {
        default_strategy: "expert",
        has_built_in_lists: false,
        words_are_ordinary_moves: true,
        manual_page: Some("scripts"),
        user_wrote_the_rules: true,
        has_a_tuned_learner: false,
        expert_must_prove_skill: true,
        cards_can_act_unchosen: true,
        counts_choices: true,
        sheet_can_be_a_scenario: false,
        has_fine_card_numbers: true,
    };

    /// The conventions of the game that stored results name, which needn't be loaded. A script's game is
    /// named after its file.
    pub fn of_stored_game(name: &str) -> Self {
        if is_a_script(name) { Self::SCRIPT } else { Self::BUILT_IN }
    }
}
