//! Plays and counts the games of a matchup in which side a meets a field, or plays a cooperative game. It keeps
//! the same counts as the loop for duels in `counting`, which has no time to ask who sits where.

use std::ops::Range;

use super::choice_counting::ChoiceCounts;
use super::counting::GameCounts;
use super::dealing::GameHooks;
use super::seating::{outcome_for_sides, result_in, winners};
use super::{GameRecord, TypedMatchup};
use crate::error::Result;
use crate::game::{BySeat, Flow, Game, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View};
use crate::stats::{MatchupSide, ResultCounts, TableTally, Tally, add_counts};
use crate::strategy::{ChosenMove, SeatedPlayer};

/// The host for counted games at a table.
struct TableHost<'a, 'b, G: Game> {
    matchup: &'b TypedMatchup<'a, G>,
    /// The position of each seat's side in the current game.
    sides: BySeat<usize>,
    /// Each side's strategy in each seat, from the first time that it has to choose there.
    seated: Vec<BySeat<Option<SeatedPlayer<'a, G>>>>,
    rng: Rng,
    /// The events of the current game: those of side a, and those of all other players.
    events: [Vec<u64>; 2],
    /// How often each reason, such as a line of a priority list, decided a move of side a.
    reasons: Vec<u64>,
    /// The choices of side a.
    choices: ChoiceCounts,
}

impl<G: Game> Observer<G> for TableHost<'_, '_, G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[self.matchup.side_credited_for(seat)][event] += times;
    }
}

impl<G: Game> Host<G> for TableHost<'_, '_, G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        let (seat, side) = (view.seat, self.sides[view.seat]);
        let player = self.seated[side][seat].get_or_insert_with(|| self.matchup.seat(side));
        let ChosenMove { choice, reason } = player.choose_out_of_line(view, &mut self.rng);
        if self.matchup.side_credited_for(seat) == MatchupSide::A {
            self.reasons[usize::from(reason)] += 1;
            self.choices.add_choice(MatchupSide::A, view, choice);
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Plays and counts the games. With a learned strategy, other ensemble members' games are skipped.
    pub(super) fn count_at_a_table(
        &self,
        games: Range<u64>,
        mut records: Option<&mut Vec<GameRecord>>,
        mut dealer: Option<GameHooks<G::State>>,
    ) -> Result<Tally> {
        let table = self.table();
        let mut events = vec![0; self.game.description().events.len()];
        let mut host = TableHost {
            matchup: self,
            sides: BySeat::default(),
            seated: self.sides.iter().map(|_| BySeat::default()).collect(),
            rng: Rng::from_seed(0),
            events: [events.clone(), events.clone()],
            reasons: vec![0; self.sides[0].player.strategy.reason_count(self.game)],
            choices: ChoiceCounts::new::<G>(&self.setup),
        };
        let mut counts = GameCounts::new(self);

        let mut results =
            TableTally { seats: vec![ResultCounts::default(); table.judged_seats()], ..Default::default() };
        let mut state = self.start(games.start, &mut host.rng);
        for game in self.own_games(games) {
            let first = self.first_seat(game);
            host.rng = Rng::for_game(self.key, game);
            G::restart(&self.setup, &mut state, first, &mut host.rng);
            if let Some(dealer) = &mut dealer {
                (dealer.begin)(game, &mut state, &mut host.rng);
            }
            for seat in table.seats() {
                host.sides[seat] = G::side_in(&state, seat);
            }
            let outcome = self.play_to_the_end(&mut state, &mut host)?;

            let result = result_in(Seat::A, table, outcome);
            results.side_a += result;
            host.choices.end_a_game::<G>(|_| result);
            for (sum, seat) in results.seats.iter_mut().zip(table.in_turn_order(first)) {
                *sum += result_in(seat, table, outcome);
            }
            counts.add_length(G::length(&state), outcome_for_sides(table, outcome));
            counts.add_cards::<G>(&self.setup, &state, Seat::A, result);
            counts.tally.starter_wins += u64::from(winners(table, outcome).contains(first));
            counts.tally.with_chance += u64::from(host.rng.had_chance());
            counts.tally.hopeless +=
                u64::from(!matches!(outcome, Outcome::Won(_)) && G::is_hopeless(&self.setup, &state));
            add_counts(&mut events, &host.events[MatchupSide::A]);
            if let Some(dealer) = &mut dealer {
                (dealer.end)(game, &state, outcome);
            }
            if let Some(records) = &mut records {
                records.push(GameRecord {
                    game,
                    starter: self.side_credited_for(first),
                    ending: self.ending(game, &state, outcome),
                    events: host.events.clone(),
                });
            }
            for counts in &mut host.events {
                counts.fill(0);
            }
        }
        counts.tally.table = Some(results.into());
        Ok(counts.into_tally(
            [events, Vec::new()],
            [host.reasons, Vec::new()],
            host.choices.into_choices::<G>(&self.setup),
        ))
    }
}
