//! XLIFF's inline elements, as the codes of TMX.

use foldhash::{HashMap, HashSet};

use crate::formats::segment::{Code, Part, Role};
use crate::formats::xml::{Content, Element, escaped, text_in};

/// A reviewer's tracked one, in Trados and in memoQ.
pub fn is_deletion(element: &Element) -> bool {
    element.attribute("mtype") == Some("x-sdl-deleted") || element.attribute("tctype") == Some("del")
}

/// A code whose partner, if it has one, may be yet to come.
struct Found {
    role: Role,
    /// What its partner and its counterpart in the other language share with it.
    number: usize,
    native: String,
    /// The element itself, which TMX holds where the file has no native code.
    tag: String,
    /// The element with its native code.
    own: String,
    is_border: bool,
}

enum Item {
    Part(Part),
    Found(Found),
}

/// For the two sides of one segment.
pub struct Codes<'a> {
    native_codes: &'a HashMap<String, String>,
    numbers: HashMap<String, usize>,
    items: Vec<Item>,
}

impl<'a> Codes<'a> {
    pub fn new(native_codes: &'a HashMap<String, String>) -> Self {
        Self { native_codes, numbers: HashMap::default(), items: Vec::new() }
    }

    pub fn parts(&mut self, content: &[Content]) -> Vec<Part> {
        self.add(content);
        let items = std::mem::take(&mut self.items);
        let ends = HashSet::from_iter(items.iter().filter_map(|item| match item {
            Item::Found(found) => {
                Some((found.number, found.role == Role::Opening)).filter(|_| found.role != Role::Alone)
            }
            Item::Part(_) => None,
        }));
        Vec::from_iter(items.into_iter().map(|item| match item {
            Item::Part(part) => part,
            Item::Found(found) => {
                let has_partner = ends.contains(&(found.number, found.role != Role::Opening));
                found.into_part(has_partner)
            }
        }))
    }

    fn add(&mut self, content: &[Content]) {
        for item in content {
            match item {
                Content::Text(text) => self.items.push(Item::Part(Part::Text(text.clone()))),
                Content::Element(element, inner) => self.add_element(element, inner),
            }
        }
    }

    fn add_element(&mut self, element: &Element, inner: &[Content]) {
        let (empty_tag, native) = (element.open_tag() + "/>", text_in(inner));
        match (&*element.name, element.attribute("pos")) {
            ("bpt" | "bx" | "sc", _) | ("it", Some("open")) => self.push(Role::Opening, element, "", native, empty_tag),
            ("ept" | "ex" | "ec", _) | ("it", Some("close")) => {
                self.push(Role::Closing, element, "", native, empty_tag)
            }
            ("ph" | "x" | "it", _) => self.push(Role::Alone, element, "", native, empty_tag),
            ("cp", _) => {
                let letter =
                    element.attribute("hex").and_then(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
                let letter = letter.filter(|letter| !letter.is_control()).unwrap_or(' ');
                self.items.push(Item::Part(Part::Text(letter.into())));
            }
            _ if is_deletion(element) => {}
            ("mrk" | "sm" | "em", _) => {
                let is_segment = element.attribute("mtype") == Some("seg");
                let border = Part::Code(Code {
                    role: Role::Border,
                    markup: String::new(),
                    own_markup: None,
                    native: String::new(),
                });
                self.items.extend(is_segment.then(|| Item::Part(border.clone())));
                self.add(inner);
                self.items.extend(is_segment.then_some(Item::Part(border)));
            }
            _ => {
                self.push(Role::Opening, element, "Start", String::new(), element.open_tag() + ">");
                self.add(inner);
                self.push(Role::Closing, element, "End", String::new(), format!("</{}>", element.name));
            }
        }
    }

    /// `end` completes the names of the attributes of an element that stands for two codes.
    fn push(&mut self, role: Role, element: &Element, end: &str, native: String, tag: String) {
        let attribute = |name: &str| element.attribute(&format!("{name}{end}"));
        let referred = attribute("dataRef").and_then(|id| self.native_codes.get(id)).map(String::as_str);
        let given = referred.or_else(|| ["equiv-text", "equiv", "disp"].into_iter().find_map(attribute));
        let own = if native.is_empty() {
            tag.clone()
        } else {
            format!("{}>{}</{}>", element.open_tag(), escaped(&native), element.name)
        };
        let native = if native.is_empty() { given.unwrap_or_default().into() } else { native };
        let id = ["rid", "startRef", "id"].into_iter().find_map(|name| element.attribute(name)).unwrap_or_default();
        let next = self.numbers.len() + 1;
        let number = *self.numbers.entry(format!("{} {id}", role == Role::Alone)).or_insert(next);
        // A type such as x-html-li ends in the name of a tag, and HTML that was left unescaped is one.
        let kind = element.attribute("ctype").and_then(|kind| kind.rsplit('-').next()).unwrap_or(&element.name);
        let is_border = role.or_border(&format!("{native}<{kind}>")) == Role::Border;
        self.items.push(Item::Found(Found { role, number, native, tag, own, is_border }));
    }
}

impl Found {
    fn into_part(self, has_partner: bool) -> Part {
        let Self { role, number, native, tag, own, is_border } = self;
        let code = escaped(if native.is_empty() { &tag } else { &native });
        let markup = match (role, has_partner) {
            (Role::Opening, true) => format!(r#"<bpt i="{number}" x="{number}">{code}</bpt>"#),
            (Role::Closing, true) => format!(r#"<ept i="{number}">{code}</ept>"#),
            (Role::Opening, false) => format!(r#"<it pos="begin" x="{number}">{code}</it>"#),
            (Role::Closing, false) => format!(r#"<it pos="end" x="{number}">{code}</it>"#),
            _ => format!(r#"<ph x="{number}">{code}</ph>"#),
        };
        Part::Code(Code { role: if is_border { Role::Border } else { role }, markup, own_markup: Some(own), native })
    }
}
