//! What the stages are expected to cost, for the overall fraction. The unit is the time to embed one sentence, and
//! the ratios are those of docs/performance.md.

use crate::align::{AlignOptions, Method};
use crate::induce::{InduceOptions, Route};
use crate::job::Stage;

type Costs = Vec<(Stage, f64)>;

const COMPARISONS_PER_SENTENCE: f64 = 2.5e6;
const TRANSLATION: f64 = 20.0;

pub fn search(lines: [usize; 2]) -> Costs {
    let [sources, targets] = lines.map(|count| count as f64);
    vec![(Stage::Search, sources * targets / COMPARISONS_PER_SENTENCE)]
}

pub fn mining(lines: [usize; 2]) -> Costs {
    [vec![(Stage::Embed, (lines[0] + lines[1]) as f64)], search(lines)].concat()
}

/// A pipe has no count, and then only the order of the stages matters.
pub fn alignment(pairs: usize, options: &AlignOptions) -> Costs {
    let pairs = pairs.max(1) as f64;
    match options.method {
        Method::FastAlign if options.must_train() => vec![(Stage::Train, 0.04 * pairs), (Stage::Align, 0.01 * pairs)],
        Method::FastAlign => vec![(Stage::Align, 0.01 * pairs)],
        Method::Mlp if options.must_train() => vec![(Stage::Align, 1.2 * pairs), (Stage::Train, 0.1 * pairs)],
        _ => vec![(Stage::Align, 1.2 * pairs)],
    }
}

/// Each distinct word is embedded. Their number grows with about the square root of the text, up to the limit.
pub fn ranking(sentences: usize, has_model: bool) -> Costs {
    let of_words = (50.0 * (sentences as f64).sqrt()).min(30_000.0);
    vec![(Stage::Rank, if has_model { of_words } else { 0.002 * sentences as f64 })]
}

/// Training both languages' word vectors, and mapping them.
pub fn mapping() -> Costs {
    vec![(Stage::Train, 1.0), (Stage::Train, 1.0), (Stage::Map, 4.0)]
}

/// Each round translates in both directions.
pub fn back_translation(rounds: usize) -> Costs {
    vec![(Stage::Translate, 2.0); 2 * rounds]
}

pub fn induction(lines: [usize; 2], recipe: &InduceOptions, has_model: bool) -> Costs {
    if recipe.route == Route::Map {
        return mapping();
    } else if recipe.route.is_joint() {
        // The making of the joint vectors' pairs is like one more round.
        return [mapping(), back_translation(recipe.vectors.smt.refinements + 1), vec![(Stage::Train, 1.0)]].concat();
    }
    let (mut costs, mut pairs) = (Vec::new(), 0);
    if recipe.route.mines() {
        costs = mining(lines);
        pairs = lines[0].min(lines[1]) / 2;
    }
    if recipe.route.translates() {
        costs.extend(lines.map(|count| (Stage::Translate, TRANSLATION * count as f64)));
        pairs += lines[0] + lines[1];
    }
    [costs, alignment(pairs, &recipe.align), ranking(lines[0] + lines[1], has_model)].concat()
}
