//! Using a lexicon.

use std::ffi::c_char;
use std::ptr::null;

use super::arguments::{self, array, create, free, give, give_array, give_text, give_texts, handle, text};
use super::handles::{bli_filter, bli_lexicon, bli_span, bli_text, texts_of};
use super::items::texts;
use super::options::{self, bli_file_options, bli_side, side_index};
use super::status::{bli_error, bli_status, guard, guard_quietly};
use super::text::file;
use crate::api::options::Side;
use crate::error::Error;
use crate::formats::lexicon::{self, LexiconFormat};
use crate::formats::output::OutputFile;
use crate::lexicon::{Entry, Index, Lexicon};

/// What an entry's score rests on. This struct will not grow.
#[repr(C)]
pub struct bli_features {
    /// How often each word occurs: in the monolingual corpora, or else in the sentence pairs.
    pub source_count: u64,
    pub target_count: u64,
    /// The links between the two words in which neither was linked to another word.
    pub one_to_one: u64,
    /// The sentence pairs in which both occur.
    pub together: u64,
    /// The cosine of their embeddings, or NaN if no model was used.
    pub cosine: f32,
    /// From 0 to 1, how alike they are spelled, or NaN if it was not measured.
    pub spelling: f32,
}

/// Makes a lexicon of `count` given entries, such as a seed lexicon. Their scores are 1 and their counts 0.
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
        bli_lexicon::plain(Lexicon { entries, ..Lexicon::default() })
    };
    unsafe { guard(error, || create(out, make)) }
}

/// Reads a lexicon in any format that libbli writes, a MUSE dictionary, a TBX termbase or a spreadsheet's export.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_load(
    path: *const c_char,
    path_length: usize,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe { bli_lexicon_load_with(path, path_length, null(), out, error) }
}

/// The same with options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_load_with(
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let load = || {
        let file = unsafe { file(path, path_length, &options::of_file(options)?) }?;
        let lexicon = bli_lexicon::plain(lexicon::read(&file)?)?;
        Ok(bli_lexicon { notes: texts_of(file.reading.skipped.take_notes())?, ..lexicon })
    };
    unsafe { guard(error, || create(out, load)) }
}

/// Writes a lexicon in the format of the file's extension: .muse, .csv, .jsonl, .tbx, .html, the lexical tables .s2t and
/// .t2s, and otherwise TSV. The extension of another known format is refused. An existing file is replaced only by a
/// complete one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_save(
    lexicon: *const bli_lexicon,
    path: *const c_char,
    path_length: usize,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe { bli_lexicon_save_with(lexicon, path, path_length, null(), error) }
}

/// The same with options, whose languages replace the lexicon's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_save_with(
    lexicon: *const bli_lexicon,
    path: *const c_char,
    path_length: usize,
    options: *const bli_file_options,
    error: *mut *mut bli_error,
) -> bli_status {
    let save = || unsafe {
        let (saved, path) = (&handle(lexicon, "lexicon")?.lexicon, arguments::path(path, path_length)?);
        let (given, format) = (options::of_file(options)?.languages(), LexiconFormat::for_output(path)?);
        let languages = [0, 1].map(|side| given[side].clone().or(saved.languages[side].clone()));
        OutputFile::create(path)?.finish_with(|file| lexicon::write(file, saved, format, &languages))
    };
    unsafe { guard(error, save) }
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

/// Gives notes on how the lexicon was made or read, as a batch of text: what was skipped or truncated, and why it has
/// only linked words.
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
        let words = &handle(lexicon, "lexicon")?.words[side_index(side)?];
        give_texts(std::ptr::null_mut(), utf8, offsets, words);
        Ok(())
    })
}

/// Gives the two language tags, as bli_text_languages does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_languages(
    lexicon: *const bli_lexicon,
    source: *mut *const c_char,
    target: *mut *const c_char,
) -> bli_status {
    guard_quietly(|| unsafe {
        let languages = &handle(lexicon, "lexicon")?.languages;
        give(source, languages[0].as_ptr());
        give(target, languages[1].as_ptr());
        Ok(())
    })
}

/// Looks up a source word, ignoring case and variants of spelling. It gives the indices of the word's entries, in the
/// lexicon's order. An unknown word has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_lookup(
    lexicon: *const bli_lexicon,
    word: *const c_char,
    word_length: usize,
    count: *mut usize,
    entries: *mut *const usize,
) -> bli_status {
    unsafe { bli_lexicon_lookup_side(lexicon, Side::Source as u32, word, word_length, count, entries) }
}

