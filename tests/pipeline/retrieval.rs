//! Words that no sentence pair holds, with a tiny model that knows two languages by construction.

use std::collections::BTreeSet;

use bli::text::{fold, lexical_words};
use serde_json::Value;

use crate::common::{Workbench, accented, bilingual_corpora, copy_folder, in_repository, write_bilingual_model};

const INDUCE: &str = "induce xx.txt yy.txt --model bilingual";

pub fn bilingual_bench(lines: usize, shared: usize) -> Workbench {
    let bench = Workbench::new();
    write_bilingual_model(&bench.path("bilingual"));
    for (name, lines) in ["xx.txt", "yy.txt"].into_iter().zip(bilingual_corpora(lines, shared)) {
        bench.write(name, lines.join("\n") + "\n");
    }
    bench
}

fn entries(lexicon: &str) -> Vec<(&str, &str, u64)> {
    let rows = lexicon.lines().map(|line| Vec::from_iter(line.split('\t')));
    rows.map(|columns| (columns[0], columns[1], columns[3].parse().unwrap())).collect()
}

fn words_of(text: &str) -> BTreeSet<String> {
    lexical_words(text).iter().map(|word| fold(word.of(text))).collect()
}

/// Of the words that both corpora have: the number whose first entry is right, and the number of all.
fn right_first(bench: &Workbench, lexicon: &str) -> (usize, usize) {
    let (sources, entries) = (words_of(&bench.read("xx.txt")), entries(lexicon));
    let known =
        Vec::from_iter(words_of(&bench.read("yy.txt")).into_iter().filter(|word| sources.contains(&accented(word))));
    let first = |word: &str| entries.iter().find(|entry| fold(entry.0) == accented(word)).map(|entry| fold(entry.1));
    (known.iter().filter(|word| first(word).as_ref() == Some(word)).count(), known.len())
}

#[test]
fn words_are_translated_with_few_or_no_sentence_pairs() {
    for (shared, flags) in [(0, "--threshold 9"), (30, "--keep 0.2")] {
        let bench = bilingual_bench(150, shared);
        let lexicon = bench.run(&format!("{INDUCE} {flags}")).text();
        let (right, all) = right_first(&bench, &lexicon);
        assert!(all > 100 && 10 * right >= 9 * all, "{right} of {all} with {shared} pairs");
        let linked = bench.run(&format!("{INDUCE} {flags} --min-count 1")).text();
        let with_links = Vec::from_iter(entries(&lexicon).into_iter().filter(|entry| entry.2 > 0));
        assert!(entries(&linked).iter().all(|entry| entry.2 > 0));
        assert!(with_links.iter().all(|entry| entries(&linked).contains(entry)));
        assert!(with_links.is_empty() == (shared == 0) && with_links.len() < entries(&lexicon).len());
    }
}

#[test]
fn the_vocabulary_can_be_limited_and_the_paper_does_not_retrieve() {
    let bench = bilingual_bench(150, 0);
    let limited = bench.run(&format!("{INDUCE} --threshold 9 --max-vocabulary 60")).text();
    let sources = BTreeSet::from_iter(entries(&limited).into_iter().map(|entry| fold(entry.0)));
    assert!((30..=60).contains(&sources.len()) && sources.contains("thé"), "{limited}");
    assert_eq!(bench.run(&format!("{INDUCE} --threshold 9 --preset paper")).text(), "");
}

#[test]
fn an_entry_without_links_shows_each_word_in_its_own_corpus() {
    let bench = bilingual_bench(150, 30);
    let (corpora, mut unlinked) = (["xx.txt", "yy.txt"].map(|name| bench.read(name)), 0);
    for line in bench.run(&format!("{INDUCE} --keep 0.2 --format jsonl")).text().lines() {
        let entry: Value = serde_json::from_str(line).unwrap();
        if entry["count"] == 0 && !entry["target"].as_str().unwrap().contains(' ') {
            unlinked += 1;
            for (side, corpus) in ["source", "target"].into_iter().zip(&corpora) {
                let (example, word) = (&entry["examples"][0], entry[side].as_str().unwrap());
                let sentence = example[side].as_str().unwrap();
                let [start, end] = [0, 1].map(|end| example[format!("{side}_bytes")][end].as_u64().unwrap() as usize);
                assert!(
                    corpus.lines().any(|line| line == sentence) && fold(&sentence[start..end]) == fold(word),
                    "{line}"
                );
            }
        }
    }
    assert!(unlinked > 50);
}

