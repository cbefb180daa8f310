//! Cards whose fields the script declares: defaults, flags, words, effects and tokens.

use std::fs;

use crate::support::{Desk, in_project, says};

const RUN: &str = "run s.lua --set strategy=random --games 4 --threads 1 --out o";
const CARDS: &str = r#"{ name = "Ant" }, { name = "Imp", on_play = effects.burn, flying = true, cost = 1 },
    { name = "Heal", on_play = "heal", kind = "spell", text = "Ah" }, { name = "Whelp", copies = 0 }"#;

/// A script that runs `body` for each `card` in the first player's deck.
fn script(cards: &str, body: &str) -> String {
    format!(
        r#"local effects = {{ burn = function() return "burnt" end, heal = function() return "healed" end }}
return {{
  fields = {{ cost = 2, text = "none", flying = false, kind = {{ "unit", "spell" }}, on_play = effects }},
  player = {{ life = 5, deck = "open", board = "open" }}, decisions = {{ pick = {{}} }}, events = {{ "hit" }},
  play = function(me, foe)
    turn() for _, card in ipairs(me.deck) do
      {body}
    end
    return roll(2) == 1 and me or foe
  end,
  cards = {{ {cards} }},
}}
"#
    )
}

/// A desk with a script that says all the fields of each card.
fn desk_that_tells_fields() -> Desk {
    let desk = Desk::new();
    let body = "say(table.concat({ card.name, card.cost, card.text, card.flying and 'flies' or 'walks', card.kind, \
                card.on_play and card.on_play() or 'plain' }, '/'))";
    desk.write("s.lua", script(CARDS, body));
    desk
}

fn replay(desk: &Desk, flags: &str) -> String {
    desk.ok(&format!("replay s.lua --game 0 --set strategy=random {flags}"))
}

#[test]
fn the_brood_deals_its_known_damage() {
    let desk = Desk::new();
    for file in ["brood.lua", "brood.csv"] {
        desk.write(file, fs::read(in_project("tests/cases/tables").join(file)).unwrap());
    }
    desk.ok("run brood.lua --set cards=brood.csv --set strategy=random --games 10 --out o");
    // Two Whelps strike for 1 each, the Bat strikes for 2, and the Spark burns for 3.
    assert_eq!(desk.column("o/events.csv", "count"), ["70", "70"]);
}

#[test]
fn a_card_has_the_default_of_each_field_that_it_leaves_out() {
    let desk = desk_that_tells_fields();
    let told = replay(&desk, "");
    says(
        &told,
        &["Ant/2/none/walks/unit/plain", "Imp/1/none/flies/unit/burnt", "Heal/2/Ah/walks/spell/healed"],
    );
    assert!(!told.contains("Whelp"));
    let told = replay(&desk, "--set card.Imp.on_play=heal --set card.Ant.kind=spell");
    says(&told, &["Imp/1/none/flies/unit/healed", "Ant/2/none/walks/spell/plain"]);
}

#[test]
fn a_blank_cell_and_a_missing_column_stand_for_the_default() {
    let desk = desk_that_tells_fields();
    desk.write(
        "c.csv",
        "Name,Cost,Text,Flying,Kind,On play\nA,,007,1,,\nB,0,,0,Spell,Burn\nC,-,yes,,unit,-\n",
    );
    let expected = ["A/2/007/flies/unit/plain", "B/0/none/walks/spell/burnt", "C/2/yes/walks/unit/plain"];
    says(&replay(&desk, "--set cards=c.csv"), &expected);
    desk.write("c.csv", "name,flying\nA,TRUE\nB,yes\nC,x\nD,FALSE\nE,no\n");
    let told = replay(&desk, "--set cards=c.csv");
    says(
        &told,
        &[
            "A/2/none/flies/unit/plain",
            "B/2/none/flies",
            "C/2/none/flies",
            "D/2/none/walks",
            "E/2/none/walks",
        ],
    );
}

