//! Sets each learned strategy its course of practice.
//!
//! At a sweep point, all experts with the same `practice` share one learner, which practises their matchups. An
//! exploiter has one for each opponent. Courses that are alike, even at other points, are one learner too.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;
use xxhash_rust::xxh3::Xxh3;

use super::ReadySide;
use crate::error::{Error, Result};
use crate::game::{Design, Seat, StreamKey, mix};
use crate::input::limits;
use crate::scenario::outline::{Outline, Point};
use crate::scenario::strategies::built_in_list;
use crate::strategy::learned::{Course, Edition, Learner, Method, Practice, Sparring, training};
use crate::strategy::{CompiledStrategy, EXPERT, EXPLOITER, Player};

/// Of a larger round robin, an expert practises an even spread.
const MOST_MATCHUPS: usize = 1_000;
/// How many times less a briefly practised expert practises.
const BRIEFER: u64 = 10;

/// By a matchup's sides, and then by seat.
pub type Learners<G> = HashMap<[usize; 2], [Option<Arc<Learner<G>>>; 2]>;

pub struct Courses<G: Design> {
    game: G,
    edition: Edition,
    method: Method,
    seed: u64,
    starters: [Seat; 2],
    by_key: HashMap<u128, Arc<Learner<G>>>,
    count: usize,
}

/// One sweep point.
pub struct PointSides<'a, G: Design> {
    pub point: &'a Point,
    pub rules: &'a Arc<G::Rules>,
    pub sides: &'a [Arc<ReadySide<G>>],
}

impl<G: Design> Courses<G> {
    pub fn new(game: G, outline: &Outline, edition: Edition) -> Self {
        let starters = [0, 1].map(|game| outline.starter.of_game(game));
        let method = Method::of(game);
        Self { game, edition, method, seed: outline.seed, starters, by_key: HashMap::new(), count: 0 }
    }

    pub fn for_built_sides(self) -> Self {
        Self { method: self.method.for_built_sides(), ..self }
    }

    pub fn assign(&mut self, at: &PointSides<G>) -> Result<Learners<G>> {
        let learned = |side: usize| at.sides[side].player.strategy.as_learned();
        let mut learners = Learners::new();
        if (0..at.sides.len()).all(|side| learned(side).is_none()) {
            return Ok(learners);
        }
        let seats = || at.point.pairs().flat_map(|pair| Seat::BOTH.map(|seat| (pair, seat)));
        let mut experts: IndexMap<u64, Vec<([usize; 2], Seat)>> = IndexMap::new();
        for (pair, seat) in seats() {
            if let Some(expert) = learned(pair[seat]).filter(|it| !it.exploits) {
                experts.entry(expert.practice).or_default().push((pair, seat));
            }
        }
        for (games, seats) in experts {
            let mut pairs: Vec<[usize; 2]> = seats.iter().map(|(pair, _)| *pair).collect();
            pairs.dedup();
            let pairs = pairs.iter().copied().step_by(pairs.len().div_ceil(MOST_MATCHUPS)).collect();
            let learner = self.expert(at, pairs, games)?;
            seats
                .iter()
                .for_each(|&(pair, seat)| learners.entry(pair).or_default()[seat] = Some(learner.clone()));
        }
        for (pair, seat) in seats() {
            if let Some(exploiter) = learned(pair[seat]).filter(|it| it.exploits) {
                let theirs = learners.get(&pair).and_then(|both| both[seat.other()].clone());
                let learner = self.exploiter(at, pair, seat, exploiter.practice, theirs)?;
                learners.entry(pair).or_default()[seat] = Some(learner);
            }
        }
        Ok(learners)
    }

    /// For a script, which may have no list to search or give a second opinion with.
    pub fn brief_expert(&mut self, at: &PointSides<G>) -> Result<Option<Arc<Learner<G>>>> {
        if !self.game.description().is_a_script {
            return Ok(None);
        }
        let mut practice = at.sides.iter().filter_map(|it| Some(it.player.strategy.as_learned()?.practice));
        let games =
            practice.next().unwrap_or(training(self.game)?.default_practice[0] as u64).div_ceil(BRIEFER);
        // It practises only if it is called on, so it is not one of the courses that are limited.
        let mut apart = Self { by_key: HashMap::new(), count: 0, edition: self.edition.clone(), ..*self };
        let pairs = at.point.pairs().take(MOST_MATCHUPS).collect();
        apart.learner(at, pairs, games, mix(self.seed), Some(0), sparring_partners(self.game)?).map(Some)
    }

