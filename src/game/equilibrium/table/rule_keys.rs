//! The values of the keys under `[rules]`, in the form that a game reads. `config/mod.rs` fills them in from
//! a scenario, and `docs/equilibrium.md` describes each key.

use super::dice::Dice;

/// The rule settings of one matchup.
#[derive(Clone)]
pub struct Rules {
    /// The lead on the morale track that wins the game.
    pub goal: i32,
    /// The number of Combatants that each side puts in play.
    pub fielded: usize,
    /// The number of Advantages that each side starts with.
    pub hand: usize,
    /// The lowest face of a die that counts as a hit.
    pub hit_on: u32,
    /// The number of sides of a die.
    pub die: u32,
    /// The probability tables for `die` and `hit_on`.
    pub dice: Dice,
    /// Whether hits equal to the target's defense are enough to wound. Otherwise they must exceed it.
    pub wounds_on_equal: bool,
    /// Whether every wound is removed at the start of each turn.
    pub wounds_heal: bool,
    /// Whether a Combatant rolls only against the enemy that it named. Otherwise both roll in each battle.
    pub one_way: bool,
    /// Whether the side that does not own the turn also plays in Preparation.
    pub both_prepare: bool,
    /// The turn after which a game counts as unfinished.
    pub max_turns: u32,
}
