//! The files that `meta` writes besides its page: `meta.csv` with the mixes, `picks.csv` with the cards,
//! `meta-summary.csv` with the other figures of the summary, and `builds.toml`, a scenario that plays the builds.

use std::io::{self, Write};

use super::{in_words, summary};
use crate::output::answer::{Figure, training_figures, write_figures};
use crate::output::csv::Csv;
use crate::study::ResultWriter;
use crate::study::meta::{Meta, PickVerdict, PoolMeta};

pub fn mixes(meta: &Meta, out: &mut ResultWriter) -> io::Result<()> {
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

pub fn picks(meta: &Meta, out: &mut ResultWriter) -> io::Result<()> {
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

pub fn figures(meta: &Meta, out: &mut ResultWriter) -> io::Result<()> {
    let (metagame, margin) = (&meta.metagame, meta.stored.run.spec.judging.margin);
    let mut figures = vec![
        Figure::count("games", "", meta.effort.0),
        Figure::exact("tolerance", "", margin),
        Figure::exact("target", "low", 0.5 - margin),
        Figure::exact("target", "high", 0.5 + margin),
        Figure::exact("no_winner", "", 1.0 - metagame.decided),
    ];
    for (name, only_the_new) in [("cards", false), ("new_cards", true)] {
        let verdicts = summary::worst_verdicts(metagame, only_the_new);
        if !verdicts.is_empty() {
            figures.push(Figure::count(name, "", verdicts.len() as u64));
            figures.extend(PickVerdict::ALL.map(|verdict| {
                let count = verdicts.values().filter(|own| **own == verdict).count();
                Figure::count(name, verdict.name(), count as u64)
            }));
        }
    }
    for (number, PoolMeta { pool, mix, without_new_cards, tried, .. }) in metagame.pools.iter().enumerate() {
        if let Some((edge, _)) = metagame.evenness {
            figures.push(Figure::estimate("win_rate", &pool.name, summary::pool_win_rate(edge, number)));
        }
        figures.push(Figure::count("builds_tried", &pool.name, *tried as u64));
        figures.extend(
            without_new_cards.iter().map(|found| Figure::estimate("old_cards_only", &pool.name, found.edge)),
        );
        for (position, member) in mix.iter().enumerate() {
            for (other, win_rate) in member.against.iter().enumerate() {
                let [own, other] =
                    [metagame.label(number, position), metagame.label(metagame.rival(number), other)];
                figures.push(Figure::estimate("win_rate", &format!("{own} against {other}"), *win_rate));
            }
        }
    }
    for (pool, pick) in metagame.picks() {
        let name = summary::card_label(metagame, pool, pick);
        figures.extend(pick.need().map(|need| Figure::estimate("need", &name, need)));
    }
    figures.extend(training_figures(&meta.stored.run.spec));
    write_figures(&figures, out)
}

pub fn builds(meta: &Meta, out: &mut ResultWriter) -> io::Result<()> {
    let body = toml::to_string(&meta.builds.to_json()).map_err(io::Error::other)?;
    write!(
        out,
        "# Written by `evenhand meta`. Its sides are the builds of meta.csv, and then what they were built from.\n{body}"
    )
}
