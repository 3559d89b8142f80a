package bli.spark;

import bli.Pair;
import bli.Side;
import bli.Words;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;

/** The job: the mining route of {@code bli induce}, stage by stage. */
final class Induce {
    private final SparkSession spark;
    private final JavaSparkContext context;
    private final Arguments arguments;
    private final Consumer<String> notes;
    private final Engine engine;

    private Induce(SparkSession spark, Arguments arguments, Consumer<String> notes) {
        this.spark = spark;
        this.arguments = arguments;
        this.notes = notes;
        context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        engine = Engine.of(arguments, context.getConf());
    }

    static void run(SparkSession spark, Arguments arguments, Consumer<String> notes) throws IOException {
        new Induce(spark, arguments, notes).run();
    }

    private void run() throws IOException {
        Path output = new Path(arguments.output);
        if (output.getFileSystem(context.hadoopConfiguration()).exists(output)) {
            throw new JobException(output + " exists; remove it or name another output");
        }
        Ranking ranking = Ranking.of(context, engine, arguments);
        checkModelAndOptions(context, engine);

        announce("reading the corpora");
        List<Blocks> rows = readRows();
        Blocks sources = rows.get(0);
        Blocks targets = rows.get(1);
        List<Pair> pairs = mine(sources, targets);
        if (pairs.isEmpty()) {
            notes.accept("found no sentences that translate each other");
            rank(ranking, null, sources, targets);
        } else {
            announce("aligning " + pairs.size() + " pairs");
            JavaRDD<byte[]> links = Counting.align(engine, sources, targets, pairs, arguments.shardSize);
            rank(ranking, Counting.count(engine, links), sources, targets);
            links.unpersist(false);
        }
        notes.accept(spark.read().parquet(arguments.output).count() + " entries are in " + arguments.output);
    }

    /** The source's and the target's. */
    private List<Blocks> readRows() throws IOException {
        JavaRDD<String> sourceLines = read(arguments.source);
        JavaRDD<String> targetLines = read(arguments.target);
        boolean paragraphs = Blocks.hasParagraphs(sourceLines) || Blocks.hasParagraphs(targetLines);
        int size = arguments.blockSize;
        Distinct sources = Distinct.of(arguments.source, sourceLines, paragraphs, size);
        Distinct targets = Distinct.of(arguments.target, targetLines, paragraphs, size);
        sourceLines.unpersist(false);
        targetLines.unpersist(false);

        Broadcast<byte[]> words = Retrieval.countWords(engine, sources.texts(), targets.texts());
        Blocks sourceRows = Blocks.of(arguments.source, sources.screen(engine, Side.SOURCE, targets, words), size);
        Blocks targetRows = Blocks.of(arguments.target, targets.screen(engine, Side.TARGET, sources, words), size);
        sources.byKey().unpersist(false);
        targets.byKey().unpersist(false);
        long leftOut = sources.count() - sourceRows.rows() + targets.count() - targetRows.rows();
        if (leftOut > 0) {
            notes.accept("lines left out, as they stand in both corpora or are in the other's language: " + leftOut);
        }
        return List.of(sourceRows, targetRows);
    }

    /** {@code counts} is null if no pairs were mined. */
    private void rank(Ranking ranking, JavaRDD<byte[]> counts, Blocks sources, Blocks targets) {
        announce("counting, retrieving and ranking");
        Retrieval retrieval = Retrieval.of(engine, sources, targets);
        Broadcast<byte[]> words = retrieval.words();
        CollectionAccumulator<String> said = spark.sparkContext().collectionAccumulator();
        if (counts == null) {
            write(retrieval.states().flatMap(states -> ranking.rows(null, words.value(), states, said::add)));
        } else {
            write(counts.cartesian(retrieval.states())
                    .flatMap(parts -> ranking.rows(parts._1(), words.value(), parts._2(), said::add)));
        }
        // A task that ran twice has said everything twice.
        said.value().stream().distinct().forEach(notes);
    }

    /** libbli checks all options in any call. One pair on an executor finds now what would fail after hours. */
    private static void checkModelAndOptions(JavaSparkContext context, Engine engine) {
        context.parallelize(List.of("word"), 1).foreach(word ->
                engine.model().alignPart(List.of(word), List.of(word), Words.RAW, engine.taskOptions()).close());
    }

    private JavaRDD<String> read(String pattern) throws IOException {
        return Input.lines(spark, pattern, arguments.column, arguments.fileOptions()).persist(StorageLevel.DISK_ONLY());
    }

    private List<Pair> mine(Blocks sources, Blocks targets) {
        announce("embedding " + sources.rows() + " and " + targets.rows() + " sentences");
        JavaPairRDD<Integer, byte[]> sourceVectors = Mining.embed(engine, sources, Side.SOURCE);
        JavaPairRDD<Integer, byte[]> targetVectors = Mining.embed(engine, targets, Side.TARGET);
        // Left to the search, a block would be embedded by each executor that needs it at the same moment.
        sourceVectors.union(targetVectors).count();
        announce("searching " + sources.count() + " by " + targets.count() + " blocks");
        List<Pair> pairs = Mining.mine(engine, sourceVectors, targetVectors);
        sourceVectors.unpersist(false);
        targetVectors.unpersist(false);
        return pairs;
    }

    private void write(JavaRDD<Row> rows) {
        spark.createDataFrame(rows, Ranking.SCHEMA).write().parquet(arguments.output);
    }

    private void announce(String stage) {
        context.setJobDescription(stage);
        notes.accept(stage);
    }
}
