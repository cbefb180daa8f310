//! Checks Equilibrium's odds against independent calculations, and its invariants in games with random rules,
//! cards and moves. The last two tests check that no strategy can use hidden information.

use super::cards::Timing;
use super::cards::random_cards::{basic_scenario, extended_scenario, scenario_with_house_rules};
use super::rules::plays::Play;
use super::rules::state::Step;
use super::table::board::Stat;
use super::table::sets::{Battles, Fighter, Fighters, Roll};
use super::*;
use crate::error::Source;
use crate::game::testing::{check_facts_keep_to_their_ranges, play_at_random, setup};
use crate::game::{MoveSet, Outcome, View};
use crate::input::parse_toml;
use crate::strategy::learned::{LearnedStrategy, TrainingLength};
use crate::strategy::{CompiledStrategy, Player, PriorityList, Search};

fn duel(lines: [&str; 2], rules: &str) -> Duel {
    exact_duel(lines, &parse_toml(Source::in_memory("rules", rules)).unwrap()).unwrap()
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
        let die = 2 + rng.below(19);
        let [hit_on, attack, rerolls, defense] =
            [1 + rng.below(die), rng.below(8), rng.below(5), rng.below(5)];
        for (wound_on, needed) in [("beat", defense + 1), ("meet", defense)] {
            let rules = format!("die = {die}\nhit_on = {hit_on}\nwound_on = '{wound_on}'");
            let odds = duel([&format!("{attack}/0/{rerolls}"), &format!("0/{defense}/0")], &rules).wound[0];
            assert!(
                (odds
                    - wound_chance(
                        f64::from(die + 1 - hit_on) / f64::from(die),
                        [attack, rerolls, 0, 0, needed]
                    ))
                .abs()
                    < 1e-12
            );
        }
    }
}

/// The text of a scenario with random rules and cards, in the basic card language, the extended one, or with
/// house rules too.
fn random_scenario(rng: &mut Rng) -> String {
    [basic_scenario, extended_scenario, scenario_with_house_rules][rng.below(3) as usize](rng)
}

/// Asserts what must hold of the state at every decision.
fn check_the_position(setup: &Setup, state: &State) {
    let board = &state.board;
    assert_eq!(board.wounded & !board.standing, Fighters::NONE);
    assert_eq!(board.outcome(&setup.rules), None);
    assert!(state.waiting.iter().all(|clause| clause.due > state.turn));
    let unchanged = state.lasting.board_in(u32::MAX, board);
    for fighter in board.standing.iter() {
        assert!((0..board.health(fighter)).contains(&board.wounds(fighter)));
        assert!(board[fighter][Stat::Shields] >= 0 && board[fighter][Stat::Taunts] >= 0);
        if !state.lasting.outlasts(u32::MAX - 1) {
            assert_eq!(unchanged[fighter], state.effective_board(setup).printed(fighter));
        }
    }
    for seat in Seat::BOTH.into_iter().filter(|&seat| setup.sides[seat].can_draw) {
        // No card is drawn more often than the side lists it.
        let (pile, out) = (setup.sides[seat].advantages(), state.holdings[seat].dealt_or_drawn());
        let listed: Vec<u32> = (0..pile.total()).map(|position| pile.card_at(position).0).collect();
        let copies = |cards: &[u32], card| cards.iter().filter(|&other| other == card).count();
        assert!(out.iter().all(|card| copies(&out, card) <= copies(&listed, card)));
    }
}

/// Asserts that no legal move is a forced play, a play that can't be paid for, or the naming of a hidden
/// enemy.
fn check_the_moves(setup: &Setup, state: &State, view: View<Equilibrium>) {
    let effective = state.effective_board(setup);
    for choice in view.legal.moves().filter(|choice| !choice.is_word()) {
        if view.decision == decision::DECLARE {
            assert!(
                !effective.hidden_in(state.turn).contains(Fighter::new(view.seat.other(), choice.group()))
            );
            continue;
        }
        let card = Play::new(effective, view.seat, choice).card(setup);
        let needed = u32::from(card.effect.spend) + u32::from(card.is_an_advantage());
        assert!(!card.is_forced() && state.holdings[view.seat].hand().count() >= needed);
    }
}

