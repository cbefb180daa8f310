//! What a card or an ability does, in the card language that `docs/cards.md` describes.
//!
//! Before the first game, `read` parses an effect's text into an [`Effect`], and `check` refuses what can't
//! be meant on its card. The rules then apply the effect's [`Clause`]s. `display` prints an effect as it is
//! typed, and `words` describes it in plain English.

mod check;
mod clause;
mod display;
mod read;
mod syntax_errors;
mod tags;
mod terms;
#[cfg(test)]
mod tests;
mod tokens;
mod words;

use std::hash::{Hash, Hasher};

pub use check::health as check_health;
pub use clause::{Action, Amount, Clause, Duration, Filter, Subject, Who};
use clause::{CardCondition, SourceExpression};
pub use read::CardContext;
pub use tags::Tags;
pub use terms::{ATTRIBUTES, Attribute, Referent, Term};
pub use tokens::{peek_filter, tokenize};

use crate::expression::TestedMove;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::board::{HEALTH, Stat, Stats};

/// The words for the stats that a clause can change. The first six are in the order of [`Stat`], and the rest
/// are other spellings.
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
/// The words for whom a clause falls on, in the order of [`Who`].
const WHO_WORDS: [(&str, Who); 6] = [
    ("self", Who::Owner),
    ("ally", Who::Ally),
    ("enemy", Who::Enemy),
    ("allies", Who::Allies),
    ("enemies", Who::Enemies),
    ("foes", Who::Foes),
];

/// A parsed effect: the limits on playing it, and the clauses that apply when it resolves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// Whether the effect starts with `must`, and so is played without its player being asked.
    pub must: bool,
    /// How many times an ability or a house rule can be used in a game. `None` means no limit.
    pub uses: Option<u16>,
    /// How many other cards its player must discard to play the effect.
    pub spend: u8,
    /// The condition that must hold for the effect to be played.
    condition: Option<CardCondition>,
    pub clauses: Vec<Clause>,

    // The remaining fields are derived from those above, so that no game has to work them out.
    /// Whom the player chooses when playing the effect, or `None` if there is no choice.
    pub targeting: Option<Targeting>,
    /// The number of wounds at which the effect's owner falls: the usual number plus any `health` clauses.
    pub health: i32,
    /// Whether the effect can be played only where it would heal someone.
    pub must_heal: bool,
    /// Whether having a target is not enough to play the effect, because of a cost, a condition, a filter or
    /// `must_heal`.
    pub has_preconditions: bool,
    /// Whether the condition or amount of any clause depends on the lead.
    pub reads_the_lead: bool,
    /// Whether the condition or amount of any clause depends on the size of a hand.
    pub reads_hands: bool,
    /// Whether the filter, condition or amount of any clause depends on who is wounded.
    pub reads_wounds: bool,
    /// A short form of the effect, if it has one, with which `gain` can skip resolving the play.
    pub simple: Option<SimpleEffect>,
}

/// The limits on playing an effect, which are written before its colon. [`Effect`] describes each field.
#[derive(Default, PartialEq)]
struct Limits {
    must: bool,
    uses: Option<u16>,
    spend: u8,
    condition: Option<CardCondition>,
}

/// An effect that does one thing, for certain, and changes nothing but the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SimpleEffect {
    /// Changes the stats of one group of Combatants by fixed amounts.
    StatChange(Who, Stats),
    Heal(Who),
    Wound(Who),
    Counter,
}

/// Which Combatant the player chooses when playing an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Targeting {
    Ally,
    /// An ally who is knocked out, for `ally revive`.
    FallenAlly,
    Enemy,
    /// The player chooses the enemy, and the rules choose the ally with most wounds.
    EnemyAndAlly,
}

impl Default for Effect {
    fn default() -> Self {
        Self::new(Limits::default(), Vec::new())
    }
}

impl Effect {
    /// Makes an effect of its limits and clauses, and derives the other fields from them.
    fn new(Limits { must, uses, spend, condition }: Limits, clauses: Vec<Clause>) -> Self {
        let subjects = || clauses.iter().flat_map(|clause| &clause.subject);
        let has_subject = |who| subjects().any(|subject| subject.who == who);
        let has_action = |action: Action| clauses.iter().any(|clause| clause.action == action);
        let revives_an_ally =
            clauses.iter().any(|clause| clause.action == Action::Revive && clause.who() == Some(Who::Ally));
        let targeting = match (has_subject(Who::Ally), has_subject(Who::Enemy)) {
            (true, true) => Some(Targeting::EnemyAndAlly),
            (true, false) if revives_an_ally => Some(Targeting::FallenAlly),
            (true, false) => Some(Targeting::Ally),
            (false, true) => Some(Targeting::Enemy),
            (false, false) => None,
        };
        let must_heal = has_action(Action::Heal) && !has_action(Action::Revive);
        let has_preconditions = must_heal
            || spend > 0
            || condition.is_some()
            || subjects().any(|subject| subject.filter != Filter::Any);
        let more_health =
            clauses.iter().map(|clause| if let Action::Health(more) = clause.action { more } else { 0 });
        let terms: Vec<Term> = clauses.iter().flat_map(Clause::terms).collect();
        Self {
            health: HEALTH + more_health.sum::<i32>(),
            reads_the_lead: terms.contains(&Term::Lead),
            reads_hands: terms.iter().any(|term| matches!(term, Term::Hand { .. })),
            reads_wounds: subjects().any(|subject| subject.filter == Filter::Wounded)
                || terms.iter().any(|term| {
                    matches!(term, Term::Wounded { .. } | Term::Attribute(_, Attribute::Wounded))
                }),
            simple: SimpleEffect::of(&clauses).filter(|_| spend == 0),
            must,
            uses,
            spend,
            condition,
            clauses,
            targeting,
            must_heal,
            has_preconditions,
        }
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.clauses.iter().map(|clause| &clause.action)
    }

