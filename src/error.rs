//! The one error type.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What went wrong, as far as a caller can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// An option or argument that cannot be honoured.
    Argument,
    /// Text or a data file that is malformed.
    Input,
    /// Input past a stated limit.
    Limit,
    /// The operating system refused a read or a write.
    Io,
    /// A checkpoint that is missing, damaged or unsupported.
    Model,
    /// A missing or failing GPU.
    Device,
    /// The host or the GPU has too little memory.
    OutOfMemory,
    /// The computation produced an infinity or a NaN.
    NotFinite,
    /// The caller asked to stop.
    Cancelled,
}

/// A kind and a one-line message. It names an option as `` `keep_share` ``, which each front end puts in its own terms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().replace('\n', " ") }
    }

    pub fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    pub fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn limit(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub fn model(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Model, message)
    }

    pub fn device(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Device, message)
    }

    pub fn io(place: impl fmt::Display, cause: &std::io::Error) -> Self {
        Self::new(ErrorKind::Io, cause).at(place)
    }

    pub fn not_finite() -> Self {
        Self::new(
            ErrorKind::NotFinite,
            "the model computed a value that is not finite: its weights are damaged, or overflow at this precision",
        )
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// Puts a file, line or option in front of the message.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::collections::TryReserveError> for Error {
    fn from(cause: std::collections::TryReserveError) -> Self {
        Self::new(ErrorKind::OutOfMemory, cause)
    }
}

/// `vec![value; length]` for sizes that follow the input, where a failed allocation must not abort the host.
pub(crate) fn try_filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(length)?;
    values.resize(length, value);
    Ok(values)
}
