/* The methods of bli.Native that use a lexicon. */
#include "natives.h"

NATIVE(jlong, newLexicon, jobject sources, jobject targets) {
  BEGIN_WITH_TEXTS(NULL);
  RETURN_NEW(bli_lexicon, bli_lexicon_new(PARTS(source), PARTS(target), source.count, &out, &f.error));
}

NATIVE(jobjectArray, entries, jlong lexicon) {
  size_t count;
  const float *scores;
  const uint64_t *link_counts;
  const char *sources, *targets;
  const size_t *offsets[2];
  bli_status status = bli_lexicon_entries(HANDLE(lexicon), &count, &scores, &link_counts, NULL);
  if (status == BLI_OK) status = bli_lexicon_words(HANDLE(lexicon), BLI_SOURCE, &sources, &offsets[0]);
  if (status == BLI_OK) status = bli_lexicon_words(HANDLE(lexicon), BLI_TARGET, &targets, &offsets[1]);
  if (!succeeded(env, status, "")) return NULL;
  return BUFFERS(LISTS(sources, offsets[0], count), LISTS(targets, offsets[1], count), VIEW(scores, count),
                 VIEW(link_counts, count));
}

NATIVE(jobjectArray, notes, jlong lexicon) {
  size_t count;
  const char *text;
  const size_t *offsets;
  if (!succeeded(env, bli_lexicon_notes(HANDLE(lexicon), &count, &text, &offsets), "")) return NULL;
  return BUFFERS(LISTS(text, offsets, count));
}

NATIVE(jlong, sentencePairs, jlong lexicon) {
  size_t count = 0;
  succeeded(env, bli_lexicon_entries(HANDLE(lexicon), NULL, NULL, NULL, &count), "");
  return (jlong)count;
}

NATIVE(jobjectArray, lookup, jlong lexicon, jint side, jbyteArray word) {
  BEGIN(NULL);
  const char *bytes = input(&f, word, 1);
  size_t count = 0;
  const size_t *entries = NULL;
  bool found = RUN(f, bli_lexicon_lookup_side(HANDLE(lexicon), (bli_side)side, bytes, length(&f, word), &count, &entries));
  return found ? BUFFERS(VIEW(entries, count)) : NULL;
}

NATIVE(void, saveLexicon, jlong lexicon, jbyteArray path, jobject call) {
  BEGIN(call);
  const char *bytes = input(&f, path, 1);
  RUN(f, bli_lexicon_save_with(HANDLE(lexicon), bytes, length(&f, path), &f.file_options, &f.error));
}

NATIVE(jlong, generated, jlong lexicon) {
  BEGIN(NULL);
  RETURN_NEW(bli_text, bli_lexicon_generated(HANDLE(lexicon), &out, &f.error));
}

NATIVE(jlong, filter, jlong lexicon) {
  BEGIN(NULL);
  RETURN_NEW(bli_filter, bli_lexicon_filter(HANDLE(lexicon), &out, &f.error));
}

NATIVE(jobjectArray, languages, jlong lexicon) {
  const char *source, *target;
  if (!succeeded(env, bli_lexicon_languages(HANDLE(lexicon), &source, &target), "")) return NULL;
  return BUFFERS(STRING(source), STRING(target));
}

NATIVE(jlong, entry, jlong lexicon, jint entry, jbyteArray features) {
  BEGIN(NULL);
  size_t examples = 0;
  bli_features *out = output(&f, features, 1);
  RUN(f, bli_lexicon_entry(HANDLE(lexicon), (size_t)entry, out, &examples));
  return (jlong)examples;
}

NATIVE(jobjectArray, example, jlong lexicon, jint entry, jint example, jint side, jintArray word) {
  BEGIN(NULL);
  const char *sentence = NULL, *id = NULL;
  size_t sentence_length = 0, id_length = 0;
  bli_span *span = output(&f, word, sizeof(jint));
  bool found = RUN(f, bli_lexicon_example(HANDLE(lexicon), (size_t)entry, (size_t)example, (bli_side)side, &sentence,
                                          &sentence_length, span, &id, &id_length));
  return found ? BUFFERS(VIEW(sentence, sentence_length), VIEW(id, id_length)) : NULL;
}

NATIVE(jlong, subset, jlong lexicon, jlongArray entries) {
  BEGIN(NULL);
  const size_t *chosen = input(&f, entries, sizeof(size_t));
  RETURN_NEW(bli_lexicon, bli_lexicon_subset(HANDLE(lexicon), chosen, length(&f, entries), &out, &f.error));
}
