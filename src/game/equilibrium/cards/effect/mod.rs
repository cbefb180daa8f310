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

pub use check::health as check_health;
pub use read::{Context, filter_ahead, tokens_of};
pub use tags::Tags;
pub use terms::{Referent, TRAITS, Term, Trait};

use crate::expression::{Condition, Number, Tested};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::board::{HEALTH, Stat, Stats};
use crate::wording::counted;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// It is no choice.
    pub must: bool,
    /// How often an ability can be used in a game.
    pub uses: Option<u16>,
    /// How many other cards it costs.
    pub spend: u8,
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
    pub reads_wounds: bool,
    pub simple: Option<Simple>,
}

/// What stands before an effect's colon.
#[derive(Default, PartialEq)]
struct Limits {
    must: bool,
    uses: Option<u16>,
    spend: u8,
    condition: Option<Proviso>,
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clause {
    pub subject: Option<Recipients>,
    pub action: Action,
    pub duration: Option<Duration>,
    /// How many turns it waits.
    pub delay: Option<u16>,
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
    Hide,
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
        Self::new(Limits::default(), Vec::new())
    }
}

impl Effect {
    fn new(Limits { must, uses, spend, condition }: Limits, clauses: Vec<Clause>) -> Self {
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
        let has_demands =
            must_heal || spend > 0 || condition.is_some() || subjects().any(|it| it.filter != Filter::Any);
        let more_health =
            clauses.iter().map(|clause| if let Action::Health(more) = clause.action { more } else { 0 });
        let terms: Vec<Term> = clauses.iter().flat_map(Clause::terms).collect();
        Self {
            health: HEALTH + more_health.sum::<i32>(),
            reads_the_lead: terms.contains(&Term::Lead),
            reads_hands: terms.iter().any(|term| matches!(term, Term::Hand { .. })),
            reads_wounds: subjects().any(|it| it.filter == Filter::Wounded)
                || terms
                    .iter()
                    .any(|term| matches!(term, Term::Wounded { .. } | Term::Of(_, Trait::Wounded))),
            simple: Simple::of(&clauses).filter(|_| spend == 0),
            must,
            uses,
            spend,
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

    pub fn has_delays(&self) -> bool {
        self.clauses.iter().any(|clause| clause.delay.is_some())
    }

    pub fn impossible_chances(&self) -> impl Iterator<Item = String> {
        self.clauses.iter().flat_map(|clause| &clause.condition).flat_map(|it| it.parsed.impossible_chances())
    }

    pub fn only_harms_its_player(&self) -> bool {
        !self.clauses.is_empty() && self.clauses.iter().all(Clause::harms_its_player)
    }

    /// Whether the last clause's duration looks meant for an earlier one too.
    pub fn has_a_lone_duration(&self) -> bool {
        let lacks_one = |clause: &Clause| clause.action.lasts() && clause.duration.is_none();
        self.clauses.split_last().is_some_and(|(last, earlier)| {
            last.duration.is_some() && !earlier.is_empty() && earlier.iter().all(lacks_one)
        })
    }

    /// Whether a clause lasts only for a turn whose step that reads it is over.
    pub fn comes_too_late(&self, timing: Timing) -> bool {
        let is_resolved = matches!(
            timing.window(),
            Timing::Wounded | Timing::Scored | Timing::Dodged | Timing::Fallen | Timing::End
        );
        let is_declared =
            is_resolved || matches!(timing, Timing::Declared | Timing::Rolled | Timing::Rerolled);
        self.clauses.iter().filter(|it| it.duration.is_none() && it.delay.is_none()).any(|it| {
            match it.action {
                Action::Taunt | Action::Hide => is_declared,
                // A strike can still meet a defense.
                Action::Change(stat, _) => is_resolved && stat != Stat::Defense,
                _ => false,
            }
        })
    }

    pub fn may_be_played(&self, read: &impl Fn(Term) -> i64) -> bool {
        self.condition.as_ref().is_none_or(|it| it.parsed.holds(Tested::default(), read, &mut |_| false))
    }
}

/// Stored players are found by this hash, so `must`, `spend`, a delay and a tag in a condition are in it only where
/// they are used.
impl Hash for Effect {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self {
            must,
            uses,
            spend,
            condition,
            clauses,
            targeting,
            health,
            must_heal,
            has_demands,
            reads_the_lead,
            reads_hands,
            reads_wounds: _,
            simple,
        } = self;
        (
            uses,
            condition,
            clauses,
            targeting,
            health,
            must_heal,
            has_demands,
            reads_the_lead,
            reads_hands,
            simple,
        )
            .hash(hasher);
        if *must || *spend > 0 {
            (must, spend).hash(hasher);
        }
        // A Combatant's tags are hashed as numbers, so the text of a condition is not enough.
        for term in condition.iter().flat_map(Proviso::terms).chain(clauses.iter().flat_map(Clause::terms)) {
            if let Term::Tagged(_, tag) = term {
                tag.hash(hasher);
            }
        }
    }
}

impl Hash for Clause {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { subject, action, duration, delay, condition } = self;
        (subject, action, duration, condition).hash(hasher);
        delay.iter().for_each(|turns| turns.hash(hasher));
    }
}

