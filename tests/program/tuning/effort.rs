//! How far `tune` gets for its games, and what `--dry-run` says beforehand.

use super::TEAMS;
use crate::rating::{accused, desk_with};
use crate::support::{Desk, says};

/// Each player is dealt three cards, and adds a die to their points less their costs. Every card nets 3 but
/// for the one that `more_rows` plant.
fn dice_and_cards(more_rows: &str) -> Desk {
    let desk = Desk::with(
        "game = 'g.lua'\ncards = 'set.csv'\nrules.deck_size = 3\nstrategy = 'first'\nstrategies.first.act = ['score']",
    );
    desk.write(
        "g.lua",
        "return {
          player = { total = 0, deck = 'open' },
          decisions = { act = { 'score', 'sulk' } },
          play = function(me, foe)
            for _, player in ipairs({ me, foe }) do
              if choose(player, 'act', 'score', 'sulk') == 'score' then player.total = roll(6) end
              for _, card in ipairs(player.deck) do player.total = player.total + card.points - card.cost end
            end
            if me.total ~= foe.total then return me.total > foe.total and me or foe end
          end,
        }",
    );
    let equal: String = (1..=9).map(|card| format!("Fish {card},4,1\n")).collect();
    desk.write("set.csv", format!("name,points,cost\n{equal}{more_rows}"));
    desk
}

const QUICK: &str = "--games 6k --out t";

#[test]
fn a_card_that_is_far_off_is_fixed_though_small_steps_show_nothing() {
    // No die makes up for 6 points, so the Carp wins every game until it has lost 10 of its own.
    let desk = dice_and_cards("Carp,19,1\n");
    desk.run(&format!("tune s.toml --set tune.lock=cost {QUICK}"));
    assert_eq!(desk.read("t/edits.csv"), "card,key,before,after,points\nCarp,points,19,4,15\n");
}

#[test]
fn a_cost_that_the_script_reads_may_change() {
    let desk = dice_and_cards("Eel,4,4\n");
    desk.run(&format!("tune s.toml --set tune.lock=points {QUICK}"));
    assert_eq!(desk.read("t/edits.csv"), "card,key,before,after,points\nEel,cost,4,1,3\n");
}

#[test]
fn the_reported_figures_are_those_of_experts_who_trained_on_the_tuned_sheet() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,\n");
    let flags = "--set params.practice=300 --set rules.hand=0 --games 9k";
    desk.run(&format!("tune set.csv {flags} --out t"));
    let page = desk.page_text("t/tuned.html");
    let seed = page.split_once("fresh games (seed ").unwrap().1.split_once(')').unwrap().0;
    desk.ok(&format!("rate t/tuned.csv {flags} --seed {seed} --out o"));
    assert_eq!(accused(&desk, "o"), [""; 0]);
    let titan = desk.rows("o/ratings.csv").into_iter().find(|row| row.text("card") == "Titan").unwrap();
    says(&desk.read("t/tune-summary.csv"), &[titan.text("edge")]);
}

#[test]
fn a_dry_run_says_what_may_change_and_writes_nothing() {
    let desk = desk_with("Titan,,4,2,1,2,,,,,\nDoom,active,,,,0,enemies wound,,,,\n");
    desk.write("s.toml", TEAMS);
    let plan = desk.ok("tune set.csv --set 'tune.lock=[\"Titan attack\"]' --dry-run");
    says(&plan, &["set would tune", "That takes", "Titan defense, rerolls, morale", "Doom nothing"]);
    let side =
        "tune s.toml --set 'tune.changes=[\"attack +1\", \"attack -1\"]' --set tune.budget=1 --dry-run";
    says(&desk.ok(side), &["about 2 variants of a", "That takes"]);
    says(&desk.ok("tune set.csv --built --set strategy=greedy --dry-run"), &["What may change"]);
    assert!(!desk.path("results").exists());
}
