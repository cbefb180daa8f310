//! A game in words, complete enough to follow with real cards and dice.

use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::cards::effect::{Action, STATS};
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{Happening, State, Step};
use crate::game::equilibrium::table::board::{Board, Stat, Stats};
use crate::game::equilibrium::table::dice::Throw;
use crate::game::equilibrium::table::sets::{Fighter, Roll, Slots};
use crate::game::equilibrium::{HOLD, PASS, decision, event};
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
            let mut list = |verb: &str, slots: Slots| {
                let cards: String = slots
                    .iter()
                    .map(|slot| format!("\n  {}", self.state.card(self.setup, seat, slot)))
                    .collect();
                lines.extend((!cards.is_empty()).then(|| format!("{} {verb}{cards}", self.names[seat])));
            };
            list(
                if side.sign > 0 { "fields, for the light:" } else { "fields, for the dark:" },
                side.team.slots,
            );
            list("holds:", side.hand.slots);
        }
        lines.push(format!(
            "{} starts. A lead of {} wins.",
            self.names[self.state.owner], self.setup.rules.goal
        ));
        lines
    }

    /// Without the opponent's hand, and without declarations that are still sealed.
    pub fn position(&self, viewer: Seat) -> Vec<String> {
        let Self { setup, state, names } = *self;
        let mut lines = Vec::new();
        for seat in [viewer.other(), viewer] {
            let (side, hand) = (&setup.sides[seat], state.holdings[seat].hand());
            let banner = if side.sign > 0 { "light" } else { "dark" };
            lines.push(format!(
                "{}, for the {banner}, has {} in hand",
                names[seat],
                counted(hand.count(), "card")
            ));
            lines
                .extend(side.team.slots.iter().map(|slot| self.condition(Fighter::new(seat, slot.number()))));
            if seat == viewer {
                lines.extend(hand.iter().map(|slot| format!("  in hand: {}", state.card(setup, seat, slot))));
            }
        }
        if state.step != Step::Declare {
            let battles = state.battles().rolls_of(viewer);
            lines.extend(
                battles.map(|it| {
                    format!("In battle: {} and {}", self.fighter(it.roller), self.fighter(it.target))
                }),
            );
        }
        let waiting = state.stack.plays().iter();
        lines.extend(
            waiting.map(|play| format!("Yet to resolve: {}'s {}", names[play.seat], play.card(setup))),
        );
        lines.push(format!("For now {}. A lead of {} wins.", self.score(), setup.rules.goal));
        lines
    }

    /// A Combatant's card, and how it differs from that now.
    fn condition(&self, fighter: Fighter) -> String {
        let (outlook, board) = (self.state.outlook(self.setup), &self.state.board);
        let (name, details) = (self.fighter(fighter), outlook.card(fighter).details());
        let card = if outlook.card(fighter).name == details { name } else { format!("{name} ({details})") };
        if !board.standing.contains(fighter) {
            return format!("  {card}: knocked out");
        }
        let mut marks = vec![format!("{} of {} wounds", board.wounds(fighter), board.health(fighter))];
        marks.extend(stat_changes(&outlook.printed(fighter), &outlook.stats(fighter, None)));
        format!("  {card}: {}", marks.join(", "))
    }

    fn score(&self) -> String {
        match self.state.board.lead(Seat::A) {
            0 => "the score is level".to_owned(),
            lead => format!("{} leads by {}", self.names[Seat::A.or_other(lead < 0)], lead.abs()),
        }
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
            (None, Step::Plays(Timing::Rerolled)) => "after the rerolls".to_owned(),
            (None, Step::Plays(Timing::Wounded)) => "after the wounds".to_owned(),
            (None, Step::Plays(Timing::Scored)) => "having wounded".to_owned(),
            (None, Step::Plays(Timing::Dodged)) => "having been missed".to_owned(),
            (None, Step::Plays(Timing::Fallen)) => "after the knockouts".to_owned(),
            (None, Step::Plays(Timing::End)) => "at the turn's end".to_owned(),
            (None, _) => "in preparation".to_owned(),
        };
        if choice == PASS {
            return (!was_forced).then(|| format!("{occasion}, {side} passes"));
        }
        let play = Play::new(self.state.outlook(self.setup), seat, choice);
        let card = play.card(self.setup);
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
                let throw = self.state.outlook(self.setup).as_rolled(roll);
                format!(
                    "{} throws {} at {}: {}",
                    self.fighter(roll.roller),
                    self.dice(&throw),
                    self.fighter(roll.target),
                    counted(throw.showing, "hit")
                )
            }
            Happening::Rolled { roll, luck, success } => self.roll(roll, luck, success),
            Happening::Resolution(before) => format!("resolution: {}", self.changes(before)),
            Happening::Rerolled(roll) => {
                let hits = counted(self.state.outlook(self.setup).as_rolled(roll).showing, "hit");
                format!("{} rerolls at {}: {hits} now", self.fighter(roll.roller), self.fighter(roll.target))
            }
            Happening::Resolved { play, before } => {
                let is_told_apart = |action: &Action| {
                    matches!(action, Action::Counter | Action::Draw(_) | Action::Discard(_) | Action::Silence)
                };
                match self.changes(before) {
                    changes
                        if changes == NO_CHANGE
                            && play.card(self.setup).effect.actions().any(is_told_apart) =>
                    {
                        format!("{} resolves", owned(play))
                    }
                    changes => format!("{} resolves: {changes}", owned(play)),
                }
            }
            Happening::Failed { play, clause, target } => {
                let clause = &play.card(self.setup).effect.clauses[clause];
                let whom = target.map_or(String::new(), |target| format!(" for {}", self.fighter(target)));
                format!("the condition of `{clause}` fails{whom}")
            }
            Happening::Shielded(fighter) => format!("{}'s shield cancels the wound", self.fighter(fighter)),
            Happening::Struck { target, dice, success } => format!(
                "a strike of {dice}d6 at {}, who has defense {}: {}",
                self.fighter(target),
                self.state.outlook(self.setup).stats(target, None).value(Stat::Defense),
                if success { "a wound" } else { "no wound" }
            ),
            Happening::Drew { seat, card } => {
                format!("{} draws {}", self.names[seat], self.setup.sides[seat].card(card))
            }
            Happening::Discarded { seat, card } => {
                format!("{} discards {}", self.names[seat], self.setup.sides[seat].card(card).name)
            }
            Happening::Dispelled(seat) => {
                format!("what {}'s plays had changed is dispelled", self.names[seat])
            }
            Happening::Silenced(seat) => format!("{} can make no more plays this turn", self.names[seat]),
            Happening::Countered { play, by } => format!("{} is cancelled by {}", owned(play), owned(by)),
            Happening::Expired { seat, card } => {
                format!("{}'s {} leaves play", self.names[seat], self.setup.sides[seat].card(card).name)
            }
            Happening::Won(seat, event::WIN_MORALE) => format!("{} has reached the goal", self.names[seat]),
            Happening::Won(seat, _) => format!("{} has nobody standing", self.names[seat.other()]),
        })
    }

    fn dice(&self, throw: &Throw) -> String {
        match throw.dice.hit_on() {
            usual if usual == self.setup.rules.dice.hit_on() => format!("{}d6", throw.count),
            face => format!("{}d6 (hitting on {face})", throw.count),
        }
    }

    fn roll(&self, roll: Roll, luck: f64, success: bool) -> String {
        let outlook = self.state.outlook(self.setup);
        let (throw, stats) = (outlook.as_rolled(roll), outlook.stats(roll.roller, Some(roll.target)));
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
            self.fighter(roll.roller),
            counted(throw.hits(luck), "hit"),
            self.dice(&throw),
            self.fighter(roll.target),
            outlook.stats(roll.target, Some(roll.roller)).value(Stat::Defense),
            if success { "a wound" } else { "no wound" }
        )
    }

    /// What has become of one who stands, and who stood before.
    fn changes_to(&self, fighter: Fighter, before: &Board) -> Vec<String> {
        let (after, mut changes) = (&self.state.board, Vec::new());
        let (had, has, health) = (before.wounds(fighter), after.wounds(fighter), after.health(fighter));
        if had != has {
            let count = if health > 2 { format!(" ({has} of {health} wounds)") } else { String::new() };
            changes.push(format!("is {}{count}", if has < had { "healed" } else { "wounded" }));
        }
        changes.extend(stat_changes(&before[fighter], &after[fighter]));
        changes
    }

    fn changes(&self, before: &Board) -> String {
        let after = &self.state.board;
        let mut changes = Vec::new();
        for fighter in (before.standing | after.standing).iter() {
            let name = self.fighter(fighter);
            match (before.standing.contains(fighter), after.standing.contains(fighter)) {
                (_, false) => changes.push(format!("{name} is knocked out")),
                (false, _) => changes
                    .push(format!("{name} stands again, with {}", counted(after.wounds(fighter), "wound"))),
                _ => changes
                    .extend(self.changes_to(fighter, before).iter().map(|change| format!("{name} {change}"))),
            }
        }
        changes.extend((after.lead(Seat::A) != before.lead(Seat::A)).then(|| self.score()));
        if changes.is_empty() { NO_CHANGE.to_owned() } else { changes.join("; ") }
    }

    fn card_name(&self, play: Play) -> String {
        let name = &play.card(self.setup).name;
        if play.is_ability() { format!("{name}'s ability") } else { name.clone() }
    }

    /// The card's name, with its side and its place where that alone would not tell it apart.
    fn fighter(&self, fighter: Fighter) -> String {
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

fn stat_changes(before: &Stats, after: &Stats) -> Vec<String> {
    let mut changes = Vec::new();
    let moved = |stat| Some(after.value(stat)).filter(|&now| now != before.value(stat));
    for &(word, stat) in &STATS[..6] {
        changes.extend(moved(stat).map(|now| match stat {
            Stat::Hits | Stat::Morale | Stat::HitOn => format!("has {word} {now:+}"),
            _ => format!("has {word} {now}"),
        }));
    }
    changes.extend(moved(Stat::Shields).map(|now| format!("has {}", counted(now, "shield"))));
    changes
        .extend(moved(Stat::Taunts).map(|now| if now > 0 { "taunts" } else { "taunts no more" }.to_owned()));
    changes
}

const NO_CHANGE: &str = "nothing changes";
