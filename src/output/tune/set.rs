//! The summary, the page and the files of `tune` where it balances a whole sheet.
//!
//! The `tune` command hands [`FILES`] to the search, and prints [`text`] or [`incomplete`] when the search
//! ends.

use std::io::{self, Write};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use crate::output::Styled;
use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{Answer, Note, TextTable, rule_assumptions, section, strategy_names};
use crate::output::csv::Csv;
use crate::output::format::{command_line, path_argument, percent, plus_minus, points, wrapped};
use crate::output::meta;
use crate::output::verdict::{self, VerdictCounts};
use crate::output::workbook;
use crate::results::Run;
use crate::scenario::Scenario;
use crate::stats::Verdict;
use crate::study::meta::{Doubt, PickVerdict};
use crate::study::tune::set::{CardEdit, CardStanding, Obstacle, Survey, TunedSet};
use crate::study::{ResultFile, ResultWriter};
use crate::wording::{counted, listed, shortened};

const SHEET: &str = "tuned.csv";
const PAGE: &str = "tuned.html";
/// The most edited cards that the summary's table shows.
const MOST_ROWS: usize = 16;

/// The files that tuning a sheet writes.
pub const FILES: [ResultFile<TunedSet>; 4] = [
    ResultFile { name: SHEET, write: |tuned, out| out.write_all(tuned.sheet.as_bytes()) },
    ResultFile { name: "tuned.xlsx", write: |tuned, out| workbook::card_sheet(&tuned.sheet, out) },
    ResultFile { name: "edits.csv", write: edits },
    ResultFile { name: PAGE, write: |tuned, out| answer(tuned).page(out) },
];

/// Writes `edits.csv`.
fn edits(tuned: &TunedSet, out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "card key before after points", &[])?;
    for CardEdit { card, key, before, after, points } in &tuned.edits {
        csv.sheet_text(card)
            .sheet_text(key)
            .sheet_value(before)
            .sheet_value(after)
            .number(points)
            .end_with(&[])?;
    }
    csv.finish()
}

/// Each edited card's edits, in words.
fn by_card(tuned: &TunedSet) -> IndexMap<&str, String> {
    let of_cards = tuned.edits.chunk_by(|a, b| a.card == b.card).map(|edits| {
        let each = edits.iter().map(in_words);
        (edits[0].card.as_str(), each.collect::<Vec<_>>().join(", "))
    });
    of_cards.collect()
}

/// One edit, such as `attack 4 → 3`. A long text is cut down to the words that changed, each after the word
/// before it.
fn in_words(CardEdit { key, before, after, .. }: &CardEdit) -> String {
    let [old, new] = [before, after].map(|text| {
        text.split_whitespace().map(|word| word.trim_end_matches([';', ':', ','])).collect::<Vec<_>>()
    });
    if old.len() != new.len() || old.len() < 2 || !before.contains(char::is_alphabetic) {
        return format!("{key} {before} → {after}");
    }
    let changed = (0..old.len()).filter(|&word| old[word] != new[word]);
    let changed =
        changed.map(|word| format!("{} → {}", old[word.saturating_sub(1)..=word].join(" "), new[word]));
    format!("{key}: {}", changed.collect::<Vec<_>>().join(", "))
}

fn size_of_the_edits(tuned: &TunedSet) -> String {
    let points: u32 = tuned.edits.iter().map(|edit| edit.points).sum();
    format!("{} of edits to {}", counted(points, "point"), counted(by_card(tuned).len(), &noun(tuned)))
}

/// What the summary calls a row of the sheet, such as "card" or "new side".
fn noun(tuned: &TunedSet) -> String {
    if tuned.after.is_of_an_expansion { format!("new {}", tuned.row_noun) } else { tuned.row_noun.to_owned() }
}

fn census(survey: &Survey) -> VerdictCounts {
    VerdictCounts::new(survey.standings.iter().map(|it| (it.name.as_str(), it.imbalance.verdict)))
}

