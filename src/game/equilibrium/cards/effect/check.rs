//! Refuses effects that parse but can't be meant on their card, such as `self heal` on an Advantage.
//!
//! The parser calls these checks as it goes, and points each error at the text that it has just read.

use super::{Action, CardContext, Clause, Filter, Limits, Who};
use crate::error::{Error, Result};
use crate::game::equilibrium::cards::{CardKind, Timing};
use crate::input::limits;

fn refuse(cause: impl Into<String>, remedy: &str) -> Result<()> {
    Err(Error::new(cause).help(remedy))
}

/// Checks that the card can have the limits that stand before its effect's colon.
pub fn limits(limits: &Limits, context: CardContext) -> Result<()> {
    match &limits.condition {
        _ if limits.must && context.is_an_advantage() => refuse(
            "only a Combatant's ability can have `must`: an Advantage is always its player's choice",
            "drop it. Every clause of a card that is played applies, so a drawback can stand beside a gain",
        ),
        _ if limits.must && context.timing == Timing::Always => {
            refuse("an effect that holds `always` is no choice, so it needs no `must`", "drop `must`")
        }
        _ if limits.uses.is_some() && context.is_an_advantage() => refuse(
            "only a Combatant's ability has a number of uses",
            "drop it: an Advantage is played once, and `copies` gives more",
        ),
        _ if context.timing == Timing::Always && *limits != Limits::default() => refuse(
            "an effect that holds `always` is never played, so it has no limits",
            "put a condition after its clause, as in `self attack +1 if lead < 0`",
        ),
        Some(condition) if condition.parsed.has_chance() => refuse(
            "`chance` can't decide whether a card may be played",
            "put it after a clause, as in `enemy wound if chance(50)`",
        ),
        _ => Ok(()),
    }
}

/// Checks the last of `clauses`, both alone and against the earlier ones, which have passed already. `must`
/// says whether the effect starts with `must`.
pub fn last_clause(clauses: &[Clause], must: bool, context: CardContext) -> Result<()> {
    let Some(clause) = clauses.last() else { return Ok(()) };
    if context.kind == CardKind::HouseRule {
        house_rule_clause(clause)?;
    }
    subject(clause, context)?;
    action(clause, context)?;
    delay(clause, context)?;
    if context.kind == CardKind::HouseRule {
        forced_clause(clause, "a house rule", context)?;
    } else if must {
        forced_clause(clause, "an ability with `must`", context)?;
    }
    if context.timing == Timing::Always {
        aura(clause)?;
    }
    let revives_an_ally =
        clauses.iter().any(|clause| clause.action == Action::Revive && clause.who() == Some(Who::Ally));
    if revives_an_ally && clauses.iter().any(|clause| clause.who() == Some(Who::Enemy)) {
        return refuse(
            "one effect can't have both `ally revive` and `enemy`, as a play names one target",
            "write `enemies`, or make two cards",
        );
    }
    Ok(())
}

/// Checks that a clause of a house rule does not refer to an owner.
fn house_rule_clause(clause: &Clause) -> Result<()> {
    let (word, remedy) = match clause.subject.as_ref().map(|subject| (subject.who, &subject.filter)) {
        Some((Who::Owner, _)) => ("self", "write `allies`: each side reads the rule as its own"),
        Some((Who::Foes, _)) => ("foes", "write `enemies`"),
        Some((_, Filter::Other)) => ("other", "drop `other`"),
        _ => return Ok(()),
    };
    refuse(format!("no Combatant owns a house rule, so it can't say `{word}`"), remedy)
}

/// Checks that a clause which is played without asking needs no choice. `what` names the kind of effect in
/// the error.
fn forced_clause(clause: &Clause, what: &str, context: CardContext) -> Result<()> {
    let (word, all) = match clause.who() {
        _ if context.timing == Timing::Advantage => {
            return refuse(
                format!("{what} can't have the trigger `advantage`"),
                "give it another trigger, such as `start` or `end`",
            );
        }
        Some(Who::Ally) => ("ally", "allies"),
        Some(Who::Enemy) => ("enemy", "enemies"),
        _ => return Ok(()),
    };
    refuse(
        format!("{what} leaves its player no choice, so it can't name `{word}`"),
        &format!("write `{all}`; a word before it or a condition can narrow that, as in `wounded {all}`"),
    )
}

