/* Prints the lexicon of two text files: induce SOURCE TARGET [MODEL [THRESHOLD]] */
#include <bli.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bli_error *error;

static void check(bli_status status) {
  if (status == BLI_OK) return;
  fprintf(stderr, "%s\n", bli_error_message(error));
  exit(1);
}

/* A batch of text: item i is the bytes from offsets[i] to offsets[i + 1]. */
typedef struct {
  const char *utf8;
  const size_t *offsets;
  size_t count;
} batch;

static void print_item(batch texts, size_t item) {
  printf("%.*s\t", (int)(texts.offsets[item + 1] - texts.offsets[item]), texts.utf8 + texts.offsets[item]);
}

/* The batch lives as long as the handle. */
static bli_text *load(const char *path, batch *lines) {
  bli_text *text;
  check(bli_text_load(path, strlen(path), NULL, &text, &error));
  bli_text_get(text, BLI_SOURCE, &lines->count, &lines->utf8, &lines->offsets, NULL);
  return text;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: induce SOURCE TARGET [MODEL [THRESHOLD]]\n", stderr);
    return 2;
  }
  batch source, target;
  bli_text *source_text = load(argv[1], &source), *target_text = load(argv[2], &target);
  const char *name = argc > 3 ? argv[3] : "";
  bli_options options = {.struct_size = sizeof options};
  if (argc > 4) {
    options.has_threshold = 1;
    options.threshold = strtof(argv[4], NULL);
  }

  bli_model *model;
  check(bli_model_open(name, strlen(name), NULL, NULL, &model, &error));
  bli_lexicon *lexicon;
  check(bli_model_induce(model, source.utf8, source.offsets, source.count, target.utf8, target.offsets, target.count,
                         &options, NULL, &lexicon, &error));

  size_t count;
  const float *scores;
  const uint64_t *link_counts;
  batch source_words, target_words;
  bli_lexicon_entries(lexicon, &count, &scores, &link_counts, NULL);
  bli_lexicon_words(lexicon, BLI_SOURCE, &source_words.utf8, &source_words.offsets);
  bli_lexicon_words(lexicon, BLI_TARGET, &target_words.utf8, &target_words.offsets);
  for (size_t entry = 0; entry < count; entry++) {
    print_item(source_words, entry);
    print_item(target_words, entry);
    printf("%.4f\t%" PRIu64 "\n", scores[entry], link_counts[entry]);
  }

  bli_lexicon_free(lexicon);
  bli_model_free(model);
  bli_text_free(source_text);
  bli_text_free(target_text);
  return 0;
}
