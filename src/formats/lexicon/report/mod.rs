//! One self-contained page on which to review a lexicon.

use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::formats::known::Known;
use crate::formats::source::Text;
use crate::formats::xml::language_tags;
use crate::lexicon::{Details, Entry, Example, Lexicon, MiningScores, Quoted};
use crate::text::Span;

/// What the page has before its data.
const DATA_START: &[u8] = br#"<script type="application/json" id="data">"#;

pub fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4
}

pub fn write(out: &mut impl Write, lexicon: &Lexicon, languages: &[Option<String>; 2]) -> io::Result<()> {
    // JavaScript counts UTF-16 units.
    let example = |example: &Example| {
        let sides = lexicon.sentences[example.pair].texts.iter().zip(example.spans);
        let ends = sides
            .flat_map(|(text, span)| [span.start, span.end].map(|end| text[..end as usize].encode_utf16().count()));
        Vec::from_iter([example.pair].into_iter().chain(ends))
    };
    let entry = |entry: &Entry| {
        json!([
            entry.source,
            entry.target,
            rounded(entry.score),
            entry.count,
            Vec::from_iter(entry.examples.iter().map(example)),
            entry.details
        ])
    };
    let page = include_str!("page.html").replace("{{STYLE}}", include_str!("page.css")).replace(
        "{{SCRIPT}}",
        concat!(
            include_str!("entries.js"),
            include_str!("decisions.js"),
            include_str!("exports.js"),
            include_str!("histogram.js"),
            include_str!("rows.js"),
            include_str!("page.js")
        ),
    );
    let (head, tail) = page.split_once("{{DATA}}").expect("the page has a place for its data");
    write!(
        out,
        r#"{head}{{"languages":{},"tags":{},"files":{},"mining":{},"entries":"#,
        inert(json!(languages)),
        inert(json!(language_tags(languages))),
        inert(json!(lexicon.files)),
        inert(json!(lexicon.mining))
    )?;
    write_list(out, lexicon.entries.iter().map(entry))?;
    write!(out, r#","pairs":"#)?;
    write_list(
        out,
        lexicon.sentences.iter().map(|pair| json!([pair.texts[0], pair.texts[1], pair.ids[0], pair.ids[1]])),
    )?;
    write!(out, "}}{tail}")
}

/// Without a `<`, no text can end the element that holds it.
fn inert(value: Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// An item at a time, as a whole lexicon in JSON takes many times its own memory.
fn write_list(out: &mut impl Write, items: impl Iterator<Item = Value>) -> io::Result<()> {
    write!(out, "[")?;
    for (place, item) in items.enumerate() {
        write!(out, "{}{}", if place == 0 { "" } else { "," }, inert(item))?;
    }
    write!(out, "]")
}

/// A source, a target, a score, a count, for each example its pair and the ends of its two spans, and any details.
#[derive(Deserialize)]
struct ListedEntry(String, String, f32, u64, Vec<[usize; 5]>, #[serde(default)] Option<Box<Details>>);

#[derive(Deserialize)]
struct Data {
    languages: [Option<String>; 2],
    #[serde(default)]
    files: Vec<String>,
    mining: Option<MiningScores>,
    entries: Vec<ListedEntry>,
    /// Two texts, and perhaps their ids.
    pairs: Vec<Vec<String>>,
}

fn byte_offset(text: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    let first_beyond = text.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > utf16_offset
    });
    first_beyond.map_or(text.len(), |(offset, _)| offset)
}

/// The lexicon that a page of ours was written from, without features.
pub fn read(mut text: Text) -> Result<Lexicon> {
    let mut page = Vec::new();
    while let bytes @ [_, ..] = text.buffered()? {
        page.try_reserve(bytes.len())?;
        page.extend_from_slice(bytes);
        let count = bytes.len();
        text.consume(count);
        text.mark();
    }
    let name = text.file.name();
    let start = memchr::memmem::find(&page, DATA_START).ok_or_else(|| Known::Html.refusal("a lexicon").at(&name))?;
    let data = Data::deserialize(&mut serde_json::Deserializer::from_slice(&page[start + DATA_START.len()..]));
    let Data { languages, files, mining, entries, pairs } =
        data.map_err(|cause| Error::input(format!("the report is damaged: {cause}")).at(&name))?;
    let quoted = |cells: Vec<String>| {
        let mut cells = cells.into_iter();
        let mut next_two = || [(); 2].map(|()| cells.next().unwrap_or_default());
        Quoted { texts: next_two(), ids: next_two() }
    };
    let sentences = Vec::from_iter(pairs.into_iter().map(quoted));
    let example = |[pair, ends @ ..]: [usize; 5]| {
        let quoted = sentences.get(pair)?;
        let offset = |end: usize| byte_offset(&quoted.texts[end / 2], ends[end]);
        let spans = [Span::new(offset(0), offset(1)), Span::new(offset(2), offset(3))];
        Some(Example { pair, spans }).filter(|example| example.fits(quoted))
    };
    let entry = |ListedEntry(source, target, score, count, examples, details)| {
        let examples = examples.into_iter().filter_map(example).collect();
        Entry { source, target, score, count, examples, details, ..Entry::default() }
    };
    Ok(Lexicon {
        entries: entries.into_iter().map(entry).collect(),
        sentences,
        languages,
        files,
        mining,
        ..Lexicon::default()
    })
}
