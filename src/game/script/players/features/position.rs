//! Encodes the position that a seat chooses in: the numbers, the piles, who holds what, and the last few turns.

use smallvec::{SmallVec, smallvec};

use super::{ObservationEncoder, Topic};
use crate::game::script::declaration::parts::Visibility;
use crate::game::script::table::feature_layout::SeenPart;
use crate::game::{Key, Seat};

/// The order of a pile is encoded for this many cards at each end that matters.
const ORDERED_CARDS: usize = 3;

/// Working memory for counting the cards of one pile. All of it is 0 in between.
struct CardCounts {
    /// The copies of each printed card, and a bit for each that has any.
    copies: SmallVec<[u32; 128]>,
    present: SmallVec<[u64; 2]>,
    /// The total and the highest value of each amount.
    sums: SmallVec<[(i64, i32); 16]>,
}

impl ObservationEncoder<'_> {
    pub(super) fn encode_position(&mut self) {
        let (position, numbers, piles) = (self.position, &self.declared.numbers, &self.declared.piles);
        self.flag(
            Topic::TurnOrder.key().and(self.table.places_after(self.state.opening.first_player, self.seat)),
        );
        self.numeric(Topic::Turn.key(), position.turn as f32 / self.setup.rules.max_turns as f32);
        self.amount(Topic::Turn.key(), position.turn as i32);
        let others = self.table.in_turn_order(self.seat).skip(1).collect::<SmallVec<[Seat; 6]>>();
        let others = others.iter().copied();
        let printed_cards = usize::from(self.setup.cards.len());
        let counts = &mut CardCounts {
            copies: smallvec![0; printed_cards],
            present: smallvec![0; printed_cards.div_ceil(64)],
            sums: smallvec![(0, 0); self.setup.layout.amounts.len()],
        };
        for &SeenPart { part: number, relative, .. } in self.numbers() {
            self.number(Topic::Number.key().and(relative), number);
            let is_mine =
                numbers[number].owner == Some(self.seat) && numbers[number].visibility == Visibility::Open;
            let theirs = others.clone().map(|other| position.numbers[numbers.counterpart(number, other)]);
            if let Some(highest) = theirs.max().filter(|_| is_mine && !self.is_a_word(number)) {
                self.difference(Topic::Lead.key().and(relative), position.numbers[number], highest);
            }
        }
        for &SeenPart { part: pile, relative, .. } in self.piles() {
            self.amount(Topic::Count.key().and(relative), self.count(pile));
            let theirs = others.clone().map(|other| self.count(piles.counterpart(pile, other)));
            if let Some(most) = theirs.max().filter(|_| piles[pile].owner == Some(self.seat)) {
                self.difference(Topic::PileLead.key().and(relative), self.count(pile), most);
            }
            self.cards(Topic::Pile.key().and(relative), position.known_in(self.seat, pile), true, counts);
            self.order(relative, pile);
        }
        let seat = self.seat;
        for (relative, holder) in self.table.in_turn_order(self.seat).enumerate() {
            // What a player has gained may lie in any of its piles, and matters wherever it lies.
            let is_wanted = |&card: &usize| position.has_changed_hands() || !position.knows(seat, card);
            self.cards(
                Topic::Held.key().and(relative),
                position.held_by(self.seat, holder).filter(is_wanted),
                false,
                counts,
            );
        }
        self.encode_history();
    }

    /// Encodes how the numbers changed, which cards were moved and what the seat chose, in the last few turns.
    fn encode_history(&mut self) {
        let (position, seat) = (self.position, self.seat);
        let mut later = &position.numbers[..];
        for (age, earlier) in position.history.numbers().enumerate() {
            for &SeenPart { part: number, relative, .. } in
                self.numbers().iter().filter(|it| earlier[it.part] != later[it.part])
            {
                let key = Topic::EarlierNumber.key().and(age).and(relative);
                if self.is_a_word(number) {
                    self.flag(key.and(earlier[number] as usize));
                } else {
                    self.flag(key.and(later[number].saturating_sub(earlier[number]).clamp(-20, 20) as usize));
                }
            }
            later = earlier;
        }
        let age_of = |turn: u32| {
            Some((position.turn - turn) as usize).filter(|&age| age < position.turns_remembered())
        };
        for moved in position.history.moves().filter(|moved| moved.is_known.contains(seat)) {
            if let Some(age) = age_of(moved.turn) {
                let piles = Topic::MovedCard
                    .key()
                    .and(self.relative_pile(moved.from))
                    .and(self.relative_pile(moved.to));
                self.flag(piles.and(age).and(moved.printed.into()));
            }
        }
        for (order, choice) in
            position.history.choices(seat).enumerate().filter(|(_, it)| age_of(it.turn).is_some())
        {
            let key = Topic::OwnChoice.key().and(order).and(usize::from(choice.turn == position.turn));
            self.flag(self.identity(key.and(choice.decision), choice.offer));
        }
    }

    /// Encodes how many of each card there are, and the total of each amount. The order of the cards, which may be
    /// secret, makes no difference. Marks are left out unless `has_marks`.
    fn cards(
        &mut self,
        key: Key,
        cards: impl Iterator<Item = usize>,
        has_marks: bool,
        counts: &mut CardCounts,
    ) {
        let (setup, position) = (self.setup, self.position);
        let (amounts, first_mark) =
            (&setup.layout.amounts, setup.layout.amounts.len() - self.declared.marks.len());
        let CardCounts { copies, present, sums } = counts;
        let mut card_count = 0;
        cards.for_each(|card| {
            let printed = usize::from(position.cards[card].printed);
            copies[printed] += 1;
            present[printed / 64] |= 1 << (printed % 64);
            card_count += 1;
            if has_marks && first_mark < amounts.len() {
                for ((total, high), &mark) in
                    sums[first_mark..].iter_mut().zip(position.marks_for(self.seat, card))
                {
                    (*total, *high) = (*total + i64::from(mark), mark.max(*high));
                }
            }
        });
        if card_count == 0 {
            return;
        }
        for (word, bits) in present.iter_mut().enumerate() {
            while *bits != 0 {
                let printed = 64 * word + bits.trailing_zeros() as usize;
                *bits &= *bits - 1;
                let (count, values) =
                    (std::mem::take(&mut copies[printed]), &setup.cards[printed as u16].values);
                self.numeric(Topic::Known.of(key).and(printed), 0.5 + count as f32 / 4.0);
                for ((total, high), &(field, _)) in sums.iter_mut().zip(&amounts[..first_mark]) {
                    (*total, *high) =
                        (*total + i64::from(values[field]) * i64::from(count), values[field].max(*high));
                }
            }
        }
        for (sum, &(field, size)) in sums.iter_mut().zip(amounts) {
            let (total, high) = std::mem::take(sum);
            if total != 0 || high != 0 {
                self.numeric(Topic::Total.of(key).and(field), total as f32 / size / 2.0);
                self.numeric(
                    Topic::High.of(key).and(field),
                    if card_count <= 8 { high as f32 / size } else { 0.0 },
                );
            }
        }
    }

    /// Encodes the cards at both ends of a pile, as far as the seat knows their places.
    fn order(&mut self, relative: usize, pile: usize) {
        let (position, part) = (self.position, &self.declared.piles[pile]);
        let cards = &position.piles[pile];
        // The order of a hand hardly ever matters.
        if part.visibility == Visibility::Own && part.is_seen_by(self.seat) {
            return;
        }
        for depth in 0..ORDERED_CARDS.min(cards.len()) {
            for (end, card) in [(Topic::Top, cards[depth]), (Topic::Bottom, cards[cards.len() - 1 - depth])] {
                if position.knows_the_place(self.seat, card) {
                    self.flag(end.key().and(relative).and(depth).and(self.printed(card)));
                }
            }
        }
    }
}
