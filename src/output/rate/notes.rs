//! What the designer should know before trusting a rating, each with the next thing to type.

use indexmap::IndexSet;

use super::command;
use crate::output::format::whole_percent;
use crate::output::summary::on_a_shard;
use crate::results::{Results, Shard};
use crate::stats::Verdict;
use crate::wording::{counted, listed};

/// Games without a winner get a note from this share on.
const NOTABLE_SHARE: f64 = 0.25;

pub fn notes(results: &Results) -> Vec<(String, Option<String>)> {
    let (run, outline) = (&results.run, results.outline());
    let mut notes = Vec::new();
    let of_cards = || results.rated.iter().flat_map(|rated| rated.cards());
    let unclear = of_cards().filter(|card| card.worth.verdict == Verdict::Unclear).count();
    if run.shard != Shard::WHOLE {
        notes.push((on_a_shard(run.shard), None));
    } else if unclear > 0 {
        let text = format!(
            "For {}, the games are too few or the edge too near the margin.",
            counted(unclear, "unclear rating")
        );
        notes.push((text, run.with_more_games().map(|arguments| command("rate", &arguments))));
    }
    let undecided =
        run.tallies.iter().map(|tally| tally.undecided()).sum::<u64>() as f64 / run.games_played() as f64;
    if undecided >= NOTABLE_SHARE {
        notes.push((
            format!(
                "Games without a winner, {} of all, count as half a win and narrow every worth.",
                whole_percent(undecided)
            ),
            None,
        ));
    }
    if let Some(most) = run.rating.as_ref().and_then(|rating| rating.most_pairs) {
        let text = format!(
            "This set has too many pairs to count them all. pairs.csv has the {} of each pool that stood out most in \
             earlier games, so a combo may have been missed; rate fewer cards at a time to be sure.",
            counted(most, "pair")
        );
        notes.push((text, None));
    }
    if results.rated.is_some() {
        notes.extend(outline.cautions.iter().map(|caution| (caution.text.clone(), None)));
    }

    let strategies: IndexSet<&str> =
        outline.points[0].sides.iter().map(|side| outline.strategies[side.strategy].name.as_str()).collect();
    let basis = format!("This rests on our rulings, and on the play of {}.", listed(strategies, "and", 3));
    let can_be_tuned = run.files.sheets.len() == 1 && run.scenario.get("ask").is_none();
    let tune = (can_be_tuned && of_cards().any(|card| card.is_off()))
        .then(|| command("tune", &run.with_its_strategy()));
    notes.push((basis, tune));
    notes
}
