//! The sentences and table of `cross-check`, which say under which changes the answer holds and under which
//! it flips.

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use crate::output::answer::{Highlight, NextStep, Note, TextTable};
use crate::output::format::{MARGIN_OF_ERROR, SCREEN_WIDTH, command, how_draws_count, plus_minus, points};
use crate::output::run::headline::Headline;
use crate::output::run::sides::varying_values;
use crate::output::verdict::Subject;
use crate::stats::{Holds, Verdict};
use crate::study::cross_check::{ChangeKind, Check, CrossCheck, Finding};
use crate::wording::{counted, listed, shortened};

pub const CSV_FILE: &str = "cross-check.csv";
/// The flips that the summary describes. The page describes the others too.
const MAX_FLIPS: usize = 2;

/// What a change does to the answer, with the most important first.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Flips,
    TooCloseToCall,
    Holds,
    /// The change made no difference to any game.
    Untested,
}

impl Outcome {
    pub const ALL: [Self; 4] = [Self::Flips, Self::TooCloseToCall, Self::Holds, Self::Untested];

    pub fn of(check: &Check) -> Self {
        match check.holds() {
            Holds::No => Self::Flips,
            _ if !check.came_into_play() => Self::Untested,
            Holds::Unclear => Self::TooCloseToCall,
            Holds::Yes => Self::Holds,
        }
    }

    pub fn name(self) -> &'static str {
        ["flips", "unclear", "holds", "untested"][self as usize]
    }

    /// The checks that have this outcome, with the largest effect first.
    pub fn checks(self, checked: &CrossCheck) -> impl Iterator<Item = &Check> {
        checked.checks.iter().filter(move |check| Self::of(check) == self)
    }
}

pub fn table(checked: &CrossCheck, room: usize) -> TextTable {
    let mut table = TextTable::new(&["change", "effect on win rate (points)", "the answer"], "<><", []);
    let all = checked.checks.len();
    let shown = if all + 1 < room { all } else { room.saturating_sub(3) };
    for check in Outcome::ALL.into_iter().flat_map(|outcome| outcome.checks(checked)).take(shown) {
        let (effect, outcome) = (check.main_finding().effect, Outcome::of(check));
        let effect = match outcome {
            Outcome::Untested => String::new(),
            _ => format!("{} {}", points(effect.value), plus_minus(effect.half_width())),
        };
        table.rows.push(vec![check.change.clone(), effect, outcome.name().to_owned()]);
    }
    let more = (shown < all).then(|| format!("… and {} in the report", counted(all - shown, "more change")));
    let has_unclear = Outcome::TooCloseToCall.checks(checked).next().is_some();
    let meaning = has_unclear.then(|| {
        "unclear: with this change, a win rate may be just inside or just outside its target.".to_owned()
    });
    table.footer = more.into_iter().chain(meaning).reduce(|first, second| format!("{first}\n{second}"));
    table
}

pub fn headline(checked: &CrossCheck) -> String {
    let tried = counted(checked.checks.len(), "change");
    let flipping = Outcome::Flips.checks(checked).map(|check| &check.change);
    let named = format!("The answer flips with {}.", listed(flipping, "or", 3));
    match Outcome::ALL.map(|outcome| outcome.checks(checked).count()) {
        [0, 0, 0, _] => "The answer is untested: no change made a difference to any game.".to_owned(),
        [0, 0, _, 0] => format!("The answer holds under all {tried}."),
        [0, 0, ..] => "The answer holds under every change that made a difference to the games.".to_owned(),
        [0, unclear, ..] => {
            format!("The answer is not confirmed yet: {unclear} of {tried} left it too close to call.")
        }
        [..=3, ..] if named.width() <= SCREEN_WIDTH => named,
        [flips, ..] => format!("The answer flips with {flips} of {tried}."),
    }
}

/// The answer that was tested, and how many changes have each outcome.
pub fn details(checked: &CrossCheck) -> Vec<String> {
    let verbs = ["flips with", "is too close to call with", "holds with", "is untested with"];
    let counts =
        Outcome::ALL.into_iter().zip(verbs).map(|(outcome, verb)| (verb, outcome.checks(checked).count()));
    let clauses = counts.filter(|(_, count)| *count > 0).enumerate().map(|(position, (verb, count))| {
        format!("{verb} {}", if position == 0 { counted(count, "change") } else { count.to_string() })
    });
    let clauses: Vec<String> = clauses.collect();
    let counts = if clauses.len() > 1 {
        format!("That answer {}.\n", listed(clauses, "and", 4))
    } else {
        String::new()
    };
    vec![format!("The answer was: “{}”", Headline::new(&checked.given).headline), counts + MARGIN_OF_ERROR]
}

pub fn highlights(checked: &CrossCheck) -> Vec<Highlight> {
    let flips = Outcome::Flips.checks(checked).take(MAX_FLIPS);
    let mut highlights: Vec<_> = flips.map(|check| Highlight::new("Flip", describe_flip(check))).collect();
    if !checked.caveats.is_empty() {
        highlights.push(Highlight::new("Limits", checked.caveats.join(" ")));
    }
    let untested = listed(Outcome::Untested.checks(checked).map(|check| &check.change), "and", 3);
    if !untested.is_empty() {
        highlights.push(Highlight::new("Untested", format!("{untested} made no difference to any game.")));
    }
    highlights
}

