/* The methods of bli.Native. Java has checked that parallel batches are equally long, and keeps the handles open. */
#include "natives.h"

#define DEFINE_FREE(Name, type) \
  NATIVE(void, free##Name, jlong handle) { type##_free(HANDLE(handle)); }
#define DEFINE_LOAD_SAVE_FREE(Name, type)                                                  \
  NATIVE(jlong, load##Name, jbyteArray path) {                                             \
    BEGIN(NULL);                                                                           \
    const char *bytes = input(&f, path, 1);                                                \
    RETURN_NEW(type, type##_load(bytes, length(&f, path), &out, &f.error));                \
  }                                                                                        \
  NATIVE(void, save##Name, jlong handle, jbyteArray path) {                                \
    BEGIN(NULL);                                                                           \
    const char *bytes = input(&f, path, 1);                                                \
    RUN(f, type##_save(HANDLE(handle), bytes, length(&f, path), &f.error));                \
  }                                                                                        \
  DEFINE_FREE(Name, type)
#define DEFINE_READER(name, type, function)                                                \
  NATIVE(jlong, name, jbyteArray path, jobject call) {                                     \
    BEGIN(call);                                                                           \
    const char *bytes = input(&f, path, 1);                                                \
    RETURN_NEW(type, function(bytes, length(&f, path), &f.file_options, &out, &f.error));  \
  }
#define DEFINE_OPEN(Name, type)                                                                        \
  NATIVE(jlong, open##Name, jbyteArray name, jobject call) {                                           \
    BEGIN(call);                                                                                       \
    const char *bytes = input(&f, name, 1);                                                            \
    RETURN_NEW(type, type##_open(bytes, length(&f, name), &f.model_options, &f.call, &out, &f.error)); \
  }

DEFINE_OPEN(Model, bli_model)
DEFINE_OPEN(Translator, bli_translator)
DEFINE_READER(loadLexicon, bli_lexicon, bli_lexicon_load_with)
DEFINE_READER(loadCorpus, bli_text, bli_text_load)
DEFINE_READER(loadBitext, bli_text, bli_text_load_pairs)
DEFINE_FREE(Model, bli_model)
DEFINE_FREE(Tagged, bli_tagged)
DEFINE_FREE(Pairs, bli_pairs)
DEFINE_FREE(Alignments, bli_alignments)
DEFINE_FREE(Lexicon, bli_lexicon)
DEFINE_FREE(Text, bli_text)
DEFINE_FREE(Part, bli_part)
DEFINE_FREE(Report, bli_report)
DEFINE_FREE(Devices, bli_devices)
DEFINE_FREE(LineReader, bli_line_reader)
DEFINE_FREE(Translator, bli_translator)
DEFINE_LOAD_SAVE_FREE(TrainedAligner, bli_trained_aligner)
DEFINE_LOAD_SAVE_FREE(Filter, bli_filter)

NATIVE(jstring, version) { return (*env)->NewStringUTF(env, bli_version()); }

NATIVE(jobjectArray, describe, jlong model, jlongArray sizes) {
  BEGIN(NULL);
  size_t *written = output(&f, sizes, sizeof(size_t));
  const char *device = "";
  if (!RUN(f, bli_model_describe(HANDLE(model), &written[0], &written[1], &device))) return NULL;
  return BUFFERS(STRING(device));
}

NATIVE(void, embed, jlong model, jobject sentences, jobject call, jfloatArray vectors, jbyteArray statuses) {
  BEGIN(call);
  batch text = input_batch(&f, sentences, 1);
  float *out = output(&f, vectors, sizeof(float));
  bli_item_status *items = output(&f, statuses, 1);
  RUN(f, bli_model_embed_side(HANDLE(model), PARTS(text), text.count, f.options.side, &f.call, out, length(&f, vectors),
                              items, &f.error));
}

NATIVE(void, score, jlong model, jobject sources, jobject targets, jobject call, jfloatArray scores,
       jbyteArray statuses) {
  BEGIN_WITH_TEXTS(call);
  float *out = output(&f, scores, sizeof(float));
  bli_item_status *items = output(&f, statuses, 1);
  RUN(f, bli_model_score(HANDLE(model), PARTS(source), PARTS(target), source.count, &f.options, &f.call, out, items,
                         &f.error));
}

NATIVE(jlong, projectTags, jlong model, jobject sources, jobject targets, jobject call, jbyteArray statuses) {
  BEGIN_WITH_TEXTS(call);
  bli_item_status *items = output(&f, statuses, 1);
  RETURN_NEW(bli_tagged, bli_model_project(HANDLE(model), PARTS(source), PARTS(target), source.count, &f.options,
                                           &f.call, &out, items, &f.error));
}

NATIVE(jobjectArray, tagged, jlong tagged) {
  size_t count = 0;
  const char *utf8 = NULL;
  const size_t *offsets = NULL, *starts = NULL;
  const float *confidences = NULL;
  if (!succeeded(env, bli_tagged_get(HANDLE(tagged), &count, &utf8, &offsets, &confidences, &starts), "")) return NULL;
  return BUFFERS(LISTS(utf8, offsets, count), LISTS(confidences, starts, count));
}

NATIVE(jlong, mine, jlong model, jobject sources, jobject targets, jobject call) {
  BEGIN_WITH_TEXTS(call);
  RETURN_NEW(bli_pairs, bli_model_mine(HANDLE(model), PARTS(source), source.count, PARTS(target), target.count,
                                       &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, mineVectors, jlong model, jfloatArray sources, jfloatArray targets, jint dimension, jobject call) {
  BEGIN(call);
  const float *source = input(&f, sources, sizeof(float)), *target = input(&f, targets, sizeof(float));
  size_t width = (size_t)dimension;
  RETURN_NEW(bli_pairs, bli_model_mine_vectors(HANDLE(model), source, length(&f, sources) / width, target,
                                               length(&f, targets) / width, width, &f.options, &f.call, &out,
                                               &f.error));
}

NATIVE(jobjectArray, pairs, jlong pairs) {
  size_t count;
  const size_t *sources, *targets;
  const float *scores;
  if (!succeeded(env, bli_pairs_get(HANDLE(pairs), &count, &sources, &targets, &scores), "")) return NULL;
  return BUFFERS(VIEW(sources, count), VIEW(targets, count), VIEW(scores, count));
}

NATIVE(jlong, align, jlong model, jobject sources, jobject targets, jint words, jobject call, jbyteArray statuses) {
  BEGIN_WITH_TEXTS(call);
  bli_item_status *items = output(&f, statuses, 1);
  RETURN_NEW(bli_alignments, bli_model_align(HANDLE(model), PARTS(source), PARTS(target), source.count,
                                             (bli_words)words, &f.options, &f.call, &out, items, &f.error));
}

NATIVE(jlong, alignWords, jlong model, jobject sources, jobject source_words, jobject targets, jobject target_words,
       jobject call, jbyteArray statuses) {
  BEGIN_WITH_TEXTS(call);
  batch source_spans = input_batch(&f, source_words, sizeof(jint));
  batch target_spans = input_batch(&f, target_words, sizeof(jint));
  bli_item_status *items = output(&f, statuses, 1);
  RETURN_NEW(bli_alignments,
             bli_model_align_words(HANDLE(model), PARTS(source), PARTS(source_spans), PARTS(target),
                                   PARTS(target_spans), source.count, &f.options, &f.call, &out, items, &f.error));
}

NATIVE(jobjectArray, alignments, jlong alignments) {
  size_t count;
  const bli_link *links;
  const bli_span *sources, *targets;
  const float *cosines;
  const size_t *offsets[4];
  bli_status status = bli_alignments_links(HANDLE(alignments), &count, &links, &offsets[0]);
  if (status == BLI_OK) status = bli_alignments_words(HANDLE(alignments), BLI_SOURCE, &sources, &offsets[1]);
  if (status == BLI_OK) status = bli_alignments_words(HANDLE(alignments), BLI_TARGET, &targets, &offsets[2]);
  if (status == BLI_OK) status = bli_alignments_similarities(HANDLE(alignments), &cosines, &offsets[3]);
  if (!succeeded(env, status, "")) return NULL;
  return BUFFERS(LISTS(links, offsets[0], count), LISTS(sources, offsets[1], count), LISTS(targets, offsets[2], count),
                 LISTS(cosines, offsets[3], count));
}

NATIVE(void, project, jlong alignments, jobject spans, jintArray places, jbyteArray statuses) {
  BEGIN(NULL);
  batch given = input_batch(&f, spans, sizeof(jint));
  bli_span *out = output(&f, places, sizeof(jint));
  bli_item_status *items = output(&f, statuses, 1);
  RUN(f, bli_alignments_project(HANDLE(alignments), PARTS(given), out, items, &f.error));
}

NATIVE(jlong, trainedAligner, jlong alignments) {
  BEGIN(NULL);
  RETURN_NEW(bli_trained_aligner, bli_alignments_trained_aligner(HANDLE(alignments), &out, &f.error));
}

NATIVE(jlong, induce, jlong model, jobject sources, jobject targets, jobject call) {
  BEGIN_WITH_TEXTS(call);
  RETURN_NEW(bli_lexicon, bli_model_induce(HANDLE(model), PARTS(source), source.count, PARTS(target), target.count,
                                           &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, lexicon, jlong model, jobject sources, jobject targets, jint words, jobject call) {
  BEGIN_WITH_TEXTS(call);
  RETURN_NEW(bli_lexicon, bli_model_lexicon(HANDLE(model), PARTS(source), PARTS(target), source.count,
                                            (bli_words)words, &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, lexiconFromLinks, jlong model, jobject sources, jobject targets, jobject links, jint words,
       jobject call) {
  BEGIN_WITH_TEXTS(call);
  batch given = input_batch(&f, links, sizeof(jint));
  RETURN_NEW(bli_lexicon,
             bli_model_lexicon_from_links(HANDLE(model), PARTS(source), PARTS(target), PARTS(given), source.count,
                                          (bli_words)words, &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, translate, jlong translator, jobject sentences, jobject call, jbyteArray statuses) {
  BEGIN(call);
  batch text = input_batch(&f, sentences, 1);
  bli_item_status *items = output(&f, statuses, 1);
  RETURN_NEW(bli_text, bli_translator_translate(HANDLE(translator), PARTS(text), text.count, &f.options, &f.call, &out,
                                                items, &f.error));
}

NATIVE(jobjectArray, side, jlong text, jint side, jlongArray malformed) {
  BEGIN(NULL);
  size_t count = 0, *written = output(&f, malformed, sizeof(size_t));
  const char *utf8 = NULL;
  const size_t *offsets = NULL;
  if (!RUN(f, bli_text_get(HANDLE(text), (bli_side)side, &count, &utf8, &offsets, written))) return NULL;
  size_t note_count = 0;
  const char *notes = NULL;
  const size_t *note_offsets = NULL;
  if (!succeeded(env, bli_text_notes(HANDLE(text), &note_count, &notes, &note_offsets), "")) return NULL;
  const char *source, *target;
  if (!succeeded(env, bli_text_languages(HANDLE(text), &source, &target), "")) return NULL;
  return BUFFERS(LISTS(utf8, offsets, count), LISTS(notes, note_offsets, note_count), STRING(source), STRING(target));
}
