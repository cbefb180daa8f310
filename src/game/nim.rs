//! Nim with one heap: players take 1 to 3 stones in turn, and whoever takes the last stone wins. It is the
//! smallest complete implementation of [`Game`] and [`GameConfig`], and is compiled only for tests.

use crate::game::SeatNames;
use std::borrow::Cow;
use std::convert::Infallible;
use std::hash::Hash;

use super::*;
use crate::error::Result;
use crate::input::Fields;

/// The game of Nim. Its setup is the number of stones at the start.
#[derive(Clone, Copy)]
pub struct Nim;

/// The state of a game of Nim.
pub struct Heap {
    stones: usize,
    turn: u32,
    mover: Seat,
}

impl Game for Nim {
    type Setup = usize;
    type State = Heap;
    type Moves = FewMoves;
    type Fact = Infallible;
    type Event<'a> = Infallible;

    fn of(_: &usize) -> &Self {
        &Self
    }

    fn description(&self) -> &Description {
        const TAKE: Decision = Decision::of_words("take", &["one", "two", "three"], &["one"]);
        const DESCRIPTION: &Description = &Description {
            name: "nim",
            decisions: Cow::Borrowed(&[TAKE]),
            side_keys: Cow::Borrowed(&["stones"]),
            ..Description::BLANK
        };
        DESCRIPTION
    }

    fn start(stones: &usize, first_player: Seat, _: &mut Rng) -> Heap {
        Heap { stones: *stones, turn: 0, mover: first_player }
    }

    fn play(setup: &usize, heap: &mut Heap, host: &mut impl Host<Self>) -> Halt {
        while heap.stones > 0 {
            let legal = FewMoves::of_index(0, (1 << heap.stones.min(3)) - 1);
            match host.ask(View::new(setup, heap, heap.mover, 0, legal)) {
                Ok(word) => heap.stones -= word.group() + 1,
                Err(halt) => return halt,
            }
            (heap.turn, heap.mover) = (heap.turn + 1, heap.mover.other());
        }
        Halt::Over(Outcome::win_for(heap.mover.other()))
    }

    fn length(heap: &Heap) -> u32 {
        heap.turn
    }

    fn narrate_move(_: &usize, heap: &Heap, played: PlayedMove, names: SeatNames) -> Option<String> {
        Some(format!("{} takes {} of {}", names[played.seat], played.choice.group() + 1, heap.stones))
    }

    fn narrate(_: &usize, _: &Heap, event: Infallible, _: SeatNames) -> Narration {
        match event {}
    }
}

/// Each side brings stones to the heap.
impl GameConfig for Nim {
    type Rules = ();
    type Side = usize;
    type Cards = ();

    fn default_rules(&self) {}

    fn max_length(_: &()) -> u32 {
        20
    }

    fn read_side(&self, fields: &Fields, _: &(), _: &()) -> Result<usize> {
        Ok(fields.integer("stones", 1..=10, 5)? as usize)
    }

    fn describe_side(stones: &usize) -> String {
        format!("{stones} stones")
    }

    fn identity(stones: &usize) -> impl Hash {
        stones
    }

    fn setup(&self, _: &(), sides: &[&usize]) -> usize {
        sides[0] + sides[1]
    }
}

mod tests {
    use super::Nim;
    use crate::error::{Result, Source};
    use crate::input::parse_toml;
    use crate::playing::TranscriptEntry;
    use crate::scenario::{GameKind, Library, Plugins, Scenario};
    use crate::stats::{MatchupOutcome, MatchupSide};

    fn scenario_with(extra_key: &str) -> Result<Scenario> {
        let keys = format!(
            "game = 'nim'\nstarter = 'a'\nstrategies.bold.take = ['three', 'two']\n{extra_key}
            sides.bold = {{ stones = 4, strategy = 'bold' }}\nsides.meek.stones = 5"
        );
        Nim.resolve(parse_toml(Source::in_memory("nim", keys))?, Library::new(&Plugins::default()))
    }

    #[test]
    fn a_game_with_no_abilities_can_be_counted_and_narrated() {
        let scenario = scenario_with("").unwrap();
        let ready = scenario.ready_matchup(scenario.spec.matchups().next().unwrap());
        assert_eq!(ready.play(0..100).unwrap().wins(MatchupSide::A), 100);
        let transcript = ready.narrate(0);
        assert_eq!(transcript.ending.as_ref().unwrap().outcome, MatchupOutcome::AWins);
        let mut moves = Vec::new();
        for entry in transcript.entries {
            if let TranscriptEntry::Move { text, .. } = entry {
                moves.push(text);
            }
        }
        // Of 9 stones the sides take 3, 1, 3, 1 and 1.
        assert_eq!(moves.len(), 5);
        assert!(moves[0].starts_with("bold takes 3 of 9") && moves[4].starts_with("bold takes 1 of 1"));
    }

    #[test]
    fn an_ability_that_a_game_lacks_is_named() {
        for (key, lacks) in [
            ("strategy = 'search'", "way to look ahead"),
            ("strategy = 'expert'", "learned players"),
            ("strategies.bold.otherwise = 'expert'", "learned players"),
            ("cards = 'starter-set'", "card sheets"),
            ("edits.meek = 'stones +1'", "changes"),
        ] {
            let error = scenario_with(key).err().unwrap().to_string();
            assert!(error.contains(&format!("nim has no {lacks}")), "{error}");
        }
    }
}
