//! Builds a [`Scenario`] from its keys, once the game's type is known.
//!
//! For each sweep point, the [`Resolver`] reads the rules and cards, expands the sides, compiles their
//! strategies and plans the training of the learned ones. Each point gives a playable [`Lineup`] and an entry
//! in the [`RunSpec`].

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::lineup::learners::{PointSides, TrainingPlanner};
use super::lineup::{ReadySide, TypedLineup};
use super::sides::{self, Family, SideDraft};
use super::spec::{RunSpec, SideSpec, SweepPoint, describe_values};
use super::strategies::StrategyCache;
use super::sweep::Sweep;
use super::{Change, Library, Lineup, Scenario, Tuning, WITH, settings, tables};
use crate::error::{Error, ErrorKind, Errors, Result};
use crate::game::{Caution, GameConfig, SheetSupport};
use crate::input::{Fields, Node, Table, Value, limits, quoting_hint, text};
use crate::playing::Starter;
use crate::strategy::Player;
use crate::wording::{closest, counted, shortened, suggestion};

/// How many of the game's warnings are kept in full. The others are only counted.
const CAUTIONS_KEPT: usize = 2;

/// Checks a scenario's keys for `game`, and builds the lineup of every sweep point.
pub fn resolve<G: GameConfig>(game: &G, keys: Node, library: Library) -> Result<Scenario> {
    let base = settings::check_keys(&keys, game.card_tables())?;
    let mut spec = settings::read(game.description(), &base)?;
    let table = keys.table("a scenario")?;
    let sweep = Sweep::read(table, game.card_tables())?;
    spec.axes = sweep.axes();
    spec.game.player_counts = tables::player_counts(game, &keys);
    let mut resolver = Resolver {
        game,
        sweep: &sweep,
        seed: spec.seed,
        is_at_a_table: tables::is_at_a_table(game, &keys, &sweep)?,
        strategies: StrategyCache::new(game),
        planner: TrainingPlanner::new(game, &spec, library.learner_version.clone()),
        library,
        cards: None,
        matchup_count: 0,
        cautions: IndexMap::new(),
        first_two_sides: Vec::new(),
    };
    let mut lineups: Vec<Arc<dyn Lineup>> = Vec::new();
    for (values, table) in sweep.points(table) {
        let at_point = describe_values(&spec.axes, &values);
        let (point, lineup) = resolver
            .resolve_point(&keys.with_value(Value::Table(table)), values, lineups.len())
            .map_err(|error| {
                if at_point.is_empty() { error } else { error.note(format!("in the setting {at_point}")) }
            })?;
        spec.points.push(point);
        lineups.push(Arc::new(lineup));
    }

    tables::check_that_the_settings_are_alike(&spec, &keys)?;

    let Resolver { library, strategies, cards, cautions, first_two_sides, .. } = resolver;
    spec.strategies = strategies.specs.into_iter().collect();
    spec.compares_strategies = compares_strategies(&spec, &lineups);
    spec.caution_count = cautions.len();
    for (mut caution, points) in cautions.into_values().take(CAUTIONS_KEPT) {
        if points.len() < lineups.len() {
            caution.text = format!("At {}: {}", spec.describe_point(points[0]), caution.text);
        }
        spec.cautions.push(caution);
    }
    let tuning = Tuning::read(&base, &card_names(game, &cards.unwrap_or_default()))?;
    super::building::read_budget(table)?;
    let stored = library.stored();
    let inputs = keys.at.file().map(Path::to_owned).into_iter().chain(library.files_read).collect();
    let notes = keys
        .encoding_note()
        .into_iter()
        .chain(library.notes)
        .chain(sides::note_on_added_sides(table))
        .collect();
    Ok(Scenario {
        game: game.description().clone(),
        stored,
        plugins: library.plugins,
        notes,
        rows: library.rows,
        sheet_files: library.sheet_files,
        inputs,
        keys,
        spec,
        lineups,
        tuning,
        first_two_sides,
    })
}

