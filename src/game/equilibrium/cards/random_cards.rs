//! Generates random scenarios in TOML for property tests: rules, and cards that both sides are dealt from.
//!
//! The three generators cover ever more of the card language. Tests pin signatures of games made from
//! `basic_scenario` and `extended_scenario`, so keep the order of their random draws.

use crate::game::Rng;
use crate::game::testing::one_of;

const SIDES: &str =
    "[a]\ncombatants = 'all'\nadvantages = 'all'\n[b]\ncombatants = 'all'\nadvantages = 'all'";

/// A random `[rules]` table, with at most 12 turns so that games are short.
fn rules(rng: &mut Rng) -> String {
    let mut text = format!(
        "[rules]\ngoal = {}\nfielded = {}\nhand = {}\nmax_turns = 12\n",
        3 + rng.below(12),
        1 + rng.below(4),
        rng.below(7)
    );
    let keys: [(&str, &[&str]); 5] = [
        ("hit_on", &["1", "4", "5", "5"]),
        ("wound_on", &["'beat'", "'meet'"]),
        ("wounds_heal", &["true", "false"]),
        ("battles", &["'mutual'", "'one-way'"]),
        ("preparation", &["'owner'", "'both'"]),
    ];
    for (key, values) in keys {
        text += &format!("{key} = {}\n", one_of(rng, values));
    }
    text
}

/// A scenario whose effects are single stat changes, heals, wounds and counters.
pub fn basic_scenario(rng: &mut Rng) -> String {
    let mut text = rules(rng);
    let effect = |rng: &mut Rng| {
        let what = [
            "attack +2",
            "attack -3",
            "defense +1",
            "defense -2",
            "rerolls +2",
            "hits +1",
            "hits -1",
            "heal",
            "wound",
        ];
        format!("{} {}", one_of(rng, &["ally", "enemy", "allies", "enemies"]), one_of(rng, &what))
    };
    let trigger = |rng: &mut Rng| {
        format!("trigger = '{}'", one_of(rng, &["declared", "rolled", "wounded", "advantage"]))
    };
    for number in 0..6 {
        text += &format!(
            "[combatants.c{number}]\nattack = {}\ndefense = {}\nmorale = {}\n",
            1 + rng.below(5),
            rng.below(3),
            rng.below(3)
        );
        if rng.below(3) == 0 {
            text += &format!("effect = '{}'\n{}\n", effect(rng), trigger(rng));
        }
    }
    for number in 0..9 {
        let keys = match rng.below(4) {
            0 => format!("kind = 'active'\neffect = '{}'", effect(rng)),
            1 => format!("kind = 'passive'\nturns = 2\neffect = '{}'", effect(rng)),
            2 => format!("kind = 'reactive'\n{}\neffect = '{}'", trigger(rng), effect(rng)),
            _ => "kind = 'reactive'\ntrigger = 'advantage'\neffect = 'counter'".to_owned(),
        };
        text += &format!("[advantages.a{number}]\nmorale = {}\n{keys}\n", rng.below(2));
    }
    text + SIDES
}

/// A scenario with auras, tags, durations, conditions, computed amounts and effects of several clauses.
pub fn extended_scenario(rng: &mut Rng) -> String {
    const WINDOWS: [&str; 9] =
        ["declared", "rolled", "rerolled", "wounded", "scored", "dodged", "fallen", "end", "advantage"];
    let mut text = rules(rng);
    for number in 0..6 {
        let (attack, defense, morale, tags) =
            (1 + rng.below(5), rng.below(3), rng.below(3), ["knight", "mage"][number % 2]);
        text += &format!(
            "[combatants.c{number}]\nattack = {attack}\ndefense = {defense}\nmorale = {morale}\ntags = '{tags}'\n"
        );
        text += &match (rng.below(5), one_of(rng, &WINDOWS)) {
            (0, _) => String::new(),
            (1, _) => format!("trigger = 'always'\neffect = '{}'\n", aura(rng)),
            (2, _) => format!("effect = '{}'\n", effect(rng, true, "")),
            (_, window) => format!("trigger = '{window}'\neffect = '{}'\n", effect(rng, true, window)),
        };
    }
    for number in 0..9 {
        let (kind, window) = match rng.below(4) {
            0 => ("'active'".to_owned(), ""),
            1 => ("'passive'\nturns = 2".to_owned(), ""),
            _ => ("'reactive'".to_owned(), one_of(rng, &WINDOWS)),
        };
        let trigger = if window.is_empty() { String::new() } else { format!("trigger = '{window}'\n") };
        let (copies, effect) = (1 + rng.below(2), effect(rng, false, window));
        text += &format!(
            "[advantages.a{number}]\ncopies = {copies}\nkind = {kind}\n{trigger}effect = '{effect}'\n"
        );
    }
    text + SIDES
}

