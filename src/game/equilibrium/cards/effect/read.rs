//! From an effect's text to its clauses. An error points at the word, and shows the nearest right form.

use std::ops::{Range, RangeInclusive};

use super::terms::{self, CardNames};
use super::{
    Action, Amount, Clause, Duration, Effect, Filter, Limits, Phrase, Proviso, Recipients, STATS, Tags, WHOS,
    Who, check,
};
use crate::error::{Error, Place, Result};
use crate::expression::{Names, Token, Tokens};
use crate::game::equilibrium::cards::{CardKind, Timing};
use crate::game::equilibrium::table::sets::LARGEST_HAND;
use crate::input::{Node, limits, text};
use crate::wording::{closest, suggestion, thousands};

const SEPARATORS: [char; 3] = [';', '\n', ':'];
/// The actions that fall on a Combatant, besides the stats, and those that don't: each in a right clause.
const OF_COMBATANTS: [(&str, &str); 8] = [
    ("heal", "ally heal"),
    ("wound", "enemy wound"),
    ("shield", "ally shield"),
    ("taunt", "ally taunt"),
    ("hide", "ally hide"),
    ("strike", "enemy strike 3"),
    ("revive", "ally revive"),
    ("health", "self health +1"),
];
const OF_SIDES: [(&str, &str); 6] = [
    ("counter", "counter"),
    ("lead", "lead +2"),
    ("draw", "draw 1"),
    ("discard", "discard 1"),
    ("dispel", "dispel"),
    ("silence", "silence"),
];

impl Action {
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

/// The card that an effect is on.
#[derive(Clone, Copy)]
pub struct Context {
    pub kind: CardKind,
    pub timing: Timing,
}

impl Context {
    pub(super) fn is_ability(self) -> bool {
        self.kind == CardKind::Combatant
    }

    pub(super) fn is_an_advantage(self) -> bool {
        !matches!(self.kind, CardKind::Combatant | CardKind::HouseRule)
    }
}

/// With a name such as `foe.half-elf` as one token.
pub fn tokens_of<'a>(node: &'a Node, text: &str) -> Result<Tokens<'a>> {
    let mut tokens = Tokens::split(node, text, "effect", &SEPARATORS)?;
    tokens.join_hyphenated(|before, after| terms::tag_in(before).is_some() && terms::could_end_a_tag(after));
    Ok(tokens)
}

fn who(token: &Token) -> Option<Who> {
    WHOS.iter().find(|(word, _)| *word == token.text).map(|(_, who)| *who)
}

/// In tokens. A tag such as `half-elf` is several, with no space between them.
fn length_of_a_word(tokens: &Tokens) -> usize {
    let mut length = 1;
    while tokens.ahead(length).text == "-"
        && tokens.ahead(length).bytes.start == tokens.ahead(length - 1).bytes.end
    {
        length += 2;
    }
    length
}

/// The next word, where it stands before a WHO: a tag, `other` or `wounded`.
pub fn filter_ahead(tokens: &Tokens) -> Option<String> {
    let length = length_of_a_word(tokens);
    let is_one = !tokens.peek().starts_with(SEPARATORS) && who(tokens.ahead(length)).is_some();
    is_one.then(|| (0..length).map(|it| &*tokens.ahead(it).text).collect())
}

impl Effect {
    pub fn read(node: &Node, context: Context, tags: &Tags) -> Result<Self> {
        let text = node.text("effect")?;
        limits::check(text.chars().count(), limits::LINE_CHARS, "characters in an effect")
            .map_err(|error| error.at(&node.at).help("shorten it"))?;
        let (tokens, names) = (tokens_of(node, text)?, CardNames { context, tags });
        EffectReader { tokens, text, at: &node.at, context, names, tags }.effect()
    }
}

struct EffectReader<'a> {
    tokens: Tokens<'a>,
    text: &'a str,
    at: &'a Place,
    context: Context,
    names: CardNames<'a>,
    tags: &'a Tags,
}

