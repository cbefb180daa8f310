//! The stat changes that plays have made for a limited time or for good, and the passive cards in play. The
//! [`Board`] holds only the sums; this list knows when to take each change out of them again.
//! `rules/actions.rs` adds to it, and the Reset step ends what has run out.

use smallvec::SmallVec;

use super::board::{Board, Stat};
use super::sets::Fighter;
use crate::game::Seat;

/// The `last_turn` of a change that never runs out.
pub const FOR_GOOD: u32 = u32::MAX;
/// Once a Combatant has this many shields, further ones that last for good share an entry where they can.
const SHIELDS_LISTED_SINGLY: i32 = 100;

/// A change to one stat of one Combatant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastingChange {
    pub fighter: Fighter,
    pub stat: Stat,
    /// The seat whose play made the change. The other seat's `dispel` ends it.
    pub maker: Seat,
    pub amount: i32,
    /// The last turn in which the change holds, or [`FOR_GOOD`].
    pub last_turn: u32,
}

/// A passive card in play.
#[derive(Clone, Copy, Debug)]
pub struct Passive {
    pub seat: Seat,
    /// The card's number in its side's `SideSetup`.
    pub card: u32,
    /// The turn at whose end the card is removed.
    pub last_turn: u32,
}

/// Everything that earlier plays have left in force.
#[derive(Debug, Default)]
pub struct LastingEffects {
    /// The changes in force, oldest first.
    changes: SmallVec<[LastingChange; 8]>,
    /// The passive cards in play. Their effects are among `changes`.
    passives: SmallVec<[Passive; 2]>,
}

/// Copies each list as one block, which is faster than the derived `Clone`.
impl Clone for LastingEffects {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { changes: SmallVec::from_slice(&self.changes), passives: SmallVec::from_slice(&self.passives) }
    }
}

impl LastingEffects {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.passives.is_empty()
    }

    /// Applies a change to the board, and records it so that it can be ended.
    #[inline]
    pub fn apply(&mut self, board: &mut Board, change: LastingChange) {
        let LastingChange { fighter, stat, maker, amount, last_turn } = change;
        board[fighter][stat] += amount;
        // Changes for good are added up, or an ability could lengthen the list in every turn.
        let is_alike = |other: &&mut LastingChange| {
            (other.fighter, other.stat, other.last_turn) == (fighter, stat, FOR_GOOD)
        };
        let mut alike = self.changes.iter_mut().filter(is_alike);
        let earlier = if last_turn != FOR_GOOD {
            None
        } else if stat != Stat::Shields {
            alike.find(|other| other.maker == maker)
        } else if board[fighter][stat] > SHIELDS_LISTED_SINGLY {
            // Shields are spent oldest first, so a new one can join only the newest.
            alike.next_back().filter(|newest| newest.maker == maker)
        } else {
            None
        };
        match earlier {
            Some(earlier) => earlier.amount += amount,
            None => self.changes.push(change),
        }
    }

    /// Undoes and forgets every change for which `is_over` holds.
    pub fn end_where(&mut self, board: &mut Board, is_over: impl Fn(&LastingChange) -> bool) {
        let mut kept = 0;
        let changes = self.changes.as_mut_slice();
        for position in 0..changes.len() {
            let change = changes[position];
            let ends = is_over(&change);
            board[change.fighter][change.stat] -= change.amount * i32::from(ends);
            changes[kept] = change;
            kept += usize::from(!ends);
        }
        self.changes.truncate(kept);
    }

    /// Spends the shield of `fighter` that would end soonest, and returns whether there was one.
    pub fn spend_shield(&mut self, board: &mut Board, fighter: Fighter) -> bool {
        if board[fighter][Stat::Shields] == 0 {
            return false;
        }
        let shields = self
            .changes
            .iter()
            .enumerate()
            .filter(|(_, change)| change.fighter == fighter && change.stat == Stat::Shields);
        if let Some((soonest, _)) = shields.min_by_key(|(_, shield)| shield.last_turn) {
            self.changes[soonest].amount -= 1;
            if self.changes[soonest].amount == 0 {
                self.changes.remove(soonest);
            }
        }
        board[fighter][Stat::Shields] -= 1;
        true
    }

    /// The board as it will be in a later turn, if nothing more is played.
    pub fn board_in(&self, turn: u32, board: &Board) -> Board {
        let mut later = *board;
        for change in &self.changes {
            later[change.fighter][change.stat] -= change.amount * i32::from(change.last_turn < turn);
        }
        later
    }

    /// The number of shields that `fighter` will have in `turn`, if none is spent before then.
    pub fn shields_in(&self, turn: u32, fighter: Fighter) -> usize {
        let is_one = |change: &&LastingChange| {
            (change.fighter, change.stat) == (fighter, Stat::Shields) && change.last_turn >= turn
        };
        self.changes.iter().filter(is_one).map(|shield| shield.amount as usize).sum()
    }

    /// The changes of both lists after their common beginning. These include every change that only one list
    /// has.
    #[inline(always)]
    pub fn differing_changes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a LastingChange> {
        let alike =
            self.changes.iter().zip(&other.changes).take_while(|(mine, theirs)| mine == theirs).count();
        self.changes[alike..].iter().chain(&other.changes[alike..])
    }

    /// Whether `turn` is the last turn of some change.
    pub fn has_change_ending_in(&self, turn: u32) -> bool {
        self.changes.iter().any(|change| change.last_turn == turn)
    }

    /// Whether any shield or taunt is in force.
    pub fn has_shields_or_taunts(&self) -> bool {
        self.changes.iter().any(|change| matches!(change.stat, Stat::Shields | Stat::Taunts))
    }

    pub fn has_taunts(&self) -> bool {
        self.changes.iter().any(|change| change.stat == Stat::Taunts)
    }

    /// Whether some change still holds after `turn`.
    pub fn outlasts(&self, turn: u32) -> bool {
        self.changes.iter().any(|change| change.last_turn > turn)
    }

    pub fn put_in_play(&mut self, passive: Passive) {
        self.passives.push(passive);
    }

    /// Removes and returns one of the passive cards that leave at the end of `turn`.
    pub fn pop_expired_passive(&mut self, turn: u32) -> Option<Passive> {
        let leaving = self.passives.iter().position(|passive| passive.last_turn <= turn)?;
        Some(self.passives.remove(leaving))
    }
}
