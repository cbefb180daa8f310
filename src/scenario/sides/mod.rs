//! Expands `[sides]` into one [`SideDraft`] for each side.
//!
//! Each table as written is a [`Family`], which `each` and `buy` can multiply into many sides. A side then
//! inherits the keys of the side that its `like` names. `resolve` hands the drafts to the game, which reads
//! their cards.

pub mod builds;
pub mod each;

use indexmap::IndexMap;

use crate::error::{Origin, Place, Result};
use crate::input::{Fields, Node, Table, Value, limits, quoting_hint, text, toml_key};
use crate::wording::{listed, suggestion, thousands};
use builds::Builds;
use each::{CardNameLookup, Each, Substitution};

/// The keys that a side may have in every game.
pub const SHARED_KEYS: [&str; 7] = ["strategy", "params", "mistakes", "like", "change", "each", "buy"];
/// The placeholder in a side's name that each build's name replaces.
const BUILD_PLACEHOLDER: &str = "{build}";

/// One side's keys after expansion, before the game has read them.
#[derive(Clone)]
pub struct SideDraft {
    pub at: Place,
    /// The side's keys, without `each`, `buy`, `like` and `change`.
    pub keys: Table,
    /// The changes to apply, in order: those inherited through `like`, and then the side's own.
    pub changes: Vec<Node>,
    /// The values that `each` substituted to make this side.
    pub substitution: Substitution,
    /// Whether `buy` made this side. Such a side is left out if the rules don't allow its changes.
    pub is_bought: bool,
    /// The name of the side to inherit from. This becomes `None` once the keys have been inherited.
    like: Option<Node>,
}

/// One table under `[sides]` as it was written, which `each` and `buy` may expand into many sides.
pub struct Family<'a> {
    name: &'a str,
    at: &'a Place,
    keys: &'a Table,
    each: Each,
    builds: Option<Builds>,
}

impl Family<'_> {
    /// The number of sides that the family expands into.
    fn count(&self) -> u128 {
        self.each
            .grid
            .count()
            .saturating_mul(self.builds.as_ref().map_or(1, |builds| builds.selected.len() as u128))
    }

    /// A note for the user, if the family holds only a sample of the builds that its budget allows.
    pub fn sampling_note(&self) -> Option<String> {
        let Builds { selected, count } =
            self.builds.as_ref().filter(|builds| builds.count > builds.selected.len() as f64)?;
        let all = if *count < 1e15 { thousands(*count as u64) } else { format!("{count:.0e}") };
        Some(format!(
            "The budget allows {all} builds. These are {} of them, drawn at random, so a better one may be missing: \
             raise `tries`, or let `tune` seek the strongest.",
            thousands(selected.len())
        ))
    }
}

/// Reads each table under `[sides]`, without expanding it yet, so that the limits can be checked first.
pub fn families<'a>(
    scenario: &Fields<'a>,
    game_keys: &[&str],
    card_names: CardNameLookup,
    seed: u64,
) -> Result<Vec<Family<'a>>> {
    let sides =
        scenario.required("sides", "{ first = {}, second = {} }, or as a [sides.NAME] table for each")?;
    let known = [game_keys, &SHARED_KEYS].concat();
    let family = |(name, at, keys): (&'a str, &'a Place, &'a Node)| {
        let fields = Fields::new(keys, "a side", &known)?;
        let each = Each::read(fields.get("each"), card_names)?;
        let builds = fields.get("buy").map(|buy| Builds::read(buy, card_names, seed)).transpose()?;
        if builds.is_some() && !name.contains(BUILD_PLACEHOLDER) {
            return Err(at
                .error(format!("`buy` makes many sides, and they can't all be named `{name}`"))
                .help(format!(
                    "write [sides.\"{BUILD_PLACEHOLDER}\"], or put {BUILD_PLACEHOLDER} into the name"
                )));
        }
        Ok(Family { name, at, keys: keys.table(name)?, each, builds })
    };
    sides.table("sides")?.entries().map(family).collect()
}

/// The number of matchups that the families make at one sweep point. Too few or too many sides is an error.
pub fn count_matchups(scenario: &Fields, families: &[Family], is_at_a_table: bool) -> Result<u128> {
    let sides = families.iter().fold(0, |sides: u128, family| sides.saturating_add(family.count()));
    let at = families.iter().max_by_key(|family| family.count()).map_or(scenario.at, |family| family.at);
    let has_against = scenario.get("against").is_some();
    if sides == 0 || sides == 1 && (has_against || !is_at_a_table) {
        return Err(at
            .error(format!("a scenario needs two or more sides, and this has {sides}"))
            .help("add a [sides.NAME] table"));
    }
    limits::check(sides, limits::SIDES, "sides")
        .map_err(|error| error.at(at).help("use fewer values, or split the study"))?;
    if has_against {
        return Ok(sides - 1);
    }
    limits::check(sides, limits::ROUND_ROBIN_SIDES, "sides in a round robin").map_err(|error| {
        error.at(at).help("set `against` to one side, so that the others meet only that one")
    })?;
    Ok(if is_at_a_table { sides } else { sides * (sides - 1) / 2 })
}