/// How many cards had each verdict before the edits. The headline has the counts after them.
fn counts_before(tuned: &TunedSet) -> String {
    let counts = match &tuned.before.metagame {
        Some(metagame) => meta::summary::verdict_counts(metagame, tuned.before.is_of_an_expansion),
        None => census(&tuned.before).in_words(&noun(tuned)),
    };
    format!("Before the edits: {counts}.")
}

fn headline(tuned: &TunedSet) -> String {
    let census = census(&tuned.after);
    let is_all = census.balanced == census.all
        && census.all > 0
        && tuned.after.picks().all(|(_, pick)| pick.verdict == PickVerdict::Playable);
    let state = match &tuned.after.metagame {
        Some(_) if is_all => format!("Every {} is playable", noun(tuned)),
        Some(metagame) => meta::summary::verdict_counts(metagame, tuned.after.is_of_an_expansion),
        None if is_all => format!("Every {} is balanced", noun(tuned)),
        None => census.in_words(&noun(tuned)),
    };
    let sentence = match (tuned.edits.is_empty(), tuned.succeeded()) {
        (true, true) if is_all => format!("{state} already, and none needs an edit."),
        (true, true) => format!("No edit is needed: no {} is off in every style.", noun(tuned)),
        (true, false) => format!("{state}; no edit was found that helps."),
        (false, _) if is_all => format!("{state} after {}.", size_of_the_edits(tuned)),
        (false, _) => format!("{state}, after {}.", size_of_the_edits(tuned)),
    };
    match tuned.after.dominant_first_player_score {
        Some(score) => format!("Fix the start: whoever starts scores {}. {sentence}", percent(score)),
        None if tuned.after.has_uneven_pools() => format!("The pools are still not even. {sentence}"),
        None => sentence,
    }
}

/// The sentences below the table: the counts before the edits, what was not fixed and why, and how the pools
/// stand.
fn findings(tuned: &TunedSet) -> Vec<String> {
    let mut findings = Vec::new();
    if !tuned.edits.is_empty() {
        findings.push(counts_before(tuned));
    }
    findings.extend(findings_on_builds(tuned).unwrap_or_default());
    let reasons = [
        (Obstacle::NoNumber, "No number can fix", "there is none to change, so rewrite the effect"),
        (Obstacle::Locked, "No number can fix", "all that could change is locked"),
        (Obstacle::BudgetSpent, "No edit was found that fixes", "`tune.budget` is spent, so raise it"),
        (Obstacle::Withdrawn, "No edit was kept for", "the edit that was tried left a card worse off"),
        (
            Obstacle::UnevenPools,
            "No edit was found that fixes",
            "a fix would push the pools apart, so even pools and balanced cards conflict here",
        ),
        (Obstacle::TooFewGames, "No edit was found that fixes", "so few --games may hide a fix, so use more"),
        (Obstacle::NoneFound, "No edit was found that fixes", "try another effect"),
        (Obstacle::Disputed, "No fix is asked for", "other lists give another verdict"),
        (Obstacle::OptionalDrawback, "No fix is asked for", "it was played without its drawback"),
    ];
    for (obstacle, opening, remedy) in reasons {
        let cards = tuned.unfixed.iter().filter(|(_, it)| *it == obstacle);
        let cards: Vec<String> =
            cards.map(|(name, _)| format!("{name} ({})", farthest_edge(&tuned.after, name))).collect();
        findings
            .extend((!cards.is_empty()).then(|| format!("{opening} {}: {remedy}.", listed(cards, "or", 12))));
    }
    let is_unfixed = |it: &CardStanding| tuned.unfixed.iter().any(|(name, _)| *name == it.name);
    let unclear =
        tuned.after.standings.iter().filter(|it| it.imbalance.verdict == Verdict::Unclear && !is_unfixed(it));
    let unclear: IndexSet<String> =
        unclear.map(|it| format!("{} ({})", it.name, farthest_edge(&tuned.after, &it.name))).collect();
    if !unclear.is_empty() {
        let doubt = tuned.after.metagame.as_ref().and_then(|metagame| metagame.doubt);
        let until = match (tuned.after.dominant_first_player_score, doubt) {
            (Some(_), _) => "the start counts for less, since cards can hardly sway such games",
            (None, Some(Doubt::Lopsided)) => "the pools are closer",
            (None, Some(Doubt::Stalled)) => "more games have a winner",
            (None, _) => "there are more --games",
        };
        findings.push(format!("Unclear, until {until}: {}.", listed(unclear, "and", 12)));
    }
    if let (Some((_, before)), Some(([first, second], after))) =
        (&tuned.before.pool_balance, &tuned.after.pool_balance)
    {
        let pools =
            verdict::pools_sentence([first, second], after.verdict, after.edge, tuned.spec.judging.margin);
        findings.push(format!("{pools}, from {}.", percent(0.5 + before.edge.value)));
    }
    if tuned.pools_conflict_with_cards {
        findings.push(
            "No edits were found that give both even pools and balanced cards, and no card is unbalanced to even the \
             pools. Change a rule, or strengthen the whole of the weaker pool."
                .into(),
        );
    }
    if tuned.after.is_mirrored {
        findings.push(
            "Cards can hardly sway such games, so each was judged in its own pool against itself.".into(),
        );
    }
    findings
}

