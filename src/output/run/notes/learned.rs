//! What there is to say about players that taught themselves.

use super::NOTABLE_SHARE;
use crate::game::{Outcome, Seat};
use crate::output::format::{plus_minus, whole_percent};
use crate::output::run::pooled;
use crate::results::{Results, Shard};
use crate::stats::{Verdict, Z95};
use crate::strategy::Reason;

/// The players' spread is worth a word where it makes an interval this many times as wide as the dice do.
const WIDER: f64 = 1.5;
const MOST_DIFFERENCES: usize = 3;
/// An exploiter is said to stall from this share of unfinished games on.
const STALLING: f64 = 0.01;

/// Where the players disagree enough to blur an answer: the words, and how much practice to try.
pub fn more_practice(results: &Results) -> Option<(String, u64)> {
    let outline = results.outline();
    let practice = outline.strategies.iter().filter_map(|strategy| strategy.practice).max()?;
    let blurred = results.tallies().filter_map(|(_, tally)| {
        let by_dice = results.sample(tally, Seat::A).score(Z95)?;
        let with_spread = by_dice.with_spread(&tally.scores_by_player(Seat::A)?, Z95);
        (with_spread.half_width() > WIDER * by_dice.half_width()).then(|| with_spread.half_width())
    });
    let widest = blurred.reduce(f64::max).filter(|_| results.run.shard == Shard::WHOLE)?;
    let is_any_unclear = results.standings().any(|(.., standing)| standing.verdict == Verdict::Unclear);
    let missed = outline.precision.filter(|precision| widest > *precision);
    let text = format!(
        "The learned players disagree, by up to {} on a matchup{}. More games won't narrow that; more practice may.",
        plus_minus(widest),
        missed.map_or(String::new(), |it| format!(", so a precision of ±{it} was not reached"))
    );
    (is_any_unclear || missed.is_some() || widest > outline.judging.margin / 2.0)
        .then_some((text, 4 * practice))
}

/// Where an exploiter's games most often run to the limit: the words, and that matchup's number.
pub fn stalling(results: &Results) -> Option<(String, usize)> {
    let outline = results.outline();
    let shares = results.tallies().zip(1..).filter_map(|((matchup, tally), number)| {
        let mut sides = outline.sides(matchup).into_iter();
        let side = sides.find(|side| outline.strategies[side.strategy].reasons.iter().any(is_an_exploit))?;
        Some((tally.count(Outcome::Unfinished) as f64 / tally.games as f64, number, &side.name))
    });
    let (share, number, name) = shares.filter(|it| it.0 >= STALLING).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let text = format!(
        "{name} stalls, or is stalled: {} of its games reach `{}`. Each scores it ½, so part of its score is not wins.",
        whole_percent(share),
        outline.game.length_key
    );
    Some((text, number))
}

fn is_an_exploit(reason: &Reason) -> bool {
    reason.line == Reason::DIFFERS
}

/// What an exploiter does that its opponent wouldn't, in the matchup where it gains most: the words, that
/// matchup's number, and the opponent's name.
pub fn exploits(results: &Results) -> Option<(String, usize, &str)> {
    let outline = results.outline();
    let seats = results.tallies().zip(1..).flat_map(|(it, number)| Seat::BOTH.map(|seat| (it, number, seat)));
    let exploiters = seats.filter_map(|((matchup, tally), number, seat)| {
        let side = |seat: Seat| outline.sides(matchup)[seat];
        let reasons = &outline.strategies[side(seat).strategy].reasons;
        reasons.iter().find(|reason| is_an_exploit(reason))?;
        let score = results.sample(tally, seat).score(Z95)?.value;
        let uses = pooled::uses(reasons, &tally.sides[seat].lines);
        (tally.wins(seat) > 0).then(|| (score, uses, number, [side(seat), side(seat.other())]))
    });
    let (_, mut uses, number, [own, opponent]) = exploiters.max_by(|a, b| a.0.total_cmp(&b.0))?;
    uses.retain(|it| is_an_exploit(it.reason) && it.share >= Some(NOTABLE_SHARE));
    uses.sort_by_key(|it| std::cmp::Reverse(it.fired));
    let differences = uses.iter().take(MOST_DIFFERENCES).map(|it| {
        let share = whole_percent(it.share.unwrap_or(0.0));
        format!("{} ({share} of `{}` decisions)", it.reason.text, it.reason.decision)
    });
    let text = match differences.collect::<Vec<_>>().join("; ").as_str() {
        "" => {
            format!("{} makes the same kinds of move as {}, but picks other ones.", own.name, opponent.name)
        }
        all => format!("{} learned to {all}.", own.name),
    };
    Some((text, number, &opponent.name))
}
