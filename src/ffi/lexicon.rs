//! Lexicons, and the jobs that end in one.

use std::ffi::c_char;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::align::{bli_link, bli_side, bli_words, pairs};
use super::arguments::{choice, create, free, give, give_array, give_texts, handle, lists, text, texts};
use super::call::{bli_call_options, job};
use super::model::bli_model;
use super::options::{self, bli_options, with_engine};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::error::Result;
use crate::induce::{Induced, LinkedBitext, induce, lexicon_from_bitext};
use crate::lexicon::{Entry, Filter, Lexicon};
use crate::text::{Sentences, ambiguous_capitals, fold};

/// Word translations. An induced one has frequent sources first, and each source's best target first.
pub struct bli_lexicon {
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) filter: Option<Arc<Filter>>,
    pub(super) generated: [Sentences; 2],
    sentence_pairs: usize,
    notes: Sentences,
    words: [Sentences; 2],
    scores: Vec<f32>,
    counts: Vec<u64>,
    /// The entries of each folded source.
    index: OnceLock<HashMap<String, Vec<usize>>>,
}

impl bli_lexicon {
    pub(super) fn new(induced: Induced) -> Result<Self> {
        let notes = Sentences::of(induced.notes())?;
        let Induced { lexicon, filter, pairs, generated, .. } = induced;
        let mut words: [Sentences; 2] = Default::default();
        for entry in &lexicon.entries {
            words[0].push(&entry.source)?;
            words[1].push(&entry.target)?;
        }
        let (scores, counts) = lexicon.entries.iter().map(|entry| (entry.score, entry.count)).collect();
        Ok(Self {
            lexicon: lexicon.into(),
            filter,
            generated,
            sentence_pairs: pairs,
            notes,
            words,
            scores,
            counts,
            index: OnceLock::new(),
        })
    }

    pub(super) fn with_notes(self, notes: Sentences) -> Self {
        Self { notes, ..self }
    }

    fn entries_of(&self, word: &str) -> &[usize] {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<String, Vec<usize>> = HashMap::default();
            for (entry, source) in self.words[0].iter().enumerate() {
                index.entry(fold(source)).or_default().push(entry);
            }
            for folded in self.words[0].iter().map(fold) {
                for capitals in ambiguous_capitals(&folded) {
                    let entries = index[&folded].clone();
                    index.entry(fold(&capitals)).or_insert(entries);
                }
            }
            index
        });
        index.get(&fold(word)).map_or(&[], Vec::as_slice)
    }
}

/// The main job: a lexicon from two monolingual corpora of raw sentences or paragraphs, by the options' `method`.
/// Words that no sentence pair links are translated by the model's word vectors; bli_lexicon_notes says if they are not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_induce(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    source_count: usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    target_count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let source = texts(source_utf8, source_offsets, source_count, "source")?;
        let target = texts(target_utf8, target_offsets, target_count, "target")?;
        bli_lexicon::new(with_engine(model, options, |engine, options| {
            induce(engine, [&source, &target], options, &job(call)?)
        })?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// A lexicon from `count` sentence pairs. Pairs too long to align are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_lexicon(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let sides = [
            texts(source_utf8, source_offsets, count, "source")?,
            texts(target_utf8, target_offsets, count, "target")?,
        ];
        let (pairs, job) = (pairs(sides, words)?.map(Ok), job(call)?);
        bli_lexicon::new(with_engine(model, options, |engine, options| {
            lexicon_from_bitext(engine, pairs, count, options, &job)
        })?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// A lexicon from `count` sentence pairs and any aligner's links, a batch of lists, in which a score of 0 counts as
/// 1. The model may be NULL; with one, the words' vectors improve the ranking.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_lexicon_from_links(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    links: *const bli_link,
    link_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let sides = [
            texts(source_utf8, source_offsets, count, "source")?,
            texts(target_utf8, target_offsets, count, "target")?,
        ];
        let job = job(call)?;
        let mut linked = LinkedBitext::new(&options::read(options)?.lexicon, job.memory());
        for (item, (pair, links)) in pairs(sides, words)?.zip(lists(links, link_offsets, count, "links")?).enumerate() {
            linked
                .push(&pair, bytemuck::cast_slice(links).to_vec())
                .map_err(|error| error.at(format_args!("pair {item}")))?;
        }
        bli_lexicon::new(with_engine(model, options, |engine, options| linked.lexicon(&options.lexicon, engine, &job))?)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// A lexicon of `count` given entries, such as a seed. Their scores are 1 and their counts 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_new(
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let make = || unsafe {
        let sources = texts(source_utf8, source_offsets, count, "source")?.into_iter();
        let entry = |(source, target): (&str, &str)| Entry {
            source: source.into(),
            target: target.into(),
            score: 1.0,
            ..Entry::default()
        };
        let entries = sources.zip(texts(target_utf8, target_offsets, count, "target")?).map(entry).collect();
        bli_lexicon::new(Induced { lexicon: Lexicon { entries, ..Lexicon::default() }, ..Induced::default() })
    };
    unsafe { guard(error, || create(out, make)) }
}

/// Gives the indices of a source word's entries, in the lexicon's order, ignoring case and variants of spelling. An
/// unknown word has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_lookup(
    lexicon: *const bli_lexicon,
    word: *const c_char,
    word_length: usize,
    count: *mut usize,
    entries: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let found = handle(lexicon, "lexicon")?.entries_of(text(word, word_length, "word")?);
        give(count, found.len());
        give_array(entries, found);
        Ok(())
    })
}

/// Gives the number of entries, their scores, how often each was linked, and the number of sentence pairs behind them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_entries(
    lexicon: *const bli_lexicon,
    count: *mut usize,
    scores: *mut *const f32,
    link_counts: *mut *const u64,
    sentence_pairs: *mut usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let lexicon = handle(lexicon, "lexicon")?;
        give(count, lexicon.scores.len());
        give_array(scores, &lexicon.scores);
        give_array(link_counts, &lexicon.counts);
        give(sentence_pairs, lexicon.sentence_pairs);
        Ok(())
    })
}

/// Gives what a user should know of how the lexicon was made, as a batch of `count` lines of text: the lines, pairs,
/// translations or rows that were left out or cut, and why it has only linked words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_notes(
    lexicon: *const bli_lexicon,
    count: *mut usize,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        handle(lexicon, "lexicon").map(|lexicon| give_texts(count, utf8, offsets, &lexicon.notes))
    })
}

/// Gives one side's word of every entry, as a batch of text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_words(
    lexicon: *const bli_lexicon,
    side: bli_side,
    utf8: *mut *const c_char,
    offsets: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let words = choice(side, &handle(lexicon, "lexicon")?.words.each_ref(), "side")?;
        give_texts(std::ptr::null_mut(), utf8, offsets, words);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_free(lexicon: *mut bli_lexicon) {
    unsafe { free(lexicon) }
}
