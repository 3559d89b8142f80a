// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli.spark;

/** Names the options in a message of the library by their flags. */
final class FlagNames {
    private static final String[][] NAMES = {
        {"withPreset()", "--preset"},
        {"withRandomSeed()", "--random-seed"},
        {"withSourceLanguage()", "--source-lang"},
        {"withTargetLanguage()", "--target-lang"},
        {"withEncoding()", "--encoding"},
        {"withTop()", "--top"},
        {"withMinScore()", "--min-score"},
        {"withMinCount()", "--min-count"},
        {"withMaxVocabulary()", "--max-vocabulary"},
        {"withSeedLexiconFile()", "--seed-lexicon"},
        {"withNeighbours()", "--neighbours"},
        {"withMargin()", "--margin"},
        {"withRetrieval()", "--retrieval"},
        {"withThreshold()", "--threshold"},
        {"withKeepShare()", "--keep"},
        {"withAligner()", "--aligner"},
        {"withLevel()", "--level"},
        {"withDistortion()", "--distortion"},
        {"withLinkThreshold()", "--link-threshold"},
        {"withModel()", "--model"},
        {"withAdapter()", "--adapter"},
        {"withPooling()", "--pooling"},
        {"withCacheDir()", "--cache-dir"},
        {"withDevice()", "--device"},
        {"withPrecision()", "--precision"},
        {"withThreads()", "--threads"},
    };

    private FlagNames() { }

    static String putIn(String message) {
        for (String[] name : NAMES) {
            message = message.replace(name[0], name[1]);
        }
        return message;
    }
}
