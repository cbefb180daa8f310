//! The cards of a sheet, with the numbers on them that `tune` may change.
//!
//! The search handles a card only as a [`CardVersion`], which is a list of numbers. This module turns
//! versions back into a scenario to play, a list of edits to report, and a copy of the user's sheet.

use indexmap::{IndexMap, IndexSet};

use super::card_text;
use crate::error::Result;
use crate::game::SheetSupport;
use crate::game::set::TunableParameter;
use crate::input::sheet::{self, Changes};
use crate::input::{Node, Table, Value, text};
use crate::scenario::{GameKind, Scenario, WITH, game_of};
use crate::wording::suggestion;

/// A value for each of a card's tunable parameters.
pub type CardVersion = Vec<i32>;

/// One way in which a card can change: one of its parameters, going up or down.
#[derive(Clone, Copy)]
pub struct Direction {
    /// The parameter's position in a [`CardVersion`].
    pub parameter: usize,
    /// 1 for up, and -1 for down.
    sign: i32,
}

/// One row of the sheet, with the parameters that may change.
pub struct TunableCard {
    pub name: String,
    /// The scenario key that holds cards of this type, such as `combatants`.
    table: String,
    /// The card's keys as written.
    keys: Table,
    /// A parameter that may not change allows only its own value.
    parameters: Vec<TunableParameter>,
    /// Whether `tune.lock`, or the scenario's own keys for the card, hold a number that could otherwise
    /// change.
    pub is_locked: bool,
}

/// One key of one card that changed.
pub struct CardEdit {
    pub card: String,
    pub key: &'static str,
    pub before: String,
    pub after: String,
    /// The size of the edit, in steps of the parameters that changed.
    pub points: u32,
}

/// All the cards that a search may edit, with the scenario that they are played in.
pub struct TunableCards<'a> {
    pub scenario: &'a Scenario,
    pub game: Box<dyn GameKind>,
    /// The sheet's file as it was read.
    pub bytes: &'a [u8],
    /// The cards of the sheet. With an expansion, these are only the new cards.
    pub all: Vec<TunableCard>,
}

impl TunableCard {
    /// The version that is in the user's sheet.
    pub fn as_written(&self) -> CardVersion {
        self.parameters.iter().map(|parameter| parameter.value).collect()
    }

    /// The points of edits between the card as written and a version. One point is one step of one parameter.
    pub fn points(&self, version: &CardVersion) -> u32 {
        self.points_where(version, |_| true)
    }

    fn points_where(&self, version: &CardVersion, counts: impl Fn(&TunableParameter) -> bool) -> u32 {
        let counted = self.parameters.iter().zip(version).filter(|(parameter, _)| counts(parameter));
        counted.map(|(parameter, value)| value.abs_diff(parameter.value) / parameter.step as u32).sum()
    }

    /// Whether any of the card's numbers may change.
    pub fn is_editable(&self) -> bool {
        !self.editable_keys().is_empty()
    }

    /// The keys that hold a number which may change.
    pub fn editable_keys(&self) -> IndexSet<&'static str> {
        let version = self.as_written();
        let open = self.directions().filter(|&direction| self.room(&version, direction) > 0);
        open.map(|direction| self.parameters[direction.parameter].key).collect()
    }

    /// Whether every value of a version is in its parameter's range.
    pub fn allows(&self, version: &CardVersion) -> bool {
        self.parameters.iter().zip(version).all(|(parameter, value)| parameter.allowed.contains(value))
    }

    /// Each parameter, downward and upward.
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        (0..self.parameters.len()).flat_map(|parameter| [-1, 1].map(|sign| Direction { parameter, sign }))
    }

    /// How many steps a version may take in a direction.
    pub fn room(&self, version: &CardVersion, Direction { parameter, sign }: Direction) -> i32 {
        let (TunableParameter { allowed, step, .. }, value) =
            (&self.parameters[parameter], version[parameter]);
        let first_step = value.saturating_add(sign * step);
        let end = if sign > 0 { allowed.end() } else { allowed.start() };
        if allowed.contains(&first_step) { (end - value).abs() / step } else { 0 }
    }

    /// A version after this many steps in a direction.
    pub fn stepped(&self, version: &CardVersion, direction: Direction, steps: i32) -> CardVersion {
        let mut stepped = version.clone();
        stepped[direction.parameter] += direction.sign * steps * self.parameters[direction.parameter].step;
        stepped
    }

    /// The versions with one parameter a step nearer to its written value, or back at that value.
    pub fn smaller_edits(&self, version: &CardVersion) -> Vec<CardVersion> {
        let mut smaller = Vec::new();
        for (position, parameter) in self.parameters.iter().enumerate() {
            let step_back =
                version[position] + parameter.step * (parameter.value - version[position]).signum();
            for value in [step_back, parameter.value].into_iter().filter(|value| *value != version[position])
            {
                let mut other = version.clone();
                other[position] = value;
                smaller.push(other);
            }
        }
        smaller
    }

    /// Fixes the chosen parameters at their written values. Returns whether there were any.
    fn freeze(&mut self, is_held: impl Fn(&TunableParameter) -> bool) -> bool {
        let mut has_held_any = false;
        for parameter in self.parameters.iter_mut().filter(|parameter| is_held(parameter)) {
            parameter.allowed = parameter.value..=parameter.value;
            has_held_any = true;
        }
        has_held_any
    }
}

