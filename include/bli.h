/*
 * libbli: sentence embedding, bitext mining, word alignment and bilingual lexicons.
 * Licensed under MIT or Apache-2.0, at your option.
 *
 * These rules hold for every function.
 *
 * Errors    A call returns BLI_OK or another status. If `error` is not NULL, *error becomes NULL on success, and on
 *           failure an object to release with bli_error_free. The library never prints, exits or lets a panic out.
 * Handles   A function with `out` creates a handle there, or NULL on failure. Each has a _free that accepts NULL, and
 *           they may be freed in any order. Any number of threads may use a handle at once, but none while it is
 *           being freed. Handles do not survive fork.
 * Inputs    They are borrowed for the call only. A pointer may be NULL where its length or count is 0.
 * Batches   A batch of text is one buffer of UTF-8 and count + 1 offsets that never decrease: item i is the bytes from
 *           offsets[i] to offsets[i + 1]. NUL is text like any other. A batch of lists is the same with structs for
 *           bytes. Indices start at 0.
 * Items     Where a function takes `statuses`, an array of `count`, a bad item gets its status there and leaves the
 *           others alone. If it is NULL, or there is none, a bad item fails the call.
 * Results   Functions that give a handle's contents write to each pointer that is not NULL. The arrays belong to the
 *           handle and live as long as it does.
 * Options   Zero the struct, set struct_size to its sizeof, then set what you need. Zero means the default, and NULL
 *           means all defaults. Fields are only ever appended, so a program built with an older header keeps working.
 */

#ifndef BLI_H
#define BLI_H

/* Written by cbindgen from src/ffi. To update it: BLI_WRITE_HEADER=1 cargo test header */

#include <stddef.h>
#include <stdint.h>

/**
 * The words and links of a batch of sentence pairs.
 */
typedef struct bli_alignments bli_alignments;

/**
 * A flag that cancels the calls that were given it. Any thread may set it, and it stays set.
 */
typedef struct bli_cancel bli_cancel;

/**
 * Why a call failed.
 */
typedef struct bli_error bli_error;

/**
 * What a seed lexicon taught about which entries are right. Set it in the options in place of a seed.
 */
typedef struct bli_filter bli_filter;

/**
 * Word translations. An induced one has frequent sources first, and each source's best target first.
 */
typedef struct bli_lexicon bli_lexicon;

/**
 * A multilingual encoder on a device, with its threads. Any number of threads may call it at once.
 */
typedef struct bli_model bli_model;

/**
 * Mined sentence pairs.
 */
typedef struct bli_pairs bli_pairs;

/**
 * One share of a stage's result: a block's words, states, vectors or neighbours, a shard's links, or counts. Its bytes
 * carry a format version and a checksum, and can go to another machine. With the same model, options and kind of device
 * throughout, any division into blocks and shards gives the lexicon of bli_model_induce.
 */
typedef struct bli_part bli_part;

/**
 * Sentences: one side, or two.
 */
typedef struct bli_text bli_text;

/**
 * What BLI_ALIGNER_MLP or BLI_ALIGNER_FAST_ALIGN learned from a batch. Set it in the options to align new text.
 */
typedef struct bli_trained_aligner bli_trained_aligner;

/**
 * An mBART, NLLB or T5 model on a device, with its threads. Any number of threads may call it at once.
 */
typedef struct bli_translator bli_translator;

/**
 * The outcome of a call. A number is never reused; treat an unknown one as a failure.
 */
typedef int32_t bli_status;

/**
 * What a word is.
 */
typedef uint32_t bli_words;

/**
 * How a pair's cosine is set against the mean cosine of both sentences' neighbours.
 */
typedef uint32_t bli_margin;

/**
 * Which best matches become pairs.
 */
typedef uint32_t bli_retrieval;

/**
 * How words are linked.
 */
typedef uint32_t bli_aligner;

/**
 * What alignment compares.
 */
typedef uint32_t bli_level;

/**
 * How fast_align combines its two directions, by the names of atools.
 */
typedef uint32_t bli_symmetrization;

/**
 * The defaults of the other options.
 */
typedef uint32_t bli_preset;

/**
 * How two monolingual corpora become a lexicon.
 */
typedef uint32_t bli_method;

/**
 * The options of all stages. A function uses those of the stages that it runs, and checks them all.
 */
