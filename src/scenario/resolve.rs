//! Reads a scenario for one game, sweep point by sweep point.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::lineup::learners::{Courses, PointSides};
use super::lineup::{ReadySide, TypedLineup};
use super::outline::{Outline, Point, SideOutline, describe_values};
use super::sides::{self, Draft, Family};
use super::strategies::Strategies;
use super::sweep::Sweep;
use super::{Change, Library, Lineup, Scenario, Tuning, WITH, settings};
use crate::error::{Error, ErrorKind, Errors, Result};
use crate::game::{Caution, Design, Sheets};
use crate::input::{Fields, Node, Table, Value, limits, quoting_hint, text};
use crate::playing::Starter;
use crate::strategy::{EXPERT, Player};
use crate::wording::{closest, counted, shortened, suggestion};

const CAUTIONS_KEPT: usize = 2;

pub fn resolve<G: Design>(game: G, keys: Node, library: Library) -> Result<Scenario> {
    let base = settings::check_keys(&keys, game.card_tables())?;
    let mut outline = settings::read(game.description(), &base)?;
    let table = keys.table("a scenario")?;
    let sweep = Sweep::read(table, game.card_tables())?;
    outline.axes = sweep.axes();
    let mut resolver = Resolver {
        game,
        sweep: &sweep,
        seed: outline.seed,
        strategies: Strategies::new(game),
        courses: Courses::new(game, &outline, library.edition.clone()),
        library,
        cards: None,
        matchups: 0,
        cautions: IndexMap::new(),
    };
    let mut lineups: Vec<Arc<dyn Lineup>> = Vec::new();
    for (values, table) in sweep.points(table) {
        let at_point = describe_values(&outline.axes, &values);
        let (point, lineup) =
            resolver.point(&keys.with(Value::Table(table)), values, lineups.len()).map_err(|error| {
                if at_point.is_empty() { error } else { error.note(format!("at the sweep point {at_point}")) }
            })?;
        outline.points.push(point);
        lineups.push(Arc::new(lineup));
    }

    let Resolver { library, strategies, cards, cautions, .. } = resolver;
    outline.strategies = strategies.outlines.into_iter().collect();
    outline.compares_strategies = compares_strategies(&outline, &lineups);
    outline.caution_count = cautions.len();
    for (mut caution, points) in cautions.into_values().take(CAUTIONS_KEPT) {
        if points.len() < lineups.len() {
            caution.text = format!("At {}: {}", outline.describe_point(points[0]), caution.text);
        }
        outline.cautions.push(caution);
    }
    let tuning = Tuning::read(&base, &card_names(game, &cards.unwrap_or_default()))?;
    super::building::read_budget(table)?;
    let stored = library.stored();
    let inputs = keys.at.file().map(Path::to_owned).into_iter().chain(library.files_read).collect();
    let notes =
        keys.encoding_note().into_iter().chain(library.notes).chain(sides::note_on_added(table)).collect();
    Ok(Scenario {
        game: game.description(),
        stored,
        plugins: library.plugins,
        notes,
        rows: library.rows,
        sheet_files: library.sheet_files,
        inputs,
        keys,
        outline,
        lineups,
        tuning,
    })
}

fn compares_strategies(outline: &Outline, lineups: &[Arc<dyn Lineup>]) -> bool {
    let play_alike = |[a, b]: &[SideOutline; 2]| {
        (a.strategy, &a.params, a.mistakes) == (b.strategy, &b.params, b.mistakes)
    };
    let has_twins = |(point, lineup): (&Point, &Arc<dyn Lineup>)| {
        (1..point.sides.len()).all(|side| lineup.identity(side) == lineup.identity(0))
    };
    outline.starter == Starter::Alternate
        && outline.points.iter().any(|point| !point.sides.array_windows().all(play_alike))
        && outline.points.iter().zip(lineups).all(has_twins)
}

struct Resolver<'a, G: Design> {
    game: G,
    sweep: &'a Sweep,
    seed: u64,
    library: Library,
    strategies: Strategies<G>,
    courses: Courses<G>,
    cards: Option<Arc<G::Cards>>,
    matchups: u128,
    /// By their text, each with the points at which it holds.
    cautions: IndexMap<String, (Caution, Vec<usize>)>,
}

