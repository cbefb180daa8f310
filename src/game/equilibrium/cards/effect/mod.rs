//! What a card or an ability does. `read` makes an [`Effect`] of its text before the first game, `check`
//! refuses what a card can't mean, and `words` says it back. `docs/cards.md` describes the language.

mod check;
mod read;
mod tags;
mod terms;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use read::Context;
pub use tags::Tags;
pub use terms::{Referent, TRAITS, Term, Trait};

use crate::expression::{Condition, Number, Tested};
use crate::game::equilibrium::table::board::{HEALTH, Stat, Stats};

/// Each stat's own name comes before its other spellings.
pub const STATS: [(&str, Stat); 8] = [
    ("attack", Stat::Attack),
    ("defense", Stat::Defense),
    ("rerolls", Stat::Rerolls),
    ("hits", Stat::Hits),
    ("morale", Stat::Morale),
    ("hit_on", Stat::HitOn),
    ("defence", Stat::Defense),
    ("reroll", Stat::Rerolls),
];
const WHOS: [(&str, Who); 6] = [
    ("self", Who::Owner),
    ("ally", Who::Ally),
    ("enemy", Who::Enemy),
    ("allies", Who::Allies),
    ("enemies", Who::Enemies),
    ("foes", Who::Foes),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    /// How often an ability can be used in a game.
    pub uses: Option<u16>,
    /// What must hold for it to be played.
    condition: Option<Proviso>,
    pub clauses: Vec<Clause>,

    // The rest follows from those, and is worked out once.
    pub targeting: Option<Targeting>,
    pub health: i32,
    /// It can be played only where it would heal someone.
    pub must_heal: bool,
    /// Having a target is not enough to play it.
    pub has_demands: bool,
    pub reads_the_lead: bool,
    pub reads_hands: bool,
    pub simple: Option<Simple>,
}

/// An effect that does one thing, for certain, and changes nothing but the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Simple {
    /// Changes the same Combatants' stats by fixed amounts.
    Shift(Who, Stats),
    Heal(Who),
    Wound(Who),
    Counter,
}

/// Whom the player chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Targeting {
    Ally,
    FallenAlly,
    Enemy,
    /// The enemy; the rules choose the ally.
    EnemyAndAlly,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub subject: Option<Recipients>,
    pub action: Action,
    pub duration: Option<Duration>,
    condition: Option<Proviso>,
}

