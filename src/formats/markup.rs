//! The inline tags of an HTML or XML segment: taken out of a source, and put into a translation.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern::regex;
use super::references;
use crate::align::children;
use crate::text::Span;

/// The elements of TMX and XLIFF whose content is another format's code.
const CODE_HOLDERS: &str = "ph bpt ept it ut";

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?xs) <!-- .*? --> | <\? .*? \?> | < (?<end> / )? (?<name> [A-Za-z_][\w:.-]* | \d{1,3} )
        (?<attributes> (?: \s+ [\w:.@-]+ (?: \s* = \s* (?: "[^"]*" | '[^']*' | [^\s<>"']+? ) )? )* ) \s* (?<empty> / )? >"#,
    )
});

/// A segment without its tags. A code that encloses nothing leaves a space, so that it parts the words beside it.
#[derive(Default)]
pub struct Untagged {
    pub text: String,
    /// What each element encloses, in the order of their starts.
    pub spans: Vec<Span>,
    /// Each one's start and end. A code that stands alone has no end.
    tags: Vec<[String; 2]>,
}

/// Each character or entity of a text: what it means, and how it is written.
fn units(text: &str) -> impl Iterator<Item = (std::borrow::Cow<'_, str>, &str)> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?x)^(?:{})", references::PATTERN)));
    let mut rest = text;
    std::iter::from_fn(move || {
        let reference = rest.starts_with('&').then(|| REFERENCE.find(rest)).flatten();
        let written;
        (written, rest) = rest.split_at(reference.map_or(rest.chars().next()?.len_utf8(), |found| found.end()));
        let meant = reference.and_then(|_| references::resolved(written)).map(|text| text.to_string().into());
        Some((meant.unwrap_or(written.into()), written))
    })
}

/// What models read of a text that may have entities.
pub fn decoded(text: &str) -> String {
    units(text).map(|(meant, _)| meant).collect()
}

/// What pairs a start with its end, and whether the tag is the end. `None` if it stands alone.
fn pairing(name: &str, attributes: &str, [is_end, is_empty]: [bool; 2]) -> Option<(String, bool)> {
    static ID: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        ["rid|startRef|i", "id"].map(|names| regex(&format!(r#"\s(?:{names})\s*=\s*["']?([^"'\s]+)"#)))
    });
    let id = || ID.iter().find_map(|id| Some(format!("#{}", &id.captures(attributes)?[1])));
    match name {
        "bpt" | "bx" | "sc" | "ept" | "ex" | "ec" if !is_end => Some((id()?, name.starts_with('e'))),
        _ if is_empty => None,
        _ => Some((name.to_lowercase(), is_end)),
    }
}

struct Tag<'a> {
    /// The text before it.
    before: &'a str,
    written: &'a str,
    pairing: Option<(String, bool)>,
}

/// Also gives the text after the last.
fn tags_in(mut rest: &str) -> (Vec<Tag<'_>>, &str) {
    let mut tags = Vec::new();
    while let Some(found) = TAG.captures(rest) {
        let (whole, part) = (found.get_match(), |name: &str| found.name(name).map_or("", |part| part.as_str()));
        let (name, mut end, mut is_empty) =
            (part("name"), whole.end(), !part("empty").is_empty() || part("name").is_empty());
        // DITA's <ph> encloses text, and has no id as a rule.
        let holds_code = CODE_HOLDERS.split(' ').any(|holder| holder == name)
            && (name != "ph" || [" id=", " x="].iter().any(|id| part("attributes").contains(id)));
        if let Some(length) = (holds_code && !is_empty && part("end").is_empty())
            .then(|| rest[end..].find(&format!("</{name}>")))
            .flatten()
        {
            (end, is_empty) = (end + length + name.len() + "</>".len(), true);
        }
        let pairing = pairing(name, part("attributes"), [!part("end").is_empty(), is_empty]);
        tags.push(Tag { before: &rest[..whole.start()], written: &rest[whole.start()..end], pairing });
        rest = &rest[end..];
    }
    (tags, rest)
}

