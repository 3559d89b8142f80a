// What each stage computes and refuses.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "check.hpp"

using namespace std::literals;
using bli::ItemStatus;
using Spans = std::vector<bli::Span>;

static const std::vector<std::string> sentences = {"the house is small", "water is cold", "a train leaves"};

static bool same_entries(const bli::Lexicon& a, const bli::Lexicon& b) {
  const auto left = a.entries(), right = b.entries();
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](const auto& x, const auto& y) {
    return x.source == y.source && x.target == y.target && std::abs(x.score - y.score) < 1e-4f &&
           x.link_count == y.link_count;
  });
}

TEST(embeds_unit_vectors) {
  const bli::Description description = model().describe();
  CHECK(description.dimension == 48 && description.layers > 0 && description.device.find("cpu") == 0);
  const bli::Embeddings vectors = model().embed(sentences);
  CHECK(vectors.size() == 3 && vectors.values.size() == 3 * 48);
  CHECK(std::abs(std::inner_product(vectors.row(2), vectors.row(2) + 48, vectors.row(2), 0.0) - 1) < 1e-5);
}

TEST(mines_text_and_vectors_alike) {
  const bli::Texts targets = {sentences[1], sentences[2]};
  bli::Options options;
  options.threshold = 0.0f;
  const auto from_text = model().mine(sentences, targets, options);
  const auto from_vectors = model().mine_vectors(model().embed(sentences), model().embed(targets), options);
  CHECK(from_text.size() == 2 && from_vectors.size() == 2);
  for (size_t pair = 0; pair < 2; pair++) {
    CHECK(from_text[pair].source == from_text[pair].target + 1 && from_text[pair].source == from_vectors[pair].source);
  }
  options.threshold = 100.0f;
  CHECK(model().mine(sentences, targets, options).empty());
}

TEST(a_bad_item_leaves_the_others_alone) {
  const bli::Texts mixed = {sentences[0], "\xff", sentences[2]};
  const std::vector<ItemStatus> expected = {ItemStatus::ok, ItemStatus::invalid, ItemStatus::ok};
  const bli::Embeddings good = model().embed(sentences), vectors = model().embed(mixed);
  CHECK(vectors.statuses == expected && *vectors.row(1) == 0);
  CHECK(std::equal(good.row(2), good.row(2) + 48, vectors.row(2)));
  const bli::Scores scores = model().score(sentences, mixed);
  CHECK(scores.statuses == expected && scores.values[0] > 1 && scores.values[1] == 0);
  const auto aligned = model().align(sentences, mixed, bli::Words::raw, argmax()).all();
  CHECK(aligned[1].status == ItemStatus::invalid && aligned[1].links.empty() && aligned[2].links.size() == 3);
  CHECK(aligned[2].links == model().align_pair(sentences[2], sentences[2], argmax()).links);
}

TEST(aligns_raw_text_spaces_and_given_words) {
  const std::string text = "Grüße, Welt!";
  bli::Options options = argmax();
  CHECK(model().align_pair(text, text, options).similarities.empty());
  options.keep_similarities = true;
  const bli::Alignment raw = model().align_pair(text, "so " + text, options);
  CHECK(raw.source_words.size() == 4 && bli::slice(text, raw.source_words[0]) == "Grüße");
  CHECK(raw.target_words.size() == 5 && raw.similarities.size() == 20);
  CHECK(model().align({text}, {text}, bli::Words::spaces)[0].source_words == Spans{{0, 8}, {9, 14}});
  const Spans left = {{0, 7}, {9, 13}}, right = {{9, 13}};
  const bli::Alignment given = model().align_words({text}, {left}, {text}, {right}, options)[0];
  CHECK(given.source_words == left && given.target_words == right && given.links.size() == 1);
}

TEST(projects_spans) {
  const bli::Alignments aligned =
      model().align(sentences, {"  " + sentences[0], sentences[1], sentences[2]}, bli::Words::raw, argmax());
  const auto projected = aligned.project({{{4, 9}, {4, 12}}, {{5, 0}}, {}});
  CHECK(projected[0].status == ItemStatus::ok && projected[0].places == Spans{{6, 11}, {6, 14}});
  CHECK(projected[1].status == ItemStatus::invalid && projected[2].places.empty());
}

TEST(emoji_and_nul_survive) {
  const std::string word = "a\0😀"s, text = word + " b";
  CHECK(bli::slice(text, model().align({text}, {text}, bli::Words::spaces)[0].target_words[0]) == word);
  const bli::Lexicon lexicon = bli::Lexicon::from_words({word, "Haus"}, {"𠮷\0x"sv, "house"});
  CHECK(lexicon.entries()[0].source == word && lexicon.lookup(word).at(0).target == "𠮷\0x"sv);
  CHECK(lexicon.lookup("HAUS").at(0).target == "house" && lexicon.lookup("a").empty());
}

