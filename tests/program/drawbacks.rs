//! Tests of Equilibrium's forced drawbacks, delayed effects, costs and second abilities, through the program:
//! how they are played, rated and narrated, and how their misuse is reported.

use std::fs;

use crate::support::{Desk, in_project, says};

const PLAYERS: [&str; 2] = ["--set strategy=greedy", "--set strategy=expert --set params.practice=1500"];

#[test]
fn a_forced_drawback_is_rated_underpowered() {
    let (desk, sheet) =
        (Desk::new(), fs::read_to_string(in_project("tests/data/verdicts/drawback.csv")).unwrap());
    desk.write("may.csv", &sheet);
    says(&desk.run("run may.csv --dry-run").err, &["start it with `must:`"]);
    desk.write("must.csv", sheet.replace("self wound", "must: self wound"));
    let ran = desk.run("run must.csv --dry-run");
    says(&ran.out, &["you must use it: this Combatant takes a wound"]);
    assert!(!ran.err.contains("only harms"), "{}", ran.err);
    for players in ["--set strategy=cautious", PLAYERS[1]] {
        desk.ok(&format!("rate must.csv {players} --games 6000 --out o"));
        let rows = desk.rows("o/ratings.csv");
        let doomed = rows.iter().find(|row| row.text("card") == "Doomed").unwrap();
        assert_eq!(doomed.text("verdict"), "underpowered", "{players}");
    }
}

#[test]
fn delays_costs_and_hides_are_played_and_delays_and_costs_beat_a_blank_card() {
    let desk = Desk::with(
        "game = 'equilibrium'\ngames = 3_000\nagainst = 'blanks'
        sides.'{card}' = { each.card = ['Blank', 'Poison', 'Storm', 'Smoke'], team = '4/1/1 +1', advantages = ['{card}', 'Dud'] }
        sides.blanks = { team = '4/1/1 -1', advantages = ['Blank', 'Dud'] }
        [advantages]
        Blank = { kind = 'reactive', trigger = 'end', effect = 'if turn < 1: lead +1' }
        Dud = { kind = 'reactive', trigger = 'end', effect = 'if turn < 1: lead +1' }
        Poison = { kind = 'active', effect = 'enemy wound in 2 turns' }
        Storm = { kind = 'active', effect = 'spend 1: enemies strike 6' }
        Smoke = { kind = 'active', effect = 'wounded ally hide for 2 turns' }",
    );
    for players in PLAYERS {
        desk.ok(&format!("run s.toml {players} --out o"));
        let scores: Vec<f64> = desk.rows("o/matchups.csv").iter().map(|row| row.number("a_score")).collect();
        assert!(scores[1].min(scores[2]) > scores[0] + 0.04, "{players}: {scores:?}");
        let events = desk.rows("o/events.csv");
        for card in ["Poison", "Storm", "Smoke"] {
            let plays =
                events.iter().find(|row| row.text("side") == card && row.text("event") == "advantage");
            assert!(plays.unwrap().number("count") > 300.0, "{players}: {card}");
        }
    }
}

#[test]
fn a_replay_narrates_forced_delayed_and_hide_effects() {
    let desk = Desk::with(
        "game = 'equilibrium'\nrules = { die = 8, hit_on = 1 }
        sides.a.combatants = 'Witch'\nsides.b.combatants = '1/9/0'
        [combatants.Witch]\nattack = 1\ndefense = 9
        trigger = 'start'\neffect = 'must: enemies wound in 2 turns'
        trigger2 = 'end'\neffect2 = 'must, once: self hide for 2 turns'",
    );
    says(
        &desk.ok("replay s.toml --game 0"),
        &[
            "at the turn's start, a must use Witch's ability",
            "`wound` on 1/9/0, from a's Witch's ability, waits for turn 3",
            "a must use Witch's second ability",
            "Witch hides",
            "from 1d8",
            "came due: 1/9/0 is knocked out",
            "after 4 turns",
        ],
    );
}

#[test]
fn a_misuse_in_a_sheet_is_refused_with_its_cell() {
    let desk = Desk::new();
    let faults = [
        ("C,,4,1,,,end,must: ally wound", ["H3", "write `allies`"]),
        ("C,,4,1,,,end,", ["G3", "no `effect2`"]),
        ("C,,4,1,always,self health +3,always,self health +2", ["H3", "7 wounds"]),
        ("C,active,,,,draw 1,,draw 1", ["H3", "join its clauses"]),
        ("C,reactive,,,hurt,draw 1,,", ["E3", "write `wounded`"]),
        ("C,active,,,,must: draw 1,,", ["F3", "always its player's choice"]),
    ];
    for (row, phrases) in faults {
        desk.write(
            "set.csv",
            format!("name,kind,attack,defense,trigger,effect,Trigger 2,Effect 2\nB,,4,1,,,,\n{row}\n"),
        );
        desk.refused("run set.csv", &phrases);
    }
}

#[test]
fn a_card_may_be_named_like_a_keyword_and_a_tag_in_a_condition_is_read() {
    let desk = Desk::new();
    desk.write(
        "set.csv",
        "name,attack,defense,tags,trigger2,effect2\nmust,1,1,,always,self attack +1 if foe.start == 1\nhide,1,1,start,,\n",
    );
    assert_eq!(desk.matchup("set.csv --games 10 --set rules.hit_on=1").number("a_score"), 1.0);
}
