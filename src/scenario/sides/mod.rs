//! `[sides]` spelt out: one draft for each side, after `each` and `like`.

pub mod builds;
pub mod each;

use indexmap::IndexMap;

use crate::error::{Origin, Place, Result};
use crate::input::{Fields, Node, Table, Value, limits, quoting_hint, text, toml_key};
use crate::wording::{listed, suggestion, thousands};
use builds::Builds;
use each::{Each, Filling, NamesInTable};

pub const SHARED_KEYS: [&str; 7] = ["strategy", "params", "mistakes", "like", "change", "each", "buy"];
const BUILD: &str = "{build}";

#[derive(Clone)]
pub struct Draft {
    pub at: Place,
    /// Without `each`, `buy`, `like` and `change`.
    pub keys: Table,
    /// Those of the side that it is like, and then its own.
    pub changes: Vec<Node>,
    pub filling: Filling,
    pub is_bought: bool,
    like: Option<Node>,
}

/// A side's table as written, which `each` and `buy` may make many sides of.
pub struct Family<'a> {
    name: &'a str,
    at: &'a Place,
    keys: &'a Table,
    each: Each,
    builds: Option<Builds>,
}

impl Family<'_> {
    fn count(&self) -> u128 {
        self.each
            .grid
            .count()
            .saturating_mul(self.builds.as_ref().map_or(1, |builds| builds.taken.len() as u128))
    }

    pub fn note_on_a_sample(&self) -> Option<String> {
        let Builds { taken, count } = self.builds.as_ref().filter(|it| it.count > it.taken.len() as f64)?;
        let all = if *count < 1e15 { thousands(*count as u64) } else { format!("{count:.0e}") };
        Some(format!(
            "The budget allows {all} builds. These are {} of them, drawn by lot, so a better one may be missing: \
             raise `tries`, or let `tune` seek the strongest.",
            thousands(taken.len())
        ))
    }
}

pub fn families<'a>(
    scenario: &Fields<'a>,
    game_keys: &[&str],
    card_names: NamesInTable,
    seed: u64,
) -> Result<Vec<Family<'a>>> {
    let sides =
        scenario.required("sides", "{ first = {}, second = {} }, or as a [sides.NAME] table for each")?;
    let known = [game_keys, &SHARED_KEYS].concat();
    let family = |(name, at, keys): (&'a str, &'a Place, &'a Node)| {
        let fields = Fields::new(keys, "a side", &known)?;
        let each = Each::read(fields.get("each"), card_names)?;
        let builds = fields.get("buy").map(|buy| Builds::read(buy, card_names, seed)).transpose()?;
        if builds.is_some() && !name.contains(BUILD) {
            return Err(at
                .error(format!("`buy` makes many sides, and they can't all be named `{name}`"))
                .help(format!("write [sides.\"{BUILD}\"], or put {BUILD} into the name")));
        }
        Ok(Family { name, at, keys: keys.table(name)?, each, builds })
    };
    sides.table("sides")?.entries().map(family).collect()
}

/// How many matchups the families make at one sweep point, where that is within the limits.
pub fn count_matchups(scenario: &Fields, families: &[Family]) -> Result<u128> {
    let sides = families.iter().fold(0, |sides: u128, family| sides.saturating_add(family.count()));
    let at = families.iter().max_by_key(|family| family.count()).map_or(scenario.at, |family| family.at);
    if sides < 2 {
        return Err(at
            .error(format!("a scenario needs two or more sides, and this has {sides}"))
            .help("add a [sides.NAME] table"));
    }
    limits::check(sides, limits::SIDES, "sides")
        .map_err(|error| error.at(at).help("use fewer values, or split the study"))?;
    if scenario.get("against").is_some() {
        return Ok(sides - 1);
    }
    limits::check(sides, limits::ROUND_ROBIN_SIDES, "sides in a round robin").map_err(|error| {
        error.at(at).help("set `against` to one side, so that the others meet only that one")
    })?;
    Ok(sides * (sides - 1) / 2)
}

