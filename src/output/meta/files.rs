//! The files that `meta` writes besides its page: `meta.csv` with the mixes, `picks.csv` with the cards, and
//! `builds.toml`, a scenario that plays the builds.

use std::io::{self, Write};

use super::in_words;
use crate::output::csv::Csv;
use crate::study::meta::{Meta, PoolMeta};

pub fn mixes(meta: &Meta, out: &mut dyn Write) -> io::Result<()> {
    let pools = &meta.metagame.pools;
    let parts: Vec<&str> = pools[0].pool.parts.iter().map(|part| part.column).collect();
    let mut csv = Csv::new(out, &format!("pool {} share score score_low score_high", parts.join(" ")), &[])?;
    for PoolMeta { pool, mix, .. } in pools {
        for entry in mix {
            csv.text(&pool.name);
            if pool.is_bought {
                csv.text(&in_words(pool, &entry.build));
            } else {
                csv.texts(pool.names(&entry.build).iter().map(|names| names.join("; ")));
            }
            csv.decimal(entry.share).interval(entry.score).end_with(&[])?;
        }
    }
    csv.finish()
}

pub fn picks(meta: &Meta, out: &mut dyn Write) -> io::Result<()> {
    let columns = "pool card share best_with best_with_low best_with_high best_without best_without_low \
        best_without_high verdict build_with build_without";
    let has_new_cards = meta.metagame.has_new_cards();
    let mut csv = Csv::new(out, columns, has_new_cards.then(|| "new".to_owned()).as_slice())?;
    for (pool, pick) in meta.metagame.picks() {
        csv.texts([&pool.name, pool.card_name(pick.card)]).decimal(pick.share);
        for best in &pick.best {
            csv.interval(best.as_ref().map(|found| found.score));
        }
        let builds = pick
            .best
            .each_ref()
            .map(|best| best.as_ref().map_or(String::new(), |found| in_words(pool, &found.build)));
        let is_new = if pool.new_cards.contains(&pick.card) { "yes" } else { "no" };
        csv.text(pick.verdict.name()).texts(builds).texts(has_new_cards.then_some(is_new)).end_with(&[])?;
    }
    csv.finish()
}

pub fn builds(meta: &Meta, out: &mut dyn Write) -> io::Result<()> {
    let body = toml::to_string(&meta.builds.to_json()).map_err(io::Error::other)?;
    write!(
        out,
        "# Written by `evenhand meta`. Its sides are the builds of meta.csv, and then what they were built from.\n{body}"
    )
}
