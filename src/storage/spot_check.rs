//! Chooses the items of a piece that are redone, to see whether another build's results still hold.

use foldhash::HashSet;

const FIRST_ITEMS: usize = 16;
const ONE_IN: usize = 32;

/// The first few, a share of the others, the longest, and each that brings a new mark or a letter of a new block of
/// Unicode: a change to splitting or tokenising often shows in those alone.
pub fn spot_sample<T: AsRef<str>>(texts: impl Iterator<Item = T>) -> Vec<usize> {
    let mut sample = Vec::new();
    let mut kinds_seen = HashSet::default();
    let mut longest = None;
    for (index, text) in texts.enumerate() {
        let kind =
            |letter: char| if letter.is_alphabetic() { (true, letter as u32 >> 7) } else { (false, letter as u32) };
        let new_kinds = text.as_ref().chars().filter(|&letter| kinds_seen.insert(kind(letter))).count();
        if index < FIRST_ITEMS || index % ONE_IN == 0 || new_kinds > 0 {
            sample.push(index);
        } else {
            longest = longest.max(Some((text.as_ref().len(), index)));
        }
    }
    sample.extend(longest.map(|(_, index)| index));
    sample
}

#[cfg(test)]
mod tests {
    #[test]
    fn odd_lines_are_in_a_small_sample() {
        let mut lines = vec!["a plain line"; 3200];
        (lines[101], lines[202], lines[303]) = ("a plain l\u{2019}ine", "a plain строка", "a plain line a plain line");
        let sample = super::spot_sample(lines.iter());
        assert!([101, 202, 303].iter().all(|line| sample.contains(line)) && sample.len() < 120, "{sample:?}");
    }
}
