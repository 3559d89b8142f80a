//! The keywords, strings and comments of a catalogue, which may be spread over lines in any way.

use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::formats::pattern::regex;

pub enum Token<'a> {
    /// From its `#` to the end of the line.
    Comment(&'a str),
    /// Without spaces, as in `msgstr[0]`.
    Keyword(String),
    /// What is between the quotes.
    Quoted(&'a str),
}

pub fn tokens(mut line: &str) -> Result<Vec<Token<'_>>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"(?s)^(?:#.*|"(?:[^"\\]|\\.)*"|msgstr\s*\[\s*\d+\s*\]|(?:msgid_plural|msgid|msgctxt|msgstr|domain)\b)"#;
        regex(pattern)
    });
    let mut tokens = Vec::new();
    line = line.trim_start();
    while !line.is_empty() {
        let found =
            TOKEN.find(line).ok_or_else(|| Error::input("expected a keyword such as msgid, or text in quotes"))?;
        tokens.push(match found.as_str() {
            comment if comment.starts_with('#') => Token::Comment(comment),
            quoted if quoted.starts_with('"') => Token::Quoted(&quoted[1..quoted.len() - 1]),
            keyword => Token::Keyword(keyword.split_whitespace().collect()),
        });
        line = line[found.end()..].trim_start();
    }
    Ok(tokens)
}

/// A keyword's strings, joined and with C's escapes undone.
#[derive(Default)]
pub struct Unescaped {
    text: String,
    /// Escaped bytes, which are in the file's encoding and may go on in the next string.
    bytes: Vec<u8>,
}

impl Unescaped {
    pub fn push(&mut self, mut quoted: &str, encoding: &'static encoding_rs::Encoding) -> Result<()> {
        while !quoted.is_empty() {
            let Some(escape) = quoted.strip_prefix('\\') else {
                let plain;
                (plain, quoted) = quoted.split_at(quoted.find('\\').unwrap_or(quoted.len()));
                self.decode(encoding)?;
                self.text += plain;
                continue;
            };
            let (digits, radix, most) = escape.strip_prefix('x').map_or((escape, 8, 3), |hex| (hex, 16, usize::MAX));
            let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            if count > 0 {
                // Only the lowest byte counts.
                let lowest = &digits[count.saturating_sub(3)..count];
                self.bytes.push(u32::from_str_radix(lowest, radix).unwrap_or_default() as u8);
                quoted = &digits[count..];
                continue;
            }
            let mut letters = escape.chars();
            self.decode(encoding)?;
            self.text.extend(letters.next().map(|letter| match letter {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'a' | 'b' | 'f' | 'v' => ' ',
                other => other,
            }));
            quoted = letters.as_str();
        }
        Ok(())
    }

    fn decode(&mut self, encoding: &'static encoding_rs::Encoding) -> Result<()> {
        let bytes = std::mem::take(&mut self.bytes);
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        self.text +=
            &decoded.ok_or_else(|| Error::input(format!("escaped bytes that are not valid {}", encoding.name())))?;
        Ok(())
    }

    pub fn finish(mut self, encoding: &'static encoding_rs::Encoding) -> Result<String> {
        self.decode(encoding).map(|()| self.text)
    }
}
