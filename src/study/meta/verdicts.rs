//! What `meta` found, and what may be said of each card on the strength of it.

use crate::results::Run;
use crate::results::kept_meta::{Bounded, KeptMeta, KeptPick};
use crate::results::rated::ROUT;
use crate::scenario::{Build, BuildPool};
use crate::stats::{Interval, Judging, Verdict};

#[derive(Clone)]
pub struct Metagame {
    pub pools: Vec<PoolMeta>,
    /// Of two pools: the first mix's score less ½.
    pub evenness: Option<(Interval, Verdict)>,
    /// The share of the games between the mixes that had a winner.
    pub decided: f64,
    /// How many sets of learned players judged, if any did.
    pub panels: u64,
    pub has_chance: bool,
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub struct PoolMeta {
    pub pool: BuildPool,
    /// The largest share first.
    pub mix: Vec<Share>,
    pub reply: Found,
    /// Where the mix is one build, the best other.
    pub runner_up: Option<Found>,
    /// Where it has new cards, the best build with none, if there is one.
    pub only_old: Option<Found>,
    pub picks: Vec<Pick>,
    /// How many builds played.
    pub tried: usize,
    pub was_exhaustive: bool,
}

#[derive(Clone)]
pub struct Share {
    pub build: Build,
    pub share: f64,
    /// Against the other mix, and against each of its builds.
    pub score: Interval,
    pub against: Vec<Interval>,
}

/// The best build that a search found.
#[derive(Clone)]
pub struct Found {
    pub build: Build,
    /// Against the other mix.
    pub score: Interval,
    /// That, less the score of its own pool's mix.
    pub edge: Interval,
}

#[derive(Clone)]
pub struct Pick {
    pub card: usize,
    /// Of the mix, that holds it.
    pub share: f64,
    /// With it, and without. `None` where the budget allows no such build.
    pub best: [Option<Found>; 2],
    pub verdict: PickVerdict,
}

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PickVerdict {
    MustPick,
    NeverPicked,
    Unclear,
    Playable,
}

/// Why some verdicts are withheld.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Too few games have a winner, so a poor card costs too little to show. None is called playable.
    Stalled,
    /// A build of this pool beats its mix by more than the margin, so the mixes are not what players would settle on.
    Unsettled(usize),
    /// One pool nearly always wins, with the same effect as a stall.
    Rout,
}

impl PickVerdict {
    pub const ALL: [Self; 4] = [Self::MustPick, Self::NeverPicked, Self::Unclear, Self::Playable];

    /// The verdict of `rate` that is nearest to it.
    pub fn like(self) -> Verdict {
        [Verdict::Overpowered, Verdict::Underpowered, Verdict::Unclear, Verdict::Balanced][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["must-pick", "never-picked", "unclear", "playable"][self as usize]
    }
}

impl Pick {
    /// What it costs to do without the card or, below 0, to take it: whichever costs more.
    pub fn need(&self) -> Option<Interval> {
        let [with, without] = [self.best[0].as_ref()?.edge, self.best[1].as_ref()?.edge];
        Some(if with.value < without.value { with } else { Interval::combine([(-1.0, without)]) })
    }

    /// `is_sure` that a build which was not found does not exist.
    fn judged(&self, margin: f64, is_sure: bool) -> PickVerdict {
        let edges = self.best.each_ref().map(|best| best.as_ref().map(|it| it.edge));
        match edges.map(|edge| edge.map_or(is_sure, |edge| edge.high < -margin)) {
            [false, true] => PickVerdict::MustPick,
            [true, false] => PickVerdict::NeverPicked,
            _ if edges.iter().all(|edge| edge.is_some_and(|edge| edge.low >= -margin)) => {
                PickVerdict::Playable
            }
            _ => PickVerdict::Unclear,
        }
    }
}

impl PoolMeta {
    /// Whether which of two builds is the better surely depends on what they meet.
    pub fn has_counters(&self) -> bool {
        let is_ever_better = |a: &Share, b: &Share| {
            a.against
                .iter()
                .zip(&b.against)
                .any(|(a, b)| Interval::combine([(1.0, *a), (-1.0, *b)]).low > 0.0)
        };
        self.mix.iter().any(|a| self.mix.iter().any(|b| is_ever_better(a, b) && is_ever_better(b, a)))
    }
}

impl Doubt {
    pub(super) fn of(metagame: &Metagame, judging: Judging) -> Option<Self> {
        let is_beaten = |pool: &PoolMeta| {
            let mut others = pool.picks.iter().flat_map(|pick| &pick.best).flatten();
            pool.reply.edge.value > judging.margin && pool.reply.edge.low > 0.0
                || others.any(|it| it.edge.low > judging.margin)
        };
        let is_a_rout = metagame.evenness.is_some_and(|(edge, _)| edge.value.abs() > ROUT);
        let unsettled = metagame.pools.iter().position(is_beaten).map(Self::Unsettled);
        unsettled
            .or((metagame.decided < judging.decided).then_some(Self::Stalled))
            .or(is_a_rout.then_some(Self::Rout))
    }
}

impl Metagame {
    pub(super) fn give_verdicts(&mut self, margin: f64) {
        for PoolMeta { pool, picks, was_exhaustive, .. } in &mut self.pools {
            for pick in picks {
                pick.verdict = match (pick.judged(margin, *was_exhaustive || !pool.is_bought), self.doubt) {
                    (_, Some(Doubt::Unsettled(_))) => PickVerdict::Unclear,
                    (PickVerdict::Playable, Some(Doubt::Stalled | Doubt::Rout)) => PickVerdict::Unclear,
                    (verdict, _) => verdict,
                };
            }
        }
    }

    pub fn picks(&self) -> impl Iterator<Item = (&BuildPool, &Pick)> {
        self.pools.iter().flat_map(|it| it.picks.iter().map(|pick| (&it.pool, pick)))
    }

    pub(super) fn to_keep(&self, run: Run) -> KeptMeta {
        let picks = self.picks().map(|(pool, pick)| KeptPick {
            pool: pool.name.clone(),
            card: pool.card_name(pick.card).to_owned(),
            cost: pool.cards[pick.card].offer.cost,
            edge: pick.need().map(Bounded::new),
            verdict: pick.verdict.name().to_owned(),
        });
        let score =
            self.evenness.map(|(edge, _)| (self.pools[0].pool.name.clone(), Bounded::new(edge.shifted(0.5))));
        KeptMeta { run, picks: picks.collect(), score }
    }

    pub fn has_new_cards(&self) -> bool {
        self.pools.iter().any(|it| !it.pool.new_cards.is_empty())
    }

    /// The pool that this one meets.
    pub fn rival(&self, pool: usize) -> usize {
        self.pools.len() - 1 - pool
    }

    /// What a build of a pool's mix is called.
    pub fn label(&self, pool: usize, position: usize) -> String {
        let name = if self.pools.len() == 1 { "build" } else { &self.pools[pool].pool.name };
        format!("{name} {}", position + 1)
    }
}
