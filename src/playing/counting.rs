//! Plays a range of one matchup's games and counts them into a [`Tally`]. This is the program's hot loop: the
//! engine's threads spend nearly all their time in `play_and_count`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::dealing::GameHooks;
use super::seating::{by_side, outcome_for_sides, seat_of, side_in};
use crate::error::Result;
use crate::game::{
    Flow, Game, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, StreamKey, View,
    with_fast_bit_instructions,
};
use crate::stats::{
    CardTally, Copies, Lengths, MatchupOutcome, MatchupSide, ResultCounts, SideTally, Tally,
    ensemble_member_of,
};
use crate::strategy::learned::Learner;
use crate::strategy::{ChosenMove, Player, SeatedPlayer};

/// Which side goes first in a matchup's games.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    /// Side a goes first in even-numbered games, and side b in odd-numbered ones.
    Alternate,
    A,
    B,
}

impl Starter {
    /// The side that goes first in the game with this number.
    pub fn of_game(self, game: u64) -> MatchupSide {
        MatchupSide::A.other_if((self == Self::B) | ((self == Self::Alternate) & (game % 2 == 1)))
    }

    /// The seat of the side that goes first in the game with this number.
    pub fn first_seat(self, game: u64) -> Seat {
        seat_of(self.of_game(game))
    }

    /// How many different games a matchup without chance has.
    pub fn distinct_games(self) -> u64 {
        if self == Self::Alternate { 2 } else { 1 }
    }
}

