//! Equilibrium as users configure it. This file implements [`GameConfig`]: the keys under `[rules]`, and the
//! reading of cards and sides from a scenario. The submodules add what single commands need: card sheets,
//! pools for `rate`, builds for `meta`, tunable numbers for `tune`, and the exact duel of `odds`.

mod builds;
pub mod duel;
mod notes;
mod pools;
mod sheet;
mod tunable;

use std::hash::Hash;

use super::Equilibrium;
use super::cards::effect::{Action, Amount};
use super::cards::team::Team;
use super::cards::team::edit::Edit;
use super::cards::{Card, Catalogue, HOUSE_RULES};
use super::rules::setup::Setup;
use super::table::board::Stat;
use super::table::dice::{Dice, MAX_SIDES};
use super::table::rule_keys::Rules;
use super::table::sets::{MAX_HAND_SIZE, TEAM};
use crate::error::Result;
use crate::game::builds::Buildable;
use crate::game::config::rule::{BOOLEAN_WORDS, Rule};
use crate::game::{Caution, DealControl, GameConfig, SheetSupport, SideEdit};
use crate::input::{Fields, Node, Table, limits};

/// Each key under `[rules]`, with its allowed values, a getter and a setter.
const RULES: [Rule<Rules>; 10] = [
    Rule::integer(
        "goal",
        1..=limits::MORALE,
        |rules| rules.goal.into(),
        |rules, goal| rules.goal = goal as i32,
    ),
    Rule::integer(
        "fielded",
        1..=TEAM as i64,
        |rules| rules.fielded as i64,
        |rules, count| rules.fielded = count as usize,
    ),
    Rule::integer(
        "hand",
        0..=MAX_HAND_SIZE as i64,
        |rules| rules.hand as i64,
        |rules, count| rules.hand = count as usize,
    ),
    Rule::integer(
        "die",
        2..=MAX_SIDES as i64,
        |rules: &Rules| rules.die.into(),
        |rules, sides| rules.die = sides as u32,
    )
    .listed_only_where_given(),
    Rule::integer(
        "hit_on",
        1..=MAX_SIDES as i64,
        |rules| rules.hit_on.into(),
        |rules, face| rules.hit_on = face as u32,
    ),
    Rule::choice(
        "wound_on",
        &["beat", "meet"],
        |rules| rules.wounds_on_equal.into(),
        |rules, word| rules.wounds_on_equal = word == 1,
    ),
    Rule::choice(
        "wounds_heal",
        BOOLEAN_WORDS,
        |rules| rules.wounds_heal.into(),
        |rules, word| rules.wounds_heal = word == 1,
    ),
    Rule::choice(
        "battles",
        &["mutual", "one-way"],
        |rules| rules.one_way.into(),
        |rules, word| rules.one_way = word == 1,
    ),
    Rule::choice(
        "preparation",
        &["owner", "both"],
        |rules| rules.both_prepare.into(),
        |rules, word| rules.both_prepare = word == 1,
    ),
    Rule::integer(
        "max_turns",
        1..=limits::GAME_LENGTH,
        |rules| rules.max_turns.into(),
        |rules, turns| rules.max_turns = turns as u32,
    ),
];

impl GameConfig for Equilibrium {
    type Rules = Rules;
    type Side = Team;
    type Cards = Catalogue;

