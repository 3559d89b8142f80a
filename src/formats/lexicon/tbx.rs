//! TBX. We write TBX-Basic in the 2008 form that terminology tools import, and also read the form of 2019.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::formats::skipped::Skip;
use crate::formats::source::Text;
use crate::formats::units::{places, too_many_languages};
use crate::formats::xml::{self, Content, escaped, language_tags, text_in};
use crate::lexicon::{Entry, Lexicon, Quoted};
use crate::text::Span;
use crate::text::language::is_same_tag;

/// Each source term of a concept is paired with each target term.
const MOST_PAIRS_IN_A_CONCEPT: usize = 10_000;

pub fn write(out: &mut impl Write, lexicon: &Lexicon, languages: &[Option<String>; 2]) -> io::Result<()> {
    let tags = language_tags(languages);
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX-Basic\" xml:lang=\"{}\">", tags[0])?;
    writeln!(out, "<martifHeader>\n  <fileDesc><sourceDesc><p>Induced by libbli</p></sourceDesc></fileDesc>")?;
    writeln!(
        out,
        "  <encodingDesc><p type=\"XCSURI\">TBXBasicXCSV02.xcs</p></encodingDesc>\n</martifHeader>\n<text><body>"
    )?;
    for (number, entry) in (1..).zip(&lexicon.entries) {
        writeln!(out, "<termEntry id=\"c{number}\">\n  <note>score {:.4}, {} links</note>", entry.score, entry.count)?;
        for (side, term) in [&entry.source, &entry.target].into_iter().enumerate() {
            write!(out, r#"  <langSet xml:lang="{}"><tig><term>{}</term>"#, tags[side], escaped(term))?;
            if let Some(example) = entry.examples.first() {
                write!(
                    out,
                    r#"<descrip type="context">{}</descrip>"#,
                    escaped(&lexicon.sentences[example.pair].texts[side])
                )?;
            }
            writeln!(out, "</tig></langSet>")?;
        }
        writeln!(out, "</termEntry>")?;
    }
    writeln!(out, "</body></text>\n</martif>")
}

#[derive(Default)]
struct Term {
    text: String,
    context: Option<String>,
    is_deprecated: bool,
}

#[derive(Default)]
struct Concept {
    /// Each with its terms.
    languages: Vec<(String, Vec<Term>)>,
    /// The score and the count, where the note is ours.
    figures: Option<(f32, u64)>,
}

fn figures_in(note: &str) -> Option<(f32, u64)> {
    let (score, count) = note.strip_prefix("score ")?.strip_suffix(" links")?.split_once(", ")?;
    Some((score.parse().ok()?, count.parse().ok()?))
}

impl Concept {
    /// Both forms, and their groups within groups, say things in the same order: a language, a term, facts about it.
    fn add(&mut self, content: &[Content]) {
        for item in content {
            let Content::Element(element, inner) = item else { continue };
            let text = || text_in(inner).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            let terms = self.languages.last_mut().map(|(_, terms)| terms);
            match (element.attribute("type").unwrap_or(&element.name), &*element.name, terms) {
                (_, "langSet" | "langSec", _) => {
                    self.languages.push((element.attribute("lang").unwrap_or_default().into(), Vec::new()));
                    self.add(inner);
                }
                (_, "term", Some(terms)) => terms.push(Term { text: text(), ..Term::default() }),
                (_, "note", _) => self.figures = self.figures.or_else(|| figures_in(&text())),
                ("context", _, Some(terms)) => {
                    terms.last_mut().map(|term| term.context.get_or_insert_with(|| text_in(inner)));
                }
                ("administrativeStatus" | "normativeAuthorization", _, Some(terms)) => {
                    let is_deprecated = ["deprecated", "superseded"].iter().any(|status| text().starts_with(status));
                    terms.last_mut().into_iter().for_each(|term| term.is_deprecated = is_deprecated);
                }
                _ => self.add(inner),
            }
        }
    }

