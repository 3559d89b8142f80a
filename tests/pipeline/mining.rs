use std::collections::{BTreeMap, BTreeSet};

use bli::device::Rows;
use bli::device::{Device, DeviceChoice, DeviceOptions, Margin, Precision, Vectors};
use bli::job::Job;
use bli::mine::{MineOptions, Mined, Retrieval, SentenceVectors, mine, mine_vectors, score};
use bli::random::Random;

use crate::common::{example_lines, open, pick};
use crate::embedding::embed;

pub fn cpu(threads: usize) -> Device {
    Device::open(DeviceOptions { device: DeviceChoice::Cpu, precision: Precision::F32, threads }, &Job::default())
        .unwrap()
}

fn keep_all() -> MineOptions {
    MineOptions { threshold: Some(f32::MIN), ..MineOptions::default() }
}

/// The definitions, on the full matrix in f64.
fn by_definition(vectors: [&SentenceVectors; 2], options: &MineOptions) -> BTreeMap<(usize, usize), f64> {
    let [source, target] = vectors;
    let cosine = |(i, j)| source.row(i).iter().zip(target.row(j)).map(|(a, b)| a.to_f64() * b.to_f64()).sum::<f64>();
    let nearest = |mut cells: Vec<(usize, usize)>| {
        cells.sort_by_cached_key(|&cell| (-cosine(cell) * 1e15) as i64);
        cells.truncate(options.neighbours);
        (cells.iter().map(|&cell| cosine(cell)).sum::<f64>() / cells.len() as f64, cells)
    };
    let rows: Vec<_> = (0..source.rows()).map(|i| nearest((0..target.rows()).map(|j| (i, j)).collect())).collect();
    let columns: Vec<_> = (0..target.rows()).map(|j| nearest((0..source.rows()).map(|i| (i, j)).collect())).collect();
    let margin = |(i, j): (usize, usize)| match options.margin {
        Margin::Ratio => 2.0 * cosine((i, j)) / (rows[i].0 + columns[j].0),
        Margin::Distance => cosine((i, j)) - (rows[i].0 + columns[j].0) / 2.0,
        Margin::Absolute => cosine((i, j)),
    };
    let best = |(_, cells): &(f64, Vec<_>)| *cells.iter().max_by(|&&a, &&b| margin(a).total_cmp(&margin(b))).unwrap();
    let (forward, backward): (Vec<_>, Vec<_>) = (rows.iter().map(best).collect(), columns.iter().map(best).collect());
    let pairs = match options.retrieval {
        Retrieval::Forward => forward,
        Retrieval::Backward => backward,
        Retrieval::Intersect => forward.into_iter().filter(|pair| backward.contains(pair)).collect(),
        Retrieval::Max => {
            let (mut all, mut taken) = ([forward, backward].concat(), Vec::<(usize, usize)>::new());
            all.sort_by(|&a, &b| margin(b).total_cmp(&margin(a)));
            for pair in all {
                if taken.iter().all(|other| other.0 != pair.0 && other.1 != pair.1) {
                    taken.push(pair);
                }
            }
            taken
        }
    };
    pairs.into_iter().map(|pair| (pair, margin(pair))).collect()
}

