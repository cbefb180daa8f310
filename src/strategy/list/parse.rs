//! Parses one line of a priority list, which has the form `PICK [if CONDITION]`. The `expression` module
//! parses the numbers and conditions, and this module resolves their names to facts and params. `compile`
//! takes the result.

use indexmap::IndexMap;

use crate::error::{Error, Result};
use crate::expression::{self, Comparison, Condition, Expression, NameResolver, Number, Tokens, Varies};
use crate::game::{Description, FactEntry, FactMeaning, Game, Move};
use crate::input::{Node, limits};
use crate::wording::{closest, listed, suggestion};

/// The keywords that start a line which picks a move.
const PICKS: [&str; 3] = ["highest", "lowest", "any"];

/// The reserved words of the line language, which a param can't be named after.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    PICKS.into_iter().chain(expression::KEYWORDS)
}

/// What the names in a line can refer to.
pub struct Scope<'a, G: Game> {
    pub game: &'a Description,
    /// The index of the decision that the line belongs to.
    pub decision: usize,
    pub facts: &'a [FactEntry<G::Fact>],
    pub params: &'a IndexMap<&'a str, i64>,
}

/// A checked line, with its names resolved. `F` is the game's type of fact.
pub struct ParsedLine<F> {
    pub pick: LinePick<F>,
    pub condition: Option<Condition<F>>,
}

/// What a line chooses: one of the decision's words, any move, or the move with the highest or lowest value.
pub enum LinePick<F> {
    Word(Move),
    Any,
    Highest(Number<F>),
    Lowest(Number<F>),
}

/// Parses the line in `node`. An error points at the token that caused it.
pub fn parse_line<G: Game>(node: &Node, scope: &Scope<G>) -> Result<ParsedLine<G::Fact>> {
    let decision = &scope.game.decisions[scope.decision];
    let text = node.text(decision.name)?;
    limits::check(text.chars().count(), limits::LINE_CHARS, "characters in a strategy line")
        .map_err(|error| error.at(&node.at).help("split it into several lines"))?;
    let mut tokens = Tokens::split(node, text, "line", &[])?;
    let first = tokens.advance();
    let word = decision.words.iter().position(|word| as_typed(word) == first.text);
    let names = LineNames {
        scope,
        yields_a_word: word.is_some() && !scope.game.conventions.words_are_ordinary_moves,
    };
    let pick = match (first.text.as_str(), word) {
        (_, Some(word)) => LinePick::Word(Move::word(word)),
        (pick, _) if PICKS.contains(&pick) && !decision.has_moves => {
            let cause = format!("`{}` has only words, so `{pick}` has nothing to choose from", decision.name);
            return Err(tokens
                .error(first.bytes, cause)
                .help(format!("start with {}", listed(decision.words.iter(), "or", 9))));
        }
        ("any", _) => LinePick::Any,
        ("highest", _) => LinePick::Highest(names.read_number(&mut tokens)?),
        ("lowest", _) => LinePick::Lowest(names.read_number(&mut tokens)?),
        (other, _) => {
            let words: Vec<String> = decision.words.iter().map(|word| as_typed(word)).collect();
            let starts =
                PICKS.into_iter().filter(|_| decision.has_moves).chain(words.iter().map(String::as_str));
            let cause = format!("a line of `{}` can't start with `{other}`", decision.name);
            return Err(tokens.error(first.bytes.clone(), cause).help(suggestion(other, starts)));
        }
    };
    let condition = if tokens.take("if") { Some(names.read_condition(&mut tokens)?) } else { None };
    let connectives = if condition.is_some() { "`and`, `or`" } else { "`if`" };
    tokens.expect("", &format!("{connectives} or the end of the line"))?;
    Ok(ParsedLine { pick, condition })
}

/// Spells a decision's word as lines must type it. A script's `Go fish` becomes `go_fish`.
fn as_typed(word: &str) -> String {
    word.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "_")
}

/// Resolves the names in one line for the expression parser.
struct LineNames<'a, G: Game> {
    scope: &'a Scope<'a, G>,
    /// Whether the line picks a word of a built-in game. Such a line can't read facts that vary by move.
    yields_a_word: bool,
}

impl<G: Game> LineNames<'_, G> {
    /// The error for a name that is neither a param nor a fact that this decision can know.
    fn unknown_name_error(&self, name: &str) -> Error {
        let Scope { game, decision, facts, params } = self.scope;
        let page = game.manual_page();
        if facts.iter().any(|fact| fact.name == name) {
            return Error::new(format!(
                "the decision `{}` can't know `{name}`",
                game.decisions[*decision].name
            ))
            .help(format!("use it in a decision that has it; {page} lists them"));
        }
        let known = facts.iter().filter(|fact| fact.is_known_in(*decision)).map(|fact| fact.name.as_str());
        Error::new(format!("`{name}` is neither a fact nor a param")).help(
            match closest(name, known.chain(params.keys().copied())) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("use a fact from {page}, or declare it under [params]"),
            },
        )
    }
}

impl<G: Game> NameResolver for LineNames<'_, G> {
    type Fact = G::Fact;

    fn meaning(&self, name: &str) -> Result<Expression<G::Fact>> {
        let Scope { game, decision, facts, params } = self.scope;
        if let Some(value) = params.get(name) {
            return Ok(Expression::Number(Number::constant(*value)));
        }
        let fact = facts.iter().find(|fact| fact.name == name && fact.is_known_in(*decision));
        let fact = fact.ok_or_else(|| self.unknown_name_error(name))?;
        let number = match &fact.meaning {
            FactMeaning::Constant(value) => Number::constant(*value),
            FactMeaning::Index => {
                Number { per_index: 1, bounds: (0, game.highest_index as i128), ..Number::constant(0) }
            }
            FactMeaning::Group => {
                Number { per_group: 1, bounds: (0, game.groups as i128 - 1), ..Number::constant(0) }
            }
            FactMeaning::Read(reading) => Number::fact(reading.clone()),
        };
        if self.yields_a_word && number.varies() != Varies::Never {
            return Err(Error::new(format!(
                "a line that yields a word can't know `{name}`, as no move is under test"
            ))
            .help("use a fact that is the same for every move"));
        }
        Ok(if fact.is_condition {
            Expression::Condition(Condition::Compare(number, Comparison::UNEQUAL, Number::constant(0)))
        } else {
            Expression::Number(number)
        })
    }
}
