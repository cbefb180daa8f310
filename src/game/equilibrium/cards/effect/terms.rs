//! The names that a card's conditions and amounts may use, such as `lead` and `target.wounded`.
//!
//! The shared expression parser asks [`CardNames`] what each name means, and stores the [`Term`] that it
//! gets. During a game, the rules supply each term's value.

use super::{CardContext, Tags};
use crate::error::{Error, Result};
use crate::expression::{Expression, FactReference, NameResolver, Number, Varies, is_name};
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::table::board::{HIGHEST_STAT, Stat};
use crate::game::equilibrium::table::sets::{MAX_HAND_SIZE, TEAM};
use crate::input::limits;
use crate::wording::closest;

/// A value that an effect can read from the game. `theirs` picks the opponent's side in place of the
/// player's.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Turn,
    /// The lead of the player's side.
    Lead,
    /// The number of a side's Combatants that stand.
    Standing {
        theirs: bool,
    },
    /// The number of a side's Combatants that stand and are wounded.
    Wounded {
        theirs: bool,
    },
    /// The number of cards in a side's hand.
    Hand {
        theirs: bool,
    },
    /// A printed stat of one Combatant, or whether that Combatant is wounded.
    Attribute(Referent, Attribute),
    /// Whether a Combatant has the tag with this number: 1 or 0.
    Tagged(Referent, u32),
}

/// The Combatant that a name is about, given by the word before its dot.
#[derive(Clone, Copy, PartialEq)]
pub enum Referent {
    /// `self`: the Combatant whose ability this is.
    Owner,
    /// The Combatant that the clause falls on, or else the one that was chosen.
    Target,
    /// Under `always`, the other Combatant in the battle.
    Foe,
}

/// What can be read of one Combatant, given by the word after a name's dot.
#[derive(Clone, Copy, PartialEq)]
pub enum Attribute {
    Stat(Stat),
    Wounded,
}

/// The words that can follow the dot in a name such as `target.attack`.
pub const ATTRIBUTES: [(&str, Attribute); 5] = [
    ("attack", Attribute::Stat(Stat::Attack)),
    ("defense", Attribute::Stat(Stat::Defense)),
    ("rerolls", Attribute::Stat(Stat::Rerolls)),
    ("morale", Attribute::Stat(Stat::Morale)),
    ("wounded", Attribute::Wounded),
];

const REFERENTS: [(&str, Referent); 3] =
    [("self", Referent::Owner), ("target", Referent::Target), ("foe", Referent::Foe)];

/// Every name that is not a tag, with its term.
fn all_terms() -> Vec<(String, Term)> {
    let mut terms = vec![("turn".to_owned(), Term::Turn), ("lead".to_owned(), Term::Lead)];
    for (side, theirs) in [("my", false), ("their", true)] {
        terms.push((format!("{side}.standing"), Term::Standing { theirs }));
        terms.push((format!("{side}.wounded"), Term::Wounded { theirs }));
        terms.push((format!("{side}.hand"), Term::Hand { theirs }));
    }
    for (word, referent) in REFERENTS {
        terms.extend(
            ATTRIBUTES.map(|(name, wanted)| (format!("{word}.{name}"), Term::Attribute(referent, wanted))),
        );
    }
    terms
}

/// The term with this name, or `None` if the name is a tag or is unknown.
pub fn named(name: &str) -> Option<Term> {
    let spelt = name.replace("defence", "defense");
    all_terms().into_iter().find(|(known, _)| *known == spelt).map(|(_, term)| term)
}

/// Splits a name such as `foe.undead` into its Combatant and its tag. Returns `None` for any other name,
/// including one whose tag is spelt like a stat.
pub fn split_tag_name(name: &str) -> Option<(Referent, &str)> {
    let (whose, tag) = name.split_once('.')?;
    let (_, referent) = REFERENTS.into_iter().find(|(word, _)| *word == whose)?;
    let is_a_stat = tag == "defence" || ATTRIBUTES.iter().any(|(stat, _)| *stat == tag);
    (!is_a_stat && !tag.is_empty()).then_some((referent, tag))
}

/// Whether `word`, after a tag and a hyphen, continues the tag. If not, the hyphen is a minus sign.
pub fn could_end_a_tag(word: &str) -> bool {
    is_name(word) && !["turn", "lead", "min", "max"].contains(&word)
}

