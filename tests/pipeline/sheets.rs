//! Headers, columns, and files in the wrong place. The samples are model-written.

use bli::formats::lexicon;
use bli::formats::source::Reading;

use crate::common::Workbench;
use crate::reading::{TMX, file, in_languages, read, read_with};

const PAIRS: [&str; 2] = ["Open it => Mach auf", "Shut it => Mach zu"];

/// The same table as CSV and as TSV, in which a header keeps its line's place.
fn both_ways(table: &str, reading: &Reading) -> [(Vec<String>, String); 2] {
    let (mut pairs, notes) = read_with("tsv", table.replace(',', "\t"), reading).unwrap();
    pairs.drain(..usize::from(notes.contains("read as a header")));
    [read_with("csv", table, reading).unwrap(), (pairs, notes)]
}

#[test]
fn an_unmistakable_header_picks_the_columns() {
    for table in [
        "source,target\nOpen it,Mach auf\nShut it,Mach zu",
        "Englisch,Deutsch\nOpen it,Mach auf\nShut it,Mach zu",
        "Translation,Source\nMach auf,Open it\nMach zu,Shut it",
        "id,en-US,de_DE\n1,Open it,Mach auf\n2,Shut it,Mach zu",
        "Key,English (United States),German (de-DE)\nk1,Open it,Mach auf\nk2,Shut it,Mach zu",
        "Source language,Target language,source_text,target_text\nen,de,Open it,Mach auf\nen,de,Shut it,Mach zu",
        "key,comment,Text [en],Text [de]\nk1,a,Open it,Mach auf\nk2,b,Shut it,Mach zu",
        "id,text,translation\n1,Open it,Mach auf\n2,Shut it,Mach zu",
        "Source ID,Source,Target,Note\nk1,Open it,Mach auf,a\nk2,Shut it,Mach zu,b",
    ] {
        for (pairs, notes) in both_ways(table, &Reading::default()) {
            assert!(pairs == PAIRS && notes.ends_with(":1: read as a header"), "{table}: {pairs:?} {notes}");
        }
    }
    for (pairs, _) in both_ways("de,fr,en\nMach auf,a,Open it\nMach zu,b,Shut it", &in_languages("en", "de")) {
        assert_eq!(pairs, PAIRS);
    }
}

#[test]
fn columns_that_fit_equally_are_not_guessed_between() {
    let chinese = "English,Chinese (Simplified),Chinese Traditional\nbus,巴士,公車\n";
    assert_eq!(read_with("csv", chinese, &in_languages("en", "zh-TW")).unwrap().0, ["bus => 公車"]);
    let sided = "Source (en),Target (de)\nhouse,Haus\n";
    let from_german = Reading { languages: [Some("de".into()), None], ..Reading::default() };
    assert_eq!(read_with("csv", sided, &from_german).unwrap().0, ["Haus => house"]);
    for (table, reading) in [
        (chinese, in_languages("en", "zh")),
        (sided, in_languages("fr", "es")),
        ("English,French (Canada),French (France)\na,b,c\n", in_languages("en", "fr-FR")),
        ("Source,Sentence,Translation\nweb,a,b\n", Reading::default()),
        ("Original,Source,Target\nmain,a,b\n", Reading::default()),
    ] {
        assert!(read_with("csv", table, &reading).unwrap_err().contains("sample.csv:1: "), "{table}");
    }
}

#[test]
fn a_stray_quote_is_kept_or_named() {
    assert_eq!(read("csv", "\"Yes\" he said,\"Ja\"\na,b\n").0, ["\"Yes\" he said => Ja", "a => b"]);
    let error = read_with("csv", "a,b\nc,d\ne,\"f\ng,h\ni,a \"j\" k\n", &Reading::default()).unwrap_err();
    assert!(error.contains("csv:3: a quote"), "{error}");
}

#[test]
fn any_other_first_row_is_data() {
    for (row, is_doubtful) in [
        ("Englisch,English", false),
        ("source,Quelle", false),
        ("Wort,word", false),
        ("#1 der Welt,number one", false),
        ("My text,Mi texto", false),
        ("Ja,Da", true),
        ("it,es", true),
        ("Suomi,Englanti", true),
    ] {
        for (pairs, notes) in both_ways(&format!("{row}\nOpen it,Mach auf\n"), &Reading::default()) {
            assert_eq!(pairs, [&row.replace(',', " => "), PAIRS[0]]);
            assert_eq!(notes.contains("could be a header"), is_doubtful, "{row}: {notes}");
        }
    }
}

#[test]
fn keys_and_tags_are_not_text() {
    assert_eq!(read("csv", "en,de,menu.open,Open it,Mach auf\nen,de,k2,Shut it,Mach zu").0, PAIRS);
    for (extension, table) in [("csv", "k1,Open it\nk2,Shut it"), ("tsv", "1\tOpen it\n2\tShut it")] {
        let error = read_with(extension, table, &Reading::default()).unwrap_err();
        assert!(error.contains("`columns`"), "{error}");
    }
}

#[test]
fn separators_inside_cells_are_text() {
    assert_eq!(read("csv", "\"a\tb\",c\n\"d\te\",f\n").0, ["a\tb => c", "d\te => f"]);
    assert_eq!(read("csv", "source,target\na; b,c; d\ne; f,g\n").0, ["a; b => c; d", "e; f => g"]);
    assert_eq!(read("csv", "a, b;c, d\ne, f;g, h\n").0, ["a, b => c, d", "e, f => g, h"]);
    assert_eq!(read("csv", "a\t\"b\r\n\"\"c\"\"\"\r\n\"d\ne\"\t\"f\ng\"\r\n").0, ["a => b\n\"c\"", "d\ne => f\ng"]);
    assert_eq!(read("csv", "a\t\"b\nc\"\td\n").0, ["a => \"b", "c\" => d"]);
}

