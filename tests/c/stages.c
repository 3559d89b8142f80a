/* Calls every stage through the header: stages MODEL_FOLDER */
#include "check.h"

enum { DIMENSION = 48 };

static void embed_and_mine(const bli_model *model) {
  size_t dimension, count;
  const char *device;
  CHECK(bli_model_describe(model, &dimension, NULL, &device) == BLI_OK);
  CHECK(dimension == DIMENSION && strncmp(device, "cpu", 3) == 0);

  float good[3 * DIMENSION], mixed[3 * DIMENSION], scores[3];
  bli_item_status statuses[3];
  CHECK(bli_model_embed(model, TEXT, OFFSETS, 3, NULL, good, 3 * DIMENSION, NULL, NULL) == BLI_OK);
  CHECK(bli_model_embed(model, BAD_TEXT, OFFSETS, 3, NULL, mixed, 3 * DIMENSION, statuses, NULL) == BLI_OK);
  CHECK(statuses[0] == BLI_ITEM_OK && statuses[1] == BLI_ITEM_INVALID && statuses[2] == BLI_ITEM_OK);
  CHECK(mixed[DIMENSION] == 0 && memcmp(good + 2 * DIMENSION, mixed + 2 * DIMENSION, sizeof(float[DIMENSION])) == 0);

  bli_options options = {.struct_size = sizeof options, .has_threshold = 1};
  bli_pairs *pairs[2];
  CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, TEXT, OFFSETS + 1, 2, &options, NULL, &pairs[0], NULL) == BLI_OK);
  CHECK(bli_model_mine_vectors(model, good, 3, good + DIMENSION, 2, DIMENSION, &options, NULL, &pairs[1], NULL) == BLI_OK);
  for (int i = 0; i < 2; i++) {
    const size_t *sources, *targets;
    CHECK(bli_pairs_get(pairs[i], &count, &sources, &targets, NULL) == BLI_OK);
    CHECK(count == 2 && sources[0] == targets[0] + 1 && sources[1] == targets[1] + 1);
    bli_pairs_free(pairs[i]);
  }

  CHECK(bli_model_score(model, TEXT, OFFSETS, BAD_TEXT, OFFSETS, 3, NULL, NULL, scores, statuses, NULL) == BLI_OK);
  CHECK(scores[0] > 1 && scores[1] == 0 && statuses[1] == BLI_ITEM_INVALID);
}

static void align_and_count(const bli_model *model) {
  bli_options options = {.struct_size = sizeof options, .aligner = BLI_ALIGNER_ARGMAX};
  bli_alignments *alignments;
  const bli_link *links;
  const bli_span *words;
  const size_t *link_offsets, *word_offsets;
  size_t count;
  CHECK(bli_model_align(model, TEXT, OFFSETS, TEXT, OFFSETS, 3, BLI_WORDS_RAW, &options, NULL, &alignments, NULL, NULL) == BLI_OK);
  CHECK(bli_alignments_links(alignments, &count, &links, &link_offsets) == BLI_OK);
  CHECK(count == 3 && link_offsets[1] == 5 && links[4].source == 4 && links[4].target == 4);
  CHECK(bli_alignments_words(alignments, BLI_TARGET, &words, &word_offsets) == BLI_OK);
  CHECK(word_offsets[3] == 13 && words[6].start == 6 && words[6].end == 8);

  bli_alignments *given;
  const size_t *given_offsets;
  CHECK(bli_model_align_words(model, TEXT, OFFSETS, words, word_offsets, TEXT, OFFSETS, words, word_offsets, 3, &options,
                              NULL, &given, NULL, NULL) == BLI_OK);
  CHECK(bli_alignments_links(given, NULL, NULL, &given_offsets) == BLI_OK && given_offsets[3] == 13);
  bli_alignments_free(given);

  bli_lexicon *lexicons[2];
  CHECK(bli_model_lexicon(model, TEXT, OFFSETS, TEXT, OFFSETS, 3, BLI_WORDS_RAW, &options, NULL, &lexicons[0], NULL) == BLI_OK);
  CHECK(bli_model_lexicon_from_links(NULL, TEXT, OFFSETS, TEXT, OFFSETS, links, link_offsets, 3, BLI_WORDS_RAW, NULL, NULL,
                               &lexicons[1], NULL) == BLI_OK);
  for (int i = 0; i < 2; i++) {
    const char *utf8;
    const uint64_t *link_counts;
    size_t sentence_pairs;
    CHECK(bli_lexicon_entries(lexicons[i], &count, NULL, &link_counts, &sentence_pairs) == BLI_OK);
    CHECK(count > 0 && link_counts[0] == 2 && sentence_pairs == 3);
    CHECK(bli_lexicon_words(lexicons[i], BLI_TARGET, &utf8, NULL) == BLI_OK && memcmp(utf8, "is", 2) == 0);
    CHECK(bli_lexicon_save(lexicons[i], "saved.tsv", 9, NULL) == BLI_OK && remove("saved.tsv") == 0);
    bli_lexicon_free(lexicons[i]);
  }
  bli_alignments_free(alignments);
}

static int32_t stop_at_search(void *user_data, bli_stage stage, uint64_t done, uint64_t total) {
  if (stage == BLI_STAGE_EMBED && done == total) *(uint64_t *)user_data = done;
  return stage == BLI_STAGE_SEARCH;
}

static void report_and_cancel(const bli_model *model) {
  uint64_t embedded = 0;
  bli_call_options call = {.struct_size = sizeof call, .progress = stop_at_search, .user_data = &embedded};
  bli_lexicon *lexicon;
  CHECK(bli_model_induce(model, TEXT, OFFSETS, 2, TEXT, OFFSETS + 2, 1, NULL, &call, &lexicon, NULL) == BLI_ERROR_CANCELLED);
  CHECK(embedded == 3 && lexicon == NULL);

  bli_cancel *cancel;
  CHECK(bli_cancel_new(&cancel) == BLI_OK);
  call = (bli_call_options){.struct_size = sizeof call, .cancel = cancel};
  CHECK(bli_model_induce(model, TEXT, OFFSETS, 2, TEXT, OFFSETS + 2, 1, NULL, &call, &lexicon, NULL) == BLI_OK);
  bli_lexicon_free(lexicon);
  CHECK(bli_cancel_set(cancel) == BLI_OK);
  CHECK(bli_model_induce(model, TEXT, OFFSETS, 2, TEXT, OFFSETS + 2, 1, NULL, &call, &lexicon, NULL) == BLI_ERROR_CANCELLED);
  bli_cancel_free(cancel);
}

static void explain_failures(const bli_model *model) {
  bli_error *error;
  bli_pairs *pairs;
  bli_model *missing;
  CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, BAD_TEXT, OFFSETS, 3, NULL, NULL, &pairs, &error) == BLI_ERROR_INPUT);
  CHECK(pairs == NULL && strcmp(bli_error_message(error), "target 1: invalid UTF-8 at byte 9") == 0);
  bli_error_free(error);
  CHECK(bli_model_open("./missing", 9, NULL, NULL, &missing, &error) == BLI_ERROR_MODEL);
  CHECK(missing == NULL && strstr(bli_error_message(error), "./missing") != NULL);
  bli_error_free(error);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  bli_model *model = open_model(argv[1]);
  report_and_cancel(model);
  explain_failures(model);
  embed_and_mine(model);
  align_and_count(model);
  bli_model_free(model);
  puts("ok");
  return 0;
}
