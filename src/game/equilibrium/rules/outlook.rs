//! Reads a board as the players do: with every `always` effect added to the stats.

use super::auras::Bearing;
use super::setup::Setup;
use super::state::State;
use crate::game::Seat;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::effect::{Filter, Referent, Term, Trait};
use crate::game::equilibrium::table::board::{Board, Stat, Stats};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Fighter, Fighters, Roll};

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    /// The state's own, or one that it might come to.
    pub board: &'a Board,
}

/// Whom the words of an effect mean.
#[derive(Clone, Copy)]
pub struct Cast {
    pub seat: Seat,
    pub owner: Option<Fighter>,
    pub target: Option<Fighter>,
    pub foe: Option<Fighter>,
}

impl Cast {
    fn of(self, referent: Referent) -> Option<Fighter> {
        match referent {
            Referent::Owner => self.owner,
            Referent::Target => self.target,
            Referent::Foe => self.foe,
        }
    }
}

impl<'a> Outlook<'a> {
    pub fn card(self, fighter: Fighter) -> &'a Card {
        self.state.card(self.setup, fighter.seat(), fighter.slot())
    }

    pub fn printed(self, fighter: Fighter) -> Stats {
        self.setup.sides[fighter.seat()].printed(self.card(fighter))
    }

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
            self.auras_on(roll.roller, Bearing::OwnRolls) | self.auras_on(roll.target, Bearing::Defense);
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

    /// The same in a turn to come, whose board this is.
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
            enemies.such_that(|enemy| self.stats_for(Bearing::Naming, enemy, None)[Stat::Taunts] > 0);
        if taunting.is_empty() { enemies } else { taunting }
    }

    #[inline(never)]
    pub fn hidden_in(self, turn: u32) -> Fighters {
        self.state.hiding.hidden_in(turn)
            | self.board.standing.such_that(|fighter| self.is_always_hidden(fighter))
    }

    pub fn is_in_range(self, seat: Seat, card: &Card) -> bool {
        let score = self.board.lead(seat) * self.setup.sides[seat].sign;
        card.range.as_ref().is_none_or(|range| range.contains(&score))
    }

    /// The knocked out are wounded too.
    pub fn wounded(self) -> Fighters {
        self.board.wounded | !self.board.standing
    }

    #[inline(always)]
    pub fn fitting(self, fighters: Fighters, filter: &Filter, owner: Option<Fighter>) -> Fighters {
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

    /// What a name in an effect stands for. Stats are the printed ones, so that nothing depends on itself.
    pub fn term(self, term: Term, cast: Cast) -> i64 {
        let side = |theirs| cast.seat.or_other(theirs);
        match term {
            Term::Turn => self.state.turn.into(),
            Term::Lead => self.board.lead(cast.seat).into(),
            Term::Standing { theirs } => self.board.standing.of(side(theirs)).count().into(),
            Term::Wounded { theirs } => self.board.wounded.of(side(theirs)).count().into(),
            Term::Hand { theirs } => self.state.holdings[side(theirs)].hand().count().into(),
            Term::Of(referent, wanted) => cast.of(referent).map_or(0, |fighter| match wanted {
                Trait::Stat(stat) => self.printed(fighter)[stat].into(),
                Trait::Wounded => self.wounded().contains(fighter).into(),
            }),
            Term::Tagged(referent, tag) => {
                self.tagged(cast.of(referent).map_or(Fighters::NONE, Fighters::only), tag).count().into()
            }
        }
    }
}

/// It takes the outlook in pieces, or every caller would first write one to memory.
#[inline(never)]
fn both_with_auras(setup: &Setup, state: &State, board: &Board, Roll { roller, target }: Roll) -> [Stats; 2] {
    let outlook = Outlook { setup, state, board };
    [
        outlook.stats_for(Bearing::OwnRolls, roller, Some(target)),
        outlook.stats_for(Bearing::Defense, target, Some(roller)),
    ]
}
