use bli::random::Random;

use crate::common::{Workbench, accented, example_lines, pick, write_bilingual_model};

fn bench() -> Workbench {
    let bench = Workbench::new();
    write_bilingual_model(&bench.path("both"));
    bench
}

fn line_numbers(rows: &str) -> Vec<String> {
    rows.lines().map(|row| row.splitn(4, '\t').last().unwrap().to_string()).collect()
}

#[test]
fn merged_split_and_missing_sentences_are_found_in_a_long_document() {
    let (bench, text, mut random) = (bench(), example_lines("en.txt").join(" "), Random(3));
    let words = Vec::from_iter(text.split(' ').filter(|word| word.chars().all(char::is_alphabetic)));
    let (mut sides, mut expected) = ([Vec::new(), Vec::new()], Vec::new());
    for bead in 0..900 {
        let shape = if (300..500).contains(&bead) {
            [1, 0]
        } else {
            *pick(&mut random, &[[1, 1], [1, 1], [1, 1], [1, 2], [2, 1], [1, 3]])
        };
        let content = Vec::from_iter((0..6 * shape[0].max(shape[1]).max(2)).map(|_| *pick(&mut random, &words)));
        let numbers = [0, 1].map(|side| {
            let first = sides[side].len() + 1;
            sides[side].extend(
                content.chunks(content.len() / shape[side].max(1)).take(shape[side]).map(|words| words.join(" ")),
            );
            Vec::from_iter((first..=sides[side].len()).map(|number| number.to_string())).join(",")
        });
        expected.push(numbers.join("\t"));
    }
    bench.write("a.txt", sides[0].join("\n"));
    bench.write("b.txt", accented(&sides[1].join("\n")));
    let align = |threads| {
        bench
            .run(&format!("align-sentences a.txt b.txt --model both --presplit --line-numbers --threads {threads}"))
            .text()
    };
    let found = line_numbers(&align(2));
    let right = expected.iter().filter(|bead| found.contains(bead)).count();
    assert!(right >= 800, "{right}");
    for (side, sentences) in sides.iter().enumerate() {
        let numbers =
            found.iter().flat_map(|row| row.split('\t').nth(side).unwrap().split(',').flat_map(str::parse::<usize>));
        assert!(numbers.eq(1..=sentences.len()));
    }
    assert_eq!(align(1), align(2));
}

#[test]
fn running_text_is_split_and_folders_are_paired_by_name() {
    let bench = bench();
    let sentences =
        ["Prof. Smith works in the U.S. office today.", "The train to the city leaves at noon.", "We drink water."];
    for (name, text) in [
        ("a/one.txt", sentences.join(" ")),
        ("b/one.txt", accented(&sentences.join("\n\n").replace("the city", "the\ncity")).replace("Próf", "Prof")),
        ("a/extra.txt", "Alone.".into()),
    ] {
        std::fs::create_dir_all(bench.path(&name[..1])).unwrap();
        bench.write(name, text);
    }
    let run = bench.run("align-sentences a b --model both --line-numbers");
    assert!(run.stderr.contains("left out a/extra.txt"), "{}", run.stderr);
    let rows = run.text();
    assert!(rows.lines().map(|row| row.split('\t').nth(1).unwrap()).eq(sentences), "{rows}");
    assert_eq!(line_numbers(&rows), ["1\t1\tone.txt", "1\t3\tone.txt", "1\t6\tone.txt"]);
    assert_eq!(bench.run("align-sentences a b --model both --format tmx").text().matches("<tu>").count(), 3);
    assert_eq!(bench.run("align-sentences a b --model both -o a/one.txt").status, 2);
}

#[test]
fn a_short_wrapped_text_is_not_cut_at_a_capital() {
    let text = std::fs::read_to_string(crate::common::in_repository("examples/manual.en.txt")).unwrap();
    let lines = Vec::from_iter(text.lines());
    let found = bli::text::running::Document::of(&lines, false, &Default::default()).unwrap();
    assert_eq!(found.sentences.iter().nth(4), Some("Customers in the United States can also order a drive by phone."));
}
