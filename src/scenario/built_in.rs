//! The files under `scenarios/`, which are built into the program.

macro_rules! scenarios {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".toml")))),*]
    };
}

/// Names and files.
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

pub const SHEETS: &[(&str, &str)] = &[
    ("starter-set", include_str!("../../scenarios/starter-set.csv")),
    ("balanced-set", include_str!("../../scenarios/balanced-set.csv")),
    ("showcase-set", include_str!("../../scenarios/showcase-set.csv")),
    ("omens-set", include_str!("../../scenarios/omens-set.csv")),
    ("tollgate-set", include_str!("../../scenarios/tollgate-set.csv")),
    ("starter-roster", include_str!("../../scenarios/starter-roster.csv")),
];

/// The first line of each is a comment that says what it is.
pub const SCRIPTS: &[(&str, &str)] = &[
    ("amber.lua", include_str!("../../scenarios/amber.lua")),
    ("tollgate.lua", include_str!("../../scenarios/tollgate.lua")),
];

pub const SCRIPT_TEMPLATE: &str = include_str!("../../scenarios/templates/script.lua");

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

pub fn find(files: &[(&'static str, &'static str)], name: &str) -> Option<(&'static str, &'static str)> {
    files.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
}

/// `cards = "starter-set"` has always meant ours. Under any other name, a user's own file comes first.
pub fn is_reserved(sheet: &str) -> bool {
    sheet == "starter-set"
}
