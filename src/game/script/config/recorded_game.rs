//! Writes a game that ended in an error as a scenario, so that the designer can replay it.

use crate::game::Seat;
use crate::game::script::declaration::DECK;
use crate::game::script::declaration::cards::TABLE;
use crate::game::script::declaration::rules::RECORD;
use crate::game::script::declaration::script::RANDOM;
use crate::game::script::referee::state::State;
use crate::game::script::table::setup::Setup;
use crate::game::script::table::side::Side;
use crate::input::{Node, Table, Value, toml_key};

impl Setup {
    /// The TOML of a scenario whose every game is this one, as far as it went.
    pub fn scenario_of(&self, state: &State) -> String {
        let (declared, at) = (&self.script.declared, &self.script.declared.play_at);
        let text = |text: &str| Node::new_text(text, at);
        let list = |items: Vec<Node>| text("").with_value(Value::List(items.into()));
        let path = std::path::Path::new(&declared.code.source.name);
        let path = path.canonicalize().unwrap_or(path.to_owned());
        let mut keys = Table::default();
        for (key, value) in
            [("game", &*path.to_string_lossy()), ("strategy", RANDOM), ("starter", state.starter.letter())]
        {
            keys.insert(key, text(value));
        }
        let mut rules = self.rules.values.clone();
        // An extra entry, so that a game that failed at once has a record too.
        let steps =
            state.record.iter().chain([&0]).map(|&step| text("").with_value(Value::Integer(step.into())));
        rules.insert(RECORD, list(steps.collect()));
        keys.insert("rules", Node::new_table(rules, at));
        for (seat, side) in Seat::BOTH.into_iter().zip(&self.sides) {
            let is_a_twin = seat == Seat::B && side.name == self.sides[0].name;
            let name = format!("{}{}", side.name, if is_a_twin { " again" } else { "" });
            let mut set = |key: &str, value| keys.set(&["sides", &name, key], value);
            let changes = side.changes_from(&Side::standard(&self.script, &self.cards));
            set("change", list(changes.iter().map(|change| text(change)).collect()));
            if declared.piles.find(Some(seat), DECK).is_some() {
                set(DECK, list(state.decks[seat].iter().map(|&card| text(self.cards.name(card))).collect()));
            }
            let numbers =
                declared.numbers.iter().zip(&side.numbers).filter(|(part, value)| part.start != **value);
            for (part, &value) in numbers {
                set(&part.name, text(&part.shown(value)));
            }
        }
        keys.insert("cards", list(Vec::new()));
        keys.insert(TABLE, Node::new_table(self.cards.keys.clone(), at));
        keys.entries().map(|(key, _, value)| format!("{} = {}\n", toml_key(key), value.to_toml())).collect()
    }
}
