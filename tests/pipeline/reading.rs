//! Every reader, given files as users save them. The samples are model-written.

use std::io::Read;

use bli::formats::bitext::Bitext;
use bli::formats::lexicon;
use bli::formats::lines::TextFile;
use bli::formats::source::{Reading, encoding_named};
use bli::random::Random;
use bli::text::paragraphs::split_paragraph;

use crate::common::{Workbench, pick};

pub const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4"><header srclang="en-GB"/><body>
<tu><prop type="x">no text</prop>
  <tuv xml:lang="de-DE"><seg>Das <bpt i="1">&lt;b></bpt>Haus<ept i="1">&lt;/b></ept> ist <hi>gr&#252;n</hi></seg></tuv>
  <tuv xml:lang="en-GB"><seg><![CDATA[The house]]> is<ph>{\br}</ph>green</seg></tuv></tu>
<tu><tuv xml:lang="EN-gb"><seg>Open %s</seg></tuv><tuv xml:lang="de"><seg>%1$s &amp;öffnen</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>Copied</seg></tuv><tuv xml:lang="de"><seg>Copied</seg></tuv></tu>
<tu><tuv xml:lang="en-GB"><seg>Alone</seg></tuv></tu>
</body></tmx>"#;
const XLIFF_1: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2"><file source-language="en" target-language="de"><body><group>
<trans-unit><source>The <g id="1">house</g> is<x id="2"/>green</source><target>Das <mrk>Haus</mrk> ist grün</target>
  <alt-trans><source>Other</source><target>Anders</target></alt-trans></trans-unit>
<trans-unit><source>Open {name}</source><target>{name} öffnen</target></trans-unit>
<trans-unit translate="no"><source>Brand</source><target>Marke</target></trans-unit>
<trans-unit><source>New</source><target state="needs-translation">Old</target></trans-unit>
</group></body></file></xliff>"#;
const XLIFF_2: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"><x:file><x:unit>
<x:segment><x:source>The <x:pc>house</x:pc> is green</x:source><x:target>Das Haus ist<x:ph/>grün</x:target></x:segment>
<x:ignorable><x:source>a</x:source><x:target>b</x:target></x:ignorable>
<x:segment><x:source>Open</x:source><x:target>öffnen</x:target></x:segment>
<x:segment><x:source>Later</x:source></x:segment></x:unit></x:file></x:xliff>"#;
const PO: &str = r#"msgid ""
msgstr "Language: de\n"

#, fuzzy
msgid "Wrong"
msgstr "Richtig"

msgctxt "colour"
msgid "The :term:`house <building>` "
"is green"
msgstr "Das Haus\nist grün"
msgid "_Open %(count)d"
msgid_plural "Open all"
msgstr[0] "%(count)d öff_nen"
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr "Weg"
"#;
const CSV: &str =
    "Strings for review;;\n;;\nid;English;Deutsch\n1;The house is green;\"Das Haus ist grün\"\n2;Open;öffnen\n";
const LINES: &str = "The house is green ||| Das Haus ist grün\nOpen ||| öffnen\n";
const SAMPLES: [(&str, &str); 6] =
    [("tmx", TMX), ("xlf", XLIFF_1), ("xliff", XLIFF_2), ("po", PO), ("csv", CSV), ("txt", LINES)];
const EXPECTED: [[&str; 2]; 2] = [["The house is green", "Das Haus ist grün"], ["Open", "öffnen"]];

pub fn file(bench: &Workbench, extension: &str, bytes: impl AsRef<[u8]>, reading: &Reading) -> TextFile {
    bench.write(&format!("sample.{extension}"), bytes);
    TextFile::new(bench.path(&format!("sample.{extension}"))).with(reading)
}

pub fn pairs(file: TextFile) -> Result<Vec<[String; 2]>, String> {
    Bitext::new(file, None, None).pairs().and_then(Iterator::collect).map_err(|error| error.to_string())
}

pub fn in_languages(source: &str, target: &str) -> Reading {
    Reading { languages: [Some(source.into()), Some(target.into())], ..Reading::default() }
}