/// For each start, the place of its end. A tag that has no partner, or crosses another, stands alone.
fn ends_of(tags: &[Tag]) -> Vec<Option<usize>> {
    let (mut ends, mut open) = (vec![None; tags.len()], Vec::<(&str, usize)>::new());
    for (place, (name, is_end)) in
        tags.iter().enumerate().filter_map(|(place, tag)| Some((place, tag.pairing.as_ref()?)))
    {
        if !is_end {
            open.push((name, place));
        } else if let Some(depth) = open.iter().rposition(|(other, _)| other == name) {
            ends[open[depth].1] = Some(place);
            open.truncate(depth);
        }
    }
    ends
}

impl Untagged {
    pub fn of(segment: &str) -> Self {
        let ((tags, last), mut untagged) = (tags_in(segment), Self::default());
        let (ends, mut open) = (ends_of(&tags), Vec::<(usize, usize)>::new());
        for (place, tag) in tags.iter().enumerate() {
            untagged.text += &decoded(tag.before);
            let element = if let Some((_, element)) = open.pop_if(|&mut (end, _)| end == place) {
                untagged.tags[element][1] = tag.written.into();
                element
            } else {
                untagged.spans.push(Span::new(untagged.text.len(), untagged.text.len()));
                untagged.tags.push([tag.written.into(), String::new()]);
                if let Some(end) = ends[place] {
                    open.push((end, untagged.tags.len() - 1));
                    continue;
                }
                untagged.tags.len() - 1
            };
            if untagged.spans[element].start as usize == untagged.text.len() {
                untagged.text.push(' ');
            }
            untagged.spans[element].end = untagged.text.len() as u32;
            // Two blocks that touch would glue their words.
            untagged.text.extend(super::segment::has_block_tag(&untagged.tags[element][1]).then_some(' '));
        }
        untagged.text += &decoded(last);
        untagged
    }

    /// A translation without those of this segment's tags that it has kept.
    pub fn taken_from(&self, translation: &str) -> String {
        let (tags, last) = tags_in(translation);
        let own = foldhash::HashSet::from_iter(self.tags.as_flattened().iter().map(String::as_str));
        String::from_iter(
            tags.iter()
                .flat_map(|tag| [tag.before, if own.contains(tag.written) { "" } else { tag.written }])
                .chain([last]),
        )
    }

    /// Each tag and its offset, in the order in which they are written.
    fn insertions(&self, places: &[Span]) -> Vec<(usize, &str)> {
        let mut children = children(&self.spans);
        children
            .iter_mut()
            .for_each(|siblings| siblings.sort_by_key(|&element| (places[element].start, places[element].end)));
        let (mut insertions, mut pending) =
            (Vec::new(), Vec::from_iter(children[places.len()].iter().rev().map(|&element| (element, false))));
        while let Some((element, is_end)) = pending.pop() {
            let offset = if is_end { places[element].end } else { places[element].start };
            insertions.push((offset as usize, &*self.tags[element][usize::from(is_end)]));
            if !is_end {
                pending.push((element, true));
                pending.extend(children[element].iter().rev().map(|&child| (child, false)));
            }
        }
        insertions
    }

    /// `places` are in the [`decoded`] translation. Entities stay as they are, and a bare `&` or `<` becomes one.
    pub fn put_into(&self, translation: &str, places: &[Span]) -> String {
        let (mut insertions, mut tagged, mut offset) =
            (self.insertions(places).into_iter().peekable(), String::new(), 0);
        for (meant, written) in units(translation) {
            while let Some((_, tag)) = insertions.next_if(|&(place, _)| place <= offset) {
                tagged += tag;
            }
            tagged += match written {
                "&" => "&amp;",
                "<" => "&lt;",
                ">" if tagged.ends_with("]]") => "&gt;",
                _ => written,
            };
            offset += meant.len();
        }
        tagged.extend(insertions.map(|(_, tag)| tag));
        tagged
    }
}
