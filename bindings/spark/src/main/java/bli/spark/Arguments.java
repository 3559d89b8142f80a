package bli.spark;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job's command line. Options have the names and defaults of {@code bli induce}. */
@Command(name = "bli-spark", separator = " ", sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 100,
        description = "A lexicon from two monolingual corpora, as Parquet: source, target, score, count and rank")
final class Arguments extends OptionFlags {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "Text or Parquet: a file, a folder or a pattern")
    String source;

    @Parameters(index = "1", paramLabel = "TARGET", description = "The same in the target language")
    String target;

    @Option(names = {"-o", "--output"}, required = true, paramLabel = "DIR", description = "It must not exist")
    String output;

    @Option(names = "--column", paramLabel = "NAME", description = "The text in Parquet [default: ${DEFAULT-VALUE}]")
    String column = "text";

    @Option(names = "--block-size", paramLabel = "N", converter = Converters.Count.class,
            description = "Sentences that are embedded and searched together [default: ${DEFAULT-VALUE}]")
    int blockSize = 50_000;

    @Option(names = "--shard-size", paramLabel = "N", converter = Converters.Count.class,
            description = "Pairs that are aligned and counted together [default: ${DEFAULT-VALUE}]")
    int shardSize = 10_000;

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Print this help")
    boolean help;

    static Arguments parse(String... words) {
        Arguments arguments = new Arguments();
        new CommandLine(arguments).setSeparator("=").setCaseInsensitiveEnumValuesAllowed(true).parseArgs(words);
        return arguments;
    }
}
