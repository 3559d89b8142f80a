use bli::random::Random;
use quick_xml::events::Event;

use crate::common::{Workbench, accented, example_lines, pick, write_bilingual_model};

/// The text of a well-formed segment, and its tags with their parents, sorted.
fn parsed(segment: &str) -> (String, Vec<String>) {
    let (mut reader, mut text, mut open, mut tags) =
        (quick_xml::Reader::from_str(segment), String::new(), Vec::new(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().unwrap_or_else(|fault| panic!("{fault}: {segment}"));
        let written = &segment[start..reader.buffer_position() as usize];
        match event {
            Event::Start(_) | Event::Empty(_) => tags.push(open.concat() + written),
            Event::End(_) => drop(open.pop()),
            Event::Eof => break,
            _ => text += &quick_xml::escape::unescape(written).unwrap(),
        }
        open.extend(matches!(event, Event::Start(_)).then(|| written.to_string()));
    }
    assert!(open.is_empty(), "{segment}");
    tags.sort();
    (text, tags)
}

fn bench() -> Workbench {
    let bench = Workbench::new();
    write_bilingual_model(&bench.path("both"));
    bench
}

#[test]
fn any_tags_come_back_once_and_well_formed_around_the_same_text() {
    let (mut random, lines) = (Random(20), example_lines("en.txt"));
    let extras = ["", "", " R&D", " a < b", " [保存]を", " 파일을", "  x", "fooBar", " „ja“", " ]]>"];
    let mut pairs = Vec::new();
    for _ in 0..600 {
        let (line, mut source, mut open) = (pick(&mut random, &lines), String::new(), 0);
        for (place, letter) in line.chars().filter(|letter| !"<&".contains(*letter)).enumerate() {
            match random.below(40) {
                0 | 1 => (source, open) = (source + &format!("<g id=\"{place}\">"), open + 1),
                2 | 3 if open > 0 => (source, open) = (source + "</g>", open - 1),
                4 => source += &format!("<x id=\"{place}\"/>"),
                _ => {}
            }
            source.push(letter);
        }
        let target = if random.below(4) == 0 { pick(&mut random, &lines) } else { line };
        let target = if random.below(2) == 0 { accented(target) } else { target.clone() };
        pairs.push((source + &"</g>".repeat(open), target + *pick(&mut random, &extras)));
    }
    let bench = bench();
    bench.write("source.txt", String::from_iter(pairs.iter().map(|pair| format!("{}\n", pair.0))));
    bench.write("target.txt", String::from_iter(pairs.iter().map(|pair| format!("{}\n", pair.1))));
    let results = bench.run("project source.txt target.txt --model both").text();
    assert_eq!(results.lines().count(), pairs.len());
    for ((source, target), result) in pairs.iter().zip(results.lines()) {
        assert_eq!(parsed(result), (target.clone(), parsed(source).1), "{source}\n{result}");
    }
}

#[test]
fn tags_of_html_and_xliff_follow_their_words() {
    let bench = bench();
    let project =
        |source: &str, target: &str| bench.pipe("project - --model both", &format!("{source}\t{target}\n")).text();
    for (source, target, expected) in [
        ("The <a href=\"x?a>b\">house</a> is big.", "Thé hóúsé ís bíg.", "Thé <a href=\"x?a>b\">hóúsé</a> ís bíg."),
        ("<p>Save &amp; close</p>", "Sávé &amp; clósé &#65;", "<p>Sávé &amp; clósé &#65;</p>"),
        ("big house<br>small city", "bíg hóúsé smáll cíty", "bíg hóúsé<br> smáll cíty"),
        ("The <a><img src=\"x\"/></a> house", "Thé  hóúsé", "Thé <a><img src=\"x\"/></a> hóúsé"),
        ("The <b>house</b> is big", "Thé <b>hóúsé</b> ís bíg", "Thé <b>hóúsé</b> ís bíg"),
    ] {
        assert_eq!(project(source, target).trim_end(), expected);
    }
    let source = r#"The <bpt id="1">&lt;b&gt;</bpt>house<ept id="1">&lt;/b&gt;</ept> is <g id="2">big</g>"#;
    let unit = format!("<trans-unit id=\"1\"><source>{source}</source><target>Thé hóúsé ís bíg</target></trans-unit>");
    bench.write("a.xliff", format!("<xliff version=\"1.2\"><file><body>{unit}</body></file></xliff>"));
    let expected = source.replace("The", "Thé").replace("house", "hóúsé").replace(" is ", " ís ").replace("big", "bíg");
    assert_eq!(bench.run("project a.xliff --model both").text().trim_end(), expected);
}
