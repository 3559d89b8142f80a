//! One set of links from the two directions, by the heuristics of Koehn, Och and Marcu 2003 as atools has them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::choice::choice;
use crate::text::Link;

choice! {
    /// How fast_align combines its two directions, by the names of atools.
    pub enum Symmetrization as "symmetrization" {
        /// grow-diag, then links of either direction whose words are both unlinked.
        GrowDiagFinalAnd = 0,
        /// grow-diag, then links of either direction with an unlinked word.
        GrowDiagFinal = 1,
        /// The intersection, grown by links of either direction that touch it and have an unlinked word.
        GrowDiag = 2,
        /// Links found in both directions.
        Intersect = 3,
        /// Links found in either direction.
        Union = 4,
        /// At most one link for each target word.
        Forward = 5,
        /// At most one link for each source word.
        Reverse = 6,
    }
}

#[derive(Default)]
struct Chosen {
    cells: HashSet<(u32, u32)>,
    sources: HashSet<u32>,
    targets: HashSet<u32>,
}

impl Chosen {
    fn add(&mut self, link: &Link) {
        self.cells.insert(link.cell());
        self.sources.insert(link.source);
        self.targets.insert(link.target);
    }

    fn unlinked_words(&self, link: &Link) -> usize {
        usize::from(!self.sources.contains(&link.source)) + usize::from(!self.targets.contains(&link.target))
    }

    /// As if the sorted links were swept in order, again and again, for those that touch a chosen one and have an
    /// unlinked word. After the first sweep only the neighbours of new links are visited.
    fn grow(&mut self, links: &[Link]) {
        let mut visits = BinaryHeap::from_iter((0..links.len()).map(|place| Reverse((0, place))));
        while let Some(Reverse((sweep, place))) = visits.pop() {
            let link = &links[place];
            if self.unlinked_words(link) > 0 && around(link).any(|cell| self.cells.contains(&cell)) {
                self.add(link);
                let neighbours = around(link).filter_map(|cell| links.binary_search_by_key(&cell, Link::cell).ok());
                visits.extend(neighbours.map(|next| Reverse((sweep + usize::from(next < place), next))));
            }
        }
    }
}

fn around(link: &Link) -> impl Iterator<Item = (u32, u32)> + use<> {
    let (near, (source, target)) = (|index: u32| index.saturating_sub(1)..=index.saturating_add(1), link.cell());
    near(source).flat_map(move |i| near(target).map(move |j| (i, j))).filter(move |&cell| cell != (source, target))
}

/// The result is sorted. A combined link scores the mean of its two directions, with zero for one that lacks it.
pub fn symmetrize(mut forward: Vec<Link>, mut reverse: Vec<Link>, heuristic: Symmetrization) -> Vec<Link> {
    use Symmetrization::*;
    for links in [&mut forward, &mut reverse] {
        links.sort_by_key(Link::cell);
        links.dedup_by_key(|link| link.cell());
    }
    let (mut both, mut union, mut chosen) = ([&forward[..], &reverse].concat(), Vec::new(), Chosen::default());
    both.sort_by_key(Link::cell);
    for same in both.chunk_by(|a, b| a.cell() == b.cell()) {
        union.push(Link { score: same.iter().map(|link| link.score / 2.0).sum(), ..same[0] });
        same.get(1).into_iter().for_each(|link| chosen.add(link));
    }
    match heuristic {
        Forward => return forward,
        Reverse => return reverse,
        Union => return union,
        Intersect => {}
        GrowDiag | GrowDiagFinal | GrowDiagFinalAnd => chosen.grow(&union),
    }
    if matches!(heuristic, GrowDiagFinal | GrowDiagFinalAnd) {
        for link in forward.iter().chain(&reverse) {
            if chosen.unlinked_words(link) > usize::from(heuristic == GrowDiagFinalAnd) {
                chosen.add(link);
            }
        }
    }
    union.retain(|link| chosen.cells.contains(&link.cell()));
    union
}
