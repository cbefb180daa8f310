//! What an answer says about a script's expert: how it trained, how well it plays, and the warning where it has not
//! learned the game.

use maud::{Markup, html};

use super::chart::{self, Scale, Series};
use super::{Answer, Figure, Highlight, NextStep, section};
use crate::game::script::RANDOM;
use crate::output::format::{MARGIN_OF_ERROR, plus_minus, points, whole_percent};
use crate::scenario::{ExpertSkill, ExpertTest, Flaw, RunSpec, TrainingRecord};
use crate::wording::{counted, listed};

/// The most settings that a warning names.
const MAX_SETTINGS: usize = 3;
/// The line on training comes after this many highlights, so that a tall summary keeps it.
const HIGHLIGHTS_BEFORE_TRAINING: usize = 2;

impl Answer<'_> {
    /// Adds how the expert trained, and puts any [`skill_warning`] first. Where no verdict stands, the answer says so in
    /// place of its headline.
    pub fn with_skill_warning(mut self, spec: &RunSpec) -> Self {
        if let Some((training, test)) = weakest_expert(spec) {
            let line = Highlight::new("Training", training_in_words(spec, training, test));
            self.highlights.insert(position_of_training(&self.highlights), line);
            let (others, curve) = (self.charts.take(), learning_curve(spec, training));
            let all = move || others.iter().flat_map(|charts| charts()).chain([curve.clone()]).collect();
            self.charts = Some(Box::new(all));
        }
        self.doubted(spec)
    }

    /// Puts any [`skill_warning`] first, and withdraws what it puts in doubt.
    pub fn doubted(mut self, spec: &RunSpec) -> Self {
        let Some(warning) = skill_warning(spec) else { return self };
        self.warnings.insert(0, warning);
        self.next =
            self.next.map(|_| NextStep::advice("Follow the warning above before you change the game."));
        if let Some(headline) = headline_without_verdicts(spec) {
            self.headline = headline;
            self.details.retain(|detail| detail.starts_with(MARGIN_OF_ERROR));
            self.findings.clear();
            // More games would not settle these.
            self.highlights.retain(|highlight| highlight.label != "Close calls");
        }
        self
    }
}

/// The headline of a result in which no setting has an expert that learned the game. `None` for any other result.
pub fn headline_without_verdicts(spec: &RunSpec) -> Option<String> {
    (0..spec.points.len())
        .all(|point| spec.lacks_skill_at(point))
        .then(|| "There is no verdict, because expert has not learned this game.".to_owned())
}

/// The expert that an answer reports on: the first that has not learned the game, or else the one that an exploiter
/// gains most on.
fn weakest_expert(spec: &RunSpec) -> Option<(&TrainingRecord, &ExpertTest)> {
    let experts = || spec.trainings.iter().filter_map(|training| Some((training, training.test.as_ref()?)));
    let most_exploited =
        experts().max_by(|a, b| a.1.exploiter_gain.value.total_cmp(&b.1.exploiter_gain.value));
    experts().find(|(training, _)| training.has_failed()).or(most_exploited)
}

/// Where the line on training goes. A highlight without a label goes on from the one before, and is not parted from it.
fn position_of_training(highlights: &[Highlight]) -> usize {
    let mut later = highlights.iter().enumerate().skip(HIGHLIGHTS_BEFORE_TRAINING);
    later
        .find(|(_, highlight)| !highlight.label.is_empty())
        .map_or(highlights.len(), |(position, _)| position)
}

/// Words such as `At rules.players = 3, `, which say where an expert plays. Empty if it plays in every setting.
fn setting_of(spec: &RunSpec, training: &TrainingRecord) -> String {
    match training.points.first() {
        Some(&point) if training.points.len() < spec.points.len() => {
            format!("At {}, ", spec.describe_point(point))
        }
        _ => String::new(),
    }
}

fn training_in_words(spec: &RunSpec, training: &TrainingRecord, test: &ExpertTest) -> String {
    let games = counted(training.games, "game");
    let course = match training.has_settled {
        Some(true) => format!("stopped improving after {games}"),
        Some(false) => format!("trained up to its cap of {games}"),
        None => format!("trained on {games}, as asked"),
    };
    let gain = test.exploiter_gain;
    format!(
        "{}expert {course}. An exploiter gains {} {} points.",
        setting_of(spec, training),
        points(gain.value),
        plus_minus(gain.half_width())
    )
}

/// The numbers of the line on training, for a command's file of figures.
pub fn training_figures(spec: &RunSpec) -> Vec<Figure> {
    let mut figures = Vec::new();
    for training in &spec.trainings {
        let Some(test) = &training.test else { continue };
        let setting = training.points.first().map(|&point| spec.describe_point(point)).unwrap_or_default();
        figures.push(Figure::count("training_games", &setting, training.games));
        figures.push(Figure::estimate("exploiter_gain", &setting, test.exploiter_gain));
    }
    figures
}