/// The bytes of each way to save a text, and the encoding that must then be named.
fn savings(text: &str) -> Vec<(Vec<u8>, Reading)> {
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let in_two_streams = |compress: fn(&[u8]) -> Box<dyn Read + '_>| {
        let (mut bytes, (first, second)) = (Vec::new(), text.as_bytes().split_at(text.len() / 2));
        compress(first).chain(compress(second)).read_to_end(&mut bytes).unwrap();
        bytes
    };
    let plain: [Vec<u8>; 9] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        in_two_streams(|bytes| Box::new(flate2::read::GzEncoder::new(bytes, Default::default()))),
        in_two_streams(|bytes| Box::new(liblzma::read::XzEncoder::new(bytes, 1))),
        in_two_streams(|bytes| Box::new(zstd::stream::read::Encoder::new(bytes, 1).unwrap())),
    ];
    let legacy = Reading { encoding: Some(encoding_named("latin-1").unwrap()), ..Reading::default() };
    let named = [encoding_rs::WINDOWS_1252.encode(text).0.into(), text.into()].map(|bytes| (bytes, legacy.clone()));
    plain.into_iter().map(|bytes| (bytes, Reading::default())).chain(named).collect()
}

/// A file's pairs as `source => target`, and the notes on it.
pub fn read_with(extension: &str, bytes: impl AsRef<[u8]>, reading: &Reading) -> Result<(Vec<String>, String), String> {
    let bench = Workbench::new();
    let found = pairs(file(&bench, extension, bytes, reading))?;
    let notes = Vec::from_iter(reading.skipped.take_notes().into_iter().map(|note| note.text));
    let notes = notes.join("\n").replace(&bench.path("").display().to_string(), "");
    Ok((found.iter().map(|pair| pair.join(" => ")).collect(), notes))
}

#[track_caller]
pub fn read(extension: &str, bytes: impl AsRef<[u8]>) -> (Vec<String>, String) {
    read_with(extension, bytes, &Reading::default()).unwrap()
}

#[test]
fn every_bitext_format_reads_the_same_however_it_was_saved() {
    let bench = Workbench::new();
    for (extension, text) in SAMPLES {
        for (number, (bytes, reading)) in savings(text).into_iter().enumerate() {
            assert_eq!(pairs(file(&bench, extension, bytes, &reading)).unwrap(), EXPECTED, "{extension} {number}");
        }
    }
    let declared = encoding_rs::WINDOWS_1252.encode(&TMX.replace("UTF-8", "ISO-8859-1")).0.into_owned();
    assert_eq!(pairs(file(&bench, "tmx", declared, &Reading::default())).unwrap(), EXPECTED);
}

