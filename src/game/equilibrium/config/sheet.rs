//! Reads an Equilibrium card sheet. This file lists the columns and their other spellings, and turns each row
//! into the keys that a scenario would give the card. `input/sheet/` finds the rows, and `cards/` checks the
//! keys.

use std::borrow::Cow;

use crate::error::{Error, Errors, Result};
use crate::game::equilibrium::cards::effect::Tags;
use crate::game::equilibrium::cards::{ADVANTAGE_KEYS, COMBATANT_KEYS, Card, Catalogue, KINDS, POOLS};
use crate::input::sheet::Role::{Common, Distinctive};
use crate::input::sheet::{self, Column, Entry, ReadRow, Schema, Sheet, as_number};
use crate::input::{Node, Table, Value, text};
use crate::wording::{closest, shortened};

const STAT_KEYS: [&str; 3] = ["attack", "defense", "rerolls"];
const NUMBER_KEYS: [&str; 6] = ["attack", "defense", "rerolls", "morale", "turns", "copies"];
/// The headers of a column that may say which pool a card is in.
const POOL_HEADERS: [&str; 4] = ["pool", "faction", "side", "alignment"];

/// Every column that is read. `tags` must stay last, because [`SCHEMA`] leaves it out.
const COLUMNS: &[Column] = &[
    Column::new("attack", Distinctive, &["av", "atk", "attack value", "combat value"]),
    Column::new("defense", Distinctive, &["dv", "def", "defence", "defense value", "defence value"]),
    Column::new("rerolls", Distinctive, &["rrv", "reroll", "reroll value", "re-rolls", "re-roll"]),
    Column { replaces: &STAT_KEYS, ..Column::new("stats", Distinctive, &["stat line"]) },
    Column::new("kind", Common, &["type", "subtype"]),
    Column::new("copies", Common, &["qty", "quantity", "count"]),
    Column::new("morale", Distinctive, &[]),
    Column::new("effect", Distinctive, &[]),
    Column::new("trigger", Distinctive, &[]),
    Column::new("effect2", Distinctive, &["effect 2", "second effect", "2nd effect"]),
    Column::new("trigger2", Distinctive, &["trigger 2", "second trigger", "2nd trigger"]),
    Column::new("range", Distinctive, &[]),
    Column::new("turns", Distinctive, &[]),
    Column::new("tags", Common, &["tag"]),
];

/// The layout of a card sheet, without the `tags` column.
pub const SCHEMA: Schema = Schema {
    noun: "card",
    types: &["combatant", "advantage"],
    tables: &["combatants", "advantages"],
    columns: Cow::Borrowed(COLUMNS.split_last().unwrap().1),
    defaulted: Cow::Borrowed(&["rerolls", "morale", "effect", "trigger", "copies"]),
    qualified: &["rerolls", "morale"],
    required_columns: "`attack` and `defense`, `stats` or `kind`",
    bare_name: None,
    ability: Some("effect"),
    advice: &[
        (
            &["uses", "charges", "limit"],
            "to limit an ability, start its `effect` with `once:`, `twice:` or `3 times:`",
        ),
        (
            &["health", "hp", "wounds", "life", "hit points"],
            "for a Combatant that falls at 3 wounds and not 2, write the `effect` `self health +1` with the `trigger` `always`",
        ),
        (
            &POOL_HEADERS,
            "to choose the side that is dealt each card, fill it with `light`, `dark` or `both` and no other word. \
             Until then the sign of `morale` decides",
        ),
        (&["duration", "lasts"], "end a clause of the `effect` with `for 2 turns` or `for good`"),
        (&["delay", "wait"], "end a clause of the `effect` with `in 2 turns`"),
        (
            &["must", "forced", "mandatory", "drawback"],
            "to force an ability, start its `effect` with `must:`",
        ),
        (&["spend", "discard"], "for a play that costs other cards, start its `effect` with `spend 1:`"),
        (
            &["effect3", "effect 3"],
            "a Combatant has at most two abilities, but each may have several clauses joined by `;`",
        ),
        (
            &["condition", "requires", "requirement"],
            "start the `effect` with a condition, as in `if lead < 0: ally attack +2`",
        ),
    ],
    ranking: "games = 10_000\nsides.'{card}' = { each.card = 'combatants', team = '{card}' }",
    read: read_row,
};

const WITH_TAGS: Schema = Schema { columns: Cow::Borrowed(COLUMNS), ..SCHEMA };

/// Reads a card sheet from a file's bytes. A `tags` column may be there for the designer's own purposes, so
/// it is read only if an effect names a tag, either in the sheet or among the scenario's `own` cards.
pub fn read_sheet(name: &str, bytes: &[u8], own: &Table) -> Result<Sheet> {
    let read = |schema| sheet::read(name, bytes, schema, |tables| Catalogue::read(tables).map(drop));
    let mut sheet = match read(&SCHEMA) {
        Ok(sheet) if !Tags::are_named_in(&sheet.tables) && !Tags::are_named_in(own) => sheet,
        _ => read(&WITH_TAGS)?,
    };
    for header in POOL_HEADERS {
        read_pools(&mut sheet, header)?;
    }
    Ok(sheet)
}

