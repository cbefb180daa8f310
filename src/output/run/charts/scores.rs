//! Two dot plots on the page of `run`: each side's win rate against the band that counts as balanced, and the
//! gain from each card.

use maud::{Markup, html};

use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::how_draws_count;
use crate::output::run::cards::lifts_by_side;
use crate::output::run::sides::point_label;
use crate::output::run::stalls::Stalls;
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{SideStanding, SortByFloat, Verdict};

const MAX_ROWS: usize = 300;
const MAX_GROUPS: usize = 12;
const MAX_SIDES: usize = 4;
const MAX_CARDS: usize = 60;

pub fn scores(results: &Results) -> Option<Markup> {
    if !results.spec().has_sides_to_judge() {
        return None;
    }
    let points = results.points.len();
    let stalls = Stalls::new(results);
    let mut standings: Vec<_> = results.standings().collect();
    let all = standings.len();
    standings.sort_highest_first(|(_, _, standing)| standing.edge.value);
    let is_grouped = (2..=MAX_GROUPS).contains(&points) && (2 * points..=MAX_ROWS).contains(&all);
    if is_grouped {
        standings.sort_by_key(|(point, ..)| *point);
    }
    let standings = extremes(standings, MAX_ROWS);
    let is_one_side = points > 1 && standings.iter().all(|(_, name, _)| *name == standings[0].1);
    let dot = |&(point, name, standing): &(usize, &str, &SideStanding)| {
        let place = if points > 1 && !is_grouped { point_label(results, point) } else { String::new() };
        let (name, detail) = if is_one_side { (&*place, "") } else { (name, &*place) };
        let dot = Dot { baseline: Some(standing.par), ..Dot::new(name, detail, standing.score) };
        dot.with_verdict(series_of(standing.verdict), stalls.label(standing.verdict, &[(point, standing)]))
    };
    let groups = standings.chunk_by(|a, b| !is_grouped || a.0 == b.0).map(|group| {
        let side = if is_one_side { group[0].1 } else { "" };
        (
            if is_grouped { point_label(results, group[0].0) } else { side.to_owned() },
            group.iter().map(dot).collect(),
        )
    });
    let how_to_read = format!(
        "{} The line through each mark is its margin of error (95%), which may be too short to see. The green band is \
         the range that counts as {}.",
        how_draws_count(results.spec()).trim_start(),
        Subject::of_the_sides(results.spec()).label(Verdict::Balanced)
    );
    let plot = dot_plot(Unit::Score, Some(results.spec().judging.margin), groups.collect());
    let body = html! { (plot) (truncation_note("standings.csv", standings.len(), all, "win rate")) };
    (all > 0).then(|| section("scores", "Win rates", &how_to_read, body))
}

pub fn lifts(results: &Results) -> Option<Markup> {
    let mut sides = lifts_by_side(results);
    let all = sides.iter().map(|(_, lifts)| lifts.len()).sum();
    let asked = results.spec().asked_side();
    sides.sort_by_key(|(name, _)| asked != Some(name));
    let groups = sides.into_iter().take(MAX_SIDES).map(|(name, lifts)| {
        (
            name.to_owned(),
            extremes(lifts, MAX_CARDS).into_iter().map(|(card, lift)| Dot::new(card, "", lift)).collect(),
        )
    });
    let groups: Vec<(_, Vec<_>)> = groups.collect();
    let rest = truncation_note("cards.csv", groups.iter().map(|(_, dots)| dots.len()).sum(), all, "card");
    let place =
        if results.points.len() > 1 { format!(", at {}", point_label(results, 0)) } else { String::new() };
    let how_to_read = format!(
        "How many points of win rate a side gains when it is dealt the card{place}. A point is one more win in a hundred games."
    );
    (all > 0).then(|| {
        section(
            "cards",
            "What each card gains",
            &how_to_read,
            html! { (dot_plot(Unit::Points, None, groups)) (rest) },
        )
    })
}
