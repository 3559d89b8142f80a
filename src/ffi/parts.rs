//! The mining route in shares, for a cluster.

use std::ffi::c_char;
use std::ptr::null;
use std::sync::OnceLock;

use super::arguments::{array, buffer, create, free, give, give_array, handle};
use super::call::{bli_call_options, perform};
use super::handles::{bli_lexicon, bli_model, bli_pairs, bli_text};
use super::items::{pairs, texts};
use super::options::{bli_options, bli_side, bli_words, side_index};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::{self, Call, Need};
use crate::error::Result;
use crate::job::Pool;
use crate::mine::sentence_key;
use crate::model::Engine;
use crate::parts::{self, CorpusParts, Part};
use crate::stored::Stored;
use crate::text::Sentences;
use crate::text::paragraphs::{has_paragraphs, sentences_of};

/// A partial result, for running bli_model_induce on a cluster: the words, states, vectors or neighbours of a block of
/// sentences, the links of a shard of pairs, or counts. Its bytes can go to another machine. With the same model, options
/// and kind of device throughout, any division into blocks and shards gives the lexicon of bli_model_induce.
///
/// A part records its model, its options and its rows. One that does not belong with the others, or comes twice, is
/// refused. docs/scale.md has the steps.
pub struct bli_part {
    part: Part,
    bytes: OnceLock<Result<Vec<u8>>>,
}

impl From<Part> for bli_part {
    fn from(part: Part) -> Self {
        Self { part, bytes: OnceLock::new() }
    }
}

unsafe fn all<'a>(parts: *const *const bli_part, count: usize) -> Result<Vec<&'a Part>> {
    unsafe { array(parts, count, "parts")?.iter().map(|&part| Ok(&handle(part, "a part")?.part)).collect() }
}

unsafe fn on_engine<T>(
    model: *const bli_model,
    options: *const bli_options,
    call: *const bli_call_options,
    work: impl FnOnce(&Call, Engine) -> Result<T>,
) -> Result<T> {
    unsafe { perform(model, options, call, |call| work(call, call.context(Need::Threads)?.engine())) }
}

/// Restores a part from what bli_part_bytes gave. The bytes have a format version and a checksum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_part_new(
    bytes: *const u8,
    length: usize,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let read = || Ok(Part(Stored::from_bytes(unsafe { array(bytes, length, "bytes") }?)?).into());
    unsafe { guard(error, || create(out, read)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_part_bytes(
    part: *const bli_part,
    bytes: *mut *const u8,
    length: *mut usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let held = handle(part, "part")?;
        let written = held.bytes.get_or_init(|| held.part.0.to_bytes()).as_ref().map_err(Clone::clone)?;
        give_array(bytes, written);
        give(length, written.len());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_part_free(part: *mut bli_part) {
    unsafe { free(part) }
}

/// Tells whether a corpus is in paragraphs; if either is, bli_model_induce splits both into sentences. It looks at
/// lines 0, s, 2s and so on, where s is `count` / 1000 rounded up, so those alone give the same answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_has_paragraphs(
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    answer: *mut u32,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe {
        guard(error, || texts(utf8, offsets, count, "text").map(|lines| give(answer, has_paragraphs(&lines).into())))
    }
}

/// Splits lines into sentences as bli_model_induce does. It gives those that are not blank as the side BLI_SOURCE, and each one's
/// key as BLI_TARGET. Of sentences with the same key it keeps the first. Those of them that pass bli_part_screen are,
/// in order, their side's rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_sentences(
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    has_paragraphs: u32,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    let split = || {
        let [mut sentences, mut keys] = <[Sentences; 2]>::default();
        let lines = unsafe { texts(utf8, offsets, count, "text") }?;
        for sentence in lines.into_iter().flat_map(|line| sentences_of(line, has_paragraphs != 0)) {
            let key = sentence_key(sentence);
            (!key.is_empty()).then(|| sentences.push(sentence).and(keys.push(&key))).transpose()?;
        }
        Ok(bli_text::of(vec![sentences, keys]))
    };
    unsafe { guard(error, || create(out, split)) }
}

/// Counts the words of a block of one side's sentences. Merge the parts of all blocks of both sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_text_words_part(
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    side: bli_side,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (rows, side) = (texts(utf8, offsets, count, "text")?, side_index(side)?);
        on_engine(null(), options, call, |call, engine| parts::count_words(&rows, side, engine.pool(), &call.job))
            .map(Into::into)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Writes 1 to `stays` for each of a side's distinct sentences that is a row, and 0 for one that bli_model_induce leaves
/// out. `words` is the merged count of all distinct sentences of both sides, and `in_both` is nonzero for each sentence
/// whose key the other side has too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_part_screen(
    words: *const bli_part,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    side: bli_side,
    in_both: *const u8,
    call: *const bli_call_options,
    stays: *mut u8,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (sentences, side) = (texts(utf8, offsets, count, "text")?, side_index(side)?);
        let in_both = Vec::from_iter(array(in_both, count, "in_both")?.iter().map(|&flag| flag != 0));
        let out = buffer(stays, count, "stays")?;
        let words = &handle(words, "words")?.part;
        let verdicts =
            perform(null(), null(), call, |call| parts::screen(words, &sentences, side, &in_both, &call.job))?;
        out.iter_mut().zip(verdicts).for_each(|(out, stays)| *out = stays.into());
        Ok(())
    };
    unsafe { guard(error, run) }
}

