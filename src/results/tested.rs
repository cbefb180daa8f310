//! Works out what `rate` reports on cards that it tested by experiment: what each card's rating rests on, its figures and
//! its verdict. A card gets a verdict only where chance or an experiment decided who had it.

use super::Run;
use super::rated::{is_one_sided, is_settled_by_turn_order};
use crate::game::set::PoolCard;
use crate::scenario::{ExperimentSpec, RunSpec};
use crate::stats::experiments::{CardExperiments, Differences};
use crate::stats::{
    Interval, MatchupSide, PoolGames, ResultCounts, Sample, SortByFloat, Tally, Verdict, corrected_z, worth,
};

/// What results call the one pool that all the cards are in.
pub const POOL: &str = "all";
/// Players hardly ever take a card if they do so in under this share of the games in which it is offered.
const HARDLY_EVER: f64 = 0.05;

/// What decides who gets a card, and so how it is rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// The card is dealt or drawn at random.
    Dealt,
    /// The card is offered in one of the script's `picks`.
    Picked,
    /// The rules hand the card out, so it can't be rated.
    None,
}

impl Basis {
    /// The word in the column `basis` of `ratings.csv`, such as `"picked"`.
    pub fn name(self) -> &'static str {
        ["dealt", "picked", "none"][self as usize]
    }
}

/// The rating of a set by experiment.
pub struct TestedSet {
    pub margin: f64,
    /// Every card, the most urgent first.
    pub cards: Vec<TestedCard>,
    /// Whether the script has any `picks`.
    pub has_picks: bool,
    /// The games that were played again with something changed.
    pub experiments: u64,
    pub doubt: Option<Doubt>,
}

/// Why the games can't show that a card is fine.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// Nothing is left to chance, so the same few games were played again and again.
    NoChance,
    /// Too few games have a winner.
    Stalled,
    /// One place in turn order nearly always wins.
    TurnOrder,
    /// A side or a cooperative team nearly always wins, or nearly always loses.
    OneSided,
}

/// The rating of one card.
pub struct TestedCard {
    pub card: PoolCard,
    /// The card's position among the game's cards.
    pub number: usize,
    pub basis: Basis,
    pub is_staple: bool,
    /// The games in which a picked card was offered, or the comparisons that a dealt card's figures rest on.
    pub games: u64,
    /// For a picked card, `forced` minus `banned`. For a dealt card, what drawing it adds to the win rate.
    pub worth: Option<Interval>,
    /// A dealt card's worth minus that of the median dealt card.
    pub edge: Option<Interval>,
    pub pick: Option<PickFigures>,
    /// For a picked card, overpowered stands for must-pick, underpowered for never-picked, and balanced for playable.
    pub verdict: Option<Verdict>,
}

/// The figures of a picked card, among the games in which it was offered.
#[derive(Clone, Copy)]
pub struct PickFigures {
    /// The share of the games in which the player took the card of its own accord.
    pub take_rate: Interval,
    /// The change in the win rate of a player who may not take the card.
    pub banned: Interval,
    /// The change in the win rate of a player who must take the card at the first offer.
    pub forced: Interval,
}

impl PickFigures {
    fn verdict(self, margin: f64) -> Verdict {
        let Self { take_rate, banned, forced } = self;
        if banned.high < -margin {
            Verdict::Overpowered
        } else if banned.low < -margin || forced.high > margin || banned.high > margin {
            // If either experiment gains much, the players misjudge the card, and better players may need it or shun it.
            Verdict::Unclear
        } else if forced.low > 0.0 || take_rate.low >= HARDLY_EVER {
            Verdict::Balanced
        } else if take_rate.high < HARDLY_EVER {
            Verdict::Underpowered
        } else {
            Verdict::Unclear
        }
    }
}

impl TestedCard {
    /// The verdict as result files spell it, or `None` for a card that can't be rated.
    pub fn verdict_word(&self) -> Option<&'static str> {
        let word = if self.basis == Basis::Picked { Verdict::name_for_a_pick } else { Verdict::name };
        self.verdict.map(word)
    }

    /// Whether the card is unbalanced, a must-pick or never picked, and is no staple.
    pub fn needs_a_look(&self) -> bool {
        !self.is_staple && self.verdict.is_some_and(Verdict::is_unbalanced)
    }

    /// What a player gains by being forced to take the card, if that is surely more than nothing.
    pub fn missed_gain(&self) -> Option<Interval> {
        self.pick.map(|pick| pick.forced).filter(|forced| forced.low > 0.0)
    }

    /// The one figure by which the card is compared between two ratings.
    pub fn figure(&self) -> Option<Interval> {
        self.edge.or(self.worth)
    }

    /// How far the card is from needing no edit. For a dealt card that is its edge. For a picked card it is what the ban
    /// costs, or what forcing the card gains if that is more or the card is never picked.
    pub fn need(&self) -> Option<Interval> {
        let Some(PickFigures { banned, forced, .. }) = self.pick else { return self.edge };
        let is_never_picked = self.verdict == Some(Verdict::Underpowered);
        Some(if is_never_picked || forced.value > -banned.value {
            forced
        } else {
            Interval::combine([(-1.0, banned)])
        })
    }
}

impl Doubt {
    fn of(tally: &Tally, spec: &RunSpec) -> Option<Self> {
        let results = ResultCounts::of(tally, MatchupSide::A);
        let doubts = [
            (Self::NoChance, tally.games > 0 && tally.with_chance == 0),
            (Self::Stalled, results.decided() < spec.judging.decided),
            (Self::TurnOrder, is_settled_by_turn_order(tally, spec.points[0].judged_seats())),
            (Self::OneSided, is_one_sided(results, spec)),
        ];
        doubts.into_iter().find(|(_, applies)| *applies).map(|(doubt, _)| doubt)
    }
}

