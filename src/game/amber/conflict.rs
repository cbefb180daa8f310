//! Amber's rules, as a state machine that asks a [`Host`] for each decision. `docs/amber.md` has them in
//! prose.
//!
//! In each round the holder of the initiative attacks, the other fighter defends, and the holder then presses
//! on or calls a pause. The state records its [`Step`], so a conflict can stop at any question and resume
//! there.

use std::convert::Infallible;

use super::cards::{ATTACK_SUITS, CardSet, Fighter};
use super::setup::{Rules, Setup};
use super::{Amber, decision, event, word};
use crate::game::{Flow, Halt, Host, Move, MoveSet, Outcome, Seat, View};

/// The whole state of one game of Amber.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Conflict {
    pub fighters: [Fighter; 2],
    /// The cards that the range allows an attack with.
    pub reach: CardSet,
    /// The number of attacks so far, which is the game's length.
    pub round: u32,
    /// How many more pauses each seat may call by choice. `u32::MAX` stands for no limit.
    pub calls_left: [u32; 2],
    /// The latest attack's rank.
    pub attack: u8,
    /// The current range's suit.
    pub range: u8,
    /// The suit of the opening range.
    pub opening: u8,
    /// The seat that has the initiative.
    pub holder: Seat,
    pub step: Step,
}

/// The point in the rules at which a conflict resumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// The conflict hasn't begun: the first fighter with a legal attack takes the initiative.
    Open,
    Attack,
    Defend,
    /// After a major defeat, the defender gives up a card from the pocket.
    Forfeit,
    /// The holder of the initiative calls a pause or presses on.
    Pause,
    /// The opponent vetoes the pause or agrees to it.
    Veto,
    /// After a pause, the holder of the initiative fights on or stops.
    HolderResumes,
    /// The holder has stopped, and the opponent fights on or stops too.
    OpponentResumes,
}

/// Something other than a move that a replay of Amber narrates.
#[derive(Clone, Copy)]
pub enum Event {
    /// This seat has no legal attack at the opening range.
    CannotOpen(Seat),
    /// A round begins.
    Round,
    /// This defender has no ready card in the attack's suit.
    NoAnswer(Seat),
    /// An attack's result: the defender, and the counted event from [`event`].
    Result(Seat, usize),
    /// A fighter flips the heart of rank `heart` to pay for a wound of size `wound`.
    Flipped { seat: Seat, heart: usize, wound: usize },
    /// A fighter's hearts leave this much of a wound unpaid.
    Unpaid { seat: Seat, wound: usize },
    /// A pause has made both pockets ready again.
    Paused,
}

impl Conflict {
    /// A conflict that is about to begin. `opening` is the opening range's suit, and `calls` is how many
    /// pauses each fighter may call.
    pub fn new(fighters: [Fighter; 2], first_player: Seat, opening: usize, calls: u32) -> Self {
        Self {
            fighters,
            reach: CardSet::of_group(opening),
            round: 0,
            calls_left: [calls; 2],
            attack: 0,
            range: opening as u8,
            opening: opening as u8,
            holder: first_player,
            step: Step::Open,
        }
    }

