//! Reads a sheet of a script's cards, writes the script's own cards as one, and tells `tune` which numbers of
//! a card it may change.

use indexmap::IndexMap;

use crate::error::{Place, Result};
use crate::game::SheetSupport;
use crate::game::script::declaration::cards::{COPIES, PILE, TABLE, entries_of, hidden_is_taken};
use crate::game::script::declaration::fields::{DeclaredFields, Field};
use crate::game::script::declaration::script::is_a_script;
use crate::game::script::declaration::{Declaration, flags};
use crate::game::set::TunableParameter;
use crate::input::sheet::{HIDDEN, Schema, Sheet, with_apostrophe};
use crate::input::{Node, Table, Value, sheet};
use crate::wording::listed;

/// `tune` keeps a number within this distance of 0, or within twice its starting value if that is more.
const MIN_TUNING_RANGE: i32 = 20;

/// Turns each column that holds nothing but flags, such as yes and no, into true and false.
///
/// Where the script's own cards have the field, they decide whether it is a flag. Otherwise a column of
/// nothing but 0 and 1 holds numbers.
fn read_flags(declared: &Declaration, tables: &mut Table) -> Result<()> {
    let Some(cards) = tables.get(TABLE).map(|cards| cards.table(TABLE).cloned()).transpose()? else {
        return Ok(());
    };
    let mut columns: IndexMap<&str, Vec<(&str, &Node)>> = IndexMap::new();
    for (name, _, card) in cards.entries() {
        for (key, _, cell) in card.table(name)?.entries() {
            if ![COPIES, PILE].contains(&key) && !matches!(cell.value, Value::Flag(_)) {
                columns.entry(key).or_default().push((name, cell));
            }
        }
    }
    for (key, column) in columns {
        let cells: Vec<&Node> = column.iter().map(|(_, cell)| *cell).collect();
        let own: Vec<_> = entries_of(&declared.cards).filter(|(own, ..)| *own == key).collect();
        let may_be_flags = if own.is_empty() {
            cells.iter().any(|cell| cell.number().is_none())
        } else {
            own.iter().any(|(.., value)| matches!(value.value, Value::Flag(_)))
        };
        let Some(values) = flags::read_column(&cells).filter(|_| may_be_flags) else { continue };
        if key != HIDDEN {
            for ((name, cell), flag) in column.into_iter().zip(values) {
                tables.set(&[TABLE, name, key], cell.with_value(Value::Flag(flag)));
            }
        } else if declared.code.syntax().keys.contains(HIDDEN) {
            return Err(hidden_is_taken(&cells[0].at));
        }
    }
    Ok(())
}

/// Takes a column that the script reads, and that no card has filled in yet, for a flag that no card has.
fn read_blank_columns(declared: &Declaration, sheet: &mut Sheet, at: &Place) {
    let Some(cards) = sheet.tables.get(TABLE).and_then(|cards| cards.table(TABLE).ok()).cloned() else {
        return;
    };
    let Some(first_card) = cards.keys().next() else { return };
    for key in declared.schema.columns.iter().map(|column| column.key) {
        let is_read = declared.code.syntax().keys.contains(key) && ![COPIES, PILE, HIDDEN].contains(&key);
        let is_filled = entries_of(&cards).chain(entries_of(&declared.cards)).any(|(given, ..)| given == key);
        if is_read && !is_filled && sheet.entries.values().any(|row| row.has_column(key)) {
            sheet.tables.set(&[TABLE, first_card, key], Node { value: Value::Flag(false), at: at.clone() });
        }
    }
}

/// Gives the cells of declared fields their types: flags become true and false, and a text keeps its spelling
/// even if it looks like a number. A cell that doesn't fit its field is left for the catalogue to refuse.
fn read_declared_fields(fields: &DeclaredFields, sheet: &mut Sheet) {
    for (key, field) in fields {
        let cell_of =
            |name: &String| Some((name.clone(), sheet.tables.get_path(&[TABLE, name, key])?.clone()));
        let (names, cells): (Vec<String>, Vec<Node>) = sheet.entries.keys().filter_map(cell_of).unzip();
        let values: Vec<Value> = match field {
            Field::Number(_) => continue,
            Field::Flag(_) => {
                let column = flags::read_column(&cells.iter().collect::<Vec<_>>());
                column.into_iter().flatten().map(Value::Flag).collect()
            }
            Field::Text(_) | Field::Word(_) | Field::Effect(_) => {
                let typed = |name: &String| sheet.entries[name].text(key).ok().flatten().unwrap_or_default();
                names.iter().map(|name| Value::Text(typed(name).into())).collect()
            }
        };
        for ((name, cell), value) in names.iter().zip(cells).zip(values) {
            sheet.tables.set(&[TABLE, name, key], cell.with_value(value));
        }
    }
}

