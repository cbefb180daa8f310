//! Encodes an Equilibrium position or move as the features that a learned agent's network reads.
//!
//! Nothing here reads the opponent's hand or sealed declarations. Each card has features of its own, so the
//! agent learns the card's value whatever its effect is. Features are numbered in the order in which this
//! code names them, and stored networks depend on those numbers.

use std::borrow::Cow;

use super::gain::WIN;
use crate::game::equilibrium::cards::Timing;
use crate::game::equilibrium::cards::effect::Action;
use crate::game::equilibrium::rules::effective_board::EffectiveBoard;
use crate::game::equilibrium::rules::plays::Play;
use crate::game::equilibrium::rules::state::Step;
use crate::game::equilibrium::table::board::Stat;
use crate::game::equilibrium::table::sets::{Battles, FIGHTERS, Fighter, Fighters, Roll, Slot};
use crate::game::{Category, FeatureWriter, Features, Move, MoveValues, Seat, with_fast_bit_instructions};

/// The number of network inputs: those for a position, followed by those for a move.
pub const INPUTS: usize = POSITION_INPUTS + 2_400;
/// The number of inputs that are set aside for a position.
const POSITION_INPUTS: usize = 5_000;
/// The number of buckets that cards' names are hashed into (the hashing trick). Two cards that share a bucket
/// still differ in their odds and `gain`.
const NAME_BUCKETS: usize = 401;
/// Where more clauses wait than this, a learned agent is shown those that are due soonest.
const WAITING_CLAUSES_SHOWN: usize = 32;

/// The name bucket of the card in one of `seat`'s slots.
fn name_bucket(effective: EffectiveBoard, seat: Seat, slot: Slot) -> Category {
    name_bucket_of_number(effective, seat, effective.state.holdings[seat][slot])
}

/// The name bucket of `seat`'s card with the number `card`.
fn name_bucket_of_number(effective: EffectiveBoard, seat: Seat, card: u32) -> Category {
    let hash = effective.setup.sides[seat].name_hash(card);
    Category::clamped((hash % NAME_BUCKETS as u64) as i32, 0..=NAME_BUCKETS as i32 - 1)
}

/// Whether the Combatant is one wound from falling.
fn is_frail(effective: EffectiveBoard, fighter: Fighter) -> Category {
    Category::from_bool(effective.board.is_one_wound_from_falling(fighter))
}

/// How far the turn has come: 0 before the declarations, 1 during them, 2 before the dice, 3 with the dice
/// showing, and 4 after Resolution.
fn stage(step: Step) -> i32 {
    match step {
        Step::Reset | Step::Preparation | Step::BeginDeclaring => 0,
        Step::Plays(Timing::Start | Timing::Preparation) => 0,
        Step::Declare => 1,
        Step::InitialRoll | Step::Plays(Timing::Declared) => 2,
        Step::Reroll | Step::Resolution | Step::Plays(Timing::Rolled | Timing::Rerolled) => 3,
        _ => 4,
    }
}

