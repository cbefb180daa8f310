//! Trains the learned strategies of a study before their first game, and stores the trained models in the result
//! folder so that a later run needn't train them again.
//!
//! A learner, such as the `expert` of one matchup, is an ensemble of several members. Each member is trained as one
//! task on the runner's threads.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::Runner;
use super::clock::{Bound, Clock};
use super::tasks::{TaskNews, Tasks};
use crate::engine::MatchupWork;
use crate::scenario::ReadyMatchup;
use crate::stats::{ENSEMBLE_SIZE, ensemble_member_of};
use crate::strategy::learned::{AnyModel, Gain, Trainable, TrainingLength, TrainingWatcher};
use crate::study::folder::stored_players::{Entry, Parse, Players, StoredPlayers};
use crate::study::{Monitor, Stop};

/// Training has costs that don't grow with its games. So it is timed on this many games at first, and then on four
/// times as many, until they take [`TIMED_SECONDS`] for all the learners together.
const FIRST_TIMED_GAMES: u64 = 12;
const TIMED_SECONDS: f64 = 0.25;
/// After a rehearsal that takes this long, a larger one would keep the user waiting.
const LONG_REHEARSAL_SECONDS: f64 = 0.5;

/// The members of an ensemble that a judging exploiter starts from. Each is a task of its own.
const EXPLOITERS: usize = 2;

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
            |members: &Vec<Member>| members.iter().map(|(learner, _)| learner.length().games()).sum::<u64>();
        let planned: u64 = waves.iter().map(games_of).sum();
        if planned == 0 {
            return Ok(());
        }
        let may_stop_early = waves.iter().flatten().any(|(learner, _)| learner.length().is_a_cap());
        let bound = if may_stop_early { Bound::AtMost } else { after.bound };
        let mut clock = Clock::for_job(
            planned + (after.games as f64 * GAME_TIME_RATIO) as u64,
            bound,
            self.clock.forecast,
        );
        for members in &waves {
            let (first_error, news) = (OnceLock::new(), &TaskNews::default());
            let tasks = Tasks { stage: "training", count: members.len(), games: games_of(members), news };
            tasks.run(&self.engine, self.monitor, &mut clock, |member, carry_on| {
                let (learner, player) = &members[member];
                let games_left = Cell::new(learner.length().games());
                let keep_going = &|| {
                    games_left.set(games_left.get().saturating_sub(1));
                    carry_on() && first_error.get().is_none()
                };
                let note_gain = &|gain| {
                    *news.latest_gain.lock().expect("nothing panics while it holds the lock") = Some(gain)
                };
                let model =
                    learner.train(*player, learner.length(), TrainingWatcher { keep_going, note_gain });
                news.games_saved.fetch_add(games_left.get(), Relaxed);
                let model = model.map_err(|error| first_error.set(error)).ok()??;
                learner.model_slot(*player).set(model).ok()
            });
            first_error.into_inner().map_or(Ok(()), Err)?;
        }
        let entry = |(learner, player): &Member| learner.model_slot(*player).get().cloned().map(Entry::Model);
        let new = waves.iter().flatten().filter_map(|member| stored_name(member).zip(entry(member)));
        self.players.add(self.monitor, new.collect());
        self.monitor.stop_if_cancelled()
    }

    /// What a briefly trained exploiter gains on each of these trained learners, or `None` where the learning method has
    /// no such test. A gain is stored with the players, and so is measured only once.
    pub(in crate::study) fn exploiter_gains(
        &mut self,
        learners: &[&dyn Trainable],
    ) -> Result<Vec<Option<Gain>>, Stop> {
        let name = |learner: usize| learners[learner].stored_name(0).map(|name| name + "-exploited");
        let mut gains: Vec<_> =
            (0..learners.len()).map(|learner| self.players.gain(&name(learner)?)).collect();
        let untested: Vec<usize> = (0..learners.len()).filter(|&learner| gains[learner].is_none()).collect();
        if untested.is_empty() {
            return Ok(gains);
        }
        let games_of = |learner: &dyn Trainable| -> u64 {
            learner.reports().iter().take(EXPLOITERS).map(|report| learner.exploiter_games(report.work)).sum()
        };
        let games = untested.iter().map(|&learner| games_of(learners[learner])).sum();
        self.begin_job(games, Bound::About);
        let measured =
            self.run_tasks("testing expert", EXPLOITERS * untested.len(), games, |task, carry_on| {
                Some(learners[untested[task / EXPLOITERS]].exploit(task % EXPLOITERS, carry_on))
            })?;
        // A cancelled exploiter has measured nothing.
        self.monitor.stop_if_cancelled()?;
        for (task, gain) in measured.into_iter().enumerate() {
            if let Some(gain) = gain? {
                gains[untested[task / EXPLOITERS]].get_or_insert_default().merge(gain);
            }
        }
        let new = untested
            .iter()
            .filter_map(|&learner| name(learner).zip(gains[learner].map(Entry::ExploiterGain)));
        self.players.add(self.monitor, new.collect());
        Ok(gains)
    }

    /// Estimates the seconds of the training that `work` still needs, with its tests. This leaves barely trained models
    /// in the learners, so they must be those of a dry run or of a spare copy of the scenario.
    pub(in crate::study) fn estimate_training(&self, work: &[MatchupWork]) -> Result<f64, Stop> {
        let members = untrained(work.iter().map(|it| &it.ready), 0..ENSEMBLE_SIZE).concat();
        let learners: Vec<_> = members.iter().filter(|(_, player)| *player == 0).map(|it| &*it.0).collect();
        let mut total = 0.0;
        for &learner in &learners {
            let (seconds, placeholder) = rehearse(learner, TIMED_SECONDS / learners.len() as f64)?;
            let threads = |tasks: usize| self.threads().min(tasks * learners.len()) as f64;
            total += seconds.of_a_member * ENSEMBLE_SIZE as f64 / threads(ENSEMBLE_SIZE)
                + seconds.of_an_exploiter * EXPLOITERS as f64 / threads(EXPLOITERS);
            for player in 0..ENSEMBLE_SIZE {
                _ = learner.model_slot(player).set(placeholder.clone());
            }
        }
        Ok(total)
    }
}

