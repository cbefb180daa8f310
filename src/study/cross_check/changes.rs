//! The scenario again, with one thing changed.

use indexmap::IndexSet;

use crate::error::Result;
use crate::input::{Node, Table, Value, parse_assignment};
use crate::scenario::{Outline, Scenario, game_of};
use crate::strategy::EXPERT;
use crate::study::Expertise;

const MISTAKES: [&str; 2] = ["0", "0.05"];

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Ruling,
    Strategy,
    Mistakes,
}

pub struct Variant {
    /// As `--set` takes it.
    pub change: String,
    pub kind: ChangeKind,
    pub scenario: Scenario,
    /// For each of its sweep points, those of the scenario as given that it stands in for.
    pub originals: Vec<Vec<usize>>,
}

pub struct Plan {
    pub tried: Vec<Variant>,
    /// What was left out or cut short, in whole sentences.
    pub caveats: Vec<String>,
}

pub fn variants(given: &Scenario, expertise: Expertise) -> Result<Plan> {
    let game = game_of(&given.keys)?;
    let in_force: IndexSet<_> = given.outline.points.iter().flat_map(|point| point.rules.clone()).collect();
    let rulings = game.other_rulings(&Vec::from_iter(in_force));
    let strategies =
        given.game.lists.iter().map(|(name, _)| *name).chain(expertise.is_wanted.then_some(EXPERT));
    let mut changes: Vec<(ChangeKind, String)> = Vec::new();
    changes.extend(rulings.iter().map(|(key, value)| (ChangeKind::Ruling, format!("rules.{key}={value}"))));
    changes.extend(strategies.map(|name| (ChangeKind::Strategy, format!("strategy={name}"))));
    changes.extend(MISTAKES.map(|share| (ChangeKind::Mistakes, format!("mistakes={share}"))));

    let (mut tried, mut caveats) = (Vec::new(), Vec::new());
    for (kind, change) in changes {
        let is_expert = change == format!("strategy={EXPERT}");
        match Variant::new(given, kind, &change, expertise.practice.filter(|_| is_expert)) {
            Err(error) => {
                let refusal = error.to_string();
                caveats.push(format!(
                    "{change} was not tried, as it gives this {}.",
                    refusal.lines().next().unwrap_or("error")
                ));
            }
            Ok(variant) if variant.is_nothing_new(&given.outline) => {}
            Ok(variant) => match is_expert.then(|| variant.objection(expertise)).flatten() {
                Some(objection) => caveats.push(format!("{change} was not tried: {objection}.")),
                None => tried.push(variant),
            },
        }
    }
    if caveats.is_empty() && tried.iter().all(|variant| variant.kind != ChangeKind::Strategy) {
        caveats.push("No other strategy was tried: the scenario names each side's own.".to_owned());
    }
    caveats.extend(expertise.caveat().filter(|_| tried.iter().any(|it| it.change.ends_with(EXPERT))));
    Ok(Plan { tried, caveats })
}

impl Variant {
    fn new(given: &Scenario, kind: ChangeKind, change: &str, practice: Option<u64>) -> Result<Self> {
        let practice = practice.map(|games| format!("params.practice={games}"));
        let scenario = given.varied(|document| {
            if kind == ChangeKind::Strategy {
                document.keys = without_params(&document.keys)?;
            }
            [change].into_iter().chain(practice.as_deref()).try_for_each(|assignment| {
                let (path, value) = parse_assignment("--set", assignment)?;
                document.set(&path, value)
            })
        })?;
        let key = change.split('=').next().unwrap_or(change);
        let points = 0..scenario.outline.points.len();
        let originals =
            points.map(|point| originals(&given.outline, &scenario.outline, point, key)).collect();
        Ok(Self { change: change.to_owned(), kind, scenario, originals })
    }

    fn objection(&self, expertise: Expertise) -> Option<String> {
        let matchups: Vec<_> = self.scenario.outline.matchups().map(|it| self.scenario.ready(it)).collect();
        expertise.objection(matchups.iter())
    }

    /// The scenario has these players already: in its sweep, or because each side names its own.
    fn is_nothing_new(&self, given: &Outline) -> bool {
        let is_played_already = |(point, originals): (usize, &Vec<usize>)| {
            originals.iter().any(|&it| players(given, it) == players(&self.scenario.outline, point))
        };
        self.kind != ChangeKind::Ruling && self.originals.iter().enumerate().all(is_played_already)
    }
}

fn players(outline: &Outline, point: usize) -> Vec<(&str, f64)> {
    let sides = outline.points[point].sides.iter();
    sides.map(|side| (outline.strategies[side.strategy].name.as_str(), side.mistakes)).collect()
}

/// The given points that agree with a changed one on every swept key but `key`; failing that, all of them.
fn originals(given: &Outline, changed: &Outline, point: usize, key: &str) -> Vec<usize> {
    let values = || changed.axes.iter().zip(&changed.points[point].values).filter(|(axis, _)| *axis != key);
    let agrees = |&original: &usize| {
        values().all(|value| given.axes.iter().zip(&given.points[original].values).any(|it| it == value))
    };
    let agreeing: Vec<usize> = (0..given.points.len()).filter(agrees).collect();
    if agreeing.is_empty() { (0..given.points.len()).collect() } else { agreeing }
}

/// The params of the usual strategy would mean nothing to another.
fn without_params(keys: &Node) -> Result<Node> {
    let given = keys.table("a scenario")?;
    let has_its_own = |side: &str| {
        given.at(&["sides", side, "strategy"]).or(given.at(&["sweep", "sides", side, "strategy"])).is_some()
    };
    let mut table = given.clone();
    for (path, _) in given.leaves() {
        let words: Vec<&str> = path.iter().flat_map(|key| key.split('.')).collect();
        match words.strip_prefix(&["sweep"]).unwrap_or(&words) {
            ["params", ..] => table.unset(&path),
            ["sides", side, "params", ..] if !has_its_own(side) => table.unset(&path),
            _ => {}
        }
    }
    // A side that had nothing but params went with them. The order of the sides decides the seats.
    if let Some(sides) = given.get("sides") {
        let mut kept = Table::default();
        for (name, at, side) in sides.table("sides")?.entries() {
            let bare = || side.with(Value::Table(Table::default()));
            kept.insert_at(name, at.clone(), table.at(&["sides", name]).cloned().unwrap_or_else(bare));
        }
        table.insert("sides", sides.with(Value::Table(kept)));
    }
    Ok(keys.with(Value::Table(table)))
}
