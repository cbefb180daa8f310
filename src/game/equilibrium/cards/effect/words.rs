//! Describes an effect in plain English, so that a designer can compare it with the card's own text.
//!
//! `cards/wording.rs` puts these phrases into the sentences that describe a whole card.

use super::terms::{self, Attribute, Referent, Term};
use super::tokens::tokenize;
use super::{Action, Amount, Clause, Duration, Effect, Filter, STATS, Subject, Targeting, Who};
use crate::error::Place;
use crate::game::equilibrium::table::board::{HEALTH, Stat};
use crate::input::Node;
use crate::wording::counted;

/// A number of uses as it is typed: `once`, `twice` or `3 times`.
pub fn uses_in_words(uses: u16) -> String {
    match uses {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        more => format!("{more} times"),
    }
}

impl Effect {
    /// A phrase for each limit other than `must`, such as `once a game` and `only if your lead is below 0`.
    pub fn limits_in_words(&self) -> impl Iterator<Item = String> {
        let uses = self.uses.map(|uses| format!("{} a game", uses_in_words(uses)));
        let cost = (self.spend > 0).then(|| {
            format!("at the cost of {} from your hand, discarded at random", counted(self.spend, "card"))
        });
        uses.into_iter().chain(cost).chain(
            self.condition
                .iter()
                .map(|condition| format!("only if {}", expression_in_words(&condition.text))),
        )
    }

    /// Describes the clauses, joined by semicolons. `default_duration` is the phrase for how long a change
    /// lasts where its clause does not say.
    pub fn clauses_in_words(&self, default_duration: &str) -> String {
        let sentence = |(position, clause): (usize, &Clause)| {
            let is_named_before =
                self.clauses[..position].iter().any(|earlier| earlier.who() == clause.who());
            let whom = clause
                .subject
                .as_ref()
                .map(|subject| self.subject_in_words(subject, is_named_before))
                .unwrap_or_default();
            let that = if clause.delay.is_some() { "that" } else { "this" };
            let span = match clause.duration {
                Some(Duration::Turns(turns @ 2..)) => format!(" for {turns} turns, counting {that} one"),
                Some(duration) => format!(" {duration}"),
                None if !clause.action.can_have_duration() => String::new(),
                None if clause.delay.is_some() => " for that turn".to_owned(),
                None => default_duration.to_owned(),
            };
            let delay =
                clause.delay.map(|turns| format!("{} later, at the turn's start, ", counted(turns, "turn")));
            let when_read = if delay.is_some() { " at the play" } else { "" };
            let condition = clause
                .condition
                .as_ref()
                .map(|condition| format!(", if {}{when_read}", expression_in_words(&condition.text)));
            format!(
                "{}{}{span}{}",
                delay.unwrap_or_default(),
                action_in_words(&clause.action, &whom),
                condition.unwrap_or_default()
            )
        };
        self.clauses.iter().enumerate().map(sentence).collect::<Vec<_>>().join("; ")
    }

