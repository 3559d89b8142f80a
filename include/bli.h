/*
 * libbli: sentence embedding, bitext mining, word alignment and bilingual lexicon induction.
 * Licensed under MIT or Apache-2.0, at your option.
 *
 * There are two ways to use it:
 *
 *   - bli_run does what a `bli` command does, from files to files.
 *   - bli_model_open loads an encoder, and the bli_model_* functions run it on text in memory.
 *
 * The handles come first in this header, then the functions, then the enumerations and the options. docs/c.md has whole
 * programs. These rules hold for every function:
 *
 * Errors    A call returns BLI_OK or another status. If `error` is not NULL, *error becomes NULL on success, and on
 *           failure an object to release with bli_error_free. The library never prints, exits or lets a panic out.
 * Handles   A function with `out` creates a handle there, or NULL on failure. Each has a _free that accepts NULL, and
 *           they may be freed in any order.
 * Threads   Any number of threads may use a handle at once, but none while it is being freed. A small call does not
 *           wait for a long one on the same model. After fork, a child that uses its parent's model or translator gets
 *           BLI_ERROR_ARGUMENT.
 * Inputs    They are borrowed for the call only. A pointer may be NULL where its length or count is 0.
 * Batches   A batch of text is one buffer of UTF-8 and count + 1 offsets that never decrease: item i is the bytes from
 *           offsets[i] to offsets[i + 1]. NUL is text like any other. A batch of lists is the same with structs for
 *           bytes. Indices start at 0.
 * Items     Where a function takes `statuses`, an array of `count`, a bad item gets its status there and the others are
 *           done. If it is NULL, or the function has none, a bad item fails the call.
 * Results   Functions that give a handle's contents write to each pointer that is not NULL. The arrays belong to the
 *           handle and live as long as it does.
 * Options   Zero the struct, set struct_size to its sizeof, then set what you need. Zero means the default, and NULL
 *           means all defaults. Fields are only ever appended, so a program built with an older header keeps working.
 */

#ifndef BLI_H
#define BLI_H

/* Code generated from src/ffi and src/api by tests/generated. DO NOT EDIT. */

#include <stddef.h>
#include <stdint.h>

/**
 * The words and links of a batch of sentence pairs.
 */
typedef struct bli_alignments bli_alignments;

/**
 * A cancellation token. Any thread may set it, and it stays set.
 */
typedef struct bli_cancel bli_cancel;

/**
 * A list of this machine's devices.
 */
typedef struct bli_devices bli_devices;

/**
 * Why a call failed.
 */
typedef struct bli_error bli_error;

/**
 * The options of reading or writing one file.
 */
typedef struct bli_file_options bli_file_options;

/**
 * A classifier of lexicon entries that was trained on a seed lexicon. Set it in the options in place of a seed.
 */
typedef struct bli_filter bli_filter;

/**
 * A bilingual dictionary. An induced one has frequent source words first, and each one's best translation first.
 */
typedef struct bli_lexicon bli_lexicon;

/**
 * Reads monolingual text as bli_text_load does, from a file that only you can reach, such as one in a cluster's storage.
 */
typedef struct bli_line_reader bli_line_reader;

/**
 * A multilingual encoder, loaded on a device, with its thread pool. Open it once, and share it among your threads.
 */
typedef struct bli_model bli_model;

/**
 * The options of opening a model.
 */
typedef struct bli_model_options bli_model_options;

/**
 * The options of all jobs. Its fields, and the values of the enumerations, are at the end of this header.
 */
typedef struct bli_options bli_options;

/**
 * Mined sentence pairs.
 */
typedef struct bli_pairs bli_pairs;

/**
 * A partial result, for running bli_model_induce on a cluster: the words, states, vectors or neighbours of a block of
 * sentences, the links of a shard of pairs, or counts. Its bytes can go to another machine. With the same model, options
 * and kind of device throughout, any division into blocks and shards gives the lexicon of bli_model_induce.
 *
 * A part records its model, its options and its rows. One that does not belong with the others, or comes twice, is
 * refused. docs/scale.md has the steps.
 */
typedef struct bli_part bli_part;

/**
 * What a call did: counts, notes and times. It is what the command prints when it ends. Ask for it in bli_call_options.
 */
typedef struct bli_report bli_report;

/**
 * Translations with their sources' tags.
 */
typedef struct bli_tagged bli_tagged;

/**
 * Sentences in one language, or sentence pairs.
 */
typedef struct bli_text bli_text;

/**
 * The word aligner that BLI_ALIGNER_MLP or BLI_ALIGNER_FAST_ALIGN trained. Set it in the options to align new text.
 */
typedef struct bli_trained_aligner bli_trained_aligner;

/**
 * A translation model (mBART, NLLB or T5), loaded on a device, with its thread pool.
 */
typedef struct bli_translator bli_translator;

/**
 * The outcome of a call. A number is never reused; treat an unknown one as a failure.
 */
typedef int32_t bli_status;

typedef uint32_t bli_device;

typedef uint32_t bli_note_kind;

typedef uint32_t bli_stage;

/**
 * A progress callback. It runs on the calling thread with no lock held, as work advances and at least ten times a second
 * in between. `done` and `total` are in the stage's unit, and `total` is 0 where it is not known. Return nonzero to
 * cancel. It must not throw or `longjmp`.
 */
typedef int32_t (*bli_progress)(void *user_data, bli_stage stage, uint64_t done, uint64_t total);

/**
 * The same, with an estimate of how much of the whole call is done, for a single progress bar. `fraction` rises from 0,
 * never falls, and is 1 in a last report when the call has succeeded. That report cannot cancel.
 */
typedef int32_t (*bli_overall_progress)(void *user_data, bli_stage stage, uint64_t done, uint64_t total, double fraction);

/**
 * One call's progress callback, cancellation token, memory limit, work folder and report.
 */
typedef struct bli_call_options {
  size_t struct_size;
  bli_progress progress;
  /**
   * Passed to the callbacks.
   */
  void *user_data;
  /**
   * It must outlive the call.
   */
  const struct bli_cancel *cancel;
  /**
   * The most bytes that the call and its model may hold, not counting the caller's arrays or the result. What does not
   * fit goes to scratch files, and work that cannot is refused. By default the aim is three quarters of the machine's
   * or cgroup's memory, and nothing is refused.
   */
  uint64_t memory_limit;
  /**
   * A folder, ending in NUL, that keeps finished work so that a repeated call resumes. One call uses it at a time.
   */
  const char *work_dir;
  bli_overall_progress overall_progress;
  /**
   * Where the call puts its report, which you release with bli_report_free. Set `*report` to NULL first: a call that
   * fails has a report too, unless its arguments were refused.
   */
  struct bli_report **report;
} bli_call_options;

/**
 * The outcome for one item of a batch.
 */
typedef uint8_t bli_item_status;

typedef uint32_t bli_side;

typedef uint32_t bli_request;

typedef uint32_t bli_words;

/**
 * A word link: the indices of a source word and of the target word that translates it. This struct will not grow.
 */
typedef struct bli_link {
  uint32_t source;
  uint32_t target;
  /**
   * From 0 to 1.
   */
  float score;
} bli_link;

/**
 * What an entry's score rests on. This struct will not grow.
 */
typedef struct bli_features {
  /**
   * How often each word occurs: in the monolingual corpora, or else in the sentence pairs.
   */
  uint64_t source_count;
  uint64_t target_count;
  /**
   * The links between the two words in which neither was linked to another word.
   */
  uint64_t one_to_one;
  /**
   * The sentence pairs in which both occur.
   */
  uint64_t together;
  /**
   * The cosine of their embeddings, or NaN if no model was used.
   */
  float cosine;
  /**
   * From 0 to 1, how alike they are spelled, or NaN if it was not measured.
   */
  float spelling;
} bli_features;

/**
 * A range of bytes in one sentence, from `start` up to `end`. This struct will not grow.
 */
typedef struct bli_span {
  uint32_t start;
  uint32_t end;
} bli_span;

/**
 * Copies up to `size` bytes of a file, from `offset` on, to `buffer`. It returns their number, 0 at the end of the file,
 * or -1 if it fails. It runs on the calling thread, and must not throw or `longjmp`.
 */
