//! One clause of an effect: whom it falls on, what it does, by how much, for how long and on what condition.
//!
//! `read.rs` builds these types from text. The rules apply them, and evaluate their conditions and amounts
//! during a game.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Term;
use crate::expression::{Condition, Number, TestedMove};
use crate::game::equilibrium::table::board::{HIGHEST_STAT, Stat};

/// One step of an effect, such as `wounded allies attack +1 for 2 turns if lead < 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    /// Whom the clause falls on. `None` for an action of a whole side, such as `draw`.
    pub subject: Option<Subject>,
    pub action: Action,
    /// How long the action lasts. `None` means this turn, or as long as a passive card stays.
    pub duration: Option<Duration>,
    /// How many turns the clause waits before it applies. `None` means that it applies at once.
    pub delay: Option<u16>,
    pub(super) condition: Option<CardCondition>,
}

/// What a clause does. `docs/cards.md` describes each action.
///
/// A new action goes last, because a variant's position is part of the hash by which stored players are
/// found. The compiler asks for only some of what a new action needs; `docs/architecture.md` lists the rest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Adds the amount to a stat.
    Change(Stat, Amount),
    /// Adds to the number of wounds at which the ability's owner falls.
    Health(i32),
    Shield,
    Taunt,
    Heal,
    Wound,
    /// Rolls this many dice against the subject's defense.
    Strike(Amount),
    Revive,
    Counter,
    /// Adds the amount to the lead of the player's side.
    Lead(Amount),
    Draw(Amount),
    /// Makes the opponent discard this many cards at random.
    Discard(Amount),
    Dispel,
    Silence,
    Hide,
}

/// The Combatants that a clause falls on, such as `wounded allies`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub who: Who,
    pub filter: Filter,
}

/// The word that says whom a clause falls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    /// `self`: the Combatant whose ability this is.
    Owner,
    /// One ally, chosen as the card is played.
    Ally,
    /// One enemy, chosen as the card is played.
    Enemy,
    Allies,
    Enemies,
    /// The enemies with which the ability's owner has a battle this turn.
    Foes,
}

/// The optional word before a [`Who`], which narrows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Any,
    /// Leaves out the ability's owner.
    Other,
    Wounded,
    /// Keeps the Combatants that have a tag. `number` is the one that [`super::Tags`] gave it.
    Tag {
        name: String,
        number: u32,
    },
}

/// How long a stat change, shield, taunt or hide lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Duration {
    /// This many turns, counting the turn in which the clause applies.
    Turns(u16),
    ForGood,
}

/// The number in an action, such as the `+2` of `attack +2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Amount {
    Fixed(i32),
    /// An expression in brackets, which is evaluated when the play resolves. Its value is multiplied by
    /// `sign`, which is 1 or -1. `limit` is the limit on a written amount of the same action: it does not bound
    /// this amount, but it is part of the hash by which stored players are found.
    Computed {
        sign: i32,
        number: Box<SourceExpression<Number<Term>>>,
        limit: i32,
    },
}

/// The condition after an `if`, with its text.
pub(super) type CardCondition = SourceExpression<Condition<Term>>;

/// A parsed expression with its source text. Equality, hashing and printing all use the text.
#[derive(Clone)]
pub struct SourceExpression<T> {
    pub(super) text: String,
    pub(super) parsed: T,
}

impl<T> PartialEq for SourceExpression<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> Eq for SourceExpression<T> {}

impl<T> Hash for SourceExpression<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl<T> fmt::Debug for SourceExpression<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// As for a whole effect, the hash must stay the same between releases, so an absent delay adds nothing.
impl Hash for Clause {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { subject, action, duration, delay, condition } = self;
        (subject, action, duration, condition).hash(hasher);
        if let Some(turns) = delay {
            turns.hash(hasher);
        }
    }
}

impl CardCondition {
    /// The names that the condition reads.
    pub(super) fn terms(&self) -> Vec<Term> {
        let mut readings = Vec::new();
        self.parsed.collect_readings(&mut readings);
        readings.iter().map(|reading| reading.fact).collect()
    }
}

impl Clause {
    /// The names that the clause's condition and amount read.
    pub(super) fn terms(&self) -> Vec<Term> {
        let mut readings = Vec::new();
        if let Some(Amount::Computed { number, .. }) = self.action.amount() {
            number.parsed.collect_readings(&mut readings);
        }
        self.condition
            .iter()
            .flat_map(CardCondition::terms)
            .chain(readings.iter().map(|reading| reading.fact))
            .collect()
    }

    /// The stat that the clause changes and by how much, if that is the same in every position.
    pub fn fixed_change(&self) -> Option<(Stat, i32)> {
        match self.action {
            _ if self.condition.is_some() => None,
            Action::Change(stat, Amount::Fixed(amount)) => Some((stat, amount)),
            Action::Taunt => Some((Stat::Taunts, 1)),
            _ => None,
        }
    }

    pub(super) fn who(&self) -> Option<Who> {
        self.subject.as_ref().map(|subject| subject.who)
    }

    /// Whether the clause, going by its written sign, harms its player's side or helps the opponent's.
    pub(super) fn harms_its_player(&self) -> bool {
        let good_for_its_subject = match &self.action {
            Action::Change(Stat::HitOn, amount) => -amount.sign(),
            Action::Change(_, amount) | Action::Lead(amount) => amount.sign(),
            Action::Health(more) => more.signum(),
            Action::Shield | Action::Heal | Action::Revive => 1,
            Action::Wound | Action::Strike(_) => -1,
            Action::Taunt
            | Action::Hide
            | Action::Counter
            | Action::Draw(_)
            | Action::Discard(_)
            | Action::Dispel
            | Action::Silence => 0,
        };
        let falls_on_enemies = matches!(self.who(), Some(Who::Enemy | Who::Enemies | Who::Foes));
        good_for_its_subject == if falls_on_enemies { 1 } else { -1 }
    }

    /// Whether the clause's condition holds, or it has none. `read` gives the value of each name, and
    /// `chance` decides whether something with a probability of so many percent happens.
    #[inline(always)]
    pub fn condition_holds(&self, read: &impl Fn(Term) -> i64, chance: &mut impl FnMut(i64) -> bool) -> bool {
        self.condition
            .as_ref()
            .is_none_or(|condition| condition.parsed.holds(TestedMove::default(), read, chance))
    }
}

impl Action {
    pub fn amount(&self) -> Option<&Amount> {
        match self {
            Self::Change(_, amount)
            | Self::Strike(amount)
            | Self::Lead(amount)
            | Self::Draw(amount)
            | Self::Discard(amount) => Some(amount),
            _ => None,
        }
    }

    /// Whether the action can have a duration.
    pub(super) fn can_have_duration(&self) -> bool {
        matches!(self, Self::Change(..) | Self::Shield | Self::Taunt | Self::Hide)
    }
}

impl Amount {
    /// Evaluates the amount. `read` gives the value of each name in it.
    #[inline(always)]
    pub fn value(&self, read: &impl Fn(Term) -> i64) -> i32 {
        match self {
            Self::Fixed(amount) => *amount,
            Self::Computed { sign, number, .. } => {
                let limit = i64::from(HIGHEST_STAT);
                sign * number.parsed.value(TestedMove::default(), read).clamp(-limit, limit) as i32
            }
        }
    }

    /// The sign that is written before the amount: 1, -1, or 0 for a fixed amount of 0.
    fn sign(&self) -> i32 {
        let (Self::Fixed(sign) | Self::Computed { sign, .. }) = self;
        sign.signum()
    }
}
