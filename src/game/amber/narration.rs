//! Describes an Amber conflict in words for `replay` and `play`, fully enough to follow with real cards.

use super::cards::{self, ATTACK_SUITS, ENDURANCE, Pile};
use super::config::RANGES;
use super::conflict::{Conflict, Event};
use super::setup::Setup;
use super::{decision, event, word};
use crate::game::{MoveSet, Narration, PlayedMove, Seat, SeatNames};
use crate::wording::listed;

/// The opening lines of a replay: any shuffle, both decks, the range and the first player.
pub fn describe_start(setup: &Setup, state: &Conflict, names: SeatNames) -> Vec<String> {
    let mut lines = Vec::new();
    if !setup.rules.shuffle.is_empty() {
        let ranks = setup.rules.shuffle.iter().map(|rank| format!("{rank}s"));
        lines.push(format!("The {} are pooled and dealt again.", listed(ranks, "and", 9)));
    }
    let deck =
        |seat: Seat| format!("{}: {}", names[seat], cards::describe(&state.fighters[seat].ready_piles));
    lines.extend(Seat::BOTH.map(deck));
    let range = usize::from(state.range);
    lines.push(format!(
        "The range is {} ({}). {} starts.",
        RANGES[range],
        cards::SUITS[range],
        names[state.holder]
    ));
    lines
}

/// Lists every card of each suit. Runs such as `2-7` are avoided, since they are hard to read when a rank is
/// held twice.
fn rank_by_rank(piles: &[Pile]) -> impl Iterator<Item = String> {
    cards::SUITS.iter().zip(piles).map(|(suit, pile)| {
        let ranks: String = pile.ranks().map(|rank| format!(" {rank}")).collect();
        format!("{suit}{}", if ranks.is_empty() { " none" } else { &ranks })
    })
}

/// Both fighters' cards, which are public, with the viewer's last, and then the range and the initiative.
pub fn describe_position(state: &Conflict, viewer: Seat, names: SeatNames) -> Vec<String> {
    let mut lines = Vec::new();
    for seat in [viewer.other(), viewer] {
        let fighter = &state.fighters[seat];
        lines.push(format!("{} has", names[seat]));
        lines.extend(rank_by_rank(&fighter.ready_piles).map(|pile| format!("  {pile}")));
        if !fighter.pocket.is_empty() {
            let pocket: [_; ATTACK_SUITS] = std::array::from_fn(|suit| fighter.pocket_pile(suit));
            lines.push(format!("  in the pocket: {}", rank_by_rank(&pocket).collect::<Vec<_>>().join("; ")));
        }
    }
    let range = usize::from(state.range);
    let (range, suit, holder) = (RANGES[range], cards::SUITS[range], names[state.holder]);
    lines.push(format!("The range is {range} ({suit}). {holder} has the initiative."));
    lines
}

/// Describes a move. Pressing on gets no line when it was forced.
pub fn describe_move(state: &Conflict, played: PlayedMove, names: SeatNames) -> Option<String> {
    let PlayedMove { seat, decision, choice, was_forced } = played;
    let action = match (decision, choice) {
        (decision::ATTACK, card) => format!("attacks with {}", cards::name(card)),
        (decision::DEFEND, word::DECLINE) => "declines to answer".to_owned(),
        (decision::DEFEND, card) => format!("answers with {}", cards::name(card)),
        (decision::FORFEIT, card) => format!("forfeits {} from the pocket", cards::name(card)),
        (decision::PAUSE, word::CALL) if was_forced => "has no legal attack, and calls a pause".to_owned(),
        (decision::PAUSE, word::CALL) => "calls a pause".to_owned(),
        (decision::PAUSE, _) if was_forced => return None,
        (decision::PAUSE, _) => "presses on".to_owned(),
        (decision::VETO, word::VETO) => "vetoes it, and takes the initiative".to_owned(),
        (decision::VETO, _) if was_forced => "has no legal attack to veto it with".to_owned(),
        (decision::VETO, _) => "agrees".to_owned(),
        // What remains is `decision::RESUME`.
        (_, word::FIGHT) if seat == state.holder => "fights on".to_owned(),
        (_, word::FIGHT) => "fights on, and takes the initiative".to_owned(),
        _ if was_forced => "has no legal attack, and stops".to_owned(),
        _ => "stops".to_owned(),
    };
    Some(format!("{} {action}", names[seat]))
}

pub fn describe_event(state: &Conflict, event: Event, names: SeatNames) -> Narration {
    Narration::Line(match event {
        Event::Round => return Narration::Heading(format!("Round {}", state.round + 1)),
        Event::CannotOpen(seat) => format!("{} has no legal attack to open with", names[seat]),
        Event::NoAnswer(seat) => {
            format!("{} has no ready {} card", names[seat], cards::SUITS[usize::from(state.range)])
        }
        Event::Result(seat, result) => match result {
            event::REVERSAL => format!("reversal: {} takes the initiative", names[seat]),
            event::PARRY => "parry".to_owned(),
            event::PARTIAL_DEFEAT => format!("partial defeat for {}", names[seat]),
            event::MAJOR_DEFEAT => format!("major defeat for {}", names[seat]),
            event::COMPLETE_DEFEAT => format!("complete defeat: {} has no answer and no hearts", names[seat]),
            _ => format!("the wound is fatal for {}", names[seat]),
        },
        Event::Flipped { seat, heart, wound } => format!(
            "{} flips endurance {heart} for a wound of {wound} (hearts left: {})",
            names[seat],
            state.fighters[seat].ready_piles[ENDURANCE].describe()
        ),
        Event::Unpaid { seat, wound } => format!("{} leaves a wound of {wound} unpaid", names[seat]),
        Event::Paused => {
            let [a, b] = Seat::BOTH.map(|seat| {
                format!(
                    "{} has {}",
                    names[seat],
                    cards::describe(&state.fighters[seat].ready_piles[..ATTACK_SUITS])
                )
            });
            format!("pause: both pockets are ready again\n{a}\n{b}")
        }
    })
}