    /// Describes whom a clause falls on. `is_named_before` says that an earlier clause has the same [`Who`].
    fn subject_in_words(&self, Subject { who, filter }: &Subject, is_named_before: bool) -> String {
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

/// Describes an action, where `whom` describes the Combatants that it falls on.
fn action_in_words(action: &Action, whom: &str) -> String {
    let so_many = |amount: &Amount, one: &str, many: &str| match amount {
        Amount::Fixed(1) => format!("1 {one}"),
        Amount::Fixed(count) => format!("{count} {many}"),
        Amount::Computed { number, .. } => format!("as many {many} as {}", expression_in_words(&number.text)),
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
            format!("{whom} gets {} {stat}", signed_amount_in_words(amount))
        }
        Action::Health(more) => format!("{whom} falls at {}", counted(HEALTH + more, "wound")),
        Action::Shield => format!("{whom} is shielded from its next wound"),
        Action::Taunt => format!("{whom} taunts (enemies must name one who taunts, or hold)"),
        Action::Hide => format!("{whom} hides (no enemy may name it)"),
        Action::Heal => format!("{whom} heals one wound"),
        Action::Wound => format!("{whom} takes a wound"),
        Action::Strike(dice) => {
            format!("{whom} is rolled against with {} and no rerolls", so_many(dice, "die", "dice"))
        }
        Action::Revive => format!("{whom} stands again, one wound short of falling"),
        Action::Counter => "the Advantage that this answers is cancelled".to_owned(),
        Action::Lead(amount) => format!("your lead moves by {}", signed_amount_in_words(amount)),
        Action::Draw(cards) => format!("you draw {}", so_many(cards, "card", "cards")),
        Action::Discard(cards) => {
            format!("your opponent discards {} at random", so_many(cards, "card", "cards"))
        }
        Action::Dispel => {
            "every stat change, shield, taunt, hide and waiting clause that your opponent's plays made ends"
                .to_owned()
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

/// Describes an amount, with a leading `+` or `-`.
fn signed_amount_in_words(amount: &Amount) -> String {
    match amount {
        Amount::Fixed(amount) => format!("{amount:+}"),
        Amount::Computed { sign, number, .. } => {
            format!("{}({})", if *sign < 0 { '-' } else { '+' }, expression_in_words(&number.text))
        }
    }
}

/// Describes a condition or a computed amount. The text is translated token by token, so that the description
/// can't differ in meaning from what was typed.
fn expression_in_words(text: &str) -> String {
    const SIGNS: [(&str, &str); 6] = [
        ("<=", "is at most"),
        (">=", "is at least"),
        ("==", "is"),
        ("!=", "is not"),
        ("<", "is below"),
        (">", "is above"),
    ];
    let node = Node::new_text(text, &Place::whole("effect"));
    let Ok(mut tokens) = tokenize(&node, text) else { return text.to_owned() };
    let is_arithmetic = |sign: &str| ["+", "-", "*"].contains(&sign);
    let mut description = String::new();
    // The byte offset up to which `text` is translated, and whether the last token was an operator.
    let mut end = 0;
    let mut follows_an_operator = false;
    while !tokens.peek().is_empty() {
        let token = tokens.advance();
        let (name, value) = (token.text.as_str(), tokens.peek_nth(1).text.clone());
        let is_yes_or_no = tokens.peek() == "=="
            && ["0", "1"].contains(&value.as_str())
            && !follows_an_operator
            && !is_arithmetic(&tokens.peek_nth(2).text);
        description += &text[end..token.bytes.start];
        description += &match yes_or_no_in_words(name) {
            Some(no_and_yes) if is_yes_or_no => {
                tokens.advance();
                tokens.advance();
                no_and_yes[usize::from(value == "1")].clone()
            }
            Some([_, yes]) => format!("(1 if {yes}, else 0)"),
            None if let Some((_, words)) = SIGNS.iter().find(|(sign, _)| *sign == name) => {
                format!(" {words} ")
            }
            None => terms::named(name).and_then(Term::number_in_words).unwrap_or_else(|| name.to_owned()),
        };
        end = tokens.span_since(0).end;
        follows_an_operator = is_arithmetic(name);
    }
    description
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace("chance(", "luck allows (chances in 100: ")
}

/// For a name that is either 0 or 1, such as `foe.wounded`, the phrases for those two values. Returns `None`
/// for any other name.
fn yes_or_no_in_words(name: &str) -> Option<[String; 2]> {
    let (referent, no_and_yes) = match terms::named(name) {
        Some(Term::Attribute(referent, Attribute::Wounded)) => {
            (referent, ["is not wounded", "is wounded"].map(str::to_owned))
        }
        _ => terms::split_tag_name(name).map(|(referent, tag)| {
            (referent, ["lacks", "has"].map(|verb| format!("{verb} the tag {tag}")))
        })?,
    };
    Some(no_and_yes.map(|words| format!("{} {words}", referent.in_words())))
}

impl Referent {
    fn in_words(self) -> &'static str {
        ["this Combatant", "the target", "its foe in the battle"][self as usize]
    }
}

impl Term {
    /// Describes a term that is a number. Returns `None` for a term that [`yes_or_no_in_words`] describes.
    fn number_in_words(self) -> Option<String> {
        let whose = |theirs| if theirs { "your opponent's" } else { "your" };
        Some(match self {
            Self::Turn => "the turn's number".to_owned(),
            Self::Lead => "your lead".to_owned(),
            Self::Standing { theirs } => format!("the number of {} standing Combatants", whose(theirs)),
            Self::Wounded { theirs } => format!("the number of {} wounded Combatants", whose(theirs)),
            Self::Hand { theirs } => format!("the number of cards in {} hand", whose(theirs)),
            Self::Attribute(referent, Attribute::Stat(stat)) => {
                format!("the printed {} of {}", STATS[stat as usize].0, referent.in_words())
            }
            Self::Attribute(_, Attribute::Wounded) | Self::Tagged(..) => return None,
        })
    }
}