pub fn spell_out(families: &[Family], rival_keys: &[[&str; 2]]) -> Result<IndexMap<String, Draft>> {
    let mut drafts = IndexMap::new();
    for family in families {
        let builds: Vec<_> =
            family.builds.as_ref().map_or(vec![None], |it| it.taken.iter().map(Some).collect());
        for (filling, build) in
            family.each.fillings().flat_map(|it| builds.iter().map(move |build| (it.clone(), build)))
        {
            let name = filling.fill_text(family.name);
            let name = build.map_or(name.clone(), |build| name.replace(BUILD, &build.name));
            text::check_name(&name).map_err(|error| error.at(family.at))?;
            let mut keys = Table::default();
            for (key, at, node) in family.keys.entries().filter(|(key, ..)| !["each", "buy"].contains(key)) {
                keys.insert_at(
                    key,
                    at.clone(),
                    if filling.0.is_empty() { node.clone() } else { filling.fill(node) },
                );
            }
            let (like, mut changes) =
                (keys.remove("like"), keys.remove("change").map_or(Vec::new(), |node| node.items().to_vec()));
            changes.extend(build.iter().flat_map(|build| build.changes.clone()));
            let draft =
                Draft { at: family.at.clone(), keys, changes, filling, is_bought: build.is_some(), like };
            if drafts.insert(name.clone(), draft).is_some() {
                return Err(family.at.error(format!("two sides are named `{name}`")).help(format!(
                    "put every {{NAME}} of an `each` in its side's name; to alter just one side that `each` makes, use edits.{}",
                    toml_key(&name)
                )));
            }
        }
    }
    for side in 0..drafts.len() {
        inherit(&mut drafts, side, rival_keys)?;
    }
    Ok(drafts)
}

pub fn position(drafts: &IndexMap<String, Draft>, name: &str) -> Option<usize> {
    drafts.get_index_of(name).or_else(|| drafts.keys().position(|side| text::same_name(side, name)))
}

/// Follows `like` from `side` to a draft that is whole, and then works back down.
fn inherit(drafts: &mut IndexMap<String, Draft>, side: usize, rival_keys: &[[&str; 2]]) -> Result<()> {
    let mut chain = vec![side];
    while let Some(like) = &drafts[chain[chain.len() - 1]].like {
        let name = like.name("like")?;
        let model = position(drafts, &name).ok_or_else(|| {
            like.at
                .error(format!("`like` names `{name}`, which is not a side"))
                .help(suggestion(&name, drafts.keys().map(String::as_str)))
        })?;
        if chain.contains(&model) {
            return Err(like
                .at
                .error(format!("`like` goes round in a circle through `{name}`"))
                .help("give one of these sides its own keys"));
        }
        chain.push(model);
    }
    for pair in chain.windows(2).rev() {
        let Draft { mut keys, changes, .. } = drafts[pair[1]].clone();
        let draft = &mut drafts[pair[0]];
        // Params belong to a strategy, and don't carry over to another.
        if draft
            .keys
            .get("strategy")
            .is_some_and(|own| keys.get("strategy").is_none_or(|model| model.label() != own.label()))
        {
            keys.remove("params");
        }
        for rivals in
            rival_keys.iter().filter(|rivals| rivals.iter().any(|key| draft.keys.get(key).is_some()))
        {
            rivals.iter().for_each(|key| drop(keys.remove(key)));
        }
        keys.overlay(&draft.keys);
        (draft.keys, draft.like) = (keys, None);
        draft.changes.splice(..0, changes);
    }
    Ok(())
}

/// A path through a side that isn't there makes that side. That is refused where it looks like a slip.
pub fn check_for_a_misspelt_side(scenario: &Table, path: &[String], at: &Place) -> Result<()> {
    let ([first, name, _, ..], Some(Node { value: Value::Table(sides), .. })) = (path, scenario.get("sides"))
    else {
        return Ok(());
    };
    if let Some(remedy) = quoting_hint("sides", name, sides.keys())
        && first == "sides"
        && sides.get(name).is_none()
        && path[2..].len() > 1
        && !SHARED_KEYS.contains(&path[2].as_str())
    {
        return Err(at.error(format!("there is no side `{name}`")).help(remedy));
    }
    let letters = |name: &str| name.replace(|character: char| !character.is_alphabetic(), "");
    let is_near = |side: &&str| {
        let distance = strsim::damerau_levenshtein(&side.to_lowercase(), &name.to_lowercase());
        letters(side) != letters(name) && distance <= 2 && distance * 4 <= side.chars().count()
    };
    match sides.keys().filter(|side| side.len().max(name.len()) <= 800).find(is_near) {
        Some(near) if first == "sides" && sides.get(name).is_none() => {
            Err(at.error(format!("there is no side `{name}`")).help(format!(
                "did you mean `{near}`? To add a side, first give sides.{} = {{}}",
                toml_key(name)
            )))
        }
        _ => Ok(()),
    }
}

/// Names the sides that only an assignment has made, since a slip in a name makes one too.
pub fn note_on_added(scenario: &Table) -> Option<String> {
    let sides = scenario.get("sides")?.table("sides").ok()?.entries();
    let added: Vec<String> = sides
        .filter(|(_, at, _)| at.origin() == Origin::Assignment)
        .map(|(name, ..)| format!("`{name}`"))
        .collect();
    let (noun, pronoun) = if added.len() == 1 { ("side", "it") } else { ("sides", "them") };
    (!added.is_empty())
        .then(|| format!("The scenario has no {noun} {}, so --set added {pronoun}.", listed(&added, "or", 8)))
}
