use super::board::{Fighter, Roll, TEAM};
use super::cards::Timing;
use super::plays::Play;
use super::turn::Step;
use super::*;
use crate::error::Source;
use crate::game::testing::{check_facts_keep_to_their_ranges, one_of, play_at_random, setup};
use crate::game::{Design, MoveSet, Outcome, View};
use crate::input::parse_toml;
use crate::strategy::{CompiledStrategy, List, Player, Search};

fn duel(lines: [&str; 2], rules: &str) -> Duel {
    exact_duel(lines, &parse_toml(Source::loose("rules", rules)).unwrap()).unwrap()
}

#[test]
fn the_odds_match_all_270_rows_worked_out_die_by_die() {
    let rows: Vec<&str> = include_str!("../../../tests/cases/dice-odds.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 270);
    for row in rows {
        let numbers: Vec<f64> = row.split([',', '/']).map(|number| number.parse().unwrap()).collect();
        let [attack, rerolls, defense, ways, of] = numbers[..] else { panic!("{row}") };
        let odds = duel([&format!("{attack}/0/{rerolls}"), &format!("0/{defense}/0")], "").wound[0];
        assert!((odds - ways / of).abs() < 1e-12, "{row}: {odds}");
    }
}

#[test]
fn the_odds_match_rerolling_one_missed_die_at_a_time() {
    fn wound_chance(hit: f64, [dice, rerolls, hits, misses, needed]: [u32; 5]) -> f64 {
        let next = |state| wound_chance(hit, state);
        match (dice, rerolls, misses) {
            (1.., ..) => {
                hit * next([dice - 1, rerolls, hits + 1, misses, needed])
                    + (1.0 - hit) * next([dice - 1, rerolls, hits, misses + 1, needed])
            }
            (0, 1.., 1..) => next([1, rerolls - 1, hits, misses - 1, needed]),
            _ => f64::from(hits >= needed),
        }
    }
    let mut rng = Rng::from_seed(1);
    for _ in 0..300 {
        let [hit_on, attack, rerolls, defense] = [1 + rng.below(6), rng.below(8), rng.below(5), rng.below(5)];
        for (wound_on, needed) in [("beat", defense + 1), ("meet", defense)] {
            let rules = format!("hit_on = {hit_on}\nwound_on = '{wound_on}'");
            let odds = duel([&format!("{attack}/0/{rerolls}"), &format!("0/{defense}/0")], &rules).wound[0];
            assert!(
                (odds - wound_chance(f64::from(7 - hit_on) / 6.0, [attack, rerolls, 0, 0, needed])).abs()
                    < 1e-12
            );
        }
    }
}

/// Random rules, and random cards that both sides are dealt from.
fn random_table(rng: &mut Rng) -> String {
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
    keys.iter().for_each(|(key, values)| text += &format!("{key} = {}\n", one_of(rng, values)));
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
    text + "[a]\ncombatants = 'all'\nadvantages = 'all'\n[b]\ncombatants = 'all'\nadvantages = 'all'"
}

#[test]
fn under_random_rules_and_cards_the_events_add_up_and_every_game_ends() {
    let (mut rng, facts, mut outcomes) = (Rng::from_seed(2), Equilibrium::facts(), [0; 4]);
    for seed in 0..1_500 {
        let setup = setup::<Equilibrium>(&random_table(&mut rng));
        let (outcome, end, events) = play_at_random::<Equilibrium>(&setup, seed, |state, view| {
            assert_eq!(state.board.wounded & !state.board.standing, 0);
            assert_eq!(state.board.outcome(&setup.rules), None);
            check_facts_keep_to_their_ranges(&facts, view);
        });
        for seat in Seat::BOTH {
            let (mine, theirs) = (&events[seat], &events[seat.other()]);
            assert_eq!(
                mine[event::ADVANTAGE] + u64::from(end.holdings[seat].hand_size()),
                setup.rules.hand as u64
            );
            assert_eq!(
                mine[event::WIN_MORALE] + mine[event::WIN_KNOCKOUT],
                u64::from(outcome == Outcome::win_for(seat))
            );
            assert!(mine[event::COUNTER] <= theirs[event::ADVANTAGE]);
        }
        let knockouts = events[0][event::KNOCKOUT] + events[1][event::KNOCKOUT];
        assert_eq!(knockouts + u64::from(end.board.standing.count_ones()), 2 * setup.rules.fielded as u64);
        outcomes[outcome as usize] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

/// Every built-in list, and `search`.
fn players() -> Vec<Player<Equilibrium>> {
    let lists = Equilibrium::STRATEGIES
        .iter()
        .map(|(name, file)| CompiledStrategy::List(List::from_text(name, file).unwrap().into()));
    let search = CompiledStrategy::Search(Search::new(12).unwrap());
    lists.chain([search]).map(|strategy| Player { strategy: strategy.into(), mistakes: 0.0 }).collect()
}

#[test]
fn a_hidden_hand_or_a_sealed_declaration_never_changes_a_choice() {
    let (mut rng, players) = (Rng::from_seed(3), players());
    let (mut other_hands, mut other_declarations) = (0, 0);
    for seed in 0..120 {
        let setup = setup::<Equilibrium>(&random_table(&mut rng));
        play_at_random::<Equilibrium>(&setup, seed, |state, view| {
            if !view.legal.has_several() {
                return;
            }
            let (opponent, mut altered) = (view.seat.other(), *state);
            setup.deal_hand_again(&mut altered, opponent, &mut rng);
            if state.step == Step::Declare && opponent == Seat::A {
                let roll =
                    Roll { roller: Fighter::first_of(state.board.standing), target: state.chooser(Seat::B) };
                altered.named[opponent] ^= 1 << roll.pair();
                other_declarations += 1;
            }
            other_hands +=
                u32::from(altered.holdings[opponent].cards[TEAM..] != state.holdings[opponent].cards[TEAM..]);
            for player in &players {
                let choose = |state| {
                    player.choose_once(View::new(&setup, state, view.seat, view.decision, view.legal), seed)
                };
                assert_eq!(choose(state), choose(&altered));
            }
        });
    }
    assert!(other_hands > 300 && other_declarations > 100, "{other_hands}, {other_declarations}");
}

#[test]
fn who_is_yet_to_play_in_a_window_tells_nothing_of_their_hand() {
    let (mut rng, mut with_nothing) = (Rng::from_seed(4), 0);
    for seed in 0..200 {
        let setup = setup::<Equilibrium>(&random_table(&mut rng));
        play_at_random::<Equilibrium>(&setup, seed, |state, _| {
            if let Step::Plays(timing @ (Timing::Declared | Timing::Rolled)) = state.step
                && state.queue[0] != Some(state.owner)
            {
                assert_eq!(state.queue[1], Some(state.owner));
                with_nothing += u32::from(state.holdings[state.owner].waiting_for(timing) == 0);
            }
        });
    }
    assert!(with_nothing > 20);
}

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
        let setup = setup::<Equilibrium>(&(random_table(&mut rng) + &harm));
        play_at_random::<Equilibrium>(&setup, seed, |state, view| {
            let moves =
                view.legal.moves().filter(|choice| view.decision != decision::DECLARE && !choice.is_word());
            for play in moves.map(|choice| Play::new(view.seat, choice)) {
                if state.card(&setup, view.seat, play.slot()).name == "harm" {
                    assert!(gain::gain(&setup, state, play) <= 0, "{harm}");
                    plays += 1;
                }
            }
        });
    }
    assert!(plays > 1_000);
}

/// The `gain` of each play at the first question, with side a starting.
fn first_gains(table: &str) -> Vec<i64> {
    let (setup, mut first) = (setup::<Equilibrium>(table), None);
    play_at_random::<Equilibrium>(&setup, 0, |_, view| {
        let plays = view.legal.moves().filter(|choice| !choice.is_word());
        first.get_or_insert_with(|| plays.map(|play| view.fact(facts::Fact::Gain, play)).collect());
    });
    first.unwrap()
}

#[test]
fn gain_is_what_the_manual_s_weights_give_on_paper() {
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

/// Stored results rest on these values, and on the draws that lead to them.
#[test]
fn gain_keeps_its_released_values() {
    let (mut rng, mut plays, mut signature) = (Rng::from_seed(6), 0, 0);
    for seed in 0..2_000 {
        let setup = setup::<Equilibrium>(&random_table(&mut rng));
        play_at_random::<Equilibrium>(&setup, seed, |_, view| {
            for play in view.legal.moves().filter(|it| view.decision != decision::DECLARE && !it.is_word()) {
                signature = crate::game::mix(signature ^ view.fact(facts::Fact::Gain, play) as u64);
                plays += 1;
            }
        });
    }
    assert_eq!((plays, signature), (47_632, 11_840_829_783_669_073_361));
}
