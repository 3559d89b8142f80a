//! Neighbours and margins.

use std::cell::Cell;

use bli::ErrorKind;
use bli::device::{Backend, Margin, Neighbour, Neighbours, Vectors};
use bli::job::Job;
use half::f16;

use super::data::{Random, Table};
use super::{Subject, reference};

/// Neighbours may differ from the reference's only where two scores lie this close.
const NEAR_TIE: f64 = 1e-5;

pub fn side(table: &Table) -> Vec<f16> {
    table.values.iter().map(|&value| f16::from_f64(value)).collect()
}

pub fn vectors(values: &[f16], width: usize) -> Vectors<'_> {
    Vectors { values, width }
}

fn search<B: Backend>(device: &B, source: &Table, target: &Table, k: usize, job: &Job) -> bli::Result<[Neighbours; 2]> {
    device.neighbours([&vectors(&side(source), source.columns), &vectors(&side(target), target.columns)], k, job)
}

/// Compares every `step`-th row of each side. With no tolerance, the indices must be the reference's too.
fn check<B: Backend>(subject: &Subject<B>, source: &Table, target: &Table, k: usize, tolerance: f64, step: usize) {
    let found = search(&subject.device, source, target, k, &Job::default()).unwrap();
    let case = format!("{}: {}×{}×{}, k {k}", subject.name, source.rows().len(), target.rows().len(), source.columns);
    for (direction, (own, other)) in [(source, target), (target, source)].into_iter().enumerate() {
        let (found, k) = (&found[direction], k.min(other.rows().len()));
        assert_eq!((found.k, found.lists.len()), (k, own.rows().len() * k), "{case}");
        for (row, list) in found.rows().enumerate().step_by(step) {
            let scores: Vec<f64> = other.rows().map(|other| reference::dot(own.row(row), other)).collect();
            let expected = reference::nearest(&scores, k);
            let fits = |(found, &expected): (&Neighbour, &usize)| {
                let truth = scores.get(found.index as usize).copied().unwrap_or(f64::NAN);
                (f64::from(found.score) - truth).abs() <= tolerance
                    && (found.index as usize == expected || (truth - scores[expected]).abs() < tolerance)
            };
            let right = list.iter().zip(&expected).all(fits) && list.is_sorted_by(|a, b| a.beats(*b));
            assert!(right, "{case}: row {row} of side {direction} has {list:?}, expected {expected:?}");
        }
    }
    let last = source.rows().len() - 1;
    let [alone, _] = search(&subject.device, &source.slice(last..last + 1), target, k, &Job::default()).unwrap();
    assert_eq!(*alone.lists, found[0].lists[last * alone.k..], "{case}: the last row alone and among the others");
}

pub fn neighbours<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(1);
    let cases =
        [(1, 1, 8, 4), (3, 70, 1, 4), (127, 2, 13, 1), (128, 192, 64, 4), (129, 193, 100, 7), (70, 130, 24, 64)];
    for (sources, targets, width, k) in cases {
        check(subject, &random.unit_rows(sources, width), &random.unit_rows(targets, width), k, NEAR_TIE, 1);
    }
    // Every score is negative, so that the zeros past the edge of a tile would win if they were let in.
    let (source, target) =
        (random.unit_rows(33, 400).map(f64::abs), random.unit_rows(21, 400).map(|value| -value.abs()));
    check(subject, &source, &target, 4, NEAR_TIE, 1);
}

pub fn neighbours_over_many_tiles<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(2);
    // On the emulator, three chunks of sources, and then enough targets for several launches and for a sample.
    check(subject, &random.unit_rows(2100, 16), &random.unit_rows(200, 16), 4, NEAR_TIE, 1);
    check(subject, &random.unit_rows(20, 16), &random.unit_rows(6200, 16), 4, NEAR_TIE, 1);
    if subject.takes_large_cases {
        check(subject, &random.unit_rows(70_001, 72), &random.unit_rows(9001, 72), 4, NEAR_TIE, 53);
        check(subject, &random.unit_rows(3001, 768), &random.unit_rows(7001, 768), 64, NEAR_TIE, 53);
    }
}

/// Entries of 0 and ±1/4 make every score exact, and most of them equal.
pub fn neighbours_break_ties_by_index<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(3);
    let [mut source, target] = [140, 210].map(|rows| random.table(rows, 5, 1.4).map(|value| value.round() / 4.0));
    source.values[..5].fill(0.0);
    for k in [1, 9] {
        check(subject, &source, &target, k, 0.0, 1);
    }
}

