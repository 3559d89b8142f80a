// Prints the lexicon of two text files: induce SOURCE TARGET [MODEL [THRESHOLD]]
#include <bli.hpp>
#include <iomanip>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: induce SOURCE TARGET [MODEL [THRESHOLD]]");
  const bli::Texts sources = bli::load_corpus(argv[1]).lines, targets = bli::load_corpus(argv[2]).lines;
  bli::Options options;
  if (argc > 4) options.threshold = std::stof(argv[4]);

  const bli::Model model(argc > 3 ? argv[3] : "");
  std::cout << std::fixed << std::setprecision(4);
  for (const bli::Entry& entry : model.induce(sources, targets, options).entries()) {
    std::cout << entry.source << '\t' << entry.target << '\t' << entry.score << '\t' << entry.link_count << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
