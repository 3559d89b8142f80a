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

use bli::device::cuda::{Cuda, KernelPath, Settings};
use suite::Subject;

fn open(settings: Settings) -> Subject<Cuda> {
    LazyLock::force(&library::LOADED);
    let subject = Subject::open(settings).unwrap();
    assert!(subject.name.contains("emulator"), "{} answered in the emulator's place", subject.name);
    subject
}

fn on(path: KernelPath) -> Settings {
    Settings { path: Some(path), ..Settings::default() }
}

static SM75: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| [open(on(KernelPath::Sm75))]);
static SM80: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| [open(on(KernelPath::Sm80))]);
static SM90: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| [open(on(KernelPath::Sm90))]);
static INT8: LazyLock<[Subject<Cuda>; 3]> =
    LazyLock::new(|| KernelPath::ALL.map(|path| open(Settings { searches_in_int8: true, ..on(path) })));
static FP8: LazyLock<[Subject<Cuda>; 1]> = LazyLock::new(|| [open(Settings { fp8: true, ..Settings::default() })]);

suite!(sm75, SM75);
suite!(sm80, SM80);
suite!(sm90, SM90);
suite!(int8, INT8 in int8);
suite!(fp8, FP8 in fp8);
