//! Tests that effects parse, print as they were typed, read well in English, and give helpful errors.

use crate::error::{Result, Source};
use crate::game::Rng;
use crate::game::equilibrium::cards::Catalogue;
use crate::game::equilibrium::cards::random_cards::{extended_scenario, scenario_with_house_rules};
use crate::input::parse_toml;

fn read(cards: &str) -> Result<Catalogue> {
    Catalogue::read(parse_toml(Source::in_memory("cards", cards))?.table("cards")?)
}

/// Reads a card with this effect, and describes it in English. The card is an Advantage if `trigger` is
/// `active`, and otherwise a Combatant.
fn describe_card(trigger: &str, effect: &str) -> Result<String> {
    let keys = match trigger {
        "active" => "[advantages.c]\nkind = 'active'".to_owned(),
        "" => "[combatants.c]\nattack = 4\ndefense = 1".to_owned(),
        _ => format!("[combatants.c]\nattack = 4\ndefense = 1\ntrigger = '{trigger}'"),
    };
    let cards = read(&format!(
        "combatants.k = {{ attack = 1, defense = 1, tags = 'Knight, half-elf, must, hide, start, spend, leader, attack' }}\n{keys}\neffect = {effect:?}"
    ))?;
    Ok(cards.combatants.get("c").or(cards.advantages.get("c")).unwrap().in_words())
}

#[test]
fn an_effect_prints_as_it_was_typed() {
    let mut rng = Rng::from_seed(1);
    for round in 0..300 {
        let table =
            if round < 150 { extended_scenario(&mut rng) } else { scenario_with_house_rules(&mut rng) };
        let cards = read(&table).unwrap();
        let all = cards.combatants.cards().chain(cards.advantages.cards()).chain(&cards.house_rules);
        let shown: Vec<String> = all
            .flat_map(|card| card.parts())
            .map(|part| part.effect.to_string())
            .filter(|effect| !effect.is_empty())
            .collect();
        let effects = table.lines().filter(|line| line.starts_with("effect"));
        let typed = effects.filter_map(|line| line.split('\'').nth(1));
        assert_eq!(shown, typed.collect::<Vec<_>>());
    }
}

#[test]
fn spaces_dashes_and_letter_case_make_no_difference() {
    let clean =
        describe_card("", "once, if lead < 0: half-elf ally defense -1 for 2 turns; self heal").unwrap();
    for typed in [
        "ONCE,IF LEAD<0:Half–Elf Ally Defence−1 for 2 turns\nself heal;",
        " once if lead < 0 :\n half-elf ally defense +-1 for 2 turn ;; self  heal ",
    ] {
        assert_eq!(describe_card("", typed).unwrap(), clean);
    }
}

#[test]
fn cards_are_described_in_english() {
    let cards = [
        (
            "always",
            "self attack +2 if foe.wounded == 1",
            "While it stands: this Combatant gets +2 attack, if its foe in the battle is wounded.",
        ),
        (
            "fallen",
            "once: self revive",
            "was knocked out, once a game, you may use it: this Combatant stands again, one wound short of falling.",
        ),
        (
            "active",
            "if lead < 0: lead +2",
            "In Preparation, only if your lead is below 0, you may play it: your lead moves by +2.",
        ),
        (
            "active",
            "enemy wound; ally heal",
            "one enemy that you choose takes a wound; the ally with most wounds heals one wound.",
        ),
        ("always", "self hit_on -1", "this Combatant hits on 1 more face of the die."),
        ("end", "must: self wound", "at most once a turn, you must use it: this Combatant takes a wound."),
        (
            "active",
            "spend 2: enemy wound in 3 turns",
            "at the cost of 2 cards from your hand, discarded at random, you may play it: 3 turns later, at the turn's start, one enemy that you choose takes a wound.",
        ),
        (
            "hurt",
            "self hide; self attack +3 in 1 turn",
            "(no enemy may name it) this turn; 1 turn later, at the turn's start, this Combatant gets +3 attack for that turn.",
        ),
        ("always", "self attack +2 if foe.half-elf == 1", "if its foe in the battle has the tag half-elf."),
        (
            "",
            "lead +(self.leader-turn)",
            "+((1 if this Combatant has the tag leader, else 0)-the turn's number).",
        ),
        ("", "lead +1 if self.attack == 1", "if the printed attack of this Combatant is 1."),
        ("active", "must ally heal", "you may play it: one must ally that you choose heals one wound."),
        ("", "must: must allies heal", "you must use it: each of your must Combatants heals one wound."),
        ("active", "hide ally hide", "one hide ally that you choose hides (no enemy may name it) this turn."),
        (
            "active",
            "spend enemy wound if target.start == 0",
            "takes a wound, if the target lacks the tag start.",
        ),
    ];
    for (trigger, effect, words) in cards {
        let description = describe_card(trigger, effect).unwrap();
        assert!(description.ends_with(words), "{description}");
    }
}

