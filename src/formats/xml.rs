//! What TMX, XLIFF and TBX share: elements with their lines and limits, and escaping.

use std::borrow::Cow;
use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::references::Entities;
use super::source::Text;
use crate::error::{Error, Result};
use crate::text::MAX_TEXT_BYTES;
use crate::text::language::valid_tag;

const MOST_DEPTH: usize = 256;
const CDATA: [&[u8]; 2] = [b"<![CDATA[", b"]]>"];

#[derive(Clone)]
pub struct Element {
    /// Without its prefix, as are the attributes' names.
    pub name: String,
    attributes: Vec<(String, String)>,
    pub line: usize,
    /// Of its first byte in the decoded text.
    pub offset: usize,
    pub depth: usize,
}

impl Element {
    fn of(start: &BytesStart, [line, offset]: [usize; 2], depth: usize) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            if attribute.key.as_namespace_binding().is_none() {
                let value = Entities::default().decoded(&attribute.value).into();
                attributes.push((attribute.key.local_name().as_ref().into(), value));
            }
        }
        Ok(Self { name: start.local_name().as_ref().into(), attributes, line, offset, depth })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim())
    }

    /// Its start tag, up to the closing bracket.
    pub fn open_tag(&self) -> String {
        let attributes = self.attributes.iter().map(|(key, value)| format!(" {key}=\"{}\"", escaped(value)));
        format!("<{}{}", self.name, String::from_iter(attributes))
    }
}

/// What a segment consists of.
pub enum Content {
    Text(String),
    Element(Element, Vec<Content>),
}

/// The text in it, at any depth.
pub fn text_in(content: &[Content]) -> String {
    String::from_iter(content.iter().map(|item| match item {
        Content::Text(text) => text.clone(),
        Content::Element(_, inner) => text_in(inner),
    }))
}

enum Node {
    Start(Element),
    Text(String),
    Other,
}

/// quick-xml reads the tags. The text between them is read here, so that what is not wanted is never held, and a bad
/// byte costs only its unit.
pub struct Reader {
    inner: quick_xml::Reader<Text>,
    buffer: Vec<u8>,
    entities: Entities,
    depth: usize,
    /// The last element was empty, and its end is yet to be told.
    owes_end: bool,
    /// How many more bytes the segment that is being read may have. `None` between segments.
    room: Option<usize>,
    is_damaged: bool,
}

impl Reader {
    pub fn at_root(text: Text) -> Result<(Self, Element)> {
        let inner = quick_xml::Reader::from_reader(text);
        let mut reader = Self {
            inner,
            buffer: Vec::new(),
            entities: Entities::default(),
            depth: 0,
            owes_end: false,
            room: None,
            is_damaged: false,
        };
        let root = reader.next_element()?.ok_or_else(|| reader.fault(Error::input("no XML element")))?;
        Ok((reader, root))
    }

    pub fn text(&self) -> &Text {
        self.inner.get_ref()
    }

    fn fault(&self, error: Error) -> Error {
        self.text().at_line(self.text().line(), error)
    }

    /// Whether a fault has been passed over since the last time that this was asked.
    pub fn take_damage(&mut self) -> bool {
        std::mem::take(&mut self.is_damaged)
    }

