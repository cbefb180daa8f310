//! Writes a game that ended in an error as a scenario, so that the designer can replay it.

use crate::game::TableShape;
use crate::game::script::declaration::cards::TABLE;
use crate::game::script::declaration::rules::{RECORD, RECORDED_TABLE};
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
        let numbers =
            |all: Vec<i64>| list(all.into_iter().map(|it| text("").with_value(Value::Integer(it))).collect());
        let path = std::path::Path::new(&declared.code.source.name);
        let path = path.canonicalize().unwrap_or(path.to_owned());
        let mut keys = Table::default();
        let opening = &state.opening;
        let starter =
            Some(("starter", opening.first_player.letter())).filter(|_| self.rules.table == TableShape::DUEL);
        for (key, value) in
            [("game", &*path.to_string_lossy()), ("strategy", RANDOM)].into_iter().chain(starter)
        {
            keys.insert(key, text(value));
        }
        let mut rules = self.rules.values.clone();
        // An extra entry, so that a game that failed at once has a record too.
        rules.insert(RECORD, numbers(state.record.iter().chain([&0]).map(|&step| step.into()).collect()));
        let seats = self.rules.table.seats().map(|seat| {
            let deck = opening.decks[seat].iter().map(|&card| card.into());
            numbers([opening.sides[seat] as i64].into_iter().chain(deck).collect())
        });
        rules.insert(
            RECORDED_TABLE,
            list([numbers(vec![opening.first_player as i64])].into_iter().chain(seats).collect()),
        );
        keys.insert("rules", Node::new_table(rules, at));
        for (number, side) in self.sides.iter().enumerate() {
            let is_a_twin = number > 0 && side.name == self.sides[0].name;
            if is_a_twin && self.rules.table != TableShape::DUEL {
                // A single side is its own field.
                continue;
            }
            let name = format!("{}{}", side.name, if is_a_twin { " again" } else { "" });
            let mut set = |key: &str, value| keys.set(&["sides", &name, key], value);
            let changes = side.changes_from(&Side::standard(&self.script, &self.cards));
            set("change", list(changes.iter().map(|change| text(change)).collect()));
            let numbers = declared
                .player_numbers()
                .iter()
                .zip(&side.numbers)
                .filter(|(part, value)| part.start != **value);
            for (part, &value) in numbers {
                set(&part.name, text(&part.shown(value)));
            }
        }
        keys.insert("cards", list(Vec::new()));
        keys.insert(TABLE, Node::new_table(self.cards.keys.clone(), at));
        keys.entries().map(|(key, _, value)| format!("{} = {}\n", toml_key(key), value.to_toml())).collect()
    }
}