with_fast_bit_instructions! {
    /// Adds the features of the position, as `seat` sees it.
    pub fn encode_position(effective: EffectiveBoard, seat: Seat, features: &mut Features) {
        let EffectiveBoard { setup, state, board } = effective;
        let writer = &mut features.starting_at(0);

        // The turn and the morale track.
        let stage = stage(state.step);
        let is_mine = |side: Seat| Category::from_bool(side == seat);
        let when = Category::clamped(stage, 0..=4);
        writer
            .one_hot(when.cross(is_mine(state.owner)).cross(Category::from_bool(state.queue[1].is_some() && stage != 1)));
        writer.one_hot(Category::clamped(state.turn as i32, 1..=12));
        writer.one_hot(Category::clamped((setup.rules.max_turns - state.turn) as i32, 0..=4));
        let lead = f64::from(board.lead(seat)) / f64::from(setup.rules.goal);
        writer.one_hot(Category::clamped((lead * 10.0) as i32, -9..=9));
        writer.numeric(Category::from_bool(true), lead);

        // The Combatants who stand.
        let frail = board.standing.such_that(|fighter| board.is_one_wound_from_falling(fighter));
        let count =
            |fighters: Fighters, seat, least| Category::clamped(fighters.of(seat).count() as i32, least..=4);
        let team = |seat| count(board.standing, seat, 1).cross(count(frail, seat, 0));
        writer.one_hot(team(seat).cross(team(seat.other())));
        writer.write_each(4 * NAME_BUCKETS + 40, board.standing.iter(), |writer, fighter| {
            let whose = is_mine(fighter.seat());
            writer.one_hot(
                name_bucket(effective, fighter.seat(), fighter.slot()).cross(whose).cross(is_frail(effective, fighter)),
            );
            writer.one_hot(Category::clamped(board.health(fighter) - board.wounds(fighter), 1..=6).cross(whose));
            writer.numeric(whose.cross(when), board[fighter][Stat::Shields].min(2).into());
            writer.numeric(whose, board[fighter][Stat::Taunts].min(1).into());
        });

        // The player's own hand, each side's unused abilities, and the play on top of the stack.
        let holding = &state.holdings[seat];
        writer.write_each(NAME_BUCKETS, holding.hand().iter(), |writer, slot| writer.one_hot(name_bucket(effective, seat, slot)));
        for side in [seat, seat.other()] {
            let holding = &state.holdings[side];
            writer.one_hot(
                Category::clamped(holding.hand().count() as i32, 0..=6).cross(Category::from_bool(state.silenced[side])),
            );
            let abilities = holding.abilities() & holding.unspent() & board.standing.slots(side);
            writer.write_each(NAME_BUCKETS, abilities.iter(), |writer, slot| writer.one_hot(name_bucket(effective, side, slot)));
        }
        let top_of_stack = state.stack.plays().last().into_iter();
        writer.write_each(NAME_BUCKETS, top_of_stack, |writer, play| {
            writer.one_hot(name_bucket_of_number(effective, play.seat, play.card_number()));
        });

        // The odds of every possible battle: in this turn if it can still be declared, and otherwise once
        // this turn's changes are over.
        let next_turn = state.lasting.board_in(state.turn + 1, board);
        let coming = if stage <= 1 { effective } else { EffectiveBoard { board: &next_turn, ..effective } };
        let battles = board.standing.battles();
        let share = 1.0 / f64::from(battles.count());
        writer.write_each(40, battles.iter(), |writer, battle| {
            let roll = battle.roll_of(seat);
            let alone = Category::from_bool(battles.count() == 1);
            let case = is_frail(effective, roll.roller).cross(is_frail(effective, roll.target)).cross(alone);
            writer.numeric(case, share * coming.odds(roll));
            writer.numeric(case, share * coming.odds(roll.opposite()));
        });

        // What the declared battles are likely to do.
        let (declared, as_rolled) = match stage {
            1 => (state.named[seat], false),
            2 | 3 => (state.battles(), stage == 3),
            _ => (Battles::NONE, false),
        };
        let yet_to_declare = if stage == 1 { state.yet_to_declare.of(seat).count() as i32 } else { 0 };
        writer.one_hot(Category::clamped(yet_to_declare, 0..=4));
        Forecast::of(effective, seat, declared, as_rolled).encode(
            effective,
            seat,
            Category::clamped(stage, 1..=3),
            writer,
        );

        // Stored networks know their inputs by number, so any new features go last.
        if setup.has.delays || setup.has.hides {
            encode_delays_and_hides(effective, seat, writer);
        }
    }
}

