package bli.spark;

import bli.ModelOptions;
import bli.Options;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job's command line. Options have the names and defaults of {@code bli induce}. */
@Command(name = "bli-spark", separator = " ", sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100,
        description = "A lexicon from two monolingual corpora, as Parquet: source, target, score, count and rank")
final class Arguments {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Text or Parquet: a file, a folder or a pattern")
    String source;

    @Parameters(index = "1", paramLabel = "TARGET", description = "The same in the target language")
    String target;

    @Option(names = {"-o", "--output"}, required = true, paramLabel = "DIR", description = "It must not exist")
    String output;

    @Option(names = "--column", paramLabel = "NAME", description = "The text in Parquet [default: ${DEFAULT-VALUE}]")
    String column = "text";

    @Option(names = "--block-size", paramLabel = "N", converter = Count.class,
            description = "Sentences that are embedded and searched together [default: ${DEFAULT-VALUE}]")
    int blockSize = 50_000;

    @Option(names = "--shard-size", paramLabel = "N", converter = Count.class,
            description = "Pairs that are aligned and counted together [default: ${DEFAULT-VALUE}]")
    int shardSize = 10_000;

    @Option(names = "--model", paramLabel = "NAME|DIR",
            description = "A name on the Hugging Face hub, or a folder on every executor [default: LaBSE]")
    String model = "";

    @Option(names = "--device", paramLabel = "DEVICE", description = "auto, cpu or cuda")
    ModelOptions.Device device = ModelOptions.Device.AUTO;

    @Option(names = "--precision", paramLabel = "PRECISION", description = "auto, f32, int8, f16 or fp8")
    ModelOptions.Precision precision = ModelOptions.Precision.AUTO;

    @Option(names = "--threads", paramLabel = "N", converter = Count.class,
            description = "CPU threads of an executor [default: spark.executor.cores, or one for each core]")
    int threads;

    @Option(names = "--source-lang", paramLabel = "CODE", description = "Such as de, for mBART and NLLB encoders")
    String sourceLanguage = "";

    @Option(names = "--target-lang", paramLabel = "CODE", description = "Such as en")
    String targetLanguage = "";

    @Option(names = "--preset", paramLabel = "PRESET", description = "The defaults of the options below: best or paper")
    private Options.Preset preset = Options.Preset.BEST;

    @Option(names = {"-k", "--neighbours"}, paramLabel = "K", converter = Count.class,
            description = "Nearest neighbours per sentence [default: 4]")
    private int neighbours;

    @Option(names = "--threshold", paramLabel = "SCORE",
            description = "Keep pairs that score over this [default: where the scores rise above chance]")
    private Float threshold;

    @Option(names = "--keep", paramLabel = "SHARE", converter = Share.class,
            description = "Keep only this share of all pairs, or of those over --threshold")
    private float keep;

    @Option(names = "--aligner", paramLabel = "ALIGNER", description = "context, argmax, itermax, match or softmax")
    private Options.Aligner aligner = Options.Aligner.DEFAULT;

    @Option(names = "--seed-lexicon", paramLabel = "FILE", description = "Known translations, to train a filter on")
    String seedLexicon;

    @Option(names = "--top", paramLabel = "N", converter = Count.class,
            description = "Keep at most this many translations of a word")
    private int top;

    @Option(names = "--min-count", paramLabel = "N", converter = Count.class,
            description = "Leave out entries with fewer links")
    private int minCount;

    @Option(names = "--max-vocabulary", paramLabel = "N", converter = Count.class,
            description = "The commonest words of each corpus that get a translation without links [default: 100000]")
    private int maxVocabulary;

    @Option(names = "--min-score", paramLabel = "SCORE", description = "Leave out entries that score below this")
    private Float minScore;

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Print this help")
    boolean help;

    static Arguments parse(String... words) {
        Arguments arguments = new Arguments();
        new CommandLine(arguments).setSeparator("=").setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words);
        return arguments;
    }

    Options options() {
        Options options = Options.DEFAULT.withPreset(preset).withNeighbours(neighbours).withKeepShare(keep)
                .withAligner(aligner).withTop(top).withMinCount(minCount).withMaxVocabulary(maxVocabulary);
        options = threshold == null ? options : options.withThreshold(threshold);
        return minScore == null ? options : options.withMinScore(minScore);
    }

    /** Refuses zero, which libbli would take for the default. */
    static final class Count implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("0*[1-9][0-9]{0,8}")) {
                throw new CommandLine.TypeConversionException(text + " is not a number from 1 to 999999999");
            }
            return Integer.valueOf(text);
        }
    }

    /** Refuses zero likewise. */
    static final class Share implements CommandLine.ITypeConverter<Float> {
        @Override
        public Float convert(String text) {
            float share = Float.parseFloat(text);
            if (!(share > 0 && share <= 1)) {
                throw new CommandLine.TypeConversionException(text + " is not over 0 and at most 1");
            }
            return share;
        }
    }
}
