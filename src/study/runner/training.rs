//! Trains the learned strategies of a study before their first game, and stores the trained models in the result
//! folder so that a later run needn't train them again.
//!
//! A learner, such as the `expert` of one matchup, is an ensemble of several members. Each member is trained as one
//! task on the runner's threads.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::Runner;
use super::clock::{Bound, Clock};
use super::tasks::Tasks;
use crate::engine::MatchupWork;
use crate::scenario::ReadyMatchup;
use crate::stats::{ENSEMBLE_SIZE, ensemble_member_of};
use crate::strategy::learned::Trainable;
use crate::study::folder::stored_players::{Players, StoredPlayers};
use crate::study::{Monitor, Stop};

/// A dry run times this many training games, to estimate the rest.
const TIMED_TRAINING_GAMES: u64 = 200;

/// The time of a learned strategy's ordinary game, as a rough fraction of the time of a training game.
const GAME_TIME_RATIO: f64 = 0.7;

/// The games that will be played after training, so that the time left can include them.
#[derive(Clone, Copy)]
struct GamesAfter {
    games: u64,
    bound: Bound,
}

impl GamesAfter {
    const UNKNOWN: Self = Self { games: 0, bound: Bound::AtLeast };
}

/// A learner, and the index of one member of its ensemble.
type Member = (Arc<dyn Trainable>, usize);

/// The trained models that a job has in memory, and the folder where more may be stored.
#[derive(Default)]
pub struct PlayerStore {
    /// The models that this job has used, by their stored names.
    used: Players,
    stored: Option<StoredPlayers>,
    /// Whether newly trained models are written to the folder.
    saves: bool,
}

/// The name under which a member's model is stored. `None` means that it can't be stored.
fn stored_name((learner, player): &Member) -> Option<String> {
    learner.stored_name(*player)
}

/// The members that have no model yet, in two waves. The second wave trains against models of the first.
fn untrained<'a>(
    matchups: impl Iterator<Item = &'a ReadyMatchup>,
    players: Range<usize>,
) -> [Vec<Member>; 2] {
    let mut learners: Vec<Arc<dyn Trainable>> = Vec::new();
    for learner in matchups.flat_map(|ready| ready.learners()) {
        if !learners.iter().any(|known| Arc::ptr_eq(known, &learner)) {
            learners.push(learner);
        }
    }
    let members = learners.iter().flat_map(|learner| players.clone().map(|player| (learner.clone(), player)));
    let untrained = members.filter(|(learner, player)| learner.model_slot(*player).get().is_none());
    <(Vec<_>, Vec<_>)>::into(untrained.partition(|(learner, _)| !learner.has_a_learned_opponent()))
}

