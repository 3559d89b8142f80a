//! What we write, we read back the same, and rows in equal rows out. Texts are drawn from awkward pieces.

use std::io::Write;

use bli::counts::Names;
use bli::formats::lexicon::{self, LexiconFormat};
use bli::formats::pairs::{self, PairFormat, ScoredPair};
use bli::formats::source::Reading;
use bli::formats::vectors::{Element, VectorFile};
use bli::formats::{arpa, link_file, links, npy, phrase_table, word2vec};
use bli::lexicon::{Entry, Lexicon};
use bli::random::Random;
use bli::text::Link;
use bli::vectors::WordVectors;

use crate::common::{Workbench, pick};
use crate::reading::{self, file};

const PIECES: [&str; 18] =
    ["Wort", "é", "語", "😀", "\"", "\"\"", "'", ",", ";", "=", "-", "#", "< x", "> y", "a & b", "]]>", "source", "de"];

fn text(random: &mut Random) -> String {
    String::from_iter((0..=random.below(5)).map(|_| *pick(random, &PIECES)))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes).map(|()| bytes).unwrap()
}

#[test]
fn scored_pairs() {
    let (bench, mut random) = (Workbench::new(), Random(21));
    for _ in 0..300 {
        let texts = Vec::from_iter((0..=random.below(4)).map(|_| ["s", "t"].map(|end| text(&mut random) + end)));
        let places = vec!["7".to_string(); 2 * random.below(2)];
        for (format, extension) in [(PairFormat::Tsv, "tsv"), (PairFormat::Csv, "csv"), (PairFormat::Tmx, "tmx")] {
            let pairs = texts.iter().map(|[source, target]| ScoredPair {
                score: 1.0,
                texts: [source, target],
                places: places.clone(),
                original: None,
            });
            let bytes = written(|out| pairs::write(out, pairs, format, &[None, None]));
            assert_eq!(
                reading::pairs(file(&bench, extension, bytes, &Reading::default())).as_ref(),
                Ok(&texts),
                "{extension}"
            );
        }
    }
}

#[test]
fn lexicons() {
    let (bench, mut random) = (Workbench::new(), Random(22));
    for _ in 0..300 {
        let entry = |_| {
            // Words have no punctuation at their edges.
            let [source, target] = [(); 2].map(|()| format!("a{}z", text(&mut random).to_lowercase()));
            Entry { source, target, score: 0.25, count: 3, ..Entry::default() }
        };
        let lexicon = Lexicon { entries: (0..4).map(entry).collect(), ..Lexicon::default() };
        for extension in ["tsv", "csv", "jsonl"] {
            let format = LexiconFormat::for_output(format!("a.{extension}").as_ref()).unwrap();
            let bytes = written(|out| lexicon::write(out, &lexicon, format, &[None, None]));
            assert_eq!(
                lexicon::read(&file(&bench, extension, bytes, &Reading::default())).unwrap().entries,
                lexicon.entries
            );
        }
        let words = |lexicon: &Lexicon| {
            Vec::from_iter(lexicon.entries.iter().map(|entry| format!("{}={}", entry.source, entry.target)))
        };
        let bytes = written(|out| lexicon::write(out, &lexicon, LexiconFormat::Muse, &[None, None]));
        assert_eq!(words(&lexicon::read(&file(&bench, "muse", bytes, &Reading::default())).unwrap()), words(&lexicon));
    }
}

#[test]
fn word_and_sentence_vectors() {
    let (bench, mut random) = (Workbench::new(), Random(23));
    for _ in 0..100 {
        let (rows, width) = (1 + random.below(5), 2 + random.below(5));
        let words = Vec::from_iter((0..rows).map(|_| text(&mut random).replace(' ', "")));
        let values = Vec::from_iter((0..rows * width).map(|_| random.below(2000) as f32 / 7.0 - 100.0));
        let vectors = WordVectors { words, values, width };
        let [plain, binary] = [false, true].map(|is_binary| written(|out| word2vec::write(out, &vectors, is_binary)));
        let glove = plain.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
        for (extension, bytes) in [("vec", &plain[..]), ("bin", &binary), ("txt", glove)] {
            let read =
                word2vec::read(&file(&bench, extension, bytes, &Reading::default()), usize::MAX, &Default::default())
                    .unwrap();
            assert_eq!((&read.words, &read.values), (&vectors.words, &vectors.values));
        }
        let mut writer = npy::writer(std::fs::File::create(bench.path("a.npy")).unwrap(), rows, width).unwrap();
        writer.extend(vectors.values.clone()).and_then(|()| writer.finish()).unwrap();
        let blocks = VectorFile::open(&bench.path("a.npy"), rows, None, Element::F32).unwrap().blocks();
        assert_eq!(Vec::from_iter(blocks.flat_map(Result::unwrap)), vectors.values);
    }
}

