//! The sentences in the summary of `meta`: the gap between the pools, the must-pick and never-picked cards, and the
//! further findings for the page.

use indexmap::IndexMap;

use super::{expansion, in_words, table};
use crate::output::answer::Highlight;
use crate::output::format::{
    DRAWS_COUNT_HALF, MARGIN_OF_ERROR, capitalised, percent, plus_minus, points, whole_percent,
};
use crate::scenario::BuildPool;
use crate::stats::{Interval, SortByFloat, Verdict};
use crate::study::meta::{Doubt, Metagame, Pick, PickVerdict, PoolMeta};
use crate::wording::{counted, listed};

/// The most cards of one verdict that the headline names. More are counted.
const MAX_IN_HEADLINE: usize = 3;
/// The most cards that a labelled line names.
const MAX_IN_HIGHLIGHT: usize = 5;

/// The first sentence of the answer: what is wrong with the games, or else the gap between two pools, or else how
/// the builds of the only pool compare.
pub fn headline(metagame: &Metagame, margin: f64) -> String {
    match (metagame.doubt, metagame.evenness) {
        (Some(Doubt::Stalled), _) => {
            let undecided = whole_percent(1.0 - metagame.decided);
            format!("When players build their own sides, {undecided} of the games have no winner.")
        }
        (Some(Doubt::Unsettled(_)), _) => {
            "The search did not settle on what good players would build.".to_owned()
        }
        (_, Some(evenness)) => gap(metagame, evenness, margin),
        (_, None) => capitalised(&table::shape(metagame, &metagame.pools[0], margin)) + ".",
    }
}

/// The win rate of the pool with index `number`, where `edge` is the first pool's win rate minus ½.
pub fn pool_win_rate(edge: Interval, number: usize) -> Interval {
    Interval::combine([(if number == 0 { 1.0 } else { -1.0 }, edge)]).shifted(0.5)
}

fn gap(metagame: &Metagame, (edge, verdict): (Interval, Verdict), margin: f64) -> String {
    let ahead = usize::from(edge.value < 0.0);
    let [leader, other] = [ahead, 1 - ahead].map(|number| &metagame.pools[number].pool.name);
    let finding = match verdict {
        Verdict::Balanced => format!("{leader} and {other} are even"),
        Verdict::Unclear if edge.low > 0.0 || edge.high < 0.0 => {
            format!("{leader} is ahead of {other}, and perhaps by too much")
        }
        Verdict::Unclear | Verdict::Stalled => {
            format!("the gap between {leader} and {other} is too close to call")
        }
        _ if metagame.doubt == Some(Doubt::Lopsided) => format!("{leader} crushes {other}"),
        _ => format!("{leader} is too strong for {other}"),
    };
    let [low, high] = [0.5 - margin, 0.5 + margin].map(|limit| (limit * 1_000.0).round() / 10.0);
    let win_rate = percent(pool_win_rate(edge, ahead).value);
    format!(
        "{}: {leader} wins {win_rate} {} (target {low}–{high}%).",
        capitalised(&finding),
        plus_minus(edge.half_width())
    )
}

/// A sentence on the must-pick and never-picked cards. `None` if there are none and verdicts are withheld.
pub fn cards_headline(metagame: &Metagame) -> Option<String> {
    let (verdicts, noun) = (worst_verdicts(metagame, false), noun(metagame));
    let clause = |verdict: PickVerdict| {
        let names: Vec<_> =
            verdicts.iter().filter(|(_, own)| **own == verdict).map(|(name, _)| name).collect();
        let subject = match names.len() {
            0 => return None,
            1..=MAX_IN_HEADLINE => listed(&names, "and", MAX_IN_HEADLINE),
            many => counted(many, noun),
        };
        Some(format!("{subject} {} {}", if names.len() == 1 { "is" } else { "are" }, verdict.name()))
    };
    let clauses: Vec<String> =
        [PickVerdict::MustPick, PickVerdict::NeverPicked].into_iter().filter_map(clause).collect();
    if !clauses.is_empty() {
        Some(clauses.join(", and ") + ".")
    } else if metagame.doubt.is_some() || verdicts.is_empty() {
        None
    } else if verdicts.values().all(|verdict| *verdict == PickVerdict::Playable) {
        Some(format!("Every {noun} is playable."))
    } else {
        Some(format!("No {noun} is clearly must-pick or never-picked."))
    }
}

