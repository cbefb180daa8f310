//! What every answer rests on.

use indexmap::IndexSet;

use super::Answer;
use crate::game::script::{RANDOM, is_a_script};
use crate::output::format::{capitalised, plus_minus, whole_percent};
use crate::scenario::{Outline, Skill};
use crate::wording::listed;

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

/// Its last sentence is left open. It names the game, as a sheet may have been written for another.
pub fn rests_on_the_rules(outline: &Outline) -> String {
    let name = &outline.game.name;
    if is_a_script(name) {
        format!(
            "{}This rests on the rules as {name} has them",
            skill(outline).map_or(String::new(), |it| it + " ")
        )
    } else {
        format!("The game played was {}. This rests on our rulings", capitalised(name))
    }
}

pub fn skill(outline: &Outline) -> Option<String> {
    let half_width = outline.skill.iter().map(|it| (it.high - it.low) / 2.0).reduce(f64::max)?;
    let scores = outline.skill.iter().map(|it| format!("{} against {}", whole_percent(it.score), it.against));
    Some(format!("Over both seats, expert scores {} ({}).", listed(scores, "and", 8), plus_minus(half_width)))
}

/// Less than this against `random` is hardly skill.
const SKILFUL: f64 = 0.52;
/// A list that holds the expert to less than this knows something that it doesn't.
const OUTPLAYED: f64 = 0.48;

impl Answer<'_> {
    /// With a warning under the headline, where a script's expert has not shown that it can play.
    pub fn warned(mut self, outline: &Outline) -> Self {
        let worst = outline.skill.iter().min_by(|a, b| a.score.total_cmp(&b.score));
        let warning = match (worst, outline.skill.iter().find(|it| it.against == RANDOM)) {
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

/// The strategies' names, as a list in words.
pub fn players(outline: &Outline) -> String {
    listed(strategies(outline), "and", 5)
}

fn strategies(outline: &Outline) -> IndexSet<&str> {
    outline.strategies_in_play().iter().map(|strategy| strategy.name.as_str()).collect()
}