/// The estimated seconds of one member's whole training, and of one judging exploiter's.
struct TrainingSeconds {
    of_a_member: f64,
    of_an_exploiter: f64,
}

/// Times a short training, for about `seconds_wanted`. Returns the estimate, and the barely trained model.
fn rehearse(learner: &dyn Trainable, seconds_wanted: f64) -> Result<(TrainingSeconds, AnyModel), Stop> {
    let length = learner.length();
    let untrained = learner.train(0, TrainingLength::Exactly(0), TrainingWatcher::new(&|| true))?;
    let untrained = untrained.expect("nothing stops this training");
    let time_one_game = || -> Result<f64, Stop> {
        let started = Instant::now();
        learner.train(0, TrainingLength::Exactly(1), TrainingWatcher::new(&|| true))?;
        Ok(started.elapsed().as_secs_f64())
    };
    // A script's first game on a thread is far slower than the rest. The quicker of two trainings of one game is
    // what any training costs to start.
    let start_up = time_one_game()?.min(time_one_game()?);
    let enough_seconds = (4.0 * start_up).max(seconds_wanted / 2.0).min(LONG_REHEARSAL_SECONDS);
    let most_seconds = 4.0 * LONG_REHEARSAL_SECONDS;
    let mut games = length.games().min(FIRST_TIMED_GAMES);
    loop {
        let (started, played) = (Instant::now(), Cell::new(0));
        // Against `search`, even a few games would take long.
        let carry_on =
            || played.replace(played.get() + 1) == 0 || started.elapsed().as_secs_f64() < most_seconds;
        let model = learner.train(0, TrainingLength::Exactly(games), TrainingWatcher::new(&carry_on))?;
        let seconds = started.elapsed().as_secs_f64();
        if seconds < enough_seconds && games < length.games() {
            games = length.games().min(4 * games);
            continue;
        }
        // The floor keeps a start that was slow by chance from cancelling the whole time.
        let seconds = (seconds - start_up).max(seconds / 4.0);
        // If the rehearsal ran out of time, the untrained player stands in.
        let work = model.as_ref().and_then(AnyModel::report).map_or(played.get(), |report| report.work.max(1))
            as f64;
        let whole_work = length.likely_work(work / played.get() as f64);
        let [of_a_member, of_an_exploiter] =
            [whole_work, learner.exploiter_games(whole_work as u64) as f64].map(|it| it * seconds / work);
        return Ok((TrainingSeconds { of_a_member, of_an_exploiter }, model.unwrap_or(untrained)));
    }
}

impl PlayerStore {
    /// Gives each member its model from memory or from the folder, and leaves in the list those that have none.
    fn load(&mut self, members: &mut Vec<Member>) {
        let mut find = self.finder();
        members.retain(|member @ (learner, player)| {
            let found = stored_name(member)
                .and_then(|name| find(&name, &|bytes| learner.load(bytes).map(Entry::Model)));
            let Some(Entry::Model(model)) = found else { return true };
            learner.model_slot(*player).get_or_init(|| model);
            false
        });
    }

    /// An exploiter's gain, from memory or from the folder.
    fn gain(&mut self, name: &str) -> Option<Gain> {
        match self.finder()(name, &|bytes| Gain::from_bytes(bytes).map(Entry::ExploiterGain))? {
            Entry::ExploiterGain(gain) => Some(gain),
            Entry::Model(_) => None,
        }
    }

    /// Returns a function that finds an entry in memory or in the folder, and counts it as used.
    fn finder(&mut self) -> impl FnMut(&str, Parse) -> Option<Entry> {
        let mut stored = self.stored.as_ref().map(StoredPlayers::reader);
        move |name, parse| {
            if !self.used.contains_key(name) {
                self.used.insert(name.to_owned(), stored.as_mut()?(name, parse)?);
            }
            Some(self.used[name].clone())
        }
    }

    /// Keeps new entries in memory, and in the folder as spares.
    fn add(&mut self, monitor: &dyn Monitor, new: Players) {
        if !new.is_empty() {
            self.save(monitor, |stored| stored.add_spare(&new));
        }
        self.used.extend(new);
    }

    fn save(&self, monitor: &dyn Monitor, write: impl FnOnce(&StoredPlayers) -> io::Result<()>) {
        if let Some(Err(cause)) = self.stored.as_ref().filter(|_| self.saves).map(write) {
            monitor
                .warn(&format!("the learned players can't be kept ({cause}), so they may be trained again"));
        }
    }
}
