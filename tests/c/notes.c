/* What mining and scoring leave out or cut is told to the caller. */
#include <string.h>

#include "check.h"

int main(void) {
  bli_model *model;
  CHECK(bli_model_open("bert", 4, NULL, NULL, &model, NULL) == BLI_OK);
  char sources[1008] = "HausHaus";
  for (size_t at = 8; at < sizeof sources; at++) sources[at] = at % 2 ? ' ' : 'a';
  const size_t source_offsets[] = {0, 4, 8, sizeof sources}, target_offsets[] = {0, 1, 2, 3};

  bli_pairs *pairs;
  CHECK(bli_model_mine(model, sources, source_offsets, 3, "xyz", target_offsets, 3, NULL, NULL, &pairs, NULL) == BLI_OK);
  size_t count;
  const char *notes, *expected = "left out 1 repeated line1 line longer than";
  CHECK(bli_pairs_notes(pairs, &count, &notes, NULL) == BLI_OK);
  CHECK(count == 2 && memcmp(notes, expected, strlen(expected)) == 0);

  float scores[3];
  bli_item_status statuses[3];
  CHECK(bli_model_score(model, sources, source_offsets, "xyz", target_offsets, 3, NULL, NULL, scores, statuses, NULL) == BLI_OK);
  CHECK(statuses[1] == BLI_ITEM_OK && statuses[2] == BLI_ITEM_CUT);
  bli_pairs_free(pairs);
  bli_model_free(model);
  return 0;
}