/// A scenario with `must`, second abilities, costs, delays, hides, tags in conditions, every trigger, house
/// rules and any die.
pub fn scenario_with_house_rules(rng: &mut Rng) -> String {
    const WINDOWS: [&str; 10] =
        ["", "start", "declared", "rolled", "rerolled", "wounded", "scored", "dodged", "fallen", "end"];
    const ABILITY_ONLY_TRIGGERS: [&str; 4] = ["hurt", "slew", "ally_fallen", "always"];
    let keys = |suffix: &str, window: &str, effect: String| {
        let trigger =
            if window.is_empty() { String::new() } else { format!("trigger{suffix} = '{window}'\n") };
        format!("{trigger}effect{suffix} = '{effect}'\n")
    };
    let mut text = rules(rng) + &format!("die = {}\n", one_of(rng, &[5, 6, 8, 20]));
    for number in 0..6 {
        let (attack, defense, tags) = (1 + rng.below(5), rng.below(3), ["knight", "mage"][number % 2]);
        text += &format!(
            "[combatants.c{number}]\nattack = {attack}\ndefense = {defense}\nmorale = 1\ntags = '{tags}'\n"
        );
        for suffix in ["", "2"].into_iter().take(rng.below(3) as usize) {
            let window = one_of(rng, &[&WINDOWS[..], &ABILITY_ONLY_TRIGGERS].concat());
            let effect = match (window, rng.below(3)) {
                ("always", _) => hiding_aura(rng, &["self", "other allies", "wounded enemies"]),
                ("fallen", 0) => "must, twice: self revive in 1 turn".to_owned(),
                (_, 0) => effect_with_delays(
                    rng,
                    &["must", "must, once", "must, spend 1"],
                    &["self", "foes", "other allies"],
                ),
                _ => effect_with_delays(
                    rng,
                    &["", "spend 1", "twice, spend 2, if self.mage == 1"],
                    &["self", "ally", "enemy"],
                ),
            };
            text += &keys(suffix, window, effect);
        }
    }
    for number in 0..9 {
        let (window, effect) = match rng.below(6) {
            0 => ("advantage", one_of(rng, &["counter", "spend 1: counter"]).to_owned()),
            _ => (
                one_of(rng, &WINDOWS),
                effect_with_delays(rng, &["", "", "spend 1"], &["ally", "enemy", "enemies"]),
            ),
        };
        let kind =
            if window.is_empty() { one_of(rng, &["'active'", "'passive'\nturns = 2"]) } else { "'reactive'" };
        text += &format!("[advantages.a{number}]\nkind = {kind}\n{}", keys("", window, effect));
    }
    for number in 0..rng.below(3) {
        let subjects = ["allies", "enemies", "wounded allies", "mage enemies"];
        let (window, effect) = match rng.below(4) {
            0 => ("always", hiding_aura(rng, &subjects)),
            _ => (
                one_of(rng, &WINDOWS),
                effect_with_delays(rng, &["", "once", "if turn > 2", "spend 1"], &subjects),
            ),
        };
        text += &format!("[house_rules.h{number}]\n{}", keys("", window, effect));
    }
    text + SIDES
}

/// An `always` effect on one of `subjects`, which may be a hide.
fn hiding_aura(rng: &mut Rng, subjects: &[&str]) -> String {
    let action = one_of(rng, &["hide", "taunt", "attack +2", "defense -1"]);
    let condition = one_of(rng, &["", " if foe.mage == 1", " if lead < 0", " if my.hand > 1"]);
    format!("{} {action}{condition}", one_of(rng, subjects))
}

