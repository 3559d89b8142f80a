//! Regular expressions.

/// For the patterns that are written in the source.
pub fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a valid pattern")
}
