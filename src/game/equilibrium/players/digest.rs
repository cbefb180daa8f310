//! Packs everything that a declaration depends on into one `u64`, for matchups without cards.
//!
//! A priority list uses this [`Digest`] as the key under which it caches its answers.

use super::facts::Fact;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::rules::state::State;
use crate::game::{Digest, Seat};

/// Equilibrium's digest, which applies only to fixed teams of bare stat lines.
pub const DIGEST: Digest<Equilibrium> = Digest { is_usable: |setup| !setup.has.cards, mask, bits };

// Each of these constants is the mask of one field of the digest.
const STANDING: u64 = 0xff;
/// This field lies between `STANDING` and `WOUNDED` on purpose. If those were adjacent, they would be loaded
/// as one word just after being stored separately, which stalls the processor.
const YET_TO_DECLARE: u64 = 0xf << 8;
const WOUNDED: u64 = 0xff << 12;
const NAMED: u64 = 0xffff << 20;
const LEAD: u64 = 0x7ff << 36;
const TURN: u64 = 0x1_ffff << 47;
/// The fields that every priority list needs. Few lists read more.
const BASIC: u64 = STANDING | WOUNDED | YET_TO_DECLARE;

/// The digest of the declaration that `seat` is about to make, with only the fields in `mask`.
#[inline(always)]
fn bits(state: &State, seat: Seat, mask: u64) -> u64 {
    let field = |value: u64, bits: u64| (value << bits.trailing_zeros()) & bits;
    let basic = field(state.board.standing.into(), STANDING)
        | field(state.board.wounded.into(), WOUNDED)
        | field(state.yet_to_declare.places(seat).into(), YET_TO_DECLARE);
    if mask == BASIC {
        return basic;
    }
    let rest = field(state.named[seat].into(), NAMED)
        | field(state.board.lead(Seat::A) as u64, LEAD)
        | field(state.turn.into(), TURN);
    basic | rest & mask
}

/// The fields that matter to a strategy that reads only `facts`.
fn mask(facts: &[Fact]) -> u64 {
    let bits_of = |fact: &Fact| match fact {
        Fact::Turn => TURN,
        Fact::Lead => LEAD,
        Fact::Named => NAMED,
        _ => 0,
    };
    facts.iter().map(bits_of).fold(BASIC, |mask, bits| mask | bits)
}
