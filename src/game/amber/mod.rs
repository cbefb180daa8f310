//! Amber by the Cards, a duel by Vaxalon. `docs/amber.md` gives the rules as they are played here.

mod cards;
mod conflict;
mod facts;
mod keys;
mod narration;
mod senses;
mod setup;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;

use super::{
    Decision, FactEntry, Game, Halt, Host, MOST_GROUPS, Mind, Move, MoveSet, MoveValues, Narration, Played,
    Rng, Seat, View,
};
use cards::CardSet;
use conflict::{Conflict, Happening};
use setup::Setup;

pub struct Amber;

/// The rounds after which a conflict drags: standard decks have been played through twice.
const PATIENCE: u32 = 54;

/// Positions in [`Game::DECISIONS`].
mod decision {
    pub const ATTACK: usize = 0;
    pub const DEFEND: usize = 1;
    pub const FORFEIT: usize = 2;
    pub const PAUSE: usize = 3;
    pub const VETO: usize = 4;
    pub const RESUME: usize = 5;
}

mod word {
    use super::Move;

    pub const DECLINE: Move = Move::word(0);
    pub const CALL: Move = Move::word(0);
    pub const PRESS: Move = Move::word(1);
    pub const VETO: Move = Move::word(0);
    pub const AGREE: Move = Move::word(1);
    pub const FIGHT: Move = Move::word(0);
    pub const STOP: Move = Move::word(1);
}

/// Positions in [`Game::EVENTS`].
mod event {
    /// Plus the suit.
    pub const ATTACK: usize = 0;
    pub const REVERSAL: usize = 3;
    pub const PARRY: usize = 4;
    pub const PARTIAL_DEFEAT: usize = 5;
    pub const MAJOR_DEFEAT: usize = 6;
    pub const COMPLETE_DEFEAT: usize = 7;
    pub const FATAL_WOUND: usize = 8;
    pub const PAUSE_CALL: usize = 9;
    pub const VETO: usize = 10;
}

const fn words_only(name: &'static str, words: &'static [&str], default: &'static [&str]) -> Decision {
    Decision { name, words, has_moves: false, move_verb: "", spans_groups: false, default }
}

impl Game for Amber {
    type Setup = Setup;
    type State = Conflict;
    type Moves = CardSet;
    type Fact = facts::Fact;
    type Happening<'a> = Happening;

    const NAME: &'static str = "amber";
    const DECISIONS: &'static [Decision] = &[
        Decision {
            name: "attack",
            words: &[],
            has_moves: true,
            move_verb: "attack",
            spans_groups: true,
            default: &["any"],
        },
        Decision {
            name: "defend",
            words: &["decline"],
            move_verb: "answer",
            has_moves: true,
            spans_groups: false,
            default: &["any"],
        },
        Decision {
            name: "forfeit",
            move_verb: "forfeit",
            words: &[],
            has_moves: true,
            spans_groups: true,
            default: &["lowest card"],
        },
        words_only("pause", &["call", "press"], &["press"]),
        words_only("veto", &["veto", "agree"], &["agree"]),
        words_only("resume", &["fight", "stop"], &["stop if deadlocked", "fight"]),
    ];
    const EVENTS: &'static [&'static str] = &[
        "attack_psyche",
        "attack_warfare",
        "attack_strength",
        "reversal",
        "parry",
        "partial_defeat",
        "major_defeat",
        "complete_defeat",
        "fatal_wound",
        "pause_call",
        "veto",
    ];
    const GROUPS: usize = cards::ATTACK_SUITS;
    const HIGHEST_INDEX: usize = *cards::RANKS.end();
    const IS_OPEN: bool = true;
    const INPUTS: usize = senses::INPUTS;

    #[inline(always)]
    fn start(setup: &Setup, starter: Seat, rng: &mut Rng) -> Conflict {
        setup.start(starter, rng)
    }

    #[inline(always)]
    fn play(setup: &Setup, state: &mut Conflict, host: &mut impl Host<Self>) -> Halt {
        let Err(halt) = state.play(setup, host);
        halt
    }

    fn length(state: &Conflict) -> u32 {
        state.round
    }

    fn is_hopeless(setup: &Setup, state: &Conflict) -> bool {
        state.is_deadlocked(&setup.rules)
    }

    fn facts() -> Vec<FactEntry<facts::Fact>> {
        facts::all()
    }

    #[inline(always)]
    fn fact(setup: &Setup, state: &Conflict, seat: Seat, fact: facts::Fact, tested: Move) -> i64 {
        fact.read(&setup.rules, state, seat, tested)
    }

    #[inline(always)]
    fn fact_by_group(setup: &Setup, state: &Conflict, seat: Seat, fact: facts::Fact) -> [i64; MOST_GROUPS] {
        fact.read_by_suit(&setup.rules, state, seat)
    }

    #[inline(always)]
    fn sense(setup: &Setup, state: &Conflict, seat: Seat, mind: &mut impl Mind) {
        senses::sense(&setup.rules, state, seat, mind);
    }

    /// A fighter who is ahead or level neither calls a pause nor agrees to one, once the conflict drags.
    #[inline(always)]
    fn shunned(view: View<Self>, state: &Conflict, _: &MoveValues, is_behind: bool) -> CardSet {
        let pausing = match view.decision {
            decision::PAUSE => word::CALL,
            decision::VETO => word::AGREE,
            _ => return CardSet::NONE,
        };
        let drags = state.round > PATIENCE.min(view.setup.rules.max_rounds / 2);
        CardSet::only(pausing).when(drags && !is_behind && view.legal.has_several())
    }

    fn redeal(_: &Setup, state: &Conflict, _: Seat, _: &mut Rng) -> Conflict {
        *state
    }

    fn fingerprint(state: &Conflict) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(state)
    }

    fn dealable(setup: &Setup, _: Seat) -> Vec<(String, u32)> {
        setup.shuffled.moves().map(|card| (cards::name(card), 1)).collect()
    }

    #[inline(always)]
    fn for_each_dealt(setup: &Setup, state: &Conflict, seat: Seat, mut visit: impl FnMut(usize, u32, bool)) {
        let fighter = &state.fighters[seat];
        for card in (fighter.dealt & setup.shuffled).moves() {
            let position = (setup.shuffled & CardSet::before(card)).count();
            visit(position as usize, 1, fighter.played().contains(card));
        }
    }

    fn tell_start(setup: &Setup, state: &Conflict, names: [&str; 2]) -> Vec<String> {
        narration::start(setup, state, names)
    }

    fn tell_move(_: &Setup, state: &Conflict, played: Played, names: [&str; 2]) -> Option<String> {
        narration::choice(state, played, names)
    }

    fn tell(_: &Setup, state: &Conflict, happening: Happening, names: [&str; 2]) -> Narration {
        narration::happening(state, happening, names)
    }

    fn is_a_beginning(happening: Happening) -> bool {
        matches!(happening, Happening::Round)
    }

    const ENDINGS: &'static [(usize, &'static str)] =
        &[(event::COMPLETE_DEFEAT, "a complete defeat"), (event::FATAL_WOUND, "a fatal wound")];

    fn tell_position(_: &Setup, state: &Conflict, seat: Seat, names: [&str; 2]) -> Vec<String> {
        narration::position(state, seat, names)
    }
}
