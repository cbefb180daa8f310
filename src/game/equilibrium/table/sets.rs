//! Combatants, battles and card slots, and sets of each as bits.

use std::ops::Range;

use crate::game::Seat;
use crate::game::moves::set_operators;

/// The most Combatants that a side fields.
pub const TEAM: usize = 4;
pub const FIGHTERS: usize = 2 * TEAM;
pub const BATTLES: usize = TEAM * TEAM;
pub const LARGEST_HAND: usize = 16;
/// The slots that a deal can fill, and all of them.
pub const DEALT_SLOTS: usize = TEAM + LARGEST_HAND;
pub const SLOTS: usize = DEALT_SLOTS + TEAM;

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

            /// The set itself where `keep` holds, else nothing; without a branch.
            pub fn when(self, keep: bool) -> Self {
                Self(self.0 & <$bits>::from(keep).wrapping_neg())
            }

            /// Lowest first.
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
// Wider than it need be: a `u16` is often read back as 32 bits, which stalls the processor.
set_of!(Battles(u32): Battle);
set_of!(Slots(u32): Slot);

/// A place on the board: side a's four, then side b's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fighter(u8);

impl Fighter {
    pub fn new(seat: Seat, place: usize) -> Self {
        Self((seat as usize * TEAM + place % TEAM) as u8)
    }

    pub fn seat(self) -> Seat {
        Seat::A.or_other(self.number() >= TEAM)
    }

    pub fn place(self) -> usize {
        self.number() % TEAM
    }

    pub fn number(self) -> usize {
        usize::from(self.0) % FIGHTERS
    }

    pub fn slot(self) -> Slot {
        Slot::new(self.place())
    }
}

impl Fighters {
    pub const ALL: Self = Self(u8::MAX);

    /// From the lowest bit of each nibble, which must be all that is set.
    pub fn from_nibbles(nibbles: u32) -> Self {
        let in_pairs = (nibbles | nibbles >> 3) & 0x0303_0303;
        Self((in_pairs.wrapping_mul(0x0104_1040) >> 24) as u8)
    }

    /// Those of one side.
    pub fn of(self, seat: Seat) -> Self {
        Self(self.0 & 0b1111 << (seat as usize * TEAM))
    }

    /// Of an empty set, any.
    pub fn first_of(self, seat: Seat) -> Fighter {
        Fighter::new(seat, self.places(seat).trailing_zeros() as usize)
    }

    pub fn without_first_of(self, seat: Seat) -> Self {
        let own = self.of(seat).0;
        Self(self.0 ^ (own & own.wrapping_neg()))
    }

    /// One side's, as the groups of a move.
    pub fn places(self, seat: Seat) -> u8 {
        self.0 >> (seat as usize * TEAM) & 0b1111
    }

    /// The slots of one side's abilities.
    pub fn slots(self, seat: Seat) -> Slots {
        Slots(self.places(seat).into()).with_second_abilities()
    }

    /// Every battle that two of these could have.
    pub fn battles(self) -> Battles {
        let (a, b) = (u32::from(self.places(Seat::A)), u32::from(self.places(Seat::B)));
        let a_nibbles = (a | a << 3 | a << 6 | a << 9) & 0x1111;
        Battles(a_nibbles * b)
    }
}

/// Two opposed Combatants: four times side a's place, plus side b's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Battle(u8);

impl Battle {
    pub fn number(self) -> usize {
        usize::from(self.0) % BATTLES
    }

    pub fn roll_of(self, seat: Seat) -> Roll {
        let fighters = [Fighter::new(Seat::A, self.number() / TEAM), Fighter::new(Seat::B, self.number())];
        Roll { roller: fighters[seat], target: fighters[seat.other()] }
    }
}

impl Battles {
    pub const ALL: Self = Self((1 << BATTLES) - 1);

    /// Those that any of `fighters` is in.
    pub fn involving(self, fighters: Fighters) -> Self {
        self & !(!fighters).battles()
    }

    /// The rolls that `seat` makes in them.
    pub fn rolls_of(self, seat: Seat) -> impl Iterator<Item = Roll> {
        self.iter().map(move |battle| battle.roll_of(seat))
    }

    pub fn opponents_of(self, fighter: Fighter) -> Fighters {
        let rolls = self.involving(Fighters::only(fighter)).rolls_of(fighter.seat());
        rolls.fold(Fighters::NONE, |opponents, roll| opponents | Fighters::only(roll.target))
    }
}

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

    /// The other roll of its battle.
    pub fn answer(self) -> Self {
        Self { roller: self.target, target: self.roller }
    }
}

/// Both sides' rolls in one word, so that one loop visits them: side a's first.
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
    /// Stands for every house rule, though none sits there.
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

    /// Of a Combatant's slot.
    pub fn second_ability(self) -> Self {
        Self::new(DEALT_SLOTS + self.number())
    }

    /// The slot that a deal filled with this one's card.
    pub fn as_dealt(self) -> Self {
        Self::new(self.number() % DEALT_SLOTS)
    }
}

impl Slots {
    pub const TEAM: Self = Self::run(0..TEAM);
    pub const HAND: Self = Self::run(TEAM..DEALT_SLOTS);
    pub const ABILITIES: Self = Self::TEAM.with_second_abilities();

    pub const fn run(numbers: Range<usize>) -> Self {
        Self((1 << numbers.end) - (1 << numbers.start))
    }

    pub const fn with_second_abilities(self) -> Self {
        Self(self.0 | (self.0 & Self::TEAM.0) << DEALT_SLOTS)
    }

    pub fn before(self, slot: Slot) -> Self {
        self & Self::run(0..slot.number())
    }
}