impl Runner<'_> {
    /// Uses the models stored in a folder, and stores newly trained ones there. The folder must be claimed.
    pub(in crate::study) fn keep_players_in(&mut self, folder: &Path) {
        self.use_players_from(folder);
        self.players.saves = true;
    }

    /// Uses the models stored in a folder, and writes nothing there.
    pub fn use_players_from(&mut self, folder: &Path) {
        self.players =
            PlayerStore { stored: Some(StoredPlayers(folder.to_owned())), ..PlayerStore::default() };
    }

    /// Stores this job's models as belonging to the folder's run, so that nothing evicts them. `is_in_place` is false
    /// while the run's results wait for an open file to be closed; the earlier run's models are then kept too.
    pub(in crate::study) fn keep_players_with_the_run(&self, is_in_place: bool) {
        let keep = if is_in_place { StoredPlayers::set_run_players } else { StoredPlayers::add_run_players };
        self.players.save(self.monitor, |stored| keep(stored, &self.players.used));
    }

    /// Trains every member that these matchups need and that has no model yet. Every way of playing calls this first.
    pub(in crate::study) fn train<'m>(
        &mut self,
        matchups: impl Iterator<Item = &'m ReadyMatchup>,
    ) -> Result<(), Stop> {
        self.train_members(matchups, 0..ENSEMBLE_SIZE, GamesAfter::UNKNOWN)
    }

    /// Trains like [`Self::train`], with an estimate of the time left that includes the `games` to be played next.
    pub(in crate::study) fn train_before(
        &mut self,
        work: &[MatchupWork],
        games: u64,
        bound: Bound,
    ) -> Result<(), Stop> {
        // Games without a learned player go at another pace.
        let are_alike = work.iter().all(|it| !it.ready.learners().is_empty());
        let after = if are_alike { GamesAfter { games, bound } } else { GamesAfter::UNKNOWN };
        self.train_members(work.iter().map(|it| &it.ready), 0..ENSEMBLE_SIZE, after)
    }

    /// Loads the stored models that `work` needs, and returns whether any member has yet to be trained.
    pub(in crate::study) fn must_train_for(&mut self, work: &[MatchupWork]) -> bool {
        let mut members = untrained(work.iter().map(|it| &it.ready), 0..ENSEMBLE_SIZE).concat();
        if !members.is_empty() {
            self.players.load(&mut members);
        }
        !members.is_empty()
    }

    /// Trains only the members that play one numbered game.
    pub(in crate::study) fn train_for(&mut self, ready: &ReadyMatchup, game: u64) -> Result<(), Stop> {
        self.monitor.stop_if_cancelled()?;
        let player = ensemble_member_of(game);
        self.train_members([ready].into_iter(), player..player + 1, GamesAfter::UNKNOWN)
    }

    fn train_members<'m>(
        &mut self,
        matchups: impl Iterator<Item = &'m ReadyMatchup>,
        players: Range<usize>,
        after: GamesAfter,
    ) -> Result<(), Stop> {
        self.load_or_train(untrained(matchups, players), after)
    }

    /// Loads each member's model from memory or from the folder, and trains those that have none.
    fn load_or_train(&mut self, mut waves: [Vec<Member>; 2], after: GamesAfter) -> Result<(), Stop> {
        for members in waves.iter_mut().filter(|members| !members.is_empty()) {
            self.players.load(members);
        }
        let games_of =
            |members: &Vec<Member>| members.iter().map(|(learner, _)| learner.games()).sum::<u64>();
        let planned: u64 = waves.iter().map(games_of).sum();
        if planned == 0 {
            return Ok(());
        }
        let mut clock = Clock::for_job(
            planned + (after.games as f64 * GAME_TIME_RATIO) as u64,
            after.bound,
            self.clock.forecast,
        );
        for members in &waves {
            let first_error = OnceLock::new();
            let tasks = Tasks { stage: "training", count: members.len(), games: games_of(members) };
            tasks.run(&self.engine, self.monitor, &mut clock, |member, carry_on| {
                let (learner, player) = &members[member];
                let model =
                    learner.train(*player, learner.games(), &|| carry_on() && first_error.get().is_none());
                let model = model.map_err(|error| first_error.set(error)).ok()??;
                learner.model_slot(*player).set(model).ok()
            });
            first_error.into_inner().map_or(Ok(()), Err)?;
        }
        let new =
            waves.iter().flatten().filter_map(|it| stored_name(it).zip(it.0.model_slot(it.1).get().cloned()));
        let new: Players = new.collect();
        if !new.is_empty() {
            self.players.save(self.monitor, |stored| stored.add_spare(&new));
        }
        self.players.used.extend(new);
        self.monitor.stop_if_cancelled()
    }

    /// Estimates the seconds of training that `work` still needs. This leaves barely trained models in the
    /// learners, so they must be those of a dry run or of a spare copy of the scenario.
    pub(in crate::study) fn estimate_training(&self, work: &[MatchupWork]) -> Result<f64, Stop> {
        let members = untrained(work.iter().map(|it| &it.ready), 0..ENSEMBLE_SIZE).concat();
        let mut seconds = 0.0;
        for (learner, _) in members.iter().filter(|(_, player)| *player == 0) {
            let (started, played) = (Instant::now(), AtomicU64::new(0));
            // Against `search`, even a few games would take long.
            let carry_on = || played.fetch_add(1, Relaxed) == 0 || started.elapsed().as_secs() < 1;
            let model = learner.train(0, learner.games().min(TIMED_TRAINING_GAMES), &carry_on)?;
            seconds += started.elapsed().as_secs_f64() / played.into_inner() as f64 * learner.games() as f64;
            // If the rehearsal ran out of time, an untrained player stands in.
            let placeholder = match model {
                Some(model) => model,
                None => learner.train(0, 0, &|| true)?.expect("nothing stops this training"),
            };
            for player in 0..ENSEMBLE_SIZE {
                _ = learner.model_slot(player).set(placeholder.clone());
            }
        }
        Ok(seconds * ENSEMBLE_SIZE as f64 / self.threads().min(members.len()).max(1) as f64)
    }
}

impl PlayerStore {
    /// Gives each member its model from memory or from the folder, and leaves in the list those that have none.
    fn load(&mut self, members: &mut Vec<Member>) {
        let mut stored = self.stored.as_ref().map(StoredPlayers::reader);
        let mut load = |member: &Member| {
            let name = stored_name(member)?;
            if !self.used.contains_key(&name) {
                self.used.insert(name.clone(), stored.as_mut()?(&*member.0, &name)?);
            }
            member.0.model_slot(member.1).get_or_init(|| self.used[&name].clone());
            Some(())
        };
        members.retain(|member| load(member).is_none());
    }

    fn save(&self, monitor: &dyn Monitor, write: impl FnOnce(&StoredPlayers) -> io::Result<()>) {
        if let Some(Err(cause)) = self.stored.as_ref().filter(|_| self.saves).map(write) {
            monitor
                .warn(&format!("the learned players can't be kept ({cause}), so they may be trained again"));
        }
    }
}