/// Everything needed to play the games between two sides, with the game's type known.
pub struct TypedMatchup<'a, G: Game> {
    pub game: &'a G,
    pub setup: G::Setup,
    /// Each seat's compiled strategy.
    pub players: [&'a Player<G>; 2],
    /// Each seat's ensemble of trained networks, if its strategy is a learned one.
    pub learners: [Option<&'a Learner<G>>; 2],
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
    pub outcome: MatchupOutcome,
    pub length: u32,
    /// Each side's count of each event in this game.
    pub events: [Vec<u64>; 2],
}

impl<'a, G: Game> TypedMatchup<'a, G> {
    /// Whether either seat has a learned strategy.
    pub fn is_learned(&self) -> bool {
        self.learners.iter().any(Option::is_some)
    }

    /// Selects the ensemble member that plays the game with this number.
    pub fn for_game(self, game: u64) -> Self {
        Self { ensemble_member: ensemble_member_of(game), ..self }
    }

    /// Gives each strategy fresh working memory. An exploiter also gets a copy of the opponent that it
    /// exploits.
    pub(super) fn seated(&self) -> [SeatedPlayer<'a, G>; 2] {
        let sit = |seat: Seat, rival| {
            SeatedPlayer::new(
                self.players[seat],
                self.learners[seat].map(|learner| learner.model(self.ensemble_member)),
                rival,
            )
        };
        Seat::BOTH.map(|seat| {
            let exploits =
                self.players[seat].strategy.as_learned().is_some_and(|learned| learned.is_exploiter);
            sit(seat, exploits.then(|| sit(seat.other(), None)))
        })
    }

    /// Plays and counts the games. If `records` is given, a record of each game is appended to it.
    pub fn play(&self, games: Range<u64>, records: Option<&mut Vec<GameRecord>>) -> Result<Tally> {
        play_and_count(self, games, records, None)
    }

    /// Plays and counts the games, calling the hooks at the start and end of each.
    pub(super) fn play_with_hooks(&self, games: Range<u64>, dealer: GameHooks<G::State>) -> Result<Tally> {
        play_and_count(self, games, None, Some(dealer))
    }

    /// Seeds `rng` for a numbered game, and sets that game up.
    pub(super) fn start(&self, game: u64, rng: &mut Rng) -> G::State {
        *rng = Rng::for_game(self.key, game);
        G::start(&self.setup, self.starter.first_seat(game), rng)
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

/// The host for counted games. It asks the two strategies for their moves, and counts events over all games.
struct CountingHost<'a, G: Game> {
    seated: [SeatedPlayer<'a, G>; 2],
    rng: Rng,
    events: [Counters; 2],
    /// How often each reason, such as a line of a priority list, decided a seat's move.
    reasons: [Counters; 2],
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
            seated: matchup.seated(),
            rng: Rng::from_seed(0),
            events: Seat::BOTH.map(|_| Counters::new(matchup.game.description().events.len())),
            reasons: matchup.players.map(|player| Counters::new(player.strategy.reason_count(matchup.game))),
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
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

/// The counts that are updated once a game, in the forms that are quickest to add to.
struct GameCounts {
    tally: Tally,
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
    fn add(&mut self, held: u32, half_points: usize, was_played: bool) {
        self.dealt.0[half_points] += 1;
        self.played += u64::from(was_played);
        if let Some(group) = (held as usize).checked_sub(2) {
            let several = &mut self.copies.several;
            several.resize(several.len().max(group + 1), ResultCounts::default());
            several[group].0[half_points] += 1;
        }
    }

    fn into_tally(self) -> (String, CardTally) {
        let Self { name, dealt: dealt @ ResultCounts([losses, undecided, wins]), played, copies } = self;
        let copies = (copies.listed > 1 && dealt.count() > 0).then(|| copies.into());
        (name, CardTally { losses, undecided, wins, played, copies })
    }
}

impl GameCounts {
    fn new<G: Game>(setup: &G::Setup) -> Self {
        let cards =
            Seat::BOTH.map(|seat| G::dealable_cards(setup, seat).into_iter().map(CardCounts::new).collect());
        Self { tally: Tally::default(), by_length: Vec::new(), cards }
    }

    #[inline(always)]
    fn add<G: Game>(&mut self, setup: &G::Setup, end: &G::State, starter: Seat, outcome: Outcome) {
        let length = G::length(end) as usize;
        if self.by_length.len() <= length {
            self.by_length.resize(length + 1, [0; 4]);
        }
        self.by_length[length][outcome_for_sides(outcome) as usize] += 1;
        self.tally.starter_wins += u64::from(outcome == Outcome::win_for(starter));
        self.tally.hopeless += u64::from(outcome.winner().is_none() && G::is_hopeless(setup, end));
        for seat in Seat::BOTH {
            G::for_each_dealt(setup, end, seat, |card, held, was_played| {
                self.cards[seat][card].add(held, outcome.half_points(seat).into(), was_played);
            });
        }
    }

    fn into_tally<G: Game>(self, host: CountingHost<G>) -> Tally {
        let Self { mut tally, by_length, cards } = self;
        tally.lengths = Lengths((0..).zip(by_length).filter(|(_, counts)| *counts != [0; 4]).collect());
        tally.games = tally.lengths.games();
        for (seat, cards) in Seat::BOTH.into_iter().zip(cards) {
            let events = host.events[seat].all();
            let lines = host.reasons[seat].all();
            let cards = cards.into_iter().map(CardCounts::into_tally).collect();
            tally.sides[side_in(seat)] = SideTally { events, lines, cards, deals: None };
        }
        tally
    }
}

with_fast_bit_instructions! {
    /// Plays and counts the games. With a learned strategy, other ensemble members' games are skipped.
    fn play_and_count<G: Game>(
        matchup: &TypedMatchup<G>,
        games: Range<u64>,
        mut records: Option<&mut Vec<GameRecord>>,
        mut dealer: Option<GameHooks<G::State>>,
    ) -> Result<Tally> {
        let mut host = CountingHost::new(matchup);
        let mut game_counts = GameCounts::new::<G>(&matchup.setup);
        let mut recorded = host.events.each_ref().map(Counters::all);
        let mut state = matchup.start(games.start, &mut host.rng);
        let uses_an_ensemble = matchup.is_learned();
        for game in games.filter(|&game| !uses_an_ensemble || ensemble_member_of(game) == matchup.ensemble_member) {
            host.rng = Rng::for_game(matchup.key, game);
            G::restart(&matchup.setup, &mut state, matchup.starter.first_seat(game), &mut host.rng);
            if let Some(dealer) = &mut dealer {
                (dealer.begin)(game, &mut state, &mut host.rng);
            }
            let starter = matchup.starter.first_seat(game);
            let outcome = matchup.play_to_the_end(&mut state, &mut host)?;
            game_counts.add::<G>(&matchup.setup, &state, starter, outcome);
            game_counts.tally.with_chance += u64::from(host.rng.had_chance());
            if let Some(dealer) = &mut dealer {
                (dealer.end)(game, &state, outcome);
            }
            if let Some(records) = &mut records {
                records.push(GameRecord {
                    game,
                    starter: side_in(starter),
                    outcome: outcome_for_sides(outcome),
                    length: G::length(&state),
                    events: by_side(host.events_since(&mut recorded)),
                });
            }
        }
        Ok(game_counts.into_tally(host))
    }
}