/// The rest of the original answer, the further flips, and the kinds of change that the answer survives.
pub fn findings(checked: &CrossCheck) -> Vec<String> {
    let Headline { headline, detail } = Headline::new(&checked.given);
    let mut findings =
        Vec::from_iter(detail.map(|detail| format!("The answer in full was: “{headline} {detail}”")));
    findings.extend(Outcome::Flips.checks(checked).skip(MAX_FLIPS).map(describe_flip));
    let kinds = [(ChangeKind::Ruling, "another ruling"), (ChangeKind::Strategy, "another strategy")];
    let survived = kinds.into_iter().filter(|(kind, _)| {
        let mut checks = checked.checks.iter().filter(|check| check.kind == *kind).peekable();
        checks.peek().is_some() && checks.all(|check| check.holds() == Holds::Yes)
    });
    let survived: Vec<&str> = survived.map(|(_, words)| words).collect();
    if !survived.is_empty() && checked.checks_with(Holds::Yes).count() < checked.checks.len() {
        findings.push(format!("The answer holds wherever the only change is {}.", listed(survived, "or", 2)));
    }
    findings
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
            many => format!(" at {many} of {}", counted(check.spec.points.len(), "setting")),
        };
        format!("{} {predicate}{place}", shortened(side, 60))
    });
    format!("With {}, {}.", check.change, listed(clauses, "and", 3))
}

/// What is true of a side under a change, as words that follow its name.
fn predicate(check: &Check, finding: &Finding) -> String {
    let subject = Subject::of_the_sides(&check.spec);
    match finding.standing.verdict {
        Verdict::Stalled => "has too few games with a winner to be judged".to_owned(),
        Verdict::Unclear => "gets a different verdict".to_owned(),
        verdict => format!("is {}", subject.label(verdict)),
    }
}

/// A finding's sweep point, named by the keys that vary.
pub fn place(check: &Check, finding: &Finding) -> String {
    varying_values(&check.spec, finding.point)
}

pub fn next_step(checked: &CrossCheck) -> NextStep {
    let run = &checked.given.run;
    if let Some(flip) = Outcome::Flips.checks(checked).next() {
        let decision = match flip.kind {
            ChangeKind::Ruling => "Decide which ruling your game uses.",
            ChangeKind::Strategy | ChangeKind::Mistakes => {
                "Decide which way of playing is closest to your players."
            }
        };
        return match Outcome::Flips.checks(checked).find_map(|check| run_under(checked, check)) {
            Some(command) => NextStep::run(format!("{decision} To see the other answer in full:"), command),
            None => NextStep::advice(decision),
        };
    }
    let needs_games = Outcome::TooCloseToCall.checks(checked).any(|check| !check.is_learned);
    if let Some(arguments) = run.with_more_games().filter(|_| needs_games) {
        let again = command("cross-check", &[arguments, checked.expertise.flags()].concat());
        return NextStep::run("To settle the close calls, play more games:", again);
    }
    NextStep::advice(match [Outcome::TooCloseToCall, Outcome::Holds].map(|it| it.checks(checked).count()) {
        [0, 0] => "Try a strategy that makes use of these rules.",
        [0, _] => "Act on the answer. None of these changes overturns it.",
        _ => "Treat the answer as a close call. If `expert` played, longer training may settle it.",
    })
}

/// The command that runs the scenario under a change, if there is one.
fn run_under(checked: &CrossCheck, check: &Check) -> Option<String> {
    let run = &checked.given.run;
    let is_a_strategy = check.kind == ChangeKind::Strategy;
    // Another strategy would refuse the params of this one.
    if is_a_strategy && run.spec.all_sides().any(|side| !side.params.is_empty()) {
        return None;
    }
    let mut arguments = run.with_set(&check.change)?;
    if let Some(games) = checked.expertise.training_games.filter(|_| is_a_strategy && check.is_learned) {
        arguments.extend(["--set".to_owned(), format!("params.practice={games}")]);
    }
    Some(command("run", &arguments))
}

pub fn notes(checked: &CrossCheck) -> Vec<Note> {
    let mut notes = Vec::new();
    if Outcome::Untested.checks(checked).next().is_some() {
        notes.push(Note::new(
            "A change is untested if the same games were won with it as without it. Other strategies might make use of it.",
        ));
    }
    if Outcome::TooCloseToCall.checks(checked).any(|check| check.is_learned) {
        notes.push(Note::new(
            "Learned players differ from each other. That can leave an answer too close to call, however many games \
             they play. Longer training may settle it.",
        ));
    }
    if Outcome::TooCloseToCall.checks(checked).any(|check| !check.is_learned) {
        notes.push(Note::new(
            "The answer is too close to call where a win rate lies near the limit of its target, with the change or \
             without it.",
        ));
    }
    notes.push(Note::new(format!(
        "One thing was changed at a time.{} {CSV_FILE} has every figure.",
        how_draws_count(checked.given.spec())
    )));
    notes
}
