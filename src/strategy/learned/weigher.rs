//! A network at one seat: it puts an expected score on each legal move.

use super::net::Net;
use crate::game::{Game, Move, MoveSet, MoveValues, Rng, Senses, View, with_fast_bit_instructions};

#[derive(Default)]
pub struct Weigher {
    position: Senses,
    costly: Box<MoveValues>,
    /// Each legal move of the latest question, with its expected score.
    scores: Vec<(Move, f32)>,
}

impl Weigher {
    pub fn weigh<G: Game>(&mut self, net: &Net, view: View<G>) -> &[(Move, f32)] {
        weigh(self, net, view);
        &self.scores
    }

    /// The best move and its expected score. Ties go by lot.
    pub fn best<G: Game>(&mut self, net: &Net, view: View<G>, rng: &mut Rng) -> (Move, f32) {
        let scores = self.weigh(net, view);
        let best = scores.iter().fold(0.0, |best, &(_, score)| if score > best { score } else { best });
        let mut ties = G::Moves::NONE;
        for &(choice, score) in scores {
            ties |= G::Moves::only(choice).when(score >= best);
        }
        (if ties.has_several() { ties.pick(rng) } else { ties.first() }, best)
    }

    /// All that was sensed of one move of the latest question; `false` where the move settles the game.
    pub fn recall<G: Game>(&self, view: View<G>, choice: Move, senses: &mut Senses) -> bool {
        senses.copy_from(&self.position);
        sense_move(view, choice, &self.costly, senses)
    }
}

with_fast_bit_instructions! {
    fn sense_move<G: Game>(view: View<G>, choice: Move, costly: &MoveValues, senses: &mut Senses) -> bool {
        view.sense_move(choice, costly, senses).is_none()
    }
}

with_fast_bit_instructions! {
    fn weigh<G: Game>(weigher: &mut Weigher, net: &Net, view: View<G>) {
        let Weigher { position, costly, scores } = weigher;
        let of_move = &mut Senses::default();
        position.clear();
        if G::SENSES_MOVES_APART {
            view.sense(position);
        }
        if G::COSTLY_FACT.is_some() {
            view.costly_fact(view.legal & !G::Moves::of_index(0, 0b1111), costly);
        }
        let mut shared = net.at_rest();
        net.feel(&mut shared, position.marks(), position.measures());
        scores.clear();
        for choice in view.legal.moves() {
            of_move.clear();
            let score = match view.sense_move(choice, costly, of_move) {
                Some(outcome) => f32::from(outcome.half_points(view.seat)) / 2.0,
                None => net.feel(&mut { shared }, of_move.marks(), of_move.measures()),
            };
            scores.push((choice, score));
        }
    }
}
