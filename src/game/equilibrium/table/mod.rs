//! The physical side of Equilibrium: the Combatants in play, the morale track, the dice and the rule keys.
//! Nothing here knows about cards; `cards/` and `rules/` are built on top of it.

pub mod board;
pub mod dice;
pub mod hiding;
pub mod lasting;
pub mod rule_keys;
pub mod sets;
