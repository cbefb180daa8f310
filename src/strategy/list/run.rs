//! Carries out a compiled list. This is the hottest code in the program.

use super::List;
use super::compile::{Line, Order, Program, Test, any_move_of};
use super::expression::{Condition, Number};
use crate::game::{Game, MOST_GROUPS, Move, MoveSet, Rng, Varies, View};

const MEMO_ENTRIES: usize = 512;

/// What a list yielded in recent situations, by their digest. It holds for one seat of one matchup.
pub struct Memo<G: Game>(Box<[Remembered<G>; MEMO_ENTRIES]>);

struct Remembered<G: Game> {
    digest: u64,
    reason: usize,
    ties: G::Moves,
}

impl<G: Game> Default for Memo<G> {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| Remembered {
            digest: u64::MAX,
            reason: 0,
            ties: G::Moves::NONE,
        })))
    }
}

impl<G: Game> List<G> {
    /// One of the legal moves, and the place of its reason in [`List::reasons`].
    #[inline(always)]
    pub fn choose(&self, view: View<G>, rng: &mut Rng, memo: &mut Memo<G>) -> (Move, usize) {
        let program = &self.programs[view.decision];
        if let Some(digest) = view.digest()
            && let Some(bits) = program.digest_bits
        {
            let digest = digest & bits;
            let entry = &mut memo.0
                [(digest.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MEMO_ENTRIES.ilog2())) as usize];
            if entry.digest != digest {
                *entry = program.work_out(view, rng, digest);
            }
            return (pick_if_tied(entry.ties, rng), entry.reason);
        }
        let (line, passing) = program.first_to_yield(view, rng);
        (line.order.choose(view, passing, rng), line.reason)
    }
}

impl<G: Game> Program<G> {
    #[inline(always)]
    fn first_to_yield(&self, view: View<G>, rng: &mut Rng) -> (&Line<G>, G::Moves) {
        for line in &self.lines {
            let mut passing = view.legal & line.mask;
            for test in &line.tests {
                passing &= test.passing(view, passing, rng);
            }
            if !passing.is_empty() {
                return (line, passing);
            }
        }
        unreachable!("a decision's last default line always yields")
    }

    #[cold]
    #[inline(never)]
    fn work_out(&self, view: View<G>, rng: &mut Rng, digest: u64) -> Remembered<G> {
        let (line, passing) = self.first_to_yield(view, rng);
        Remembered { digest, reason: line.reason, ties: line.order.best(view, passing) }
    }
}

#[inline(always)]
fn pick_if_tied<M: MoveSet>(ties: M, rng: &mut Rng) -> Move {
    if ties.has_several() { ties.pick(rng) } else { ties.first() }
}

impl<G: Game> Test<G> {
    /// May hold moves outside `among`.
    #[inline(always)]
    fn passing(&self, view: View<G>, among: G::Moves, rng: &mut Rng) -> G::Moves {
        let decision = &G::DECISIONS[view.decision];
        match self {
            Self::Table { fact, lowest, masks } => {
                masks[(view.fact(*fact, any_move_of(0)) - lowest) as usize]
            }
            Self::Sum(sum, comparison) => among.when(comparison.holds(sum_for_group(sum, view, 0).cmp(&0))),
            Self::GroupTable { fact, lowest, masks } if decision.has_moves => {
                let values = fact_by_group(view, *fact, among);
                join_groups::<G>(|group| masks[(values[group] - lowest) as usize])
            }
            Self::GroupSum(sum, comparison) if decision.has_moves => {
                let sums = sum_by_group(sum, view, among);
                join_groups::<G>(|group| among.when(comparison.holds(sums[group].cmp(&0))))
            }
            Self::General(condition) => passing_in_general(condition, view, among, rng),
            Self::GroupTable { .. } | Self::GroupSum(..) => unreachable!("words have no groups"),
        }
    }
}

impl<G: Game> Order<G> {
    #[inline(always)]
    fn choose(&self, view: View<G>, among: G::Moves, rng: &mut Rng) -> Move {
        let decision = &G::DECISIONS[view.decision];
        // Whether there is a tie is hard to predict, so drawing every time is quicker than asking.
        let mut tie_break =
            |best: Move| if decision.spans_groups { among.pick_at(best.index(), rng) } else { best };
        match self {
            _ if !decision.has_moves => among.first(),
            Self::Word => among.first(),
            Self::HighestIndex => tie_break(among.last()),
            Self::LowestIndex => tie_break(among.first()),
            _ => self.best(view, among).pick(rng),
        }
    }

    /// All the moves that tie for best.
    #[inline(always)]
    fn best(&self, view: View<G>, among: G::Moves) -> G::Moves {
        let at_index_of = |best: Move| among & G::Moves::of_index(best.index(), 0b1111);
        match self {
            Self::Word | Self::Any => among,
            Self::HighestIndex => at_index_of(among.last()),
            Self::LowestIndex => at_index_of(among.first()),
            Self::GroupSum(sum) => best_by_group(sum, view, among),
            Self::General { number, lowest } => best_in_general(number, *lowest, view, among),
        }
    }
}

