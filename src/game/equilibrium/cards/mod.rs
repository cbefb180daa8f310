//! Equilibrium's cards: Combatants, Advantages and house rules, read from a scenario's keys and checked.
//!
//! A [`Catalogue`] holds every card that a scenario defines, and a [`team::Team`] lists those of one side.
//! The [`effect`] module implements the card language of `docs/cards.md`. The rules play the cards that are
//! read here.

pub mod effect;
mod house_rules;
#[cfg(test)]
pub mod random_cards;
pub mod team;
mod timing;
mod wording;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::table::board::HEALTH;
use crate::error::{Error, Errors, Result};
use crate::input::{CardTable, Fields, Node, Table, Value, limits, text};
use crate::wording::{shortened, thousands};
use effect::{Action, CardContext, Effect, Tags};
pub use house_rules::HOUSE_RULES;
use timing::TRIGGERS;
pub use timing::{Timing, WINDOW_COUNT};

/// The keys that a Combatant may have, in a scenario or as the columns of a card sheet.
pub const COMBATANT_KEYS: [&str; 12] = [
    "attack", "defense", "rerolls", "morale", "effect", "trigger", "range", "copies", "tags", "pool",
    "effect2", "trigger2",
];
/// The keys that an Advantage may have.
pub const ADVANTAGE_KEYS: [&str; 7] = ["kind", "morale", "effect", "trigger", "turns", "copies", "pool"];
/// The values of `pool`, each with the sign of the alignment that may use the card. The sign 0 means both.
pub const POOLS: [(&str, i32); 3] = [("light", 1), ("dark", -1), ("both", 0)];
/// The values of an Advantage's `kind`, in the order of [`CardKind`].
pub const KINDS: [(&str, CardKind); 3] =
    [("active", CardKind::Active), ("passive", CardKind::Passive), ("reactive", CardKind::Reactive)];
/// The effect key and the trigger key of a Combatant's first ability, and then of its second.
const ABILITY_KEYS: [[&str; 2]; 2] = [["effect", "trigger"], ["effect2", "trigger2"]];

/// The three kinds of Advantage, and the two other things that a [`Card`] can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CardKind {
    /// An Advantage without a trigger, which is played in Preparation.
    Active,
    /// An Advantage that stays in play for a number of turns.
    Passive,
    /// An Advantage that is played in the window of its trigger.
    Reactive,
    Combatant,
    HouseRule,
}

/// A Combatant, an Advantage or a house rule, as it is printed. Nothing here changes during a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    pub name: String,
    pub kind: CardKind,
    /// The printed attack, defense and rerolls. All are 0 unless the card is a Combatant.
    pub stats: [i32; 3],
    /// The printed morale, where a positive number scores for the light. A Combatant scores it with each
    /// successful roll, and an Advantage when it resolves.
    pub morale: i32,
    pub effect: Effect,
    /// When the effect can be played.
    pub timing: Timing,
    /// The scores on the morale track at which an ability can be used. `None` means any score.
    pub range: Option<RangeInclusive<i32>>,
    /// How many turns a passive card stays in play, or 0 for any other card.
    pub turns: u16,
    /// How many copies a side gets with `"all"`. A house rule has 1, or 0 if it is switched off.
    pub copies: u32,
    /// A Combatant's tags, by the numbers that [`Tags`] gave them.
    pub tags: Vec<u32>,
    /// The sign from [`POOLS`] that the designer chose. With `None`, the sign of `morale` decides.
    pub pool: Option<i32>,
    /// A Combatant's second ability, as a card that has only an effect, a trigger, and its owner's name and
    /// range.
    pub second_ability: Option<Arc<Card>>,
}

/// Stored learned players are looked up by this hash, so it must stay the same between releases. The hash
/// leaves out `pool`, which changes no game, and adds nothing for an absent second ability.
impl Hash for Card {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self {
            name,
            kind,
            stats,
            morale,
            effect,
            timing,
            range,
            turns,
            copies,
            tags,
            pool: _,
            second_ability,
        } = self;
        (name, kind, stats, morale, effect, timing, range, turns, copies, tags).hash(hasher);
        if let Some(second) = second_ability {
            second.hash(hasher);
        }
    }
}

/// Every card and house rule that a scenario defines.
#[derive(Default)]
pub struct Catalogue {
    pub combatants: CardTable<Arc<Card>>,
    pub advantages: CardTable<Arc<Card>>,
    /// The house rules in written order. A rule that is switched off has no copies.
    pub house_rules: Vec<Arc<Card>>,
}

