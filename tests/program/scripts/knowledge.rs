//! What learned players know of a script's game, and what is said of their skill.

use super::{desk_with_the_cases, script};
use crate::support::{Desk, says};

/// The second side is dealt one of two cards, and the first wins by naming it.
fn guessing(facts: &str, showing: &str) -> String {
    format!(
        r#"local secret
return {{
  player = {{ deck = "hidden", hand = "own", number = {{ own = 0 }} }},
  cards = {{ {{ name = "One", value = 1 }}, {{ name = "Two", value = 2 }} }},
  decisions = {{ guess = {{}} }},
  facts = {{ {facts} }},
  play = function(me, foe)
    if me.name ~= "first" then me, foe = foe, me end
    turn()
    shuffle(foe.deck)
    draw(foe.deck, foe.hand, 1)
    secret, foe.number = foe.hand[1].value, foe.hand[1].value
    {showing}
    return choose(me, "guess", 1, 2) == secret and me or foe
  end,
}}"#
    )
}

#[test]
fn learners_guess_a_card_only_once_it_is_shown() {
    let peeking = "hand = function(_, foe) return foe.hand[1].value end,
        deck = function(_, foe) return foe.deck[1].value end,
        own = function(_, foe) return foe.number end,
        kept = function() return secret or 0 end";
    let desk = Desk::new();
    for (facts, showing, expected) in [(peeking, "", 0.48..=0.52), ("", "show(me, foe.hand[1])", 0.95..=1.0)]
    {
        desk.write("s.lua", guessing(facts, showing));
        for strategy in ["expert", "exploiter"] {
            let players = format!("sides.first.strategy={strategy} --set sides.second.strategy=random");
            let row = desk.matchup(&format!(
                "s.lua --games 8000 --set {players} --set sides.first.params.practice=2000"
            ));
            assert!(expected.contains(&row.number("a_score")), "{strategy}, {showing}: {row:?}");
        }
    }
}

#[test]
fn a_list_cannot_name_what_its_seat_does_not_see() {
    let desk = Desk::with("game = 's.lua'\nstrategy = 'peek'\nsides = { first = {}, second = {} }");
    desk.write("s.lua", guessing("", ""));
    let list =
        |line: &str| format!("s.toml --games 4000 --set 'strategies.peek.guess=[\"{line}\", \"any\"]'");
    desk.refused(&format!("run {}", list("any if number == their.number")), &["their.number"]);
    let blind = desk.matchup(&list("any if number == their.hand.value.first"));
    assert!((0.47..0.53).contains(&blind.number("a_score")));
    desk.write("s.lua", guessing("", "show(me, foe.hand[1])"));
    assert_eq!(desk.matchup(&list("any if number == their.hand.value.first")).number("a_score"), 1.0);
}

#[test]
fn a_seat_follows_a_card_only_as_far_as_a_person_could() {
    let desk = Desk::with(
        "game = 's.lua'\nstrategy = 'recall'\nstarter = 'a'\ngames = 2000\nsides = { first = {}, second = {} }
        strategies.recall.guess = ['any if number == their.box.value.first', 'any']",
    );
    // Both cards start on the open table. The first player wins by naming the top card of the box.
    for (moves, score) in [
        ("draw(foe.table, foe.hand, 2) draw(foe.hand, foe.box, 2)", 1.0),
        ("move(choose(foe, 'pick', foe.table), foe.table, foe.box)", 1.0),
        ("draw(foe.table, foe.hand, 2) move(choose(me, 'pick', foe.hand), foe.hand, foe.box)", 1.0),
        (
            "draw(foe.table, foe.hand, 2) move(choose(foe, 'pick', foe.hand), foe.hand, foe.table) draw(foe.hand, foe.box)",
            1.0,
        ),
        (
            "draw(foe.table, foe.hand, 2) local card = choose(foe, 'pick', foe.hand) turn() move(card, foe.hand, foe.box)",
            0.5,
        ),
        ("draw(foe.table, foe.box) roll(6) draw(foe.table, foe.box)", 1.0),
        ("draw(foe.table, foe.box) table.insert(foe.box, 1, table.remove(foe.table))", 1.0),
        ("shuffle(foe.table) draw(foe.table, foe.box)", 1.0),
        ("shuffle(foe.table) draw(foe.table, foe.box) draw(foe.table, foe.hand)", 0.5),
        ("local t = foe.table if roll(2) == 2 then t[1], t[2] = t[2], t[1] end draw(t, foe.box, 2)", 0.5),
        ("shuffle(foe.table) draw(foe.table, foe.box, 2)", 0.5),
        ("foe.box = foe.table shuffle(foe.box) foe.table = {}", 0.5),
        ("while #foe.table > 0 do move(foe.table[roll(#foe.table)], foe.table, foe.box) end", 0.5),
        ("draw(foe.table, foe.box) table.insert(foe.box, roll(2), table.remove(foe.table))", 0.5),
    ] {
        let text = format!(
            r#"return {{
  player = {{ hand = "own", table = "open", box = "hidden" }},
  cards = {{ {{ name = "One", value = 1, pile = "table" }}, {{ name = "Two", value = 2, pile = "table" }} }},
  decisions = {{ guess = {{}}, pick = {{}} }},
  play = function(me, foe)
    {moves}
    return choose(me, "guess", 1, 2) == foe.box[1].value and me or foe
  end,
}}"#
        );
        desk.write("s.lua", text);
        let seen = desk.matchup("s.toml").number("a_score");
        assert!((seen - score).abs() < 0.04, "{moves}: {seen}");
    }
}

#[test]
fn a_summary_says_how_the_expert_did_and_warns_where_that_is_no_ground() {
    const WARNING: &str = "Don't trust this result";
    let desk = desk_with_the_cases();
    desk.write("left.lua", script("turn() return choose(me, 'go', 'left', 'right') == 'left' and me or foe"));
    let learned = desk.unabridged("run left.lua --games 100 --set params.practice=2000");
    says(&learned, &["The win rate of expert is", "against random", "the rules as left.lua has them"]);
    assert!(!learned.contains(WARNING), "{learned}");

    desk.write(
        "luck.lua",
        script("turn() choose(me, 'go', 'left', 'right') return roll(2) == 1 and me or foe"),
    );
    let by_luck = desk.ok("run luck.lua --games 100 --set params.practice=100");
    assert!(!by_luck.contains(WARNING), "best play is no better than random here:\n{by_luck}");

    let novice = "--set sides.first.strategy=expert --set sides.first.params.practice=1";
    says(&desk.ok(&format!("run pig.toml --games 100 {novice}")), &["It loses to", WARNING]);
    says(&desk.read("results/pig/report.html"), &[WARNING]);
}
