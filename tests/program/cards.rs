//! Tests of Equilibrium's effect language through the program: how cards are played, narrated and explained,
//! and how errors in a card sheet are reported.

use crate::support::{Desk, says};

/// `greedy`'s score with one card, where the opponent has cards to dispel, discard and silence.
fn score_with(desk: &Desk, card: &str, flags: &str) -> f64 {
    let is_ability = !card.contains("kind");
    let (ability, advantage) = if is_ability { (card, "kind = 'active'") } else { ("", card) };
    desk.write(
        "s.toml",
        format!(
            "game = 'equilibrium'\ngames = 4_000\nrules = {{ hand = 2, goal = 6 }}
            sides.ours = {{ combatants = ['Hero', 'Wall'], advantages = ['Tried', 'Tried', 'Boon', 'Boon'] }}
            sides.theirs = {{ combatants = ['5/1/0 -1', 'Sly'], advantages = ['Might', 'Parry'] }}
            combatants.Wall = {{ attack = 4, defense = 3, morale = 1, tags = 'stout' }}
            combatants.Sly = {{ attack = 4, defense = 1, morale = -1, trigger = 'rolled', effect = 'allies hits +1' }}
            advantages.Boon = {{ kind = 'active', effect = 'enemy wound' }}
            advantages.Might = {{ kind = 'active', effect = 'ally attack +4 for good' }}
            advantages.Parry = {{ kind = 'reactive', trigger = 'rolled', effect = 'allies defense +3' }}
            [combatants.Hero]\nattack = 5\ndefense = 1\nmorale = 2\n{ability}
            [advantages.Tried]\n{advantage}"
        ),
    );
    desk.matchup(&format!("s.toml {flags}")).number("a_score")
}

fn active(effect: &str) -> String {
    format!("kind = 'active'\neffect = '{effect}'")
}

fn on(trigger: &str, effect: &str) -> String {
    format!("kind = 'reactive'\ntrigger = '{trigger}'\neffect = '{effect}'")
}

fn ability(trigger: &str, effect: &str) -> String {
    format!("trigger = '{trigger}'\neffect = '{effect}'")
}

#[test]
fn greedy_gains_from_a_good_card_of_each_kind_and_loses_nothing_from_a_bad_one() {
    let good_and_bad = [
        (active("allies morale +5 for good"), active("allies morale -5 for good")),
        (active("allies hit_on -3"), active("allies hit_on +1")),
        (active("allies shield for 2 turns"), active("enemies shield")),
        (active("enemies strike 9"), active("allies strike 9")),
        (on("fallen", "ally revive"), on("fallen", "ally revive; lead -9")),
        (active("lead +3"), active("lead -3")),
        (active("draw 2"), active("draw 1; allies wound")),
        (active("discard 2"), active("discard 1; lead -4")),
        (on("declared", "dispel"), on("declared", "dispel; allies wound; allies wound")),
        (ability("declared", "silence"), active("silence; lead -3")),
        (active("enemy wound if chance(80)"), active("ally wound if chance(80)")),
        (active("enemy wound; ally heal"), active("enemy heal; ally wound")),
        (on("rerolled", "ally shield"), on("rerolled", "enemy shield")),
        (on("scored", "enemy wound"), on("scored", "enemy heal")),
        (on("dodged", "enemy wound"), on("dodged", "ally wound")),
        (on("end", "enemies defense -3 for 2 turns"), on("end", "enemies defense +3 for 2 turns")),
        (ability("fallen", "once: self revive"), ability("fallen", "allies wound")),
        (ability("always", "self health +2"), ability("always", "self attack -9 if turn < 1")),
        (ability("always", "other allies attack +4"), ability("always", "enemies attack +9 if lead > 9")),
    ];
    check_good_and_bad(&good_and_bad, "");
    // Where both roll in a battle, being named is no plain harm; and a weak defense is seldom missed.
    let taunts =
        (active("stout ally taunt for good"), active("enemy taunt for good; enemy defense +9 for good"));
    check_good_and_bad(&[taunts], "--set rules.battles=one-way");
    let ripostes = (ability("dodged", "foes strike 9"), ability("dodged", "self strike 9"));
    check_good_and_bad(&[ripostes], "--set combatants.Hero.defense=3");
}

fn check_good_and_bad(cards: &[(String, String)], flags: &str) {
    let desk = Desk::new();
    let without = score_with(&desk, "", flags);
    for (good, bad) in cards {
        // Noise sets two scores of 4,000 games 2.5 points apart about one time in fifty.
        let [good_score, bad_score] = [good, bad].map(|card| score_with(&desk, card, flags));
        assert!(good_score > without + 0.025, "{good}: {good_score} against {without}");
        assert!(bad_score > without - 0.025, "{bad}: {bad_score} against {without}");
    }
}

