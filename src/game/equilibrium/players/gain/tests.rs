//! Tests `gain` against values worked out on paper, against pinned signatures, and its fast path against full
//! resolution.

use super::*;
use crate::game::Rng;
use crate::game::equilibrium::cards::effect::SimpleEffect;
use crate::game::equilibrium::cards::random_cards::{
    basic_scenario, extended_scenario, scenario_with_house_rules,
};
use crate::game::equilibrium::players::facts;
use crate::game::equilibrium::{Equilibrium, decision};
use crate::game::testing::{one_of, play_at_random, setup};

#[test]
fn a_card_that_only_harms_its_holder_never_gains() {
    let (mut rng, mut plays) = (Rng::from_seed(5), 0);
    let harms = [
        "ally wound",
        "allies attack -1",
        "ally defense -1",
        "enemies hits +1",
        "enemy heal",
        "enemy rerolls +3",
        "ally hit_on +1 for good",
        "allies morale -1",
        "enemy shield for 2 turns",
        "ally strike 4",
        "lead -1 if chance(30)",
        "ally wound in 2 turns",
        "allies attack -1 for 2 turns in 1 turn",
        "allies strike 3 in 5 turns",
        "spend 1: lead +0",
    ];
    for seed in 0..600 {
        let kind = one_of(
            &mut rng,
            &[
                "'active'",
                "'passive'\nturns = 3",
                "'reactive'\ntrigger = 'declared'",
                "'reactive'\ntrigger = 'rolled'",
            ],
        );
        let harm = format!(
            "\n[advantages.harm]\ncopies = 6\neffect = '{}'\nkind = {kind}",
            one_of(&mut rng, &harms)
        );
        let setup = setup(&Equilibrium, &(basic_scenario(&mut rng) + &harm));
        play_at_random(&Equilibrium, &setup, seed, |state, view| {
            let moves =
                view.legal.moves().filter(|choice| view.decision != decision::DECLARE && !choice.is_word());
            for (choice, play) in
                moves.map(|choice| (choice, Play::new(state.effective_board(&setup), view.seat, choice)))
            {
                if play.card(&setup).name == "harm" {
                    assert!(view.fact(facts::Fact::Gain, choice) <= 0, "{harm}");
                    plays += 1;
                }
            }
        });
    }
    assert!(plays > 1_000);
}

/// The `gain` of each play at the first decision of the scenario `table`, with side a as the first player.
fn first_gains(table: &str) -> Vec<i64> {
    let (setup, mut first) = (setup(&Equilibrium, table), None);
    play_at_random(&Equilibrium, &setup, 0, |_, view| {
        let plays = view.legal.moves().filter(|choice| !choice.is_word());
        first.get_or_insert_with(|| plays.map(|play| view.fact(facts::Fact::Gain, play)).collect());
    });
    first.unwrap()
}

#[test]
fn gain_matches_the_documented_weights_on_paper() {
    let gain_of = |card: &str| {
        let sides = "a = { combatants = '2/1/0 +1', advantages = 'c' }\nb.combatants = '2/1/0 -1'";
        first_gains(&format!("rules.fielded = 1\n{sides}\n[advantages.c]\n{card}"))
    };
    // Each wounds the other one time in 9, so a first wound is 250 × 10/9 = 277.8. A point of lead is 50.
    assert_eq!(gain_of("kind = 'active'\nmorale = 2"), [100]);
    assert_eq!(gain_of("kind = 'active'\nmorale = 10"), [1_000]);
    assert_eq!(gain_of("kind = 'active'\neffect = 'enemy wound'"), [278]);
    // A third die wounds 7 times in 27: 4/27 × (277.8 + 50) = 48.6, and 1.7 times that for two turns.
    assert_eq!(gain_of("kind = 'active'\neffect = 'ally attack +1'"), [49]);
    assert_eq!(gain_of("kind = 'passive'\nturns = 2\neffect = 'ally attack +1'"), [83]);
    assert_eq!(gain_of("kind = 'active'\neffect = 'ally attack -1'"), [-37]);
}

/// How many plays are offered in random games of the scenarios from `table`, and a hash of their gains.
fn signature(games: u64, table: fn(&mut Rng) -> String) -> (u32, u64) {
    let (mut rng, mut plays, mut signature) = (Rng::from_seed(6), 0, 0);
    for seed in 0..games {
        let setup = setup(&Equilibrium, &table(&mut rng));
        play_at_random(&Equilibrium, &setup, seed, |_, view| {
            for play in
                view.legal.moves().filter(|choice| view.decision != decision::DECLARE && !choice.is_word())
            {
                signature = crate::game::mix(signature ^ view.fact(facts::Fact::Gain, play) as u64);
                plays += 1;
            }
        });
    }
    (plays, signature)
}

/// Stored results depend on these values, and on the random draws that lead to them.
#[test]
fn gain_keeps_its_released_values() {
    assert_eq!(signature(2_000, basic_scenario), (47_632, 11_840_829_783_669_073_361));
    assert_eq!(signature(600, extended_scenario), (14_057, 5_235_004_898_271_998_161));
}

