// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli.spark;

import bli.FileOptions;
import bli.ModelOptions;
import bli.Options;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The flags of {@code bli induce} that the job has. One that is not given is null. */
abstract class OptionFlags {
    @Option(names = {"--preset"}, paramLabel = "PRESET",
            description = "The defaults of the other options. One of best, paper.")
    Options.Preset preset;

    @Option(names = {"--random-seed"}, paramLabel = "N",
            description = "The random seed of training and sampling. Training word vectors repeats exactly only on "
                    + "one thread. Default: 0.")
    Long randomSeed;

    @Option(names = {"--source-lang"}, paramLabel = "TAG",
            description = "The source language, such as de, for files and models that have several, and for the "
                    + "files that are written.")
    String sourceLanguage;

    @Option(names = {"--target-lang"}, paramLabel = "TAG",
            description = "The target language.")
    String targetLanguage;

    @Option(names = {"--encoding"}, paramLabel = "NAME",
            description = "The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252.")
    String encoding;

    @Option(names = {"--top"}, paramLabel = "N", converter = Converters.Count.class,
            description = "Keep at most this many translations of a word. Default: all that score enough; from "
                    + "files of word vectors, 1.")
    Integer top;

    @Option(names = {"--min-score"}, paramLabel = "SCORE",
            description = "Leave out entries that score below this. From 0 to 1. Default: 0.2 for a word's best "
                    + "translation, 0.3 for its others; none in a termbase.")
    Float minScore;

    @Option(names = {"--min-count"}, paramLabel = "N",
            description = "Leave out entries with fewer links. 1 keeps only words that were linked in sentence "
                    + "pairs.")
    Integer minCount;

    @Option(names = {"--max-vocabulary"}, paramLabel = "N", converter = Converters.Count.class,
            description = "Use only so many of each language's commonest words, in word retrieval or from files of "
                    + "word vectors. Default: 100000 in retrieval; all in a file.")
    Integer maxVocabulary;

    @Option(names = {"--seed-lexicon"}, paramLabel = "FILE",
            description = "A file of known translations, to train a filter on or to map word vectors by.")
    String seedLexiconFile;

    @Option(names = {"-k", "--neighbours"}, paramLabel = "N", converter = Converters.Count.class,
            description = "Nearest neighbours of each sentence. From 1 to 64. Default: 4.")
    Integer neighbours;

    @Option(names = {"--margin"}, paramLabel = "MARGIN",
            description = "How a pair's cosine is set against its neighbours'. One of ratio, distance, absolute.")
    Options.Margin margin;

    @Option(names = {"--retrieval"}, paramLabel = "RETRIEVAL",
            description = "Which best matches become pairs. One of max, intersect, forward, backward.")
    Options.Retrieval retrieval;

    @Option(names = {"--threshold"}, paramLabel = "SCORE",
            description = "Keep the mined pairs that score over this. Default: where the scores rise above chance.")
    Float threshold;

    @Option(names = {"--keep"}, paramLabel = "SHARE", converter = Converters.Share.class,
            description = "Keep only this share, the best, of all mined pairs or of those over --threshold. From 0 "
                    + "to 1.")
    Float keepShare;

    @Option(names = {"--aligner"}, paramLabel = "ALIGNER",
            description = "How words are linked. Default: context, or the method of a trained aligner. One of "
                    + "context, argmax, itermax, match, softmax.")
    Options.Aligner aligner;

    @Option(names = {"--level"}, paramLabel = "LEVEL",
            description = "What alignment compares. One of subword, word.")
    Options.Level level;

    @Option(names = {"--distortion"}, paramLabel = "X",
            description = "How much argmax, itermax and match prefer words at similar positions. From 0 to 1. "
                    + "Default: 0.")
    Float distortion;

    @Option(names = {"--link-threshold"}, paramLabel = "X", converter = Converters.Share.class,
            description = "The score that a link of the context or softmax aligner must exceed. From 0 to 1. "
                    + "Default: what suits the model.")
    Float linkThreshold;

    @Option(names = {"--model"}, paramLabel = "NAME|DIR",
            description = "The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a "
                    + "folder. Default: sentence-transformers/LaBSE.")
    String model;

    @Option(names = {"--adapter"}, paramLabel = "DIR",
            description = "The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and "
                    + "nothing else.")
    String adapter;

    @Option(names = {"--pooling"}, paramLabel = "POOLING",
            description = "How a sentence's vector is made, for an encoder without modules.json. One of mean, cls, "
                    + "max, last.")
    ModelOptions.Pooling pooling;

    @Option(names = {"--cache-dir"}, paramLabel = "DIR",
            description = "Where models from the hub are kept. Default: the cache that Python's huggingface_hub "
                    + "uses.")
    String cacheDir;

    @Option(names = {"--device"}, paramLabel = "DEVICE",
            description = "Where a model or a search runs. One of auto, cpu, cuda.")
    ModelOptions.Device device;

    @Option(names = {"--precision"}, paramLabel = "PRECISION",
            description = "The model's arithmetic. One of auto, f32, int8, f16, fp8.")
    ModelOptions.Precision precision;

    @Option(names = {"--threads"}, paramLabel = "N",
            description = "The CPU threads of a model that is opened, or of work without one. Default: one for each "
                    + "core.")
    Integer threads;

    Options options() {
        Options options = Options.DEFAULT;
        options = preset == null ? options : options.withPreset(preset);
        options = randomSeed == null ? options : options.withRandomSeed(randomSeed);
        options = sourceLanguage == null ? options : options.withSourceLanguage(sourceLanguage);
        options = targetLanguage == null ? options : options.withTargetLanguage(targetLanguage);
        options = top == null ? options : options.withTop(top);
        options = minScore == null ? options : options.withMinScore(minScore);
        options = minCount == null ? options : options.withMinCount(minCount);
        options = maxVocabulary == null ? options : options.withMaxVocabulary(maxVocabulary);
        options = neighbours == null ? options : options.withNeighbours(neighbours);
        options = margin == null ? options : options.withMargin(margin);
        options = retrieval == null ? options : options.withRetrieval(retrieval);
        options = threshold == null ? options : options.withThreshold(threshold);
        options = keepShare == null ? options : options.withKeepShare(keepShare);
        options = aligner == null ? options : options.withAligner(aligner);
        options = level == null ? options : options.withLevel(level);
        options = distortion == null ? options : options.withDistortion(distortion);
        options = linkThreshold == null ? options : options.withLinkThreshold(linkThreshold);
        options = threads == null ? options : options.withThreads(threads);
        return options;
    }

    ModelOptions modelOptions() {
        ModelOptions options = ModelOptions.DEFAULT;
        options = sourceLanguage == null ? options : options.withSourceLanguage(sourceLanguage);
        options = targetLanguage == null ? options : options.withTargetLanguage(targetLanguage);
        options = adapter == null ? options : options.withAdapter(Path.of(adapter));
        options = pooling == null ? options : options.withPooling(pooling);
        options = cacheDir == null ? options : options.withCacheDir(Path.of(cacheDir));
        options = device == null ? options : options.withDevice(device);
        options = precision == null ? options : options.withPrecision(precision);
        options = threads == null ? options : options.withThreads(threads);
        return options;
    }

    FileOptions fileOptions() {
        FileOptions options = FileOptions.DEFAULT;
        options = sourceLanguage == null ? options : options.withSourceLanguage(sourceLanguage);
        options = targetLanguage == null ? options : options.withTargetLanguage(targetLanguage);
        options = encoding == null ? options : options.withEncoding(encoding);
        return options;
    }
}
