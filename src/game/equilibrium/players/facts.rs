//! The facts that an Equilibrium strategy can read, such as `lead`, `odds` and `gain`.
//!
//! [`all`] gives their names to the parser of priority lists, and [`Readable`] gives their values during a
//! game. No fact reads the opponent's hand or sealed declarations. `docs/equilibrium.md` lists the facts.

use super::{digest, gain};
use crate::expression::{FactReference, Varies};
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::effect::{ATTRIBUTES, Attribute};
use crate::game::equilibrium::decision::{DECLARE, PREPARE, REACT};
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{State, Step};
use crate::game::equilibrium::table::board::{HIGHEST_STAT, Stat};
use crate::game::equilibrium::table::dice;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, MAX_HAND_SIZE, Roll};
use crate::game::{
    Digest, FactEntry, FactMeaning, MAX_GROUPS, ManyMoves, Move, MoveSet, MoveValues, Readable, Seat,
};
use crate::input::limits;

/// A value that a strategy can read. `theirs` picks the opponent's side in place of the player's.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Turn,
    Lead,
    Standing {
        theirs: bool,
    },
    Wounded {
        theirs: bool,
    },
    Hand {
        theirs: bool,
    },
    /// `self.STAT`: an attribute of the Combatant who is declaring.
    Chooser(Attribute),
    /// `target.STAT`: an attribute of the Combatant that the move names or chooses.
    Target(Attribute),
    /// The chance, in percent, that the declaring Combatant wounds the enemy that it names.
    Odds,
    /// The chance, in percent, that the named enemy wounds the declaring Combatant.
    Risk,
    /// How many allies have already named the same enemy this turn.
    Named,
    /// The morale that the played card scores for its side.
    Morale,
    /// How much better the side stands after the play, in thousandths of a win.
    Gain,
}

impl Readable<Equilibrium> for Fact {
    const COSTLY: Option<Self> = Some(Self::Gain);
    const DIGEST: Option<Digest<Equilibrium>> = Some(digest::DIGEST);

    fn by_move(self, setup: &Setup, state: &State, seat: Seat, moves: ManyMoves, into: &mut MoveValues) {
        if state.step != Step::Declare {
            gain::gains(setup, state, seat, moves, into);
        }
    }

    #[inline(always)]
    fn value(self, setup: &Setup, state: &State, seat: Seat, tested: Move) -> i64 {
        let (effective, board) = (state.effective_board(setup), &state.board);
        let battle =
            || Roll { roller: state.chooser(seat), target: Fighter::new(seat.other(), tested.group()) };
        let play = || Play::new(effective, seat, tested);
        match self {
            Self::Turn => state.turn.into(),
            Self::Lead => board.lead(seat).into(),
            Self::Standing { theirs } => board.standing.of(seat.other_if(theirs)).count().into(),
            Self::Wounded { theirs } => board.wounded.of(seat.other_if(theirs)).count().into(),
            Self::Hand { theirs } => state.holdings[seat.other_if(theirs)].hand().count().into(),
            Self::Chooser(wanted) => attribute_of(effective, battle().roller, wanted),
            Self::Target(wanted) if state.step == Step::Declare => {
                attribute_of(effective, battle().target, wanted)
            }
            Self::Target(wanted) => {
                play().chosen(play().card(setup)).map_or(0, |target| attribute_of(effective, target, wanted))
            }
            Self::Odds => dice::percent(effective.odds(battle())),
            Self::Risk => dice::percent(effective.odds(battle().opposite())),
            Self::Named => times_named(state, seat, battle().target),
            Self::Morale => play().morale(setup).into(),
            Self::Gain => {
                let mut gains = MoveValues::default();
                gain::gains(setup, state, seat, ManyMoves::only(tested), &mut gains);
                gains[tested].into()
            }
        }
    }

