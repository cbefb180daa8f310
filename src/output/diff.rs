//! The summary and page of `evenhand diff`: each score and rating before and after, and the inputs that
//! changed. `rate` and `--watch` append a brief form to their own summaries. A figure has *moved* if its
//! change is larger than the sampling noise.

mod cards;
pub mod meta;

use std::io::{self, Write};
use std::path::Path;

use maud::{Markup, html};

use super::answer::chart::{Dot, Unit, dot_plot, series_of};
use super::answer::{Answer, Note, TextTable, assumptions, section, strategy_names};
use super::answer_of;
use super::format::{percent, plus_minus, points, shorten_distinctly, wrapped};
use super::verdict::{self, Subject};
use crate::output::Styled;
use crate::results::Difference;
use crate::results::diff::{Diff, MovedCards, SideChange};
use crate::results::edits::CardEdits;
use crate::scenario::RunSpec;
use crate::study::ResultFile;
use crate::wording::{counted, listed};

const MAX_ROWS: usize = 15;
/// The most rows of each table in the brief form.
const MAX_BRIEF_ROWS: usize = 6;

const PAGE: &str = "diff.html";

pub fn files<'a>() -> [ResultFile<Diff<'a>>; 1] {
    [ResultFile { name: PAGE, write: page }]
}

fn page(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    answer(diff).page(out)
}

/// The terminal summary. `folder` is where the page was written, if it was.
pub fn text(diff: &Diff, folder: Option<&Path>) -> Styled {
    let mut answer = answer(diff);
    let of_cards = diff.cards.as_ref().map_or(0, |cards| cards.edited.len().max(cards.others.len()));
    if folder.is_none() && sides(diff).len().max(inputs(diff).len()).max(of_cards) > MAX_ROWS {
        answer.findings.push("Add --out FOLDER for a page that shows the rest.".to_owned());
    }
    answer.text(folder.map(|folder| folder.join(PAGE)).as_deref())
}

/// The brief form, which follows another command's summary. `since` names the earlier results.
pub fn in_brief(diff: &Diff, since: &str) -> String {
    lay_out([opening(diff, since)].into_iter().chain(caveats(diff)), &tables(diff, MAX_BRIEF_ROWS))
}

/// The wrapped sentences and then the tables, with blank lines between the blocks.
fn lay_out(sentences: impl Iterator<Item = String>, tables: &[TextTable]) -> String {
    let lines = sentences.map(|sentence| wrapped(&sentence)).collect();
    let tables = tables.iter().map(TextTable::lines);
    [lines].into_iter().chain(tables).map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}

/// The brief form as HTML, with a chart in place of the tables.
pub(super) fn brief_html(diff: &Diff, since: &str) -> Markup {
    html! {
        p { b { (opening(diff, since)) } }
        @for caveat in caveats(diff) { p.note { (caveat) } }
        @if let Some(chart) = moved_cards_chart(diff).or_else(|| scores_chart(diff, [("", sides(diff))])) { (chart) }
    }
}

fn opening(diff: &Diff, since: &str) -> String {
    let under = diff.cards.as_ref().and_then(|cards| cards.compared_under);
    let under = under.map_or_else(|| strategy_names(diff.new.spec()), str::to_owned);
    format!("Since {since}, under {under}: {}", headline(diff))
}

fn answer<'a>(diff: &'a Diff) -> Answer<'a> {
    let headlines = [("Before", diff.old), ("After", diff.new)];
    let only_in =
        [("old", &diff.only_old), ("new", &diff.only_new)].into_iter().filter(|(_, rows)| !rows.is_empty());
    let charts = || {
        let groups = [("Moved", &diff.moved), ("Within noise", &diff.steady)];
        vec![
            moved_cards_chart(diff),
            scores_chart(diff, groups.map(|(heading, rows)| (heading, rows.iter().collect()))),
            Some(inputs_section(&inputs(diff))),
        ]
    };
    Answer {
        title: format!("{}, before and after", diff.new.run.name),
        headline: headline(diff),
        details: headlines
            .map(|(when, results)| format!("{when}: {}", answer_of(results, None, false).headline))
            .into(),
        tables: Some(Box::new(|_| tables(diff, MAX_ROWS))),
        charts: Some(Box::new(charts)),
        findings: only_in
            .map(|(which, rows)| format!("Only in the {which} run: {}.", listed(rows, "and", 12)))
            .chain(caveats(diff))
            .collect(),
        notes: vec![Note::new(assumptions(diff.new.spec()))],
        ..Answer::default()
    }
}

fn headline(diff: &Diff) -> String {
    if let Some(headline) = diff.cards.as_ref().and_then(|cards| cards::headline(cards, &diff.edits)) {
        return headline;
    }
    let scores = counted(diff.compared, "score");
    match (diff.moved.first(), diff.cards.as_ref().filter(|cards| cards.compared > 0)) {
        (Some(most), _) => format!(
            "{} of {scores} moved beyond noise; {} moved most, by {} points.",
            diff.moved.len(),
            most.label,
            points(most.change.value)
        ),
        (None, Some(cards)) => nothing_moved(cards),
        _ if diff.compared == 0 => {
            "Nothing can be compared: these runs have no side in common at the same sweep values.".to_owned()
        }
        _ => format!(
            "Nothing moved beyond noise: {scores} compared, to within {} points.",
            plus_minus(diff.noise)
        ),
    }
}

fn nothing_moved(cards: &MovedCards) -> String {
    let (compared, noise) = (counted(cards.compared, cards::noun(cards)), plus_minus(cards.noise));
    format!("Nothing moved beyond noise: {compared} compared, to within {noise} points.")
}