#[test]
fn an_error_shows_the_nearest_valid_form() {
    let cases = [
        ("always", "self attack +2 if wounded", "write `self.wounded == 1`"),
        ("always", "self attack +2 if enemy.wounded", "write `foe.wounded == 1`"),
        ("always", "other knight allies attack +1", "only one such word"),
        ("wounded", "attacker wound", "write `foes`"),
        ("active", "heal ally", "write `ally heal`"),
        ("active", "ally draw 2", "write `draw 1`"),
        ("active", "draw a card", "write `draw 1`"),
        ("active", "ally attack 2", "needs a sign"),
        ("active", "ally +2 attack", "`ally attack +2`"),
        ("active", "ally atack +2", "did you mean `attack`"),
        ("active", "morale +2", "`lead +2` to move the morale track"),
        ("active", "ally attack +1 permanently", "write `for good`"),
        ("active", "ally attack +1 for 2 rounds", "`for 2 turns` or `for good`"),
        ("active", "ally heal and enemy wound", "`;` between clauses"),
        ("active", "ally heal 2", "the clause twice"),
        ("active", "must: ally wound", "an Advantage is always its player's choice"),
        ("end", "must: ally wound", "write `allies`"),
        ("end", "must self wound", "as in `must: self wound`"),
        ("end", "once, must: self wound", "in this order"),
        ("end", "self heal; must: self wound", "under `effect2`"),
        ("advantage", "must: counter", "can't have the trigger `advantage`"),
        ("always", "must: self attack -1", "drop `must`"),
        ("always", "spend 1: self attack +1", "has no limits"),
        ("active", "spend 17: enemy wound", "the limit is 1 to 16"),
        ("active", "spend a card: enemy wound", "`spend 1: enemy wound`"),
        ("advantage", "counter in 1 turn", "can't wait"),
        ("always", "self attack +1 in 2 turns", "`if turn >= 3`"),
        ("active", "enemy wound in 0 turns", "the limit is 1 to 100"),
        ("active", "enemy wound next turn", "`in 1 turn`"),
        ("active", "in 2 turns enemy wound", "`enemy wound in 2 turns`"),
        ("active", "enemy wound if lead < 0 in 2 turns", "the delay before `if`"),
        ("active", "ally hide in 1 turn for 2 turns", "the duration before"),
        ("always", "self attack +1 if foe.undead == 1", "no Combatant has the tag `undead`"),
        ("always", "self attack +1 if foe.knigt == 1", "did you mean `knight`"),
        ("always", "self attack +1 if foe.atack > 1", "did you mean `foe.attack`"),
        ("active", "all enemies wound", "drop `all`"),
        ("active", "knigt ally heal", "did you mean `knight`"),
        ("", "once ally heal", "as in `once: ally heal`"),
        ("", "once:", "ends too soon"),
        ("active", "once: ally heal", "an Advantage is played once"),
        ("active", "self heal", "write `ally` or `allies`"),
        ("active", "ally attack +(self.attack)", "write `target.attack`"),
        ("", "self attack +1 if foe.wounded == 1", "write `target.wounded`"),
        ("", "if chance(50): enemy wound", "put it after a clause"),
        ("", "self revive", "needs the trigger `fallen`"),
        ("", "self health +1", "with the trigger `always`"),
        ("active", "ally revive; enemy wound", "make two cards"),
        ("active", "enemy wound for 2 turns", "has no duration"),
        ("always", "ally attack +1", "nobody is chosen"),
        ("always", "self heal", "such as `end`"),
        ("always", "self health +3; self health +2", "7 wounds: the limit is 1 to 6"),
        ("active", "ally attack +101", "the limit is 100"),
        ("active", "lead +99999999999999999999", "the limit is 1,000"),
        ("active", "ally shield for 101 turns", "the limit is 1 to 100"),
        ("", "0 times: ally heal", "the limit is 1 to 1,000"),
        ("active", &format!("lead +{}1{}", "(".repeat(66), ")".repeat(66)), "levels of nesting"),
        ("active", "lead +(turn * turn * turn * turn)", "could pass 64 bits"),
    ];
    for (trigger, effect, words) in cases {
        let error = describe_card(trigger, effect).expect_err(effect).to_string();
        assert!(error.contains(words), "{error}");
    }
}
