//! Plays a version of the set, to see where each card stands.
//!
//! In a game that deals, a card stands in each pool that has it. In any other it is a side of its own.

use std::sync::Arc;

use super::cards::TunableCards;
use crate::engine::MatchupWork;
use crate::results::rated::SetRating;
use crate::results::{Results, Run, Shard};
use crate::scenario::{BuildPool, Lineup, RatingSpec, ReadyMatchup, Scenario};
use crate::stats::{Holds, Interval, Judgement, MatchupSide, Tally, Verdict};
use crate::study::meta::{Metagame, Pick};
use crate::study::{Runner, Stop, pilot_run};

#[derive(Clone, Default)]
pub struct Survey {
    pub standings: Vec<CardStanding>,
    /// The two pools' names, and how the first stands against the second.
    pub evenness: Option<([String; 2], Fault)>,
    /// As [`Rated::is_mirrored`].
    pub is_mirrored: bool,
    /// As [`Rated::rout_by_the_starter`].
    pub dominant_first_player_score: Option<f64>,
    /// The standings are only those of an expansion, so no edit moves par.
    pub is_of_new_cards: bool,
    /// Where players build their own sides.
    pub metagame: Option<Metagame>,
    /// There, the pools with the experts who judged, if any did.
    pub(super) experts: Option<Arc<dyn Lineup>>,
}

/// How far something is from par.
#[derive(Clone)]
pub struct Fault {
    pub edge: Interval,
    pub verdict: Verdict,
    /// The part of the edge that edits should take away: where lists judge, no more than all of them find.
    pub to_mend: f64,
    /// Lists judge it, and disagree.
    pub is_disputed: bool,
}

/// One card among those that it is judged against.
#[derive(Clone)]
pub struct CardStanding {
    /// A position in [`TunableCards::all`].
    pub card: usize,
    pub name: String,
    /// Such as `light Combatants`; empty where all are judged together.
    pub group: String,
    pub fault: Fault,
    /// It was played without the drawback that its designer meant it to have.
    pub has_an_optional_drawback: bool,
    /// How far its edge moves with the score of the games that have it, but for what its group gives up.
    pub leverage: f64,
    /// How far the first pool's score moves with that. Where players build: with its edge, while they take it.
    pub tilt: f64,
    pub(super) spot: Spot,
}

#[derive(Clone, Copy)]
pub(super) enum Spot {
    Dealt(MatchupSide, usize),
    /// In games where the other side is not dealt it.
    DealtAlone(MatchupSide, usize),
    Side(usize),
    /// Positions in the metagame, and whether the pool's first build holds the card.
    Built {
        pool: usize,
        pick: usize,
        is_taken: bool,
    },
}

impl Fault {
    fn new(judgement: &Judgement, is_by_experts: bool) -> Self {
        let Judgement { edge, verdict, .. } = *judgement;
        let to_mend = if is_by_experts { edge.value } else { judgement.agreed_edge() };
        Self { edge, verdict, to_mend, is_disputed: !is_by_experts && judgement.holds() == Some(Holds::No) }
    }

    /// No edit is called for.
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Balanced || self.is_disputed
    }

    fn shift(&mut self, from: &Self, to: &Self) {
        let by = to.edge.value - from.edge.value;
        self.edge = Interval::combine([(1.0, self.edge), (1.0, Interval::exactly(by))]);
        (self.to_mend, self.verdict) = (self.to_mend + by, Verdict::Unclear);
    }
}

impl Survey {
    pub fn has_experts(&self) -> bool {
        self.experts.is_some()
    }

    /// As `rate` judges the set, or `run` a roster.
    pub fn judge(cards: &TunableCards, scenario: &Scenario, runner: &mut Runner) -> Result<Self, Stop> {
        let (rating, mut matchups) =
            (RatingSpec::for_scenario(scenario), Self::matchups(scenario, None, false)?);
        if rating.is_of_dealt_games() {
            matchups = vec![pilot_run::plan_verdicts_only(scenario, &rating, runner)?];
        }
        Self::play((cards, scenario), "judging", matchups, scenario.spec.games, runner)
    }

    /// With `list` in place of the scenario's own strategy.
    pub fn matchups(
        scenario: &Scenario,
        list: Option<&str>,
        is_mirrored: bool,
    ) -> Result<Vec<ReadyMatchup>, Stop> {
        let mut matchups = Vec::new();
        for ready in scenario.spec.matchups().map(|matchup| scenario.ready_matchup(matchup)) {
            let ready = list.map_or(Ok(ready.clone()), |list| ready.played_by(list))?;
            matchups.push(if is_mirrored { pilot_run::with_mirrors(scenario, ready) } else { ready });
        }
        Ok(matchups)
    }

    pub fn play(
        (cards, scenario): (&TunableCards, &Scenario),
        stage: &str,
        matchups: Vec<ReadyMatchup>,
        games: u64,
        runner: &mut Runner,
    ) -> Result<Self, Stop> {
        let work = matchups.into_iter().map(|ready| MatchupWork::new(ready, 0..games));
        let (tallies, rating) =
            (runner.play(stage, work.collect(), None)?, RatingSpec::for_scenario(scenario));
        Ok(if rating.is_of_dealt_games() {
            of_pools(cards, &SetRating::new(&rating, &tallies[0], &scenario.spec))
        } else {
            of_sides(cards, scenario, tallies)
        })
    }