/// A sentence that says why some verdicts are withheld, if any are.
pub fn doubt(metagame: &Metagame, margin: f64) -> Option<String> {
    metagame.doubt.map(|doubt| match doubt {
        Doubt::Unsettled(pool) => format!(
            "A last check found a build of {} that is over {} points better, so no card has a verdict yet.",
            metagame.pools[pool].pool.name,
            (margin * 1_000.0).round() / 10.0
        ),
        Doubt::Stalled | Doubt::Lopsided => {
            "A card can hardly sway such games, so none is called playable.".to_owned()
        }
    })
}

pub fn details(metagame: &Metagame, margin: f64) -> Vec<String> {
    let draws = if metagame.decided < 1.0 { DRAWS_COUNT_HALF } else { "" };
    // The headline says so if every card is playable.
    let has_others = metagame.picks().any(|(_, pick)| pick.verdict != PickVerdict::Playable);
    let is_settled = !matches!(metagame.doubt, Some(Doubt::Unsettled(_)));
    let counts = (has_others && is_settled).then(|| verdict_counts(metagame, false) + ".");
    let verdicts: Vec<String> = doubt(metagame, margin).into_iter().chain(counts).collect();
    let lines = [verdicts.join(" "), format!("{MARGIN_OF_ERROR}{draws}")];
    lines.into_iter().filter(|line| !line.is_empty()).collect()
}

/// What players choose among.
pub fn noun(metagame: &Metagame) -> &'static str {
    if metagame.pools[0].pool.is_bought { "purchase" } else { "card" }
}

/// Each card's verdict, by its name. A card that is in both pools has the worse of its two.
pub fn worst_verdicts(metagame: &Metagame, only_the_new: bool) -> IndexMap<&str, PickVerdict> {
    let mut verdicts: IndexMap<&str, PickVerdict> = IndexMap::new();
    for (pool, pick) in
        metagame.picks().filter(|(pool, pick)| !only_the_new || pool.new_cards.contains(&pick.card))
    {
        let verdict = verdicts.entry(pool.card_name(pick.card)).or_insert(pick.verdict);
        *verdict = pick.verdict.min(*verdict);
    }
    verdicts
}

/// A clause such as `Of 24 cards, 15 are playable, 2 too close to call and 7 never-picked`.
pub fn verdict_counts(metagame: &Metagame, only_the_new: bool) -> String {
    let verdicts = worst_verdicts(metagame, only_the_new);
    let counts = PickVerdict::ALL
        .into_iter()
        .rev()
        .map(|verdict| (verdict, verdicts.values().filter(|own| **own == verdict).count()));
    let parts = counts.filter(|(_, count)| *count > 0).enumerate().map(|(position, (verdict, count))| {
        let verb = if count > 1 { " are" } else { " is" };
        let words = match verdict {
            PickVerdict::Unclear if metagame.doubt.is_some() => "without a verdict",
            PickVerdict::Unclear => "too close to call",
            _ => verdict.name(),
        };
        format!("{count}{} {words}", if position == 0 { verb } else { "" })
    });
    let noun = if only_the_new { "new card" } else { noun(metagame) };
    match verdicts.len() {
        0 => format!("Every {noun} is in every build"),
        all => format!("Of {}, {}", counted(all, noun), listed(parts, "and", 4)),
    }
}

pub fn highlights(metagame: &Metagame, margin: f64) -> Vec<Highlight> {
    let new_cards = metagame.has_new_cards().then(|| {
        format!(
            "{}. {}",
            verdict_counts(metagame, true),
            expansion::old_cards_only(metagame, false).join(" ")
        )
    });
    let search =
        metagame.pools.iter().any(|pool| !pool.was_exhaustive).then(|| {
            "There were too many builds to try them all, so a better one may be missing.".to_owned()
        });
    let lines = [
        ("Too strong", losses(metagame, PickVerdict::MustPick, MAX_IN_HIGHLIGHT)),
        ("Too weak", losses(metagame, PickVerdict::NeverPicked, MAX_IN_HIGHLIGHT)),
        ("New cards", new_cards),
        ("Search", search),
        ("Close calls", close_calls(metagame, margin, 3)),
    ];
    lines.into_iter().filter_map(|(label, text)| Some(Highlight::new(label, text?))).take(4).collect()
}

/// A card's name, with its pool if both pools have the card.
pub fn card_label(metagame: &Metagame, pool: &BuildPool, pick: &Pick) -> String {
    let name = pool.card_name(pick.card);
    let is_shared = metagame.picks().filter(|(pool, pick)| pool.card_name(pick.card) == name).count() > 1;
    if is_shared { format!("{name} in {}", pool.name) } else { name.to_owned() }
}

