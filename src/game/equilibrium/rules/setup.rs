//! What is fixed for a whole matchup, and the deal that starts each game. A [`Setup`] is built once from the
//! rules and the two teams, and every game of the matchup reads it. A game's state refers to a card by its
//! number in its side's [`SideSetup`].

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;

use super::holding::Holding;
use super::mechanics::{GainTerms, Mechanics};
use super::rolls::RollResults;
use super::state::{State, Step};
use super::supply::{DealtCards, Supply};
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::team::Team;
use crate::game::equilibrium::cards::team::edit::{Edit, PRINTED_STATS};
use crate::game::equilibrium::table::board::Stats;
use crate::game::equilibrium::table::dice::RollDraw;
use crate::game::equilibrium::table::rule_keys::Rules;
use crate::game::equilibrium::table::sets::{BATTLES, Battle, Battles, Fighter, Slot, Slots, TEAM};
use crate::game::{Rng, Seat, mix};

/// One side's cards, numbered, and the supplies that its team and hand are filled from.
pub struct SideSetup {
    /// Each different card once, then the second abilities and the house rules. A card's number is its index
    /// here.
    cards: Vec<Arc<Card>>,
    /// For each card, a hash of its name, by which a learned agent knows the card in every matchup.
    name_hashes: Vec<u64>,
    /// For each card, the number of its second ability, if it has one.
    second_abilities: Vec<Option<u32>>,
    /// The numbers of the house rules in force.
    house_rules: Range<u32>,
    pub team: Supply,
    pub hand: Supply,
    /// The hand's cards followed by the side's `pile`, where the side has a `pile` and can draw from it.
    hand_and_pile: Option<Supply>,
    /// The numbers of the cards that are dealt at random. Combatants are numbered before Advantages, so these
    /// are consecutive.
    dealt_numbers: Range<usize>,
    /// Whether the side has an effect that draws, and Advantages beyond its starting hand.
    pub can_draw: bool,
    /// The side's alignment: +1 for light and -1 for dark.
    pub sign: i32,
    /// The number of Combatants that the side fields.
    pub team_size: f64,
}

impl SideSetup {
    fn new(rules: &Rules, side: &Team) -> Self {
        let mut cards = IndexSet::default();
        let team = Supply::new(&side.combatants, 0, rules.fielded, &mut cards);
        let hand = Supply::new(&side.advantages, TEAM, rules.hand, &mut cards);
        let can_draw = side.can_draw();
        let hand_and_pile = (can_draw && !side.pile.is_empty())
            .then(|| Supply::new(&[&side.advantages[..], &side.pile].concat(), TEAM, 0, &mut cards));
        let dealt = [&team, &hand].into_iter().filter(|supply| supply.is_dealt).map(Supply::numbers);
        let mut setup = Self {
            dealt_numbers: dealt.reduce(|team, hand| team.start..hand.end).unwrap_or(0..0),
            can_draw: can_draw && hand_and_pile.as_ref().unwrap_or(&hand).total() > hand.slots.count(),
            team_size: team.slots.count().into(),
            cards: Vec::new(),
            name_hashes: Vec::new(),
            second_abilities: Vec::new(),
            house_rules: 0..0,
            team,
            hand,
            hand_and_pile,
            sign: side.sign,
        };
        for card in &cards {
            setup.add(card.clone(), hash_of_name(card));
        }
        for (owner, card) in cards.iter().enumerate() {
            setup.second_abilities[owner] =
                card.second_ability.clone().map(|second| setup.add(second, mix(hash_of_name(card))));
        }
        let first = setup.cards.len() as u32;
        for rule in side.house_rules_in_force() {
            setup.add(rule.clone(), hash_of_name(rule));
        }
        setup.house_rules = first..setup.cards.len() as u32;
        setup
    }

    /// Appends a card, and returns its number.
    fn add(&mut self, card: Arc<Card>, name_hash: u64) -> u32 {
        self.cards.push(card);
        self.name_hashes.push(name_hash);
        self.second_abilities.push(None);
        self.cards.len() as u32 - 1
    }

    /// Adds, for each Combatant and each printed stat, a copy with one more point of that stat. No deal gives
    /// these copies: `rate` forces them into games through [`Self::raised`], to measure what a stat is worth.
    pub fn add_raised_cards(&mut self) {
        for (number, stat) in self.team.numbers().flat_map(|number| PRINTED_STATS.map(|stat| (number, stat)))
        {
            let raised =
                self.add(Edit::raised(&self.cards[number], stat, self.sign), self.name_hashes[number]);
            self.second_abilities[raised as usize] = self.second_abilities[number];
        }
    }

