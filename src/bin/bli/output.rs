//! Where results go. Every output is an [`OutputPath`], so that all can be checked before any work.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bli::formats::known::check_output_name;
use bli::formats::output::{self, Complete, Destination, OutputFile};
use bli::{Error, Result};
use clap::ArgMatches;
use clap::builder::{MapValueParser, PathBufValueParser, TypedValueParser, ValueParserFactory};
use same_file::Handle;

/// The extensions of results that have no format of their own.
pub const TEXT: &[&str] = &["txt", "tsv"];

/// A file to write, or standard output for `-`.
#[derive(Clone, Debug)]
pub struct OutputPath(PathBuf);

impl ValueParserFactory for OutputPath {
    type Parser = MapValueParser<PathBufValueParser, fn(PathBuf) -> Self>;

    fn value_parser() -> Self::Parser {
        PathBufValueParser::new().map(Self)
    }
}

impl OutputPath {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Comes before the work, so that a path that cannot be written is refused at once. So is a name that promises
    /// another format than `extensions` do.
    pub fn open(&self, extensions: &[&str]) -> Result<OutputFile> {
        if self.0 == Path::new("-") {
            return Ok(OutputFile::standard_output());
        }
        check_output_name(&self.0, extensions).and_then(|()| create_file(&self.0))
    }
}

pub fn open_if_named(path: &Option<OutputPath>, extensions: &[&str]) -> Result<Option<OutputFile>> {
    path.as_ref().map(|path| path.open(extensions)).transpose()
}

#[derive(clap::Args)]
pub struct OutputFlag {
    /// Write to this file, which is replaced only by a finished result
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputPath>,
}

impl OutputFlag {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_ref().map(OutputPath::path)
    }

    pub fn open(&self, extensions: &[&str]) -> Result<OutputFile> {
        Ok(open_if_named(&self.output, extensions)?.unwrap_or_else(OutputFile::standard_output))
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file whose unfinished form is removed if the command is interrupted.
pub fn create_file(path: &Path) -> Result<OutputFile> {
    let file = OutputFile::create(path)?;
    unfinished().extend(file.temporary_path().map(Path::to_owned));
    // This fails the second time, and where the parent has a signal ignored, as nohup does. Both should stay as they are.
    let _ = ctrlc::try_set_handler(|| {
        let paths = unfinished();
        paths.iter().for_each(|path| drop(std::fs::remove_file(path)));
        std::process::exit(130);
    });
    Ok(file)
}

/// Gives all files their names or none, even if the command is interrupted meanwhile.
pub fn name_together(files: impl Iterator<Item = Result<Complete>>) -> Result<()> {
    let files: Vec<Complete> = files.collect::<Result<_>>()?;
    let _holds_off_the_handler = unfinished();
    output::name_together(files)
}

/// What two names of one file share. Devices and pipes have none, as naming them twice loses nothing.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    New(Destination),
}

impl Identity {
    fn of(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Self> {
        let handle = match path.metadata() {
            _ if path == Path::new("-") => standard(),
            Ok(metadata) if metadata.is_file() => Handle::from_path(path),
            Ok(_) => return None,
            Err(_) => return Destination::of(path).ok().map(Self::New),
        };
        handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file())).map(Self::Existing)
    }
}

/// Refuses an output that is also an input or another output.
pub fn check_apart(inputs: &[&Path], outputs: &[&Path]) -> Result<()> {
    let existing =
        |path: &&Path| Identity::of(path, Handle::stdin).filter(|file| matches!(file, Identity::Existing(_)));
    let mut taken = Vec::from_iter(inputs.iter().filter_map(existing).map(|file| (file, "an input")));
    for &path in outputs {
        let is_standard =
            path == Path::new("-") || Destination::of(path).is_ok_and(|to| to == Destination::Descriptor(1));
        let stream = is_standard.then_some(Identity::New(Destination::Descriptor(1)));
        let Some(file) = Identity::of(path, Handle::stdout).or(stream) else { continue };
        if let Some((_, role)) = taken.iter().find(|(other, _)| *other == file) {
            let name = if path == Path::new("-") { "standard output".into() } else { path.display().to_string() };
            return Err(Error::argument(format!("cannot write {name}: it is also {role}")));
        }
        taken.push((file, "another output"));
    }
    Ok(())
}

/// The same for all paths on the command line.
pub fn check_paths(mut matches: &ArgMatches) -> Result<()> {
    while let Some((_, inner)) = matches.subcommand() {
        matches = inner;
    }
    fn values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> impl Iterator<Item = &T> {
        matches.ids().filter_map(|id| matches.try_get_many::<T>(id.as_str()).ok().flatten()).flatten()
    }
    let mut outputs = Vec::from_iter(values::<OutputPath>(matches).map(OutputPath::path));
    if !matches.ids().any(|id| ["output", "parallel", "source_output"].contains(&id.as_str())) {
        outputs.push(Path::new("-"));
    }
    // A path may be a model's folder. Its other files have extensions that no result has.
    let inputs =
        Vec::from_iter(values::<PathBuf>(matches).flat_map(|path| [path.clone(), path.join("model.safetensors")]));
    check_apart(&Vec::from_iter(inputs.iter().map(PathBuf::as_path)), &outputs)
}