#[test]
fn gain_weighs_chance_strikes_shields_and_cards_as_on_paper() {
    let gain_of = |effect: &str| {
        let sides = "a = { combatants = '2/1/0 +1', advantages = ['c', 'c', 'c'] }\nb = { combatants = '2/1/0 -1', advantages = 'c' }";
        let card = format!("[advantages.c]\nkind = 'active'\neffect = '{effect}'");
        first_gains(&format!("rules = {{ fielded = 1, hand = 1 }}\n{sides}\n{card}"))[0]
    };
    // As above, a wound is 277.8, a success 327.8, and a roll succeeds one time in 9.
    assert_eq!(gain_of("enemy wound if chance(25)"), 70);
    assert_eq!(gain_of("enemy strike 2"), 31);
    assert_eq!(gain_of("ally shield"), 37);
    assert_eq!(gain_of("ally morale +9"), 50);
    // Two dice that hit on 4 both hit one time in 4.
    assert_eq!(gain_of("ally hit_on -1"), 46);
    assert_eq!(
        [gain_of("draw 1"), gain_of("draw 5"), gain_of("discard 5"), gain_of("silence")],
        [60, 120, 60, 25]
    );
    // Two coins: a quarter of the time a win, and half the time a wound.
    assert_eq!(gain_of("enemy wound if chance(50); enemy wound if chance(50)"), 389);
}

#[test]
fn gain_weighs_delays_costs_and_hides_as_on_paper() {
    let gain_of = |effect: &str, rules: &str| {
        let sides = "a = { combatants = '2/1/0 +1', advantages = ['c', 'c'] }\nb.combatants = '2/1/0 -1'";
        let card = format!("[advantages.c]\nkind = 'active'\neffect = '{effect}'");
        first_gains(&format!("{sides}\n{card}\n[rules]\nfielded = 1\n{rules}"))[0]
    };
    // As above, a wound is 277.8 and a third die 48.6. The turns to come count 0.7, 0.45, 0.25 and then 0.15.
    assert_eq!(
        [1, 2, 3, 4].map(|turns| gain_of(&format!("enemy wound in {turns} turns"), "")),
        [195, 125, 70, 42]
    );
    assert_eq!(gain_of("ally attack +1 in 1 turn", ""), 34);
    assert_eq!(gain_of("enemy strike 2 in 1 turn", ""), 22);
    assert_eq!(gain_of("lead +10 in 2 turns", ""), 450);
    assert_eq!(gain_of("enemy wound in 2 turns", "max_turns = 2"), 0);
    assert_eq!(gain_of("spend 1: enemy wound", ""), 278 - 60);
    // The enemy loses a roll that succeeds one time in 9, and is worth 327.8.
    assert_eq!(gain_of("ally hide", "battles = 'one-way'"), 37);
    assert_eq!(gain_of("ally hide for 2 turns", "battles = 'one-way'"), 62);
}

#[test]
fn a_dispel_gains_what_the_waiting_clause_would_cost() {
    let table = "rules.fielded = 1\na = { combatants = '2/1/0 +1', advantages = 'c' }\nb.combatants = 'Witch'
        advantages.c = { kind = 'active', effect = 'dispel' }
        combatants.Witch = { attack = 2, defense = 1, trigger = 'start', effect = 'must: enemies wound in 2 turns' }";
    let (setup, mut gains) = (setup(&Equilibrium, table), Vec::new());
    play_at_random(&Equilibrium, &setup, 0, |state, view| {
        let plays = view
            .legal
            .moves()
            .filter(|choice| state.turn == 1 && view.decision == decision::PREPARE && !choice.is_word());
        gains.extend(plays.map(|play| view.fact(facts::Fact::Gain, play)));
    });
    assert_eq!(gains, [125]);
}

#[test]
fn the_fast_path_matches_full_resolution() {
    let (mut rng, mut quick_plays) = (Rng::from_seed(7), [0; 4]);
    for seed in 0..1_500 {
        let table = [basic_scenario, basic_scenario, extended_scenario, scenario_with_house_rules]
            [seed as usize % 4](&mut rng);
        let setup = setup(&Equilibrium, &table);
        play_at_random(&Equilibrium, &setup, seed, |state, view| {
            let effective = state.effective_board(&setup);
            let mut without = ResolvedBoard::new(effective);
            if !without.resolve_current_stack(effective) {
                return;
            }
            let stakes = Stakes::new(EffectiveBoard { board: &without.board, ..effective }, view.seat);
            for choice in
                view.legal.moves().filter(|choice| view.decision != decision::DECLARE && !choice.is_word())
            {
                let play = Play::new(effective, view.seat, choice);
                if let Some(gain) = without.gain(effective, &stakes, play) {
                    assert_eq!(
                        gain,
                        gain_by_full_resolution(&Stakes::new(effective, view.seat), play),
                        "{table}"
                    );
                    quick_plays[match play.card(&setup).effect.simple {
                        Some(SimpleEffect::Heal(_)) => 0,
                        Some(SimpleEffect::Wound(_)) => 1,
                        Some(SimpleEffect::Counter) => 2,
                        _ => 3,
                    }] += 1;
                }
            }
        });
    }
    assert!(quick_plays.iter().all(|&plays| plays > 100), "{quick_plays:?}");
}
