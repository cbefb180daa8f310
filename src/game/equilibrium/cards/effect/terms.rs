//! The names that a card's conditions and amounts may use.

use crate::error::{Error, Result};
use crate::expression::{Names, Number, Reading, Value, Varies};
use crate::game::equilibrium::table::board::Stat;
use crate::game::equilibrium::table::sets::{LARGEST_HAND, TEAM};
use crate::input::limits;
use crate::wording::closest;

#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Turn,
    Lead,
    Standing { theirs: bool },
    Wounded { theirs: bool },
    Hand { theirs: bool },
    Of(Referent, Trait),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Referent {
    Owner,
    Target,
    Foe,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    Stat(Stat),
    Wounded,
}

pub const TRAITS: [(&str, Trait); 5] = [
    ("attack", Trait::Stat(Stat::Attack)),
    ("defense", Trait::Stat(Stat::Defense)),
    ("rerolls", Trait::Stat(Stat::Rerolls)),
    ("morale", Trait::Stat(Stat::Morale)),
    ("wounded", Trait::Wounded),
];

pub fn all() -> Vec<(String, Term)> {
    let mut terms = vec![("turn".to_owned(), Term::Turn), ("lead".to_owned(), Term::Lead)];
    for (side, theirs) in [("my", false), ("their", true)] {
        terms.push((format!("{side}.standing"), Term::Standing { theirs }));
        terms.push((format!("{side}.wounded"), Term::Wounded { theirs }));
        terms.push((format!("{side}.hand"), Term::Hand { theirs }));
    }
    for (word, referent) in [("self", Referent::Owner), ("target", Referent::Target), ("foe", Referent::Foe)]
    {
        terms.extend(TRAITS.map(|(name, wanted)| (format!("{word}.{name}"), Term::Of(referent, wanted))));
    }
    terms
}

impl Term {
    /// No value lies further from 0.
    fn extent(self) -> i64 {
        match self {
            Self::Turn => limits::LENGTH,
            // Within one play the lead can pass the goal, by the card's morale and by each clause.
            Self::Lead => limits::MORALE * (2 + limits::CLAUSES as i64),
            Self::Standing { .. } | Self::Wounded { .. } => TEAM as i64,
            Self::Hand { .. } => LARGEST_HAND as i64,
            Self::Of(_, Trait::Wounded) => 1,
            Self::Of(_, Trait::Stat(Stat::Morale)) => limits::MORALE,
            Self::Of(_, Trait::Stat(_)) => limits::STAT,
        }
    }
}

/// The names that one card can know.
pub struct CardNames {
    pub is_ability: bool,
    pub is_always: bool,
}

impl Names for CardNames {
    type Fact = Term;

    fn meaning(&self, name: &str) -> Result<Value<Term>> {
        let terms = all();
        let spelt = name.replace("defence", "defense");
        match terms.iter().find(|(known, _)| *known == spelt).map(|(_, term)| *term) {
            Some(Term::Of(Referent::Owner, _)) if !self.is_ability => {
                Err(Error::new("only a Combatant's ability has a `self`")
                    .help(format!("write `{}`", name.replacen("self", "target", 1))))
            }
            Some(Term::Of(Referent::Foe, _)) if !self.is_always => {
                Err(Error::new("only an effect with the trigger `always` has a `foe`").help(format!(
                    "write `{}` for the Combatant that the clause falls on",
                    name.replacen("foe", "target", 1)
                )))
            }
            Some(fact) => {
                let range = -fact.extent()..=fact.extent();
                Ok(Value::Number(Number::fact(Reading { fact, varies: Varies::Never, range })))
            }
            None => Err(Error::new(format!("`{name}` is not something that a card can read"))
                .help(self.remedy(name, &terms))),
        }
    }
}

impl CardNames {
    fn remedy(&self, name: &str, terms: &[(String, Term)]) -> String {
        let whose = if self.is_ability { "self" } else { "target" };
        let last_word = name.rsplit('.').next().unwrap_or(name);
        let is_about_an_enemy = ["enemy", "opponent"].iter().any(|word| name.starts_with(word));
        let whose = match (is_about_an_enemy, self.is_always) {
            (true, true) => "foe",
            (true, false) => "target",
            (false, _) if name.starts_with("ally") => "target",
            (false, _) => whose,
        };
        match last_word {
            "wounded" | "hurt" | "injured" => format!("write `{whose}.wounded == 1`"),
            "unwounded" | "unhurt" => format!("write `{whose}.wounded == 0`"),
            "behind" | "losing" => "write `lead < 0`".to_owned(),
            "ahead" | "winning" => "write `lead > 0`".to_owned(),
            "alone" => "write `my.standing == 1`".to_owned(),
            "enemy" | "opponent" | "foe" | "target" | "ally" | "self" => {
                format!("name what to read of it, as in `{whose}.wounded == 1` or `{whose}.attack >= 5`")
            }
            stat if TRAITS.iter().any(|(known, _)| *known == stat) => {
                format!("did you mean `{whose}.{stat}`?")
            }
            _ => match closest(name, terms.iter().map(|(known, _)| known.as_str())) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "use `turn`, `lead`, `my.hand`, `target.wounded` or another name from docs/cards.md"
                    .to_owned(),
            },
        }
    }
}
