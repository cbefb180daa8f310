//! What plays have done to Combatants for a while. The board holds the sums; this knows when to take each
//! change out of them again.

use smallvec::SmallVec;

use super::board::{Board, Stat};
use super::sets::Fighter;
use crate::game::Seat;

pub const FOR_GOOD: u32 = u32::MAX;
/// Once a Combatant has this many shields, further ones that last for good share an entry where they can.
const SHIELDS_LISTED_SINGLY: i32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LastingChange {
    pub fighter: Fighter,
    pub stat: Stat,
    pub maker: Seat,
    pub amount: i32,
    /// It ends with this turn.
    pub last_turn: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Passive {
    pub seat: Seat,
    pub card: u32,
    pub last_turn: u32,
}

#[derive(Debug, Default)]
pub struct Lasting {
    /// The oldest first.
    changes: SmallVec<[LastingChange; 8]>,
    /// The passive cards in play. What they did is among the changes.
    passives: SmallVec<[Passive; 2]>,
}

/// The derived one would go change by change.
impl Clone for Lasting {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { changes: SmallVec::from_slice(&self.changes), passives: SmallVec::from_slice(&self.passives) }
    }
}

impl Lasting {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.passives.is_empty()
    }

    #[inline]
    pub fn make(&mut self, board: &mut Board, change: LastingChange) {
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

    pub fn end(&mut self, board: &mut Board, is_over: impl Fn(&LastingChange) -> bool) {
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

    /// Spends the shield that would end soonest, if there is one.
    pub fn spend_shield(&mut self, board: &mut Board, fighter: Fighter) -> bool {
        if board[fighter][Stat::Shields] == 0 {
            return false;
        }
        let shields = self
            .changes
            .iter()
            .enumerate()
            .filter(|(_, it)| it.fighter == fighter && it.stat == Stat::Shields);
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

    /// Those that `fighter` will have in a turn, if none is spent.
    pub fn shields_in(&self, turn: u32, fighter: Fighter) -> usize {
        let is_one =
            |it: &&LastingChange| (it.fighter, it.stat) == (fighter, Stat::Shields) && it.last_turn >= turn;
        self.changes.iter().filter(is_one).map(|shield| shield.amount as usize).sum()
    }

    /// Every change that only one of the two has, and perhaps some more.
    #[inline(always)]
    pub fn unlike<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a LastingChange> {
        let alike =
            self.changes.iter().zip(&other.changes).take_while(|(mine, theirs)| mine == theirs).count();
        self.changes[alike..].iter().chain(&other.changes[alike..])
    }

    pub fn has_one_ending_with(&self, turn: u32) -> bool {
        self.changes.iter().any(|change| change.last_turn == turn)
    }

    pub fn has_wards(&self) -> bool {
        self.changes.iter().any(|change| matches!(change.stat, Stat::Shields | Stat::Taunts))
    }

    pub fn has_taunts(&self) -> bool {
        self.changes.iter().any(|change| change.stat == Stat::Taunts)
    }

    pub fn outlasts(&self, turn: u32) -> bool {
        self.changes.iter().any(|change| change.last_turn > turn)
    }

    pub fn put_in_play(&mut self, passive: Passive) {
        self.passives.push(passive);
    }

    /// Takes out one of the passive cards that leave with this turn.
    pub fn next_to_leave(&mut self, turn: u32) -> Option<Passive> {
        let leaving = self.passives.iter().position(|passive| passive.last_turn <= turn)?;
        Some(self.passives.remove(leaving))
    }
}
