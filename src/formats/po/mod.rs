//! gettext catalogues. Fuzzy and obsolete messages are left out, and a plural message gives a pair for each form.

mod plural_forms;
mod tokens;

use std::collections::VecDeque;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use plural_forms::PluralForms;
use regex::Regex;
use tokens::{Token, Unescaped, tokens};

use super::lines::Lines;
use super::segment::Original;
use super::skipped::Skip;
use super::source::{SAMPLE_BYTES, Text, encoding_named};
use super::units::{Unit, UnitReader};
use crate::error::{Error, Result};
use crate::formats::pattern::regex;
use crate::text::MAX_TEXT_BYTES;

#[derive(Default)]
struct Message {
    line: usize,
    is_fuzzy: bool,
    /// A fault in it has been passed over.
    is_damaged: bool,
    /// Each keyword and its text.
    fields: Vec<(String, Unescaped)>,
    bytes: usize,
}

impl Message {
    fn last_keyword(&self) -> &str {
        self.fields.last().map_or("", |(keyword, _)| keyword)
    }

    fn is_complete(&self) -> bool {
        self.last_keyword().starts_with("msgstr") || self.last_keyword() == "domain"
    }

    fn ends_before(&self, token: &Token) -> bool {
        match token {
            Token::Comment(comment) => {
                self.is_complete() && ["#,", "#!", "#~"].iter().any(|start| comment.starts_with(start))
            }
            Token::Keyword(keyword) => match (keyword.as_str(), self.last_keyword()) {
                (_, "") | ("msgid", "msgctxt") => false,
                ("msgid" | "msgctxt" | "domain", _) | (_, "msgstr") => true,
                _ => false,
            },
            Token::Quoted(_) => false,
        }
    }
}

pub struct Reader {
    lines: Lines,
    encoding: &'static Encoding,
    open: Message,
    /// Whether the line before was blank or a comment.
    follows_blank: bool,
    ready: VecDeque<Unit>,
    languages: [String; 2],
    plural_forms: PluralForms,
}

impl Reader {
    pub fn new(mut text: Text) -> Result<Self> {
        static CHARSET: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"(?i)Content-Type:[^\\]{0,80}charset=(?:"\s*")?([\w-]+)"#));
        let start = text.peek(SAMPLE_BYTES)?;
        if let Some(declared) = CHARSET.captures(&start).and_then(|found| encoding_named(&found[1]).ok()) {
            text = text.declared(declared)?;
        }
        Ok(Self {
            encoding: text.encoding(),
            lines: Lines::of(text, None),
            open: Message::default(),
            follows_blank: false,
            ready: VecDeque::new(),
            languages: Default::default(),
            plural_forms: PluralForms::default(),
        })
    }

    /// A line that ends in a backslash goes on in the next.
    fn next_line(&mut self) -> Result<Option<String>> {
        let Some(mut line) = self.lines.next().transpose()? else { return Ok(None) };
        while line.ends_with('\\') && !line.trim_start().starts_with('#') && line.len() <= MAX_TEXT_BYTES {
            line.pop();
            line.extend(self.lines.next().transpose()?);
        }
        Ok(Some(line))
    }

    /// Fails with the error, or else gives up the open message.
    fn damage(&mut self, error: Error) -> Result<()> {
        if std::mem::replace(&mut self.open.is_damaged, true) { Ok(()) } else { self.lines.forgive(error) }
    }

    fn add(&mut self, token: Token) -> Result<()> {
        match token {
            Token::Comment(comment) => self.add_comment(comment),
            Token::Keyword(keyword) => {
                if self.open.fields.is_empty() {
                    self.open.line = self.lines.number();
                    self.open.is_damaged &= keyword.starts_with("msgstr") || keyword == "msgid_plural";
                }
                self.open.fields.push((keyword, Unescaped::default()));
            }
            Token::Quoted(quoted) => {
                self.open.bytes += quoted.len();
                match self.open.fields.last_mut() {
                    _ if self.open.bytes > MAX_TEXT_BYTES => {
                        return Err(Error::limit(format!("the message is longer than {} MiB", MAX_TEXT_BYTES >> 20)));
                    }
                    Some((_, text)) => text.push(quoted, self.encoding)?,
                    None => return Err(Error::input("expected a keyword such as msgid")),
                }
            }
        }
        Ok(())
    }

