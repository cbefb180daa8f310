//! The note of `run` and `rate` on games that ended without a winner, with the remedy for their commonest cause.

use super::{NOTABLE_SHARE, Note, RunNotes};
use crate::output::format::{capitalised, whole_percent};
use crate::output::run::pooled;
use crate::stats::{MatchupOutcome, Tally, Verdict};

/// How many games had no winner, and why.
pub struct NoWinner {
    share: f64,
    /// The commonest cause, in words that can follow "because", with the command that looks into it.
    cause: Note,
    is_the_only_cause: bool,
}

impl NoWinner {
    fn in_words(&self, verb: &str) -> String {
        let mostly = if self.is_the_only_cause { "" } else { "mostly " };
        capitalised(&format!(
            "{} of games{verb}, {mostly}because {}.",
            whole_percent(self.share),
            self.cause.text
        ))
    }

    /// The words for a line that is labelled "No winner".
    pub fn in_brief(&self) -> String {
        self.in_words("")
    }

    pub fn note(self) -> Note {
        Note::with_suggestion(self.in_words(" had no winner"), self.cause.command)
    }
}

impl RunNotes<'_> {
    /// `None` if few games had no winner, and no side is stalled.
    pub fn no_winner(&self) -> Option<NoWinner> {
        let (results, game) = (self.results, &self.results.spec().game);
        let sum = |count: fn(&Tally) -> u64| pooled::sum(results, count);
        let (games, undecided) = (sum(|tally| tally.games), sum(Tally::undecided));
        let is_any_stalled = results.standings().any(|(.., standing)| standing.verdict == Verdict::Stalled);
        if undecided == 0.0 || undecided < NOTABLE_SHARE * games && !is_any_stalled {
            return None;
        }
        let (hopeless, unfinished) =
            (sum(|tally| tally.hopeless), sum(|tally| tally.count(MatchupOutcome::Unfinished)));
        let (worst, number) =
            results.run.tallies.iter().zip(1..).max_by_key(|(tally, number)| (tally.undecided(), -number))?;
        let (explained, cause) = if 2.0 * hopeless >= undecided {
            (hopeless, self.suggest_set(game.hopeless.text.clone(), &game.hopeless.remedy))
        } else if 2.0 * unfinished >= undecided {
            (unfinished, self.unfinished(worst, number))
        } else {
            let flags = ["--matchup", &number.to_string(), "--drawn"];
            (undecided - unfinished, self.suggest_replay("they ended in a draw".to_owned(), &flags))
        };
        Some(NoWinner { share: undecided / games, cause, is_the_only_cause: explained > 0.98 * undecided })
    }

    /// The cause of games that reached the length limit. It suggests a higher limit only if that would let more
    /// of them end. `worst` is the tally of matchup `number`, which has the most games without a winner.
    fn unfinished(&self, worst: &Tally, number: i32) -> Note {
        let (game, limit) = (&self.results.spec().game, worst.lengths.percentile(100).unwrap_or(0));
        let late = worst.lengths.0.iter().filter(|(length, _)| 2 * length > limit);
        let ended_late: u64 = late.map(|(_, [a_wins, b_wins, draws, _])| a_wins + b_wins + draws).sum();
        let text = format!("they reached `{}`", game.length_key);
        if limit >= 1_000 {
            self.suggest_replay(text, &["--matchup", &number.to_string(), "--longest"])
        } else if limit >= 50 && 10 * ended_late < worst.count(MatchupOutcome::Unfinished) {
            let text = text + " with the players going round in circles";
            if game.conventions().user_wrote_the_rules {
                // The likelier cause is a rule that never ends the game.
                return self.suggest_replay(text, &["--matchup", &number.to_string(), "--longest"]);
            }
            self.suggest_set(text, &game.more_chance)
        } else {
            self.suggest_set(text, &format!("rules.{}={}", game.length_key, limit * 5))
        }
    }
}