#[test]
fn a_cell_that_does_not_fit_its_field_is_refused() {
    let desk = desk_that_tells_fields();
    for (row, phrases) in [
        ("X,two,,,", ["cell B3", "whole number"]),
        ("X,1.5,,,", ["cell B3", "whole number"]),
        ("X,1,maybe,,", ["cell C3", "true or false"]),
        ("X,1,2,,", ["cell C3", "true or false"]),
        ("X,1,,spel,", ["cell D3", "did you mean `spell`"]),
        ("X,1,,3,", ["cell D3", "`unit` or `spell`"]),
        ("X,1,,,brun", ["cell E3", "did you mean `burn`"]),
        ("X,1,,,x", ["cell E3", "no effect `x`"]),
    ] {
        desk.write("c.csv", format!("name,cost,flying,kind,on_play\nA,1,x,unit,burn\n{row}\n"));
        desk.refused(&format!("{RUN} --set cards=c.csv"), &phrases);
    }
    desk.write("c.csv", "name,cost,flyng\nA,1,x\n");
    desk.refused(&format!("{RUN} --set cards=c.csv"), &["cell C1", "did you mean `flying`"]);
    desk.refused(&format!("{RUN} --set card.Ant.power=1"), &["`power` is not one of the script's `fields`"]);
}

#[test]
fn a_card_or_a_declaration_that_does_not_fit_is_refused() {
    let desk = Desk::new();
    for (card, phrase) in [
        ("cots = 1", "did you mean `cost`"),
        ("kind = 'trap'", "`kind` has no word `trap`"),
        ("on_play = function() end", "give it a name there"),
        ("cost = effects.burn", "not one of the effects"),
        ("on_play = effects.brun", "did you mean `burn`"),
        ("text = true", "must be a text"),
    ] {
        desk.write("s.lua", script(&format!("{{ name = 'Ant', {card} }}"), ""));
        desk.refused(RUN, &["s.lua:11", phrase]);
    }
    for (field, phrase) in [
        ("copies = 2", "remove it from `fields`"),
        ("on_death = effects.burn", "an effect needs a name"),
        ("on_death = { effects.burn }", "an effect needs a name"),
        ("on_death = { burn = 3 }", "must be a function"),
        ("weight = 1.5", "whole number"),
    ] {
        desk.write("s.lua", script(CARDS, "").replace("fields = {", &format!("fields = {{ {field},")));
        desk.refused(RUN, &[phrase]);
    }
}

#[test]
fn a_priority_list_reads_flags_words_and_effects() {
    let desk = Desk::new();
    desk.write("s.lua", script(CARDS, "say('took ' .. choose(me, 'pick', me.deck).name)"));
    for (test, card) in [
        ("card.on_play == burn", "Imp"),
        ("card.on_play == heal", "Heal"),
        ("card.on_play == 0", "Ant"),
        ("card.kind == spell", "Heal"),
        ("card.flying == 1", "Imp"),
    ] {
        desk.write(
            "s.toml",
            format!(
                "game = 's.lua'\nstrategy = 'mine'\nstrategies.mine.pick = ['highest card.cost if {test}']"
            ),
        );
        let told = desk.ok("replay s.toml --game 0");
        assert_eq!(told.matches(&format!("took {card}")).count(), 3, "{test}\n{told}");
        assert!(!told.contains("at random"), "{test}\n{told}");
    }
}

