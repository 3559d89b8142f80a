//! Keeps an output from replacing an input or another output, by whatever names they go.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::output::Destination;
use crate::error::{Error, Result};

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

/// Refuses an output that is also an input or another output. The path `-` is the standard stream.
pub fn check_apart(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<()> {
    let existing =
        |path: &PathBuf| Identity::of(path, Handle::stdin).filter(|file| matches!(file, Identity::Existing(_)));
    let mut taken = Vec::from_iter(inputs.iter().filter_map(existing).map(|file| (file, "an input")));
    for path in outputs {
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