#[test]
fn languages_pick_the_sides_and_a_third_must_not_be_guessed_away() {
    let bench = Workbench::new();
    for (extension, text) in &SAMPLES[..5] {
        let swapped = EXPECTED.map(|[source, target]| [target, source]);
        assert_eq!(pairs(file(&bench, extension, text, &in_languages("de", "en"))).unwrap(), swapped, "{extension}");
        assert!(pairs(file(&bench, extension, text, &in_languages("en", "fi"))).is_err(), "{extension}");
    }
    let three = TMX.replace("Alone</seg></tuv>", "Alone</seg></tuv><tuv lang='fr'><seg>Seul</seg></tuv>");
    assert!(
        pairs(file(&bench, "tmx", &three, &Reading::default()))
            .unwrap_err()
            .contains("tmx:8: the file has the languages")
    );
    assert_eq!(pairs(file(&bench, "tmx", &three, &in_languages("English", "fra"))).unwrap(), [["Alone", "Seul"]]);
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    let bench = Workbench::new();
    let unmarked: Vec<u8> = "a ||| b\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (extension, bytes, message) in [
        ("tmx", TMX[..TMX.find("<tu><tuv").unwrap()].into(), "tmx:6: the file ends inside"),
        ("tmx", TMX.replace("</hi>", "</b>").into(), "tmx:4: "),
        ("tmx", format!("<tmx>{}", "<a>".repeat(100_000)).into(), "nest more than 256"),
        ("tmx", format!("<tmx><tu><tuv><seg>{}", "a".repeat(17 << 20)).into(), "longer than 16 MiB"),
        ("tmx", "<?xml version='1.0'?><html/>".into(), "neither TMX nor XLIFF"),
        ("po", PO.replace("\"is green\"", "\"is green").into(), "po:10: expected"),
        ("po", "msgid \"a\"\nmsgstr \"\"\n".into(), "no translated units"),
        ("csv", "a b,c d\r\n\r\ne,\"f\r\ng,h\r\n".into(), "csv:3: a quote is opened"),
        ("csv", "a b,c d\ne,f\nh,j\nk,l\nm,n\n\ne, f,g\n".into(), "csv:7: 3 columns, expected 2"),
        ("txt", unmarked, "txt:1: this looks like UTF-16"),
        ("txt", savings(LINES)[6].0[..30].into(), "sample.txt: "),
    ] {
        let error = pairs(file(&bench, extension, bytes, &Reading::default())).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_lexicon_reads_the_same_from_muse_and_from_any_spreadsheet() {
    let bench = Workbench::new();
    for text in [
        "haus house\ngrün green\nzug train\n",
        "haus\thouse\ngrün green\n\nzug\ttrain\t\n",
        "source,target\nHaus,House\n,\n\"grün\",\"green\"\nzug, train\n",
        "My glossary;\n;\nDeutsch;Englisch\nhaus;house\ngrün;green\nzug;train\n",
        "sep=;\nhaus;house;0,9;3\ngrün;green;0,8;2\nzug;train;0,7;1\n",
        "Exported,today\n\nno,Target term,Source term,note\n1,house,haus,a building\n2,green,grün,\n3,train,zug,\n",
        "de\ten\n\"haus\"\t\"house\"\ngrün\tgreen\nzug\ttrain\n",
    ] {
        for (bytes, reading) in savings(text) {
            let entries = lexicon::read(&file(&bench, "txt", bytes, &reading)).unwrap().entries;
            let words: Vec<String> =
                entries.iter().map(|entry| format!("{}={}", entry.source, entry.target).to_lowercase()).collect();
            assert_eq!(words, ["haus=house", "grün=green", "zug=train"], "{text}");
        }
    }
    let error = lexicon::read(&file(&bench, "txt", "haus house\nzug fast train\n", &Reading::default())).unwrap_err();
    assert!(error.to_string().contains("txt:2: more than two words"), "{error}");
}

#[test]
fn any_text_comes_back_from_csv_po_tmx_and_xliff() {
    let (bench, mut random) = (Workbench::new(), Random(7));
    let pieces = ["Wort", "é", "語", "😀", "\"", "'", ",", ";", " x ", "< ", " > ", " & ", "\\z", "#", "]]>"];
    for _ in 0..100 {
        let mut text = |start: &str| {
            format!("{start}{}z", String::from_iter((0..random.below(8)).map(|_| *pick(&mut random, &pieces))))
                .replace("  ", " ")
        };
        let expected: Vec<[String; 2]> = (0..4).map(|_| [text("s"), text("t")]).collect();
        let each = |unit: fn(&str, &str) -> String, escape: fn(&str) -> String| {
            String::from_iter(expected.iter().map(|[source, target]| unit(&escape(source), &escape(target))))
        };
        let csv = each(|a, b| format!("\"{a}\",\"{b}\"\n"), |text| text.replace('"', "\"\""));
        let po = each(
            |a, b| format!("msgid \"{a}\"\nmsgstr \"{b}\"\n"),
            |text| text.replace('\\', "\\\\").replace('"', "\\\""),
        );
        let unit = |a: &str, b: &str| {
            format!("<tu><tuv lang='de'><seg>{a}</seg></tuv><tuv lang='en'><seg>{b}</seg></tuv></tu>")
        };
        let tmx = format!("<tmx>{}</tmx>", each(unit, |text| quick_xml::escape::escape(text).into()));
        let unit = |a: &str, b: &str| format!("<trans-unit><source>{a}</source><target>{b}</target></trans-unit>");
        let xliff = format!("<xliff>{}</xliff>", each(unit, |text| quick_xml::escape::escape(text).into()));
        for (extension, text) in [("csv", csv), ("po", po), ("tmx", tmx), ("xlf", xliff)] {
            assert_eq!(pairs(file(&bench, extension, &text, &Reading::default())).unwrap(), expected, "{text}");
        }
    }
}

#[test]
fn damage_never_crashes_a_reader_and_its_error_names_the_file() {
    let (bench, mut random) = (Workbench::new(), Random(8));
    for _ in 0..2000 {
        let (extension, text) = pick(&mut random, &SAMPLES);
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..=random.below(4) {
            let start = random.below(bytes.len());
            let end = bytes.len().min(start + random.below(9));
            bytes.splice(start..end, [*pick(&mut random, b"<>&\"\n\r\t;,\0\xff#\\ ")]);
        }
        let damaged = file(&bench, extension, bytes, &Reading::default());
        let errors = [lexicon::read(&damaged).err().map(|error| error.to_string()), pairs(damaged).err()];
        assert!(errors.iter().flatten().all(|error| error.contains("sample.")), "{errors:?}");
    }
}

#[test]
fn keep_going_gives_a_malformed_line_an_empty_result_and_counts_it() {
    let bench = Workbench::new();
    let too_long = ["a".repeat(17 << 20), "a ".repeat(5000) + "||| a"].join("\n");
    bench.write("pairs", [b"broken\nHaus ||| Haus\n\xff ||| a\n", too_long.as_bytes(), b"\nZug ||| Zug\n"].concat());
    let run = bench.run("align pairs --model bert --keep-going");
    assert!(run.stderr.contains("passed over 4 malformed lines; the first is pairs:1: no"), "{}", run.stderr);
    assert_eq!(run.text(), "\n0-0\n\n\n\n0-0\n");
}

#[test]
fn ids_before_sentences_are_no_part_of_them() {
    let bench = Workbench::new();
    for side in ["de", "en"] {
        let lines = bench.read(&format!("{side}.txt"));
        bench.write(
            side,
            String::from_iter((1..).zip(lines.lines()).map(|(number, line)| format!("{side}-{number}\t{line}\n"))),
        );
    }
    let with_ids = bench.run("mine de en --model bert --threshold 1 --ids").text();
    let plain = bench.run("mine de.txt en.txt --model bert --threshold 1 --line-numbers").text();
    assert!(with_ids.contains("\tde-") && with_ids.replace("\tde-", "\t").replace("\ten-", "\t") == plain);
}

#[test]
fn paragraphs_give_the_lexicon_of_their_sentences() {
    let sentences = split_paragraph("Dr. Roth kam am 3. Mai. Wer war da? 我不知道。好的。");
    assert_eq!(sentences, ["Dr. Roth kam am 3. Mai.", "Wer war da?", "我不知道。", "好的。"]);
    let unmarked = "wört ".repeat(1000);
    assert!(
        split_paragraph(&unmarked).iter().all(|piece| piece.len() <= 704)
            && split_paragraph(&unmarked).concat() == unmarked.trim()
    );

    let bench = Workbench::new();
    let text = bench.read("de.txt");
    bench.write(
        "paragraphs",
        String::from_iter(Vec::from_iter(text.lines()).chunks(20).map(|lines| lines.join(" ") + "\n")),
    );
    let [whole, split] = ["paragraphs", "de.txt"]
        .map(|name| bench.run(&format!("induce {name} en.txt --model bert --threshold 1")).text());
    let shared = whole.lines().filter(|line| split.contains(&line[..line.rfind("\t0.").unwrap()])).count();
    assert!(shared > 50 && 10 * shared > 9 * split.lines().count(), "{shared}");
}
