//! The charts on the page of `rate`, for a set whose cards are dealt: each card's edge over the median, the
//! combos, the best teams and the value of each stat.

use maud::{Markup, html};

use super::cards;
use crate::output::answer::chart::{Dot, Unit, dot_plot, series_of};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::plus_minus;
use crate::results::expansion::Expansion;
use crate::results::rated::{RatedCard, SetRating};
use crate::stats::Holds;
use crate::wording::listed;

/// The most cards that are drawn for each card type of each pool.
const MAX_CARDS: usize = 200;
const MAX_COMBOS: usize = 20;

pub fn all(rated: &SetRating) -> Vec<Option<Markup>> {
    let new = Expansion::of(rated, None).map(|expansion| super::expansion::chart(rated, &expansion));
    let of_the_cards = [new, cards::to_fix(rated), Some(edges(rated)), Some(cards::table(rated))];
    of_the_cards.into_iter().chain([combos(rated), teams(rated), stat_values(rated)]).collect()
}

pub fn edges(rated: &SetRating) -> Markup {
    let dot = |entry @ RatedCard { card, rating: worth, .. }: RatedCard| {
        let dot =
            Dot::new("", "", worth.edge()?).with_verdict(series_of(worth.verdict()), worth.verdict().name());
        Some(Dot {
            label: html! { span title=(card.text.as_ref().unwrap_or(&card.in_words)) { (cards::name(card)) } },
            remark: html! { (dot.remark) @if entry.holds() == Some(Holds::No) { small { "other strategies disagree" } } },
            ..dot
        })
    };
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    for pool in &rated.pools {
        for (of_type, card_type) in pool.pool.types.iter().enumerate() {
            let dots = extremes(pool.ranked(of_type), MAX_CARDS).into_iter().filter_map(dot);
            groups.push((format!("{}: {}s", pool.pool.name, card_type.noun), dots.collect()));
        }
    }
    let how_to_read = format!(
        "Each dot shows the points of win rate that a card adds, beyond the median {}card of its type. Its line is the \
         margin of error. A card is balanced if its whole line lies inside the band of {} points.",
        if rated.has_new_cards() { "old " } else { "" },
        plus_minus(rated.margin)
    );
    let rest = truncation_note(
        "ratings.csv",
        groups.iter().map(|(_, dots)| dots.len()).sum(),
        rated.cards().count(),
        "rating",
    );
    let plot = dot_plot(Unit::Points, Some(rated.margin), groups);
    section("edges", "Each card against the median", &how_to_read, html! { (plot) (rest) })
}

/// A section with one dot plot, or `None` if there are no dots.
fn plot(
    [id, heading, how_to_read]: [&str; 3],
    unit: Unit,
    dots: impl Iterator<Item = Dot>,
) -> Option<Markup> {
    let dots = Some(dots.collect::<Vec<_>>()).filter(|dots| !dots.is_empty())?;
    Some(section(id, heading, how_to_read, dot_plot(unit, None, vec![(String::new(), dots)])))
}

fn combos(rated: &SetRating) -> Option<Markup> {
    let combos = rated.combos().into_iter().take(MAX_COMBOS);
    let dots = combos.map(|(pool, [a, b], synergy)| Dot::new(&format!("{a} with {b}"), &pool.name, synergy));
    let how_to_read = "The points of win rate that a pair adds, beyond what each of its cards adds alone. pairs.csv has every pair that was counted.";
    plot(["combos", "Combos", how_to_read], Unit::Points, dots)
}

fn teams(rated: &SetRating) -> Option<Markup> {
    let teams = rated
        .pools
        .iter()
        .flat_map(|rated_pool| rated_pool.teams.iter().map(move |team| (&rated_pool.pool, team)));
    let dots = teams.filter_map(|(pool, team)| {
        let names: Vec<_> =
            pool.names_by_type(&team.subject).into_iter().map(|names| listed(names, "and", 20)).collect();
        let dot = Dot::new(&format!("{}: {}", pool.name, names[0]), &names[1..].join("; "), team.figure?);
        Some(Dot { baseline: Some(0.5), ..dot })
    });
    let how_to_read = "Each pool's best teams, in the order that earlier games gave them. Their win rates against a dealt \
                       side come from fresh games, so close teams may be out of order.";
    plot(["teams", "What a player would pick", how_to_read], Unit::Score, dots)
}

fn stat_values(rated: &SetRating) -> Option<Markup> {
    let prices = rated
        .pools
        .iter()
        .flat_map(|rated_pool| rated_pool.stat_values.iter().map(move |price| (&rated_pool.pool, price)));
    let dots = prices.filter_map(|(pool, price)| Some(Dot::new(&price.subject, &pool.name, price.figure?)));
    let how_to_read =
        "The points of win rate that a side gains when one of its cards has 1 more of the stat.";
    plot(["prices", "What each stat adds", how_to_read], Unit::Points, dots)
}
