//! Checks Amber's rules by invariants under random rules and decks, and against the exact odds of a deal.

use super::cards::{CardSet, ENDURANCE, Fighter, RANKS, SUITS};
use super::*;
use crate::game::testing::{check_facts_keep_to_their_ranges, one_of, play_at_random, setup};
use crate::game::{Move, Outcome};

/// The TOML of random rules and decks, and how many of each card the two decks hold, by suit and rank.
fn random_table(rng: &mut Rng) -> (String, [[u32; 11]; 4]) {
    let mut text = format!("[rules]\nmax_rounds = {}\n", 1 + rng.below(80));
    let keys: [(&str, &[&str]); 8] = [
        ("shuffle", &["[]", "[8]", "[2, 3, 10]", "'2-10'"]),
        ("opening", &["'random'", "'far'", "'near'", "'touching'"]),
        ("unpaid_wound", &["'ignored'", "'ignored'", "'fatal'"]),
        ("combine_hearts", &["true", "false"]),
        ("may_decline", &["true", "false", "false"]),
        ("free_range", &["true", "false"]),
        ("after_pause", &["'same-range'", "'opening'"]),
        ("max_pauses", &["0", "2", "1000"]),
    ];
    for (key, values) in keys {
        text += &format!("{key} = {}\n", one_of(rng, values));
    }
    let mut copies = [[0; 11]; 4];
    for side in ["a", "b"] {
        text += &format!("[{side}]\n");
        for (suit, name) in SUITS.iter().enumerate() {
            let ranks: Vec<usize> =
                (0..one_of(rng, &[0, 2, 2, 2, 7])).map(|_| 2 + rng.below(9) as usize).collect();
            for &rank in &ranks {
                copies[suit][rank] += 1;
            }
            text += &format!("{name} = {ranks:?}\n");
        }
    }
    (text, copies)
}

/// How many cards of these suits the fighter owns.
fn owned(fighter: &Fighter, suits: std::ops::Range<usize>) -> u64 {
    fighter.owned_piles[suits].iter().map(|pile| u64::from(pile.count())).sum()
}

fn check_piles_and_sets_agree(fighter: &Fighter, dealt: &Fighter) {
    for suit in 0..4 {
        let (ready, owned) = (fighter.ready_piles[suit], fighter.owned_piles[suit]);
        assert_eq!(
            (ready.count(), ready.total()),
            (ready.ranks().count() as u32, ready.ranks().sum::<usize>() as u32)
        );
        for rank in RANKS {
            let (card, ready, owned) = (Move::new(rank, suit), ready.copies(rank), owned.copies(rank));
            assert!(ready <= owned && owned <= dealt.owned_piles[suit].copies(rank));
            assert_eq!(
                (fighter.ready.contains(card), fighter.pocket.contains(card)),
                (ready > 0, owned > ready)
            );
        }
    }
}

#[test]
fn under_random_rules_no_card_is_made_or_lost_and_every_conflict_ends() {
    let mut rng = Rng::from_seed(1);
    let facts = Amber.facts();
    let mut outcomes = [0; 4];
    for seed in 0..3_000 {
        let (text, copies) = random_table(&mut rng);
        let setup = setup(&Amber, &text);
        let mut dealt = None;
        let mut forfeits = [0; 2];
        let (outcome, end, events) = play_at_random(&Amber, &setup, seed, |state, view| {
            let dealt: &[Fighter; 2] = dealt.get_or_insert(state.fighters);
            for seat in Seat::BOTH {
                check_piles_and_sets_agree(&state.fighters[seat], &dealt[seat]);
                assert_eq!(
                    owned(&state.fighters[seat], 0..3) + forfeits[seat],
                    owned(&dealt[seat], 0..3),
                    "{text}"
                );
            }
            forfeits[view.seat] += u64::from(view.decision == decision::FORFEIT);
            check_facts_keep_to_their_ranges(&facts, view);
        });
        let dealt = dealt.unwrap_or(end.fighters);
        for (suit, rank) in (0..4).flat_map(|suit| RANKS.map(move |rank| (suit, rank))) {
            assert_eq!(
                dealt.iter().map(|fighter| fighter.owned_piles[suit].copies(rank)).sum::<u32>(),
                copies[suit][rank]
            );
        }
        for seat in Seat::BOTH {
            let flipped = owned(&dealt[seat], ENDURANCE..4) - owned(&end.fighters[seat], ENDURANCE..4);
            assert!(flipped >= events[seat][event::MAJOR_DEFEAT]);
            let attacks: u64 = events[seat][..event::REVERSAL].iter().sum();
            assert_eq!(
                attacks,
                events[seat.other()][event::REVERSAL..=event::COMPLETE_DEFEAT].iter().sum::<u64>()
            );
        }
        assert!(end.round <= setup.rules.max_rounds);
        outcomes[outcome.duel_index()] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn once_deadlocked_a_conflict_has_no_winner() {
    let mut rng = Rng::from_seed(2);
    let mut deadlocks = 0;
    for seed in 0..3_000 {
        let setup = setup(&Amber, &random_table(&mut rng).0);
        let mut was_deadlocked = false;
        let (outcome, ..) = play_at_random(&Amber, &setup, seed, |state, _| {
            was_deadlocked |= state.is_deadlocked(&setup.rules)
        });
        assert!(!was_deadlocked || matches!(outcome, Outcome::Draw | Outcome::Unfinished));
        deadlocks += u32::from(was_deadlocked);
    }
    assert!(deadlocks > 50);
}

#[test]
fn sixteen_of_the_seventy_deals_of_the_eights_are_deadlocked() {
    let setup = setup(&Amber, "rules.shuffle = [8]\n[a]\n[b]");
    let mut rng = Rng::from_seed(3);
    let deals = (0..70_000).map(|_| setup.start(Seat::A, &mut rng));
    let deadlocked = deals.filter(|deal| deal.is_deadlocked(&setup.rules)).count();
    assert!(deadlocked.abs_diff(16_000) < 450, "{deadlocked}");
    assert_eq!(setup.shuffled, CardSet::of_index(8, 0b1111));
}
