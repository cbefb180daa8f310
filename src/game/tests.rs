//! The contract that the rest of the program relies on, checked on random games of every game: moves stay in
//! bounds, a seed repeats its game, the fast ways to read facts are right, and nothing hidden reaches a
//! strategy.

use super::amber::Amber;
use super::equilibrium::Equilibrium;
use super::nim::Nim;
use super::testing::{cards_in, check_facts_keep_to_their_ranges, play_at_random, setup};
use super::*;
use crate::expression::Varies;

#[test]
fn every_game_keeps_the_contract() {
    check_contract(&Nim, "[rules]\n[a]\n[b]");
    check_contract(&Amber, "rules.shuffle = [7, 8]\n[a]\n[b]");
    let side = "{ combatants = ['4/2/1', '5/1/0'], advantages = ['Edge', 'Edge', 'Ward', 'Ward', 'Ward'] }";
    let cards = "Edge = { kind = 'active', effect = 'ally attack +2' }
Ward = { kind = 'reactive', trigger = 'declared', effect = 'ally defense +1' }";
    check_contract(&Equilibrium, &format!("rules.hand = 3\na = {side}\nb = {side}\n[advantages]\n{cards}"));
    let source =
        crate::error::Source::in_memory("tollgate.lua", include_str!("../../scenarios/tollgate.lua"));
    let cards = "Cart = { kind = 'wagon', cost = 2, goods = 4, might = 1, draws = 1, copies = 8 }
Guard = { kind = 'guard', cost = 1, goods = 0, might = 3, draws = 0, copies = 8 }";
    let script = script::Script::load(source).unwrap();
    let table = format!("[rules]\n[a]\n[b]\n[card]\n{cards}");
    check_contract(&script.with_cards(&cards_in(&script, &table)), &table);
}

fn check_contract<G: GameConfig>(game: &G, table: &str) {
    let description = game.description();
    let setup = setup(game, table);
    let facts = game.facts();
    assert!(description.decisions.len() <= MAX_DECISIONS && description.groups <= MAX_GROUPS);
    assert!(
        description
            .endings
            .iter()
            .chain(&description.unused_cards_note)
            .all(|(event, _)| *event < description.events.len())
    );
    let has = |list: &&str| description.priority_lists.iter().any(|(name, _)| name == list);
    assert!(!description.conventions.has_built_in_lists || ["greedy", description.best_list].iter().all(has));
    for seed in 0..30 {
        let (outcome, end, events) = play_at_random(game, &setup, seed, |state, view| {
            check_moves_are_in_bounds(view);
            check_facts_keep_to_their_ranges(&facts, view);
            check_fast_paths_agree_with_facts(&facts, view);
            check_that_nothing_hidden_shows(&facts, state, view, seed);
        });
        let (again, same_end, same_events) = play_at_random(game, &setup, seed, |_, _| {});
        assert_eq!((outcome, G::length(&end), events), (again, G::length(&same_end), same_events));
        for seat in Seat::BOTH {
            let cards = G::dealable_cards(&setup, seat);
            G::for_each_dealt(&setup, &end, seat, |card, held, _| assert!(held > 0 && card < cards.len()));
        }
    }
}

fn check_moves_are_in_bounds<G: Game>(view: View<G>) {
    let description = view.game().description();
    for choice in view.legal.moves() {
        let groups = if choice.is_word() { view.decision_info().words.len() } else { description.groups };
        assert!(choice.group() < groups && choice.index() <= description.highest_index);
        assert!(choice.is_word() || view.decision_info().has_moves);
    }
}

/// Every fact that can be read in this question, paired with each legal move that it applies to.
fn readings<G: Game>(facts: &[FactEntry<G::Fact>], view: View<G>) -> Vec<(G::Fact, Varies, Move)> {
    let mut readings = Vec::new();
    for entry in facts.iter().filter(|entry| entry.is_known_in(view.decision)) {
        let FactMeaning::Read(reading) = &entry.meaning else { continue };
        let tested = view.legal.moves().filter(|choice| !choice.is_word() || reading.varies == Varies::Never);
        readings.extend(tested.map(|tested| (reading.fact, reading.varies, tested)));
    }
    readings
}

/// The costly fact's value for each legal move that is not a word.
fn costly<G: Game>(view: View<G>) -> MoveValues {
    let mut values = MoveValues::default();
    view.costly_fact(view.legal & !G::Moves::of_index(0, 0b1111), &mut values);
    values
}

fn check_fast_paths_agree_with_facts<G: Game>(facts: &[FactEntry<G::Fact>], view: View<G>) {
    for (fact, varies, tested) in readings(facts, view) {
        if Some(fact) == G::Fact::COSTLY {
            assert_eq!(i64::from(costly(view)[tested]), view.fact(fact, tested));
        } else if varies == Varies::ByGroup && view.decision_info().spans_groups {
            assert_eq!(view.fact_by_group(fact)[tested.group()], view.fact(fact, tested));
        }
    }
}

/// Asserts that what a strategy can see stays the same when the hidden information is drawn again.
fn check_that_nothing_hidden_shows<G: Game>(
    facts: &[FactEntry<G::Fact>],
    state: &G::State,
    view: View<G>,
    seed: u64,
) {
    let Some(searchable) = view.game().searchable() else { return };
    let determinized = view.determinize(searchable, &mut Rng::from_seed(seed));
    let other = View::<G>::new(view.setup, &determinized, view.seat, view.decision, view.legal);
    assert_eq!(visible_information(facts, view), visible_information(facts, other));
    if let Some(open) = view.game().perfect_information() {
        assert_eq!(open.fingerprint(state), open.fingerprint(&determinized));
    }
}

/// Everything that a strategy or a person can get from a view, as one text to compare.
fn visible_information<G: Game>(facts: &[FactEntry<G::Fact>], view: View<G>) -> String {
    let values: Vec<i64> =
        readings(facts, view).into_iter().map(|(fact, _, tested)| view.fact(fact, tested)).collect();
    let mut given = format!(
        "{values:?} {:?}",
        view.game().showable().map(|showable| view.position(showable, Seat::ALL.map(Seat::letter)))
    );
    let Some(learnable) = view.game().learnable().filter(|_| view.legal.has_several()) else { return given };
    let costly = costly(view);
    let candidates = view.with_candidates();
    assert!((candidates.legal & !view.legal).is_empty());
    assert!(!(candidates.legal & !candidates.masked_moves(&costly, false)).is_empty());
    for choice in view.legal.moves().map(Some).chain([None]) {
        let mut features = Features::default();
        match choice {
            Some(choice) => _ = view.encode_move(choice, &costly, &mut features),
            None => view.encode_position(&mut features),
        }
        assert!(
            features.binary().iter().all(|&input| usize::from(input) < learnable.training_spec().input_count)
        );
        given += &format!("{:?} {:?}", features.binary(), features.numeric());
    }
    given
}