TEST(makes_saves_and_loads_lexicons) {
  const bli::Lexicon lexicon = model().lexicon(sentences, sentences, bli::Words::raw, argmax());
  CHECK(lexicon.sentence_pairs() == 3 && lexicon.lookup("is").at(0).link_count == 2);
  lexicon.save("lexicon.tsv");
  CHECK(same_entries(bli::Lexicon::load("lexicon.tsv"), lexicon));

  bli::Lists<bli::Link> links;
  for (const auto& pair : model().align(sentences, sentences, bli::Words::raw, argmax()).all()) {
    links.push_back(pair.links);
  }
  CHECK(same_entries(model().lexicon_from_links(sentences, sentences, links), lexicon));
  CHECK(bli::NoModel().lexicon_from_links(sentences, sentences, links).lookup("is").at(0).target == "is");
}

TEST(fast_align_needs_no_model_and_can_be_kept) {
  const bli::Texts sources = {"das haus", "das buch", "ein buch"}, targets = {"the house", "the book", "a book"};
  const bli::Alignments trained = bli::NoModel().align(sources, targets);
  trained.trained_aligner().save("aligner.bin");
  const auto aligner = bli::TrainedAligner::load("aligner.bin");
  bli::Options options;
  options.trained_aligner = &aligner;
  CHECK(trained[1].links.size() == 2);
  CHECK(bli::NoModel().align_pair("das buch", "the book", options).links == trained[1].links);
  CHECK(bli::NoModel().lexicon(sources, targets).lookup("buch").at(0).target == "book");
}

TEST(a_saved_filter_repeats_the_seed) {
  const auto lines = example_lines("en.txt");
  bli::Texts words;
  for (const bli::Entry& entry : model().lexicon(lines, lines, bli::Words::raw, argmax()).entries()) {
    words.push_back(entry.source);
  }
  const auto seed = bli::Lexicon::from_words(words, words);
  // Pairs that do not match give the filter wrong entries to learn from.
  auto targets = lines;
  std::reverse(targets.begin(), targets.begin() + static_cast<long>(targets.size() / 2));
  bli::Options options = argmax();
  options.seed_lexicon = &seed;
  const bli::Lexicon seeded = model().lexicon(lines, targets, bli::Words::raw, options);
  seeded.filter().save("filter.bin");
  const auto filter = bli::Filter::load("filter.bin");
  options.seed_lexicon = nullptr;
  options.filter = &filter;
  CHECK(seeded.size() > 0 && same_entries(model().lexicon(lines, targets, bli::Words::raw, options), seeded));
}

TEST(tags_are_carried_over) {
  const auto tagged = model().project({"x <b>H2O</b> y", "\xff"}, {"a & H2O z", "b"});
  CHECK(tagged[0].text == "a &amp; <b>H2O</b> z" && tagged[0].confidences == std::vector<float>{1});
  CHECK(tagged[1].status == ItemStatus::invalid && tagged[1].text.empty());
}

TEST(empty_batches_give_empty_results) {
  CHECK(model().embed({}).size() == 0 && model().score({}, {}).values.empty());
  CHECK(model().align({}, {}).project({}).empty() && model().mine({}, {}).empty());
  CHECK(model().induce({}, {}).entries().empty() && bli::Lexicon::from_words({}, {}).size() == 0);
  CHECK(model().align_pair({}, "word").status == ItemStatus::empty);
}

TEST(failures_are_exceptions) {
  CHECK(THROWN(bli::Error, model().mine(sentences, {"a", "\xff"})).what() == "target 1: invalid UTF-8 at byte 0"s);
  CHECK_FAILS(model, bli::Model("./missing"));
  CHECK_FAILS(io, bli::Lexicon::load("missing.tsv"));
  CHECK_FAILS(input, model().align_pair("\xff", "a"));
  CHECK_FAILS(limit, model().align_pair(std::string(5000, '!'), "a"));
  CHECK_FAILS(argument, model().align(sentences, sentences).trained_aligner());
  bli::Options options;
  options.neighbours = 65;
  CHECK_FAILS(argument, model().mine(sentences, sentences, options));
}

TEST(unequal_lengths_are_refused) {
  const float values[4] = {1, 0, 0, 1};
  CHECK_FAILS(argument, model().mine_vectors({values, 1, 4}, {values, 2, 2}));
  CHECK_FAILS(argument, model().score(sentences, {"one"}));
  CHECK_FAILS(argument, model().lexicon_from_links(sentences, sentences, {}));
  CHECK_FAILS(argument, model().align(sentences, sentences).project({}));
  THROWN(std::out_of_range, model().align(sentences, sentences)[3]);
}