/// Adds the features of each waiting clause, and of who is hidden in this turn and the next.
#[inline(never)]
fn encode_delays_and_hides(effective: EffectiveBoard, seat: Seat, writer: &mut FeatureWriter) {
    let EffectiveBoard { setup, state, board } = effective;
    let mut shown = Cow::from(&state.waiting);
    if shown.len() > WAITING_CLAUSES_SHOWN {
        shown.to_mut().sort_by_key(|clause| clause.due);
    }
    writer.write_each(2 * NAME_BUCKETS + 120, shown.iter().take(WAITING_CLAUSES_SHOWN), |writer, waiting| {
        let action_kind = match waiting.clause(setup).action {
            Action::Wound | Action::Strike(_) => 0,
            Action::Heal | Action::Revive | Action::Shield => 1,
            Action::Change(..) | Action::Lead(_) => 2 + i32::from(waiting.amount < 0),
            _ => 4,
        };
        let maker = waiting.play.seat;
        let turns = (waiting.due - state.turn) as i32;
        let falls_on_me = Category::from_bool(waiting.target.map_or(maker, Fighter::seat) == seat);
        // 0 for no standing target, 2 for a target that is one wound from falling, and 1 for any other.
        let target_state = waiting
            .target
            .filter(|&target| board.standing.contains(target))
            .map_or(0, |target| 1 + i32::from(board.is_one_wound_from_falling(target)));
        writer.one_hot(
            Category::clamped(action_kind, 0..=4)
                .cross(falls_on_me)
                .cross(Category::clamped(target_state, 0..=2))
                .cross(Category::clamped(turns, 1..=4)),
        );
        let name = name_bucket_of_number(effective, maker, waiting.play.card_number());
        // `feel` looks as a turn begins, when a clause that is about to apply has 0 turns to wait.
        writer.numeric(name.cross(Category::from_bool(maker == seat)), 1.0 / f64::from(turns).max(0.5));
    });
    for turn in [state.turn, state.turn + 1] {
        writer.write_each(4, (effective.hidden_in(turn) & board.standing).iter(), |writer, hidden| {
            writer
                .numeric(Category::from_bool(hidden.seat() == seat).cross(is_frail(effective, hidden)), 1.0);
        });
    }
    writer.check_ends_by(POSITION_INPUTS);
}

/// The wounds and morale that a set of battles can be expected to bring.
struct Forecast {
    /// For each Combatant, the probabilities that it takes no wound and exactly one wound.
    wounds: [[f64; 2]; FIGHTERS],
    /// The expected change in the lead of the side that the forecast is for.
    lead: f64,
}

impl Forecast {
    /// Forecasts `battles` for `seat`. With `as_rolled`, the dice that are showing count.
    #[inline(always)]
    fn of(effective: EffectiveBoard, seat: Seat, battles: Battles, as_rolled: bool) -> Self {
        let mut forecast = Self { wounds: [[1.0, 0.0]; FIGHTERS], lead: 0.0 };
        let is_declaring = effective.state.step == Step::Declare;
        for side in Seat::BOTH {
            let rolls = match effective.setup.rules.one_way {
                true if is_declaring => battles.when(side == seat),
                true => battles & effective.state.named[side],
                false => battles,
            };
            for roll in rolls.rolls_of(side) {
                let throw = if as_rolled { effective.as_rolled(roll) } else { effective.throw(roll) };
                let odds = throw.odds();
                let [none, one] = forecast.wounds[roll.target.number()];
                forecast.wounds[roll.target.number()] =
                    [none * (1.0 - odds), one * (1.0 - odds) + none * odds];
                forecast.lead += odds * f64::from(if side == seat { throw.morale } else { -throw.morale });
            }
        }
        forecast
    }

    /// Adds the forecast as features, with separate inputs for each case of `when`. Each side has the
    /// expected numbers of wounded and of fallen Combatants and the chance that all fall. The change in the
    /// lead comes last.
    #[inline(always)]
    fn encode(&self, effective: EffectiveBoard, seat: Seat, when: Category, writer: &mut FeatureWriter) {
        let board = effective.board;
        for side in [seat, seat.other()] {
            let (mut hurt, mut fallen, mut all_fall) = (0.0, 0.0, 1.0);
            for fighter in board.standing.of(side).iter() {
                let [none, one] = self.wounds[fighter.number()];
                let falls =
                    match board.health(fighter) - board.wounds(fighter) + board[fighter][Stat::Shields] {
                        1 => 1.0 - none,
                        2 => 1.0 - none - one,
                        _ => 0.0,
                    };
                hurt = hurt + 1.0 - none - falls;
                fallen += falls;
                all_fall *= falls;
            }
            for value in [hurt, fallen, all_fall] {
                writer.numeric(when, value);
            }
        }
        writer.numeric(when, (2.0 * self.lead / f64::from(effective.setup.rules.goal)).clamp(-2.0, 2.0));
    }
}

