//! The operation suite on the CPU, and with `-- --ignored` on a GPU. tests/emulator runs it on the emulator.

#[macro_use]
mod suite;

use std::io::Write;
use std::sync::{Arc, LazyLock};

use bli::device::cpu::{Arithmetic, Cpu, Isa};
use bli::device::cuda::{Cuda, KernelPath, Settings};
use bli::job::Pool;
use suite::Subject;

static CPUS: LazyLock<Vec<Subject<Cpu>>> = LazyLock::new(|| {
    let pool = Arc::new(Pool::new(2).unwrap());
    let with_isa = |isa| {
        [(Arithmetic::F32, 2e-5), (Arithmetic::Int8, 0.05)].map(|(arithmetic, linear_tolerance)| {
            let device = Cpu::new(pool.clone(), arithmetic, isa);
            Subject { name: device.name(), device, tolerance: 2e-5, linear_tolerance, takes_large_cases: false }
        })
    };
    Isa::available().into_iter().flat_map(with_isa).collect()
});

/// The path that `BLI_CUDA_PATH` forces, or else every path that the first GPU runs with these settings.
fn gpus(settings: Settings) -> Vec<Subject<Cuda>> {
    let forced = Settings::from_environment().unwrap().path;
    let on_path = |path| Settings { path: Some(path), ..settings };
    let paths = KernelPath::ALL.into_iter().filter(|&path| forced.is_none_or(|forced| forced == path));
    let fitting = paths.map(on_path).filter(|settings| Cuda::check_presence(0, settings).is_ok());
    let subjects = Vec::from_iter(fitting.map(|settings| Subject::open(settings).unwrap()));
    assert!(!subjects.is_empty(), "no GPU here runs {settings:?}");
    // Past the test harness, which would hide it.
    subjects.iter().for_each(|subject| drop(writeln!(std::io::stderr(), "GPU tests: {}", subject.name)));
    subjects
}

static GPUS: LazyLock<Vec<Subject<Cuda>>> = LazyLock::new(|| gpus(Settings::default()));
static INT8: LazyLock<Vec<Subject<Cuda>>> =
    LazyLock::new(|| gpus(Settings { searches_in_int8: true, ..Settings::default() }));
static FP8: LazyLock<Vec<Subject<Cuda>>> = LazyLock::new(|| gpus(Settings { fp8: true, ..Settings::default() }));

suite!(cpu, CPUS);
suite!(
    #[ignore = "needs a GPU"]
    gpu_f16,
    GPUS
);
suite!(#[ignore = "needs a GPU"] gpu_int8, INT8 in int8);
suite!(#[ignore = "needs a Hopper GPU"] gpu_fp8, FP8 in fp8);
