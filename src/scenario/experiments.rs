//! Prepares a set for rating by experiment, which `rate` does where players pick cards or draw them during the game.
//! This module lists the cards, reads the table `[rate]`, and chooses the default number of games.

use serde::{Deserialize, Serialize};

use super::{Matchup, ReadyMatchup, Scenario};
use crate::error::Result;
use crate::game::script::RANDOM;
use crate::game::set::{Pool, PoolCard};
use crate::input::{Fields, Node, Value, text};
use crate::playing::DealMode;
use crate::wording::suggestion;

/// The scenario's table of settings for `rate`.
pub const RATE: &str = "rate";
const STAPLES: &str = "staples";

/// The work that the default number of games may take with their experiments, in the units of `Game::work`.
const DEFAULT_WORK: u64 = 6_000_000_000;
/// The number of random games from which the work of a game is judged.
const SAMPLE_GAMES: u64 = 12;
const FEWEST_DEFAULT_GAMES: u64 = 2_000;
const MOST_DEFAULT_GAMES: u64 = 20_000;

/// The cards that a run rates by experiment. This is stored with the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExperimentSpec {
    /// Every card of the game, in the order of the tallies' experiments.
    pub cards: Vec<PoolCard>,
    /// The names of the decisions in which players take cards.
    pub picks: Vec<String>,
    /// The names of the cards that players are meant to need.
    pub staples: Vec<String>,
    /// The cards that are dealt before the game, if any are. They are rated by that deal.
    pub dealt: Option<Pool>,
}

impl ExperimentSpec {
    /// Returns `None` where no experiment is needed, as all cards are dealt before the game and none is picked, or where
    /// the game allows none. `pool` is what the first side is dealt from. The staples are left empty.
    pub(super) fn new(scenario: &Scenario, pool: &Pool) -> Option<Self> {
        let in_play = scenario.lineups[0].cards_in_play()?;
        let dealt = Some(pool.clone()).filter(|pool| !pool.cards.is_empty());
        (dealt.is_none() || !in_play.picks.is_empty()).then(|| Self {
            cards: in_play.cards,
            picks: in_play.picks,
            staples: Vec::new(),
            dealt,
        })
    }
}

impl Scenario {
    /// The names of the cards under `rate.staples`, as the cards spell them. A script may give a default.
    pub fn staples(&self) -> Result<Vec<String>> {
        let own = self.keys.table("a scenario")?.get(RATE);
        let Some(in_play) = self.lineups[0].cards_in_play() else {
            return own.map_or(Ok(Vec::new()), |table| {
                Err(table.at.error("only a script's game takes `rate`").help("remove it"))
            });
        };
        let mut staples: Option<&Node> = None;
        for table in [in_play.settings.as_ref(), own].into_iter().flatten() {
            staples = Fields::new(table, "[rate]", &[STAPLES])?.get(STAPLES).or(staples);
        }
        let names = || in_play.cards.iter().map(|card| card.name.as_str());
        let find = |item: &Node| {
            let name = item.name(STAPLES)?;
            let unknown = || {
                item.at
                    .error(format!("`rate.staples` names `{name}`, which is not a card"))
                    .help(suggestion(&name, names()))
            };
            names().find(|known| text::same_name(known, &name)).map(str::to_owned).ok_or_else(unknown)
        };
        staples.map_or(&[][..], Node::items).iter().map(find).collect()
    }

    /// The scenario's first matchup, with experiments on every card.
    pub fn matchup_with_experiments(&self) -> ReadyMatchup {
        let sides = self.spec.points[0].pairs().next().expect("a scenario has a matchup");
        ReadyMatchup {
            dealing: DealMode::Experiments(None),
            ..self.ready_matchup(Matchup { point: 0, sides })
        }
    }

    /// Sets `games` to what fits in a fixed amount of work, so that a long game with many cards plays fewer. The number
    /// depends only on the rules and the cards, and not on the seed, the strategy or the machine.
    pub(super) fn fit_the_games_to_the_experiments(&mut self) -> Result<()> {
        let sample = ReadyMatchup { seed: 0, ..self.matchup_with_experiments().played_by(RANDOM)? };
        // If the script has an error, the counted games will report it.
        let work = sample.lineup.work_of_experiments(&sample, 0..SAMPLE_GAMES).unwrap_or(u64::MAX);
        let games = DEFAULT_WORK / (work / SAMPLE_GAMES).max(1);
        self.spec.games = (games / 1_000 * 1_000).clamp(FEWEST_DEFAULT_GAMES, MOST_DEFAULT_GAMES);
        let mut keys = self.keys.table("a scenario")?.clone();
        keys.insert("games", self.keys.with_value(Value::Integer(self.spec.games as i64)));
        self.keys = self.keys.with_value(Value::Table(keys));
        Ok(())
    }
}