impl EffectReader<'_> {
    fn effect(mut self) -> Result<Effect> {
        self.note_the_tags_that_are_read();
        self.skip_separators();
        let start = self.start();
        let before_the_colon = self.limits()?;
        check::limits(&before_the_colon, self.context).map_err(|error| self.point(start, error))?;
        let mut clauses: Vec<Clause> = Vec::new();
        self.skip_separators();
        while !self.tokens.peek().is_empty() || clauses.is_empty() && before_the_colon != Limits::default() {
            let start = self.start();
            clauses.push(self.clause()?);
            check::last_clause(&clauses, before_the_colon.must, self.context)
                .map_err(|error| self.point(start, error))?;
            if !self.is_at_the_end_of_a_clause() {
                return Err(self.left_over());
            }
            self.skip_separators();
        }
        limits::check(clauses.len(), limits::CLAUSES, "clauses in an effect")
            .map_err(|error| error.at(self.at).help("add up the clauses that change one stat"))?;
        let effect = Effect::new(before_the_colon, clauses);
        check::health(effect.health).map_err(|error| error.at(self.at))?;
        Ok(effect)
    }

    /// Whether anybody has them is known only once every card has been read.
    fn note_the_tags_that_are_read(&self) {
        for token in
            (0..).map(|skipped| self.tokens.ahead(skipped)).take_while(|token| !token.text.is_empty())
        {
            let Some((_, tag)) = terms::tag_in(&token.text) else { continue };
            let cause = format!(
                "`{}` is not something that a card can read, as no Combatant has the tag `{tag}`",
                token.text
            );
            let remedy = self.names.likely_meant(&token.text);
            self.tags.named(tag, self.tokens.error(token.bytes.clone(), cause), remedy);
        }
    }

    fn limits(&mut self) -> Result<Limits> {
        let must = self.take_limit("must");
        self.skip_comma(must);
        let uses = self.uses()?;
        self.skip_comma(uses.is_some());
        let spend = if self.take_limit("spend") {
            self.whole_number(
                1..=LARGEST_HAND as i64,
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
            _ if is_another(self.tokens.ahead(0)) || is_another(self.tokens.ahead(1)) => {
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

    /// Unless the word is a tag, as in `must allies heal` or `must-have ally heal`.
    fn take_limit(&mut self, word: &str) -> bool {
        let (this, next) = (self.tokens.ahead(0), self.tokens.ahead(1));
        let is_a_tag = next.text == "-" && next.bytes.start == this.bytes.end
            || who(next).is_some_and(|who| who != Who::Owner);
        !is_a_tag && self.tokens.take(word)
    }

    fn skip_comma(&mut self, follows_a_limit: bool) {
        if follows_a_limit {
            self.tokens.take(",");
        }
    }

    fn uses(&mut self) -> Result<Option<u16>> {
        Ok(if self.tokens.take("once") {
            Some(1)
        } else if self.tokens.take("twice") {
            Some(2)
        } else if ["times", "time"].contains(&self.tokens.ahead(1).text.as_str()) {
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
        let delay = self.tokens.take("in").then(|| self.turns("a delay as `in 2 turns`")).transpose()?;
        Ok(Clause { subject, action, duration, delay, condition: self.condition()? })
    }

    fn subject(&mut self) -> Result<Option<Recipients>> {
        if let Some(who) = who(self.tokens.ahead(0)) {
            self.tokens.advance();
            return Ok(Some(Recipients { who, filter: Filter::Any }));
        }
        let length = length_of_a_word(&self.tokens);
        let is_an_action_first = example_of(&self.tokens.ahead(0).text).is_some()
            && !is_a_verb(&self.tokens.ahead(length + 1).text);
        let Some(who) = who(self.tokens.ahead(length)).filter(|_| !is_an_action_first) else {
            return Ok(None);
        };
        let start = self.start();
        let word: String = (0..length).map(|_| self.tokens.advance().text).collect();
        let filter = match word.as_str() {
            "other" => Filter::Other,
            "wounded" => Filter::Wounded,
            tag => {
                let unknown = self.point(start, Error::new(format!("no Combatant has the tag `{tag}`")));
                Filter::Tag { number: self.tags.named(tag, unknown, None), name: word }
            }
        };
        self.tokens.advance();
        Ok(Some(Recipients { who, filter }))
    }

    fn action(&mut self, verb: &Token, subject: Option<&Recipients>) -> Result<Action> {
        let word = verb.text.as_str();
        let is_of_a_side = OF_SIDES.iter().any(|(known, _)| *known == word);
        if !is_a_verb(word) || is_of_a_side == subject.is_some() {
            return Err(self.misplaced(verb, subject));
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
                Amount::WorkedOut { .. } => {
                    return Err(self.point(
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
            _ => return Err(self.misplaced(verb, subject)),
        })
    }

    /// The error for a word that can't be this clause's action.
    fn misplaced(&self, verb: &Token, subject: Option<&Recipients>) -> Error {
        let (word, next) = (verb.text.as_str(), self.tokens.peek());
        let who = subject.map(|subject| WHOS[subject.who as usize].0);
        let with_who = |example: String, who: &str| {
            format!("{who} {}", example.split_once(' ').map_or("", |(_, rest)| rest))
        };
        let whos = WHOS.map(|(word, _)| word);
        let (cause, remedy) = match (example_of(word), who) {
            (Some(example), Some(who)) => {
                (format!("`{word}` is done by a side, not to `{who}`"), format!("write `{example}`"))
            }
            (Some(example), None) => {
                let who = if whos.contains(&next) {
                    next
                } else if self.context.is_ability() {
                    "self"
                } else {
                    "ally"
                };
                let example = if whos.contains(&next) || STATS.iter().any(|(stat, _)| *stat == word) {
                    with_who(example, who)
                } else {
                    example
                };
                let track = if word == "morale" { ", or `lead +2` to move the morale track" } else { "" };
                (
                    format!("`{word}` needs to be told whom it falls on, first"),
                    format!("write `{example}`{track}"),
                )
            }
            _ if word.is_empty() || SEPARATORS.iter().any(|it| word.starts_with(*it)) => (
                "the clause ends too soon".to_owned(),
                format!("say what happens, as in `{} attack +2`", who.unwrap_or("ally")),
            ),
            _ if ["+", "-"].contains(&word) => (
                "the stat comes before its amount".to_owned(),
                format!("write, for example, `{} attack {word}2`", who.unwrap_or("ally")),
            ),
            (None, Some(who)) => {
                let verbs =
                    STATS[..6].iter().map(|(stat, _)| *stat).chain(OF_COMBATANTS.map(|(verb, _)| verb));
                let remedy = match word {
                    "gets" | "gains" | "has" | "have" | "get" | "gain" | "loses" => {
                        format!("write, for example, `{who} attack +2`")
                    }
                    _ => suggestion(word, verbs),
                };
                (format!("`{word}` is not something that a card does to a Combatant"), remedy)
            }
            (None, None) if ["other", "wounded"].contains(&word) => (
                format!("`{word}` must stand right before whom it picks from, and only one such word may"),
                format!("write, for example, `{word} allies attack +1`"),
            ),
            (None, None) if ["must", "spend"].contains(&word) => (
                format!("`{word}` holds for the whole effect, so it stands at the start"),
                "write, for example, `must: self wound` or `spend 1: enemy wound`; a Combatant's second ability \
                 goes under `effect2`"
                    .to_owned(),
            ),
            (None, None) if word == "in" => (
                "a delay comes after its action".to_owned(),
                "write, for example, `enemy wound in 2 turns`".to_owned(),
            ),
            (None, None) if ["attacker", "attackers", "opponent"].contains(&word) => (
                format!("a clause can't start with `{word}`"),
                "write `foes` for those that an ability's owner fought this turn, or else `enemy`".to_owned(),
            ),
            (None, None) => {
                let remedy = match closest(word, whos.into_iter().chain(OF_SIDES.map(|(verb, _)| verb))) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "write clauses such as `ally attack +2`, `enemies wound` or `draw 1`, joined by `;`; docs/cards.md has them all".to_owned(),
                };
                (format!("a clause can't start with `{word}`"), remedy)
            }
        };
        self.tokens.error(verb.bytes.clone(), cause).help(remedy)
    }

    fn amount(&mut self, is_signed: bool, limit: i64, example: &str) -> Result<Amount> {
        // `+-1` is what `"+{n}"` makes of a negative value.
        let (plus, minus) = (self.tokens.take("+"), is_signed && self.tokens.take("-"));
        if is_signed && !plus && !minus {
            let cause = "this amount needs a sign, to say whether it is gained or lost";
            return Err(self
                .tokens
                .error(self.tokens.ahead(0).bytes.clone(), cause)
                .help(format!("write it as in {example}")));
        }
        let sign = if minus { -1 } else { 1 };
        if !self.tokens.take("(") {
            let wanted = format!("{example}, or a worked-out amount in brackets, such as (my.standing)");
            return Ok(Amount::Fixed(sign * self.whole_number(0..=limit, "the amount", &wanted)? as i32));
        }
        let start = self.start();
        let parsed = self.names.read_number(&mut self.tokens)?;
        let number = Box::new(Phrase { text: self.text_of(self.tokens.since(start)), parsed });
        self.tokens.expect(")", "`)`")?;
        Ok(Amount::WorkedOut { sign, number, limit: limit as i32 })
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

    fn turns(&mut self, forms: &str) -> Result<u16> {
        let turns = self.whole_number(1..=limits::DURATION, "the number of turns", forms)?;
        if !self.tokens.take("turn") {
            self.tokens.expect("turns", forms)?;
        }
        Ok(turns as u16)
    }

    fn condition(&mut self) -> Result<Option<Proviso>> {
        if !self.tokens.take("if") {
            return Ok(None);
        }
        let start = self.start();
        let parsed = self.names.read_condition(&mut self.tokens)?;
        Ok(Some(Phrase { text: self.text_of(self.tokens.since(start)), parsed }))
    }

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

    /// The error for what follows a whole clause.
    fn left_over(&mut self) -> Error {
        let token = self.tokens.advance();
        let wanted = match token.text.as_str() {
            "+" | "-" | "twice" => "the clause twice, to do it twice",
            number if number.starts_with(|first: char| first.is_ascii_digit()) => {
                "the clause twice, to do it twice"
            }
            "and" | "," | "then" => "`;` between clauses",
            "for" => "the duration before `if` and any delay, as in `ally attack +1 for 2 turns if lead < 0`",
            "in" => "the delay before `if`, as in `enemy wound in 2 turns if lead < 0`",
            "next" | "after" | "later" => "a delay as `in 1 turn`",
            "must" => "`must:` at the start, as in `must: self wound`",
            "spend" => "the cost at the start, as in `spend 1: enemy wound`",
            "once" => "`once:` at the start, as in `once: ally heal`",
            "permanently" | "forever" | "always" => "`for good`",
            "until" | "this" => {
                "nothing for a change that lasts this turn, and else `for 2 turns` or `for good`"
            }
            "when" | "while" | "unless" | "against" => "`if` and a condition, as in `if lead < 0`",
            _ => "`for` and a duration, `in` and a delay, `if` and a condition, or `;` and another clause",
        };
        self.tokens.unexpected(&token, wanted)
    }

    fn is_at_the_end_of_a_clause(&self) -> bool {
        ["", ";", "\n"].contains(&self.tokens.peek())
    }

    fn skip_separators(&mut self) {
        while self.tokens.take(";") || self.tokens.take("\n") {}
    }

    fn start(&self) -> usize {
        self.tokens.ahead(0).bytes.start
    }

    /// At all that has been read since `start`.
    fn point(&self, start: usize, error: Error) -> Error {
        self.tokens.point_at(self.tokens.since(start), error)
    }

    fn text_of(&self, bytes: Range<usize>) -> String {
        text::plain(&self.text[bytes])
    }
}

fn is_a_verb(word: &str) -> bool {
    example_of(word).is_some()
}

/// A right clause with this action.
fn example_of(word: &str) -> Option<String> {
    let listed = OF_COMBATANTS.iter().chain(&OF_SIDES).find(|(verb, _)| *verb == word);
    let stat = || STATS.iter().find(|(stat, _)| *stat == word).map(|_| format!("ally {word} +2"));
    listed.map(|(_, example)| (*example).to_owned()).or_else(stat)
}
