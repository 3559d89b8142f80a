package bli.spark;

import bli.FileOptions;
import bli.Lexicon;
import bli.Options;
import bli.Part;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** From the merged parts to the rows of the output, in one task. {@code seedName} is null without a seed lexicon. */
record Ranking(Engine engine, String seedName, FileOptions seedOptions) implements Serializable {
    static final StructType SCHEMA = new StructType().add("source", "string", false).add("target", "string", false)
            .add("score", "float", false).add("count", "long", false).add("rank", "long", false);

    /** Has Spark ship the seed lexicon, and reads it once now so that a bad one fails before the work. */
    static Ranking of(JavaSparkContext context, Engine engine, Arguments arguments) throws IOException {
        FileOptions seedOptions = arguments.fileOptions();
        if (arguments.seedLexiconFile == null) {
            return new Ranking(engine, null, seedOptions);
        }
        Path seed = new Path(arguments.seedLexiconFile);
        if (!seed.getFileSystem(context.hadoopConfiguration()).exists(seed)) {
            throw new JobException(seed + ": no such file");
        }
        context.addFile(seed.getFileSystem(context.hadoopConfiguration()).makeQualified(seed).toUri().toString());
        Ranking ranking = new Ranking(engine, seed.getName(), seedOptions);
        ranking.loadSeed().close();
        return ranking;
    }

    private Lexicon loadSeed() {
        return seedName == null ? null : Lexicon.load(java.nio.file.Path.of(SparkFiles.get(seedName)), seedOptions);
    }

    /** {@code countBytes} is null if no pairs were mined. */
    Iterator<Row> rows(byte[] countBytes, byte[] wordBytes, byte[] stateBytes, Consumer<String> notes) {
        Options options = engine.taskOptions();
        try (Part counts = countBytes == null ? null : Part.of(countBytes);
                Part words = Part.of(wordBytes);
                Part states = Part.of(stateBytes);
                Lexicon seed = loadSeed();
                Lexicon lexicon = engine.model().induceFromParts(
                        counts, words, states, seed == null ? options : options.withSeedLexicon(seed))) {
            lexicon.notes().forEach(notes);
            List<Lexicon.Entry> entries = lexicon.entries();
            return IntStream.range(0, entries.size()).mapToObj(i -> row(entries.get(i), i + 1)).iterator();
        }
    }

    private static Row row(Lexicon.Entry entry, long rank) {
        return RowFactory.create(entry.source(), entry.target(), entry.score(), entry.count(), rank);
    }
}