    /// The number of the copy of Combatant `number` that has one more point of `PRINTED_STATS[stat]`.
    pub fn raised(&self, number: u32, stat: usize) -> u32 {
        (self.cards.len() - (self.team.numbers().end - number as usize) * PRINTED_STATS.len() + stat) as u32
    }

    pub fn card(&self, number: u32) -> &Card {
        &self.cards[number as usize]
    }

    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.cards.iter().map(|card| &**card)
    }

    /// The house rules in force, each with its card number, in written order.
    pub fn house_rules(&self) -> impl Iterator<Item = (u32, &Card)> {
        self.house_rules.clone().map(|number| (number, self.card(number)))
    }

    pub fn name_hash(&self, number: u32) -> u64 {
        self.name_hashes[number as usize]
    }

    /// A Combatant's printed stats, with its morale counted toward this side.
    pub fn printed(&self, card: &Card) -> Stats {
        Stats::printed(card.stats, card.morale * self.sign)
    }

    /// The supplies, of the team and the hand, that are dealt at random.
    pub fn dealt_supplies(&self) -> impl Iterator<Item = &Supply> {
        [&self.team, &self.hand].into_iter().filter(|supply| supply.is_dealt)
    }

    /// The name and the number of copies of each card that can be dealt, in the order of their numbers.
    pub fn dealable(&self) -> Vec<(String, u32)> {
        // A `change` to the first Combatant leaves two different cards of one name.
        let mut seen = HashSet::new();
        let cards = self.cards[self.dealt_numbers.clone()].iter();
        let names =
            cards.map(|card| if seen.insert(&card.name) { card.name.clone() } else { card.to_string() });
        names.zip(self.dealt_supplies().flat_map(Supply::copies)).collect()
    }

    /// Calls `visit` once for each different card that was dealt to `holding`, with its index in
    /// [`Self::dealable`], the number of copies dealt, and whether it was used. A Combatant always counts as
    /// used.
    pub fn for_each_dealt(&self, holding: &Holding, mut visit: impl FnMut(usize, u32, bool)) {
        for supply in self.dealt_supplies() {
            for slot in supply.slots.iter() {
                let (card, mut was_played) = holding.as_dealt(slot);
                let mut held = 1;
                if supply.has_copies {
                    let copies = supply.slots.such_that(|other| holding.as_dealt(other).0 == card);
                    if !copies.before(slot).is_empty() {
                        continue;
                    }
                    was_played = copies.iter().any(|copy| holding.as_dealt(copy).1);
                    held = copies.count();
                }
                if self.dealt_numbers.contains(&(card as usize)) {
                    visit(card as usize - self.dealt_numbers.start, held, slot.is_combatant() || was_played);
                }
            }
        }
    }

    fn put(&self, holding: &mut Holding, slot: Slot, card: u32) {
        holding.put(slot, card, self.card(card));
    }

    /// Every Advantage that the side can come to hold, whether by the deal or by a draw.
    pub fn advantages(&self) -> &Supply {
        self.hand_and_pile.as_ref().unwrap_or(&self.hand)
    }

    /// Draws an Advantage that was never dealt or drawn, and returns its number. Returns `None` if none is
    /// left or the hand is full. `below(n)` must give a random number below `n`.
    pub fn draw(&self, holding: &mut Holding, below: impl FnOnce(u32) -> u32) -> Option<u32> {
        if !self.can_draw || holding.hand() == Slots::HAND {
            return None;
        }
        let card = self.advantages().draw(&mut holding.dealt_or_drawn(), below)?;
        let slot = holding.slot_to_refill()?;
        self.put(holding, slot, card);
        Some(card)
    }

    /// Replaces the hidden cards in the hand with a random sample of those that could be there. This is how
    /// the opponent's strategy determinizes a state.
    pub fn resample_hand(&self, holding: &mut Holding, rng: &mut Rng) {
        // A side with a `pile` starts with the hand that it lists, so only what it has drawn is unknown.
        let hidden = if self.hand_and_pile.is_some() { holding.drawn() } else { holding.hand() };
        if self.can_draw {
            holding.vacate(hidden);
            for _ in 0..hidden.count() {
                self.draw(holding, |left| rng.below(left));
            }
        } else if self.hand.is_dealt {
            let mut out = DealtCards::default();
            for slot in (self.hand.slots & !hidden).iter() {
                out.add(holding[slot]);
            }
            holding.vacate(hidden);
            for slot in hidden.iter() {
                self.put(holding, slot, self.hand.deal(&mut out, rng));
            }
        }
    }
}

