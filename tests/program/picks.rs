//! Rating cards by experiment, where players pick or draw them during the game, and counting what players choose.

use std::fs;

use evenhand::{Basis, Study};

use crate::support::{Desk, Row, in_project, says};

fn desk() -> Desk {
    let desk = Desk::new();
    for case in fs::read_dir(in_project("tests/cases/picks")).unwrap().map(Result::unwrap) {
        desk.write(&case.file_name().to_string_lossy(), fs::read(case.path()).unwrap());
    }
    desk
}

fn card(desk: &Desk, folder: &str, name: &str) -> Row {
    desk.rows(&format!("{folder}/ratings.csv")).into_iter().find(|row| row.text("card") == name).unwrap()
}

#[track_caller]
fn assert_covers(row: &Row, figure: &str, exact: f64) {
    let [low, high] = ["low", "high"].map(|end| row.number(&format!("{figure}_{end}")));
    assert!(low <= exact && exact <= high && high - low < 0.12, "{figure} should be {exact}: {row:?}");
}

#[test]
fn a_card_that_only_the_leader_is_offered_and_one_that_only_the_loser_is_get_their_exact_worth() {
    let desk = desk();
    let summary = desk.ok("rate stalls.toml --games 4000 --out o");
    says(&summary, &["Crutch is a must-pick. Curse is never picked.", "Token gets no verdict"]);
    desk.assert_numbers_are_in_csv(&summary);
    let [trophy, crutch, curse, token] =
        ["Trophy", "Crutch", "Curse", "Token"].map(|it| card(&desk, "o", it));
    assert_eq!([trophy.number("worth"), trophy.number("take_rate")], [0.0, 1.0]);
    assert_eq!([trophy.text("basis"), trophy.text("verdict")], ["picked", "playable"]);
    // Of the 15 rolls that trail, 9 do so by 1 or 2, and 3 by 3.
    assert_covers(&crutch, "banned", -10.5 / 15.0);
    assert_eq!([crutch.number("forced"), curse.number("banned")], [0.0, 0.0]);
    // With the Curse, the 6 ties and the 15 rolls that trail all lose. A lead of 5 still draws against the Crutch.
    assert_covers(&curse, "forced", 0.5 / 36.0 - 0.5);
    assert_eq!([token.text("basis"), token.text("verdict"), token.text("worth")], ["none", "", ""]);

    desk.run("rate stalls.toml --games 1000 --out o --fail-on must-pick").failed(1, &["Crutch is must-pick"]);
    let staple = "rate stalls.toml --games 1000 --out p --fail-on must-pick --set rate.staples=Crutch";
    assert!(!desk.ok(staple).contains("Crutch is a must-pick"));
    desk.refused(&staple.replace("=Crutch", "=Cruch"), &["`Cruch`, which is not a card", "Crutch"]);
}

#[test]
fn a_card_that_the_players_miss_is_named_and_is_not_called_never_picked() {
    let desk = desk();
    let summary = desk.ok("rate stalls.toml --set strategy=miser --games 2000 --out o");
    says(&summary, &["Crutch is stronger than the players know", "The players have missed Crutch"]);
    let crutch = card(&desk, "o", "Crutch");
    assert_covers(&crutch, "forced", 10.5 / 15.0);
    assert_eq!([crutch.text("verdict"), crutch.text("missed")], ["unclear", "yes"]);
}

#[test]
fn four_players_give_the_same_files_in_shards_and_a_diff_shows_an_edit() {
    let desk = desk();
    let rate = "rate stalls.toml --set rules.players=4 --games 1500";
    desk.assert_numbers_are_in_csv(&desk.ok(&format!("{rate} --out whole")));
    assert_eq!(card(&desk, "whole", "Trophy").number("worth"), 0.0);
    for shard in 1..=2 {
        desk.ok(&format!("{rate} --shard {shard}/2 --out part-{shard}"));
    }
    desk.ok("merge part-1 part-2 --out merged");
    desk.assert_same_csv("whole", "merged");

    desk.ok(&format!("{rate} --set card.Crutch.points=0 --out edited"));
    says(&desk.ok("diff whole edited"), &["Crutch went from must-pick to playable"]);
}

