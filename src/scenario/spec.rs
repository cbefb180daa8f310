//! A resolved scenario as plain data, with all that is needed to interpret its tallies. `resolve` builds the
//! [`RunSpec`], and `run.json` stores it, so results can be reported without reading the scenario again. The
//! field names here are part of that stored format.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::skill::{ExpertSkill, TrainingRecord};
use crate::game::{Caution, Conventions, MAX_SEATS, TableShape};
use crate::input::{limits, text};
use crate::playing::Starter;
use crate::stats::{MatchupSide, Par, VerdictThresholds};
use crate::strategy::{EXPLOITER, Reason};

/// What results call the other players at a table, where they are drawn from the other sides.
const FIELD: &str = "field";
/// What results call the opponent of a cooperative team.
const THE_GAME: &str = "game";

/// What a run plays and how it is judged: the settings, the strategies, and the sides at each sweep point.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSpec {
    pub game: GameSpec,
    /// The user's description of the scenario.
    pub about: String,
    pub seed: u64,
    /// The number of games for each matchup. With `precision`, this is the upper limit.
    pub games: u64,
    /// The half-width of a win rate's interval at which a matchup may stop early, as a fraction.
    pub precision: Option<f64>,
    pub starter: Starter,
    pub judging: VerdictThresholds,
    /// The side that the user asks about, as it was typed. That may differ from the side's own spelling, so
    /// compare names with [`Self::asked_side`].
    pub ask: Option<String>,
    /// The dotted path of each swept key.
    pub axes: Vec<String>,
    pub strategies: Vec<StrategySpec>,
    /// The sweep points. A scenario without a sweep has one.
    pub points: Vec<SweepPoint>,
    /// The first few of the game's warnings about the matchups.
    pub cautions: Vec<Caution>,
    /// How many different warnings there are in all.
    pub caution_count: usize,
    /// Whether the sides have the same cards and go first equally often, but don't all play alike.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub compares_strategies: bool,
    /// How a script's expert does against each priority list. This is empty until it has been measured. Of several
    /// experts, it is the first that has not learned the game, or else the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skill: Vec<ExpertSkill>,
    /// How each training of a script's learned players went. This is empty until they have been trained and tested.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trainings: Vec<TrainingRecord>,
}

/// Ignores the last five fields. They change no game, and an older release may have stored less in them.
impl PartialEq for RunSpec {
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
            trainings: _,
        } = self;
        (game, about, seed, games) == (&other.game, &other.about, &other.seed, &other.games)
            && (precision, starter, judging, ask)
                == (&other.precision, &other.starter, &other.judging, &other.ask)
            && (axes, strategies, points) == (&other.axes, &other.strategies, &other.points)
    }
}

/// The game's own words for its results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSpec {
    pub name: String,
    /// The unit in which a game's length is counted, such as rounds or turns.
    pub length_unit: String,
    /// The rule key that limits a game's length.
    pub length_key: String,
    /// The names of the events that tallies count.
    pub events: Vec<String>,
    /// The explanation and remedy for games that nobody can win any more.
    pub hopeless: Caution,
    /// A `--set` assignment to suggest where a matchup has too little chance.
    pub more_chance: String,
    /// The fewest and the most players that a sweep can have, where the rules let a scenario choose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub player_counts: Option<[usize; 2]>,
}

/// A strategy, as the results describe it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StrategySpec {
    pub name: String,
    /// Whether this is a priority list that the user wrote.
    pub is_own: bool,
    pub reasons: Vec<Reason>,
    /// The training games for each member of the ensemble, or their cap. `None` means that the strategy is not learned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub practice: Option<u64>,
}

/// One combination of the swept values, with the rules and sides that it gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepPoint {
    /// The value of each of [`RunSpec::axes`].
    pub values: Vec<String>,
    /// The key and value of each rule in force, house rules included.
    pub rules: Vec<(String, String)>,
    pub sides: Vec<SideSpec>,
    /// The index of the side that every other side meets. `None` means a round robin of duels, or the field
    /// at a table.
    pub against: Option<usize>,
    /// The baseline that the sides' win rates are judged against.
    pub par: Par,
    /// How many play, and whether they play together. `None` means that every game of the run is a duel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableShape>,
}

/// A side, as the results describe it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SideSpec {
    pub name: String,
    /// The game's description of the side's deck or team.
    pub cards: String,
    /// An index into [`RunSpec::strategies`].
    pub strategy: usize,
    /// The params given for the side's strategy, as TOML. This is empty where there are none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub params: String,
    /// The probability of a random move at each decision.
    pub mistakes: f64,
    /// The names and values that `each` substituted to make this side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub each: Vec<(String, String)>,
}

