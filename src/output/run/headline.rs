//! The headline of `run`: one short sentence that answers the scenario's question, and is never more certain
//! than the verdicts. It is about the seats, the difficulty, one side or all sides, depending on the scenario.

use std::collections::HashMap;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::first_player::{self, FirstPlayer};
use super::sides::{
    Profile, ShortNames, point_label, profiles, subject, target_in_words, with_margin_of_error,
};
use super::stalls::{StallCause, Stalls};
use super::{difficulty, notes, seats};
use crate::output::format::{SCREEN_WIDTH, capitalised, percent, whole_percent};
use crate::output::verdict::{self, Subject};
use crate::results::Results;
use crate::stats::{Interval, Par, SideStanding, Verdict};
use crate::wording::{counted, listed, thousands};

const NAME_WIDTH: usize = 30;

/// A headline and its optional detail. Both are whole sentences.
pub struct Headline {
    pub headline: String,
    /// The figures or clauses that would have made the headline too long.
    pub detail: Option<String>,
}

impl Headline {
    /// The answer of `run`.
    pub fn of_the_run(results: &Results) -> Self {
        match first_player::as_the_answer(results) {
            Some(settings) => Self::from_parts(about_the_first_player(results, &settings)),
            None if seats::are_the_answer(results) => Self::from_parts(seats::headline(results)),
            None => Self::new(results),
        }
    }

    /// The sides' verdicts in words, even where the sides are identical.
    pub fn new(results: &Results) -> Self {
        let profiles = profiles(results);
        let writer = HeadlineWriter {
            results,
            names: ShortNames::new(results, NAME_WIDTH),
            stalls: Stalls::new(results),
        };
        Self::from_parts(match subject(results, &profiles) {
            _ if profiles.is_empty() => ("There is no answer yet: this shard has no games".to_owned(), None),
            _ if results.spec().is_cooperative() => difficulty::headline(results),
            Some(subject) => writer.about_one(subject),
            None => writer.about_all(&profiles),
        })
        .qualified(results)
    }

    fn from_parts((headline, detail): HeadlineParts) -> Self {
        Self { headline: headline + ".", detail: detail.map(|detail| detail + ".") }
    }

    /// Adds a doubt to a verdict of balanced that rests on win rates near 0% or 100%.
    fn qualified(mut self, results: &Results) -> Self {
        if notes::misleading_saturation(results).is_some() {
            self.headline.pop();
            self.headline += ", but such extreme win rates can hide a difference.";
        }
        self
    }
}

/// A headline and its detail, without their full stops.
type HeadlineParts = (String, Option<String>);

/// The headline for identical sides, which says whether going first is fair.
fn about_the_first_player(results: &Results, settings: &[FirstPlayer]) -> HeadlineParts {
    let verdicts: Vec<Verdict> =
        Verdict::ALL.into_iter().filter(|&verdict| settings.iter().any(|it| it.verdict == verdict)).collect();
    let claim = match verdicts[..] {
        [Verdict::Unclear] if settings.iter().all(|it| it.win_rate.low > 0.5) => {
            "Going first is an advantage, and perhaps too big a one".to_owned()
        }
        [Verdict::Unclear] if settings.iter().all(|it| it.win_rate.high < 0.5) => {
            "Going first is a handicap, and perhaps too big a one".to_owned()
        }
        [Verdict::Unclear] => "Whether going first is fair is too close to call".to_owned(),
        [verdict] => {
            format!("Going first is {}{}", first_player::in_words(verdict), in_every_setting(results))
        }
        [Verdict::Unclear, verdict] | [verdict, Verdict::Unclear] if verdict != Verdict::Stalled => {
            format!(
                "Going first is {} in some settings, and too close to call in the rest",
                first_player::in_words(verdict)
            )
        }
        _ => "Whether going first is fair depends on the setting".to_owned(),
    };
    let figures = match settings {
        [only] => format!(
            "The first player wins {} (target {}). ",
            with_margin_of_error(only.win_rate),
            target_in_words(results, 0.5)
        ),
        _ => String::new(),
    };
    (claim, Some(format!("{figures}The sides are identical")))
}

