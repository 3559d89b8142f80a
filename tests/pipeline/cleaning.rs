use crate::common::{Workbench, accented, write_bilingual_model};

const GOOD: [&str; 3] = [
    "The government wants to build 1,000 new houses in the city.",
    "The teacher and the children drink water at school.",
    "We take the early train to the station every morning.",
];

/// The made-up target language has no tag, so any language passes on its side.
fn filter(bench: &Workbench, arguments: &str) -> (String, Vec<String>) {
    write_bilingual_model(&bench.path("both"));
    let kept = bench
        .run(&format!("filter {arguments} --model both --rejected rejected.tsv --source-lang en --target-lang eu"))
        .text();
    (kept, bench.read("rejected.tsv").lines().map(|row| Vec::from_iter(row.split('\t').take(2)).join(" ")).collect())
}

#[test]
fn each_fault_is_rejected_for_its_reason_and_good_lines_stay_as_they_are() {
    let bench = Workbench::new();
    let good = [
        format!("{}  |||  {}", GOOD[0], accented(GOOD[0]).replace(',', " ")),
        format!("{} ||| {}", GOOD[1], accented(GOOD[1])),
    ];
    let spanish = "El gobierno quiere construir muchas casas nuevas en la ciudad para los trabajadores.";
    let faulty = [
        (GOOD[1].to_uppercase(), accented(&GOOD[1].to_uppercase()), "repeat"),
        (GOOD[2].into(), GOOD[2].into(), "untranslated"),
        (GOOD[2].into(), String::new(), "empty"),
        (spanish.into(), accented(GOOD[0]), "language"),
        (GOOD[0].into(), accented(&GOOD[0].replace("1,000", "1,700")), "numbers"),
        (format!("{} %s", GOOD[2]), accented(GOOD[2]), "placeholders"),
        (GOOD.join(" "), accented(GOOD[0]), "partial"),
        (GOOD[2].into(), "zzz qqq xxx".into(), "misaligned"),
    ];
    let lines = good.iter().cloned().chain(faulty.iter().map(|(source, target, _)| format!("{source} ||| {target}")));
    bench.write("pairs.txt", Vec::from_iter(lines).join("\n"));
    let (kept, rejected) = filter(&bench, "pairs.txt");
    assert_eq!(rejected, Vec::from_iter((3..).zip(faulty).map(|(line, (.., reason))| format!("{line} {reason}"))));
    assert_eq!(kept, good.join("\n") + "\n");
}

#[test]
fn a_memory_catalogue_or_sheet_is_copied_without_its_bad_units() {
    let bench = Workbench::new();
    let pairs = [(GOOD[1], accented(GOOD[1])), (GOOD[2], GOOD[2].into()), (GOOD[2], accented(GOOD[2]))];
    let tmx = r#"<tu changeid="x"><note>n</note><tuv xml:lang="en"><seg>SOURCE</seg></tuv><tuv xml:lang="eu"><seg>TARGET</seg></tuv></tu>"#;
    for (name, start, unit, end, line) in [
        (
            "a.tmx",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx><header srclang=\"en\"/><body>",
            tmx,
            "</body></tmx>\n",
            2,
        ),
        (
            "a.xliff",
            "<xliff version=\"1.2\"><file><body>",
            "\n  <trans-unit id=\"u\"><source>SOURCE</source><target>TARGET</target></trans-unit>",
            "\n</body></file></xliff>",
            3,
        ),
        (
            "a.po",
            "msgid \"\"\nmsgstr \"Language: eu\\n\"\n",
            "#: a.c\nmsgid \"SOURCE\"\nmsgstr \"\"\n\"TARGET\"\n",
            "",
            8,
        ),
        ("a.csv", "\u{feff}source,target,note\r\n", "SOURCE,TARGET,\"two\nlines\"\r\n", "", 4),
    ] {
        let file = |units: &[usize]| {
            let units =
                units.iter().map(|&index| unit.replace("SOURCE", pairs[index].0).replace("TARGET", &pairs[index].1));
            format!("{start}{}{end}", String::from_iter(units))
        };
        bench.write(name, file(&[0, 1, 2]));
        assert_eq!(filter(&bench, name), (file(&[0, 2]), vec![format!("{line} untranslated")]));
    }
}