impl SideSpec {
    /// Whether both sides have the same cards and are played in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.cards, self.strategy, &self.params, self.mistakes)
            == (&other.cards, other.strategy, &other.params, other.mistakes)
    }
}

/// Identifies two sides at one sweep point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matchup {
    /// An index into [`RunSpec::points`].
    pub point: usize,
    /// The indexes, among the point's sides, of sides a and b. A side that meets the field, or that is a
    /// cooperative team, has its own index in both places.
    pub sides: [usize; 2],
}

impl GameSpec {
    /// How the game is to be treated, for code that has only results at hand.
    pub fn conventions(&self) -> Conventions {
        Conventions::of_stored_game(&self.name)
    }
}

impl StrategySpec {
    /// Whether this is `expert`, or a priority list that falls back to `expert`.
    pub fn is_an_expert(&self) -> bool {
        self.practice.is_some() && (self.is_own || self.name != EXPLOITER)
    }
}

impl SweepPoint {
    /// The sides of each matchup: each other side with the `against` side, or else a round robin of duels, or each
    /// side by itself at a table.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let sides = self.sides.len();
        let (against, is_at_a_table) = (self.against, self.table.is_some());
        let opponents = move |a: usize| match against {
            None if is_at_a_table => a..a + 1,
            None => a + 1..sides,
            Some(b) if a == b => 0..0,
            Some(b) => b..b + 1,
        };
        (0..sides).flat_map(move |a| opponents(a).map(move |b| [a, b]))
    }

    /// Whether all the sides have the same cards and are played in the same way.
    pub fn are_sides_alike(&self) -> bool {
        self.sides.iter().all(|side| side.is_like(&self.sides[0]))
    }

    /// The number of places in turn order that can be compared. A cooperative game has none.
    pub fn judged_seats(&self) -> usize {
        self.table.unwrap_or(TableShape::DUEL).judged_seats()
    }

    /// The number of sides that are ranked, which is all but the `against` side.
    pub fn ranked_count(&self) -> usize {
        self.sides.len() - usize::from(self.against.is_some())
    }

    /// Finds a side's index by name. An exact match comes before a loose one.
    pub fn side_named(&self, name: &str) -> Option<usize> {
        let exact = self.sides.iter().position(|side| side.name == name);
        exact.or_else(|| self.sides.iter().position(|side| text::same_name(&side.name, name)))
    }

    fn is_valid(&self, spec: &RunSpec) -> bool {
        let is_ranked = |side: usize| side < self.sides.len() && Some(side) != self.against;
        let most_sides = if self.against.is_some() { limits::SIDES } else { limits::ROUND_ROBIN_SIDES };
        let fewest_sides = if self.table.is_some() && self.against.is_none() { 1 } else { 2 };
        let is_a_score = |score: &f64| (0.0..=1.0).contains(score);
        (fewest_sides..=most_sides as usize).contains(&self.sides.len())
            && self.table.is_some() == spec.is_at_a_table()
            && self.table.is_none_or(|table| (1..=MAX_SEATS).contains(&table.players))
            && self.values.len() == spec.axes.len()
            && self.against.is_none_or(|side| side < self.sides.len())
            && self.sides.iter().all(|side| side.strategy < spec.strategies.len())
            && spec.ask.as_ref().is_none_or(|ask| self.side_named(ask).is_some_and(is_ranked))
            && match &self.par {
                Par::Score(score) => is_a_score(score),
                Par::EqualShare(players) => *players > 0,
                Par::BySide(scores) => scores.len() == self.sides.len() && scores.iter().all(is_a_score),
                Par::Sides(baseline_sides) => {
                    !baseline_sides.is_empty()
                        && baseline_sides.is_sorted_by(|a, b| a < b)
                        && baseline_sides.iter().all(|&side| is_ranked(side))
                }
            }
    }
}

impl RunSpec {
    /// Every matchup, in the order in which matchups are numbered.
    pub fn matchups(&self) -> impl Iterator<Item = Matchup> {
        self.points
            .iter()
            .enumerate()
            .flat_map(|(index, point)| point.pairs().map(move |sides| Matchup { point: index, sides }))
    }

    /// The name of the side that `ask` refers to, as the side spells it.
    pub fn asked_side(&self) -> Option<&str> {
        let point = &self.points[0];
        Some(&point.sides[point.side_named(self.ask.as_ref()?)?].name)
    }

    pub fn has_learned_players(&self) -> bool {
        self.strategies.iter().any(|strategy| strategy.practice.is_some())
    }

