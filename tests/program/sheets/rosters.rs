//! Rosters, which are Amber's sheets of characters.

use rust_xlsxwriter::{ExcelDateTime, Format};

use super::{CLEAN, ranked, results, workbook};
use crate::support::{Desk, says};

const ROSTER: &str =
    "name,psyche,warfare,strength,endurance\nAda,2-10 7,,3-10,\nBo,,2-10 9 9,,none\nCy,,,,\nDi,,,,10\n";
const SPELT_OUT: &str = "game = 'amber'\nrules.shuffle = [8]\n[sides]\nAda = { psyche = '2-10 7', strength = '3-10' }\n\
    Bo = { warfare = '2-10 9 9', endurance = '' }\nCy = {}\nDi.endurance = [10]";

#[test]
fn a_roster_in_any_form_plays_as_the_scenario_that_spells_it_out() {
    let desk = Desk::new();
    let spelt_out = results(&desk, "s.toml", SPELT_OUT);
    let texts = [
        ROSTER.to_owned(),
        ROSTER.replace("Cy", "-----\nCy"),
        ROSTER.replace(',', ";").replace("2-10 9 9", "2–10, 9, 9").replace("none", "None"),
        ROSTER.replace("name,psyche,warfare,strength,endurance", "Character,Diamonds,Spades,Clubs,Hearts"),
    ];
    for text in texts {
        assert_eq!(results(&desk, "roster.csv", &text), spelt_out, "{text}");
    }
    assert_eq!(results(&desk, "roster.xlsx", workbook(&[ROSTER]).save_to_buffer().unwrap()), spelt_out);
    let from_roster = "game = 'amber'\ncards = 'roster.xlsx'\nrules.shuffle = [8]\n\
        sides.'{who}' = { each.who = 'characters', character = '{who}' }";
    assert_eq!(results(&desk, "s.toml", from_roster), spelt_out);
    ranked(&desk, "roster.xlsx", &["played as the standard deck, having only a name: Cy"]);
}

#[test]
fn a_sides_own_suits_override_its_characters() {
    let desk = Desk::with(
        "game = 'amber'\ncards = 'roster.csv'\ncharacters.Ada.endurance = 2\n\
         sides.a = { character = 'Ada', diamonds = 5 }\nsides.b = {}",
    );
    desk.write("roster.csv", ROSTER);
    says(&desk.ok("run s.toml --dry-run"), &["psyche 5; warfare 2-10; strength 3-10; endurance 2 "]);
    desk.refused("run s.toml --set sides.b.character=Adda", &["did you mean `Ada`"]);
    assert_eq!(ranked(&desk, "starter-roster", &[]).len(), 6);
}

#[test]
fn ranks_that_became_a_date_are_never_guessed() {
    let desk = Desk::new();
    for date in ["10-Mar", "Mar-10", "03-10", "3/10", "3/10/2026", "10.03.2026", "2026-03-10", "46091", "3.1"]
    {
        desk.write("roster.csv", ROSTER.replace("3-10", date));
        desk.refused("run roster.csv", &["D2", "`strength`", "a date", "as Text"]);
    }
    let (mut dated, format) = (workbook(&[ROSTER]), Format::new().set_num_format("m-d"));
    let date = ExcelDateTime::from_ymd(2026, 3, 10).unwrap();
    dated.worksheet_from_index(0).unwrap().write_with_format(3, 4, &date, &format).unwrap();
    desk.write("roster.xlsx", dated.save_to_buffer().unwrap());
    desk.refused("run roster.xlsx", &["E4", "a date", "as Text"]);
    desk.write("roster.csv", ROSTER.replace("none", "-").replace("3-10", "3-11").replace("psyche", "psyke"));
    desk.refused("run roster.csv", &["did you mean `psyche`", "no rank 11", "write `none`"]);
}

#[test]
fn cards_with_columns_named_like_suits_are_still_cards() {
    let desk = Desk::new();
    let sheet = "name,stats,strength,hearts\nZoë,4/1/1 +3,high,2\nHound,5/1/0 -3,low,3\nWall,3/2/2,,\n";
    assert_eq!(results(&desk, "cards.csv", sheet), results(&desk, "cards.csv", CLEAN));
}

#[test]
fn a_written_deck_that_is_special_in_a_shuffled_rank_gets_a_note() {
    let desk = Desk::with(
        "game = 'amber'\ngames = 200\nrules.shuffle = [8]\nsides.a.psyche = '2-10 8'\nsides.b = {}",
    );
    says(&desk.ok("run s.toml --out o"), &["it matters how many a has"]);
    for flag in ["'sides.a.psyche=2-10 7'", "'sides.b.psyche=2-10 8'"] {
        assert!(!desk.ok(&format!("run s.toml --out o --set {flag}")).contains("dealt again"));
    }
}