impl Proviso {
    fn terms(&self) -> Vec<Term> {
        let mut readings = Vec::new();
        self.parsed.collect_readings(&mut readings);
        readings.iter().map(|reading| reading.fact).collect()
    }
}

impl Simple {
    fn of(clauses: &[Clause]) -> Option<Self> {
        let who = clauses.iter().find_map(Clause::who).unwrap_or(Who::Allies);
        let is_bare = |clause: &Clause| {
            clause.subject.as_ref().is_none_or(|subject| *subject == Recipients { who, filter: Filter::Any })
                && clause.duration.is_none()
                && clause.delay.is_none()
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
        if let Some(Amount::WorkedOut { number, .. }) = self.action.amount() {
            number.parsed.collect_readings(&mut readings);
        }
        self.condition
            .iter()
            .flat_map(Proviso::terms)
            .chain(readings.iter().map(|reading| reading.fact))
            .collect()
    }

    /// What it adds to a stat, where that is the same whatever the position.
    pub fn fixed_change(&self) -> Option<(Stat, i32)> {
        match self.action {
            _ if self.condition.is_some() => None,
            Action::Change(stat, Amount::Fixed(amount)) => Some((stat, amount)),
            Action::Taunt => Some((Stat::Taunts, 1)),
            _ => None,
        }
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

    /// Its action and duration, with the amount that was read for it.
    pub fn as_read(&self, amount: i32) -> String {
        let amount = match self.action {
            Action::Change(..) | Action::Lead(_) => format!(" {amount:+}"),
            _ => self.action.amount().map_or(String::new(), |_| format!(" {amount}")),
        };
        let duration = self.duration.map_or(String::new(), |duration| format!(" {duration}"));
        format!("{}{amount}{duration}", self.action.verb())
    }

    /// `chance` tells whether something of so many percent comes about.
    #[inline(always)]
    pub fn holds(&self, read: &impl Fn(Term) -> i64, chance: &mut impl FnMut(i64) -> bool) -> bool {
        self.condition.as_ref().is_none_or(|it| it.parsed.holds(Tested::default(), read, chance))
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

    /// Whether it can have a duration.
    fn lasts(&self) -> bool {
        matches!(self, Self::Change(..) | Self::Shield | Self::Taunt | Self::Hide)
    }
}

impl Amount {
    #[inline(always)]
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
        let limits = [
            self.must.then(|| "must".to_owned()),
            self.uses.map(words::times),
            (self.spend > 0).then(|| format!("spend {}", self.spend)),
            self.condition.as_ref().map(|it| format!("if {}", it.text)),
        ];
        let limits: Vec<String> = limits.into_iter().flatten().collect();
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
        self.delay.map_or(Ok(()), |turns| write!(f, " in {}", counted(turns, "turn")))?;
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
            Self::Turns(turns) => write!(f, "for {}", counted(turns, "turn")),
            Self::ForGood => f.write_str("for good"),
        }
    }
}
