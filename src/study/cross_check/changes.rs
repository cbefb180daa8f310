//! Builds the variants that `cross-check` plays: the scenario with one ruling, strategy or rate of random
//! moves changed.
//!
//! A change is applied as `--set` would apply it. One that can't be tried is reported as a caveat, and one
//! that the scenario already covers is dropped.

use indexmap::IndexSet;

use crate::error::Result;
use crate::input::{Node, Table, Value, parse_assignment};
use crate::scenario::{RunSpec, Scenario, game_of};
use crate::strategy::EXPERT;
use crate::study::ExpertOptions;

/// The values to try for `mistakes`, which is the share of moves that are made at random.
const RANDOM_MOVE_RATES: [&str; 2] = ["0", "0.05"];

/// What a variant changes.
#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    /// A key under `[rules]` on which the game's rules are open to interpretation.
    Ruling,
    Strategy,
    /// The share of moves that are made at random.
    Mistakes,
}

/// The scenario with one change.
pub struct Variant {
    /// The change, as `--set` takes it.
    pub change: String,
    pub kind: ChangeKind,
    pub scenario: Scenario,
    /// For each of the variant's sweep points, the points of the given scenario that it is compared with.
    pub original_points: Vec<Vec<usize>>,
}

/// The variants that a cross-check will play.
pub struct Plan {
    pub variants: Vec<Variant>,
    /// Sentences that say what was left out or cut short.
    pub caveats: Vec<String>,
}

/// Makes a variant for each other ruling, each built-in strategy and each rate of random moves.
pub fn variants(given: &Scenario, expertise: ExpertOptions) -> Result<Plan> {
    let game = game_of(&given.keys)?;
    let in_force: IndexSet<_> = given.spec.points.iter().flat_map(|point| point.rules.clone()).collect();
    let rulings = game.alternative_rulings(&Vec::from_iter(in_force));
    let strategies =
        given.game.priority_lists.iter().map(|(name, _)| *name).chain(expertise.is_wanted.then_some(EXPERT));
    let mut changes: Vec<(ChangeKind, String)> = Vec::new();
    changes.extend(rulings.iter().map(|(key, value)| (ChangeKind::Ruling, format!("rules.{key}={value}"))));
    changes.extend(strategies.map(|name| (ChangeKind::Strategy, format!("strategy={name}"))));
    changes.extend(RANDOM_MOVE_RATES.map(|share| (ChangeKind::Mistakes, format!("mistakes={share}"))));

    let mut variants = Vec::new();
    let mut caveats = Vec::new();
    for (kind, change) in changes {
        let is_expert = change == format!("strategy={EXPERT}");
        match Variant::new(given, kind, &change, expertise.training_games.filter(|_| is_expert)) {
            Err(error) => {
                let refusal = error.to_string();
                caveats.push(format!(
                    "{change} was not tried, because it gives this {}.",
                    refusal.lines().next().unwrap_or("error")
                ));
            }
            Ok(variant) if variant.is_already_covered(&given.spec) => {}
            Ok(variant) if is_expert && let Some(objection) = variant.objection(expertise) => {
                caveats.push(format!("{change} was not tried: {objection}."));
            }
            Ok(variant) => variants.push(variant),
        }
    }
    if caveats.is_empty() && variants.iter().all(|variant| variant.kind != ChangeKind::Strategy) {
        caveats.push("No other strategy was tried: the scenario names each side's own.".to_owned());
    }
    if variants.iter().any(|variant| variant.change.ends_with(EXPERT)) {
        caveats.extend(expertise.caveat());
    }
    Ok(Plan { variants, caveats })
}

impl Variant {
    /// Applies `change` to the given scenario. `practice` sets the expert's number of training games.
    fn new(given: &Scenario, kind: ChangeKind, change: &str, practice: Option<u64>) -> Result<Self> {
        let practice = practice.map(|games| format!("params.practice={games}"));
        let scenario = given.varied(|document| {
            if kind == ChangeKind::Strategy {
                document.keys = without_params(&document.keys)?;
            }
            for assignment in [change].into_iter().chain(practice.as_deref()) {
                let (path, value) = parse_assignment("--set", assignment)?;
                document.set(&path, value)?;
            }
            Ok(())
        })?;
        let key = change.split('=').next().unwrap_or(change);
        let points = 0..scenario.spec.points.len();
        let originals =
            points.map(|point| original_points(&given.spec, &scenario.spec, point, key)).collect();
        Ok(Self { change: change.to_owned(), kind, scenario, original_points: originals })
    }

    /// The reason not to train experts for this variant, if that would take too long.
    fn objection(&self, expertise: ExpertOptions) -> Option<String> {
        let matchups: Vec<_> =
            self.scenario.spec.matchups().map(|matchup| self.scenario.ready_matchup(matchup)).collect();
        expertise.reason_to_skip(matchups.iter())
    }

    /// Whether the given scenario has these strategies and rates of random moves already, either in its sweep
    /// or because each side names its own.
    fn is_already_covered(&self, given: &RunSpec) -> bool {
        let is_played_already = |(point, originals): (usize, &Vec<usize>)| {
            originals
                .iter()
                .any(|&original| strategies_at(given, original) == strategies_at(&self.scenario.spec, point))
        };
        self.kind != ChangeKind::Ruling && self.original_points.iter().enumerate().all(is_played_already)
    }
}

/// The strategy's name and the share of random moves of each side at a sweep point.
fn strategies_at(spec: &RunSpec, point: usize) -> Vec<(&str, f64)> {
    let sides = spec.points[point].sides.iter();
    sides.map(|side| (spec.strategies[side.strategy].name.as_str(), side.mistakes)).collect()
}

/// The given sweep points that agree with the changed `point` on every swept key except `key`. If none does,
/// returns all of them.
fn original_points(given: &RunSpec, changed: &RunSpec, point: usize, key: &str) -> Vec<usize> {
    let values = || changed.axes.iter().zip(&changed.points[point].values).filter(|(axis, _)| *axis != key);
    let agrees = |&original: &usize| {
        values().all(|value| {
            given.axes.iter().zip(&given.points[original].values).any(|given_value| given_value == value)
        })
    };
    let agreeing: Vec<usize> = (0..given.points.len()).filter(agrees).collect();
    if agreeing.is_empty() { (0..given.points.len()).collect() } else { agreeing }
}

/// The scenario's keys without the `params` of its usual strategy, which would mean nothing to another. A
/// side that names its own strategy keeps its `params`.
fn without_params(keys: &Node) -> Result<Node> {
    let given = keys.table("a scenario")?;
    let has_its_own = |side: &str| {
        given
            .get_path(&["sides", side, "strategy"])
            .or(given.get_path(&["sweep", "sides", side, "strategy"]))
            .is_some()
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
    // A side whose only keys were `params` has been removed with them. Put it back in its place, because the
    // order of the sides decides the seats.
    if let Some(sides) = given.get("sides") {
        let mut kept = Table::default();
        for (name, at, side) in sides.table("sides")?.entries() {
            let bare = || side.with_value(Value::Table(Table::default()));
            kept.insert_at(name, at.clone(), table.get_path(&["sides", name]).cloned().unwrap_or_else(bare));
        }
        table.insert("sides", sides.with_value(Value::Table(kept)));
    }
    Ok(keys.with_value(Value::Table(table)))
}
