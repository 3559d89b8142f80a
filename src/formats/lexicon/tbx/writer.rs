//! Writing TBX. What TBX-Basic has no category for stands in notes. The report's `exports.js` writes the same.

use std::io::{self, Write};

use foldhash::HashSet;

use crate::choice::Choice;
use crate::formats::xml::{escaped, language_tags};
use crate::lexicon::{Details, Entry, Fact, Form, Lexicon, TermKind};

pub const STATUS: &str = "administrativeStatus";
/// Of a term that nobody has reviewed.
pub const USUAL_STATUS: &str = "admittedTerm-admn-sts";
pub const SEGMENT: &str = "segment ";
pub const KIND: &str = "kind: ";
pub const ELEMENTS: [&str; 4] = ["termNote", "descrip", "admin", "note"];

fn note(text: &str) -> String {
    format!("<note>{}</note>", escaped(text))
}

fn status(value: &str) -> String {
    format!(r#"<termNote type="{STATUS}">{value}</termNote>"#)
}

fn markup(fact: &Fact) -> String {
    match &*fact.element {
        name if ELEMENTS[..3].contains(&name) => {
            format!(r#"<{name} type="{}">{}</{name}>"#, escaped(&fact.category), escaped(&fact.value))
        }
        _ => note(&fact.value),
    }
}

fn facts(entry: &Entry, side: Option<usize>) -> impl Iterator<Item = &Fact> {
    entry.details.iter().flat_map(|details| &details.facts).filter(move |fact| fact.side == side)
}

fn list_note(entry: &Entry, list: usize) -> Option<String> {
    let forms = Some(entry.details.as_ref()?.lists()[list]).filter(|forms| !forms.is_empty())?;
    Some(note(&format!("{}: {}", Details::LISTS[list], Form::list(forms))))
}

/// The schema wants the term's own notes first.
fn term(lexicon: &Lexicon, entry: &Entry, side: usize) -> String {
    let mut tig = format!("<tig><term>{}</term>", escaped(entry.word(side)));
    let (own, others): (Vec<_>, Vec<_>) = facts(entry, Some(side)).partition(|fact| fact.element == "termNote");
    tig.extend(own.iter().all(|fact| fact.category != STATUS).then(|| status(USUAL_STATUS)));
    tig.extend(own.into_iter().chain(others).map(markup));
    for quoted in entry
        .examples
        .iter()
        .map(|example| &lexicon.sentences[example.pair])
        .filter(|quoted| !quoted.texts[side].is_empty())
    {
        tig += &format!(r#"<descripGrp><descrip type="context">{}</descrip>"#, escaped(&quoted.texts[side]));
        if !quoted.ids[side].is_empty() {
            tig += &format!(r#"<admin type="source">{SEGMENT}{}</admin>"#, escaped(&quoted.ids[side]));
        }
        tig += "</descripGrp>";
    }
    tig.extend(list_note(entry, side));
    tig + "</tig>"
}

fn concept_of(entry: &Entry) -> &str {
    entry.details.as_ref().map_or("", |details| &details.concept)
}

fn write_concept(
    out: &mut impl Write,
    lexicon: &Lexicon,
    entries: &[Entry],
    id: &str,
    tags: &[String; 2],
) -> io::Result<()> {
    let first = &entries[0];
    write!(out, "<termEntry id=\"{id}\">\n  {}", note(&format!("score {:.4}, {} links", first.score, first.count)))?;
    let kind = first.details.as_ref().map(|details| details.kind).filter(|&kind| kind != TermKind::Term);
    let notes = kind.map(|kind| note(&format!("{KIND}{}", kind.value().name()))).into_iter().chain(list_note(first, 2));
    writeln!(out, "{}", String::from_iter(notes.chain(facts(first, None).map(markup))))?;
    for (side, tag) in tags.iter().enumerate() {
        let mut seen = HashSet::default();
        let terms =
            entries.iter().filter(|entry| seen.insert(entry.word(side))).map(|entry| term(lexicon, entry, side));
        let deprecated = first.details.iter().flat_map(|details| &details.deprecated[side]);
        let deprecated = deprecated
            .map(|text| format!("<tig><term>{}</term>{}</tig>", escaped(text), status("deprecatedTerm-admn-sts")));
        writeln!(out, r#"  <langSet xml:lang="{tag}">{}</langSet>"#, String::from_iter(terms.chain(deprecated)))?;
    }
    writeln!(out, "</termEntry>")
}

pub fn write(out: &mut impl Write, lexicon: &Lexicon, languages: &[Option<String>; 2]) -> io::Result<()> {
    let tags = language_tags(languages);
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX-Basic\" xml:lang=\"{}\">", tags[0])?;
    writeln!(out, "<martifHeader>\n  <fileDesc><sourceDesc><p>Induced by libbli</p></sourceDesc></fileDesc>")?;
    writeln!(
        out,
        "  <encodingDesc><p type=\"XCSURI\">TBXBasicXCSV02.xcs</p></encodingDesc>\n</martifHeader>\n<text><body>"
    )?;
    let mut taken = HashSet::default();
    let concepts = lexicon.entries.chunk_by(|a, b| !concept_of(a).is_empty() && concept_of(a) == concept_of(b));
    for (number, entries) in (1..).zip(concepts) {
        // A concept keeps its own id where that is a valid one.
        let own = concept_of(&entries[0]).split(' ').next().unwrap_or_default();
        let is_valid = own.starts_with(|first: char| first.is_ascii_alphabetic())
            && own.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
        let mut id = if is_valid && !taken.contains(own) { own.to_string() } else { format!("c{number}") };
        while !taken.insert(id.clone()) {
            id.push('_');
        }
        write_concept(out, lexicon, entries, &id, &tags)?;
    }
    writeln!(out, "</body></text>\n</martif>")
}
