//! The language of a software string: its words, whole and apart, without tags, placeholders, addresses or the marks of
//! shortcut keys.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::{Captures, Regex};

use super::icu_message;
use super::original::{Original, Part, Role};
use crate::formats::pattern::regex;
use crate::formats::references;
use crate::text::{Placeholder, Span};

/// Stands for a placeholder while the view is made. Unicode sets it aside for such use.
const MARK: char = '\u{fdd0}';
/// What an example shows for a code that has no short form of its own.
const UNNAMED: &str = "{…}";
const LONGEST_SHOWN_CODE: usize = 60;

static CODE: LazyLock<Regex> = LazyLock::new(|| {
    // An address ends before punctuation, and before a script that goes on without a space.
    let address = r#"[ [!-~] \p{Latin} \p{Cyrillic} \p{Greek} -- [<>"'`,&\\()\[\]] ]"#;
    let conversion = r"[-+\#0']* [\d*]* (?: \.[\d*]+ )? [lhzL]{0,2} [cdfginprsuxSX]";
    let references = references::PATTERN;
    let pattern = format!(
        r#"(?x)
          <style [^<]* </style>  |  <script [^<]* </script>
        | (?<tags> (?: </? (?: [A-Za-z][\w:-]* | \d{{1,2}} ) (?: \s+ [\w:-]+ (?: \s* = \s* (?: "[^"<]*" | '[^'<]*' | [^\s<>]+ ) )
                     | \s+ (?: %[\d$]*s | disabled | selected | checked | download | hidden | nowrap | required ) )* \s* /?> )+ )
        | (?<comment> <!-- [^<>]* --> )
        | : (?: term | ref | dfn | abbr | guilabel | menuselection | doc ) :` (?<words> [^`<]* ) [^`]* `   # reStructuredText
        | : [a-z:]+ :` [^`]* `  |  `` [^`]+ ``
        | (?: [a-z]+ :// | www\. ) (?: {address} | & (?: amp; )? [\w-]+ = )* [{address} -- [.;:!?]]
        | [A-Za-z0-9][A-Za-z0-9._+-]* @ [A-Za-z0-9-]+ (?: \. [A-Za-z0-9-]+ )+
        | (?<percent> %% )
        | % [A-Za-z_][A-Za-z0-9_]+ % (?-u:\B)
        | % (?: \d+\$ )? \#@ \w+ @  |  \#\#\# [A-Z_]+ \#\#\#   # Xcode, WordPress
        | \{{% [^{{}}%]* %\}}  |  \{{\{{ [^{{}}]* \}}\}}   # templates
        | (?<apostrophe> (?-u:\b) \\' \p{{Latin}} )  |  \\u (?<hex> [0-9a-fA-F]{{4}} )   # Android
        | % (?: \d+\$ | \(\w+\) | <\w+> ) (?: {conversion} | @ )  |  % {conversion} (?-u:\b)  |  %@  |  %\d+   # printf, Qt
        | (?<joined> (?: % | (?-u:\B) [@!:] ) [A-Za-z][A-Za-z0-9_]+ | \\n [A-Za-z]* )
        | [$%]? \{{{{1,2}} \s? [\w.,:!$\#-]* \s? \}}{{1,2}}  |  \$\(\w+\)
        | \{{ \s* \w+ \s* , \s* (?: number | date | time | spellout | ordinal | duration ) [^{{}}]* \}}
        | (?<reference> {references} )
        | (?<key> \( [&_~] [A-Z0-9] \) )   # a shortcut key after Chinese or Japanese
        | \x{{fdd0}}
    "#
    );
    regex(&pattern)
});

pub fn has_block_tag(tags: &str) -> bool {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?xi) </? (?: address | article | aside | blockquote | body | br | button | caption | center
            | d[dlt] | details | div | entry | fieldset | figcaption | figure | footer | form | h[1-6r] | head | header | html
            | img | input | item | label | lb | legend | li | listitem | main | nav | ol | optgroup | option | p | para | pre
            | section | select | summary | tab | table | tbody | t[dhr] | textarea | tfoot | thead | title | ul ) [\s/>]";
        regex(pattern)
    });
    BLOCK.is_match(tags)
}

/// Tags that only open, or only close, a stretch of text may stand inside a word.
fn parts_words(tags: &str) -> bool {
    let closing = tags.matches("</").count();
    has_block_tag(tags) || tags.contains("/>") || (1..tags.matches('<').count()).contains(&closing)
}

