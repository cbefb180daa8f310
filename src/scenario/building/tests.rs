//! Checks a pool's enumeration, sampling and neighbours against brute force, on small random pools.

use std::collections::BTreeSet;

use super::{Build, BuildConstraint, BuildPool};
use crate::game::Rng;
use crate::game::builds::{BuildPart, Offer};

/// A small random pool, and its legal builds as found by trying every count of every card.
fn pool_and_builds(rng: &mut Rng, is_bought: bool) -> (BuildPool, BTreeSet<Build>) {
    let mut part = |size: u32| {
        let offer = |number: u32| Offer {
            name: number.to_string(),
            copies: if is_bought { 50 } else { 1 + rng.below(3) },
            cost: Some(f64::from(2 + rng.below(5)) / 10.0),
        };
        BuildPart { size: size as usize, offers: (0..3).map(offer).collect(), ..BuildPart::default() }
    };
    let parts = if is_bought { vec![part(50)] } else { vec![part(2), part(3)] };
    let offers: Vec<Offer> = parts.iter().flat_map(|part| part.offers.clone()).collect();
    let tenths = |card: usize| (offers[card].cost.unwrap() * 10.0).round() as u32;
    let budget = if is_bought { 4 + rng.below(4) } else { 16 + rng.below(14) };
    let every = (0..4usize.pow(offers.len() as u32)).map(|number| -> Build {
        (0..offers.len()).flat_map(|card| vec![card; number / 4usize.pow(card as u32) % 4]).collect()
    });
    let is_legal = |build: &Build| {
        let (cost, count) = (build.iter().copied().map(tenths).sum::<u32>(), |card| {
            build.iter().filter(|other| **other == card).count()
        });
        let is_full = match is_bought {
            true => (0..3).all(|card| cost + tenths(card) > budget),
            false => build.len() == 5 && (0..3).map(count).sum::<usize>() == 2,
        };
        is_full && cost <= budget && (0..offers.len()).all(|card| count(card) <= offers[card].copies as usize)
    };
    (BuildPool::new("", parts, Some(f64::from(budget) / 10.0), is_bought), every.filter(is_legal).collect())
}

#[test]
fn the_builds_are_those_that_brute_force_finds_and_swaps_reach_them_all() {
    let mut rng = Rng::from_seed(1);
    for round in 0..60 {
        let (pool, legal) = pool_and_builds(&mut rng, round % 3 == 0);
        assert_eq!(pool.enumerate(legal.len()), Some(legal.iter().cloned().collect()));
        assert_eq!(pool.min_cost_over_budget().is_some(), legal.is_empty());
        let Some(first) = legal.first() else { continue };
        assert_eq!(pool.enumerate(legal.len() - 1), None);
        let constraints = (0..pool.cards.len())
            .flat_map(|card| [BuildConstraint::With(card), BuildConstraint::Without(card)]);
        for constraint in constraints.chain([
            BuildConstraint::Any,
            BuildConstraint::OtherThan(first),
            BuildConstraint::WithoutAny(&[0, 2, 4]),
        ]) {
            let mut reached: BTreeSet<Build> =
                (0..30).filter_map(|_| pool.sample(constraint, &mut rng)).collect();
            reached.extend(pool.neighbours(first, constraint, &mut rng));
            for _ in 0..4 {
                let further: Vec<Build> =
                    reached.iter().flat_map(|build| pool.neighbours(build, constraint, &mut rng)).collect();
                reached.extend(further);
            }
            assert_eq!(
                reached,
                legal.iter().filter(|build| constraint.allows(build)).cloned().collect(),
                "{pool:?}"
            );
        }
    }
}