typedef int64_t (*bli_read)(void *user_data, uint64_t offset, uint8_t *buffer, size_t size);

#define BLI_OK 0

/**
 * A NULL pointer, offsets out of order, an option that is out of range or has no effect, or a handle from before fork.
 */
#define BLI_ERROR_ARGUMENT 1

/**
 * Text or a data file that is malformed.
 */
#define BLI_ERROR_INPUT 2

/**
 * Input past a stated limit.
 */
#define BLI_ERROR_LIMIT 3

/**
 * A file or a download failed.
 */
#define BLI_ERROR_IO 4

/**
 * A model that is missing, damaged or unsupported.
 */
#define BLI_ERROR_MODEL 5

/**
 * A missing or failing GPU.
 */
#define BLI_ERROR_DEVICE 6

#define BLI_ERROR_OUT_OF_MEMORY 7

/**
 * The model computed an infinity or a NaN.
 */
#define BLI_ERROR_NOT_FINITE 8

#define BLI_ERROR_CANCELLED 9

/**
 * A bug in libbli.
 */
#define BLI_ERROR_INTERNAL 10

#define BLI_ITEM_OK 0

/**
 * Done, but the text, or one side of the pair, is blank.
 */
#define BLI_ITEM_EMPTY 1

/**
 * Done, but the text was truncated at the model's limit on length.
 */
#define BLI_ITEM_CUT 2

/**
 * Not done: invalid UTF-8, or spans that do not fit the text.
 */
#define BLI_ITEM_INVALID 3

/**
 * Not done: more than 16 MiB, or in alignment more than 4,096 words or subwords on a side.
 */
#define BLI_ITEM_TOO_LONG 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0". The text is static.
 */
const char *bli_version(void);

/**
 * One line of UTF-8, ending in NUL, that lives as long as `error`. For NULL it is empty. It names options by their
 * fields, in backquotes.
 */
const char *bli_error_message(const struct bli_error *error);

void bli_error_free(struct bli_error *error);

/**
 * Sets `*answer` to 1 if this build has the optional part of that name, and otherwise to 0. The names are "cuda" (GPU
 * kernels), "hub" (downloading models) and "faiss" (approximate search).
 */
bli_status bli_build_has(const char *name, uint32_t *answer);

/**
 * Lists the CPU and then each GPU, and gives their number. It opens none of them.
 */
bli_status bli_devices_list(size_t *count, struct bli_devices **out, struct bli_error **error);

/**
 * Describes one item of the list. `device` and `device_index` choose it in bli_model_options. `memory` is in bytes.
 * `problem` says why it cannot be used, and is empty if it can. The texts end in NUL.
 */
bli_status bli_devices_get(const struct bli_devices *devices,
                           size_t item,
                           bli_device *device,
                           uint32_t *device_index,
                           uint64_t *memory,
                           const char **name,
                           const char **problem);

void bli_devices_free(struct bli_devices *devices);

/**
 * Gives a one-line summary, the device that did the work, and the call's whole time. The texts end in NUL, and may be
 * empty.
 */
bli_status bli_report_describe(const struct bli_report *report,
                               const char **summary,
                               const char **device_name,
                               double *seconds);

/**
 * Gives `count` numbers, and their names as a batch of text, such as "pairs" and "entries". Those of an evaluation are
 * its scores. docs/command.md lists the names.
 */
bli_status bli_report_counts(const struct bli_report *report,
                             size_t *count,
                             const char **names_utf8,
                             const size_t **name_offsets,
                             const double **values);

/**
 * Gives `count` notes for the user as a batch of text, and the kind of each: what was skipped or truncated, why the CPU
 * was used, and advice.
 */
bli_status bli_report_notes(const struct bli_report *report,
                            size_t *count,
                            const char **utf8,
                            const size_t **offsets,
                            const bli_note_kind **kinds);

/**
 * Gives the `count` stages that ran, and the seconds spent in each.
 */
bli_status bli_report_times(const struct bli_report *report,
                            size_t *count,
                            const bli_stage **stages,
                            const double **seconds);

void bli_report_free(struct bli_report *report);

bli_status bli_cancel_new(struct bli_cancel **out);

/**
 * The calls that were given this token return BLI_ERROR_CANCELLED, and their handles stay usable.
 */
bli_status bli_cancel_set(const struct bli_cancel *cancel);

void bli_cancel_free(struct bli_cancel *cancel);

/**
 * Opens an encoder from a folder, or by its name on the Hugging Face hub, perhaps with @REVISION. A name of length 0 is
 * sentence-transformers/LaBSE. A model that is not in the hub's cache is downloaded. Its files must not change while it
 * is open.
 */
bli_status bli_model_open(const char *name,
                          size_t name_length,
                          const struct bli_model_options *options,
                          const struct bli_call_options *call,
                          struct bli_model **out,
                          struct bli_error **error);

/**
 * Gives the length of a sentence vector, the number of layers, and a description of the device, ending in NUL.
 */
bli_status bli_model_describe(const struct bli_model *model,
                              size_t *dimension,
                              size_t *layers,
                              const char **device_name);

/**
 * Embeds a batch of sentences in the source language. It writes one unit-length vector for each to `out`, which has room
 * for `out_length` values: at least `count` times the model's dimension. The vector of an item that is not done is zero.
 */
bli_status bli_model_embed(const struct bli_model *model,
                           const char *utf8,
                           const size_t *offsets,
                           size_t count,
                           const struct bli_call_options *call,
                           float *out,
                           size_t out_length,
                           bli_item_status *statuses,
                           struct bli_error **error);

/**
 * The same for either language. Only the encoders of mBART and NLLB, which tag text with its language, tell them apart.
 */
bli_status bli_model_embed_side(const struct bli_model *model,
                                const char *utf8,
                                const size_t *offsets,
                                size_t count,
                                bli_side side,
                                const struct bli_call_options *call,
                                float *out,
                                size_t out_length,
                                bli_item_status *statuses,
                                struct bli_error **error);

/**
 * Also joins the model's threads. No call on it may be running.
 */
void bli_model_free(struct bli_model *model);

/**
 * Runs a request from files to files, exactly as the command of that name does: in any of its formats, streamed, and
 * within the memory limit. `inputs` are the command's arguments, `output` is its `-o`, and its flags are in `options`.
 * Paths are UTF-8 and end in NUL. A file takes its name only when it is complete.
 *
 * `output` may be NULL for an evaluation, whose scores are in the report, and where `source_output` and `target_output`
 * are set. If `model` is NULL, a request that needs an encoder opens the options' `model` for this call, and downloads it
 * if need be. An option that the request would ignore is refused.
 */
bli_status bli_run(const struct bli_model *model,
                   bli_request request,
                   const char *const *inputs,
                   size_t input_count,
                   const char *output,
                   const struct bli_options *options,
                   const struct bli_call_options *call,
                   struct bli_error **error);

/**
 * The same for a request that makes a lexicon, which is returned instead of written. It has the files' languages, and its
 * examples have their segments' ids.
 */
bli_status bli_run_for_lexicon(const struct bli_model *model,
                               bli_request request,
                               const char *const *inputs,
                               size_t input_count,
                               const struct bli_options *options,
                               const struct bli_call_options *call,
                               struct bli_lexicon **out,
                               struct bli_error **error);

/**
 * Reads monolingual text, with a sentence or paragraph on each line, as the side BLI_SOURCE. It may be compressed.
 */
bli_status bli_text_load(const char *path,
                         size_t path_length,
                         const struct bli_file_options *options,
                         struct bli_text **out,
                         struct bli_error **error);

/**
 * Reads sentence pairs from lines, CSV, gettext PO, TMX or XLIFF. Inline tags and placeholders are left out of the text.
 */
bli_status bli_text_load_pairs(const char *path,
                               size_t path_length,
                               const struct bli_file_options *options,
                               struct bli_text **out,
                               struct bli_error **error);

/**
 * Gives one side as a batch of text, and the number of malformed lines that `keep_going` passed over.
 */
bli_status bli_text_get(const struct bli_text *text,
                        bli_side side,
                        size_t *count,
                        const char **utf8,
                        const size_t **offsets,
                        size_t *malformed);

/**
 * Gives the language tags of the two sides, as the options or the file named them. They end in NUL, and are empty where
 * they are not known.
 */