impl<'a> TunableCards<'a> {
    /// Reads the scenario's one sheet, or its expansion if it has one, and applies `tune.lock`.
    pub fn new(scenario: &'a Scenario) -> Result<Self> {
        let game = game_of(&scenario.keys)?;
        let at = &scenario.keys.at;
        let new_sheets = scenario.new_sheets();
        let stored = &scenario.stored.sheets;
        let (key, names) = if new_sheets.is_empty() {
            ("cards", stored.keys().cloned().collect())
        } else {
            (WITH, new_sheets)
        };
        let only = names.first().filter(|_| names.len() == 1).and_then(|name| stored.get_full(name));
        let Some((position, _, sheet)) = only else {
            return Err(at
                .error(format!("`tune` balances one sheet, and `{key}` names {}", names.len()))
                .help("put the cards in one sheet, or name a side with --set tune.side=NAME"));
        };
        let sheets = game.card_sheets()?;
        let mut all = Vec::new();
        for (table, _, cards) in Node::from_json(sheet, at).table("cards")?.entries() {
            for (name, _, keys) in cards.table(table)?.entries() {
                let keys = keys.table(name)?.clone();
                let (name, table) = (name.to_owned(), table.to_owned());
                let mut card = TunableCard {
                    parameters: sheets.tunable_parameters(&keys),
                    name,
                    table,
                    keys: keys.clone(),
                    is_locked: false,
                };
                // A key that the sheet has no column for could not be written back.
                let row = scenario.rows.get(&card.name);
                card.freeze(|parameter| {
                    row.is_none_or(|row| sheets.cell(row, &keys, parameter.key).is_none())
                });
                // What the scenario says of a card would hide a change in the sheet.
                let own = scenario.keys.table("a scenario")?;
                let (table, name) = (card.table.clone(), card.name.clone());
                card.is_locked =
                    card.freeze(|parameter| own.get_path(&[&table, &name, parameter.key]).is_some());
                all.push(card);
            }
        }
        for lock in scenario.tuning.lock.iter().flat_map(Node::items) {
            apply_lock(&mut all, lock)?;
        }
        Ok(Self { scenario, game, bytes: &scenario.sheet_files[position].1, all })
    }

    fn sheets(&self) -> &dyn SheetSupport {
        self.game.card_sheets().expect("these cards were read from a sheet")
    }

