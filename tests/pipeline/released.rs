//! What version 0.1.0 saved still opens, and gives what it gave. `tests/data/README.md` says how the files were made.

use bli::device::Precision;
use bli::formats::lexicon::{self, LexiconFormat};
use bli::induce::{InduceOptions, Preset};
use bli::job::Job;
use bli::model::Engine;
use bli::parts::{self, Part};
use bli::stored::Stored;

use crate::common::{Workbench, copy_folder, in_repository, open};

fn bench() -> Workbench {
    let bench = Workbench::new();
    copy_folder(&in_repository("tests/data/released"), &bench.path(""));
    bench
}

#[test]
fn saved_aligners_give_the_same_links() {
    let bench = bench();
    for (method, flags) in [("fast-align", ""), ("mlp", " --model bert")] {
        let links = bench.run(&format!("align pairs.tsv --load-aligner {method}.aligner{flags}")).text();
        assert_eq!(links, bench.read(&format!("{method}.links")), "{method}");
    }
}

#[test]
fn saved_filters_give_the_same_lexicon() {
    let bench = bench();
    for (filter, flags) in [("default", " --min-score 0.3"), ("paper", "")] {
        let lexicon =
            bench.run(&format!("lexicon pairs.tsv --aligner fast-align --load-filter {filter}.filter{flags}"));
        assert_eq!(lexicon.text(), bench.read(&format!("{filter}-filter.tsv")), "{filter}");
    }
}

#[test]
fn a_work_folder_serves_what_still_holds_and_nothing_stale() {
    let bench = bench();
    for (side, name) in ["source", "target"].into_iter().enumerate() {
        let pairs = bench.read("pairs.tsv");
        bench
            .write(name, String::from_iter(pairs.lines().flat_map(|pair| [pair.split('\t').nth(side).unwrap(), "\n"])));
    }
    let induce = |flags: &str| {
        let mut command = bench.command(&format!("induce source target --model bert --keep 0.5 --min-score 0{flags}"));
        let output = command.env("BLI_CPU", "portable").output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let ([resumed, messages], [fresh, _]) = (induce(" --work-dir work"), induce(""));
    assert!(!fresh.is_empty() && resumed == fresh);
    // Both sides' vectors, their neighbours and the links.
    assert!(messages.contains("4 pieces reused") && !messages.contains("damaged"), "{messages}");
}

#[test]
fn parts_of_every_kind_go_on_to_the_same_results() {
    let (bench, job, options) = (bench(), Job::default(), InduceOptions::from(Preset::Paper));
    let model = open("bert", Precision::F32, 1);
    let (engine, pool) = (Engine::Model(&model), model.device().pool());
    let part =
        |name: &str| Part(Stored::from_bytes(&std::fs::read(bench.path(&format!("parts/{name}"))).unwrap()).unwrap());
    let mined = |found: [Part; 2]| {
        let pairs = parts::mine(engine, &found.each_ref(), &options.mine, &job).unwrap().pairs;
        String::from_iter(pairs.iter().map(|pair| format!("{} {}\n", pair.source, pair.target)))
    };
    let searched = parts::search(&model, [&part("source-vectors"), &part("target-vectors")], &options.mine, &job);
    assert_eq!(mined(searched.unwrap()), bench.read("parts/pairs.txt"));
    assert_eq!(mined([part("source-neighbours"), part("target-neighbours")]), bench.read("parts/pairs.txt"));

    let recounted = parts::count(&part("links"), Some(&part("first-counts")), pool, &job).unwrap();
    for counts in [recounted, part("second-counts")] {
        let (found, mut written) =
            (parts::lexicon(engine, Some(&counts), None, &options.lexicon, &job).unwrap(), Vec::new());
        lexicon::write(&mut written, &found.lexicon, LexiconFormat::Tsv, &[None, None]).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), bench.read("parts/lexicon.tsv"));
    }
}
