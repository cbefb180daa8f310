//! The card ratings of a [`Study`](crate::Study) as plain values.

use super::Error;
use crate::error;
use crate::output;
use crate::results::Results;
use crate::results::tested::{Basis, POOL};
use crate::stats::Interval;
use crate::wording::suggestion;

/// What [`Study::rate`](crate::Study::rate) found.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    answer: String,
    warnings: Vec<String>,
    cards: Vec<CardRating>,
}

/// The rating of one card in one pool: a row of `ratings.csv`. Its figures are differences of win rates, so 0.05 is 5
/// points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CardRating {
    /// The card's name.
    pub card: String,
    /// The name of the pool that the card was rated in.
    pub pool: String,
    /// What decides who gets the card.
    pub basis: Basis,
    /// The word in the column `verdict`, such as `"balanced"` or `"must-pick"`. It is `None` for a card that the rules
    /// hand out.
    pub verdict: Option<&'static str>,
    /// What being dealt the card adds to a win rate. For a picked card, it is `forced` minus `banned`.
    pub worth: Option<Interval>,
    /// A dealt card's worth minus that of the median card.
    pub edge: Option<Interval>,
    /// The change in the win rate of a player who may not pick the card.
    pub banned: Option<Interval>,
    /// The change in the win rate of a player who must pick the card at the first offer.
    pub forced: Option<Interval>,
    /// Whether `rate.staples` names the card.
    pub is_staple: bool,
}

impl Ratings {
    pub(super) fn new(results: &Results) -> Self {
        let dealt = results.rated.iter().flat_map(|rated| rated.worst_first()).map(|it| CardRating {
            card: it.card.name.clone(),
            pool: it.pool.name.clone(),
            basis: Basis::Dealt,
            verdict: Some(it.rating.verdict().name()),
            worth: it.rating.worth,
            edge: it.rating.edge(),
            banned: None,
            forced: None,
            is_staple: false,
        });
        let tested = results.tested.iter().flat_map(|tested| &tested.cards).map(|it| CardRating {
            card: it.card.name.clone(),
            pool: POOL.to_owned(),
            basis: it.basis,
            verdict: it.verdict_word(),
            worth: it.worth,
            edge: it.edge,
            banned: it.pick.map(|pick| pick.banned),
            forced: it.pick.map(|pick| pick.forced),
            is_staple: it.is_staple,
        });
        let handed_out =
            results.run.rating.iter().flat_map(|rating| &rating.handed_out).map(|name| CardRating {
                card: name.clone(),
                pool: String::new(),
                basis: Basis::None,
                verdict: None,
                worth: None,
                edge: None,
                banned: None,
                forced: None,
                is_staple: false,
            });
        let (answer, warnings) = output::headline_and_warnings(results);
        Self { answer, warnings, cards: dealt.chain(tested).chain(handed_out).collect() }
    }

    /// The summary's headline, for people to read. Its wording may change.
    pub fn answer(&self) -> &str {
        &self.answer
    }

    /// Reasons not to trust the ratings, such as an `expert` that has not learned the game.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every card, the most urgent first. A card that is in two pools comes twice.
    pub fn cards(&self) -> &[CardRating] {
        &self.cards
    }

    /// The rating of the card with this name. For a card in two pools, it is the one that is farther from the median.
    pub fn card(&self, name: &str) -> Result<&CardRating, Error> {
        self.cards.iter().find(|rating| rating.card == name).ok_or_else(|| {
            let remedy = suggestion(name, self.cards.iter().map(|rating| rating.card.as_str()));
            error::Error::new(format!("there is no card `{name}`")).help(remedy).into()
        })
    }
}
