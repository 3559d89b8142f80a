//! Similarity matrices and links.

use bli::ErrorKind;
use bli::device::{Backend, LinkRule, PairRows};
use bli::job::Stop;

use super::data::{Random, Table};
use super::{Subject, reference};

/// These operations keep their sums in f32 on every device.
const TOLERANCE: f64 = 2e-5;
const SIZES: [(u32, u32); 11] =
    [(1, 1), (1, 9), (9, 1), (2, 7), (3, 3), (16, 8), (31, 33), (32, 32), (65, 17), (70, 140), (12, 13)];

/// Pairs of those sizes, end to end, and rows for them.
fn pairs_of(sizes: &[(u32, u32)], width: usize, seed: u64) -> (Vec<PairRows>, Table) {
    let mut end = 0;
    let mut next = |count| {
        end += count;
        end - count..end
    };
    let pairs = sizes.iter().map(|&(m, n)| PairRows { source: next(m), target: next(n) }).collect();
    (pairs, Random::new(seed).unit_rows(end as usize, width))
}

fn z_of(vectors: &Table, pair: &PairRows, scale: f32) -> Table {
    let [source, target] =
        [&pair.source, &pair.target].map(|rows| vectors.slice(rows.start as usize..rows.end as usize));
    reference::product(&source, &target, scale.into())
}

pub fn similarities<B: Backend>(subject: &Subject<B>) {
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    for (width, sizes) in [(8, &SIZES[..]), (72, &SIZES), (768, &SIZES[9..])] {
        let (pairs, vectors) = pairs_of(sizes, width, 1);
        let matrix = subject.matrix(lane, &vectors);
        let found = device.similarities(lane, &matrix, &pairs, 0.5).unwrap();
        assert_eq!(found.len(), pairs.len(), "{}", subject.name);
        for (pair, found) in pairs.iter().zip(&found) {
            subject.assert_close(
                &format!("width {width}, {pair:?}"),
                found,
                &z_of(&vectors, pair, 0.5).values,
                TOLERANCE,
            );
        }
        let alone = device.similarities(lane, &matrix, &pairs[pairs.len() - 1..], 0.5).unwrap();
        subject.assert_same_bytes(&format!("width {width}"), &alone[0], &found[pairs.len() - 1]);
    }
}

/// Returns the number of links.
fn check_links<B: Backend>(
    subject: &Subject<B>,
    pairs: &[PairRows],
    vectors: &Table,
    scale: f32,
    rule: LinkRule,
) -> usize {
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    let matrix = subject.matrix(lane, vectors);
    let found = device.links(lane, &matrix, pairs, scale, rule, &Stop::default()).unwrap();
    assert_eq!(found.len(), pairs.len(), "{}", subject.name);
    for (pair, found) in pairs.iter().zip(&found) {
        let case = format!("{rule:?}, {pair:?}");
        let (cells, scores): (Vec<_>, Vec<_>) = reference::links(&z_of(vectors, pair, scale), rule).into_iter().unzip();
        let found_cells: Vec<_> = found.iter().map(|link| (link.source as usize, link.target as usize)).collect();
        assert_eq!(found_cells, cells, "{}: {case}", subject.name);
        subject.assert_close(&case, &found.iter().map(|link| link.score).collect::<Vec<_>>(), &scores, TOLERANCE);
    }
    let alone = device.links(lane, &matrix, &pairs[pairs.len() - 1..], scale, rule, &Stop::default()).unwrap();
    assert_eq!(alone[0], found[pairs.len() - 1], "{}: {rule:?} alone and in a batch", subject.name);
    found.iter().map(Vec::len).sum()
}

pub fn argmax_and_itermax<B: Backend>(subject: &Subject<B>) {
    let (pairs, mut vectors) = pairs_of(&SIZES, 24, 2);
    let both = |pairs: &[PairRows], vectors: &Table, distortion| {
        let first = check_links(subject, pairs, vectors, 1.0, LinkRule::Argmax { distortion });
        let second = check_links(subject, pairs, vectors, 1.0, LinkRule::Itermax { distortion });
        assert!(second > first, "the input gives the second round nothing to do");
    };
    both(&pairs, &vectors, 0.5);
    // Repeated words tie.
    for row in (2..vectors.rows().len()).step_by(3) {
        vectors.copy_row(row - 2, row);
    }
    both(&pairs, &vectors, 0.0);
    if subject.takes_large_cases {
        let (pairs, vectors) = pairs_of(&[(2100, 1900)], 24, 3);
        both(&pairs, &vectors, 0.0);
    }
}

pub fn softmax<B: Backend>(subject: &Subject<B>) {
    let (pairs, vectors) = pairs_of(&SIZES, 24, 4);
    // Sharp enough to overflow a plain exponential, moderate, and so flat that most cells are links.
    let counts = [(150.0, 0.1), (20.0, 0.001), (1.0, 0.001)]
        .map(|(scale, threshold)| check_links(subject, &pairs, &vectors, scale, LinkRule::Softmax { threshold }));
    assert!(counts[0] > 0 && counts[2] > 2 * vectors.rows().len(), "{counts:?}");
}

pub fn context<B: Backend>(subject: &Subject<B>) {
    let (pairs, vectors) = pairs_of(&SIZES, 24, 6);
    // The last is so flat that the deviation's floor applies, and most cells are links.
    let counts = [(1.0, 0.4), (0.3, 0.03), (0.001, 0.005)]
        .map(|(scale, floor)| check_links(subject, &pairs, &vectors, scale, LinkRule::Context { floor }));
    assert!(counts.is_sorted() && counts[0] > 0 && counts[2] > 2 * vectors.rows().len(), "{counts:?}");
}

pub fn similarities_that_are_not_finite_are_errors<B: Backend>(subject: &Subject<B>) {
    let (device, lane) = (&subject.device, &mut subject.device.lane().unwrap());
    for bad in [f64::NAN, f64::INFINITY] {
        let (pairs, mut vectors) = pairs_of(&[(3, 4), (5, 6)], 8, 5);
        vectors.values[8 * 15] = bad;
        let matrix = subject.matrix(lane, &vectors);
        let rules = [
            LinkRule::Itermax { distortion: 0.0 },
            LinkRule::Softmax { threshold: 0.1 },
            LinkRule::Context { floor: 0.1 },
        ];
        let mut errors =
            rules.map(|rule| device.links(lane, &matrix, &pairs, 1.0, rule, &Stop::default()).err()).to_vec();
        errors.push(device.similarities(lane, &matrix, &pairs, 1.0).err());
        for error in errors {
            assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::NotFinite), "{}: {bad}", subject.name);
        }
        assert!(
            device.links(lane, &matrix, &pairs[..1], 1.0, rules[0], &Stop::default()).is_ok(),
            "{}: a sound pair",
            subject.name
        );
    }
}
