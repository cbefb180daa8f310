//! Small index types for Combatants, battles and card slots, and a bit set of each. The rules and the
//! strategies work on whole sets with a few bit operations, and the tricks for that stay inside this file.

use std::ops::Range;

use crate::game::Seat;
use crate::game::moves::set_operators;

/// The most Combatants that a side fields.
pub const TEAM: usize = 4;
/// The number of places on the board.
pub const FIGHTERS: usize = 2 * TEAM;
/// The number of possible battles: one for each pair of opposed places.
pub const BATTLES: usize = TEAM * TEAM;
/// The most Advantages that a hand can hold.
pub const MAX_HAND_SIZE: usize = 16;
/// The number of slots that a deal can fill: the team and the hand.
pub const DEALT_SLOTS: usize = TEAM + MAX_HAND_SIZE;
/// The number of slots of one side, which adds the second abilities to those that are dealt.
pub const SLOTS: usize = DEALT_SLOTS + TEAM;

/// Defines `$set`, a set of `$member`s stored as the bits of a `$bits`.
macro_rules! set_of {
    ($set:ident($bits:ty): $member:ident) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $set($bits);

        set_operators!($set);

        impl $set {
            pub const NONE: Self = Self(0);

            pub fn only(member: $member) -> Self {
                Self(1 << member.0)
            }

            pub fn contains(self, member: $member) -> bool {
                self.0 >> member.0 & 1 == 1
            }

            pub fn is_empty(self) -> bool {
                self.0 == 0
            }

            pub fn count(self) -> u32 {
                self.0.count_ones()
            }

            /// Returns the set if `keep` holds and the empty set otherwise, without a branch.
            pub fn when(self, keep: bool) -> Self {
                Self(self.0 & <$bits>::from(keep).wrapping_neg())
            }

            /// The members, lowest first.
            pub fn iter(mut self) -> impl Iterator<Item = $member> {
                std::iter::from_fn(move || {
                    if self.0 == 0 {
                        return None;
                    }
                    let lowest = $member(self.0.trailing_zeros() as u8);
                    self.0 &= self.0 - 1;
                    Some(lowest)
                })
            }

            /// The members for which `keep` holds.
            pub fn such_that(self, keep: impl Fn($member) -> bool) -> Self {
                self.iter().fold(Self::NONE, |kept, member| kept | Self::only(member).when(keep(member)))
            }
        }

        impl From<$set> for u64 {
            fn from(set: $set) -> u64 {
                set.0.into()
            }
        }
    };
}

set_of!(Fighters(u8): Fighter);
// Sixteen bits would do, but a `u16` is often read back as 32 bits, which stalls the processor.
set_of!(Battles(u32): Battle);
set_of!(Slots(u32): Slot);

/// A Combatant, identified by its place on the board: 0 to 3 for seat a, and 4 to 7 for seat b.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fighter(u8);

impl Fighter {
    pub fn new(seat: Seat, place: usize) -> Self {
        Self((seat as usize * TEAM + place % TEAM) as u8)
    }

    pub fn seat(self) -> Seat {
        Seat::A.other_if(self.number() >= TEAM)
    }

    /// The Combatant's position in its own team, from 0.
    pub fn place(self) -> usize {
        self.number() % TEAM
    }

    /// The Combatant's position on the whole board. The remainder lets the compiler drop bounds checks.
    pub fn number(self) -> usize {
        usize::from(self.0) % FIGHTERS
    }

    /// The slot that holds the Combatant's card.
    pub fn slot(self) -> Slot {
        Slot::new(self.place())
    }
}

impl Fighters {
    pub const ALL: Self = Self(u8::MAX);

    /// Packs a word with one nibble for each Combatant into a set. Only a nibble's lowest bit may be set.
    pub fn from_nibbles(nibbles: u32) -> Self {
        let in_pairs = (nibbles | nibbles >> 3) & 0x0303_0303;
        Self((in_pairs.wrapping_mul(0x0104_1040) >> 24) as u8)
    }

    /// The members that belong to `seat`.
    pub fn of(self, seat: Seat) -> Self {
        Self(self.0 & 0b1111 << (seat as usize * TEAM))
    }

    /// The first member that belongs to `seat`. If there is none, the result is an arbitrary Combatant.
    pub fn first_of(self, seat: Seat) -> Fighter {
        Fighter::new(seat, self.places(seat).trailing_zeros() as usize)
    }

    pub fn without_first_of(self, seat: Seat) -> Self {
        let own = self.of(seat).0;
        Self(self.0 ^ (own & own.wrapping_neg()))
    }

    /// The members of `seat` as four bits by place, which is how a move's groups are numbered.
    pub fn places(self, seat: Seat) -> u8 {
        self.0 >> (seat as usize * TEAM) & 0b1111
    }

    /// The slots of the first and second abilities of the members that belong to `seat`.
    pub fn slots(self, seat: Seat) -> Slots {
        Slots(self.places(seat).into()).with_second_abilities()
    }

