//! A resolved scenario in plain data: all that is needed to make sense of its tallies. It is stored with
//! them, so results can be read again without reading the scenario again.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::game::Caution;
use crate::input::{limits, text};
use crate::playing::Starter;
use crate::stats::{Judging, Par};
use crate::strategy::{EXPLOITER, Reason};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub game: GameOutline,
    pub about: String,
    pub seed: u64,
    /// For each matchup; the cap, under `precision`.
    pub games: u64,
    pub precision: Option<f64>,
    pub starter: Starter,
    pub judging: Judging,
    /// As it was typed, which may not be as the side is spelt. Compare names with [`Self::asked`].
    pub ask: Option<String>,
    /// The swept keys' paths.
    pub axes: Vec<String>,
    pub strategies: Vec<StrategyOutline>,
    pub points: Vec<Point>,
    /// The first few, and how many there are in all.
    pub cautions: Vec<Caution>,
    pub caution_count: usize,
    /// The sides have the same cards and start as often, but don't all play alike.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compares_strategies: bool,
    /// Of a script's expert, once it has been measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skill: Vec<Skill>,
}

/// The expert's score against a list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skill {
    pub against: String,
    pub score: f64,
    pub low: f64,
    pub high: f64,
}

/// The last four are left out: they change no game, and stored results may say less of them than is said now.
impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        let Self {
            game,
            about,
            seed,
            games,
            precision,
            starter,
            judging,
            ask,
            axes,
            strategies,
            points,
            cautions: _,
            caution_count: _,
            compares_strategies: _,
            skill: _,
        } = self;
        (game, about, seed, games) == (&other.game, &other.about, &other.seed, &other.games)
            && (precision, starter, judging, ask)
                == (&other.precision, &other.starter, &other.judging, &other.ask)
            && (axes, strategies, points) == (&other.axes, &other.strategies, &other.points)
    }
}

/// The game's own words for its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameOutline {
    pub name: String,
    pub length_unit: String,
    pub length_key: String,
    pub events: Vec<String>,
    /// Why a hopeless game is so.
    pub hopeless: Caution,
    /// A `--set` that brings chance into a matchup.
    pub more_chance: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StrategyOutline {
    pub name: String,
    /// A list that the user wrote.
    pub is_own: bool,
    pub reasons: Vec<Reason>,
    /// Games for each player, where it is learned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub practice: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// One for each axis.
    pub values: Vec<String>,
    pub rules: Vec<(String, String)>,
    pub sides: Vec<SideOutline>,
    pub against: Option<usize>,
    pub par: Par,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SideOutline {
    pub name: String,
    pub cards: String,
    /// A position in [`Outline::strategies`].
    pub strategy: usize,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub params: String,
    pub mistakes: f64,
    /// The names and values that its `each` filled in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matchup {
    pub point: usize,
    /// Positions in the point's sides: a, then b.
    pub sides: [usize; 2],
}

impl StrategyOutline {
    pub fn is_an_expert(&self) -> bool {
        self.practice.is_some() && (self.is_own || self.name != EXPLOITER)
    }
}

impl Point {
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let (sides, against) = (self.sides.len(), self.against);
        let opponents = move |a: usize| against.map_or(a + 1..sides, |b| b..b + usize::from(a != b));
        (0..sides).flat_map(move |a| opponents(a).map(move |b| [a, b]))
    }

    pub fn ranked(&self) -> usize {
        self.sides.len() - usize::from(self.against.is_some())
    }

    pub fn side_named(&self, name: &str) -> Option<usize> {
        let exact = self.sides.iter().position(|side| side.name == name);
        exact.or_else(|| self.sides.iter().position(|side| text::same_name(&side.name, name)))
    }

    fn is_sound(&self, outline: &Outline) -> bool {
        let is_ranked = |side: usize| side < self.sides.len() && Some(side) != self.against;
        let most_sides = if self.against.is_some() { limits::SIDES } else { limits::ROUND_ROBIN_SIDES };
        (2..=most_sides as usize).contains(&self.sides.len())
            && self.values.len() == outline.axes.len()
            && self.against.is_none_or(|side| side < self.sides.len())
            && self.sides.iter().all(|side| side.strategy < outline.strategies.len())
            && outline.ask.as_ref().is_none_or(|ask| self.side_named(ask).is_some_and(is_ranked))
            && match &self.par {
                Par::Score(score) => (0.0..=1.0).contains(score),
                Par::Sides(makers) => {
                    !makers.is_empty()
                        && makers.is_sorted_by(|a, b| a < b)
                        && makers.iter().all(|&side| is_ranked(side))
                }
            }
    }
}

impl Outline {
    /// In the order of their numbers.
    pub fn matchups(&self) -> impl Iterator<Item = Matchup> {
        self.points
            .iter()
            .enumerate()
            .flat_map(|(point, of)| of.pairs().map(move |sides| Matchup { point, sides }))
    }

    /// The side that `ask` names.
    pub fn asked(&self) -> Option<&str> {
        let point = &self.points[0];
        Some(&point.sides[point.side_named(self.ask.as_ref()?)?].name)
    }

    pub fn has_learned_players(&self) -> bool {
        self.strategies.iter().any(|strategy| strategy.practice.is_some())
    }

    pub fn sides(&self, matchup: Matchup) -> [&SideOutline; 2] {
        matchup.sides.map(|side| &self.points[matchup.point].sides[side])
    }

    pub fn names(&self, matchup: Matchup) -> [&str; 2] {
        self.sides(matchup).map(|side| side.name.as_str())
    }

    pub fn strategies_of(&self, matchup: Matchup) -> [&StrategyOutline; 2] {
        self.sides(matchup).map(|side| &self.strategies[side.strategy])
    }

    /// At every sweep point.
    pub fn all_sides(&self) -> impl Iterator<Item = &SideOutline> {
        self.points.iter().flat_map(|point| &point.sides)
    }

    /// The strategies that some side plays.
    pub fn strategies_in_play(&self) -> IndexSet<&StrategyOutline> {
        self.all_sides().map(|side| &self.strategies[side.strategy]).collect()
    }

    /// Such as `strategy = greedy, rules.opening = far`; empty without a sweep.
    pub fn describe_point(&self, point: usize) -> String {
        describe_values(&self.axes, &self.points[point].values)
    }

    /// Whether every position points at something, as those of a damaged file may not.
    pub fn is_sound(&self) -> bool {
        (1..=limits::GAMES).contains(&self.games)
            && [self.judging.margin, self.judging.decided].iter().all(|share| (0.0..=1.0).contains(share))
            && !self.points.is_empty()
            && self.points.iter().all(|point| point.is_sound(self))
            && self.matchups().nth(limits::MATCHUPS as usize).is_none()
    }
}

pub fn describe_values(axes: &[String], values: &[String]) -> String {
    axes.iter().zip(values).map(|(axis, value)| format!("{axis} = {value}")).collect::<Vec<_>>().join(", ")
}