    /// The position in `all` of the card with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|card| card.name == name)
    }

    pub fn as_written(&self) -> Vec<CardVersion> {
        self.all.iter().map(TunableCard::as_written).collect()
    }

    /// The points of edits of all the cards together.
    pub fn points(&self, versions: &[CardVersion]) -> u32 {
        self.all.iter().zip(versions).map(|(card, version)| card.points(version)).sum()
    }

    /// The positions of the cards that differ from how they were written.
    pub fn edited(&self, versions: &[CardVersion]) -> Vec<usize> {
        (0..self.all.len()).filter(|&card| self.all[card].points(&versions[card]) > 0).collect()
    }

    fn changed<'v>(
        &self,
        versions: &'v [CardVersion],
    ) -> impl Iterator<Item = (&TunableCard, &'v CardVersion)> {
        self.all.iter().zip(versions).filter(|(card, version)| card.points(version) > 0)
    }

    /// The scenario with these versions of the cards, and with this seed.
    pub fn scenario_with(&self, versions: &[CardVersion], seed: u64) -> Result<Scenario> {
        let text = |text: &str| Node::new_text(text, &self.scenario.keys.at);
        self.scenario.varied(|document| {
            for (card, version) in self.changed(versions) {
                for (key, value) in self.sheets().changed_keys(&card.keys, version) {
                    document.set(&[card.table.clone(), card.name.clone(), key.into()], text(&value))?;
                }
            }
            document.set(&["seed".into()], text(&seed.to_string()))
        })
    }

    /// Each key that differs between the sheet as written and these versions.
    pub fn edits(&self, versions: &[CardVersion]) -> Vec<CardEdit> {
        let mut edits = Vec::new();
        for (card, version) in self.changed(versions) {
            // A key that is blank in the sheet is shown by its value.
            let before: IndexMap<_, _> = self
                .sheets()
                .changed_keys(&self.keys_of(card, version), &card.as_written())
                .into_iter()
                .collect();
            for (key, after) in self.sheets().changed_keys(&card.keys, version) {
                let before =
                    card.keys.get(key).map(Node::label).or(before.get(key).cloned()).unwrap_or_default();
                let points = card.points_where(version, |parameter| parameter.key == key);
                edits.push(CardEdit { card: card.name.clone(), key, before, after, points });
            }
        }
        edits
    }

    /// The edited cards whose own text has the old value of a number that changed, each with that text.
    pub fn outdated_texts(&self, versions: &[CardVersion]) -> IndexMap<String, String> {
        let outdated = self.changed(versions).filter_map(|(card, version)| {
            let text = self.scenario.rows[&card.name].rules_text()?;
            let mut values = card.as_written().into_iter().zip(version);
            let is_outdated = values.any(|(old, &new)| old != new && card_text::mentions(&text, old));
            is_outdated.then(|| (card.name.clone(), text))
        });
        outdated.collect()
    }

    /// A card's keys with the values of a version.
    fn keys_of(&self, card: &TunableCard, version: &CardVersion) -> Table {
        let mut keys = card.keys.clone();
        for (key, value) in self.sheets().changed_keys(&card.keys, version) {
            keys.insert(key, Node::new_text(&value, &self.scenario.keys.at));
        }
        keys
    }

    /// The rows of the user's sheet that are in play, as CSV text. Only the cells that these versions edit
    /// are changed.
    pub fn sheet_with(&self, versions: &[CardVersion]) -> Result<String> {
        let rows = &self.scenario.rows;
        let mut changes = Changes::default();
        for (card, version) in self.changed(versions) {
            let row = &rows[&card.name];
            let keys = self.keys_of(card, version);
            for (key, _) in self.sheets().changed_keys(&card.keys, version) {
                if let Some((column, text)) = self.sheets().cell(row, &keys, key) {
                    changes.set(row, column, text);
                }
            }
        }
        let own = self.scenario.keys.table("a scenario")?;
        let sides = &self.scenario.spec.points[0].sides;
        let in_play = self.all.iter().filter(|card| {
            let is_named = own.get_path(&[&card.table, &card.name]).is_some()
                || sides.iter().any(|it| it.name == card.name);
            let hidden = card.keys.get(sheet::HIDDEN).map(|flag| &flag.value);
            !matches!(hidden, Some(Value::Flag(true))) || is_named
        });
        let in_play: IndexSet<&String> = in_play.map(|card| &card.name).collect();
        let rows: Vec<_> =
            rows.iter().filter(|(name, _)| in_play.contains(name)).map(|(_, row)| row).collect();
        sheet::rewritten(self.bytes, self.sheets().schema(), &rows, &changes)
    }
}

/// Applies one entry of `tune.lock`, which is a card's name, a key, or a card's name followed by a key.
fn apply_lock(cards: &mut [TunableCard], lock: &Node) -> Result<()> {
    let typed = lock.name("lock")?;
    let keys: IndexSet<&str> =
        cards.iter().flat_map(|card| &card.parameters).map(|parameter| parameter.key).collect();
    let key_named = |word: &str| keys.get(&*text::normalize_keyword(word)).copied();
    let card_named = |name: &str| cards.iter().position(|card| text::same_name(&card.name, name.trim()));
    let both = typed.trim().rsplit_once(' ').and_then(|(name, key)| card_named(name).zip(key_named(key)));
    let (card, key) = match (card_named(&typed), key_named(&typed), both) {
        (Some(card), ..) => (Some(card), None),
        (_, Some(key), _) => (None, Some(key)),
        (.., Some((card, key))) => (Some(card), Some(key)),
        _ => {
            let known = cards.iter().map(|card| card.name.as_str()).chain(keys.iter().copied());
            let cause = format!("`{typed}` is neither a card nor a key that could change");
            return Err(lock.at.error(cause).help(suggestion(&typed, known)));
        }
    };
    for (_, locked) in
        cards.iter_mut().enumerate().filter(|(position, _)| card.is_none_or(|card| card == *position))
    {
        locked.is_locked |= locked.freeze(|parameter| key.is_none_or(|key| key == parameter.key));
    }
    Ok(())
}
