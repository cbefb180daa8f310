//! What a card or an ability does, and the small language that it is written in.

use std::fmt;

use crate::error::{Error, Result};
use crate::input::{limits, text};
use crate::wording::{shortened, suggestion, thousands};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stat {
    Attack,
    Defense,
    Rerolls,
    Hits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Owner,
    Ally,
    Enemy,
    Allies,
    Enemies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clause {
    Change(Who, Stat, i32),
    Heal(Who),
    Wound(Who),
    Counter,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    pub clauses: Vec<Clause>,
    /// [`Who::Ally`] or [`Who::Enemy`], where the player must choose one.
    pub chosen: Option<Who>,
}

pub const STATS: [(&str, Stat); 6] = [
    ("attack", Stat::Attack),
    ("defense", Stat::Defense),
    ("rerolls", Stat::Rerolls),
    ("hits", Stat::Hits),
    ("defence", Stat::Defense),
    ("reroll", Stat::Rerolls),
];
const WHOS: [(&str, Who); 5] = [
    ("self", Who::Owner),
    ("ally", Who::Ally),
    ("enemy", Who::Enemy),
    ("allies", Who::Allies),
    ("enemies", Who::Enemies),
];

impl Effect {
    pub fn parse(effect: &str) -> Result<Self> {
        let written = || effect.split([';', '\n']).filter(|clause| !clause.trim().is_empty());
        limits::check(written().count(), limits::CLAUSES, "clauses in an effect")
            .map_err(|error| error.help("add up the clauses that change one stat"))?;
        let clauses: Vec<Clause> = written().map(Clause::parse).collect::<Result<_>>()?;
        let effect = Self { clauses, chosen: None };
        let chosen = match (effect.affects(Who::Ally), effect.affects(Who::Enemy)) {
            (true, true) => {
                return Err(Error::new(
                    "one effect can't use both `ally` and `enemy`, as a play has one target",
                )
                .help("write `allies` or `enemies` for one of them, or make two cards"));
            }
            (true, false) => Some(Who::Ally),
            (false, true) => Some(Who::Enemy),
            (false, false) => None,
        };
        Ok(Self { chosen, ..effect })
    }

    pub fn affects(&self, who: Who) -> bool {
        self.clauses.iter().any(|clause| match *clause {
            Clause::Change(subject, ..) | Clause::Heal(subject) | Clause::Wound(subject) => subject == who,
            Clause::Counter => false,
        })
    }
}

impl Clause {
    fn parse(clause: &str) -> Result<Self> {
        let clause = text::plain(clause);
        let fault = |cause: String| {
            Error::new(format!("can't read the effect `{}`: {cause}", shortened(&clause, 80)))
        };
        let example = "write clauses such as `ally attack +2`, `enemies wound`, `self heal` or `counter`, joined by `;`";
        if clause == "counter" {
            return Ok(Self::Counter);
        }
        let (words, amount) = clause.split_at(clause.find(['+', '-']).unwrap_or(clause.len()));
        let &[subject, verb] = words.split_whitespace().collect::<Vec<_>>().as_slice() else {
            return Err(fault("it is not WHO STAT ±N, WHO heal, WHO wound or counter".into()).help(example));
        };
        let who = WHOS.iter().find(|(word, _)| *word == subject).map(|(_, who)| *who).ok_or_else(|| {
            fault(format!("`{subject}` is nobody")).help(suggestion(subject, WHOS.map(|(word, _)| word)))
        })?;
        match (verb, STATS.iter().find(|(word, _)| *word == verb), text::whole(&amount.replace(' ', ""))) {
            ("heal", ..) if amount.is_empty() => Ok(Self::Heal(who)),
            ("wound", ..) if amount.is_empty() => Ok(Self::Wound(who)),
            ("heal" | "wound", ..) => {
                Err(fault(format!("`{verb}` takes no number")).help("write the clause twice"))
            }
            (_, None, _) => Err(fault(format!("`{verb}` is not something that a card changes"))
                .help(suggestion(verb, ["attack", "defense", "rerolls", "hits", "heal", "wound"]))),
            (_, Some(_), None) => Err(fault("it needs a sign and a whole number".into()).help(example)),
            (_, Some(_), Some(amount)) if amount.unsigned_abs() > limits::STAT as u64 => {
                Err(fault(format!("the change is {}: the limit is {}", thousands(amount), limits::STAT))
                    .help("choose a smaller number"))
            }
            (_, Some((_, stat)), Some(amount)) => Ok(Self::Change(who, *stat, amount as i32)),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clauses = self.clauses.iter().map(|clause| match *clause {
            Clause::Change(who, stat, amount) => {
                format!("{} {} {amount:+}", WHOS[who as usize].0, STATS[stat as usize].0)
            }
            Clause::Heal(who) => format!("{} heal", WHOS[who as usize].0),
            Clause::Wound(who) => format!("{} wound", WHOS[who as usize].0),
            Clause::Counter => "counter".to_owned(),
        });
        f.write_str(&clauses.collect::<Vec<_>>().join("; "))
    }
}
