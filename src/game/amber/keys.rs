//! Amber as users type it: rule keys, decks and changes.

use super::Amber;
use super::cards::{self, MOST_COPIES, Pile, RANKS, SUITS};
use super::setup::{Deck, Rules, Setup};
use crate::error::{Error, ErrorKind, Result};
use crate::game::design::built_in_lists;
use crate::game::design::rule::{self, FLAG, Rule};
use crate::game::{Caution, Design};
use crate::input::{Fields, Node, Value, limits, text};
use crate::wording::suggestion;

pub const RANGES: [&str; 3] = ["far", "near", "touching"];
/// The four suits, and then what they are on ordinary cards.
const SUIT_KEYS: [&str; 8] =
    ["psyche", "warfare", "strength", "endurance", "diamonds", "spades", "clubs", "hearts"];

const RULES: [Rule<Rules>; 9] = [
    Rule::other("shuffle", |it| format!("{:?}", it.shuffle), read_shuffle),
    Rule::words(
        "opening",
        &["random", RANGES[0], RANGES[1], RANGES[2]],
        |it| it.opening.map_or(0, |suit| suit + 1),
        |it, word| it.opening = word.checked_sub(1),
    ),
    Rule::words(
        "unpaid_wound",
        &["ignored", "fatal"],
        |it| it.unpaid_wound_is_fatal.into(),
        |it, word| it.unpaid_wound_is_fatal = word == 1,
    ),
    Rule::words(
        "combine_hearts",
        FLAG,
        |it| it.combine_hearts.into(),
        |it, word| it.combine_hearts = word == 1,
    ),
    Rule::words("may_decline", FLAG, |it| it.may_decline.into(), |it, word| it.may_decline = word == 1),
    Rule::words("free_range", FLAG, |it| it.free_range.into(), |it, word| it.free_range = word == 1),
    Rule::words(
        "after_pause",
        &["same-range", "opening"],
        |it| it.pause_resets_range.into(),
        |it, word| it.pause_resets_range = word == 1,
    ),
    Rule::other("max_pauses", show_max_pauses, read_max_pauses).ruling(&["2"]),
    Rule::whole(
        "max_rounds",
        1..=limits::LENGTH,
        |it| it.max_rounds.into(),
        |it, rounds| it.max_rounds = rounds as u32,
    ),
];

fn read_shuffle(rules: &mut Rules, node: &Node, key: &str) -> Result<()> {
    rules.shuffle = read_ranks(node, key)?;
    rules.shuffle.sort_unstable();
    rules.shuffle.dedup();
    Ok(())
}

fn show_max_pauses(rules: &Rules) -> String {
    rules.max_pauses.map_or("no limit".into(), |pauses| pauses.to_string())
}

fn read_max_pauses(rules: &mut Rules, node: &Node, key: &str) -> Result<()> {
    rules.max_pauses = Some(node.whole(key, 0..=limits::LITERAL)? as u32);
    Ok(())
}

#[derive(Clone)]
pub struct Side {
    deck: Deck,
    /// The deck before any `change`.
    written: Deck,
}

impl Design for Amber {
    type Rules = Rules;
    type Side = Side;
    type Cards = ();

