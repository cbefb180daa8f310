//! Executes a compiled priority list. This is the hottest code in the program.
//!
//! [`SeatedList::choose`] is inlined into the playing loops. It answers from shortcuts, the memo and the
//! simple lines where it can, and calls `general` for the rest.

use std::slice;

use super::PriorityList;
use super::compile::{IndexRule, Line, Order, Program, Test, representative_move};
use super::general::{self, Evaluation};
use super::memo::{CachedAnswer, Memo};
use crate::expression::Number;
use crate::game::{Game, MAX_DECISIONS, MAX_GROUPS, Move, MoveSet, MoveValues, Readable, Rng, View};
use crate::strategy::ChosenMove;

/// A priority list at one seat of one matchup, with its shortcuts and its cache of answers.
pub struct SeatedList<'a, G: Game> {
    list: Option<&'a PriorityList<G>>,
    /// For each decision, the leading lines that are simple enough to execute inline.
    simple_lines: [slice::Iter<'a, Line<G>>; MAX_DECISIONS],
    /// For each decision whose first line is a word with no condition, that word.
    unconditional_words: [Option<ChosenMove>; MAX_DECISIONS],
    /// For each decision whose first line just takes the highest or lowest index, that rule.
    index_rules: [Option<IndexRule<G::Moves>>; MAX_DECISIONS],
    /// For each decision, the bits of the game's digest that its lines depend on. `None` means that the memo
    /// can't be used, because a line has `chance` or the game has no digest.
    digest_masks: [Option<u64>; MAX_DECISIONS],
    memo: Memo,
    /// Scratch space for the values of [`Readable::COSTLY`].
    costly: Box<MoveValues>,
}

impl<'a, G: Game> SeatedList<'a, G> {
    /// Seats a list. With `None` the result never yields a move, which spares its caller a test on every
    /// decision.
    pub fn new(list: Option<&'a PriorityList<G>>) -> Self {
        let programs = std::array::from_fn(|decision| list?.programs.get(decision));
        Self {
            list,
            simple_lines: programs.map(|program| program.map_or(&[][..], Program::simple_lines).iter()),
            unconditional_words: programs.map(|program| program?.unconditional_word()),
            index_rules: programs.map(|program| program?.index_rule()),
            digest_masks: programs.map(|program| {
                let digest = G::Fact::DIGEST?;
                let program = program.filter(|program| !program.has_chance)?;
                Some((digest.mask)(&program.facts))
            }),
            memo: Memo::default(),
            costly: Box::default(),
        }
    }

    /// Chooses by the first line that yields a move. Returns `None` if there is no list, or if the list falls
    /// back to `expert` and no line applies.
    ///
    /// Only simple lines are executed inline. Their loop makes no call, so its state stays in registers.
    #[inline(always)]
    pub fn choose(&mut self, view: View<G>, rng: &mut Rng) -> Option<ChosenMove> {
        // A strategy is asked only where there is a choice, so here both words are legal.
        if view.decision_info().is_yes_or_no()
            && let Some(word) = self.unconditional_words[view.decision]
        {
            return Some(word);
        }
        let mut tried = 0;
        if view.has_a_digest() {
            if let Some(mask) = self.digest_masks[view.decision] {
                let digest = view.digest(mask);
                let answer = match self.memo.get(digest) {
                    Some(answer) => answer,
                    None => self.evaluate_and_cache(view.opaque_copy(), rng, digest)?,
                };
                return Some(answer.pick(rng));
            }
        } else {
            if let Some(IndexRule { mask, is_highest, reason }) = self.index_rules[view.decision]
                && let among = view.legal & mask
                && !among.is_empty()
            {
                let best = if is_highest { among.last() } else { among.first() };
                return Some(ChosenMove { choice: break_tie(view, best, among, rng), reason });
            }
            for line in self.simple_lines[view.decision].clone() {
                let among = view.legal & line.mask;
                let passing = among & line.test.passing(view, among, rng);
                if !passing.is_empty() {
                    return Some(ChosenMove {
                        choice: line.order.choose(view, passing, rng),
                        reason: line.reason,
                    });
                }
            }
            tried = self.simple_lines[view.decision].len();
        }
        let lines = &self.list?.programs[view.decision].lines[tried..];
        let ChosenMove { choice, reason } =
            general::choose(lines, &view.opaque_copy(), &mut self.costly, rng)?;
        Some(ChosenMove { choice, reason })
    }

    /// Chooses as [`Self::choose`] does, for a caller that is too slow to gain by inlining.
    #[inline(never)]
    pub fn choose_out_of_line(&mut self, view: View<G>, rng: &mut Rng) -> Option<ChosenMove> {
        self.choose(view, rng)
    }

    /// Chooses as [`Self::choose`] does, for a list that always yields a move. Panics if there is no list, or
    /// if the list falls back to `expert` here.
    #[inline(always)]
    pub fn decide(&mut self, view: View<G>, rng: &mut Rng) -> ChosenMove {
        self.choose(view, rng).expect("a decision's last default line always yields")
    }

    /// Handles a miss in the memo: executes the decision's lines, and stores the answer under `digest`.
    #[cold]
    #[inline(never)]
    fn evaluate_and_cache(&mut self, view: View<G>, rng: &mut Rng, digest: u64) -> Option<CachedAnswer> {
        let lines = &self.list?.programs[view.decision].lines;
        let (ties, reason) = Evaluation::new(&view, &mut self.costly).best(lines, rng)?;
        let answer = CachedAnswer::new(ties, reason);
        self.memo.insert(digest, answer);
        Some(answer)
    }
}

