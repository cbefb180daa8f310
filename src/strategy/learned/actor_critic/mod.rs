//! The learning method that trains an actor and a critic by self-play, and draws each move from the actor's
//! probabilities. It can bluff, and it works for any number of players.
//!
//! `learning` has the rule, `habits` gets it started, `arena` plays the games, `training` decides how many, and `policy`
//! plays with the result.

mod arena;
mod encoding;
mod habits;
mod learning;
mod network;
mod optimizer;
mod policy;
mod training;

use std::any::Any;

use super::{
    Gain, Model, Policy, Trainer, TrainingLength, TrainingOpponents, TrainingPlan, TrainingReport,
    TrainingWatcher,
};
use crate::error::Result;
use crate::game::{Game, mix};
use crate::strategy::SeatedPlayer;
use arena::{Arena, Opposition};
use learning::Student;
use network::Network;
use policy::SamplingPolicy;
use training::Training;

/// Trains actors and critics, for any game.
pub struct ActorCriticTrainer;

impl<G: Game> Trainer<G> for ActorCriticTrainer {
    fn method_name(&self) -> &'static str {
        "actor-critic"
    }

    fn settings_key(&self) -> u128 {
        0
    }

    fn train(
        &self,
        plan: &TrainingPlan<G>,
        member: usize,
        length: TrainingLength,
        watcher: TrainingWatcher,
    ) -> Result<Option<Box<dyn Model<G>>>> {
        let opposition = match &plan.opponents {
            TrainingOpponents::Pool(_) => Opposition::SelfPlay,
            TrainingOpponents::Fixed(seat, opponent, learner) => {
                let model = learner.as_ref().map(|learner| learner.model(member));
                Opposition::Fixed(*seat, Box::new(SeatedPlayer::new(opponent, model, None)))
            }
        };
        let seed = mix(mix(plan.seed) ^ member as u64);
        let training = Training::new(Arena::new(plan, opposition, seed), Student::new(Network::new(), seed));
        let trained = training.run(length, watcher)?;
        // Storing rounds the weights, and a model must play the same before and after.
        Ok(trained.and_then(|(network, report)| {
            let bytes = Model::<G>::to_bytes(&ActorCriticModel { network, report });
            self.load(&bytes)
        }))
    }

    fn exploit(
        &self,
        plan: &TrainingPlan<G>,
        ensemble: &[&dyn Model<G>],
        member: usize,
        keep_going: &dyn Fn() -> bool,
    ) -> Result<Option<Gain>> {
        let models = ensemble.iter().map(|&model| (model as &dyn Any).downcast_ref::<ActorCriticModel>());
        let Some(models) = models.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let opposition =
            Opposition::Ensemble(models.iter().map(|model| SamplingPolicy::new(&model.network)).collect());
        let (seed, ActorCriticModel { network, report }) = (mix(!plan.seed ^ member as u64), models[member]);
        let training = Training::new(Arena::new(plan, opposition, seed), Student::new(network.clone(), seed));
        training.exploit(report.work, keep_going)
    }

    fn exploiter_games(&self, work: u64) -> u64 {
        training::exploiter_games(work)
    }

    fn load(&self, bytes: &[u8]) -> Option<Box<dyn Model<G>>> {
        let (report, network) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
        let report = serde_json::from_slice(report).ok()?;
        Some(Box::new(ActorCriticModel { network: Network::read(&network[1..])?, report }))
    }
}

/// A trained actor and critic.
struct ActorCriticModel {
    network: Network,
    report: TrainingReport,
}

impl<G: Game> Model<G> for ActorCriticModel {
    fn policy(&self, _: bool) -> Box<dyn Policy<G> + '_> {
        Box::new(SamplingPolicy::new(&self.network))
    }

    /// The report as a line of JSON, and then the network.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(&self.report).expect("a report has only numbers");
        bytes.push(b'\n');
        self.network.write(&mut bytes);
        bytes
    }

    fn report(&self) -> Option<&TrainingReport> {
        Some(&self.report)
    }
}
