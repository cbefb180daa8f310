//! Where each card stands in one version of a sheet.
//!
//! A tuning mode makes a [`Survey`] by playing games. The model reads the survey to choose edits, and the
//! summary shows the surveys from before and after the edits.

use std::sync::Arc;

use crate::scenario::{BuildPool, Lineup, RunSpec, Scenario};
use crate::stats::{Holds, Interval, Judgement, Verdict};
use crate::study::meta::{Doubt, Metagame, Pick};

/// Changes of this size, in the pools' edge or in the largest edge of a card, alter what other edits do.
const LARGE_CHANGE_OF_POOLS: f64 = 0.1;
const LARGE_CHANGE_OF_CARDS: f64 = 0.25;

/// The measured balance of one version of a sheet.
#[derive(Clone, Default)]
pub struct Survey {
    /// A card that is in both pools has two standings.
    pub standings: Vec<CardStanding>,
    /// The two pools' names, and how the first stands against the second. `None` unless there are two pools.
    pub pool_balance: Option<([String; 2], Imbalance)>,
    /// Whether one pool crushes the other, so that each pool's cards were judged in its games against itself.
    pub is_mirrored: bool,
    /// The first player's win rate, if it is so lopsided that cards can hardly sway the games.
    pub dominant_first_player_score: Option<f64>,
    /// Whether only an expansion's cards have standings. The old cards then set the baseline, which no edit
    /// moves.
    pub is_of_an_expansion: bool,
    /// Whether players pick some of the cards during the game.
    pub has_picked_cards: bool,
    /// What players would build. `None` unless they build their own sides.
    pub metagame: Option<Metagame>,
    /// The lineup whose learned players judged, if any did. They can play an edited sheet without training
    /// again.
    pub(super) experts: Option<Arc<dyn Lineup>>,
}

/// How far a card or a pool is from its baseline.
#[derive(Clone)]
pub struct Imbalance {
    /// The distance from the baseline, as a share of games won.
    pub edge: Interval,
    pub verdict: Verdict,
    /// The part of the edge that edits should remove. Where priority lists judge, it is no more than all of
    /// them find.
    pub to_fix: f64,
    /// Whether priority lists judged it, and disagree on the verdict.
    pub is_disputed: bool,
}

/// How one card stands in the group of cards that it is judged against.
#[derive(Clone)]
pub struct CardStanding {
    /// The card's position among the sheet's tunable cards.
    pub card: usize,
    pub name: String,
    /// The group's name, such as `light: Combatants`. It is empty where all cards are judged together.
    pub group: String,
    pub imbalance: Imbalance,
    /// Whether the card was played without a drawback that its designer meant it to have.
    pub has_an_optional_drawback: bool,
    /// How far the card's edge moves when its probed win rate moves by 1, leaving aside the effect on its
    /// group.
    pub edge_sensitivity: f64,
    /// How far the first pool's win rate moves when the card's probed win rate moves by 1. Where players
    /// build, it is the move for each unit of the card's edge, for as long as they take the card.
    pub pool_sensitivity: f64,
    /// Whether players choose the card for their most played build. Always false where they don't build.
    pub(super) is_taken: bool,
    pub(super) location: CardLocation,
}

/// Where the mode that made a standing finds its card again, to probe an edit.
#[derive(Clone, Copy)]
pub struct CardLocation {
    /// The card's pool, or 0 where there are no pools.
    pub pool: usize,
    /// The card's position in the mode's own list: the pool's cards, the pool's picks or the scenario's
    /// sides.
    pub position: usize,
}

impl Imbalance {
    /// The verdict of experts stands alone. That of a priority list counts only as far as the other lists
    /// agree.
    pub(super) fn new(judgement: &Judgement, is_by_experts: bool) -> Self {
        let Judgement { edge, verdict, .. } = *judgement;
        let to_mend = if is_by_experts { edge.value } else { judgement.agreed_edge() };
        Self {
            edge,
            verdict,
            to_fix: to_mend,
            is_disputed: !is_by_experts && judgement.holds() == Some(Holds::No),
        }
    }

    /// Whether no edit is called for.
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Balanced || self.is_disputed
    }

    /// Moves the edge by the difference between two other measurements. The result is a forecast, with no
    /// verdict.
    fn shift(&mut self, from: &Self, to: &Self) {
        let by = to.edge.value - from.edge.value;
        self.edge = Interval::combine([(1.0, self.edge), (1.0, Interval::exactly(by))]);
        self.to_fix += by;
        self.verdict = Verdict::Unclear;
    }
}

