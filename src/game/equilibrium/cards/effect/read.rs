//! Parses an effect's text into an [`Effect`] by recursive descent. `docs/cards.md` gives the grammar.
//!
//! The card reader calls [`Effect::read`] once for each effect. Conditions and amounts go to the shared
//! expression parser, and each clause is passed to `check` as soon as it is read. An error points at the word
//! at fault, and shows the nearest valid form.

use std::ops::{Range, RangeInclusive};

use super::terms::{self, CardNames};
use super::tokens::{tokenize, tokens_in_next_word, who};
use super::{
    Action, Amount, CardCondition, Clause, Duration, Effect, Filter, Limits, STATS, SourceExpression,
    Subject, Tags, Who, check,
};
use crate::error::{Error, Place, Result};
use crate::expression::{NameResolver, Token, Tokens};
use crate::game::equilibrium::cards::{CardKind, Timing};
use crate::game::equilibrium::table::sets::MAX_HAND_SIZE;
use crate::input::{Node, limits, text};
use crate::wording::thousands;

/// The actions other than stat changes that fall on a Combatant, each with an example for error messages.
pub(super) const COMBATANT_ACTIONS: [(&str, &str); 8] = [
    ("heal", "ally heal"),
    ("wound", "enemy wound"),
    ("shield", "ally shield"),
    ("taunt", "ally taunt"),
    ("hide", "ally hide"),
    ("strike", "enemy strike 3"),
    ("revive", "ally revive"),
    ("health", "self health +1"),
];
/// The actions of a whole side, which take no subject, each with an example for error messages.
pub(super) const SIDE_ACTIONS: [(&str, &str); 6] = [
    ("counter", "counter"),
    ("lead", "lead +2"),
    ("draw", "draw 1"),
    ("discard", "discard 1"),
    ("dispel", "dispel"),
    ("silence", "silence"),
];

impl Action {
    /// The word with which the action is typed.
    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Change(stat, _) => STATS[*stat as usize].0,
            Self::Health(_) => "health",
            Self::Shield => "shield",
            Self::Taunt => "taunt",
            Self::Hide => "hide",
            Self::Heal => "heal",
            Self::Wound => "wound",
            Self::Strike(_) => "strike",
            Self::Revive => "revive",
            Self::Counter => "counter",
            Self::Lead(_) => "lead",
            Self::Draw(_) => "draw",
            Self::Discard(_) => "discard",
            Self::Dispel => "dispel",
            Self::Silence => "silence",
        }
    }
}

/// The kind and trigger of the card that an effect is on, which decide what the effect may say.
#[derive(Clone, Copy)]
pub struct CardContext {
    pub kind: CardKind,
    pub timing: Timing,
}

impl CardContext {
    pub(super) fn is_ability(self) -> bool {
        self.kind == CardKind::Combatant
    }

    pub(super) fn is_an_advantage(self) -> bool {
        !matches!(self.kind, CardKind::Combatant | CardKind::HouseRule)
    }
}

impl Effect {
    /// Parses and checks the effect in `node`, and records in `tags` each tag that the effect names.
    pub fn read(node: &Node, context: CardContext, tags: &Tags) -> Result<Self> {
        let text = node.text("effect")?;
        limits::check(text.chars().count(), limits::LINE_CHARS, "characters in an effect")
            .map_err(|error| error.at(&node.at).help("shorten it"))?;
        let tokens = tokenize(node, text)?;
        let names = CardNames { context, tags };
        let reader = EffectReader { tokens, text, at: &node.at, context, names, tags };
        reader.effect()
    }
}

/// The parser of one effect. A method that is named after a part of the grammar consumes that part.
pub(super) struct EffectReader<'a> {
    pub(super) tokens: Tokens<'a>,
    text: &'a str,
    /// Where the effect stands in its file.
    at: &'a Place,
    pub(super) context: CardContext,
    names: CardNames<'a>,
    tags: &'a Tags,
}

