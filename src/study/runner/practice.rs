//! Has learned players practise before their first game, and keeps them so that they needn't again.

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
use crate::stats::{PLAYERS, player_of};
use crate::strategy::learned::Practice;
use crate::study::folder::stored_players::{Players, StoredPlayers};
use crate::study::{Monitor, Stop};

/// A dry run times so many games of practice.
const REHEARSAL: u64 = 200;

/// About what a learned player's game takes beside one of practice.
const A_GAMES_SHARE: f64 = 0.7;

/// What the players go on to play, for the time left.
#[derive(Clone, Copy)]
struct GamesAfter {
    games: u64,
    bound: Bound,
}

impl GamesAfter {
    const UNKNOWN: Self = Self { games: 0, bound: Bound::AtLeast };
}

/// One player of one learner.
type LearnedPlayer = (Arc<dyn Practice>, usize);

#[derive(Default)]
pub struct PlayerStore {
    /// Those that this job has used.
    used: Players,
    stored: Option<StoredPlayers>,
    saves: bool,
}

fn name((learner, player): &LearnedPlayer) -> Option<String> {
    learner.stored_name(*player)
}

/// The players that have yet to practise: first those that others practise against.
fn unready<'a>(
    matchups: impl Iterator<Item = &'a ReadyMatchup>,
    players: Range<usize>,
) -> [Vec<LearnedPlayer>; 2] {
    let mut learners: Vec<Arc<dyn Practice>> = Vec::new();
    for learner in matchups.flat_map(|ready| ready.learners()) {
        if !learners.iter().any(|known| Arc::ptr_eq(known, &learner)) {
            learners.push(learner);
        }
    }
    let pupils = learners.iter().flat_map(|learner| players.clone().map(|player| (learner.clone(), player)));
    let unready = pupils.filter(|(learner, player)| learner.slot(*player).get().is_none());
    <(Vec<_>, Vec<_>)>::into(unready.partition(|(learner, _)| !learner.has_a_learned_opponent()))
}