fn card_names<G: Design>(game: G, cards: &Arc<G::Cards>) -> impl Fn(&str) -> Option<Vec<String>> {
    move |table| game.card_tables().contains(&table).then(|| G::card_names(cards, table))
}

impl<G: Design> Resolver<'_, G> {
    fn point(&mut self, keys: &Node, values: Vec<String>, number: usize) -> Result<(Point, TypedLineup<G>)> {
        let game = self.game;
        let scenario = settings::check_keys(keys, game.card_tables())?;
        let no_rules = keys.with(Value::Table(Table::default()));
        let rules = game.read_rules(scenario.get("rules").unwrap_or(&no_rules))?;
        let cards = match &self.cards {
            Some(cards) if !self.sweep.touches(&["cards"]) && !self.sweep.touches(game.card_tables()) => {
                cards.clone()
            }
            _ => Arc::new(read_cards(game, &scenario, &mut self.library)?),
        };
        self.cards = Some(cards.clone());
        if number == 0 || self.sweep.touches(&["strategies"]) {
            self.strategies.write_in_place(&scenario)?;
        }

        let families =
            sides::families(&scenario, game.description().side_keys, &card_names(game, &cards), self.seed)?;
        families.iter().filter_map(Family::note_on_a_sample).for_each(|note| self.library.note(note));
        self.count_matchups(&scenario, &families, number)?;
        let mut drafts = sides::spell_out(&families, game.description().rival_keys)?;
        add_edits(&scenario, &mut drafts)?;
        let (mut ready_sides, mut sides, mut impossible) = (Vec::new(), Vec::new(), Vec::new());
        for (name, draft) in drafts {
            let in_side = format!("in the side `{name}`");
            match self.side(&scenario, name, &draft, &rules, &cards).map_err(|error| error.note(in_side)) {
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
            self.library.note(format!(
                "We left out {} that the rules don't allow.",
                counted(impossible.len(), "build")
            ));
        }

        let in_play: Vec<&G::Side> = ready_sides.iter().map(|ready| &ready.side).collect();
        G::notes_on_cards(&in_play).into_iter().for_each(|note| self.library.note(note));

        let (against, par) = settings::read_roles(&scenario, &sides)?;
        let given = scenario.get("rules").unwrap_or(&no_rules).table("rules")?;
        let in_force = [game.rules_in_force(&rules, given), G::house_rules(&cards)].concat();
        let point = Point { values, rules: in_force, sides, against, par };
        let rules = Arc::new(rules);
        let at = PointSides { point: &point, rules: &rules, sides: &ready_sides };
        let learners = self.courses.assign(&at);
        let inherited = self.library.brief_expert.clone().and_then(|learner| learner.downcast().ok());
        let lineup = TypedLineup {
            brief_expert: inherited.map_or_else(|| self.courses.brief_expert(&at), |it| Ok(Some(it)))?,
            game,
            rules,
            ready_sides,
            learners: Arc::new(learners.map_err(|error| error.at(scenario.at))?),
        };
        self.collect_cautions(&point, &lineup, number);
        Ok((point, lineup))
    }

    /// Where every point has the same sides, the first already tells the total.
    fn count_matchups(&mut self, scenario: &Fields, families: &[Family], number: usize) -> Result<()> {
        let here = sides::count_matchups(scenario, families)?;
        self.matchups += here;
        let to_come = if self.sweep.may_change_the_sides() {
            0
        } else {
            here * (self.sweep.count() - 1 - number as u128)
        };
        limits::check(self.matchups + to_come, limits::MATCHUPS, "matchups").map_err(|error| {
            error.at(scenario.at).help("sweep fewer values, use fewer sides, or set `against`")
        })
    }

    fn side(
        &mut self,
        scenario: &Fields,
        name: String,
        draft: &Draft,
        rules: &G::Rules,
        cards: &G::Cards,
    ) -> Result<(ReadySide<G>, SideOutline)> {
        let keys = Node::new_table(draft.keys.clone(), &draft.at);
        let fields =
            Fields::new(&keys, "a side", &[self.game.description().side_keys, &sides::SHARED_KEYS].concat())?;
        let mut side = self.game.read_side(&fields, rules, cards)?;
        G::name_side(&mut side, &name);
        for change in &draft.changes {
            Change::read(self.game, change.text("change")?)
                .and_then(|read| read.make(&mut side))
                .map_err(|error: Error| error.at(&change.at))?;
        }

        let default = if self.game.description().is_a_script { EXPERT } else { super::DEFAULT_STRATEGY };
        let default = Node::new_text(default, &draft.at);
        let usual = scenario.get("strategy").unwrap_or(&default);
        let strategy = fields.get("strategy").unwrap_or(usual);
        let mut params = Table::default();
        for given in
            [scenario.get("params").filter(|_| strategy.label() == usual.label()), fields.get("params")]
                .into_iter()
                .flatten()
        {
            params.overlay(given.table("params")?);
        }
        let params = (!params.is_empty()).then(|| Node::new_table(params, &draft.at));
        let (compiled, strategy) = self.strategies.find(strategy, params.as_ref(), &mut self.library)?;
        let usual_mistakes = scenario.optional("mistakes", Node::fraction)?;
        let mistakes = fields.optional("mistakes", Node::fraction)?.or(usual_mistakes).unwrap_or(0.0);

        let outline = SideOutline {
            name: name.clone(),
            cards: shortened(&G::describe_side(&side), 1_000),
            strategy,
            params: params.as_ref().map(Node::to_toml).unwrap_or_default(),
            mistakes,
            each: draft.filling.0.iter().map(|(name, value)| (name.clone(), value.label())).collect(),
        };
        Ok((ReadySide { name, side, player: Player { strategy: compiled, mistakes } }, outline))
    }

    fn collect_cautions(&mut self, point: &Point, lineup: &TypedLineup<G>, number: usize) {
        for pair in point.pairs().flat_map(|[a, b]| [[a, b], [b, a]]) {
            if let Some(caution) = lineup.caution(pair) {
                let (_, points) = self.cautions.entry(caution.text.clone()).or_insert((caution, Vec::new()));
                points.extend((points.last() != Some(&number)).then_some(number));
            }
        }
    }
}

