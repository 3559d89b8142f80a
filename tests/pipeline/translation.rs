//! Encoder-decoder models against transformers, and the routes that translate.

use bli::align::{AlignOptions, Method};
use bli::device::{DeviceChoice, DeviceOptions};
use bli::job::Job;
use bli::model::{Model, Search, Translation, Translator};
use bli::text::Words;
use serde_json::{Value, from_value};

use crate::common::{Workbench, copy_folder, example_lines, in_repository};

const FAMILIES: [&str; 6] = ["t5", "t5-gated", "mbart25", "mbart50", "nllb", "criss"];

fn folder(name: &str) -> std::path::PathBuf {
    in_repository("tests/data/translators").join(name)
}

fn expected<T: serde::de::DeserializeOwned>(name: &str, pointer: &str) -> T {
    let all: Value = serde_json::from_slice(&std::fs::read(folder(name).join("expected.json")).unwrap()).unwrap();
    from_value(all.pointer(pointer).unwrap().clone()).unwrap()
}

fn on_cpu(threads: usize) -> DeviceOptions {
    DeviceOptions { device: DeviceChoice::Cpu, threads, ..DeviceOptions::default() }
}

fn translate(name: &str, lines: &[String], search: Search, threads: usize) -> Vec<Translation> {
    let (translator, mut found) =
        (Translator::open(folder(name), on_cpu(threads), &Job::default()).unwrap(), Vec::new());
    let keep = |translation| {
        found.push(translation);
        Ok(())
    };
    translator
        .translate(
            lines.iter().map(Ok),
            0,
            (&translator.direction(["en", "de"], None).unwrap(), &search),
            &Job::default(),
            keep,
        )
        .unwrap();
    found
}

#[track_caller]
fn assert_close(name: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len(), "{name}");
    found.iter().zip(expected).for_each(|(a, b)| assert!((a - b).abs() <= tolerance, "{name}: {a}, expected {b}"));
}

#[test]
fn logits_are_those_of_transformers() {
    for name in FAMILIES {
        let translator = Translator::open(folder(name), on_cpu(2), &Job::default()).unwrap();
        let (source, prefix): (String, Vec<u32>) = (expected(name, "/sentences/0"), expected(name, "/logits/prefix"));
        let found = translator.logits(&source, &translator.direction(["en", "de"], None).unwrap(), &prefix).unwrap();
        assert_close(name, &found, &expected::<Vec<f32>>(name, "/logits/values"), 1e-3);
    }
}

#[test]
fn greedy_beam_and_configured_search_give_the_tokens_of_transformers() {
    for name in FAMILIES {
        let has_limit =
            std::fs::read_to_string(folder(name).join("generation_config.json")).unwrap().contains("\"max_");
        let (sentences, max_length) = (expected::<Vec<String>>(name, "/sentences"), (!has_limit).then_some(16));
        for (key, beam) in [("/greedy", Some(1)), ("/beam", Some(4)), ("/configured", None)] {
            let found = translate(name, &sentences, Search { beam, max_length, ..Search::default() }, 2);
            let (tokens, texts): (Vec<_>, Vec<_>) = found.into_iter().map(|one| (one.tokens, one.text)).unzip();
            assert_eq!(tokens, expected::<Vec<Vec<u32>>>(name, key), "{name} {key}");
            assert!(beam.is_some() || texts == expected::<Vec<String>>(name, "/texts"), "{name}: {texts:?}");
        }
    }
}

#[test]
fn their_encoders_embed_and_align_as_in_transformers() {
    for name in FAMILIES {
        let model = Model::open_with(
            &folder(name),
            on_cpu(2),
            &bli::model::Settings { languages: [Some("en".into()), Some("de".into())], ..Default::default() },
            &Job::default(),
        )
        .unwrap();
        let found = crate::embedding::embed(&model, &expected::<Vec<String>>(name, "/sentences"));
        assert_close(name, &found.concat(), &expected::<Vec<Vec<f32>>>(name, "/vectors").concat(), 2e-5);
        let pair = ["/pair/source", "/pair/target"].map(|side| expected::<String>(name, side));
        let options = AlignOptions { method: Method::Argmax, published_layer: true, ..AlignOptions::default() };
        let links =
            crate::alignment::align(&model, &options, &Words::Spaces, &[[&pair[0], &pair[1]]]).remove(0).unwrap().links;
        let links = Vec::from_iter(links.iter().map(|link| format!("{}-{}", link.source, link.target)));
        assert_eq!(links.join(" "), expected::<String>(name, "/pair/argmax"), "{name}");
    }
}

