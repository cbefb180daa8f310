//! What a player knows of shuffled, bought and created cards, read through the facts of a priority list.

use crate::support::Desk;

/// Plays `moves` at a table of three, and checks that the fact then has this value for the first player in every game.
#[track_caller]
fn assert_fact(moves: &str, fact: &str, value: i32) {
    let desk = Desk::with(&format!(
        "game = 's.lua'\ngames = 60\nstrategy = 'reader'\nsides.all = {{}}
        strategies.reader.tell = ['right if {fact} == {value}', 'wrong']"
    ));
    let script = format!(
        r#"return {{
  players = 3,
  player = {{ deck = "hidden", hand = "own", discard = "open" }},
  middle = {{ supply = "open", box = "hidden" }},
  cards = {{
    {{ name = "Penny", coin = 1, copies = 3 }}, {{ name = "Old Hag", coin = 5, copies = 4, pile = "middle.supply" }},
    {{ name = "Right", coin = 9, copies = 0 }},
  }},
  marks = {{ face_down = 0, wounds = 0 }},
  decisions = {{ tell = {{ "right", "wrong" }}, pick = {{}} }},
  events = {{ "wrong" }},
  play = function(players, middle)
    local me, foe, third = table.unpack(players)
    local function buy(player) move(middle.supply[1], middle.supply, player.discard) end
    local function reshuffle(player) draw(player.discard, player.deck, 9) shuffle(player.deck) end
    {moves}
    assert(choose(me, "tell", "right", "wrong") == "right", "the fact has another value")
  end,
}}"#
    );
    desk.write("s.lua", script);
    desk.ok("run s.toml");
}

#[test]
fn a_player_knows_its_own_deck_and_what_each_player_has_bought() {
    assert_fact("shuffle(me.deck) draw(me.deck, me.hand)", "my.deck.coin.total", 2);
    assert_fact("shuffle(me.deck)", "my.deck.coin.first", 0);
    assert_fact("", "next.all.count", 0);
    assert_fact("buy(foe) buy(foe) reshuffle(foe)", "next.deck.Old_Hag.count", 2);
    let drawn = "buy(foe) buy(foe) buy(third) reshuffle(foe) draw(foe.deck, foe.hand, 2)";
    assert_fact(drawn, "next.deck.Old_Hag.count", 0);
    assert_fact(drawn, "next.all.Old_Hag.count", 2);
    assert_fact(drawn, "others.all.coin.total.total", 15);
    assert_fact(
        "buy(foe) buy(foe) shuffle(foe.discard) draw(foe.discard, foe.deck, 9) draw(foe.deck, foe.hand)",
        "next.all.count",
        2,
    );
}

#[test]
fn a_player_loses_track_of_cards_that_may_have_left_unseen() {
    assert_fact("buy(foe) reshuffle(foe) draw(foe.deck, middle.box)", "next.all.Old_Hag.count", 0);
    // It can't pick out a card of a shuffled hand, though it knows what the hand holds.
    let blind = "buy(foe) draw(foe.deck, foe.discard) draw(foe.discard, foe.hand, 2) shuffle(foe.hand)";
    assert_fact(blind, "next.hand.coin.total", 6);
    assert_fact(
        &format!("{blind} move(choose(me, 'pick', foe.hand), foe.hand, middle.box)"),
        "middle.box.coin.total",
        0,
    );
}

#[test]
fn a_created_card_is_known_at_the_set_up_and_later_only_where_it_is_seen() {
    assert_fact("shuffle(me.deck) create('Right', foe.deck) shuffle(foe.deck)", "next.all.coin.total", 9);
    assert_fact("turn() create('Right', foe.deck)", "next.all.coin.total", 0);
    assert_fact("turn() create('Right', foe.discard) reshuffle(foe)", "next.all.coin.total", 9);
}

#[test]
fn a_card_that_is_laid_face_down_stays_unknown_however_it_gets_there() {
    for laying in [
        "card.face_down = 1 table.insert(foe.discard, table.remove(foe.deck, 1))",
        "table.insert(foe.discard, table.remove(foe.deck, 1)) card.face_down = 1",
        "move(card, foe.deck, foe.discard) card.face_down = 1",
    ] {
        assert_fact(&format!("local card = foe.deck[1] {laying}"), "next.all.count", 0);
    }
}

#[test]
fn a_player_remembers_the_marks_that_a_card_had_as_it_left_or_was_shown() {
    assert_fact(
        "buy(foe) foe.discard[1].wounds = 3 draw(foe.discard, foe.hand)",
        "next.hand.wounds.total",
        3,
    );
    assert_fact("foe.deck[1].wounds = 2 show(me, foe.deck[1])", "next.deck.wounds.total", 2);
    let stand_in =
        "buy(me) setmetatable({}, { __newindex = me.discard[1] }).wounds = me.discard[1].wounds + 4";
    assert_fact(stand_in, "my.discard.wounds.total", 4);
}

#[test]
fn a_card_and_a_word_may_differ_only_in_their_capitals() {
    assert_fact("create('Right', me.hand)", "my.hand.name.first - Right", 0);
}
