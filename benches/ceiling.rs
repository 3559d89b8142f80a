//! The most 8-bit multiply-adds a second that the processor's instructions can do, on registers alone.
//! benches/cpu.py sets the encoder against it. The optional argument is the number of threads.

use std::time::Instant;

use bli::device::cpu::Isa;

const ROUNDS: u64 = 200_000_000;

/// Twelve independent sums, as in the product's tile, with each sum in a register of the given number.
#[cfg(target_arch = "x86_64")]
macro_rules! repeat {
    ($($instruction:literal),*) => {
        // SAFETY: the caller has checked that the processor runs them, and they touch only the registers named.
        unsafe {
            std::arch::asm!(
                "2:", ".irp sum,0,1,2,3,4,5,6,7,8,9,10,11", $($instruction,)* ".endr", "dec rax", "jnz 2b", "vzeroupper",
                inout("rax") ROUNDS => _, clobber_abi("C"),
            )
        }
    };
}

/// Returns the multiply-adds done, or `None` for an instruction set that it does not know.
fn run(isa: Isa) -> Option<u64> {
    match isa.name() {
        #[cfg(target_arch = "x86_64")]
        "avx512" => {
            repeat!(r"vpdpbusd zmm\sum, zmm14, zmm15");
            Some(ROUNDS * 12 * 64)
        }
        #[cfg(target_arch = "x86_64")]
        "avx2" => {
            repeat!("vpmaddubsw ymm13, ymm14, ymm15", r"vpaddw ymm\sum, ymm\sum, ymm13");
            Some(ROUNDS * 12 * 32)
        }
        _ => None,
    }
}

fn main() -> bli::Result<()> {
    let (isa, threads) = (Isa::chosen()?, std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1));
    let start = Instant::now();
    let done: Option<u64> = std::thread::scope(|scope| {
        let started = Vec::from_iter((0..threads).map(|_: usize| scope.spawn(move || run(isa))));
        started.into_iter().map(|thread| thread.join().ok()?).sum()
    });
    println!("{:e}\t{}", done.map_or(f64::NAN, |done| done as f64 / start.elapsed().as_secs_f64()), isa.name());
    Ok(())
}
