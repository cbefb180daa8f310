//! A property test of secrecy: games that differ only in what a seat can't see give that seat the same view.
//!
//! Each case is a random script for one to six players, in which seat a watches, while dice, shuffles and the other seats' choices move cards
//! around. The script is played with many seeds. Games in which seat a saw the same things at the table must
//! give it the same position, facts and features. What it saw is logged by the script itself, independently
//! of the code under test.

use std::collections::HashMap;

use crate::error::Source;
use crate::game::script::Script;
use crate::game::script::players::facts::Fact;
use crate::game::testing::{one_of, setup};
use crate::game::{
    FactEntry, FactMeaning, Features, Flow, Game, Halt, Host, Move, MoveSet, MoveValues, Observer, Rng, Seat,
    View,
};

/// Seat a sees the cards of the last two. `foe` is the next player and `third` the previous one, so with one player both
/// are seat a, which then sees more.
const PILES: [&str; 8] =
    ["foe.deck", "foe.hand", "foe.box", "me.box", "third.hand", "middle.box", "foe.table", "me.hand"];

/// One random thing that a script may do. `see` logs a card that seat a gets to see.
fn step(rng: &mut Rng) -> String {
    let (from, to) = (one_of(rng, &PILES), one_of(rng, &PILES));
    let pick = |card: &str| format!("if #{from} > 0 then move({card}, {from}, {to}) end");
    let action = match rng.below(22) {
        0 => format!("draw({from}, {to}, {})", 1 + rng.below(4)),
        1 => pick(&format!("{from}[roll(#{from})]")),
        2 => pick(&format!("{from}[choose(foe, 'pick', 1, #{from})]")),
        3 => format!("do local at = roll(9) turn() {} end", pick(&format!("{from}[at % #{from} + 1]"))),
        4 => format!("shuffle({from}) draw({from}, {to}, 9)"),
        5 if from != to => format!("{from}, {to} = {to}, {from} shuffle({to}) shuffle({from})"),
        6 => format!("if #{from} > 0 then table.insert({to}, roll(math.max(#{to}, 1)), table.remove({from})) end"),
        7 => format!("for _ = 1, #{from} do move({from}[roll(#{from})], {from}, {to}) end"),
        8 => format!("if #{from} > 0 then show(me, {from}[1]) see({from}[1]) end"),
        9 => format!(
            "do local keys = {{}} for _, card in ipairs({from}) do keys[card] = math.random() end
             table.sort({from}, function(one, other) return keys[one] < keys[other] end) end"
        ),
        10 => format!(
            "do local mixed = {{}} while #{from} > 0 do table.insert(mixed, table.remove({from}, roll(#{from}))) end
             {from} = mixed end"
        ),
        11 => format!("for _, card in ipairs({from}) do move(card, {from}, {to}) end"),
        12 => format!("shuffle({from}) draw({from}, {to}, 1) draw({from}, foe.box, 9)"),
        13 => format!("{} draw({from}, foe.box, 9)", pick(&format!("{from}[roll(#{from})]"))),
        14 => "for _, card in ipairs(foe.hand) do card.note = card.value > 1 and roll(2) or 0 end".to_owned(),
        15 => format!(
            "if #{from} > 1 then local top = {{}} draw({from}, top, 2)
             move(top[choose(foe, 'pick', 1, 2)], top, {to}) draw(top, foe.box) end"
        ),
        16 => format!(
            "local copy = {{}} for at = #{from}, 1, -1 do table.insert(copy, roll(#copy + 1), {from}[at]) end
             for _, card in ipairs(copy) do move(card, {from}, {to}) end"
        ),
        17 => format!("create(roll(2) == 1 and 'One' or 'Two', {to})"),
        18 => format!("if #{from} > 0 then create({from}[1].name, {to}) end"),
        19 => format!("shuffle({from}) {}", pick(&format!("choose(third, 'pick', {from})"))),
        20 => format!("draw({from}, {to}, 9) look(foe.table) look(me.hand) shuffle({to}) draw({to}, foe.hand, 2)"),
        _ => format!("draw(foe.table, {to}, 2)"),
    };
    // Putting a card back into its own pile by hand is a shuffle of the script's own, which is refused.
    if from.split('.').next_back() == to.split('.').next_back() && action.contains("math.max") {
        return step(rng);
    }
    format!("{action}\nlook(foe.table) look(me.hand) choose(me, 'watch', 1, 2)")
}

