use std::sync::atomic::AtomicBool;

use bli::ErrorKind;
use bli::device::Precision;
use bli::job::{Job, Stage};
use bli::model::Model;

use crate::common::{TINY_MODELS, example_lines, open, tiny};

#[derive(serde::Deserialize)]
struct Expected {
    sentences: Vec<String>,
    vectors: Vec<Vec<f32>>,
}

fn try_embed(model: &Model, sentences: &[impl AsRef<str> + Sync], job: &Job) -> bli::Result<Vec<Vec<f32>>> {
    let mut rows = Vec::new();
    model.embed(sentences.iter().map(Ok), 0, sentences.len(), job, |embedded| {
        rows.extend(embedded.vectors.chunks(model.dimension()).map(<[f32]>::to_vec));
        Ok(())
    })?;
    Ok(rows)
}

pub fn embed(model: &Model, sentences: &[impl AsRef<str> + Sync]) -> Vec<Vec<f32>> {
    try_embed(model, sentences, &Job::default()).unwrap()
}

#[test]
fn vectors_are_those_of_sentence_transformers() {
    for name in TINY_MODELS {
        let expected: Expected =
            serde_json::from_slice(&std::fs::read(tiny(name).join("expected.json")).unwrap()).unwrap();
        let [exact, rounded] =
            [Precision::F32, Precision::Int8].map(|precision| embed(&open(name, precision, 2), &expected.sentences));
        for (row, (stored, sentence)) in expected.vectors.iter().zip(&expected.sentences).enumerate() {
            assert_eq!(exact[row].len(), stored.len());
            assert!(exact[row].iter().zip(stored).all(|(a, b)| (a - b).abs() <= 2e-5), "{name}, {sentence:?}");
            let cosine: f32 = rounded[row].iter().zip(stored).map(|(a, b)| a * b).sum();
            assert!(cosine > 0.98, "{name} in 8 bits, {sentence:?}: {cosine}");
        }
    }
}

#[test]
fn a_vector_is_the_same_bytes_alone_in_any_batch_and_at_any_thread_count() {
    let lines = example_lines("de.txt");
    for (name, precision) in [("bert", Precision::F32), ("bert", Precision::Int8), ("modules", Precision::Int8)] {
        let together = embed(&open(name, precision, 1), &lines);
        let model = open(name, precision, 5);
        assert_eq!(embed(&model, &lines), together);
        assert_eq!(embed(&model, &lines[17..140]), together[17..140]);
        (0..40).for_each(|line| assert_eq!(embed(&model, &lines[line..=line]), together[line..=line]));
    }
}

#[test]
fn decomposed_accents_give_the_composed_vector() {
    for name in TINY_MODELS {
        let vectors =
            embed(&open(name, Precision::F32, 1), &["Die Brücke ist schön.", "Die Bru\u{308}cke ist scho\u{308}n."]);
        assert_eq!(vectors[0], vectors[1], "{name}");
    }
}

#[test]
fn progress_counts_every_sentence_and_can_cancel() {
    let (model, lines) = (open("bert", Precision::F32, 2), example_lines("en.txt"));
    let mut reports = Vec::new();
    let watching = Job::default().with_progress(|progress| {
        reports.extend((progress.stage == Stage::Embed).then_some((progress.done, progress.total)));
        true
    });
    let whole = try_embed(&model, &lines, &watching).unwrap();
    drop(watching);
    assert!(reports.is_sorted() && reports.len() > 2);
    assert_eq!(reports.last(), Some(&(300, 300)));

    let flag = AtomicBool::new(true);
    for job in [Job::default().with_progress(|progress| progress.done == 0), Job::default().with_cancel(&flag)] {
        assert_eq!(try_embed(&model, &lines, &job).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert_eq!(embed(&model, &lines), whole);
}
