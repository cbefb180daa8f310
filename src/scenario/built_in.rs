//! The scenarios, card sheets and scripts under `scenarios/`, which are compiled into the program. Users can
//! name them in place of a file, and `evenhand list` shows them.

macro_rules! scenarios {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*]
    };
}

/// Each built-in scenario's name and TOML text.
pub const SCENARIOS: &[(&str, &str)] = scenarios!(
    "is-psyche-overpowered",
    "playtest",
    "amber-strategies",
    "does-pause-abuse-pay",
    "pause-exploit",
    "card-values",
    "deck-trades",
    "fair-duel",
    "strongest-deck",
    "point-buy",
    "stat-lines",
    "stat-values",
    "light-vs-dark",
    "showcase",
    "house-rules",
    "rank-combatants",
    "equilibrium-strategies",
    "amber-as-a-script",
    "tollgate"
);

/// Each built-in card sheet's name and CSV text.
pub const SHEETS: &[(&str, &str)] = &[
    ("starter-set", include_str!("../../scenarios/starter-set.csv")),
    ("balanced-set", include_str!("../../scenarios/balanced-set.csv")),
    ("showcase-set", include_str!("../../scenarios/showcase-set.csv")),
    ("omens-set", include_str!("../../scenarios/omens-set.csv")),
    ("tollgate-set", include_str!("../../scenarios/tollgate-set.csv")),
    ("starter-roster", include_str!("../../scenarios/starter-roster.csv")),
];

/// Each built-in script's file name and Lua text. The first line of each script is a comment that describes
/// it.
pub const SCRIPTS: &[(&str, &str)] = &[
    ("amber.lua", include_str!("../../scenarios/amber.lua")),
    ("tollgate.lua", include_str!("../../scenarios/tollgate.lua")),
];

/// A one-line description of a built-in sheet, which is empty for any other name.
pub fn about_sheet(name: &str) -> &'static str {
    match name {
        "starter-set" => "Equilibrium cards to start from. They are not balanced: try `rate` and `tune`.",
        "balanced-set" => "The same Equilibrium cards, balanced for `cautious`.",
        "showcase-set" => "Equilibrium cards that show what effects can do.",
        "omens-set" => "Equilibrium cards with drawbacks, delays, costs and second abilities.",
        "tollgate-set" => "The cards of the scripted game Tollgate.",
        "starter-roster" => "A roster of Amber characters to start from.",
        _ => "",
    }
}

/// Looks a name up in a list of names and texts, ignoring case and surrounding spaces. Returns the name as
/// the list spells it, and the text.
pub fn find<'a>(files: &[(&'a str, &'a str)], name: &str) -> Option<(&'a str, &'a str)> {
    files.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
}

/// Whether this name always means the built-in sheet. For any other name, a user's own file comes first.
pub fn is_reserved_sheet_name(sheet: &str) -> bool {
    sheet == "starter-set"
}
