//! The headline and opening paragraphs of `rate`, for a set whose cards are dealt: what to fix first, and how
//! sure that is.

use indexmap::IndexMap;

use crate::output::answer::strategy_names;
use crate::output::format::{percent, plus_minus, points};
use crate::output::verdict::{self, VerdictCounts};
use crate::results::rated::{ONE_SIDED_EDGE, RatedCard, SetRating};
use crate::scenario::RunSpec;
use crate::stats::{Holds, Judgement, Verdict};
use crate::wording::{counted, listed};

/// The most urgent problem, in this order: one-sided games, a card to fix, stalled games, uneven pools, a
/// combo. Failing those, the headline says how balanced the cards are.
pub fn headline(rated: &SetRating, spec: &RunSpec) -> String {
    if let Some(one_sided) = one_sided_headline(rated) {
        return one_sided;
    }
    if let Some(worst) = rated.cards_to_fix().first() {
        return format!("Fix {} first: it is {}.", worst.card.name, how_far_off(rated, worst));
    }
    let cards = rated.worst_first();
    let first = |wanted: fn(&RatedCard) -> bool| cards.iter().find(|card| wanted(card));
    if first(|entry| entry.rating.verdict() == Verdict::Stalled).is_some() {
        return "Fix the stalled games first: too few have a winner to judge every card by.".to_owned();
    }
    if let Some(evenness) = rated.evenness.as_ref().filter(|evenness| rated.needs_fixing(evenness)) {
        return fix_the_pools(rated, evenness);
    }
    if let Some((_, [a, b], _)) = rated.combos().first() {
        let state = if first(|entry| entry.rating.verdict().is_unbalanced()).is_some() {
            "sure to need a fix"
        } else {
            "clearly off"
        };
        return format!("Fix the combo of {a} and {b} first; no single card is {state}.");
    }
    if let Some(entry @ RatedCard { card, rating: worth, .. }) =
        first(|entry| entry.rating.verdict().is_unbalanced())
    {
        let doubt = match entry.holds() {
            _ if card.has_an_optional_drawback => "only while nobody takes its drawback".to_owned(),
            Some(Holds::No) => format!("under {}, but not in every style", strategy_names(spec)),
            _ => format!("under {}, and perhaps not in other styles", strategy_names(spec)),
        };
        return format!("No card is sure to need a fix: {} is {} {doubt}.", card.name, worth.verdict());
    }
    let census = verdict_counts(rated);
    let disputed = rated.cards().any(|entry| entry.holds() == Some(Holds::No));
    match (census.all - census.balanced, rated.evenness.as_ref().map(|evenness| evenness.verdict)) {
        (unclear @ 1.., _) => {
            format!("No card is clearly off, but {} can't be judged yet.", counted(unclear, "card"))
        }
        _ if disputed => {
            format!("Every card is balanced under {}, but not in every style.", strategy_names(spec))
        }
        (_, None | Some(Verdict::Balanced)) => "Every card is balanced.".to_owned(),
        _ => "Every card is balanced within its pool, but the pools may not be even.".to_owned(),
    }
}

/// The headline of a quick first answer, which has no second opinion to say which cards need a fix.
pub fn first_answer_headline(rated: &SetRating) -> String {
    let mut off = IndexMap::new();
    for entry in rated.worst_first().into_iter().filter(|entry| entry.rating.verdict().is_unbalanced()) {
        off.entry(&entry.card.name)
            .or_insert_with(|| format!("{} ({})", entry.card.name, points(entry.edge())));
    }
    one_sided_headline(rated).unwrap_or_else(|| match off.len() {
        0 => "No card is clearly off.".to_owned(),
        _ => format!("Farthest off: {}.", listed(off.values(), "and", 4)),
    })
}

/// The headline for games so one-sided, between the pools or for the first player, that cards hardly matter.
fn one_sided_headline(rated: &SetRating) -> Option<String> {
    if let Some(score) = rated.one_sided_starter_score {
        return Some(format!("Fix the start first: whoever starts scores {}.", percent(score)));
    }
    let is_one_sided = |evenness: &&Judgement| {
        evenness.verdict.is_unbalanced() && (rated.is_mirrored || evenness.edge.value.abs() > ONE_SIDED_EDGE)
    };
    rated.evenness.as_ref().filter(is_one_sided).map(|evenness| fix_the_pools(rated, evenness))
}

fn fix_the_pools(rated: &SetRating, Judgement { edge, .. }: &Judgement) -> String {
    let [stronger, weaker] =
        if edge.value > 0.0 { [0, 1] } else { [1, 0] }.map(|index| &rated.pools[index].pool.name);
    format!("Fix the pools first: {stronger} scores {} against {weaker}.", percent(0.5 + edge.value.abs()))
}

/// A card's verdict and edge, such as `overpowered, 8.5 points above the median Combatant`.
pub fn how_far_off(rated: &SetRating, card: &RatedCard) -> String {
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

fn verdict_counts(rated: &SetRating) -> VerdictCounts {
    VerdictCounts::new(rated.cards().map(|entry| (entry.card.name.as_str(), entry.rating.verdict())))
}

/// The paragraphs under the headline.
pub fn overview(rated: &SetRating) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let is_one_sided = one_sided_headline(rated).is_some();
    if rated.is_mirrored {
        paragraphs.push(
            "Cards can hardly sway such games, so each was rated in its own pool against itself.".into(),
        );
    } else if is_one_sided {
        paragraphs
            .push("Cards can hardly sway such games, so they may be farther off than they look.".into());
    }
    if let Some(worst) = rated.cards_to_fix().first()
        && let Some(judgement) = &worst.rating.judgement
    {
        let opening = if is_one_sided {
            format!("Then fix {}: it is {}. ", worst.card.name, how_far_off(rated, worst))
        } else {
            String::new()
        };
        paragraphs.push(opening + &how_sure(judgement));
    }
    paragraphs.push(format!("{}. {}.", verdict_counts(rated).in_words("card"), evenness(rated)));
    paragraphs
}

/// A sentence on the precision of an edge, and on whether other strategies agree with its verdict.
fn how_sure(judgement: &Judgement) -> String {
    let lists = |holds| listed(judgement.opinions_where(holds).map(|(list, _)| list), "and", 5);
    let opinion = match judgement.holds() {
        None => String::new(),
        Some(Holds::Yes) => format!(", and the verdict holds under {}", lists(Holds::Yes)),
        Some(Holds::Unclear) => format!("; under {} the verdict is in doubt", lists(Holds::Unclear)),
        Some(Holds::No) => format!(", but the verdict doesn't hold under {}", lists(Holds::No)),
    };
    format!("That is known to {}{opinion}.", plus_minus(judgement.edge.half_width()))
}

/// A sentence on whether the pools are even, without its full stop.
pub fn evenness(rated: &SetRating) -> String {
    match (&rated.pools[..], &rated.evenness) {
        ([first, second], Some(evenness)) => verdict::pools_sentence(
            [&first.pool.name, &second.pool.name],
            evenness.verdict,
            evenness.edge,
            rated.margin,
        ),
        ([_], _) => "The set has one pool, which played against itself".to_owned(),
        _ => "No game was played".to_owned(),
    }
}
