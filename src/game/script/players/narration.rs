//! Puts a script's game in words for `replay` and `play`: its events, its moves, and the table as one seat
//! sees it.

use indexmap::IndexMap;

use crate::game::script::declaration::parts::Part;
use crate::game::script::declaration::script::Script;
use crate::game::script::referee::state::State;
use crate::game::script::table::event::Event;
use crate::game::script::table::position::{Arrival, Position};
use crate::game::script::table::question::OfferedMove;
use crate::game::script::table::setup::Setup;
use crate::game::{Move, Narration, Seat, SeatNames, Secrecy, Showable, ShownPosition};

/// A pile with more different cards is shown by their names alone.
const MAX_IN_DETAIL: usize = 10;

/// Describes an event in full. `names` holds the sides' names, by seat.
pub fn narrate(setup: &Setup, state: &State, event: Event, names: SeatNames) -> Narration {
    let (declared, position) = (&setup.script.declared, &state.position);
    let name = |card: usize| setup.cards.name(position.cards[card].printed);
    Narration::Line(match event {
        Event::Turn => return Narration::Heading(format!("Turn {}", position.turn)),
        Event::Said(text) => text.replace(char::is_control, " "),
        Event::Rolled { face, sides } => format!("A d{sides} shows {face}."),
        Event::Moved { arrival, .. } => narrate_arrival(setup, name(arrival.card), arrival, names),
        Event::Changed { number, before, .. } => {
            let part = &declared.numbers[number];
            format!(
                "{}: {} → {}",
                whose(part, names),
                part.shown(before),
                part.shown(position.numbers[number])
            )
        }
        Event::Shown { seat, card } => format!("{} is shown {}.", names[seat], name(card)),
        Event::Chose(choice) => narrate_move(setup, state, choice, names),
    })
}

/// Describes a card's move from one pile to another.
fn narrate_arrival(
    setup: &Setup,
    card: &str,
    Arrival { from, to, is_new, .. }: Arrival,
    names: SeatNames,
) -> String {
    let pile = |pile: Option<usize>| {
        pile.map_or("aside".into(), |pile| whose(&setup.script.declared.piles[pile], names))
    };
    format!("{card}: {} → {}", if is_new { "new".into() } else { pile(from) }, pile(to))
}

/// Names a number or a pile with its owner, as in "Ann's hand" or "the market".
fn whose(part: &Part, names: SeatNames) -> String {
    part.owner.map_or(format!("the {}", part.name), |seat| format!("{}'s {}", names[seat], part.name))
}

/// Describes the move that answers the state's question.
pub fn narrate_move(setup: &Setup, state: &State, choice: Move, names: SeatNames) -> String {
    let (declared, position, question) = (&setup.script.declared, &state.position, &state.question);
    let decision = &declared.decisions[question.decision];
    let option = match question.offer(choice) {
        OfferedMove::Word(word) => decision.words[word].to_owned(),
        OfferedMove::Number(number) => number.to_string(),
        OfferedMove::Player(seat) => names[seat].to_owned(),
        OfferedMove::Unseen(pile) => format!("an unseen card in {}", whose(&declared.piles[pile], names)),
        OfferedMove::Card(card) => {
            let pile = position.cards[card].pile;
            let is_elsewhere =
                |offer: &OfferedMove| offer.card().is_some_and(|other| position.cards[other].pile != pile);
            let place = pile.filter(|_| question.offers.iter().any(is_elsewhere));
            let place = place.map(|pile| format!(" in {}", whose(&declared.piles[pile], names)));
            describe(setup, position, question.seat, card, true) + &place.unwrap_or_default()
        }
    };
    let about =
        question.about.map(|card| format!(" for {}", describe(setup, position, question.seat, card, false)));
    format!("{}, {}{}: {option}", names[question.seat], decision.name, about.unwrap_or_default())
}

/// Names a card with the marks that `seat` has seen change, and with its printed fields if `has_fields`.
fn describe(setup: &Setup, position: &Position, seat: Seat, card: usize, has_fields: bool) -> String {
    let printed = position.cards[card].printed;
    let marks = setup.script.declared.marks.iter().zip(position.marks_for(seat, card));
    let marks =
        marks.filter(|((_, start), now)| start != *now).map(|((name, _), now)| format!("{name} {now}"));
    let fields = Some(setup.cards.details(printed)).filter(|fields| has_fields && !fields.is_empty());
    match fields.into_iter().chain(marks).collect::<Vec<_>>().join(", ") {
        details if details.is_empty() => setup.cards.name(printed).to_owned(),
        details => format!("{} ({details})", setup.cards.name(printed)),
    }
}

