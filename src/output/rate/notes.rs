//! The warnings and notes of `rate`: what a designer should know before trusting the ratings.

use std::path::Path;

use crate::output::answer::{Note, assumptions};
use crate::output::format::{command, percent};
use crate::output::run::notes::no_winner;
use crate::results::{Results, Shard};
use crate::stats::Verdict;
use crate::wording::{counted, listed};

/// What undermines the whole rating.
pub fn warnings(results: &Results) -> Vec<String> {
    let shard = results.run.shard;
    let of_shard = (shard != Shard::WHOLE).then(|| format!("This is only shard {shard} of the run."));
    let cautions = results.spec().cautions.iter().filter(|_| results.rated.is_some());
    let of_the_team = results.rated.as_ref().and_then(|rated| rated.one_sided_team_score).map(|win_rate| {
        format!(
            "The team wins {} of its games, so cards can hardly sway them, and none is called balanced. \
             Rate the cards at a difficulty that is nearer to even.",
            percent(win_rate)
        )
    });
    of_shard.into_iter().chain(of_the_team).chain(cautions.map(|caution| caution.text.clone())).collect()
}

/// All the notes that apply. `folder` is the result folder, or `None` for a page, which must not name its own
/// location.
pub fn notes(results: &Results, folder: Option<&Path>) -> Vec<Note> {
    let run = &results.run;
    let mut notes = Vec::new();
    let of_cards = results
        .rated
        .iter()
        .filter(|rated| rated.one_sided_starter_score.or(rated.one_sided_team_score).is_none())
        .flat_map(|rated| rated.cards());
    let unclear = of_cards.filter(|card| card.rating.verdict() == Verdict::Unclear).count();
    if run.shard == Shard::WHOLE && unclear > 0 {
        let text = format!(
            "More games may settle the {} too close to call. A card that lies right at the tolerance will stay unclear.",
            counted(unclear, "rating") + if unclear == 1 { " that is" } else { " that are" }
        );
        let more_games = run.with_more_games().map(|arguments| command("rate", &arguments));
        notes.push(Note::with_suggestion(text, more_games));
    }
    notes.extend(no_winner(results, folder));
    if let Some(most) = run.rating.as_ref().and_then(|rating| rating.most_pairs) {
        notes.push(Note::new(format!(
            "This set has too many pairs to count them all, so a combo may have been missed. pairs.csv has the {} of \
             each pool that stood out most in earlier games. To be sure, rate fewer cards at a time.",
            counted(most, "pair")
        )));
    }
    let others = match listed(run.tallies[0].opinions.keys(), "and", 5).as_str() {
        "" => String::new(),
        name if run.tallies[0].opinions.len() == 1 => format!(" The other strategy was {name}."),
        names => format!(" The other strategies were {names}."),
    };
    notes.push(Note::new(assumptions(results.spec()) + &others));
    notes
}
