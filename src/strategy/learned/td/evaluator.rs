//! Uses a value network to give each legal move an expected score, and picks a move by those scores. Both the
//! trainer and a seated policy choose through a [`MoveEvaluator`].

use float_ord::FloatOrd;

use super::network::{Network, WeightRow};
use crate::game::{
    FeatureSink, Features, Game, Learnable, Move, MoveSet, MoveValues, Rng, TableShape, View,
    with_fast_bit_instructions,
};

const PART_CACHE_SLOTS: usize = 512;
/// A player whose best move has an expected score below this counts as behind.
pub const BEHIND_THRESHOLD: f32 = 0.45;

/// Scales a gap between scores, given for an even position, by 4p(1 - p) for the expected score p. Near a
/// sure result, a small gap can be all that separates a move that wins from one that only delays.
pub fn scaled_gap(gap: f32, expected: f32) -> f32 {
    gap * 4.0 * expected * (1.0 - expected)
}

/// Scores the legal moves with a network. An evaluator caches that network's hidden sums, so it must not be
/// used with a second network.
#[derive(Default)]
pub struct MoveEvaluator {
    position_features: Features,
    move_features: Features,
    parts: PartCache,
    /// The values of the game's expensive fact for the moves of the latest decision.
    costly: Box<MoveValues>,
    /// Each legal move of the latest decision, with its expected score.
    scores: Vec<(Move, f32)>,
}

/// A direct-mapped cache of what recurring parts of a position add to the hidden units. It only saves time.
#[derive(Default)]
struct PartCache {
    /// Each slot's hidden sums and key. A key is the game's three words for the part, and the network's
    /// update count.
    slots: Vec<(WeightRow, [u64; 4])>,
    /// Scratch space for encoding a part that is not in the cache.
    features: Features,
}

/// The [`FeatureSink`] that feeds one move's features into the network.
struct ForwardPass<'a> {
    network: &'a Network,
    parts: &'a mut PartCache,
    /// The sums of the hidden units so far.
    units: WeightRow,
    /// The features that have yet to be added to `units`.
    features: &'a mut Features,
}

impl FeatureSink for ForwardPass<'_> {
    fn features(&mut self) -> &mut Features {
        self.features
    }

    #[inline(always)]
    fn write_cached(&mut self, [first, second, third]: [u64; 3], encode: impl FnOnce(&mut Features)) {
        let PartCache { slots, features } = self.parts;
        if slots.is_empty() {
            slots.resize(PART_CACHE_SLOTS, (WeightRow::default(), [u64::MAX; 4]));
        }
        let hash = (first ^ second.rotate_left(2) ^ third.rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (row, key) = &mut slots[(hash >> (64 - PART_CACHE_SLOTS.ilog2())) as usize];
        if (key[0] ^ first) | (key[1] ^ second) | (key[2] ^ third) | (key[3] ^ self.network.update_count())
            != 0
        {
            *row = WeightRow::default();
            *key = [first, second, third, self.network.update_count()];
            features.clear();
            encode(features);
            self.network.accumulate(row, features);
        }
        self.units.add_scaled(row, 1.0);
    }
}

impl ForwardPass<'_> {
    fn score(&mut self) -> f32 {
        self.network.forward(&mut self.units, self.features.binary(), self.features.numeric())
    }
}

impl MoveEvaluator {
    /// Returns each legal move with its expected score, from 0 to 1.
    pub fn evaluate<G: Game>(&mut self, network: &Network, view: View<G>) -> &[(Move, f32)] {
        weigh(self, network, view);
        &self.scores
    }

    /// Returns the best legal move and its expected score. Ties are broken at random.
    pub fn best<G: Game>(&mut self, network: &Network, view: View<G>, rng: &mut Rng) -> (Move, f32) {
        weigh(self, network, view);
        self.pick_best::<G>(rng)
    }

    /// Returns the best move and its expected score, among the game's candidates for `expert` that are not
    /// masked. If `gap` is above 0, moves that are within that gap of the best may be drawn too.
    pub fn best_for_expert<G: Game>(
        &mut self,
        network: &Network,
        view: View<G>,
        gap: f32,
        rng: &mut Rng,
    ) -> (Move, f32) {
        let view = view.with_candidates();
        weigh(self, network, view);
        let masked = view.masked_moves(&self.costly, self.best_score() < BEHIND_THRESHOLD);
        if !masked.is_empty() {
            self.scores.retain(|&(choice, _)| !masked.contains(choice));
        }
        if gap > 0.0 { self.pick_with_noise(gap, rng) } else { self.pick_best::<G>(rng) }
    }