bli_status bli_text_languages(const struct bli_text *text, const char **source, const char **target);

/**
 * Gives notes on what was skipped in the file, as a batch of text: each reason, how often, and the first place.
 */
bli_status bli_text_notes(const struct bli_text *text, size_t *count, const char **utf8, const size_t **offsets);

void bli_text_free(struct bli_text *text);

/**
 * Induces a lexicon from two monolingual corpora of raw sentences or paragraphs, by the options' `method`. Words that no
 * sentence pair links are translated by their embeddings; a note says if they could not be. The model may be NULL for a
 * method and an aligner that need none.
 */
bli_status bli_model_induce(const struct bli_model *model,
                            const char *source_utf8,
                            const size_t *source_offsets,
                            size_t source_count,
                            const char *target_utf8,
                            const size_t *target_offsets,
                            size_t target_count,
                            const struct bli_options *options,
                            const struct bli_call_options *call,
                            struct bli_lexicon **out,
                            struct bli_error **error);

/**
 * Aligns `count` sentence pairs and makes a lexicon from the links. Pairs that are too long to align are skipped. The
 * model may be NULL with BLI_ALIGNER_FAST_ALIGN.
 */
bli_status bli_model_lexicon(const struct bli_model *model,
                             const char *source_utf8,
                             const size_t *source_offsets,
                             const char *target_utf8,
                             const size_t *target_offsets,
                             size_t count,
                             bli_words words,
                             const struct bli_options *options,
                             const struct bli_call_options *call,
                             struct bli_lexicon **out,
                             struct bli_error **error);

/**
 * Makes a lexicon from `count` sentence pairs and another aligner's links, which are a batch of lists. A link's score of 0
 * counts as 1. The model may be NULL; with one, the words' embeddings improve the ranking.
 */
bli_status bli_model_lexicon_from_links(const struct bli_model *model,
                                        const char *source_utf8,
                                        const size_t *source_offsets,
                                        const char *target_utf8,
                                        const size_t *target_offsets,
                                        const struct bli_link *links,
                                        const size_t *link_offsets,
                                        size_t count,
                                        bli_words words,
                                        const struct bli_options *options,
                                        const struct bli_call_options *call,
                                        struct bli_lexicon **out,
                                        struct bli_error **error);

/**
 * Makes a lexicon of `count` given entries, such as a seed lexicon. Their scores are 1 and their counts 0.
 */
bli_status bli_lexicon_new(const char *source_utf8,
                           const size_t *source_offsets,
                           const char *target_utf8,
                           const size_t *target_offsets,
                           size_t count,
                           struct bli_lexicon **out,
                           struct bli_error **error);

/**
 * Reads a lexicon in any format that libbli writes, a MUSE dictionary, a TBX termbase or a spreadsheet's export.
 */
bli_status bli_lexicon_load(const char *path, size_t path_length, struct bli_lexicon **out, struct bli_error **error);

/**
 * The same with options.
 */
bli_status bli_lexicon_load_with(const char *path,
                                 size_t path_length,
                                 const struct bli_file_options *options,
                                 struct bli_lexicon **out,
                                 struct bli_error **error);

/**
 * Writes a lexicon in the format of the file's extension: .muse, .csv, .jsonl, .tbx, .html, the lexical tables .s2t and
 * .t2s, and otherwise TSV. The extension of another known format is refused. An existing file is replaced only by a
 * complete one.
 */
bli_status bli_lexicon_save(const struct bli_lexicon *lexicon,
                            const char *path,
                            size_t path_length,
                            struct bli_error **error);

/**
 * The same with options, whose languages replace the lexicon's own.
 */
bli_status bli_lexicon_save_with(const struct bli_lexicon *lexicon,
                                 const char *path,
                                 size_t path_length,
                                 const struct bli_file_options *options,
                                 struct bli_error **error);

/**
 * Gives the number of entries, their scores, how often each was linked, and the number of sentence pairs behind them.
 */
bli_status bli_lexicon_entries(const struct bli_lexicon *lexicon,
                               size_t *count,
                               const float **scores,
                               const uint64_t **link_counts,
                               size_t *sentence_pairs);

/**
 * Gives notes on how the lexicon was made or read, as a batch of text: what was skipped or truncated, and why it has
 * only linked words.
 */
bli_status bli_lexicon_notes(const struct bli_lexicon *lexicon,
                             size_t *count,
                             const char **utf8,
                             const size_t **offsets);

/**
 * Gives one side's word of every entry, as a batch of text.
 */
bli_status bli_lexicon_words(const struct bli_lexicon *lexicon,
                             bli_side side,
                             const char **utf8,
                             const size_t **offsets);

/**
 * Gives the two language tags, as bli_text_languages does.
 */
bli_status bli_lexicon_languages(const struct bli_lexicon *lexicon, const char **source, const char **target);

/**
 * Looks up a source word, ignoring case and variants of spelling. It gives the indices of the word's entries, in the
 * lexicon's order. An unknown word has none.
 */
bli_status bli_lexicon_lookup(const struct bli_lexicon *lexicon,
                              const char *word,
                              size_t word_length,
                              size_t *count,
                              const size_t **entries);

/**
 * The same in either direction. A target word's entries come best first.
 */
bli_status bli_lexicon_lookup_side(const struct bli_lexicon *lexicon,
                                   bli_side side,
                                   const char *word,
                                   size_t word_length,
                                   size_t *count,
                                   const size_t **entries);

/**
 * Gives one entry's features and the number of its examples. Of the file formats, only JSON Lines keeps features.
 */
bli_status bli_lexicon_entry(const struct bli_lexicon *lexicon,
                             size_t entry,
                             struct bli_features *features,
                             size_t *example_count);

/**
 * Gives one side of one of an entry's examples: the sentence, the place of the entry's word in it, and the id of its
 * segment. The id is the input file's, or else the number of the line or pair, counted from 1; that of a generated pair
 * is empty. The two sentences of an entry without links do not translate each other. The `examples` option sets how many
 * are kept.
 */
bli_status bli_lexicon_example(const struct bli_lexicon *lexicon,
                               size_t entry,
                               size_t example,
                               bli_side side,
                               const char **sentence,
                               size_t *sentence_length,
                               struct bli_span *word,
                               const char **id,
                               size_t *id_length);

/**
 * Makes a lexicon of the entries with these indices, in this order, such as those that a reviewer has accepted. It keeps
 * their features and examples, and the languages.
 */
bli_status bli_lexicon_subset(const struct bli_lexicon *lexicon,
                              const size_t *entries,
                              size_t count,
                              struct bli_lexicon **out,
                              struct bli_error **error);

/**
 * Copies the sentence pairs that were generated to make this lexicon. There are none if its method only mined.
 */
bli_status bli_lexicon_generated(const struct bli_lexicon *lexicon, struct bli_text **out, struct bli_error **error);

/**
 * Gives the filter that was trained on a seed lexicon while this one was made. It is an error if none was.
 */
bli_status bli_lexicon_filter(const struct bli_lexicon *lexicon, struct bli_filter **out, struct bli_error **error);

void bli_lexicon_free(struct bli_lexicon *lexicon);

/**
 * Splits `count` sentence pairs into words and aligns them. A pair that is not done has no links. The model may be NULL
 * with BLI_ALIGNER_FAST_ALIGN.
 */
bli_status bli_model_align(const struct bli_model *model,
                           const char *source_utf8,
                           const size_t *source_offsets,
                           const char *target_utf8,
                           const size_t *target_offsets,
                           size_t count,
                           bli_words words,
                           const struct bli_options *options,
                           const struct bli_call_options *call,
                           struct bli_alignments **out,
                           bli_item_status *statuses,
                           struct bli_error **error);

/**
 * The same with your own tokens, as batches of lists of spans that are in order and do not overlap. Text between them is ignored.
 */
bli_status bli_model_align_words(const struct bli_model *model,
                                 const char *source_utf8,
                                 const size_t *source_offsets,
                                 const struct bli_span *source_words,
                                 const size_t *source_word_offsets,
                                 const char *target_utf8,
                                 const size_t *target_offsets,
                                 const struct bli_span *target_words,
                                 const size_t *target_word_offsets,
                                 size_t count,
                                 const struct bli_options *options,
                                 const struct bli_call_options *call,
                                 struct bli_alignments **out,
                                 bli_item_status *statuses,
                                 struct bli_error **error);

