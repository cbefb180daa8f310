//! Card sheets: finds the header, and turns each row into the keys that a scenario would give its card.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::cards::{ADVANTAGE_KEYS, COMBATANT_KEYS, Card, KINDS};
use crate::error::{Error, Place, Result};
use crate::game::Sheet;
use crate::input::sheet::{self, Cell, Row, Tab};
use crate::input::{Node, Table, Value, limits, text};
use crate::wording::{closest, shortened};

/// Each column's meaning, and the other headers that have it.
const COLUMNS: [(&str, &[&str]); 12] = [
    ("name", &["card", "card name", "title"]),
    ("attack", &["av", "atk", "attack value", "combat value"]),
    ("defense", &["dv", "def", "defence", "defense value", "defence value"]),
    ("rerolls", &["rrv", "reroll", "reroll value", "re-rolls", "re-roll"]),
    ("stats", &["stat line"]),
    ("kind", &["type", "subtype"]),
    ("copies", &["qty", "quantity", "count"]),
    ("morale", &[]),
    ("effect", &[]),
    ("trigger", &[]),
    ("range", &[]),
    ("turns", &[]),
];
const STAT_KEYS: [&str; 3] = ["attack", "defense", "rerolls"];
/// Were one of these columns missed, the cards would still read, but as other cards.
const DEFAULTED_KEYS: [&str; 5] = ["rerolls", "morale", "effect", "trigger", "copies"];
const KEEP_AS_TEXT: &str =
    "format the column as Text and type the value again, or start it with an apostrophe (')";

pub fn read(name: &str, bytes: &[u8]) -> Result<Sheet> {
    cards_of(name, &sheet::read(name, bytes, is_header)?)
}

fn meaning(header: &str) -> Option<&'static str> {
    let header = text::plain(&header.replace('_', " "));
    COLUMNS
        .iter()
        .find(|(key, others)| *key == header || others.contains(&header.as_str()))
        .map(|(key, _)| *key)
}

/// A slip for `key`, or `key` with a word added, as in `Morale pts`.
fn resembles(header: &str, key: &str) -> bool {
    let header = text::plain(&shortened(header, 40));
    let is_near = |word: &str| strsim::damerau_levenshtein(word, key) <= key.len() / 6;
    is_near(&header) || ["rerolls", "morale"].contains(&key) && header.split([' ', '_']).any(is_near)
}

fn is_header(text: &str) -> bool {
    meaning(text).is_some()
}

fn cards_of(file: &str, tabs: &[Tab]) -> Result<Sheet> {
    let (mut combatants, mut advantages) = (Table::default(), Table::default());
    let mut unused_columns = IndexSet::new();
    for tab in tabs {
        let mut header = None;
        for row in &tab.rows {
            if Header::is_in(row) {
                header = Some(Header::read(tab, row)?);
                let others = row.cells.iter().filter(|(_, cell)| !is_header(&cell.text));
                unused_columns
                    .extend(others.map(|(_, cell)| shortened(&cell.text, 40).replace(char::is_control, " ")));
                continue;
            }
            let Some(header) = &header else { continue };
            let Some((name, is_advantage, keys)) = header.entry(tab, row)?.card()? else { continue };
            if let Some(first) = combatants.get(&name).or(advantages.get(&name)) {
                let cause = format!("two cards are named `{name}`; the first is at {}", first.at);
                return Err(keys.at.error(cause).help("rename one, or keep one row and give it `copies`"));
            }
            if is_a_sum(&name, &keys, &combatants) {
                let cause = format!("`{name}` looks like the sum of the rows above, not a card");
                return Err(keys.at.error(cause).help("delete the row, or rename the card"));
            }
            if is_advantage { &mut advantages } else { &mut combatants }.insert(&name, keys);
        }
    }
    let at = Place::whole(file);
    if combatants.is_empty() && advantages.is_empty() {
        return Err(at.error("no cards were found").help(
            "put a card in each row, under a header row with a `name` column and `attack` and `defense`, `stats` or `kind`",
        ));
    }
    let mut tables = Table::default();
    tables.insert("combatants", Node::new_table(combatants, &at));
    tables.insert("advantages", Node::new_table(advantages, &at));
    Ok(Sheet { tables, unused_columns: unused_columns.into_iter().collect() })
}