impl Survey {
    /// Whether players choose their cards, before the game or during it.
    pub fn is_of_picks(&self) -> bool {
        self.has_picked_cards || self.metagame.is_some()
    }

    /// The survey as it is reported. Every verdict is unclear if the spec's expert has not learned the game.
    pub(super) fn as_reported(&self, spec: &RunSpec) -> Self {
        let mut survey = self.clone();
        if spec.lacks_skill() {
            let of_cards = survey.standings.iter_mut().map(|standing| &mut standing.imbalance);
            for imbalance in of_cards.chain(survey.pool_balance.as_mut().map(|(_, pools)| pools)) {
                imbalance.verdict = Verdict::Unclear;
            }
            survey.metagame.iter_mut().for_each(Metagame::withhold_verdicts);
        }
        survey
    }

    /// Whether learned players judged the builds, and so can check edits.
    pub fn has_experts(&self) -> bool {
        self.experts.is_some() && self.metagame.is_some()
    }

    /// Notes that the scenario's learned players judged, if it has any.
    pub(super) fn with_the_players_of(self, scenario: &Scenario) -> Self {
        Self { experts: scenario.spec.has_learned_players().then(|| scenario.lineups[0].clone()), ..self }
    }

    /// The learned players who judged, unless their games were too one-sided to teach them the cards.
    pub(super) fn reusable_experts(&self) -> Option<&dyn Lineup> {
        self.experts.as_deref().filter(|_| !self.is_mirrored && !self.hides_edges())
    }

    /// Whether an edit would move the win rate about as far here as in `other`. It moves the win rate less
    /// where one pool or one card decides most of the games.
    pub(super) fn is_as_sensitive_as(&self, other: &Self) -> bool {
        let pools = |survey: &Self| survey.pool_balance.as_ref().map_or(0.0, |(_, it)| it.edge.value.abs());
        let cards = |survey: &Self| {
            survey.standings.iter().fold(0.0, |most, it| it.imbalance.edge.value.abs().max(most))
        };
        self.is_mirrored == other.is_mirrored
            && (pools(self) - pools(other)).abs() < LARGE_CHANGE_OF_POOLS
            && (cards(self) - cards(other)).abs() < LARGE_CHANGE_OF_CARDS
    }

    /// Whether the pools are surely uneven, and no priority list disputes that.
    pub fn has_uneven_pools(&self) -> bool {
        self.pool_balance.as_ref().is_some_and(|(_, pools)| pools.verdict.is_unbalanced() && !pools.passes())
    }

    /// Whether the games were so one-sided or so often drawn that no card could sway them. Every edge is then
    /// near 0, however strong the card.
    pub(super) fn hides_edges(&self) -> bool {
        let doubt = self.metagame.as_ref().and_then(|metagame| metagame.doubt);
        self.dominant_first_player_score.is_some() || matches!(doubt, Some(Doubt::Lopsided | Doubt::Stalled))
    }

    /// Forecasts this survey after some edits, given quick surveys from before (`from`) and after (`to`)
    /// those edits. Only the pools and the cards that `may_move` allows are moved.
    pub fn shifted(&self, from: &Self, to: &Self, may_move: impl Fn(usize) -> bool) -> Self {
        let mut shifted = self.clone();
        for standing in shifted.standings.iter_mut().filter(|standing| may_move(standing.card)) {
            if let (Some(from), Some(to)) = (from.matching_standing(standing), to.matching_standing(standing))
            {
                standing.imbalance.shift(&from.imbalance, &to.imbalance);
            }
        }
        if let (Some((_, own)), Some((_, from)), Some((_, to))) =
            (&mut shifted.pool_balance, &from.pool_balance, &to.pool_balance)
        {
            own.shift(from, to);
        }
        shifted
    }

    /// Where players build, the cards that are tuned. These include any card that has no standing, because
    /// the builders' budget forces or bars it.
    pub fn picks(&self) -> impl Iterator<Item = (&BuildPool, &Pick)> {
        let all = self.metagame.iter().flat_map(Metagame::picks);
        all.filter(|(pool, pick)| !self.is_of_an_expansion || pool.new_cards.contains(&pick.card))
    }

    /// The number of a card's standings, which is the number of shifts that an edit to it has.
    pub(super) fn standing_count(&self, card: usize) -> usize {
        self.standings.iter().filter(|standing| standing.card == card).count()
    }

    /// This survey's standing for the same card in the same group as a standing of another survey.
    pub fn matching_standing(&self, standing: &CardStanding) -> Option<&CardStanding> {
        self.standings.iter().find(|own| (own.card, &own.group) == (standing.card, &standing.group))
    }
}