/**
 * Gives the number of pairs and their sorted links, as a batch of lists.
 */
bli_status bli_alignments_links(const struct bli_alignments *alignments,
                                size_t *count,
                                const struct bli_link **links,
                                const size_t **offsets);

/**
 * Gives one side's words, which the links index, as a batch of lists.
 */
bli_status bli_alignments_words(const struct bli_alignments *alignments,
                                bli_side side,
                                const struct bli_span **words,
                                const size_t **offsets);

/**
 * Gives, as a batch of lists, each pair's cosines of source words (rows) with target words, row-major. A cosine is the
 * greatest among the two words' subwords, and 0 for a word without any. The lists are empty unless `keep_similarities`
 * was set.
 */
bli_status bli_alignments_similarities(const struct bli_alignments *alignments,
                                       const float **values,
                                       const size_t **offsets);

/**
 * Projects spans of each source, such as the text inside inline tags, placeholders or names, onto its target. `spans` is
 * a batch of lists with one list per pair, of at most 4,096. `out` is a separate array as long as `spans`, and gets each
 * projected span at the same index.
 *
 * No span is lost: one without aligned words becomes an empty span near where it belongs, and an empty span stays empty.
 * A span whose text stands in the target goes there. One may end inside a word, such as a compound; where the alignment
 * was made with a work folder, compounds stay whole. Spans that were nested or disjoint stay so, and no two cross. Those
 * of a pair that is not done are all zero. bli_model_project does all this for text with tags.
 */
bli_status bli_alignments_project(const struct bli_alignments *alignments,
                                  const struct bli_span *spans,
                                  const size_t *span_offsets,
                                  struct bli_span *out,
                                  bli_item_status *statuses,
                                  struct bli_error **error);

void bli_alignments_free(struct bli_alignments *alignments);

/**
 * Puts the inline tags of each HTML, XML or XLIFF source segment into its plain translation. A result has every tag once,
 * nested as in the source. Its text is the translation's, with any bare & or < written as an entity. The result of a pair
 * that is not done is empty.
 */
bli_status bli_model_project(const struct bli_model *model,
                             const char *source_utf8,
                             const size_t *source_offsets,
                             const char *target_utf8,
                             const size_t *target_offsets,
                             size_t count,
                             const struct bli_options *options,
                             const struct bli_call_options *call,
                             struct bli_tagged **out,
                             bli_item_status *statuses,
                             struct bli_error **error);

/**
 * Gives the results as a batch of text, and a batch of lists with a confidence from 0 to 1 for each element and lone code
 * of the source, in the order of their first tags.
 */
bli_status bli_tagged_get(const struct bli_tagged *tagged,
                          size_t *count,
                          const char **utf8,
                          const size_t **offsets,
                          const float **confidences,
                          const size_t **confidence_offsets);

void bli_tagged_free(struct bli_tagged *tagged);

/**
 * Mines two corpora for the sentences that translate each other. Blank sentences are skipped, as are those that occur in
 * both corpora or are in the other corpus's language. Of repeated sentences, a pair names the first.
 */
bli_status bli_model_mine(const struct bli_model *model,
                          const char *source_utf8,
                          const size_t *source_offsets,
                          size_t source_count,
                          const char *target_utf8,
                          const size_t *target_offsets,
                          size_t target_count,
                          const struct bli_options *options,
                          const struct bli_call_options *call,
                          struct bli_pairs **out,
                          struct bli_error **error);

/**
 * The same from row-major sentence vectors of any origin, which are scaled to unit length. Remove repeated sentences
 * first, since copies lower each other's scores. The search runs on the model's device. If `model` is NULL, it runs on
 * the options' `device`.
 */
bli_status bli_model_mine_vectors(const struct bli_model *model,
                                  const float *source,
                                  size_t source_count,
                                  const float *target,
                                  size_t target_count,
                                  size_t dimension,
                                  const struct bli_options *options,
                                  const struct bli_call_options *call,
                                  struct bli_pairs **out,
                                  struct bli_error **error);

/**
 * Gives the pairs, best first, as three arrays of `count` items.
 */
bli_status bli_pairs_get(const struct bli_pairs *pairs,
                         size_t *count,
                         const size_t **sources,
                         const size_t **targets,
                         const float **scores);

/**
 * Gives notes on the sentences that were skipped or truncated, as a batch of text.
 */
bli_status bli_pairs_notes(const struct bli_pairs *pairs, size_t *count, const char **utf8, const size_t **offsets);

void bli_pairs_free(struct bli_pairs *pairs);

/**
 * Writes the margin score of each of `count` given pairs, against all sentences of the other side, to `scores`. A pair that
 * is blank on a side, or not done, scores 0.
 */
bli_status bli_model_score(const struct bli_model *model,
                           const char *source_utf8,
                           const size_t *source_offsets,
                           const char *target_utf8,
                           const size_t *target_offsets,
                           size_t count,
                           const struct bli_options *options,
                           const struct bli_call_options *call,
                           float *scores,
                           bli_item_status *statuses,
                           struct bli_error **error);

/**
 * Opens a translation model from a folder or by its name on the hub, as bli_model_open does. There is no default.
 */
bli_status bli_translator_open(const char *name,
                               size_t name_length,
                               const struct bli_model_options *options,
                               const struct bli_call_options *call,
                               struct bli_translator **out,
                               struct bli_error **error);

/**
 * Translates from the options' `source_language` to their `target_language`. The translations are the side BLI_SOURCE
 * of `out`. An item that is not done is empty, and BLI_ITEM_CUT marks a translation that reached its limit.
 */
bli_status bli_translator_translate(const struct bli_translator *translator,
                                    const char *utf8,
                                    const size_t *offsets,
                                    size_t count,
                                    const struct bli_options *options,
                                    const struct bli_call_options *call,
                                    struct bli_text **out,
                                    bli_item_status *statuses,
                                    struct bli_error **error);

void bli_translator_free(struct bli_translator *translator);

/**
 * Gives the aligner that was trained to make these alignments. It is an error if none was.
 */
bli_status bli_alignments_trained_aligner(const struct bli_alignments *alignments,
                                          struct bli_trained_aligner **out,
                                          struct bli_error **error);

bli_status bli_trained_aligner_load(const char *path,
                                    size_t path_length,
                                    struct bli_trained_aligner **out,
                                    struct bli_error **error);

bli_status bli_trained_aligner_save(const struct bli_trained_aligner *aligner,
                                    const char *path,
                                    size_t path_length,
                                    struct bli_error **error);

void bli_trained_aligner_free(struct bli_trained_aligner *aligner);

bli_status bli_filter_load(const char *path, size_t path_length, struct bli_filter **out, struct bli_error **error);

bli_status bli_filter_save(const struct bli_filter *filter,
                           const char *path,
                           size_t path_length,
                           struct bli_error **error);

void bli_filter_free(struct bli_filter *filter);

/**
 * Restores a part from what bli_part_bytes gave. The bytes have a format version and a checksum.
 */
bli_status bli_part_new(const uint8_t *bytes, size_t length, struct bli_part **out, struct bli_error **error);

bli_status bli_part_bytes(const struct bli_part *part, const uint8_t **bytes, size_t *length);

void bli_part_free(struct bli_part *part);

/**
 * Tells whether a corpus is in paragraphs; if either is, bli_model_induce splits both into sentences. It looks at
 * lines 0, s, 2s and so on, where s is `count` / 1000 rounded up, so those alone give the same answer.
 */
bli_status bli_text_has_paragraphs(const char *utf8,
                                   const size_t *offsets,
                                   size_t count,
                                   uint32_t *answer,
                                   struct bli_error **error);

/**
 * Splits lines into sentences as bli_model_induce does. It gives those that are not blank as the side BLI_SOURCE, and each one's
 * key as BLI_TARGET. Of sentences with the same key it keeps the first. Those of them that pass bli_part_screen are,
 * in order, their side's rows.
 */
bli_status bli_text_sentences(const char *utf8,
                              const size_t *offsets,
                              size_t count,
                              uint32_t has_paragraphs,
                              struct bli_text **out,
                              struct bli_error **error);

