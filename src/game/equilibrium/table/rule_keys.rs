//! The keys under `[rules]`, as a game reads them.

use super::dice::Dice;

#[derive(Clone)]
pub struct Rules {
    pub goal: i32,
    pub fielded: usize,
    pub hand: usize,
    pub hit_on: u32,
    /// How many sides a die has.
    pub die: u32,
    /// Follows from those two.
    pub dice: Dice,
    pub meeting_wounds: bool,
    pub wounds_heal: bool,
    pub one_way: bool,
    pub both_prepare: bool,
    pub max_turns: u32,
}