fn hash_of_name(card: &Card) -> u64 {
    card.name.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte)))
}

/// The rules and both sides of one matchup, with what can be worked out before the first game.
pub struct Setup {
    pub rules: Rules,
    pub sides: [SideSetup; 2],
    /// The parts of the rules that the matchup's cards call on.
    pub has: Mechanics,
    /// The kinds of change that the `gain` fact has to weigh in this matchup.
    pub gain_terms: GainTerms,
    /// For a matchup without cards, each roll's [`RollDraw::threshold`] and the result of its success,
    /// indexed by battle and then by seat.
    plain_rolls: [[(u64, RollResults); 2]; BATTLES],
    /// The state that every game starts from, holding only the cards that need no deal.
    undealt: State,
}

impl Setup {
    pub fn new(rules: &Rules, teams: [&Team; 2]) -> Self {
        let sides = teams.map(|team| SideSetup::new(rules, team));
        let effects = sides.iter().flat_map(SideSetup::cards).map(|card| &card.effect);
        let mut undealt = State::default();
        for (seat, side) in Seat::BOTH.into_iter().zip(&sides) {
            for (_, rule) in side.house_rules() {
                undealt.holdings[seat].add_house_rule(rule);
            }
            for supply in [&side.team, &side.hand].into_iter().filter(|supply| !supply.is_dealt) {
                for (slot, position) in supply.slots.iter().zip(0..) {
                    place_card(&mut undealt, side, seat, slot, supply.card_at(position).0);
                }
            }
        }
        let mut setup = Self {
            rules: rules.clone(),
            gain_terms: GainTerms::of(effects),
            has: Mechanics::of(&sides),
            sides,
            plain_rolls: Default::default(),
            undealt,
        };
        for battle in setup.undealt.board.standing.battles().iter() {
            setup.plain_rolls[battle.number()] = Seat::BOTH.map(|seat| {
                let roll = battle.roll_of(seat);
                let throw = setup.undealt.effective_board(&setup).throw(roll);
                (RollDraw::threshold(throw.odds()), RollResults::of_success(roll, throw.morale))
            });
        }
        setup
    }

    /// In a matchup without cards, the threshold of `seat`'s roll in `battle` and the result of its success.
    pub fn plain_roll(&self, seat: Seat, battle: Battle) -> (u64, RollResults) {
        self.plain_rolls[battle.number()][seat]
    }

    pub fn start(&self, starter: Seat, rng: &mut Rng) -> State {
        let mut state = State::default();
        self.deal(&mut state, starter, rng);
        state
    }

    #[inline(never)]
    fn deal(&self, state: &mut State, starter: Seat, rng: &mut Rng) {
        state.clone_from(&self.undealt);
        state.owner = starter;
        for (seat, side) in Seat::BOTH.into_iter().zip(&self.sides) {
            for supply in side.dealt_supplies() {
                let mut out = DealtCards::default();
                for slot in supply.slots.iter() {
                    place_card(state, side, seat, slot, supply.deal(&mut out, rng));
                }
            }
        }
    }

    /// Starts a new game in the `state` of a finished one. A game without cards changes so few fields that
    /// resetting those is quicker than copying a whole state.
    pub fn start_again(&self, state: &mut State, starter: Seat, rng: &mut Rng) {
        if !self.has.cards {
            state.board.reset(self.undealt.board.standing);
            state.turn = 0;
            state.last_wound_turn = 0;
            state.owner = starter;
            state.step = Step::Reset;
            state.named = [Battles::NONE; 2];
        } else {
            self.deal(state, starter, rng);
        }
    }
}

/// Puts card `number` into a slot. A Combatant also goes onto the board, with its abilities and auras.
#[inline(always)]
pub fn place_card(state: &mut State, side: &SideSetup, seat: Seat, slot: Slot, number: u32) {
    let holding = &mut state.holdings[seat];
    let card = side.card(number);
    if !slot.is_combatant() {
        return holding.put(slot, number, card);
    }
    holding.put_ability(slot, number, card);
    if let Some(second) = side.second_abilities[number as usize] {
        holding.put_ability(slot.second_ability(), second, side.card(second));
    }
    let fighter = Fighter::new(seat, slot.number());
    state.board.field(fighter, side.printed(card), card.health());
    state.auras.field(fighter, card);
}
