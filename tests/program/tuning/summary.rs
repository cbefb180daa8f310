//! What the summary of `tune` must keep on screen.

use crate::support::{Desk, says};

#[test]
fn only_an_edited_card_whose_text_has_the_old_number_is_to_be_reworded() {
    let desk = Desk::new();
    let twins = |name: &str, morale: i32| -> String {
        (1..=4).map(|number| format!("{name} {number},4,1,1,{morale},Blocks 1 or 2 hits.\n")).collect()
    };
    let planted = "Titan,4,2,1,2,Blocks 2 hits.\nGolem,4,2,1,-2,Rolls four dice and weighs 12 tons.\n";
    let header = "name,attack,defense,rerolls,morale,text";
    desk.write("set.csv", format!("{header}\n{}{}{planted}", twins("Sun", 2), twins("Moon", -2)));
    let lock = r#"--set 'tune.lock=["attack", "rerolls", "morale"]'"#;
    let summary = desk.run(&format!("tune set.csv --set strategy=greedy --games 12k {lock} --out t")).out;
    assert_eq!(desk.column("t/edits.csv", "card"), ["Titan", "Golem"]);
    says(&summary, &["Card text Reword Titan: the text still has an old number."]);
    says(&desk.page_text("t/tuned.html"), &["Its text still says: Blocks 2 hits."]);
}

#[test]
fn the_table_gives_way_to_the_reasons_why_cards_were_not_fixed() {
    let desk = Desk::new();
    let rows = ('A'..='X').zip(0..).map(|(letter, it)| {
        format!("Fighter of the long name {letter},{},{},1,x,Heals.\n", 2 + it % 3 * 3, it % 3)
    });
    desk.write("set.csv", format!("name,attack,defense,rerolls,mood,text\n{}", rows.collect::<String>()));
    let flags =
        "--set strategy=greedy --games 6k --set tune.budget=0 --set 'tune.lock=Fighter of the long name C'";
    let summary = desk.run(&format!("tune set.csv {flags}")).out;
    says(
        &summary,
        &["is locked", "the budget of edits is spent", "more in the report", "Next Allow more edits"],
    );
    assert!(summary.lines().count() <= 30, "{summary}");
    desk.assert_numbers_are_in_csv(&summary);
}