/// Words the headline from a run's verdicts.
struct HeadlineWriter<'a> {
    results: &'a Results,
    names: ShortNames<'a>,
    stalls: Stalls,
}

/// An interval that contains the edges of all these standings.
fn enclosing_interval(standings: &[(usize, &SideStanding)]) -> Interval {
    let wider = |all: Interval, edge: Interval| Interval {
        low: all.low.min(edge.low),
        high: all.high.max(edge.high),
        ..all
    };
    standings.iter().map(|(_, standing)| standing.edge).reduce(wider).expect("a profile has standings")
}

impl HeadlineWriter<'_> {
    /// The words that follow one name or several, such as `is balanced` or `are too close to call`.
    fn predicate(&self, verdict: Verdict, stall: StallCause, is_plural: bool) -> String {
        let (be, ending) = if is_plural { ("are", "") } else { ("is", "s") };
        match (verdict, stall, Subject::of_the_sides(self.results.spec())) {
            (Verdict::Stalled, StallCause::Draws, _) => {
                format!("play{ending} too few games with a winner to be judged")
            }
            (Verdict::Stalled, StallCause::Endless, _) => {
                format!("play{ending} too many endless games to be judged")
            }
            (Verdict::Overpowered, _, Subject::Strategy) => format!("win{ending} by playing better"),
            (Verdict::Underpowered, _, Subject::Strategy) => format!("lose{ending} by playing worse"),
            (Verdict::Unclear, ..) if self.results.spec().lacks_skill() => "can't be judged yet".to_owned(),
            (Verdict::Unclear, ..) => format!("{be} too close to call"),
            (.., subject) => format!("{be} {}", subject.label(verdict)),
        }
    }

    /// Whether the side lacks a verdict in some setting, because the expert has not learned the game there.
    fn is_withheld(&self, subject: &Profile) -> bool {
        subject.standings.iter().any(|(point, _)| self.results.spec().lacks_skill_at(*point))
    }

    /// A claim such as "X is not overpowered" for a side without a clear verdict, if its edges rule out one
    /// direction.
    fn ruled_out(&self, subject: &Profile) -> Option<String> {
        let (edge, margin) = (enclosing_interval(&subject.standings), self.results.spec().judging.margin);
        let words =
            verdict::in_words(Subject::of_the_sides(self.results.spec()), Verdict::Unclear, edge, margin);
        let no = if edge.high <= margin { self.yes_and_no(subject).1 } else { "" };
        let (point, standing) = subject.standings[0];
        let peers = self.rival_and_peers(point, standing).1.map(|peers| format!(", next to {peers}"));
        (!self.is_withheld(subject) && (edge.high <= margin || edge.low >= -margin))
            .then(|| format!("{no}{} is {words}{}", self.names.of(subject.name), peers.unwrap_or_default()))
    }

    /// The name of the subject's strategy and of its opponent's, if the two sides differ in nothing else.
    fn strategies(&self, subject: &Profile) -> Option<[&str; 2]> {
        let (spec, &[(point, standing)]) = (self.results.spec(), &subject.standings[..]) else {
            return None;
        };
        let sides @ [_, _] = &spec.points[point].sides[..] else { return None };
        let names = [standing.side, 1 - standing.side]
            .map(|side| spec.strategies[sides[side].strategy].name.as_str());
        (spec.compares_strategies && !spec.is_at_a_table() && names[0] != names[1]).then_some(names)
    }

    /// The headline for a scenario that is about one side.
    fn about_one(&self, subject: &Profile) -> HeadlineParts {
        let name = self.names.of(subject.name);
        let &[verdict] = subject.verdicts().as_slice() else { return self.about_one_that_varies(subject) };
        let (point, standing) = subject.standings[0];
        let (rival, peers) = self.rival_and_peers(point, standing);
        let with_peers =
            |word: &str| peers.as_ref().map_or(String::new(), |peers| format!(" {word} {peers}"));
        let (yes, no) = self.yes_and_no(subject);
        let the = if yes.is_empty() { "The" } else { "the" };
        let predicate = self.predicate(verdict, self.stalls.of(subject), false);
        let claim = match (verdict, self.strategies(subject)) {
            (Verdict::Balanced, _) => format!("{no}{name} {predicate}{}", with_peers("against")),
            (Verdict::Overpowered, Some([own, other])) => {
                format!("{yes}{the} strategy {own} wins against {other}")
            }
            (Verdict::Underpowered, Some([own, other])) => {
                format!("{no}{the} strategy {own} loses to {other}")
            }
            (Verdict::Overpowered, _) => format!("{yes}{name} {predicate}{}", with_peers("against")),
            (Verdict::Underpowered, _) => format!("{no}{name} {predicate}{}", with_peers("against")),
            (Verdict::Unclear, _) if self.is_withheld(subject) => format!("{name} {predicate}"),
            (Verdict::Unclear, _) => match self.ruled_out(subject) {
                Some(claim) => claim,
                None => format!("Whether {name} is balanced{} is too close to call", with_peers("against")),
            },
            (Verdict::Stalled, _) => {
                format!(
                    "{name} {predicate}{}",
                    rival.map_or(String::new(), |rival| format!(" against {rival}"))
                )
            }
        };
        if subject.standings.len() > 1 {
            return (claim + &in_every_setting(self.results), None);
        }
        let score = format!("wins {}", with_margin_of_error(standing.score));
        let target = format!("(target {})", target_in_words(self.results, standing.par));
        let side = match standing.score {
            score if score.low > 0.5 => Some("better"),
            score if score.high < 0.5 => Some("worse"),
            _ => None,
        };
        let figures = match (verdict, rival.and(peers.as_ref()), side) {
            (Verdict::Stalled, ..) => {
                let undecided = whole_percent(1.0 - standing.decided);
                return (claim, Some(format!("There was no winner in {undecided} of its games")));
            }
            (Verdict::Unclear, Some(rival), Some(side)) => {
                let detail =
                    format!("It {score}. Whether that is still balanced {target} is too close to call");
                let no = if side == "worse" { no } else { "" };
                return (format!("{no}{name} is {side} than {rival}"), Some(detail));
            }
            _ if verdict.is_unbalanced() && self.strategies(subject).is_some() => {
                return (claim, Some(format!("The sides have the same cards, and {name} {score}")));
            }
            (Verdict::Balanced, Some(_), Some(side)) => {
                format!("{score}, a little {side} but still fair {target}")
            }
            (_, Some(_), _) => format!("{score} {target}"),
            (_, None, _) => format!("{score}, and the baseline is {}", percent(standing.par)),
        };
        let both = format!("{claim}: it {figures}");
        if both.width() < SCREEN_WIDTH { (both, None) } else { (claim, Some(format!("It {figures}"))) }
    }

    /// The name of the only other side, if there is just one; and the names of the sides that set the
    /// baseline, if they are few.
    fn rival_and_peers(&self, point: usize, standing: &SideStanding) -> (Option<&str>, Option<String>) {
        let point = &self.results.spec().points[point];
        let name = |side: usize| self.names.of(&point.sides[side].name);
        let rival = (point.sides.len() == 2 && point.table.is_none()).then(|| name(1 - standing.side));
        let peers = match (&point.par, rival) {
            (Par::Sides(makers), None) if makers.len() <= 4 => {
                let others = makers.iter().filter(|&&maker| maker != standing.side);
                Some(listed(others.map(|&maker| name(maker)), "and", 4))
                    .filter(|peers| (1..=NAME_WIDTH + 10).contains(&peers.width()))
            }
            (Par::Sides(_), Some(rival)) if point.against.is_none() => Some(rival.to_owned()),
            (Par::Score(0.5), Some(rival)) => Some(rival.to_owned()),
            _ => None,
        };
        (rival, peers)
    }

    /// The prefixes `Yes: ` and `No: ` if the scenario's `about` asks whether this side is too strong.
    /// Otherwise both are empty.
    fn yes_and_no(&self, subject: &Profile) -> (&'static str, &'static str) {
        let (about, name) = (self.results.spec().about.to_lowercase(), subject.name.to_lowercase());
        let questions = [format!("is {name} overpowered?"), format!("does {name} pay?")];
        if questions.iter().any(|question| about.starts_with(question)) {
            ("Yes: ", "No: ")
        } else {
            ("", "")
        }
    }

    /// The headline for one side whose verdict differs between settings.
    fn about_one_that_varies(&self, subject: &Profile) -> HeadlineParts {
        let (results, name, verdicts) = (self.results, self.names.of(subject.name), subject.verdicts());
        let mut whole = Some(format!(" of {}", counted(subject.standings.len(), "setting")));
        let sentence_on = |&verdict: &Verdict| {
            let points = subject.standings.iter().filter(|(_, standing)| standing.verdict == verdict);
            let labels: Vec<String> = points.map(|(point, _)| point_label(results, *point)).collect();
            let place = match listed(&labels, "or", usize::MAX) {
                few if labels.len() <= 3 && few.width() <= 50 => format!("with {few}"),
                _ => format!("in {}{}", thousands(labels.len()), whole.take().unwrap_or_default()),
            };
            match verdict {
                Verdict::Unclear if !self.is_withheld(subject) => {
                    format!("{}, it is too close to call whether it is balanced", capitalised(&place))
                }
                _ => format!("It {} {place}", self.predicate(verdict, self.stalls.of(subject), false)),
            }
        };
        let detail = verdicts.iter().map(sentence_on).collect::<Vec<_>>().join(". ");
        let is_always = |holds: fn(&SideStanding) -> bool| {
            !verdicts.contains(&Verdict::Balanced)
                && !self.is_withheld(subject)
                && subject.standings.iter().all(|(_, standing)| holds(standing))
        };
        let is_judged =
            !verdicts.iter().any(|verdict| verdict.is_unbalanced() || *verdict == Verdict::Stalled);
        let headline = if let Some(claim) = self.ruled_out(subject).filter(|_| is_judged) {
            claim
        } else if is_always(|standing| standing.edge.high < 0.0) {
            format!(
                "{}{name} wins less often than the baseline{}",
                self.yes_and_no(subject).1,
                in_every_setting(results)
            )
        } else if is_always(|standing| standing.edge.low > 0.0) {
            format!("{name} wins more often than the baseline{}", in_every_setting(results))
        } else if subject.verdict().is_none() {
            let clear = verdicts.iter().filter(|&&verdict| verdict != Verdict::Unclear);
            let clear = clear.map(|&verdict| Subject::of_the_sides(results.spec()).label(verdict));
            let axes = deciding_axes(results, [subject]);
            let both = format!("It depends on {axes}: {name} can be {}", listed(clear, "or", usize::MAX));
            if both.width() < SCREEN_WIDTH {
                both
            } else {
                format!("Whether {name} is balanced depends on {axes}")
            }
        } else if self.is_withheld(subject) {
            format!("In some settings, {name} can't be judged yet")
        } else {
            format!("In some settings, {name} is too close to call")
        };
        (headline, Some(detail))
    }

    /// The headline for a scenario that is about all its sides, which it groups by verdict.
    fn about_all(&self, profiles: &[Profile]) -> HeadlineParts {
        let mut groups: IndexMap<Option<(Verdict, StallCause)>, Vec<&Profile>> = IndexMap::new();
        for profile in profiles {
            let kind = profile.verdict().map(|verdict| (verdict, self.stalls.of(profile)));
            groups.entry(kind).or_default().push(profile);
        }
        // Unclear and balanced sides are the least interesting, so they come last.
        groups.sort_by_key(|kind, _| match kind {
            Some((verdict, _)) => (*verdict >= Verdict::Unclear, false, Some(*verdict)),
            None => (false, true, None),
        });
        if let [Some((verdict, stall))] = groups.keys().copied().collect::<Vec<_>>()[..] {
            let scope = if verdict == Verdict::Unclear {
                if_only_partly(profiles).to_owned()
            } else {
                in_every_setting(self.results)
            };
            let all = if profiles.len() == 2 {
                "Both".to_owned()
            } else {
                format!("All {}", thousands(profiles.len()))
            };
            return (format!("{all} sides {}{scope}", self.predicate(verdict, stall, true)), None);
        }
        let clauses: Vec<String> = groups.into_iter().map(|(kind, group)| self.clause(kind, group)).collect();
        let do_two_fit =
            clauses.iter().take(2).map(|clause| clause.width() + 2).sum::<usize>() < SCREEN_WIDTH;
        let (first, rest) = clauses.split_at(if do_two_fit { 2 } else { 1 }.min(clauses.len()));
        (first.join(". "), (!rest.is_empty()).then(|| rest.join(". ")))
    }

    /// A sentence, without its full stop, on a group of sides that share a verdict. A `kind` of `None` means that it depends on the
    /// setting.
    fn clause(&self, kind: Option<(Verdict, StallCause)>, mut group: Vec<&Profile>) -> String {
        let verdict = kind.map(|(verdict, _)| verdict);
        if verdict == Some(Verdict::Underpowered) {
            group.reverse();
        }
        let names = |most| listed(group.iter().map(|profile| self.names.of(profile.name)), "and", most);
        let who = match verdict {
            _ if group.len() == 1 => names(1),
            Some(Verdict::Overpowered | Verdict::Underpowered) => names(3),
            _ => counted(group.len(), "side"),
        };
        let who = if who.width() > 2 * NAME_WIDTH { names(1) } else { who };
        match kind {
            Some((verdict, stall)) => format!(
                "{who} {}{}",
                self.predicate(verdict, stall, group.len() > 1),
                if_only_partly(group.iter().copied())
            ),
            None => {
                format!("For {who}, it depends on {}", deciding_axes(self.results, group.iter().copied()))
            }
        }
    }
}

