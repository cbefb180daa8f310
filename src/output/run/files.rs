//! The CSV files that `run` and `rate` both write. Each public function writes the file that it is named
//! after, and `output::RUN_FILES` lists them. `docs/results.md` describes each column.

use std::io::{self, Write};

use indexmap::IndexSet;

use super::pooled;
use crate::output::csv::Csv;
use crate::playing::GameRecord;
use crate::results::Results;
use crate::scenario::Matchup;
use crate::stats::{ByCopies, MatchupOutcome, MatchupSide, Tally, Z95};
use crate::study::ResultWriter;

/// One matchup, with the cells that its rows share: its number and names at the start, and its swept values
/// at the end.
struct MatchupRows<'a> {
    number: usize,
    matchup: Matchup,
    names: [&'a str; 2],
    tally: &'a Tally,
    swept: &'a [String],
}

/// Writes a file by calling `write` for each matchup. The swept keys are added to `columns`.
fn by_matchup(
    results: &Results,
    out: &mut ResultWriter,
    columns: &str,
    mut write: impl FnMut(&mut Csv, MatchupRows) -> io::Result<()>,
) -> io::Result<()> {
    let spec = results.spec();
    let mut csv = Csv::new(out, columns, &spec.axes)?;
    for ((matchup, tally), number) in results.tallies().zip(1..) {
        write(
            &mut csv,
            MatchupRows {
                number,
                matchup,
                names: spec.names(matchup),
                tally,
                swept: &spec.points[matchup.point].values,
            },
        )?;
    }
    csv.finish()
}

pub fn matchups(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let columns = "matchup a b games a_wins b_wins draws unfinished a_win_rate a_win_low a_win_high b_win_rate b_win_low \
                   b_win_high a_score a_score_low a_score_high starter_wins length_mean length_sd length_min length_p50 \
                   length_p90 length_p99 length_max";
    by_matchup(results, out, columns, |csv, MatchupRows { number, names, tally, swept, .. }| {
        csv.number(number)
            .texts(names)
            .number(tally.games)
            .numbers(MatchupOutcome::ALL.map(|outcome| tally.count(outcome)));
        for side in MatchupSide::BOTH {
            csv.interval(results.win_rate(tally, side));
        }
        let (mean, sd) = tally.lengths.mean_and_sd().unzip();
        csv.interval(results.score(tally, MatchupSide::A))
            .number(tally.starter_wins)
            .decimal(mean)
            .decimal(sd);
        for percent in [0, 50, 90, 99, 100] {
            csv.optional(tally.lengths.percentile(percent));
        }
        csv.end_with(swept)
    })
}

pub fn lengths(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    by_matchup(results, out, "matchup a b length a_wins b_wins draws unfinished", |csv, rows| {
        for (length, counts) in rows.tally.lengths.0.iter() {
            csv.number(rows.number).texts(rows.names).number(length).numbers(counts).end_with(rows.swept)?;
        }
        Ok(())
    })
}

pub fn events(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    by_matchup(
        results,
        out,
        "matchup side event count per_game",
        |csv, MatchupRows { number, names, tally, swept, .. }| {
            for &side in results.spec().counted_sides() {
                for (event, &count) in results.spec().game.events.iter().zip(&tally.sides[side].events) {
                    csv.number(number)
                        .texts([names[side], event])
                        .number(count)
                        .ratio(count, tally.games)
                        .end_with(swept)?;
                }
            }
            Ok(())
        },
    )
}

pub fn lines(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let spec = results.spec();
    by_matchup(
        results,
        out,
        "matchup side decision line text fired share",
        |csv, MatchupRows { number, matchup, tally, swept, .. }| {
            for &matchup_side in spec.counted_sides() {
                let side = spec.sides(matchup)[matchup_side];
                for pooled::LineUse { reason, fired, share } in
                    pooled::uses(&spec.strategies[side.strategy].reasons, &tally.sides[matchup_side].lines)
                {
                    csv.number(number).texts([&side.name, &reason.decision, &reason.line, &reason.text]);
                    csv.number(fired).decimal(share).end_with(swept)?;
                }
            }
            Ok(())
        },
    )
}

