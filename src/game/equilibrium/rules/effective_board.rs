//! Reads a board as the players see it, with every `always` effect added to the stats. The rules, the facts
//! and `gain` ask an [`EffectiveBoard`] for a roll's odds, for the enemies that may be named, and for the
//! value of a name in an effect. `auras.rs` has the methods that add the effects.

use super::auras::AuraKind;
use super::setup::Setup;
use super::state::State;
use crate::game::Seat;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::effect::{Attribute, Filter, Referent, Term};
use crate::game::equilibrium::table::board::{Board, Stat, Stats};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};

/// A board together with the state and the setup that are needed to apply the `always` effects to it.
#[derive(Clone, Copy)]
pub struct EffectiveBoard<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    /// The state's own board, or a hypothetical one that a strategy is weighing.
    pub board: &'a Board,
}

/// The Combatants that the words `self`, `target` and `foe` refer to while an effect is evaluated.
#[derive(Clone, Copy)]
pub struct Referents {
    /// The seat that the effect belongs to, from whose side `lead` and `my.` are read.
    pub seat: Seat,
    pub owner: Option<Fighter>,
    pub target: Option<Fighter>,
    pub foe: Option<Fighter>,
}

impl Referents {
    fn of(self, referent: Referent) -> Option<Fighter> {
        match referent {
            Referent::Owner => self.owner,
            Referent::Target => self.target,
            Referent::Foe => self.foe,
        }
    }
}

impl<'a> EffectiveBoard<'a> {
    pub fn card(self, fighter: Fighter) -> &'a Card {
        self.state.card(self.setup, fighter.seat(), fighter.slot())
    }

    /// The Combatant's stats before any effect changes them.
    pub fn printed(self, fighter: Fighter) -> Stats {
        self.setup.sides[fighter.seat()].printed(self.card(fighter))
    }

    /// The dice of a roll, before any is thrown.
    #[inline(always)]
    pub fn throw(self, roll: Roll) -> Throw {
        let with_auras;
        let [roller, target] = if self.setup.has.auras && self.has_auras_on(roll) {
            std::hint::cold_path();
            with_auras = both_with_auras(self.setup, self.state, self.board, roll);
            with_auras.each_ref()
        } else {
            [&self.board[roll.roller], &self.board[roll.target]]
        };
        Throw::new(&self.setup.rules, roller, target)
    }

    #[inline(always)]
    fn has_auras_on(self, roll: Roll) -> bool {
        let owners =
            self.auras_on(roll.roller, AuraKind::OwnRolls) | self.auras_on(roll.target, AuraKind::Defense);
        !owners.is_empty() | self.setup.has.house_auras
    }

    /// The exact chance that a roll succeeds, before any die is seen.
    #[inline(always)]
    pub fn odds(self, roll: Roll) -> f64 {
        self.throw(roll).odds()
    }

    /// The enemies that a Combatant of `seat` may name.
    #[inline(always)]
    pub fn nameable_by(self, seat: Seat) -> Fighters {
        self.nameable_in(self.state.turn, seat)
    }

    /// The enemies that a Combatant of `seat` may name in `turn`, given that this is that turn's board.
    #[inline(always)]
    pub fn nameable_in(self, turn: u32, seat: Seat) -> Fighters {
        let mut enemies = self.board.standing.of(seat.other());
        if self.setup.has.hides {
            enemies &= !self.hidden_in(turn);
        }
        if !self.setup.has.taunts {
            return enemies;
        }
        let taunting =
            enemies.such_that(|enemy| self.stats_for(AuraKind::Naming, enemy, None)[Stat::Taunts] > 0);
        if taunting.is_empty() { enemies } else { taunting }
    }

    /// The Combatants that a play or an aura hides in `turn`.
    #[inline(never)]
    pub fn hidden_in(self, turn: u32) -> Fighters {
        self.state.hiding.hidden_in(turn)
            | self.board.standing.such_that(|fighter| self.is_always_hidden(fighter))
    }

    /// Whether the score is within the card's `range`. The score is `seat`'s lead if its side is light, and
    /// minus that lead if its side is dark.
    pub fn is_in_range(self, seat: Seat, card: &Card) -> bool {
        let score = self.board.lead(seat) * self.setup.sides[seat].sign;
        card.range.as_ref().is_none_or(|range| range.contains(&score))
    }

    /// The Combatants that an effect counts as wounded, which includes those that are knocked out.
    pub fn wounded(self) -> Fighters {
        self.board.wounded | !self.board.standing
    }

    /// The members of `fighters` that pass a clause's filter, such as `wounded` or a tag.
    #[inline(always)]
    pub fn filtered(self, fighters: Fighters, filter: &Filter, owner: Option<Fighter>) -> Fighters {
        match filter {
            Filter::Any => fighters,
            Filter::Other => fighters & !owner.map_or(Fighters::NONE, Fighters::only),
            Filter::Wounded => fighters & self.wounded(),
            Filter::Tag { number, .. } => self.tagged(fighters, *number),
        }
    }

    #[inline(never)]
    fn tagged(self, fighters: Fighters, tag: u32) -> Fighters {
        fighters.such_that(|fighter| self.card(fighter).tags.contains(&tag))
    }

    /// The value of a name in a condition or an amount. Stats are the printed ones, so that no aura depends
    /// on itself.
    pub fn term(self, term: Term, referents: Referents) -> i64 {
        let side = |theirs| referents.seat.other_if(theirs);
        match term {
            Term::Turn => self.state.turn.into(),
            Term::Lead => self.board.lead(referents.seat).into(),
            Term::Standing { theirs } => self.board.standing.of(side(theirs)).count().into(),
            Term::Wounded { theirs } => self.board.wounded.of(side(theirs)).count().into(),
            Term::Hand { theirs } => self.state.holdings[side(theirs)].hand().count().into(),
            Term::Attribute(referent, wanted) => referents.of(referent).map_or(0, |fighter| match wanted {
                Attribute::Stat(stat) => self.printed(fighter)[stat].into(),
                Attribute::Wounded => self.wounded().contains(fighter).into(),
            }),
            Term::Tagged(referent, tag) => {
                self.tagged(referents.of(referent).map_or(Fighters::NONE, Fighters::only), tag).count().into()
            }
        }
    }
}

/// The stats of a roll's roller and target with auras added. The function takes the parts of an
/// [`EffectiveBoard`] one by one, or every caller would have to write the struct to memory first.
#[inline(never)]
fn both_with_auras(setup: &Setup, state: &State, board: &Board, Roll { roller, target }: Roll) -> [Stats; 2] {
    let effective = EffectiveBoard { setup, state, board };
    [
        effective.stats_for(AuraKind::OwnRolls, roller, Some(target)),
        effective.stats_for(AuraKind::Defense, target, Some(roller)),
    ]
}