    fn add_comment(&mut self, comment: &str) {
        if let Some(flags) = comment.strip_prefix("#,").or(comment.strip_prefix("#!")) {
            self.open.is_fuzzy |= flags.split([',', ' ', '\t']).any(|flag| flag == "fuzzy");
        } else if let Some(obsolete) = comment.strip_prefix("#~") {
            // An obsolete message takes its flags with it.
            self.open.is_fuzzy = false;
            if obsolete.split_whitespace().next() == Some("msgid") {
                self.lines.leave_out(Skip::Obsolete);
            }
        }
    }

    /// Ends the open message. A fault in it is told at its own line.
    fn close(&mut self) -> Result<()> {
        let message = std::mem::take(&mut self.open);
        if message.is_damaged || message.last_keyword() == "domain" {
            return Ok(());
        }
        let line = message.line;
        self.take_in(message).or_else(|error| self.lines.text().forgive_at(line, error))
    }

    fn take_in(&mut self, message: Message) -> Result<()> {
        if !message.is_complete() {
            return Err(Error::input("the message has no msgstr"));
        }
        let finished = message.fields.into_iter().map(|(keyword, text)| Ok((keyword, text.finish(self.encoding)?)));
        let fields: Vec<(String, String)> = finished.collect::<Result<_>>()?;
        let field = |name: &str| fields.iter().find(|(keyword, _)| keyword == name).map(|(_, text)| text.as_str());
        let [context, singular, plural] = ["msgctxt", "msgid", "msgid_plural"].map(field);
        if singular.is_none() {
            return Err(Error::input("the message has no msgid"));
        } else if (context, singular) == (None, Some("")) {
            self.read_header(field("msgstr").unwrap_or_default());
            return Ok(());
        } else if message.is_fuzzy {
            self.lines.text().skip_at(message.line, Skip::Fuzzy);
            return Ok(());
        }
        for (keyword, translation) in fields.iter().filter(|(keyword, _)| keyword.starts_with("msgstr")) {
            let source = match keyword.trim_matches(|letter: char| !letter.is_ascii_digit()).parse() {
                Ok(form) if Some(form) == self.plural_forms.zero => {
                    self.lines.text().skip_at(message.line, Skip::ZeroForm);
                    continue;
                }
                Ok(form) if form != self.plural_forms.singular => plural,
                _ => singular,
            };
            let texts = [source.unwrap_or_default(), translation];
            let variants = [0, 1].map(|side| Original::plain(&self.languages[side], texts[side])).into();
            self.ready.push_back(Unit {
                line: message.line,
                extent: 0..0,
                id: context.unwrap_or_default().into(),
                variants,
            });
        }
        Ok(())
    }

    fn read_header(&mut self, header: &str) {
        let field = |key: &str| header.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().trim();
        self.languages = ["X-Source-Language:", "Language:"].map(|key| field(key).into());
        self.plural_forms = PluralForms::of(field("Plural-Forms:")).unwrap_or_default();
    }
}

impl UnitReader for Reader {
    fn next_unit(&mut self) -> Result<Option<Unit>> {
        while self.ready.is_empty() {
            let Some(line) = self.next_line()? else {
                if !self.open.fields.is_empty() {
                    self.close()?;
                }
                break;
            };
            let tokens = tokens(&line);
            // A broken line after a whole message is taken for the start of the next, where it looks like one.
            let could_start = self.follows_blank || line.starts_with("msgid") || line.starts_with("msgctxt");
            if (tokens.is_err() || self.lines.is_forgiven()) && could_start && self.open.is_complete() {
                self.close()?;
            }
            self.follows_blank = line.trim().is_empty() || line.starts_with('#');
            self.open.is_damaged |= self.lines.is_forgiven();
            for token in tokens.or_else(|error| self.damage(error).map(|()| Vec::new()))? {
                if self.open.ends_before(&token) {
                    self.close()?;
                }
                self.add(token).or_else(|error| self.damage(error))?;
            }
        }
        Ok(self.ready.pop_front())
    }
}