/// The findings that apply only where players build their own sides. Returns `None` elsewhere.
fn findings_on_builds(tuned: &TunedSet) -> Option<Vec<String>> {
    let after = tuned.after.metagame.as_ref()?;
    let margin = tuned.spec.judging.margin;
    let doubt = meta::summary::doubt(after, margin)
        .map(|it| format!("{} {it}", meta::summary::headline(after, margin)));
    let by_cost = tuned.after.picks().filter(|(_, pick)| pick.need().is_none());
    let by_cost: IndexSet<&str> = by_cost.map(|(pool, pick)| pool.card_name(pick.card)).collect();
    let by_cost = (!by_cost.is_empty()).then(|| {
        format!(
            "No edit can fix {}: the budget leaves no choice, so change a cost.",
            listed(by_cost, "or", 12)
        )
    });
    Some(doubt.into_iter().chain(by_cost).collect())
}

/// A card's edge in percentage points. For a card in both pools, it is the edge that is farther from 0.
fn farthest_edge(survey: &Survey, name: &str) -> String {
    let edges = survey.standings.iter().filter(|it| it.name == name).map(|it| it.imbalance.edge.value);
    edges.max_by(|a, b| a.abs().total_cmp(&b.abs())).map(points).unwrap_or_default()
}

/// The note on what the result rests on: the rules, the strategies and the seed.
fn basis(tuned: &TunedSet) -> String {
    let played =
        format!("{}, and on the play of {}", rule_assumptions(&tuned.spec), strategy_names(&tuned.spec));
    let checked = if tuned.before.has_experts() { ", and the chosen ones checked with expert" } else { "" };
    let proxy_strategy = tuned
        .proxy_strategy
        .map(|list| format!("; single edits were tried with {list}, which is quicker{checked}"))
        .unwrap_or_default();
    let last = if tuned.is_complete && tuned.edits.is_empty() {
        String::new()
    } else if tuned.is_complete {
        format!(" The figures after the edits are from a last run on another seed ({}).", tuned.last_seed)
    } else {
        " The search was stopped, so these are only the best edits so far, and not confirmed.".to_owned()
    };
    format!("{played}{proxy_strategy}.{last}")
}

/// What the summary and the page have in common.
fn answer(tuned: &TunedSet) -> Answer<'_> {
    let has_edits = !tuned.edits.is_empty();
    let edits = || {
        let list = html! { dl { @for (name, edits) in by_card(tuned) { dt { (name) } dd { (edits) } } } };
        section("edits", "The edits", "tuned.csv is the sheet with these made.", list)
    };
    Answer {
        title: tuned.name.clone(),
        headline: headline(tuned),
        tables: Some(Box::new(move |_| has_edits.then(|| table(tuned)).into_iter().collect())),
        charts: Some(Box::new(move || vec![has_edits.then(edits), before_and_after(tuned)])),
        findings: findings(tuned),
        notes: vec![Note::new(basis(tuned))],
        ..Answer::default()
    }
    .with_skill_warning(&tuned.spec)
}

