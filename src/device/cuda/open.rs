//! Opens a GPU, if it suits and has room, and checks its kernels.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use super::card::{self, Card};
use super::driver::Context;
use super::kernels::{KernelPath, Kernels};
use super::{Cuda, LANES};
use crate::device::check;
use crate::device::cpu::{Arithmetic, Cpu, Isa};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Pool;

/// A few roundings to f16 of values up to about four.
const CHECK_TOLERANCE: f32 = 0.03;

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Otherwise the GPU's best.
    pub path: Option<KernelPath>,
    pub searches_in_int8: bool,
    /// The layers of an encoder multiply in e4m3.
    pub fp8: bool,
    pub footprint: Footprint,
}

/// What a model must have on a GPU, in values. Its word table can stay on the host.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    pub weights: usize,
    /// Of its longest sentence.
    pub activations: usize,
}

impl Settings {
    /// As `BLI_CUDA_PATH` and `BLI_CUDA_SEARCH` ask.
    pub fn from_environment() -> Result<Self> {
        let paths = KernelPath::ALL.map(|path| (path.name(), path));
        let search = variable("BLI_CUDA_SEARCH", &[("f16", false), ("int8", true)])?;
        Ok(Self { path: variable("BLI_CUDA_PATH", &paths)?, searches_in_int8: search == Some(true), ..Self::default() })
    }

    fn path_on(&self, card: &Card) -> Result<KernelPath> {
        let path = self.path.unwrap_or_else(|| KernelPath::best_for(card));
        if !path.runs_on(card) {
            Err(Error::argument(format_args!("the {path} kernels do not run on {}", card.name)))
        } else if self.fp8 && path != KernelPath::Sm90 {
            Err(Error::device(format_args!("fp8 needs the sm90 kernels of a Hopper GPU, and {} has {path}", card.name)))
        } else {
            Ok(path)
        }
    }

    /// The driver rounds allocations up, by about a quarter for a layer's weights.
    fn weight_bytes(&self) -> usize {
        self.footprint.weights * if self.fp8 { 1 } else { 2 } / 4 * 5
    }
}

fn variable<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(value) = std::env::var_os(name).filter(|value| !value.is_empty() && value != "auto") else {
        return Ok(None);
    };
    let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
    let chosen = choices.iter().find(|choice| value == choice.0).map(|choice| Some(choice.1));
    chosen.ok_or_else(|| Error::argument(format_args!("{name} is {value:?}, expected one of auto, {names}")))
}

/// A build without nvcc still asks the driver when it is told to, because the tests' emulator brings its own kernels.
fn with_build(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Device if !cfg!(has_kernels) => error.at("this build has no CUDA kernels (it found no nvcc)"),
        _ => error,
    }
}

impl Cuda {
    /// The GPUs that are worth trying unasked: none without a driver, or in a build without kernels.
    pub fn count() -> Result<usize> {
        if cfg!(has_kernels) && card::has_driver() { card::count() } else { Ok(0) }
    }

    /// Each GPU's name and memory, or why it cannot be used. A driver that fails counts as one GPU.
    pub fn survey() -> Vec<Result<(String, u64)>> {
        let describe = |ordinal| Card::find(ordinal).and_then(|card| Ok((card.name.clone(), card.memory_bytes()?)));
        match card::has_driver().then(card::count).unwrap_or(Ok(0)) {
            Ok(count) => (0..count).map(describe).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    /// Fails as `open` would, as far as that is quick to tell.
    pub fn check_presence(ordinal: usize, settings: &Settings) -> Result<()> {
        Card::find(ordinal).and_then(|card| settings.path_on(&card)).map(drop).map_err(with_build)
    }

    pub fn open(ordinal: usize, settings: Settings, pool: Arc<Pool>) -> Result<Self> {
        let kernels = Self::load_kernels(ordinal, &settings).map_err(with_build)?;
        let usual = kernels.context().card.multiprocessors / 2;
        let mut cuda = Self {
            kernels: Arc::new(kernels),
            pool,
            fewest_large_tiles: usual,
            promised_bytes: AtomicUsize::new(0),
            idle_search: Mutex::default(),
        };
        let cpu = Cpu::new(Arc::new(Pool::new(1)?), Arithmetic::F32, Isa::best());
        // The input is tiny, so each size of tile has to be asked for.
        for fewest_large_tiles in [0, usize::MAX] {
            cuda.fewest_large_tiles = fewest_large_tiles;
            check::agree(&cuda, &cpu, CHECK_TOLERANCE).map_err(|error| error.at(cuda.name()))?;
        }
        let promised_bytes = settings.weight_bytes().into();
        Ok(Self { fewest_large_tiles: usual, promised_bytes, idle_search: Mutex::default(), ..cuda })
    }

    fn load_kernels(ordinal: usize, settings: &Settings) -> Result<Kernels> {
        let card = Card::find(ordinal)?;
        let (path, name) = (settings.path_on(&card)?, card.name.clone());
        let needed = settings.weight_bytes() + LANES * settings.footprint.activations * size_of::<half::f16>();
        let too_little = |free: String| {
            let needed = megabytes(needed);
            Error::new(
                ErrorKind::OutOfMemory,
                format_args!("{name} has {free} free, and this job needs about {needed}"),
            )
        };
        let loaded = Context::retain(card).and_then(|context| Kernels::load(context, path, settings));
        let kernels = loaded.map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => too_little("no memory".into()),
            _ => error,
        })?;
        let free = kernels.context().free_bytes()?;
        if free < needed { Err(too_little(megabytes(free))) } else { Ok(kernels) }
    }
}

fn megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