#[test]
fn slips_with_declared_fields_and_tokens_are_refused_before_the_first_game() {
    let desk = Desk::new();
    for (body, phrase) in [
        ("if card.kind == 'spel' then say('!') end", "did you mean `spell`"),
        ("if card.kind == 'trap' then say('!') end", "is never \"trap\""),
        ("if card.kind then say('!') end", "`card.kind == \"unit\"`"),
        ("if card.on_play == 'burn' then say('!') end", "compare it with an effect itself"),
        ("if card.on_play == effects.brun then say('!') end", "has no effect `brun`"),
        ("if effects[card.on_play] then say('!') end", "function and not its name"),
        ("me.life = card.cost or 1", "it is 2 and not nil"),
        ("if me.life > 99 then create('Welp', me.board) end", "did you mean `Whelp`"),
        (
            "for _, name in ipairs({ 'Ant', 'Welp' }) do if me.life > 99 then create(name, me.board) end end",
            "`Welp`",
        ),
        ("if create('Whelp', me.board).cost then say('!') end", "is a number"),
    ] {
        desk.write("s.lua", script(CARDS, body));
        desk.refused(RUN, &["s.lua:7", phrase]);
    }
    let in_an_effect = script(CARDS, "if card.on_play then card.on_play(card) end")
        .replace("burn = function()", "burn = function(it) if it.cost then say('!') end");
    desk.write("s.lua", in_an_effect);
    desk.refused(RUN, &["s.lua:1", "`it.cost` is a number"]);
}

#[test]
fn sound_tests_of_declared_fields_raise_no_alarm() {
    let desk = Desk::new();
    for (test, hits) in [
        ("card.on_play", 2),
        ("not card.on_play", 1),
        ("card.on_play ~= nil", 2),
        ("card.on_play == effects.burn", 1),
        ("card.flying", 1),
        ("card.kind == 'spell'", 1),
        ("(card.cost or 2) == 2", 2),
    ] {
        desk.write("s.lua", script(CARDS, &format!("if {test} then count(me, 'hit') end")));
        let ran = desk.run(RUN);
        assert!(ran.status == 0 && !(ran.out + &ran.err).contains("line 7"), "{test}");
        let total: f64 = desk.rows("o/events.csv").iter().map(|row| row.number("count")).sum();
        assert_eq!(total, f64::from(4 * hits), "{test}");
    }
}

#[test]
fn a_sheet_needs_no_token_for_an_effect_that_it_does_not_use() {
    let desk = Desk::new();
    desk.write("brood.lua", fs::read(in_project("tests/cases/tables/brood.lua")).unwrap());
    let run = "run brood.lua --set cards=c.csv --set strategy=random --games 4 --out o";
    desk.write("c.csv", "name,kind,power,flying,on_play,amount\nSpark,spell,,,burn,3\n");
    desk.ok(run);
    desk.write("c.csv", "name,kind,power,flying,on_play,amount\nHen,unit,1,,hatch,0\n");
    desk.refused(run, &["there is no card `Whelp` to create"]);
}

#[test]
fn tuning_changes_only_numbers_and_keeps_the_other_cells() {
    let desk = Desk::with(
        "game = 's.lua'\ncards = 'c.csv'\nstrategy = 'mine'\nstrategies.mine.about = 'At random.'",
    );
    desk.write(
        "s.lua",
        r#"return {
  rules = { deck_size = 3 }, player = { deck = "open" },
  fields = { power = 5, flying = false, tier = { "1", "2" }, code = "", on_play = { cheer = function() end } },
  play = function(me, foe)
    turn()
    local lead = roll(41) - 21
    for _, card in ipairs(me.deck) do lead = lead + card.power end
    for _, card in ipairs(foe.deck) do lead = lead - card.power end
    if lead ~= 0 then return lead > 0 and me or foe end
  end,
}"#,
    );
    let others =
        "A,,0,1,3,,1\nB,5,1,1,3,,1\nC,5,,2,,cheer,1\nD,5,0,,3,,1\nE,5,0,1,3,,1\nToken,9,1,2,4,cheer,0\n";
    desk.write(
        "c.csv",
        format!("name,power,flying,tier,code,on_play,copies\nOgre,12,1,2,7,cheer,1\n{others}"),
    );
    desk.ok("tune s.toml --out o");
    let [before, after] = ["c.csv", "o/tuned.csv"].map(|sheet| desk.rows(sheet));
    assert!(after[0].number("power") < 9.0);
    for column in ["name", "flying", "tier", "code", "on_play", "copies"] {
        assert_eq!(desk.column("c.csv", column), desk.column("o/tuned.csv", column));
    }
    assert_eq!(before.last(), after.last());
}
