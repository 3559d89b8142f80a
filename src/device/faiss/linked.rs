//! An index of the FAISS library.

use std::ffi::c_int;

use faiss::index::IndexImpl;
use faiss::index::autotune::ParameterSpace;
use faiss::{Index as _, MetricType, index_factory};

use crate::error::{Error, Result};
use crate::job::Pool;

/// FAISS's own defaults look at too little to find the neighbours that a margin needs.
const USUAL_PARAMETERS: [(&str, f64); 2] = [("nprobe", 16.0), ("efSearch", 64.0)];
/// FAISS asks for 39 rows for each centroid.
const TRAINING_ROWS_PER_LIST: usize = 40;
const LEAST_TRAINING_ROWS: usize = 1 << 14;
/// An id, and the room that a list grows into.
const ROW_OVERHEAD: usize = 8;

unsafe extern "C" {
    safe fn omp_set_num_threads(threads: c_int);
}

pub struct Index {
    inner: IndexImpl,
    factory: String,
}

/// FAISS's message starts with a C++ signature and a source file.
fn reason(cause: faiss::error::Error) -> String {
    let message = cause.to_string();
    let after_place = message.split_once(".cpp:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(&*message, |(_, reason)| reason.rsplit("failed: ").next().unwrap_or(reason)).trim().into()
}

/// The number after a step's name in a factory string.
fn size_of_step(factory: &str, name: &str) -> Option<usize> {
    factory.split_once(name)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

impl Index {
    /// Between unit vectors the distance ranks as the cosine does, and it stays right under transforms that centre.
    pub fn new(width: usize, factory: &str, parameters: Option<&str>) -> Result<Self> {
        let refusal = |cause| Error::argument(reason(cause)).at(format_args!("index {factory}"));
        // FAISS crashes or hangs on these.
        let mut numbers = factory.split(|letter: char| !letter.is_ascii_digit());
        if numbers.any(|number| number.parse() == Ok(0)) || size_of_step(factory, "HNSW") == Some(1) {
            return Err(Error::argument("a size in it is too small").at(format_args!("index {factory}")));
        }
        // Unless told "np", FAISS spends minutes on reordering a quantizer's codes, for a kind of search that we never ask for.
        let is_quantizer = |step: &str| {
            step.starts_with("PQ") && !step.contains("fs") && step.ends_with(|last: char| last.is_ascii_digit())
        };
        let steps =
            Vec::from_iter(factory.split(',').map(|step| [step, if is_quantizer(step) { "np" } else { "" }].concat()));
        let (inner, space) = (
            index_factory(width as u32, steps.join(","), MetricType::L2).map_err(refusal)?,
            ParameterSpace::new().map_err(refusal)?,
        );
        // Each is refused by the kinds of index that lack it.
        USUAL_PARAMETERS.into_iter().for_each(|(name, value)| drop(space.set_index_parameter(&inner, name, value)));
        for setting in parameters.into_iter().flat_map(|all| all.split(',')) {
            let parsed = setting.split_once('=').and_then(|(name, value)| {
                Some((name.trim(), value.trim().parse::<f64>().ok().filter(|&value| value > 0.0)?))
            });
            let (name, value) = parsed.ok_or_else(|| {
                Error::argument(format!("expected an index parameter such as nprobe=16, not {setting}"))
            })?;
            space.set_index_parameter(&inner, name, value).map_err(refusal)?;
        }
        Ok(Self { inner, factory: factory.into() })
    }

    pub fn lists(&self) -> usize {
        size_of_step(&self.factory, "IVF").unwrap_or(0)
    }

    pub fn training_rows(&self) -> usize {
        let wanted = LEAST_TRAINING_ROWS.max(TRAINING_ROWS_PER_LIST * self.lists());
        if self.inner.is_trained() { 0 } else { wanted }
    }

    /// An estimate. A graph has no code size, and is taken to hold whole vectors.
    pub fn bytes(&self, rows: usize) -> usize {
        let mut code = 0;
        // SAFETY: the index is alive, and the call only writes `code`.
        let has_code = unsafe { faiss_sys::faiss_Index_sa_code_size(self.inner.inner_ptr(), &raw mut code) } == 0;
        let links = 2 * size_of_step(&self.factory, "HNSW").unwrap_or(32) * size_of::<u32>();
        let held = if has_code { code } else { self.inner.d() as usize * size_of::<f32>() + links };
        // Each list has a centroid, and with a product quantizer a table of distances.
        let parts = size_of_step(&self.factory, ",PQ").unwrap_or(0);
        let table = parts << size_of_step(&self.factory, &format!(",PQ{parts}x")).unwrap_or(8).min(16);
        rows * (held + ROW_OVERHEAD) * 3 / 2 + self.lists() * (self.inner.d() as usize + table) * size_of::<f32>()
    }

    /// OpenMP's setting belongs to the calling thread, which must be one of the pool's.
    fn run<R>(&mut self, pool: &Pool, call: impl FnOnce(&mut IndexImpl) -> faiss::error::Result<R>) -> Result<R> {
        omp_set_num_threads(pool.threads() as c_int);
        call(&mut self.inner).map_err(|cause| Error::input(reason(cause)).at(format_args!("index {}", self.factory)))
    }

    pub fn train(&mut self, rows: &[f32], pool: &Pool) -> Result<()> {
        self.run(pool, |index| if index.is_trained() { Ok(()) } else { index.train(rows) })
    }

    /// Keeps what was trained.
    pub fn empty(&mut self, pool: &Pool) -> Result<()> {
        self.run(pool, |index| index.reset())
    }

    pub fn add(&mut self, rows: &[f32], pool: &Pool) -> Result<()> {
        self.run(pool, |index| index.add(rows))
    }

    /// `count` places for each row.
    pub fn search(&mut self, rows: &[f32], count: usize, pool: &Pool) -> Result<Vec<Option<u32>>> {
        let found = self.run(pool, |index| index.search(rows, count))?;
        Ok(found.labels.into_iter().map(|label| label.get().map(|row| row as u32)).collect())
    }
}
