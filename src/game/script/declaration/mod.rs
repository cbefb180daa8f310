//! What a script declares in the table that it returns: its numbers, piles, marks, rules, decisions, events,
//! facts and cards. The table is read and checked once, before any game, and the rest of the script support
//! consults it.

pub mod cards;
pub mod fields;
pub mod flags;
pub mod parts;
pub mod players;
pub mod rules;
mod schema;
pub mod script;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use xxhash_rust::xxh3::Xxh3;

use super::sandbox::returned::{FUNCTION, returned_by};
use super::syntax::Code;
use crate::error::{Place, Result, Source};
use crate::expression;
use crate::game::{Decision, MAX_DECISIONS, Seat, WideMoves};
use crate::input::sheet::Schema;
use crate::input::{Fields, Node, Table, Value, limits, text};
use crate::wording::suggestion;
use parts::{Part, Parts, Visibility};
use players::Players;

/// The keys of the table that a script returns.
const KEYS: [&str; 15] = [
    "play",
    players::PLAYERS,
    players::COOPERATIVE,
    "decisions",
    "picks",
    "rate",
    "player",
    "middle",
    "fields",
    "cards",
    "marks",
    "rules",
    "events",
    "facts",
    "about",
];
/// A priority list has these keys beside its decisions, so no decision may have such a name.
const LIST_KEYS: [&str; 3] = ["about", "params", "otherwise"];
/// The name of the pile in which cards start by default.
pub const DECK: &str = "deck";
/// The range of every number in a script's game.
pub const NUMBER_RANGE: std::ops::RangeInclusive<i64> = -limits::LITERAL..=limits::LITERAL;

/// The checked contents of the table that a script returns.
pub struct Declaration {
    pub code: Arc<Code>,
    /// Where `play` is written, for an error whose own line is not known.
    pub play_at: Place,
    /// Where `facts` is written, for the same purpose.
    pub facts_at: Place,
    pub players: Players,
    pub decisions: Vec<Decision>,
    /// The positions in `decisions` of those in which a player takes the card that it chooses.
    pub picks: Vec<usize>,
    /// The script's defaults for a scenario's table `[rate]`.
    pub rate: Option<Node>,
    pub events: Vec<&'static str>,
    /// The names of the functions under `facts`.
    pub facts: Vec<String>,
    /// The name and starting value of each mark, which is a number that every copy of a card carries.
    pub marks: Vec<(String, i32)>,
    /// The position of the mark `face_down` in `marks`, if the script has it.
    pub face_down: Option<usize>,
    pub numbers: Parts,
    pub piles: Parts,
    /// The default of each rule.
    pub rules: Table,
    /// The fields of the cards, if the script declares them. Otherwise they are found from the cards.
    pub fields: Option<fields::DeclaredFields>,
    /// The script's own cards by name, as a scenario would spell them out.
    pub cards: Table,
    /// The columns that a sheet of this game's cards may have.
    pub schema: Schema,
}

impl Declaration {
    /// Runs the top level of a script, and checks what it returns.
    pub fn read(source: Source) -> Result<Self> {
        let code = Arc::new(Code::new(source));
        let returned = returned_by(&code)?;
        let fields = Fields::new(&returned, "what the script returns", &KEYS)?;
        let play = fields.required("play", "function(me, foe, middle) ... end")?;
        check_function("play", play)?;
        fields.optional("about", Node::text)?;
        let named = |key| names_in(&fields, key);

        let parts_under = |key, owner: Option<Seat>| -> Result<[Vec<Part>; 2]> {
            let (mut numbers, mut piles) = (Vec::new(), Vec::new());
            for (name, at, node) in named(key)?.entries() {
                if name == "name" && owner.is_some() {
                    return Err(at.error("a player has a `name` already").help("call this something else"));
                }
                let parts = if matches!(node.value, Value::Text(_)) { &mut piles } else { &mut numbers };
                parts.push(read_part(name, owner, node)?);
            }
            Ok([numbers, piles])
        };
        let ([own_numbers, own_piles], [shared_numbers, shared_piles]) =
            (parts_under("player", Some(Seat::A))?, parts_under("middle", None)?);
        let (numbers, piles) =
            (Parts::new(shared_numbers, &own_numbers), Parts::new(shared_piles, &own_piles));
        let mut marks = Vec::new();
        for (name, _, start) in named("marks")?.entries() {
            marks.push((name.to_owned(), start.integer(name, NUMBER_RANGE)? as i32));
        }
        let facts = named("facts")?;
        let rules = named("rules")?;
        for (name, _, fact) in facts.entries() {
            check_function(name, fact)?;
        }
        let events = fields.get("events").map(|events| words("events", events)).transpose()?;
        let cards = read_cards(fields.get("cards"))?;
        let card_fields =
            fields.optional("fields", |_, _| fields::read(&named("fields")?, &cards, &marks))?;
        let decisions = fields.optional("decisions", |node, _| read_decisions(node))?.unwrap_or_default();
        Ok(Self {
            play_at: play.at.clone(),
            facts_at: fields.get("facts").unwrap_or(play).at.clone(),
            players: Players::read(&fields)?,
            picks: fields.optional("picks", |node, _| read_picks(node, &decisions))?.unwrap_or_default(),
            rate: fields.get("rate").cloned(),
            decisions,
            events: events.iter().flatten().map(|event| *intern(event)).collect(),
            facts: facts.keys().map(str::to_owned).collect(),
            face_down: marks.iter().position(|(name, _)| name == "face_down"),
            schema: schema::build(code.syntax(), card_fields.as_ref(), &cards, &marks),
            fields: card_fields,
            marks,
            numbers,
            piles,
            rules: check_rules(rules)?,
            cards,
            code,
        })
    }