pub fn neighbours_closer_than_eight_bits_can_tell<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(6);
    for (width, spread, peak) in [(200, 0.02, 1.0), (48, 0.3, 30.0), (1032, 0.05, 1.0)] {
        // A few clusters, with one dimension that dwarfs the others, and rows of several lengths.
        let centres = random.table(3, width, 1.0);
        let [source, target] = [70, 210].map(|rows| {
            let noise = random.table(rows, width, spread);
            let row = |(number, noise): (usize, &[f64])| {
                let mut values = Vec::from_iter(centres.row(number % 3).iter().zip(noise).map(|(a, b)| a + b));
                values[1] *= peak;
                reference::unit(&values).into_iter().map(move |value| value * if number % 7 == 0 { 0.2 } else { 0.999 })
            };
            Table { values: noise.rows().enumerate().flat_map(row).collect(), columns: width }.map(|value| value)
        });
        check(subject, &source, &target, 5, NEAR_TIE, 1);
    }
}

pub fn neighbours_of_values_that_are_not_finite<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(7);
    let (mut source, target) = (random.unit_rows(9, 24), random.unit_rows(7, 24));
    source.values[30] = f64::NAN;
    for [source, target] in [[&source, &target], [&target, &source]] {
        let kind = search(&subject.device, source, target, 2, &Job::default()).err().map(|error| error.kind());
        assert_eq!(kind, Some(ErrorKind::NotFinite), "{}", subject.name);
    }
}

pub fn neighbours_report_progress_and_stop<B: Backend>(subject: &Subject<B>) {
    let (mut random, done) = (Random::new(4), Cell::new(0));
    let (source, target) = (random.unit_rows(50, 8), random.unit_rows(30, 8));
    let counting = Job::default().with_progress(|progress| {
        done.set(progress.done);
        true
    });
    search(&subject.device, &source, &target, 2, &counting).unwrap();
    assert_eq!(done.get(), 50 * 30, "{}", subject.name);
    let stopped = search(&subject.device, &source, &target, 2, &Job::default().with_progress(|_| false));
    assert_eq!(stopped.err().map(|error| error.kind()), Some(ErrorKind::Cancelled), "{}", subject.name);
}

/// Scores are eighths, so that margins tie, and some means are zero or negative.
pub fn margins<B: Backend>(subject: &Subject<B>) {
    let mut random = Random::new(5);
    let many = if subject.takes_large_cases { 600_000 } else { 300 };
    for (rows, k) in [([1, 1], [1, 1]), ([129, 2], [2, 4]), ([many, 127], [4, 4])] {
        let sides = [0, 1].map(|side| {
            let mut lists = Vec::new();
            for _ in 0..rows[side] {
                let (first, mut list) = (random.below(rows[1 - side]), vec![Neighbour::NONE; k[side]]);
                for index in (first..first + k[side]).map(|index| (index % rows[1 - side]) as u32) {
                    Neighbour { score: (random.below(12) as f32 - 4.0) / 8.0, index }.offer_to(&mut list);
                }
                lists.extend(list);
            }
            Neighbours { k: k[side], lists: lists.into() }
        });
        let mean = |list: &[Neighbour]| list.iter().map(|one| f64::from(one.score)).sum::<f64>() / list.len() as f64;
        let means = sides.each_ref().map(|side| side.rows().map(mean).collect::<Vec<_>>());
        for margin in [Margin::Ratio, Margin::Distance, Margin::Absolute] {
            let found = subject.device.margins(&sides, margin).unwrap();
            for side in 0..2 {
                let best = |(list, own_mean): (&[Neighbour], &f64)| {
                    let scored = list.iter().map(|one| {
                        let (cosine, mean) =
                            (f64::from(one.score), (own_mean + means[1 - side][one.index as usize]) / 2.0);
                        let score = match margin {
                            Margin::Ratio if mean <= 0.0 => f64::NEG_INFINITY,
                            Margin::Ratio => cosine / mean,
                            Margin::Distance => cosine - mean,
                            Margin::Absolute => cosine,
                        };
                        Neighbour { score: score as f32, ..*one }
                    });
                    scored.reduce(|best, next| if next.beats(best) { next } else { best }).unwrap()
                };
                let expected: Vec<Neighbour> = sides[side].rows().zip(&means[side]).map(best).collect();
                assert!(*found[side] == expected, "{}: {margin:?}, {rows:?} rows, side {side}", subject.name);
            }
        }
    }
}
