//! Property tests of priority lists. They generate random lines, each with a closure that computes its
//! meaning directly, and check that the compiled list chooses as the closures say, move by move.

use std::rc::Rc;

use super::*;
use crate::expression::Varies;
use crate::game::amber::Amber;
use crate::game::equilibrium::Equilibrium;
use crate::game::testing::{one_of, play_at_random, setup};
use crate::game::{FactMeaning, Move, MoveSet, Rng};

/// A fragment of a line: its text, and a closure from the facts' values to the fragment's value.
type Fragment = (String, Rc<dyn Fn(&[i64]) -> i64>);

type BinaryOperation = fn(i64, i64) -> i64;

/// Combines two fragments with an infix operator, or with `min` or `max`.
fn join(left: Fragment, sign: &str, right: Fragment, apply: BinaryOperation) -> Fragment {
    let (a, b) = (left.0, right.0);
    let text = if sign.starts_with('m') { format!("{sign}({a}, {b})") } else { format!("({a} {sign} {b})") };
    (text, Rc::new(move |facts| apply(left.1(facts), right.1(facts))))
}

fn random_number(rng: &mut Rng, names: &[&str], depth: u32) -> Fragment {
    let operations: [(&str, BinaryOperation); 5] =
        [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("min", i64::min), ("max", i64::max)];
    match rng.below(if depth == 0 { 3 } else { 5 }) {
        0 => {
            let literal = i64::from(rng.below(12)) - 2;
            (literal.to_string(), Rc::new(move |_| literal))
        }
        1 | 2 => {
            let fact = rng.below(names.len() as u32) as usize;
            (names[fact].to_owned(), Rc::new(move |facts| facts[fact]))
        }
        _ => {
            let (sign, apply) = one_of(rng, &operations);
            join(random_number(rng, names, depth - 1), sign, random_number(rng, names, depth - 1), apply)
        }
    }
}

fn random_condition(rng: &mut Rng, names: &[&str], depth: u32) -> Fragment {
    let signs: [(&str, BinaryOperation); 6] = [
        ("<", |a, b| (a < b).into()),
        ("<=", |a, b| (a <= b).into()),
        ("==", |a, b| (a == b).into()),
        ("!=", |a, b| (a != b).into()),
        (">=", |a, b| (a >= b).into()),
        (">", |a, b| (a > b).into()),
    ];
    match rng.below(if depth == 0 { 1 } else { 6 }) {
        3 => join(
            random_condition(rng, names, depth - 1),
            "and",
            random_condition(rng, names, depth - 1),
            |a, b| a & b,
        ),
        4 => join(
            random_condition(rng, names, depth - 1),
            "or",
            random_condition(rng, names, depth - 1),
            |a, b| a | b,
        ),
        5 => {
            let (text, value) = random_condition(rng, names, depth - 1);
            (format!("(not {text})"), Rc::new(move |facts| 1 - value(facts)))
        }
        _ => {
            let (sign, apply) = one_of(rng, &signs);
            join(random_number(rng, names, 1), sign, random_number(rng, names, 0), apply)
        }
    }
}

