/* Makes the calls that tests/pipeline/c_arguments.rs writes to calls.inc: arguments MODEL_FOLDER */
#include "check.h"

#define BAD_WORD "\377 and enough bytes after it for any length that is given"
#define ONE_EACH ((const size_t[]){0, 1, 2, 3})
#define OUT_OF_ORDER ((const size_t[]){0, 2, 1, 3})

#define HANDLES(X) \
  X(part) X(model) X(pairs) X(alignments) X(lexicon) X(trained_aligner) X(filter) X(cancel) X(text) X(translator) \
  X(devices) X(line_reader) X(tagged)
#define DECLARE(type) static bli_##type *made_bli_##type;
#define RELEASE(type) bli_##type##_free(made_bli_##type), made_bli_##type = NULL;
HANDLES(DECLARE)

static bli_error *error;
static bli_part *second_part;

static int64_t read_nothing(void *user_data, uint64_t offset, uint8_t *buffer, size_t size) {
  (void)user_data, (void)size;
  buffer[0] = '\n';
  return offset == 0;
}

static void release(bli_status status) {
  CHECK(error == NULL || (status != BLI_OK && bli_error_message(error)[0] != '\0'));
  bli_error_free(error), error = NULL;
  bli_part_free(second_part), second_part = NULL;
  HANDLES(RELEASE)
}