    const LENGTH_UNIT: &'static str = "round";
    const LENGTH_KEY: &'static str = "max_rounds";
    const RULES: &'static [Rule<Rules>] = &RULES;
    const RULE_KEYS: &'static [&'static str] = &rule::keys(&RULES);
    const SIDE_KEYS: &'static [&'static str] = &SUIT_KEYS;
    const RIVAL_KEYS: &'static [[&'static str; 2]] =
        &[["psyche", "diamonds"], ["warfare", "spades"], ["strength", "clubs"], ["endurance", "hearts"]];
    const STRATEGIES: &'static [(&'static str, &'static str)] =
        built_in_lists!("amber": "greedy", "reversal-fishing", "pause-abuse", "suit-counter", "random");
    const PLAYOUT_LISTS: &'static [&'static str] =
        &[include_str!("../../../strategies/amber/suit-counter.toml"), include_str!("rival.toml")];
    const DEFAULT_PLAYOUTS: i64 = 200;
    const TEMPLATE: &'static str = include_str!("../../../scenarios/templates/amber.toml");
    const QUICK_RULES: &'static str = "shuffle = [8]";
    const QUICK_EXAMPLE: &'static str = "--side standard --side \"psyche +7\"";
    const HOPELESS: (&'static str, &'static str) =
        ("decks with equal suit counts can't produce one", "rules.unpaid_wound=fatal");
    const MORE_CHANCE: &'static str = "mistakes=0.05";

    fn default_rules() -> Rules {
        Rules {
            shuffle: Vec::new(),
            opening: None,
            unpaid_wound_is_fatal: false,
            combine_hearts: true,
            may_decline: false,
            free_range: false,
            pause_resets_range: false,
            max_pauses: None,
            max_rounds: 200,
        }
    }

    fn longest_game(rules: &Rules) -> u32 {
        rules.max_rounds
    }

    fn read_side(fields: &Fields, _: &Rules, (): &()) -> Result<Side> {
        let mut deck = Deck::default();
        for (suit, pile) in deck.iter_mut().enumerate() {
            let (name, alias) = (SUIT_KEYS[suit], SUIT_KEYS[suit + SUITS.len()]);
            match (fields.get(name), fields.get(alias)) {
                (Some(_), Some(twice)) => {
                    return Err(twice
                        .at
                        .error(format!("`{alias}` and `{name}` are one suit"))
                        .help("keep one of the two"));
                }
                (Some(node), None) | (None, Some(node)) => {
                    let mut ranks = read_ranks(node, name)?.into_iter();
                    ranks.try_for_each(|rank| add(pile, suit, rank)).map_err(|error| error.at(&node.at))?;
                }
                (None, None) => RANKS.for_each(|rank| pile.add(rank)),
            }
        }
        Ok(Side { deck, written: deck })
    }

    fn quick_side(text: &Node) -> Option<&'static str> {
        (text::plain(&text.label()) != "standard").then_some("change")
    }

    fn edit(side: &mut Side, edit: &str) -> Result<()> {
        let edit = text::plain(edit);
        let malformed = || {
            Error::new(format!("`{edit}` is not a change to a deck")).help(
                "write a suit, a sign and a rank: \"psyche +7\" adds a 7, and \"warfare -2\" removes a 2",
            )
        };
        let (name, amounts) = edit.split_at(edit.find(['+', '-']).ok_or_else(malformed)?);
        let name = name.trim();
        let suit = SUIT_KEYS.iter().position(|key| *key == name).ok_or_else(|| {
            if name.contains(' ') || name.is_empty() {
                return malformed();
            }
            Error::new(format!("`{name}` is not a suit")).help(suggestion(name, SUIT_KEYS))
        })? % SUITS.len();
        let pile = &mut side.deck[suit];
        for amount in amounts.replace("+ ", "+").replace("- ", "-").split(' ') {
            let amount =
                text::whole(amount).filter(|_| amount.starts_with(['+', '-'])).ok_or_else(malformed)?;
            let rank = checked_rank(amount.saturating_abs())?;
            if amount > 0 {
                add(pile, suit, rank)?;
            } else if pile.copies(rank) > 0 {
                pile.remove(rank);
            } else {
                return Err(Error::new(format!("this deck has no {} {rank} to remove", SUITS[suit]))
                    .of_kind(ErrorKind::ImpossibleChange)
                    .help(format!("remove one that it has: {}", pile.describe())));
            }
        }
        Ok(())
    }

    fn describe_side(side: &Side) -> String {
        cards::describe(&side.deck)
    }

    fn smallest_changes(_: &Side) -> Vec<String> {
        let of_suit =
            |suit| RANKS.flat_map(move |rank| ['-', '+'].map(|sign| format!("{suit} {sign}{rank}")));
        SUITS.into_iter().flat_map(of_suit).collect()
    }

    fn setup(rules: &Rules, sides: [&Side; 2]) -> Setup {
        Setup::new(rules, sides.map(|side| &side.deck))
    }

    fn caution(rules: &Rules, [side, _]: [&Side; 2], [name, _]: [&str; 2]) -> Option<Caution> {
        let is_changed =
            |rank: usize| (0..4).any(|suit| side.deck[suit].copies(rank) != side.written[suit].copies(rank));
        let rank = rules.shuffle.iter().copied().find(|&rank| is_changed(rank))?;
        let is_free = |other: &usize| !rules.shuffle.contains(other) && !is_changed(*other);
        let other = RANKS.filter(is_free).min_by_key(|other| other.abs_diff(rank));
        let kept = rules.shuffle.iter().copied().filter(|&rank| !is_changed(rank));
        let shuffle: Vec<String> = kept.chain(other).map(|rank| rank.to_string()).collect();
        Some(Caution {
            text: format!(
                "The change to {name} is dealt away: the {rank}s are shuffled, so it counts as a card of any suit."
            ),
            remedy: format!("rules.shuffle=[{}]", shuffle.join(",")),
        })
    }
}

fn add(pile: &mut Pile, suit: usize, rank: usize) -> Result<()> {
    if pile.copies(rank) == MOST_COPIES {
        return Err(Error::new(format!("8 copies of {} {rank}: the limit is {MOST_COPIES}", SUITS[suit]))
            .of_kind(ErrorKind::ImpossibleChange)
            .help("use a neighbouring rank for the rest"));
    }
    pile.add(rank);
    Ok(())
}

fn checked_rank(number: i64) -> Result<usize> {
    usize::try_from(number).ok().filter(|rank| RANKS.contains(rank)).ok_or_else(|| {
        Error::new(format!("there is no rank {number}"))
            .help("ranks run from 2 to 10; aces and court cards are not used")
    })
}

/// Ranks as an array, or as a text such as `2-8 10 10` or `2, 3, 4`.
fn read_ranks(node: &Node, key: &str) -> Result<Vec<usize>> {
    let mut ranks = Vec::new();
    for item in node.items() {
        let read = match &item.value {
            Value::Text(list) => ranks_in(list),
            _ => checked_rank(item.whole(key, i64::MIN..=i64::MAX)?).map(|rank| vec![rank]),
        };
        ranks.extend(read.map_err(|error| error.at(&item.at))?);
    }
    Ok(ranks)
}

fn ranks_in(list: &str) -> Result<Vec<usize>> {
    let list = text::plain(list).replace("..", "-").replace(" - ", "-");
    let mut ranks = Vec::new();
    for run in list.split([' ', ',', ';']).filter(|run| !run.is_empty()) {
        let unreadable = || {
            Error::new(format!("`{run}` is not a rank or a rising run of ranks"))
                .help("write ranks from 2 to 10, as in \"2-8 10 10\", or \"\" for none")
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
