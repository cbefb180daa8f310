//! How `expert` settles a close choice in a game of perfect information.
//!
//! In such a game, a deterministic player can be led down a line that it misjudges, game after game. So
//! `expert` draws two of its best moves at random, and evaluates the next decision after each. That catches
//! most blunders among those moves.

use super::evaluator::{BEHIND_THRESHOLD, scaled_gap};
use super::{MoveEvaluator, Network};
use crate::game::{Game, Move, Rng, StepResult, TableShape, View, step};

/// Two moves count as close if their expected scores differ by less than this, in an even position.
const CLOSE_GAP: f32 = 0.15;

/// Returns the move that `expert` makes, and its expected score. In a game with chance or hidden information,
/// that is simply the network's best move.
pub fn choose<G: Game>(
    evaluator: &mut MoveEvaluator,
    network: &Network,
    view: View<G>,
    rng: &mut Rng,
) -> (Move, f32) {
    let best @ (_, best_score) = evaluator.best_for_expert(network, view, 0.0, rng);
    let Some(perfect_information) = view.game().perfect_information() else { return best };
    let gap = scaled_gap(CLOSE_GAP, best_score);
    // A player who is behind can only hope for an opponent's error, and looking ahead assumes that there is
    // none.
    if best_score < BEHIND_THRESHOLD {
        return best;
    }
    let Some(drawn) = draw_two(evaluator.scores(), best_score - gap, gap, rng) else { return best };
    let [first, second] = drawn.map(|(choice, score)| {
        let mut after = view.copy_state(perfect_information);
        let next_score = match step::<G>(view.setup, &mut after, choice) {
            StepResult::Over(outcome) => outcome.score(view.seat, TableShape::DUEL),
            StepResult::Asking(seat, decision, legal) => {
                let next = View::<G>::new(view.setup, &after, seat, decision, legal);
                evaluator.evaluate(network, next.with_candidates());
                if seat == view.seat { evaluator.best_score() } else { 1.0 - evaluator.best_score() }
            }
        };
        // The two estimates have separate errors, so their mean is better than either.
        (choice, (score + next_score) / 2.0)
    });
    rng.note_chance(true);
    if first.1 - second.1 >= gap * (rng.unit_interval() - rng.unit_interval()) as f32 {
        first
    } else {
        second
    }
}

/// Adds uniform noise of up to `noise` to each move that scores above `threshold`, and returns the two best
/// with their original scores. Returns `None` if fewer than two moves qualify.
fn draw_two(scores: &[(Move, f32)], threshold: f32, noise: f32, rng: &mut Rng) -> Option<[(Move, f32); 2]> {
    let mut leaders = [(None, f32::MIN); 2];
    for &(choice, score) in scores.iter().filter(|(_, score)| *score > threshold) {
        let candidate = (Some((choice, score)), score + noise * rng.unit_interval() as f32);
        if candidate.1 > leaders[0].1 {
            leaders = [candidate, leaders[0]];
        } else if candidate.1 > leaders[1].1 {
            leaders[1] = candidate;
        }
    }
    Some([leaders[0].0?, leaders[1].0?])
}
