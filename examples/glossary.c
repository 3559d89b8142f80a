/* Makes a glossary from a translation memory, and shows one word's entries: glossary MEMORY OUTPUT WORD [MODEL] */
#include <bli.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bli_error *error;

static void check(bli_status status) {
  if (status == BLI_OK) return;
  fprintf(stderr, "%s\n", bli_error_message(error));
  exit(1);
}

static int32_t show_progress(void *user_data, bli_stage stage, uint64_t done, uint64_t total, double fraction) {
  (void)user_data, (void)stage, (void)done, (void)total;
  fprintf(stderr, fraction < 1 ? "\r%3.0f%%" : "\r%3.0f%%\n", 100 * fraction);
  return 0; /* Anything else cancels. */
}

static void print_report(const bli_report *report) {
  const char *summary, *notes;
  const size_t *offsets;
  size_t count;
  bli_report_notes(report, &count, &notes, &offsets, NULL);
  for (size_t i = 0; i < count; i++) printf("note: %.*s\n", (int)(offsets[i + 1] - offsets[i]), notes + offsets[i]);
  bli_report_describe(report, &summary, NULL, NULL);
  puts(summary);
}

static void print_examples(const bli_lexicon *lexicon, size_t entry) {
  size_t count;
  bli_lexicon_entry(lexicon, entry, NULL, &count);
  for (size_t example = 0; example < count; example++) {
    const char *sentence;
    size_t length;
    bli_span word;
    bli_lexicon_example(lexicon, entry, example, BLI_TARGET, &sentence, &length, &word, NULL, NULL);
    printf("%.*s: %.*s\n", (int)(word.end - word.start), sentence + word.start, (int)length, sentence);
  }
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("usage: glossary MEMORY OUTPUT WORD [MODEL]\n", stderr);
    return 2;
  }
  /* bli lexicon MEMORY -o OUTPUT --max-words 3 */
  const char *inputs[] = {argv[1]};
  bli_options options = {.struct_size = sizeof options, .max_words = 3, .model = argc > 4 ? argv[4] : NULL};
  bli_report *report = NULL;
  bli_call_options call = {.struct_size = sizeof call, .overall_progress = show_progress, .report = &report};
  check(bli_run(NULL, BLI_REQUEST_LEXICON, inputs, 1, argv[2], &options, &call, &error));
  print_report(report);
  bli_report_free(report);

  bli_lexicon *lexicon;
  size_t count;
  const size_t *entries;
  check(bli_lexicon_load(argv[2], strlen(argv[2]), &lexicon, &error));
  check(bli_lexicon_lookup(lexicon, argv[3], strlen(argv[3]), &count, &entries));
  for (size_t i = 0; i < count; i++) print_examples(lexicon, entries[i]);
  bli_lexicon_free(lexicon);
  return 0;
}