/// An effect with one of `limits`, whose clauses fall on `subjects` and may have delays.
fn effect_with_delays(rng: &mut Rng, limits: &[&str], subjects: &[&str]) -> String {
    let clause = |rng: &mut Rng| {
        let action = match rng.below(4) {
            0 => one_of(rng, &["lead +1", "lead -(turn)", "draw 1", "discard 1", "dispel", "silence"])
                .to_owned(),
            1 => format!("{} {}", one_of(rng, subjects), one_of(rng, &["heal", "wound", "strike 4"])),
            _ => {
                let lasting = one_of(rng, &["hide", "taunt", "shield", "attack +2", "hit_on +30"]);
                format!(
                    "{} {lasting}{}",
                    one_of(rng, subjects),
                    one_of(rng, &["", " for 2 turns", " for good"])
                )
            }
        };
        action
            + one_of(rng, &["", "", " in 1 turn", " in 2 turns", " in 9 turns"])
            + one_of(rng, &["", "", " if chance(50)", " if target.knight == 1"])
    };
    let clauses = (0..=rng.below(2)).map(|_| clause(rng)).collect::<Vec<_>>().join("; ");
    match one_of(rng, limits) {
        "" => clauses,
        limits => format!("{limits}: {clauses}"),
    }
}

fn stat_change(rng: &mut Rng) -> String {
    let stat = one_of(rng, &["attack", "defense", "rerolls", "hits", "morale", "hit_on"]);
    format!(
        "{stat} {}",
        one_of(rng, &["+1", "+2", "-1", "-100", "+100", "+(lead)", "-(target.attack * turn)"])
    )
}

/// An `always` effect that changes health or a stat, or taunts.
fn aura(rng: &mut Rng) -> String {
    let who = one_of(rng, &["self", "allies", "other allies", "enemies", "wounded enemies", "mage allies"]);
    let condition =
        one_of(rng, &["", " if foe.wounded == 1", " if my.hand > their.standing", " if lead < 0"]);
    match rng.below(4) {
        0 => format!("self health {}", one_of(rng, &["-1", "+1", "+4"])),
        1 => format!("{who} taunt{condition}"),
        _ => format!("{who} {}{condition}", stat_change(rng)),
    }
}

/// An effect that is valid for an ability or an Advantage with the trigger `window`, which is empty for none.
fn effect(rng: &mut Rng, is_ability: bool, window: &str) -> String {
    let limits = ["", "", "", "if turn > 1: ", "if target.wounded == 0: ", "once: ", "twice, if lead <= 0: "];
    let limits = one_of(rng, &limits[..if is_ability { 7 } else { 5 }]);
    if rng.below(8) == 0 {
        let who = if is_ability && window == "fallen" { "self" } else { "ally" };
        return format!("{limits}{who} revive; {who} shield");
    }
    let clauses: Vec<String> = (0..=rng.below(3)).map(|_| clause(rng, is_ability, window)).collect();
    format!("{limits}{}", clauses.join("; "))
}

fn clause(rng: &mut Rng, is_ability: bool, window: &str) -> String {
    let subjects =
        ["ally", "enemy", "allies", "enemies", "wounded ally", "knight enemy", "self", "foes", "other ally"];
    let who = one_of(rng, &subjects[..if is_ability { 9 } else { 6 }]);
    let duration = one_of(rng, &["", "", " for 2 turns", " for good"]);
    let action = match rng.below(8) {
        0 | 1 => format!("{who} {}{duration}", stat_change(rng)),
        2 => format!("{who} {}{duration}", one_of(rng, &["shield", "taunt"])),
        3 | 4 => format!("{who} {}", one_of(rng, &["heal", "wound", "strike 3", "strike (turn - 2)"])),
        5 if window == "advantage" => "counter".to_owned(),
        _ => {
            one_of(rng, &["lead +1", "lead -(lead)", "draw 2", "draw 100", "discard 1", "dispel", "silence"])
                .to_owned()
        }
    };
    action + one_of(rng, &["", "", "", " if chance(50)", " if target.attack > 2 or my.wounded > 0"])
}
