//! The options that say whether `feel` and `cross-check` bring in `expert` beside the scenario's own
//! strategies, and how long it trains.

use std::collections::HashSet;

use crate::scenario::ReadyMatchup;
use crate::wording::counted;

/// The expert is left out if it needs more training plans than this, unless the user has set `--practice`.
const MAX_TRAINING_PLANS: usize = 2;

/// What `--no-expert` and `--practice` ask for.
#[derive(Clone, Copy)]
pub struct ExpertOptions {
    pub is_wanted: bool,
    /// The training games for each learned player, or `None` for the default.
    pub training_games: Option<u64>,
}

impl ExpertOptions {
    /// The command-line flags that reproduce these options.
    pub fn flags(self) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(games) = self.training_games {
            flags.extend(["--practice".to_owned(), games.to_string()]);
        }
        if !self.is_wanted {
            flags.push("--no-expert".to_owned());
        }
        flags
    }

    /// The warning that a summary must carry if the user set the number of training games.
    pub fn caveat(self) -> Option<String> {
        let games = counted(self.training_games?, "game");
        Some(format!("`expert` trained for {games}. With too little training, it plays badly."))
    }

    /// Why the experts of these matchups are left out, if they are.
    pub fn reason_to_skip<'a>(self, matchups: impl Iterator<Item = &'a ReadyMatchup>) -> Option<String> {
        let learners = matchups.flat_map(|ready| ready.lineup.learners(ready.sides));
        let plans = learners.map(|learner| learner.key()).collect::<HashSet<_>>().len();
        (self.training_games.is_none() && plans > MAX_TRAINING_PLANS).then(|| {
            format!(
                "it would have to train {plans} times. To include it, sweep fewer settings or give a number of training games"
            )
        })
    }
}