typedef struct bli_options {
  size_t struct_size;
  /**
   * Mining: nearest neighbours per sentence, at most 64. The default is 4.
   */
  uint32_t neighbours;
  bli_margin margin;
  bli_retrieval retrieval;
  /**
   * Nonzero to use `threshold`.
   */
  uint32_t has_threshold;
  /**
   * What a mined pair's score must exceed. Without this and `keep_share`, the cut is where scores rise above chance.
   */
  float threshold;
  /**
   * Up to 1: keep only this share, the best, of all pairs or of those over the threshold.
   */
  float keep_share;
  /**
   * Alignment: the method.
   */
  bli_aligner aligner;
  bli_level level;
  /**
   * Similarities are averaged over `layer_count` layers from this one on. Layer 0 is the embedding layer.
   */
  uint32_t first_layer;
  /**
   * The default, 0, takes the model's best layers.
   */
  uint32_t layer_count;
  /**
   * Up to 1: how much argmax, itermax and match prefer words at similar positions.
   */
  float distortion;
  /**
   * Up to 1: what a context or softmax link must exceed. The default suits the model.
   */
  float link_threshold;
  bli_symmetrization symmetrization;
  /**
   * Nonzero to keep each pair's similarity matrix, with the context, argmax, itermax or match method.
   */
  uint32_t keep_similarities;
  /**
   * Lexicons: the most translations of a word.
   */
  uint32_t top;
  /**
   * The fewest links of an entry. 1 leaves out what only word retrieval found.
   */
  uint32_t min_count;
  /**
   * Nonzero to use `min_score`.
   */
  uint32_t has_min_score;
  /**
   * From 0 to 1: the least score of an entry. The default is 0.2 for a word's best and 0.3 for its others.
   */
  float min_score;
  bli_preset preset;
  /**
   * The threads of a call without a model. The default is one for each core.
   */
  uint32_t threads;
  /**
   * Makes training repeat, or differ.
   */
  uint64_t random_seed;
  /**
   * Align with this, and train nothing.
   */
  const struct bli_trained_aligner *trained_aligner;
  /**
   * Known translations on which to train a filter for the lexicon.
   */
  const struct bli_lexicon *seed_lexicon;
  /**
   * A filter trained earlier, in place of a seed lexicon.
   */
  const struct bli_filter *filter;
  /**
   * Lexicons: the most words on a side of an entry, up to 8. The default is 1.
   */
  uint32_t max_words;
  /**
   * The example sentences to keep for each entry, which JSON Lines, TBX and HTML files show.
   */
  uint32_t examples;
  /**
   * Nonzero to keep what the lexical tables of Moses and Marian are written from.
   */
  uint32_t keep_tables;
  /**
   * How bli_model_induce goes about it.
   */
  bli_method method;
  /**
   * Translation: the translator of the methods that generate.
   */
  const struct bli_translator *translator;
  /**
   * Such as "de", ending in NUL.
   */
  const char *source_language;
  const char *target_language;
  /**
   * The width of the beam, up to 32; 1 is greedy search. The default is the translator's.
   */
  uint32_t beam;
  /**
   * Up to 1: draw each token from the likeliest that hold this share of the probability.
   */
  float top_p;
  /**
   * The most tokens of a translation. The default is the translator's, or else 16 more than thrice the source's.
   */
  uint64_t max_length;
  /**
   * Mining: search approximately, in the index of this FAISS factory string, which ends in NUL. It needs a libbli
   * that was built with FAISS.
   */
  const char *index;
  /**
   * Such as "nprobe=16".
   */
  const char *index_parameters;
  /**
   * Word retrieval in bli_model_induce: the commonest words of each corpus that take part. The default is 100,000.
   */
  uint64_t max_vocabulary;
} bli_options;

/**
 * The part of the work that a progress report counts. More may be added.
 */
typedef uint32_t bli_stage;

/**
 * Called on the calling thread, with no lock held, as work advances and about ten times a second in between. `total`
 * is 0 where it is not known. Return nonzero to cancel. It must not throw or `longjmp`.
 */
typedef int32_t (*bli_progress)(void *user_data, bli_stage stage, uint64_t done, uint64_t total);

/**
 * How one call reports and stops, and the room that it has.
 */
