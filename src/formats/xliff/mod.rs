//! XLIFF 1.2 and 2. Suggestions, and units that are marked as not to be translated or not yet translated, are left out.

mod codes;

use std::collections::VecDeque;

use codes::{Codes, is_deletion};
use foldhash::HashMap;

use super::segment::Original;
use super::skipped::Skip;
use super::units::{Unit, UnitReader};
use super::xml::{self, Content, Element, text_in};
use crate::error::Result;

pub struct Reader {
    xml: xml::Reader,
    languages: [String; 2],
    /// The depth of each open element that says whether its content is to be translated, and what it says.
    translates: Vec<(usize, bool)>,
    /// Of version 2's current `<unit>`: its id, and the codes that its inline elements refer to.
    unit_id: String,
    native_codes: HashMap<String, String>,
    ready: VecDeque<Unit>,
}

fn languages(element: &Element, names: [&str; 2]) -> [String; 2] {
    names.map(|name| element.attribute(name).unwrap_or_default().into())
}

fn joined_ids(unit: &str, segment: &str) -> String {
    if unit.is_empty() || segment.is_empty() { format!("{unit}{segment}") } else { format!("{unit}/{segment}") }
}

/// A source or target of version 1.2, as its marks divide it.
#[derive(Default)]
struct Segments<'a> {
    marked: Vec<(&'a str, &'a [Content])>,
    has_other_words: bool,
}

impl<'a> Segments<'a> {
    fn and(mut self, content: &'a [Content]) -> Self {
        for item in content {
            match item {
                Content::Text(text) => self.has_other_words |= text.contains(char::is_alphabetic),
                Content::Element(mark, _) if is_deletion(mark) => {}
                Content::Element(mark, inner) if mark.attribute("mtype") == Some("seg") => {
                    self.marked.push((mark.attribute("mid").unwrap_or_default(), inner));
                }
                Content::Element(element, inner) if ["g", "mrk"].contains(&&*element.name) => self = self.and(inner),
                Content::Element(..) => {}
            }
        }
        self
    }
}

/// A source and its target.
type Sides<'a> = [&'a [Content]; 2];

/// Each segment with its id. `None` unless the marks of the two sides match.
fn paired_segments(sides: Sides<'_>) -> Option<Vec<(&str, Sides<'_>)>> {
    let [sources, targets] = sides.map(|content| Segments::default().and(content));
    let mut by_id = HashMap::from_iter(targets.marked.iter().copied());
    let is_divided = !sources.marked.is_empty()
        && !sources.has_other_words
        && !targets.has_other_words
        && by_id.len() == targets.marked.len();
    let pairs = sources.marked.iter().map(|&(id, source)| (id, [source, by_id.remove(id).unwrap_or_default()]));
    Some(Vec::from_iter(pairs)).filter(|_| is_divided && by_id.is_empty())
}

impl Reader {
    pub fn new(xml: xml::Reader, root: &Element) -> Self {
        Self {
            xml,
            languages: languages(root, ["srcLang", "trgLang"]),
            translates: Vec::new(),
            unit_id: String::new(),
            native_codes: HashMap::default(),
            ready: VecDeque::new(),
        }
    }

    /// Reads a `<trans-unit>` or a `<segment>`.
    fn read_unit(&mut self, unit: &Element) -> Result<()> {
        let (mut sides, mut segmented) = (<[Vec<Content>; 2]>::default(), Vec::new());
        let mut languages = self.languages.clone();
        while let Some(child) = self.xml.next_child(unit)? {
            match (&*child.name, child.attribute("state")) {
                ("target", Some("new" | "needs-translation")) => {}
                ("seg-source", _) => segmented = self.xml.content_of(&child)?,
                (name @ ("source" | "target"), _) => {
                    let side = usize::from(name == "target");
                    sides[side] = self.xml.content_of(&child)?;
                    if languages[side].is_empty() {
                        languages[side] = child.attribute("lang").unwrap_or_default().into();
                    }
                }
                _ => {}
            }
        }
        if self.xml.take_damage() {
            return Ok(());
        }
        let unit_id = joined_ids(&self.unit_id, unit.attribute("id").unwrap_or_default());
        let whole = [if segmented.is_empty() { &sides[0][..] } else { &segmented }, &sides[1]];
        let segments = paired_segments(whole).unwrap_or_else(|| vec![("", whole)]);
        for &(segment_id, contents) in &segments {
            let mut codes = Codes::new(&self.native_codes);
            let variant =
                |side: usize| Original { language: languages[side].clone(), parts: codes.parts(contents[side]) };
            let id = joined_ids(&unit_id, if segments.len() > 1 { segment_id } else { "" });
            self.ready.push_back(Unit {
                line: unit.line,
                extent: unit.offset..self.xml.text().offset,
                id,
                variants: [0, 1].map(variant).into(),
            });
        }
        Ok(())
    }
}

impl UnitReader for Reader {
    fn next_unit(&mut self) -> Result<Option<Unit>> {
        while self.ready.is_empty()
            && let Some(element) = self.xml.next_element()?
        {
            self.translates.retain(|&(depth, _)| depth < element.depth);
            self.translates.extend(element.attribute("translate").map(|answer| (element.depth, answer != "no")));
            match &*element.name {
                "file" if element.attribute("source-language").is_some() => {
                    self.languages = languages(&element, ["source-language", "target-language"]);
                }
                "unit" => {
                    self.unit_id = element.attribute("id").unwrap_or_default().into();
                    self.native_codes.clear();
                }
                "originalData" => {
                    for item in self.xml.content_of(&element)? {
                        if let Content::Element(data, code) = item {
                            self.native_codes.insert(data.attribute("id").unwrap_or_default().into(), text_in(&code));
                        }
                    }
                }
                "trans-unit" | "segment" => match self.translates.last() {
                    Some((_, false)) => self.xml.text().skip_at(element.line, Skip::NotToTranslate),
                    _ => self.read_unit(&element)?,
                },
                _ => {}
            }
        }
        Ok(self.ready.pop_front())
    }
}
