//! What a run stores about its learned players: how they trained, and whether they learned the game. `study/skill.rs`
//! measures all this. The field names here are part of the format of `run.json`.

use serde::{Deserialize, Serialize};

use crate::game::script::RANDOM;
use crate::stats::Interval;
use crate::strategy::learned::CurvePoint;

/// A lead or a loss in win rate that is smaller than this says nothing about an expert's skill.
const NOTABLE_LEAD: f64 = 0.02;

/// The expert's win rate against one priority list, with draws counting half, and the bounds of its interval.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExpertSkill {
    pub against: String,
    pub score: f64,
    pub low: f64,
    pub high: f64,
    /// At a table, the win rate of a player who is as good as the list. In a duel that is ½.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
}

/// The training of one ensemble of learned players.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrainingRecord {
    /// The sweep points at which the ensemble plays.
    pub points: Vec<usize>,
    /// The mean number of games that its members trained on.
    pub games: u64,
    /// Whether most members stopped improving before the cap. `None` if the number of games was given.
    pub has_settled: Option<bool>,
    /// The mean of the members' learning curves.
    pub curve: Vec<CurvePoint>,
    /// `None` for the strategy `exploiter`, which only has to beat one opponent.
    pub test: Option<ExpertTest>,
}

/// The test of whether an expert has learned the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExpertTest {
    /// The win rate that one seat gains when a briefly trained exploiter takes it over.
    pub exploiter_gain: Interval,
    /// What shows that the expert has not learned the game, if anything does. It is stored, so that the verdicts of a
    /// run never change.
    pub flaw: Option<Flaw>,
}

/// A sign that an expert has not learned the game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    /// This priority list clearly beats it.
    LosesTo(String),
    Exploited,
    /// Its learning curve was still steep when a short training ended.
    StillImproving,
    /// After a short training, a team of experts does little better than a team that plays at random.
    LikeRandom,
    /// It wins no cooperative game, and so has had nothing to learn from.
    NeverWins,
}

impl ExpertSkill {
    /// How far the expert's win rate is above that of a player who is as good as the list.
    pub fn lead(&self) -> Interval {
        Interval { value: self.score, low: self.low, high: self.high }.shifted(-self.baseline.unwrap_or(0.5))
    }

    /// Whether the expert may be hardly better than `random`.
    pub fn is_like_random(skills: &[Self]) -> bool {
        skills.iter().any(|skill| skill.against == RANDOM && skill.lead().low < NOTABLE_LEAD)
    }

    /// The name of the list that beats the expert by most, if any clearly does.
    pub fn worst_loss(skills: &[Self]) -> Option<&str> {
        let losses = skills.iter().filter(|skill| skill.lead().high < -NOTABLE_LEAD);
        losses.min_by(|a, b| a.lead().value.total_cmp(&b.lead().value)).map(|skill| skill.against.as_str())
    }
}

impl TrainingRecord {
    /// Whether this is an expert that has not learned the game.
    pub fn has_failed(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.flaw.is_some())
    }
}
