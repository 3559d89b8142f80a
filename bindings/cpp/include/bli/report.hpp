// What a call did: counts, notes and times.
#pragma once

#include <map>

#include "basic_options.hpp"
#include "handle.hpp"

namespace bli {

struct Note {
  NoteKind kind;
  std::string text;
};

struct StageTime {
  Stage stage;
  double seconds;
};

/// What the command prints when it ends, as data.
struct Report {
  std::string summary;
  std::string device;
  /// Such as "pairs" and "entries", or an evaluation's scores.
  std::map<std::string, double> counts;
  std::vector<Note> notes;
  std::vector<StageTime> times;
  double seconds = 0;
};

namespace detail {

inline Report copy_report(const bli_report* handle) {
  Report report;
  const char *summary, *device, *utf8;
  check(bli_report_describe(handle, &summary, &device, &report.seconds));
  report.summary = summary;
  report.device = device;

  size_t count;
  const size_t* offsets;
  const double* values;
  check(bli_report_counts(handle, &count, &utf8, &offsets, &values));
  for (size_t i = 0; i < count; i++) report.counts[copy_item<std::string>(utf8, offsets, i)] = values[i];

  const bli_note_kind* kinds;
  check(bli_report_notes(handle, &count, &utf8, &offsets, &kinds));
  for (size_t i = 0; i < count; i++)
    report.notes.push_back({NoteKind{kinds[i]}, copy_item<std::string>(utf8, offsets, i)});

  const bli_stage* stages;
  check(bli_report_times(handle, &count, &stages, &values));
  for (size_t i = 0; i < count; i++) report.times.push_back({Stage{stages[i]}, values[i]});
  return report;
}

}  // namespace detail
}  // namespace bli