    fn rules(&self) -> &'static [Rule<Rules>] {
        &RULES
    }

    fn default_rules(&self) -> Rules {
        let (die, hit_on) = (6, 5);
        Rules {
            goal: 10,
            fielded: 2,
            hand: 4,
            hit_on,
            die,
            dice: Dice::new(die, hit_on),
            wounds_on_equal: false,
            wounds_heal: false,
            one_way: false,
            both_prepare: false,
            max_turns: 100,
        }
    }

    fn finish_rules(rules: &mut Rules, given: &Fields) -> Result<()> {
        let Rules { die, hit_on, .. } = *rules;
        if hit_on > die {
            let at = given.get("hit_on").or(given.get("die")).map_or(given.at, |node| &node.at);
            return Err(at
                .error(format!("`hit_on` is {hit_on}, and a die has {die} sides: the limit is 1 to {die}"))
                .help("choose a lower `hit_on`, or a larger `die`"));
        }
        rules.dice = Dice::new(die, hit_on);
        Ok(())
    }

    fn card_tables(&self) -> &'static [&'static str] {
        &["combatants", "advantages", HOUSE_RULES]
    }

    fn house_rules(cards: &Catalogue) -> Vec<(String, String)> {
        let shown =
            |rule: &Card| if rule.copies == 0 { "off".to_owned() } else { rule.effect_and_trigger("") };
        cards.house_rules.iter().map(|rule| (format!("{HOUSE_RULES}.{}", rule.name), shown(rule))).collect()
    }

    fn max_length(rules: &Rules) -> u32 {
        rules.max_turns
    }

    fn describe_cards(side: &Team) -> Vec<(String, String)> {
        let does_something = |part: &Card| part.is_playable() || !part.effect.clauses.is_empty();
        let cards = side.house_rules.iter().map(|rule| &**rule).chain(side.cards());
        let with_effects = cards.filter(|card| card.parts().any(does_something));
        with_effects.map(|card| (card.name.clone(), card.in_words())).collect()
    }

    fn notes_on_cards(sides: &[&Team]) -> Vec<String> {
        notes::notes(sides)
    }

    fn read_cards(&self, tables: &Table) -> Result<Catalogue> {
        Catalogue::read(tables)
    }

    fn card_names(cards: &Catalogue, table: &str) -> Vec<String> {
        match table {
            "combatants" => cards.combatants.names().map(str::to_owned).collect(),
            "advantages" => cards.advantages.names().map(str::to_owned).collect(),
            _ => cards.house_rules.iter().map(|rule| rule.name.clone()).collect(),
        }
    }

    fn read_side(&self, fields: &Fields, rules: &Rules, cards: &Catalogue) -> Result<Team> {
        Team::read(fields, rules, cards)
    }

    fn quick_side_key(_: &Node) -> Option<&'static str> {
        Some("team")
    }

    fn read_edit(&self, text: &str) -> Result<Box<dyn SideEdit<Team>>> {
        Ok(Box::new(Edit::read(text)?))
    }

    fn describe_side(side: &Team) -> String {
        side.describe()
    }

    fn identity(side: &Team) -> impl Hash {
        side
    }

    fn smallest_edits(side: &Team) -> Vec<Box<dyn SideEdit<Team>>> {
        Edit::single_steps(side).into_iter().map(|edit| Box::new(edit) as _).collect()
    }

    fn setup(&self, rules: &Rules, sides: &[&Team]) -> Setup {
        Setup::new(rules, [sides[0], sides[1]])
    }

    fn rated_sides(&self, cards: &Catalogue) -> Result<&'static str> {
        pools::sides(cards)
    }

    fn sheets(&self) -> Option<&dyn SheetSupport> {
        Some(&Self)
    }

    fn deal_control(&self) -> Option<&'static dyn DealControl<Self>> {
        Some(&Self)
    }

    fn buildable(&self) -> Option<&'static dyn Buildable<Self>> {
        Some(&Self)
    }

    /// Warns if no Combatant of `side` has enough attack to wound any of `opponent`, and no effect could
    /// change that.
    fn caution(
        rules: &Rules,
        [side, opponent]: [&Team; 2],
        [name, opponent_name]: [&str; 2],
    ) -> Option<Caution> {
        let stats = |team: &Team, stat: Stat| {
            team.combatants.iter().map(|(card, _)| card.stats[stat as usize]).collect::<Vec<_>>()
        };
        let attack = stats(side, Stat::Attack).into_iter().max()?;
        let defense = stats(opponent, Stat::Defense).into_iter().min()?;
        let might_help = |action: &Action| match action {
            Action::Change(Stat::Attack | Stat::Hits, Amount::Fixed(amount)) => *amount > 0,
            Action::Change(Stat::Defense, Amount::Fixed(amount)) => *amount < 0,
            Action::Change(stat, _) => matches!(stat, Stat::Attack | Stat::Hits | Stat::Defense),
            action => matches!(action, Action::Wound | Action::Strike(_)),
        };
        let mut actions = side.actions().chain(opponent.actions());
        if attack + i32::from(rules.wounds_on_equal) > defense || actions.any(might_help) {
            return None;
        }
        let relation = if rules.wounds_on_equal { "below" } else { "not above" };
        Some(Caution {
            text: format!(
                "{name} can never wound {opponent_name}: an attack of {attack} is {relation} a defense of {defense}, \
                 whatever the rerolls."
            ),
            remedy: if attack == defense {
                "rules.wound_on=meet".to_owned()
            } else {
                format!("edits.{}=attack +{}", crate::input::toml_key(name), defense - attack + 1)
            },
        })
    }
}
