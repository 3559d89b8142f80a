//! A termbase from an aligned bitext, and the check of translations against one.
//!
//! Each run of source words that could be a term is paired with what its links point to. Occurrences that differ only in
//! inflection or spelling make one concept, which is judged by how much it is a noun of this text's own subject and by how
//! steadily it is translated.

mod check;
mod concept;
mod heads;
mod judge;
mod occurrences;
mod side;
mod whole;

use foldhash::HashSet;
use rayon::prelude::*;

pub use check::{Checker, Finding};
use concept::{Concept, unite_variants};
use judge::Judge;
use occurrences::{Occurrence, find_all};
use side::Side;
pub use whole::with_whole_words;

use crate::error::Result;
use crate::job::{Job, Stage};
use crate::lexicon::{Aligned, Entry, Lexicon, quote_examples};
use crate::model::Engine;

/// What an entry takes in memory, with its variants.
const ENTRY_BYTES: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct TermOptions {
    /// Without one, a language is recognised from the text.
    pub languages: [Option<String>; 2],
    pub max_words: usize,
    pub min_count: u64,
    pub min_score: Option<f32>,
    pub examples: usize,
    /// Source terms to leave out, in any of their forms.
    pub known: Vec<String>,
    /// Further function words, of either language.
    pub stop_words: Vec<String>,
}

/// The bitext, with what is known of its words.
struct Text<'a> {
    bitext: &'a Aligned,
    sides: [Side; 2],
}

/// `bitext` must have kept its text, and have had its alignments through [`with_whole_words`].
pub fn extract(bitext: &Aligned, options: &TermOptions, engine: Engine, job: &Job) -> Result<Lexicon> {
    job.begin(Stage::Rank, 0)?;
    let (memory, model) = (job.memory(), engine.model().ok());
    engine.pool().watch(job, |stop| {
        let side = |side| Side::of(bitext, side, options, model, memory);
        let (source, target) = rayon::join(|| side(0), || side(1));
        let text = Text { bitext, sides: [source?, target?] };
        let mut occurrences = find_all(&text, options.max_words, memory, stop)?;
        unite_variants(&text, &mut occurrences);
        let judge = Judge::new(&text, &occurrences);
        let known = HashSet::from_iter(options.known.iter().map(|term| text.sides[0].key_of_term(term)));
        let entry = |same: &[Occurrence]| {
            stop.check()?;
            let concept =
                Concept::of(&text, same).filter(|concept| concept.forms_keys().all(|key| !known.contains(&key)));
            let entry = concept.and_then(|concept| concept.entry(judge.verdict(&concept)?, options.examples));
            let is_wanted =
                |entry: &Entry| entry.count >= options.min_count && entry.score >= options.min_score.unwrap_or(0.0);
            entry
                .filter(is_wanted)
                .map(|entry| memory.charge_more(ENTRY_BYTES, "the termbase").map(|()| entry))
                .transpose()
        };
        let concepts = occurrences.par_chunk_by(|a, b| a.keys[0] == b.keys[0]);
        let mut entries: Vec<Entry> = concepts.filter_map(|same| entry(same).transpose()).collect::<Result<_>>()?;
        let kind = |entry: &Entry| entry.details.as_ref().map(|details| details.kind as u32);
        entries
            .par_sort_by(|a, b| kind(a).cmp(&kind(b)).then(b.score.total_cmp(&a.score)).then(a.source.cmp(&b.source)));
        let languages = [0, 1].map(|side| options.languages[side].clone().or_else(|| text.sides[side].grammar.tag()));
        let mut termbase = Lexicon { entries, languages, ..Lexicon::default() };
        quote_examples(&mut termbase, bitext).map(|()| termbase)
    })
}