/// Whether strategy is the only difference between the sides: their cards are identical, the first move
/// alternates, and not all of them play alike.
fn compares_strategies(spec: &RunSpec, lineups: &[Arc<dyn Lineup>]) -> bool {
    let play_alike =
        |[a, b]: &[SideSpec; 2]| (a.strategy, &a.params, a.mistakes) == (b.strategy, &b.params, b.mistakes);
    let has_twins = |(point, lineup): (&SweepPoint, &Arc<dyn Lineup>)| {
        (1..point.sides.len()).all(|side| lineup.identity(side) == lineup.identity(0))
    };
    spec.starter == Starter::Alternate
        && spec.points.iter().any(|point| !point.sides.array_windows().all(play_alike))
        && spec.points.iter().zip(lineups).all(has_twins)
}

/// The state that is carried from one sweep point to the next.
struct Resolver<'a, G: GameConfig> {
    game: &'a G,
    sweep: &'a Sweep,
    seed: u64,
    is_at_a_table: bool,
    library: Library,
    strategies: StrategyCache<G>,
    planner: TrainingPlanner<G>,
    /// The cards of the latest point, which are reused unless the sweep changes them.
    cards: Option<Arc<G::Cards>>,
    /// The number of matchups at the points resolved so far.
    matchup_count: u128,
    /// The game's warnings by their text, each with the indexes of the points at which it holds.
    cautions: IndexMap<String, (Caution, Vec<usize>)>,
    /// The first two sides of the first point.
    first_two_sides: Vec<SideDraft>,
}

/// Returns a lookup from a card table's name to the names of its cards.
fn card_names<G: GameConfig>(game: &G, cards: &Arc<G::Cards>) -> impl Fn(&str) -> Option<Vec<String>> {
    move |table| game.card_tables().contains(&table).then(|| G::card_names(cards, table))
}