impl Catalogue {
    /// Reads `[combatants]`, `[advantages]` and `[house_rules]`, and reports the errors of all cards
    /// together.
    pub fn read(tables: &Table) -> Result<Self> {
        let mut errors = Errors::default();
        let tags = Tags::default();
        let combatants = CardTable::read(tables, "combatants", "card", &mut errors, |name, keys| {
            read_card_with_recovery(keys, |keys| Card::read_combatant(name, keys, &tags))
        });
        let advantages = CardTable::read(tables, "advantages", "card", &mut errors, |name, keys| {
            if combatants.get(name).is_some() {
                return Err(keys
                    .at
                    .error(format!("two cards are named `{name}`"))
                    .help("rename one of them"));
            }
            read_card_with_recovery(keys, |keys| Card::read_advantage(name, keys, &tags))
        });
        let house_rules = house_rules::read(tables, &tags, &mut errors);
        errors.extend(tags.unknown_tag_errors());
        errors.into_result().map(|()| Self { combatants, advantages, house_rules })
    }
}

/// Reads one card with `read`, and returns `None` if the card has no copies.
///
/// After an error in one key, the card is read again with a harmless placeholder in that key, so that its
/// other errors are reported too.
fn read_card_with_recovery(keys: &Node, read: impl Fn(&Node) -> Result<Card>) -> Result<Option<Arc<Card>>> {
    let mut table = keys.table("a card")?.clone();
    let mut errors = Errors::default();
    let mut placeholders = vec![
        ("attack", "0"),
        ("defense", "0"),
        ("rerolls", "0"),
        ("morale", "0"),
        ("copies", "1"),
        ("turns", "1"),
        ("range", "+0/-0"),
        ("trigger", "advantage"),
        ("effect", ""),
        ("effect2", ""),
    ];
    loop {
        let error = match read(&keys.with_value(Value::Table(table.clone()))) {
            Ok(card) => return errors.into_result().map(|()| (card.copies > 0).then(|| Arc::new(card))),
            Err(error) => error,
        };
        let at = error.place().unwrap_or(&keys.at).clone();
        // Once the trigger is a placeholder, a valid effect may be refused only because of that placeholder.
        let is_spurious = placeholders.iter().all(|(key, _)| *key != "trigger")
            && table.get("effect").is_some_and(|effect| effect.at.contains(&at))
            && depends_on_the_trigger(&table, keys, &read);
        if !is_spurious {
            errors.push(error);
        }
        let at_fault =
            placeholders.iter().position(|(key, _)| table.get(key).is_some_and(|node| node.at.contains(&at)));
        let Some(at_fault) = at_fault else { return errors.into_result().map(|()| None) };
        let (key, harmless) = placeholders.remove(at_fault);
        table.insert(key, Node::new_text(harmless, &at));
    }
}

/// Whether the card would be valid with `always` or `fallen`, the triggers that allow words which the
/// placeholder trigger does not.
fn depends_on_the_trigger(table: &Table, keys: &Node, read: impl Fn(&Node) -> Result<Card>) -> bool {
    ["always", "fallen"].into_iter().any(|trigger| {
        let mut table = table.clone();
        table.insert("trigger", Node::new_text(trigger, &keys.at));
        read(&keys.with_value(Value::Table(table))).is_ok()
    })
}