    /// Adds uniform noise of up to `gap`, scaled by [`scaled_gap`], to each move of the latest decision.
    /// Returns the best move, with its score before the noise.
    fn pick_with_noise(&self, gap: f32, rng: &mut Rng) -> (Move, f32) {
        let best = self.best_score();
        let noise = scaled_gap(gap, best);
        let drawn =
            self.scores.iter().max_by_key(|(_, score)| FloatOrd(score + noise * rng.unit_interval() as f32));
        rng.note_chance(self.scores.iter().filter(|(_, score)| score + noise > best).count() > 1);
        *drawn.expect("a question has a move")
    }

    /// The moves of the latest decision with their expected scores, without any that were masked.
    pub fn scores(&self) -> &[(Move, f32)] {
        &self.scores
    }

    /// The highest of [`Self::scores`].
    pub fn best_score(&self) -> f32 {
        self.scores.iter().fold(0.0, |best, &(_, score)| if score > best { score } else { best })
    }

    fn pick_best<G: Game>(&self, rng: &mut Rng) -> (Move, f32) {
        let best = self.best_score();
        let mut ties = G::Moves::NONE;
        for &(choice, score) in &self.scores {
            ties |= G::Moves::only(choice).when(score >= best);
        }
        (if ties.has_several() { ties.pick(rng) } else { ties.first() }, best)
    }

    /// Writes all the features of one move of the latest decision into `features`, for a training sample.
    /// Returns `false` if the move decides the game, so that there is nothing to learn.
    pub fn features_of_move<G: Game>(&self, view: View<G>, choice: Move, features: &mut Features) -> bool {
        features.copy_from(&self.position_features);
        encode_move(view, choice, &self.costly, features)
    }
}

with_fast_bit_instructions! {
    fn encode_move<G: Game>(view: View<G>, choice: Move, costly: &MoveValues, features: &mut Features) -> bool {
        view.encode_move(choice, costly, features).is_none()
    }
}

with_fast_bit_instructions! {
    /// Fills the evaluator's scores. Where moves share the position's features, those are summed only once.
    fn weigh<G: Game>(evaluator: &mut MoveEvaluator, network: &Network, view: View<G>) {
        let MoveEvaluator { position_features, move_features, parts, costly, scores } =
            evaluator;
        let mut shared = network.hidden_bias();
        position_features.clear();
        if view.learnable().training_spec().encodes_moves_separately {
            view.encode_position(position_features);
            network.accumulate(&mut shared, position_features);
        }
        view.costly_fact(view.legal & !G::Moves::of_index(0, 0b1111), costly);
        scores.clear();
        for choice in view.legal.moves() {
            move_features.clear();
            let mut pass = ForwardPass { network, parts, units: shared, features: move_features };
            let score = match view.encode_move(choice, costly, &mut pass) {
                Some(outcome) => outcome.score(view.seat, TableShape::DUEL),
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
    fn noise_only_ever_picks_moves_that_are_close_to_the_best() {
        let moves = [0, 1, 2].map(|index| Move::new(index, 0));
        let scores = moves.into_iter().zip([0.5, 0.475, 0.44]).collect();
        let evaluator = MoveEvaluator { scores, ..MoveEvaluator::default() };
        let mut rng = Rng::from_seed(1);
        let drawn: Vec<Move> = (0..8_000).map(|_| evaluator.pick_with_noise(0.05, &mut rng).0).collect();
        let [_, second, third] = moves.map(|choice| drawn.iter().filter(|drawn| **drawn == choice).count());
        // One uniform draw beats another by half of the range one time in eight.
        assert!(second.abs_diff(1_000) < 100 && third == 0, "{second} {third}");
    }

    #[test]
    fn cached_parts_give_the_same_scores_as_fresh_encoding_while_the_network_learns() {
        let setup = setup(&Amber, "rules.shuffle = [7, 8]\na.psyche = '2-10 10 10'\nb.warfare = '4-9'");
        let mut network = Network::new(Amber.training_spec().input_count, 0.15, &mut Rng::from_seed(1));
        let mut evaluator = MoveEvaluator::default();
        let mut features = Features::default();
        let mut compared = 0;
        for seed in 0..40 {
            play_at_random(&Amber, &setup, seed, |_, view| {
                let scores = evaluator.evaluate(&network, view).to_vec();
                assert_eq!(scores, MoveEvaluator::default().evaluate(&network, view));
                for (choice, score) in scores {
                    if evaluator.features_of_move(view, choice, &mut features) {
                        let afresh = network.forward(
                            &mut network.hidden_bias(),
                            features.binary(),
                            features.numeric(),
                        );
                        assert!((score - afresh).abs() < 1e-4, "{score} against {afresh}");
                        compared += 1;
                    }
                }
            });
            network.learn(features.binary(), features.numeric(), (seed % 2) as f32, 0.05);
        }
        assert!(compared > 5_000);
    }
}