#[test]
fn an_unknown_language_or_the_same_one_gives_only_linked_words() {
    let bench = bilingual_bench(150, 0);
    let plain = Vec::from_iter(bench.read("en.txt").lines().take(150).map(|line| format!("{line}\n"))).concat();
    bench.write("same.txt", plain);
    for (source, reason) in [("de.txt", "may not know one of the languages"), ("same.txt", "in the same language")] {
        let run = bench.run(&format!("induce {source} yy.txt --model bilingual --keep 0.2 --min-score 0"));
        assert!(run.stderr.contains(reason), "{}", run.stderr);
        let lexicon = run.text();
        assert!(!lexicon.is_empty() && entries(&lexicon).iter().all(|entry| entry.2 > 0));
    }
}

#[test]
fn threads_memory_and_a_work_folder_change_no_byte() {
    let bench = bilingual_bench(150, 30);
    let induce = |flags: &str| bench.run(&format!("{INDUCE} --keep 0.2 --format jsonl {flags}")).text();
    let expected = induce("--threads 1");
    // The vectors of `mine` serve, and only the words' states are added.
    bench.run("mine xx.txt yy.txt --model bilingual --work-dir work").text();
    for flags in ["--threads 3", "--memory 64M --threads 2", "--work-dir work", "--work-dir work", "--work-dir fresh"] {
        assert_eq!(induce(flags), expected, "{flags}");
    }
}

#[test]
fn generated_pairs_and_a_seed_have_retrieval_too() {
    let bench = bilingual_bench(100, 0);
    copy_folder(&in_repository("tests/data/translators/t5"), &bench.path("t5"));
    let translating = "--translator t5 --source-lang de --target-lang en --max-length 4";
    let generated = bench.run(&format!("{INDUCE} --method generate {translating}")).text();
    let (right, all) = right_first(&bench, &generated);
    assert!(10 * right >= 8 * all, "{right} of {all}");

    bench.write("seed", ["the", "and", "is", "in"].map(|word| format!("{} {word}\n", accented(word))).concat());
    let seeded = bench.run(&format!("{INDUCE} --threshold 9 --seed-lexicon seed --save-filter saved")).text();
    assert!(10 * right_first(&bench, &seeded).0 >= 9 * all);
    assert_eq!(bench.run(&format!("{INDUCE} --threshold 9 --load-filter saved")).text(), seeded);
}

#[test]
fn lines_in_both_corpora_or_in_the_other_language_are_left_out_and_counted() {
    let bench = Workbench::new();
    let (german, english) = (bench.read("de.txt"), bench.read("en.txt"));
    let mine = |source: &str, target: &str| bench.run(&format!("mine {source} {target} --model bert --keep 0.5"));
    let mut long = Vec::from_iter(english.lines());
    long.sort_by_key(|line| std::cmp::Reverse(line.len()));
    let foreign = Vec::from_iter(long[20..25].iter().map(|line| format!("And {line}")));
    bench.write("untidy.de", format!("{}\n{german}{}\nXbox 360\n", long[..20].join("\n"), foreign.join("\n")));
    bench.write("untidy.en", format!("Xbox 360\n{english}"));
    let untidy = mine("untidy.de", "untidy.en");
    assert!(untidy.stderr.contains("21 lines found in both corpora, and 5 lines in the other"), "{}", untidy.stderr);
    let clean = mine("de.txt", "en.txt");
    assert!(!clean.stderr.contains("left out"), "{}", clean.stderr);
    assert_eq!(untidy.text(), clean.text());

    let twice = bench.run("induce en.txt en.txt --model bert");
    assert!(twice.stderr.contains("300 lines found in both corpora"), "{}", twice.stderr);
    assert_eq!(twice.text(), "");
}