fn script(players: u64, rng: &mut Rng) -> String {
    let steps: Vec<String> = (0..2 + rng.below(4)).map(|_| step(rng)).collect();
    format!(
        r#"return {{
  players = {players},
  player = {{ deck = "hidden", hand = "own", box = "hidden", table = "open" }},
  middle = {{ log = 0, box = "hidden" }},
  marks = {{ note = 0 }},
  cards = {{ {{ name = "One", value = 1, copies = 2 }}, {{ name = "Two", value = 2 }}, {{ name = "Three", value = 3 }} }},
  decisions = {{ pick = {{}}, watch = {{}} }},
  facts = {{ layout = function(me, others)
    local sum, foe = 0, others[1] or me
    for _, pile in ipairs({{ foe.deck, foe.hand, foe.box, me.box }}) do
      for _, card in ipairs(pile) do sum = (sum * 5 + card.value + 1) % 1000003 end
    end
    return sum
  end }},
  play = function(players, middle)
    local me, foe, third = players[1], players[2] or players[1], players[#players]
    local function see(card) middle.log = (middle.log * 23 + card.value + 4 * card.note) % 999999937 end
    local function look(pile) for _, card in ipairs(pile) do see(card) end see({{ value = 20, note = 0 }}) end
    draw(foe.deck, foe.table, 4)
    draw(foe.table, foe.hand, 2)
    turn()
    {}
  end,
}}"#,
        steps.join("\n")
    )
}

/// Plays at random, and notes seat a's view at each of its questions.
struct ViewRecorder<'a> {
    facts: &'a [FactEntry<Fact>],
    rng: Rng,
    /// What seat a has seen at the table, and the view that it was given.
    views: Vec<(Vec<i64>, String)>,
    /// The log at each question of seat a so far, and its answers.
    seen: Vec<i64>,
}

impl Observer<Script> for ViewRecorder<'_> {}

impl Host<Script> for ViewRecorder<'_> {
    fn ask(&mut self, view: View<Script>) -> Flow<Move> {
        let choice = view.legal.pick(&mut self.rng);
        if view.seat == Seat::A {
            let mut log = 0;
            let mut values = Vec::new();
            for entry in self.facts {
                if let FactMeaning::Read(reading) = &entry.meaning {
                    values.push(view.fact(reading.fact, view.legal.first()));
                    if entry.name == "middle.log" {
                        log = view.fact(reading.fact, view.legal.first());
                    }
                }
            }
            let mut features = Features::default();
            view.encode_position(&mut features);
            for choice in view.legal.moves() {
                view.encode_move(choice, &MoveValues::default(), &mut features);
            }
            let position = view.position(view.game().showable().unwrap(), Seat::ALL.map(Seat::letter)).lines;
            let whole = format!("{position:#?} {values:?} {:?}", features.folded(1 << 16));
            self.seen.push(log);
            self.views.push((self.seen.clone(), whole));
            self.seen.push(choice.number() as i64);
        }
        Ok(choice)
    }

    fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }
}

#[test]
fn games_that_differ_only_in_secrets_give_a_seat_the_same_view() {
    let mut comparisons = 0;
    for case in 0..402 {
        let text = script(1 + case % 6, &mut Rng::from_seed(case));
        let game = Script::load(Source::in_memory("s.lua", &text)).unwrap();
        let setup = setup(
            &game,
            "[rules]\n[a]\n[b]\n[card.One]\nvalue = 1\ncopies = 2\n[card.Two]\nvalue = 2\n[card.Three]\nvalue = 3",
        );
        let facts = game.facts();
        let mut views_by_history = HashMap::new();
        for seed in 0..16 {
            let mut recorder = ViewRecorder {
                facts: &facts,
                rng: Rng::from_seed(seed),
                views: Vec::new(),
                seen: Vec::new(),
            };
            let mut state = Script::start(&setup, Seat::A, &mut recorder.rng);
            assert!(matches!(Script::play(&setup, &mut state, &mut recorder), Halt::Over(_)));
            if let Some(error) = Script::take_error(&setup, &mut state) {
                panic!("{error}\n{text}");
            }
            for (question, (seen, view)) in recorder.views.into_iter().enumerate() {
                if let Some(earlier) = views_by_history.insert((question, seen), view.clone()) {
                    assert!(earlier == view, "case {case}, question {question}:\n{text}\n{earlier}\n{view}");
                    comparisons += 1;
                }
            }
        }
    }
    assert!(comparisons > 10_000, "{comparisons}");
}