#[test]
fn word_links() {
    let (bench, mut random) = (Workbench::new(), Random(24));
    for _ in 0..100 {
        let mut line =
            || Vec::from_iter((0..random.below(4)).map(|_| Link::new(random.below(30), random.below(30), 0.5)));
        let lines = [(); 5].map(|()| line());
        let bytes = written(|out| lines.iter().try_for_each(|line| links::write(out, line, true)));
        let read = link_file::read(&file(&bench, "txt", bytes, &Reading::default()), false).unwrap();
        assert_eq!(Vec::from_iter(read.pairs.into_iter().map(|line| line.sure)), lines);
    }
}

#[test]
fn phrase_tables_and_language_models() {
    let (bench, mut random) = (Workbench::new(), Random(25));
    for _ in 0..50 {
        let words =
            Vec::from_iter((0..5).map(|number| format!("{number}{}", text(&mut random).replace(' ', "&#124;"))));
        let scores = "5.00000e-1 ".repeat(4);
        let table =
            written(|out| words.iter().try_for_each(|word| writeln!(out, "{word} ||| a {word} ||| {}", scores.trim())));
        let mut names = Names::default();
        let read = phrase_table::read(&file(&bench, "txt", &table, &Reading::default()), &mut names).unwrap();
        assert_eq!(written(|out| phrase_table::write(out, &read, &names)), table);

        let grams = String::from_iter(words.iter().map(|word| format!("-{}.5\t{word}\n", random.below(9))));
        let model = format!("\\data\\\nngram 1=5\n\n\\1-grams:\n{grams}\n\\end\\\n");
        let read = arpa::read(&file(&bench, "txt", &model, &Reading::default()), &mut names).unwrap();
        assert_eq!(written(|out| arpa::write(out, &read, &names)), model.as_bytes());
    }
}

#[test]
fn translation_tables() {
    let (bench, mut random) = (Workbench::new(), Random(27));
    for _ in 0..20 {
        let words = Vec::from_iter((0..4).map(|number| format!("{}{number}", text(&mut random).replace(' ', ""))));
        bench.write("pairs", String::from_iter(words.iter().map(|word| format!("{word} ||| {word}t\n"))));
        bench.run("fast-align -i pairs -N -p table").text();
        let reversed = String::from_iter(words.iter().rev().map(|word| format!(" {word}t")));
        let answer = bench.pipe("fast-align -i - -N -f table", &format!("{} |||{reversed}\n", words.join(" "))).text();
        assert!(answer.contains("||| 3-0 2-1 1-2 0-3 |||"), "{answer}");
    }
}

#[test]
fn every_row_gives_a_result_or_is_counted() {
    let (bench, mut random) = (Workbench::new(), Random(26));
    let cells =
        ["", "", "source", "target", "de", "en", "English", "Englisch", "# a", "#1", "12", "k1", "ein Haus", "a house"];
    let mut files_read = 0;
    for _ in 0..3000 {
        let (extension, separator) = *pick(&mut random, &[("csv", ","), ("csv", ";"), ("csv", "\t"), ("tsv", "\t")]);
        let mut rows =
            Vec::from_iter((0..random.below(7)).map(|_| [(); 2].map(|()| *pick(&mut random, &cells)).join(separator)));
        rows.push(["der Zug", "the train"].join(separator));
        let reading = Reading::default();
        match reading::pairs(file(&bench, extension, rows.join("\n"), &reading)) {
            Ok(pairs) => {
                use bli::formats::skipped::Skip::{BlankRow, Header, Title};
                let counted: usize = [BlankRow, Title, Header].map(|skip| reading.skipped.count(skip)).iter().sum();
                assert_eq!(pairs.len() + if extension == "csv" { counted } else { 0 }, rows.len(), "{rows:?}");
                files_read += 1;
            }
            Err(message) => assert!(message.contains("sample."), "{message}"),
        }
    }
    assert!(files_read > 2000, "{files_read}");
}