    /// The field of this exact name, if the script has `fields`.
    pub fn field(&self, key: &str) -> Option<&fields::Field> {
        self.fields.as_ref()?.get(key)
    }

    /// The numbers that each player has, as seat a's.
    pub fn player_numbers(&self) -> &[Part] {
        self.numbers.owned_by(Some(Seat::A))
    }
}

fn check_function(key: &str, node: &Node) -> Result<()> {
    if node.label() == FUNCTION {
        return Ok(());
    }
    Err(node.type_error(key, "a function", format!("{key} = function(me, foe, middle) ... end")))
}

/// Reads a table of names. An empty list counts as one, since Lua can't tell the two apart.
fn table_of(key: &str, node: &Node) -> Result<Table> {
    match &node.value {
        Value::Table(table) => Ok(table.clone()),
        Value::List(items) if items.is_empty() => Ok(Table::default()),
        _ => Err(node.type_error(key, "a table of names", format!("{key} = {{ name = ... }}"))),
    }
}

/// Refuses names that priority lists and scenarios could not use. Those read a name in any letter case.
fn check_names(table: &Table) -> Result<()> {
    let mut seen = IndexSet::new();
    for (name, at, _) in table.entries() {
        if !expression::is_name(name) || !name.is_ascii() {
            return Err(at
                .error(format!("`{name}` is not a plain name"))
                .help("use only letters, digits and _"));
        } else if !seen.insert(name.to_lowercase()) {
            return Err(at
                .error(format!("`{name}` differs from another name only in case"))
                .help("rename one"));
        }
    }
    Ok(())
}

/// The checked table of names under `key`, which is empty if the script leaves the key out.
fn names_in(fields: &Fields, key: &str) -> Result<Table> {
    let Some(node) = fields.get(key) else { return Ok(Table::default()) };
    let table = table_of(key, node)?;
    limits::check(table.keys().count(), limits::SCRIPT_NAMES, &format!("names in `{key}`"))
        .map_err(|error| error.at(&node.at).help("use fewer"))?;
    check_names(&table).map(|()| table)
}

/// Reads a list of distinct words.
fn words(key: &str, node: &Node) -> Result<Vec<String>> {
    let Value::List(items) = &node.value else {
        return Err(node.type_error(key, "a list of words", format!("{key} = {{ \"one\", \"other\" }}")));
    };
    let mut words = IndexSet::new();
    for item in items.iter() {
        let word = item
            .text(key)
            .map_err(|error| error.help("list only words: numbers and cards need no declaring"))?;
        text::check_name(word).map_err(|error| error.at(&item.at))?;
        if !words.insert(word.to_owned()) {
            return Err(item.at.error(format!("`{word}` is in `{key}` twice")).help("remove one"));
        }
    }
    Ok(words.into_iter().collect())
}

fn read_decisions(node: &Node) -> Result<Vec<Decision>> {
    let table = table_of("decisions", node).map_err(|error| {
        error.help("write, for example, decisions = { go = { \"roll\", \"hold\" }, attack = {} }")
    })?;
    limits::check(table.keys().count(), MAX_DECISIONS as u64, "decisions")
        .map_err(|error| error.at(&node.at).help("join some, and tell them apart by their words"))?;
    check_names(&table)?;
    let read = |(name, at, offered): (&str, &Place, &Node)| {
        if LIST_KEYS.contains(&&*name.to_lowercase()) {
            return Err(at
                .error(format!("`{name}` means something else in a strategy"))
                .help("rename the decision"));
        }
        let words = words(name, offered)?;
        limits::check(words.len(), WideMoves::WORDS as u64, "words in a decision")
            .map_err(|error| error.at(at).help("offer numbers or cards in their place"))?;
        Ok(Decision {
            name: intern(&name.to_lowercase()),
            words: words.iter().map(|word| *intern(word)).collect(),
            has_moves: true,
            move_verb: "pick a card or a number",
            spans_groups: true,
            default_lines: &[],
        })
    };
    table.entries().map(read).collect()
}