#[test]
fn a_spreadsheets_tabs_may_have_a_title_and_quotes_but_speech_keeps_its_own() {
    let quoted = "Strings\t\n\"en\"\t\"de\"\n\"Open it\"\t\"Mach auf\"\n\"Shut it\"\t\"Mach zu\"\n";
    assert_eq!(read("tsv", quoted).0[2..], PAIRS);
    assert_eq!(
        read("tsv", "\"Go.\"\t\"Geh.\"\nNo.\t\"Sag \"\"nein\"\"\"\n").0,
        ["\"Go.\" => \"Geh.\"", "No. => Sag \"nein\""]
    );
}

#[test]
fn line_numbers_are_read_as_spreadsheets_write_them() {
    let bench = Workbench::new();
    bench.write("found", "1\t20\n3\t4\n");
    assert!(bench.pipe("eval mine - found", "1.0\t2E+01\t\n\"3\"\t\"4\"\n").text().ends_with("f1=100.0\n"));
    bench.pipe("eval mine - found", "source\ttarget\n1\t20\n").fails(1, "input:1: expected two line numbers");
}

#[test]
fn columns_are_picked_by_number_or_name() {
    let bench = Workbench::new();
    let expected = bench.pipe("score - --model bert", "Open it\tMach auf\nShut it\tMach zu\n").text();
    let rows = "https://a\thttps://b\tMach auf\tOpen it\t0.9\nhttps://c\thttps://d\tMach zu\tShut it\t0.8\n";
    assert_eq!(bench.pipe("score - --model bert --columns 4,3", rows).text(), expected);
    bench.write("named.csv", format!("a\tb\tTheirs\tOurs\tc\n{rows}").replace('\t', ";"));
    assert_eq!(bench.run("score named.csv --model bert --columns ours,theirs").text(), expected);
    let tagged = "en\tde\tOpen it\tMach auf\nen\tde\tShut it\tMach zu\n";
    assert_eq!(bench.pipe("score - --model bert --columns 3,4", tagged).text(), expected);
    bench.pipe("score - --model bert", rows).fails(1, "input:1: 5 tab-separated columns, expected 2; --columns");
    bench.pipe("score - --model bert --columns 4,6", rows).fails(1, "input:1: no column 6 among the 5");
}

#[test]
fn numbers_before_sentences_are_no_words() {
    let bench = Workbench::new();
    let expected = bench.pipe("align - --model bert", "der Hund ||| the dog\n3 Katzen ||| 3 cats\n").text();
    bench.write("de", "0\tder Hund\n1\t3 Katzen\n");
    bench.write("en", "0\tthe dog\n1\t3 cats\n\n");
    assert_eq!(bench.run("align de en --model bert").text(), expected);
    bench.write("shifted", "0\tthe dog\n2\tno cats\n");
    bench.run("align de shifted").fails(1, "shifted:2: its number is 2, but that in de is 1");
    assert_eq!(
        bench.pipe("align - --model bert", "0\tder Hund ||| the dog\n1\t3 Katzen ||| 3 cats\n").text(),
        expected
    );
}

#[test]
fn a_lexicon_loses_no_first_entry() {
    let bench = Workbench::new();
    for text in [
        "grün green\nzug\ttrain\n",
        "#tag\t#tag\nzug\ttrain\n",
        "to zu\nzug train\n",
        "# My words, new\ngrün,green\nzug,train\n",
    ] {
        assert_eq!(lexicon::read(&file(&bench, "txt", text, &Reading::default())).unwrap().entries.len(), 2, "{text}");
    }
}

#[test]
fn a_known_format_in_the_wrong_place_is_refused_by_name() {
    let bench = Workbench::new();
    bench.write("a.tmx", TMX);
    bench.write("unnamed", TMX);
    bench.write("a.po", "# A comment\nmsgid \"a\"\nmsgstr \"b\"\n");
    bench.write("a.tbx", "<?xml version='1.0'?>\n<martif/>\n");
    bench.write("a.jsonl", "{\"source\": \"a\", \"target\": \"b\"}\n");
    bench.write("a.tsv", "a\tb\nc\td\n");
    bench.write("a.xlsx", b"PK\x03\x04\x14\0\xff");
    bench.write("a.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0");
    bench.write("mac", "one\rtwo\r\n");
    for (arguments, message) in [
        ("lexicon a.tmx a.tmx", "a.tmx:1: this is TMX"),
        ("induce unnamed en.txt", "unnamed:1: this is XML"),
        ("mine de.txt a.po", "this is gettext PO"),
        ("align a.tsv a.tsv", "a.tsv: its lines have several columns"),
        ("align a.jsonl", "this is JSON"),
        ("align a.tbx", "TBX is neither"),
        ("score a.xlsx", "Excel"),
        ("eval lexicon a.tbx a.tsv", "a.tbx: no entries"),
        ("eval lexicon a.tsv a.po", "this is gettext PO"),
        ("vectors lexicon a.bin a.bin", "a fastText model"),
        ("embed mac -o out.npy", "CR alone"),
    ] {
        bench.run(arguments).fails(1, message);
    }
}
