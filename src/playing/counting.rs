//! Plays a range of one matchup's games and counts them into a [`Tally`]. This is the program's hot loop: the
//! engine's threads spend nearly all their time in `play_and_count`. That loop is for duels, and
//! `table_counting` has the one for any other table.

use std::ops::Range;

use super::choice_counting::ChoiceCounts;
use super::dealing::GameHooks;
use super::seating::{Ending, Starter, outcome_of_a_duel, seat_of, side_in};
use crate::error::Result;
use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, StreamKey, View,
    with_fast_bit_instructions,
};
use crate::stats::choices::Choices;
use crate::stats::{
    CardTally, Copies, GameResult, Lengths, MatchupOutcome, MatchupSide, ResultCounts, SideTally, Tally,
    ensemble_member_of,
};
use crate::strategy::learned::Learner;
use crate::strategy::{ChosenMove, Player, SeatedPlayer};

/// One side, and the strategy that plays it.
pub struct PlayingSide<'a, G: Game> {
    pub name: &'a str,
    pub player: &'a Player<G>,
    /// The ensemble of trained networks, if the strategy is a learned one.
    pub learner: Option<&'a Learner<G>>,
}

/// Everything needed to play the games of one matchup, with the game's type known.
pub struct TypedMatchup<'a, G: Game> {
    pub game: &'a G,
    pub setup: G::Setup,
    /// The sides that the setup was made from: side a, and then side b or the field.
    pub sides: Vec<PlayingSide<'a, G>>,
    /// Whether side a meets a field or plays a cooperative game, so that the matchup is no duel.
    pub is_at_a_table: bool,
    /// Which member of each ensemble plays. A member plays only its own share of any range of games.
    pub ensemble_member: usize,
    pub starter: Starter,
    /// The key from which every game's random stream is seeded.
    pub key: StreamKey,
}

/// The result of a single game.
pub struct GameRecord {
    /// The game's number in its matchup.
    pub game: u64,
    pub starter: MatchupSide,
    pub ending: Ending,
    /// Each side's count of each event in this game. At a table, side b has those of all other players.
    pub events: [Vec<u64>; 2],
}

impl<G: Game> TypedMatchup<'_, G> {
    /// Whether any side has a learned strategy.
    pub fn is_learned(&self) -> bool {
        self.sides.iter().any(|side| side.learner.is_some())
    }

    /// Selects the ensemble member that plays the game with this number.
    pub fn for_game(self, game: u64) -> Self {
        Self { ensemble_member: ensemble_member_of(game), ..self }
    }

    /// The games of the range that fall to this ensemble member. Without a learned strategy, that is every game.
    #[inline(always)]
    pub(super) fn own_games(&self, games: Range<u64>) -> impl Iterator<Item = u64> {
        let (uses_an_ensemble, member) = (self.is_learned(), self.ensemble_member);
        games.filter(move |&game| !uses_an_ensemble || ensemble_member_of(game) == member)
    }

    /// Plays and counts the games. If `records` is given, a record of each game is appended to it.
    pub fn play(&self, games: Range<u64>, records: Option<&mut Vec<GameRecord>>) -> Result<Tally> {
        self.count(games, records, None)
    }

    /// Plays and counts the games, calling the hooks at the start and end of each.
    pub(super) fn play_with_hooks(&self, games: Range<u64>, dealer: GameHooks<G::State>) -> Result<Tally> {
        self.count(games, None, Some(dealer))
    }

    fn count(
        &self,
        games: Range<u64>,
        records: Option<&mut Vec<GameRecord>>,
        dealer: Option<GameHooks<G::State>>,
    ) -> Result<Tally> {
        if self.is_at_a_table {
            self.count_at_a_table(games, records, dealer)
        } else {
            play_and_count(self, games, records, dealer)
        }
    }

    /// Seeds `rng` for a numbered game, and sets that game up.
    pub(super) fn start(&self, game: u64, rng: &mut Rng) -> G::State {
        *rng = Rng::for_game(self.key, game);
        G::start(&self.setup, self.first_seat(game), rng)
    }

    /// Plays a game to its end, with a host that always answers. Fails if a script has an error.
    #[inline(always)]
    pub(super) fn play_to_the_end(&self, state: &mut G::State, host: &mut impl Host<G>) -> Result<Outcome> {
        match G::play(&self.setup, state, host) {
            Halt::Over(outcome) => G::take_error(&self.setup, state).map_or(Ok(outcome), Err),
            Halt::Waiting => unreachable!("seated players always answer"),
        }
    }
}

