//! `bli devices`.

use std::io::Write;

use bli::Result;
use bli::api::machine::{FEATURES, FoundDevice, devices};
use bli::api::options::DeviceKind;

use crate::output::standard_output;

pub fn list() -> Result<()> {
    let devices = devices()?;
    let features = FEATURES.map(|(name, is_built)| format!("{name} {}", if is_built { "yes" } else { "no" }));
    standard_output().finish_with(|out| {
        for FoundDevice { kind, index, name, memory, problem } in devices {
            let flag = if kind == DeviceKind::Cuda { format!("cuda:{index}") } else { "cpu".into() };
            let state = if problem.is_empty() { "usable" } else { &problem };
            writeln!(out, "{flag}\t{name}\t{:.1} GB\t{state}", memory as f64 / 1e9)?;
        }
        writeln!(out, "build\t{}", features.join(", "))
    })
}
