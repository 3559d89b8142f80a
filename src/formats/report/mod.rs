//! One self-contained page on which to review a lexicon.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::lexicon::rounded;
use crate::lexicon::{Entry, Example, Lexicon};

pub fn write(out: &mut impl Write, lexicon: &Lexicon, languages: &[Option<String>; 2]) -> io::Result<()> {
    // JavaScript counts UTF-16 units.
    let example = |example: &Example| {
        let sides = lexicon.sentences[example.pair].iter().zip(example.spans);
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
            Vec::from_iter(entry.examples.iter().map(example))
        ])
    };
    let mining = lexicon.mining.as_ref().map(|scores| {
        json!({"low": scores.low, "high": scores.high, "counts": scores.counts, "cut": scores.cut, "kept": scores.kept})
    });
    let page = include_str!("page.html")
        .replace("{{STYLE}}", include_str!("page.css"))
        .replace("{{SCRIPT}}", include_str!("page.js"));
    let (head, tail) = page.split_once("{{DATA}}").expect("the page has a place for its data");
    write!(out, r#"{head}{{"languages":{},"mining":{},"entries":"#, inert(json!(languages)), inert(json!(mining)))?;
    write_list(out, lexicon.entries.iter().map(entry))?;
    write!(out, r#","pairs":"#)?;
    write_list(out, lexicon.sentences.iter().map(|pair| json!(pair)))?;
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