/**
 * Counts the words of a block of one side's sentences. Merge the parts of all blocks of both sides.
 */
bli_status bli_text_words_part(const char *utf8,
                               const size_t *offsets,
                               size_t count,
                               bli_side side,
                               const struct bli_options *options,
                               const struct bli_call_options *call,
                               struct bli_part **out,
                               struct bli_error **error);

/**
 * Writes 1 to `stays` for each of a side's distinct sentences that is a row, and 0 for one that bli_model_induce leaves
 * out. `words` is the merged count of all distinct sentences of both sides, and `in_both` is nonzero for each sentence
 * whose key the other side has too.
 */
bli_status bli_part_screen(const struct bli_part *words,
                           const char *utf8,
                           const size_t *offsets,
                           size_t count,
                           bli_side side,
                           const uint8_t *in_both,
                           const struct bli_call_options *call,
                           uint8_t *stays,
                           struct bli_error **error);

/**
 * Sums the contextual states of the words in a block of one side's rows. `words` is the merged count of all rows of both
 * sides. Merge the parts of all blocks of both sides.
 */
bli_status bli_model_states_part(const struct bli_model *model,
                                 const struct bli_part *words,
                                 const char *utf8,
                                 const size_t *offsets,
                                 size_t count,
                                 bli_side side,
                                 const struct bli_options *options,
                                 const struct bli_call_options *call,
                                 struct bli_part **out,
                                 struct bli_error **error);

/**
 * Embeds a block, in f16: at least one row of a side, from `first_row` on.
 */
bli_status bli_model_embed_part(const struct bli_model *model,
                                const char *utf8,
                                const size_t *offsets,
                                size_t count,
                                bli_side side,
                                size_t first_row,
                                const struct bli_call_options *call,
                                struct bli_part **out,
                                struct bli_error **error);

/**
 * Finds the nearest neighbours of each block's rows in the other block.
 */
bli_status bli_model_search_parts(const struct bli_model *model,
                                  const struct bli_part *source,
                                  const struct bli_part *target,
                                  const struct bli_options *options,
                                  const struct bli_call_options *call,
                                  struct bli_part **of_source,
                                  struct bli_part **of_target,
                                  struct bli_error **error);

/**
 * Merges neighbours of one block, counts of one round, words, or states, in any order and grouping.
 */
bli_status bli_parts_merge(const struct bli_part *const *parts,
                           size_t count,
                           const struct bli_call_options *call,
                           struct bli_part **out,
                           struct bli_error **error);

/**
 * Mines pairs of rows from the neighbours of every block of both sides, each merged over all blocks of the other
 * side. The model may be NULL.
 */
bli_status bli_model_mine_parts(const struct bli_model *model,
                                const struct bli_part *const *parts,
                                size_t count,
                                const struct bli_options *options,
                                const struct bli_call_options *call,
                                struct bli_pairs **out,
                                struct bli_error **error);

/**
 * Aligns a shard of sentence pairs. An aligner that learns from the corpus must be trained already.
 */
bli_status bli_model_align_part(const struct bli_model *model,
                                const char *source_utf8,
                                const size_t *source_offsets,
                                const char *target_utf8,
                                const size_t *target_offsets,
                                size_t count,
                                bli_words words,
                                const struct bli_options *options,
                                const struct bli_call_options *call,
                                struct bli_part **out,
                                struct bli_error **error);

/**
 * Counts a shard's links, in two rounds. In the first, `first_round` is NULL. In the second it is the merge of all
 * shards' first counts, which tells the pairs of words whose co-occurrence matters.
 */
bli_status bli_part_count(const struct bli_part *links,
                          const struct bli_part *first_round,
                          const struct bli_options *options,
                          const struct bli_call_options *call,
                          struct bli_part **out,
                          struct bli_error **error);

/**
 * Ranks the lexicon of bli_model_lexicon, from the merge of all shards' second counts. It can have no terms, examples or
 * lexical tables.
 */
bli_status bli_model_lexicon_from_part(const struct bli_model *model,
                                       const struct bli_part *counts,
                                       const struct bli_options *options,
                                       const struct bli_call_options *call,
                                       struct bli_lexicon **out,
                                       struct bli_error **error);

/**
 * Ranks the lexicon of bli_model_induce: the same, with word retrieval from the merged words and states of all rows.
 * `counts` is NULL if no pairs were mined.
 */
bli_status bli_model_induce_from_parts(const struct bli_model *model,
                                       const struct bli_part *counts,
                                       const struct bli_part *words,
                                       const struct bli_part *states,
                                       const struct bli_options *options,
                                       const struct bli_call_options *call,
                                       struct bli_lexicon **out,
                                       struct bli_error **error);

/**
 * Makes a reader of the lines that start between byte `start` and byte `end`, so that ranges that cover a file give each
 * line once. A file that is compressed, not in UTF-8 or read with `keep_going` has all its lines in the range from 0.
 * `name` is for messages.
 */
bli_status bli_line_reader_new(const char *name,
                               size_t name_length,
                               uint64_t start,
                               uint64_t end,
                               const struct bli_file_options *options,
                               struct bli_line_reader **out,
                               struct bli_error **error);

/**
 * Gives the next lines, about a megabyte of them, as the side BLI_SOURCE. At the end there are none. One thread may call
 * it at a time.
 */
bli_status bli_line_reader_next(const struct bli_line_reader *reader,
                                bli_read read,
                                void *user_data,
                                struct bli_text **out,
                                struct bli_error **error);

void bli_line_reader_free(struct bli_line_reader *reader);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

/** bli_request: A job from files to files. Each is the command of that name. */

/** A lexicon from two monolingual files: source, target, score and count. Inputs: SOURCE TARGET. */
#define BLI_REQUEST_INDUCE 1
/** A lexicon from sentence pairs of raw text: source, target, score and count. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_LEXICON 2
/** One line of zero-based i-j word links per sentence pair, with words split at spaces. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_ALIGN 3
/**
 * The sentences of two files that translate each other, best first: score, source and target. Inputs: SOURCE TARGET.
 */
#define BLI_REQUEST_MINE 4
/** How well given pairs translate each other, in input order: score, source and target. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_SCORE 5
/** One unit-length f32 vector per line, as a NumPy .npy file. Inputs: TEXT. */
#define BLI_REQUEST_EMBED 6
/** One translation per line, by an mBART, NLLB or T5 model. Inputs: TEXT. */
#define BLI_REQUEST_TRANSLATE 7
/** fastText's skip-gram word vectors with subwords. Inputs: TEXT. */
#define BLI_REQUEST_VECTORS_TRAIN 8
/** Two languages' word vectors mapped into one space, by VecMap. Inputs: SOURCE TARGET. */
#define BLI_REQUEST_VECTORS_MAP 9
/** Both languages' word vectors trained in one space, on sentence pairs. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_VECTORS_JOINT 10
/** A lexicon from word vectors that share a space. Inputs: SOURCE TARGET. */
#define BLI_REQUEST_VECTORS_LEXICON 11
/**
 * A folder with a phrase table and a language model for each direction, from monolingual text. Inputs: SOURCE TARGET.
 */
#define BLI_REQUEST_SMT_TRAIN 12
/** One phrase-based translation per line, as tokens between spaces. Inputs: SYSTEM TEXT. */
#define BLI_REQUEST_SMT_TRANSLATE 13
/** Each line's log probability, to base 10, under an ARPA language model. Inputs: LANGUAGE_MODEL TEXT. */
#define BLI_REQUEST_SMT_SCORE 14
/**
 * Alignment error rate, precision and recall. In gold, i-j is a sure link and ipj a possible one. Inputs: GOLD FOUND.
 */
#define BLI_REQUEST_EVAL_ALIGN 15
/**
 * Precision, recall and F1 of pairs mined with line numbers. Gold has two tab-separated line numbers. Inputs: GOLD
 * FOUND.
 */
