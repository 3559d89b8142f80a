//! Output that takes its final name only when it is finished. It is then compressed, if the name asks for that.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

pub struct OutputFile {
    writer: BufWriter<File>,
    /// Where the bytes go until then, and the real path. Devices and pipes are written directly.
    pending: Option<(TempPath, PathBuf)>,
    name: String,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let (file, pending) = Self::open(path).map_err(|cause| Error::io(format!("cannot write {name}"), &cause))?;
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, file), pending, name })
    }

    fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok((File::options().write(true).open(path)?, None));
        }
        // A symbolic link stays, and its target is replaced.
        let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = real.parent().unwrap_or(Path::new("/"));
        let prefix = format!(".bli-{:08x}-", crc32fast::hash(real.as_os_str().as_encoded_bytes()));
        remove_abandoned(folder, &prefix);
        let create = |path: &Path| File::create_new(path);
        let (file, temporary) = tempfile::Builder::new().prefix(&prefix).make_in(folder, create)?.into_parts();
        // Where there are no locks, nothing is removed either.
        let _ = file.try_lock();
        existing.map(|metadata| file.set_permissions(metadata.permissions())).transpose()?;
        Ok((file, Some((temporary, real))))
    }

    /// What a signal handler should remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(temporary, _)| &**temporary)
    }

    /// Dropping the file without this leaves the final name as it was.
    pub fn finish(self) -> Result<()> {
        self.finish_with(|_| Ok(()))
    }

    pub fn finish_with(mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        let finish = || {
            write(&mut self.writer)?;
            self.writer.flush()?;
            let Some((temporary, real)) = self.pending else { return Ok(()) };
            let plain = || File::open(&temporary);
            let mut compressed: Box<dyn Read> = match real.extension().and_then(|extension| extension.to_str()) {
                Some("gz") => Box::new(flate2::read::GzEncoder::new(plain()?, flate2::Compression::default())),
                Some("xz") => Box::new(liblzma::read::XzEncoder::new(plain()?, 3)),
                Some("zst") => Box::new(zstd::stream::read::Encoder::new(plain()?, 0)?),
                _ => return self.writer.get_ref().sync_all().and_then(|()| Ok(temporary.persist(real)?)),
            };
            let (mut file, pending) = Self::open(&real)?;
            io::copy(&mut compressed, &mut file).and_then(|_| file.sync_all())?;
            pending.map_or(Ok(()), |(temporary, real)| Ok(temporary.persist(real)?))
        };
        finish().map_err(|cause| Error::io(format!("cannot write {}", self.name), &cause))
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

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
