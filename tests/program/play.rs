//! Tests of `evenhand play`, with the person's replies piped to standard input. They check the moves, undo
//! and advice, and that hidden information stays hidden.

use std::fs::File;

use crate::support::{Desk, Ran, says};

fn play(desk: &Desk, arguments: &str, typed: impl AsRef<[u8]>) -> String {
    desk.write("typed", typed);
    let ran =
        Ran::of(desk.command(&format!("play {arguments}")).stdin(File::open(desk.path("typed")).unwrap()));
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.out
}

/// Every question has a second move, and in Equilibrium the first is to do nothing.
fn to_the_end() -> String {
    "2\n".repeat(2_000)
}

#[test]
fn each_game_can_be_played_to_its_end() {
    let desk = Desk::new();
    for (arguments, heading) in [("playtest --as brenna", "Round 2"), ("showcase --as dark", "Turn 2")] {
        let shown = play(&desk, arguments, to_the_end());
        assert!(shown.contains(heading) && shown.lines().last().unwrap().contains(" after "), "{shown}");
    }
}

#[test]
fn the_position_shows_house_rules_delayed_effects_and_who_is_hiding() {
    let desk = Desk::with(
        "game = 'equilibrium'\nrules.max_turns = 3\nsides.a.combatants = '1/1/0'\nsides.b.combatants = '2/9/0'
        house_rules.mist = { trigger = 'start', effect = 'once: allies hide in 1 turn' }",
    );
    let shown = play(&desk, "s.toml --as a", to_the_end());
    says(&shown, &["Each side has mist", "Waiting for turn 2: `hide` on 2/9/0", "2/9/0 hides"]);
    assert!(!shown.split("Turn 2").next().unwrap().contains("wounds, hides"), "{shown}");
}

#[test]
fn typing_a_strategys_moves_gives_the_same_game_as_replay() {
    let desk =
        Desk::with("game = 'equilibrium'\nrules.fielded = 1\nsides.a.team = '4/1/1'\nsides.b.team = '5/1/0'");
    let told_lines = |text: &str| -> Vec<String> {
        text.lines()
            .filter(|line| line.contains(" gets ") || line.contains(" after "))
            .map(String::from)
            .collect()
    };
    for game in 0..4 {
        let told = desk.ok(&format!("replay s.toml --game {game}"));
        let shown = play(&desk, &format!("s.toml --as b --game {game}"), to_the_end());
        assert_eq!(told_lines(&shown).last().map(|it| it.contains(" after ")), Some(true));
        assert_eq!(told_lines(&shown), told_lines(&told));
    }
}

const SECRETS: &str = "game = 'equilibrium'
sides.them = { team = '4/1/1', advantages = ['Secret'], strategy = 'miser' }
sides.me = { team = '5/1/0', advantages = ['Mine', 'Lucky'] }
strategies.miser = { declare = ['highest target.attack'] }
advantages.Mine = { kind = 'active', effect = 'ally attack +1' }
advantages.Lucky = { kind = 'reactive', trigger = 'rolled', effect = 'ally hits +1' }
rules.fielded = 1
";

/// The opponent never plays its card, so nothing that is shown may depend on what that is. With `Lucky` in the
/// game, the first throw is told either way.
#[test]
fn a_card_in_the_opponents_hand_changes_nothing_that_is_shown() {
    let cards = [
        "kind = 'active'\neffect = 'ally attack +2'",
        "kind = 'reactive'\ntrigger = 'rolled'\neffect = 'ally hits +1'",
        "kind = 'reactive'\ntrigger = 'advantage'\neffect = 'counter'",
    ];
    let shown = cards.map(|card| {
        play(&Desk::with(&format!("{SECRETS}[advantages.Secret]\n{card}")), "s.toml --as me", to_the_end())
    });
    says(&shown[0], &["in hand: Mine", "them, for the light, has 1 card in hand", "me plays Mine"]);
    assert!(!shown[0].contains("Secret") && shown[0] == shown[1] && shown[0] == shown[2], "{shown:#?}");
}

#[test]
fn no_card_of_the_opponents_is_named_before_it_is_played_or_discarded() {
    let names = ["Amulet", "Banner", "Candle", "Dagger", "Ember", "Flask"];
    let cards = names.map(|name| format!("advantages.{name} = {{ kind = 'active', effect = 'draw 1' }}\n"));
    let desk = Desk::with(&format!(
        "game = 'equilibrium'\nrules.hand = 2\nsides.me.team = '5/1/0'\n{}\
         sides.them = {{ team = '4/1/1', advantages = 'all', strategy = 'random' }}",
        cards.concat()
    ));
    let (mut draws, mut unseen) = (0, 0);
    for game in 0..10 {
        let shown = play(&desk, &format!("s.toml --as me --game {game}"), to_the_end());
        draws += shown.matches("them draws a card").count();
        for name in names {
            match shown.lines().find(|line| line.contains(name)) {
                Some(first) => says(first, &[&format!("them plays {name}")]),
                None => unseen += 1,
            }
        }
    }
    assert!(draws > 0 && unseen > 0);
}