#[test]
fn under_random_rules_and_cards_the_events_add_up_and_every_game_ends() {
    let (mut rng, facts, mut outcomes) = (Rng::from_seed(2), Equilibrium.facts(), [0; 4]);
    for seed in 0..2_000 {
        let scenario = random_scenario(&mut rng);
        let setup = setup(&Equilibrium, &scenario);
        let (outcome, end, events) = play_at_random(&Equilibrium, &setup, seed, |state, view| {
            check_the_position(&setup, state);
            check_the_moves(&setup, state, view);
            check_facts_keep_to_their_ranges(&facts, view);
        });
        for seat in Seat::BOTH {
            let (mine, theirs, holding) = (&events[seat], &events[seat.other()], &end.holdings[seat]);
            let had =
                if setup.sides[seat].can_draw { holding.dealt_or_drawn().len() } else { setup.rules.hand };
            let accounted_for = mine[event::ADVANTAGE] + u64::from(holding.hand().count());
            assert!(
                accounted_for == had as u64
                    || accounted_for < had as u64
                        && (scenario.contains("discard") || scenario.contains("spend")),
                "{scenario}"
            );
            let wins = mine[event::WIN_MORALE] + mine[event::WIN_KNOCKOUT];
            assert_eq!(wins, u64::from(outcome == Outcome::win_for(seat)));
            assert!(mine[event::COUNTER] <= theirs[event::ADVANTAGE]);
        }
        let knockouts = events[0][event::KNOCKOUT] + events[1][event::KNOCKOUT];
        let down = 2 * setup.rules.fielded as u64 - u64::from(end.board.standing.count());
        assert!(knockouts == down || knockouts > down && scenario.contains("revive"), "{scenario}");
        outcomes[outcome.duel_index()] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

/// One player for each built-in priority list, for `search` and for `expert`.
fn players() -> Vec<Player<Equilibrium>> {
    let lists = Equilibrium.description().priority_lists.iter().map(|(name, file)| {
        CompiledStrategy::List(PriorityList::from_text(&Equilibrium, name, file).unwrap().into())
    });
    let search = CompiledStrategy::Search(Search::new(&Equilibrium, 12).unwrap());
    let expert = CompiledStrategy::Learned(
        LearnedStrategy::new(&Equilibrium, false, TrainingLength::Exactly(1), None).unwrap().into(),
    );
    lists
        .chain([search, expert])
        .map(|strategy| Player { strategy: strategy.into(), random_move_rate: 0.0 })
        .collect()
}

#[test]
fn a_hidden_hand_or_a_sealed_declaration_never_changes_a_choice() {
    let (mut rng, players) = (Rng::from_seed(3), players());
    let (mut other_hands, mut other_declarations) = (0, 0);
    for seed in 0..120 {
        let setup = setup(&Equilibrium, &random_scenario(&mut rng));
        play_at_random(&Equilibrium, &setup, seed, |state, view| {
            if !view.legal.has_several() {
                return;
            }
            let (opponent, mut altered) = (view.seat.other(), state.clone());
            setup.sides[opponent].resample_hand(&mut altered.holdings[opponent], &mut rng);
            if state.step == Step::Declare && opponent == Seat::A {
                let roll =
                    Roll { roller: state.board.standing.first_of(Seat::A), target: state.chooser(Seat::B) };
                altered.named[opponent] = Battles::only(roll.battle()) & !state.named[opponent];
                other_declarations += 1;
            }
            let hand = |state: &State| {
                let holding = &state.holdings[opponent];
                holding.hand().iter().map(|slot| holding[slot]).collect::<Vec<_>>()
            };
            other_hands += u32::from(hand(&altered) != hand(state));
            for (number, player) in players.iter().enumerate() {
                let choose = |state| {
                    player.choose_once(View::new(&setup, state, view.seat, view.decision, view.legal), seed)
                };
                assert_eq!(choose(state), choose(&altered), "player {number} at {:?}", state.step);
            }
        });
    }
    assert!(other_hands > 300 && other_declarations > 100, "{other_hands}, {other_declarations}");
}

#[test]
fn who_is_yet_to_play_in_a_window_tells_nothing_of_their_hand() {
    let (mut rng, mut with_nothing) = (Rng::from_seed(4), 0);
    for seed in 0..200 {
        let setup = setup(&Equilibrium, &random_scenario(&mut rng));
        play_at_random(&Equilibrium, &setup, seed, |state, _| {
            if let Step::Plays(timing @ (Timing::Declared | Timing::Rolled)) = state.step
                && state.queue[0] != Some(state.owner)
            {
                assert_eq!(state.queue[1], Some(state.owner));
                with_nothing += u32::from(state.holdings[state.owner].unspent_for(timing).is_empty());
            }
        });
    }
    assert!(with_nothing > 20);
}
