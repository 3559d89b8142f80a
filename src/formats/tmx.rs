//! TMX translation memories: versions 1.1 to 1.4 in, and 1.4 out.

use std::io::{self, Write};

use super::scored_pair::{Exported, ScoredPair};
use super::segment::{Code, Original, Part, Role};
use super::units::{Unit, UnitReader};
use super::xml::{self, Content, Element, escaped, language_tags, text_in};
use crate::error::Result;
use crate::text::language::{is_same_language, is_same_tag, valid_tag};

pub(super) struct Reader {
    xml: xml::Reader,
    /// The header's, unless it lets any language be the source.
    source_language: Option<String>,
}

impl Reader {
    pub fn new(xml: xml::Reader) -> Self {
        Self { xml, source_language: None }
    }

    fn unit(&mut self, unit: &Element) -> Result<Unit> {
        let mut variants = Vec::new();
        while let Some(variant) = self.xml.next_child(unit)? {
            while let Some(child) = self.xml.next_child(&variant)? {
                if child.name == "seg" {
                    let mut parts = Vec::new();
                    add_parts(&self.xml.content_of(&child)?, &mut parts);
                    variants.push(Original { language: variant.attribute("lang").unwrap_or_default().into(), parts });
                }
            }
        }
        let source = self.source_language.as_deref().or(unit.attribute("srclang")).unwrap_or_default();
        let exact = variants.iter().position(|variant| is_same_tag(source, &variant.language));
        if let Some(place) =
            exact.or_else(|| variants.iter().position(|variant| is_same_language(source, &variant.language)))
        {
            variants[..=place].rotate_right(1);
        }
        Ok(Unit {
            line: unit.line,
            extent: unit.offset..self.xml.text().offset,
            id: unit.attribute("tuid").unwrap_or_default().into(),
            variants,
        })
    }
}

impl UnitReader for Reader {
    fn next_unit(&mut self) -> Result<Option<Unit>> {
        while let Some(element) = self.xml.next_element()? {
            if element.name == "header" {
                self.source_language = element.attribute("srclang").filter(|tag| *tag != "*all*").map(String::from);
            } else if element.name == "tu" {
                let unit = self.unit(&element)?;
                if !self.xml.take_damage() {
                    return Ok(Some(unit));
                }
            }
        }
        Ok(None)
    }
}

fn markup_of(item: &Content) -> String {
    match item {
        Content::Text(text) => escaped(text).into(),
        Content::Element(element, inner) => {
            format!("{}>{}</{}>", element.open_tag(), String::from_iter(inner.iter().map(markup_of)), element.name)
        }
    }
}

fn add_parts(content: &[Content], parts: &mut Vec<Part>) {
    for item in content {
        let (element, inner) = match item {
            Content::Text(text) => {
                parts.push(Part::Text(text.clone()));
                continue;
            }
            Content::Element(element, inner) => (element, inner),
        };
        let native = || format!("{}<{}>", text_in(inner), element.attribute("type").unwrap_or_default());
        let role = match (&*element.name, element.attribute("pos")) {
            ("bpt" | "bx", _) | ("it", Some("begin")) => Role::Opening.or_border(&native()),
            ("ept" | "ex", _) | ("it", Some("end")) => Role::Closing.or_border(&native()),
            ("ph" | "it" | "ut" | "x", _) => Role::Alone,
            // `<hi>`, and what other formats have left behind, enclose text.
            _ => {
                let tag = |role, markup| Part::Code(Code { role, markup, own_markup: None, native: String::new() });
                let start = element.open_tag() + ">";
                parts.push(tag(Role::Opening.or_border(&start), start.clone()));
                add_parts(inner, parts);
                parts.push(tag(Role::Closing.or_border(&start), format!("</{}>", element.name)));
                continue;
            }
        };
        parts.push(Part::Code(Code { role, markup: markup_of(item), own_markup: None, native: text_in(inner) }));
    }
}

pub(super) fn write<'a>(
    out: &mut impl Write,
    pairs: impl Iterator<Item = ScoredPair<'a>>,
    languages: &[Option<String>; 2],
) -> io::Result<()> {
    let (tags, version) = (language_tags(languages), env!("CARGO_PKG_VERSION"));
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">")?;
    write!(out, r#"<header creationtool="libbli" creationtoolversion="{version}" segtype="sentence" o-tmf="libbli""#)?;
    writeln!(out, " adminlang=\"en\" srclang=\"{}\" datatype=\"plaintext\"/>\n<body>", tags[0])?;
    for pair in pairs {
        match pair.original {
            Some(original) => write_unit(out, pair.score, &original, &tags)?,
            None => {
                let [source, target] = pair.texts.map(escaped);
                write_unit(
                    out,
                    pair.score,
                    &Exported { id: "", languages: [""; 2], markup: [&source, &target] },
                    &tags,
                )?
            }
        }
    }
    writeln!(out, "</body>\n</tmx>")
}

fn write_unit(out: &mut impl Write, score: f32, unit: &Exported, usual_tags: &[String; 2]) -> io::Result<()> {
    // It only keeps a line's place, and a memory has no places.
    if unit.markup.iter().all(|markup| markup.is_empty()) {
        return Ok(());
    }
    let tags = [0, 1].map(|side| valid_tag(unit.languages[side]).unwrap_or_else(|| usual_tags[side].clone()));
    write!(out, "<tu")?;
    if !unit.id.is_empty() {
        write!(out, " tuid=\"{}\"", escaped(unit.id))?;
    }
    if tags[0] != usual_tags[0] {
        write!(out, " srclang=\"{}\"", tags[0])?;
    }
    writeln!(out, ">\n  <prop type=\"x-score\">{score:.6}</prop>")?;
    for (tag, markup) in tags.iter().zip(unit.markup) {
        writeln!(out, r#"  <tuv xml:lang="{tag}"><seg>{markup}</seg></tuv>"#)?;
    }
    writeln!(out, "</tu>")
}