/// A text in which each [`MARK`] stands for the next of the placeholders.
#[derive(Default)]
struct Marked {
    text: String,
    placeholders: Vec<String>,
    /// With one such as `C:\new`, a backslash starts no line break.
    has_path: bool,
}

impl Marked {
    fn of(original: &Original) -> Self {
        let (mut marked, mut follows_closing) = (Self::default(), false);
        for part in &original.parts {
            match part {
                Part::Text(text) => {
                    // Word processors change the format inside words too, but not before a capital.
                    let is_apart = follows_closing && marked.text.ends_with(char::is_lowercase);
                    marked.text.extend((is_apart && text.starts_with(char::is_uppercase)).then_some(' '));
                    marked.text += &text.replace(MARK, " ");
                    follows_closing = false;
                }
                Part::Code(code) => match code.role {
                    Role::Opening => {}
                    Role::Closing => follows_closing = true,
                    Role::Border => marked.text.push(' '),
                    Role::Alone => {
                        let is_short = (1..=LONGEST_SHOWN_CODE).contains(&code.native.trim().len());
                        marked.push_placeholder(if is_short { code.native.trim() } else { UNNAMED });
                    }
                },
            }
        }
        Self { text: icu_message::branches(&marked.text).into(), ..marked }
    }

    /// `<path>` beside `<Pfad>` is a word and no tag: it is never closed, and the other side lacks it.
    fn free_bracketed_words(&mut self, other: &Self) {
        static BRACKETED: LazyLock<Regex> = LazyLock::new(|| regex(r"</?([A-Za-z][A-Za-z-]{2,})>"));
        if !BRACKETED.is_match(&self.text) {
            return;
        }
        let closing = BRACKETED.captures_iter(&self.text).filter(|found| found[0].starts_with("</"));
        let tags = HashSet::from_iter(
            closing.chain(BRACKETED.captures_iter(&other.text)).map(|found| found[1].to_lowercase()),
        );
        let freed = |found: &Captures| {
            // Ruby and reStructuredText have names in angle brackets too.
            let (before, after) = (&self.text[..found.get_match().start()], &self.text[found.get_match().end()..]);
            let is_code = before.ends_with('%') || after.starts_with('`') || has_block_tag(&found[0]);
            if is_code || tags.contains(&found[1].to_lowercase()) {
                found[0].into()
            } else {
                format!(" {} ", &found[1])
            }
        };
        self.text = BRACKETED.replace_all(&self.text, freed).into();
    }

    fn push_placeholder(&mut self, written: &str) {
        self.text.push(MARK);
        self.placeholders.push(written.into());
    }