#define BLI_REQUEST_EVAL_MINE 16
/** P@1, P@5, P@10, F1 and coverage over every source word of the gold lexicon. Inputs: GOLD FOUND. */
#define BLI_REQUEST_EVAL_LEXICON 17
/** Accuracy and coverage of word vectors on lines of four words: a is to b as c is to d. Inputs: GOLD FOUND. */
#define BLI_REQUEST_EVAL_ANALOGY 18
/** Corpus BLEU of translations, on the tokens between spaces. Inputs: GOLD FOUND. */
#define BLI_REQUEST_EVAL_BLEU 19
/** A model in the cache, with every file checked. The output is the path of its folder. Inputs: [NAME]. */
#define BLI_REQUEST_MODEL_FETCH 20
/** A model as a small folder that needs no network. Inputs: [NAME]. */
#define BLI_REQUEST_MODEL_EXPORT 21
/**
 * A termbase from memories, bitexts or two monolingual files: best terms first, with their variants. Inputs: BITEXT.
 */
#define BLI_REQUEST_TERMS 22
/** Lexicons and termbases merged, or in another format. Inputs: LEXICON. */
#define BLI_REQUEST_CONVERT 23
/**
 * The segments whose translation lacks a glossary's term: line, term, translation, source and target. Inputs: BITEXT
 * [TARGET].
 */
#define BLI_REQUEST_CHECK 24
/** The sentence pairs of a document and its translation, in order: score, source and target. Inputs: SOURCE TARGET. */
#define BLI_REQUEST_ALIGN_SENTENCES 25
/** The good pairs of a corpus or memory, unchanged and in order. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_FILTER 26
/** From a tagged source and a plain target, the target with the source's tags, a line each. Inputs: BITEXT [TARGET]. */
#define BLI_REQUEST_PROJECT 27

/** bli_stage: A part of the work, and the unit in which its progress is counted. More may be added. */

/** Downloading a model: bytes of one file. */
#define BLI_STAGE_DOWNLOAD 1
/** Loading a model: layers. */
#define BLI_STAGE_LOAD 2
/** Embedding: sentences. */
#define BLI_STAGE_EMBED 3
/** The nearest-neighbour search: pairs compared. */
#define BLI_STAGE_SEARCH 4
/** Word alignment: sentence pairs. */
#define BLI_STAGE_ALIGN 5
/** Counting words and links: sentence pairs, each twice. */
#define BLI_STAGE_COUNT 6
/** Training an aligner, a filter or word vectors: steps. */
#define BLI_STAGE_TRAIN 7
/** Ranking translations: words embedded. */
#define BLI_STAGE_RANK 8
/** Translating: sentences. */
#define BLI_STAGE_TRANSLATE 9
/** Mapping word vectors: iterations. */
#define BLI_STAGE_MAP 10
/** Approximate search: vectors added to the index, or looked up in it. */
#define BLI_STAGE_INDEX 11
/** Reading input files: lines. */
#define BLI_STAGE_READ 12
/** Writing output files. It has no unit. */
#define BLI_STAGE_WRITE 13

/** bli_note_kind: What a note is about. More may be added. */

/** How the result came about, or how to get a better one. */
#define BLI_NOTE_KIND_ADVICE 0
/** Input that was left out. */
#define BLI_NOTE_KIND_SKIPPED 1
/** Text that was cut at a limit on its length. */
#define BLI_NOTE_KIND_CUT 2
/** Why the CPU was taken although there is a GPU. */
#define BLI_NOTE_KIND_DEVICE 3
/** A reason to doubt the result. */
#define BLI_NOTE_KIND_WARNING 4

/** bli_margin: How a pair's cosine is set against the mean cosine of both sentences' neighbours. */
typedef uint32_t bli_margin;

/** The cosine over the mean cosine of both sentences' neighbours. */
#define BLI_MARGIN_RATIO 0
/** The cosine minus that mean. */
#define BLI_MARGIN_DISTANCE 1
/** The cosine itself. */
#define BLI_MARGIN_ABSOLUTE 2

/** bli_retrieval: Which best matches become pairs. */
typedef uint32_t bli_retrieval;

/** The best pairs of both directions, each sentence used once. */
#define BLI_RETRIEVAL_MAX 0
/** Sentences that are each other's best. */
#define BLI_RETRIEVAL_INTERSECT 1
/** The best target of each source. */
#define BLI_RETRIEVAL_FORWARD 2
/** The best source of each target. */
#define BLI_RETRIEVAL_BACKWARD 3

/** bli_aligner: How words are linked. */
typedef uint32_t bli_aligner;

/** The default: context, or the method of a trained aligner. */
#define BLI_ALIGNER_DEFAULT 0
/** Words that are each other's best match (SimAlign). */
#define BLI_ALIGNER_ARGMAX 1
/** Argmax, then a second round for the words left over (SimAlign). */
#define BLI_ALIGNER_ITERMAX 2
/** Words whose row and column softmaxes both pass a threshold (awesome-align). */
#define BLI_ALIGNER_SOFTMAX 3
/** Softmaxes over three layers, with neighbouring links supporting each other. The most accurate. */
#define BLI_ALIGNER_CONTEXT 4
/** The one-to-one links of the greatest total similarity (SimAlign). */
#define BLI_ALIGNER_MATCH 5
/** Argmax, grown by a small network that is trained on the corpus. */
#define BLI_ALIGNER_MLP 6
/** A statistical model that is trained on the corpus and needs no encoder. */
#define BLI_ALIGNER_FAST_ALIGN 7

/** bli_level: What alignment compares. */
typedef uint32_t bli_level;

/** Subwords are linked, and two words are linked if any of their subwords are. */
#define BLI_LEVEL_SUBWORD 0
/** Each word's subword states are averaged first. */
#define BLI_LEVEL_WORD 1

/** bli_symmetrization: How fast_align combines its two directions, by the names of atools. */
typedef uint32_t bli_symmetrization;

/** grow-diag, then links of either direction whose words are both unlinked. */
#define BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND 0
/** grow-diag, then links of either direction with an unlinked word. */
#define BLI_SYMMETRIZE_GROW_DIAG_FINAL 1
/** The intersection, grown by links of either direction that touch it and have an unlinked word. */
#define BLI_SYMMETRIZE_GROW_DIAG 2
/** Links found in both directions. */
#define BLI_SYMMETRIZE_INTERSECT 3
/** Links found in either direction. */
#define BLI_SYMMETRIZE_UNION 4
/** At most one link for each target word. */
#define BLI_SYMMETRIZE_FORWARD 5
/** At most one link for each source word. */
#define BLI_SYMMETRIZE_REVERSE 6

/** bli_preset: A set of defaults for the other options. */
typedef uint32_t bli_preset;

/** Whatever measures best. Results may improve from release to release. */
#define BLI_PRESET_BEST 0
/** The recipe of Shi, Zettlemoyer and Wang 2021, or for word vectors that of Marie and Fujita 2019. */
#define BLI_PRESET_PAPER 1

/** bli_method: How two monolingual corpora become a lexicon. */
typedef uint32_t bli_method;

/** Find the sentences that translate each other. */
#define BLI_METHOD_MINE 0
/** Translate the sentences, for corpora that share no translations. */
#define BLI_METHOD_GENERATE 1
/** Do both. */
#define BLI_METHOD_BOTH 2
/** Train word vectors for each language and map them onto each other. It needs no model. */
#define BLI_METHOD_MAP 3
/** From those, learn to translate the corpora, and train joint vectors on the translations. */
#define BLI_METHOD_JOINT 4
/** The same as joint, with SENTID's vectors in place of BIVEC's. */
#define BLI_METHOD_JOINT_SENTID 5

/** bli_device: Where a model runs. */

/** The first GPU that can do the job. Otherwise the CPU, and a note says why. */
#define BLI_DEVICE_AUTO 0
#define BLI_DEVICE_CPU 1
/** An NVIDIA GPU. */
#define BLI_DEVICE_CUDA 2

/** bli_precision: A model's arithmetic. */
typedef uint32_t bli_precision;

/** f16 on a GPU; on the CPU, int8 for models known to keep their quality, otherwise f32. */
#define BLI_PRECISION_AUTO 0
/** The CPU's exact arithmetic. */
#define BLI_PRECISION_F32 1
/** The CPU's fast arithmetic. */
#define BLI_PRECISION_INT8 2
/** A GPU's usual arithmetic. */
#define BLI_PRECISION_F16 3
/** A Hopper GPU's fast arithmetic, for BERT and XLM-R encoders. */
#define BLI_PRECISION_FP8 4

