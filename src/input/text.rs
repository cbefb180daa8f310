//! Reads files as text, and parses the small forms that people type: numbers, ranges, counts and names.
//!
//! Sheets, scenarios and scripts are all decoded here, so they accept the same encodings.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use super::limits;
use crate::error::{Error, Origin, Place, Result, Source};
use crate::wording::thousands;

/// Reads a whole file, unless it is longer than `limit`.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let place = Place::whole(path.display());
    let unreadable = |cause: std::io::Error| {
        place.error(format!("can't be read: {cause}")).help(
            "check the path: one in a scenario is relative to the scenario, and one on the command line to \
             the working directory",
        )
    };
    let too_large = |size: String| {
        let limit = limit / limits::MIB;
        place.error(format!("the file has {size} bytes: the limit is {limit} MiB")).help("split the file")
    };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > limit {
        return Err(too_large(thousands(size)));
    }
    // A pipe reports no size.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(format!("over {}", thousands(limit))));
    }
    Ok(bytes)
}

/// Reads and decodes a text file of at most `limit` bytes, such as a scenario or a script.
pub fn read_source(path: &Path, limit: u64) -> Result<Source> {
    let decoded = decode(&read_bytes(path, limit)?).map_err(|error| error.at(&Place::File(path.into())))?;
    Ok(Source {
        name: path.display().to_string(),
        text: decoded.text,
        folder: path.parent().unwrap_or(path).to_owned(),
        origin: decoded.origin,
    })
}

/// The text of a file, with every line ending turned into `\n`.
pub struct Decoded {
    pub text: String,
    /// Says whether the file was in a legacy encoding, which had to be guessed.
    pub origin: Origin,
}

/// Decodes a file in the encoding that its byte order mark gives, or else in the one that `chardetng` detects.
pub fn decode(bytes: &[u8]) -> Result<Decoded> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    let (text, encoding, is_damaged) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err(
            Error::new("this is not a text file, or its encoding is damaged").help("save it as UTF-8")
        );
    }
    let is_unicode = [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding);
    Ok(Decoded {
        text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        origin: if is_unicode { Origin::Ordinary } else { Origin::LegacyEncoding(encoding.name()) },
    })
}

/// The note for a file whose encoding was guessed, or `None` for any other file. A guess from only a word or
/// two can be wrong. `format` is what the user's editor calls UTF-8 in its "Save as" dialog.
pub fn encoding_note(file: &str, origin: Origin, format: &str) -> Option<String> {
    let Origin::LegacyEncoding(encoding) = origin else { return None };
    Some(format!(
        "{file} is not UTF-8, and was read as {encoding}. If names look wrong, save it as {format}."
    ))
}

/// Puts a text in lower case, with plain dashes and single spaces: the form in which keywords are compared.
pub fn normalize_keyword(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").to_lowercase().replace(is_dash, "-")
}

/// Puts a name in Unicode normal form C, with each accent joined to its letter. Names are compared in this
/// form, but are kept as written.
pub fn normalize_name(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

pub fn same_name(name: &str, other: &str) -> bool {
    name == other || normalize_name(name) == normalize_name(other)
}

pub fn is_dash(character: char) -> bool {
    matches!(character, '-' | '−' | '–' | '—' | '‐' | '‑')
}

pub fn is_curly_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '‘' | '’' | '„')
}

/// Parses an integer with an optional sign. `+-1` is -1, because `each` makes that of `"+{n}"` and a negative
/// value.
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim().replace(is_dash, "-");
    text.strip_prefix('+').filter(|rest| rest.starts_with('-')).unwrap_or(&text).parse().ok()
}

/// Parses an inclusive range such as `2..8`.
pub fn parse_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    Some(parse_integer(low)?..=parse_integer(high.strip_prefix('=').unwrap_or(high))?)
}

/// Parses a count such as `500000`, `500_000`, `500,000`, `5e5`, `500k` or `0.5M`. Gives `None` for one that
/// is ambiguous or not whole.
pub fn parse_count(text: &str) -> Option<u128> {
    let text = text.trim().to_lowercase().replace('_', "");
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3) && !text.starts_with(['0', ',']);
    let text = if grouped { text.replace(',', "") } else { text };
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9)];
    let suffixed = suffixes.iter().find_map(|&(suffix, power)| Some((text.strip_suffix(suffix)?, power)));
    let (number, power) = match (suffixed, text.split_once('e')) {
        (Some(found), _) => found,
        (None, Some((number, power))) => (number, power.parse().ok()?),
        // `200.000` means two hundred thousand to some and two hundred to others.
        (None, None) => return text.parse().ok(),
    };
    let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
    let scale = 10u128.checked_pow(u32::checked_sub(power, decimals.len() as u32)?)?;
    format!("{units}{decimals}").parse::<u128>().ok()?.checked_mul(scale)
}

/// Refuses a name of a side, card or strategy that could not be shown as it is.
pub fn check_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Error::new("a name can't be empty").help("give it a name"));
    }
    limits::check(name.chars().count(), limits::NAME_CHARS, "characters in a name")
        .map_err(|error| error.help("shorten the name"))?;
    match name.chars().find(|character| character.is_control()) {
        Some(control) => {
            Err(Error::new(format!("the name {name:?} holds the control character U+{:04X}", control as u32))
                .help("retype the name on one line, without tabs"))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly_or_not_at_all() {
        for text in ["1500000", "1_500_000", "1,500,000", "1.5e6", "1500k", "1.5M"] {
            assert_eq!(parse_count(text), Some(1_500_000), "{text}");
        }
        for text in ["1,5M", "1.5", "200.000", "0,500", "-1", "k", "1.2345k", "1e99", ""] {
            assert_eq!(parse_count(text), None, "{text}");
        }
    }

    #[test]
    fn every_unicode_encoding_gives_the_same_text() {
        let text = "name\r\nZoë";
        let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        let little: Vec<u8> = marked().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), b"\xef\xbb\xbfname\rZo\xc3\xab", &little, &big] {
            let decoded = decode(bytes).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.origin), ("name\nZoë", Origin::Ordinary));
        }
    }
}
