//! The scripts that `evenhand new script` starts from, one for each genre.

/// A short, commented game that a designer changes into their own.
pub struct Genre {
    /// The word for `--like`.
    pub name: &'static str,
    pub script: &'static str,
    /// The cards as a CSV file, for a script that doesn't list them itself.
    pub sheet: Option<&'static str>,
}

/// The first genre is the default.
pub const GENRES: [Genre; 5] = [
    Genre { name: "duel", script: include_str!("../../scenarios/templates/duel.lua"), sheet: None },
    Genre {
        name: "creatures",
        script: include_str!("../../scenarios/templates/creatures.lua"),
        sheet: Some(include_str!("../../scenarios/templates/creatures.csv")),
    },
    Genre {
        name: "deck-builder",
        script: include_str!("../../scenarios/templates/deck-builder.lua"),
        sheet: None,
    },
    Genre { name: "draft", script: include_str!("../../scenarios/templates/draft.lua"), sheet: None },
    Genre { name: "coop", script: include_str!("../../scenarios/templates/coop.lua"), sheet: None },
];