typedef struct bli_call_options {
  size_t struct_size;
  bli_progress progress;
  void *user_data;
  /**
   * Must outlive the call.
   */
  const struct bli_cancel *cancel;
  /**
   * Bytes that the call and its model may hold, beside the caller's arrays and the copy of the result. More goes to
   * scratch files, and what cannot is refused. The default aims at three quarters of the machine's or cgroup's memory.
   */
  uint64_t memory_limit;
  /**
   * A folder, ending in NUL, that keeps finished work so that a repeated call resumes. One call uses it at a time.
   */
  const char *work_dir;
} bli_call_options;

/**
 * The outcome for one item of a batch.
 */
typedef uint8_t bli_item_status;

/**
 * Bytes `start` to `end`, exclusive, counted from the start of one sentence. This struct will not grow.
 */
typedef struct bli_span {
  uint32_t start;
  uint32_t end;
} bli_span;

/**
 * Says that a source word translates a target word. This struct will not grow.
 */
typedef struct bli_link {
  uint32_t source;
  uint32_t target;
  /**
   * From 0 to 1.
   */
  float score;
} bli_link;

typedef uint32_t bli_side;

/**
 * The format of a file of sentence pairs.
 */
typedef uint32_t bli_bitext_format;

/**
 * How a file is read or written. Compression is found by itself. The texts end in NUL.
 */
typedef struct bli_file_options {
  size_t struct_size;
  bli_bitext_format bitext_format;
  /**
   * Nonzero to read a malformed line as blank, and count it.
   */
  uint32_t keep_going;
  /**
   * Such as "windows-1252", for a file that is neither UTF-8 nor marked as UTF-16.
   */
  const char *encoding;
  /**
   * Such as "de": the languages to take from a file that has several, or to name in one that is written.
   */
  const char *source_language;
  const char *target_language;
  /**
   * Such as "3,4" or "en,de": the source's and the target's column of a file of pairs that has more than two.
   */
  const char *columns;
} bli_file_options;

typedef uint32_t bli_device;

typedef uint32_t bli_precision;

typedef struct bli_model_options {
  size_t struct_size;
  bli_device device;
  /**
   * Which GPU, with BLI_DEVICE_CUDA.
   */
  uint32_t device_index;
  bli_precision precision;
  /**
   * The size of the model's own thread pool. The default is one thread for each core.
   */
  uint32_t threads;
  /**
   * Such as "de", ending in NUL. The encoders of mBART and NLLB must be told the languages of the two sides.
   */
  const char *source_language;
  const char *target_language;
} bli_model_options;

#define BLI_SOURCE 0

#define BLI_TARGET 1

/**
 * The text is raw: words are found by Unicode's rules, Chinese, Japanese and Thai included, and each punctuation mark
 * is a word of its own.
 */
#define BLI_WORDS_RAW 0

/**
 * The text is tokenised: words are what lies between ASCII spaces, tabs and line breaks.
 */
#define BLI_WORDS_SPACES 1

/**
 * Bytes of one file of a model.
 */
#define BLI_STAGE_DOWNLOAD 1

/**
 * Parts of a model.
 */
#define BLI_STAGE_LOAD 2

/**
 * Sentences.
 */
#define BLI_STAGE_EMBED 3

/**
 * Sentence pairs compared.
 */
#define BLI_STAGE_SEARCH 4

/**
 * Sentence pairs.
 */
#define BLI_STAGE_ALIGN 5

/**
 * Sentence pairs, each twice.
 */
#define BLI_STAGE_COUNT 6

/**
 * Steps of training an aligner, a filter or word vectors.
 */
#define BLI_STAGE_TRAIN 7

/**
 * Words encoded for a lexicon.
 */
#define BLI_STAGE_RANK 8

/**
 * Sentences.
 */
#define BLI_STAGE_TRANSLATE 9

/**
 * Iterations of mapping word vectors.
 */
#define BLI_STAGE_MAP 10

/**
 * Vectors added to an approximate index, or looked up in it.
 */
#define BLI_STAGE_INDEX 11

/**
 * By the file's extension or first bytes.
 */
#define BLI_BITEXT_AUTO 0

/**
 * `source ||| target`, or tab-separated columns.
 */
#define BLI_BITEXT_LINES 1

#define BLI_BITEXT_CSV 2

#define BLI_BITEXT_PO 3

/**
 * TMX or XLIFF.
 */
#define BLI_BITEXT_XML 4

/**
 * The first GPU that can do the job, otherwise the CPU. The name that bli_model_describe gives then says why.
 */
