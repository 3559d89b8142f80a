//! Terms of several words, and the formats that results are written in. The samples are model-written.

use crate::common::Workbench;

/// Each pair is `source ||| target ||| links`.
fn bench_of(pairs: impl IntoIterator<Item = impl AsRef<str>>) -> Workbench {
    let (bench, mut text, mut links) = (Workbench::new(), String::new(), String::new());
    for pair in pairs {
        let (sides, linked) = pair.as_ref().rsplit_once(" ||| ").unwrap();
        (text, links) = (text + sides + "\n", links + linked + "\n");
    }
    bench.write("pairs", text);
    bench.write("links", links);
    bench
}

const LEXICON: &str = "lexicon pairs --links links --min-score 0";

#[test]
fn terms_are_units_and_not_every_linked_span() {
    let letters = || ('a'..='t').map(|letter| letter.to_string().repeat(7));
    let bench = bench_of(letters().flat_map(|word| {
        [
            format!("die Europäische Union {word} . ||| the European Union {word} . ||| 0-0 1-1 2-2 3-3 4-4"),
            format!("{word} die Speicherort . ||| {word} the file location . ||| 0-0 1-1 2-1 2-2 2-3 3-4"),
            format!("{word} Union , die Datei . ||| {word} Union , the file . ||| 0-0 1-1 2-2 3-3 4-4 5-5"),
        ]
    }));
    let lexicon = bench.run(&format!("{LEXICON} --max-words 3")).text();
    let terms: Vec<Vec<&str>> =
        lexicon.lines().filter(|line| line.contains(' ')).map(|line| line.split('\t').take(2).collect()).collect();
    assert_eq!(terms, [["Europäische Union", "European Union"], ["Speicherort", "file location"]]);
    assert!(lexicon.find("Speicherort\tfile location") < lexicon.find("Speicherort\tfile\t"));
    assert!(!bench.run(LEXICON).text().contains(' '));
}

#[test]
fn lexical_tables_are_relative_frequencies_of_tokens_as_written() {
    let bench = bench_of(["▁Haus , ||| ▁house ||| 0-0", "▁Haus ||| ▁the ▁home ||| 0-1", "▁haus ||| ▁house ||| 0-0"]);
    bench.run("lexicon pairs --links links -o lex.s2t --reverse-table lex.t2s").text();
    let forward = "NULL , 1.0000000\n▁the NULL 1.0000000\n▁home ▁Haus 0.5000000\n▁house ▁Haus 0.5000000\n▁house ▁haus 1.0000000\n";
    assert_eq!(bench.read("lex.s2t"), forward);
    assert!(bench.read("lex.t2s").contains("▁Haus ▁house 0.5000000\n"));
}

#[test]
fn users_text_stays_text_in_every_format() {
    let bench = bench_of(["😀 =Größe a<b>&c \u{1} ||| +size </script>x ||| 1-0 2-1"]);
    let written =
        |format: &str| bench.run(&format!("{LEXICON} --source-lang de --target-lang en --format {format}")).text();
    let csv = written("csv");
    assert!(csv.starts_with("\u{feff}\"source\",") && csv.contains("\r\n\"'=Größe\",\"'+size\",0."), "{csv}");
    assert!(written("muse").starts_with("=größe +size\n"));
    let tbx = written("tbx");
    assert!(tbx.contains("<langSet xml:lang=\"de\"><tig><term>a&lt;b&gt;&amp;c</term>") && !tbx.contains('\u{1}'));
    assert!(!written("html").contains("</script>x") && written("html").contains("[[0,3,9,0,5]]"));
    let first: serde_json::Value = serde_json::from_str(written("jsonl").lines().next().unwrap()).unwrap();
    assert_eq!(
        (&first["examples"][0]["source_bytes"], &first["features"]["source_count"]),
        (&serde_json::json!([5, 13]), &1.into())
    );

    bench.run(&format!("{LEXICON} -o gold.tsv")).text();
    for name in ["found.csv.gz", "found.muse.xz", "found.tsv.zst"] {
        bench.run(&format!("{LEXICON} -o {name}")).text();
        assert!(String::from_utf8(std::fs::read(bench.path(name)).unwrap()).is_err());
        assert!(bench.run(&format!("eval lexicon gold.tsv {name}")).text().contains("f1=100.0"), "{name}");
    }
}

#[test]
fn mined_pairs_come_back_from_every_format() {
    let bench = Workbench::new();
    let mine = |output: &str| bench.run(&format!("mine de.txt en.txt --model bert --threshold 1 {output}")).text();
    let links = |input: &str| bench.run(&format!("align {input} --model bert")).text();
    mine("-o pairs.tsv --parallel pairs.de pairs.en");
    mine("-o pairs.tmx --source-lang de --target-lang en");
    mine("-o pairs.csv --line-numbers");
    assert!(links("pairs.tsv").lines().count() > 20);
    for input in ["pairs.de pairs.en", "pairs.tmx", "pairs.csv"] {
        assert_eq!(links(input), links("pairs.tsv"), "{input}");
    }
}
