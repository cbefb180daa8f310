//! The result of `meta`, and the rules that turn its figures into a verdict on each card. `figures.rs` fills
//! in a [`Metagame`]; `output/meta/` and `tune --built` read it.

use crate::results::Run;
use crate::results::rated::ONE_SIDED_EDGE;
use crate::results::stored_meta::{StoredInterval, StoredMeta, StoredPick};
use crate::scenario::{Build, BuildPool};
use crate::stats::{Interval, Verdict, VerdictThresholds};

/// The mix of builds that each pool settles on, and a verdict on each card.
#[derive(Clone)]
pub struct Metagame {
    /// Two pools, or one that plays against itself.
    pub pools: Vec<PoolMeta>,
    /// With two pools, the first mix's win rate minus ½, and the verdict on that.
    pub evenness: Option<(Interval, Verdict)>,
    /// The share of the games between the mixes that had a winner.
    pub decided: f64,
    /// The number of separately trained sets of learned players that judged. It is 1 if no strategy learns.
    pub panels: u64,
    /// Whether chance played a part in any game.
    pub has_chance: bool,
    /// The reason why some verdicts are withheld, if there is one.
    pub doubt: Option<Doubt>,
}

/// The result for one pool.
#[derive(Clone)]
pub struct PoolMeta {
    pub pool: BuildPool,
    /// The builds of the pool's mix, the largest share first.
    pub mix: Vec<MixMember>,
    /// The best response found to the opposing mix.
    pub best_response: FoundBuild,
    /// If the mix is a single build, the best other build.
    pub runner_up: Option<FoundBuild>,
    /// If the pool has cards of an expansion, the best build without any of them, if there is one.
    pub without_new_cards: Option<FoundBuild>,
    /// The result for each card that a player may take or leave.
    pub picks: Vec<Pick>,
    /// The number of builds that the search tried.
    pub tried: usize,
    /// Whether the search tried every legal build.
    pub was_exhaustive: bool,
}

/// One build of a mix.
#[derive(Clone)]
pub struct MixMember {
    pub build: Build,
    /// How often the build is brought, from 0 to 1.
    pub share: f64,
    /// The build's win rate against the opposing mix.
    pub score: Interval,
    /// The build's win rate against each build of the opposing mix.
    pub against: Vec<Interval>,
}

/// The best build that a search found, with its figures from fresh games.
#[derive(Clone)]
pub struct FoundBuild {
    pub build: Build,
    /// The build's win rate against the opposing mix.
    pub score: Interval,
    /// The build's win rate minus that of its own pool's mix.
    pub edge: Interval,
}

/// The result for one card of a pool.
#[derive(Clone)]
pub struct Pick {
    /// The card's index in [`BuildPool::cards`].
    pub card: usize,
    /// The card's pick rate: the total share of the mix's builds that hold it.
    pub share: f64,
    /// The best build with the card, and the best without it. `None` where no such build was found, as when
    /// the budget allows none.
    pub best: [Option<FoundBuild>; 2],
    pub verdict: PickVerdict,
}

/// The verdict on a card, ordered with the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PickVerdict {
    /// The best build without the card surely trails the mix by more than the margin.
    MustPick,
    /// The best build with the card surely trails the mix by more than the margin.
    NeverPicked,
    Unclear,
    /// Both of those builds are surely within the margin.
    Playable,
}

/// Why some verdicts are withheld.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Too few games have a winner, so a poor card costs too little to show. No card is called playable.
    Stalled,
    /// A build of the pool with this index beats its mix by more than the margin, so the mixes are not what
    /// players would settle on. No card gets a verdict.
    Unsettled(usize),
    /// One pool nearly always wins, so a poor card costs too little to show. No card is called playable.
    Lopsided,
}

impl PickVerdict {
    pub const ALL: [Self; 4] = [Self::MustPick, Self::NeverPicked, Self::Unclear, Self::Playable];

    /// The closest of the verdicts that `rate` gives.
    pub fn as_rating_verdict(self) -> Verdict {
        [Verdict::Overpowered, Verdict::Underpowered, Verdict::Unclear, Verdict::Balanced][self as usize]
    }

    pub fn name(self) -> &'static str {
        self.as_rating_verdict().name_for_a_pick()
    }
}

impl Pick {
    /// How much win rate a player loses by doing without the card or, as a negative number, by taking it,
    /// whichever loss is larger. `None` if either build is missing.
    pub fn need(&self) -> Option<Interval> {
        let [with, without] = [self.best[0].as_ref()?.edge, self.best[1].as_ref()?.edge];
        Some(if with.value < without.value { with } else { Interval::combine([(-1.0, without)]) })
    }

