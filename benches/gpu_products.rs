//! Times `linear` on the GPU at the four shapes of LaBSE's layers, bare and with each one's own epilogue.
//! benches/gpu.py runs it beside cuBLAS. The optional arguments are rows, launches per round, rounds, and `fp8`.

use std::time::Instant;

use bli::Result;
use bli::device::cuda::{Cuda, Matrix, Settings};
use bli::device::{Activation, Backend, Readers, Tensor};
use bli::job::Pool;

/// Inputs, outputs, activation, and whether a residual is added.
const LAYERS: [(usize, usize, Activation, bool); 4] = [
    (768, 2304, Activation::Identity, false),
    (768, 768, Activation::Identity, true),
    (768, 3072, Activation::Gelu, false),
    (3072, 768, Activation::Identity, true),
];

fn random(count: usize, spread: f32) -> Vec<f32> {
    let mut state = count as u32;
    let next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        spread * state.cast_signed() as f32 / i32::MAX as f32
    };
    std::iter::repeat_with(next).take(count).collect()
}

fn main() -> Result<()> {
    if Cuda::count()? == 0 {
        eprintln!("skipped: there is no GPU, or this build has no CUDA kernels");
        return Ok(());
    }
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let [rows, launches, rounds] = [32_768, 50, 7].map(|usual: usize| numbers.next().unwrap_or(usual).max(1));
    let settings =
        Settings { fp8: std::env::args().any(|argument| argument == "fp8"), ..Settings::from_environment()? };
    let cuda = Cuda::open(0, settings, Pool::new(0)?.into())?;
    let (lane, [input, residual, out, marker]) = (&mut cuda.lane()?, &mut <[Matrix; 4]>::default());
    cuda.set_readers(input, Readers::OnlyLinear);
    cuda.write(lane, &[0.0; 8], 8, marker)?;
    println!("inputs\toutputs\tbare seconds\tfused seconds");
    for (inputs, outputs, activation, adds) in LAYERS {
        let weights = Tensor::from_values(&random(outputs * inputs, 0.05), inputs);
        let linear = cuda.load_inner_linear(&[weights], &random(outputs, 1.0))?;
        cuda.write(lane, &random(rows * inputs, 1.0), inputs, input)?;
        cuda.write(lane, &random(rows * outputs, 1.0), outputs, residual)?;
        let mut median = |activation, residual| -> Result<f64> {
            cuda.set_readers(out, if activation == Activation::Gelu { Readers::OnlyLinear } else { Readers::Any });
            let mut round = |_| {
                let start = Instant::now();
                (0..launches).try_for_each(|_| cuda.linear(lane, input, &linear, activation, residual, out))?;
                // Reading anything waits for the lane.
                cuda.read(lane, marker).map(|_| start.elapsed().as_secs_f64() / launches as f64)
            };
            let mut seconds = (0..rounds).map(&mut round).collect::<Result<Vec<_>>>()?;
            seconds.sort_by(f64::total_cmp);
            Ok(seconds[rounds / 2])
        };
        let (bare, fused) = (median(Activation::Identity, None)?, median(activation, adds.then_some(&*residual))?);
        println!("{inputs}\t{outputs}\t{bare:e}\t{fused:e}");
    }
    Ok(())
}