/// Expands the families into drafts by name, and resolves `like`. `rival_keys` lists pairs of keys that say
/// the same thing, so a side that gives either key of a pair inherits neither.
pub fn expand(families: &[Family], rival_keys: &[[&str; 2]]) -> Result<IndexMap<String, SideDraft>> {
    let mut drafts = IndexMap::new();
    for family in families {
        let builds: Vec<_> =
            family.builds.as_ref().map_or(vec![None], |builds| builds.selected.iter().map(Some).collect());
        let variants = family
            .each
            .substitutions()
            .flat_map(|substitution| builds.iter().map(move |build| (substitution.clone(), build)));
        for (substitution, build) in variants {
            let name = substitution.fill_text(family.name);
            let name = build.map_or(name.clone(), |build| name.replace(BUILD_PLACEHOLDER, &build.name));
            text::check_name(&name).map_err(|error| error.at(family.at))?;
            let mut keys = Table::default();
            for (key, at, node) in family.keys.entries().filter(|(key, ..)| !["each", "buy"].contains(key)) {
                keys.insert_at(
                    key,
                    at.clone(),
                    if substitution.0.is_empty() { node.clone() } else { substitution.fill(node) },
                );
            }
            let like = keys.remove("like");
            let mut changes = keys.remove("change").map_or(Vec::new(), |node| node.items().to_vec());
            changes.extend(build.iter().flat_map(|build| build.changes.clone()));
            let draft = SideDraft {
                at: family.at.clone(),
                keys,
                changes,
                substitution,
                is_bought: build.is_some(),
                like,
            };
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

/// Finds a draft's index by name. An exact match comes before a loose one.
pub fn position(drafts: &IndexMap<String, SideDraft>, name: &str) -> Option<usize> {
    drafts.get_index_of(name).or_else(|| drafts.keys().position(|side| text::same_name(side, name)))
}

/// Follows the chain of `like` from `side` to a draft that inherits nothing more, and then passes keys and
/// changes back down the chain. A cycle is an error.
fn inherit(drafts: &mut IndexMap<String, SideDraft>, side: usize, rival_keys: &[[&str; 2]]) -> Result<()> {
    let mut chain = vec![side];
    while let Some(like) = &drafts[chain[chain.len() - 1]].like {
        let name = like.name("like")?;
        let parent = position(drafts, &name).ok_or_else(|| {
            like.at
                .error(format!("`like` names `{name}`, which is not a side"))
                .help(suggestion(&name, drafts.keys().map(String::as_str)))
        })?;
        if chain.contains(&parent) {
            return Err(like
                .at
                .error(format!("`like` goes round in a circle through `{name}`"))
                .help("give one of these sides its own keys"));
        }
        chain.push(parent);
    }
    for pair in chain.windows(2).rev() {
        let SideDraft { mut keys, changes, .. } = drafts[pair[1]].clone();
        let draft = &mut drafts[pair[0]];
        // Params belong to a strategy, and don't carry over to another.
        if draft
            .keys
            .get("strategy")
            .is_some_and(|own| keys.get("strategy").is_none_or(|parent| parent.label() != own.label()))
        {
            keys.remove("params");
        }
        for rivals in
            rival_keys.iter().filter(|rivals| rivals.iter().any(|key| draft.keys.get(key).is_some()))
        {
            for key in rivals {
                keys.remove(key);
            }
        }
        keys.overlay(&draft.keys);
        draft.keys = keys;
        draft.like = None;
        draft.changes.splice(..0, changes);
    }
    Ok(())
}

/// Returns an error if `path` names a side that doesn't exist and looks like a typo for one that does.
/// Without this check, setting the key would create a new side.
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

/// A note that names the sides that exist only because of `--set`, since a typo in a name creates a side too.
pub fn note_on_added_sides(scenario: &Table) -> Option<String> {
    let sides = scenario.get("sides")?.table("sides").ok()?.entries();
    let added: Vec<String> = sides
        .filter(|(_, at, _)| at.origin() == Origin::Assignment)
        .map(|(name, ..)| format!("`{name}`"))
        .collect();
    let (noun, pronoun) = if added.len() == 1 { ("side", "it") } else { ("sides", "them") };
    (!added.is_empty())
        .then(|| format!("The scenario has no {noun} {}, so --set added {pronoun}.", listed(&added, "or", 8)))
}
