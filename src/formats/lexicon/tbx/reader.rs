//! Reading TBX of 2008 and 2019, with its data categories as attributes or as elements.

use super::writer::{ELEMENTS, KIND, SEGMENT, STATUS, USUAL_STATUS};
use crate::error::{Error, Result};
use crate::formats::skipped::Skip;
use crate::formats::source::{Text, TextFile};
use crate::formats::units::{places, too_many_languages};
use crate::formats::xml::{self, Content, text_in};
use crate::lexicon::{Details, Entry, Fact, Form, Lexicon, Quoted, TermKind};
use crate::text::Span;
use crate::text::language::is_same_tag;

/// Each source term of a concept is paired with each target term.
const MOST_PAIRS_IN_A_CONCEPT: usize = 10_000;

/// The categories that may be written as elements of their own, by the element that otherwise holds them.
const CATEGORIES: [(&str, &str); 3] = [
    (
        "termNote",
        "administrativeStatus partOfSpeech grammaticalGender termType geographicalUsage termLocation usageStatus",
    ),
    ("descrip", "context definition subjectField"),
    ("admin", "source customerSubset projectSubset"),
];

#[derive(Default)]
struct Term {
    text: String,
    /// Each with its segment's id.
    contexts: Vec<(String, String)>,
    is_deprecated: bool,
    variants: Vec<Form>,
    facts: Vec<Fact>,
}

#[derive(Default)]
struct Concept {
    /// Each with its terms.
    languages: Vec<(String, Vec<Term>)>,
    /// The score and the count, where the note is ours.
    figures: Option<(f32, u64)>,
    own: Details,
}

fn figures_in(note: &str) -> Option<(f32, u64)> {
    let (score, count) = note.strip_prefix("score ")?.strip_suffix(" links")?.split_once(", ")?;
    Some((score.parse().ok()?, count.parse().ok()?))
}

fn list_in(note: &str, list: usize) -> Option<Vec<Form>> {
    note.strip_prefix(Details::LISTS[list])?.strip_prefix(": ").map(Form::parse_list)
}

impl Term {
    fn add(&mut self, fact: Fact) {
        let open_context = self.contexts.last_mut().filter(|(_, id)| id.is_empty());
        match (&*fact.category, open_context.zip(fact.value.strip_prefix(SEGMENT))) {
            ("context", _) => self.contexts.push((fact.value, String::new())),
            ("source", Some(((_, id), segment))) => *id = segment.into(),
            (STATUS | "normativeAuthorization" | "usageStatus", _)
                if ["deprecated", "superseded"].iter().any(|status| fact.value.starts_with(status)) =>
            {
                self.is_deprecated = true
            }
            (STATUS, _) if fact.value == USUAL_STATUS => {}
            _ => match list_in(&fact.value, 0).or_else(|| list_in(&fact.value, 1)) {
                Some(variants) => self.variants = variants,
                None => self.facts.push(fact),
            },
        }
    }
}

impl Concept {
    fn add_fact(&mut self, fact: Fact) {
        if let Some(figures) = figures_in(&fact.value) {
            self.figures = self.figures.or(Some(figures));
        } else if let Some(term) = self.languages.last_mut().and_then(|(_, terms)| terms.last_mut()) {
            term.add(fact);
        } else if let Some(kind) = fact.value.strip_prefix(KIND).and_then(TermKind::named) {
            self.own.kind = kind;
        } else if let Some(rivals) = list_in(&fact.value, 2) {
            self.own.rivals = rivals;
        } else if fact.element != "termNote" {
            self.own.facts.push(fact);
        }
    }

    /// Both forms, and their groups within groups, say things in the same order: a language, a term, facts about it.
    fn add(&mut self, content: &[Content]) {
        for item in content {
            let Content::Element(element, inner) = item else { continue };
            let (name, text) =
                (&*element.name, || text_in(inner).split_ascii_whitespace().collect::<Vec<_>>().join(" "));
            let holder =
                CATEGORIES.iter().find(|(_, categories)| categories.split(' ').any(|category| category == name));
            if ["langSet", "langSec"].contains(&name) {
                self.languages.push((element.attribute("lang").unwrap_or_default().into(), Vec::new()));
                self.add(inner);
            } else if let ("term", Some((_, terms))) = (name, self.languages.last_mut()) {
                terms.push(Term { text: text(), ..Term::default() });
            } else if ELEMENTS.contains(&name) || holder.is_some() {
                let (holder, category) =
                    holder.map_or((name, element.attribute("type").unwrap_or_default()), |(holder, _)| (holder, name));
                let value = if category == "context" { text_in(inner) } else { text() };
                self.add_fact(Fact { side: None, element: holder.into(), category: category.into(), value });
            } else {
                self.add(inner);
            }
        }
    }

    fn terms(&self, language: usize) -> Vec<&Term> {
        self.languages[language].1.iter().filter(|term| !term.is_deprecated && !term.text.is_empty()).collect()
    }

    /// What all its entries have. The id is made unique among all files, after a space.
    fn details(&self, languages: [usize; 2], id: &str, file: &TextFile, place: usize) -> Details {
        let deprecated = |language: usize| {
            self.languages[language].1.iter().filter(|term| term.is_deprecated).map(|term| term.text.clone()).collect()
        };
        let has_synonyms = languages.iter().any(|&language| self.terms(language).len() > 1);
        let is_numbered_by_us =
            self.figures.is_some() && id.strip_prefix('c').is_some_and(|number| number.parse::<usize>().is_ok());
        let id = if is_numbered_by_us { "" } else { id };
        let concept =
            if has_synonyms || !id.is_empty() { format!("{id} {}:{place}", file.base_name()) } else { String::new() };
        Details { concept, deprecated: languages.map(deprecated), ..self.own.clone() }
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

fn add_entry(lexicon: &mut Lexicon, terms: [&Term; 2], figures: Option<(f32, u64)>, mut details: Details) {
    let (score, count) = figures.unwrap_or((1.0, 0));
    let mut entry =
        Entry { source: terms[0].text.clone(), target: terms[1].text.clone(), score, count, ..Entry::default() };
    for place in 0..terms[0].contexts.len().max(terms[1].contexts.len()) {
        let [(source, source_id), (target, target_id)] =
            terms.map(|term| term.contexts.get(place).cloned().unwrap_or_default());
        let spans = [span_in(&source, &terms[0].text), span_in(&target, &terms[1].text)];
        entry.examples.extend(lexicon.quote(Quoted { texts: [source, target], ids: [source_id, target_id] }, spans));
    }
    for (side, term) in terms.into_iter().enumerate() {
        details.variants[side] = term.variants.clone();
        details.facts.extend(term.facts.iter().map(|fact| Fact { side: Some(side), ..fact.clone() }));
    }
    entry.details = (details != Details::default()).then(|| details.into());
    lexicon.entries.push(entry);
}

/// The file's own language is the source, unless others are asked for. Deprecated terms make no entries.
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
        let shared = concept.details(
            [source, target],
            element.attribute("id").unwrap_or_default(),
            &file,
            lexicon.entries.len(),
        );
        for source in &sources {
            targets
                .iter()
                .for_each(|target| add_entry(&mut lexicon, [source, target], concept.figures, shared.clone()));
        }
    }
    lexicon.languages = wanted.map(|tag| tag.filter(|tag| !tag.is_empty() && !tag.starts_with("und")));
    Ok(lexicon)
}
