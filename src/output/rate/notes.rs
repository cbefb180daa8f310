//! The notes under the summary of `rate`: what the designer should know before trusting the ratings, each
//! with a command to try next.

use std::path::Path;

use crate::output::answer::{Note, rule_assumptions, strategy_names};
use crate::output::format::command;
use crate::output::run::notes::{no_winner, shard_note};
use crate::results::Results;
use crate::scenario::WITH;
use crate::stats::Verdict;
use crate::wording::{counted, listed};

/// All the notes that apply. `folder` is the result folder, or `None` for a page, which must not name its own
/// location.
pub fn notes(results: &Results, folder: Option<&Path>) -> Vec<Note> {
    let (run, spec) = (&results.run, results.spec());
    let mut notes = Vec::from_iter(shard_note(run.shard));
    let of_cards = results
        .rated
        .iter()
        .filter(|rated| rated.one_sided_starter_score.is_none())
        .flat_map(|rated| rated.cards());
    let unclear = of_cards.filter(|card| card.rating.verdict() == Verdict::Unclear).count();
    if notes.is_empty() && unclear > 0 {
        let text = format!(
            "For {}, the games are too few or the edge too near the margin.",
            counted(unclear, "unclear rating")
        );
        notes.push(Note::with_suggestion(
            text,
            run.with_more_games().map(|arguments| command("rate", &arguments)),
        ));
    }
    notes.extend(no_winner(results, folder));
    if let Some(most) = run.rating.as_ref().and_then(|rating| rating.most_pairs) {
        let text = format!(
            "This set has too many pairs to count them all. pairs.csv has the {} of each pool that stood out most in \
             earlier games, so a combo may have been missed; rate fewer cards at a time to be sure.",
            counted(most, "pair")
        );
        notes.push(Note::new(text));
    }
    if results.rated.is_some() {
        notes.extend(spec.cautions.iter().map(|caution| Note::new(&caution.text)));
    }

    let opinions = match listed(run.tallies[0].opinions.keys(), "and", 5).as_str() {
        "" => String::new(),
        list if run.tallies[0].opinions.len() == 1 => format!(" The other style was {list}."),
        lists => format!(" The other styles were {lists}."),
    };
    let text = format!("{}, and on the play of {}.{opinions}", rule_assumptions(spec), strategy_names(spec));
    let new_sheets = run.scenario.get(WITH).map(|with| with.as_array().map_or(1, Vec::len));
    let can_be_tuned = new_sheets.unwrap_or(run.files.sheets.len()) == 1 && run.scenario.get("ask").is_none();
    let mut to_fix = results.rated.iter().flat_map(|rated| rated.cards_to_fix());
    let has_an_imbalance = to_fix.any(|entry| entry.card.is_new || new_sheets.is_none());
    notes.push(Note::with_suggestion(
        text,
        (can_be_tuned && has_an_imbalance).then(|| command("tune", &run.command)),
    ));
    notes
}
