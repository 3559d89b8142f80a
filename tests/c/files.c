/* Reads memory.tmx and writes its glossary to found.tbx. */
#include <string.h>

#include "check.h"

int main(void) {
  bli_file_options file = {.struct_size = sizeof file, .source_language = "de", .target_language = "en"};
  bli_text *text;
  CHECK(bli_text_load_pairs("memory.tmx", 10, &file, &text, NULL) == BLI_OK);
  const char *utf8[2];
  const size_t *offsets[2];
  size_t count;
  for (bli_side side = 0; side < 2; side++) CHECK(bli_text_get(text, side, &count, &utf8[side], &offsets[side], NULL) == BLI_OK);

  size_t notes;
  const char *note;
  CHECK(bli_text_notes(text, &notes, &note, NULL) == BLI_OK);
  CHECK(notes == 2 && memcmp(note, "left out 1 pair whose target copies", 35) == 0);

  bli_options options = {.struct_size = sizeof options, .aligner = BLI_ALIGNER_FAST_ALIGN, .has_min_score = 1, .examples = 1};
  bli_lexicon *lexicon;
  CHECK(bli_model_lexicon(NULL, utf8[0], offsets[0], utf8[1], offsets[1], count, BLI_WORDS_RAW, &options, NULL, &lexicon, NULL) == BLI_OK);
  CHECK(bli_lexicon_save_with(lexicon, "found.tbx", 9, &file, NULL) == BLI_OK);
  CHECK(bli_lexicon_save(lexicon, "found.tmx", 9, NULL) == BLI_ERROR_ARGUMENT);
  bli_lexicon_free(lexicon);
  bli_text_free(text);
  return 0;
}
