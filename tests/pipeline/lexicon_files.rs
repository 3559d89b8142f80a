//! Every lexicon format that is written can be read.

use bli::formats::lexicon;
use bli::formats::lines::TextFile;
use bli::formats::source::Reading;
use bli::lexicon::Lexicon;

use crate::common::Workbench;

fn read(bench: &Workbench, name: &str) -> Lexicon {
    lexicon::read(&TextFile::new(bench.path(name))).unwrap()
}

fn pairs(lexicon: &Lexicon) -> Vec<String> {
    lexicon.entries.iter().map(|entry| format!("{} = {}", entry.source, entry.target)).collect()
}

/// Of each entry's first example: its sentences, the words that are marked in them, and their ids.
fn first_examples(lexicon: &Lexicon) -> Vec<[[String; 2]; 3]> {
    let shown = |example: &bli::lexicon::Example| {
        let quoted = lexicon.sentences[example.pair].clone();
        let words = [0, 1].map(|side| example.spans[side].of(&quoted.texts[side]).to_lowercase());
        [quoted.texts, words, quoted.ids]
    };
    lexicon.entries.iter().map(|entry| shown(&entry.examples[0])).collect()
}

#[test]
fn each_format_gives_back_what_it_holds() {
    let bench = Workbench::new();
    bench.write("pairs", "😀 Größe house\t😀 Größe house <b>\n\nwater & cold\twater & cold\n");
    let write = |name: &str| {
        let cut = if name.contains('2') { "" } else { " --min-score 0" };
        bench
            .run(&format!(
                "lexicon pairs --model bert --aligner argmax --source-lang de --target-lang en -o {name}{cut}"
            ))
            .text();
        read(&bench, name)
    };
    let full = write("x.jsonl");
    assert!(pairs(&full).contains(&"Größe = Größe".into()) && full.entries[0].features.inputs.is_some());
    assert!(first_examples(&full).iter().any(|[_, words, ids]| words[0] == "water" && *ids == ["3", "3"]));
    let mut again = Vec::new();
    lexicon::write(&mut again, &full, lexicon::LexiconFormat::Jsonl, &full.languages).unwrap();
    assert_eq!(String::from_utf8(again).unwrap(), bench.read("x.jsonl"));

    let figures = |lexicon: &Lexicon| Vec::from_iter(lexicon.entries.iter().map(|entry| (entry.score, entry.count)));
    for name in ["x.tsv", "x.csv", "x.tbx", "x.html", "x.html.gz"] {
        let loaded = write(name);
        assert_eq!((pairs(&loaded), figures(&loaded)), (pairs(&full), figures(&full)), "{name}");
    }
    let [termbase, page] = ["x.tbx", "x.html"].map(|name| read(&bench, name));
    assert_eq!(first_examples(&page), first_examples(&full));
    assert!(first_examples(&termbase).iter().zip(first_examples(&full)).all(|(found, whole)| found[..2] == whole[..2]));
    assert!(
        [&full, &termbase, &page].iter().all(|lexicon| lexicon.languages == [Some("de".into()), Some("en".into())])
    );
    assert!(pairs(&write("x.muse")).contains(&"größe = größe".into()));
    assert!(["x.s2t", "x.t2s"].iter().all(|name| pairs(&write(name)).contains(&"house = house".into())));

    bench.write("y.s2t", "house Haus 0.75\nNULL Haus 0.25\n");
    bench.write("y.t2s", "Haus house 0.75\n");
    assert!(["y.s2t", "y.t2s"].iter().all(|name| pairs(&read(&bench, name)) == ["Haus = house"]));
}

#[test]
fn examples_of_induced_entries_have_their_files_ids() {
    let bench = Workbench::new();
    let with_ids = bench
        .read("de.txt")
        .lines()
        .zip(1..)
        .map(|(line, number)| format!("de-{number}\t{line}\n"))
        .collect::<String>();
    bench.write("ids.txt", with_ids);
    bench.run("induce ids.txt en.txt --model bert --keep 0.5 --min-score 0 --min-count 1 -o x.jsonl").text();
    let corpora = ["de.txt", "en.txt"].map(|name| bench.read(name));
    let quoted = read(&bench, "x.jsonl").sentences;
    assert!(quoted.len() > 20);
    for pair in quoted {
        let lines = [pair.ids[0].strip_prefix("de-").unwrap(), &pair.ids[1]].map(|id| id.parse::<usize>().unwrap() - 1);
        assert_eq!([0, 1].map(|side| corpora[side].lines().nth(lines[side]).unwrap()), pair.texts);
    }
}

#[test]
fn other_tools_termbases_are_read_in_either_direction() {
    let bench = Workbench::new();
    bench.write(
        "2019.tbx",
        r#"<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"><text><body>
        <conceptEntry id="1"><langSec xml:lang="de"><termSec><term>Datei</term></termSec>
          <termSec><term>File</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
          <termSec><term>Dokument</term></termSec></langSec>
          <langSec xml:lang="en"><termSec><term>file</term></termSec></langSec></conceptEntry>
        <conceptEntry id="2"><langSec xml:lang="en"><termSec><term>alone</term></termSec></langSec></conceptEntry>
        </body></text></tbx>"#,
    );
    assert_eq!(pairs(&read(&bench, "2019.tbx")), ["file = Datei", "file = Dokument"]);
    let from_german = Reading { languages: [Some("de".into()), None], ..Reading::default() };
    let turned = lexicon::read(&TextFile::new(bench.path("2019.tbx")).with(&from_german)).unwrap();
    assert_eq!(pairs(&turned), ["Datei = file", "Dokument = file"]);
    assert_eq!(from_german.skipped.total(), 1);

    let language = |tag: &str| {
        format!(r#"<langSet xml:lang="{tag}"><ntig><termGrp><term>{tag}</term></termGrp></ntig></langSet>"#)
    };
    let languages = ["de", "en", "fr"].map(language).concat();
    bench.write("2008.tbx", format!("<martif><text><body>\n<termEntry>{languages}</termEntry></body></text></martif>"));
    bench.run("eval lexicon 2008.tbx 2008.tbx").fails(1, "2008.tbx:2: the file has the languages de, en, fr");
    assert!(
        bench.run("eval lexicon 2008.tbx 2008.tbx --source-lang fr --target-lang de").text().starts_with("p1=100.0")
    );
}
