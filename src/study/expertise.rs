//! Whether a study brings in `expert` beside the scenario's own strategies.

use std::collections::HashSet;

use crate::scenario::ReadyMatchup;
use crate::wording::counted;

/// Unless the user has said how long practice may be, more courses than this would take too long.
const MOST_COURSES: usize = 2;

#[derive(Clone, Copy)]
pub struct Expertise {
    pub is_wanted: bool,
    /// Games for each player, where the usual number is not meant.
    pub practice: Option<u64>,
}

impl Expertise {
    /// The flags that ask for it.
    pub fn flags(self) -> Vec<String> {
        let practice =
            self.practice.into_iter().flat_map(|games| ["--practice".to_owned(), games.to_string()]);
        practice.chain((!self.is_wanted).then(|| "--no-expert".to_owned())).collect()
    }

    /// What an answer must say of an expert whose practice was set.
    pub fn caveat(self) -> Option<String> {
        let games = counted(self.practice?, "game");
        Some(format!("The expert's players practised for {games} each; with too few it is no expert."))
    }

    /// Why the experts of these matchups are left out, if they are.
    pub fn objection<'a>(self, matchups: impl Iterator<Item = &'a ReadyMatchup>) -> Option<String> {
        let learners = matchups.flat_map(|ready| ready.lineup.learners(ready.sides));
        let courses = learners.map(|learner| learner.key()).collect::<HashSet<_>>().len();
        (self.practice.is_none() && courses > MOST_COURSES).then(|| {
            format!(
                "it would have to practise {courses} times over. Pin the sweep with --set, or give --practice"
            )
        })
    }
}
