//! The output of `rate` for a game that does not deal its cards, such as Amber. Each side is the standard
//! deck with one card added or removed, and the values of its `each` key place it in a grid.

use std::io;

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::files::RATINGS_COLUMNS;
use super::next_step::more_games;
use crate::output::answer::{Answer, Highlight, NextStep, TextTable, chart, section};
use crate::output::csv::Csv;
use crate::output::format::{plus_minus, points};
use crate::results::Results;
use crate::stats::{Holds, Interval, Judgement, SideStanding, Verdict};
use crate::study::{ResultFile, ResultWriter};
use crate::wording::counted;

pub const FILES: [ResultFile<Results>; 2] =
    [super::figures::FILE, ResultFile { name: "ratings.csv", write: ratings }];

/// One cell of the grid: the side with one card added or removed.
struct GridCard<'a> {
    name: &'a str,
    standing: &'a SideStanding,
    /// The side's score against the standard deck, minus ½.
    worth: Interval,
    /// Whether other strategies give the same verdict. `None` if none was tried.
    holds: Option<Holds>,
    caution: Option<&'a str>,
    row: String,
    column: &'a str,
}

impl GridCard<'_> {
    fn label(&self) -> String {
        let stalled = if self.standing.verdict == Verdict::Stalled { "?" } else { "" };
        format!("{}{}{stalled}", points(self.worth.value), if self.caution.is_some() { "*" } else { "" })
    }
}

fn cards<'a>(results: &'a Results) -> Vec<GridCard<'a>> {
    let card = |((point, name, standing), judgement): ((usize, &'a str, &'a SideStanding), Judgement)| {
        let SideStanding { side, score, .. } = *standing;
        let mut values =
            results.spec().points[point].sides[side].each.iter().map(|(_, value)| value.as_str());
        GridCard {
            name,
            standing,
            worth: Interval::combine([(1.0, score), (-1.0, Interval::exactly(0.5))]),
            holds: judgement.holds(),
            caution: results
                .run
                .rating
                .as_ref()
                .and_then(|rating| rating.cautions.get(&side))
                .map(String::as_str),
            column: values.next_back().unwrap_or_default(),
            row: values.rev().collect::<Vec<_>>().join(" "),
        }
    };
    results.standings().zip(results.judgements()).map(card).collect()
}

/// The column headings, and the cards of each row.
fn grid<'a>(cards: &'a [GridCard]) -> (IndexSet<&'a str>, IndexMap<&'a str, Vec<&'a GridCard<'a>>>) {
    let mut rows: IndexMap<&str, Vec<&GridCard>> = IndexMap::new();
    for card in cards {
        rows.entry(&card.row).or_default().push(card);
    }
    (cards.iter().map(|card| card.column).collect(), rows)
}

/// The headline on how far apart the changes lie. It is `None` if chance alone could explain the gap. It names no
/// best change, since several are usually too close to tell apart.
fn range_of_gains(cards: &[GridCard]) -> Option<String> {
    let by_gain = |a: &&GridCard, b: &&GridCard| a.worth.value.total_cmp(&b.worth.value);
    let (most, least) = cards.iter().max_by(by_gain).zip(cards.iter().min_by(by_gain))?;
    // The ends of a long list lie far apart by luck alone. The edges' intervals hold for all the cards together.
    (most.standing.edge.low > least.standing.edge.high).then(|| {
        let [high, low] = [most, least].map(|card| points(card.worth.value));
        format!("Adding or removing one card clearly matters: it is worth from {low} to {high} points.")
    })
}

/// How many cards get another verdict from other strategies.
pub fn disputed_count(results: &Results) -> usize {
    cards(results).iter().filter(|card| card.holds == Some(Holds::No)).count()
}