#[test]
fn a_translation_depends_on_its_line_and_seed_alone() {
    let lines = example_lines("en.txt");
    let beam = Search { beam: Some(3), ..Search::default() };
    assert_eq!(translate("nllb", &lines, beam, 2)[17..18], translate("nllb", &lines[17..18], beam, 1));
    let draw = |random_seed, lines, threads| {
        translate("t5", lines, Search { top_p: Some(0.9), random_seed, ..Search::default() }, threads)
    };
    assert_eq!(draw(1, &lines, 2)[..20], draw(1, &lines[..20], 1));
    assert_ne!(draw(1, &lines[..20], 1), draw(2, &lines[..20], 1));
}

fn bench_with_translators() -> Workbench {
    let bench = Workbench::new();
    ["t5", "nllb"].iter().for_each(|name| copy_folder(&folder(name), &bench.path(name)));
    bench
}

#[test]
fn the_command_keeps_its_lines_and_refuses_what_a_model_cannot_do() {
    let bench = bench_with_translators();
    let input = format!("The house.\n\n{}\n", bench.read("en.txt").replace('\n', " "));
    let output = bench.pipe("translate - --model t5 --source-lang en --target-lang German", &input).text();
    assert!(matches!(Vec::from_iter(output.lines())[..], [_, "", long] if long.len() > 1000), "{output}");
    bench.run("translate en.txt --model t5 --source-lang en --target-lang fi").fails(2, "it offers de to en, en to de");
    bench
        .run("translate en.txt --model nllb --source-lang en --target-lang fi")
        .fails(2, "no token for the language \"fi\"");
    bench.run("translate en.txt --model bert --source-lang en --target-lang de").fails(1, "it has no decoder");
    bench.run("embed en.txt --model nllb -o x.npy").fails(2, "must be told its languages");
    bench.write("t5/generation_config.json", r#"{"repetition_penalty": 1.2}"#);
    bench
        .run("translate en.txt --model t5 --source-lang en --target-lang de")
        .fails(1, "repetition_penalty is not supported");
}

#[test]
fn generating_gives_the_lexicon_of_its_saved_bitext_and_both_adds_the_mined_pairs() {
    let bench = bench_with_translators();
    let induce = |flags: &str| {
        bench.run(&format!(
            "induce de.txt en.txt --model bert --translator t5 --source-lang de --target-lang en {flags}"
        ))
    };
    // Without retrieval, the lexicon rests on the pairs alone.
    let (paper, lexicon) = ("--preset paper --beam 1 --max-length 40", "--model bert --preset paper");
    let generated = induce(&format!("--method generate --save-bitext made.tsv {paper}")).text();
    assert_eq!(generated, bench.run(&format!("lexicon made.tsv {lexicon}")).text());
    let made = bench.read("made.tsv");
    assert!(["de.txt", "en.txt"].iter().all(|name| example_lines(name).iter().any(|line| made.contains(line))));

    let mined = bench.run("mine de.txt en.txt --model bert --threshold 1").text();
    bench.write(
        "all.tsv",
        String::from_iter(mined.lines().map(|line| format!("{}\n", line.split_once('\t').unwrap().1))) + &made,
    );
    let both = induce(&format!("--method both --keep 1 {paper}")).text();
    assert!(both != generated && both == bench.run(&format!("lexicon all.tsv {lexicon}")).text());
    bench.write("seed", both);
    for preset in ["best", "paper"] {
        let induce = |flags: &str| {
            induce(&format!("--method both --threshold 1 --keep 1 --beam 1 --max-length 40 --preset {preset} {flags}"))
        };
        assert_eq!(induce("--seed-lexicon seed --save-filter filter").text(), induce("--load-filter filter").text());
    }
    bench.run("lexicon all.tsv --model bert --load-filter filter").fails(2, "needs both");
}