#define EXPECT(call, condition)                                                                          \
  do {                                                                                                   \
    bli_status status = call;                                                                            \
    if (!(condition)) fprintf(stderr, "%s gave %d: %s\n", #call, (int)status, bli_error_message(error)); \
    release(status);                                                                                     \
  } while (0)

int main(int argc, char **argv) {
  CHECK(argc == 2);
  const char *folder = argv[1], *spoiled_folder = BAD_WORD;
  const bli_span spans[] = {{0, 3}, {0, 5}, {0, 1}};
  const bli_link links[] = {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}};
  const float vectors[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  bli_item_status statuses[3];
  static size_t room[1000];
  /* Any options struct, with 77 in its first few enumerations. */
  const struct { size_t size; uint32_t values[4]; } unknown_values[] = {{sizeof *unknown_values, {77, 77, 0, 0}}};

  bli_model *model = open_model(folder);
  bli_cancel *cancel;
  bli_pairs *pairs;
  bli_alignments *alignments;
  bli_trained_aligner *aligner;
  bli_lexicon *seed, *lexicon;
  bli_filter *filter;
  CHECK(bli_cancel_new(&cancel) == BLI_OK);
  CHECK(bli_lexicon_new("is", (const size_t[]){0, 2}, "is", (const size_t[]){0, 2}, 1, &seed, NULL) == BLI_OK);
  bli_options options = {.struct_size = sizeof options, .aligner = BLI_ALIGNER_FAST_ALIGN, .seed_lexicon = seed};
  CHECK(bli_model_mine(model, TEXT, OFFSETS, 3, TEXT, OFFSETS, 3, NULL, NULL, &pairs, NULL) == BLI_OK);
  CHECK(bli_model_align(NULL, TEXT, OFFSETS, TEXT, OFFSETS, 3, 0, &options, NULL, &alignments, NULL, NULL) == BLI_OK);
  bli_tagged *tagged;
  CHECK(bli_model_project(model, TEXT, OFFSETS, TEXT, OFFSETS, 3, NULL, NULL, &tagged, NULL, NULL) == BLI_OK);
  bli_report *report = NULL;
  const bli_call_options reporting = {.struct_size = sizeof reporting, .report = &report};
  options.examples = 1;
  CHECK(bli_model_lexicon(NULL, TEXT, OFFSETS, TEXT, OFFSETS, 3, 0, &options, &reporting, &lexicon, NULL) == BLI_OK);
  CHECK(bli_alignments_trained_aligner(alignments, &aligner, NULL) == BLI_OK);
  CHECK(bli_lexicon_filter(lexicon, &filter, NULL) == BLI_OK);
  CHECK(bli_trained_aligner_save(aligner, "bli_trained_aligner", 19, NULL) == BLI_OK);
  CHECK(bli_filter_save(filter, "bli_filter", 10, NULL) == BLI_OK);
  CHECK(bli_lexicon_save(lexicon, "bli_lexicon", 11, NULL) == BLI_OK);

  bli_text *text;
  FILE *file = fopen("bli_text", "w");
  CHECK(file != NULL && fputs("Haus ||| house\n", file) >= 0 && fclose(file) == 0);
  CHECK(bli_text_load("bli_text", 8, NULL, &text, NULL) == BLI_OK);

  const char *const inputs[] = {"bli_text", NULL};
  bli_devices *devices;
  bli_line_reader *reader;
  CHECK(bli_devices_list(NULL, &devices, NULL) == BLI_OK);
  CHECK(bli_line_reader_new("lines", 5, 0, 9, NULL, &reader, NULL) == BLI_OK);

  bli_translator *translator;
  CHECK(bli_translator_open("./t5", 4, NULL, NULL, &translator, NULL) == BLI_OK);
  const bli_options translating = {.struct_size = sizeof translating, .source_language = "en", .target_language = "de"};

  /* The source is two blocks, so that three parts hold all the neighbours. */
  bli_part *part_source, *rest, *part_target, *found[5], *part_links, *first_round, *part_counts;
  CHECK(bli_model_embed_part(model, TEXT, OFFSETS, 2, BLI_SOURCE, 0, NULL, &part_source, NULL) == BLI_OK);
  CHECK(bli_model_embed_part(model, TEXT, OFFSETS + 2, 1, BLI_SOURCE, 2, NULL, &rest, NULL) == BLI_OK);
  CHECK(bli_model_embed_part(model, TEXT, OFFSETS, 3, BLI_TARGET, 0, NULL, &part_target, NULL) == BLI_OK);
  CHECK(bli_model_search_parts(model, part_source, part_target, NULL, NULL, &found[0], &found[2], NULL) == BLI_OK);
  CHECK(bli_model_search_parts(model, rest, part_target, NULL, NULL, &found[1], &found[3], NULL) == BLI_OK);
  const bli_part *const one_block[] = {found[2], found[3], found[3]};
  CHECK(bli_parts_merge(one_block, 2, NULL, &found[4], NULL) == BLI_OK);
  const bli_part *const all_blocks[] = {found[4], found[1], found[0]};
  CHECK(bli_model_align_part(model, TEXT, OFFSETS, TEXT, OFFSETS, 3, 0, NULL, NULL, &part_links, NULL) == BLI_OK);
  CHECK(bli_part_count(part_links, NULL, NULL, NULL, &first_round, NULL) == BLI_OK);
  CHECK(bli_part_count(part_links, first_round, NULL, NULL, &part_counts, NULL) == BLI_OK);
  bli_part *part_words, *part_states;
  CHECK(bli_text_words_part(TEXT, OFFSETS, 3, BLI_SOURCE, NULL, NULL, &part_words, NULL) == BLI_OK);
  CHECK(bli_model_states_part(model, part_words, TEXT, OFFSETS, 3, 0, NULL, NULL, &part_states, NULL) == BLI_OK);
  bli_part *no_words;
  CHECK(bli_text_words_part(NULL, NULL, 0, BLI_TARGET, NULL, NULL, &no_words, NULL) == BLI_OK);
  const bli_part *const all_words[] = {part_words, no_words, no_words};
  const uint8_t *part_bytes;
  size_t part_length;
  CHECK(bli_part_bytes(part_links, &part_bytes, &part_length) == BLI_OK);

#include "calls.inc"

  bli_tagged_free(tagged);
  bli_model_free(model), bli_cancel_free(cancel), bli_pairs_free(pairs), bli_alignments_free(alignments);
  bli_trained_aligner_free(aligner), bli_lexicon_free(seed), bli_lexicon_free(lexicon), bli_filter_free(filter);
  bli_part_free(part_source), bli_part_free(rest), bli_part_free(part_target), bli_part_free(part_links);
  bli_part_free(first_round), bli_part_free(part_counts), bli_part_free(part_words), bli_part_free(part_states);
  for (int i = 0; i < 5; i++) bli_part_free(found[i]);
  bli_text_free(text), bli_translator_free(translator), bli_part_free(no_words);
  bli_report_free(report), bli_devices_free(devices), bli_line_reader_free(reader);
  puts("ok");
  return 0;
}
