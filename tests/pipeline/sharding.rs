use bli::device::{DeviceChoice, DeviceOptions, Precision};
use bli::induce::{InduceOptions, Preset, induce};
use bli::job::Job;
use bli::model::{Engine, Model};
use bli::parts::{self, CorpusParts, Part};
use bli::random::Random;
use bli::stored::Stored;
use bli::text::{Sentence, Words};

use crate::bounded_memory::{borrowed, forced};
use crate::common::{bilingual_corpora, open, write_bilingual_model};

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
            parts::align(engine, texts.map(|pair| pair.map(|text| Sentence::new(text, Words::Raw))), 0, &options, &job)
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

#[test]
fn a_wrong_or_repeated_part_is_refused() {
    let (folder, job, options) = (tempfile::tempdir().unwrap(), Job::default(), forced());
    // The same shape and vocabulary, so that nothing but the record tells them apart.
    write_bilingual_model(folder.path());
    let (model, other_model) =
        (open("bert", Precision::F32, 1), Model::open(folder.path(), Default::default(), &job).unwrap());
    let (engine, pool) = (Engine::Model(&model), model.device().pool());
    let (rows, other_rows) = (vec!["the house", "a dog"], vec!["cold water", "old books"]);
    #[track_caller]
    fn refused<T>(outcome: bli::Result<T>, reason: &str) {
        let message = outcome.err().expect("a refusal").to_string();
        assert!(message.contains(reason), "{message}");
    }

    let embed = |model: &Model, rows: &Vec<&str>, side| parts::embed(model, rows, side, 0, &job).unwrap();
    let search = |source: &Part, target: &Part| parts::search(&model, [source, target], &options.mine, &job);
    let sources = embed(&model, &rows, 0);
    refused(search(&sources, &embed(&other_model, &rows, 1)), "another model");
    let [found, of_targets] = search(&sources, &embed(&model, &rows, 1)).unwrap();
    let [found_in_others, _] = search(&sources, &embed(&model, &other_rows, 1)).unwrap();
    refused(parts::merge(&[&found, &found], pool, &job), "twice");
    refused(parts::mine(engine, &[&found_in_others, &of_targets], &options.mine, &job), "other blocks");

    let words = parts::count_words(&rows, 0, pool, &job).unwrap();
    refused(parts::merge(&[&words, &parts::count_words(&rows, 0, pool, &job).unwrap()], pool, &job), "twice");
    let states =
        |model: &Model, rows: &Vec<&str>| parts::states(model, &words, rows, 0, &options.lexicon, &job).unwrap();
    for (states, reason) in
        [(states(&other_model, &rows), "another model"), (states(&model, &other_rows), "every block")]
    {
        let corpora = CorpusParts { words: &words, states: &states };
        refused(parts::lexicon(engine, None, Some(corpora), &options.lexicon, &job), reason);
    }

    let links = |model: &Model, rows: &[&str], shard, options: &InduceOptions| {
        let pairs = rows.iter().map(|&row| [row; 2].map(|text| Sentence::new(text, Words::Raw)));
        parts::align(model.into(), pairs, shard, options, &job).unwrap()
    };
    let count = |links: &Part, first: Option<&Part>| parts::count(links, first, pool, &job);
    let shard = links(&model, &rows, 0, &options);
    let first = count(&shard, None).unwrap();
    let merged_with = |other: Part| parts::merge(&[&first, &count(&other, None).unwrap()], pool, &job);
    let paper = InduceOptions::from(Preset::Paper);
    refused(merged_with(links(&model, &rows, 0, &options)), "twice");
    assert!(merged_with(links(&model, &rows, 1, &options)).is_ok());
    refused(merged_with(links(&other_model, &other_rows, 0, &options)), "another model");
    refused(merged_with(links(&model, &other_rows, 0, &paper)), "alignment options");
    refused(count(&links(&model, &other_rows, 0, &options), Some(&first)), "not among");
    let second = count(&shard, Some(&first)).unwrap();
    refused(parts::lexicon(engine, Some(&second), None, &paper.lexicon, &job), "another preset");
    refused(parts::lexicon((&other_model).into(), Some(&second), None, &options.lexicon, &job), "another model");
}
