/* The methods of bli.Native that run a stage on one block or shard. */
#include "natives.h"

NATIVE(jboolean, hasParagraphs, jobject lines) {
  BEGIN(NULL);
  batch text = input_batch(&f, lines, 1);
  uint32_t answer = 0;
  return RUN(f, bli_text_has_paragraphs(PARTS(text), text.count, &answer, &f.error)) && answer;
}

NATIVE(jlong, sentences, jobject lines, jboolean has_paragraphs) {
  BEGIN(NULL);
  batch text = input_batch(&f, lines, 1);
  RETURN_NEW(bli_text, bli_text_sentences(PARTS(text), text.count, has_paragraphs, &out, &f.error));
}

NATIVE(jlong, newPart, jbyteArray bytes) {
  BEGIN(NULL);
  const uint8_t *given = input(&f, bytes, 1);
  RETURN_NEW(bli_part, bli_part_new(given, length(&f, bytes), &out, &f.error));
}

NATIVE(jobjectArray, partBytes, jlong part) {
  const uint8_t *bytes;
  size_t count;
  if (!succeeded(env, bli_part_bytes(HANDLE(part), &bytes, &count), "")) return NULL;
  return BUFFERS(VIEW(bytes, count));
}

NATIVE(jlong, wordsPart, jobject sentences, jint side, jobject call) {
  BEGIN(call);
  batch text = input_batch(&f, sentences, 1);
  RETURN_NEW(bli_part,
             bli_text_words_part(PARTS(text), text.count, (bli_side)side, &f.options, &f.call, &out, &f.error));
}

NATIVE(void, screen, jlong words, jobject sentences, jint side, jbyteArray in_both, jobject call, jbyteArray stays) {
  BEGIN(call);
  batch text = input_batch(&f, sentences, 1);
  const uint8_t *shared = input(&f, in_both, 1);
  uint8_t *out = output(&f, stays, 1);
  RUN(f, bli_part_screen(HANDLE(words), PARTS(text), text.count, (bli_side)side, shared, &f.call, out, &f.error));
}

NATIVE(jlong, statesPart, jlong model, jlong words, jobject rows, jint side, jobject call) {
  BEGIN(call);
  batch text = input_batch(&f, rows, 1);
  RETURN_NEW(bli_part, bli_model_states_part(HANDLE(model), HANDLE(words), PARTS(text), text.count, (bli_side)side,
                                             &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, embedPart, jlong model, jobject sentences, jint side, jint first_row, jobject call) {
  BEGIN(call);
  batch text = input_batch(&f, sentences, 1);
  RETURN_NEW(bli_part, bli_model_embed_part(HANDLE(model), PARTS(text), text.count, (bli_side)side, (size_t)first_row,
                                            &f.call, &out, &f.error));
}

NATIVE(jlongArray, searchParts, jlong model, jlong source, jlong target, jobject call) {
  BEGIN(call);
  bli_part *of_source = NULL, *of_target = NULL;
  bool found = RUN(f, bli_model_search_parts(HANDLE(model), HANDLE(source), HANDLE(target), &f.options, &f.call,
                                             &of_source, &of_target, &f.error));
  jlongArray both = found ? (*env)->NewLongArray(env, 2) : NULL;
  if (both) {
    (*env)->SetLongArrayRegion(env, both, 0, 2, (jlong[]){(jlong)of_source, (jlong)of_target});
  } else {
    bli_part_free(of_source);
    bli_part_free(of_target);
  }
  return both;
}

NATIVE(jlong, mergeParts, jlongArray parts, jobject call) {
  BEGIN(call);
  const bli_part *const *given = input(&f, parts, sizeof *given);
  RETURN_NEW(bli_part, bli_parts_merge(given, length(&f, parts), &f.call, &out, &f.error));
}

NATIVE(jlong, mineParts, jlong model, jlongArray parts, jobject call) {
  BEGIN(call);
  const bli_part *const *given = input(&f, parts, sizeof *given);
  RETURN_NEW(bli_pairs,
             bli_model_mine_parts(HANDLE(model), given, length(&f, parts), &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, alignPart, jlong model, jobject sources, jobject targets, jint words, jobject call) {
  BEGIN_WITH_TEXTS(call);
  RETURN_NEW(bli_part, bli_model_align_part(HANDLE(model), PARTS(source), PARTS(target), source.count,
                                            (bli_words)words, &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, countPart, jlong links, jlong first_round, jobject call) {
  BEGIN(call);
  RETURN_NEW(bli_part, bli_part_count(HANDLE(links), HANDLE(first_round), &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, lexiconFromPart, jlong model, jlong counts, jobject call) {
  BEGIN(call);
  RETURN_NEW(bli_lexicon,
             bli_model_lexicon_from_part(HANDLE(model), HANDLE(counts), &f.options, &f.call, &out, &f.error));
}

NATIVE(jlong, induceFromParts, jlong model, jlong counts, jlong words, jlong states, jobject call) {
  BEGIN(call);
  RETURN_NEW(bli_lexicon, bli_model_induce_from_parts(HANDLE(model), HANDLE(counts), HANDLE(words), HANDLE(states),
                                                      &f.options, &f.call, &out, &f.error));
}
