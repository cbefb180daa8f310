//! The sentences and table of `cross-check`, which say under which changes the answer holds and under which
//! it flips.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use crate::output::answer::{Note, TextTable};
use crate::output::format::{SCREEN_WIDTH, command, plus_minus, points};
use crate::output::run::headline::Headline;
use crate::output::run::sides::varying_values;
use crate::output::verdict::Subject;
use crate::stats::{Holds, Verdict};
use crate::study::cross_check::{ChangeKind, Check, CrossCheck, Finding};
use crate::wording::{counted, listed, shortened};

pub const CSV_FILE: &str = "cross-check.csv";

pub fn table(checked: &CrossCheck) -> TextTable {
    let rows = checked.checks.iter().map(|check| {
        let effect = check.main_finding().effect;
        let [effect, doubt] = match check.came_into_play() {
            true => [points(effect.value), plus_minus(effect.half_width())],
            false => Default::default(),
        };
        vec![check.change.clone(), effect, doubt, outcome(check).to_owned()]
    });
    TextTable::new(&["change", "moves an edge by", "", "the answer"], "<>><", rows)
}

pub fn headline(checked: &CrossCheck) -> String {
    let tried = counted(checked.checks.len(), "change");
    let flipping: Vec<&str> = checked.checks_with(Holds::No).map(|check| check.change.as_str()).collect();
    let named = format!("The answer flips with {}.", listed(&flipping, "or", 3));
    match (flipping.len(), checked.checks_with(Holds::Unclear).count()) {
        (0, 0) => match checked.checks.iter().filter(|check| check.came_into_play()).count() {
            0 => format!("None of the {tried} came into play."),
            all if all == checked.checks.len() => format!("The answer holds under all {tried}."),
            _ => "The answer holds under every change that came into play.".to_owned(),
        },
        (0, unclear) => {
            format!("No change surely flips the answer, but it is unclear under {unclear} of {tried}.")
        }
        (..=3, _) if named.width() <= SCREEN_WIDTH => named,
        (flips, _) => format!("The answer flips under {flips} of {tried}."),
    }
}

/// Paragraphs that give the original answer, each change that flips it, and the kinds of change that it
/// survives.
pub fn details(checked: &CrossCheck) -> Vec<String> {
    let Headline { headline, detail } = Headline::new(&checked.given);
    let mut sentences = vec![format!(
        "As given: “{headline}{}”",
        detail.map_or(String::new(), |detail| format!(" {detail}"))
    )];
    sentences.extend(checked.checks_with(Holds::No).map(describe_flip));
    let kinds = [(ChangeKind::Ruling, "another ruling"), (ChangeKind::Strategy, "another strategy")];
    let survived = kinds.into_iter().filter(|(kind, _)| {
        let mut checks = checked.checks.iter().filter(|check| check.kind == *kind).peekable();
        checks.peek().is_some() && checks.all(|check| check.holds() == Holds::Yes)
    });
    let survived: Vec<&str> = survived.map(|(_, words)| words).collect();
    if !survived.is_empty() && checked.checks_with(Holds::Yes).count() < checked.checks.len() {
        sentences.push(format!("It holds wherever the only change is {}.", listed(survived, "or", 2)));
    }
    sentences
}

fn describe_flip(check: &Check) -> String {
    let mut places: IndexMap<(&str, String), Vec<&Finding>> = IndexMap::new();
    for finding in check.findings.iter().filter(|finding| finding.holds == Holds::No) {
        places.entry((&finding.side, predicate(check, finding))).or_default().push(finding);
    }
    let clauses = places.iter().map(|((side, predicate), findings)| {
        let place = match findings.len() {
            all if all == check.spec.points.len() => String::new(),
            few @ (1 | 2) => {
                format!(" under {}", listed(findings.iter().map(|finding| place(check, finding)), "or", few))
            }
            many => format!(" at {many} of {}", counted(check.spec.points.len(), "sweep point")),
        };
        format!("{} {predicate}{place}", shortened(side, 60))
    });
    format!("With {}, {}.", check.change, listed(clauses, "and", 3))
}

/// What is true of a side under a change, as words that follow its name.
fn predicate(check: &Check, finding: &Finding) -> String {
    let subject = if check.spec.compares_strategies { Subject::Strategy } else { Subject::Side };
    match finding.standing.verdict {
        Verdict::Stalled => "has too few games with a winner to be judged".to_owned(),
        Verdict::Unclear => "no longer stands as it did".to_owned(),
        verdict => format!("is {}", subject.label(verdict)),
    }
}

/// A finding's sweep point, named by the keys that vary.
pub fn place(check: &Check, finding: &Finding) -> String {
    varying_values(&check.spec, finding.point)
}

pub fn outcome(check: &Check) -> &'static str {
    match check.holds() {
        Holds::No => "flips",
        _ if !check.came_into_play() => "untested",
        Holds::Unclear => "is unclear",
        Holds::Yes => "holds",
    }
}

pub fn notes(checked: &CrossCheck) -> Vec<Note> {
    let run = &checked.given.run;
    let mut notes = Vec::new();
    let idle: Vec<&str> =
        checked.checks.iter().filter(|check| !check.came_into_play()).map(|check| &*check.change).collect();
    if !idle.is_empty() {
        let text = format!(
            "{} never came into play: with these players, the same games were won. Others might make use of {}.",
            listed(&idle, "and", usize::MAX),
            if idle.len() == 1 { "it" } else { "them" }
        );
        notes.push(Note::new(text));
    }
    if checked.checks_with(Holds::Unclear).any(|check| check.is_learned) {
        let text = "Learned players differ from each other, and that can leave an answer unclear however many \
                    games they play. More practice may settle it.";
        notes.push(Note::new(text));
    }
    if checked.checks_with(Holds::Unclear).any(|check| !check.is_learned) {
        let text = "Where the answer is unclear, an edge lies too near the margin to tell, with the change or without it.";
        let arguments =
            run.with_more_games().map(|arguments| [arguments, checked.expertise.flags()].concat());
        notes
            .push(Note::with_suggestion(text, arguments.map(|arguments| command("cross-check", &arguments))));
    }
    notes.extend(checked.caveats.iter().map(Note::new));
    // Another strategy would refuse the params of this one.
    let has_params = run.spec.all_sides().any(|side| !side.params.is_empty());
    let flip = checked.checks_with(Holds::No).find(|check| check.kind != ChangeKind::Strategy || !has_params);
    let under_the_flip = flip.and_then(|check| {
        let practice = checked
            .expertise
            .training_games
            .filter(|_| check.kind == ChangeKind::Strategy && check.is_learned);
        let mut arguments = run.with_set(&check.change)?;
        arguments.extend(
            practice.iter().flat_map(|games| ["--set".to_owned(), format!("params.practice={games}")]),
        );
        Some(command("run", &arguments))
    });
    let games = counted(checked.checks.iter().map(|check| check.games).sum::<u64>(), "game");
    let text = format!(
        "One thing was changed at a time, in {games}. Effects are in points of score; {CSV_FILE} has them all."
    );
    notes.push(Note::with_suggestion(text, under_the_flip));
    notes
}