impl<G: GameConfig> Resolver<'_, G> {
    /// Resolves the sweep point with index `number`. Its swept `values` have already been applied to `keys`.
    fn resolve_point(
        &mut self,
        keys: &Node,
        values: Vec<String>,
        number: usize,
    ) -> Result<(SweepPoint, TypedLineup<G>)> {
        let game = self.game;
        let scenario = settings::check_keys(keys, game.card_tables())?;
        let no_rules = keys.with_value(Value::Table(Table::default()));
        let rules = game.read_rules(scenario.get("rules").unwrap_or(&no_rules))?;
        let cards = match &self.cards {
            Some(cards) if !self.sweep.touches(&["cards"]) && !self.sweep.touches(game.card_tables()) => {
                cards.clone()
            }
            _ => Arc::new(read_cards(game, &scenario, &mut self.library)?),
        };
        self.cards = Some(cards.clone());
        if number == 0 || self.sweep.touches(&["strategies"]) {
            self.strategies.load_inline(&scenario)?;
        }

        let families =
            sides::families(&scenario, &game.description().side_keys, &card_names(game, &cards), self.seed)?;
        for note in families.iter().filter_map(Family::sampling_note) {
            self.library.add_note(note);
        }
        self.count_matchups(&scenario, &families, number)?;
        let mut drafts = sides::expand(&families, game.description().alternative_keys)?;
        if self.is_at_a_table {
            tables::merge_plain_sides(&scenario, &mut drafts);
        }
        add_edits(&scenario, &mut drafts)?;
        if number == 0 {
            self.first_two_sides = drafts.values().take(2).cloned().collect();
        }
        let mut ready_sides = Vec::new();
        let mut sides = Vec::new();
        let mut impossible = Vec::new();
        for (name, draft) in drafts {
            let in_side = format!("in the side `{name}`");
            match self
                .resolve_side(&scenario, name, &draft, &rules, &cards)
                .map_err(|error| error.note(in_side))
            {
                Ok((ready_side, side)) => {
                    ready_sides.push(Arc::new(ready_side));
                    sides.push(side);
                }
                Err(error) if draft.is_bought && error.kind() == ErrorKind::ImpossibleChange => {
                    impossible.push(error)
                }
                Err(error) => return Err(error),
            }
        }
        if sides.len() < 2 && !impossible.is_empty() {
            return Err(impossible.remove(0));
        } else if !impossible.is_empty() {
            self.library.add_note(format!(
                "We left out {} that the rules don't allow.",
                counted(impossible.len(), "build")
            ));
        }

        let in_play: Vec<&G::Side> = ready_sides.iter().map(|ready| &ready.side).collect();
        for note in G::notes_on_cards(&in_play) {
            self.library.add_note(note);
        }

        let table = self.is_at_a_table.then(|| G::table_under(&rules));
        let (against, par) = settings::read_roles(&scenario, &sides, table, (&self.sweep.axes(), &values))?;
        let given = scenario.get("rules").unwrap_or(&no_rules).table("rules")?;
        let in_force = [game.rules_in_force(&rules, given), G::house_rules(&cards)].concat();
        let point = SweepPoint { values, rules: in_force, sides, against, par, table };
        let rules = Arc::new(rules);
        let point_sides = PointSides { point: &point, rules: &rules, sides: &ready_sides };
        let learners = self.planner.assign(&point_sides);
        let inherited = self.library.brief_expert.clone().and_then(|learner| learner.downcast().ok());
        let lineup = TypedLineup {
            brief_expert: match inherited {
                Some(learner) => Some(learner),
                None => self.planner.brief_expert(&point_sides)?,
            },
            game: game.clone(),
            rules,
            table,
            ready_sides,
            learners: Arc::new(learners.map_err(|error| error.at(scenario.at))?),
        };
        self.collect_cautions(&point, &lineup, number);
        Ok((point, lineup))
    }

    /// Adds this point's matchups to the count, and checks the limit. Where every point has the same sides,
    /// the first point already gives the total, so too large a sweep fails at once.
    fn count_matchups(&mut self, scenario: &Fields, families: &[Family], number: usize) -> Result<()> {
        let here = sides::count_matchups(scenario, families, self.is_at_a_table)?;
        self.matchup_count += here;
        let to_come = if self.sweep.may_change_the_sides() {
            0
        } else {
            here * (self.sweep.count() - 1 - number as u128)
        };
        limits::check(self.matchup_count + to_come, limits::MATCHUPS, "matchups").map_err(|error| {
            error.at(scenario.at).help("sweep fewer values, use fewer sides, or set `against`")
        })
    }

    /// Reads one side, applies its changes and compiles its strategy. The side's own `strategy`, `params` and
    /// `mistakes` override the scenario's.
    fn resolve_side(
        &mut self,
        scenario: &Fields,
        name: String,
        draft: &SideDraft,
        rules: &G::Rules,
        cards: &G::Cards,
    ) -> Result<(ReadySide<G>, SideSpec)> {
        let keys = Node::new_table(draft.keys.clone(), &draft.at);
        let fields = Fields::new(
            &keys,
            "a side",
            &[&self.game.description().side_keys[..], &sides::SHARED_KEYS].concat(),
        )?;
        let mut side = self.game.read_side(&fields, rules, cards)?;
        G::name_side(&mut side, &name);
        for change in &draft.changes {
            Change::read(self.game, change.text("change")?)
                .and_then(|read| read.apply(&mut side))
                .map_err(|error: Error| error.at(&change.at))?;
        }

        let default = self.game.description().conventions.default_strategy;
        let default = Node::new_text(default, &draft.at);
        let scenario_strategy = scenario.get("strategy").unwrap_or(&default);
        let strategy = fields.get("strategy").unwrap_or(scenario_strategy);
        let mut params = Table::default();
        let scenario_params =
            scenario.get("params").filter(|_| strategy.label() == scenario_strategy.label());
        for given in [scenario_params, fields.get("params")].into_iter().flatten() {
            params.overlay(given.table("params")?);
        }
        let params = (!params.is_empty()).then(|| Node::new_table(params, &draft.at));
        let (compiled, strategy) = self.strategies.find(strategy, params.as_ref(), &mut self.library)?;
        let scenario_mistakes = scenario.optional("mistakes", Node::fraction)?;
        let mistakes = fields.optional("mistakes", Node::fraction)?.or(scenario_mistakes).unwrap_or(0.0);

        let spec = SideSpec {
            name: name.clone(),
            cards: shortened(&G::describe_side(&side), 1_000),
            strategy,
            params: params.as_ref().map(Node::to_toml).unwrap_or_default(),
            mistakes,
            each: draft.substitution.0.iter().map(|(name, value)| (name.clone(), value.label())).collect(),
        };
        Ok((
            ReadySide { name, side, player: Player { strategy: compiled, random_move_rate: mistakes } },
            spec,
        ))
    }

    /// Records the game's warnings about each matchup of this point, in both seatings.
    fn collect_cautions(&mut self, point: &SweepPoint, lineup: &TypedLineup<G>, number: usize) {
        for pair in point.pairs().flat_map(|[a, b]| [[a, b], [b, a]]) {
            if let Some(caution) = lineup.caution(pair) {
                let (_, points) = self.cautions.entry(caution.text.clone()).or_insert((caution, Vec::new()));
                if points.last() != Some(&number) {
                    points.push(number);
                }
            }
        }
    }
}

