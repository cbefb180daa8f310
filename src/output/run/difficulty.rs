//! Whether a cooperative game is too easy or too hard, which is the answer of any run of one. Each side in each
//! setting is one case, with a target of its own.

use unicode_width::UnicodeWidthStr;

use super::sides::{self, point_label, target_in_words, with_margin_of_error};
use super::table::{abridged, cells, tolerance_in_points, widest, with_verdicts};
use crate::output::answer::{Figure, TextTable};
use crate::output::format::{percent, shorten_distinctly, whole_percent};
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{SideStanding, Verdict};
use crate::wording::{counted, listed, thousands};

/// The most columns that a list of cases may take in a sentence.
const MAX_LIST_WIDTH: usize = 50;

/// One side in one setting.
struct Case<'a> {
    /// What tells the case from the others. Empty if the run has no other.
    label: String,
    is_asked: bool,
    /// Whether the case has no verdict, because its expert has not learned the game.
    is_withheld: bool,
    standing: &'a SideStanding,
}

fn cases(results: &Results) -> Vec<Case<'_>> {
    let (has_sides, asked) = (sides::count(results) > 1, results.spec().asked_side());
    let cases = results.standings().map(|(point, name, standing)| {
        let setting = (results.points.len() > 1).then(|| point_label(results, point));
        let parts: Vec<String> = has_sides.then(|| name.to_owned()).into_iter().chain(setting).collect();
        Case {
            label: parts.join(", "),
            is_asked: asked.is_none_or(|asked| asked == name),
            is_withheld: results.spec().lacks_skill_at(point),
            standing,
        }
    });
    cases.collect()
}

/// The words that follow "the game is".
fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Unclear => "too close to call",
        Verdict::Stalled => "too often unfinished to be judged",
        _ => Subject::Difficulty.label(verdict),
    }
}

/// The headline and its detail, without their full stops. The run must have standings.
pub fn headline(results: &Results) -> (String, Option<String>) {
    let mut cases = cases(results);
    cases.retain(|case| case.is_asked);
    if let [only] = &cases[..] {
        return (about_one(results, only), None);
    }
    // `None` stands for the cases whose verdict is withheld.
    let place = |verdict: Option<Verdict>| {
        let labels: Vec<&str> = cases
            .iter()
            .filter(|case| (!case.is_withheld).then_some(case.standing.verdict) == verdict)
            .map(|case| case.label.as_str())
            .collect();
        let has_commas = labels.len() > 1 && labels.iter().any(|label| label.contains(','));
        match listed(&labels, "or", usize::MAX) {
            _ if labels.is_empty() => None,
            _ if labels.len() == cases.len() => Some("in every case".to_owned()),
            few if few.width() <= MAX_LIST_WIDTH && !has_commas => Some(format!("with {few}")),
            _ => Some(format!("in {} of {}", thousands(labels.len()), counted(cases.len(), "case"))),
        }
    };
    let clauses = Verdict::ALL
        .map(|verdict| Some((verdict, format!("{} {}", in_words(verdict), place(Some(verdict))?))));
    let (off_target, rest): (Vec<_>, Vec<_>) =
        clauses.into_iter().flatten().partition(|(verdict, _)| *verdict < Verdict::Unclear);
    let joined = |clauses: Vec<(Verdict, String)>| {
        clauses.into_iter().map(|(_, clause)| clause).collect::<Vec<_>>().join(", and ")
    };
    let judged = [off_target, rest].into_iter().filter(|clauses| !clauses.is_empty());
    let withheld = place(None).map(|place| format!("can't be judged yet {place}"));
    let mut predicates = judged.map(|clauses| format!("is {}", joined(clauses))).chain(withheld);
    let headline = format!("The game {}", predicates.next().unwrap_or_default());
    let details: Vec<String> = predicates.map(|predicate| format!("It {predicate}")).collect();
    (headline, (!details.is_empty()).then(|| details.join(". ")))
}

fn about_one(results: &Results, Case { label, standing, is_withheld, .. }: &Case) -> String {
    let place = if label.is_empty() { String::new() } else { format!(" with {label}") };
    let (win_rate, target) = (with_margin_of_error(standing.score), target_in_words(results, standing.par));
    let figures = format!("the win rate is {win_rate} (target {target})");
    match standing.verdict {
        _ if *is_withheld => format!("The difficulty can't be judged yet{place}: {figures}"),
        Verdict::Stalled => {
            format!(
                "The game can't be judged{place}: {} of its games are unfinished",
                whole_percent(1.0 - standing.decided)
            )
        }
        Verdict::Unclear => format!("The difficulty is too close to call{place}: {figures}"),
        verdict => format!("The game is {}{place}: {figures}", in_words(verdict)),
    }
}

/// A row for each case, or `None` if there is only one. `room` is the number of lines available for the rows, or
/// `None` for no limit.
pub fn table(results: &Results, room: Option<usize>) -> Option<TextTable> {
    let cases = Some(cases(results)).filter(|cases| cases.len() > 1)?;
    let labels = shorten_distinctly(cases.iter().map(|case| case.label.as_str()), 60);
    let row = |Case { label, standing, .. }: &Case| {
        let verdict = Subject::Difficulty.label(standing.verdict);
        let row =
            cells([&labels[label.as_str()], &percent(standing.score.value), &percent(standing.par), verdict]);
        vec![(row, Some(standing.verdict))]
    };
    let rows = abridged(&cases, room, |case| case.is_asked && results.spec().ask.is_some(), row);
    let win_rate = format!("win rate\n({})", widest(cases.iter().map(|case| case.standing.score)));
    let first = if results.points.len() > 1 { "setting" } else { "side" };
    Some(TextTable {
        footer: Some(format!("Within {} points of its target is on target.", tolerance_in_points(results))),
        ..with_verdicts(cells([first, &win_rate, "target"]), rows)
    })
}

/// The counts of cases that a headline may give.
pub fn figures(results: &Results) -> Vec<Figure> {
    if !results.spec().is_cooperative() {
        return Vec::new();
    }
    let mut cases = cases(results);
    cases.retain(|case| case.is_asked);
    let with = |verdict| {
        cases.iter().filter(|case| !case.is_withheld && case.standing.verdict == verdict).count() as u64
    };
    let by_verdict =
        Verdict::ALL.map(|verdict| Figure::count("cases_with_verdict", verdict.name(), with(verdict)));
    let withheld = cases.iter().filter(|case| case.is_withheld).count() as u64;
    let withheld = (withheld > 0).then(|| Figure::count("cases_with_verdict", "withheld", withheld));
    [Figure::count("cases", "", cases.len() as u64)].into_iter().chain(by_verdict).chain(withheld).collect()
}
