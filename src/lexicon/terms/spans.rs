//! The spans of a sentence pair whose content words are all linked, and only to each other's.

use std::ops::Range;

use super::roles::Role;
use crate::lexicon::Aligned;

#[derive(Clone, Copy)]
struct Place {
    role: Role,
    /// From its first partner to past its last, among content words. Empty without one.
    reach: [u16; 2],
}

const NO_REACH: [u16; 2] = [u16::MAX, 0];

fn joined(a: [u16; 2], b: [u16; 2]) -> [u16; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// A span that grows a word at a time.
struct Growing {
    words: usize,
    reach: [u16; 2],
}

impl Growing {
    /// `false` once the span can be no term, however it goes on.
    fn add(&mut self, Place { role, reach }: Place, most_words: usize) -> bool {
        (self.words, self.reach) = (self.words + usize::from(role != Role::Hyphen), joined(self.reach, reach));
        self.words <= most_words && role != Role::Break && (role != Role::Content || reach != NO_REACH)
    }
}

fn cuts_a_word(places: &[Place], span: &Range<usize>) -> bool {
    let is_hyphen = |place: usize| places.get(place).is_some_and(|place| place.role == Role::Hyphen);
    is_hyphen(span.start.wrapping_sub(1)) || is_hyphen(span.end)
}

/// Keeps its memory from one pair to the next.
#[derive(Default)]
pub struct SpanFinder([Vec<Place>; 2]);

impl SpanFinder {
    fn read(&mut self, bitext: &Aligned, roles: [&[Role]; 2], pair: usize) {
        let ids = bitext.corpus.pair(pair);
        for (side, places) in self.0.iter_mut().enumerate() {
            let touches_a_word = |place: usize| {
                let words = bitext.written.words(pair)[side];
                place > 0 && words[place - 1].end == words[place].start
            };
            places.clear();
            places.extend(ids[side].iter().enumerate().map(|(place, &id)| match roles[side][id as usize] {
                Role::Hyphen if !touches_a_word(place) => Place { role: Role::Break, reach: NO_REACH },
                role => Place { role, reach: NO_REACH },
            }));
        }
        let [sources, targets] = &mut self.0;
        for link in bitext.links.get(pair) {
            let (i, j) = (link.end(0) as u16, link.end(1) as u16);
            let (source, target) = (&mut sources[link.end(0)], &mut targets[link.end(1)]);
            if source.role == Role::Content && target.role == Role::Content {
                (source.reach, target.reach) = (joined(source.reach, [j, j + 1]), joined(target.reach, [i, i + 1]));
            }
        }
    }

    /// Those with several words on a side.
    pub fn find(
        &mut self,
        bitext: &Aligned,
        roles: [&[Role]; 2],
        pair: usize,
        most_words: usize,
        mut found: impl FnMut([Range<usize>; 2]),
    ) {
        self.read(bitext, roles, pair);
        let [sources, targets] = &self.0;
        let leads_back = |target: &Range<usize>, source: &Range<usize>| {
            let mut back = Growing { words: 0, reach: NO_REACH };
            let fits = targets[target.clone()].iter().all(|&place| back.add(place, most_words));
            fits && back.reach.map(usize::from) == [source.start, source.end] && !cuts_a_word(targets, target)
        };
        for start in (0..sources.len()).filter(|&start| sources[start].reach != NO_REACH) {
            let mut span = Growing { words: 0, reach: NO_REACH };
            for (last, &place) in sources.iter().enumerate().skip(start).take(2 * most_words) {
                if !span.add(place, most_words) {
                    break;
                }
                let (source, target) = (start..last + 1, usize::from(span.reach[0])..usize::from(span.reach[1]));
                let is_whole =
                    place.reach != NO_REACH && source.len() + target.len() > 2 && !cuts_a_word(sources, &source);
                if is_whole && leads_back(&target, &source) {
                    found([source, target]);
                }
            }
        }
    }
}