/// The words that limit "too close to call", where one of these sides has a clear verdict in some setting.
fn if_only_partly<'a>(sides: impl IntoIterator<Item = &'a Profile<'a>>) -> &'static str {
    if sides.into_iter().any(|side| side.verdicts().len() > 1) { " in some settings" } else { "" }
}

/// A phrase such as ` in all 6 settings`. Empty if there is no sweep.
fn in_every_setting(results: &Results) -> String {
    let spec = results.spec();
    match (spec.points.len(), spec.axes.as_slice()) {
        (1, _) => String::new(),
        (2, [axis]) if axis == "strategy" => " with both strategies".to_owned(),
        (points, [axis]) if axis == "strategy" => format!(" with all {points} strategies"),
        (2, _) => " in both settings".to_owned(),
        (points, _) => format!(" in all {} settings", thousands(points)),
    }
}

/// The swept keys that, changed alone, turn one clear verdict into another.
fn deciding_axes<'a>(
    results: &Results,
    profiles: impl IntoIterator<Item = &'a Profile<'a>> + Clone,
) -> String {
    let spec = results.spec();
    let decides = |axis: usize, profile: &Profile| {
        let mut by_other_values = HashMap::new();
        profile.standings.iter().filter(|(_, standing)| standing.verdict != Verdict::Unclear).any(
            |(point, standing)| {
                let values = &spec.points[*point].values;
                *by_other_values.entry((&values[..axis], &values[axis + 1..])).or_insert(standing.verdict)
                    != standing.verdict
            },
        )
    };
    let deciding = spec
        .axes
        .iter()
        .enumerate()
        .filter(|&(axis, _)| profiles.clone().into_iter().any(|profile| decides(axis, profile)));
    let names: Vec<&String> = deciding.map(|(_, name)| name).collect();
    if names.is_empty() { listed(&spec.axes, "and", 4) } else { listed(names, "and", 4) }
}
