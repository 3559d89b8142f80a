// The options for large corpora.
#include <filesystem>
#include <map>

#include "check.hpp"

static bli::Options keep_half() {
  bli::Options options;
  options.keep_share = 0.5f;
  return options;
}

static auto piece_times(const std::string& folder) {
  std::map<std::filesystem::path, std::filesystem::file_time_type> times;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".piece") times[file.path()] = file.last_write_time();
  }
  return times;
}

TEST(a_work_dir_is_reused) {
  const auto german = example_lines("de.txt"), english = example_lines("en.txt");
  bli::Call call;
  call.work_dir = "resumed";
  std::filesystem::remove_all(call.work_dir);
  const size_t entries = model().induce(german, english, keep_half(), call).size();
  const auto written = piece_times(call.work_dir);
  CHECK(entries > 0 && !written.empty());
  CHECK(model().induce(german, english, keep_half(), call).size() == entries && piece_times(call.work_dir) == written);
}

TEST(the_memory_limit_and_the_index_reach_the_library) {
  const bli::Texts text = {"the house is small", "water is cold"};
  bli::Call call;
  call.memory_limit = uint64_t{1} << 32;
  CHECK(model().mine(text, text, keep_half(), call).size() == 1);
  call.memory_limit = 1;
  CHECK_FAILS(argument, model().mine(text, text, keep_half(), call));
  bli::Options options;
  options.index = "no such index";
  CHECK_FAILS(argument, model().mine(text, text, options));
  options.index_parameters = "\xff";
  const std::string message = THROWN(bli::Error, model().mine(text, text, options)).what();
  CHECK(message.find("index_parameters") != std::string::npos);
}

TEST(notes_say_what_was_left_out) {
  bli::Options options = keep_half();
  options.max_vocabulary = 100;
  const auto notes = model().induce({"das Haus", "OK"}, {"the house", "OK"}, options).notes();
  CHECK(!notes.empty() && notes[0].find("1 line found in both") != std::string::npos);
}