/** bli_bitext_format: The format of a file of sentence pairs. */
typedef uint32_t bli_bitext_format;

/** The default: by its extension or first bytes. */
#define BLI_BITEXT_AUTO 0
/** `source ||| target`, or tab-separated columns. */
#define BLI_BITEXT_LINES 1
/** A spreadsheet's export, with commas, semicolons or tabs. */
#define BLI_BITEXT_CSV 2
/** gettext. */
#define BLI_BITEXT_PO 3
/** TMX, or XLIFF 1.2 or 2. */
#define BLI_BITEXT_XML 4

/** bli_words: What counts as a word. */

/**
 * The text is raw. Words are found by Unicode's rules, in Chinese, Japanese and Thai too, and each punctuation mark is
 * one.
 */
#define BLI_WORDS_RAW 0
/** The text is tokenised. Words are what lies between ASCII spaces, tabs and line breaks. */
#define BLI_WORDS_SPACES 1

/** bli_side: One of the two languages. */

#define BLI_SOURCE 0
#define BLI_TARGET 1

/** bli_lexicon_format: The format of a lexicon file. */
typedef uint32_t bli_lexicon_format;

/** The default: by the output's extension, or else tsv. */
#define BLI_LEXICON_FORMAT_AUTO 0
/** Source, target, score and count, between tabs. */
#define BLI_LEXICON_FORMAT_TSV 1
/** Source and target in lower case. */
#define BLI_LEXICON_FORMAT_MUSE 2
/** For spreadsheets. */
#define BLI_LEXICON_FORMAT_CSV 3
/** JSON Lines, with features and example sentences. */
#define BLI_LEXICON_FORMAT_JSONL 4
/** TBX-Basic, for terminology tools. */
#define BLI_LEXICON_FORMAT_TBX 5
/** A page on which to search, check and export the entries. */
#define BLI_LEXICON_FORMAT_HTML 6
/** A lexical table of p(target | source), which Marian takes as a shortlist. */
#define BLI_LEXICON_FORMAT_MARIAN 7
/** The same of p(source | target). */
#define BLI_LEXICON_FORMAT_MARIAN_REVERSE 8

/** bli_pair_format: The format of a file of scored sentence pairs. */
typedef uint32_t bli_pair_format;

/** The default: by the output's extension, or else tsv. */
#define BLI_PAIR_FORMAT_AUTO 0
/** Score, source and target, between tabs. */
#define BLI_PAIR_FORMAT_TSV 1
/** For spreadsheets. */
#define BLI_PAIR_FORMAT_CSV 2
/** A translation memory. */
#define BLI_PAIR_FORMAT_TMX 3

/** bli_joint_method: How two languages' word vectors are trained in one space. */
typedef uint32_t bli_joint_method;

/** A word predicts its own context and that of the word that it is linked to. */
#define BLI_JOINT_METHOD_BIVEC 0
/** A word predicts which sentence pairs it occurs in. */
#define BLI_JOINT_METHOD_SENTID 1

/** bli_vector_retrieval: How a word's translations are ranked by word vectors. */
typedef uint32_t bli_vector_retrieval;

/** The cosine, less what makes either word near to many. */
#define BLI_VECTOR_RETRIEVAL_CSLS 0
/**
 * CSLS, less a cost for a translation that is much rarer than its source, as misspellings are, and plus a gain for one
 * that is spelled like it.
 */
#define BLI_VECTOR_RETRIEVAL_FREQUENCY 1
/** The cosine. */
#define BLI_VECTOR_RETRIEVAL_NEAREST 2

/** bli_pooling: How token states become a sentence's vector. */
typedef uint32_t bli_pooling;

/** The mean of the last layer. */
#define BLI_POOLING_MEAN 0
/** The first token's state, which MEXMA wants. */
#define BLI_POOLING_CLS 1
/** Each dimension's greatest value. */
#define BLI_POOLING_MAX 2
/** The last token's state. */
#define BLI_POOLING_LAST 3

/**
 * The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files refuses
 * any that it would ignore. Texts and paths are UTF-8, and end in NUL. A switch is on if it is not 0.
 */