    /// `other` is the same segment in the other language.
    fn without_code(&self, other: &Self) -> Self {
        if !CODE.is_match(&self.text) {
            return Self { text: self.text.clone(), ..Self::default() };
        }
        let (mut out, mut end, mut codes) = (Self::default(), 0, self.placeholders.iter());
        static DRIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)\b[A-Z]:\\|\\\\\w"));
        out.has_path = DRIVE.is_match(&self.text);
        let names = std::cell::LazyCell::new(|| {
            let found = CODE.captures_iter(&other.text).filter_map(|found| found.name("joined"));
            HashSet::from_iter(found.map(|name| name.as_str()))
        });
        for found in CODE.captures_iter(&self.text) {
            let whole = found.get_match();
            out.text += &self.text[std::mem::replace(&mut end, whole.end())..whole.start()];
            let mut pieces = whole.as_str().split(MARK);
            let mut written = String::from_iter(pieces.next());
            pieces.zip(&mut codes).for_each(|(piece, code)| written.extend([code, piece]));
            out.replace(&found, &written, |name| names.contains(name));
        }
        out.text += &self.text[end..];
        out
    }

    fn replace(&mut self, found: &Captures, written: &str, is_on_other_side: impl Fn(&str) -> bool) {
        let has = |group: &str| found.name(group).is_some();
        if has("tags") {
            self.text.extend(parts_words(written).then_some(' '));
        } else if has("comment") || has("key") {
            self.text.push(' ');
        } else if let Some(words) = found.name("words") {
            self.text += &references::Entities::default().decoded(words.as_str()).replace(MARK, " ");
        } else if has("percent") {
            self.text.push('%');
        } else if has("apostrophe") {
            self.text += &written[1..];
        } else if let Some(hex) = found.name("hex") {
            self.push_reference(&format!("&#x{};", hex.as_str()));
        } else if has("reference") {
            self.push_reference(written);
        } else if has("joined") {
            self.push_joined(written, is_on_other_side(written));
        } else {
            self.push_placeholder(written);
        }
    }

    fn push_reference(&mut self, written: &str) {
        match references::resolved(written) {
            Some(text) => self.text.extend(text.chars().filter_map(|letter| match letter {
                '\u{ad}' | MARK => None,
                // HTML reads these numbers as bytes of windows-1252.
                '\u{80}'..='\u{9f}' => encoding_rs::WINDOWS_1252.decode(&[letter as u8]).0.chars().next(),
                _ => Some(if letter.is_whitespace() { ' ' } else { letter }),
            })),
            // As in "R&D; and".
            None if written[1..].starts_with(char::is_uppercase) => self.text += written,
            None => self.push_placeholder(written),
        }
    }

    /// `%shere` is a placeholder before a word and `%site` is a name. Only a name is the same in the translation.
    fn push_joined(&mut self, written: &str, is_name: bool) {
        let (code, word) = written.split_at(2);
        let follows_number = self.text.ends_with(|letter: char| letter.is_ascii_digit());
        match code {
            "\\n" if self.has_path => self.text += written,
            "\\n" if word.is_empty() || !is_name || word.starts_with(char::is_uppercase) => {
                self.text.extend([" ", word])
            }
            // Units such as the `ms` of `%dms` are the same in most languages.
            _ if is_name && (code != "%d" || word.len() > 2) => self.push_placeholder(written),
            "%s" | "%d" if !follows_number => {
                self.push_placeholder(code);
                self.text += word;
            }
            _ => self.text += written,
        }
    }

    /// The word with the text's only `mark`, if that stands before a letter and not inside a name such as AT&T.
    fn word_with_key(&self, mark: char) -> Option<String> {
        let (before, after) = self.text.split_once(mark).filter(|(_, after)| !after.contains(mark))?;
        let is_name = before.ends_with(char::is_alphabetic) && after.starts_with(char::is_uppercase);
        let word = self.text.split(is_gap).find(|word| word.contains(mark));
        word.filter(|_| after.starts_with(char::is_alphabetic) && !is_name).map(str::to_lowercase)
    }

    /// Each run of spaces and placeholders becomes one space, or at either end nothing.
    fn into_view(self) -> (String, Vec<Placeholder>) {
        let (mut view, mut placeholders, mut written) = (String::new(), Vec::new(), self.placeholders.iter());
        let mut rest = self.text.trim_ascii();
        while !rest.is_empty() {
            let (gap, word);
            (gap, rest) = rest.split_at(rest.find(|letter| !is_gap(letter)).unwrap_or(rest.len()));
            (word, rest) = rest.split_at(rest.find(is_gap).unwrap_or(rest.len()));
            let start = view.len();
            view.extend((start > 0 && !word.is_empty()).then_some(' '));
            if gap.contains(MARK) {
                let mut shown = String::new();
                for letter in gap.chars() {
                    match letter {
                        MARK => shown.extend(written.next().map(String::as_str)),
                        _ if shown.ends_with(' ') => {}
                        _ => shown.push(' '),
                    }
                }
                placeholders.push(Placeholder { gap: Span::new(start, view.len()), written: shown });
            }
            view += word;
        }
        (view, placeholders)
    }
}

fn is_gap(letter: char) -> bool {
    letter == MARK || letter.is_ascii_whitespace()
}

pub fn of_pair(originals: &[Original; 2]) -> [(String, Vec<Placeholder>); 2] {
    let [mut source, mut target] = originals.each_ref().map(Marked::of);
    source.free_bracketed_words(&target);
    target.free_bracketed_words(&source);
    let mut sides = [source.without_code(&target), target.without_code(&source)];
    for mark in ['&', '_', '~'] {
        // The same word on both sides is an identifier, such as file_name.
        let words = sides.each_ref().map(|side| side.word_with_key(mark));
        for (side, word) in sides.iter_mut().zip(&words) {
            if word.is_some() && (mark == '&' || words[0] != words[1]) {
                side.text = side.text.replace(mark, "");
            }
        }
    }
    sides.map(Marked::into_view)
}