#[test]
fn a_partner_who_may_not_take_a_card_loses_what_it_adds_to_the_team() {
    let desk = Desk::new();
    let script = "return {
  players = 2, cooperative = true, middle = { shop = 'open' }, decisions = { buy = {} }, picks = { 'buy' },
  cards = { { name = 'Rope', help = 1, pile = 'middle.shop' }, { name = 'Twin', help = 1, pile = 'middle.shop' },
            { name = 'Blank', help = 0, pile = 'middle.shop' } },
  play = function(players, middle)
    local total = roll(4)
    for _, player in ipairs(players) do total = total + choose(player, 'buy', middle.shop).help end
    return total > 4
  end,
}";
    desk.write("s.lua", script);
    desk.ok("rate s.lua --set strategy=random --games 3000 --out o");
    // Each point of help adds a quarter. A player who may not take Rope takes Blank half of the time.
    for (name, worth) in [("Rope", 0.125), ("Twin", 0.125), ("Blank", -0.25)] {
        assert_covers(&card(&desk, "o", name), "worth", worth);
    }
}

#[test]
fn the_draft_is_ranked_by_points_and_tune_weakens_the_broken_card() {
    let desk = desk();
    says(&desk.ok("rate teahouse.toml --games 2000 --out o"), &["Golden Carp"]);
    let worth = |folder, name| card(&desk, folder, name).number("worth");
    let ranked =
        ["Golden Carp", "Roast Duck", "Spring Roll", "Egg Tart", "Cold Tea"].map(|it| worth("o", it));
    assert!(ranked.is_sorted_by(|a, b| a > b), "{ranked:?}");
    assert_eq!(card(&desk, "o", "Golden Carp").text("verdict"), "must-pick");

    let tuned = desk.run("tune teahouse.toml --games 1000 --out t");
    desk.assert_numbers_are_in_csv(&tuned.out);
    desk.ok("rate teahouse.toml --games 1000 --seed 2 --set cards=t/tuned.csv --out again");
    assert!(worth("again", "Golden Carp") <= ranked[0] / 4.0, "{}", tuned.out);
}

#[test]
fn a_prize_for_the_leader_gets_no_verdict_even_if_it_is_fetched_from_the_shuffled_deck() {
    let desk = desk();
    let fetch = "then for _, card in ipairs(middle.deck) do
      if card.name == 'Medal' then move(card, middle.deck, (me.points > foe.points and me or foe).shelf) end
    end end";
    let fetched = desk
        .read("medal.lua")
        .replace(", pile = \"middle.prizes\"", "")
        .replace("draw(middle.deck, p.shelf, 1)", "")
        .replace("then draw(middle.prizes, (me.points > foe.points and me or foe).shelf, 1) end", fetch);
    desk.write("fetched.lua", fetched);
    for (script, blank) in [("medal.lua", "balanced"), ("fetched.lua", "")] {
        let summary = desk.ok(&format!("rate {script} --set strategy=random --games 1000 --out o"));
        says(&summary, &["no verdict"]);
        for row in desk.rows("o/ratings.csv") {
            assert_eq!(
                row.text("verdict"),
                if row.text("card") == "Medal" { "" } else { blank },
                "{summary}"
            );
        }
    }
}

#[test]
fn a_leader_who_draws_more_flatters_no_card() {
    let desk = Desk::new();
    let script = "return {
  player = { hand = 'own' }, middle = { deck = 'hidden' },
  cards = { { name = 'Ace', wins = 1 }, { name = 'Common', copies = 6 }, { name = 'Rare' }, { name = 'Twin' } },
  play = function(me, foe, middle)
    shuffle(middle.deck)
    local leader, other = me, foe
    if roll(2) == 1 then leader, other = foe, me end
    for _ = 1, 4 do table.insert(leader.hand, table.remove(middle.deck, 1)) end
    draw(middle.deck, other.hand, 1)
    return rules.aces_win and other.hand[1].wins > 0 and other or leader
  end,
  rules = { aces_win = false },
}";
    desk.write("s.lua", script);
    desk.ok("rate s.lua --set strategy=random --games 2000 --out o");
    for row in desk.rows("o/ratings.csv") {
        assert_eq!((row.text("basis"), row.number("worth"), row.text("verdict")), ("dealt", 0.0, "balanced"));
    }
    let summary = desk.ok("rate s.lua --set strategy=random --set rules.aces_win=true --games 2000 --out p");
    says(&summary, &["Ace is too strong."]);
    desk.assert_numbers_are_in_csv(&summary);
    // The one draw of the player who trails decides the game, and so does the leader's 4 against that player's 1 of 5.
    assert_covers(&card(&desk, "p", "Ace"), "worth", (1.0 + 4.0 / 5.0) / 5.0);
}

