//! The linear algebra of mapping. A matrix has a column for each word, which is the layout of row-major vectors.

use nalgebra::{DMatrix, DMatrixViewMut};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::job::Pool;

/// Words in one task. It is the depth that nalgebra's product sums at once, so cutting there changes no sum.
const WORDS_PER_TASK: usize = 256;
/// Tasks whose results wait to be added up.
const TASKS_AT_ONCE: usize = 64;

pub type Columns = DMatrix<f32>;
/// Decompositions are in f64.
pub type Square = DMatrix<f64>;

pub fn to_unit_length(values: &mut [f32]) {
    let length = values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt().max(1e-30);
    values.iter_mut().for_each(|value| *value = (f64::from(*value) / length) as f32);
}

/// Unit length, then centred, then unit length again.
pub fn normalised(mut words: Columns) -> Columns {
    let width = words.nrows();
    words.as_mut_slice().chunks_exact_mut(width).for_each(to_unit_length);
    let mean = words.column_mean();
    words.column_iter_mut().for_each(|mut word| word -= &mean);
    words.as_mut_slice().chunks_exact_mut(width).for_each(to_unit_length);
    words
}

/// a·bᵀ.
pub fn moments(a: &Columns, b: &Columns) -> Square {
    (a * b.transpose()).cast()
}

/// The same for the columns that each pair names.
pub fn moments_of_pairs(spaces: &[Columns; 2], pairs: &[[usize; 2]], pool: &Pool) -> Square {
    let of_task = |pairs: &[[usize; 2]]| {
        let [a, b] = selected(spaces, pairs);
        a * b.transpose()
    };
    let mut total = Columns::zeros(spaces[0].nrows(), spaces[1].nrows());
    for pairs in pairs.chunks(TASKS_AT_ONCE * WORDS_PER_TASK) {
        let parts: Vec<Columns> = pool.install(|| pairs.par_chunks(WORDS_PER_TASK).map(of_task).collect());
        parts.iter().for_each(|part| total += part);
    }
    total.cast()
}

pub fn selected(spaces: &[Columns; 2], pairs: &[[usize; 2]]) -> [Columns; 2] {
    [0, 1].map(|side| {
        let (width, values) = (spaces[side].nrows(), spaces[side].as_slice());
        let columns = Vec::from_iter(pairs.iter().map(|pair| &values[pair[side] * width..][..width]));
        Columns::from_vec(width, pairs.len(), columns.concat())
    })
}

/// U, the singular values and V.
pub fn decomposed(matrix: Square) -> Result<(Square, Vec<f64>, Square)> {
    let parts = matrix
        .try_svd(true, true, 1e-14, 100_000)
        .and_then(|svd| Some((svd.u?, svd.singular_values.data.into(), svd.v_t?.transpose())));
    parts.ok_or_else(|| Error::input("the vectors cannot be decomposed"))
}

pub fn diagonal(values: &[f64], power: f64) -> Square {
    Square::from_diagonal(&values.iter().map(|value| value.powf(power)).collect::<Vec<_>>().into())
}

/// Powers of the words' second moments, unless they do not span all dimensions.
pub fn moment_powers<const N: usize>(words: &Columns, powers: [f64; N]) -> Result<Option<[Square; N]>> {
    let (axes, values, _) = decomposed(moments(words, words))?;
    let has_full_rank = values[values.len() - 1] > 1e-6 * values[0];
    Ok(has_full_rank.then(|| powers.map(|power| &axes * diagonal(&values, power) * axes.transpose())))
}

/// Each word's row vector times the matrix.
pub fn transformed(words: &Columns, matrix: &Square, pool: &Pool) -> Columns {
    let (turned, mut out) = (matrix.transpose().cast(), Columns::zeros(matrix.ncols(), words.ncols()));
    let tasks = out.as_mut_slice().par_chunks_mut(WORDS_PER_TASK * turned.nrows()).enumerate();
    pool.install(|| {
        tasks.for_each(|(task, values)| {
            let count = values.len() / turned.nrows();
            let mut out = DMatrixViewMut::from_slice(values, turned.nrows(), count);
            out.gemm(1.0, &turned, &words.columns(task * WORDS_PER_TASK, count), 0.0);
        });
    });
    out
}