/// The chart of how the expert improved. `None` for a training too short to have stages.
fn learning_curve(spec: &RunSpec, training: &TrainingRecord) -> Option<Markup> {
    let curve: Vec<_> = training.curve.iter().map(|point| Some(0.0 - f64::from(point.shortfall))).collect();
    let scale = Scale::covering(curve.iter().flatten().copied(), 0.01);
    let rows = html! {
        (scale.axis(|tick| chart::Unit::Points.tick(tick)))
        @for (row, point) in training.curve.iter().enumerate() {
            (chart::row(
                html! { "after " (counted(point.games, "game")) },
                html! { (scale.grid()) (scale.curve_segment(&curve, row, Series::PLAIN)) },
                html! { @if let Some(lead) = curve[row] { (points(lead)) } },
            ))
        }
    };
    let how_to_read = format!(
        "{}expert's win rate part of the way through its training, in points against the finished expert. A curve that \
         levels off means that more training would add little. Chance moves each figure by a few points.",
        setting_of(spec, training)
    );
    (curve.len() > 1).then(|| section("training", "How expert learned", &how_to_read, chart::rows(rows)))
}

/// A sentence on the expert's win rate against each priority list, or `None` if that was not measured.
pub fn skill(spec: &RunSpec) -> Option<String> {
    let half_width = spec.skill.iter().map(|skill| (skill.high - skill.low) / 2.0).reduce(f64::max)?;
    let scores = spec.skill.iter().map(|ExpertSkill { against, score, baseline, .. }| {
        let score = whole_percent(*score);
        match baseline.map(whole_percent) {
            Some(baseline) if spec.is_cooperative() => format!("{score} where {against} wins {baseline}"),
            Some(baseline) => format!("{score} against {against} where an equal share is {baseline}"),
            None => format!("{score} against {against}"),
        }
    });
    Some(format!("The win rate of expert is {} ({}).", listed(scores, "and", 8), plus_minus(half_width)))
}

/// A warning if a script's expert has not learned the game, with what to try.
pub fn skill_warning(spec: &RunSpec) -> Option<String> {
    let Some((training, test)) = weakest_expert(spec) else { return warning_from_the_lists(&spec.skill) };
    let flaw = test.flaw.as_ref()?;
    let failed = spec.points_lacking_skill();
    let scope = match failed.len() {
        all if all == spec.points.len() => {
            "this result: expert has not learned this game, so every verdict is unclear".to_owned()
        }
        _ => format!(
            "the result at {}: expert has not learned the game there, so those verdicts are unclear",
            listed(failed.iter().map(|&point| spec.describe_point(point)), "or", MAX_SETTINGS)
        ),
    };
    let evidence = match flaw {
        Flaw::LosesTo(list) => format!("It loses to {list}"),
        Flaw::Exploited => "A briefly trained exploiter does clearly better".to_owned(),
        Flaw::StillImproving => "It was still improving fast when its training ended".to_owned(),
        Flaw::LikeRandom => format!("It plays little better than {RANDOM}"),
        Flaw::NeverWins => "It never wins, so either nobody can or it has not found the way".to_owned(),
    };
    let list = match flaw {
        Flaw::LosesTo(list) if list != RANDOM => list,
        _ => "a priority list",
    };
    let longer = match training.has_settled {
        None => "Raise params.practice or leave it out".to_owned(),
        Some(_) => format!("Train it for longer with params.practice={}", 4 * training.games),
    };
    Some(format!("Don't trust {scope}. {evidence}. {longer}, give the script facts, or play with {list}."))
}

/// The warning for a stored result whose expert met only the priority lists, and no exploiter.
fn warning_from_the_lists(skill: &[ExpertSkill]) -> Option<String> {
    let evidence = match ExpertSkill::worst_loss(skill) {
        Some(list) => format!("loses to {list}"),
        None => ExpertSkill::is_like_random(skill).then(|| format!("plays little better than {RANDOM}"))?,
    };
    Some(format!(
        "Don't trust this result: expert {evidence}, so it may not have learned this game. Run it again."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_on_training_does_not_split_the_lines_under_one_label() {
        let position = |labels: &[&'static str]| {
            position_of_training(&labels.iter().map(|label| Highlight::new(label, "")).collect::<Vec<_>>())
        };
        assert_eq!(position(&["Length"]), 1);
        assert_eq!(position(&["Length", "Cards", "Stats"]), 2);
        assert_eq!(position(&["Not fixed", "", "", "Close calls"]), 3);
    }
}
