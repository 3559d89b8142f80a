//! Choosing a device, and reaching it without naming its type.

use std::str::FromStr;
use std::sync::Arc;

use super::cpu::{Arithmetic, Cpu, Isa};
use super::cuda::Cuda;
use super::{Backend, Margin, Neighbour, Neighbours, Vectors};
use crate::error::{Error, Result};
use crate::job::{Job, Pool, Stage};
use crate::storage::{Array, Key};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// The first card if there is one, otherwise the CPU.
    #[default]
    Auto,
    Cpu,
    Cuda(usize),
}

impl FromStr for DeviceChoice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match (name, name.strip_prefix("cuda:").map(str::parse)) {
            ("auto", _) => Ok(Self::Auto),
            ("cpu", _) => Ok(Self::Cpu),
            ("cuda", _) => Ok(Self::Cuda(0)),
            (_, Some(Ok(ordinal))) => Ok(Self::Cuda(ordinal)),
            _ => Err(Error::argument("expected auto, cpu, cuda or cuda:N")),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Precision {
    /// f16 on a card; on the CPU, int8 for models known to keep their quality, otherwise f32.
    #[default]
    Auto,
    /// The CPU's exact arithmetic.
    F32,
    /// The CPU's fast arithmetic.
    Int8,
    /// The card's arithmetic.
    F16,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceOptions {
    pub device: DeviceChoice,
    pub precision: Precision,
    /// Zero means one for each core.
    pub threads: usize,
}

impl DeviceOptions {
    /// The card to open, if any. This is quick, so it can come before a download.
    pub(crate) fn card(&self) -> Result<Option<usize>> {
        let card = match (self.device, self.precision) {
            (DeviceChoice::Cpu, Precision::F16) => {
                return Err(Error::argument("f16 is a card's precision; the CPU has f32 and int8"));
            }
            (DeviceChoice::Cuda(_), Precision::F32 | Precision::Int8) => {
                return Err(Error::argument("f32 and int8 are the CPU's precisions; a card has f16"));
            }
            (DeviceChoice::Cuda(ordinal), _) => ordinal,
            (DeviceChoice::Auto, Precision::F16) => 0,
            (DeviceChoice::Auto, Precision::Auto) => return Ok(Cuda::first_usable()),
            _ => return Ok(None),
        };
        if Cuda::first_usable().is_none() {
            // Opening fails, and says why.
            Cuda::open(card)?;
        }
        Ok(Some(card))
    }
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
}

impl Device {
    /// `cpu_default` is what `Precision::Auto` means on the CPU.
    pub fn open(options: DeviceOptions, cpu_default: Arithmetic) -> Result<Self> {
        let card = options.card()?;
        let (pool, isa) = (Arc::new(Pool::new(options.threads)?), Isa::chosen()?);
        let backend = match card {
            Some(ordinal) => AnyBackend::Cuda(Arc::new(Cuda::open(ordinal)?)),
            None => {
                let arithmetic = match options.precision {
                    Precision::F32 => Arithmetic::F32,
                    Precision::Int8 => Arithmetic::Int8,
                    _ => cpu_default,
                };
                AnyBackend::Cpu(Arc::new(Cpu::new(pool.clone(), arithmetic, isa).checked()?))
            }
        };
        Ok(Self { backend, isa, pool })
    }

    pub fn name(&self) -> String {
        match &self.backend {
            AnyBackend::Cpu(cpu) => cpu.name(),
            AnyBackend::Cuda(cuda) => cuda.name(),
        }
    }

    /// Devices with the same key give the same bytes.
    pub(crate) fn key(&self) -> Key {
        match &self.backend {
            AnyBackend::Cpu(cpu) => Key::default().and(self.isa.name()).and_options(&cpu.arithmetic()),
            AnyBackend::Cuda(cuda) => Key::default().and(&*cuda.name()),
        }
    }

    /// The most rows of a side that one search should take, which is seconds of work, and the host's bytes that it
    /// needs for each of their values.
    pub(crate) fn search_blocks(&self) -> (usize, usize) {
        match self.backend {
            AnyBackend::Cpu(_) => (1 << 16, size_of::<i8>()),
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
    pub fn neighbours(&self, source: Vectors, target: Vectors, k: usize, job: &Job) -> Result<[Neighbours; 2]> {
        job.begin(Stage::Search, source.rows() as u64 * target.rows() as u64)?;
        match &self.backend {
            AnyBackend::Cpu(cpu) => cpu.neighbours(source, target, k, job),
            AnyBackend::Cuda(cuda) => cuda.neighbours(source, target, k, job),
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
