use crate::common::{Workbench, copy_folder, tiny};

const EMBED: &str = "embed de.txt -o out.npy --model";

#[test]
fn an_unsupported_checkpoint_is_refused_by_name() {
    for (file, from, to, message) in [
        ("config.json", "\"model_type\": \"bert\"", "\"model_type\": \"mpnet\"", "\"mpnet\" is not supported"),
        ("config.json", "\"gelu\"", "\"swish\"", "\"swish\" is not supported"),
        (
            "config.json",
            "\"num_hidden_layers\": 3",
            "\"num_hidden_layers\": 4",
            "encoder.layer.3.attention.self.query.weight is missing",
        ),
        ("config.json", "\"intermediate_size\": 128", "\"intermediate_size\": 96", "has shape [128, 64]"),
        ("config.json", "\"num_attention_heads\": 2", "\"num_attention_heads\": 0", "a size is zero"),
        ("modules.json", "models.Normalize", "models.LSTM", "sentence_transformers.models.LSTM, is not supported"),
        ("modules.json", "\"2_Dense\"", "\"../2_Dense\"", "leads out of the model's folder"),
        ("2_Dense/config.json", "Tanh", "Softplus", "Softplus is not supported"),
        ("tokenizer.json", "\"model\"", "\"model", "tokenizer.json"),
    ] {
        let (bench, file) = (Workbench::new(), format!("bert/{file}"));
        assert!(bench.read(&file).contains(from), "{from}");
        bench.write(&file, bench.read(&file).replace(from, to));
        bench.run(&format!("{EMBED} bert")).fails(1, message);
    }
}

#[test]
fn damaged_weights_are_an_error_and_never_output() {
    let bench = Workbench::new();
    let mut bytes = std::fs::read(bench.path("bert/model.safetensors")).unwrap();
    bench.write("bert/model.safetensors", &bytes[..bytes.len() - 100]);
    bench.run(&format!("{EMBED} bert")).fails(1, "model.safetensors: damaged or incomplete");

    let (header, metadata) = safetensors::SafeTensors::read_metadata(&bytes).unwrap();
    let start = 8 + header + metadata.info("encoder.layer.0.intermediate.dense.weight").unwrap().data_offsets.0;
    bytes[start..start + 2].copy_from_slice(&half::f16::NAN.to_le_bytes());
    bench.write("bert/model.safetensors", &bytes);
    for precision in ["f32", "int8"] {
        bench.run(&format!("{EMBED} bert --precision {precision}")).fails(1, "not finite");
        bench.run(&format!("align de.txt en.txt --model bert --precision {precision}")).fails(1, "not finite");
    }
    assert!(!bench.path("out.npy").exists());
}

#[test]
fn a_cached_model_opens_by_name_without_the_network_unless_it_may_lack_modules() {
    let bench = Workbench::new();
    for name in ["bert", "xlmr"] {
        let stored = format!("cache/models--tiny--{name}");
        copy_folder(&tiny(name), &bench.path(&format!("{stored}/snapshots/abc")));
        std::fs::create_dir(bench.path(&format!("{stored}/refs"))).unwrap();
        bench.write(&format!("{stored}/refs/main"), "abc");
        let by_name = bench.run(&format!("embed de.txt --model tiny/{name}"));
        let mut by_folder = bench.command("embed de.txt --model");
        assert_eq!((by_name.status, by_name.stdout), (0, by_folder.arg(tiny(name)).output().unwrap().stdout));
    }
    std::fs::remove_file(bench.path("cache/models--tiny--bert/snapshots/abc/modules.json")).unwrap();
    bench.run(&format!("{EMBED} tiny/bert")).fails(1, "not wholly in the model cache");
    bench.run(&format!("{EMBED} ./no/such")).fails(1, "not a folder");
}

#[test]
fn weights_in_shards_give_the_same_vectors() {
    let bench = Workbench::new();
    let whole = bench.run("embed de.txt --model bert").stdout;
    let bytes = std::fs::read(bench.path("bert/model.safetensors")).unwrap();
    std::fs::remove_file(bench.path("bert/model.safetensors")).unwrap();
    let mut places = serde_json::Map::new();
    for (number, tensors) in safetensors::SafeTensors::deserialize(&bytes).unwrap().tensors().chunks(20).enumerate() {
        places.extend(tensors.iter().map(|(name, _)| (name.clone(), format!("part{number}").into())));
        bench.write(&format!("bert/part{number}"), safetensors::serialize(tensors.to_vec(), None).unwrap());
    }
    bench.write("bert/model.safetensors.index.json", serde_json::json!({ "weight_map": places }).to_string());
    assert!(!whole.is_empty() && bench.run("embed de.txt --model bert").stdout == whole);
}