/// Sets each card's `pool` from the column under `header`. A column such as `faction` may hold the designer's
/// own words, so it is read only if every cell says `light`, `dark` or `both`.
fn read_pools(sheet: &mut Sheet, header: &str) -> Result<()> {
    let mut pools = Vec::new();
    for (name, entry) in &sheet.entries {
        let Some(cell) = entry.unread_under(header) else { continue };
        let table = SCHEMA.tables.iter().find(|table| sheet.tables.get_path(&[table, name]).is_some());
        let path = [*table.expect("an entry has a card"), name.as_str(), "pool"];
        match POOLS.iter().find(|(word, _)| *word == text::normalize_keyword(&cell.label())) {
            Some((word, _)) => pools.push((path, Node::new_text(word, &cell.at))),
            None if sheet.tables.get_path(&[path[0], name, sheet::HIDDEN]).is_some() => {}
            None => return Ok(()),
        }
    }
    for (path, pool) in pools {
        if let Some(earlier) = sheet.tables.get_path(&path).filter(|earlier| earlier.label() != pool.label())
        {
            let cause = format!("this puts `{}` in another pool than {} does", path[1], earlier.at);
            return Err(pool
                .at
                .error(cause)
                .help("make the two agree, or rename the column that means something else"));
        }
        sheet.tables.set(&path, pool);
    }
    sheet.unread.forget(header);
    Ok(())
}

/// Turns one row into a card's keys. A row is a Combatant unless its `kind` is one of an Advantage's.
fn read_row(entry: &Entry, errors: &mut Errors) -> ReadRow {
    if matches!(entry.whole("copies"), Ok(Some(0))) {
        return ReadRow::LeftOut;
    }
    let kind = entry.raw_cell("kind").map(|cell| text::normalize_keyword(&cell.text));
    if KINDS.iter().any(|(word, _)| Some(*word) == kind.as_deref()) {
        return ReadRow::Card("advantages", advantage_keys(entry, errors));
    }
    ReadRow::Card("combatants", combatant_keys(entry, kind, errors))
}

fn combatant_keys(entry: &Entry, kind: Option<String>, errors: &mut Errors) -> Table {
    let found_before = errors.len();
    let needed: &[&str] = if entry.has_column("stats") { &["stats"] } else { &["attack", "defense"] };
    let missing: Vec<&str> =
        needed.iter().copied().filter(|key| matches!(entry.cell(key), Ok(None))).collect();
    match kind.as_deref().and_then(remedy_for_kind).filter(|_| missing == needed) {
        Some(remedy) => errors.push(entry.place("kind").error("there is no such kind").help(remedy)),
        None => errors.extend(missing.iter().map(|key| missing_stat(entry, key))),
    }
    // With no stats it may be no Combatant at all, and then its other cells are not at fault.
    let mut keys = if missing == needed {
        Table::default()
    } else {
        keys(entry, &COMBATANT_KEYS, "a Combatant", errors)
    };
    errors.keep(add_stat_line(entry, &mut keys));
    if errors.len() > found_before {
        // Placeholders let the rest of a faulty card be checked too.
        for key in ["attack", "defense"] {
            if keys.get(key).is_none() {
                keys.insert(key, Node { value: Value::Integer(0), at: entry.place(key) });
            }
        }
    }
    keys
}

/// Advice for a row with no stats whose `kind` looks meant as an Advantage. Returns `None` for any other
/// word, which may be the designer's name for a sort of Combatant.
fn remedy_for_kind(kind: &str) -> Option<String> {
    Some(match (kind, closest(kind, KINDS.map(|(word, _)| word))) {
        (_, Some(meant)) => format!("did you mean the kind `{meant}`?"),
        ("equipment" | "item" | "weapon" | "armor" | "armour" | "gear" | "upgrade" | "enchantment", _) => {
            "make it `active`, with an effect that lasts, such as `ally attack +1 for good`".to_owned()
        }
        ("instant" | "interrupt" | "reaction" | "trap" | "trick", _) => {
            "make it `reactive`, and give it a `trigger` such as `declared` or `rolled`".to_owned()
        }
        ("advantage" | "spell" | "event" | "action" | "tactic", _) => {
            "an Advantage's `kind` is active, passive or reactive".to_owned()
        }
        _ => return None,
    })
}