fn different_strategies_caveat(both: [&RunSpec; 2]) -> String {
    let [old, new] = both.map(strategy_names);
    format!("The old run was played by {old} and the new by {new}, so a move may be only the player's.")
}

/// Warnings about causes other than an edit that can move a card's rating.
fn caveats(diff: &Diff) -> Vec<String> {
    let Some((cards, (old, new))) =
        diff.cards.as_ref().zip(diff.old.rated.as_ref().zip(diff.new.rated.as_ref()))
    else {
        return Vec::new();
    };
    let players = (cards.compared_under.is_none() && !diff.has_same_strategies())
        .then(|| different_strategies_caveat([diff.old.spec(), diff.new.spec()]));
    let one_sided = (old.is_mirrored != new.is_mirrored).then(|| {
        format!(
            "One pool routs the other only {} the change, and there each was rated against itself. That alone can move \
             any card.",
            if old.is_mirrored { "before" } else { "after" }
        )
    });
    players.into_iter().chain(one_sided).collect()
}

/// A line for each changed input. A rated set's changes are grouped by card; other inputs are named by key
/// path.
fn inputs(diff: &Diff) -> Vec<String> {
    match diff.cards {
        Some(_) => changes_by_card(&diff.edits, &diff.inputs),
        None => diff.inputs.iter().map(ToString::to_string).collect(),
    }
}

fn changes_by_card(edits: &CardEdits, inputs: &[Difference]) -> Vec<String> {
    let by_path = inputs.iter().filter(|input| !input.is_card_key()).map(ToString::to_string);
    cards::edited(edits).into_iter().chain(by_path).collect()
}

fn inputs_section(inputs: &[String]) -> Markup {
    let differences = html! {
        @if inputs.is_empty() { p { "The inputs are the same." } }
        @for difference in inputs { p { code { (difference) } } }
    };
    section("inputs", "What changed", "Each input that differs, old and then new.", differences)
}

fn table_of_inputs(inputs: &[String], most: usize) -> TextTable {
    let heading = if inputs.is_empty() { "The inputs are the same." } else { "Inputs that changed:" };
    let rows = inputs.iter().take(most).map(|difference| vec![format!("  {difference}")]);
    TextTable { footer: more_rows_footer(inputs.len(), most), ..TextTable::new(&[heading], "<", rows) }
}

fn more_rows_footer(count: usize, most: usize) -> Option<String> {
    (count > most).then(|| format!("  … and {} more", count - most))
}

/// The sides to show: first the edited ones, and then the others that moved.
fn sides<'a>(diff: &'a Diff) -> Vec<&'a SideChange<'a>> {
    let edited = diff.moved.iter().chain(&diff.steady).filter(|side| side.is_edited);
    edited.chain(diff.moved.iter().filter(|side| !side.is_edited)).collect()
}

fn tables(diff: &Diff, most: usize) -> Vec<TextTable> {
    let sides = sides(diff);
    let names = shorten_distinctly(sides.iter().map(|moved| moved.label.as_str()), 60);
    let rows = sides.iter().take(most).map(|moved @ SideChange { label: row, old, new, change, .. }| {
        let [old, new] = [old, new].map(|standing| percent(standing.score.value));
        vec![
            names[row.as_str()].clone(),
            old,
            new,
            points(change.value),
            if change.excludes_zero() { plus_minus(change.half_width()) } else { "within noise".into() },
            verdicts(diff, moved),
        ]
    });
    let moved = TextTable::new(&["side", "old", "new", "change", "", "verdict"], "<>>><<", rows);
    let cards = diff.cards.as_ref().and_then(|cards| cards::table(cards, &diff.edits, most));
    let moved =
        (!sides.is_empty()).then(|| TextTable { footer: more_rows_footer(sides.len(), most), ..moved });
    cards.into_iter().chain(moved).chain([table_of_inputs(&inputs(diff), most)]).collect()
}

/// A side's verdict before and after, such as `overpowered → balanced`, or just once if it is unchanged.
fn verdicts(diff: &Diff, moved: &SideChange) -> String {
    let [old, new] = [(diff.old, moved.old), (diff.new, moved.new)].map(|(results, standing)| {
        verdict::in_words(
            Subject::of(results),
            standing.verdict,
            standing.edge,
            results.spec().judging.margin,
        )
    });
    if old == new { new.to_string() } else { format!("{old} → {new}") }
}

fn moved_cards_chart(diff: &Diff) -> Option<Markup> {
    cards::chart(diff.cards.as_ref()?, &diff.edits, diff.new.spec().judging.margin)
}

fn scores_chart<const N: usize>(diff: &Diff, groups: [(&str, Vec<&SideChange>); N]) -> Option<Markup> {
    if groups.iter().all(|(_, rows)| rows.is_empty()) {
        return None;
    }
    let dot = |moved: &SideChange| Dot {
        series: series_of(moved.new.verdict),
        before: Some(moved.old.score),
        remark: html! { small { (points(moved.change.value)) " " (plus_minus(moved.change.half_width())) } },
        ..Dot::new(&moved.label, &verdicts(diff, moved), moved.new.score)
    };
    let groups = groups.map(|(heading, rows)| (heading.to_owned(), rows.into_iter().map(dot).collect()));
    let how_to_read = "Each side's score in the two runs, and the change in points, the largest first.";
    Some(section("scores", "Before and after", how_to_read, dot_plot(Unit::Score, None, groups.into())))
}