#define BLI_DEVICE_AUTO 0

#define BLI_DEVICE_CPU 1

#define BLI_DEVICE_CUDA 2

/**
 * f16 on a GPU; on the CPU, 8 bits for models known to keep their quality, otherwise f32.
 */
#define BLI_PRECISION_AUTO 0

/**
 * CPU only.
 */
#define BLI_PRECISION_F32 1

/**
 * CPU only.
 */
#define BLI_PRECISION_INT8 2

/**
 * GPU only.
 */
#define BLI_PRECISION_F16 3

/**
 * Hopper GPUs only, and BERT and XLM-R encoders only.
 */
#define BLI_PRECISION_FP8 4

/**
 * Whatever measures best. Results may improve from release to release.
 */
#define BLI_PRESET_BEST 0

/**
 * The recipe of Shi, Zettlemoyer and Wang 2021.
 */
#define BLI_PRESET_PAPER 1

/**
 * Find the sentences that translate each other.
 */
#define BLI_METHOD_MINE 0

/**
 * Translate the sentences, in both directions if the translator can.
 */
#define BLI_METHOD_GENERATE 1

#define BLI_METHOD_BOTH 2

/**
 * Train word vectors for each language and map them onto each other. With this and the next two, the model may be NULL;
 * one that is given only lends its device. A mapping that fails is BLI_ERROR_INPUT.
 */
#define BLI_METHOD_MAP 3

/**
 * From those, learn to translate the corpora, and train BIVEC's joint vectors on the translations.
 */
#define BLI_METHOD_JOINT 4

/**
 * The same with SENTID's.
 */
#define BLI_METHOD_JOINT_SENTID 5

#define BLI_MARGIN_RATIO 0

#define BLI_MARGIN_DISTANCE 1

/**
 * The cosine itself.
 */
#define BLI_MARGIN_ABSOLUTE 2

/**
 * The best pairs of both directions, each sentence used once.
 */
#define BLI_RETRIEVAL_MAX 0

/**
 * Sentences that are each other's best.
 */
#define BLI_RETRIEVAL_INTERSECT 1

/**
 * The best target of each source.
 */
#define BLI_RETRIEVAL_FORWARD 2

/**
 * The best source of each target.
 */
#define BLI_RETRIEVAL_BACKWARD 3

/**
 * The trained aligner's method if there is one, or else the preset's.
 */
#define BLI_ALIGNER_DEFAULT 0

/**
 * Words that are each other's best match (SimAlign).
 */
#define BLI_ALIGNER_ARGMAX 1

/**
 * Argmax, then a second round for the words left over (SimAlign).
 */
#define BLI_ALIGNER_ITERMAX 2

/**
 * Words whose row and column softmaxes both pass a threshold (awesome-align).
 */
#define BLI_ALIGNER_SOFTMAX 3

/**
 * Softmaxes over three layers, with neighbouring links supporting each other. The most accurate.
 */
#define BLI_ALIGNER_CONTEXT 4

/**
 * The one-to-one links of the greatest total similarity (SimAlign).
 */
#define BLI_ALIGNER_MATCH 5

/**
 * Argmax, grown by a small network that is trained on the batch.
 */
#define BLI_ALIGNER_MLP 6

/**
 * A statistical model that is trained on the batch. With it, a function's model may be NULL.
 */
#define BLI_ALIGNER_FAST_ALIGN 7

#define BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND 0

#define BLI_SYMMETRIZE_GROW_DIAG_FINAL 1

#define BLI_SYMMETRIZE_GROW_DIAG 2

#define BLI_SYMMETRIZE_INTERSECT 3

#define BLI_SYMMETRIZE_UNION 4

/**
 * At most one link for each target word.
 */
#define BLI_SYMMETRIZE_FORWARD 5

/**
 * At most one link for each source word.
 */
#define BLI_SYMMETRIZE_REVERSE 6

/**
 * Two words are linked if any of their subwords are.
 */
#define BLI_LEVEL_SUBWORD 0

/**
 * Each word's subword states are averaged first.
 */
#define BLI_LEVEL_WORD 1

#define BLI_OK 0

/**
 * A NULL pointer, offsets out of order, or an option that cannot be honoured.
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
 * A checkpoint that is missing, damaged or unsupported.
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
 * Done, but the text (or a side of the pair) is blank.
 */