#[test]
fn a_replay_narrates_each_kind_of_clause() {
    let desk = Desk::new();
    desk.ok("run showcase --games 120 --out last");
    let games: String = (0..120).map(|game| desk.ok(&format!("replay last --game {game}"))).collect();
    let told = [
        "shield cancels the wound",
        "a strike of 5d6",
        " draws ",
        " discards ",
        "is dispelled",
        "no more plays",
    ];
    says(&games, &told);
    says(
        &games,
        &["stands again, with 1 wound", " taunts", "(hitting on 4)", "(2 of 3 wounds)", "rerolls at"],
    );
    says(
        &games,
        &["the condition of `ally revive if chance(50)` fails", "having been missed", "at the turn's end"],
    );
}

#[test]
fn a_dry_run_describes_each_card_as_it_was_understood() {
    let plan = Desk::new().ok("run showcase --dry-run");
    says(
        &plan,
        &[
            "Heirloom Blade: An Advantage. It scores 1 for the light. In Preparation, you may play it: one knight ally that you choose gets +2 attack for good.",
        ],
    );
}

#[test]
fn errors_in_a_sheet_show_the_correct_effect_syntax() {
    let desk = Desk::new();
    desk.write("a.csv", "name,kind,attack,defense,effect,trigger\nAxe,equipment,,,ally attack +1,\nOrc,,4,1,self attack +2 if wounded,always\n");
    let ran = desk.run("run a.csv");
    assert!(
        ran.err.contains("note: self attack +2 if wounded\n")
            && ran.err.contains(&format!("note: {:18}^^^^^^^\n", "")),
        "{}",
        ran.err
    );
    ran.failed(2, &["cell B2", "`ally attack +1 for good`", "cell E3", "`self.wounded == 1`"]);
    desk.write("b.csv", "name,attack,defense,Uses,HP\nOrc,4,1,1,3\nElf,5,1,,2\n");
    says(
        &desk.unabridged("run b.csv --games 100"),
        &["`Uses` is not read", "`once:`", "`HP` is not read", "`self health +1`"],
    );
}

#[test]
fn a_tags_column_is_read_only_where_an_effect_names_a_tag() {
    let desk = Desk::new();
    desk.write("a.csv", "name,attack,defense,Tags\nOrc,4,1,Brute\nElf,4,1,\"quick, fair\"\n");
    says(&desk.ok("run a.csv --games 100"), &["columns that were not used: Tags"]);
    assert!(!desk.read("results/a/run.json").contains("Brute"));
    let orc = "--games 2000 --set combatants.Orc.trigger=always --set 'combatants.Orc.effect=FAIR enemies attack -4'";
    assert_eq!(desk.matchup(&format!("a.csv {orc}")).number("b_wins"), 0.0);
}

#[test]
fn any_tag_that_an_effect_can_name_makes_the_column_count() {
    let desk = Desk::new();
    for tag in ["tier-2", "1st", "7", "half-wounded", "2-headed"] {
        let orc = format!("Orc,4,1,,always,{tag} enemies attack -4");
        desk.write("a.csv", format!("name,attack,defense,tags,trigger,effect\n{orc}\nElf,4,1,{tag},,\n"));
        assert_eq!(desk.matchup("a.csv --games 200").number("b_wins"), 0.0, "{tag}");
    }
}

#[test]
fn effects_that_pile_up_for_ever_neither_overflow_nor_hang() {
    let effect =
        ["allies rerolls -1 for good", "allies shield for good", "draw (16 - my.hand)"].repeat(4).join("; ");
    let desk = Desk::with(&format!(
        "game = 'equilibrium'\ngames = 1\nstrategy = 'eager'\nstrategies.eager.prepare = ['any']
        rules = {{ fielded = 4, preparation = 'both', max_turns = 3_000 }}
        combatants.c = {{ attack = 0, defense = 1, effect = '{effect}' }}
        advantages.again = {{ kind = 'active', effect = 'draw 1', copies = 1_000 }}
        sides.a = {{ team = 'c', advantages = 'all' }}\nsides.b.like = 'a'"
    ));
    assert_eq!(desk.matchup("s.toml").number("unfinished"), 1.0);
    assert!(
        desk.rows("last/events.csv")
            .iter()
            .all(|row| row.text("event") != "advantage" || row.number("count") == 1_000.0)
    );
    let more =
        "--set advantages.b.kind=active --set advantages.b.copies=1000 --set advantages.c2.kind=active";
    desk.refused(
        &format!("run s.toml {more}"),
        &["2,001 Advantages on a side that can draw: the limit is 2,000"],
    );
}
