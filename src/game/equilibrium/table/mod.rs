//! What lies on the table: the Combatants, the morale track and the dice. Nothing here knows of a card.

pub mod board;
pub mod dice;
pub mod hiding;
pub mod lasting;
pub mod rule_keys;
pub mod sets;
