/* What a program can ask of a lexicon, of a call and of the machine: entries MODEL_FOLDER */
#define _POSIX_C_SOURCE 200809L
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define IS(text, length, literal) ((length) == strlen(literal) && memcmp(text, literal, length) == 0)

static void check_example(const bli_lexicon *lexicon, size_t entry) {
  bli_features features;
  size_t examples, length, id_length;
  const char *sentence, *id, *languages[2];
  bli_span word;
  CHECK(bli_lexicon_entry(lexicon, entry, &features, &examples) == BLI_OK && examples == 1);
  CHECK(features.source_count == 1 && features.together == 1 && features.spelling == 1);
  CHECK(bli_lexicon_example(lexicon, entry, 0, BLI_TARGET, &sentence, &length, &word, &id, &id_length) == BLI_OK);
  CHECK(IS(sentence, length, "😀 Größe house!") && word.start == 13 && word.end == 18 && IS(id, id_length, "first"));
  CHECK(bli_lexicon_example(lexicon, entry, 1, BLI_TARGET, NULL, NULL, NULL, NULL, NULL) == BLI_ERROR_ARGUMENT);
  CHECK(bli_lexicon_languages(lexicon, &languages[0], &languages[1]) == BLI_OK);
  CHECK(!strcmp(languages[0], "de") && !strcmp(languages[1], "en"));
}

static void entries(const bli_model *model) {
  const char *memory = "memory.tmx";
  bli_options options = {.struct_size = sizeof options, .aligner = BLI_ALIGNER_ARGMAX, .has_min_score = 1};
  bli_lexicon *lexicon, *chosen, *loaded;
  CHECK(bli_run_for_lexicon(model, BLI_REQUEST_LEXICON, &memory, 1, &options, NULL, &lexicon, NULL) == BLI_OK);
  size_t count, missing = 99;
  const size_t *found;
  CHECK(bli_lexicon_lookup_side(lexicon, BLI_TARGET, "HOUSE", 5, &count, &found) == BLI_OK && count == 1);
  check_example(lexicon, *found);
  CHECK(bli_lexicon_subset(lexicon, &missing, 1, &chosen, NULL) == BLI_ERROR_ARGUMENT);
  CHECK(bli_lexicon_subset(lexicon, found, 1, &chosen, NULL) == BLI_OK);
  bli_lexicon_free(lexicon);
  check_example(chosen, 0);
  CHECK(bli_lexicon_save(chosen, "chosen.tbx", 10, NULL) == BLI_OK && bli_lexicon_save(chosen, "chosen.jsonl", 12, NULL) == BLI_OK);
  CHECK(bli_lexicon_load("chosen.jsonl", 12, &loaded, NULL) == BLI_OK);
  check_example(loaded, 0);
  bli_lexicon_free(chosen);
  bli_lexicon_free(loaded);
}

static void refusals(const bli_model *model) {
  const char *memory = "memory.tmx";
  bli_options options = {.struct_size = sizeof options, .beam = 2};
  bli_error *error;
  CHECK(bli_run(model, BLI_REQUEST_LEXICON, &memory, 1, "out", &options, NULL, &error) == BLI_ERROR_ARGUMENT);
  CHECK(strstr(bli_error_message(error), "`beam` has no effect"));
  bli_error_free(error);
  CHECK(bli_run(model, BLI_REQUEST_LEXICON, &memory, 1, NULL, NULL, NULL, NULL) == BLI_ERROR_ARGUMENT);
  CHECK(bli_run(model, BLI_REQUEST_LEXICON, &memory, 1, memory, NULL, NULL, NULL) == BLI_ERROR_ARGUMENT);
  CHECK(bli_run(model, BLI_REQUEST_MINE, &memory, 1, "out", NULL, NULL, NULL) == BLI_ERROR_ARGUMENT);
  /* A call on text in memory passes over another stage's options, but writes no file. */
  bli_pairs *pairs;
  CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, TEXT, OFFSETS, 3, &options, NULL, &pairs, NULL) == BLI_OK);
  bli_pairs_free(pairs);
  options.report_page = "page.html";
  CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, TEXT, OFFSETS, 3, &options, NULL, &pairs, NULL) == BLI_ERROR_ARGUMENT);
}

static void without_a_model(void) {
  const float sources[] = {1, 0, 0, 1}, targets[] = {0, 2, 3, 0};
  bli_options options = {.struct_size = sizeof options, .keep_share = 1, .device = BLI_DEVICE_CPU};
  bli_report *report = NULL;
  bli_call_options call = {.struct_size = sizeof call, .report = &report};
  bli_pairs *pairs;
  size_t count;
  const size_t *source, *target;
  const char *summary, *problem;
  CHECK(bli_model_mine_vectors(NULL, sources, 2, targets, 2, 2, &options, &call, &pairs, NULL) == BLI_OK);
  CHECK(bli_pairs_get(pairs, &count, &source, &target, NULL) == BLI_OK && count == 2 && source[0] != target[0]);
  CHECK(bli_report_describe(report, &summary, NULL, NULL) == BLI_OK && strstr(summary, "2 pairs kept"));
  bli_pairs_free(pairs);
  bli_report_free(report);

  bli_devices *devices;
  bli_device device;
  uint32_t answer = 1;
  CHECK(bli_devices_list(&count, &devices, NULL) == BLI_OK && count >= 1);
  CHECK(bli_devices_get(devices, 0, &device, NULL, NULL, NULL, &problem) == BLI_OK && device == BLI_DEVICE_CPU && !*problem);
  CHECK(bli_devices_get(devices, count, NULL, NULL, NULL, NULL, NULL) == BLI_ERROR_ARGUMENT);
  bli_devices_free(devices);
  CHECK(bli_build_has("no such part", &answer) == BLI_OK && answer == 0);
}

static void after_fork(bli_model *model) {
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    bli_pairs *pairs;
    CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, TEXT, OFFSETS, 3, NULL, NULL, &pairs, NULL) == BLI_ERROR_ARGUMENT);
    bli_model_free(model);
    /* A memory checker would count the parent's threads as leaked. */
    execlp("true", "true", (char *)NULL);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  bli_model *model = open_model(argv[1]);
  after_fork(model);
  entries(model);
  refusals(model);
  without_a_model();
  bli_model_free(model);
  puts("ok");
  return 0;
}