/// The host for counted duels. It asks the two strategies for their moves, and counts events over all games.
struct CountingHost<'a, G: Game> {
    seated: [SeatedPlayer<'a, G>; 2],
    rng: Rng,
    events: [Counters; 2],
    /// How often each reason, such as a line of a priority list, decided a seat's move.
    reasons: [Counters; 2],
    choices: ChoiceCounts,
}

/// A list of counters. The first 64, which are all that most games and strategies need, are stored inline,
/// because counting through a pointer costs Amber a fifteenth of its speed.
struct Counters {
    inline: [u64; 64],
    /// Has an entry for every counter, but holds only the counts that don't fit inline.
    all: Vec<u64>,
}

impl Counters {
    fn new(count: usize) -> Self {
        Self { inline: [0; _], all: vec![0; count] }
    }

    #[inline(always)]
    fn add(&mut self, counter: usize, times: u64) {
        if counter < self.inline.len() {
            self.inline[counter] += times;
        } else {
            std::hint::cold_path();
            self.all[counter] += times;
        }
    }

    fn all(&self) -> Vec<u64> {
        let mut all = self.all.clone();
        for (count, first) in all.iter_mut().zip(&self.inline) {
            *count = *first;
        }
        all
    }
}

impl<'a, G: Game> CountingHost<'a, G> {
    fn new(matchup: &TypedMatchup<'a, G>) -> Self {
        Self {
            seated: [0, 1].map(|side| matchup.seat(side)),
            rng: Rng::from_seed(0),
            events: Seat::BOTH.map(|_| Counters::new(matchup.game.description().events.len())),
            reasons: [0, 1]
                .map(|side| Counters::new(matchup.sides[side].player.strategy.reason_count(matchup.game))),
            choices: ChoiceCounts::new::<G>(&matchup.setup),
        }
    }

    /// Returns the event counts since `recorded` was taken, and brings `recorded` up to date.
    fn events_since(&self, recorded: &mut [Vec<u64>; 2]) -> [Vec<u64>; 2] {
        Seat::BOTH.map(|seat| {
            let before = std::mem::replace(&mut recorded[seat], self.events[seat].all());
            recorded[seat].iter().zip(before).map(|(now, before)| now - before).collect()
        })
    }
}

impl<G: Game> Observer<G> for CountingHost<'_, G> {
    #[inline(always)]
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[seat].add(event, times);
    }
}

impl<G: Game> Host<G> for CountingHost<'_, G> {
    #[inline(always)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        if !view.legal.has_several() {
            return Ok(view.legal.first());
        }
        let ChosenMove { choice, reason } = self.seated[view.seat].choose(view, &mut self.rng);
        self.reasons[view.seat].add(reason.into(), 1);
        self.choices.add_choice(side_in(view.seat), view, choice);
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

/// The counts that are updated once a game, in the forms that are quickest to add to.
pub(super) struct GameCounts {
    pub tally: Tally,
    /// The number of games of each length, by [`MatchupOutcome`].
    by_length: Vec<[u64; 4]>,
    cards: [Vec<CardCounts>; 2],
}

/// The counts for one card that one seat may be dealt.
struct CardCounts {
    name: String,
    /// The results of the games in which the card was dealt.
    dealt: ResultCounts,
    /// The number of games in which a copy was played.
    played: u64,
    copies: Copies,
}

impl CardCounts {
    fn new((name, listed): (String, u32)) -> Self {
        Self {
            name,
            dealt: ResultCounts::default(),
            played: 0,
            copies: Copies { listed, several: Vec::new() },
        }
    }

    /// Counts one game in which the seat held `held` copies of the card.
    #[inline(always)]
    fn add(&mut self, held: u32, result: GameResult, was_played: bool) {
        self.dealt += result;
        self.played += u64::from(was_played);
        if let Some(group) = (held as usize).checked_sub(2) {
            let several = &mut self.copies.several;
            several.resize(several.len().max(group + 1), ResultCounts::default());
            several[group] += result;
        }
    }

    fn into_tally(self) -> (String, CardTally) {
        let Self { name, dealt, played, copies } = self;
        let copies = (copies.listed > 1 && dealt.count() > 0).then(|| copies.into());
        (name, CardTally { dealt, played, copies })
    }
}

