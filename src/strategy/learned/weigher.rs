//! A network at one seat: it puts an expected score on each legal move.

use float_ord::FloatOrd;

use super::net::{Net, WeightRow};
use crate::game::{
    Game, Learnable, Mind, Move, MoveSet, MoveValues, Rng, Senses, View, with_fast_bit_instructions,
};

const PARTS_REMEMBERED: usize = 512;
/// A player who expects less than this is behind.
pub const LEVEL: f32 = 0.45;

/// A gap that is `close` at an expected score of ½ narrows toward a sure result, where a small one can be all that
/// tells a move that wins from one that dawdles.
pub fn narrowed(close: f32, expected: f32) -> f32 {
    close * 4.0 * expected * (1.0 - expected)
}

/// It serves one network, whose sums it remembers.
#[derive(Default)]
pub struct Weigher {
    position: Senses,
    of_move: Senses,
    parts: PartSums,
    costly: Box<MoveValues>,
    /// Each legal move of the latest question, with its expected score.
    scores: Vec<(Move, f32)>,
}

/// What recurring parts add to the hidden units, by their keys and the network's age. It only saves time.
#[derive(Default)]
struct PartSums {
    known: Vec<(WeightRow, [u64; 4])>,
    senses: Senses,
}

/// One position or move on its way into the network.
struct ForwardPass<'a> {
    net: &'a Net,
    parts: &'a mut PartSums,
    units: WeightRow,
    /// What has yet to be added to those.
    senses: &'a mut Senses,
}

impl Mind for ForwardPass<'_> {
    fn senses(&mut self) -> &mut Senses {
        self.senses
    }

    #[inline(always)]
    fn recognise(&mut self, [first, second, third]: [u64; 3], sense: impl FnOnce(&mut Senses)) {
        let PartSums { known, senses } = self.parts;
        if known.is_empty() {
            known.resize(PARTS_REMEMBERED, (WeightRow::default(), [u64::MAX; 4]));
        }
        let scattered =
            (first ^ second.rotate_left(2) ^ third.rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (row, key) = &mut known[(scattered >> (64 - PARTS_REMEMBERED.ilog2())) as usize];
        if (key[0] ^ first) | (key[1] ^ second) | (key[2] ^ third) | (key[3] ^ self.net.age()) != 0 {
            (*row, *key) = (WeightRow::default(), [first, second, third, self.net.age()]);
            senses.clear();
            sense(senses);
            self.net.take_in(row, senses);
        }
        self.units.add(row, 1.0);
    }
}

impl ForwardPass<'_> {
    fn score(&mut self) -> f32 {
        self.net.forward(&mut self.units, self.senses.marks(), self.senses.measures())
    }
}

impl Weigher {
    pub fn weigh<G: Game>(&mut self, net: &Net, view: View<G>) -> &[(Move, f32)] {
        weigh(self, net, view);
        &self.scores
    }

    /// The best move and its expected score. Ties go by lot.
    pub fn best<G: Game>(&mut self, net: &Net, view: View<G>, rng: &mut Rng) -> (Move, f32) {
        weigh(self, net, view);
        self.pick::<G>(rng)
    }

    /// The same, among the candidates that `expert` doesn't shun. Moves that are `close` go by lot too.
    pub fn as_an_expert<G: Game>(
        &mut self,
        net: &Net,
        view: View<G>,
        close: f32,
        rng: &mut Rng,
    ) -> (Move, f32) {
        let view = view.with_candidates();
        weigh(self, net, view);
        let shunned = view.shunned(&self.costly, self.best_score() < LEVEL);
        if !shunned.is_empty() {
            self.scores.retain(|&(choice, _)| !shunned.contains(choice));
        }
        if close > 0.0 { self.draw(close, rng) } else { self.pick::<G>(rng) }
    }

    /// Of the latest question, the move that leads once each has up to `close` added, [`narrowed`], and its expected score.
    fn draw(&self, close: f32, rng: &mut Rng) -> (Move, f32) {
        let best = self.best_score();
        let noise = narrowed(close, best);
        let drawn = self.scores.iter().max_by_key(|(_, score)| FloatOrd(score + noise * rng.unit() as f32));
        rng.note_chance(self.scores.iter().filter(|(_, score)| score + noise > best).count() > 1);
        *drawn.expect("a question has a move")
    }

    /// Of the latest question, without any that were shunned.
    pub fn scores(&self) -> &[(Move, f32)] {
        &self.scores
    }

    pub fn best_score(&self) -> f32 {
        self.scores.iter().fold(0.0, |best, &(_, score)| if score > best { score } else { best })
    }

    fn pick<G: Game>(&self, rng: &mut Rng) -> (Move, f32) {
        let (best, mut ties) = (self.best_score(), G::Moves::NONE);
        for &(choice, score) in &self.scores {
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
        let Weigher { position, of_move, parts, costly, scores } = weigher;
        let mut shared = net.at_rest();
        position.clear();
        if view.learnable().training().senses_moves_apart {
            view.sense(position);
            net.take_in(&mut shared, position);
        }
        view.costly_fact(view.legal & !G::Moves::of_index(0, 0b1111), costly);
        scores.clear();
        for choice in view.legal.moves() {
            of_move.clear();
            let mut pass = ForwardPass { net, parts, units: shared, senses: of_move };
            let score = match view.sense_move(choice, costly, &mut pass) {
                Some(outcome) => outcome.score(view.seat),
                None => pass.score(),
            };
            scores.push((choice, score));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::amber::Amber;
    use crate::game::testing::{play_at_random, setup};

    #[test]
    fn a_lot_is_drawn_only_among_close_moves() {
        let moves = [0, 1, 2].map(|index| Move::new(index, 0));
        let scores = moves.into_iter().zip([0.5, 0.475, 0.44]).collect();
        let (weigher, mut rng) = (Weigher { scores, ..Weigher::default() }, Rng::from_seed(1));
        let drawn: Vec<Move> = (0..8_000).map(|_| weigher.draw(0.05, &mut rng).0).collect();
        let [_, second, third] = moves.map(|it| drawn.iter().filter(|drawn| **drawn == it).count());
        // One even draw beats another by half its range one time in eight.
        assert!(second.abs_diff(1_000) < 100 && third == 0, "{second} {third}");
    }

    #[test]
    fn remembered_parts_give_what_sensing_afresh_gives_even_as_the_network_learns() {
        let setup = setup(Amber, "rules.shuffle = [7, 8]\na.psyche = '2-10 10 10'\nb.warfare = '4-9'");
        let mut net = Net::new(Amber.training().inputs, 0.15, &mut Rng::from_seed(1));
        let (mut weigher, mut senses, mut compared) = (Weigher::default(), Senses::default(), 0);
        for seed in 0..40 {
            play_at_random(Amber, &setup, seed, |_, view| {
                let scores = weigher.weigh(&net, view).to_vec();
                assert_eq!(scores, Weigher::default().weigh(&net, view));
                for (choice, score) in scores {
                    if weigher.recall(view, choice, &mut senses) {
                        let afresh = net.forward(&mut net.at_rest(), senses.marks(), senses.measures());
                        assert!((score - afresh).abs() < 1e-4, "{score} against {afresh}");
                        compared += 1;
                    }
                }
            });
            net.learn(senses.marks(), senses.measures(), (seed % 2) as f32, 0.05);
        }
        assert!(compared > 5_000);
    }
}
