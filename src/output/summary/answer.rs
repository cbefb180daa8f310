//! The first line. It is never more certain than the verdicts.

use std::collections::HashMap;

use super::{Profile, notes, point_label, profiles, subject};
use crate::output::format::{percent, plus_minus, whole_percent};
use crate::results::Results;
use crate::stats::{Par, Standing, Verdict};
use crate::wording::{counted, listed, shortened, thousands};

pub fn answer(results: &Results) -> String {
    let profiles = profiles(results);
    let mut answer = match subject(results, &profiles) {
        _ if profiles.is_empty() => "There is no answer yet: this shard has no games".to_owned(),
        Some(subject) => about_one(results, subject),
        None => about_all(results, &profiles),
    };
    let is_blunted = |(point, _, standing): (usize, &str, &Standing)| {
        standing.verdict == Verdict::Balanced && notes::is_saturated(results, point)
    };
    if results.standings().any(is_blunted) {
        answer += "; but scores this near 0% or 100% can hide a real difference";
    }
    answer + "."
}

fn about_one(results: &Results, subject: &Profile) -> String {
    let (name, verdicts) = (shortened(subject.name, 60), subject.verdicts());
    let (point, standing) = subject.standings[0];
    let &[verdict] = verdicts.as_slice() else {
        let at = |verdict: &Verdict| {
            let points: Vec<usize> = subject
                .standings
                .iter()
                .filter(|(_, it)| it.verdict == *verdict)
                .map(|(point, _)| *point)
                .collect();
            let labels = listed(points.iter().map(|&point| point_label(results, point)), "or", usize::MAX);
            let is_short = points.len() <= 3 && labels.len() <= 50;
            if is_short {
                format!("{verdict} with {labels}")
            } else {
                format!(
                    "{verdict} at {} of {}",
                    thousands(points.len()),
                    counted(subject.standings.len(), "sweep point")
                )
            }
        };
        let opening = if subject.verdict().is_none() {
            format!("It depends on {}", deciding_axes(results, [subject]))
        } else {
            "Partly unclear".into()
        };
        return format!("{opening}: {name} is {}", verdicts.iter().map(at).collect::<Vec<_>>().join("; "));
    };

    let outline = results.outline();
    let (sides, against) = (&outline.points[point].sides, outline.points[point].against);
    let rival = (sides.len() == 2).then(|| shortened(&sides[1 - standing.side].name, 60));
    let peers = match (&outline.points[point].par, &rival) {
        (Par::Sides(makers), None) if makers.len() <= 4 => listed(
            makers
                .iter()
                .filter(|&&maker| maker != standing.side)
                .map(|&maker| shortened(&sides[maker].name, 30)),
            "and",
            4,
        ),
        (Par::Sides(_), Some(rival)) if against.is_none() => rival.clone(),
        (Par::Score(0.5), Some(rival)) => rival.clone(),
        _ => String::new(),
    };
    let with_peers = |word: &str| if peers.is_empty() { String::new() } else { format!(" {word} {peers}") };
    let is_asked_if_overpowered =
        outline.about.to_lowercase().starts_with(&format!("is {} overpowered?", subject.name.to_lowercase()));
    let lead_in = |word: &'static str| if is_asked_if_overpowered { word } else { "" };
    let claim = match verdict {
        Verdict::Balanced => format!("{}{name} is balanced{}", lead_in("No: "), with_peers("with")),
        Verdict::Overpowered => format!("{}{name} is overpowered{}", lead_in("Yes: "), with_peers("next to")),
        Verdict::Underpowered => {
            format!("{}{name} is underpowered{}", lead_in("No: "), with_peers("next to"))
        }
        Verdict::Unclear => format!("It is unclear how {name} stands{}", with_peers("next to")),
        Verdict::Stalled => format!(
            "{name} is stalled{}",
            rival.as_ref().map_or(String::new(), |rival| format!(" against {rival}"))
        ),
    };
    if subject.standings.len() > 1 {
        return format!("{claim}{}", everywhere(results));
    }
    let score =
        format!("it scores {} ({})", percent(standing.score.value), plus_minus(standing.score.half_width()));
    if verdict == Verdict::Stalled {
        return format!(
            "{claim}: {} of its games had no winner, and {score}",
            whole_percent(1.0 - standing.decided)
        );
    }
    match rival {
        Some(_) if !peers.is_empty() && (standing.score.low > 0.5 || standing.score.high < 0.5) => {
            let standing = if standing.score.low > 0.5 { "better" } else { "worse" };
            match verdict {
                Verdict::Balanced => format!("{claim}: {score}, so it is slightly {standing}"),
                Verdict::Unclear => format!(
                    "{name} is {standing} than {peers}: {score}, and it is unclear whether that is within the margin"
                ),
                _ => format!("{claim}: {score}, so it is {standing}"),
            }
        }
        Some(_) if !peers.is_empty() => format!("{claim}: {score}"),
        _ => format!("{claim}: {score}, and par is {}", percent(standing.par)),
    }
}

