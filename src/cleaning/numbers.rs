//! Whether two sides have the same numbers, however each language writes them.

use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;
use regex::Regex;

use crate::formats::pattern::regex;

/// With one of these, `1.5` may be `150` or `1500`.
static MAGNITUDE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)[千万萬亿億兆천만억]|\d\s?(?:[kmb]|bn|mn|mio|mrd|mld|mln)\b|\b(?:[mb]il[lhijyoe]|mil\b|thousand|tausend|duizend|tys|tis|lakh|crore|тыс|тис|млн|млрд|милли|мільй)|مليون|مليار|लाख|करोड़",
    )
});

/// A number, and its groups of digits.
struct Number(Vec<String>);

/// Every script has its digits in a run from zero on.
fn value(digit: char) -> char {
    let is_digit =
        |code: &u32| CodePointMapData::<GeneralCategory>::new().get32(*code) == GeneralCategory::DecimalNumber;
    char::from(b'0' + ((0..digit as u32).rev().take_while(is_digit).count() % 10) as u8)
}

fn numbers(text: &str) -> Vec<Number> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"\d+(?:[.,:'’٫٬h]\d+|[ \u{a0}\u{202f}\u{2009}]\d{3}\b)*"));
    let groups = |written: &str| {
        written.split(|letter: char| !letter.is_numeric()).map(|group| group.chars().map(value).collect()).collect()
    };
    NUMBER.find_iter(text).map(|found| Number(groups(found.as_str()))).collect()
}

impl Number {
    /// Without the zeros of `7:00`, `1.50` and `07`.
    fn digits(&self) -> String {
        let (last, joined) = (&self.0[self.0.len() - 1], self.0.concat());
        let padding =
            if self.0.len() > 1 && last.len() != 3 { last.len() - last.trim_end_matches('0').len() } else { 0 };
        joined[..joined.len() - padding].trim_start_matches('0').into()
    }

    fn matches(&self, other: &Self, has_magnitude: bool) -> bool {
        let (own, others) = (self.digits(), other.digits());
        let hour = |number: &Self| number.0[0].parse::<u8>().ok().filter(|&hour| hour <= 24);
        let minutes = |number: &Self| number.0.get(1).map_or(0, |minutes| minutes.parse().unwrap_or(u8::MAX));
        let is_same_time =
            hour(self).zip(hour(other)).is_some_and(|(a, b)| a.abs_diff(b) == 12) && minutes(self) == minutes(other);
        let is_short_year = |short: &str, long: &str| {
            short.len() == 2 && long.len() == 4 && ["19", "20"].contains(&&long[..2]) && long.ends_with(short)
        };
        own == others
            || is_same_time
            || is_short_year(&own, &others)
            || is_short_year(&others, &own)
            || has_magnitude && own.trim_end_matches('0') == others.trim_end_matches('0')
    }

    /// Also in parts, as a date's or a list's are.
    fn is_among(&self, others: &[Self], has_magnitude: bool) -> bool {
        let parts = |number: &Self| Vec::from_iter(number.0.iter().map(|group| Self(vec![group.clone()])));
        let is_thousands = |number: &Self| number.0.len() == 2 && number.0[1].len() == 3;
        let has = |own: &Self, of_parts: bool| {
            others.iter().any(|other| {
                own.matches(other, has_magnitude)
                    || of_parts && !is_thousands(other) && parts(other).iter().any(|part| own.matches(part, false))
            })
        };
        has(self, self.0.len() == 1)
            || !is_thousands(self) && self.0.len() > 1 && parts(self).iter().all(|part| has(part, self.0.len() > 2))
    }
}

/// A number that one side lacks may be spelled out there, so it counts only if it is too long for that.
pub fn differ(texts: [&str; 2], strictness: f32) -> bool {
    const MOST_NUMBERS: usize = 200;
    let mut sides = texts.map(numbers);
    sides.iter_mut().for_each(|side| side.truncate(MOST_NUMBERS));
    let has_magnitude = sides.iter().any(|side| !side.is_empty()) && texts.iter().any(|text| MAGNITUDE.is_match(text));
    let unmatched = [0, 1].map(|side| {
        Vec::from_iter(sides[side].iter().filter(|number| !number.is_among(&sides[1 - side], has_magnitude)))
    });
    let longest_spelled = (4.0 - 4.0 * strictness).round() as usize;
    unmatched.iter().all(|side| !side.is_empty())
        || unmatched.iter().flatten().any(|number| number.digits().trim_end_matches('0').len() > longest_spelled)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_the_same_in_any_notation() {
        for pair in [
            "1,000|1 000",
            "1.234,50 €|€1,234.5",
            "18h30|6:30 pm",
            "1.5 million|150万",
            "٢٠١٩|2019",
            "two|2",
            "24.12.2020|12/24/2020",
        ] {
            assert!(!super::differ(pair.split_once('|').unwrap().into(), 0.5), "{pair}");
        }
        for pair in
            ["107 000|100,000", "100|1000", "2010 and 2011|2003 and 2011", "in 1962|long ago", "3.5|3.6", "5,000|5"]
        {
            assert!(super::differ(pair.split_once('|').unwrap().into(), 0.5), "{pair}");
        }
    }
}
