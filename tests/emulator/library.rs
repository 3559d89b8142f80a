//! Builds the stand-in driver in driver/ with the host's C++ compiler, and loads it.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const FLAGS: [&str; 7] = [
    "-std=c++17",
    "-fPIC",
    "-fvisibility=hidden",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-Wall",
    "-Wno-unknown-pragmas",
];
/// Each source with its own flags.
const UNITS: [(&str, &[&str]); 8] = [
    ("driver.cpp", &["-O0"]),
    ("hopper.cpp", &["-O3"]),
    ("memory.cpp", &["-O2"]),
    ("threads.cpp", &["-O2"]),
    ("warp.cpp", &["-O3"]),
    ("path.cpp", &["-O1", "-DKERNEL_PATH=75"]),
    ("path.cpp", &["-O1", "-DKERNEL_PATH=80"]),
    ("path.cpp", &["-O1", "-DKERNEL_PATH=90"]),
];

/// Holds `libcuda.so`. With it as `LD_LIBRARY_PATH`, a program finds the emulator as its driver.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("emulator");
    fs::create_dir_all(&folder).unwrap();
    // Test runners may start several processes.
    let lock = fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    let (stamp, wanted) = (folder.join("sources.hash"), hash_of_sources());
    if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
        build(&folder);
        fs::write(stamp, wanted).unwrap();
    }
    folder
});

fn hash_of_sources() -> String {
    let folders = ["kernels", "tests/emulator/driver"].map(|name| fs::read_dir(Path::new(ROOT).join(name)).unwrap());
    let mut files: Vec<PathBuf> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut hasher = DefaultHasher::new();
    (FLAGS, UNITS).hash(&mut hasher);
    files.iter().for_each(|file| fs::read(file).unwrap().hash(&mut hasher));
    hasher.finish().to_string()
}

fn build(folder: &Path) {
    let compiler = || Command::new(std::env::var_os("CXX").unwrap_or("c++".into()));
    let run = |command: &mut Command| {
        let output = command.output().expect("the emulator needs a C++ compiler: c++, or the one in CXX");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let objects: [PathBuf; UNITS.len()] = std::array::from_fn(|unit| folder.join(format!("{unit}.o")));
    std::thread::scope(|scope| {
        for ((source, flags), object) in UNITS.into_iter().zip(&objects) {
            let mut command = compiler();
            command.current_dir(ROOT).args(FLAGS).args(flags).args(["-Ikernels", "-c"]);
            command.arg(Path::new("tests/emulator/driver").join(source)).arg("-o").arg(object);
            scope.spawn(move || run(&mut command));
        }
    });
    let library = folder.join("libcuda.so");
    run(compiler().args(["-shared", "-pthread", "-Wl,-soname,libcuda.so"]).args(objects).arg("-o").arg(library));
}

unsafe extern "C" {
    fn dlopen(file: *const c_char, flags: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// The emulator's own switches and counters. Each concerns the calling thread only.
pub struct Controls {
    /// Takes the card's size and that of the largest allocation that it grants.
    pub limit_memory: extern "C" fn(usize, usize),
    pub used_memory: extern "C" fn() -> usize,
    pub graph_launches: extern "C" fn() -> usize,
    pub waits_beside_work: extern "C" fn() -> usize,
}

/// Once this is loaded, the loader answers the library's request for `libcuda.so` with it.
pub static LOADED: LazyLock<Controls> = LazyLock::new(|| {
    const RTLD_NOW: c_int = 2;
    let file = CString::new(FOLDER.join("libcuda.so").as_os_str().as_bytes()).unwrap();
    // SAFETY: the library is the one built above, where these functions have these types.
    unsafe {
        let library = dlopen(file.as_ptr(), RTLD_NOW);
        assert!(!library.is_null(), "cannot load {file:?}");
        Controls {
            limit_memory: function(library, c"bli_emulator_limit_memory"),
            used_memory: function(library, c"bli_emulator_used_memory"),
            graph_launches: function(library, c"bli_emulator_graph_launches"),
            waits_beside_work: function(library, c"bli_emulator_waits_beside_work"),
        }
    }
});

unsafe fn function<Pointer>(library: *mut c_void, name: &CStr) -> Pointer {
    // SAFETY: the caller names the function's type.
    unsafe {
        let address = dlsym(library, name.as_ptr());
        assert!(!address.is_null(), "the emulator has no {name:?}");
        std::mem::transmute_copy(&address)
    }
}