impl Card {
    /// A single copy of a card with no stats and no effect.
    fn blank(name: &str, kind: CardKind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            second_ability: None,
            stats: [0; 3],
            morale: 0,
            effect: Effect::default(),
            timing: Timing::Preparation,
            range: None,
            turns: 0,
            copies: 1,
            tags: Vec::new(),
            pool: None,
        }
    }

    /// Reads a Combatant that is written as `4/2/1` or `5/1/0 -3`. Returns `None` if the text does not have
    /// that shape, and an error if a number is out of range.
    pub fn from_stat_line(line: &str) -> Option<Result<Self>> {
        let plain = text::normalize_keyword(line).replace(" /", "/").replace("/ ", "/");
        let (stats, morale) = plain.split_at(plain.find([' ', '+', '-']).unwrap_or(plain.len()));
        let stats: Vec<i64> = stats.split('/').map(|stat| stat.parse().ok()).collect::<Option<_>>()?;
        let &[attack, defense, rerolls] = stats.as_slice() else { return None };
        let morale = if morale.is_empty() {
            0
        } else {
            text::parse_integer(&morale.replace("+ ", "+").replace("- ", "-"))?
        };
        let read = || {
            let stats = [
                checked_stat("attack", attack)?,
                checked_stat("defense", defense)?,
                checked_stat("rerolls", rerolls)?,
            ];
            Ok(Self {
                stats,
                morale: checked_stat("morale", morale)?,
                ..Self::blank(line.trim(), CardKind::Combatant)
            })
        };
        Some(read())
    }

    fn read_combatant(name: &str, keys: &Node, tags: &Tags) -> Result<Self> {
        let fields = Fields::new(keys, "a Combatant", &COMBATANT_KEYS)?;
        let required = |key| fields.required(key, "3")?.integer(key, allowed_range(key));
        let stats = [
            required("attack")?,
            required("defense")?,
            fields.integer("rerolls", allowed_range("rerolls"), 0)?,
        ];
        let range = fields.optional("range", read_range)?;
        let mut card = Self {
            stats: stats.map(|stat| stat as i32),
            range,
            tags: fields.get("tags").map_or(Vec::new(), |node| tags.read(node)),
            ..Self::read_common_keys(name, CardKind::Combatant, &fields, tags)?
        };
        card.read_second_ability(&fields, tags)?;
        Ok(card)
    }

    fn read_second_ability(&mut self, fields: &Fields, tags: &Tags) -> Result<()> {
        let keys @ [effect, trigger] = ABILITY_KEYS[1];
        let Some(effect) = fields.get(effect) else {
            if let Some(trigger) = fields.get(trigger) {
                return Err(trigger
                    .at
                    .error("there is a `trigger2` but no `effect2`")
                    .help("write the second ability under `effect2`, or remove this"));
            }
            return Ok(());
        };
        let second = Self {
            range: self.range.clone(),
            ..Self::read_effect(&self.name, self.kind, fields, keys, tags)?
        };
        self.second_ability = (!second.effect.clauses.is_empty()).then(|| Arc::new(second));
        effect::check_health(self.health()).map_err(|error| error.at(&effect.at))
    }

    fn read_advantage(name: &str, keys: &Node, tags: &Tags) -> Result<Self> {
        let fields = Fields::new(keys, "an Advantage", &ADVANTAGE_KEYS)?;
        let kind = fields.required("kind", "\"active\"")?.choice("kind", &KINDS)?;
        match (kind, fields.get("trigger"), fields.get("turns")) {
            (CardKind::Reactive, None, _) => Err(keys
                .at
                .error("a reactive card needs a `trigger`")
                .help("give it the window in which it is played, such as declared, rolled, wounded or advantage")),
            (_, Some(trigger), _) if text::normalize_keyword(&trigger.label()) == "always" => Err(trigger
                .at
                .error("only a Combatant's effect can hold `always`")
                .help("make the card active, and end its clauses with `for good`, as in `ally attack +1 for good`")),
            (_, Some(trigger), _) if let Some(refusal) = timing::ability_only_trigger_error(trigger) => {
                Err(refusal)
            }
            (CardKind::Active, Some(trigger), _) => Err(trigger
                .at
                .error("an active card can't have a `trigger`")
                .help("make it reactive, or remove the trigger")),
            (CardKind::Active | CardKind::Reactive, _, Some(turns)) => Err(turns
                .at
                .error("only a passive card has `turns`")
                .help("make it passive, or remove its turns")),
            _ => {
                let turns =
                    fields.integer("turns", 1..=limits::TURNS, i64::from(kind == CardKind::Passive))? as u16;
                Ok(Self { turns, ..Self::read_common_keys(name, kind, &fields, tags)? })
            }
        }
    }

    /// Reads a card that has only the effect and the trigger found under the two given keys.
    fn read_effect(
        name: &str,
        kind: CardKind,
        fields: &Fields,
        [effect, trigger]: [&str; 2],
        tags: &Tags,
    ) -> Result<Self> {
        let timing =
            fields.optional(trigger, |node, key| node.choice(key, &TRIGGERS))?.unwrap_or(Timing::Preparation);
        let effect =
            fields.optional(effect, |node, _| Effect::read(node, CardContext { kind, timing }, tags))?;
        Ok(Self { effect: effect.unwrap_or_default(), timing, ..Self::blank(name, kind) })
    }

    /// Reads the keys that Combatants and Advantages have in common.
    fn read_common_keys(name: &str, kind: CardKind, fields: &Fields, tags: &Tags) -> Result<Self> {
        let card = Self::read_effect(name, kind, fields, ABILITY_KEYS[0], tags)?;
        Ok(Self {
            morale: fields.integer("morale", allowed_range("morale"), 0)? as i32,
            copies: fields.integer("copies", 0..=limits::COPIES, 1)? as u32,
            pool: fields.optional("pool", |node, key| node.choice(key, &POOLS))?,
            ..card
        })
    }

    /// The alignment whose pool has this card: +1 for light, -1 for dark, and 0 for both.
    pub fn pool_sign(&self) -> i32 {
        self.pool.unwrap_or(self.morale.signum())
    }

    /// The card itself, followed by its second ability if it has one. Each of these parts has one effect.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.second_ability.as_deref())
    }

    /// The number of wounds at which a Combatant is knocked out, counting both of its abilities.
    pub fn health(&self) -> i32 {
        // The `health` of each effect includes the usual `HEALTH`, which must count only once.
        self.effect.health + self.second_ability.as_ref().map_or(0, |second| second.effect.health - HEALTH)
    }

    pub fn is_an_advantage(&self) -> bool {
        !matches!(self.kind, CardKind::Combatant | CardKind::HouseRule)
    }

    /// Whether this part of a card is ever played. Every Advantage is, and so is any other effect whose
    /// trigger is not `always`.
    pub fn is_playable(&self) -> bool {
        self.is_an_advantage() || !self.effect.clauses.is_empty() && self.timing != Timing::Always
    }

    /// Whether this part of a card is played without its player being asked: a `must` ability or a house
    /// rule.
    pub fn is_forced(&self) -> bool {
        self.effect.must || self.kind == CardKind::HouseRule && self.is_playable()
    }

    /// Whether the card has an effect that only harms its player, who is free to leave it unused.
    pub fn has_an_optional_drawback(&self) -> bool {
        // A player may accept the harm in return for an Advantage's morale.
        let scores_morale = self.is_an_advantage() && self.morale != 0;
        !scores_morale
            && self
                .parts()
                .any(|part| part.is_playable() && !part.is_forced() && part.effect.only_harms_its_player())
    }

    /// Whether this part of a card has an aura: an `always` effect that applies while its owner stands.
    /// `health` is no aura, because it is fixed at the start of a game.
    pub fn has_aura(&self) -> bool {
        self.timing == Timing::Always
            && self.effect.actions().any(|action| !matches!(action, Action::Health(_)))
    }

    /// The card's stats or kind, followed by any morale, such as `4/2/1 +2` or `passive for 2 turns`.
    pub fn stats_summary(&self) -> String {
        let [attack, defense, rerolls] = self.stats;
        let mut details = match self.kind {
            CardKind::Combatant => format!("{attack}/{defense}/{rerolls}"),
            CardKind::Passive if self.turns > 1 => format!("passive for {} turns", self.turns),
            CardKind::HouseRule => "house rule".to_owned(),
            kind => KINDS[kind as usize].0.to_owned(),
        };
        if self.morale != 0 {
            details += &format!(" {:+}", self.morale);
        }
        details
    }

    /// Everything about the card except its name, such as `4/2/1 +2` or `reactive, ally hits +1, on rolled`.
    pub fn details(&self) -> String {
        let mut details = self.stats_summary() + &self.effect_and_trigger(", ");
        if let Some(second) = &self.second_ability {
            details += &second.effect_and_trigger(", and ");
        }
        if let Some(range) = &self.range {
            details += &format!(", within +{}/-{}", range.end(), -range.start());
        }
        details
    }

    /// The effect as it is typed, after `prefix`, and then the trigger. Either is left out if the card has
    /// none.
    pub fn effect_and_trigger(&self, prefix: &str) -> String {
        let mut text = String::new();
        if !self.effect.clauses.is_empty() {
            text += &format!("{prefix}{}", self.effect);
        }
        if let Some(trigger) = self.timing.trigger() {
            text += &format!(", on {trigger}");
        }
        text
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let details = self.details();
        if details == self.name { f.write_str(&details) } else { write!(f, "{} ({details})", self.name) }
    }
}

