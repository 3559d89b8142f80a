//! Whether a file is what the hub calls it. A large file's ETag is its SHA-256, and a small one's is its id in git.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sha1::Sha1;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::job::Job;

const READ_BYTES: usize = 1 << 20;

fn hash<D: Digest>(path: &Path, start: &str, job: &Job) -> Result<String> {
    let failure = |cause| Error::io(path.display(), &cause);
    let (mut file, mut buffer) = (File::open(path).map_err(failure)?, vec![0; READ_BYTES]);
    let mut hasher = D::new_with_prefix(start);
    loop {
        match file.read(&mut buffer).map_err(failure)? {
            0 => return Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            count => hasher.update(&buffer[..count]),
        }
        job.advance(0)?;
    }
}

/// An ETag that is no hash, as some mirrors give, fits any file.
pub fn fits(path: &Path, etag: &str, job: &Job) -> Result<bool> {
    let size = path.metadata().map_err(|cause| Error::io(path.display(), &cause))?.len();
    let etag = etag.to_ascii_lowercase();
    Ok(match etag.len() {
        _ if !etag.bytes().all(|byte| byte.is_ascii_hexdigit()) => true,
        64 => hash::<Sha256>(path, "", job)? == etag,
        // Some mirrors give the SHA-1 of the content alone.
        40 => hash::<Sha1>(path, &format!("blob {size}\0"), job)? == etag || hash::<Sha1>(path, "", job)? == etag,
        _ => true,
    })
}