#[test]
fn choices_are_counted_and_an_unplayed_card_is_named() {
    let desk = Desk::with(
        "game = 's.lua'\nstrategy = 'best'\nstrategies.best.play = ['highest card.power if card.power > 0', 'pass']",
    );
    let script = "return {
  rules = { deck_size = 1 }, player = { deck = 'own', power = 0 }, decisions = { play = { 'pass' } },
  cards = { { name = 'Pebble', power = 0 }, { name = 'Rat', power = 1 }, { name = 'Ogre', power = 2 } },
  play = function(me, foe)
    turn() turn()
    for _, player in ipairs({ me, foe }) do
      local card = choose(player, 'play', player.deck, 'pass')
      if card ~= 'pass' then player.power = card.power end
    end
    if me.power ~= foe.power then return me.power > foe.power and me or foe end
  end,
}";
    desk.write("s.lua", script);
    for command in ["run", "rate"] {
        let summary = desk.ok(&format!("{command} s.toml --games 900 --out {command}"));
        says(&summary, &["Pebble (0%) is hardly ever played when it could be."]);
        desk.assert_numbers_are_in_csv(&summary);
        says(&desk.page_text(&format!("{command}/report.html")), &["What is picked when", "no cause"]);
    }
    let dealt = desk.rows("run/cards.csv");
    for row in desk.rows("run/choices.csv") {
        let is_its_card =
            |it: &&Row| [it.text("side"), it.text("card")] == [row.text("side"), row.text("option")];
        assert_eq!(
            row.number("offered"),
            dealt.iter().find(is_its_card).map_or(900.0, |it| it.number("games_dealt"))
        );
        let figures = ["mean_turn", "winner_pick_rate", "loser_pick_rate"].map(|column| row.text(column));
        match row.text("option") {
            "Pebble" => assert_eq!(figures, ["", "", "0.000000"]),
            "Ogre" => assert_eq!(figures, ["2.000000", "1.000000", ""]),
            "pass" => assert_eq!(figures[1], "0.000000"),
            _ => assert_eq!(row.number("pick_rate"), 1.0),
        }
    }
}

#[test]
fn a_script_without_picks_is_told_of_them_and_a_wrong_one_is_refused() {
    let desk = desk();
    let script = desk.read("stalls.lua");
    desk.write("stalls.lua", script.replace("picks = { \"buy\" },", ""));
    says(&desk.ok("rate stalls.toml --games 100"), &["No card can be rated", "add picks = { \"buy\" }"]);
    desk.write("stalls.lua", script.replace("picks = { \"buy\" }", "picks = { \"bye\" }"));
    desk.refused("rate stalls.toml", &["`picks` names `bye`", "buy"]);
}

#[test]
fn the_library_rates_picked_cards() {
    let study = Study::load(in_project("tests/cases/picks/stalls.toml")).unwrap();
    let ratings = study.set("games", 1_000).unwrap().rate().unwrap();
    let [crutch, token] = ["Crutch", "Token"].map(|name| ratings.card(name).unwrap());
    assert_eq!((crutch.basis, crutch.verdict), (Basis::Picked, Some("must-pick")));
    assert_eq!((token.basis, token.verdict), (Basis::None, None));
}

/// Never make this folder again: it stands for what users have stored.
#[test]
fn a_stored_rating_that_counted_gained_cards_opens_whole() {
    let desk = desk();
    for entry in fs::read_dir(in_project("tests/data/gained-cards")).unwrap().map(Result::unwrap) {
        desk.write(&format!("stored/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    assert!(desk.read("stored/run.json").contains("count_gained_cards"));
    desk.write("opened/run.json", desk.read("stored/run.json"));
    says(&desk.ok("report opened"), &["Nothing is dealt"]);
    for name in ["ratings.csv", "cards.csv"] {
        let [stored, opened] = ["stored", "opened"].map(|folder| desk.rows(&format!("{folder}/{name}")));
        assert_eq!(stored.len(), opened.len());
        for (stored, opened) in stored.iter().zip(opened) {
            assert!(stored.0.iter().all(|(column, cell)| opened.text(column) == cell), "{name}: {stored:?}");
        }
    }
    desk.ok("diff stored opened --fail-on moved");
    says(&desk.ok("replay opened --longest"), &["Medal"]);

    desk.ok("rate medal.lua --set strategy=random --games 400 --out new");
    let diff = desk.ok("diff opened new");
    says(&diff, &["Only one of the results rates its cards by experiment"]);
    assert!(!diff.contains("count_gained_cards"));
}
