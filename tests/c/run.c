/* Runs the requests that tests/pipeline/requests.rs puts in requests.inc, and prints each one's report. */
#include "check.h"

static int32_t follow(void *last, bli_stage stage, uint64_t done, uint64_t total, double fraction) {
  (void)stage, (void)done, (void)total;
  CHECK(fraction >= *(double *)last && fraction <= 1);
  *(double *)last = fraction;
  return 0;
}

static void print_report(const bli_report *report) {
  const char *summary, *device, *utf8;
  const size_t *offsets;
  const double *values;
  const bli_note_kind *kinds;
  const bli_stage *stages;
  size_t count;
  CHECK(bli_report_describe(report, &summary, &device, NULL) == BLI_OK);
  printf("%s\n%s\n", summary, device);
  CHECK(bli_report_counts(report, &count, &utf8, &offsets, &values) == BLI_OK);
  for (size_t i = 0; i < count; i++) printf("%.*s %.4f\n", (int)(offsets[i + 1] - offsets[i]), utf8 + offsets[i], values[i]);
  CHECK(bli_report_notes(report, &count, &utf8, &offsets, &kinds) == BLI_OK);
  for (size_t i = 0; i < count; i++) printf("note %u %.*s\n", kinds[i], (int)(offsets[i + 1] - offsets[i]), utf8 + offsets[i]);
  CHECK(bli_report_times(report, &count, &stages, NULL) == BLI_OK);
  for (size_t i = 0; i < count; i++) printf("stage %u\n", stages[i]);
  puts("end");
}

static void run(bli_request request, const char *first, const char *second, const char *output, bli_options options) {
  double fraction = 0;
  bli_report *report = NULL;
  bli_call_options call = {.struct_size = sizeof call, .overall_progress = follow, .user_data = &fraction, .report = &report};
  const char *inputs[] = {first, second};
  bli_error *error;
  options.struct_size = sizeof options;
  if (bli_run(NULL, request, inputs, second ? 2 : 1, output, &options, &call, &error) != BLI_OK) {
    fprintf(stderr, "request %u: %s\n", request, bli_error_message(error));
    exit(1);
  }
  CHECK(fraction == 1);
  print_report(report);
  bli_report_free(report);
}

int main(void) {
#include "requests.inc"
  return 0;
}
