//! The notes of `run` on how the priority lists played: sides that only wait, lines that never fired,
//! decisions that fell through to the default, and a user's list that loses.

use super::{NOTABLE_SHARE, Note, RunNotes};
use crate::output::format::whole_percent;
use crate::output::run::pooled::{self, LineUse};
use crate::scenario::Matchup;
use crate::stats::{MatchupSide, Verdict};
use crate::strategy::Reason;
use crate::wording::{counted, shortened};

/// A side that holds this often is waiting for the other to attack.
const WAITING_SHARE: f64 = 0.15;

impl RunNotes<'_> {
    /// A note for matchups in which both sides wait, so that the games' length reflects the lists and not the
    /// rules.
    pub(super) fn holding(&self) -> Option<Note> {
        let spec = self.results.spec();
        let is_a_hold = |reason: &Reason| reason.text.split(' ').next() == Some("hold");
        let waiting = self.results.tallies().filter_map(|(matchup, tally)| {
            let [first, second] = MatchupSide::BOTH.map(|side| {
                let strategy = spec.strategies_of(matchup)[side];
                let uses = pooled::uses(&strategy.reasons, &tally.sides[side].lines);
                let held: f64 =
                    uses.iter().filter(|line| is_a_hold(line.reason)).filter_map(|line| line.share).sum();
                (held >= WAITING_SHARE).then_some(strategy)
            });
            first.and(second)
        });
        let waiting: Vec<_> = waiting.collect();
        let strategy = waiting
            .first()
            .filter(|_| waiting.len() as f64 >= NOTABLE_SHARE * self.results.matchups.len() as f64)?;
        let text = format!(
            "Holding drives the length{}: both sides wait, so the length says more about {} than about the rules.",
            self.in_matchups(waiting.len()),
            strategy.name
        );
        let has_patience = |reason: &Reason| is_a_hold(reason) && reason.text.ends_with("turn < patience");
        Some(if strategy.reasons.iter().any(has_patience) {
            self.suggest_set(text, "params.patience=1")
        } else {
            Note::new(text)
        })
    }

    /// The user's own strategies that played, each with its index, its name and the uses of its lines.
    fn own_strategies(&self) -> Vec<(usize, &str, Vec<LineUse<'_>>)> {
        let fired = pooled::fired(self.results);
        let strategies = self.results.spec().strategies.iter().zip(&fired).enumerate();
        let own = strategies.filter(|(_, (strategy, fired))| strategy.is_own && !fired.is_empty());
        own.map(|(position, (strategy, fired))| {
            (position, strategy.name.as_str(), pooled::uses(&strategy.reasons, fired))
        })
        .collect()
    }

    /// A note that suggests replaying a game in which this strategy plays.
    fn suggest_replay_of_strategy(&self, text: String, strategy: usize) -> Option<Note> {
        let is_in = |matchup: &Matchup| {
            self.results.spec().sides(*matchup).iter().any(|side| side.strategy == strategy)
        };
        let matchup = self.results.matchups.iter().position(is_in)?;
        Some(self.suggest_replay(
            text,
            &["--matchup", &(matchup + 1).to_string(), "--game", &self.results.run.games().start.to_string()],
        ))
    }

    /// A note on the lines of the user's priority lists that never chose a move.
    pub fn idle_lines(&self) -> Option<Note> {
        let strategies = self.own_strategies();
        let mut idle = strategies.iter().flat_map(|(position, name, uses)| {
            uses.iter()
                .filter(|line| line.reason.is_written_line() && line.fired == 0)
                .map(move |line| (*position, name, line.reason))
        });
        let (strategy, name, Reason { decision, line, text }) = idle.next()?;
        let others = match idle.count() {
            0 => String::new(),
            more => format!(" Nor did {}: see lines.csv.", counted(more, "more line")),
        };
        self.suggest_replay_of_strategy(
            format!(
                "In {name}, line {line} of `{decision}` never chose a move: \"{}\".{others}",
                shortened(text, 60)
            ),
            strategy,
        )
    }

    /// A note on a user's list that left most of its decisions to the default.
    pub(super) fn fell_through(&self) -> Option<Note> {
        // Skip lists whose default is a learned player, because they are meant to fall through.
        let mut lists = self.own_strategies();
        lists.retain(|(strategy, ..)| self.results.spec().strategies[*strategy].practice.is_none());
        lists.iter().find_map(|(strategy, name, uses)| {
            let defaults = || uses.iter().filter(|line| line.reason.line == Reason::DEFAULT);
            let has_lines = |default: &&LineUse| {
                uses.iter().any(|line| {
                    line.reason.decision == default.reason.decision && line.reason.is_written_line()
                })
            };
            let overall = defaults().map(|line| line.fired as f64).sum::<f64>()
                / uses.iter().map(|line| line.fired as f64).sum::<f64>();
            let in_one = defaults().filter(has_lines).find_map(|line| {
                Some((line.share.filter(|share| *share > 0.5)?, format!("`{}` ", line.reason.decision)))
            });
            let (share, which) = in_one.or((overall > 0.5).then(|| (overall, String::new())))?;
            self.suggest_replay_of_strategy(
                format!(
                    "In {name}, {} of {which}decisions fell through to the default.",
                    whole_percent(share)
                ),
                *strategy,
            )
        })
    }

    pub fn losing_strategy(&self) -> Option<Note> {
        let spec = self.results.spec();
        let (_, name, _) = self.results.standings().find(|&(point, _, standing)| {
            let sides = &spec.points[point].sides;
            let strategy = sides[standing.side].strategy;
            standing.verdict == Verdict::Underpowered
                && spec.strategies[strategy].is_own
                && sides.iter().any(|side| side.strategy != strategy)
        })?;
        Some(self.suggest_replay(
            format!("To see why {name} loses, read a game that it lost."),
            &["--lost-by", name],
        ))
    }
}
