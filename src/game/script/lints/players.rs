//! Lints the mix-ups between one player and a list of players.
//!
//! A script with the key `players` gets a list where a script without that key gets a single player.

use super::flow::Value;
use super::{Lint, Linter};
use crate::game::script::syntax::{Id, Kind};

impl Linter<'_> {
    /// Lints the parameters of `play`. If those are right, it finds each list that is used as one player.
    pub(super) fn player_mix_ups(&self) -> Vec<Lint> {
        let ids = || 0..self.tree.expressions.len();
        match ids().find_map(|id| self.wrong_parameters(id)) {
            Some(lint) => vec![lint],
            None => ids().filter_map(|id| self.list_as_a_player(id)).collect(),
        }
    }

    /// `play = function(me, foe, middle)` in a script with `players`, or `function(players)` in one without.
    fn wrong_parameters(&self, id: Id) -> Option<Lint> {
        let Kind::Function(function) = *self.tree.kind(id) else { return None };
        if !self.flow.play.iter().filter(|value| **value != Value::Nil).eq([&Value::Function(function)]) {
            return None;
        }
        let parameters = self.tree.functions[function].parameters.iter();
        let names: Vec<&str> = parameters.map(|&parameter| &*self.tree.variables[parameter].name).collect();
        match (self.declared.players.is_listed, &names[..]) {
            (true, ["me", ..] | [_, "foe", ..] | [_, _, "middle", ..]) => Some(Lint::new(
                id,
                "this script has the key `players`, so `play` gets a list of the players and then the middle",
                "write `play = function(players, middle)`. The first player is `players[1]`",
            )),
            (false, ["players", ..]) => Some(Lint::new(
                id,
                "this script has no key `players`, so `play` gets two players and not a list",
                "say how many play, as in `players = 2,` above `play`, or write `function(me, foe, middle)`",
            )),
            _ => None,
        }
    }

    /// `others.life`, which is nil because `others` is a list.
    fn list_as_a_player(&self, id: Id) -> Option<Lint> {
        let Kind::Index { owner, key } = *self.tree.kind(id) else { return None };
        let key = self.tree.text(key).filter(|key| self.flow.is_part_of_a_player(key))?;
        let list = self.code(owner);
        self.flow.values(owner).iter().eq([&Value::Players]).then(|| {
            Lint::new(
                id,
                format!("`{list}` is a list of players, and has no `{key}` of its own"),
                format!("pick one, as in `{list}[1].{key}`, or write `for _, player in ipairs({list}) do`"),
            )
        })
    }
}