/// Sums the contextual states of the words in a block of one side's rows. `words` is the merged count of all rows of both
/// sides. Merge the parts of all blocks of both sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_states_part(
    model: *const bli_model,
    words: *const bli_part,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    side: bli_side,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (rows, side) = (texts(utf8, offsets, count, "text")?, side_index(side)?);
        let words = &handle(words, "words")?.part;
        on_engine(model, options, call, |call, engine| {
            parts::states(engine.model()?, words, &rows, side, &call.recipe()?.lexicon, &call.job).map(Into::into)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Embeds a block, in f16: at least one row of a side, from `first_row` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_embed_part(
    model: *const bli_model,
    utf8: *const c_char,
    offsets: *const usize,
    count: usize,
    side: bli_side,
    first_row: usize,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (rows, side) = (texts(utf8, offsets, count, "text")?, side_index(side)?);
        on_engine(model, null(), call, |call, engine| {
            parts::embed(engine.model()?, &rows, side, first_row, &call.job).map(Into::into)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Finds the nearest neighbours of each block's rows in the other block.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_search_parts(
    model: *const bli_model,
    source: *const bli_part,
    target: *const bli_part,
    options: *const bli_options,
    call: *const bli_call_options,
    of_source: *mut *mut bli_part,
    of_target: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let search = || unsafe {
        let blocks = [&handle(source, "source")?.part, &handle(target, "target")?.part];
        handle(of_target, "out")?;
        let [first, second] = on_engine(model, options, call, |call, engine| {
            parts::search(engine.model()?, blocks, &call.recipe()?.mine, &call.job)
        })?;
        create(of_target, || Ok(second.into())).map(|()| first.into())
    };
    unsafe {
        give(of_target, std::ptr::null_mut());
        guard(error, || create(of_source, search))
    }
}

/// Merges neighbours of one block, counts of one round, words, or states, in any order and grouping.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_parts_merge(
    parts: *const *const bli_part,
    count: usize,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        perform(null(), null(), call, |call| {
            parts::merge(&all(parts, count)?, &Pool::new(1)?, &call.job).map(Into::into)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Mines pairs of rows from the neighbours of every block of both sides, each merged over all blocks of the other
/// side. The model may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_mine_parts(
    model: *const bli_model,
    parts: *const *const bli_part,
    count: usize,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_pairs,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        on_engine(model, options, call, |call, engine| {
            bli_pairs::of(parts::mine(engine, &all(parts, count)?, &call.recipe()?.mine, &call.job)?)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Aligns a shard of sentence pairs. An aligner that learns from the corpus must be trained already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_align_part(
    model: *const bli_model,
    source_utf8: *const c_char,
    source_offsets: *const usize,
    target_utf8: *const c_char,
    target_offsets: *const usize,
    count: usize,
    words: bli_words,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let sides = [
            texts(source_utf8, source_offsets, count, "source")?,
            texts(target_utf8, target_offsets, count, "target")?,
        ];
        on_engine(model, options, call, |call, engine| {
            let shard = call.options.shard.unwrap_or(0);
            parts::align(engine, pairs(sides, words)?, shard, &call.recipe()?, &call.job).map(Into::into)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Counts a shard's links, in two rounds. In the first, `first_round` is NULL. In the second it is the merge of all
/// shards' first counts, which tells the pairs of words whose co-occurrence matters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_part_count(
    links: *const bli_part,
    first_round: *const bli_part,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_part,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let (links, first_round) = (&handle(links, "links")?.part, first_round.as_ref().map(|counts| &counts.part));
        on_engine(null(), options, call, |call, engine| {
            parts::count(links, first_round, engine.pool(), &call.job).map(Into::into)
        })
    };
    unsafe { guard(error, || create(out, run)) }
}

unsafe fn lexicon_from(
    model: *const bli_model,
    counts: Option<&Part>,
    corpora: Option<CorpusParts>,
    options: *const bli_options,
    call: *const bli_call_options,
) -> Result<bli_lexicon> {
    let rank = |call: &Call, engine: Engine| {
        let induced = parts::lexicon(engine, counts, corpora, &call.recipe()?.lexicon, &call.job)?;
        bli_lexicon::of(api::lexicon::finish(call, induced, call.options.languages()))
    };
    unsafe { on_engine(model, options, call, rank) }
}

/// Ranks the lexicon of bli_model_lexicon, from the merge of all shards' second counts. It can have no terms, examples or
/// lexical tables.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_lexicon_from_part(
    model: *const bli_model,
    counts: *const bli_part,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let counts = &handle(counts, "counts")?.part;
        lexicon_from(model, Some(counts), None, options, call)
    };
    unsafe { guard(error, || create(out, run)) }
}

/// Ranks the lexicon of bli_model_induce: the same, with word retrieval from the merged words and states of all rows.
/// `counts` is NULL if no pairs were mined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_model_induce_from_parts(
    model: *const bli_model,
    counts: *const bli_part,
    words: *const bli_part,
    states: *const bli_part,
    options: *const bli_options,
    call: *const bli_call_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let run = || unsafe {
        let corpora = CorpusParts { words: &handle(words, "words")?.part, states: &handle(states, "states")?.part };
        let counts = counts.as_ref().map(|counts| &counts.part);
        lexicon_from(model, counts, Some(corpora), options, call)
    };
    unsafe { guard(error, || create(out, run)) }
}