impl Term {
    /// An upper bound on the term's absolute value, with which the parser rules out overflow.
    fn max_magnitude(self) -> i64 {
        match self {
            Self::Turn => limits::GAME_LENGTH,
            // Within one play the lead can pass the goal, by the card's morale and by each clause.
            Self::Lead => 2 * limits::MORALE + limits::CLAUSES as i64 * i64::from(HIGHEST_STAT),
            Self::Standing { .. } | Self::Wounded { .. } => TEAM as i64,
            Self::Hand { .. } => MAX_HAND_SIZE as i64,
            Self::Attribute(_, Attribute::Wounded) | Self::Tagged(..) => 1,
            Self::Attribute(_, Attribute::Stat(Stat::Morale)) => limits::MORALE,
            Self::Attribute(_, Attribute::Stat(_)) => limits::STAT,
        }
    }
}

/// Resolves the names in the expressions of one card, and refuses those that the card can't use.
pub struct CardNames<'a> {
    pub context: CardContext,
    pub tags: &'a Tags,
}

impl NameResolver for CardNames<'_> {
    type Fact = Term;

    fn meaning(&self, name: &str) -> Result<Expression<Term>> {
        let tagged =
            || split_tag_name(name).map(|(referent, tag)| Term::Tagged(referent, self.tags.number_of(tag)));
        match named(name).or_else(tagged) {
            Some(Term::Attribute(Referent::Owner, _) | Term::Tagged(Referent::Owner, _))
                if !self.context.is_ability() =>
            {
                Err(Error::new("only a Combatant's ability has a `self`")
                    .help(format!("write `{}`", name.replacen("self", "target", 1))))
            }
            Some(Term::Attribute(Referent::Foe, _) | Term::Tagged(Referent::Foe, _)) if !self.is_always() => {
                Err(Error::new("only an effect with the trigger `always` has a `foe`").help(format!(
                    "write `{}` for the Combatant that the clause falls on",
                    name.replacen("foe", "target", 1)
                )))
            }
            Some(fact) => {
                let range = -fact.max_magnitude()..=fact.max_magnitude();
                Ok(Expression::Number(Number::fact(FactReference { fact, varies: Varies::Never, range })))
            }
            None => Err(Error::new(format!("`{name}` is not something that a card can read")).help(
                self.likely_meant(name).unwrap_or_else(|| {
                    "use `turn`, `lead`, `my.hand`, `target.wounded` or another name from docs/cards.md"
                        .to_owned()
                }),
            )),
        }
    }
}

impl CardNames<'_> {
    fn is_always(&self) -> bool {
        self.context.timing == Timing::Always
    }

    /// The remedy for an unknown name, or `None` if there is no good guess at what the designer meant.
    pub fn likely_meant(&self, name: &str) -> Option<String> {
        let whose = if self.context.is_ability() { "self" } else { "target" };
        let last_word = name.rsplit('.').next().unwrap_or(name);
        let is_about_an_enemy = ["enemy", "opponent"].iter().any(|word| name.starts_with(word));
        let whose = match (is_about_an_enemy, self.is_always()) {
            (true, true) => "foe",
            (true, false) => "target",
            (false, _) if name.starts_with("ally") => "target",
            (false, _) => whose,
        };
        Some(match last_word {
            "wounded" | "hurt" | "injured" => format!("write `{whose}.wounded == 1`"),
            "unwounded" | "unhurt" => format!("write `{whose}.wounded == 0`"),
            "behind" | "losing" => "write `lead < 0`".to_owned(),
            "ahead" | "winning" => "write `lead > 0`".to_owned(),
            "alone" => "write `my.standing == 1`".to_owned(),
            "enemy" | "opponent" | "foe" | "target" | "ally" | "self" => {
                format!("name what to read of it, as in `{whose}.wounded == 1` or `{whose}.attack >= 5`")
            }
            stat if ATTRIBUTES.iter().any(|(known, _)| *known == stat) => {
                format!("did you mean `{whose}.{stat}`?")
            }
            "hits" | "hit_on" | "health" | "wounds" | "shield" | "shields" => {
                "a card can read only the printed `attack`, `defense`, `rerolls` and `morale`, `wounded`, and a tag"
                    .to_owned()
            }
            _ => format!("did you mean `{}`?", closest(name, all_terms().iter().map(|(known, _)| known.as_str()))?),
        })
    }
}
