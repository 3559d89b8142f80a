//! Inputs on which work could grow too fast, or go on after a call was cancelled.

use std::collections::BTreeSet;

use bli::align::{Symmetrization, symmetrize};
use bli::random::Random;
use bli::text::Link;

use crate::common::Workbench;

type Cell = (usize, usize);

/// grow-diag as Koehn, Och and Marcu describe it: whole sweeps, until one adds nothing.
fn grown_by_sweeps(forward: &BTreeSet<Cell>, reverse: &BTreeSet<Cell>) -> BTreeSet<Cell> {
    let mut chosen = forward & reverse;
    loop {
        let before = chosen.len();
        for &(i, j) in forward.union(reverse) {
            let is_free = chosen.iter().all(|cell| cell.0 != i) || chosen.iter().all(|cell| cell.1 != j);
            if is_free && chosen.iter().any(|cell| cell.0.abs_diff(i) <= 1 && cell.1.abs_diff(j) <= 1) {
                chosen.insert((i, j));
            }
        }
        if chosen.len() == before {
            return chosen;
        }
    }
}

fn grown(directions: [&BTreeSet<Cell>; 2]) -> BTreeSet<Cell> {
    let [forward, reverse] = directions.map(|cells| cells.iter().map(|&(i, j)| Link::new(i, j, 1.0)).collect());
    symmetrize(forward, reverse, Symmetrization::GrowDiag).iter().map(|link| (link.end(0), link.end(1))).collect()
}

#[test]
fn growing_from_new_links_alone_gives_what_whole_sweeps_give() {
    let mut random = Random(31);
    for _ in 0..2000 {
        let [forward, reverse] =
            [(); 2].map(|()| BTreeSet::from_iter((0..12).map(|_| (random.below(8), random.below(8)))));
        assert_eq!(grown([&forward, &reverse]), grown_by_sweeps(&forward, &reverse));
    }
    // A chain that grows against the order of the sweeps.
    let chain = BTreeSet::from_iter((0..200_000).map(|word| (word, word)));
    assert!(grown([&chain, &BTreeSet::from([(199_999, 199_999)])]) == chain);
}

#[test]
fn a_long_pipe_is_embedded_like_a_file() {
    let bench = Workbench::new();
    let lines = String::from_iter((0..20).map(|line| format!("Haus {line}{}\n", " ".repeat(1 << 20))));
    bench.write("lines", &lines);
    let expected = bench.run("embed lines --model bert").stdout;
    assert!(expected.len() > 20 * 48 * 4 && bench.pipe("embed - --model bert", &lines).stdout == expected);
}