fn read_picks(node: &Node, decisions: &[Decision]) -> Result<Vec<usize>> {
    let Value::List(items) = &node.value else {
        return Err(node.type_error("picks", "a list of decisions", "picks = { \"buy\" }"));
    };
    let names = || decisions.iter().map(|decision| decision.name);
    let find = |item: &Node| {
        let name = item.text("picks")?;
        names().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
            item.at
                .error(format!("`picks` names `{name}`, which is not in `decisions`"))
                .help(suggestion(name, names()))
        })
    };
    items.iter().map(find).collect()
}

/// Reads one entry of `player` or `middle`. A text makes a pile, a list makes a word, and `{ own = 0 }` makes
/// a secret number.
fn read_part(name: &str, owner: Option<Seat>, node: &Node) -> Result<Part> {
    let open =
        Part { name: name.to_owned(), owner, visibility: Visibility::Open, start: 0, words: Vec::new() };
    let visibilities = [("open", Visibility::Open), ("hidden", Visibility::Hidden), ("own", Visibility::Own)];
    Ok(match &node.value {
        Value::Text(_) => {
            let visibilities = &visibilities[..2 + usize::from(owner.is_some())];
            let remedy = || {
                let near = suggestion(&node.label(), visibilities.iter().map(|(word, _)| *word));
                format!("a text makes a pile, and says who sees its cards: {near}. For a word that changes, list all that it can be: {name} = {{ \"{}\", ... }}", node.label()).replace("?.", "?")
            };
            Part {
                visibility: node.choice(name, visibilities).map_err(|error| error.help(remedy()))?,
                ..open
            }
        }
        Value::Table(_) if owner.is_some() => {
            let start = Fields::new(node, "a secret number", &["own"])?.integer("own", NUMBER_RANGE, 0)?;
            Part { visibility: Visibility::Own, start: start as i32, ..open }
        }
        Value::List(items) if !items.is_empty() => Part { words: words(name, node)?, ..open },
        Value::Integer(_) | Value::Float(_) => {
            Part { start: node.integer(name, NUMBER_RANGE)? as i32, ..open }
        }
        _ => {
            let forms =
                "0 for a number (and 1 for true), \"open\" for a pile, or { \"no\", \"yes\" } for a word";
            return Err(node.type_error(name, "a number, a pile or a list of words", forms));
        }
    })
}

fn check_rules(rules: Table) -> Result<Table> {
    for (key, _, default) in rules.entries() {
        if matches!(default.value, Value::List(_) | Value::Table(_)) || default.label() == FUNCTION {
            return Err(default.type_error(key, "a number, true or false, or a text", format!("{key} = 3")));
        }
    }
    Ok(rules)
}

/// Turns the script's list of cards into a table by name.
fn read_cards(list: Option<&Node>) -> Result<Table> {
    let example = "cards = { { name = \"Rat\", power = 1 }, { name = \"Troll\", power = 4 } }";
    let mut cards = Table::default();
    for card in list.map_or(&[][..], Node::items) {
        let mut keys = table_of("a card", card).map_err(|error| error.help(format!("write {example}")))?;
        check_names(&keys)?;
        let nameless =
            || card.at.error("a card needs a `name`").help(format!("write, for example, {example}"));
        let name = keys.remove("name").ok_or_else(nameless)?.name("name")?;
        text::check_name(&name).map_err(|error| error.at(&card.at))?;
        if cards.get(&name).is_some() {
            return Err(card
                .at
                .error(format!("two cards are named `{name}`"))
                .help("rename one, or use `copies`"));
        }
        cards.insert(&name, Node::new_table(keys, &card.at));
    }
    Ok(cards)
}

/// Returns a copy of one name that lasts until the program ends. Each distinct name is stored once, and
/// nothing else of a script is kept for good.
///
/// The names of decisions, words and columns are `&'static str` for every game, also in the public API. The
/// outer reference lets a name serve as a `'static` slice of one.
pub fn intern(name: &str) -> &'static &'static str {
    static NAMES: Mutex<BTreeMap<&str, &&str>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = names.get(name) {
        return known;
    }
    let new: &&str = Box::leak(Box::new(&*name.to_owned().leak()));
    names.insert(new, new);
    new
}

/// A hash that is the same in every run, for fingerprints.
pub fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