/// The same in either direction. A target word's entries come best first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_lookup_side(
    lexicon: *const bli_lexicon,
    side: bli_side,
    word: *const c_char,
    word_length: usize,
    count: *mut usize,
    entries: *mut *const usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let (held, side) = (handle(lexicon, "lexicon")?, side_index(side)?);
        let index = held.indexes[side].get_or_init(|| Index::of(&held.lexicon, side));
        let found = index.entries_of(text(word, word_length, "word")?);
        give(count, found.len());
        give_array(entries, found);
        Ok(())
    })
}

/// Gives one entry's features and the number of its examples. Of the file formats, only JSON Lines keeps features.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_entry(
    lexicon: *const bli_lexicon,
    entry: usize,
    features: *mut bli_features,
    example_count: *mut usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let Entry { features: found, examples, .. } = handle(lexicon, "lexicon")?.lexicon.entry(entry)?;
        let [source_count, target_count] = found.frequencies;
        let [cosine, spelling] = [found.cosine, found.spelling].map(|value| value.unwrap_or(f32::NAN));
        let (one_to_one, together) = (found.one_to_one, found.together);
        give(features, bli_features { source_count, target_count, one_to_one, together, cosine, spelling });
        give(example_count, examples.len());
        Ok(())
    })
}

/// Gives one side of one of an entry's examples: the sentence, the place of the entry's word in it, and the id of its
/// segment. The id is the input file's, or else the number of the line or pair, counted from 1; that of a generated pair
/// is empty. The two sentences of an entry without links do not translate each other. The `examples` option sets how many
/// are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_example(
    lexicon: *const bli_lexicon,
    entry: usize,
    example: usize,
    side: bli_side,
    sentence: *mut *const c_char,
    sentence_length: *mut usize,
    word: *mut bli_span,
    id: *mut *const c_char,
    id_length: *mut usize,
) -> bli_status {
    guard_quietly(|| unsafe {
        let (lexicon, side) = (&handle(lexicon, "lexicon")?.lexicon, side_index(side)?);
        let example = lexicon.entry(entry)?.examples.get(example).ok_or_else(|| Error::argument("no such example"))?;
        let quoted = &lexicon.sentences[example.pair];
        give_text(sentence, sentence_length, &quoted.texts[side]);
        give(word, bytemuck::cast(example.spans[side]));
        give_text(id, id_length, &quoted.ids[side]);
        Ok(())
    })
}

/// Makes a lexicon of the entries with these indices, in this order, such as those that a reviewer has accepted. It keeps
/// their features and examples, and the languages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_subset(
    lexicon: *const bli_lexicon,
    entries: *const usize,
    count: usize,
    out: *mut *mut bli_lexicon,
    error: *mut *mut bli_error,
) -> bli_status {
    let choose = || unsafe {
        let whole = handle(lexicon, "lexicon")?;
        let subset = bli_lexicon::plain(whole.lexicon.subset(array(entries, count, "entries")?)?)?;
        Ok(bli_lexicon { sentence_pairs: whole.sentence_pairs, ..subset })
    };
    unsafe { guard(error, || create(out, choose)) }
}

/// Copies the sentence pairs that were generated to make this lexicon. There are none if its method only mined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_generated(
    lexicon: *const bli_lexicon,
    out: *mut *mut bli_text,
    error: *mut *mut bli_error,
) -> bli_status {
    unsafe { guard(error, || create(out, || Ok(bli_text::of(handle(lexicon, "lexicon")?.generated.to_vec())))) }
}

/// Gives the filter that was trained on a seed lexicon while this one was made. It is an error if none was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_filter(
    lexicon: *const bli_lexicon,
    out: *mut *mut bli_filter,
    error: *mut *mut bli_error,
) -> bli_status {
    let take = || {
        let filter = unsafe { handle(lexicon, "lexicon") }?.filter.clone();
        filter.map(bli_filter).ok_or_else(|| Error::argument("no filter was trained for this lexicon"))
    };
    unsafe { guard(error, || create(out, take)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_lexicon_free(lexicon: *mut bli_lexicon) {
    unsafe { free(lexicon) }
}