#[test]
fn declarations_stay_sealed_until_both_sides_have_made_theirs() {
    let desk = Desk::with("game = 'equilibrium'\nsides.a.team = '4/1/1'\nsides.b.team = '5/1/0'");
    for (typed, is_shown) in [("", false), ("2\n", false), ("2\n2\n", true)] {
        let shown = play(&desk, "s.toml --as b", typed);
        assert_eq!(shown.contains("names 5/1/0") || shown.contains("In battle"), is_shown, "{shown}");
    }
}

#[test]
fn undo_gives_the_same_game_as_never_making_the_move() {
    let desk = Desk::new();
    for arguments in ["playtest --as vaxalon", "light-vs-dark --as light"] {
        let straight = play(&desk, arguments, format!("2\n{}", to_the_end()));
        let undone = play(&desk, arguments, format!("undo\n2\n1\n1\nundo\n UNDO \r\n{}", to_the_end()));
        says(&undone, &["no move of yours to take back"]);
        let (_, after) = undone.rsplit_once("Taken back: ").unwrap();
        let (_, after) = after.split_once("1) ").unwrap();
        assert!(straight.ends_with(after) && after.lines().count() > 20, "{straight}\n{undone}");
    }
}

#[test]
fn a_wrong_entry_asks_again_and_quitting_is_clean() {
    let desk = Desk::new();
    let shown = play(&desk, "playtest --as vaxalon", b"\xef\xbb\xbf0\r\n999\nfoo\n\xff\n\n1\r\nquit\n1\n");
    assert_eq!(shown.matches("is not a move").count(), 4);
    assert!(shown.contains("Round 2") || shown.contains("calls a pause"), "{shown}");
    for shown in [shown, play(&desk, "playtest --as vaxalon", "")] {
        assert!(shown.ends_with("You left the game unfinished.\n"));
    }
    desk.refused("play playtest --as brena", &["`brena` is not a side", "did you mean `brenna`?"]);
    desk.refused("play playtest --as brenna --matchup 2", &["there is no matchup 2"]);
}

#[test]
fn the_expert_knows_a_winning_move() {
    let desk = Desk::with(
        "game = 'amber'\nrules = { opening = 'far', unpaid_wound = 'fatal' }\nsides.me.psyche = [2, 9]\n\
         sides.them = { psyche = [5], endurance = 'none' }",
    );
    let shown = play(&desk, "s.toml --as me --practice 50", "?\n");
    let (_, advice) = shown.split_once("the expert expects").unwrap();
    says(advice.lines().nth(1).unwrap(), &["2) me attacks with psyche 9 100%"]);
}

#[test]
fn a_sheet_is_dealt_as_rate_deals_it_and_its_cards_are_described() {
    let desk = Desk::new();
    let plain = (1..=2).map(|it| format!("Moon {it},,4,1,-2,,\n")).collect::<String>();
    let sun =
        (1..=3).map(|it| format!("Sun {it},,4,1,2,self attack +1,Swings harder.\n")).collect::<String>();
    desk.write("set.csv", format!("name,kind,attack,defense,morale,effect,Card text\n{sun}{plain}Imp,,3,1,-2,,\nZap,active,,,1,enemy wound,\n"));
    let shown = play(&desk, "set.csv --as light --set strategy=greedy", "zap\nzap on moon\n");
    says(
        &shown,
        &["You are light, against dark", ": Swings harder.", "Zap: In Preparation, you may play it"],
    );
    says(&shown, &["`zap` could mean any of these"]);
    assert!(!shown.contains("attack +1") && !shown.contains("enemy wound"), "{shown}");
    says(&play(&desk, "set.csv --as Imp", ""), &["You are Imp, against Sun 1"]);
    desk.refused("play set.csv --as lihgt", &["did you mean `light`?"]);
    desk.refused("play set.csv --as Impp", &["did you mean `Imp`?"]);
    desk.refused("play set.csv --as light --set rules.fielded=3", &["too small to deal from"]);
}

#[test]
fn an_amber_card_is_chosen_by_name_and_a_piped_number_is_a_menu_line() {
    let desk =
        Desk::with("game = 'amber'\nrules.opening = 'near'\nsides.me.warfare = '2-8 8-10'\nsides.them = {}");
    let shown = |typed: &str| play(&desk, "s.toml --as me", typed);
    says(&shown(""), &["warfare 2 3 4 5 6 7 8 8 9 10", "#9) me attacks with warfare 10"]);
    for (typed, rank) in [("Warfare 9", 9), ("9", 10), ("#9", 10)] {
        assert!(shown(typed).contains(&format!("\n  me attacks with warfare {rank}\n")), "{}", shown(typed));
    }
}