/// Checks 400 random three-line lists for one decision. The lines read the facts in `names`.
fn check_random_lists<G: Game>(game: &G, setup: &G::Setup, decision: usize, names: &[&str]) {
    let mut rng = Rng::from_seed(1);
    let facts = game.facts();
    let known =
        |name: &&str| facts.iter().find(|fact| fact.name == *name && fact.is_known_in(decision)).unwrap();
    let meanings: Vec<_> = names.iter().map(|name| &known(name).meaning).collect();
    for seed in 0..400 {
        let lines: Vec<(i64, Fragment, Fragment)> = (0..3)
            .map(|_| {
                (
                    one_of(&mut rng, &[1, -1]),
                    random_number(&mut rng, names, 2),
                    random_condition(&mut rng, names, 2),
                )
            })
            .collect();
        let texts: Vec<String> = lines
            .iter()
            .map(|(sign, order, test)| {
                format!("{} {} if {}", if *sign > 0 { "highest" } else { "lowest" }, order.0, test.0)
            })
            .collect();
        let list = PriorityList::from_text(
            game,
            "test",
            &format!("{} = {texts:?}", game.description().decisions[decision].name),
        )
        .unwrap();
        let mut seated_lists = [SeatedList::new(Some(&list)), SeatedList::new(Some(&list))];
        play_at_random(game, setup, seed, |_, view| {
            if view.decision != decision || !view.legal.has_several() {
                return;
            }
            let values = |tested: Move| -> Vec<i64> {
                let value = |meaning: &&FactMeaning<G::Fact>| match meaning {
                    FactMeaning::Constant(value) => *value,
                    FactMeaning::Index => tested.index() as i64,
                    FactMeaning::Group => tested.group() as i64,
                    FactMeaning::Read(reading) if reading.varies == Varies::Never => {
                        view.fact(reading.fact, Move::word(0))
                    }
                    FactMeaning::Read(reading) => view.fact(reading.fact, tested),
                };
                meanings.iter().map(value).collect()
            };
            let chosen = seated_lists[view.seat].decide(view, &mut rng);
            let passing = |test: &Fragment| -> Vec<Move> {
                view.legal
                    .moves()
                    .filter(|&choice| !choice.is_word() && test.1(&values(choice)) == 1)
                    .collect()
            };
            let yielding = lines.iter().position(|(.., test)| !passing(test).is_empty());
            let line = yielding.map_or(Reason::DEFAULT.to_owned(), |line| (line + 1).to_string());
            assert_eq!(list.reasons()[usize::from(chosen.reason)].line, line, "{texts:?}");
            if let Some((sign, order, test)) = yielding.map(|line| &lines[line]) {
                let rank = |choice| sign * order.1(&values(choice));
                assert!(passing(test).contains(&chosen.choice), "{texts:?}");
                assert_eq!(Some(rank(chosen.choice)), passing(test).into_iter().map(rank).max(), "{texts:?}");
            }
        });
    }
}

#[test]
fn random_amber_lists_do_what_their_lines_say() {
    let setup = setup(&Amber, "rules = { shuffle = [7, 8], may_decline = true }\n[a]\n[b]");
    let names =
        ["card", "card", "suit", "attack", "their.suit.high", "my.suit.count", "my.pocket.total", "round"];
    for decision in 0..3 {
        check_random_lists(&Amber, &setup, decision, &names);
    }
}

#[test]
fn random_equilibrium_lists_do_what_their_lines_say() {
    let teams = "rules.fielded = 3\na.combatants = ['4/1/1 +1', '5/1/0', '3/2/2']\nb.combatants = ['5/2/1 -1', '3/1/2', '4/0/0']";
    let names = ["odds", "risk", "named", "target.wounded", "target.morale", "self.attack", "lead", "turn"];
    check_random_lists(&Equilibrium, &setup(&Equilibrium, teams), 2, &names);
}

#[test]
fn random_lists_that_read_gain_do_what_their_lines_say() {
    let side = "{ combatants = ['4/1/1 +1', '5/2/0'], advantages = ['sword', 'curse', 'bolt'] }";
    let cards = [("sword", "ally attack +1"), ("curse", "enemy defense +1"), ("bolt", "enemy strike 4")]
        .map(|(name, effect)| format!("advantages.{name} = {{ kind = 'active', effect = '{effect}' }}"));
    let setup = setup(&Equilibrium, &format!("rules = {{}}\na = {side}\nb = {side}\n{}", cards.join("\n")));
    check_random_lists(&Equilibrium, &setup, 0, &["gain", "gain", "gain", "turn"]);
    check_random_lists(&Equilibrium, &setup, 2, &["odds", "risk", "named", "target.attack", "self.wounded"]);
}

#[test]
fn errors_in_a_list_are_found_when_it_is_read() {
    // An error quotes the line, so these are words that only the cause or the remedy can hold.
    let cases = [
        ("attack = ['highest card if card']", "this is a number, where a condition belongs"),
        ("attack = ['highest card > 3']", "this is a condition, where a number belongs"),
        ("attack = ['any if 1 < card < 5']", "comparisons don't chain"),
        ("attack = ['highest crad']", "did you mean `card`"),
        ("attack = ['highest zebra']", "a fact from docs/amber.md"),
        ("defend = ['decline if card > 3']", "yields a word can't know `card`"),
        ("veto = ['veto if my.suit.high > 3']", "yields a word can't know `my.suit.high`"),
        ("pause = ['any']", "start with call or press"),
        ("attack = ['veto']", "can't start with `veto`"),
        ("params.round = 3", "it is the name of a fact"),
        ("attack = ['highest round * 1000000000 * 1000000000']", "could pass 64 bits"),
        ("atack = ['any']", "did you mean `attack`"),
    ];
    for (text, words) in cases {
        let error = PriorityList::from_text(&Amber, "test", text).err().expect(text).to_string();
        assert!(error.contains(words), "{error}");
    }
}
