//! Tests the `search` strategy on a few games. `docs/choosing-a-strategy.md` has its figures from many games.

use crate::support::Desk;

#[test]
fn search_beats_the_priority_list_that_it_looks_ahead_with() {
    let desk = Desk::new();
    let amber = desk.matchup("playtest --games 100 --set strategy=suit-counter --set sides.vaxalon.strategy=search --set sides.vaxalon.params.playouts=100");
    assert!(amber.number("a_score_low") > 0.5, "{amber:?}");
    desk.write("s.toml", "game = 'equilibrium'\ncards = 'starter-set'\nsides.a = { combatants = 'all', advantages = 'all' }\nsides.b = { like = 'a', strategy = 'search', params.playouts = 100 }");
    let equilibrium = desk.matchup("s.toml --games 800");
    assert!(equilibrium.number("a_score_high") < 0.5, "{equilibrium:?}");
}
