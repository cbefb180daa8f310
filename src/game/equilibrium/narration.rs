//! A game in words, complete enough to follow with real cards and dice.

use super::board::{Board, Fighter, Roll};
use super::cards::Timing;
use super::effect::{Clause, STATS, Stat};
use super::plays::Play;
use super::setup::Setup;
use super::turn::{Happening, State, Step};
use super::{HOLD, PASS, decision, event};
use crate::game::{Narration, Played, Seat};
use crate::wording::counted;

pub struct Narrator<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    pub names: [&'a str; 2],
}

impl Narrator<'_> {
    pub fn start(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for seat in Seat::BOTH {
            let side = &self.setup.sides[seat];
            let mut list = |verb: &str, slots: std::ops::Range<usize>| {
                let cards: String =
                    slots.map(|slot| format!("\n  {}", self.state.card(self.setup, seat, slot))).collect();
                lines.extend((!cards.is_empty()).then(|| format!("{} {verb}{cards}", self.names[seat])));
            };
            list(
                if side.sign > 0 { "fields, for the light:" } else { "fields, for the dark:" },
                side.team_slots(),
            );
            list("holds:", side.hand_slots());
        }
        lines.push(format!(
            "{} starts. A lead of {} wins.",
            self.names[self.state.owner], self.setup.rules.goal
        ));
        lines
    }

    pub fn choice(&self, Played { seat, decision, choice, was_forced }: Played) -> Option<String> {
        let side = self.names[seat];
        if decision == decision::DECLARE {
            let chooser = self.fighter(self.state.chooser(seat));
            let target = self.fighter(Fighter::new(seat.other(), choice.group()));
            return Some(if choice == HOLD {
                format!("{chooser} holds")
            } else {
                format!("{chooser} names {target}")
            });
        }
        let occasion = match (self.state.stack.plays().last(), self.state.step) {
            (Some(&answered), _) => format!("in answer to {}", self.card_name(answered)),
            (None, Step::Plays(Timing::Declared)) => "after the declarations".to_owned(),
            (None, Step::Plays(Timing::Rolled)) => "after the roll".to_owned(),
            (None, Step::Plays(Timing::Wounded)) => "after the wounds".to_owned(),
            (None, _) => "in preparation".to_owned(),
        };
        if choice == PASS {
            return (!was_forced).then(|| format!("{occasion}, {side} passes"));
        }
        let play = Play::new(seat, choice);
        let card = self.state.card(self.setup, seat, play.slot());
        let target =
            play.chosen(card).map_or(String::new(), |target| format!(" on {}", self.fighter(target)));
        Some(format!(
            "{occasion}, {side} {} {}{target}",
            if play.is_ability() { "uses" } else { "plays" },
            self.card_name(play)
        ))
    }

    pub fn happening(&self, happening: Happening) -> Narration {
        let owned = |play: Play| format!("{}'s {}", self.names[play.seat], self.card_name(play));
        Narration::Line(match happening {
            Happening::Turn => {
                return Narration::Heading(format!(
                    "Turn {}: {}'s",
                    self.state.turn, self.names[self.state.owner]
                ));
            }
            Happening::InitialRoll(roll) => {
                let (dice, showing, _) = self.state.dice_of(self.setup, roll);
                format!(
                    "{} throws {dice}d6 at {}: {}",
                    self.fighter(roll.roller),
                    self.fighter(roll.target),
                    counted(showing, "hit")
                )
            }
            Happening::Rolled { roll, luck, success } => self.roll(roll, luck, success),
            Happening::Resolution(before) => format!("resolution: {}", self.changes(&before)),
            Happening::Resolved { play, before } => {
                let counters = self
                    .state
                    .card(self.setup, play.seat, play.slot())
                    .effect
                    .clauses
                    .contains(&Clause::Counter);
                match self.changes(&before) {
                    changes if counters && changes == NO_CHANGE => format!("{} resolves", owned(play)),
                    changes => format!("{} resolves: {changes}", owned(play)),
                }
            }
            Happening::Countered { play, by } => format!("{} is cancelled by {}", owned(play), owned(by)),
            Happening::Expired(seat, slot) => {
                format!("{}'s {} leaves play", self.names[seat], self.state.card(self.setup, seat, slot).name)
            }
            Happening::Won(seat, event::WIN_MORALE) => format!("{} has reached the goal", self.names[seat]),
            Happening::Won(seat, _) => format!("{} has nobody standing", self.names[seat.other()]),
        })
    }

    fn roll(&self, roll: Roll, luck: f64, success: bool) -> String {
        let board = &self.state.board;
        let (dice, showing, to_throw) = self.state.dice_of(self.setup, roll);
        let hits = counted(dice.min(showing + self.setup.rules.dice.hits(to_throw, luck)), "hit");
        let rerolls = match board.stat(roll.roller, Stat::Rerolls) {
            0 => String::new(),
            rerolls => format!(" and {}", counted(rerolls, "reroll")),
        };
        let extra = match board.stat(roll.roller, Stat::Hits) {
            0 => String::new(),
            extra => format!(" {extra:+}"),
        };
        format!(
            "{} gets {hits}{extra} from {dice}d6{rerolls}; {} has defense {}: {}",
            self.fighter(roll.roller),
            self.fighter(roll.target),
            board.stat(roll.target, Stat::Defense),
            if success { "a wound" } else { "no wound" }
        )
    }

    fn changes(&self, before: &Board) -> String {
        let after = &self.state.board;
        let mut changes = Vec::new();
        for fighter in Fighter::each(before.standing) {
            let name = self.fighter(fighter);
            if after.standing & fighter.bit() == 0 {
                changes.push(format!("{name} is knocked out"));
                continue;
            }
            if (before.wounded ^ after.wounded) & fighter.bit() != 0 {
                changes.push(format!(
                    "{name} is {}",
                    if after.wounded & fighter.bit() == 0 { "healed" } else { "wounded" }
                ));
            }
            let moved = STATS[..4]
                .iter()
                .filter(|&&(_, stat)| before.stat(fighter, stat) != after.stat(fighter, stat));
            changes.extend(moved.map(|&(word, stat)| match stat {
                Stat::Hits => format!("{name} has hits {:+}", after.stat(fighter, stat)),
                _ => format!("{name} has {word} {}", after.stat(fighter, stat)),
            }));
        }
        match after.lead(Seat::A) {
            lead if lead == before.lead(Seat::A) => {}
            0 => changes.push("the score is level".to_owned()),
            lead => {
                changes.push(format!("{} leads by {}", self.names[Seat::A.or_other(lead < 0)], lead.abs()))
            }
        }
        if changes.is_empty() { NO_CHANGE.to_owned() } else { changes.join("; ") }
    }

    fn card_name(&self, play: Play) -> String {
        let name = &self.state.card(self.setup, play.seat, play.slot()).name;
        if play.is_ability() { format!("{name}'s ability") } else { name.clone() }
    }

    /// The card's name, with its side and its place where that alone would not tell it apart.
    fn fighter(&self, fighter: Fighter) -> String {
        let seat = fighter.seat();
        let name = &self.state.card(self.setup, seat, fighter.place()).name;
        let namesakes = |seat: Seat| {
            self.setup.sides[seat]
                .team_slots()
                .filter(|&place| self.state.card(self.setup, seat, place).name == *name)
                .count()
        };
        let side =
            if namesakes(seat.other()) > 0 { format!("{}'s ", self.names[seat]) } else { String::new() };
        let place = if namesakes(seat) > 1 { format!(" #{}", fighter.place() + 1) } else { String::new() };
        format!("{side}{name}{place}")
    }
}

const NO_CHANGE: &str = "nothing changes";