pub fn cards(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let columns =
        "matchup side card games_dealt score_dealt score_not_dealt lift lift_low lift_high play_rate";
    by_matchup(results, out, columns, |csv, MatchupRows { number, names, tally, swept, .. }| {
        for side in MatchupSide::BOTH {
            for (name, card) in &tally.sides[side].cards {
                let [dealt, not_dealt] = ByCopies::of(tally, side, name).scores();
                let lift = tally.estimate(Z95, |tally| ByCopies::of(tally, side, name).lift(Z95));
                csv.number(number)
                    .texts([names[side], name])
                    .number(card.games())
                    .decimal(dealt)
                    .decimal(not_dealt);
                csv.interval(lift).ratio(card.played, card.games()).end_with(swept)?;
            }
        }
        Ok(())
    })
}

pub fn standings(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    const COLUMNS: &str = "side games decided score score_low score_high par edge edge_low edge_high verdict";
    const RATINGS: [&str; 4] = ["elo", "nash", "best_against", "worst_against"];
    let spec = results.spec();
    let each_names: IndexSet<&str> =
        spec.all_sides().flat_map(|side| &side.each).map(|(name, _)| name.as_str()).collect();
    let is_taken = |name: &str| {
        COLUMNS
            .split(' ')
            .chain(RATINGS)
            .chain(spec.axes.iter().map(String::as_str))
            .any(|column| column == name)
    };
    let mut more: Vec<String> = each_names
        .iter()
        .map(|&name| if is_taken(name) { format!("each.{name}") } else { name.into() })
        .collect();
    more.extend(RATINGS.iter().filter(|_| spec.points[0].against.is_none()).map(|column| column.to_string()));
    more.extend_from_slice(&spec.axes);

    let mut csv = Csv::new(out, COLUMNS, &more)?;
    for (point, name, standing) in results.standings() {
        let sides = &spec.points[point].sides;
        csv.text(name).number(standing.games).decimal(standing.decided).interval(standing.score);
        csv.decimal(standing.par).interval(standing.edge).text(standing.verdict.name());
        let filled = |wanted: &&str| {
            sides[standing.side].each.iter().find(|(name, _)| name == wanted).map_or("", |(_, value)| value)
        };
        for value in each_names.iter().map(filled) {
            csv.setting(value);
        }
        if let Some(ratings) = results.points[point].ratings.as_ref().map(|ratings| &ratings[standing.side]) {
            csv.decimal(ratings.elo)
                .decimal(ratings.nash)
                .texts([ratings.best_against, ratings.worst_against].map(|side| &sides[side].name));
        } else if spec.is_at_a_table() && spec.points[0].against.is_none() {
            csv.texts(RATINGS.map(|_| ""));
        }
        csv.end_with(&spec.points[point].values)?;
    }
    csv.finish()
}

pub fn seats(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let spec = results.spec();
    let mut csv = Csv::new(out, "seat games score score_low score_high par verdict", &spec.axes)?;
    for (point, standing) in results.seat_standings() {
        csv.number(standing.side + 1).number(standing.games).interval(standing.score).decimal(standing.par);
        csv.text(standing.verdict.name()).end_with(&spec.points[point].values)?;
    }
    csv.finish()
}

/// Writes the header of `games.csv`. [`game_rows`] adds the rows, a batch at a time.
pub fn games_header(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let events = &results.spec().game.events;
    let event_columns = MatchupSide::BOTH
        .map(|side| events.iter().map(|event| format!(" {}_{event}", side.letter())).collect::<String>());
    let of_a_table = if results.spec().is_at_a_table() { " a_seat a_score seats winners" } else { "" };
    let columns = format!("matchup game a b starter outcome length{of_a_table}{}", event_columns.concat());
    let mut csv = Csv::outside_the_workbook(out);
    csv.texts(columns.split_whitespace()).texts(&results.spec().axes).end_with(&[])?;
    csv.finish()
}

/// Writes a row of `games.csv` for each record of the matchup at index `position`.
pub fn game_rows(
    results: &Results,
    position: usize,
    records: &[GameRecord],
    out: &mut dyn Write,
) -> io::Result<()> {
    let (spec, matchup) = (results.spec(), results.matchups[position]);
    let mut csv = Csv::outside_the_workbook(out);
    for record in records {
        csv.number(position + 1).number(record.game).texts(spec.names(matchup));
        csv.texts([record.starter.letter(), record.ending.outcome.name()]).number(record.ending.length);
        if let Some(table) = &record.ending.table {
            let winners: Vec<String> = table.winners.iter().map(|place| (place + 1).to_string()).collect();
            csv.number(table.place_of_side_a + 1).decimal(table.score_of_side_a);
            csv.texts([table.sides.join("; "), winners.join("; ")]);
        }
        csv.numbers(record.events.iter().flatten());
        csv.end_with(&spec.points[matchup.point].values)?;
    }
    csv.finish()
}
