//! The language model, the decoder and their files.

use bli::counts::Names;
use bli::formats::lines::TextFile;
use bli::formats::{arpa, phrase_table};
use bli::job::Stop;
use bli::random::Random;
use bli::smt::decoder::{DISTORTION_WEIGHT, MODEL_WEIGHT, PHRASE_BONUS, TABLE_WEIGHT, UNKNOWN_PENALTY, WORD_BONUS};
use bli::smt::{DecodeOptions, Decoder, LanguageModel, PhraseTable, Translation};

use crate::common::{Workbench, example_lines};

fn model_of(lines: &[String], order: usize, names: &mut Names) -> LanguageModel {
    let sentences =
        Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.split(' ').map(|word| names.add(word).unwrap()))));
    LanguageModel::empty(order, names).unwrap().estimate(sentences.iter().map(Vec::as_slice), &Stop::default()).unwrap()
}

#[test]
fn every_context_sums_to_one_and_survives_its_file() {
    let bench = Workbench::new();
    for (lines, order) in [(60, 4), (300, 2), (2, 3), (40, 1)] {
        let (mut names, mut text) = (Names::default(), Vec::new());
        let model = model_of(&example_lines("en.txt")[..lines], order, &mut names);
        arpa::write(&mut text, &model, &names).unwrap();
        bench.write("model.arpa", text);
        let read = arpa::read(&TextFile::new(bench.path("model.arpa")), &mut names).unwrap();
        for context in model.grams.iter().filter(|gram| gram.order < order).map(|gram| model.words_of(gram)) {
            let after = |model: &LanguageModel| {
                let state = model.score(None, &context).1;
                Vec::from_iter((0..names.iter().len() as u32).map(|word| model.score(Some(state), &[word]).0))
            };
            let total: f64 = after(&model).iter().map(|&log| 10f64.powf(log.into())).sum();
            assert!((total - 1.0).abs() < 1e-5 && after(&read) == after(&model), "{}: {total}", names.joined(&context));
        }
    }
}

#[test]
fn probabilities_are_those_worked_out_by_hand() {
    let mut names = Names::default();
    let model = model_of(&["a b".into(), "a".into()], 2, &mut names);
    // With the fallback discounts: p(b) = (1 − 0.5)/4 + (2/4)/4, and p(b | a) = (1 − 0.5)/2 + (1/2)·p(b).
    let after_a = model.score(None, &[names.add("a").unwrap()]).1;
    assert!((10f32.powf(model.score(Some(after_a), &[names.add("b").unwrap()]).0) - 0.375).abs() < 1e-6);
}

struct Exhaustive<'a> {
    source: &'a [u32],
    table: &'a PhraseTable,
    model: &'a LanguageModel,
    limit: usize,
}

impl Exhaustive<'_> {
    fn best(&self, covered: &[bool], last_end: usize, words: &[u32]) -> f32 {
        let Some(gap) = covered.iter().position(|done| !done) else {
            let (score, state) = self.model.score(Some(self.model.start()), words);
            return MODEL_WEIGHT * (score + self.model.end(state)) + WORD_BONUS * words.len() as f32;
        };
        let mut best = f32::MIN;
        for (start, end) in
            (0..covered.len()).flat_map(|start| (start + 1..=covered.len()).map(move |end| (start, end)))
        {
            if covered[start..end].contains(&true)
                || start.abs_diff(last_end) > self.limit
                || start > gap && end - gap > self.limit
            {
                continue;
            }
            let (phrase, mut covered) = (&self.source[start..end], covered.to_vec());
            covered[start..end].fill(true);
            let listed = self
                .table
                .get(phrase)
                .into_iter()
                .flatten()
                .map(|one| (&*one.target, TABLE_WEIGHT * one.scores.iter().product::<f32>().ln()));
            for (target, score) in listed
                .chain((phrase.len() == 1 && !self.table.contains_key(phrase)).then_some((phrase, -UNKNOWN_PENALTY)))
            {
                let step = score + PHRASE_BONUS - DISTORTION_WEIGHT * start.abs_diff(last_end) as f32;
                best = best.max(step + self.best(&covered, end, &[words, target].concat()));
            }
        }
        best
    }
}

#[test]
fn the_decoder_finds_the_best_translation_of_small_cases() {
    let (mut random, bench) = (Random(3), Workbench::new());
    for case in 0..60 {
        let (mut names, mut table) = (Names::default(), PhraseTable::default());
        (0..6).for_each(|word| _ = names.add(&word.to_string()));
        let mut words = |most: usize| Vec::from_iter((0..=random.below(most)).map(|_| random.below(6) as u32));
        let (text, source) = (Vec::from_iter((0..8).map(|_| names.joined(&words(6)))), words(5));
        for number in 1..14 {
            let scores = [1.0, 0.5, 0.25, 0.125].map(|power| (number as f32 / 16.0).powf(power));
            table.entry(words(2).into()).or_default().push(Translation { target: words(2).into(), scores });
        }
        let (model, limit) = (model_of(&text, 3, &mut names), case % 5);
        let (found, score) = Decoder::new(&table, &model, DecodeOptions { beam: usize::MAX, distortion_limit: limit })
            .translate(&source);
        let best = Exhaustive { source: &source, table: &table, model: &model, limit }.best(
            &vec![false; source.len()],
            0,
            &[],
        );
        assert!((score - best).abs() < 1e-3, "case {case}: {score}, but the best is {best}");

        let mut file = Vec::new();
        phrase_table::write(&mut file, &table, &names).unwrap();
        bench.write("table", file);
        let read = phrase_table::read(&TextFile::new(bench.path("table")), &mut names).unwrap();
        let (again, close) =
            Decoder::new(&read, &model, DecodeOptions { beam: usize::MAX, distortion_limit: limit }).translate(&source);
        assert!(again.len() == found.len() && (close - score).abs() < 1e-3, "case {case}");
    }
}

#[test]
fn bleu_follows_its_formula() {
    let bench = Workbench::new();
    bench.write("gold", "a b c d e f\n");
    // Precisions of 4/5, 2/4, 1/3 and, smoothed, 0.5/2; the penalty for brevity is exp(1 − 6/5).
    assert_eq!(bench.pipe("eval bleu gold -", "a b c x e\n").text(), "bleu=34.98\n");
}

#[test]
fn another_tools_model_may_have_capitals() {
    let bench = Workbench::new();
    bench.write("model", "\\data\\\nngram 1=4\n\\1-grams:\n-9\t<s>\n-1\t</s>\n-2\tHaus\n-4\tdas\n\\end\\\n");
    assert_eq!(bench.pipe("smt score model -", "Das Haus\n").text(), "-7.00000\n");
}