impl TestedSet {
    /// Returns `None` unless the command was `rate` and it made experiments.
    pub fn of(run: &Run) -> Option<Self> {
        Some(Self::new(run.rating.as_ref()?.experiments.as_ref()?, run.tallies.first()?, &run.spec))
    }

    pub fn new(tested: &ExperimentSpec, tally: &Tally, spec: &RunSpec) -> Self {
        let (judging, z) = (spec.judging_at(0), corrected_z(tested.cards.len()));
        let mut cards: Vec<_> = (0..tested.cards.len()).map(|card| measure(tested, tally, card, z)).collect();
        compare_drawn_cards(&mut cards);
        if let Some(pool) = &tested.dealt {
            let ratings =
                worth::rate_cards(pool, &PoolGames::new(pool, tally, &[MatchupSide::A]), judging, z);
            for (dealt, rating) in
                pool.cards.iter().zip(ratings).filter(|(_, rating)| rating.edge().is_some())
            {
                if let Some(card) =
                    cards.iter_mut().find(|it| it.card.name == dealt.name && it.pick.is_none())
                {
                    card.basis = Basis::Dealt;
                    (card.games, card.worth, card.edge) = (rating.games, rating.worth, rating.edge());
                }
            }
        }

        let doubt = Doubt::of(tally, spec);
        let decided = ResultCounts::of(tally, MatchupSide::A).decided();
        for card in &mut cards {
            let of_a_pick = card.pick.map(|pick| pick.verdict(judging.margin));
            let verdict = of_a_pick.or(card.edge.map(|edge| judging.verdict(decided, edge)));
            card.verdict = verdict.map(|verdict| match (verdict, doubt) {
                _ if judging.is_withheld => Verdict::Unclear,
                (_, Some(Doubt::NoChance)) | (Verdict::Balanced, Some(_)) => Verdict::Unclear,
                _ => verdict,
            });
        }
        cards.sort_highest_first(|card| card.need().map_or(0.0, |need| need.value.abs()));
        cards.sort_by_key(|card| (card.verdict.is_none(), card.is_staple, card.verdict));
        Self {
            margin: judging.margin,
            cards,
            has_picks: !tested.picks.is_empty(),
            experiments: tally.experiments.as_ref().map_or(0, |experiments| experiments.games),
            doubt,
        }
    }

    pub fn with_basis(&self, basis: Basis) -> impl Iterator<Item = &TestedCard> + Clone {
        self.cards.iter().filter(move |card| card.basis == basis)
    }

    /// The cards with this basis and verdict, without the staples.
    pub fn judged(&self, basis: Basis, verdict: Verdict) -> Vec<&TestedCard> {
        self.with_basis(basis).filter(|card| card.verdict == Some(verdict) && !card.is_staple).collect()
    }

    /// The cards that players surely gain by being forced to take, each with that gain, the largest first.
    pub fn missed(&self) -> Vec<(&TestedCard, Interval)> {
        let mut missed: Vec<_> =
            self.cards.iter().filter_map(|card| Some((card, card.missed_gain()?))).collect();
        missed.sort_highest_first(|(_, gain)| gain.value);
        missed
    }

    /// The cards whose ban surely gains more than the margin, so that players should not take them as they do.
    pub fn overrated(&self) -> Vec<&TestedCard> {
        self.cards.iter().filter(|card| card.pick.is_some_and(|pick| pick.banned.low > self.margin)).collect()
    }
}

/// One card's basis and figures, without its edge and its verdict.
fn measure(tested: &ExperimentSpec, tally: &Tally, number: usize, z: f64) -> TestedCard {
    let counts_in = |tally: &Tally| tally.experiments.as_ref()?.cards.get(number).copied();
    let mean =
        |of: fn(CardExperiments) -> Differences| tally.estimate(z, |tally| of(counts_in(tally)?).mean(z));
    let take_rate = |tally: &Tally| {
        let counts = counts_in(tally)?;
        Sample::new(counts.taken.min(counts.offered()), 0, counts.offered()).score(z)
    };
    let figures = || {
        let take_rate = tally.estimate(z, take_rate)?.within_0_and_1();
        Some(PickFigures { take_rate, banned: mean(|it| it.banned)?, forced: mean(|it| it.forced)? })
    };
    let (counts, pick) = (counts_in(tally).unwrap_or_default(), figures());
    let (basis, games, worth) = match pick {
        Some(_) => (Basis::Picked, counts.offered(), mean(|it| it.worth)),
        None if counts.swaps > 0 => (Basis::Dealt, counts.drawn.count, mean(|it| it.drawn)),
        None => (Basis::None, 0, None),
    };
    let card = tested.cards[number].clone();
    let is_staple = tested.staples.contains(&card.name);
    TestedCard { card, number, basis, is_staple, games, worth, edge: None, pick, verdict: None }
}

/// Gives each drawn card its edge over the median. An expansion's cards don't move the median, unless all are new.
fn compare_drawn_cards(cards: &mut [TestedCard]) {
    let mut drawn: Vec<_> = cards.iter_mut().filter(|card| card.basis == Basis::Dealt).collect();
    let are_all_new = drawn.iter().all(|card| card.card.is_new);
    let baseline = drawn.iter().filter(|card| are_all_new || !card.card.is_new).filter_map(|card| card.worth);
    let median = Interval::median(&baseline.collect::<Vec<_>>());
    for card in &mut drawn {
        card.edge = card.worth.zip(median).map(|(worth, median)| worth.minus(median));
    }
}
