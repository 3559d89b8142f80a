//! The sentences and their links are model-written.

use bli::align::Alignment;
use bli::formats::links;
use bli::job::{Job, Pool};
use bli::lexicon::{Aligned, Form, Lexicon, TermKind};
use bli::model::Engine;
use bli::termbase::{TermOptions, extract, with_whole_words};
use bli::text::{Sentence, Words};

use crate::common::Workbench;

fn termbase(languages: [&str; 2], pairs: &[[&str; 3]], options: TermOptions) -> Lexicon {
    let job = Job::default();
    let mut bitext = Aligned::new(true, job.memory());
    for &[source, target, links] in pairs {
        let words = [source, target].map(|text| Words::Raw.spans(text).unwrap());
        let alignment = Alignment { words, links: links::parse(links).unwrap().sure, ..Alignment::default() };
        bitext
            .push(
                &[source, target].map(|text| Sentence::new(text, Words::Raw)),
                &with_whole_words(alignment, [source, target]),
            )
            .unwrap();
    }
    let options = TermOptions { languages: languages.map(|tag| Some(tag.into())), max_words: 4, ..options };
    extract(&bitext, &options, Engine::Threads(&Pool::new(2).unwrap()), &job).unwrap()
}

fn heads(termbase: &Lexicon) -> Vec<String> {
    termbase.entries.iter().map(|entry| format!("{}={}", entry.source, entry.target)).collect()
}

const MEMORY: &[[&str; 3]] = &[
    ["Open the source files.", "Öffnen Sie die Quelldateien.", "0-0 1-2 2-3 3-3"],
    ["Source Files", "Quelldateien", "0-0 1-0"],
    ["It is in a source file.", "Es ist in einer Quelldatei.", "3-3 4-4 5-4"],
    ["This source file is new.", "Dieses Ausgangsdokument ist neu.", "1-1 2-1 4-3"],
    ["Terms of Use", "Nutzungsbedingungen", "0-0 1-0 2-0"],
    ["Ignoring tags", "Ohne Berücksichtigung von Tags", "0-1 1-3"],
    ["We like OmegaT.", "Wir mögen OmegaT.", "1-1 2-2"],
    ["OmegaT is here.", "OmegaT ist hier.", "0-0"],
];

#[test]
fn a_concept_has_its_dictionary_form_its_variants_and_its_rivals() {
    let found = termbase(["en", "de"], MEMORY, TermOptions::default());
    let (best, all) = (&found.entries[0], heads(&found));
    let details = best.details.as_ref().unwrap();
    assert_eq!((&*all[0], best.count), ("source file=Quelldatei", 3));
    assert_eq!(
        details.lists().map(|forms| Form::list(forms)),
        ["source files (2)", "Quelldateien (2)", "Ausgangsdokument (1)"]
    );
    let lower = all.join("|").to_lowercase();
    assert!(
        lower.contains("terms of use=nutzungsbedingungen")
            && lower.contains("ignoring tags=ohne berücksichtigung von tags"),
        "{lower}"
    );
    assert!(
        ["|terms=", "|terms of=", "|the=", "|file=", "|use="].iter().all(|fragment| !lower.contains(fragment)),
        "{lower}"
    );
    let kinds = Vec::from_iter(found.entries.iter().map(|entry| entry.details.as_ref().unwrap().kind));
    assert!(kinds.is_sorted_by_key(|&kind| kind as u32));
    assert_eq!(kinds[all.iter().position(|head| head == "OmegaT=OmegaT").unwrap()], TermKind::Untranslated);

    let options =
        TermOptions { known: vec!["Source Files".into()], stop_words: vec!["omegat".into()], ..TermOptions::default() };
    let rest = heads(&termbase(["en", "de"], MEMORY, options)).join("|");
    assert!(!rest.contains("Quelldatei") && !rest.contains("OmegaT") && rest.contains("Nutzungsbedingungen"), "{rest}");
}

#[test]
fn russian_heads_are_nominative_and_japanese_ones_have_no_particles() {
    let russian = [
        ["Open the folder.", "Откройте папку.", "2-1"],
        ["A list of folders.", "Список папок.", "3-1"],
        ["Is it in the folder?", "Это в папке?", "4-2"],
        ["This folder is empty.", "Эта папка пуста.", "1-1"],
        ["Delete a folder now.", "Удалите папку сейчас.", "2-1"],
    ];
    let found = termbase(["en", "ru"], &russian, TermOptions::default());
    assert_eq!((heads(&found), found.entries[0].count), (vec!["folder=папка".into()], 5));
    let neuter = [
        ["Close the window.", "Закройте окно.", "2-1"],
        ["It is in the window.", "Это внутри окна.", "4-2"],
        ["A window is not here.", "Окна здесь нет.", "1-0"],
    ];
    assert_eq!(heads(&termbase(["en", "ru"], &neuter, TermOptions::default())), ["window=окно"]);
    let japanese =
        [["Open the folder.", "フォルダーを開く。", "2-0 2-1"], ["A folder is here.", "フォルダがある。", "1-0"]];
    let found = termbase(["en", "ja"], &japanese, TermOptions::default());
    assert_eq!((heads(&found), found.entries[0].count), (vec!["folder=フォルダ".into()], 2));
}

