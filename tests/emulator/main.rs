//! The CUDA kernels and their launch code, on an emulator of the card behind a stand-in for the driver.

#![cfg(target_os = "linux")]

#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod lanes;
mod library;
#[macro_use]
#[path = "../operations/suite/mod.rs"]
mod suite;

use std::sync::LazyLock;

use bli::device::cuda::{Cuda, KernelPath};
use suite::Subject;

fn open(path: KernelPath) -> [Subject<Cuda>; 1] {
    LazyLock::force(&library::LOADED);
    let subject = Subject::of_card(Cuda::open_on(0, Some(path)).unwrap());
    assert!(subject.name.contains("emulator"), "{} answered in the emulator's place", subject.name);
    [subject]
}

static SM75: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| open(KernelPath::Sm75));
static SM80: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| open(KernelPath::Sm80));
static SM90: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| open(KernelPath::Sm90));

suite!(sm75, SM75);
suite!(sm80, SM80);
suite!(sm90, SM90);
