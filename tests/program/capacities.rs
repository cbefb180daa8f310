//! Equilibrium's fixed capacities: what outgrows one is either played in full or refused.
//!
//! In these games no die matters, so the turn in which each ends can be worked out by hand.

use crate::support::Desk;

/// A game in which side a fields four copies of `Hero`, which has these keys, and nobody can wound by rolling.
fn with_hero(hero: &str, more: &str) -> Desk {
    Desk::with(&format!(
        "game = 'equilibrium'\ngames = 2\nstrategy = 'greedy'\nrules.fielded = 4
        sides.a.team = 'Hero'\nsides.b.team = '0/1/0'
        combatants.Hero = {{ attack = 0, defense = 1, {hero} }}\n{more}"
    ))
}

fn length(desk: &Desk, flags: &str) -> f64 {
    desk.matchup(&format!("s.toml {flags}")).number("length_mean")
}

#[test]
fn every_delayed_clause_of_a_house_rule_resolves() {
    let desk = Desk::with(
        "game = 'equilibrium'\nstrategy = 'cautious'\nrules = { fielded = 4, max_turns = 14 }
        house_rules.doom = { trigger = 'start', effect = 'allies defense +1 for good in 5 turns' }
        sides.a.team = '0/1/0'\nsides.b.team = '0/1/0'",
    );
    let replay = desk.ok("replay s.toml --game 0");
    // Eight Combatants begin to wait in each of 14 turns, and those of the first 9 turns come due.
    assert_eq!(replay.matches("waits for turn").count(), 8 * 14);
    assert_eq!(replay.matches("came due").count(), 8 * 9);
}

#[test]
fn hundreds_of_clauses_can_be_delayed_under_any_strategy() {
    // From turn 81 on the lead grows by 4 a turn, and so reaches 40 in turn 90. By then 320 clauses wait.
    let desk = with_hero("trigger = 'end', effect = 'must: lead +1 in 80 turns'", "rules.goal = 40");
    assert_eq!(length(&desk, ""), 90.0);
    assert_eq!(length(&desk, "--set strategy=expert --set params.practice=2"), 90.0);
}

#[test]
fn a_delayed_dispel_cancels_the_clauses_that_are_due_after_it() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 2\nrules = { fielded = 1, max_turns = 5 }
        sides.a.team = 'Monk'\nsides.b.team = 'Witch'
        combatants.Monk = { attack = 0, defense = 1, trigger = 'start', effect = 'must, once: dispel in 2 turns' }
        combatants.Witch = { attack = 0, defense = 1, trigger = 'end', effect = 'must, once: lead +10 in 2 turns' }",
    );
    assert_eq!(length(&desk, ""), 5.0);
    assert_eq!(length(&desk, "--set combatants.Monk.trigger=end --set combatants.Witch.trigger=start"), 3.0);
}

#[test]
fn every_shield_cancels_a_wound() {
    // Each Hero gets 4 × 30 shields, and takes a wound in each turn from the 31st. The 122nd wound is a knockout.
    let desk = with_hero(
        "trigger = 'start', effect = 'must: allies shield for good if turn <= 30', \
         trigger2 = 'end', effect2 = 'must: self wound if turn > 30'",
        "rules.max_turns = 200",
    );
    assert_eq!(length(&desk, ""), 152.0);
}

#[test]
fn computed_amounts_and_morale_are_not_truncated() {
    // Every die hits, so the roll succeeds once 60 × turn is above a defense of 100 + 100, which is in turn 4.
    let duel = "rules.hit_on = 1\ncombatants.Wall = { attack = 0, defense = 100, trigger = 'always', effect = 'self defense +100' }";
    let flags = "--set rules.fielded=1 --set sides.b.team=Wall";
    let desk = with_hero("morale = 10, trigger = 'always', effect = 'self attack +(60 * turn)'", duel);
    assert_eq!(length(&desk, flags), 4.0);

    // One success worth 1,100 takes the lead from -50 to past the goal of 1,000.
    let desk = with_hero(
        "morale = 1000, trigger = 'start', effect = 'must: lead -50; self attack +2; self morale +100'",
        "rules.hit_on = 1\nrules.goal = 1000",
    );
    assert_eq!(length(&desk, "--set rules.fielded=1"), 1.0);
}

#[test]
fn a_number_past_the_limit_is_refused() {
    let desk = with_hero("trigger = 'end', effect = 'must: self defense +(1000 * turn) for good'", "");
    desk.refused("run s.toml", &["in turn 10 of a game", "of `Hero`", "50,000", "smaller amounts"]);
    let desk = with_hero("trigger = 'end', effect = 'must: enemies strike (50000 * turn)'", "");
    desk.refused("run s.toml", &["in turn 1 of a game", "50,000"]);
    let desk = with_hero("trigger = 'always', effect = 'self morale +(20000 * turn)'", "");
    desk.refused("run s.toml", &["in turn 3 of a game", "`always` effects", "50,000"]);
}

#[test]
fn a_hand_stops_at_sixteen_cards_as_the_rules_say() {
    let desk = with_hero(
        "trigger = 'end', effect = 'must: draw 1'",
        "sides.a.advantages = 'all'
        advantages.Dud = { kind = 'reactive', trigger = 'advantage', effect = 'counter', copies = 17 }",
    );
    // The hand starts with 4 cards, so 12 of the 13 others are drawn.
    assert_eq!(desk.ok("replay s.toml --game 0").matches("draws Dud").count(), 12);
}
