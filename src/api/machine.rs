//! What this build can do, and the devices that it finds.

use super::options::DeviceKind;
use crate::device::cpu::Isa;
use crate::device::cuda::Cuda;
use crate::error::Result;
use crate::storage::memory_bytes;

/// The optional parts of a build, each with whether this one has it.
pub const FEATURES: [(&str, bool); 3] =
    [("cuda", cfg!(has_kernels)), ("hub", cfg!(feature = "hub")), ("faiss", cfg!(feature = "faiss"))];

pub struct FoundDevice {
    pub kind: DeviceKind,
    /// Among those of its kind.
    pub index: usize,
    pub name: String,
    /// In bytes, or zero if it is not known.
    pub memory: u64,
    /// Why it cannot be used, or nothing.
    pub problem: String,
}

/// The CPU, and then each GPU. None is opened, so it takes no GPU memory.
pub fn devices() -> Result<Vec<FoundDevice>> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut devices = vec![FoundDevice {
        kind: DeviceKind::Cpu,
        index: 0,
        name: format!("{}, {}", Isa::chosen()?.name(), crate::text::counted(cores, "thread")),
        memory: memory_bytes("/".as_ref()).unwrap_or(0),
        problem: String::new(),
    }];
    for (index, found) in Cuda::survey().into_iter().enumerate() {
        let problem = match &found {
            Err(error) => error.to_string(),
            Ok(_) if cfg!(has_kernels) => String::new(),
            Ok(_) => "this build has no CUDA kernels".into(),
        };
        let (name, memory) = found.unwrap_or_default();
        devices.push(FoundDevice { kind: DeviceKind::Cuda, index, name, memory, problem });
    }
    Ok(devices)
}