impl Runner<'_> {
    /// Takes up the learned players that are kept in a folder, and keeps there those that practise from now on.
    /// The folder must be claimed.
    pub(in crate::study) fn keep_players_in(&mut self, folder: &Path) {
        self.use_players_from(folder);
        self.players.saves = true;
    }

    /// [`Self::keep_players_in`], with nothing written.
    pub fn use_players_from(&mut self, folder: &Path) {
        self.players =
            PlayerStore { stored: Some(StoredPlayers(folder.to_owned())), ..PlayerStore::default() };
    }

    /// Stores this job's players as those of the folder's run, which nothing else evicts. Its results are in place, or
    /// else waiting to be.
    pub(in crate::study) fn keep_players_with_the_run(&self, is_in_place: bool) {
        let keep = if is_in_place {
            StoredPlayers::set_those_of_the_run
        } else {
            StoredPlayers::add_to_those_of_the_run
        };
        self.players.save(self.monitor, |stored| keep(stored, &self.players.used));
    }

    /// Has every learned player of these matchups practise, unless it has. Each way of playing does this first.
    pub(in crate::study) fn practise<'m>(
        &mut self,
        matchups: impl Iterator<Item = &'m ReadyMatchup>,
    ) -> Result<(), Stop> {
        self.make_ready(matchups, 0..PLAYERS, GamesAfter::UNKNOWN)
    }

    /// [`Self::practise`], where the time left can cover the games that follow.
    pub(in crate::study) fn practise_before(
        &mut self,
        work: &[MatchupWork],
        games: u64,
        bound: Bound,
    ) -> Result<(), Stop> {
        // Games without a learned player go at another pace.
        let are_alike = work.iter().all(|it| !it.ready.learners().is_empty());
        let after = if are_alike { GamesAfter { games, bound } } else { GamesAfter::UNKNOWN };
        self.make_ready(work.iter().map(|it| &it.ready), 0..PLAYERS, after)
    }

    /// [`Self::practise`], for only the players of one game.
    pub(in crate::study) fn practise_for(&mut self, ready: &ReadyMatchup, game: u64) -> Result<(), Stop> {
        self.monitor.stop_if_cancelled()?;
        let player = player_of(game);
        self.make_ready([ready].into_iter(), player..player + 1, GamesAfter::UNKNOWN)
    }

    fn make_ready<'m>(
        &mut self,
        matchups: impl Iterator<Item = &'m ReadyMatchup>,
        players: Range<usize>,
        after: GamesAfter,
    ) -> Result<(), Stop> {
        self.recall_or_practise(unready(matchups, players), after)
    }

    fn recall_or_practise(
        &mut self,
        mut waves: [Vec<LearnedPlayer>; 2],
        after: GamesAfter,
    ) -> Result<(), Stop> {
        waves.iter_mut().filter(|pupils| !pupils.is_empty()).for_each(|pupils| self.players.recall(pupils));
        let games_of =
            |pupils: &Vec<LearnedPlayer>| pupils.iter().map(|(learner, _)| learner.games()).sum::<u64>();
        let planned: u64 = waves.iter().map(games_of).sum();
        if planned == 0 {
            return Ok(());
        }
        let mut clock =
            Clock::for_job(planned + (after.games as f64 * A_GAMES_SHARE) as u64, after.bound, None);
        for pupils in &waves {
            let mistake = OnceLock::new();
            let tasks = Tasks { stage: "practice", count: pupils.len(), games: games_of(pupils) };
            tasks.share_out(&self.engine, self.monitor, &mut clock, |pupil, carry_on| {
                let (learner, player) = &pupils[pupil];
                let model =
                    learner.practise(*player, learner.games(), &|| carry_on() && mistake.get().is_none());
                let model = model.map_err(|error| mistake.set(error)).ok()??;
                learner.slot(*player).set(model).ok()
            });
            mistake.into_inner().map_or(Ok(()), Err)?;
        }
        let new = waves.iter().flatten().filter_map(|it| name(it).zip(it.0.slot(it.1).get().cloned()));
        let new: Players = new.collect();
        if !new.is_empty() {
            self.players.save(self.monitor, |stored| stored.add_spare(&new));
        }
        self.players.used.extend(new);
        self.monitor.stop_if_cancelled()
    }

    /// The seconds of practice that are still to come. Only for a dry run: players with a little of it stand in, and are
    /// spoilt for real games.
    pub(in crate::study) fn time_practice(&self, work: &[MatchupWork]) -> Result<f64, Stop> {
        let pupils = unready(work.iter().map(|it| &it.ready), 0..PLAYERS).concat();
        let mut seconds = 0.0;
        for (learner, _) in pupils.iter().filter(|(_, player)| *player == 0) {
            let (started, played) = (Instant::now(), AtomicU64::new(0));
            // Against `search`, even a few games would take long.
            let carry_on = || played.fetch_add(1, Relaxed) == 0 || started.elapsed().as_secs() < 1;
            let model = learner.practise(0, learner.games().min(REHEARSAL), &carry_on)?;
            seconds += started.elapsed().as_secs_f64() / played.into_inner() as f64 * learner.games() as f64;
            // If the rehearsal ran out of time, an untrained player stands in.
            let stand_in = match model {
                Some(model) => model,
                None => learner.practise(0, 0, &|| true)?.expect("nothing stops this training"),
            };
            (0..PLAYERS).for_each(|player| _ = learner.slot(player).set(stand_in.clone()));
        }
        Ok(seconds * PLAYERS as f64 / self.threads().min(pupils.len()).max(1) as f64)
    }
}

impl PlayerStore {
    /// Leaves the pupils that have no player in memory or in the folder.
    fn recall(&mut self, pupils: &mut Vec<LearnedPlayer>) {
        let mut stored = self.stored.as_ref().map(StoredPlayers::reader);
        let mut recall = |pupil: &LearnedPlayer| {
            let name = name(pupil)?;
            if !self.used.contains_key(&name) {
                self.used.insert(name.clone(), stored.as_mut()?(&*pupil.0, &name)?);
            }
            pupil.0.slot(pupil.1).get_or_init(|| self.used[&name].clone());
            Some(())
        };
        pupils.retain(|pupil| recall(pupil).is_none());
    }

    fn save(&self, monitor: &dyn Monitor, write: impl FnOnce(&StoredPlayers) -> io::Result<()>) {
        if let Some(Err(cause)) = self.stored.as_ref().filter(|_| self.saves).map(write) {
            monitor.warn(&format!("the learned players can't be kept ({cause}), so they may practise again"));
        }
    }
}
