// Translators, the methods that use them, and files.
#include <iterator>

#include "check.hpp"

using bli::ItemStatus;
using Strings = std::vector<std::string>;

// These and their translations are from the translator's expected.json. The second reaches the limit.
static const Strings english = {"The old bridge is closed to lorries.",
                                "A software update drained the batteries of older tablets."};

static bli::Translator open_translator() { return bli::Translator(CHECKOUT "/tests/data/translators/t5"); }

static bli::Options to_german() {
  bli::Options options;
  options.source_language = "en";
  options.target_language = "de";
  options.max_length = 16;
  return options;
}

TEST(translates_each_item) {
  const bli::Translator translator = open_translator();
  bool reported = false;
  const auto note = [&](const bli::Progress& progress) { reported |= progress.stage == bli::Stage::translate; };
  const auto german = translator.translate({english[0], "\xff", english[1]}, to_german(), {note});
  CHECK(german.texts == Strings{"policeich", "", "Jenpp sea and sea and sea and sea and sea and sea and sea"});
  CHECK(reported && german.statuses == std::vector{ItemStatus::ok, ItemStatus::invalid, ItemStatus::cut});
  CHECK(translator.translate({}, to_german()).texts.empty());
  CHECK_FAILS(argument, translator.translate(english, {}));
  bli::Options wide = to_german(), sampled = to_german(), with_nul = to_german();
  wide.beam = 33;
  sampled.top_p = 2;
  with_nul.target_language += '\0';
  for (const auto& bad : {wide, sampled, with_nul}) CHECK_FAILS(argument, translator.translate(english, bad));
}

TEST(induces_from_generated_pairs) {
  const bli::Translator translator = open_translator();
  bli::Options options = to_german();
  options.translator = &translator;
  options.method = bli::Method::generate;
  const bli::Bitext pairs = bli::NoModel().induce(english, {"Das Haus ist klein."}, options).generated();
  CHECK(pairs.sources.at(0) == english[0] && pairs.targets.at(0) == "policeich");
  options.method = bli::Method::both;
  CHECK(model().induce(english, {"Das Haus ist klein."}, options).generated().targets == pairs.targets);
  CHECK(model().induce(english, english).generated().sources.empty());
}

TEST(an_encoder_is_told_its_languages) {
  const char* folder = CHECKOUT "/tests/data/translators/mbart50";
  THROWN(bli::Error, bli::Model(folder).mine(english, english));
  bli::ModelOptions options;
  options.source_language = "en";
  options.target_language = "de";
  CHECK(bli::Model(folder, options).score(english, english).statuses.at(0) == ItemStatus::ok);
}

TEST(reads_and_writes_files_with_options) {
  std::ofstream("latin.txt") << "T\xfcr\tdoor\nHaus\thouse\n";
  bli::FileOptions options;
  CHECK_FAILS(input, bli::load_corpus("latin.txt"));
  options.keep_going = true;
  CHECK(bli::load_corpus("latin.txt", options).malformed == 1);
  options.encoding = "windows-1252";
  CHECK(bli::load_corpus("latin.txt", options).lines == Strings{"Tür\tdoor", "Haus\thouse"});
  options.source_language = "de";
  options.target_language = "en";
  bli::Lexicon::load("latin.txt", options).save("terms.tbx", options);
  std::ifstream file("terms.tbx");
  const std::string terms(std::istreambuf_iterator<char>(file), {});
  CHECK(terms.find("Tür") != std::string::npos && terms.find("lang=\"de\"") != std::string::npos);

  std::ofstream("pairs.txt") << "Haus,house\n";
  const bli::Bitext pairs = bli::load_bitext("pairs.txt", {bli::BitextFormat::csv});
  CHECK(pairs.sources == Strings{"Haus"} && pairs.targets == Strings{"house"} && pairs.malformed == 0);

  std::ofstream("wide.txt") << "a\tb\tc\nhouse\t1\tHaus\n";
  options.columns = "c,a";
  const bli::Bitext picked = bli::load_bitext("wide.txt", options);
  CHECK(picked.sources == Strings{"", "Haus"} && picked.notes == Strings{"wide.txt:1: read as a header"});
}