impl GameCounts {
    pub fn new<G: Game>(matchup: &TypedMatchup<G>) -> Self {
        let mut cards = <[Vec<CardCounts>; 2]>::default();
        for &side in matchup.counted_sides() {
            cards[side] =
                G::dealable_cards(&matchup.setup, seat_of(side)).into_iter().map(CardCounts::new).collect();
        }
        Self { tally: Tally::default(), by_length: Vec::new(), cards }
    }

    #[inline(always)]
    pub fn add_length(&mut self, length: u32, outcome: MatchupOutcome) {
        let length = length as usize;
        if self.by_length.len() <= length {
            self.by_length.resize(length + 1, [0; 4]);
        }
        self.by_length[length][outcome as usize] += 1;
    }

    /// Credits a result to the cards that seat A or B was dealt.
    #[inline(always)]
    pub fn add_cards<G: Game>(&mut self, setup: &G::Setup, end: &G::State, seat: Seat, result: GameResult) {
        G::for_each_dealt(setup, end, seat, |card, held, was_played| {
            self.cards[seat][card].add(held, result, was_played);
        });
    }

    #[inline(always)]
    fn add_duel<G: Game>(&mut self, setup: &G::Setup, end: &G::State, starter: Seat, outcome: Outcome) {
        self.add_length(G::length(end), outcome_of_a_duel(outcome));
        self.tally.starter_wins += u64::from(outcome == Outcome::win_for(starter));
        self.tally.hopeless += u64::from(outcome.winner().is_none() && G::is_hopeless(setup, end));
        for seat in Seat::BOTH {
            self.add_cards::<G>(setup, end, seat, GameResult::from_half_points(outcome.half_points(seat)));
        }
    }

    /// Completes the tally with each side's counts of events, of its strategy's reasons and of its choices.
    pub fn into_tally(self, events: [Vec<u64>; 2], lines: [Vec<u64>; 2], choices: [Choices; 2]) -> Tally {
        let Self { mut tally, by_length, cards } = self;
        tally.lengths = Lengths((0..).zip(by_length).filter(|(_, counts)| *counts != [0; 4]).collect());
        tally.games = tally.lengths.games();
        let counts = cards.into_iter().zip(events).zip(lines).zip(choices);
        for (side, (((cards, events), lines), choices)) in tally.sides.iter_mut().zip(counts) {
            let cards = cards.into_iter().map(CardCounts::into_tally).collect();
            *side = SideTally { events, lines, cards, deals: None, choices };
        }
        tally
    }
}

with_fast_bit_instructions! {
    /// Plays and counts duels. With a learned strategy, other ensemble members' games are skipped.
    fn play_and_count<G: Game>(
        matchup: &TypedMatchup<G>,
        games: Range<u64>,
        mut records: Option<&mut Vec<GameRecord>>,
        mut dealer: Option<GameHooks<G::State>>,
    ) -> Result<Tally> {
        let mut host = CountingHost::new(matchup);
        let mut game_counts = GameCounts::new(matchup);
        let mut recorded = host.events.each_ref().map(Counters::all);
        let mut state = matchup.start(games.start, &mut host.rng);
        for game in matchup.own_games(games) {
            host.rng = Rng::for_game(matchup.key, game);
            G::restart(&matchup.setup, &mut state, matchup.starter.first_seat(game), &mut host.rng);
            if let Some(dealer) = &mut dealer {
                (dealer.begin)(game, &mut state, &mut host.rng);
            }
            let starter = matchup.starter.first_seat(game);
            let outcome = matchup.play_to_the_end(&mut state, &mut host)?;
            game_counts.add_duel::<G>(&matchup.setup, &state, starter, outcome);
            host.choices.end_a_game::<G>(|side| GameResult::from_half_points(outcome.half_points(seat_of(side))));
            game_counts.tally.with_chance += u64::from(host.rng.had_chance());
            if let Some(dealer) = &mut dealer {
                (dealer.end)(game, &state, outcome);
            }
            if let Some(records) = &mut records {
                records.push(GameRecord {
                    game,
                    starter: side_in(starter),
                    ending: Ending { outcome: outcome_of_a_duel(outcome), length: G::length(&state), table: None },
                    events: host.events_since(&mut recorded),
                });
            }
        }
        let [events, reasons] = [&host.events, &host.reasons].map(|counters| counters.each_ref().map(Counters::all));
        Ok(game_counts.into_tally(events, reasons, host.choices.into_choices::<G>(&matchup.setup)))
    }
}
