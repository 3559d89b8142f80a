use bli::device::{DeviceChoice, DeviceOptions, Precision};
use bli::induce::{InduceOptions, Preset, induce};
use bli::job::Job;
use bli::model::{Engine, Model};
use bli::parts::{self, CorpusParts, Part};
use bli::random::Random;
use bli::stored::Stored;
use bli::text::{Sentence, Words};

use crate::bounded_memory::{borrowed, forced};
use crate::common::{bilingual_corpora, write_bilingual_model};

/// Runs of random lengths, some shorter than a list of neighbours.
fn divide(count: usize, random: &mut Random) -> Vec<std::ops::Range<usize>> {
    let mut ends = Vec::from_iter((0..3).map(|_| random.below(count)).chain([0, 2, count]));
    ends.sort_unstable();
    ends.dedup();
    ends.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

#[test]
fn any_blocks_and_shards_give_the_whole_runs_lexicon() {
    let (folder, job, mut random) = (tempfile::tempdir().unwrap(), Job::default(), Random(4));
    write_bilingual_model(folder.path());
    let device = DeviceOptions { device: DeviceChoice::Cpu, precision: Precision::F32, threads: 2 };
    let (model, mut lines) = (Model::open(folder.path(), device, &job).unwrap(), bilingual_corpora(200, 100));
    let shared = lines[1][..9].to_vec();
    lines[0].extend(shared.into_iter().chain(["The children are in the garden with the dog.".into()]));
    let (lines, engine) = (borrowed(&lines), Engine::Model(&model));
    let merged = |mut all: Vec<Part>, random: &mut Random| {
        while all.len() > 1 {
            let two = [(); 2].map(|()| all.swap_remove(random.below(all.len())));
            let bytes = parts::merge(&two.each_ref(), engine.pool(), &job).unwrap().0.to_bytes().unwrap();
            all.push(Part(Stored::from_bytes(&bytes).unwrap()));
        }
        all.remove(0)
    };
    let in_blocks = |rows: &[Vec<&str>; 2], random: &mut Random, stage: &dyn Fn(&Vec<&str>, usize) -> Part| {
        let mut parts = Vec::new();
        for (side, rows) in rows.iter().enumerate() {
            parts.extend(divide(rows.len(), random).into_iter().map(|block| stage(&rows[block].to_vec(), side)));
        }
        parts
    };
    let count_words = |rows: &Vec<&str>, side| parts::count_words(rows, side, engine.pool(), &job).unwrap();
    let all_words = merged(in_blocks(&lines, &mut random, &count_words), &mut random);
    let rows = [0, 1].map(|side| {
        let in_both = Vec::from_iter(lines[side].iter().map(|line| lines[1 - side].contains(line)));
        let stays = parts::screen(&all_words, &lines[side], side, &in_both, &job).unwrap();
        Vec::from_iter(lines[side].iter().zip(stays).filter_map(|(&line, stays)| stays.then_some(line)))
    });
    assert_eq!(rows[0].len(), 200);
    let words = merged(in_blocks(&rows, &mut random, &count_words), &mut random);
    for mut options in [forced(), InduceOptions::from(Preset::Paper), forced()] {
        let whole = |options: &InduceOptions| induce(engine, [&lines[0], &lines[1]], options, &job).unwrap();
        options.lexicon.seed = (random.below(2) == 0).then(|| whole(&options).lexicon.into());
        let blocks = [0, 1].map(|side| {
            let embed = |block: std::ops::Range<usize>| {
                parts::embed(&model, &rows[side][block.clone()].to_vec(), side, block.start, &job).unwrap()
            };
            Vec::from_iter(divide(rows[side].len(), &mut random).into_iter().map(embed))
        });
        let mut found = Vec::from_iter(blocks.iter().flatten().map(|_| Vec::new()));
        for (i, j) in (0..blocks[0].len()).flat_map(|i| (0..blocks[1].len()).map(move |j| (i, j))) {
            let [of_source, of_target] =
                parts::search(&model, [&blocks[0][i], &blocks[1][j]], &options.mine, &job).unwrap();
            found[i].push(of_source);
            found[blocks[0].len() + j].push(of_target);
        }
        let found = Vec::from_iter(found.into_iter().rev().map(|all| merged(all, &mut random)));
        let mine =
            |found: &[Part]| parts::mine(Engine::Threads(engine.pool()), &Vec::from_iter(found), &options.mine, &job);
        assert!(mine(&found[1..]).unwrap_err().to_string().contains("every block is needed"));
        let pairs = mine(&found).unwrap().pairs;

        let align = |shard: std::ops::Range<usize>| {
            let texts = pairs[shard].iter().map(|pair| [rows[0][pair.source], rows[1][pair.target]]);
            parts::align(engine, texts.map(|pair| pair.map(|text| Sentence::new(text, Words::Raw))), &options, &job)
                .unwrap()
        };
        let shards = Vec::from_iter(divide(pairs.len(), &mut random).into_iter().map(align));
        let count = |first: Option<&Part>| {
            Vec::from_iter(shards.iter().map(|shard| parts::count(shard, first, engine.pool(), &job).unwrap()))
        };
        let first = merged(count(None), &mut random);
        let second = count(Some(&first));
        let states_of =
            |rows: &Vec<&str>, side| parts::states(&model, &words, rows, side, &options.lexicon, &job).unwrap();
        let some_states = states_of(&rows[0], 0);
        let states = merged(in_blocks(&rows, &mut random, &states_of), &mut random);
        let rank_with = |counts: &Part, states: &Part| {
            parts::lexicon(engine, Some(counts), Some(CorpusParts { words: &words, states }), &options.lexicon, &job)
        };
        let rank = |counts: &Part| rank_with(counts, &states);
        assert!(rank(&first).is_err() && rank(&second[0]).is_err() && rank(&shards[0]).is_err());
        assert!(parts::merge(&[&first, &second[0]], engine.pool(), &job).is_err());
        let (counts, retrieves) = (merged(second, &mut random), options.lexicon.retrieved_words().is_some());
        assert_eq!(rank_with(&counts, &some_states).is_err(), retrieves);
        let (sharded, expected) = (rank(&counts).unwrap(), whole(&options));
        assert_eq!(
            expected.lexicon.entries.iter().any(|entry| entry.features.frequencies[0] > 0 && entry.count == 0),
            retrieves
        );
        assert!(expected.lexicon.entries.len() > 20);
        assert_eq!((sharded.lexicon.entries, sharded.pairs), (expected.lexicon.entries, expected.pairs));
    }
}