/// The lines that explain the grid's `*` and `?`, and count the cards on which other strategies disagree.
fn highlights(results: &Results, cards: &[GridCard]) -> Vec<Highlight> {
    let caution = cards.iter().find_map(|card| card.caution);
    let is_any_stalled = cards.iter().any(|card| card.standing.verdict == Verdict::Stalled);
    let disputed = disputed_count(results);
    let all = [
        caution.map(|first| {
            Highlight::new("Marked *", format!("{first} The same goes for each card marked *."))
        }),
        is_any_stalled.then(|| Highlight::new("Marked ?", "Too few of these games had a winner.")),
        (disputed > 0).then(|| {
            let text = format!(
                "Other strategies disagree on {}: see `holds` in ratings.csv.",
                counted(disputed, "card")
            );
            Highlight::new("Disputed", text)
        }),
    ];
    all.into_iter().flatten().collect()
}

fn how_to_read(cards: &[GridCard]) -> String {
    let widest = cards.iter().map(|card| card.standing.edge.half_width()).fold(0.0, f64::max);
    format!(
        "Points of win rate against the standard deck, with one card added (+) or removed (-). Each is {}.",
        plus_minus(widest)
    )
}

pub fn answer(results: &Results) -> Answer<'_> {
    let cards = cards(results);
    let (headline, next) = match range_of_gains(&cards) {
        Some(range) => {
            let text = "Charge more for the cards with larger figures, and the same for those within each other's ±. \
                To check whole characters, `run` a roster of them.";
            (range, NextStep::advice(text))
        }
        None if cards.is_empty() => ("No game was played.".to_owned(), more_games(&results.run)),
        None => ("No card is clearly stronger than another.".to_owned(), more_games(&results.run)),
    };
    let highlights = highlights(results, &cards);
    let tables = move |_| {
        let (columns, rows) = grid(&cards);
        let rows = rows.iter().map(|(row, cards)| {
            [row.to_string()].into_iter().chain(cards.iter().map(|card| card.label())).collect()
        });
        let headings: Vec<&str> = ["rank"].into_iter().chain(columns.iter().copied()).collect();
        let table = TextTable::new(&headings, &format!("<{}", ">".repeat(columns.len())), rows);
        vec![TextTable { caption: Some(how_to_read(&cards)), ..table }]
    };
    Answer { headline, highlights, next: Some(next), tables: Some(Box::new(tables)), ..Answer::default() }
}

pub fn chart(results: &Results) -> Markup {
    let cards = cards(results);
    let (columns, rows) = grid(&cards);
    let at = |column: f64| chart::svg_percent(column / columns.len() as f64);
    let largest = cards.iter().map(|card| card.worth.value.abs()).fold(0.01, f64::max);
    let shade = |card: &GridCard| (4.0 + 4.0 * card.worth.value / largest).round();
    let headings = html! { @for (column, heading) in columns.iter().enumerate() { text.tick x=(at(column as f64 + 0.5)) y="70%" { (heading) } } };
    let grid = html! {
        div.rows.cells {
            (chart::row(html! {}, headings, html! {}))
            @for (row, cards) in rows {
                (chart::row(html! { (row) }, html! {
                    @for (column, card) in cards.iter().enumerate() {
                        g class={ "shade-" (shade(card)) } {
                            title { (card.name) }
                            rect x=(at(column as f64)) width=(at(1.0)) height="100%" {}
                            text x=(at(column as f64 + 0.5)) y="50%" { (card.label()) }
                        }
                    }
                }, html! {}))
            }
        }
    };
    section("worths", "What each card adds", &how_to_read(&cards), grid)
}

fn ratings(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, RATINGS_COLUMNS, &["note".into(), "holds".into()])?;
    let point = &results.spec().points[0];
    let pool = point.against.map_or("", |side| &point.sides[side].name);
    for GridCard { name, standing, worth, caution, holds, .. } in cards(results) {
        csv.texts([pool, name, "card"]).number(standing.games).interval(worth).texts([
            "",
            standing.verdict.name(),
            "",
            "",
        ]);
        csv.interval(standing.edge)
            .texts([caution.unwrap_or_default(), holds.map_or("", Holds::name)])
            .end_with(&[])?;
    }
    csv.finish()
}