fn is_a_sum(name: &str, keys: &Node, above: &Table) -> bool {
    let attack = |keys: &Node| keys.table("a card").ok()?.get("attack")?.number();
    ["total", "totals", "sum", "grand total"].contains(&text::plain(name).trim_end_matches(':'))
        && attack(keys) == above.entries().map(|(.., card)| attack(card)).sum()
}

struct Header {
    columns: HashMap<&'static str, u32>,
    width: Option<u32>,
}

impl Header {
    /// A title such as "Card" is not a header: that takes a second known column.
    fn is_in(row: &Row) -> bool {
        let meanings = || {
            row.cells
                .iter()
                .filter(|(_, cell)| cell.text.len() < 40)
                .filter_map(|(_, cell)| meaning(&cell.text))
        };
        let has_numbers = || row.cells.iter().any(|(_, cell)| text::whole(&cell.text).is_some());
        meanings().any(|key| key == "name")
            && meanings().any(|key| key != "name")
            && (meanings().count() > 2 || !has_numbers())
    }

    fn read(tab: &Tab, row: &Row) -> Result<Self> {
        let mut columns: HashMap<&str, u32> = HashMap::new();
        for (column, cell) in &row.cells {
            let Some(key) = meaning(&cell.text) else { continue };
            let overlaps = |other: &str| {
                other == key
                    || [(key, other), (other, key)]
                        .iter()
                        .any(|(a, b)| *a == "stats" && STAT_KEYS.contains(b))
            };
            if let Some((_, first)) =
                row.cells.iter().find(|(at, first)| at < column && meaning(&first.text).is_some_and(overlaps))
            {
                return Err(tab
                    .place(row, *column)
                    .error(format!("two columns have one meaning: `{}` and `{}`", first.text, cell.text))
                    .help("remove or rename the one that should not be read"));
            }
            columns.insert(key, *column);
        }
        for (column, cell) in row.cells.iter().filter(|(_, cell)| !is_header(&cell.text)) {
            let mut absent = DEFAULTED_KEYS.iter().filter(|key| !columns.contains_key(*key));
            if let Some(key) = absent.find(|key| resembles(&cell.text, key)) {
                let cause = format!(
                    "the column `{}` would not be read, and there is no `{key}`",
                    shortened(&cell.text, 40)
                );
                let remedy = format!("did you mean `{key}`? If not, add an empty `{key}` column");
                return Err(tab.place(row, *column).error(cause).help(remedy));
            }
        }
        Ok(Self { columns, width: row.width })
    }

    fn entry<'a>(&'a self, tab: &'a Tab, row: &'a Row) -> Result<Entry<'a>> {
        match row.cells.last().zip(self.width) {
            Some(((column, _), width)) if *column >= width => Err(tab
                .place(row, *column)
                .error("this row has more cells than the header, so its columns may have slipped")
                .help(
                    "put quotes around any cell that holds the separator, or give the extra column a header",
                )),
            _ => Ok(Entry { header: self, tab, row }),
        }
    }
}

/// One row under a header.
struct Entry<'a> {
    header: &'a Header,
    tab: &'a Tab,
    row: &'a Row,
}