impl SheetSupport for Declaration {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn built_in_sheet(&self, name: &str) -> Option<String> {
        let has = |key: &&str| entries_of(&self.cards).any(|(own, ..)| own == *key) || *key == COPIES;
        let columns: Vec<&str> = self.schema.columns.iter().map(|column| column.key).filter(has).collect();
        let mut sheet = csv::Writer::from_writer(Vec::new());
        sheet.write_record(["name"].iter().chain(&columns)).ok()?;
        for (card, _, keys) in self.cards.entries() {
            let cell = |column: &&str| match keys.table(card).ok().and_then(|keys| keys.get(column)) {
                Some(value) => with_apostrophe(&value.label()),
                None => if *column == COPIES { "1" } else { "" }.to_owned(),
            };
            sheet.write_record([with_apostrophe(card)].into_iter().chain(columns.iter().map(cell))).ok()?;
        }
        String::from_utf8(sheet.into_inner().ok()?).ok().filter(|_| is_a_script(name))
    }

    fn read(&self, name: &str, bytes: &[u8], _: &Table) -> Result<Sheet> {
        let mut sheet = sheet::read(name, bytes, &self.schema, |_| Ok(()))?;
        if is_a_script(name) {
            // The rows made from the script's own cards are only for `tune` to write. A card named Total must
            // not be taken for a sum.
            sheet.tables.insert(TABLE, Node::new_table(self.cards.clone(), &Place::whole(name)));
            sheet.notes.clear();
        }
        match &self.fields {
            Some(_) if is_a_script(name) => return Ok(sheet),
            Some(fields) => read_declared_fields(fields, &mut sheet),
            None => {
                read_flags(self, &mut sheet.tables)?;
                read_blank_columns(self, &mut sheet, &Place::whole(name));
            }
        }
        let is_absent =
            |key: &&&str| **key != COPIES && sheet.entries.values().all(|row| !row.has_column(key));
        let absent: Vec<_> =
            self.schema.defaulted.iter().filter(is_absent).map(|key| format!("`{key}`")).collect();
        if !absent.is_empty() {
            let absent = listed(absent, "or", 8);
            let outcome = match self.fields {
                Some(_) => "every card has the default from the script's `fields`",
                None => "that is 0 or empty on every card",
            };
            sheet.notes.push(format!("{name} has no column {absent}, so {outcome}."));
        }
        Ok(sheet)
    }

    fn tunable_parameters(&self, card: &Table) -> Vec<TunableParameter> {
        let parameter = |key: &'static str| {
            let value = match (self.field(key), card.get(key).map(|cell| &cell.value)) {
                (None | Some(Field::Number(_)), Some(&Value::Integer(value))) => i32::try_from(value).ok()?,
                // A blank that stands for 0 is a stat that the card doesn't have.
                (Some(&Field::Number(default)), None) if default != 0 => default,
                _ => return None,
            };
            let widest = value.saturating_abs().saturating_mul(2).max(MIN_TUNING_RANGE);
            // A stat of 1,200 moves by hundreds.
            let step = [100, 10].into_iter().find(|step| value % step == 0 && widest >= 6 * step);
            let allowed = if value < 0 { -widest..=0 } else { 0..=widest };
            Some(TunableParameter { key, value, step: step.unwrap_or(1), allowed })
        };
        self.schema
            .columns
            .iter()
            .map(|column| column.key)
            .filter(|key| *key != COPIES)
            .filter_map(parameter)
            .collect()
    }

    fn changed_keys(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)> {
        let changed = self
            .tunable_parameters(card)
            .into_iter()
            .zip(values)
            .filter(|(parameter, value)| parameter.value != **value);
        changed.map(|(parameter, value)| (parameter.key, value.to_string())).collect()
    }
}
