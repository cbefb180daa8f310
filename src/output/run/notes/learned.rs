//! The notes of `run` on learned players: whether they need more training, and what an exploiter learned to
//! do.

use indexmap::IndexSet;

use super::{NOTABLE_SHARE, Note, RunNotes};
use crate::output::format::{plus_minus, whole_percent};
use crate::output::run::pooled;
use crate::results::Shard;
use crate::stats::{MatchupOutcome, MatchupSide, ResultCounts, Verdict, Z95};
use crate::strategy::Reason;

/// The learned players' disagreement is worth a note if it widens an interval by more than this factor.
const NOTABLE_WIDENING: f64 = 1.5;
const MAX_DIFFERENCES: usize = 3;
/// An exploiter is said to stall from this share of unfinished games on.
const STALLING_SHARE: f64 = 0.01;

impl RunNotes<'_> {
    /// A note for learned players that disagree with each other enough to blur the answer.
    pub fn needs_more_training(&self) -> Option<Note> {
        let (results, spec) = (self.results, self.results.spec());
        let trained = spec.trainings.iter().map(|training| training.games).max();
        let practice = trained.or(spec.strategies.iter().filter_map(|strategy| strategy.practice).max())?;
        let of_sides = results.tallies().map(|(_, tally)| {
            (
                results.sample(tally, MatchupSide::A),
                tally.scores_by_player(|own| ResultCounts::of(own, MatchupSide::A)),
            )
        });
        // Identical sides share the wins evenly under every learned player, so only their seats show a spread.
        let judged_seats = if results.is_about_seats() { results.seats() } else { &[] };
        let of_seats = judged_seats.iter().flat_map(|seats| seats.scores.iter().flatten());
        let scores = of_sides.chain(of_seats.map(|seat| (seat.sample, seat.by_player)));
        let blurred = scores.filter_map(|(sample, by_player)| {
            let by_dice = sample.score(Z95)?;
            let with_spread = by_dice.with_spread(&by_player?, Z95);
            (with_spread.half_width() > NOTABLE_WIDENING * by_dice.half_width())
                .then(|| with_spread.half_width())
        });
        let widest = blurred.reduce(f64::max).filter(|_| results.run.shard == Shard::WHOLE)?;
        let is_any_unclear = results.judged_standings().any(|standing| standing.verdict == Verdict::Unclear);
        let missed = spec.precision.filter(|precision| widest > *precision);
        let text = format!(
            "Separately trained copies of a strategy disagree, by up to {} in a matchup{}. More games won't narrow that, but more training may.",
            plus_minus(widest),
            missed.map_or(String::new(), |precision| format!(
                ", so a precision of ±{precision} was not reached"
            ))
        );
        (is_any_unclear || missed.is_some() || widest > spec.judging.margin / 2.0)
            .then(|| self.suggest_training(text, 4 * practice))
    }

    /// A note that suggests `practice` training games, with a command if one `--set` reaches just the learned
    /// players.
    fn suggest_training(&self, text: String, practice: u64) -> Note {
        let spec = self.results.spec();
        let is_learned = |strategy: usize| spec.strategies[strategy].practice.is_some();
        let learners =
            spec.all_sides().filter(|side| is_learned(side.strategy)).map(|side| side.name.as_str());
        let learners: IndexSet<&str> = learners.collect();
        let has_list =
            |name: &str| spec.all_sides().any(|side| side.name == name && !is_learned(side.strategy));
        // A list refuses a param that it doesn't declare.
        if spec.all_sides().all(|side| is_learned(side.strategy)) {
            self.suggest_set(text, &format!("params.practice={practice}"))
        } else if learners.len() == 1 && !has_list(learners[0]) && self.is_written_side(learners[0]) {
            self.suggest_set(text, &format!("sides.{}.params.practice={practice}", learners[0]))
        } else {
            Note::new(format!("{text} Give those sides `params = {{ practice = {practice} }}`."))
        }
    }

    /// Whether `--set` can reach the side by its unquoted name.
    fn is_written_side(&self, name: &str) -> bool {
        !self.results.run.scenario["sides"][name].is_null()
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    }

    /// A note on the matchup in which an exploiter's games most often reach the length limit.
    pub(super) fn stalling(&self) -> Option<Note> {
        let (results, spec) = (self.results, self.results.spec());
        let shares = results.tallies().zip(1..).filter_map(|((matchup, tally), number)| {
            let mut sides = spec.sides(matchup).into_iter();
            let side = sides.find(|side| spec.strategies[side.strategy].reasons.iter().any(is_an_exploit))?;
            Some((tally.count(MatchupOutcome::Unfinished) as f64 / tally.games as f64, number, &side.name))
        });
        let (share, number, name) =
            shares.filter(|(share, ..)| *share >= STALLING_SHARE).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let text = format!(
            "{name} stalls, or is stalled: {} of its games reach `{}`. Each counts as a shared win, so part of its win rate is not real wins.",
            whole_percent(share),
            spec.game.length_key
        );
        Some(self.suggest_replay(text, &["--matchup", &number.to_string(), "--longest"]))
    }

    /// A note on what an exploiter does that its opponent would not, in the matchup where it does best.
    pub fn exploits(&self) -> Option<Note> {
        let (results, spec) = (self.results, self.results.spec());
        let sides = results.tallies().zip(1..).flat_map(|(played, number)| {
            MatchupSide::BOTH.map(|matchup_side| (played, number, matchup_side))
        });
        let exploiters = sides.filter_map(|((matchup, tally), number, matchup_side)| {
            let side = |matchup_side: MatchupSide| spec.sides(matchup)[matchup_side];
            let reasons = &spec.strategies[side(matchup_side).strategy].reasons;
            reasons.iter().find(|reason| is_an_exploit(reason))?;
            let score = results.sample(tally, matchup_side).score(Z95)?.value;
            let uses = pooled::uses(reasons, &tally.sides[matchup_side].lines);
            (tally.wins(matchup_side) > 0)
                .then(|| (score, uses, number, [side(matchup_side), side(matchup_side.other())]))
        });
        let (_, mut uses, number, [own, opponent]) = exploiters.max_by(|a, b| a.0.total_cmp(&b.0))?;
        uses.retain(|line| is_an_exploit(line.reason) && line.share >= Some(NOTABLE_SHARE));
        uses.sort_by_key(|line| std::cmp::Reverse(line.fired));
        let differences = uses.iter().take(MAX_DIFFERENCES).map(|line| {
            let share = whole_percent(line.share.unwrap_or(0.0));
            format!("{} ({share} of `{}` decisions)", line.reason.text, line.reason.decision)
        });
        let text = match differences.collect::<Vec<_>>().join("; ").as_str() {
            "" => {
                format!(
                    "{} makes the same kinds of move as {}, but picks other ones.",
                    own.name, opponent.name
                )
            }
            all => format!("{} learned to {all}.", own.name),
        };
        Some(self.suggest_replay(text, &["--matchup", &number.to_string(), "--lost-by", &opponent.name]))
    }
}

fn is_an_exploit(reason: &Reason) -> bool {
    reason.line == Reason::DIFFERS
}