    /// The verdict from the card's own figures. `is_sure` says that a build which was not found does not
    /// exist.
    fn own_verdict(&self, margin: f64, is_sure: bool) -> PickVerdict {
        let edges = self.best.each_ref().map(|best| best.as_ref().map(|found| found.edge));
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
    /// Whether the mix has two builds of which each is surely the better against some opposing build.
    pub fn has_counters(&self) -> bool {
        let is_ever_better = |a: &MixMember, b: &MixMember| {
            a.against
                .iter()
                .zip(&b.against)
                .any(|(a, b)| Interval::combine([(1.0, *a), (-1.0, *b)]).low > 0.0)
        };
        self.mix.iter().any(|a| self.mix.iter().any(|b| is_ever_better(a, b) && is_ever_better(b, a)))
    }
}

impl Doubt {
    pub(super) fn of(metagame: &Metagame, judging: VerdictThresholds) -> Option<Self> {
        let is_beaten = |pool: &PoolMeta| {
            let mut others = pool.picks.iter().flat_map(|pick| &pick.best).flatten();
            pool.best_response.edge.value > judging.margin && pool.best_response.edge.low > 0.0
                || others.any(|found| found.edge.low > judging.margin)
        };
        let is_one_sided = metagame.evenness.is_some_and(|(edge, _)| edge.value.abs() > ONE_SIDED_EDGE);
        let unsettled = metagame.pools.iter().position(is_beaten).map(Self::Unsettled);
        unsettled
            .or((metagame.decided < judging.decided).then_some(Self::Stalled))
            .or(is_one_sided.then_some(Self::Lopsided))
    }
}

impl Metagame {
    /// Sets each card's verdict, withholding those that `doubt` rules out.
    pub(super) fn give_verdicts(&mut self, margin: f64) {
        for PoolMeta { pool, picks, was_exhaustive, .. } in &mut self.pools {
            for pick in picks {
                pick.verdict =
                    match (pick.own_verdict(margin, *was_exhaustive || !pool.is_bought), self.doubt) {
                        (_, Some(Doubt::Unsettled(_))) => PickVerdict::Unclear,
                        (PickVerdict::Playable, Some(Doubt::Stalled | Doubt::Lopsided)) => {
                            PickVerdict::Unclear
                        }
                        (verdict, _) => verdict,
                    };
            }
        }
    }

    /// Makes every verdict unclear, for games whose players have not learned the game.
    pub(in crate::study) fn withhold_verdicts(&mut self) {
        self.doubt = None;
        self.evenness = self.evenness.map(|(edge, _)| (edge, Verdict::Unclear));
        for pick in self.pools.iter_mut().flat_map(|pool| &mut pool.picks) {
            pick.verdict = PickVerdict::Unclear;
        }
    }

    /// Every card's result, with its pool.
    pub fn picks(&self) -> impl Iterator<Item = (&BuildPool, &Pick)> {
        self.pools.iter().flat_map(|result| result.picks.iter().map(|pick| (&result.pool, pick)))
    }

    /// The verdicts in the form that `meta.json` stores.
    pub(super) fn to_stored(&self, run: Run) -> StoredMeta {
        let picks = self.picks().map(|(pool, pick)| StoredPick {
            pool: pool.name.clone(),
            card: pool.card_name(pick.card).to_owned(),
            cost: pool.cards[pick.card].offer.cost,
            edge: pick.need().map(StoredInterval::new),
            verdict: pick.verdict.name().to_owned(),
        });
        let score = self
            .evenness
            .map(|(edge, _)| (self.pools[0].pool.name.clone(), StoredInterval::new(edge.shifted(0.5))));
        StoredMeta { run, picks: picks.collect(), score }
    }

    pub fn has_new_cards(&self) -> bool {
        self.pools.iter().any(|result| !result.pool.new_cards.is_empty())
    }

    /// The index of the pool that `pool` plays against.
    pub fn rival(&self, pool: usize) -> usize {
        self.pools.len() - 1 - pool
    }

    /// The name under which reports show the build at `position` in a pool's mix, such as `light 2`.
    pub fn label(&self, pool: usize, position: usize) -> String {
        let name = if self.pools.len() == 1 { "build" } else { &self.pools[pool].pool.name };
        format!("{name} {}", position + 1)
    }
}