fn delay(clause: &Clause, context: CardContext) -> Result<()> {
    match clause.action {
        _ if clause.delay.is_none() => Ok(()),
        Action::Counter => {
            refuse("`counter` can't wait: the Advantage that it answers resolves at once", "drop the delay")
        }
        _ if context.timing == Timing::Always => refuse(
            "what holds `always` can't wait",
            "write a condition in place of the delay, as in `if turn >= 3`",
        ),
        _ => Ok(()),
    }
}

/// Checks that the card can refer to the Combatants that the clause falls on.
fn subject(clause: &Clause, context: CardContext) -> Result<()> {
    let Some(subject) = &clause.subject else { return Ok(()) };
    match (subject.who, &subject.filter) {
        (Who::Owner, _) if !context.is_ability() => {
            refuse("only a Combatant's ability has a `self`", "write `ally` or `allies`")
        }
        (Who::Foes, _) if !context.is_ability() => {
            refuse("only a Combatant's ability has `foes`", "write `enemy` or `enemies`")
        }
        (Who::Owner, Filter::Any) => Ok(()),
        (Who::Owner, _) => refuse(
            "no word can go before `self`",
            "put a condition after the clause, as in `if self.wounded == 1`",
        ),
        (_, Filter::Other) if !context.is_ability() => {
            refuse("`other` leaves out an ability's owner, and an Advantage has none", "drop `other`")
        }
        _ => Ok(()),
    }
}

/// Checks that the action suits the clause's duration and subject, and the card's trigger.
fn action(clause: &Clause, context: CardContext) -> Result<()> {
    match (&clause.action, clause.who()) {
        (action, _) if action.can_have_duration() => Ok(()),
        (action, _) if clause.duration.is_some() => refuse(
            format!("`{}` has no duration", action.verb()),
            "drop it: only a stat, `shield`, `taunt` or `hide` lasts for a while. To put it off, write `in 2 turns`",
        ),
        (Action::Counter, _) if context.timing != Timing::Advantage => {
            refuse("`counter` needs the trigger `advantage`", "give the card that trigger")
        }
        (Action::Health(_), who)
            if who != Some(Who::Owner) || context.timing != Timing::Always || clause.condition.is_some() =>
        {
            refuse(
                "`health` is a Combatant's own, and never changes",
                "write `self health +1` with the trigger `always` and no condition; `shield` wards off one wound",
            )
        }
        (Action::Revive, Some(Who::Owner)) if context.timing != Timing::Fallen => {
            refuse("`self revive` needs the trigger `fallen`", "give the card that trigger")
        }
        (Action::Revive, who) if !matches!(who, Some(Who::Owner | Who::Ally)) => {
            refuse("only one of your own can be revived", "write `ally revive` or `self revive`")
        }
        _ => Ok(()),
    }
}

/// Checks that a clause can stand under the trigger `always`.
fn aura(clause: &Clause) -> Result<()> {
    if !matches!(clause.action, Action::Change(..) | Action::Taunt | Action::Hide | Action::Health(_)) {
        let cause = format!(
            "`{}` can't hold `always`: only stats, `health`, `taunt` and `hide` can",
            clause.action.verb()
        );
        refuse(cause, "give it another trigger, such as `end` for every turn")
    } else if !matches!(clause.who(), Some(Who::Owner | Who::Allies | Who::Enemies)) {
        refuse(
            "nobody is chosen under `always`",
            "write `self`, `allies` or `enemies`; a condition can read `foe.wounded` and the like",
        )
    } else if clause.duration.is_some() {
        refuse("what holds `always` has no duration", "drop it: the effect holds while its owner stands")
    } else if clause.condition.as_ref().is_some_and(|condition| condition.parsed.has_chance()) {
        refuse("`chance` can't stand under `always`", "give the effect another trigger, such as `declared`")
    } else {
        Ok(())
    }
}

/// Checks the number of wounds at which a Combatant would fall.
pub fn health(wounds: i32) -> Result<()> {
    if (1..=limits::HEALTH).contains(&wounds) {
        return Ok(());
    }
    refuse(
        format!("this Combatant would fall at {} wounds: the limit is 1 to {}", wounds, limits::HEALTH),
        "`health` is added to the usual 2, so write from `self health -1` to `self health +4`",
    )
}