    fn terms(&self, language: usize) -> Vec<&Term> {
        self.languages[language].1.iter().filter(|term| !term.is_deprecated && !term.text.is_empty()).collect()
    }
}

/// Where a term first stands in its context as a whole word, in any case. It is empty if the term does not.
fn span_in(context: &str, term: &str) -> Span {
    let lower_term = term.to_lowercase();
    let is_there = |&start: &usize| {
        let found = context.get(start..start + term.len());
        found.is_some_and(|found| found.to_lowercase() == lower_term)
    };
    let starts = || context.char_indices().map(|(start, _)| start).filter(is_there);
    let is_whole = |&start: &usize| {
        !context[..start].ends_with(char::is_alphanumeric)
            && !context[start + term.len()..].starts_with(char::is_alphanumeric)
    };
    starts()
        .find(is_whole)
        .or_else(|| starts().next())
        .map_or(Span::new(0, 0), |start| Span::new(start, start + term.len()))
}

fn add_entry(lexicon: &mut Lexicon, terms: [&Term; 2], figures: Option<(f32, u64)>) {
    let (score, count) = figures.unwrap_or((1.0, 0));
    let mut entry =
        Entry { source: terms[0].text.clone(), target: terms[1].text.clone(), score, count, ..Entry::default() };
    if terms.iter().any(|term| term.context.is_some()) {
        let texts = terms.map(|term| term.context.clone().unwrap_or_default());
        let spans = [0, 1].map(|side| span_in(&texts[side], &terms[side].text));
        entry.examples.extend(lexicon.quote(Quoted { texts, ..Quoted::default() }, spans));
    }
    lexicon.entries.push(entry);
}

/// The file's own language is the source, unless others are asked for. Deprecated terms are left out.
pub fn read(text: Text) -> Result<Lexicon> {
    let file = text.file.clone();
    let (mut reader, root) = xml::Reader::at_root(text)?;
    if !["martif", "tbx"].contains(&&*root.name) {
        return Err(Error::input(format!("<{}> is not TBX, nor any other lexicon", root.name)).at(file.name()));
    }
    let (mut lexicon, mut wanted) = (Lexicon::default(), file.reading.languages.clone());
    let own_language = root.attribute("lang").unwrap_or_default();
    while let Some(element) = reader.next_element()? {
        if !["termEntry", "conceptEntry"].contains(&&*element.name) {
            continue;
        }
        let mut concept = Concept::default();
        concept.add(&reader.content_of(&element)?);
        if reader.take_damage() {
            continue;
        }
        concept.languages.sort_by_key(|(language, _)| !is_same_tag(language, own_language));
        let present = Vec::from_iter(concept.languages.iter().map(|(language, _)| language.as_str()));
        if present.len() > 2 && file.reading.languages.contains(&None) {
            return Err(reader.text().at_line(element.line, too_many_languages(present)));
        }
        let [Some(source), Some(target)] = places(&present, &wanted) else {
            file.skip_at(element.line, Skip::OtherLanguages);
            continue;
        };
        for (wanted, place) in wanted.iter_mut().zip([source, target]) {
            wanted.get_or_insert_with(|| present[place].into());
        }
        let [sources, targets] = [source, target].map(|place| concept.terms(place));
        if sources.len() * targets.len() > MOST_PAIRS_IN_A_CONCEPT {
            let error = Error::limit(format!("a concept has more than {MOST_PAIRS_IN_A_CONCEPT} pairs of terms"));
            return Err(reader.text().at_line(element.line, error));
        } else if sources.is_empty() || targets.is_empty() {
            file.skip_at(element.line, Skip::Untranslated);
        }
        for source in &sources {
            targets.iter().for_each(|target| add_entry(&mut lexicon, [source, target], concept.figures));
        }
    }
    lexicon.languages = wanted.map(|tag| tag.filter(|tag| !tag.is_empty() && !tag.starts_with("und")));
    Ok(lexicon)
}
