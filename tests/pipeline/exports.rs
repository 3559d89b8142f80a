use crate::common::{Workbench, copy_folder, files_in, in_repository};

fn vectors(bench: &Workbench, model: &str) -> Vec<f32> {
    npyz::NpyFile::new(&bench.run(&format!("embed de.txt --model {model}")).stdout[..]).unwrap().into_vec().unwrap()
}

#[test]
fn an_export_stands_alone_and_keeps_the_vectors() {
    let bench = Workbench::new();
    let original = vectors(&bench, "bert");
    for precision in ["auto", "f16", "int8"] {
        bench.run(&format!("model export bert -o {precision} --precision {precision}")).text();
    }
    bench.run("model export int8 -o again").text();
    std::fs::remove_dir_all(bench.path("bert")).unwrap();
    assert!(vectors(&bench, "auto") == original && vectors(&bench, "f16") == original);
    let rounded = vectors(&bench, "int8");
    for (a, b) in rounded.chunks(48).zip(original.chunks(48)) {
        assert!(a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() > 0.995);
    }
    assert!(rounded != original && rounded == vectors(&bench, "again"));
    let size = |file: &str| bench.path(file).metadata().unwrap().len();
    assert!(size("int8/libbli.safetensors") < size("f16/model.safetensors") * 2 / 3);
}

#[test]
fn an_export_replaces_only_itself() {
    let bench = Workbench::new();
    let before = files_in(&bench.path("bert"));
    bench.run("model export bert -o .").fails(2, "holds other files");
    assert_eq!(bench.run("model export bert -o bert").status, 2);
    for _ in 0..2 {
        bench.run("model export bert -o small").text();
    }
    bench.run("model export bert -o small --precision int8").fails(2, "holds other files");
    assert!(files_in(&bench.path("bert")) == before);
}

#[test]
fn an_exported_translator_translates_the_same() {
    let bench = Workbench::new();
    copy_folder(&in_repository("tests/data/translators/nllb"), &bench.path("nllb"));
    bench.run("model export nllb -o copy").text();
    let translate = |model| {
        bench.pipe(&format!("translate - --model {model} --source-lang en --target-lang de"), "a house\n").text()
    };
    assert_eq!(translate("copy"), translate("nllb"));
}