    pub fn expert(
        &mut self,
        at: &PointSides<G>,
        pairs: Vec<[usize; 2]>,
        games: u64,
    ) -> Result<Arc<Learner<G>>> {
        let own_key = self.method.close.to_bits().into();
        self.learner(at, pairs, games, self.seed, Some(own_key), sparring_partners(self.game)?)
    }

    fn exploiter(
        &mut self,
        at: &PointSides<G>,
        pair: [usize; 2],
        seat: Seat,
        games: u64,
        theirs: Option<Arc<Learner<G>>>,
    ) -> Result<Arc<Learner<G>>> {
        let (names, other) = (pair.map(|side| at.sides[side].name.as_str()), pair[seat.other()]);
        let opponent = &at.sides[other].player;
        if opponent.strategy.as_learned().is_some_and(|it| it.exploits) {
            return Err(Error::new(format!(
                "`{}` and `{}` are both `{EXPLOITER}`, so neither has an opponent to practise against",
                names[0], names[1]
            ))
            .help(format!(
                "give it to one side alone, with sides.NAME.strategy, or use `{EXPERT}` for both"
            )));
        }
        // What a strategy in Rust does may have changed since its players were stored.
        let opponent_key = (!matches!(*opponent.strategy, CompiledStrategy::Plugin(_))).then(|| {
            let their_course = theirs.as_ref().map(|learner| learner.key());
            hash((
                seat,
                opponent.strategy.reasons(self.game),
                opponent.strategy.settings(),
                opponent.mistakes.to_bits(),
                their_course,
            ))
        });
        let sparring = Sparring::Opponent(seat, opponent.clone(), theirs);
        self.learner(at, vec![pair], games, StreamKey::new(self.seed, names).into(), opponent_key, sparring)
    }

    fn learner(
        &mut self,
        at: &PointSides<G>,
        pairs: Vec<[usize; 2]>,
        games: u64,
        seed: u64,
        sparring_key: Option<u128>,
        sparring: Sparring<G>,
    ) -> Result<Arc<Learner<G>>> {
        let (game, rules, sides) = (self.game, at.rules.clone(), at.sides.to_vec());
        let identities: Vec<u128> = sides.iter().map(|ready| hash(G::identity(&ready.side))).collect();
        let matchups: Vec<_> = pairs.iter().map(|pair| pair.map(|side| identities[side])).collect();
        let key = sparring_key.map(|sparring| {
            hash((
                &self.edition,
                game.description().name,
                &at.point.rules,
                matchups,
                games,
                seed,
                self.starters,
                sparring,
            ))
        });
        if let Some(learner) = key.and_then(|key| self.by_key.get(&key)) {
            return Ok(learner.clone());
        }
        self.count += 1;
        limits::check(self.count, limits::LEARNERS, "separate courses of practice")
            .map_err(|error| error.help("sweep fewer values, or let an exploiter meet fewer opponents"))?;
        let setups = Box::new(move || {
            pairs.iter().map(|pair| game.setup(&rules, pair.map(|side| &sides[side].side))).collect()
        });
        let games = if self.edition.can_practise() { games } else { 0 };
        let learner = Arc::new(Learner::new(Course {
            method: match sparring {
                Sparring::Partners(_) => self.method,
                Sparring::Opponent(..) => self.method.for_an_exploiter(game),
            },
            inputs: training(game)?.inputs,
            key,
            seed,
            games,
            setups,
            starters: self.starters,
            sparring,
        }));
        self.by_key.extend(key.map(|key| (key, learner.clone())));
        Ok(learner)
    }
}

fn sparring_partners<G: Design>(game: G) -> Result<Sparring<G>> {
    let player = |name: &str| Ok(Player { strategy: built_in_list(game, name)?, mistakes: 0.0 });
    let names = training(game)?.partners.iter().flat_map(|&(name, share)| std::iter::repeat_n(name, share));
    Ok(Sparring::Partners(names.map(|name| name.map(player).transpose()).collect::<Result<_>>()?))
}

pub(in crate::scenario) fn hash(value: impl Hash) -> u128 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.digest128()
}