impl Entry<'_> {
    /// The cell's place, or the name's where there is no such column.
    fn place(&self, key: &str) -> Place {
        let columns = &self.header.columns;
        self.tab.place(self.row, columns.get(key).or(columns.get("name")).copied().unwrap_or(0))
    }

    /// `None` for a blank, or a lone dash that stands for one.
    fn cell(&self, key: &str) -> Option<&Cell> {
        let column = self.header.columns.get(key)?;
        let (_, cell) = self.row.cells.iter().find(|(at, _)| at == column)?;
        (key == "name" || !cell.text.chars().all(text::is_dash)).then_some(cell)
    }

    /// The name, whether it is an Advantage, and its keys. `None` for a row that is no card in play.
    fn card(&self) -> Result<Option<(String, bool, Node)>> {
        let is_left_out = matches!(self.value("copies")?, Some(Node { value: Value::Whole(0), .. }));
        if is_left_out || self.header.columns.keys().all(|key| self.cell(key).is_none()) {
            return Ok(None);
        }
        let at = self.place("name");
        let name = self
            .cell("name")
            .ok_or_else(|| at.error("this card has no name").help("name it, or clear the row"))?;
        if name.is_date {
            return Err(self.turned("name", name, "a date"));
        }
        text::check_name(&name.text).map_err(|error| error.at(&at))?;
        let kind = self.cell("kind").map(|cell| text::plain(&cell.text));
        let is_advantage = KINDS.iter().any(|(word, _)| Some(*word) == kind.as_deref());
        let keys =
            if is_advantage { self.keys(&ADVANTAGE_KEYS, "an Advantage") } else { self.combatant_keys(kind) };
        let keys = keys.map_err(|error| error.note(format!("in the card `{}`", name.text)))?;
        // A no-break space looks like a space, and nobody would type one to name the card.
        Ok(Some((name.text.replace('\u{a0}', " "), is_advantage, Node::new_table(keys, &at))))
    }

    fn keys(&self, known: &[&str], what: &str) -> Result<Table> {
        let mut keys = Table::default();
        for (key, _) in &COLUMNS[1..] {
            match self.value(key)? {
                Some(node) if known.contains(key) => keys.insert(key, node),
                None | Some(Node { value: Value::Whole(0), .. }) => {}
                Some(_) if *key == "kind" || *key == "stats" && known.contains(&"attack") => {}
                Some(node) => {
                    return Err(node
                        .at
                        .error(format!("{what} has no `{key}`"))
                        .help("clear the cell, or correct the row's `kind`"));
                }
            }
        }
        // A sheet often has 0 where it means that the column doesn't apply.
        if matches!(keys.get("turns"), Some(Node { value: Value::Whole(0), .. }))
            && keys.get("kind").is_some_and(|kind| text::plain(&kind.label()) != "passive")
        {
            keys.remove("turns");
        }
        Ok(keys)
    }

    fn combatant_keys(&self, kind: Option<String>) -> Result<Table> {
        let needed: &[&str] =
            if self.header.columns.contains_key("stats") { &["stats"] } else { &["attack", "defense"] };
        if let Some(key) = needed.iter().find(|key| self.cell(key).is_none()) {
            let remedy = match kind.as_deref().and_then(|kind| closest(kind, KINDS.map(|(word, _)| word))) {
                Some(kind) => format!("did you mean the kind `{kind}`?"),
                None => "fill it in; for an Advantage, set `kind` to active, passive or reactive".to_owned(),
            };
            let state = if self.header.columns.contains_key(key) { "is blank" } else { "has no column" };
            return Err(self
                .place(key)
                .error(format!("`{key}` {state}, and a Combatant needs it"))
                .help(remedy));
        }
        let mut keys = self.keys(&COMBATANT_KEYS, "a Combatant")?;
        if let Some(cell) = self.cell("stats") {
            let (card, at) = (self.stat_line(cell)?, self.place("stats"));
            let number = |number: i32| Node { value: Value::Whole(number.into()), at: at.clone() };
            STAT_KEYS.iter().zip(card.stats).for_each(|(key, stat)| keys.insert(key, number(stat)));
            if card.morale != 0 {
                if keys.get("morale").is_some_and(|morale| morale.label() != card.morale.to_string()) {
                    return Err(at
                        .error("this stat line and the `morale` column disagree")
                        .help("give the morale once"));
                }
                keys.insert("morale", number(card.morale));
            }
        }
        Ok(keys)
    }

    fn stat_line(&self, cell: &Cell) -> Result<Card> {
        let line = cell.text.trim_start_matches('\'');
        // No stat has a leading zero or four digits, but days, months and years do.
        let is_date_part = |part: &str| {
            part.len() == 4 && part.parse::<u16>().is_ok() || part.len() == 2 && part.starts_with('0')
        };
        let has_month = line.contains(char::is_alphabetic)
            && line.contains(|c: char| c.is_ascii_digit())
            && !line.contains('/');
        let is_dotted_date = line.split(['-', '.']).count() == 3;
        if cell.is_date || has_month || is_dotted_date || line.split(['/', ' ']).take(3).any(is_date_part) {
            return Err(self.turned("stats", cell, "a date"));
        }
        if is_number(line) {
            return Err(self.turned("stats", cell, "a date or a number"));
        }
        let unreadable = || {
            Err(Error::new(format!("`{}` is not a stat line", shortened(line, 60)))
                .help("write attack/defense/rerolls, as in 4/2/1"))
        };
        Card::from_stat_line(line).unwrap_or_else(unreadable).map_err(|error| error.at(&self.place("stats")))
    }

    fn value(&self, key: &str) -> Result<Option<Node>> {
        let Some(cell) = self.cell(key) else { return Ok(None) };
        let (at, written) = (self.place(key), cell.text.trim_start_matches('\''));
        let value = match key {
            _ if cell.is_date => return Err(self.turned(key, cell, "a date")),
            "range" if is_number(written) || written.starts_with('#') => {
                return Err(self.turned(key, cell, "a number"));
            }
            "range" if written.contains(char::is_alphabetic) && written.contains('-') => {
                return Err(self.turned(key, cell, "a date"));
            }
            "attack" | "defense" | "rerolls" | "morale" | "turns" | "copies" => {
                Value::Whole(whole_number(key, written).map_err(|error| error.at(&at))?)
            }
            _ => Value::Text(written.into()),
        };
        Ok(Some(Node { value, at }))
    }

    fn turned(&self, key: &str, cell: &Cell, into: &str) -> Error {
        let shown = if cell.is_date { String::new() } else { format!(" (`{}`)", shortened(&cell.text, 40)) };
        self.place(key)
            .error(format!("the spreadsheet has turned this `{key}` cell into {into}{shown}"))
            .help(KEEP_AS_TEXT)
    }
}

fn is_number(text: &str) -> bool {
    as_number(text).is_some()
}

fn as_number(text: &str) -> Option<f64> {
    text::plain(text).replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// `3`, `+3`, `3.0`, `3,0`, `−3` or `3.00E+00`.
fn whole_number(key: &str, written: &str) -> Result<i64> {
    if let Some(number) = as_number(written).filter(|it| written.contains(['e', 'E']) && it.fract() == 0.0) {
        return Ok(number as i64);
    }
    let (units, decimals) = written.split_once(['.', ',']).unwrap_or((written, ""));
    let shown = shortened(written, 40);
    match text::whole(units) {
        Some(units) if units != 0 && decimals == "000" => {
            Err(Error::new(format!("`{key}` is `{shown}`, which could be {units} or {units}000"))
                .help(format!("write it without a separator; the limit is {}", limits::COPIES)))
        }
        Some(units) if decimals.bytes().all(|digit| digit == b'0') => Ok(units),
        _ if is_number(written) => {
            Err(Error::new(format!("`{key}` is `{shown}`, which is not a whole number")).help("round it"))
        }
        _ => Err(Error::new(format!("`{key}` is `{shown}`, which is not a number"))
            .help("write a whole number, such as 3")),
    }
}
