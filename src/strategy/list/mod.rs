//! Priority lists: strategies that users write in TOML, as lines such as `highest card if round > 3`. At each
//! decision, the first line that yields a legal move chooses.
//!
//! `parse` reads a line, and `compile` turns it into tests on whole sets of moves. `run` executes the simple
//! lines, `general` executes the others, and `memo` caches the answers.

mod compile;
mod general;
mod memo;
mod parse;
mod run;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

use super::{EXPERT, Reason};
use crate::error::{Place, Result, Source};
use crate::expression;
use crate::game::{FactEntry, Game};
use crate::input::{Fields, Node, limits, parse_toml};
use crate::wording::{listed, suggestion};
use compile::Program;
pub use run::SeatedList;

/// A priority list as its TOML gives it. The keys and params are checked, but the lines are not parsed yet.
pub struct ListConfig<'a> {
    fields: Fields<'a>,
    /// The named constants that the lines may use.
    pub params: IndexMap<&'a str, i64>,
    /// Whether the list has `otherwise = "expert"`, so that `expert` decides where no line applies.
    pub falls_back_to_expert: bool,
}

impl<'a> ListConfig<'a> {
    pub fn read<G: Game>(game: &G, keys: &'a Node) -> Result<Self> {
        let known: Vec<&str> = game
            .description()
            .decisions
            .iter()
            .map(|decision| decision.name)
            .chain(["about", "params", "otherwise"])
            .collect();
        let fields = Fields::new(keys, "a strategy", &known)?;
        fields.optional("about", Node::text)?;
        let mut params = IndexMap::new();
        if let Some(declared) = fields.optional("params", Node::table)? {
            let facts = game.facts();
            for (name, at, value) in declared.entries() {
                check_param_name::<G>(name, at, &facts)?;
                params.insert(name, param_value(name, value)?);
            }
        }
        let falls_back_to_expert =
            fields.optional("otherwise", |node, key| node.choice(key, &[(EXPERT, true)]))?.is_some();
        Ok(Self { fields, params, falls_back_to_expert })
    }

    /// Applies a side's `params` over the declared values. A name that the strategy doesn't declare is an
    /// error.
    pub fn override_params(&mut self, overrides: &Node, strategy: &str) -> Result<()> {
        for (name, at, value) in overrides.table("params")?.entries() {
            let remedy = match self.params.len() {
                0 => "remove it, or declare it under the strategy's [params]".to_owned(),
                _ => suggestion(name, self.params.keys().copied()),
            };
            let unknown =
                || at.error(format!("the strategy `{strategy}` has no param `{name}`")).help(remedy);
            *self.params.get_mut(name).ok_or_else(unknown)? = param_value(name, value)?;
        }
        Ok(())
    }
}

fn param_value(name: &str, value: &Node) -> Result<i64> {
    value.integer(name, -limits::LITERAL..=limits::LITERAL)
}

fn check_param_name<G: Game>(name: &str, at: &Place, facts: &[FactEntry<G::Fact>]) -> Result<()> {
    let cause = if facts.iter().any(|fact| fact.name == name) {
        "it is the name of a fact".to_owned()
    } else if parse::keywords().any(|keyword| keyword == name) {
        format!("{} are part of the language", listed(parse::keywords(), "and", 20))
    } else if !expression::is_name(name) {
        "a name is letters, digits and _, and starts with a letter".to_owned()
    } else {
        return Ok(());
    };
    Err(at.error(format!("a param can't be called `{name}`: {cause}")).help("rename the param"))
}

/// A compiled priority list. [`SeatedList`] executes it.
pub struct PriorityList<G: Game> {
    /// The compiled lines of each decision, in the game's order of decisions.
    programs: Vec<Program<G>>,
    reasons: Vec<Reason>,
    /// The values of the params that the list was compiled with.
    pub params: Vec<i64>,
    /// Warnings about lines that are probably not what their author meant, such as an impossible `chance`.
    pub notes: Vec<String>,
}

impl<G: Game> PriorityList<G> {
    /// Parses and compiles every line. Each decision's default lines come last, so the list always yields a
    /// move, unless it falls back to `expert`.
    pub fn compile(game: &G, config: &ListConfig) -> Result<Self> {
        let description = game.description();
        let facts = game.facts();
        let mut list = Self {
            programs: description.decisions.iter().map(|_| Program::default()).collect(),
            reasons: Vec::new(),
            params: config.params.values().copied().collect(),
            notes: Vec::new(),
        };
        for (number, decision) in description.decisions.iter().enumerate() {
            let scope =
                parse::Scope { game: description, decision: number, facts: &facts, params: &config.params };
            let lines = config.fields.get(decision.name).map_or(&[][..], Node::items);
            let at = config.fields.get(decision.name).map_or(config.fields.at, |node| &node.at);
            limits::check(lines.len(), limits::LINES, "lines for a decision")
                .map_err(|error| error.at(at).help("join lines with `or`, or drop those that never fire"))?;
            for (line, position) in lines.iter().zip(1..) {
                let parsed = parse::parse_line::<G>(line, &scope)
                    .map_err(|error| error.note(format!("in line {position} of `{}`", decision.name)))?;
                let chances = parsed.condition.iter().flat_map(expression::Condition::impossible_chances);
                list.notes.extend(
                    chances.map(|note| {
                        format!("In line {position} of `{}` ({}), {note}", decision.name, line.at)
                    }),
                );
                list.programs[number].push(game, parsed, list.reasons.len() as u16);
                list.reasons.push(Reason::new(decision.name, position, line.label()));
            }
            let default = if config.falls_back_to_expert { &[][..] } else { decision.default_lines };
            for line in default {
                list.programs[number].push(
                    game,
                    parse::parse_line::<G>(&Node::new_text(line, at), &scope)?,
                    list.reasons.len() as u16,
                );
            }
            let text = if config.falls_back_to_expert {
                EXPERT.to_owned()
            } else if default.is_empty() {
                list.programs[number].push_random_line(list.reasons.len() as u16);
                "at random".to_owned()
            } else {
                default.join("; ")
            };
            list.reasons.push(Reason::new(decision.name, Reason::DEFAULT, text));
        }
        Ok(list)
    }

    /// Compiles the TOML text of a whole strategy file, with its params as declared. Errors call the file
    /// `name`.
    pub fn from_text(game: &G, name: &str, text: &str) -> Result<Self> {
        Self::compile(game, &ListConfig::read(game, &parse_toml(Source::in_memory(name, text))?)?)
    }

    /// The index in [`Self::reasons`] of the named decision's default.
    pub fn default_reason(&self, decision: &str) -> usize {
        self.reasons.iter().rposition(|reason| reason.decision == decision).unwrap_or(0)
    }

    /// For each decision in turn, a reason for each written line and then one for the default.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }
}
