//! Numbers, tables and commands as people read them.

use unicode_width::UnicodeWidthStr;

pub const SCREEN_WIDTH: usize = 100;

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Never `0%` or `100%` for a share that is not quite that.
pub fn whole_percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "under 1%".to_owned(),
        100.0 if share < 1.0 => "over 99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// A difference of two shares, in percentage points.
pub fn points(difference: f64) -> String {
    format!("{:+.1}", (difference * 1_000.0).round() / 10.0 + 0.0)
}

/// Half an interval in percentage points, rounded up.
pub fn plus_minus(half_width: f64) -> String {
    format!("±{:.1}", (half_width * 1_000.0).ceil() / 10.0)
}

/// Lines of columns. `alignment` has a `<` or a `>` for each.
pub fn aligned(rows: &[Vec<String>], alignment: &str) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let columns: Vec<(usize, char)> =
        alignment.chars().enumerate().map(|(column, side)| (width(column), side)).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&columns).map(|(cell, &(width, side))| {
            let padding = " ".repeat(width - cell.width());
            if side == '<' { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.collect::<Vec<_>>().join("   ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

pub fn wrapped(text: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(SCREEN_WIDTH)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

/// A command to paste into a shell. Double quotes are preferred, as they also work on Windows.
pub fn command_line<T: AsRef<str>>(arguments: impl IntoIterator<Item = T>) -> String {
    let quoted = arguments.into_iter().map(|argument| match argument.as_ref() {
        bare if !bare.is_empty()
            && bare
                .chars()
                .all(|character| character.is_alphanumeric() || "-_./=:,+@".contains(character)) =>
        {
            bare.to_owned()
        }
        plain if !plain.contains(['"', '$', '`', '\\', '!']) => format!("\"{plain}\""),
        awkward => format!("'{}'", awkward.replace('\'', r"'\''")),
    });
    ["evenhand".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}
