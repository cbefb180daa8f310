//! Finds a number in a card's own text, to tell whether an edit has made the text wrong.

const UP_TO_TWENTY: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
const OTHER_WORDS: [(&str, u32); 11] = [
    ("once", 1),
    ("twice", 2),
    ("thrice", 3),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
    ("seventy", 70),
    ("eighty", 80),
    ("ninety", 90),
    ("hundred", 100),
];

/// Whether `text` has the number, in digits or as an English word. Signs are ignored, because a text says
/// "loses 2" for an amount of -2.
pub fn mentions(text: &str, number: i32) -> bool {
    let in_digits = text.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    let in_words = text.split(|it: char| !it.is_alphabetic()).filter_map(|word| {
        let mut known = UP_TO_TWENTY.into_iter().zip(0..).chain(OTHER_WORDS);
        known.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, value)| value)
    });
    in_digits.chain(in_words).any(|value: u32| value == number.unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn a_number_is_found_in_digits_or_as_a_word() {
        for text in
            ["Gain +2 attack.", "An enemy loses 2.", "Two allies heal.", "Reroll twice", "a two-turn stun"]
        {
            assert!(mentions(text, 2) && mentions(text, -2), "{text}");
        }
    }

    #[test]
    fn part_of_a_longer_number_or_word_is_not_a_mention() {
        assert!(!mentions("Gain 12, or 21 with a network.", 2));
        assert!(!mentions("Someone turns to stone, 10% of the time.", 1));
    }
}
