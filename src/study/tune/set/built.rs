//! The set as `meta` judges it, for `tune --built`.
//!
//! Players take the best few cards of each part. So a card's edge is from the line between those that they take and
//! those that they leave, and an edit moves it as far as it moves the best build that holds it.

use super::cards::TunableCards;
use super::probe::ProbeGames;
use super::survey::{CardStanding, Fault, Spot, Survey};
use crate::error::Result;
use crate::game::mix;
use crate::scenario::{BuildSpace, Scenario};
use crate::stats::{Interval, MatchupSide, Verdict};
use crate::study::meta::{self, DoubleOracle, Metagame, Pick};
use crate::study::{Runner, Stop, pilot_run};

/// Only the final verdicts need several panels of experts: one shows where to edit.
pub fn judge(
    (cards, building): (&TunableCards, &BuildSpace),
    scenario: &Scenario,
    is_final: bool,
    runner: &mut Runner,
) -> Result<Survey, Stop> {
    let (spec, building) = (&scenario.spec, building.with_lineup(scenario.lineups[0].clone()));
    let mut search = DoubleOracle::new(&building, pilot_run::proxy_strategy(scenario), spec)?;
    let panels = if is_final { meta::panel_count(&building, spec) } else { 1 };
    let metagame = meta::search_and_judge(&mut search, spec, panels, runner)?;
    let standings = (0..metagame.pools.len()).flat_map(|pool| of_a_pool(cards, &metagame, pool));
    let names = || [0, 1].map(|pool| metagame.pools[pool].pool.name.clone());
    Ok(Survey {
        standings: standings.collect(),
        evenness: metagame.evenness.map(|(edge, verdict)| (names(), fault(edge, verdict))),
        is_of_new_cards: metagame.has_new_cards(),
        metagame: Some(metagame),
        experts: building.needs_training_on_builds().then(|| search.building().ready.lineup.clone()),
        ..Survey::default()
    })
}

fn fault(edge: Interval, verdict: Verdict) -> Fault {
    Fault { edge, verdict, to_mend: edge.value, is_disputed: false }
}

fn of_a_pool(cards: &TunableCards, metagame: &Metagame, number: usize) -> Vec<CardStanding> {
    let (own, side) = (&metagame.pools[number], MatchupSide::BOTH[number]);
    let standing = |(position, pick): (usize, &Pick)| {
        let (card, need) = (&own.pool.cards[pick.card], pick.need()?);
        let leverage = if is_on_both_sides(metagame, number, pick) { 2.0 } else { 1.0 };
        Some(CardStanding {
            card: cards.position(&card.offer.name)?,
            name: card.offer.name.clone(),
            group: format!("{}: {}", own.pool.name, own.pool.parts[card.part].column),
            fault: fault(need, pick.verdict.as_rating_verdict()),
            has_an_optional_drawback: false,
            leverage,
            tilt: if side == MatchupSide::A { 1.0 } else { -1.0 },
            spot: Spot::Built {
                pool: number,
                pick: position,
                is_taken: own.mix[0].build.contains(&pick.card),
            },
        })
    };
    own.picks.iter().enumerate().filter_map(standing).collect()
}

/// Then an edit to the card changes the opponents too.
fn is_on_both_sides(metagame: &Metagame, pool: usize, pick: &Pick) -> bool {
    let (name, rivals) =
        (metagame.pools[pool].pool.card_name(pick.card), &metagame.pools[metagame.rival(pool)]);
    rivals.mix.iter().flat_map(|it| &it.build).any(|&card| rivals.pool.card_name(card) == name)
}

/// The best build with a card, against the other mix. Where that holds the card too, the best build without it plays as
/// many games, which count for the opponent: what the edit does for the opponents then cancels.
pub fn plan(
    building: &BuildSpace,
    metagame: &Metagame,
    (pool, pick): (usize, usize),
    seed: u64,
) -> Result<ProbeGames> {
    let (pick, side, mut plan) =
        (&metagame.pools[pool].picks[pick], MatchupSide::BOTH[pool], ProbeGames::new());
    let builds = pick.best.iter().flatten().take(1 + usize::from(is_on_both_sides(metagame, pool, pick)));
    for (own, counts_for) in builds.zip([side, side.other()]) {
        for rival in &metagame.pools[metagame.rival(pool)].mix {
            let mut builds = [&own.build[..], &rival.build];
            builds.rotate_left(pool);
            let ready = building.matchup(builds, mix(seed ^ plan.len() as u64))?;
            plan.push((ready, counts_for, rival.share));
        }
    }
    Ok(plan)
}