/// The values that the printed stat or morale under `key` may have.
fn allowed_range(key: &str) -> RangeInclusive<i64> {
    if key == "morale" { -limits::MORALE..=limits::MORALE } else { 0..=limits::STAT }
}

/// Returns `value`, or an error if it is outside the limits of the printed stat or morale under `key`.
pub fn checked_stat(key: &str, value: i64) -> Result<i32> {
    let allowed = allowed_range(key);
    if allowed.contains(&value) {
        return Ok(value as i32);
    }
    let [value, low, high] = [value, *allowed.start(), *allowed.end()].map(thousands);
    Err(Error::new(format!("`{key}` is {value}: the limit is {low} to {high}"))
        .help("choose a number in that range"))
}

/// Reads `"+X/-Y"` as the scores from -Y to X.
fn read_range(node: &Node, key: &str) -> Result<RangeInclusive<i32>> {
    let written = text::normalize_keyword(&node.label()).replace([' ', '(', ')'], "");
    let bound = |bound: &str| bound.parse::<u16>().ok().map(i32::from);
    let range = written.split_once('/').and_then(|(above, below)| {
        let below = if below == "0" { 0 } else { bound(below.strip_prefix('-')?)? };
        Some(-below..=bound(above)?)
    });
    range.ok_or_else(|| {
        node.at
            .error(format!("`{key}` must be +X/-Y, not `{}`", shortened(&node.label(), 60)))
            .help("write \"+3/-2\" for an ability that works while the score is from -2 to +3")
    })
}
