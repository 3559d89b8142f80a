//! gettext's PO format, by its manual. The samples are model-written.

use bli::formats::source::{Reading, encoding_named};

use crate::reading::{read, read_with};

fn header(field: &str) -> String {
    format!("msgid \"\"\nmsgstr \"\"\n\"{field}\\n\"\n\n")
}

#[test]
fn tokens_may_be_laid_out_in_any_way() {
    for catalogue in [
        "msgid \"Big size\" msgstr \"Größe\"",
        "msgid\n  \"Big \" \"size\" # a comment\nmsgstr\"Grö\"\n# another\n\"ße\"\n",
        "domain \"app\"\nmsgctxt \"\"\nmsgid \"Big si\\\nze\"\nmsgstr \"Größe\"\n",
        "#, no-fuzzy-check\n#| msgid \"Old\"\nmsgid \"Big\\tsize\"\nmsgid_plural \"\"\nmsgstr [ 0 ] \"Größe\"\n",
        "msgid \"\\102ig \\x73ize\"\nmsgstr \"Gr\\303\"\n\"\\266\\xc3\\x9f\" \"e\"\n",
        "#, fuzzy\n#~ msgid \"Gone\"\n#~ msgstr \"Weg\"\nmsgid \"Big size\"\nmsgstr \"Größe\"\n",
    ] {
        assert_eq!(read("po", catalogue).0, ["Big size => Größe"], "{catalogue}");
    }
}

#[test]
fn the_header_names_the_encoding() {
    for (charset, word) in [("ISO-8859-1", "Größe"), ("KOI8-R", "размер"), ("Shift_JIS", "表示"), ("CP950", "功能")]
    {
        let start = header(&format!("Content-Type: text/plain; charset={charset}"));
        let bytes = encoding_named(charset).unwrap().encode(word).0;
        let escaped = String::from_iter(bytes.iter().map(|byte| format!("\\{byte:03o}")));
        // The last was converted, and still has its old header.
        for text in [&bytes, escaped.as_bytes(), word.as_bytes()] {
            let catalogue = [b"# A comment\n", start.as_bytes(), b"msgid \"a\"\nmsgstr \"", text, b"\"\n"].concat();
            assert_eq!(read("txt", catalogue).0, [format!("a => {word}")], "{charset}");
        }
    }
}

#[test]
fn plural_forms_go_with_the_right_source() {
    for (rule, expected) in [
        ("n != 1", "one=0 many=1"),
        ("(n > 1)", "one=0 many=1"),
        ("0", "one=0"),
        ("n==1 ? 1 : 0", "many=0 one=1"),
        ("n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2", "one=0 many=1 many=2"),
        ("n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2", "one=0 many=1"),
        ("n%100==1 ? 1 : n%100==2 ? 2 : !(n%100<3 || n%100>4) ? 3 : 0", "many=0 one=1 many=2 many=3"),
        ("EXPRESSION", "one=0 many=1"),
    ] {
        let count = expected.split(' ').count() + usize::from(rule.contains("n != 0"));
        let forms = String::from_iter((0..count).map(|form| format!("msgstr[{form}] \"{form}\"\n")));
        let start = header(&format!("Plural-Forms: nplurals={count}; plural={rule};"));
        let (pairs, notes) = read("po", format!("{start}msgid \"one\"\nmsgid_plural \"many\"\n{forms}"));
        assert_eq!(pairs.join(" ").replace(" => ", "="), expected, "{rule}");
        assert_eq!(notes.contains("1 plural form for zero alone"), count > pairs.len());
    }
}

#[test]
fn a_broken_message_costs_only_itself() {
    let going = Reading { keeps_going: true, ..Reading::default() };
    for broken in [
        &b"msgid \"b\nmsgstr \"B\""[..],
        b"msgid \"b\"",
        b"msgid \"b\"\nmsgstr \"\"\n\"\xff\"\n\"B\"",
        b"msgid \"b\"\nmsgstr \"\\377\"",
    ] {
        let catalogue = [b"msgid \"a\"\nmsgstr \"A\"\n\n", broken, b"\n\nmsgid \"c\"\nmsgstr \"C\"\n"].concat();
        assert!(read_with("po", &catalogue, &Reading::default()).unwrap_err().contains("sample.po:"));
        let (pairs, notes) = read_with("po", &catalogue, &going).unwrap();
        assert!(pairs == ["a => A", "c => C"] && notes.contains("malformed line"), "{pairs:?} {notes}");
    }
}