impl<G: Game> Test<G> {
    /// The moves that pass a simple test. The result may hold moves outside `among`, so the caller must mask
    /// it.
    #[inline(always)]
    pub(super) fn passing(&self, view: View<G>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        let has_moves = view.decision_info().has_moves;
        // The commonest test is checked first, which avoids the jump table of the `match`.
        if let Self::Table(fact, masks) = self {
            return masks.at(view.fact(*fact, representative_move(0)));
        }
        match self {
            Self::GroupTable(fact, masks) if has_moves => {
                let values = fact_by_group(view, *fact, view.legal);
                join_groups(view, |group| masks.at(values[group]))
            }
            Self::Sum(sum, comparison) => among.when(comparison.holds_against_zero(scalar_sum(sum, view))),
            Self::GroupSum(sum, comparison) if has_moves => {
                let sums = sum_by_group(sum, view, view.legal);
                join_groups(view, |group| among.when(comparison.holds_against_zero(sums[group])))
            }
            Self::Chance(percent) if !among.is_empty() => among.when(rng.below(100) < *percent),
            _ => among,
        }
    }
}

impl<G: Game> Order<G> {
    /// Picks the best move of `among` for a simple line, and breaks ties at random.
    #[inline(always)]
    fn choose(&self, view: View<G>, among: G::Moves, rng: &mut Rng) -> Move {
        let best = match self {
            _ if !view.decision_info().has_moves => return among.first(),
            Self::HighestIndex => among.last(),
            Self::LowestIndex => among.first(),
            Self::Any => return among.pick(rng),
            Self::GroupSum(sum) => {
                let ties = best_by_group(sum, view, among);
                return if ties.has_several() { ties.pick(rng) } else { ties.first() };
            }
            Self::Word | Self::General { .. } => return among.first(),
        };
        break_tie(view, best, among, rng)
    }
}

/// Draws one of the moves of `among` that have the index of `best`. Whether there is a tie is hard for the
/// processor to predict, so drawing every time is quicker than testing for one.
#[inline(always)]
fn break_tie<G: Game>(view: View<G>, best: Move, among: G::Moves, rng: &mut Rng) -> Move {
    if view.decision_info().spans_groups { among.pick_at(best.index(), rng) } else { best }
}

/// The union, over all groups, of the part of `moves(group)` that lies in that group.
#[inline(always)]
fn join_groups<G: Game>(view: View<G>, moves: impl Fn(usize) -> G::Moves) -> G::Moves {
    let mut joined = G::Moves::NONE;
    for group in 0..view.game().description().groups {
        joined |= moves(group) & G::Moves::of_group(group);
    }
    joined
}

/// The value of a fact for each group. Where a decision's moves all lie in one group, the fact is read once.
#[inline(always)]
fn fact_by_group<G: Game>(view: View<G>, fact: G::Fact, among: G::Moves) -> [i64; MAX_GROUPS] {
    if !view.decision_info().spans_groups {
        return [view.fact(fact, representative_move(among.last().group())); MAX_GROUPS];
    }
    view.fact_by_group(fact)
}

/// Evaluates a sum of facts that are the same for every move.
#[inline(always)]
fn scalar_sum<G: Game>(sum: &Number<G::Fact>, view: View<G>) -> i64 {
    let mut total = sum.constant;
    for (weight, reading) in &sum.facts {
        total = total.wrapping_add(weight.wrapping_mul(view.fact(reading.fact, representative_move(0))));
    }
    total
}

/// Evaluates a sum for each group, without its term for the move's index.
#[inline(always)]
fn sum_by_group<G: Game>(sum: &Number<G::Fact>, view: View<G>, among: G::Moves) -> [i64; MAX_GROUPS] {
    let start = |group| sum.constant.wrapping_add(sum.per_group.wrapping_mul(group));
    let mut totals = [start(0), start(1), start(2), start(3)];
    for (weight, reading) in &sum.facts {
        let values = fact_by_group(view, reading.fact, among);
        for group in 0..view.game().description().groups {
            totals[group] = totals[group].wrapping_add(weight.wrapping_mul(values[group]));
        }
    }
    totals
}

/// The moves of `among` that tie for the highest `sum`. Within a group only the index matters, so this takes
/// each group's best move and compares those.
#[inline(always)]
pub(super) fn best_by_group<G: Game>(sum: &Number<G::Fact>, view: View<G>, among: G::Moves) -> G::Moves {
    let mut values = sum_by_group(sum, view, among);
    let mut candidates = [G::Moves::NONE; MAX_GROUPS];
    let mut best = i64::MIN;
    for group in 0..view.game().description().groups {
        let moves = among & G::Moves::of_group(group);
        let candidate = if sum.per_index > 0 { moves.last() } else { moves.first() };
        candidates[group] = if sum.per_index == 0 { moves } else { moves & G::Moves::only(candidate) };
        values[group] = values[group].wrapping_add(sum.per_index.wrapping_mul(candidate.index() as i64));
        best = best.max(std::hint::select_unpredictable(moves.is_empty(), i64::MIN, values[group]));
    }
    join_groups(view, |group| candidates[group].when(values[group] == best))
}
