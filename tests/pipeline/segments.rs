//! The view of a segment that models read, and the placeholders that examples show. The samples are model-written.

use bli::formats::bitext::Bitext;
use bli::formats::source::Reading;
use bli::random::Random;

use crate::common::{Workbench, pick};
use crate::reading::{file, read};

fn catalogue(source: &str, target: &str) -> String {
    let [source, target] = [source, target].map(|text| text.replace('\\', "\\\\").replace('"', "\\\""));
    format!("msgid \"{source}\"\nmsgstr \"{target}\"\n")
}

#[test]
fn the_view_has_every_word_whole_and_apart() {
    for (original, view) in [
        ("Param&egrave;tres &Eacute;t&#233; doesn&#x2019;t isn&#146;t", "Paramètres Été doesn’t isn’t"),
        ("Tom&nbsp;&amp; Jerry, R&D; Sil&shy;ben &brandName; &#xD83D;&#xDE42;", "Tom & Jerry, R&D; Silben 🙂"),
        ("<p>One</p><p>two<br>three</p>four<li>five<td>six", "One two three four five six"),
        ("<b><i>H</i></b>ouse <a href='x'>Home</a><a href = \"y\" download>About</a>", "House Home About"),
        ("<g0>Un</g0>dock the<x1/>pane<!-- a note -->now", "Undock the pane now"),
        (r"First\nsecond\nThird", "First second Third"),
        ("%1$sRead%2$s %shere%s %(name)sand %1files %dMB", "Read here and files MB"),
        ("100%sure, 5%% off, %count% left", "100%sure, 5% off, left"),
        ("Go to https://example.org/a?b=1&c=2. Then (www.example.org),stop", "Go to . Then ( ),stop"),
        (
            "詳細はhttps://example.org/helpを参照 https://example.org/ดูที่ https://example.org/a에서",
            "詳細は を参照 ดูที่ 에서",
        ),
        ("Mail a.b@example.org或者 {0, number, integer} {{name}}x", "Mail 或者 x"),
        ("{n, plural, offset:1 =0 {no files} one {# file} other {{n} files}} left", "no files file files left"),
        ("{g, select, f {She has {n, plural, one {a cat} other {cats}}} other {They}}", "She has a cat cats They"),
        ("Delete file{n, plural, one {} other {s}}", "Delete file files"),
        ("Found {0,choice,0#no match|1#one match|1<{0} matches}", "Found no match one match matches"),
        ("You have{n, plural, one { one} other { many}}left", "You have one many left"),
        (
            r"In C:\new\notes, Q&A or Frage&Antwort, it\'s late\u2026",
            r"In C:\new\notes, Q&A or Frage&Antwort, it's late…",
        ),
        ("<a href='%1$s' %2$s>a</a> %1$#@x@ b %<name>s c %n d %.*s <0>e</0> {{ f|g }} {% if %} ###ID###", "a b c d e"),
        (r"https://a.example&nbsp;one https://a.example/?b=1&amp;c=2\ntwo", "one two"),
        ("Please select {a, b} {", "Please select {a, b} {"),
    ] {
        assert_eq!(read("po", catalogue(original, "x")).0, [format!("{view} => x")], "{original}");
    }
    assert_eq!(read("po", catalogue("Open <path><url>", "<Pfad> öffnen<url>")).0, ["Open path => Pfad öffnen"]);
    // A name is the same on both sides.
    assert_eq!(read("po", catalogue("Join %site, @name %dms", "%site @name los %dms")).0, ["Join , ms => los ms"]);
}

#[test]
fn no_code_takes_or_joins_any_word() {
    let mut random = Random(15);
    let words = ["Haus", "öffnen", "slow", "drei", "語", "Ωμέγα", "x"];
    let codes = ["%s", "%1$s", "{0}", "{{a}}", "${b}", "<br>", "<x0/>", "</p><p>", "&nbsp;", " https://a.example/b "];
    for _ in 0..300 {
        let chosen = Vec::from_iter((0..=random.below(5)).map(|_| *pick(&mut random, &words)));
        let original = String::from_iter(chosen.iter().flat_map(|&word| [word, *pick(&mut random, &codes)]));
        assert_eq!(read("po", catalogue(&original, "y")).0, [format!("{} => y", chosen.join(" "))], "{original}");
    }
}

#[test]
fn placeholders_keep_their_places() {
    let bench = Workbench::new();
    let sample = file(&bench, "po", catalogue("%s saved  {0}{1} files (%d)", "x"), &Reading::default());
    let pair = Bitext::new(sample, None, None).segments().unwrap().next().unwrap().unwrap();
    let mut shown = pair.texts[0].clone();
    for placeholder in pair.placeholders[0].iter().rev() {
        shown.replace_range(placeholder.gap.start as usize..placeholder.gap.end as usize, &placeholder.written);
    }
    assert_eq!([&pair.texts[0], &shown], ["saved files ( )", "%s saved {0}{1} files (%d)"]);
}

#[test]
fn examples_show_placeholders_and_still_mark_their_words() {
    let bench = Workbench::new();
    bench.write("de.po", catalogue("%s keeps {0} files", "Dateien behält %s{0}"));
    bench.write("links", "0-1 1-0\n");
    let entries = bench.run("lexicon de.po --links links --min-score 0 --format jsonl").text();
    assert_eq!(entries.lines().count(), 2);
    for entry in entries.lines().map(|line| line.parse::<serde_json::Value>().unwrap()) {
        for (side, shown) in [("source", "%s keeps {0} files"), ("target", "Dateien behält %s{0}")] {
            let example = &entry["examples"][0];
            let [start, end] = [0, 1].map(|end| example[format!("{side}_bytes")][end].as_u64().unwrap() as usize);
            assert_eq!([&example[side], &entry[side]], [shown, &shown[start..end]]);
        }
    }
}