/// The game's reader of card sheets. Returns an error if the game has none.
pub fn sheets_of(game: &impl GameConfig) -> Result<&dyn SheetSupport> {
    game.sheets().ok_or_else(|| game.description().unsupported("card sheets").help("remove `cards`"))
}

/// Reads the cards of the sheets under `cards` and `with`. Card keys in the scenario itself override the
/// sheets.
pub fn read_cards<G: GameConfig>(game: &G, scenario: &Fields, library: &mut Library) -> Result<G::Cards> {
    let mut tables = Table::default();
    let mut sheet_of: IndexMap<String, &Node> = IndexMap::new();
    let mut errors = Errors::default();
    let mut inline_cards = Table::default();
    for table in game.card_tables() {
        if let Some(cards) = scenario.get(table) {
            inline_cards.set(&[table], cards.clone());
        }
    }
    let all_named = || ["cards", WITH].into_iter().flat_map(|key| scenario.get(key)).flat_map(Node::items);
    // How a sheet is read may depend on the other cards: a new card may name a tag of the old ones.
    let mut other_cards = inline_cards.clone();
    if let Some(sheets) = game.sheets().filter(|_| scenario.get(WITH).is_some()) {
        other_cards.overlay(&library.preview_cards(sheets, all_named(), &inline_cards));
    }
    for named in all_named() {
        let sheets = sheets_of(game).map_err(|error| error.at(&named.at))?;
        let Some(sheet) = errors.keep(library.sheet(sheets, named, &other_cards)) else { continue };
        let sheet = sheet.table("cards")?;
        for (table, _, cards) in sheet.entries() {
            for (name, _, card) in cards.table(table)?.entries() {
                if let Some(first) = sheet_of.insert(text::normalize_name(name).into(), named) {
                    let cause = format!("two cards are named `{name}`; the first is in {}", first.label());
                    errors.push(card.at.error(cause).help("rename one, or list only one of the sheets"));
                }
            }
        }
        tables.overlay(sheet);
    }
    errors.into_result()?;
    tables.overlay(&inline_cards);
    game.read_cards(&tables).map_err(|error| misspelt_card_error(game, &tables).unwrap_or(error))
}

/// A better error for a misspelt card name, if that is why the cards failed to read. Setting one key of a
/// misspelt card creates a new card, and the ordinary error would ask for that card's other keys.
fn misspelt_card_error(game: &impl GameConfig, tables: &Table) -> Option<Error> {
    // A house rule may well have only one key.
    let sheet_tables = game.sheets()?.schema().tables;
    tables.entries().filter(|(table, ..)| sheet_tables.contains(table)).find_map(|(table, _, cards)| {
        let cards = cards.table(table).ok()?;
        let (name, at, _) = cards.entries().last()?;
        let near = || closest(name, cards.keys().filter(|other| *other != name));
        let remedy = quoting_hint(table, name, cards.keys())
            .or_else(|| Some(format!("did you mean `{}`?", near()?)))?;
        let mut without = tables.clone();
        without.unset(&[table.to_owned(), name.to_owned()]);
        let has_one_key = cards.get(name)?.table(name).ok()?.keys().count() == 1;
        (has_one_key && game.read_cards(&without).is_ok())
            .then(|| at.error(format!("there is no card `{name}` to change")).help(remedy))
    })
}

/// Adds the changes under `[edits]`. Each applies to one side, by its expanded name, and is not inherited
/// through `like`.
fn add_edits(scenario: &Fields, drafts: &mut IndexMap<String, SideDraft>) -> Result<()> {
    for (name, at, change) in scenario.optional("edits", Node::table)?.into_iter().flat_map(Table::entries) {
        let Some(side) = sides::position(drafts, name) else {
            let known = || drafts.keys().map(String::as_str);
            let remedy = quoting_hint("edits", name, known()).unwrap_or_else(|| suggestion(name, known()));
            return Err(at.error(format!("[edits] names `{name}`, which is not a side")).help(remedy));
        };
        drafts[side].changes.extend_from_slice(change.items());
    }
    Ok(())
}