pub fn sheets_of(game: impl Design) -> Result<&'static dyn Sheets> {
    game.sheets().ok_or_else(|| game.description().lacks("card sheets").help("remove `cards`"))
}

/// The scenario's own card keys lie over those of its sheets.
pub fn read_cards<G: Design>(game: G, scenario: &Fields, library: &mut Library) -> Result<G::Cards> {
    let mut tables = Table::default();
    let mut sheet_of: IndexMap<String, &Node> = IndexMap::new();
    let (mut errors, mut own) = (Errors::default(), Table::default());
    for table in game.card_tables() {
        scenario.get(table).into_iter().for_each(|cards| own.set(&[table], cards.clone()));
    }
    let all_named = || ["cards", WITH].into_iter().flat_map(|key| scenario.get(key)).flat_map(Node::items);
    // How a sheet is read may depend on the cards beside it: a new card may name a tag of the old ones.
    let mut beside = own.clone();
    if let Some(sheets) = game.sheets().filter(|_| scenario.get(WITH).is_some()) {
        beside.overlay(&library.glance_at(sheets, all_named(), &own));
    }
    for named in all_named() {
        let sheets = sheets_of(game).map_err(|error| error.at(&named.at))?;
        let Some(sheet) = errors.keep(library.sheet(sheets, named, &beside)) else { continue };
        let sheet = sheet.table("cards")?;
        for (table, _, cards) in sheet.entries() {
            for (name, _, card) in cards.table(table)?.entries() {
                if let Some(first) = sheet_of.insert(text::composed(name).into(), named) {
                    let cause = format!("two cards are named `{name}`; the first is in {}", first.label());
                    errors.push(card.at.error(cause).help("rename one, or list only one of the sheets"));
                }
            }
        }
        tables.overlay(sheet);
    }
    errors.into_result()?;
    tables.overlay(&own);
    game.read_cards(&tables).map_err(|error| misspelt_card(game, &tables).unwrap_or(error))
}

/// Setting one key of a misspelt card makes a new card, and the error would ask for its other keys.
fn misspelt_card(game: impl Design, tables: &Table) -> Option<Error> {
    // A house rule may well have only one key.
    let of_sheets = game.sheets()?.schema().tables;
    tables.entries().filter(|(table, ..)| of_sheets.contains(table)).find_map(|(table, _, cards)| {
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

/// `[edits]` changes one side by its final name, and no side that is like it.
fn add_edits(scenario: &Fields, drafts: &mut IndexMap<String, Draft>) -> Result<()> {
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
