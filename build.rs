//! Names the shared library, hashes the source, and compiles the kernels if there is an nvcc.

use std::env;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each kernel path and its targets. The PTX lets the driver compile a path for later cards.
const PATHS: [(u32, &[&str]); 3] = [
    (75, &["arch=compute_75,code=[sm_75,compute_75]"]),
    (80, &["arch=compute_80,code=[sm_80,sm_90,compute_80]"]),
    (90, &["arch=compute_90a,code=sm_90a"]),
];

const FLAGS: [&str; 4] = ["--fatbin", "-std=c++17", "-O3", "kernels/module.cu"];
/// The file with a hash of all that the kernels' images were made from.
const COMPILED_FROM: &str = "kernels.hash";

/// The first with Hopper's instructions.
const OLDEST_CUDA: u32 = 12;

/// What a build without nvcc hands to the driver: a valid module that holds no kernel.
const EMPTY_MODULE: &str = ".version 7.0\n.target sm_75\n.address_size 64\n\0";

fn main() {
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libbli.so.0");
    }
    println!("cargo::rerun-if-env-changed=NVCC");
    println!("cargo::rerun-if-env-changed=CUDA_HOME");
    println!("cargo::rustc-check-cfg=cfg(has_kernels)");

    let source = ["src", "kernels", "Cargo.toml", "Cargo.lock"].map(|path| hash_of(Path::new(path)));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rustc-env=BLI_SOURCE_HASH={:016x}", hash((source, target)));

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let image = |path: u32| out.join(format!("sm{path}.image"));
    let Some((nvcc, version)) = find_nvcc() else {
        println!(
            "cargo::warning=no nvcc of CUDA {OLDEST_CUDA} or later was found, so this build runs on the CPU only; set NVCC to add CUDA"
        );
        let _ = fs::remove_file(out.join(COMPILED_FROM));
        for (path, _) in PATHS {
            fs::write(image(path), EMPTY_MODULE).expect("OUT_DIR is writable");
        }
        return;
    };
    println!("cargo::rustc-cfg=has_kernels");
    println!("cargo::rustc-env=BLI_CUDA_VERSION={}.{}", version[0], version[1]);
    // Any change to the source runs this script again, and nvcc takes a minute.
    let compiled_from = hash((hash_of(Path::new("kernels")), &nvcc, version, PATHS, FLAGS)).to_string();
    if fs::read_to_string(out.join(COMPILED_FROM)).is_ok_and(|last| last == compiled_from) {
        return;
    }
    let _ = fs::remove_file(out.join(COMPILED_FROM));
    std::thread::scope(|scope| {
        for (path, targets) in PATHS {
            let (nvcc, image) = (&nvcc, image(path));
            scope.spawn(move || compile(nvcc, path, targets, &image));
        }
    });
    fs::write(out.join(COMPILED_FROM), compiled_from).expect("OUT_DIR is writable");
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Of a file or a whole folder, which Cargo is told to watch.
fn hash_of(path: &Path) -> u64 {
    if path.exists() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    let Ok(entries) = fs::read_dir(path) else { return hash(fs::read(path).ok()) };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    hash(Vec::from_iter(paths.iter().map(|path| hash_of(path))))
}

/// With its version. An empty `NVCC` asks for a build without kernels.
fn find_nvcc() -> Option<(PathBuf, [u32; 2])> {
    let if_new_enough =
        |nvcc: PathBuf| version(&nvcc).filter(|found| found[0] >= OLDEST_CUDA).map(|found| (nvcc, found));
    if let Some(named) = env::var_os("NVCC") {
        let refuse = || panic!("NVCC is {}, which is no nvcc of CUDA {OLDEST_CUDA} or later", named.display());
        return (!named.is_empty()).then(|| if_new_enough(named.clone().into()).unwrap_or_else(refuse));
    }
    let search_path = env::var_os("PATH").unwrap_or_default();
    let toolkit = env::var_os("CUDA_HOME").map(|home| Path::new(&home).join("bin"));
    let program = format!("nvcc{}", env::consts::EXE_SUFFIX);
    env::split_paths(&search_path).chain(toolkit).map(|folder| folder.join(&program)).find_map(if_new_enough)
}

/// From a line such as "Cuda compilation tools, release 12.4, V12.4.131".
fn version(nvcc: &Path) -> Option<[u32; 2]> {
    let output = String::from_utf8(Command::new(nvcc).arg("--version").output().ok()?.stdout).ok()?;
    let mut numbers = output.split_once("release ")?.1.split(['.', ',']);
    Some([numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?])
}

fn compile(nvcc: &Path, path: u32, targets: &[&str], image: &Path) {
    let output = Command::new(nvcc)
        .args(FLAGS)
        .arg(format!("-DKERNEL_PATH={path}"))
        .args(targets.iter().flat_map(|target| ["-gencode", target]))
        .arg("-o")
        .arg(image)
        .output()
        .unwrap_or_else(|cause| panic!("cannot run {}: {cause}", nvcc.display()));
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "nvcc failed on the sm{path} kernels (an empty NVCC builds without them):\n{messages}"
    );
    for line in messages.lines() {
        println!("cargo::warning={line}");
    }
}