    /// The subject of each clause that has one.
    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        self.clauses.iter().flat_map(|clause| &clause.subject)
    }

    pub fn has_delays(&self) -> bool {
        self.clauses.iter().any(|clause| clause.delay.is_some())
    }

    /// Describes each fixed `chance(P)` whose P is outside 0 to 100, for a note to the designer.
    pub fn impossible_chances(&self) -> impl Iterator<Item = String> {
        self.clauses
            .iter()
            .flat_map(|clause| &clause.condition)
            .flat_map(|condition| condition.parsed.impossible_chances())
    }

    /// Whether the effect has clauses, and each of them is written to harm its player or help the opponent.
    pub fn only_harms_its_player(&self) -> bool {
        !self.clauses.is_empty() && self.clauses.iter().all(Clause::harms_its_player)
    }

    /// Whether only the last clause has a duration, though each earlier clause could have one too. The
    /// designer probably meant the duration for all of them.
    pub fn has_duration_only_on_last_clause(&self) -> bool {
        let lacks_one = |clause: &Clause| clause.action.can_have_duration() && clause.duration.is_none();
        self.clauses.split_last().is_some_and(|(last, earlier)| {
            last.duration.is_some() && !earlier.is_empty() && earlier.iter().all(lacks_one)
        })
    }

    /// Whether a clause can make no difference when it is played at `timing`, because it lasts only for this
    /// turn and the step that reads it is over.
    pub fn is_played_too_late(&self, timing: Timing) -> bool {
        let is_resolved = matches!(
            timing.window(),
            Timing::Wounded | Timing::Scored | Timing::Dodged | Timing::Fallen | Timing::End
        );
        let is_declared =
            is_resolved || matches!(timing, Timing::Declared | Timing::Rolled | Timing::Rerolled);
        self.clauses.iter().filter(|clause| clause.duration.is_none() && clause.delay.is_none()).any(
            |clause| {
                match clause.action {
                    Action::Taunt | Action::Hide => is_declared,
                    // A change of defense still matters, because a strike can follow the Resolution.
                    Action::Change(stat, _) => is_resolved && stat != Stat::Defense,
                    _ => false,
                }
            },
        )
    }

    /// Whether the condition before the effect's colon holds. `read` gives the value of each name in it.
    pub fn may_be_played(&self, read: &impl Fn(Term) -> i64) -> bool {
        self.condition
            .as_ref()
            .is_none_or(|condition| condition.parsed.holds(TestedMove::default(), read, &mut |_| false))
    }
}

/// Stored learned players are looked up by this hash, so it must stay the same between releases. `must`,
/// `spend`, delays and tags in conditions add to the hash only where an effect uses them.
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
            has_preconditions,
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
            has_preconditions,
            reads_the_lead,
            reads_hands,
            simple,
        )
            .hash(hasher);
        if *must || *spend > 0 {
            (must, spend).hash(hasher);
        }
        // A Combatant's tags are hashed as numbers, so the text of a condition is not enough.
        for term in
            condition.iter().flat_map(CardCondition::terms).chain(clauses.iter().flat_map(Clause::terms))
        {
            if let Term::Tagged(_, tag) = term {
                tag.hash(hasher);
            }
        }
    }
}

impl SimpleEffect {
    /// The short form of these clauses, or `None` if they have none.
    fn of(clauses: &[Clause]) -> Option<Self> {
        let who = clauses.iter().find_map(Clause::who).unwrap_or(Who::Allies);
        let is_bare = |clause: &Clause| {
            clause.subject.as_ref().is_none_or(|subject| *subject == Subject { who, filter: Filter::Any })
                && clause.duration.is_none()
                && clause.delay.is_none()
                && clause.condition.is_none()
        };
        let mut changes = Stats::default();
        for clause in clauses {
            if !is_bare(clause) {
                return None;
            }
            match (&clause.action, clauses.len()) {
                (Action::Change(stat, Amount::Fixed(amount)), _) => changes[*stat] += amount,
                (Action::Heal, 1) => return Some(Self::Heal(who)),
                (Action::Wound, 1) => return Some(Self::Wound(who)),
                (Action::Counter, 1) => return Some(Self::Counter),
                _ => return None,
            }
        }
        Some(Self::StatChange(who, changes))
    }
}