/// The reader, the rules, `gain` and the words each match on this without a wildcard, so the compiler lists
/// what a new action needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Change(Stat, Amount),
    Health(i32),
    Shield,
    Taunt,
    Heal,
    Wound,
    Strike(Amount),
    Revive,
    Counter,
    Lead(Amount),
    Draw(Amount),
    Discard(Amount),
    Dispel,
    Silence,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipients {
    pub who: Who,
    pub filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Owner,
    Ally,
    Enemy,
    Allies,
    Enemies,
    Foes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Any,
    Other,
    Wounded,
    Tag { name: String, number: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Duration {
    Turns(u16),
    ForGood,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Amount {
    Fixed(i32),
    /// `sign` is 1 or -1, and the value is held within ± `limit`.
    WorkedOut {
        sign: i32,
        number: Box<Phrase<Number<Term>>>,
        limit: i32,
    },
}

type Proviso = Phrase<Condition<Term>>;

/// An expression with its text, by which it is compared and shown.
#[derive(Clone)]
pub struct Phrase<T> {
    text: String,
    parsed: T,
}

impl<T> PartialEq for Phrase<T> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T> Eq for Phrase<T> {}

impl<T> Hash for Phrase<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl<T> fmt::Debug for Phrase<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl Default for Effect {
    fn default() -> Self {
        Self::new(None, None, Vec::new())
    }
}

impl Effect {
    fn new(uses: Option<u16>, condition: Option<Proviso>, clauses: Vec<Clause>) -> Self {
        let subjects = || clauses.iter().flat_map(|clause| &clause.subject);
        let names = |who| subjects().any(|subject| subject.who == who);
        let does = |action: Action| clauses.iter().any(|clause| clause.action == action);
        let revives_an_ally =
            clauses.iter().any(|clause| clause.action == Action::Revive && clause.who() == Some(Who::Ally));
        let targeting = match (names(Who::Ally), names(Who::Enemy)) {
            (true, true) => Some(Targeting::EnemyAndAlly),
            (true, false) if revives_an_ally => Some(Targeting::FallenAlly),
            (true, false) => Some(Targeting::Ally),
            (false, true) => Some(Targeting::Enemy),
            (false, false) => None,
        };
        let must_heal = does(Action::Heal) && !does(Action::Revive);
        let has_demands = must_heal || condition.is_some() || subjects().any(|it| it.filter != Filter::Any);
        let more_health =
            clauses.iter().map(|clause| if let Action::Health(more) = clause.action { more } else { 0 });
        let terms: Vec<Term> = clauses.iter().flat_map(Clause::terms).collect();
        Self {
            health: HEALTH + more_health.sum::<i32>(),
            reads_the_lead: terms.contains(&Term::Lead),
            reads_hands: terms.iter().any(|term| matches!(term, Term::Hand { .. })),
            simple: Simple::of(&clauses),
            uses,
            condition,
            clauses,
            targeting,
            must_heal,
            has_demands,
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.clauses.iter().map(|clause| &clause.action)
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Recipients> {
        self.clauses.iter().flat_map(|clause| &clause.subject)
    }

    pub fn impossible_chances(&self) -> impl Iterator<Item = String> {
        self.clauses.iter().flat_map(|clause| &clause.condition).flat_map(|it| it.parsed.impossible_chances())
    }

    pub fn only_harms_its_player(&self) -> bool {
        !self.clauses.is_empty() && self.clauses.iter().all(Clause::harms_its_player)
    }

    pub fn may_be_played(&self, read: &impl Fn(Term) -> i64) -> bool {
        self.condition.as_ref().is_none_or(|it| it.parsed.holds(Tested::default(), read, &mut |_| false))
    }
}

impl Simple {
    fn of(clauses: &[Clause]) -> Option<Self> {
        let who = clauses.iter().find_map(Clause::who).unwrap_or(Who::Allies);
        let is_bare = |clause: &Clause| {
            clause.subject.as_ref().is_none_or(|subject| *subject == Recipients { who, filter: Filter::Any })
                && clause.duration.is_none()
                && clause.condition.is_none()
        };
        let mut by = Stats::default();
        for clause in clauses {
            match (is_bare(clause).then_some(&clause.action)?, clauses.len()) {
                (Action::Change(stat, Amount::Fixed(amount)), _) => by[*stat] += amount,
                (Action::Heal, 1) => return Some(Self::Heal(who)),
                (Action::Wound, 1) => return Some(Self::Wound(who)),
                (Action::Counter, 1) => return Some(Self::Counter),
                _ => return None,
            }
        }
        Some(Self::Shift(who, by))
    }
}

impl Clause {
    /// What its condition and its amount read.
    fn terms(&self) -> Vec<Term> {
        let mut readings = Vec::new();
        self.condition.iter().for_each(|condition| condition.parsed.collect_readings(&mut readings));
        if let Action::Change(_, amount)
        | Action::Strike(amount)
        | Action::Lead(amount)
        | Action::Draw(amount)
        | Action::Discard(amount) = &self.action
            && let Amount::WorkedOut { number, .. } = amount
        {
            number.parsed.collect_readings(&mut readings);
        }
        readings.iter().map(|reading| reading.fact).collect()
    }

    fn who(&self) -> Option<Who> {
        self.subject.as_ref().map(|subject| subject.who)
    }

    fn harms_its_player(&self) -> bool {
        let good_for_its_subject = match &self.action {
            Action::Change(Stat::HitOn, amount) => -amount.sign(),
            Action::Change(_, amount) | Action::Lead(amount) => amount.sign(),
            Action::Health(more) => more.signum(),
            Action::Shield | Action::Heal | Action::Revive => 1,
            Action::Wound | Action::Strike(_) => -1,
            Action::Taunt
            | Action::Counter
            | Action::Draw(_)
            | Action::Discard(_)
            | Action::Dispel
            | Action::Silence => 0,
        };
        let falls_on_enemies = matches!(self.who(), Some(Who::Enemy | Who::Enemies | Who::Foes));
        good_for_its_subject == if falls_on_enemies { 1 } else { -1 }
    }

    /// `chance` tells whether something of so many percent comes about.
    pub fn holds(&self, read: &impl Fn(Term) -> i64, chance: &mut impl FnMut(i64) -> bool) -> bool {
        self.condition.as_ref().is_none_or(|it| it.parsed.holds(Tested::default(), read, chance))
    }
}

impl Amount {
    pub fn value(&self, read: &impl Fn(Term) -> i64) -> i32 {
        match self {
            Self::Fixed(amount) => *amount,
            Self::WorkedOut { sign, number, limit } => {
                sign * number.parsed.value(Tested::default(), read).clamp((-limit).into(), (*limit).into())
                    as i32
            }
        }
    }

    /// As it is written.
    fn sign(&self) -> i32 {
        let (Self::Fixed(sign) | Self::WorkedOut { sign, .. }) = self;
        sign.signum()
    }

    fn signed(&self) -> String {
        match self {
            Self::Fixed(amount) => format!("{amount:+}"),
            Self::WorkedOut { sign, .. } => format!("{}{self}", if *sign < 0 { '-' } else { '+' }),
        }
    }
}

/// As it could be typed.
impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let uses = self.uses.map(words::times);
        let limits: Vec<String> =
            uses.into_iter().chain(self.condition.iter().map(|it| format!("if {}", it.text))).collect();
        if !limits.is_empty() {
            write!(f, "{}: ", limits.join(", "))?;
        }
        f.write_str(&self.clauses.iter().map(Clause::to_string).collect::<Vec<_>>().join("; "))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Recipients { who, filter }) = &self.subject {
            filter.word().map_or(Ok(()), |word| write!(f, "{word} "))?;
            write!(f, "{} ", WHOS[*who as usize].0)?;
        }
        f.write_str(self.action.verb())?;
        match &self.action {
            Action::Change(_, amount) | Action::Lead(amount) => write!(f, " {}", amount.signed())?,
            Action::Strike(amount) | Action::Draw(amount) | Action::Discard(amount) => {
                write!(f, " {amount}")?
            }
            Action::Health(more) => write!(f, " {more:+}")?,
            _ => {}
        }
        self.duration.map_or(Ok(()), |duration| write!(f, " {duration}"))?;
        self.condition.as_ref().map_or(Ok(()), |condition| write!(f, " if {}", condition.text))
    }
}

impl Filter {
    fn word(&self) -> Option<&str> {
        match self {
            Self::Any => None,
            Self::Other => Some("other"),
            Self::Wounded => Some("wounded"),
            Self::Tag { name, .. } => Some(name),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(amount) => write!(f, "{amount}"),
            Self::WorkedOut { number, .. } => write!(f, "({})", number.text),
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Turns(turns) => write!(f, "for {}", crate::wording::counted(turns, "turn")),
            Self::ForGood => f.write_str("for good"),
        }
    }
}
