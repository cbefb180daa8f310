//! An effect in plain English, for a designer to hold against the card's own text.

use super::terms::{self, Referent, Term, Trait};
use super::{Action, Amount, Clause, Duration, Effect, Filter, Recipients, STATS, Targeting, Who};
use crate::game::equilibrium::table::board::{HEALTH, Stat};
use crate::wording::counted;

pub fn times(uses: u16) -> String {
    match uses {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        more => format!("{more} times"),
    }
}

impl Effect {
    /// Such as `once a game` and `only if your lead is below 0`.
    pub fn limits_in_words(&self) -> impl Iterator<Item = String> {
        let uses = self.uses.map(|uses| format!("{} a game", times(uses)));
        uses.into_iter().chain(self.condition.iter().map(|it| format!("only if {}", expression(&it.text))))
    }

    /// `usual_span` is how long a change lasts where its clause doesn't say.
    pub fn clauses_in_words(&self, usual_span: &str) -> String {
        let sentence = |(position, clause): (usize, &Clause)| {
            let is_named_before =
                self.clauses[..position].iter().any(|earlier| earlier.who() == clause.who());
            let whom = clause
                .subject
                .as_ref()
                .map(|subject| self.whom(subject, is_named_before))
                .unwrap_or_default();
            let span = match (&clause.action, clause.duration) {
                (_, Some(Duration::Turns(turns @ 2..))) => format!(" for {turns} turns, counting this one"),
                (_, Some(duration)) => format!(" {duration}"),
                (Action::Change(..) | Action::Shield | Action::Taunt, None) => usual_span.to_owned(),
                _ => String::new(),
            };
            let condition = clause.condition.as_ref().map(|it| format!(", if {}", expression(&it.text)));
            format!("{}{span}{}", deed(&clause.action, &whom), condition.unwrap_or_default())
        };
        self.clauses.iter().enumerate().map(sentence).collect::<Vec<_>>().join("; ")
    }

    fn whom(&self, Recipients { who, filter }: &Recipients, is_named_before: bool) -> String {
        let kind = filter.word().map_or(String::new(), |word| format!("{word} "));
        match who {
            Who::Owner => "this Combatant".to_owned(),
            Who::Ally if is_named_before => format!("that {kind}ally"),
            Who::Enemy if is_named_before => format!("that {kind}enemy"),
            Who::Ally if self.targeting == Some(Targeting::EnemyAndAlly) => {
                format!("the {kind}ally with most wounds")
            }
            Who::Ally if self.targeting == Some(Targeting::FallenAlly) => {
                format!("one {kind}knocked-out ally that you choose")
            }
            Who::Ally => format!("one {kind}ally that you choose"),
            Who::Enemy => format!("one {kind}enemy that you choose"),
            Who::Allies if *filter == Filter::Any => "each of your Combatants".to_owned(),
            Who::Allies => format!("each of your {kind}Combatants"),
            Who::Enemies => format!("each {kind}enemy"),
            Who::Foes => format!("each {kind}enemy in a battle with it this turn"),
        }
    }
}

fn deed(action: &Action, whom: &str) -> String {
    let so_many = |amount: &Amount, one: &str, many: &str| match amount {
        Amount::Fixed(1) => format!("1 {one}"),
        Amount::Fixed(count) => format!("{count} {many}"),
        Amount::WorkedOut { number, .. } => format!("as many {many} as {}", expression(&number.text)),
    };
    match action {
        Action::Change(Stat::HitOn, Amount::Fixed(faces)) => {
            format!("{whom} hits on {} {} of the die", faces.abs(), more_or_fewer(-faces))
        }
        Action::Change(stat, amount) => {
            let stat = match stat {
                Stat::Hits => "hits on each roll",
                Stat::Morale => "morale for its side on each success",
                Stat::HitOn => "on the lowest face that hits",
                _ => STATS[*stat as usize].0,
            };
            format!("{whom} gets {} {stat}", signed(amount))
        }
        Action::Health(more) => format!("{whom} falls at {}", counted(HEALTH + more, "wound")),
        Action::Shield => format!("{whom} is shielded from its next wound"),
        Action::Taunt => format!("{whom} taunts (enemies must name one who taunts, or hold)"),
        Action::Heal => format!("{whom} heals one wound"),
        Action::Wound => format!("{whom} takes a wound"),
        Action::Strike(dice) => {
            format!("{whom} is rolled against with {} and no rerolls", so_many(dice, "die", "dice"))
        }
        Action::Revive => format!("{whom} stands again, one wound short of falling"),
        Action::Counter => "the Advantage that this answers is cancelled".to_owned(),
        Action::Lead(amount) => format!("your lead moves by {}", signed(amount)),
        Action::Draw(cards) => format!("you draw {}", so_many(cards, "card", "cards")),
        Action::Discard(cards) => {
            format!("your opponent discards {} at random", so_many(cards, "card", "cards"))
        }
        Action::Dispel => {
            "every stat change, shield and taunt that your opponent's plays made ends".to_owned()
        }
        Action::Silence => "your opponent can make no play for the rest of the turn".to_owned(),
    }
}

fn more_or_fewer(faces: i32) -> &'static str {
    match faces {
        1 => "more face",
        -1 => "face fewer",
        ..=0 => "faces fewer",
        _ => "more faces",
    }
}

fn signed(amount: &Amount) -> String {
    match amount {
        Amount::Fixed(amount) => format!("{amount:+}"),
        Amount::WorkedOut { sign, number, .. } => {
            format!("{}({})", if *sign < 0 { '-' } else { '+' }, expression(&number.text))
        }
    }
}

/// Word for word, so that it can't say other than what was typed.
fn expression(text: &str) -> String {
    const SIGNS: [(&str, &str); 6] = [
        ("<=", "is at most"),
        (">=", "is at least"),
        ("==", "is"),
        ("!=", "is not"),
        ("<", "is below"),
        (">", "is above"),
    ];
    let mut text = text.replace("defence", "defense");
    for (sign, words) in SIGNS {
        text = text.replace(sign, &format!(" {words} "));
    }
    let mut text = text
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace("chance(", "luck allows (chances in 100: ");
    for (name, term) in terms::all() {
        if let Term::Of(referent, Trait::Wounded) = term {
            text = text.replace(&format!("{name} is 1"), &format!("{} is wounded", referent.in_words()));
            text = text.replace(&format!("{name} is 0"), &format!("{} is not wounded", referent.in_words()));
        }
        text = text.replace(&name, &term.in_words());
    }
    text
}

impl Referent {
    fn in_words(self) -> &'static str {
        ["this Combatant", "the target", "its foe in the battle"][self as usize]
    }
}

impl Term {
    fn in_words(self) -> String {
        let whose = |theirs| if theirs { "your opponent's" } else { "your" };
        match self {
            Self::Turn => "the turn's number".to_owned(),
            Self::Lead => "your lead".to_owned(),
            Self::Standing { theirs } => format!("the number of {} standing Combatants", whose(theirs)),
            Self::Wounded { theirs } => format!("the number of {} wounded Combatants", whose(theirs)),
            Self::Hand { theirs } => format!("the number of cards in {} hand", whose(theirs)),
            Self::Of(referent, Trait::Wounded) => {
                format!("(1 if {} is wounded, else 0)", referent.in_words())
            }
            Self::Of(referent, Trait::Stat(stat)) => {
                format!("the printed {} of {}", STATS[stat as usize].0, referent.in_words())
            }
        }
    }
}