with_fast_bit_instructions! {
    /// Adds the features of the move `choice`. `gains` holds the `gain` of each play.
    pub fn encode_move(effective: EffectiveBoard, seat: Seat, choice: Move, gains: &MoveValues, features: &mut Features) {
        let EffectiveBoard { setup, state, board } = effective;
        let writer = &mut features.starting_at(POSITION_INPUTS);
        let is_declaring = state.step == Step::Declare;
        let when = Category::clamped(stage(state.step), 0..=4);
        writer.one_hot(
            when.cross(Category::from_bool(choice.is_word())).cross(Category::from_bool(state.stack.plays().is_empty())),
        );

        // A play: its card, its gain, and the Combatant that it chooses.
        let play = (!is_declaring && !choice.is_word()).then(|| Play::new(effective, seat, choice));
        writer.write_each(3 * NAME_BUCKETS + 200, play.into_iter(), |writer, play| {
            let gain = f64::from(gains[choice]) / WIN as f64;
            let card = play.card(setup);
            let name = name_bucket(effective, seat, play.slot);
            let is_ability = Category::from_bool(play.is_ability());
            writer.one_hot(name);
            writer.numeric(name, 2.0 * gain);
            writer.numeric(when, 4.0 * gain);
            // The gain on a signed logarithmic scale.
            let size = gains[choice].signum() * (gains[choice].abs() / 12 + 1).ilog2() as i32
                + gains[choice].signum();
            writer.one_hot(Category::clamped(size, -3..=7).cross(is_ability));
            let chosen = play.chosen(card).filter(|&chosen| board.standing.contains(chosen));
            writer.write_each(NAME_BUCKETS, chosen.into_iter(), |writer, chosen| {
                writer.one_hot(is_frail(effective, chosen).cross(Category::from_bool(chosen.seat() == seat)).cross(when));
            });
        });

        // A declaration: the forecast with this battle added, and then either the hold or the battle itself.
        writer.write_each(
            2 * NAME_BUCKETS + 100,
            is_declaring.then(|| state.chooser(seat)).into_iter(),
            |writer, roller| {
                let roll = Roll { roller, target: Fighter::new(seat.other(), choice.group()) };
                let named = state.named[seat] | Battles::only(roll.battle()).when(!choice.is_word());
                Forecast::of(effective, seat, named, false).encode(
                    effective,
                    seat,
                    Category::from_bool(state.yet_to_declare.of(seat).count() == 1),
                    writer,
                );
                writer.write_each(NAME_BUCKETS + 2, choice.is_word().then_some(roller).into_iter(), |writer, holder| {
                    writer.one_hot(name_bucket(effective, seat, holder.slot()));
                    writer.one_hot(is_frail(effective, holder));
                });
                writer.write_each(NAME_BUCKETS + 60, (!choice.is_word()).then_some(roll).into_iter(), |writer, roll| {
                    writer.one_hot(name_bucket(effective, seat.other(), roll.target.slot()));
                    let case = is_frail(effective, roller).cross(is_frail(effective, roll.target));
                    let is_shared =
                        Category::from_bool(!state.named[seat].involving(Fighters::only(roll.target)).is_empty());
                    writer.one_hot(case.cross(is_shared));
                    let (odds, risk) = (effective.odds(roll), effective.odds(roll.opposite()));
                    writer.numeric(case, odds);
                    writer.numeric(case, risk);
                    // A battle that the enemy is likely to name anyway is no new risk.
                    let appeal = |ally| {
                        effective.odds(Roll { roller: roll.target, target: ally })
                            - effective.odds(Roll { roller: ally, target: roll.target })
                    };
                    let mut others = (board.standing.of(seat) & !Fighters::only(roller)).iter();
                    let is_best_for_the_enemy = others.all(|ally| appeal(ally) <= risk - odds);
                    writer.numeric(case.cross(Category::from_bool(is_best_for_the_enemy)), risk - odds);
                });
            },
        );
    }
}