    /// Plays until the conflict ends or the host gives no answer. Either way, the result is an `Err` with the
    /// [`Halt`].
    #[inline(always)]
    pub fn play(&mut self, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Infallible> {
        let mut step = if self.step == Step::Open { self.open(setup, host)? } else { self.step };
        // Inlining gives each seat its own copy of the code, with fixed addresses and separate branches.
        loop {
            if self.holder == Seat::A {
                step = self.hold_the_initiative(Seat::A, step, setup, host)?;
            }
            step = self.hold_the_initiative(Seat::B, step, setup, host)?;
        }
    }

    /// Plays until the initiative changes hands. Each step returns the next.
    #[inline(always)]
    fn hold_the_initiative(
        &mut self,
        holder: Seat,
        mut step: Step,
        setup: &Setup,
        host: &mut impl Host<Amber>,
    ) -> Flow<Step> {
        while self.holder == holder {
            // The common steps come in sequence, not in the `match`, so each falls through without a jump.
            if step == Step::Pause {
                step = self.call_or_press(holder, setup, host)?;
            } else {
                std::hint::cold_path();
            }
            if step == Step::Attack {
                step = self.attack(holder, setup, host)?;
            }
            step = match step {
                Step::Defend => self.defend(holder.other(), setup, host)?,
                Step::Forfeit => self.forfeit(holder.other(), setup, host)?,
                Step::Veto => self.veto_or_pause(holder.other(), setup, host)?,
                _ => self.resume(step, setup, host)?,
            };
        }
        Ok(step)
    }

    /// Asks the host for a move. The step is recorded first, so that a copy of the state resumes at this
    /// question.
    #[inline(always)]
    fn ask(
        &mut self,
        step: Step,
        seat: Seat,
        legal: CardSet,
        setup: &Setup,
        host: &mut impl Host<Amber>,
    ) -> Flow<Move> {
        self.step = step;
        let decision = match step {
            Step::Open | Step::Attack => decision::ATTACK,
            Step::Defend => decision::DEFEND,
            Step::Forfeit => decision::FORFEIT,
            Step::Pause => decision::PAUSE,
            Step::Veto => decision::VETO,
            Step::HolderResumes | Step::OpponentResumes => decision::RESUME,
        };
        host.ask(View::new(setup, self, seat, decision, legal))
    }

    /// Whether nobody can win any more. If both fighters own equally many cards of each attack suit, every
    /// attack can be answered. That rules out a win unless unpaid wounds are fatal or a defender may decline.
    pub fn is_deadlocked(&self, rules: &Rules) -> bool {
        let [a, b] = &self.fighters;
        let has_equal_counts =
            |so_far: bool, suit: usize| so_far & (a.owned_piles[suit].count() == b.owned_piles[suit].count());
        (0..ATTACK_SUITS).fold(!rules.unpaid_wound_is_fatal && !rules.may_decline, has_equal_counts)
    }

    fn legal_attacks(&self, seat: Seat) -> CardSet {
        self.fighters[seat].ready & self.reach
    }

    /// Gives the initiative to the first fighter who can attack, or ends the conflict as a draw.
    fn open(&mut self, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        for seat in [self.holder, self.holder.other()] {
            if !self.legal_attacks(seat).is_empty() {
                self.holder = seat;
                return Ok(Step::Attack);
            }
            host.observe(setup, self, Event::CannotOpen(seat));
        }
        Err(Halt::Over(Outcome::Draw))
    }

    #[inline(always)]
    fn attack(&mut self, attacker: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        host.observe(setup, self, Event::Round);
        let card = self.ask(Step::Attack, attacker, self.legal_attacks(attacker), setup, host)?;
        host.count(attacker, event::ATTACK + card.group(), 1);
        self.fighters[attacker].play(card);
        self.round += 1;
        (self.attack, self.range) = (card.index() as u8, card.group() as u8);
        self.reach = setup.reach_after[card.group()];
        Ok(Step::Defend)
    }

    #[inline(always)]
    fn defend(&mut self, defender: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        let answers = self.fighters[defender].ready & CardSet::of_group(self.range.into());
        if answers.is_empty() {
            host.observe(setup, self, Event::NoAnswer(defender));
            return self.go_unanswered(defender, setup, host);
        }
        let legal = answers | CardSet::only(word::DECLINE).when(setup.rules.may_decline);
        let answer = self.ask(Step::Defend, defender, legal, setup, host)?;
        if answer == word::DECLINE {
            return self.go_unanswered(defender, setup, host);
        }
        self.fighters[defender].play(answer);
        let (attack, answer) = (usize::from(self.attack), answer.index());
        if answer > attack {
            self.report_result(defender, setup, host, event::REVERSAL);
            self.holder = defender;
        } else if answer == attack {
            self.report_result(defender, setup, host, event::PARRY);
        } else {
            self.report_result(defender, setup, host, event::PARTIAL_DEFEAT);
            self.pay_wound(defender, setup, host, attack - answer)?;
        }
        Ok(Step::Pause)
    }

    /// Resolves an attack that got no answer: a major defeat, or a complete defeat if the defender has no
    /// hearts.
    #[inline(always)]
    fn go_unanswered(&mut self, defender: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        if self.fighters[defender].hearts().is_empty() {
            self.report_result(defender, setup, host, event::COMPLETE_DEFEAT);
            return Err(Halt::Over(Outcome::win_for(self.holder)));
        }
        self.report_result(defender, setup, host, event::MAJOR_DEFEAT);
        self.pay_wound(defender, setup, host, self.attack.into())?;
        Ok(if self.fighters[defender].pocket.is_empty() { Step::Pause } else { Step::Forfeit })
    }

    /// Tells the host an attack's result, both to count and to narrate.
    fn report_result(&self, defender: Seat, setup: &Setup, host: &mut impl Host<Amber>, result: usize) {
        host.count(defender, result, 1);
        host.observe(setup, self, Event::Result(defender, result));
    }

    /// Pays for a wound with the lowest heart that covers it. If none does, the highest heart is flipped, and
    /// the rest of the wound is paid in the same way if the rules allow hearts to combine.
    #[inline(always)]
    fn pay_wound(
        &mut self,
        seat: Seat,
        setup: &Setup,
        host: &mut impl Host<Amber>,
        mut wound: usize,
    ) -> Flow {
        loop {
            let hearts = self.fighters[seat].hearts();
            if hearts.is_empty() {
                break;
            }
            let covering = hearts & !CardSet::before(Move::new(wound, 0));
            let heart = if covering.is_empty() { hearts.last() } else { covering.first() }.index();
            self.fighters[seat].flip(heart);
            host.observe(setup, self, Event::Flipped { seat, heart, wound });
            if heart >= wound {
                return Ok(());
            }
            wound -= heart;
            if !setup.rules.combine_hearts {
                break;
            }
        }
        host.observe(setup, self, Event::Unpaid { seat, wound });
        if setup.rules.unpaid_wound_is_fatal {
            self.report_result(seat, setup, host, event::FATAL_WOUND);
            return Err(Halt::Over(Outcome::win_for(self.holder)));
        }
        Ok(())
    }

    #[inline(always)]
    fn forfeit(&mut self, defender: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        let card = self.ask(Step::Forfeit, defender, self.fighters[defender].pocket, setup, host)?;
        self.fighters[defender].forfeit(card);
        Ok(Step::Pause)
    }

    #[inline(always)]
    fn call_or_press(&mut self, holder: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        if self.round >= setup.rules.max_rounds {
            return Err(Halt::Over(Outcome::Unfinished));
        }
        let can_attack = !self.legal_attacks(holder).is_empty();
        let (call, press) = (CardSet::only(word::CALL), CardSet::only(word::PRESS));
        let legal = if can_attack && self.calls_left[holder] > 0 {
            call | press
        } else {
            std::hint::cold_path();
            if can_attack { press } else { call }
        };
        if self.ask(Step::Pause, holder, legal, setup, host)? == word::PRESS {
            return Ok(Step::Attack);
        }
        host.count(holder, event::PAUSE_CALL, 1);
        self.calls_left[holder] -= u32::from(can_attack & setup.rules.max_pauses.is_some());
        Ok(Step::Veto)
    }

    #[inline(always)]
    fn veto_or_pause(&mut self, opponent: Seat, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        let legal = CardSet::only(word::AGREE)
            | CardSet::only(word::VETO).when(!self.legal_attacks(opponent).is_empty());
        if self.ask(Step::Veto, opponent, legal, setup, host)? == word::VETO {
            host.count(opponent, event::VETO, 1);
            self.holder = opponent;
            return Ok(Step::Attack);
        }
        for fighter in &mut self.fighters {
            fighter.empty_pocket();
        }
        if setup.rules.pause_resets_range {
            self.range = self.opening;
            self.reach = CardSet::of_group(self.opening.into());
        }
        host.observe(setup, self, Event::Paused);
        Ok(Step::HolderResumes)
    }

    /// After a pause, asks one fighter whether to fight on. The conflict is a draw if both stop.
    #[inline(always)]
    fn resume(&mut self, step: Step, setup: &Setup, host: &mut impl Host<Amber>) -> Flow<Step> {
        let is_second_to_decide = step == Step::OpponentResumes;
        let seat = self.holder.other_if(is_second_to_decide);
        let legal =
            CardSet::only(word::STOP) | CardSet::only(word::FIGHT).when(!self.legal_attacks(seat).is_empty());
        if self.ask(step, seat, legal, setup, host)? == word::FIGHT {
            self.holder = seat;
            return Ok(Step::Attack);
        }
        if is_second_to_decide { Err(Halt::Over(Outcome::Draw)) } else { Ok(Step::OpponentResumes) }
    }
}