    /// What this would come to after edits that took a quicker survey `from` one state `to` another.
    pub fn shifted(&self, from: &Self, to: &Self, may_move: impl Fn(usize) -> bool) -> Self {
        let mut shifted = self.clone();
        for standing in shifted.standings.iter_mut().filter(|it| may_move(it.card)) {
            if let [Some(from), Some(to)] = [from, to].map(|survey| survey.like(standing)) {
                standing.fault.shift(&from.fault, &to.fault);
            }
        }
        if let (Some((_, own)), Some((_, from)), Some((_, to))) =
            (&mut shifted.evenness, &from.evenness, &to.evenness)
        {
            own.shift(from, to);
        }
        shifted
    }

    /// Where players build, the cards that are tuned. One that a budget forces or bars has no standing.
    pub fn picks(&self) -> impl Iterator<Item = (&BuildPool, &Pick)> {
        let all = self.metagame.iter().flat_map(Metagame::picks);
        all.filter(|(pool, pick)| !self.is_of_new_cards || pool.new_cards.contains(&pick.card))
    }

    /// Whether bringing a card to its group's median would leave the pools farther apart, and by more than the margin.
    pub fn would_part_the_pools(&self, fixed: &CardStanding, margin: f64) -> bool {
        let Some((_, pools)) = &self.evenness else { return false };
        let shift = |standing: &CardStanding| match standing.spot {
            // A card that players leave out adds nothing to its pool until it is better than one that they take.
            Spot::Built { .. } => -standing.tilt * standing.fault.edge.value.max(0.0),
            _ => -standing.tilt * standing.fault.edge.value / standing.leverage,
        };
        let shift: f64 = self.standings.iter().filter(|it| it.card == fixed.card).map(shift).sum();
        (pools.edge.value + shift).abs() > pools.edge.value.abs().max(margin)
    }

    /// The same card in the same group.
    pub fn like(&self, standing: &CardStanding) -> Option<&CardStanding> {
        self.standings.iter().find(|it| (it.card, &it.group) == (standing.card, &standing.group))
    }
}

fn of_sides(cards: &TunableCards, scenario: &Scenario, tallies: Vec<Tally>) -> Survey {
    let mut run = Run::new("", Vec::new(), scenario, Shard::WHOLE, false);
    run.record(tallies, true);
    let results = Results::new(run);
    let standings =
        results.standings().zip(results.judgements()).filter_map(|((_, name, standing), judgement)| {
            Some(CardStanding {
                card: cards.position(name)?,
                name: name.to_owned(),
                group: String::new(),
                fault: Fault::new(&judgement, false),
                has_an_optional_drawback: false,
                leverage: 1.0,
                tilt: 0.0,
                spot: Spot::Side(standing.side),
            })
        });
    Survey {
        standings: standings.collect(),
        is_of_new_cards: !scenario.new_sheets().is_empty(),
        ..Survey::default()
    }
}

fn of_pools(cards: &TunableCards, rated: &SetRating) -> Survey {
    // A move in a pool's games against itself shows less in a rout.
    let sway = rated
        .evenness
        .as_ref()
        .filter(|_| rated.is_mirrored)
        .map_or(1.0, |it| 1.0 - 4.0 * it.edge.value.powi(2));
    let mut standings = Vec::new();
    for (own, side) in rated.pools.iter().zip(MatchupSide::BOTH) {
        for (number, (card, worth)) in own.pool.cards.iter().zip(&own.ratings).enumerate() {
            let Some((position, judgement)) = cards.position(&card.name).zip(worth.judgement.as_ref()) else {
                continue;
            };
            let share = worth.games as f64 / own.games.all.count() as f64;
            // A change to a card that the opponent may hold too shows less in the score.
            let is_shared = rated.is_mirrored
                || rated.pools.iter().all(|it| it.pool.cards.iter().any(|other| other.name == card.name));
            // A slow game has too few games to spare for that.
            let is_alone = cards.scenario.game.is_slow() && own.pool.types[0].dealt > 0;
            let shows = own.games.by_copies(number).mean_held()
                * if is_shared && !is_alone { (1.0 - share).max(0.2) } else { 1.0 };
            standings.push(CardStanding {
                card: position,
                name: card.name.clone(),
                group: format!("{}: {}s", own.pool.name, own.pool.noun(number)),
                fault: Fault::new(judgement, rated.is_by_experts),
                has_an_optional_drawback: card.has_an_optional_drawback,
                leverage: 1.0 / shows,
                tilt: sway * if side == MatchupSide::A { share } else { -share },
                spot: if is_alone { Spot::DealtAlone(side, number) } else { Spot::Dealt(side, number) },
            });
        }
    }
    let names = || [0, 1].map(|pool| rated.pools[pool].pool.name.clone());
    let evenness = rated.evenness.as_ref().map(|it| (names(), Fault::new(it, rated.is_by_experts)));
    Survey {
        standings,
        evenness,
        is_mirrored: rated.is_mirrored,
        dominant_first_player_score: rated.one_sided_starter_score,
        is_of_new_cards: rated.has_new_cards(),
        ..Survey::default()
    }
}
