//! The opening sentences of `rate`, for a set whose cards are dealt: how many cards are unbalanced, what to fix
//! first, and whether the pools are even.

use std::collections::HashSet;

use crate::output::answer::strategy_names;
use crate::output::format::{percent, plus_minus, points};
use crate::results::rated::{ONE_SIDED_EDGE, RatedCard, SetRating};
use crate::scenario::RunSpec;
use crate::stats::{Holds, Judgement, Verdict};
use crate::wording::{counted, listed, thousands};

/// Each card once, the most urgent first. A card that is in both pools is given for the pool in which it fares
/// worse.
pub fn distinct_cards(rated: &SetRating) -> Vec<RatedCard<'_>> {
    let mut by_verdict = rated.worst_first();
    // Too strong and too weak are equally urgent, and keep their order of size.
    by_verdict.sort_by_key(|entry| entry.rating.verdict().max(Verdict::Underpowered));
    let mut seen = HashSet::new();
    rated.cards_to_fix().into_iter().chain(by_verdict).filter(|entry| seen.insert(&entry.card.name)).collect()
}

/// How many of the [`distinct_cards`] get each kind of verdict.
pub struct CardCounts {
    pub all: usize,
    pub unbalanced: usize,
    pub balanced: usize,
    pub unclear: usize,
    pub stalled: usize,
}

impl CardCounts {
    pub fn of(rated: &SetRating) -> Self {
        let cards = distinct_cards(rated);
        let count = |wanted| cards.iter().filter(|entry| entry.rating.verdict() == wanted).count();
        Self {
            all: cards.len(),
            unbalanced: count(Verdict::Overpowered) + count(Verdict::Underpowered),
            balanced: count(Verdict::Balanced),
            unclear: count(Verdict::Unclear),
            stalled: count(Verdict::Stalled),
        }
    }

    /// A sentence that counts the cards that are not unbalanced, such as `13 are balanced and 7 are too close to
    /// call.` It is `None` if there are none, or if every card is balanced.
    pub fn of_the_other_cards(&self) -> Option<String> {
        let kinds = [
            (self.balanced, "balanced"),
            (self.unclear, "too close to call"),
            (self.stalled, "stalled (too few games had a winner)"),
        ];
        let parts = kinds.into_iter().filter(|(count, _)| *count > 0);
        let parts = parts.map(|(count, words)| format!("{} {} {words}", thousands(count), is_or_are(count)));
        (self.unbalanced < self.all && self.balanced < self.all).then(|| listed(parts, "and", 3) + ".")
    }

    /// A clause such as `3 cards are unbalanced`.
    fn of_the_unbalanced_cards(&self) -> String {
        match self.unbalanced {
            0 => "No card is clearly unbalanced".to_owned(),
            count => format!("{} {} unbalanced", counted(count, "card"), is_or_are(count)),
        }
    }
}

fn is_or_are(count: usize) -> &'static str {
    if count == 1 { "is" } else { "are" }
}