/// The size of a difference of win rates, without its sign, such as `12.3 ±1.5`.
pub fn size_in_points(difference: Interval) -> String {
    format!("{:.1} {}", 100.0 * difference.value.abs(), plus_minus(difference.half_width()))
}

/// The name and the need of each card that `is_wanted` selects, with the largest need first.
fn ranked(metagame: &Metagame, is_wanted: impl Fn(&Pick) -> bool) -> Vec<(String, Option<Interval>)> {
    let picks = metagame.picks().filter(|(_, pick)| is_wanted(pick)).map(|(pool, pick)| {
        let age = if pool.new_cards.contains(&pick.card) { " (new)" } else { "" };
        (card_label(metagame, pool, pick) + age, pick.need())
    });
    let mut picks: Vec<_> = picks.collect();
    picks.sort_highest_first(|(_, need)| need.map_or(f64::MAX, |need| need.value.abs()));
    picks
}

/// Sentences on what a player loses without each must-pick card, or with each never-picked one.
fn losses(metagame: &Metagame, verdict: PickVerdict, most: usize) -> Option<String> {
    let preposition = if verdict == PickVerdict::MustPick { "without" } else { "with" };
    let cards = ranked(metagame, |pick| pick.verdict == verdict);
    let mut sentences = Vec::new();
    let mut measured = cards.iter().filter_map(|(name, need)| Some((name, size_in_points((*need)?))));
    if let Some((name, loss)) = measured.next() {
        sentences
            .push(format!("{} {name}, a player loses {loss} points of win rate.", capitalised(preposition)));
        let others = listed(measured.map(|(name, loss)| format!("{name} ({loss})")), "and", most - 1);
        sentences.extend((!others.is_empty()).then(|| format!("Then come {others}.")));
    }
    let barred = listed(cards.iter().filter(|(_, need)| need.is_none()).map(|(name, _)| name), "or", most);
    sentences
        .extend((!barred.is_empty()).then(|| format!("The budget allows no build {preposition} {barred}.")));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// A sentence on the unclear cards that were measured past the tolerance.
fn close_calls(metagame: &Metagame, margin: f64, most: usize) -> Option<String> {
    let clause = |(sign, verdict): (f64, PickVerdict)| {
        let leans = |pick: &Pick| pick.need().is_some_and(|need| sign * need.value > margin);
        let cards = ranked(metagame, |pick| pick.verdict == PickVerdict::Unclear && leans(pick));
        let names = listed(cards.iter().map(|(name, _)| name), "and", most);
        (!cards.is_empty()).then(|| format!("{names} may be {}.", verdict.name()))
    };
    let clauses =
        [(1.0, PickVerdict::MustPick), (-1.0, PickVerdict::NeverPicked)].into_iter().filter_map(clause);
    Some(clauses.collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty() && metagame.doubt.is_none())
}

/// Whatever the summary left out or cut short, and how the best other builds do.
pub fn findings(metagame: &Metagame, margin: f64) -> Vec<String> {
    let shown: Vec<String> =
        highlights(metagame, margin).into_iter().map(|highlight| highlight.text).collect();
    let in_full = [PickVerdict::MustPick, PickVerdict::NeverPicked]
        .map(|verdict| losses(metagame, verdict, usize::MAX));
    let in_full = in_full.into_iter().chain([close_calls(metagame, margin, usize::MAX)]).flatten();
    let mut findings: Vec<String> = in_full.filter(|text| !shown.contains(text)).collect();
    if matches!(metagame.doubt, Some(Doubt::Stalled | Doubt::Unsettled(_))) {
        findings.extend(metagame.evenness.map(|evenness| gap(metagame, evenness, margin)));
    }
    findings.extend(expansion::old_cards_only(metagame, true));
    for result @ PoolMeta { pool, mix, best_response, runner_up, .. } in &metagame.pools {
        let place = if metagame.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() };
        let in_points =
            |edge: Interval| format!("{} {} points", points(edge.value), plus_minus(edge.half_width()));
        if metagame.pools.len() > 1 || metagame.doubt.is_some() {
            findings.push(format!("In {}, {}.", pool.name, table::shape(metagame, result, margin)));
        }
        findings.push(match &mix[..] {
            [only] if only.build == best_response.build => {
                format!("The search found no better build{place}.")
            }
            _ => format!(
                "Switching to the best single build{place} would change a player's win rate by {}.",
                in_points(best_response.edge)
            ),
        });
        findings.extend(runner_up.iter().map(|next| {
            format!(
                "The next best build{place} is {}. It wins {}, which is {} against the best.",
                in_words(pool, &next.build),
                percent(next.score.value),
                in_points(next.edge)
            )
        }));
    }
    findings
}