    /// Every battle between two opposed members.
    pub fn battles(self) -> Battles {
        let (a, b) = (u32::from(self.places(Seat::A)), u32::from(self.places(Seat::B)));
        let a_nibbles = (a | a << 3 | a << 6 | a << 9) & 0x1111;
        Battles(a_nibbles * b)
    }
}

/// A pair of opposed Combatants, numbered as four times seat a's place plus seat b's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Battle(u8);

impl Battle {
    pub fn number(self) -> usize {
        usize::from(self.0) % BATTLES
    }

    /// The roll that the Combatant of `seat` makes in this battle.
    pub fn roll_of(self, seat: Seat) -> Roll {
        let fighters = [Fighter::new(Seat::A, self.number() / TEAM), Fighter::new(Seat::B, self.number())];
        Roll { roller: fighters[seat], target: fighters[seat.other()] }
    }
}

impl Battles {
    pub const ALL: Self = Self((1 << BATTLES) - 1);

    /// The battles of this set that any of `fighters` is in.
    pub fn involving(self, fighters: Fighters) -> Self {
        self & !(!fighters).battles()
    }

    /// The rolls that `seat` makes in these battles.
    pub fn rolls_of(self, seat: Seat) -> impl Iterator<Item = Roll> {
        self.iter().map(move |battle| battle.roll_of(seat))
    }

    /// The enemies that `fighter` meets in these battles.
    pub fn opponents_of(self, fighter: Fighter) -> Fighters {
        let rolls = self.involving(Fighters::only(fighter)).rolls_of(fighter.seat());
        rolls.fold(Fighters::NONE, |opponents, roll| opponents | Fighters::only(roll.target))
    }
}

/// One direction of a battle: who rolls, and against whom.
#[derive(Clone, Copy, Debug)]
pub struct Roll {
    pub roller: Fighter,
    pub target: Fighter,
}

impl Roll {
    pub fn battle(self) -> Battle {
        let (a, b) = (Fighter(self.roller.0.min(self.target.0)), Fighter(self.roller.0.max(self.target.0)));
        Battle((a.place() * TEAM + b.place()) as u8)
    }

    /// The opposite roll of the same battle.
    pub fn opposite(self) -> Self {
        Self { roller: self.target, target: self.roller }
    }
}

/// A set of rolls of both seats in one word, so that one loop visits them all, seat a's first.
#[derive(Clone, Copy)]
pub struct Rolls(u32);

impl Rolls {
    pub fn new([of_a, of_b]: [Battles; 2]) -> Self {
        Self(of_a.0 | of_b.0 << BATTLES)
    }

    pub fn iter(self) -> impl Iterator<Item = Roll> {
        static ROLLS: [Roll; 2 * BATTLES] = {
            let mut rolls = [Roll { roller: Fighter(0), target: Fighter(0) }; _];
            let mut battle = 0;
            while battle < BATTLES {
                let (a, b) = (Fighter((battle / TEAM) as u8), Fighter((TEAM + battle % TEAM) as u8));
                (rolls[battle], rolls[BATTLES + battle]) =
                    (Roll { roller: a, target: b }, Roll { roller: b, target: a });
                battle += 1;
            }
            rolls
        };
        Slots(self.0).iter().map(|bit| ROLLS[bit.number() % ROLLS.len()])
    }
}

/// Where one of a side's cards sits: its Combatants come first, then its hand, and then the
/// Combatants' second abilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot(u8);

impl Slot {
    /// The slot that every house rule is played from. It holds no card.
    pub const HOUSE: Self = Self(SLOTS as u8);

    pub fn new(number: usize) -> Self {
        Self(number as u8)
    }

    pub fn number(self) -> usize {
        self.0.into()
    }

    pub fn is_combatant(self) -> bool {
        self.number() < TEAM
    }

    /// Given a Combatant's slot, the slot of its second ability.
    pub fn second_ability(self) -> Self {
        Self::new(DEALT_SLOTS + self.number())
    }

    /// The slot in which this slot's card was dealt. For a second ability, that is its Combatant's slot.
    pub fn as_dealt(self) -> Self {
        Self::new(self.number() % DEALT_SLOTS)
    }
}

impl Slots {
    pub const TEAM: Self = Self::from_range(0..TEAM);
    pub const HAND: Self = Self::from_range(TEAM..DEALT_SLOTS);
    /// The slots of every first and second ability.
    pub const ABILITIES: Self = Self::TEAM.with_second_abilities();

    /// The slots with these consecutive numbers.
    pub const fn from_range(numbers: Range<usize>) -> Self {
        Self((1 << numbers.end) - (1 << numbers.start))
    }

    /// Adds the second ability's slot for each Combatant's slot in the set.
    pub const fn with_second_abilities(self) -> Self {
        Self(self.0 | (self.0 & Self::TEAM.0) << DEALT_SLOTS)
    }

    /// The members with a lower number than `slot`.
    pub fn before(self, slot: Slot) -> Self {
        self & Self::from_range(0..slot.number())
    }
}
