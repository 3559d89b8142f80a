//! Output that takes its final name only when it is finished, and is compressed if the name asks for that.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::error::{Error, Result};

const MOST_LINKS: usize = 40;

/// The extensions of results that have no format of their own.
pub const TEXT: &[&str] = &["txt", "tsv"];

/// The temporary names in use. Holding them keeps [`exit_without_unfinished`] waiting.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is interrupted: removes its unfinished files, and ends it with `exit`.
pub fn exit_without_unfinished(exit: impl FnOnce()) {
    let paths = unfinished();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    exit();
}

/// What a name leads to, once its symbolic links are followed.
#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// One of the process's open files, as `/dev/stdout` and `/dev/fd/3` name them.
    Descriptor(i32),
    /// It need not exist yet.
    Path(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let (mut path, descriptors) = (std::path::absolute(path)?, fs::canonicalize("/dev/fd").ok());
        for _ in 0..MOST_LINKS {
            let Some((folder, name)) = path.parent().zip(path.file_name()) else { break };
            let folder = fs::canonicalize(folder)?;
            if let Some(number) = name.to_str().and_then(|name| name.parse().ok())
                && descriptors.as_ref() == Some(&folder)
            {
                return fs::symlink_metadata(&path).map(|_| Self::Descriptor(number));
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => break,
                Err(_) => return Ok(Self::Path(folder.join(name))),
            }
        }
        Err(fs::metadata(path).err().unwrap_or(io::ErrorKind::IsADirectory.into()))
    }
}

/// Shares the descriptor's position, so that what was written to it before stays.
#[cfg(unix)]
fn duplicate(descriptor: i32) -> io::Result<File> {
    // SAFETY: the system has just listed it as open, and it is only duplicated.
    let mut file = File::from(unsafe { std::os::fd::BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?);
    // This fails on one that is open only for reading.
    file.write(&[]).map(|_| file)
}

#[cfg(not(unix))]
fn duplicate(_: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub type Bytes = Box<dyn Write + Send>;

enum Encoder {
    Plain(Bytes),
    Gzip(flate2::write::GzEncoder<Bytes>),
    Xz(liblzma::write::XzEncoder<Bytes>),
    Zstd(zstd::stream::write::Encoder<'static, Bytes>),
}

impl Encoder {
    fn for_name(path: &Path, bytes: Bytes) -> io::Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Self::Gzip(flate2::write::GzEncoder::new(bytes, flate2::Compression::default())),
            Some("xz") => Self::Xz(liblzma::write::XzEncoder::new(bytes, 3)),
            Some("zst") => Self::Zstd(zstd::stream::write::Encoder::new(bytes, 0)?),
            _ => Self::Plain(bytes),
        })
    }

    fn finish(self) -> io::Result<()> {
        let bytes = match self {
            Self::Plain(bytes) => Ok(bytes),
            Self::Gzip(encoder) => encoder.finish(),
            Self::Xz(encoder) => encoder.finish(),
            Self::Zstd(encoder) => encoder.finish(),
        };
        bytes?.flush()
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(out) => out.write(bytes),
            Self::Gzip(out) => out.write(bytes),
            Self::Xz(out) => out.write(bytes),
            Self::Zstd(out) => out.write(bytes),
        }
    }

    /// Nobody waits for a line of a compressed file, and flushing would cost compression.
    fn flush(&mut self) -> io::Result<()> {
        if let Self::Plain(out) = self { out.flush() } else { Ok(()) }
    }
}

/// A file under a temporary name.
struct Pending {
    file: File,
    temporary: TempPath,
    real: PathBuf,
}

/// Where a file and the prefix of its temporary names are.
fn beside(real: &Path) -> (&Path, String) {
    let prefix = format!(".bli-{:08x}-", crc32fast::hash(real.as_os_str().as_encoded_bytes()));
    (real.parent().unwrap_or(Path::new("/")), prefix)
}

