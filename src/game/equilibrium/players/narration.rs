//! Narrates a game in words, completely enough to follow with real cards and dice.
//!
//! `replay` and `play` print these lines: the opening deal, each player's moves, and each event that the
//! rules report.

use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::cards::effect::{Action, Clause, STATS};
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{Event, State, Step};
use crate::game::equilibrium::rules::waiting::WaitingClause;
use crate::game::equilibrium::table::board::{Board, Stat, Stats};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Fighter, Roll, Slot, Slots};
use crate::game::equilibrium::{HOLD, PASS, decision, event};
use crate::game::{Narration, PlayedMove, Seat, SeatNames};
use crate::wording::counted;

/// Describes one state of a game, or the move or event that goes with it.
pub struct Narrator<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    /// The sides' names, by seat.
    pub names: SeatNames<'a>,
}

impl Narrator<'_> {
    /// The lines that open a game: each side's cards, the house rules, the first player and the goal.
    pub fn opening_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for seat in Seat::BOTH {
            let side = &self.setup.sides[seat];
            let mut list = |verb: &str, slots: Slots| {
                let cards: String = slots
                    .iter()
                    .map(|slot| format!("\n  {}", self.state.card(self.setup, seat, slot)))
                    .collect();
                if !cards.is_empty() {
                    lines.push(format!("{} {verb}{cards}", self.names[seat]));
                }
            };
            list(
                if side.sign > 0 { "fields, for the light:" } else { "fields, for the dark:" },
                side.team.slots,
            );
            list("holds:", side.hand.slots);
        }
        for (_, rule) in self.setup.sides[Seat::A].house_rules() {
            lines.push(format!("Each side has {rule}"));
        }
        lines.push(format!(
            "{} starts. A lead of {} wins.",
            self.names[self.state.owner], self.setup.rules.goal
        ));
        lines
    }

    /// Says which side leads on the morale track, and by how much.
    pub(super) fn describe_lead(&self) -> String {
        match self.state.board.lead(Seat::A) {
            0 => "the score is level".to_owned(),
            lead => format!("{} leads by {}", self.names[Seat::A.other_if(lead < 0)], lead.abs()),
        }
    }

    /// Narrates a move that is about to be made. Returns `None` for a pass that was the only legal move.
    pub fn narrate_move(
        &self,
        PlayedMove { seat, decision, choice, was_forced }: PlayedMove,
    ) -> Option<String> {
        let side = self.names[seat];
        if decision == decision::DECLARE {
            let chooser = self.combatant_name(self.state.chooser(seat));
            let target = self.combatant_name(Fighter::new(seat.other(), choice.group()));
            return Some(if choice == HOLD {
                format!("{chooser} holds")
            } else {
                format!("{chooser} names {target}")
            });
        }
        let occasion = self.occasion();
        if choice == PASS {
            return (!was_forced).then(|| format!("{occasion}, {side} passes"));
        }
        let play = Play::new(self.state.effective_board(self.setup), seat, choice);
        let card = play.card(self.setup);
        let target =
            play.chosen(card).map_or(String::new(), |target| format!(" on {}", self.combatant_name(target)));
        Some(format!(
            "{occasion}, {side} {} {}{target}",
            if play.is_ability() { "uses" } else { "plays" },
            self.card_name(play)
        ))
    }

    /// Says when the current play is being made, such as `after the roll`.
    fn occasion(&self) -> String {
        if let Some(&answered) = self.state.stack.plays().last() {
            return format!("in answer to {}", self.card_name(answered));
        }
        match self.state.step {
            Step::Plays(Timing::Start) => "at the turn's start",
            Step::Plays(Timing::Declared) => "after the declarations",
            Step::Plays(Timing::Rolled) => "after the roll",
            Step::Plays(Timing::Rerolled) => "after the rerolls",
            Step::Plays(Timing::Wounded) => "after the wounds",
            Step::Plays(Timing::Scored) => "having wounded",
            Step::Plays(Timing::Dodged) => "having been missed",
            Step::Plays(Timing::Fallen) => "after the knockouts",
            Step::Plays(Timing::End) => "at the turn's end",
            _ => "in preparation",
        }
        .to_owned()
    }

    /// Describes a waiting clause: what it will do, to whom, and whose card it comes from.
    pub(super) fn describe_waiting_clause(&self, waiting: WaitingClause) -> String {
        let WaitingClause { play, target, amount, .. } = waiting;
        let whom = target.map_or(String::new(), |target| format!(" on {}", self.combatant_name(target)));
        let action = waiting.clause(self.setup).text_with_amount(amount);
        format!("`{action}`{whom}, from {}'s {}", self.names[play.seat], self.card_name(play))
    }

    /// Narrates an event that the rules report.
    pub fn narrate_event(&self, event: Event) -> Narration {
        let with_side = |play: Play| format!("{}'s {}", self.names[play.seat], self.card_name(play));
        Narration::Line(match event {
            Event::Turn => {
                return Narration::Heading(format!(
                    "Turn {}: {}'s",
                    self.state.turn, self.names[self.state.owner]
                ));
            }
            Event::InitialRoll(roll) => {
                let throw = self.state.effective_board(self.setup).as_rolled(roll);
                format!(
                    "{} throws {} at {}: {}",
                    self.combatant_name(roll.roller),
                    self.describe_dice(&throw),
                    self.combatant_name(roll.target),
                    counted(throw.hits_so_far, "hit")
                )
            }
            Event::Rolled { roll, luck, success } => self.narrate_roll(roll, luck, success),
            Event::Resolution(before) => format!("resolution: {}", self.describe_changes(before)),
            Event::Rerolled(roll) => {
                let hits = counted(self.state.effective_board(self.setup).as_rolled(roll).hits_so_far, "hit");
                format!(
                    "{} rerolls at {}: {hits} now",
                    self.combatant_name(roll.roller),
                    self.combatant_name(roll.target)
                )
            }
            Event::Resolved { play, before } => {
                // These clauses leave the board as it is, so "nothing changes" would mislead.
                let is_narrated_separately = |clause: &Clause| {
                    clause.delay.is_some()
                        || matches!(
                            clause.action,
                            Action::Counter
                                | Action::Draw(_)
                                | Action::Discard(_)
                                | Action::Silence
                                | Action::Hide
                        )
                };
                match self.describe_changes(before) {
                    changes
                        if changes == NO_CHANGE
                            && play.card(self.setup).effect.clauses.iter().any(is_narrated_separately) =>
                    {
                        format!("{} resolves", with_side(play))
                    }
                    changes => format!("{} resolves: {changes}", with_side(play)),
                }
            }
            Event::Forced(play) => {
                format!("{}, {} must use {}", self.occasion(), self.names[play.seat], self.card_name(play))
            }
            Event::Waits(clause) => {
                format!("{}, waits for turn {}", self.describe_waiting_clause(clause), clause.due)
            }
            Event::CameDue { clause, before } => match self.describe_changes(before) {
                changes if changes == NO_CHANGE => {
                    format!("{}, came due", self.describe_waiting_clause(clause))
                }
                changes => format!("{}, came due: {changes}", self.describe_waiting_clause(clause)),
            },
            Event::Lost(clause) => {
                let stands = clause.target.is_some_and(|target| self.state.board.standing.contains(target));
                format!(
                    "{}, is lost, as that one {}",
                    self.describe_waiting_clause(clause),
                    if stands { "stands" } else { "is down" }
                )
            }
            Event::Hid(fighter) => format!("{} hides", self.combatant_name(fighter)),
            Event::Failed { play, clause, target } => {
                let clause = &play.card(self.setup).effect.clauses[clause];
                let whom =
                    target.map_or(String::new(), |target| format!(" for {}", self.combatant_name(target)));
                format!("the condition of `{clause}` fails{whom}")
            }
            Event::Shielded(fighter) => {
                format!("{}'s shield cancels the wound", self.combatant_name(fighter))
            }
            Event::Struck { target, dice, success } => format!(
                "a strike of {dice}d{} at {}, who has defense {}: {}",
                self.setup.rules.die,
                self.combatant_name(target),
                self.state.effective_board(self.setup).stats(target, None).value(Stat::Defense),
                if success { "a wound" } else { "no wound" }
            ),
            Event::Drew { seat, card } => {
                format!("{} draws {}", self.names[seat], self.setup.sides[seat].card(card))
            }
            Event::Discarded { seat, card } => {
                format!("{} discards {}", self.names[seat], self.setup.sides[seat].card(card).name)
            }
            Event::Dispelled(seat) => {
                format!("what {}'s plays had changed is dispelled", self.names[seat])
            }
            Event::Silenced(seat) => format!("{} can make no more plays this turn", self.names[seat]),
            Event::Countered { play, by } => {
                format!("{} is cancelled by {}", with_side(play), with_side(by))
            }
            Event::Expired { seat, card } => {
                format!("{}'s {} leaves play", self.names[seat], self.setup.sides[seat].card(card).name)
            }
            Event::Won(seat, event::WIN_MORALE) => format!("{} has reached the goal", self.names[seat]),
            Event::Won(seat, _) => format!("{} has nobody standing", self.names[seat.other()]),
        })
    }

    /// Describes the dice of a throw, such as `4d6` or `4d6 (hitting on 4)`.
    fn describe_dice(&self, throw: &Throw) -> String {
        match throw.dice.hit_on() {
            usual if usual == self.setup.rules.dice.hit_on() => {
                format!("{}d{}", throw.count, self.setup.rules.die)
            }
            face => format!("{}d{} (hitting on {face})", throw.count, self.setup.rules.die),
        }
    }

    /// Narrates a finished roll. `luck` is the random draw that settled the roll, from which its hits are
    /// recovered.
    fn narrate_roll(&self, roll: Roll, luck: f64, success: bool) -> String {
        let effective = self.state.effective_board(self.setup);
        let throw = effective.as_rolled(roll);
        let stats = effective.stats(roll.roller, Some(roll.target));
        let rerolls = match stats.value(Stat::Rerolls) {
            0 => String::new(),
            rerolls => format!(" and {}", counted(rerolls, "reroll")),
        };
        let extra = match stats.value(Stat::Hits) {
            0 => String::new(),
            extra => format!(" {extra:+}"),
        };
        format!(
            "{} gets {}{extra} from {}{rerolls}; {} has defense {}: {}",
            self.combatant_name(roll.roller),
            counted(throw.hits(luck), "hit"),
            self.describe_dice(&throw),
            self.combatant_name(roll.target),
            effective.stats(roll.target, Some(roll.roller)).value(Stat::Defense),
            if success { "a wound" } else { "no wound" }
        )
    }

    /// Describes how the wounds and stats of a Combatant who stands differ from those on the board `before`.
    fn changes_to(&self, fighter: Fighter, before: &Board) -> Vec<String> {
        let after = &self.state.board;
        let mut changes = Vec::new();
        let (had, has) = (before.wounds(fighter), after.wounds(fighter));
        let health = after.health(fighter);
        if had != has {
            let count = if health > 2 { format!(" ({has} of {health} wounds)") } else { String::new() };
            changes.push(format!("is {}{count}", if has < had { "healed" } else { "wounded" }));
        }
        changes.extend(stat_changes(&before[fighter], &after[fighter]));
        changes
    }

    /// Describes every difference between the board `before` and the current one, or returns [`NO_CHANGE`].
    fn describe_changes(&self, before: &Board) -> String {
        let after = &self.state.board;
        let mut changes = Vec::new();
        for fighter in (before.standing | after.standing).iter() {
            let name = self.combatant_name(fighter);
            match (before.standing.contains(fighter), after.standing.contains(fighter)) {
                (_, false) => changes.push(format!("{name} is knocked out")),
                (false, _) => changes
                    .push(format!("{name} stands again, with {}", counted(after.wounds(fighter), "wound"))),
                _ => changes
                    .extend(self.changes_to(fighter, before).iter().map(|change| format!("{name} {change}"))),
            }
        }
        if after.lead(Seat::A) != before.lead(Seat::A) {
            changes.push(self.describe_lead());
        }
        if changes.is_empty() { NO_CHANGE.to_owned() } else { changes.join("; ") }
    }

    /// Names the Advantage, ability or house rule that is played.
    fn card_name(&self, play: Play) -> String {
        let name = &play.card(self.setup).name;
        match play.slot {
            Slot::HOUSE => format!("house rule {name}"),
            _ if play.is_an_advantage() => name.clone(),
            slot if slot.is_combatant() => format!("{name}'s ability"),
            _ => format!("{name}'s second ability"),
        }
    }

    /// Names a Combatant by its card, adding its side or its place in the team where another has the same
    /// name.
    pub(super) fn combatant_name(&self, fighter: Fighter) -> String {
        let seat = fighter.seat();
        let name = &self.state.card(self.setup, seat, fighter.slot()).name;
        let namesakes = |seat: Seat| {
            self.setup.sides[seat]
                .team
                .slots
                .iter()
                .filter(|&place| self.state.card(self.setup, seat, place).name == *name)
                .count()
        };
        let side =
            if namesakes(seat.other()) > 0 { format!("{}'s ", self.names[seat]) } else { String::new() };
        let place = if namesakes(seat) > 1 { format!(" #{}", fighter.place() + 1) } else { String::new() };
        format!("{side}{name}{place}")
    }
}

/// A phrase, such as `has attack 5`, for each stat whose value differs between `before` and `after`.
pub(super) fn stat_changes(before: &Stats, after: &Stats) -> Vec<String> {
    let mut changes = Vec::new();
    let moved = |stat| Some(after.value(stat)).filter(|&now| now != before.value(stat));
    for &(word, stat) in &STATS[..6] {
        if let Some(now) = moved(stat) {
            changes.push(match stat {
                Stat::Hits | Stat::Morale | Stat::HitOn => format!("has {word} {now:+}"),
                _ => format!("has {word} {now}"),
            });
        }
    }
    if let Some(now) = moved(Stat::Shields) {
        changes.push(format!("has {}", counted(now, "shield")));
    }
    if let Some(now) = moved(Stat::Taunts) {
        changes.push(if now > 0 { "taunts" } else { "taunts no more" }.to_owned());
    }
    changes
}

const NO_CHANGE: &str = "nothing changes";
