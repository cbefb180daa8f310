//! The output of `evenhand rate`. A game that deals its cards gets a verdict for each card, from most of the
//! submodules; a game whose cards are picked or drawn in play gets `experiments`, and any other the `grid`. `docs/balancing.md` describes both.

mod cards;
mod charts;
mod expansion;
mod experiments;
mod figures;
mod files;
mod findings;
mod grid;
mod headline;
mod highlights;
mod next_step;
mod notes;
mod opinions;
mod table;

use std::path::Path;

use super::answer::{Answer, what_was_played};
use super::choices;
use super::format::{MARGIN_OF_ERROR, how_draws_count};
use super::run::charts::inputs;
use crate::results::expansion::Expansion;
use crate::results::rated::SetRating;
use crate::results::{Results, Run};
use crate::study::ResultFile;
use crate::wording::counted;
use headline::CardCounts;

/// The files that a rating writes besides those of every run. Empty if `run` is not a rating.
pub fn files(run: &Run) -> &'static [ResultFile<Results>] {
    match &run.rating {
        None => &[],
        Some(rating) if rating.is_of_sides() => &grid::FILES,
        Some(_) => &files::FILES,
    }
}

pub fn answer<'a>(results: &'a Results, folder: Option<&Path>, has_every_row: bool) -> Answer<'a> {
    let inputs = || [inputs::rules(results), inputs::to_repeat(results)].map(Some);
    let mut answer = match (&results.rated, &results.tested) {
        (_, Some(tested)) => experiments::answer(results, tested, folder, has_every_row),
        (Some(rated), _) => Answer {
            charts: Some(Box::new(move || {
                charts::all(rated).into_iter().chain([choices::chart(results)]).chain(inputs()).collect()
            })),
            next: Some(next_step::for_dealt_set(results, rated, folder)),
            ..answer_for_dealt_set(results, rated, has_every_row)
        },
        (None, None) => Answer {
            charts: Some(Box::new(move || {
                [Some(grid::chart(results))].into_iter().chain(inputs()).collect()
            })),
            ..grid::answer(results)
        },
    };
    answer.details.push(how_to_read_the_figures(results));
    answer.warnings.splice(..0, notes::warnings(results));
    Answer {
        title: results.run.name.clone(),
        played: played(results),
        input_notes: &results.run.notes,
        next: next_step::for_unusable_results(results).or(answer.next),
        notes: notes::notes(results, folder),
        ..answer
    }
    .with_skill_warning(results.spec())
}

fn played(results: &Results) -> String {
    let (dealt, tested) = (results.rated.as_ref(), results.tested.as_ref());
    let cards = dealt.map(|rated| CardCounts::of(rated).all).or(tested.map(|tested| tested.cards.len()));
    let scope = [
        results.spec().points[0].table.map(|table| counted(table.players, "player")),
        cards.map(|cards| counted(cards, "card")),
        tested.map(|tested| counted(tested.experiments, "experiment")),
    ];
    let scope = scope.into_iter().flatten().collect::<Vec<_>>().join(", ");
    what_was_played(&results.run.name, &scope, results.run.games_played(), results.spec())
}

fn how_to_read_the_figures(results: &Results) -> String {
    let has_draws = results.run.tallies.iter().any(|tally| tally.undecided() > 0);
    format!("{MARGIN_OF_ERROR}{}", if has_draws { how_draws_count(results.spec()) } else { "" })
}

/// The headline, table and findings for a set whose cards are dealt. With an expansion, power creep comes
/// first.
fn answer_for_dealt_set<'a>(results: &Results, rated: &'a SetRating, has_every_row: bool) -> Answer<'a> {
    let spec = results.spec();
    let new = Expansion::of(rated, None);
    let mut sentences = Vec::from_iter(new.as_ref().map(|new| expansion::headline(rated, new)));
    sentences.extend(headline::sentences(rated, spec));
    let of_new_cards = new.iter().flat_map(|new| expansion::findings(rated, new));
    Answer {
        warnings: new.iter().filter_map(|new| expansion::second_opinion(rated, new)).collect(),
        headline: sentences.remove(0),
        details: [
            (!sentences.is_empty()).then(|| sentences.join(" ")),
            headline::pools_under_the_headline(rated),
        ]
        .into_iter()
        .flatten()
        .collect(),
        highlights: choices::highlight(results)
            .into_iter()
            .chain(highlights::highlights(rated, new.as_ref(), spec))
            .collect(),
        findings: of_new_cards
            .chain(choices::sentence_on_unplayed_cards(results, usize::MAX))
            .chain(findings::findings(rated, spec))
            .collect(),
        tables: Some(Box::new(move |room| {
            if has_every_row {
                let of_new_cards = new.iter().map(|new| expansion::table(rated, new));
                of_new_cards.chain([table::of_every_card(rated)]).collect()
            } else {
                vec![table::of_worst_cards(rated, room)]
            }
        })),
        ..Answer::default()
    }
}

/// The quick answer of `--watch`, from games that had no second opinion and counted no pairs.
pub fn first_answer<'a>(results: &Results, rated: &'a SetRating) -> Answer<'a> {
    let new = Expansion::of(rated, None).map(|new| expansion::headline(rated, &new));
    Answer {
        played: played(results),
        headline: headline::first_answer_headline(rated),
        details: [CardCounts::of(rated).of_the_other_cards(), headline::pools(rated), new]
            .into_iter()
            .flatten()
            .collect(),
        charts: Some(Box::new(|| vec![Some(charts::edges(rated)), Some(cards::table(rated))])),
        ..Answer::default()
    }
}
