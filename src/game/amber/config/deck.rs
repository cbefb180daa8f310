//! Reads an Amber deck as users write it: a list of ranks for each suit, such as `psyche = "2-8 10 10"`.
//! Sides and characters are both read in this way.

use crate::error::{Error, ErrorKind, Errors, Result};
use crate::game::amber::cards::{MAX_COPIES, Pile, RANKS, SUITS};
use crate::game::amber::setup::Deck;
use crate::input::{Fields, Node, Value, text};

/// The four suits' names, followed by their aliases on ordinary playing cards, in the same order.
pub const SUIT_KEYS: [&str; 8] =
    ["psyche", "warfare", "strength", "endurance", "diamonds", "spades", "clubs", "hearts"];

/// The deck with one card of each rank in each suit.
pub fn standard() -> Deck {
    let mut pile = Pile::default();
    RANKS.for_each(|rank| pile.add(rank));
    [pile; 4]
}

/// Returns `deck` with each suit that `fields` lists replaced.
pub fn read(fields: &Fields, mut deck: Deck) -> Result<Deck> {
    let mut errors = Errors::default();
    for (suit, pile) in deck.iter_mut().enumerate() {
        if let Some(given) = errors.keep(read_pile(fields, suit)).flatten() {
            *pile = given;
        }
    }
    errors.into_result().map(|()| deck)
}

/// Reads one suit under its name or its alias. `None` means that neither key is given.
fn read_pile(fields: &Fields, suit: usize) -> Result<Option<Pile>> {
    let (name, alias) = (SUIT_KEYS[suit], SUIT_KEYS[suit + SUITS.len()]);
    if let (Some(_), Some(twice)) = (fields.get(name), fields.get(alias)) {
        return Err(twice
            .at
            .error(format!("`{alias}` and `{name}` are one suit"))
            .help("keep one of the two"));
    }
    let Some(node) = fields.get(name).or(fields.get(alias)) else { return Ok(None) };
    let mut pile = Pile::default();
    for rank in read_ranks(node, name)? {
        add(&mut pile, suit, rank).map_err(|error| error.at(&node.at))?;
    }
    Ok(Some(pile))
}

/// Adds a card to a pile, or fails if the pile already has the most copies allowed.
pub fn add(pile: &mut Pile, suit: usize, rank: usize) -> Result<()> {
    if pile.copies(rank) == MAX_COPIES {
        return Err(Error::new(format!("8 copies of {} {rank}: the limit is {MAX_COPIES}", SUITS[suit]))
            .of_kind(ErrorKind::ImpossibleChange)
            .help("use a neighbouring rank for the rest"));
    }
    pile.add(rank);
    Ok(())
}

pub fn checked_rank(number: i64) -> Result<usize> {
    usize::try_from(number).ok().filter(|rank| RANKS.contains(rank)).ok_or_else(|| {
        Error::new(format!("there is no rank {number}"))
            .help("ranks run from 2 to 10; aces and court cards are not used")
    })
}

/// Reads ranks from an array, or from a text such as `2-8 10 10` or `2, 3, 4`.
pub fn read_ranks(node: &Node, key: &str) -> Result<Vec<usize>> {
    let mut ranks = Vec::new();
    for item in node.items() {
        let read = match &item.value {
            Value::Text(list) => ranks_in(list),
            _ => checked_rank(item.integer(key, i64::MIN..=i64::MAX)?).map(|rank| vec![rank]),
        };
        ranks.extend(read.map_err(|error| error.at(&item.at))?);
    }
    Ok(ranks)
}

fn ranks_in(list: &str) -> Result<Vec<usize>> {
    let list = text::normalize_keyword(list).replace("..", "-").replace(" - ", "-");
    let mut ranks = Vec::new();
    if list == "none" {
        return Ok(ranks);
    }
    for run in list.split([' ', ',', ';']).filter(|run| !run.is_empty()) {
        let unreadable = || {
            Error::new(format!("`{run}` is not a rank or a rising run of ranks"))
                .help("write ranks from 2 to 10, as in \"2-8 10 10\", or \"none\"")
        };
        let (low, high) = run.split_once('-').unwrap_or((run, run));
        let [low, high] =
            [low, high].map(|rank| rank.parse().map_err(|_| unreadable()).and_then(checked_rank));
        let run = low?..=high?;
        if run.is_empty() {
            return Err(unreadable());
        }
        ranks.extend(run);
    }
    Ok(ranks)
}
