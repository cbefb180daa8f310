//! The sentences that state an answer's assumptions: which rules were played, by which strategies, and how
//! skilled the expert proved to be. Every summary ends with them.

use indexmap::IndexSet;

use super::Answer;
use crate::game::script::RANDOM;
use crate::output::format::{capitalised, plus_minus, whole_percent};
use crate::scenario::{Outline, Skill};
use crate::wording::listed;

/// The closing note of a summary, which names the game, its rules and the strategies.
pub fn rests_on(outline: &Outline) -> String {
    let has_mistakes = outline.all_sides().any(|side| side.mistakes > 0.0);
    format!(
        "{}, and on how {} {}{}.",
        rests_on_the_rules(outline),
        players(outline),
        if strategies(outline).len() == 1 { "plays" } else { "play" },
        if has_mistakes { ", with mistakes" } else { "" }
    )
}

/// The part of the closing note that is about the rules; the caller finishes its last sentence. It names the
/// game, because a sheet may have been written for another one.
pub fn rests_on_the_rules(outline: &Outline) -> String {
    let name = &outline.game.name;
    if outline.game.conventions().user_wrote_the_rules {
        format!(
            "{}This rests on the rules as {name} has them",
            skill(outline).map_or(String::new(), |sentence| sentence + " ")
        )
    } else {
        format!("The game played was {}. This rests on our rulings", capitalised(name))
    }
}

/// A sentence on the expert's score against each priority list, or `None` if that was not measured.
pub fn skill(outline: &Outline) -> Option<String> {
    let half_width = outline.skill.iter().map(|skill| (skill.high - skill.low) / 2.0).reduce(f64::max)?;
    let scores =
        outline.skill.iter().map(|skill| format!("{} against {}", whole_percent(skill.score), skill.against));
    Some(format!("Over both seats, expert scores {} ({}).", listed(scores, "and", 8), plus_minus(half_width)))
}

/// An expert that may score less than this against `random` has not shown any skill.
const SKILFUL: f64 = 0.52;
/// An expert that surely scores less than this against a priority list has not learned the game.
const OUTPLAYED: f64 = 0.48;

impl Answer<'_> {
    /// Adds a warning under the headline if a script's expert has not shown that it can play.
    pub fn warned(mut self, outline: &Outline) -> Self {
        let worst = outline.skill.iter().min_by(|a, b| a.score.total_cmp(&b.score));
        let warning = match (worst, outline.skill.iter().find(|skill| skill.against == RANDOM)) {
            (Some(Skill { against, high, .. }), _) if *high < OUTPLAYED => format!(
                "expert loses to {against}, so it has not learned this game, and this is no ground for a verdict. \
                 Raise its `params.practice`, give the script `facts`, or play with that strategy."
            ),
            (_, Some(random)) if random.low < SKILFUL => "expert does little better than random, if at all. Unless \
                choices hardly matter in this game, it has not learned it, and this is no ground for a verdict. \
                Raise its `params.practice`, or give the script `facts`."
                .to_owned(),
            _ => return self,
        };
        self.details.insert(0, format!("Warning: {warning}"));
        self
    }
}

/// The names of the strategies that played, such as `greedy and cautious`.
pub fn players(outline: &Outline) -> String {
    listed(strategies(outline), "and", 5)
}

fn strategies(outline: &Outline) -> IndexSet<&str> {
    outline.strategies_in_play().iter().map(|strategy| strategy.name.as_str()).collect()
}
