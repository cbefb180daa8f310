//! The labelled lines in the summary of `rate`, for a set whose cards are dealt. Each is the short form of one of
//! the `findings`.

use super::headline::Problem;
use super::{expansion, findings};
use crate::output::answer::Highlight;
use crate::output::format::{plus_minus, points};
use crate::results::expansion::Expansion;
use crate::results::rated::SetRating;
use crate::scenario::RunSpec;
use crate::wording::{listed, thousands};

const MAX_HIGHLIGHTS: usize = 4;

pub fn highlights(rated: &SetRating, new: Option<&Expansion>, spec: &RunSpec) -> Vec<Highlight> {
    let all = [
        ("One-sided", one_sided(rated)),
        ("Pushed out", new.and_then(|new| pushed_out(rated, new))),
        ("Top combo", top_combo(rated)),
        ("Unused", unused(rated, spec)),
        ("Mispriced", mispriced(rated)),
        ("Stats", stats(rated)),
    ];
    all.into_iter()
        .filter_map(|(label, text)| Some(Highlight::new(label, text?)))
        .take(MAX_HIGHLIGHTS)
        .collect()
}

fn one_sided(rated: &SetRating) -> Option<String> {
    let consequence = match Problem::of_one_sided_games(rated) {
        _ if rated.is_mirrored => "each was rated in its own pool against itself",
        Some(_) => "they may be more unbalanced than they look",
        None => return None,
    };
    Some(format!("Cards can hardly sway such games, so {consequence}."))
}

fn pushed_out(rated: &SetRating, new: &Expansion) -> Option<String> {
    Some(format!("Players have clearly better cards than {}.", expansion::pushed_out_names(rated, new, 4)?))
}

fn top_combo(rated: &SetRating) -> Option<String> {
    let combos = rated.combos();
    let ((_, [a, b], synergy), others) = combos.split_first()?;
    Some(format!(
        "{a} + {b}, {} {} points beyond what each adds alone{}",
        points(synergy.value),
        plus_minus(synergy.half_width()),
        more_in_the_report(others.len())
    ))
}

fn unused(rated: &SetRating, spec: &RunSpec) -> Option<String> {
    let (names, how_often) = findings::unused_effects(rated, spec)?;
    Some(format!(
        "The effect of {} was {how_often} played, so that effect is not rated.",
        listed(names, "and", 3)
    ))
}

fn mispriced(rated: &SetRating) -> Option<String> {
    let cards = findings::mispriced_cards(rated);
    let ((name, cost, fair_cost), others) = cards.split_first()?;
    Some(format!(
        "{name} costs {cost}, but its fair cost is {fair_cost:.1}{}",
        more_in_the_report(others.len())
    ))
}

/// What each stat adds to the win rate. It is `None` unless the best stat clearly adds something.
fn stats(rated: &SetRating) -> Option<String> {
    let gains = findings::stat_gains(rated)?;
    let ((best, most), others) = gains.split_first().filter(|((_, most), _)| most.low > 0.0)?;
    let widest = gains.iter().map(|(_, gain)| gain.half_width()).fold(0.0, f64::max);
    let others = others.iter().take(3).map(|(stat, gain)| format!("{stat} {:.1}", 100.0 * gain.value));
    let others = others.collect::<Vec<_>>().join(", ");
    Some(format!(
        "+1 {best} adds {:.1} points of win rate{}{others} ({})",
        100.0 * most.value,
        if others.is_empty() { "" } else { "; " },
        plus_minus(widest)
    ))
}

fn more_in_the_report(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" ({} more in the report)", thousands(count)) }
}
