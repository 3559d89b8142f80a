// Requests on files, reports, and what a lexicon tells of its entries.
#include <iostream>

#include "check.hpp"

static const std::string MEMORY = CHECKOUT "/tests/data/memory.tmx";

static bli::Options all_entries() {
  bli::Options options = argmax();
  options.min_score = 0.0f;
  return options;
}

TEST(a_request_goes_from_files_to_files) {
  double fraction = 0;
  const bli::Call call{[&](const bli::Progress& progress) { fraction = progress.fraction; }};
  const bli::Report report = model().run(bli::Request::lexicon, {MEMORY}, "memory.tbx", all_entries(), call);
  CHECK(fraction == 1 && report.counts.at("pairs") == 2 && report.notes.at(0).kind == bli::NoteKind::skipped);
  CHECK(report.times.at(0).stage == bli::Stage::read && report.device.find("cpu") == 0);
  CHECK(bli::Lexicon::load("memory.tbx").lookup("House", bli::Side::target).size() == 1);
  CHECK(bli::run(bli::Request::eval_lexicon, {"memory.tbx", "memory.tbx"}, "").counts.at("p1") == 100);

  bli::Options options;
  options.beam = 2;
  const std::string message = THROWN(bli::Error, bli::run(bli::Request::lexicon, {MEMORY}, "x", options)).what();
  CHECK(message.find("`beam` has no effect") == 0);
}

TEST(an_entry_has_examples_and_features) {
  const bli::Lexicon whole = model().run_for_lexicon(bli::Request::lexicon, {MEMORY}, all_entries());
  const bli::Lexicon lexicon = whole.subset(whole.find("house", bli::Side::target));
  CHECK(lexicon.size() == 1 && lexicon.features(0).together == 1 && lexicon.languages().target == "en");
  const bli::Quotation quotation = lexicon.examples(0).at(0).target;
  std::cout << quotation.id << ": " << quotation.sentence << '\n';
  CHECK(quotation.id == "first" && bli::slice(quotation.sentence, quotation.word) == "house");
  CHECK_FAILS(argument, lexicon.examples(1));
  CHECK(bli::load_bitext(MEMORY).languages.source == "de");
}

TEST(vectors_are_mined_without_a_model_and_any_call_reports) {
  const bli::Embeddings vectors = model().embed_side({"the house", "cold water"}, bli::Side::target);
  bli::Options options;
  options.keep_share = 1;
  bli::Report report;
  bli::Call call;
  call.report = &report;
  CHECK(bli::NoModel().mine_vectors(vectors, vectors, options, call).size() == 2 && report.counts.at("pairs") == 2);
  CHECK(bli::devices().at(0).device == bli::Device::cpu && bli::build_has("hub") && !bli::build_has("other"));
}
