//! What the integration tests share. Each test program uses a part of it.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bli::device::{DeviceChoice, DeviceOptions, Precision};
use bli::job::Job;
use bli::model::Model;

pub const TINY_MODELS: [&str; 3] = ["bert", "xlmr", "modules"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn tiny(name: &str) -> PathBuf {
    in_repository("tests/data/models").join(name)
}

pub fn open(name: &str, precision: Precision, threads: usize) -> Model {
    Model::open(tiny(name), DeviceOptions { device: DeviceChoice::Cpu, precision, threads }, &Job::default()).unwrap()
}

pub fn example_lines(name: &str) -> Vec<String> {
    std::fs::read_to_string(in_repository("examples").join(name)).unwrap().lines().map(String::from).collect()
}

pub fn pick<'a, T>(random: &mut bli::random::Random, items: &'a [T]) -> &'a T {
    &items[random.below(items.len())]
}

pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().unwrap(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        String::from_utf8(self.stdout).unwrap()
    }

    /// Asserts one line of explanation and no result.
    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        assert!(self.stderr.contains(message), "expected \"{message}\" in: {}", self.stderr);
        assert_eq!((self.status, self.stderr.lines().count(), self.stdout.len()), (status, 1, 0), "{}", self.stderr);
    }
}

/// A scratch folder to run the command in. It holds `de.txt`, `en.txt` and the tiny model `bert`.
pub struct Workbench {
    folder: tempfile::TempDir,
}

impl Workbench {
    pub fn new() -> Self {
        let bench = Self { folder: tempfile::tempdir().unwrap() };
        for name in ["de.txt", "en.txt"] {
            std::fs::copy(in_repository("examples").join(name), bench.path(name)).unwrap();
        }
        copy_folder(&tiny("bert"), &bench.path("bert"));
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with these space-separated arguments, offline and with an empty model cache.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bli"));
        command.args(arguments.split(' ')).current_dir(self.folder.path());
        command.env("HF_HUB_CACHE", self.path("cache")).env("HF_HUB_OFFLINE", "1").env("CUDA_VISIBLE_DEVICES", "");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Run {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        output.into()
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// A made-up language: English with an accent on every vowel.
pub fn accented(english: &str) -> String {
    let accent = |letter| "aeiouAEIOU".find(letter).and_then(|place| "áéíóúÁÉÍÓÚ".chars().nth(place)).unwrap_or(letter);
    english.chars().map(accent).collect()
}

/// Copies the tiny `bert` and has it drop accents, so that it reads [`accented`] text as it reads English.
pub fn write_bilingual_model(folder: &Path) {
    copy_folder(&tiny("bert"), folder);
    let tokenizer = std::fs::read_to_string(folder.join("tokenizer.json")).unwrap();
    let bilingual = tokenizer.replace(r#""strip_accents": null"#, r#""strip_accents": true"#);
    assert_ne!(bilingual, tokenizer);
    std::fs::write(folder.join("tokenizer.json"), bilingual).unwrap();
}

/// An accented and an English corpus of `lines` lines, of which the last `shared` of the one translate the other's first.
pub fn bilingual_corpora(lines: usize, shared: usize) -> [Vec<String>; 2] {
    let english = example_lines("en.txt");
    [english[..lines].iter().map(|line| accented(line)).collect(), english[lines - shared..][..lines].to_vec()]
}

/// A lexicon without what the monolingual corpora decide: the order of its sources, and their capitals.
pub fn unordered(lexicon: &str) -> std::collections::BTreeSet<String> {
    lexicon.lines().map(str::to_lowercase).collect()
}

/// The bytes of every file under a folder, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path()).into_iter().map(|(inner, bytes)| (name.join(inner), bytes)));
        } else {
            files.insert(name, std::fs::read(entry.path()).unwrap());
        }
    }
    files
}