    fn forgive(&mut self, line: usize, error: Error) -> Result<()> {
        if !std::mem::replace(&mut self.is_damaged, true) {
            self.text().forgive_at::<()>(line, error)?;
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let Some(room) = self.room else { return Ok(()) };
        self.room = room.checked_sub(bytes);
        if self.room.is_none() {
            let error = Error::limit(format!("a segment is longer than {} MiB", MAX_TEXT_BYTES >> 20));
            self.forgive(self.text().line(), error)?;
        }
        Ok(())
    }

    /// Reads up to `end`, and holds the bytes if they belong to a segment.
    fn read_until(&mut self, end: &[u8]) -> Result<String> {
        let (mut bytes, line) = (Vec::new(), self.text().line());
        loop {
            let text = self.inner.get_mut();
            text.mark();
            let next = text.peek_bytes(end.len())?;
            if next == end || next.is_empty() {
                break;
            }
            let buffered = text.buffered()?;
            let length = memchr::memchr(end[0], &buffered[1..]).map_or(buffered.len(), |place| place + 1);
            bytes.extend_from_slice(if self.room.is_some() { &buffered[..length] } else { &[] });
            text.consume(length);
            self.spend(length)?;
        }
        match self.text().validated(bytes) {
            Ok(text) if text.contains('\r') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
            Ok(text) => Ok(text),
            Err(error) => self.forgive(line, error).map(|()| String::new()),
        }
    }

    /// The text up to the next tag.
    fn characters(&mut self) -> Result<String> {
        let mut characters = String::new();
        loop {
            let written = self.read_until(b"<")?;
            let decoded = self.entities.decoded(&written);
            self.spend(decoded.len().saturating_sub(written.len()))?;
            characters += &decoded;
            let text = self.inner.get_mut();
            if text.skip(CDATA[0])? {
                characters += &self.read_until(CDATA[1])?;
                self.inner.get_mut().skip(CDATA[1])?;
            } else if matches!(text.peek_bytes(2)?, [b'<', b' ' | b'<' | b'=' | b'0'..=b'9']) {
                // No tag starts so.
                text.consume(1);
                characters.extend(self.room.map(|_| '<'));
                self.spend(1)?;
            } else {
                return Ok(characters);
            }
        }
    }

    /// `None` at the end of the file.
    fn node(&mut self) -> Result<Option<Node>> {
        if std::mem::take(&mut self.owes_end) {
            self.depth -= 1;
            return Ok(Some(Node::Other));
        }
        let characters = self.characters()?;
        if !characters.is_empty() {
            return Ok(Some(Node::Text(characters)));
        }
        self.buffer.clear();
        let place = [self.inner.get_mut().mark(), self.text().offset];
        let node = self.inner.read_event_into(&mut self.buffer).and_then(|event| {
            self.owes_end = matches!(event, Event::Empty(_));
            Ok(match event {
                Event::Start(start) | Event::Empty(start) => {
                    self.depth += 1;
                    Some(Node::Start(Element::of(&start, place, self.depth)?))
                }
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    Some(Node::Other)
                }
                Event::DocType(declarations) => {
                    self.entities = Entities::declared_in(&declarations.into_inner());
                    Some(Node::Other)
                }
                Event::Eof => None,
                _ => Some(Node::Other),
            })
        });
        match node {
            Err(cause) => Err(self.explained(cause)),
            Ok(None) if self.depth > 0 => Err(self.fault(Error::input("the file ends inside an element"))),
            _ if self.depth > MOST_DEPTH => {
                Err(self.fault(Error::limit(format!("elements nest more than {MOST_DEPTH} deep"))))
            }
            Ok(node) => self.spend(self.buffer.len()).map(|()| node),
        }
    }

    fn explained(&self, error: quick_xml::Error) -> Error {
        let cause = match error {
            quick_xml::Error::Io(cause) => return self.text().failure(&cause),
            quick_xml::Error::Encoding(_) => {
                "invalid UTF-8; if the file has another encoding, name it with `encoding`".into()
            }
            other => {
                std::error::Error::source(&other).map_or_else(|| other.to_string(), |cause| format!("{other}: {cause}"))
            }
        };
        self.fault(Error::input(format!("{cause:.200}")))
    }

    pub fn next_element(&mut self) -> Result<Option<Element>> {
        loop {
            match self.node()? {
                Some(Node::Start(element)) => return Ok(Some(element)),
                None => return Ok(None),
                _ => {}
            }
        }
    }

    fn node_within(&mut self, parent: &Element) -> Result<Option<Node>> {
        if self.depth < parent.depth { Ok(None) } else { self.node() }
    }

    /// Passes over whatever is left of the child before.
    pub fn next_child(&mut self, parent: &Element) -> Result<Option<Element>> {
        while let Some(node) = self.node_within(parent)? {
            if let Node::Start(child) = node
                && child.depth == parent.depth + 1
            {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// All that is in an element that has just started.
    pub fn content_of(&mut self, segment: &Element) -> Result<Vec<Content>> {
        self.room = Some(MAX_TEXT_BYTES);
        let content = self.content_within(segment);
        self.room = None;
        content
    }

    fn content_within(&mut self, parent: &Element) -> Result<Vec<Content>> {
        let mut content = Vec::new();
        while let Some(node) = self.node_within(parent)? {
            match node {
                Node::Text(text) => content.push(Content::Text(text)),
                Node::Start(element) if self.room.is_some() => {
                    let inner = self.content_within(&element)?;
                    content.push(Content::Element(element, inner));
                }
                _ => {}
            }
        }
        Ok(content)
    }
}

/// XML has no way to write most control characters, so they become spaces.
pub fn escaped(text: &str) -> Cow<'_, str> {
    let is_unwritable =
        |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    // A quick look settles most texts. The two that are not control characters start with 0xEF.
    if !text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == 0xef)) {
        return quick_xml::escape::escape(text);
    }
    quick_xml::escape::escape(text.replace(is_unwritable, " ")).replace('\r', "&#13;").into()
}

/// Both formats need a language for each side. These stand for undetermined ones.
pub fn language_tags(languages: &[Option<String>; 2]) -> [String; 2] {
    let undetermined = ["und-x-source", "und-x-target"];
    [0, 1].map(|side| languages[side].as_deref().and_then(valid_tag).unwrap_or_else(|| undetermined[side].into()))
}