struct bli_options {
  size_t struct_size;
  /** Nearest neighbours of each sentence. From 1 to 64. Default: 4. */
  uint32_t neighbours;
  /** How a pair's cosine is set against its neighbours'. */
  bli_margin margin;
  /** Which best matches become pairs. */
  bli_retrieval retrieval;
  /** Nonzero to use `threshold`. */
  uint32_t has_threshold;
  /** Keep the mined pairs that score over this. Default: where the scores rise above chance. */
  float threshold;
  /** Keep only this share, the best, of all mined pairs or of those over `threshold`. From 0 to 1. */
  float keep_share;
  /** How words are linked. Default: context, or the method of a trained aligner. */
  bli_aligner aligner;
  /** What alignment compares. */
  bli_level level;
  /**
   * The encoder layer that alignment compares, or the first of several that it averages. Layer 0 is the embeddings.
   * Default: the model's best.
   */
  uint32_t first_layer;
  /** The number of layers from `first_layer` on. */
  uint32_t layer_count;
  /** How much argmax, itermax and match prefer words at similar positions. From 0 to 1. Default: 0. */
  float distortion;
  /**
   * The score that a link of the context or softmax aligner must exceed. From 0 to 1. Default: what suits the model.
   */
  float link_threshold;
  /** How fast-align combines its two directions. */
  bli_symmetrization symmetrization;
  /** Keep each pair's similarity matrix, with the context, argmax, itermax or match aligner. */
  uint32_t keep_similarities;
  /** Keep at most this many translations of a word. Default: all that score enough; from files of word vectors, 1. */
  uint32_t top;
  /** Leave out entries with fewer links. 1 keeps only words that were linked in sentence pairs. */
  uint32_t min_count;
  /** Nonzero to use `min_score`. */
  uint32_t has_min_score;
  /**
   * Leave out entries that score below this. From 0 to 1. Default: 0.2 for a word's best translation, 0.3 for its
   * others; none in a termbase.
   */
  float min_score;
  /** The defaults of the other options. */
  bli_preset preset;
  /** The CPU threads of a model that is opened, or of work without one. Default: one for each core. */
  uint32_t threads;
  /** The random seed of training and sampling. Training word vectors repeats exactly only on one thread. Default: 0. */
  uint64_t random_seed;
  /** Align with this trained aligner, and train none. */
  const struct bli_trained_aligner *trained_aligner;
  /** Known translations, to train a filter on or to map word vectors by. */
  const struct bli_lexicon *seed_lexicon;
  /** A filter that was trained earlier, in place of a seed lexicon. */
  const struct bli_filter *filter;
  /** Add terms of up to this many words on a side. From 1 to 8. Default: 1; in a termbase, 4 in the source. */
  uint32_t max_words;
  /**
   * The example sentences to keep for each entry. Default: 3 for JSON Lines, TBX, HTML and a lexicon that a request on
   * files returns; otherwise none.
   */
  uint32_t examples;
  /** Keep what the lexical tables of Moses and Marian are saved from. */
  uint32_t keep_tables;
  /** How two monolingual corpora become a lexicon. */
  bli_method method;
  /** An open translation model. */
  const struct bli_translator *translator;
  /** The source language, such as de, for files and models that have several, and for the files that are written. */
  const char *source_language;
  /** The target language. */
  const char *target_language;
  /** The beam width of translation. 1 is greedy search. From 1 to 32. Default: the model's. */
  uint32_t beam;
  /** Sample each token from the likeliest that hold this share of the probability. From 0 to 1. */
  float top_p;
  /** The most tokens in a translation. Default: the model's, or else 16 more than three times the source's. */
  uint64_t max_length;
  /**
   * Search approximately, in the index of a FAISS factory string such as PCA128,IVF4096,PQ64x4fs. It needs a build with
   * FAISS.
   */
  const char *index;
  /** The index's search parameters. Default: nprobe=16,efSearch=64. */
  const char *index_parameters;
  /**
   * Use only so many of each language's commonest words, in word retrieval or from files of word vectors. Default:
   * 100000 in retrieval; all in a file.
   */
  uint64_t max_vocabulary;
  /**
   * The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a folder. Default:
   * sentence-transformers/LaBSE.
   */
  const char *model;
  /** Where a model or a search runs. */
  bli_device device;
  /** Which GPU, counted from 0, if `device` is cuda. */
  uint32_t device_index;
  /** The model's arithmetic. */
  bli_precision precision;
  uint32_t reserved_41;
  /** The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252. */
  const char *encoding;
  /** Read a malformed line as blank, and count it. */
  uint32_t keep_going;
  /** The format of a file of sentence pairs. Default: by its extension or first bytes. */
  bli_bitext_format bitext_format;
  /** The source's and the target's column in a file that has more, by number or name, such as 3,4. */
  const char *columns;
  /** Whether the text is tokenised, so that words are what lies between spaces. Lexical tables always take it so. */
  bli_words words;
  /**
   * The language to embed the text as, which matters to the encoders of mBART and NLLB. Default: the source, unless
   * only `target_language` is given.
   */
  bli_side side;
  /** The format of the lexicon. Default: by the output's extension, or else tsv. */
  bli_lexicon_format lexicon_format;
  uint32_t reserved_49;
  /** Also write a page on which to search, check and export the entries. */
  const char *report_page;
  /** Also write the lexical table of p(source | target). */
  const char *reverse_table;
  /** A file of known translations, to train a filter on or to map word vectors by. */
  const char *seed_lexicon_file;
  /** Save the filter that is trained on a seed lexicon. */
  const char *save_filter;
  /** Use a saved filter in place of a seed lexicon. */
  const char *load_filter;
  /** Save what mlp or fast-align learns. */
  const char *save_aligner;
  /** Align with a saved aligner, and train none. */
  const char *load_aligner;
  /** Take the links from this file, which indexes words split at spaces, and open no model. */
  const char *links;
  /** Write each link as i-j-score. */
  uint32_t link_scores;
  /** Draw each pair's links as a grid of its words, under its line. */
  uint32_t draw_links;
  /** The format of the scored pairs. Default: by the output's extension, or else tsv. */
  bli_pair_format pair_format;
  uint32_t reserved_61;
  /** A file for the source side alone: its sentences, line for line with the target's, or its word vectors. */
  const char *source_output;
  /** The same for the target side. */
  const char *target_output;
  /** Append the two one-based line numbers to each pair. Those of a group of sentences are joined by commas. */
  uint32_t line_numbers;
  /** Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do. */
  uint32_t ids;
  /**
   * Ready-made vectors of the source: for mining one for each line, as .npy or raw floats; for phrase-based translation
   * mapped word vectors.
   */
  const char *source_vectors;
  /** The same for the target. */
  const char *target_vectors;
  /** The values in a vector, which raw floats need. LASER's have 1024. */
  uint32_t vector_width;
  /** Raw floats have 16 bits, not 32. */
  uint32_t fp16;
  /** The mBART, NLLB or T5 model to open: a name on the Hugging Face hub, or a folder. */
  const char *translator_model;
  /** Save the generated sentence pairs, as two tab-separated columns. */
  const char *save_bitext;
  /** The values in a word vector. From 1 to 4096. Default: 100, or 300 from 30 million words on. */
  uint32_t dimension;
  /** Passes over the text. From 1 to 100000. Default: 5 to 50, more for less text; bivec 5, sentid 100. */
  uint32_t epochs;
  /** The farthest word of a context. From 1 to 100. Default: 5. */
  uint32_t window;
  /** Negative samples for each true word. From 1 to 100. Default: 5; sentid 1. */
  uint32_t negatives;
  /** Rarer words get no vector. Default: 5. */
  uint64_t min_word_count;
  /**
   * The commonest words, from which self-learning finds the mapping. Default: 20000; from text, only those that occur
   * 20 times.
   */
  uint32_t map_vocabulary;
  /** Only start from the seed lexicon, and go on by self-learning. */
  uint32_t self_learning;
  /** Start from the words that are spelled the same. */
  uint32_t identical;
  /** How the joint word vectors are trained. */
  bli_joint_method joint_method;
  /** How translations are ranked by word vectors. */
  bli_vector_retrieval vector_retrieval;
  /** Nonzero to use `refinements`. */
  uint32_t has_refinements;
  /** Rounds of back-translation. Default: 4. */
  uint32_t refinements;
  /** The most sentences that a round translates in each direction. Default: a third, from 50000 to 2000000. */
  uint32_t sample;
  /** Also write step-N.tsv after each round, with each source word's likeliest one-word translation. */
  uint32_t save_steps;
  /** Translate from the target language. */
  uint32_t reverse;
  /** A Moses phrase table in place of the system's. */
  const char *phrase_table;
  /** An ARPA language model in place of the system's. */
  const char *language_model;
  /** The hypotheses that the phrase-based decoder scores for each number of covered words. Default: 100. */
  uint32_t decoder_beam;
  /** Nonzero to use `distortion_limit`. */
  uint32_t has_distortion_limit;
  /** The farthest jump between phrases. From 0 to 30. Default: 6. */
  uint32_t distortion_limit;
  /** The gold links count words from one. */
  uint32_t one_based;
  /** The links to score count words from one. */
  uint32_t one_based_found;
  /** The gold links have the target word first. */
  uint32_t reverse_gold;
  /** Count possible links as sure. */
  uint32_t all_sure;
  /** Leave possible links out. */
  uint32_t ignore_possible;
  /** A number for the shard that is aligned as a part. It is needed only where two shards have the same pairs. */
  uint64_t shard;
  /** Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses. */
  const char *cache_dir;
  /** The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else. */
  const char *adapter;
  /** How a sentence's vector is made, for an encoder without modules.json. */
  bli_pooling pooling;
  uint32_t reserved_101;
  /**
   * What a T5 model reads before each sentence. {source} and {target} stand for the languages, as in <2{target}>.
   * Default: what the model lists for the two languages.
   */
  const char *prefix;
  /** Leave out the source terms of this lexicon, termbase or list, in any of their forms. */
  const char *exclude;
  /** A list of further function words, of either language. No term starts or ends with one. */
  const char *stop_words;
  /** Two files of text translate each other line by line, and need no mining. */
  uint32_t line_by_line;
  uint32_t reserved_106;
  /** The lexicon or termbase whose translations must be used. */
  const char *glossary;
  /** Take each line of the documents as a sentence. */
  uint32_t presplit;
  /** Nonzero to use `strictness`. */
  uint32_t has_strictness;
  /** How readily a pair is rejected. From 0 to 1. Default: 0.5. */
  float strictness;
  uint32_t reserved_111;
  /** Write what is left out to this file: line, reason, source and target. */
  const char *rejected;
};

/**
 * Where and how a model runs. The encoders of mBART and NLLB must be told both languages. Texts and paths are UTF-8,
 * and end in NUL. A switch is on if it is not 0.
 */
struct bli_model_options {
  size_t struct_size;
  /** Where a model or a search runs. */
  bli_device device;
  /** Which GPU, counted from 0, if `device` is cuda. */
  uint32_t device_index;
  /** The model's arithmetic. */
  bli_precision precision;
  /** The CPU threads of a model that is opened, or of work without one. Default: one for each core. */
  uint32_t threads;
  /** The source language, such as de, for files and models that have several, and for the files that are written. */
  const char *source_language;
  /** The target language. */
  const char *target_language;
  /** Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses. */
  const char *cache_dir;
  /** The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else. */
  const char *adapter;
  /** How a sentence's vector is made, for an encoder without modules.json. */
  bli_pooling pooling;
  uint32_t reserved_9;
};

/** How one file is read or written. Texts and paths are UTF-8, and end in NUL. A switch is on if it is not 0. */
struct bli_file_options {
  size_t struct_size;
  /** The format of a file of sentence pairs. Default: by its extension or first bytes. */
  bli_bitext_format bitext_format;
  /** Read a malformed line as blank, and count it. */
  uint32_t keep_going;
  /** The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252. */
  const char *encoding;
  /** The source language, such as de, for files and models that have several, and for the files that are written. */
  const char *source_language;
  /** The target language. */
  const char *target_language;
  /** The source's and the target's column in a file that has more, by number or name, such as 3,4. */
  const char *columns;
};

#endif  /* BLI_H */