const CLIENTS_TBX: &str = r#"<tbx xmlns:min="urn:min" xmlns:basic="urn:basic" type="TBX-Basic" style="dct" xml:lang="de"><text><body>
<conceptEntry id="k7"><min:subjectField>IT</min:subjectField>
<langSec xml:lang="de"><termSec><term>Ordner</term><min:partOfSpeech>noun</min:partOfSpeech>
  <descripGrp><basic:context>Der Ordner ist leer &amp; neu.</basic:context></descripGrp></termSec>
  <termSec><term>Verzeichnis</term></termSec>
  <termSec><term>Mappe</term><min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus></termSec></langSec>
<langSec xml:lang="en"><termSec><term>folder</term><note>not directory</note></termSec></langSec>
</conceptEntry></body></text></tbx>"#;

#[test]
fn converting_and_merging_keep_contexts_and_metadata() {
    let bench = Workbench::new();
    bench.write("client.tbx", CLIENTS_TBX);
    bench.write(
        "ours.tsv",
        "source file\tQuelldatei\t0.9000\t3\tsource files (2)\tQuelldateien (2)\tAusgangsdokument (1)\tgeneral\n",
    );
    bench.run("convert ours.tsv -o ours.tbx --source-lang en --target-lang de").text();
    let tbx = bench.run("convert ours.tbx client.tbx --format tbx").text();
    for kept in [
        r#"<termEntry id="k7">"#,
        r#"<descrip type="subjectField">IT</descrip>"#,
        r#"<termNote type="partOfSpeech">noun</termNote><descripGrp><descrip type="context">Der Ordner ist leer &amp; neu."#,
        r#"<term>Mappe</term><termNote type="administrativeStatus">deprecatedTerm"#,
        "<note>not directory</note>",
    ] {
        assert!(tbx.contains(kept), "{kept}\n{tbx}");
    }
    assert_eq!(tbx.matches("<termEntry").count(), 2);
    bench.write("all.tbx", &tbx);
    for between in ["x.jsonl", "x.html", "x.tbx"] {
        bench.run(&format!("convert all.tbx -o {between}")).text();
        assert_eq!(bench.run(&format!("convert {between} --format tbx")).text(), tbx, "{between}");
    }
    bench.run("convert ours.tbx -o x.csv").text();
    assert_eq!(bench.run("convert x.csv").text(), bench.read("ours.tsv"));
    assert!(
        bench.run("convert ours.tsv x.csv").text().starts_with("source file\tQuelldatei\t0.9000\t6\tsource files (4)")
    );
    bench.run("convert ours.tsv -o fr.tbx --source-lang en --target-lang fr").text();
    bench.run("convert ours.tbx fr.tbx").fails(1, "fr.tbx: it is from en to fr, but en to de is needed");
}

#[test]
fn a_check_allows_inflection_and_compounds_and_fails_on_a_wrong_term() {
    let bench = Workbench::new();
    for (language, glossary, right, wrong) in [
        (
            "de",
            "file\tDatei\nsource file\tQuelldatei\ndictionary\tWörterbuch\nregular expression\tregulärer Ausdruck\nIT\tEDV",
            "Two files.\tZwei Textdateien.\nDictionaries\tMit Wörterbüchern\nregular expressions\tregulären Ausdrücken\n\
             Read it.\tLies es.\nsource files and others\tQuell- und Zieldateien",
            "The Source Files.\tDie Ausgangsdateien.",
        ),
        ("ru", "folder\tпапка", "No folders.\tНет папок.\nIn a folder.\tВ папке.", "A folder.\tКаталог."),
        ("ja", "user\tユーザー", "Add users.\tユーザを追加します。", "A user.\t利用者です。"),
        ("ko", "file\t파일", "Open the file.\t파일을 여세요.", "A file.\t문서입니다."),
    ] {
        bench.write("glossary.tsv", glossary);
        let check = |pairs: &str| {
            bench.pipe(&format!("check - --glossary glossary.tsv --source-lang en --target-lang {language}"), pairs)
        };
        assert_eq!(check(right).text(), "");
        let run = check(&format!("{right}\n{wrong}"));
        let findings = String::from_utf8(run.stdout).unwrap();
        assert!(
            findings.starts_with(&format!("{}\t", right.lines().count() + 1))
                && findings.ends_with(&format!("{wrong}\n")),
            "{findings}"
        );
        assert_eq!((run.status, findings.lines().count()), (1, 1));
    }
}

#[test]
fn variants_that_are_typed_into_a_sheet_are_kept() {
    let converted =
        Workbench::new().pipe("convert -", "file\tDatei\t0.9\t3\tfiles\u{a0}(2);file's\t\tAkte\tterm\n").text();
    assert_eq!(converted, "file\tDatei\t0.9000\t3\tfiles (2); file's (0)\t\tAkte (0)\tterm\n");
}