/// The row's cells for the `known` keys. A filled cell in any other column is an error, in which `what` names
/// the type of card.
fn keys(entry: &Entry, known: &[&str], what: &str, errors: &mut Errors) -> Table {
    let mut keys = Table::default();
    for &Column { key, .. } in COLUMNS {
        let is_read_apart = key == "stats" && known.contains(&"attack");
        if is_read_apart {
            continue;
        }
        match errors.keep(value(entry, key)).flatten() {
            Some(node) if known.contains(&key) => keys.insert(key, node),
            // A sheet often has 0 where it means that the column doesn't apply.
            None | Some(Node { value: Value::Integer(0), .. }) => {}
            Some(_) if key == "kind" || key == "tags" => {}
            Some(node) => {
                errors.push(node.at.error(format!("{what} has no `{key}`")).help(if key.ends_with('2') {
                    "join its clauses with `;` under `effect`, or make two cards"
                } else {
                    "clear the cell, or correct the row's `kind`"
                }))
            }
        }
    }
    keys
}

fn advantage_keys(entry: &Entry, errors: &mut Errors) -> Table {
    let mut keys = keys(entry, &ADVANTAGE_KEYS, "an Advantage", errors);
    if matches!(keys.get("turns"), Some(Node { value: Value::Integer(0), .. }))
        && keys.get("kind").is_some_and(|kind| text::normalize_keyword(&kind.label()) != "passive")
    {
        keys.remove("turns");
    }
    keys
}

fn missing_stat(entry: &Entry, key: &str) -> Error {
    if !entry.has_column(key) {
        return entry.missing_column_error(key);
    }
    entry
        .place(key)
        .error(format!("`{key}` is blank, and a Combatant needs it"))
        .help("fill it in; for an Advantage, set `kind` to active, passive or reactive")
}

/// Adds the keys that the row's `stats` cell stands for, if it has one.
fn add_stat_line(entry: &Entry, keys: &mut Table) -> Result<()> {
    let Some(line) = entry.text("stats")? else { return Ok(()) };
    let card = stat_line(entry, line)?;
    let at = entry.place("stats");
    let number = |number: i32| Node { value: Value::Integer(number.into()), at: at.clone() };
    for (key, stat) in STAT_KEYS.iter().zip(card.stats) {
        keys.insert(key, number(stat));
    }
    if card.morale != 0 {
        if keys.get("morale").is_some_and(|morale| morale.label() != card.morale.to_string()) {
            return Err(at
                .error("this stat line and the `morale` column disagree")
                .help("give the morale once"));
        }
        keys.insert("morale", number(card.morale));
    }
    Ok(())
}

/// Parses a `stats` cell, and recognises one that a spreadsheet has turned into a date or a number.
fn stat_line(entry: &Entry, line: &str) -> Result<Card> {
    // No stat has a leading zero or four digits, but days, months and years do.
    let is_date_part = |part: &str| {
        part.len() == 4 && part.parse::<u16>().is_ok() || part.len() == 2 && part.starts_with('0')
    };
    let has_month = line.contains(char::is_alphabetic)
        && line.contains(|c: char| c.is_ascii_digit())
        && !line.contains('/');
    let is_dotted_date = line.split(['-', '.']).count() == 3;
    if has_month || is_dotted_date || line.split(['/', ' ']).take(3).any(is_date_part) {
        return Err(entry.converted_error("stats", "a date"));
    }
    if as_number(line).is_some() {
        return Err(entry.converted_error("stats", "a date or a number"));
    }
    let unreadable = || {
        Err(Error::new(format!("`{}` is not a stat line", shortened(line, 60)))
            .help("write attack/defense/rerolls, as in 4/2/1"))
    };
    Card::from_stat_line(line).unwrap_or_else(unreadable).map_err(|error| error.at(&entry.place("stats")))
}

/// The row's cell for `key`, as a number or as text, or `None` if it is blank.
fn value(entry: &Entry, key: &str) -> Result<Option<Node>> {
    let at = entry.place(key);
    if NUMBER_KEYS.contains(&key) {
        return Ok(entry.whole(key)?.map(|number| Node { value: Value::Integer(number), at }));
    }
    let Some(written) = entry.text(key)? else { return Ok(None) };
    if key == "range" {
        check_range(entry, written)?;
    }
    Ok(Some(Node::new_text(written, &at)))
}

/// Refuses a `range` that a spreadsheet has turned into a number or a date. A spreadsheet computes `+3/-2` as
/// -1.5, but never makes a positive number of a range.
fn check_range(entry: &Entry, written: &str) -> Result<()> {
    match as_number(written) {
        Some(number) if number > 0.0 => Err(entry
            .place("range")
            .error(format!("`range` must be +X/-Y, the scores at which an ability works, not `{written}`"))
            .help("write, for example, +3/-2; if this column means something else, rename it")),
        Some(_) => Err(entry.converted_error("range", "a number")),
        None if written.starts_with('#') => Err(entry.converted_error("range", "a number")),
        None if written.contains(char::is_alphabetic) && written.contains('-') => {
            Err(entry.converted_error("range", "a date"))
        }
        None => Ok(()),
    }
}
