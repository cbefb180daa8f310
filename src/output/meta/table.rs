//! The table of builds in the summary of `meta`. Each pool's most picked build is given in full, and the others by
//! how they differ from it.

use super::in_words;
use crate::output::answer::TextTable;
use crate::output::format::{capitalised, whole_percent, wrapped_to};
use crate::scenario::BuildPool;
use crate::stats::Interval;
use crate::study::meta::{Doubt, Metagame, PoolMeta};
use crate::wording::{counted, shortened, with_repeats_counted};

const LABEL_WIDTH: usize = 14;
/// The width of the column of cards, without and with the columns that say which build beats which.
const CARDS_WIDTH: [usize; 2] = [74, 46];
const MAX_LINES_OF_A_BUILD: usize = 3;

pub fn builds(metagame: &Metagame, margin: f64, room: usize) -> TextTable {
    let has_counters = metagame.pools.iter().any(PoolMeta::has_counters);
    let headings = [
        "",
        "pick rate",
        if metagame.pools[0].pool.is_bought { "purchases" } else { "cards" },
        "beats",
        "loses to",
    ];
    let mut table = TextTable::new(&headings[..if has_counters { 5 } else { 3 }], "<><<<", []);
    // The headings and the footer take a line each.
    let room_for_a_pool = room.saturating_sub(2) / metagame.pools.len();
    let mut hidden = 0;
    for (number, pool) in metagame.pools.iter().enumerate() {
        // With only one pool, the headline says how its builds compare.
        let heading = || vec![capitalised(&format!("{}: {}", pool.pool.name, shape(metagame, pool, margin)))];
        let mut rows = Vec::from_iter((metagame.pools.len() > 1).then(heading));
        for position in 0..pool.mix.len() {
            let more = rows_of_build(metagame, number, position, has_counters);
            if position > 0 && rows.len() + more.len() > room_for_a_pool {
                hidden += pool.mix.len() - position;
                break;
            }
            rows.extend(more);
        }
        table.rows.extend(rows);
    }
    table.footer = (hidden > 0).then(|| format!("… and {} in the report", counted(hidden, "more build")));
    table
}

/// A clause that says whether one build is best, or several share the picks.
pub fn shape(metagame: &Metagame, pool: &PoolMeta, margin: f64) -> String {
    match (pool.mix.len(), &pool.runner_up) {
        _ if matches!(metagame.doubt, Some(Doubt::Unsettled(_))) => {
            "the best builds are not yet known".to_owned()
        }
        (1, None) => "there is only one build".to_owned(),
        (1, Some(next)) if next.edge.high < -margin => "the best build dominates all others".to_owned(),
        (1, _) => "one build is best, but another may come close".to_owned(),
        (builds, _) if pool.has_counters() => format!("the {builds} best builds counter each other"),
        (builds, _) => format!("the {builds} best builds are about equally good"),
    }
}

fn rows_of_build(
    metagame: &Metagame,
    number: usize,
    position: usize,
    has_counters: bool,
) -> Vec<Vec<String>> {
    let PoolMeta { pool, mix, .. } = &metagame.pools[number];
    let label = |pool, position| shortened(&metagame.label(pool, position), LABEL_WIDTH);
    let member = &mix[position];
    let in_full = in_words(pool, &member.build);
    let cards =
        (position > 0 && !pool.is_bought).then(|| difference(pool, &mix[0].build, &member.build)).flatten();
    let cards = cards.map_or(in_full, |difference| format!("as {}, but {difference}", label(number, 0)));
    let cards = wrapped_to(CARDS_WIDTH[usize::from(has_counters)], &cards);

    let mut rows: Vec<_> =
        cards.lines().map(|line| vec![String::new(), String::new(), line.to_owned()]).collect();
    if rows.len() > MAX_LINES_OF_A_BUILD {
        rows.truncate(MAX_LINES_OF_A_BUILD);
        rows[MAX_LINES_OF_A_BUILD - 1][2] += " …";
    }
    let indent = if metagame.pools.len() > 1 { "  " } else { "" };
    rows.resize(rows.len().max(1), vec![String::new(); 3]);
    (rows[0][0], rows[0][1]) = (format!("{indent}{}", label(number, position)), whole_percent(member.share));
    if has_counters {
        let clearest = |lead: fn(&Interval) -> f64| {
            let clear = member.against.iter().enumerate().filter(|(_, win_rate)| lead(win_rate) > 0.0);
            let clearest = clear.max_by(|a, b| lead(a.1).total_cmp(&lead(b.1)));
            clearest.map_or(String::new(), |(other, win_rate)| {
                format!("{} ({})", label(metagame.rival(number), other), whole_percent(win_rate.value))
            })
        };
        rows[0].extend([clearest(|win_rate| win_rate.low - 0.5), clearest(|win_rate| 0.5 - win_rate.high)]);
    }
    rows
}

/// How `build` differs from `first`, such as `Knight instead of Monk`. `None` if listing its cards is no longer.
fn difference(pool: &BuildPool, first: &[usize], build: &[usize]) -> Option<String> {
    let [added, removed] = [without(build, first), without(first, build)];
    let names = |cards: &[usize]| {
        let names: Vec<&str> = cards.iter().map(|&card| pool.card_name(card)).collect();
        with_repeats_counted(&names).join(", ")
    };
    let is_shorter = !added.is_empty() && !removed.is_empty() && added.len() + removed.len() <= build.len();
    is_shorter.then(|| format!("{} instead of {}", names(&added), names(&removed)))
}

/// The copies in `cards` that are left when one is removed for each copy in `others`.
fn without(cards: &[usize], others: &[usize]) -> Vec<usize> {
    let mut left = cards.to_vec();
    for other in others {
        if let Some(position) = left.iter().position(|card| card == other) {
            left.remove(position);
        }
    }
    left
}
