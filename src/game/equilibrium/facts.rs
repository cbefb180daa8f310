//! What Equilibrium strategies can know. No fact reads the opponent's hand or sealed declarations.

use super::board::{Fighter, Roll, team_of};
use super::decision::{DECLARE, PREPARE, REACT};
use super::effect::{STATS, Stat};
use super::plays::{LARGEST_HAND, Play, SLOTS};
use super::setup::Setup;
use super::turn::{State, Step};
use super::{dice, gain};
use crate::expression::{Reading, Varies};
use crate::game::{FactEntry, Meaning, Move, Seat};
use crate::input::limits;

#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Turn,
    Lead,
    Standing { theirs: bool },
    Wounded { theirs: bool },
    Hand { theirs: bool },
    Chooser(Trait),
    Target(Trait),
    Odds,
    Risk,
    Named,
    Morale,
    Gain,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    Stat(Stat),
    Morale,
    Wounded,
}

impl Fact {
    #[inline(always)]
    pub fn read(self, setup: &Setup, state: &State, seat: Seat, tested: Move) -> i64 {
        let board = &state.board;
        let enemy = Fighter::new(seat.other(), tested.group());
        let of = |fighter: Fighter, wanted: Trait| match wanted {
            Trait::Stat(stat) => i64::from(board.stat(fighter, stat)),
            Trait::Morale => board.morale[fighter.number()].into(),
            Trait::Wounded => (board.wounded & fighter.bit() != 0).into(),
        };
        let play = || Play::new(seat, tested);
        match self {
            Self::Turn => state.turn.into(),
            Self::Lead => board.lead(seat).into(),
            Self::Standing { theirs } => board.standing_of(seat.or_other(theirs)).count_ones().into(),
            Self::Wounded { theirs } => (board.wounded & team_of(seat.or_other(theirs))).count_ones().into(),
            Self::Hand { theirs } => state.holdings[seat.or_other(theirs)].hand_size().into(),
            Self::Chooser(wanted) => of(state.chooser(seat), wanted),
            Self::Target(wanted) if state.step == Step::Declare => of(enemy, wanted),
            Self::Target(wanted) => {
                play().chosen(state.card(setup, seat, play().slot())).map_or(0, |chosen| of(chosen, wanted))
            }
            Self::Odds => {
                dice::percent(board.odds(&setup.rules, Roll { roller: state.chooser(seat), target: enemy }))
            }
            Self::Risk => {
                dice::percent(board.odds(&setup.rules, Roll { roller: enemy, target: state.chooser(seat) }))
            }
            Self::Named => {
                Roll::each(seat, state.named[seat]).filter(|roll| roll.target == enemy).count() as i64
            }
            Self::Morale if play().is_ability() => 0,
            Self::Morale => (state.card(setup, seat, play().slot()).morale * setup.sides[seat].sign).into(),
            Self::Gain => gain::gain(setup, state, play()),
        }
    }
}

pub fn all() -> Vec<FactEntry<Fact>> {
    let (anywhere, declaring, playing) = (u32::MAX, 1 << DECLARE, 1 << PREPARE | 1 << REACT);
    let mut entries = Vec::new();
    let mut add = |name: &str, fact, decisions, varies, range| {
        let meaning = Meaning::Read(Reading { fact, varies, range });
        entries.push(FactEntry { name: name.to_owned(), meaning, is_condition: false, decisions });
    };
    let morale = -limits::MORALE..=limits::MORALE;
    add("turn", Fact::Turn, anywhere, Varies::Never, 1..=limits::LENGTH);
    add("lead", Fact::Lead, anywhere, Varies::Never, morale.clone());
    for (owner, theirs) in [("my", false), ("their", true)] {
        add(&format!("{owner}.standing"), Fact::Standing { theirs }, anywhere, Varies::Never, 0..=4);
        add(&format!("{owner}.wounded"), Fact::Wounded { theirs }, anywhere, Varies::Never, 0..=4);
        add(
            &format!("{owner}.hand"),
            Fact::Hand { theirs },
            anywhere,
            Varies::Never,
            0..=LARGEST_HAND as i64,
        );
    }
    // Every clause of every play of both sides could raise one stat at once.
    let highest_stat = limits::STAT * (1 + 2 * SLOTS as i64 * limits::CLAUSES as i64);
    let stats = STATS[..3].iter().map(|&(name, stat)| (name, Trait::Stat(stat), 0..=highest_stat));
    for (name, wanted, range) in
        stats.chain([("morale", Trait::Morale, morale.clone()), ("wounded", Trait::Wounded, 0..=1)])
    {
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
