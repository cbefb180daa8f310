//! The CSV files that `rate` adds to those of a run, for a set whose cards are dealt: the ratings of cards,
//! pairs, teams and stats.

use std::io;

use crate::output::csv::Csv;
use crate::results::Results;
use crate::results::rated::{RatedCard, RatedPool, SetRating};
use crate::results::tested::Basis;
use crate::stats::{Holds, SortByFloat};
use crate::study::{ResultFile, ResultWriter};

/// The columns with which `ratings.csv` starts, for any game.
pub const RATINGS_COLUMNS: &str = "pool card type games worth worth_low worth_high play_rate verdict cost fair_cost edge edge_low edge_high";

pub const FILES: [ResultFile<Results>; 5] = [
    super::figures::FILE,
    ResultFile { name: "ratings.csv", write: ratings },
    ResultFile { name: "pairs.csv", write: pairs },
    ResultFile { name: "teams.csv", write: teams },
    ResultFile { name: "prices.csv", write: prices },
];

fn pools(results: &Results) -> impl Iterator<Item = &RatedPool> {
    results.rated.iter().flat_map(|rated| &rated.pools)
}

/// The columns of `ratings.csv` for any set of cards.
pub fn columns_of_a_set(has_new_cards: bool) -> String {
    format!("{RATINGS_COLUMNS} holds{} score_dealt basis", if has_new_cards { " new" } else { "" })
}

pub fn yes_or_no(flag: bool) -> &'static str {
    if flag { "yes" } else { "no" }
}

fn ratings(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    if let Some(tested) = &results.tested {
        return super::experiments::files::ratings(tested, out);
    }
    let has_new_cards = results.rated.as_ref().is_some_and(SetRating::has_new_cards);
    let columns = columns_of_a_set(has_new_cards);
    let mut csv = Csv::new(out, &columns, &[])?;
    for rated in pools(results) {
        for entry @ RatedCard { pool, card, noun, rating: worth, fair_cost: fair } in
            (0..rated.pool.types.len()).flat_map(|card_type| rated.ranked(card_type))
        {
            csv.texts([&pool.name, &card.name, &noun.to_lowercase()])
                .number(worth.games)
                .interval(worth.worth);
            csv.decimal(worth.play_rate).text(worth.verdict().name());
            csv.optional(card.cost).decimal(fair.map(|fair| fair.cost)).interval(worth.edge());
            csv.text(entry.holds().map_or("", Holds::name));
            if has_new_cards {
                csv.text(yes_or_no(card.is_new));
            }
            // Stored results may credit a card to whoever gained it in play, which is no basis.
            let basis = if pool.types[card.of_type].dealt > 0 { Basis::Dealt.name() } else { "" };
            csv.decimal(worth.score_dealt).text(basis).end_with(&[])?;
        }
    }
    for name in results.run.rating.iter().flat_map(|rating| &rating.handed_out) {
        for column in columns.split(' ') {
            match column {
                "card" => csv.text(name),
                "basis" => csv.text(Basis::None.name()),
                _ => csv.text(""),
            };
        }
        csv.end_with(&[])?;
    }
    csv.finish()
}

fn pairs(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "pool card_a card_b games synergy synergy_low synergy_high", &[])?;
    let mut all: Vec<_> =
        pools(results).flat_map(|rated| rated.pairs.iter().map(move |pair| (&rated.pool, pair))).collect();
    all.sort_highest_first(|(_, pair)| pair.sort_key());
    for (pool, pair) in all {
        csv.text(&pool.name).texts(pair.cards.map(|card| &pool.cards[card].name));
        csv.number(pair.games).interval(pair.synergy).end_with(&[])?;
    }
    csv.finish()
}

fn teams(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let types = pools(results).take(1).flat_map(|rated| &rated.pool.types);
    let headings: Vec<&str> = types.map(|card_type| card_type.heading.as_str()).collect();
    let mut csv =
        Csv::new(out, &format!("pool {} games score score_low score_high", headings.join(" ")), &[])?;
    for (pool, team) in
        pools(results).flat_map(|rated| rated.teams.iter().map(move |team| (&rated.pool, team)))
    {
        csv.text(&pool.name).texts(pool.names_by_type(&team.subject).iter().map(|names| names.join("; ")));
        csv.number(team.games).interval(team.figure).end_with(&[])?;
    }
    csv.finish()
}

fn prices(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "pool stat games worth worth_low worth_high", &[])?;
    for rated in pools(results) {
        for price in &rated.stat_values {
            csv.texts([&rated.pool.name, &price.subject])
                .number(price.games)
                .interval(price.figure)
                .end_with(&[])?;
        }
    }
    csv.finish()
}
