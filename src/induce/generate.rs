//! Sentence pairs made by translating each corpus into the other's language (Shi, Zettlemoyer and Wang 2021, 3.3.1).

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::job::{Early, Job};
use crate::model::{Direction, Search, Translator};
use crate::text::{Sentences, Texts};

#[derive(Clone, Debug, Default)]
pub struct GenerateOptions {
    pub translator: Option<Arc<Translator>>,
    pub languages: [Option<String>; 2],
    /// What a T5 reads first.
    pub prefix: Option<String>,
    pub search: Search,
}

impl GenerateOptions {
    /// The translator, and for each side its direction if it offers that.
    pub fn directions(&self) -> Result<(&Translator, [Result<Direction>; 2])> {
        self.search.check()?;
        let (Some(translator), [Some(source), Some(target)]) = (&self.translator, &self.languages) else {
            return Err(Error::argument("translating needs a translator, a source language and a target language"));
        };
        let prefix = self.prefix.as_deref();
        let back = match prefix {
            Some(fixed) if !fixed.contains("{target}") => Err(Error::argument("`prefix` has no {target} to fill in")),
            _ => translator.direction([target, source], prefix),
        };
        match [translator.direction([source, target], prefix), back] {
            [Err(error), Err(_)] => Err(error),
            directions => Ok((translator, directions)),
        }
    }
}

/// The two sides of the pairs. A translation that ran into its limit, as one that repeats itself does, is left out and
/// counted.
pub fn generate(rows: [&dyn Texts; 2], options: &GenerateOptions, job: &Job) -> Result<([Sentences; 2], usize)> {
    let mut cut = 0;
    let ((translator, directions), mut sides) = (options.directions()?, [job.memory(); 2].map(Sentences::new));
    for (side, direction) in directions.iter().enumerate() {
        let Ok(direction) = direction else { continue };
        let mut originals = rows[side].iter().map(str::trim);
        translator.translate(
            originals.clone().map(Ok),
            rows[side].count(),
            (direction, &options.search),
            job,
            |translation| match originals.next() {
                Some(original) if !translation.is_cut => {
                    sides[side].push(original).and(sides[1 - side].push(&translation.text))
                }
                _ => {
                    cut += 1;
                    Ok(())
                }
            },
        )?;
    }
    job.keep(Early::Bitext(&sides));
    Ok((sides, cut))
}