impl Pending {
    fn create(real: PathBuf, permissions: Option<fs::Permissions>) -> io::Result<Self> {
        let (folder, prefix) = beside(&real);
        remove_abandoned(folder, &prefix);
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) = tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?.into_parts();
        let mut names = unfinished();
        names.retain(|name| name.exists());
        names.push(temporary.to_path_buf());
        drop(names);
        // Where there are no locks, nothing is removed either.
        let _ = file.try_lock();
        permissions.map(|permissions| file.set_permissions(permissions)).transpose()?;
        Ok(Self { file, temporary, real })
    }

    /// Takes the real name, and returns what undoes that.
    fn replace(self) -> io::Result<impl FnOnce()> {
        let ((folder, prefix), is_new) = (beside(&self.real), !self.real.exists());
        let old = tempfile::Builder::new().prefix(&prefix).make_in(folder, |path| fs::hard_link(&self.real, path)).ok();
        self.temporary.persist(&self.real)?;
        Ok(move || match old {
            Some(old) => drop(old.persist(&self.real)),
            None => drop(is_new.then(|| fs::remove_file(&self.real))),
        })
    }
}

/// The unfinished files that killed runs have left for the same output. A live run holds a lock on its own.
fn remove_abandoned(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(prefix)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub struct OutputFile {
    writer: BufWriter<Encoder>,
    /// Devices, pipes and descriptors are written in place.
    pending: Option<Pending>,
    name: String,
    is_standard_output: bool,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| Error::io(format_args!("cannot write {}", path.display()), &cause))
    }

    pub fn standard_output(stream: Bytes) -> Self {
        let writer = BufWriter::new(Encoder::Plain(stream));
        Self { writer, pending: None, name: "standard output".into(), is_standard_output: true }
    }

    fn open(path: &Path) -> io::Result<Self> {
        let destination = Destination::of(path)?;
        let is_standard_output = destination == Destination::Descriptor(1);
        let (file, pending) = match destination {
            Destination::Descriptor(descriptor) => (duplicate(descriptor)?, None),
            // Opening an old file shows whether it may be written, and changes nothing.
            Destination::Path(real) => match File::options().write(true).open(path) {
                Ok(file) if !file.metadata()?.is_file() => (file, None),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                old => {
                    let permissions = old.and_then(|old| old.metadata()).ok().map(|old| old.permissions());
                    let pending = Pending::create(real, permissions)?;
                    (pending.file.try_clone()?, Some(pending))
                }
            },
        };
        let writer = BufWriter::with_capacity(1 << 16, Encoder::for_name(path, Box::new(file))?);
        Ok(Self { writer, pending, name: path.display().to_string(), is_standard_output })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_standard_output && io::stdout().is_terminal()
    }

    /// Turns a failure to write into an error that names the file. A reader that closes standard output, as `head`
    /// does, only cancels.
    pub fn failure(&self) -> impl Fn(io::Error) -> Error + use<> {
        let (name, is_standard_output) = (self.name.clone(), self.is_standard_output);
        move |cause| match cause.kind() {
            io::ErrorKind::BrokenPipe if is_standard_output => Error::cancelled(),
            _ => Error::io(format_args!("cannot write {name}"), &cause),
        }
    }

    /// Writes all that is left to the disk, but does not yet give it its name.
    pub fn complete(self) -> Result<Complete> {
        let failure = self.failure();
        let encoder = self.writer.into_inner().map_err(|cause| failure(cause.into_error()))?;
        encoder
            .finish()
            .and_then(|()| self.pending.iter().try_for_each(|pending| pending.file.sync_all()))
            .map_err(failure)?;
        Ok(Complete { pending: self.pending, name: self.name })
    }

    pub fn complete_with(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<Complete> {
        write(&mut self).map_err(self.failure())?;
        self.complete()
    }

    /// Dropping the file without this leaves the final name as it was.
    pub fn finish(self) -> Result<()> {
        name_together(vec![self.complete()?])
    }

    pub fn finish_with(self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        name_together(vec![self.complete_with(write)?])
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// An output that lacks only its name.
#[must_use]
pub struct Complete {
    pending: Option<Pending>,
    name: String,
}

/// Gives all files their names, or none.
pub fn name_together(files: Vec<Complete>) -> Result<()> {
    let _no_interruption = unfinished();
    let mut undoing = Vec::new();
    for Complete { pending, name } in files {
        match pending.map(Pending::replace).transpose() {
            Ok(undo) => undoing.extend(undo),
            Err(cause) => {
                undoing.into_iter().for_each(|undo| undo());
                return Err(Error::io(format_args!("cannot write {name}"), &cause));
            }
        }
    }
    Ok(())
}