#define BLI_ITEM_EMPTY 1

/**
 * Done, but only the start of the text was used: it is longer than the model's limit.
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
 * Finds and links the words of `count` sentence pairs. A pair that is not done has no links.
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
 * The same with the caller's own words, which are in order and do not overlap. Text between them is ignored.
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
 * Carries spans of each source, such as the text inside inline tags, placeholders or names, over to its target.
 * `spans` is a batch of lists with one list per pair, of at most 4,096. `out` is a separate array as long as `spans`, and
 * takes each span's place in the target at the same index.
 *
 * No span is lost: one that finds no words of its own becomes an empty span near where it belongs, and an empty span
 * stays empty. Places start and end on word borders. Spans that nested still nest, those that were apart stay apart,
 * and no two places cross. The places of a pair that is not done are all zero.
 */
bli_status bli_alignments_project(const struct bli_alignments *alignments,
                                  const struct bli_span *spans,
                                  const size_t *span_offsets,
                                  struct bli_span *out,
                                  bli_item_status *statuses,
                                  struct bli_error **error);

void bli_alignments_free(struct bli_alignments *alignments);

bli_status bli_cancel_new(struct bli_cancel **out);

/**
 * The calls return BLI_ERROR_CANCELLED, and their handles stay usable.
 */
bli_status bli_cancel_set(const struct bli_cancel *cancel);

void bli_cancel_free(struct bli_cancel *cancel);

/**
 * Reads monolingual text, with a sentence or paragraph on each line. It is the side BLI_SOURCE.
 */
bli_status bli_text_load(const char *path,
                         size_t path_length,
                         const struct bli_file_options *options,
                         struct bli_text **out,
                         struct bli_error **error);

/**
 * Reads sentence pairs: lines, CSV, gettext PO, TMX or XLIFF.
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
 * Gives what was left out of the file, as a batch of `count` lines of text: each reason, its number and the first place.
 */
bli_status bli_text_notes(const struct bli_text *text,
                          size_t *count,
                          const char **utf8,
                          const size_t **offsets);

void bli_text_free(struct bli_text *text);

/**
 * Reads a TSV, CSV or JSON Lines file that libbli wrote, one of MUSE's, or a spreadsheet's export.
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
 * Writes the file that `bli induce -o` would, in the format of its extension: .muse, .csv, .jsonl, .tbx, .html, the
 * tables .s2t and .t2s, and otherwise TSV. The extension of another known format is refused. An existing file is
 * replaced only by a finished one.
 */
bli_status bli_lexicon_save(const struct bli_lexicon *lexicon,
                            const char *path,
                            size_t path_length,
                            struct bli_error **error);

/**
 * The same with options, which name the languages.
 */
bli_status bli_lexicon_save_with(const struct bli_lexicon *lexicon,
                                 const char *path,
                                 size_t path_length,
                                 const struct bli_file_options *options,
                                 struct bli_error **error);

/**
 * The main job: a lexicon from two monolingual corpora of raw sentences or paragraphs, by the options' `method`.
 * Words that no sentence pair links are translated by the model's word vectors; bli_lexicon_notes says if they are not.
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
 * A lexicon from `count` sentence pairs. Pairs too long to align are left out.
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
 * A lexicon from `count` sentence pairs and any aligner's links, a batch of lists, in which a score of 0 counts as
 * 1. The model may be NULL; with one, the words' vectors improve the ranking.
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
 * A lexicon of `count` given entries, such as a seed. Their scores are 1 and their counts 0.
 */
bli_status bli_lexicon_new(const char *source_utf8,
                           const size_t *source_offsets,
                           const char *target_utf8,
                           const size_t *target_offsets,
                           size_t count,
                           struct bli_lexicon **out,
                           struct bli_error **error);

/**
 * Gives the indices of a source word's entries, in the lexicon's order, ignoring case and variants of spelling. An
 * unknown word has none.
 */
bli_status bli_lexicon_lookup(const struct bli_lexicon *lexicon,
                              const char *word,
                              size_t word_length,
                              size_t *count,
                              const size_t **entries);

/**
 * Gives the number of entries, their scores, how often each was linked, and the number of sentence pairs behind them.
 */
bli_status bli_lexicon_entries(const struct bli_lexicon *lexicon,
                               size_t *count,
                               const float **scores,
                               const uint64_t **link_counts,
                               size_t *sentence_pairs);

