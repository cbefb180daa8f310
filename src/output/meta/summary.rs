//! The sentences and table in the summary of `meta`: the shape of each pool's mix of builds, the must-pick
//! and never-picked cards, and the best responses.

use indexmap::IndexMap;

use super::{in_words, parts_in_words};
use crate::output::answer::TextTable;
use crate::output::format::{SCREEN_WIDTH, capitalised, percent, plus_minus, points, whole_percent};
use crate::output::verdict;
use crate::scenario::BuildPool;
use crate::stats::{Interval, SortByFloat};
use crate::study::meta::{Doubt, Metagame, Pick, PickVerdict, PoolMeta};
use crate::wording::{counted, listed, shortened};

const MAX_NAMED: usize = 8;
/// The builds that are shown for each pool, however little room there is.
const MIN_BUILDS_SHOWN: usize = 3;

pub fn headline(metagame: &Metagame, margin: f64) -> String {
    match (metagame.doubt, metagame.evenness) {
        (Some(Doubt::Stalled), _) => {
            let undecided = whole_percent(1.0 - metagame.decided);
            format!("Once players build their own sides, {undecided} of the games have no winner.")
        }
        (Some(Doubt::Unsettled(_)), _) => {
            "The search did not settle on what good players would build.".to_owned()
        }
        (Some(Doubt::Lopsided), Some((edge, _))) => {
            let [winner, loser] =
                if edge.value > 0.0 { [0, 1] } else { [1, 0] }.map(|index| &metagame.pools[index].pool.name);
            format!("Once players build their own sides, {winner} routs {loser}.")
        }
        _ => describe_mixes(metagame, margin),
    }
}

/// A sentence that says, for each pool, whether one build leads or several share the mix.
fn describe_mixes(metagame: &Metagame, margin: f64) -> String {
    let shape = |pool: &PoolMeta| match (pool.mix.len(), &pool.runner_up) {
        (1, None) => "there is only one build".to_owned(),
        (1, Some(next)) if next.edge.high < -margin => "one build rules".to_owned(),
        (1, _) => "one build leads".to_owned(),
        (builds, _) if pool.has_counters() => format!("{builds} builds counter each other"),
        (builds, _) => format!("{builds} builds share the lead"),
    };
    match &metagame.pools[..] {
        [a, b] => format!("In {} {}, and in {} {}.", a.pool.name, shape(a), b.pool.name, shape(b)),
        pools => capitalised(&shape(&pools[0])) + ".",
    }
}

/// A sentence that says why some verdicts are withheld, if any are.
pub fn doubt(metagame: &Metagame, margin: f64) -> Option<String> {
    metagame.doubt.map(|doubt| match doubt {
        Doubt::Unsettled(pool) => format!(
            "A build of {} beats its mix by more than the margin, so no card has a verdict.",
            metagame.pools[pool].pool.name
        ),
        Doubt::Stalled | Doubt::Lopsided => format!(
            "{} Cards can hardly sway such games, so none is called playable.",
            describe_mixes(metagame, margin)
        ),
    })
}

pub fn details(metagame: &Metagame, margin: f64) -> Vec<String> {
    let overall = [
        evenness(metagame, margin).map(|sentence| sentence + "."),
        Some(verdict_counts(metagame, false) + "."),
    ];
    let overall = overall.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let lists = [
        (PickVerdict::MustPick, "Must-pick, with the points that the best build without it trails by"),
        (PickVerdict::NeverPicked, "Never picked, with the points that the best build with it trails by"),
    ];
    let lists = lists
        .into_iter()
        .map(|(verdict, opening)| (opening, list_picks(metagame, |_, pick| pick.verdict == verdict)));
    let leaning = |sign: f64| {
        let is_past = |pick: &Pick| pick.need().is_some_and(|need| sign * need.value > margin);
        list_picks(metagame, |_, pick| {
            pick.verdict == PickVerdict::Unclear && metagame.doubt.is_none() && is_past(pick)
        })
    };
    let lists = lists.chain([("Perhaps must-pick", leaning(1.0)), ("Perhaps never picked", leaning(-1.0))]);
    let lists = lists.filter_map(|(opening, cards)| Some(format!("{opening}: {}.", cards?)));
    doubt(metagame, margin).into_iter().chain([overall]).chain(lists).collect()
}

pub fn evenness(metagame: &Metagame, margin: f64) -> Option<String> {
    let (edge, verdict) = metagame.evenness?;
    Some(verdict::pools_sentence(
        [0, 1].map(|index| &*metagame.pools[index].pool.name),
        verdict,
        edge,
        margin,
    ))
}