#[test]
fn every_margin_and_retrieval_follows_its_definition() {
    let (device, mut random) = (cpu(3), Random(5));
    for (sources, targets, width, neighbours) in [(1, 1, 8, 4), (3, 40, 17, 4), (70, 55, 33, 4), (31, 64, 100, 7)] {
        let [source, target] = [sources, targets].map(|rows| {
            let values: Vec<f32> = (0..rows * width).map(|_| random.signed() + 0.7).collect();
            SentenceVectors::from_rows(&values, width, device.pool(), &Default::default()).unwrap()
        });
        for margin in [Margin::Ratio, Margin::Distance, Margin::Absolute] {
            for retrieval in [Retrieval::Max, Retrieval::Intersect, Retrieval::Forward, Retrieval::Backward] {
                let options = MineOptions { neighbours, margin, retrieval, ..keep_all() };
                let expected = by_definition([&source, &target], &options);
                let found = mine_vectors(&device, [&source, &target], &options, &Job::default()).unwrap().pairs;
                assert!(found.is_sorted_by(|a, b| a.score >= b.score));
                assert_eq!(found.len(), expected.len(), "{options:?}");
                for pair in found.iter() {
                    assert!(
                        (expected[&(pair.source, pair.target)] - f64::from(pair.score)).abs() < 1e-5,
                        "{options:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_search_is_exact_across_blocks_even_where_vectors_are_nearly_alike() {
    let mut random = Random(6);
    for common_part in [0.0, 8.0] {
        let [source, target] = [1700, 3200].map(|rows| {
            let values: Vec<f32> = (0..rows * 24).map(|_| random.signed() + common_part).collect();
            SentenceVectors::from_rows(&values, 24, cpu(1).pool(), &Default::default()).unwrap()
        });
        let values = [&source, &target].map(|side| side.block(0..side.rows(), cpu(1).pool()).unwrap());
        let sides = values.each_ref().map(|values| Vectors { values, width: 24 });
        let found = cpu(4).neighbours([&sides[0], &sides[1]], 4, &Job::default()).unwrap();
        assert_eq!(found, cpu(1).neighbours([&sides[0], &sides[1]], 4, &Job::default()).unwrap());
        for side in 0..2 {
            for (row, list) in found[side].rows().enumerate().step_by(7) {
                let score = |other| {
                    bli::device::cpu::score(
                        bli::device::cpu::Isa::best(),
                        sides[side].row(row),
                        sides[1 - side].row(other),
                    )
                };
                let mut all: Vec<(f32, usize)> =
                    (0..sides[1 - side].rows()).map(|other| (score(other), other)).collect();
                all.sort_by(|a, b| b.0.total_cmp(&a.0));
                assert_eq!(list.iter().map(|near| (near.score, near.index as usize)).collect::<Vec<_>>(), all[..4]);
            }
        }
    }
}

#[test]
fn repeated_and_blank_lines_change_only_the_line_numbers() {
    let (model, german, english) = (open("bert", Precision::F32, 2), example_lines("de.txt"), example_lines("en.txt"));
    let [source, target] = [&german, &english].map(|lines| lines[..60].iter().map(String::as_str).collect::<Vec<_>>());
    let plain = mine(&model, [&source, &target], &keep_all(), &Job::default()).unwrap().pairs;
    let padded: Vec<&str> = source.iter().flat_map(|&line| [" ", line, line]).collect();
    let mut found = mine(&model, [&padded, &target], &keep_all(), &Job::default()).unwrap().pairs;
    assert!(found.iter().all(|pair| pair.source % 3 == 1));
    found.iter_mut().for_each(|pair| pair.source /= 3);
    assert_eq!(found, plain);
}

#[test]
fn stored_vectors_and_given_pairs_score_as_mining_does() {
    let (model, german, english) = (open("xlmr", Precision::F32, 2), example_lines("de.txt"), example_lines("en.txt"));
    let [source, target] = [&german, &english].map(|lines| lines[..50].iter().map(String::as_str).collect::<Vec<_>>());
    let Mined { pairs, .. } = mine(&model, [&source, &target], &keep_all(), &Job::default()).unwrap();
    let stored = [&source, &target].map(|lines| {
        SentenceVectors::from_rows(
            &embed(&model, lines).concat(),
            model.dimension(),
            model.device().pool(),
            &Default::default(),
        )
        .unwrap()
    });
    assert_eq!(mine_vectors(model.device(), stored.each_ref(), &keep_all(), &Job::default()).unwrap().pairs, pairs);

    let (mut sources, mut targets): (Vec<_>, Vec<_>) =
        pairs.iter().map(|pair| (source[pair.source], target[pair.target])).unzip();
    sources.extend(source.iter().chain(&[""]));
    targets.extend(target.iter().chain(&target[..1]));
    let (scores, _) = score(&model, [&sources, &targets], &keep_all(), &Job::default()).unwrap();
    assert!(pairs.iter().zip(&*scores).all(|(pair, &score)| pair.score == score));
    assert_eq!(scores.last(), Some(&0.0));
}

#[test]
fn the_automatic_cut_follows_the_share_of_translations_and_the_model() {
    let (device, mut random, width) = (cpu(2), Random(8), 128);
    for common_part in [0.2, 1.0] {
        for (translations, others) in [(0, 1500), (0, 40), (40, 1500), (900, 600), (300, 0), (12, 0)] {
            let mut noise =
                |rows: usize| (0..rows * width).map(|_| random.signed() + common_part).collect::<Vec<f32>>();
            let (source, mut target) = (noise(translations + others), noise(translations + others));
            (0..translations * width).for_each(|place| target[place] = 0.6 * source[place] + 0.4 * target[place]);
            let sides = [source, target]
                .map(|values| SentenceVectors::from_rows(&values, width, device.pool(), &Default::default()).unwrap());
            let pairs =
                mine_vectors(&device, sides.each_ref(), &MineOptions::default(), &Job::default()).unwrap().pairs;
            let right = pairs.iter().filter(|pair| pair.source == pair.target && pair.source < translations).count();
            let errors = pairs.len() + translations - 2 * right;
            assert!(errors <= translations / 20, "{translations} among {others}: {right} right of {}", pairs.len());
        }
    }
}

/// Clustered vectors of two corpora, whose first `translations` rows translate each other.
fn corpus_vectors(translations: usize, others: usize, random: &mut Random) -> [Vec<Vec<f32>>; 2] {
    let topics = Vec::from_iter((0..20).map(|_| moved(&[0.3; 96], 0.5, random)));
    let meaning = |random: &mut Random| moved(&topics[random.below(topics.len())], 1.0, random);
    let shared = Vec::from_iter((0..translations).map(|_| meaning(random)));
    [(); 2].map(|()| {
        let mut rows = Vec::from_iter(shared.iter().map(|row| moved(row, 0.4, random)));
        rows.extend((0..others).map(|_| meaning(random)));
        rows
    })
}

fn moved(row: &[f32], distance: f32, random: &mut Random) -> Vec<f32> {
    row.iter().map(|value| value + distance * random.signed()).collect()
}

#[test]
fn no_small_addition_to_a_corpus_takes_most_of_its_true_pairs_away() {
    let (device, mut random) = (cpu(2), Random(12));
    for (translations, others) in [(200, 100), (60, 900), (500, 0), (30, 0)] {
        for round in 0..12 {
            let mut sides = corpus_vectors(translations, others, &mut random);
            // Up to a fifth more lines: near-duplicates or paraphrases, of translations or of any lines, one each or
            // many of one, on one side or on both.
            let added = 1 + random.below((translations + others).min(2 * translations) / 5);
            let distance = *pick(&mut random, &[0.0, 0.05, 0.2, 0.5]);
            let among = *pick(&mut random, &[1, 4, translations, translations + others]);
            let originals = Vec::from_iter((0..added).map(|_| random.below(among)));
            for side in &mut sides[..1 + round % 2] {
                let copies = Vec::from_iter(originals.iter().map(|&row| moved(&side[row], distance, &mut random)));
                side.extend(copies);
            }
            let vectors = sides.map(|rows| {
                SentenceVectors::from_rows(&rows.concat(), 96, device.pool(), &Default::default()).unwrap()
            });
            let pairs =
                mine_vectors(&device, vectors.each_ref(), &MineOptions::default(), &Job::default()).unwrap().pairs;
            let original = |row: usize| row.checked_sub(translations + others).map_or(row, |copy| originals[copy]);
            let right = pairs.iter().map(|pair| [pair.source, pair.target].map(original));
            let found =
                BTreeSet::from_iter(right.filter(|[source, target]| source == target && *source < translations));
            let case = format!("{translations} among {others}, with {added} of {among} again at {distance}");
            assert!(10 * found.len() >= 8 * translations, "{case}: {} found", found.len());
            assert!(pairs.len() <= translations + added + translations / 4, "{case}: {} kept", pairs.len());
        }
    }
}

#[test]
fn a_corpus_of_nothing_but_paraphrases_keeps_its_pairs() {
    let (device, mut random) = (cpu(2), Random(13));
    let meanings = corpus_vectors(150, 0, &mut random)[0].clone();
    let vectors = [3, 2].map(|ways| {
        let rows = Vec::from_iter(
            meanings.iter().flat_map(|row| vec![row; ways]).flat_map(|row| moved(row, 0.4, &mut random)),
        );
        SentenceVectors::from_rows(&rows, 96, device.pool(), &Default::default()).unwrap()
    });
    let pairs = mine_vectors(&device, vectors.each_ref(), &MineOptions::default(), &Job::default()).unwrap().pairs;
    let found =
        BTreeSet::from_iter(pairs.iter().filter(|pair| pair.source / 3 == pair.target / 2).map(|pair| pair.target / 2));
    assert!(found.len() >= 140, "{} of 150", found.len());
}
