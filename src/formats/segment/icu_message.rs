//! ICU's plural and select messages, and Java's choices: their branches are language, their keywords are not.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::formats::pattern::regex;

static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^\{\s*[\w.]+\s*,\s*(?:(?:plural|selectordinal|select)\s*,(?:\s*offset\s*:\s*\d+)?|(choice)\s*,[^#<{}]*[#<])",
    )
});
static SELECTOR: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*=?[\w.-]+\s*\{"));
static LIMIT: LazyLock<Regex> = LazyLock::new(|| regex(r"^\|\s*[\d.-]+\s*[#<]"));

const LONGEST_STEM: usize = 40;

enum Open {
    /// Between the branches. They complete the `stem`, as in `file{n, plural, one {} other {s}}`.
    Selection {
        stem: String,
    },
    Branch,
    Choice,
    Placeholder,
}

/// The text with each message's branches one after the other. A malformed message stays as it is.
pub fn branches(text: &str) -> Cow<'_, str> {
    let may_select = text.contains('{') && ["plural", "select", "choice"].iter().any(|word| text.contains(word));
    may_select.then(|| flattened(text)).flatten().map_or(text.into(), Cow::Owned)
}

fn take_stem(before: &mut String) -> String {
    let is_cased = |letter: &char| letter.is_lowercase() || letter.is_uppercase();
    let length: usize = before.chars().rev().take_while(is_cased).take(LONGEST_STEM).map(char::len_utf8).sum();
    before.split_off(before.len() - length)
}

fn flattened(mut rest: &str) -> Option<String> {
    let (mut out, mut open) = (String::new(), Vec::new());
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match (open.last_mut(), letter) {
            (Some(Open::Selection { .. }), _) if letter.is_whitespace() => {}
            (Some(Open::Selection { .. } | Open::Choice), '}') => {
                out.push(' ');
                open.pop();
            }
            (Some(Open::Branch), '}') => drop(open.pop()),
            (Some(Open::Selection { stem }), _) => {
                length = SELECTOR.find(rest)?.len();
                out.extend([" ", stem.as_str()]);
                // Before a space, it is a word of its own.
                if rest[length..].starts_with(' ') {
                    stem.clear();
                }
                open.push(Open::Branch);
            }
            (Some(Open::Choice), '|') => {
                length = LIMIT.find(rest).map_or(length, |limit| limit.len());
                out.push(' ');
            }
            (Some(Open::Branch), '#') if !out.ends_with('&') => out += "{#}",
            (_, '{') => match OPENING.captures(rest) {
                Some(found) => {
                    length = found[0].len();
                    let is_choice = found.get(1).is_some();
                    open.push(if is_choice { Open::Choice } else { Open::Selection { stem: take_stem(&mut out) } });
                }
                None => {
                    out.push(letter);
                    open.push(Open::Placeholder);
                }
            },
            (_, '}') => out.extend(open.pop().map(|_| letter)),
            _ => out.push(letter),
        }
        rest = &rest[length..];
    }
    open.is_empty().then_some(out)
}