/// A clause such as `Of 24 cards, 15 are playable, 2 unclear and 7 never-picked`. A card that is in both
/// pools counts by its worse verdict.
pub fn verdict_counts(metagame: &Metagame, only_the_new: bool) -> String {
    let mut verdicts: IndexMap<&str, PickVerdict> = IndexMap::new();
    for (pool, pick) in
        metagame.picks().filter(|(pool, pick)| !only_the_new || pool.new_cards.contains(&pick.card))
    {
        let verdict = verdicts.entry(pool.card_name(pick.card)).or_insert(pick.verdict);
        *verdict = pick.verdict.min(*verdict);
    }
    let counts = PickVerdict::ALL
        .into_iter()
        .rev()
        .map(|verdict| (verdict, verdicts.values().filter(|own| **own == verdict).count()));
    let parts = counts.filter(|(_, count)| *count > 0).enumerate().map(|(position, (verdict, count))| {
        let verb = if count > 1 { " are" } else { " is" };
        format!("{count}{} {}", if position == 0 { verb } else { "" }, verdict.name())
    });
    let noun = if metagame.pools[0].pool.is_bought {
        "purchase"
    } else if only_the_new {
        "new card"
    } else {
        "card"
    };
    match verdicts.len() {
        0 => format!("Every {noun} is in every build"),
        all => format!("Of {}, {}", counted(all, noun), listed(parts, "and", 4)),
    }
}

/// Lists the cards that `is_wanted` selects, each with its edge in points, largest first. `None` if there are
/// none.
pub fn list_picks(metagame: &Metagame, is_wanted: impl Fn(&BuildPool, &Pick) -> bool) -> Option<String> {
    let size = |pick: &Pick| pick.need().map_or(f64::MAX, |need| need.value.abs());
    let mut picks: Vec<_> = metagame.picks().filter(|(pool, pick)| is_wanted(pool, pick)).collect();
    picks.sort_highest_first(|(_, pick)| size(pick));
    let name = |&(pool, pick): &(&BuildPool, &Pick)| {
        let name = pool.card_name(pick.card);
        let is_shared = metagame.picks().filter(|(pool, pick)| pool.card_name(pick.card) == name).count() > 1;
        let place = if is_shared { format!(" in {}", pool.name) } else { String::new() };
        let size = pick
            .need()
            .map_or("the budget allows none".into(), |need| format!("{:.1}", 100.0 * need.value.abs()));
        let age = if pool.new_cards.contains(&pick.card) { "new, " } else { "" };
        format!("{name}{place} ({age}{size})")
    };
    (!picks.is_empty()).then(|| listed(picks.iter().map(name), "and", MAX_NAMED))
}

pub fn table(metagame: &Metagame, room: usize) -> TextTable {
    let lines_each = metagame.pools[0].pool.parts.iter().filter(|part| part.size > 0).count().max(1);
    let shown = (room.saturating_sub(3) / lines_each / metagame.pools.len()).max(MIN_BUILDS_SHOWN);
    let mut rows = Vec::new();
    for (number, PoolMeta { pool, mix, .. }) in metagame.pools.iter().enumerate() {
        for (position, entry) in mix.iter().enumerate().take(shown) {
            let clearest = |lead: fn(&Interval) -> f64| {
                let sure = entry.against.iter().enumerate().filter(|(_, score)| lead(score) > 0.0);
                sure.max_by(|a, b| lead(a.1).total_cmp(&lead(b.1))).map_or(String::new(), |(other, score)| {
                    format!(
                        "{} ({})",
                        shortened(&metagame.label(metagame.rival(number), other), 16),
                        whole_percent(score.value)
                    )
                })
            };
            let mut parts = parts_in_words(pool, &entry.build).into_iter();
            let (label, first) =
                (shortened(&metagame.label(number, position), 16), parts.next().unwrap_or_default());
            let [beats, loses_to] = [clearest(|score| score.low - 0.5), clearest(|score| 0.5 - score.high)];
            rows.push(vec![label, shortened(&first, 52), whole_percent(entry.share), beats, loses_to]);
            rows.extend(parts.map(|part| vec![shortened(&format!("  with {part}"), SCREEN_WIDTH)]));
        }
    }
    let hidden: usize = metagame.pools.iter().map(|pool| pool.mix.len().saturating_sub(shown)).sum();
    let footer = (hidden > 0).then(|| format!("… and {} in meta.csv", counted(hidden, "more build")));
    TextTable { footer, ..TextTable::new(&["", "build", "share", "beats", "loses to"], "<<><<", rows) }
}

/// Findings on how much the best response gains over each mix and, if a mix is a single build, on how far the
/// next best build trails.
pub fn best_responses(metagame: &Metagame) -> Vec<String> {
    let place = |pool: &PoolMeta| {
        if metagame.pools.len() > 1 { format!(" for {}", pool.pool.name) } else { String::new() }
    };
    let in_points = |edge: Interval| format!("{} ({})", points(edge.value), plus_minus(edge.half_width()));
    let gains = metagame.pools.iter().map(|pool| match &pool.mix[..] {
        [only] if only.build == pool.best_response.build => format!("nothing{}", place(pool)),
        _ => in_points(pool.best_response.edge) + &place(pool),
    });
    let mut findings =
        vec![format!("Over its own mix, the best reply found gains {}.", listed(gains, "and", 2))];
    for pool in &metagame.pools {
        findings.extend(pool.runner_up.iter().map(|next| {
            let (build, score) = (in_words(&pool.pool, &next.build), percent(next.score.value));
            format!(
                "The next best build{} scores {score}, which is {}: {build}.",
                place(pool),
                in_points(next.edge)
            )
        }));
    }
    findings
}