fn about_all(results: &Results, profiles: &[Profile]) -> String {
    let with = |verdict: Option<Verdict>| profiles.iter().filter(move |profile| profile.verdict() == verdict);
    if let Some(verdict) =
        Verdict::ALL.into_iter().find(|&verdict| with(Some(verdict)).count() == profiles.len())
    {
        let scope = if verdict == Verdict::Unclear { String::new() } else { everywhere(results) };
        let all = if profiles.len() == 2 {
            "Both".to_owned()
        } else {
            format!("All {}", thousands(profiles.len()))
        };
        return format!("{all} sides are {verdict}{scope}");
    }
    let who = |mut group: Vec<&Profile>, verdict: Option<Verdict>| {
        if verdict == Some(Verdict::Underpowered) {
            group.reverse();
        }
        let names = listed(group.iter().map(|profile| shortened(profile.name, 30)), "and", 3);
        let is_named =
            matches!(verdict, Some(Verdict::Overpowered | Verdict::Underpowered)) || group.len() == 1;
        if is_named { names } else { counted(group.len(), "side") }
    };
    let clauses = Verdict::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .filter(|&verdict| with(verdict).next().is_some())
        .map(|verdict| {
            let (verb, who) = (
                if with(verdict).count() == 1 { "is" } else { "are" },
                who(with(verdict).collect(), verdict),
            );
            match verdict {
                Some(verdict) => format!("{who} {verb} {verdict}"),
                None => format!("for {who} it depends on {}", deciding_axes(results, with(None))),
            }
        });
    let sentence = clauses.collect::<Vec<_>>().join("; ");
    sentence.strip_prefix("for ").map_or(sentence.clone(), |rest| format!("For {rest}"))
}

fn everywhere(results: &Results) -> String {
    let outline = results.outline();
    match (outline.points.len(), outline.axes.as_slice()) {
        (1, _) => String::new(),
        (2, [axis]) if axis == "strategy" => " under both strategies".to_owned(),
        (points, [axis]) if axis == "strategy" => format!(" under all {points} strategies"),
        (2, _) => " at both sweep points".to_owned(),
        (points, _) => format!(" at all {} sweep points", thousands(points)),
    }
}

/// The swept keys that, changed alone, turn one clear verdict into another.
fn deciding_axes<'a>(
    results: &Results,
    profiles: impl IntoIterator<Item = &'a Profile<'a>> + Clone,
) -> String {
    let outline = results.outline();
    let decides = |axis: usize, profile: &Profile| {
        let mut by_other_values = HashMap::new();
        profile.standings.iter().filter(|(_, standing)| standing.verdict != Verdict::Unclear).any(
            |(point, standing)| {
                let values = &outline.points[*point].values;
                *by_other_values.entry((&values[..axis], &values[axis + 1..])).or_insert(standing.verdict)
                    != standing.verdict
            },
        )
    };
    let deciding = outline
        .axes
        .iter()
        .enumerate()
        .filter(|&(axis, _)| profiles.clone().into_iter().any(|profile| decides(axis, profile)));
    let names: Vec<&String> = deciding.map(|(_, name)| name).collect();
    if names.is_empty() { listed(&outline.axes, "and", 4) } else { listed(names, "and", 4) }
}