pub fn narrate_start(setup: &Setup, state: &State, names: SeatNames) -> Vec<String> {
    let dealt = setup.rules.table.seats().filter(|&seat| setup.deals_to(state.opening.sides[seat]));
    let dealt = dealt
        .map(|seat| format!("{} is dealt {}.", names[seat], setup.cards.list(&state.opening.decks[seat])));
    dealt.chain([format!("{} starts.", names[state.opening.first_player])]).collect()
}

/// Shows a person what one seat may see.
pub struct TableView;

impl Showable<Script> for TableView {
    fn position(&self, setup: &Setup, state: &State, seat: Seat, names: SeatNames) -> ShownPosition {
        let (declared, position) = (&setup.script.declared, &state.position);
        let mut lines = Vec::new();
        for owner in setup.rules.table.in_turn_order(seat).skip(1).map(Some).chain([None, Some(seat)]) {
            let numbers = declared
                .numbers
                .of(owner)
                .map(|number| (&declared.numbers[number], position.numbers[number]));
            let numbers = numbers.filter(|(part, _)| part.is_seen_by(seat));
            let numbers: Vec<_> =
                numbers.map(|(part, value)| format!("{} {}", part.name, part.shown(value))).collect();
            let piles: Vec<_> = declared
                .piles
                .of(owner)
                .map(|pile| {
                    format!("  {}: {}", declared.piles[pile].name, pile_as_seen(setup, position, seat, pile))
                })
                .collect();
            if numbers.len() + piles.len() > 0 {
                let heading =
                    format!("{}: {}", owner.map_or("the middle", |seat| names[seat]), numbers.join(", "));
                lines.extend([heading.trim_end().to_owned()].into_iter().chain(piles));
            }
        }
        ShownPosition { lines, cards: Vec::new() }
    }

    fn conceal(&self, event: Event, seat: Seat, names: SeatNames) -> Option<String> {
        match event {
            Event::Moved { setup, arrival, is_known } if !is_known.contains(seat) => {
                Some(narrate_arrival(setup, "A card", arrival, names))
            }
            Event::Changed { setup, number, .. }
                if !setup.script.declared.numbers[number].is_seen_by(seat) =>
            {
                Some(String::new())
            }
            Event::Shown { seat: other, .. } if other != seat => {
                Some(format!("{} is shown a card.", names[other]))
            }
            Event::Rolled { .. } | Event::Chose(_) => Some(String::new()),
            _ => None,
        }
    }

    /// A choice is secret until the script puts it on the table.
    fn secrecy(&self, _: usize, _: Move) -> Secrecy {
        Secrecy::Hidden
    }

    fn sort_key(&self, choice: Move) -> usize {
        choice.number()
    }
}

/// Lists the cards of a pile that `seat` knows, and counts the rest.
fn pile_as_seen(setup: &Setup, position: &Position, seat: Seat, pile: usize) -> String {
    let cards = position.pile_for(seat, pile);
    let known = cards.iter().copied().filter(|&card| position.knows(seat, card));
    let grouped = |has_fields| {
        let mut copies: IndexMap<String, usize> = IndexMap::new();
        for card in known.clone() {
            *copies.entry(describe(setup, position, seat, card, has_fields)).or_default() += 1;
        }
        copies
    };
    let copies =
        Some(grouped(true)).filter(|copies| copies.len() <= MAX_IN_DETAIL).unwrap_or_else(|| grouped(false));
    let cards =
        copies.into_iter().map(|(card, copies)| if copies > 1 { format!("{copies} × {card}") } else { card });
    let unseen = Some(position.piles[pile].len() - known.clone().count()).filter(|&unseen| unseen > 0);
    let all: Vec<String> = cards.chain(unseen.map(|unseen| format!("{unseen} unseen"))).collect();
    if all.is_empty() { "empty".to_owned() } else { all.join(", ") }
}