/// What a designer should fix first.
pub enum Problem<'a> {
    /// Going first or second all but settles the game. The number is the first player's win rate.
    TurnOrder(f64),
    /// One pool beats the other so often that cards hardly matter.
    OneSidedPools(&'a Judgement),
    Card(RatedCard<'a>),
    StalledGames,
    UnevenPools(&'a Judgement),
    Combo([&'a str; 2]),
    /// A card that is unbalanced as it was played, but may be fine when played in another way.
    DoubtfulCard(RatedCard<'a>),
}

impl<'a> Problem<'a> {
    /// The most urgent problem, in the order of the variants.
    pub fn most_urgent(rated: &'a SetRating) -> Option<Self> {
        Self::of_one_sided_games(rated).or_else(|| Self::of_the_cards(rated))
    }

    pub fn of_one_sided_games(rated: &'a SetRating) -> Option<Self> {
        let is_one_sided = |evenness: &&Judgement| {
            evenness.verdict.is_unbalanced()
                && (rated.is_mirrored || evenness.edge.value.abs() > ONE_SIDED_EDGE)
        };
        let of_pools = rated.evenness.as_ref().filter(is_one_sided).map(Self::OneSidedPools);
        rated.one_sided_starter_score.map(Self::TurnOrder).or(of_pools)
    }

    fn of_the_cards(rated: &'a SetRating) -> Option<Self> {
        if let Some(worst) = rated.cards_to_fix().first() {
            return Some(Self::Card(*worst));
        }
        if rated.cards().any(|entry| entry.rating.verdict() == Verdict::Stalled) {
            return Some(Self::StalledGames);
        }
        if let Some(evenness) = rated.evenness.as_ref().filter(|evenness| rated.needs_fixing(evenness)) {
            return Some(Self::UnevenPools(evenness));
        }
        if let Some((_, names, _)) = rated.combos().first() {
            return Some(Self::Combo(*names));
        }
        let mut cards = rated.worst_first().into_iter();
        cards.find(|entry| entry.rating.verdict().is_unbalanced()).map(Self::DoubtfulCard)
    }
}

/// The headline, and then the sentences on the cards that follow it.
pub fn sentences(rated: &SetRating, spec: &RunSpec) -> Vec<String> {
    let counts = CardCounts::of(rated);
    let (unbalanced, strategies) = (counts.of_the_unbalanced_cards(), strategy_names(spec));
    let one_sided = one_sided_headline(rated);
    let of_cards = match Problem::of_the_cards(rated) {
        Some(Problem::Card(card)) => {
            format!("{unbalanced}. {} {}.", fix(&card), if one_sided.is_some() { "next" } else { "first" })
        }
        _ if one_sided.is_some() => format!("{unbalanced}."),
        Some(Problem::StalledGames) => {
            format!("Fix the stalled games first: too few have a winner to judge every card. {unbalanced}.")
        }
        Some(Problem::UnevenPools(evenness)) => format!("{} {unbalanced}.", fix_the_pools(rated, evenness)),
        Some(Problem::Combo([a, b])) => format!("{unbalanced}. Weaken the combo of {a} and {b} first."),
        Some(Problem::DoubtfulCard(entry)) => {
            let doubt = match entry.holds() {
                _ if entry.card.has_an_optional_drawback => "only while nobody takes its drawback".to_owned(),
                Some(Holds::No) => format!("when {strategies} plays, but other strategies disagree"),
                _ => format!("when {strategies} plays, but other strategies are unsure"),
            };
            let fault = if entry.edge() > 0.0 { "too strong" } else { "too weak" };
            format!("{unbalanced}, but may need no fix. {} is {fault} {doubt}.", entry.card.name)
        }
        _ if counts.balanced < counts.all => format!("{unbalanced}."),
        _ if rated.cards().any(|entry| entry.holds() == Some(Holds::No)) => {
            format!("Every card is balanced when {strategies} plays, but other strategies disagree on some.")
        }
        _ if rated.evenness.as_ref().is_some_and(|evenness| evenness.verdict != Verdict::Balanced) => {
            "Every card is balanced within its pool, but the pools may be uneven.".to_owned()
        }
        _ => "Every card is balanced.".to_owned(),
    };
    [one_sided, Some(of_cards), counts.of_the_other_cards()].into_iter().flatten().collect()
}

/// What to do with an unbalanced card, such as `Weaken Ogre`.
pub fn fix(card: &RatedCard) -> String {
    format!("{} {}", if card.edge() > 0.0 { "Weaken" } else { "Strengthen" }, card.card.name)
}

/// The headline of a quick first answer, which has no second opinion to say which cards need a fix.
pub fn first_answer_headline(rated: &SetRating) -> String {
    let unbalanced = distinct_cards(rated).into_iter().filter(|entry| entry.rating.verdict().is_unbalanced());
    let named = unbalanced.map(|entry| format!("{} ({})", entry.card.name, points(entry.edge())));
    let count = CardCounts::of(rated).of_the_unbalanced_cards();
    one_sided_headline(rated).unwrap_or_else(|| match listed(named, "and", 4).as_str() {
        "" => format!("{count}."),
        names => format!("{count}. In points vs. median: {names}."),
    })
}

/// The headline for games so one-sided, between the pools or for the first player, that cards hardly matter.
fn one_sided_headline(rated: &SetRating) -> Option<String> {
    match Problem::of_one_sided_games(rated)? {
        Problem::TurnOrder(win_rate) => {
            Some(format!("Fix the turn order first: the first player wins {}.", percent(win_rate)))
        }
        _ => Some(fix_the_pools(rated, rated.evenness.as_ref()?)),
    }
}

fn fix_the_pools(rated: &SetRating, evenness: &Judgement) -> String {
    format!("Fix the pools first: {}.", pool_win_rate(rated, evenness))
}

/// A clause such as `light wins 55.1% ±0.4 against dark (target 45–55%)`. It speaks of the first pool, whose win
/// rate the result files give.
fn pool_win_rate(rated: &SetRating, Judgement { edge, .. }: &Judgement) -> String {
    let [low, high] =
        [-1.0, 1.0].map(|sign| (1_000.0 * (0.5 + sign * rated.margin).clamp(0.0, 1.0)).round() / 10.0);
    format!(
        "{} wins {} {} against {} (target {low}–{high}%)",
        rated.pools[0].pool.name,
        percent(0.5 + edge.value),
        plus_minus(edge.half_width()),
        rated.pools[1].pool.name
    )
}

/// The sentence of [`pools`], unless the headline already gives their win rate.
pub fn pools_under_the_headline(rated: &SetRating) -> Option<String> {
    match Problem::most_urgent(rated) {
        Some(Problem::OneSidedPools(_) | Problem::UnevenPools(_)) => None,
        _ => pools(rated),
    }
}

/// A sentence on whether the pools are even. It is `None` for a set with one pool.
pub fn pools(rated: &SetRating) -> Option<String> {
    let evenness = rated.evenness.as_ref()?;
    let state = match evenness.verdict {
        Verdict::Balanced => "are even",
        Verdict::Overpowered | Verdict::Underpowered => "are not even",
        Verdict::Unclear => "may be uneven",
        Verdict::Stalled => "stall too often to compare",
    };
    Some(format!("The pools {state}: {}.", pool_win_rate(rated, evenness)))
}

/// A card's verdict and its distance from the median, such as `overpowered, 8.5 points above the median Combatant`.
pub fn distance_from_median(rated: &SetRating, card: &RatedCard) -> String {
    let has_old_peers =
        card.pool.baseline_cards(card.card.of_type).any(|index| !card.pool.cards[index].is_new);
    format!(
        "{}, {:.1} points {} the median {}{}{}",
        card.rating.verdict(),
        100.0 * card.edge().abs(),
        if card.edge() > 0.0 { "above" } else { "below" },
        if rated.has_new_cards() && has_old_peers { "old " } else { "" },
        if rated.pools.len() == 1 { String::new() } else { format!("{} ", card.pool.name) },
        card.noun
    )
}
