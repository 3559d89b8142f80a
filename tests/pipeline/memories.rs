//! TMX and XLIFF, by their specifications, and what an export keeps of them. The samples are model-written.

use bli::formats::source::Reading;
use bli::text::language::valid_tag;

use crate::common::Workbench;
use crate::reading::{in_languages, read, read_with};

fn xliff(body: &str) -> String {
    format!("<xliff version='1.2'><file source-language='en' target-language='de'>{body}</file></xliff>")
}

fn tmx(source_language: &str, units: &[[(&str, &str); 2]]) -> String {
    let variant = |(language, text)| format!("<tuv xml:lang='{language}'><seg>{text}</seg></tuv>");
    let units = String::from_iter(units.iter().map(|unit| format!("<tu>{}</tu>\n", unit.map(variant).concat())));
    format!("<tmx><header srclang='{source_language}'/><body>\n{units}</body></tmx>")
}

#[test]
fn xliff_gives_a_pair_for_each_translated_segment() {
    let mark = |id: usize, text: &str| format!("<mrk mtype='seg' mid='{id}'>{text}</mrk>");
    let sources = format!("<g id='1'>{}{}</g> {}", mark(1, "One."), mark(2, "Two."), mark(3, "Three."));
    let unit = |target: &str| {
        xliff(&format!(
            "<trans-unit><source>x</source><seg-source>{sources}</seg-source><target>{target}</target></trans-unit>"
        ))
    };
    let reviewed = "<mrk mtype='x-sdl-deleted'>Vier</mrk><mrk mtype='x-sdl-added'>Drei</mrk>.";
    let (pairs, notes) = read("xlf", unit(&[mark(3, reviewed), mark(1, "Eins."), mark(2, "")].concat()));
    assert_eq!(pairs, ["One. => Eins.", "Three. => Drei."]);
    assert_eq!(notes, "left out 1 unit with no translation yet; the first is at sample.xlf:1");
    assert_eq!(read("xlf", unit("Eins bis drei.")).0, ["One. Two. Three. => Eins bis drei."]);
}

#[test]
fn translate_no_is_inherited_until_it_is_taken_back() {
    let unit = |word: &str, attribute: &str| {
        format!("<trans-unit {attribute}><source>{word}</source><target>x</target></trans-unit>")
    };
    let inner = [unit("a", ""), format!("<group>{}</group>", unit("b", "")), unit("c", "translate='yes'")].concat();
    let (pairs, notes) = read("xlf", xliff(&format!("<group translate='no'>{inner}</group>{}", unit("d", ""))));
    assert!(pairs == ["c => x", "d => x"] && notes.contains("2 units marked"), "{pairs:?} {notes}");
    let file = |attribute: &str| {
        format!("<file {attribute}><unit><segment><source>a</source><target>b</target></segment></unit></file>")
    };
    assert_eq!(read("xlf", format!("<xliff version='2.0'>{}{}</xliff>", file("translate='no'"), file(""))).0.len(), 1);
}

#[test]
fn an_embedded_file_of_any_size_is_passed_over() {
    let data = "QUJD]".repeat(4 << 20);
    for embedded in [format!("<![CDATA[<{data}]]>"), data] {
        let body = format!(
            "<internal-file>{embedded}</internal-file><trans-unit><source>a</source><target>b</target></trans-unit>"
        );
        assert_eq!(read("xlf", xliff(&body)).0, ["a => b"]);
    }
}

#[test]
fn native_codes_part_words_only_where_they_are_blocks() {
    let paired = |tag: &str, text: &str| format!("<bpt i='1'>&lt;{tag}></bpt>{text}<ept i='1'>&lt;/{tag}></ept>");
    let source =
        [paired("b", "Sa"), paired("i", "ve"), paired("a", "All"), paired("li", "now"), "or never".into()].concat();
    assert_eq!(read("tmx", tmx("en", &[[("en", &source), ("de", "x")]])).0, ["Save All now or never => x"]);
}

