//! The container of one share of a stage's result.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::origin::Origin;
use crate::error::{Error, Result};
use crate::stored::{Stored, damaged};

const SUMMARY: &str = "summary";
const ORIGIN: &str = "origin";

pub struct Part(pub Stored);

impl Part {
    pub(super) fn new(kind: &str, summary: &impl Serialize, origin: &Origin) -> Result<Self> {
        let mut stored = Stored::new(kind);
        stored.put(SUMMARY, &postcard::to_stdvec(summary).map_err(Error::limit)?);
        stored.put(ORIGIN, &postcard::to_stdvec(origin).map_err(Error::limit)?);
        Ok(Self(stored))
    }

    pub(super) fn summary<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        if self.0.kind != kind {
            return Err(Error::argument(format!("expected a {kind}, not a {}", self.0.kind)));
        }
        postcard::from_bytes(&self.0.get::<u8>(SUMMARY)?).map_err(damaged)
    }

    pub(super) fn origin(&self) -> Result<Origin> {
        self.0.get::<u8>(ORIGIN).map_or(Ok(Origin::unknown()), |bytes| postcard::from_bytes(&bytes).map_err(damaged))
    }

    /// That of their merge.
    pub(super) fn common_origin(parts: &[&Self]) -> Result<Origin> {
        let mut origin = Origin::default();
        for part in parts {
            origin.merge(part.origin()?)?;
        }
        Ok(origin)
    }
}
