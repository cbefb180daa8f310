//! The labelled lines under the table of `run`.

use super::notes::RunNotes;
use super::sides::with_margin_of_error;
use super::{cards, first_player, picks, pooled, seats};
use crate::output::answer::Highlight;
use crate::output::choices;
use crate::results::Results;
use crate::wording::counted;

const MAX_HIGHLIGHTS: usize = 4;

/// The most important lines that apply. The page has the others among its findings and notes.
pub fn highlights(results: &Results, notes: &RunNotes) -> Vec<Highlight> {
    let caution = results.spec().cautions.first().filter(|_| notes.hidden_difference().is_none());
    let all = [
        ("Caution", notes.cards_left_out().map(|note| note.text).or(caution.map(|it| it.text.clone()))),
        ("No winner", notes.no_winner().map(|games| games.in_brief())),
        ("Exploit", notes.exploits().map(|note| note.text)),
        ("Strategy", notes.idle_lines().map(|note| note.text)),
        ("Matchups", picks::leader_in_words(results).or_else(|| notes.lopsided_in_brief())),
        ("Unplayed", choices::sentence_on_unplayed_cards(results, 3).filter(|_| results.points.len() == 1)),
        ("Length", length(results)),
        ("Turn order", turn_order(results)),
        ("Cards", best_and_worst_card(results)),
    ];
    let that_apply = all.into_iter().filter_map(|(label, text)| Some(Highlight::new(label, text?)));
    that_apply.take(MAX_HIGHLIGHTS).collect()
}

pub fn length(results: &Results) -> Option<String> {
    let lengths = pooled::lengths(results);
    let (median, ninetieth) = (lengths.percentile(50)?, lengths.percentile(90)?);
    let within = counted(median, &results.spec().game.length_unit);
    Some(if median == ninetieth {
        format!("At least nine in ten games end within {within}, which is also the typical length.")
    } else {
        format!("Half of the games end within {within}, and nine in ten within {ninetieth}.")
    })
}

/// The first player's win rate, or at a table each seat's, unless the headline is about that.
pub fn turn_order(results: &Results) -> Option<String> {
    if results.spec().is_at_a_table() {
        return seats::in_brief(results);
    }
    let win_rate =
        first_player::overall_win_rate(results).filter(|_| first_player::as_the_answer(results).is_none())?;
    Some(format!("The first player wins {}.", with_margin_of_error(win_rate)))
}

/// Left out of a sweep, where the gains are those of only its first setting.
fn best_and_worst_card(results: &Results) -> Option<String> {
    let extremes = cards::Extremes::of(results).filter(|it| it.stand_out() && results.points.len() == 1)?;
    let [best, worst] = extremes.in_words();
    Some(format!("Best when dealt: {best}. Worst: {worst}."))
}