#[test]
fn regional_tags_match_in_both_directions() {
    for (header, own) in [("en", "en-US"), ("en-US", "EN"), ("zh-Hans", "zh-CN"), ("iw", "he-IL")] {
        let memory = tmx(header, &[[("de-DE", "Haus"), (own, "house")]]);
        assert_eq!(read("tmx", &memory).0, ["house => Haus"]);
        assert_eq!(read_with("tmx", &memory, &in_languages("de", header)).unwrap().0, ["Haus => house"]);
    }
    let mixed = tmx("*all*", &[[("en-US", "a"), ("de", "A")], [("en-GB", "b"), ("de", "B")]]);
    assert_eq!(read_with("tmx", &mixed, &in_languages("en", "de")).unwrap().0.len(), 2);
    let (pairs, notes) = read_with("tmx", &mixed, &in_languages("en-US", "de")).unwrap();
    assert_eq!((pairs.len(), &*notes), (1, "left out 1 unit without both languages; the first is at sample.tmx:3"));
}

#[test]
fn sloppy_text_is_read_whole_and_broken_markup_is_explained() {
    let memory = |text: &str| tmx("en", &[[("en", text), ("de", "x")], [("en", "b"), ("de", "y")]]);
    assert_eq!(
        read("tmx", memory("salt & pepper; < 3 &amp; &#xD83D;&#xDE42; caf&eacute;")).0[0],
        "salt & pepper; < 3 & 🙂 café => x"
    );
    let declared = format!("<!DOCTYPE tmx [<!ENTITY co 'Caf&#233;'>]>{}", memory("The &co;"));
    assert_eq!(read("tmx", declared).0[0], "The Café => x");
    for (text, cause) in [("<hi>a", "</hi>"), ("<ph x=1/>", "attribute")] {
        let error = read_with("tmx", memory(text), &Reading::default()).unwrap_err();
        assert!(error.contains("sample.tmx:2: ") && error.contains(cause), "{error}");
    }
    let damaged = Vec::from_iter(memory("a?").bytes().map(|byte| if byte == b'?' { 0xff } else { byte }));
    let (pairs, notes) = read_with("tmx", damaged, &Reading { keeps_going: true, ..Reading::default() }).unwrap();
    assert!(pairs == ["b => y"] && notes.contains("sample.tmx:2: invalid UTF-8"), "{notes}");
}

#[test]
fn written_language_tags_are_valid() {
    for (given, tag) in [
        ("German", "de"),
        ("Englisch", "en"),
        ("English (United States)", "en"),
        ("pt_br.UTF-8", "pt-BR"),
        ("sr_RS@latin", "sr-Latn-RS"),
        ("deu_Latn", "de-Latn"),
        ("Upper Sorbian", "hsb"),
    ] {
        assert_eq!(valid_tag(given).as_deref(), Some(tag));
    }
    assert_eq!(["my language", "", "\"><"].map(valid_tag), [None, None, None]);
}

#[test]
fn an_export_keeps_ids_languages_codes_and_placeholders() {
    let bench = Workbench::new();
    let export = |name: &str, content: String| {
        bench.write(name, content);
        bench.run(&format!("score {name} --model bert --format tmx --source-lang en --target-lang de")).text()
    };
    let segment =
        r#"Keep <bpt i="1" x="7">&lt;a title=<sub>it</sub>&gt;</bpt>{0}<ept i="1"></ept> <hi type="b">%s  now</hi> "#;
    let exported =
        export("a.tmx", tmx("en", &[[("en-GB", segment), ("de", "x")]]).replace("<tu>", "<tu tuid='a&amp;1'>"));
    assert!(exported.contains(r#"<tu tuid="a&amp;1" srclang="en-GB">"#), "{exported}");
    assert!(exported.contains(&format!(r#"<tuv xml:lang="en-GB"><seg>{segment}</seg>"#)), "{exported}");
    assert_eq!(export("again.tmx", exported.clone()), exported);

    let unit = "<trans-unit id='u'><source><g id='b'>Save</g><x id='n' equiv-text='{n}'/></source>\
        <target><x id='n' equiv-text='{n}'/><bx id='c'/><g id='b'>Sichern</g></target></trans-unit>";
    let exported = export("a.xlf", xliff(unit));
    let bold =
        |word: &str| format!(r#"<bpt i="1" x="1">&lt;g id=&quot;b&quot;&gt;</bpt>{word}<ept i="1">&lt;/g&gt;</ept>"#);
    let (count, lone) = (r#"<ph x="2">{n}</ph>"#, r#"<it pos="begin" x="3">&lt;bx id=&quot;c&quot;/&gt;</it>"#);
    for expected in [
        "tuid=\"u\"".into(),
        format!("<seg>{}{count}</seg>", bold("Save")),
        format!("<seg>{count}{lone}{}</seg>", bold("Sichern")),
    ] {
        assert!(exported.contains(&expected), "{expected} in {exported}");
    }
}
