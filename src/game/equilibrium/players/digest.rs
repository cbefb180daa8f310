//! Without cards, a declaration depends on so little that it fits one word.

use super::facts::Fact;
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::rules::state::State;
use crate::game::{Digest, Seat};

pub const DIGEST: Digest<Equilibrium> = Digest { applies: |setup| !setup.has.cards, mask, bits };

const STANDING: u64 = 0xff;
/// Between the two sets, or they would be read as one word just after being written apart, which is slow.
const YET_TO_DECLARE: u64 = 0xf << 8;
const WOUNDED: u64 = 0xff << 12;
const NAMED: u64 = 0xffff << 20;
const LEAD: u64 = 0x7ff << 36;
const TURN: u64 = 0x1_ffff << 47;
/// What every list needs. Few read more.
const BASIC: u64 = STANDING | WOUNDED | YET_TO_DECLARE;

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

fn mask(facts: &[Fact]) -> u64 {
    let bits_of = |fact: &Fact| match fact {
        Fact::Turn => TURN,
        Fact::Lead => LEAD,
        Fact::Named => NAMED,
        _ => 0,
    };
    facts.iter().map(bits_of).fold(BASIC, |mask, bits| mask | bits)
}
