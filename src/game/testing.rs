//! Helpers for the unit tests of every game: building a setup from TOML, and playing games with random moves.

use super::{Flow, Game, GameConfig, Halt, Host, Move, MoveSet, Observer, Outcome, Rng, Seat, View};
use crate::error::Source;
use crate::input::{Fields, parse_toml};

/// Builds a setup from TOML that has the tables `[rules]`, `[a]` and `[b]`, and any cards.
pub fn setup<G: GameConfig>(game: &G, text: &str) -> G::Setup {
    let keys = parse_toml(Source::in_memory("test", text)).unwrap();
    let keys = keys.table("test").unwrap();
    let (rules, cards) = (game.read_rules(keys.get("rules").unwrap()).unwrap(), cards_in(game, text));
    let fields = |name| Fields::new(keys.get(name).unwrap(), "test", &game.description().side_keys).unwrap();
    let [a, b] = ["a", "b"].map(|side| game.read_side(&fields(side), &rules, &cards).unwrap());
    game.setup(&rules, &[&a, &b])
}

/// Reads the cards that a TOML text defines.
pub fn cards_in<G: GameConfig>(game: &G, text: &str) -> G::Cards {
    game.read_cards(parse_toml(Source::in_memory("test", text)).unwrap().table("test").unwrap()).unwrap()
}

/// Picks one of the options uniformly.
pub fn one_of<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.below(options.len() as u32) as usize]
}

/// A host that pauses the game at every question before answering it, so that every decision also tests
/// pausing and resuming.
struct PausingHost<G: Game> {
    answer: Option<Move>,
    question: Option<(Seat, usize, G::Moves)>,
    rng: Rng,
    events: [Vec<u64>; 2],
}

impl<G: Game> Observer<G> for PausingHost<G> {
    fn count(&mut self, seat: Seat, event: usize, times: u64) {
        self.events[seat][event] += times;
    }
}

impl<G: Game> Host<G> for PausingHost<G> {
    #[inline(never)]
    fn ask(&mut self, view: View<G>) -> Flow<Move> {
        let asked = self.question.replace((view.seat, view.decision, view.legal));
        if self.answer.is_some() {
            assert_eq!(asked, self.question, "a stopped game must go on with the same question");
        }
        self.answer.take().ok_or(Halt::Waiting)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

/// Plays one game with uniformly random moves, and calls `inspect` at every question. Returns the outcome,
/// the final state, and each seat's event counts.
pub fn play_at_random<G: Game>(
    game: &G,
    setup: &G::Setup,
    seed: u64,
    mut inspect: impl FnMut(&G::State, View<G>),
) -> (Outcome, G::State, [Vec<u64>; 2]) {
    let events = Seat::BOTH.map(|_| vec![0; game.description().events.len()]);
    let mut host = PausingHost::<G> { answer: None, question: None, rng: Rng::from_seed(seed), events };
    let mut state = G::start(setup, Seat::A.other_if(seed % 2 == 1), &mut host.rng);
    for _ in 0..100_000 {
        if let Halt::Over(outcome) = G::play(setup, &mut state, &mut host) {
            return (outcome, state, host.events);
        }
        let (seat, decision, legal) = host.question.unwrap();
        assert!(!legal.is_empty());
        inspect(&state, View::new(setup, &state, seat, decision, legal));
        host.answer = Some(legal.pick(&mut host.rng));
    }
    panic!("the game of seed {seed} never ends");
}

/// Asserts that every fact lies in its declared range, which the lookup tables of priority lists rely on.
pub fn check_facts_keep_to_their_ranges<G: Game>(facts: &[super::FactEntry<G::Fact>], view: View<G>) {
    for entry in facts.iter().filter(|entry| entry.is_known_in(view.decision)) {
        let super::FactMeaning::Read(reading) = &entry.meaning else { continue };
        for tested in view.legal.moves().filter(|tested| !tested.is_word()) {
            assert!(reading.range.contains(&view.fact(reading.fact, tested)), "{}", entry.name);
        }
    }
}
