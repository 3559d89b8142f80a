use std::collections::BTreeMap;

use bli::random::Random;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::common::{Workbench, copy_folder};

type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

const RANK: usize = 4;
const CONFIG: &str =
    r#"{"peft_type": "LORA", "r": 4, "lora_alpha": 8, "alpha_pattern": {"value": 2}, "use_dora": false}"#;

fn save(bench: &Workbench, name: &str, tensors: &Tensors) {
    let views = tensors.iter().map(|(name, (shape, values))| {
        (name, TensorView::new(Dtype::F32, shape.clone(), bytemuck::cast_slice(values)).unwrap())
    });
    bench.write(name, safetensors::serialize(views, None).unwrap());
}

/// With a random `adapter`, and the model `merged` that is `bert` with its updates.
fn bench() -> (Workbench, Tensors) {
    let (bench, mut random) = (Workbench::new(), Random(7));
    let (bytes, mut merged, mut adapter) =
        (std::fs::read(bench.path("bert/model.safetensors")).unwrap(), Tensors::new(), Tensors::new());
    for (name, tensor) in SafeTensors::deserialize(&bytes).unwrap().tensors() {
        let values = tensor.data().as_chunks().0.iter().map(|&bytes| half::f16::from_le_bytes(bytes).to_f32());
        merged.insert(name, (tensor.shape().into(), values.collect()));
    }
    for (name, (shape, weights)) in
        merged.iter_mut().filter(|(name, (shape, _))| name.starts_with("encoder.") && shape.len() == 2)
    {
        let [up, down] =
            [0, 1].map(|side| Vec::from_iter((0..shape[side] * RANK).map(|_| (random.below(9) as f32 - 4.0) / 32.0)));
        let scale = if name.contains("value") { 0.5 } else { 2.0 };
        for (place, weight) in weights.iter_mut().enumerate() {
            (0..RANK).for_each(|k| {
                *weight += scale * up[place / shape[1] * RANK + k] * down[k * shape[1] + place % shape[1]]
            });
        }
        let half = |letter| format!("base_model.model.{}", name.replace(".weight", &format!(".lora_{letter}.weight")));
        adapter.extend([(half('A'), (vec![RANK, shape[1]], down)), (half('B'), (vec![shape[0], RANK], up))]);
    }
    copy_folder(&bench.path("bert"), &bench.path("merged"));
    save(&bench, "merged/model.safetensors", &merged);
    std::fs::create_dir(bench.path("adapter")).unwrap();
    save(&bench, "adapter/adapter_model.safetensors", &adapter);
    bench.write("adapter/adapter_config.json", CONFIG);
    (bench, adapter)
}

#[test]
fn an_adapter_aligns_as_the_merged_model_does_and_leaves_mining_alone() {
    let (bench, _) = bench();
    let links =
        |flags: &str| bench.run(&format!("align de.txt en.txt --scores --work-dir work --model {flags}")).text();
    let (plain, adapted) = (links("bert"), links("bert --adapter adapter"));
    assert!(adapted != plain && adapted == links("merged"));

    let induce = |flags: &str| {
        bench.run(&format!("induce de.txt en.txt --keep 0.5 --min-score 0 --format html --model bert{flags}")).text()
    };
    let mining_scores = |page: &str| page.split_once(r#""mining":"#).unwrap().1.split_once('}').unwrap().0.to_string();
    let (plain, adapted) = (induce(" --work-dir mined"), induce(" --adapter adapter --work-dir mined"));
    let fresh = induce(" --adapter adapter");
    assert!(adapted != plain && adapted == fresh);
    assert_eq!(mining_scores(&fresh), mining_scores(&plain));
}

#[test]
fn an_adapter_that_cannot_be_applied_whole_is_refused() {
    let (bench, adapter) = bench();
    let align = |model: &str| bench.run(&format!("align de.txt en.txt --model bert --adapter {model}"));
    align("merged").fails(1, "no adapter_config.json");
    for (from, to, message) in [("false", "true", "use_dora is not"), ("LORA", "IA3", "IA3 is not")] {
        bench.write("adapter/adapter_config.json", CONFIG.replace(from, to));
        align("adapter").fails(1, message);
    }
    bench.write("adapter/adapter_config.json", CONFIG);
    for (name, message) in [
        ("encoder.layer.7.output.dense.lora_A.weight", "does not fit this model"),
        ("encoder.layer.0.output.dense.lora_A.weight", "does not fit this model"),
        ("embeddings.word_embeddings.lora_embedding_A", "only the layers' linear weights"),
    ] {
        let mut tensors = adapter.clone();
        tensors.insert(format!("base_model.model.{name}"), (vec![RANK, 1], vec![0.0; RANK]));
        save(&bench, "adapter/adapter_model.safetensors", &tensors);
        align("adapter").fails(1, message);
    }
}