#[test]
fn a_bert_with_only_a_word_list_gives_the_same_vectors() {
    let bench = Workbench::new();
    let whole = bench.run("embed de.txt --model bert").stdout;
    let tokenizer: serde_json::Value = serde_json::from_str(&bench.read("bert/tokenizer.json")).unwrap();
    let mut entries = Vec::from_iter(tokenizer["model"]["vocab"].as_object().unwrap());
    entries.sort_by_key(|(_, id)| id.as_u64());
    std::fs::remove_file(bench.path("bert/tokenizer.json")).unwrap();
    bench.run(&format!("{EMBED} bert")).fails(1, "no tokenizer.json, and no vocab.txt. In Python");
    for end in ["\n", "\r\n"] {
        bench.write("bert/vocab.txt", String::from_iter(entries.iter().map(|(token, _)| format!("{token}{end}"))));
        assert!(bench.run("embed de.txt --model bert").stdout == whole);
    }
    bench.write("bert/tokenizer_config.json", r#"{"tokenizer_class": "BertJapaneseTokenizer"}"#);
    bench.run(&format!("{EMBED} bert")).fails(1, "BertJapaneseTokenizer is not supported");
}

#[test]
fn weights_in_another_format_get_the_remedy() {
    let bench = Workbench::new();
    std::fs::rename(bench.path("bert/model.safetensors"), bench.path("bert/pytorch_model.bin")).unwrap();
    bench.run(&format!("{EMBED} bert")).fails(1, "@refs/pr/45; or load the model in Python");
}

#[test]
fn pooling_is_chosen_as_modules_would_and_is_never_assumed_in_silence() {
    let bench = Workbench::new();
    copy_folder(&tiny("xlmr"), &bench.path("plain"));
    copy_folder(&tiny("xlmr"), &bench.path("listed"));
    let module =
        |path, class| serde_json::json!({"path": path, "type": format!("sentence_transformers.models.{class}")});
    bench.write(
        "listed/modules.json",
        serde_json::json!([module("", "Transformer"), module("pool", "Pooling")]).to_string(),
    );
    std::fs::create_dir(bench.path("listed/pool")).unwrap();
    for (flag, mode) in [("mean", "mean"), ("cls", "cls"), ("max", "max"), ("last", "lasttoken")] {
        bench.write("listed/pool/config.json", serde_json::json!({"pooling_mode": mode}).to_string());
        let chosen = bench.run(&format!("embed de.txt --model plain --pooling {flag}"));
        assert!(
            chosen.stdout == bench.run("embed de.txt --model listed").stdout && !chosen.stderr.contains("--pooling")
        );
        let mine = |flags: &str| bench.run(&format!("mine de.txt en.txt --keep 0.1 --model {flags}")).text();
        assert_eq!(mine(&format!("plain --pooling {flag} --work-dir work")), mine("listed"));
    }
    assert!(bench.run("embed de.txt --model plain").stderr.contains("--pooling chooses"));
}

#[test]
fn a_prefix_takes_the_place_of_a_t5s_own() {
    let bench = Workbench::new();
    copy_folder(&crate::common::in_repository("tests/data/translators/t5"), &bench.path("t5"));
    let translate = |prefix: Option<&str>| {
        let mut command =
            bench.command("translate few.txt --model t5 --source-lang en --target-lang de --max-length 9");
        crate::common::Run::from(command.args(prefix.map(|prefix| format!("--prefix={prefix}"))).output().unwrap())
    };
    bench.write("few.txt", "The house is small.\nWe drink water.\n");
    let listed = translate(None).text();
    let mut config: serde_json::Value = serde_json::from_str(&bench.read("t5/config.json")).unwrap();
    config["task_specific_params"].take();
    bench.write("t5/config.json", config.to_string());
    assert!(translate(None).stderr.contains("--prefix gives other words"));
    assert_eq!(translate(Some("translate English to German: ")).text(), listed);
    let tagged = translate(Some("<2{target}>"));
    assert!(!tagged.stderr.contains("--prefix") && tagged.stdout != listed.as_bytes());
    assert_eq!(tagged.text(), translate(Some("<2de>")).text());
}