    /// Only a declaration has facts that vary by target alone.
    fn by_group(self, setup: &Setup, state: &State, seat: Seat) -> [i64; MAX_GROUPS] {
        let effective = state.effective_board(setup);
        match self {
            Self::Odds => for_each_target(effective, seat, |roll| dice::percent(effective.odds(roll))),
            Self::Risk => {
                for_each_target(effective, seat, |roll| dice::percent(effective.odds(roll.opposite())))
            }
            Self::Target(wanted) => {
                for_each_target(effective, seat, |roll| attribute_of(effective, roll.target, wanted))
            }
            Self::Named => {
                for_each_target(effective, seat, |roll| times_named(effective.state, seat, roll.target))
            }
            _ => [self.value(setup, state, seat, Move::word(0)); MAX_GROUPS],
        }
    }
}

/// Reads a value for each enemy that the declaring Combatant might name, indexed by that enemy's place.
#[inline(always)]
fn for_each_target(effective: EffectiveBoard, seat: Seat, read: impl Fn(Roll) -> i64) -> [i64; MAX_GROUPS] {
    let (roller, mut values) = (effective.state.chooser(seat), [0; MAX_GROUPS]);
    for target in effective.board.standing.of(seat.other()).iter() {
        values[target.place()] = read(Roll { roller, target });
    }
    values
}

/// How many of `seat`'s Combatants have named `target` this turn.
fn times_named(state: &State, seat: Seat, target: Fighter) -> i64 {
    state.named[seat].involving(Fighters::only(target)).count().into()
}

/// A Combatant's attribute, with its changes and auras but with no foe. One who is knocked out has its
/// printed stats.
#[inline]
fn attribute_of(effective: EffectiveBoard, fighter: Fighter, wanted: Attribute) -> i64 {
    match wanted {
        Attribute::Wounded => effective.wounded().contains(fighter).into(),
        Attribute::Stat(stat) if effective.board.standing.contains(fighter) => {
            effective.stats(fighter, None).value(stat).into()
        }
        Attribute::Stat(stat) => effective.printed(fighter).value(stat).into(),
    }
}

/// Every fact, with its name, the decisions at which it can be read, and its range of values.
pub fn all() -> Vec<FactEntry<Fact>> {
    let (anywhere, declaring, playing) = (u32::MAX, 1 << DECLARE, 1 << PREPARE | 1 << REACT);
    let mut entries = Vec::new();
    let mut add = |name: &str, fact, decisions, varies, range| {
        let meaning = FactMeaning::Read(FactReference { fact, varies, range });
        entries.push(FactEntry { name: name.to_owned(), meaning, is_condition: false, decisions });
    };
    let morale = -limits::MORALE..=limits::MORALE;
    add("turn", Fact::Turn, anywhere, Varies::Never, 1..=limits::GAME_LENGTH);
    add("lead", Fact::Lead, anywhere, Varies::Never, morale.clone());
    for (owner, theirs) in [("my", false), ("their", true)] {
        add(&format!("{owner}.standing"), Fact::Standing { theirs }, anywhere, Varies::Never, 0..=4);
        add(&format!("{owner}.wounded"), Fact::Wounded { theirs }, anywhere, Varies::Never, 0..=4);
        add(
            &format!("{owner}.hand"),
            Fact::Hand { theirs },
            anywhere,
            Varies::Never,
            0..=MAX_HAND_SIZE as i64,
        );
    }
    for (name, wanted) in ATTRIBUTES {
        let range = match wanted {
            Attribute::Wounded => 0..=1,
            Attribute::Stat(Stat::Morale) => (-HIGHEST_STAT).into()..=HIGHEST_STAT.into(),
            Attribute::Stat(_) => 0..=HIGHEST_STAT.into(),
        };
        add(&format!("self.{name}"), Fact::Chooser(wanted), declaring, Varies::Never, range.clone());
        add(&format!("target.{name}"), Fact::Target(wanted), declaring, Varies::ByGroup, range.clone());
        add(&format!("target.{name}"), Fact::Target(wanted), playing, Varies::ByMove, range);
    }
    add("odds", Fact::Odds, declaring, Varies::ByGroup, 0..=100);
    add("risk", Fact::Risk, declaring, Varies::ByGroup, 0..=100);
    add("named", Fact::Named, declaring, Varies::ByGroup, 0..=3);
    add("morale", Fact::Morale, playing, Varies::ByMove, morale);
    add("gain", Fact::Gain, playing, Varies::ByMove, -gain::WIN..=gain::WIN);
    entries
}
