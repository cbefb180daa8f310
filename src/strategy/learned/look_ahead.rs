//! How `expert` settles a close choice in a game with no chance and nothing hidden.
//!
//! There a player who always makes the same move can be led down a line that it misjudges, game after game. So it
//! draws two of its best moves by lot, and looks at the decision after each, which catches most blunders among them.

use super::weigher::{LEVEL, narrowed};
use super::{Net, Weigher};
use crate::game::{Game, Move, Rng, Stepped, View, step};

/// The gap within which two moves are close at an expected score of ½.
const CLOSE: f32 = 0.15;

/// The move and its expected score.
pub fn choose<G: Game>(weigher: &mut Weigher, net: &Net, view: View<G>, rng: &mut Rng) -> (Move, f32) {
    let best = weigher.as_an_expert(net, view, 0.0, rng);
    let Some(open) = view.game.open() else { return best };
    let close = narrowed(CLOSE, best.1);
    // Its hope when behind is the opponent's mistakes, and looking ahead assumes that there are none.
    if best.1 < LEVEL {
        return best;
    }
    let Some(drawn) = draw_two(weigher.scores(), best.1 - close, close, rng) else { return best };
    let [first, second] = drawn.map(|(choice, score)| {
        let mut after = view.copy(open);
        let later = match step::<G>(view.setup, &mut after, choice) {
            Stepped::Over(outcome) => outcome.score(view.seat),
            Stepped::Asking(seat, decision, legal) => {
                let next = View::new(view.game, view.setup, &after, seat, decision, legal);
                weigher.weigh(net, next.with_candidates());
                if seat == view.seat { weigher.best_score() } else { 1.0 - weigher.best_score() }
            }
        };
        // Each of the two scores has an error of its own.
        (choice, (score + later) / 2.0)
    });
    rng.note_chance(true);
    if first.1 - second.1 >= close * (rng.unit() - rng.unit()) as f32 { first } else { second }
}

/// Of the moves that score at least `least`, the two that lead once each has up to `noise` added.
fn draw_two(scores: &[(Move, f32)], least: f32, noise: f32, rng: &mut Rng) -> Option<[(Move, f32); 2]> {
    let mut leaders = [(None, f32::MIN); 2];
    for &(choice, score) in scores.iter().filter(|(_, score)| *score > least) {
        let entrant = (Some((choice, score)), score + noise * rng.unit() as f32);
        if entrant.1 > leaders[0].1 {
            leaders = [entrant, leaders[0]];
        } else if entrant.1 > leaders[1].1 {
            leaders[1] = entrant;
        }
    }
    Some([leaders[0].0?, leaders[1].0?])
}