    /// Whether only learned players play, so that their verdicts need no priority list to confirm them.
    pub fn has_only_learned_players(&self) -> bool {
        // A user's own priority list has `practice` too, if it falls back to the expert.
        self.strategies_in_play().iter().all(|strategy| strategy.practice.is_some() && !strategy.is_own)
    }

    /// Whether an expert that plays at this sweep point was tested, and has not learned the game.
    pub fn lacks_skill_at(&self, point: usize) -> bool {
        self.trainings.iter().any(|training| training.has_failed() && training.points.contains(&point))
    }

    /// The sweep points whose expert has not learned the game.
    pub fn points_lacking_skill(&self) -> Vec<usize> {
        (0..self.points.len()).filter(|&point| self.lacks_skill_at(point)).collect()
    }

    /// Whether any expert was tested, and has not learned the game.
    pub fn lacks_skill(&self) -> bool {
        self.trainings.iter().any(TrainingRecord::has_failed)
    }

    /// How the games of one sweep point are judged. They get no verdict if their expert has not learned the game.
    pub fn judging_at(&self, point: usize) -> VerdictThresholds {
        VerdictThresholds { is_withheld: self.lacks_skill_at(point), ..self.judging }
    }

    pub fn sides(&self, matchup: Matchup) -> [&SideSpec; 2] {
        matchup.sides.map(|side| &self.points[matchup.point].sides[side])
    }

    /// The names of sides a and b. At a table, b may be the field or the game itself.
    pub fn names(&self, matchup: Matchup) -> [&str; 2] {
        let [a, b] = self.sides(matchup).map(|side| side.name.as_str());
        match matchup.sides[0] == matchup.sides[1] {
            true if self.is_cooperative() => [a, THE_GAME],
            true => [a, FIELD],
            false => [a, b],
        }
    }

    /// Whether the sides meet a field or play a cooperative game, in place of duels.
    pub fn is_at_a_table(&self) -> bool {
        self.points[0].table.is_some()
    }

    pub fn is_cooperative(&self) -> bool {
        self.points[0].table.is_some_and(|table| table.is_cooperative)
    }

    /// Whether a side's verdict can say anything. A side that only meets itself always has an equal share.
    pub fn has_sides_to_judge(&self) -> bool {
        self.is_cooperative() || self.points.iter().any(|point| point.sides.len() > 1)
    }

    /// The sides of each matchup that have counts of their own.
    pub fn counted_sides(&self) -> &'static [MatchupSide] {
        if self.is_at_a_table() { &[MatchupSide::A] } else { &MatchupSide::BOTH }
    }

    /// Whether the side with this index may play in the matchup, if only as part of the field.
    pub fn plays_in(&self, matchup: Matchup, side: usize) -> bool {
        matchup.sides.contains(&side) || matchup.sides[0] == matchup.sides[1] && !self.is_cooperative()
    }

    pub fn strategies_of(&self, matchup: Matchup) -> [&StrategySpec; 2] {
        self.sides(matchup).map(|side| &self.strategies[side.strategy])
    }

    /// The sides of every sweep point.
    pub fn all_sides(&self) -> impl Iterator<Item = &SideSpec> {
        self.points.iter().flat_map(|point| &point.sides)
    }

    /// The strategies that some side plays.
    pub fn strategies_in_play(&self) -> IndexSet<&StrategySpec> {
        self.all_sides().map(|side| &self.strategies[side.strategy]).collect()
    }

    /// Describes a sweep point, as in `strategy = greedy, rules.opening = far`. Without a sweep this is
    /// empty.
    pub fn describe_point(&self, point: usize) -> String {
        describe_values(&self.axes, &self.points[point].values)
    }

    /// Whether every index and setting is in range, which those of a damaged `run.json` may not be.
    pub fn is_valid(&self) -> bool {
        (1..=limits::GAMES).contains(&self.games)
            && [self.judging.margin, self.judging.decided].iter().all(|share| (0.0..=1.0).contains(share))
            && !self.points.is_empty()
            && self
                .trainings
                .iter()
                .flat_map(|training| &training.points)
                .all(|&point| point < self.points.len())
            && self.points.iter().all(|point| point.is_valid(self))
            && self.matchups().nth(limits::MATCHUPS as usize).is_none()
    }
}

/// Writes `axis = value` for each swept key, joined by commas.
pub fn describe_values(axes: &[String], values: &[String]) -> String {
    axes.iter().zip(values).map(|(axis, value)| format!("{axis} = {value}")).collect::<Vec<_>>().join(", ")
}
