//! Choosing a device, and reaching it without naming its type.

use std::ops::Range;
use std::sync::Arc;

use super::cpu::{Arithmetic, Cpu, Isa};
use super::cuda::{Cuda, Footprint, Settings};
use super::{Backend, Margin, Neighbour, Neighbours, Rows};
use crate::choice::choice;
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, NoteKind, Pool, Stage};
use crate::storage::{Array, Folder, Key};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// The first GPU that can do the job, otherwise the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda(usize),
}

choice! {
    /// A model's arithmetic.
    pub enum Precision as "precision" {
        /// f16 on a GPU; on the CPU, int8 for models known to keep their quality, otherwise f32.
        Auto = 0,
        /// The CPU's exact arithmetic.
        F32 = 1,
        /// The CPU's fast arithmetic.
        Int8 = 2,
        /// A GPU's usual arithmetic.
        F16 = 3,
        /// A Hopper GPU's fast arithmetic, for BERT and XLM-R encoders.
        Fp8 = 4,
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceOptions {
    pub device: DeviceChoice,
    pub precision: Precision,
    /// Zero means one for each core.
    pub threads: usize,
}

impl DeviceOptions {
    fn cpu_arithmetic(&self, usual: Arithmetic) -> Option<Arithmetic> {
        match (self.device, self.precision) {
            (DeviceChoice::Cuda(_), _) | (_, Precision::F16 | Precision::Fp8) => None,
            (_, Precision::F32) => Some(Arithmetic::F32),
            (_, Precision::Int8) => Some(Arithmetic::Int8),
            (_, Precision::Auto) => Some(usual),
        }
    }

    /// The GPUs to try, in order.
    fn gpus(&self) -> Result<Range<usize>> {
        match (self.device, self.precision) {
            (DeviceChoice::Cpu, Precision::F16 | Precision::Fp8) => {
                Err(Error::argument("f16 and fp8 are a GPU's precisions; the CPU has f32 and int8"))
            }
            (DeviceChoice::Cuda(_), Precision::F32 | Precision::Int8) => {
                Err(Error::argument("f32 and int8 are the CPU's precisions; a GPU has f16 and fp8"))
            }
            (DeviceChoice::Cuda(ordinal), _) => Ok(ordinal..ordinal.saturating_add(1)),
            // Trying one that is not there fails, and says why.
            (DeviceChoice::Auto, Precision::F16 | Precision::Fp8) => Ok(0..Cuda::count()?.max(1)),
            (DeviceChoice::Auto, Precision::Auto) => Ok(0..Cuda::count()?),
            _ => Ok(0..0),
        }
    }

    fn gpu_settings(&self, footprint: Footprint) -> Result<Settings> {
        Ok(Settings { fp8: self.precision == Precision::Fp8, footprint, ..Settings::from_environment()? })
    }

    /// Refuses a GPU that is asked for and is not there. This is quick, so it can come before a download.
    pub(crate) fn check(&self) -> Result<()> {
        if self.cpu_arithmetic(Arithmetic::F32).is_some() {
            return Ok(());
        }
        let settings = self.gpu_settings(Footprint::default())?;
        first_that_works(self.gpus()?, |gpu| Cuda::check_presence(gpu, &settings)).map(drop)
    }
}

/// Or else the first failure. `None` if there is no GPU to try.
fn first_that_works<T>(gpus: Range<usize>, mut attempt: impl FnMut(usize) -> Result<T>) -> Result<Option<T>> {
    let mut failure = None;
    for gpu in gpus {
        match attempt(gpu) {
            Ok(value) => return Ok(Some(value)),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    failure.map_or(Ok(None), Err)
}

/// What a model asks of its device.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    /// What `Precision::Auto` means on the CPU.
    pub cpu_arithmetic: Arithmetic,
    pub footprint: Footprint,
    pub runs_in_fp8: bool,
}

pub(crate) enum AnyBackend {
    Cpu(Arc<Cpu>),
    Cuda(Arc<Cuda>),
}

/// A backend and the threads that feed it.
pub struct Device {
    pub(crate) backend: AnyBackend,
    pub(crate) isa: Isa,
    pool: Arc<Pool>,
    /// Why the CPU was taken although there is a GPU.
    gpu_failure: Option<Error>,
}

impl Device {
    /// For searching without a model.
    pub fn open(options: DeviceOptions, job: &Job) -> Result<Self> {
        let needs = Needs { cpu_arithmetic: Arithmetic::F32, footprint: Footprint::default(), runs_in_fp8: true };
        Ok(Self::open_for(options, needs, job, |_, _| Ok(()), || ())?.0)
    }

    /// A device with what `load` has put on it, and what was worked out `meanwhile`.
    pub(crate) fn open_for<Loaded: Send, Other: Send>(
        options: DeviceOptions,
        needs: Needs,
        job: &Job,
        load: impl Fn(&AnyBackend, &Pool) -> Result<Loaded> + Sync,
        meanwhile: impl FnOnce() -> Other + Send,
    ) -> Result<(Self, Loaded, Other)> {
        options.check()?;
        if options.precision == Precision::Fp8 && !needs.runs_in_fp8 {
            return Err(Error::argument("fp8 is for BERT and XLM-R encoders; this model runs in f16 on a GPU"));
        }
        let (pool, isa) = (Arc::new(Pool::new(options.threads)?), Isa::chosen()?);
        let with_load = |backend| load(&backend, &pool).map(|loaded| (backend, loaded));
        let on_gpu = |gpu| {
            let cuda = Cuda::open(gpu, options.gpu_settings(needs.footprint)?, pool.clone())?;
            with_load(AnyBackend::Cuda(cuda.into()))
        };
        let open = || {
            let failure = match options.gpus().and_then(|gpus| first_that_works(gpus, on_gpu)) {
                Ok(Some(opened)) => return Ok((opened, None)),
                Err(error) if error.kind() == ErrorKind::Argument => return Err(error),
                outcome => outcome.err(),
            };
            let Some(arithmetic) = options.cpu_arithmetic(needs.cpu_arithmetic) else {
                return Err(failure.unwrap_or_else(|| Error::device("there is no such GPU")));
            };
            Ok((with_load(AnyBackend::Cpu(Cpu::new(pool.clone(), arithmetic, isa).checked()?.into()))?, failure))
        };
        let (other, opened) = pool.join(meanwhile, open);
        let ((backend, loaded), gpu_failure) = opened?;
        job.note(
            gpu_failure
                .iter()
                .map(|failure| NoteKind::Device.note(format_args!("using the CPU, not the GPU: {failure}"))),
        );
        Ok((Self { backend, isa, pool, gpu_failure }, loaded, other))
    }

    pub fn name(&self) -> String {
        match (&self.backend, &self.gpu_failure) {
            (AnyBackend::Cpu(cpu), None) => cpu.name(),
            (AnyBackend::Cpu(cpu), Some(failure)) => format!("{}, not the GPU ({failure})", cpu.name()),
            (AnyBackend::Cuda(cuda), _) => cuda.name(),
        }
    }

    pub fn is_gpu(&self) -> bool {
        matches!(self.backend, AnyBackend::Cuda(_))
    }

    /// Devices with the same key give the same bytes.
    pub(crate) fn key(&self, folder: &Folder) -> Key {
        match &self.backend {
            AnyBackend::Cpu(cpu) => {
                // The portable code alone rounds differently, as it has no fused multiply-add.
                let own = self.isa.name();
                let name = if self.isa == Isa::PORTABLE { own.into() } else { folder.first_instruction_set(own) };
                Key::default().and(&name).and_options(&cpu.arithmetic())
            }
            AnyBackend::Cuda(cuda) => Key::default().and(&*cuda.name()),
        }
    }

    /// The most rows of a side that one search should take, which is seconds of work, and the host's bytes that it
    /// needs for each of their values, if they have to be gathered first or not.
    pub(crate) fn search_blocks(&self, is_scattered: bool) -> (usize, usize) {
        match self.backend {
            AnyBackend::Cpu(_) => (1 << 16, size_of::<i8>() + usize::from(is_scattered) * size_of::<half::f16>()),
            AnyBackend::Cuda(_) => (1 << 22, 0),
        }
    }

    /// The host's bytes for each weight of a loaded layer.
    pub(crate) fn weight_bytes(&self) -> usize {
        match &self.backend {
            AnyBackend::Cpu(cpu) if cpu.arithmetic() == Arithmetic::Int8 => size_of::<i8>(),
            AnyBackend::Cpu(_) => size_of::<f32>(),
            AnyBackend::Cuda(_) => 0,
        }
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// See [`Backend::neighbours`].
    pub fn neighbours(&self, sides: [&dyn Rows; 2], k: usize, job: &Job) -> Result<[Neighbours; 2]> {
        job.begin(Stage::Search, sides[0].rows() as u64 * sides[1].rows() as u64)?;
        match &self.backend {
            AnyBackend::Cpu(cpu) => cpu.neighbours(sides, k, job),
            AnyBackend::Cuda(cuda) => cuda.neighbours(sides, k, job),
        }
    }

    /// See [`Backend::margins`].
    pub fn margins(&self, neighbours: &[Neighbours; 2], margin: Margin) -> Result<[Array<Neighbour>; 2]> {
        match &self.backend {
            AnyBackend::Cpu(cpu) => cpu.margins(neighbours, margin),
            AnyBackend::Cuda(cuda) => cuda.margins(neighbours, margin),
        }
    }
}