/// The summary of a finished search. `run` holds the command line for the suggested next step, and no games.
pub fn text(tuned: &TunedSet, scenario: &Scenario, run: &Run, folder: &Path) -> Styled {
    let check = check_command(tuned, scenario, &run.with_its_strategy(), &path_argument(&folder.join(SHEET)));
    let notes = vec![Note::with_suggestion(basis(tuned), Some(check))];
    Answer { input_notes: &scenario.notes, notes, ..answer(tuned) }.text(Some(&folder.join(PAGE)))
}

fn table(tuned: &TunedSet) -> TextTable {
    let edited = by_card(tuned);
    let rows = edited.iter().take(MOST_ROWS).map(|(name, edits)| {
        vec![
            shortened(name, 24),
            shortened(edits, 52),
            farthest_edge(&tuned.before, name),
            farthest_edge(&tuned.after, name),
        ]
    });
    let footer =
        (edited.len() > MOST_ROWS).then(|| format!("… and {} more in edits.csv", edited.len() - MOST_ROWS));
    let widest = tuned.after.standings.iter().map(|it| it.imbalance.edge.half_width()).fold(0.0, f64::max);
    let edges = match tuned.after.metagame {
        Some(_) => "what it costs to do without a card or, below 0, to take it",
        None => "edges in points of score",
    };
    let caption = Some(format!("{edges} (those after, each {} or closer)", plus_minus(widest)));
    TextTable {
        caption,
        footer,
        ..TextTable::new(&[&noun(tuned), "edits", "edge before", "after"], "<<>>", rows)
    }
}

/// The command that judges the tuned sheet under the same keys.
fn check_command(tuned: &TunedSet, scenario: &Scenario, command: &[String], sheet: &str) -> String {
    let (source, flags) = (command[0].as_str(), command[1..].chunks(2));
    let has_new_cards = tuned.after.is_of_an_expansion;
    let is_the_sheet = !has_new_cards
        && scenario.game.conventions.sheet_can_be_a_scenario
        && scenario.stored.sheets.contains_key(source);
    let mut arguments = vec![tuned.judging_command, if is_the_sheet { sheet } else { source }];
    let replaced = if has_new_cards { "with=" } else { "cards=" };
    let is_kept = |flag: &&[String]| {
        flag[0] != "--with" && !["tune.", replaced].iter().any(|it| flag[1].starts_with(it))
    };
    arguments.extend(flags.filter(is_kept).flatten().map(String::as_str));
    let cards = format!("cards={sheet}");
    let in_its_place = if has_new_cards { ["--with", sheet] } else { ["--set", &cards] };
    arguments.extend(in_its_place.into_iter().filter(|_| !is_the_sheet));
    command_line(arguments)
}

/// The message for a search that was stopped after it had saved its best edits so far.
pub fn incomplete(tuned: &TunedSet, folder: &Path) -> String {
    wrapped(&format!(
        "Stopped. The best so far, with {}, is saved in {}, not yet confirmed. {}",
        size_of_the_edits(tuned),
        folder.display(),
        super::RESUME_HINT
    ))
}

/// The page's chart of every card's edge before and after the edits.
fn before_and_after(tuned: &TunedSet) -> Option<Markup> {
    if let Some(after) = &tuned.after.metagame {
        return meta::charts::picks(after, tuned.before.metagame.as_ref(), tuned.spec.judging.margin);
    }
    let edited = by_card(tuned);
    let dot = |after: &CardStanding| {
        let dot =
            Dot::new(&after.name, edited.get(&*after.name).map_or("", |edits| edits), after.imbalance.edge);
        Dot {
            before: tuned.before.matching_standing(after).map(|it| it.imbalance.edge),
            ..dot.with_verdict(series_of(after.imbalance.verdict), after.imbalance.verdict.name())
        }
    };
    let groups = tuned.after.standings.chunk_by(|a, b| a.group == b.group);
    let groups = groups.map(|group| (group[0].group.clone(), group.iter().map(dot).collect()));
    let how_to_read = "Each one's edge over the median, in points of score. The band counts as balanced.";
    let plot = dot_plot(Unit::Points, Some(tuned.spec.judging.margin), groups.collect());
    Some(section("edges", "Before and after", how_to_read, plot))
}
