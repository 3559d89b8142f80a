//! The latency of one-pair calls beside a running batch on the same model, and the batch's speed with and without them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bli::align::{AlignOptions, Aligner};
use bli::device::DeviceOptions;
use bli::job::Job;
use bli::model::Model;
use bli::text::{Sentence, Words};

const PAUSE: Duration = Duration::from_millis(50);

fn align(model: &Model, pairs: &[[&str; 2]]) -> bli::Result<Duration> {
    let start = Instant::now();
    let batch = pairs.iter().map(|pair| Ok(pair.map(|text| Sentence::new(text, Words::Raw))));
    Aligner::new(model, &AlignOptions::default())?.align(batch, 0, &Job::default(), |_, found| found.map(drop))?;
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [model, bitext, threads] = &arguments[..] else {
        eprintln!("skipped; usage: cargo bench --bench small_calls -- MODEL BITEXT THREADS");
        return Ok(());
    };
    let options = DeviceOptions { threads: threads.parse()?, ..DeviceOptions::default() };
    let (model, text) = (Model::open(model, options, &Job::default())?, std::fs::read_to_string(bitext)?);
    let pairs: Vec<[&str; 2]> = text.lines().filter_map(|line| line.split_once(" ||| ")).map(Into::into).collect();
    align(&model, &pairs[..1])?;
    let (alone, is_done, mut latencies) = (align(&model, &pairs)?, AtomicBool::new(false), Vec::new());
    let beside = std::thread::scope(|scope| {
        let batch = scope.spawn(|| {
            let time = align(&model, &pairs);
            is_done.store(true, Relaxed);
            time
        });
        for pair in pairs.chunks(1).cycle().take_while(|_| !is_done.load(Relaxed)) {
            std::thread::sleep(PAUSE);
            latencies.push(align(&model, pair)?);
        }
        batch.join().expect("the batch does not panic")
    })?;
    latencies.sort();
    let percentile = |percent: usize| latencies[latencies.len() * percent / 100];
    println!("the batch: {alone:.2?} alone, {beside:.2?} beside {} small calls", latencies.len());
    println!("a small call: median {:.1?}, p95 {:.1?}", percentile(50), percentile(95));
    Ok(())
}