impl EffectReader<'_> {
    fn effect(mut self) -> Result<Effect> {
        self.record_tags_in_expressions();
        self.skip_separators();
        let start = self.offset();
        let play_limits = self.limits()?;
        check::limits(&play_limits, self.context).map_err(|error| self.locate_error(start, error))?;
        let mut clauses: Vec<Clause> = Vec::new();
        self.skip_separators();
        while !self.tokens.peek().is_empty() || clauses.is_empty() && play_limits != Limits::default() {
            let start = self.offset();
            clauses.push(self.clause()?);
            check::last_clause(&clauses, play_limits.must, self.context)
                .map_err(|error| self.locate_error(start, error))?;
            if !self.is_at_the_end_of_a_clause() {
                return Err(self.trailing_text_error());
            }
            self.skip_separators();
        }
        limits::check(clauses.len(), limits::CLAUSES, "clauses in an effect")
            .map_err(|error| error.at(self.at).help("add up the clauses that change one stat"))?;
        let effect = Effect::new(play_limits, clauses);
        check::health(effect.health).map_err(|error| error.at(self.at))?;
        Ok(effect)
    }

    /// Records each tag that a condition or an amount reads, as in `foe.undead`. Whether any Combatant has
    /// the tag is known only once every card has been read.
    fn record_tags_in_expressions(&self) {
        for token in
            (0..).map(|skipped| self.tokens.peek_nth(skipped)).take_while(|token| !token.text.is_empty())
        {
            let Some((_, tag)) = terms::split_tag_name(&token.text) else { continue };
            let cause = format!(
                "`{}` is not something that a card can read, as no Combatant has the tag `{tag}`",
                token.text
            );
            let remedy = self.names.likely_meant(&token.text);
            self.tags.record_use(tag, self.tokens.error(token.bytes.clone(), cause), remedy);
        }
    }

    /// Reads the limits and their colon, if the effect has any.
    fn limits(&mut self) -> Result<Limits> {
        let must = self.take_limit("must");
        self.skip_comma(must);
        let uses = self.uses()?;
        self.skip_comma(uses.is_some());
        let spend = if self.take_limit("spend") {
            self.whole_number(
                1..=MAX_HAND_SIZE as i64,
                "the number of cards to spend",
                "`spend 1: enemy wound`",
            )? as u8
        } else {
            0
        };
        self.skip_comma(spend > 0);
        let limits = Limits { must, uses, spend, condition: self.condition()? };
        let is_another =
            |token: &Token| ["must", "once", "twice", "times", "spend"].contains(&token.text.as_str());
        let form = match limits {
            Limits { must: false, uses: None, spend: 0, condition: None } => return Ok(limits),
            _ if is_another(self.tokens.peek_nth(0)) || is_another(self.tokens.peek_nth(1)) => {
                "the limits in this order: `must, once, spend 1, if lead < 0:`"
            }
            Limits { uses: Some(_), .. } => {
                "a colon and then the clauses, as in `once: ally heal`. Without `once`, an ability can be used once a turn"
            }
            Limits { spend: 1.., .. } => "a colon and then the clauses, as in `spend 1: enemy wound`",
            Limits { must: true, .. } => "a colon and then the clauses, as in `must: self wound`",
            _ => "a colon and then the clauses, as in `if lead < 0: lead +2`",
        };
        self.tokens.expect(":", form)?;
        Ok(limits)
    }

    /// Consumes `word` if it comes next, unless it is a tag there, as in `must allies heal` or
    /// `must-have ally heal`.
    fn take_limit(&mut self, word: &str) -> bool {
        let (this, next) = (self.tokens.peek_nth(0), self.tokens.peek_nth(1));
        let is_a_tag = next.text == "-" && next.bytes.start == this.bytes.end
            || who(next).is_some_and(|who| who != Who::Owner);
        !is_a_tag && self.tokens.take(word)
    }

    fn skip_comma(&mut self, follows_a_limit: bool) {
        if follows_a_limit {
            self.tokens.take(",");
        }
    }

    /// Reads `once`, `twice` or `N times`, if one of them comes next.
    fn uses(&mut self) -> Result<Option<u16>> {
        Ok(if self.tokens.take("once") {
            Some(1)
        } else if self.tokens.take("twice") {
            Some(2)
        } else if ["times", "time"].contains(&self.tokens.peek_nth(1).text.as_str()) {
            let uses = self.whole_number(1..=limits::USES, "the number of uses", "`3 times: ally heal`")?;
            self.tokens.advance();
            Some(uses as u16)
        } else {
            None
        })
    }

    fn clause(&mut self) -> Result<Clause> {
        let subject = self.subject()?;
        let verb = self.tokens.advance();
        let action = self.action(&verb, subject.as_ref())?;
        let duration = self.duration()?;
        let delay = if self.tokens.take("in") { Some(self.turns("a delay as `in 2 turns`")?) } else { None };
        Ok(Clause { subject, action, duration, delay, condition: self.condition()? })
    }

    /// Reads whom a clause falls on. Consumes nothing and returns `None` if the clause starts with anything
    /// else.
    fn subject(&mut self) -> Result<Option<Subject>> {
        if let Some(who) = who(self.tokens.peek_nth(0)) {
            self.tokens.advance();
            return Ok(Some(Subject { who, filter: Filter::Any }));
        }
        let length = tokens_in_next_word(&self.tokens);
        // In `heal ally` the words are in the wrong order, but in `hide ally heal` the first word is a tag.
        let is_an_action_first = example_of(&self.tokens.peek_nth(0).text).is_some()
            && !is_a_verb(&self.tokens.peek_nth(length + 1).text);
        let Some(who) = who(self.tokens.peek_nth(length)).filter(|_| !is_an_action_first) else {
            return Ok(None);
        };
        let start = self.offset();
        let word: String = (0..length).map(|_| self.tokens.advance().text).collect();
        let filter = match word.as_str() {
            "other" => Filter::Other,
            "wounded" => Filter::Wounded,
            tag => {
                let unknown =
                    self.locate_error(start, Error::new(format!("no Combatant has the tag `{tag}`")));
                Filter::Tag { number: self.tags.record_use(tag, unknown, None), name: word }
            }
        };
        self.tokens.advance();
        Ok(Some(Subject { who, filter }))
    }

    /// Makes the action of `verb`, which is already consumed, and reads its amount if it takes one.
    fn action(&mut self, verb: &Token, subject: Option<&Subject>) -> Result<Action> {
        let word = verb.text.as_str();
        let is_of_a_side = SIDE_ACTIONS.iter().any(|(known, _)| *known == word);
        if !is_a_verb(word) || is_of_a_side == subject.is_some() {
            return Err(self.bad_action_error(verb, subject));
        }
        let example = format!("`{}`", example_of(word).unwrap_or_default());
        let mut signed = |limit| self.amount(true, limit, &example);
        Ok(match word {
            _ if let Some((_, stat)) = STATS.iter().find(|(known, _)| *known == word) => {
                Action::Change(*stat, signed(limits::STAT)?)
            }
            "lead" => Action::Lead(signed(limits::MORALE)?),
            "health" => match signed(limits::STAT)? {
                Amount::Fixed(more) => Action::Health(more),
                Amount::Computed { .. } => {
                    return Err(self.locate_error(
                        verb.bytes.start,
                        Error::new("`health` can't be worked out").help(format!("write {example}")),
                    ));
                }
            },
            "strike" => Action::Strike(self.amount(false, limits::STAT, &example)?),
            "draw" => Action::Draw(self.amount(false, limits::STAT, &example)?),
            "discard" => Action::Discard(self.amount(false, limits::STAT, &example)?),
            "heal" => Action::Heal,
            "wound" => Action::Wound,
            "shield" => Action::Shield,
            "taunt" => Action::Taunt,
            "hide" => Action::Hide,
            "revive" => Action::Revive,
            "counter" => Action::Counter,
            "dispel" => Action::Dispel,
            "silence" => Action::Silence,
            _ => return Err(self.bad_action_error(verb, subject)),
        })
    }

    /// Reads a whole number or an expression in brackets. `limit` is the largest size allowed, and `example`
    /// is a valid clause to show in errors.
    fn amount(&mut self, is_signed: bool, limit: i64, example: &str) -> Result<Amount> {
        // `+-1` is accepted, because a template such as `"+{n}"` writes a negative value that way.
        let plus = self.tokens.take("+");
        let minus = is_signed && self.tokens.take("-");
        if is_signed && !plus && !minus {
            let cause = "this amount needs a sign, to say whether it is gained or lost";
            return Err(self
                .tokens
                .error(self.tokens.peek_nth(0).bytes.clone(), cause)
                .help(format!("write it as in {example}")));
        }
        let sign = if minus { -1 } else { 1 };
        if !self.tokens.take("(") {
            let wanted = format!("{example}, or a worked-out amount in brackets, such as (my.standing)");
            return Ok(Amount::Fixed(sign * self.whole_number(0..=limit, "the amount", &wanted)? as i32));
        }
        let start = self.offset();
        let parsed = self.names.read_number(&mut self.tokens)?;
        let number = Box::new(SourceExpression { text: self.text_of(self.tokens.span_since(start)), parsed });
        self.tokens.expect(")", "`)`")?;
        Ok(Amount::Computed { sign, number, limit: limit as i32 })
    }

    fn duration(&mut self) -> Result<Option<Duration>> {
        const FORMS: &str = "`for 2 turns` or `for good`";
        if !self.tokens.take("for") {
            return Ok(None);
        }
        if self.tokens.take("good") {
            return Ok(Some(Duration::ForGood));
        }
        Ok(Some(Duration::Turns(self.turns(FORMS)?)))
    }

    /// Reads `N turns`. `forms` says in an error what could have been written.
    fn turns(&mut self, forms: &str) -> Result<u16> {
        let turns = self.whole_number(1..=limits::DURATION, "the number of turns", forms)?;
        if !self.tokens.take("turn") {
            self.tokens.expect("turns", forms)?;
        }
        Ok(turns as u16)
    }

    fn condition(&mut self) -> Result<Option<CardCondition>> {
        if !self.tokens.take("if") {
            return Ok(None);
        }
        let start = self.offset();
        let parsed = self.names.read_condition(&mut self.tokens)?;
        Ok(Some(SourceExpression { text: self.text_of(self.tokens.span_since(start)), parsed }))
    }

    /// Reads a number within `allowed`. In errors, `what` names the number and `wanted` shows what to write.
    fn whole_number(&mut self, allowed: RangeInclusive<i64>, what: &str, wanted: &str) -> Result<i64> {
        let token = self.tokens.advance();
        if token.text.is_empty() || !token.text.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(self.tokens.unexpected(&token, wanted));
        }
        token.text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
            let (low, high) = (allowed.start(), thousands(allowed.end()));
            let range = if *low == 0 { high } else { format!("{low} to {high}") };
            self.tokens
                .error(token.bytes.clone(), format!("{what} is {}: the limit is {range}", token.text))
                .help("choose a number within that")
        })
    }

    fn is_at_the_end_of_a_clause(&self) -> bool {
        ["", ";", "\n"].contains(&self.tokens.peek())
    }

    fn skip_separators(&mut self) {
        while self.tokens.take(";") || self.tokens.take("\n") {}
    }

    /// The byte offset at which the next token starts.
    fn offset(&self) -> usize {
        self.tokens.peek_nth(0).bytes.start
    }

    /// Points `error` at everything that has been read since the byte offset `start`.
    fn locate_error(&self, start: usize, error: Error) -> Error {
        self.tokens.point_at(self.tokens.span_since(start), error)
    }

    fn text_of(&self, bytes: Range<usize>) -> String {
        text::normalize_keyword(&self.text[bytes])
    }
}

fn is_a_verb(word: &str) -> bool {
    example_of(word).is_some()
}

/// A valid clause with the action `word`, or `None` if `word` is not an action.
pub(super) fn example_of(word: &str) -> Option<String> {
    let listed = COMBATANT_ACTIONS.iter().chain(&SIDE_ACTIONS).find(|(verb, _)| *verb == word);
    let stat = || STATS.iter().find(|(stat, _)| *stat == word).map(|_| format!("ally {word} +2"));
    listed.map(|(_, example)| (*example).to_owned()).or_else(stat)
}