/**
 * Gives what a user should know of how the lexicon was made, as a batch of `count` lines of text: the lines, pairs,
 * translations or rows that were left out or cut, and why it has only linked words.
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

void bli_lexicon_free(struct bli_lexicon *lexicon);

/**
 * Finds the sentences of two corpora that translate each other. Of repeated ones a pair names the first. Left out are
 * blank sentences, those that stand in both corpora, and those in the other corpus's language.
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
 * The same from row-major sentence vectors of any origin, on the model's device. Rows are scaled to unit length.
 * Remove repeated sentences first: their copies would depress each other's scores.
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
 * Gives the numbers of sentences that were left out or cut, and why, as a batch of `count` lines of text.
 */
bli_status bli_pairs_notes(const struct bli_pairs *pairs, size_t *count, const char **utf8, const size_t **offsets);

void bli_pairs_free(struct bli_pairs *pairs);

/**
 * Writes the margin of each of `count` given pairs, against all sentences of the other side, to `scores`. A pair that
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
 * Opens a folder, or a model by its name on the Hugging Face hub. A name of length 0 is sentence-transformers/LaBSE.
 * Only this and bli_translator_open may use the network, and only for a name that is not wholly in the hub's cache.
 * The model's files must stay unchanged while it is open.
 */
bli_status bli_model_open(const char *name,
                          size_t name_length,
                          const struct bli_model_options *options,
                          const struct bli_call_options *call,
                          struct bli_model **out,
                          struct bli_error **error);

/**
 * Gives the length of a sentence's vector, the number of layers, and the device in words, ending in NUL.
 */
bli_status bli_model_describe(const struct bli_model *model,
                              size_t *dimension,
                              size_t *layers,
                              const char **device_name);

/**
 * Writes one unit-length vector per sentence to `out`, which has room for `out_length` values: at least `count` times
 * the model's dimension. The vector of an item that is not done is zero.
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
 * Joins the model's threads. No call on it may be running.
 */
void bli_model_free(struct bli_model *model);

/**
 * A part from what bli_part_bytes gave.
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
 * The sentences that bli_model_induce finds in these lines, without blank ones, as the side BLI_SOURCE, and each one's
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
 * The states in context of the words in a block of one side's rows. `words` is the merged count of all rows of both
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
 * The f16 vectors of a block: at least one row of a side, from `first_row` on.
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
 * The neighbours of each block's rows in the other block.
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
 * The mined pairs of rows, from the neighbours of every block of both sides, each merged over all blocks of the other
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
 * The words and links of a shard of sentence pairs. An aligner that learns from the corpus must be trained already.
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
 * The lexicon of bli_model_lexicon, from the merge of all shards' second counts. It can have no terms, examples or
 * lexical tables.
 */
bli_status bli_model_lexicon_from_part(const struct bli_model *model,
                                       const struct bli_part *counts,
                                       const struct bli_options *options,
                                       const struct bli_call_options *call,
                                       struct bli_lexicon **out,
                                       struct bli_error **error);

/**
 * The lexicon of bli_model_induce: the same, with word retrieval from the merged words and states of all rows.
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
 * The library's version, such as "0.1.0". The text is static.
 */
const char *bli_version(void);

/**
 * One line of UTF-8, ending in NUL, that lives as long as `error`. For NULL it is empty.
 */
const char *bli_error_message(const struct bli_error *error);

void bli_error_free(struct bli_error *error);

/**
 * Takes the aligner that was trained to make these alignments. It is an error if none was.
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

/**
 * Takes the filter that was trained on a seed to make this lexicon. It is an error if none was.
 */
bli_status bli_lexicon_filter(const struct bli_lexicon *lexicon, struct bli_filter **out, struct bli_error **error);

bli_status bli_filter_load(const char *path, size_t path_length, struct bli_filter **out, struct bli_error **error);

bli_status bli_filter_save(const struct bli_filter *filter,
                           const char *path,
                           size_t path_length,
                           struct bli_error **error);

void bli_filter_free(struct bli_filter *filter);

/**
 * Opens a folder or a name on the hub, as bli_model_open does. There is no default name.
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
 * Copies the sentence pairs that were generated to make this lexicon. There are none if its method only mined.
 */
bli_status bli_lexicon_generated(const struct bli_lexicon *lexicon, struct bli_text **out, struct bli_error **error);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BLI_H */