#[inline(always)]
fn join_groups<G: Game>(moves: impl Fn(usize) -> G::Moves) -> G::Moves {
    let mut joined = G::Moves::NONE;
    for group in 0..G::GROUPS {
        joined |= moves(group) & G::Moves::of_group(group);
    }
    joined
}

#[inline(always)]
fn fact_by_group<G: Game>(view: View<G>, fact: G::Fact, among: G::Moves) -> [i64; MOST_GROUPS] {
    if !G::DECISIONS[view.decision].spans_groups {
        return [view.fact(fact, any_move_of(among.last().group())); MOST_GROUPS];
    }
    view.fact_by_group(fact)
}

/// A sum without its index term. It has no nested terms.
#[inline(always)]
fn sum_for_group<G: Game>(sum: &Number<G::Fact>, view: View<G>, group: usize) -> i64 {
    let mut total = sum.constant;
    for (weight, reading) in &sum.facts {
        total = total.wrapping_add(weight.wrapping_mul(view.fact(reading.fact, any_move_of(group))));
    }
    total
}

#[inline(always)]
fn sum_by_group<G: Game>(sum: &Number<G::Fact>, view: View<G>, among: G::Moves) -> [i64; MOST_GROUPS] {
    let mut totals = [0, 1, 2, 3].map(|group| sum.constant.wrapping_add(sum.per_group.wrapping_mul(group)));
    for (weight, reading) in &sum.facts {
        let values = fact_by_group(view, reading.fact, among);
        for group in 0..G::GROUPS {
            totals[group] = totals[group].wrapping_add(weight.wrapping_mul(values[group]));
        }
    }
    totals
}

/// Within a group only the index matters, so each group puts up its best move and those are compared.
#[inline(always)]
fn best_by_group<G: Game>(sum: &Number<G::Fact>, view: View<G>, among: G::Moves) -> G::Moves {
    let mut values = sum_by_group(sum, view, among);
    let mut entrants = [G::Moves::NONE; MOST_GROUPS];
    let mut best = i64::MIN;
    for group in 0..G::GROUPS {
        let moves = among & G::Moves::of_group(group);
        let entrant = if sum.per_index > 0 { moves.last() } else { moves.first() };
        entrants[group] = if sum.per_index == 0 { moves } else { moves & G::Moves::only(entrant) };
        values[group] = values[group].wrapping_add(sum.per_index.wrapping_mul(entrant.index() as i64));
        best = best.max(std::hint::select_unpredictable(moves.is_empty(), i64::MIN, values[group]));
    }
    join_groups::<G>(|group| entrants[group].when(values[group] == best))
}

fn value_for<G: Game>(number: &Number<G::Fact>, view: View<G>, tested: Move) -> i64 {
    number.value(tested, &|fact| view.fact(fact, tested))
}

#[inline(never)]
fn best_in_general<G: Game>(
    number: &Number<G::Fact>,
    lowest: bool,
    view: View<G>,
    among: G::Moves,
) -> G::Moves {
    if !among.has_several() {
        return among;
    }
    let (mut best, mut ties) = (i64::MIN, G::Moves::NONE);
    for tested in among.moves() {
        let value = value_for(number, view, tested);
        // `!` reverses the order as negation does, and can't overflow.
        let value = if lowest { !value } else { value };
        ties = ties.when(value <= best) | G::Moves::only(tested).when(value >= best);
        best = best.max(value);
    }
    ties
}

#[inline(never)]
fn passing_in_general<G: Game>(
    condition: &Condition<G::Fact>,
    view: View<G>,
    among: G::Moves,
    rng: &mut Rng,
) -> G::Moves {
    let keep = |varies: Varies, holds: &mut dyn FnMut(Move) -> bool| match varies {
        Varies::Never => among.when(holds(among.first())),
        _ => among
            .moves()
            .fold(G::Moves::NONE, |kept, tested| kept | G::Moves::only(tested).when(holds(tested))),
    };
    match condition {
        _ if among.is_empty() => among,
        Condition::Compare(left, comparison, right) => {
            keep(left.varies().max(right.varies()), &mut |tested| {
                comparison.holds(value_for(left, view, tested).cmp(&value_for(right, view, tested)))
            })
        }
        Condition::Chance(percent) => {
            let draw = (rng.unit() * 100.0) as i64;
            keep(percent.varies(), &mut |tested| {
                let percent = value_for(percent, view, tested);
                rng.note_say((1..100).contains(&percent));
                draw < percent
            })
        }
        Condition::Not(inner) => among & !passing_in_general(inner, view, among, rng),
        Condition::All(parts) => {
            parts.iter().fold(among, |left, part| passing_in_general(part, view, left, rng))
        }
        Condition::Any(parts) => parts.iter().fold(G::Moves::NONE, |passed, part| {
            passed | passing_in_general(part, view, among & !passed, rng)
        }),
    }
}
