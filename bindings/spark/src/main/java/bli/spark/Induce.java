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
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;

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
        JavaRDD<String> sourceLines = read(arguments.source);
        JavaRDD<String> targetLines = read(arguments.target);
        boolean paragraphs = Blocks.hasParagraphs(sourceLines) || Blocks.hasParagraphs(targetLines);
        Blocks sources = Blocks.of(arguments.source, sourceLines, paragraphs, arguments.blockSize);
        Blocks targets = Blocks.of(arguments.target, targetLines, paragraphs, arguments.blockSize);
        sourceLines.unpersist(false);
        targetLines.unpersist(false);

        List<Pair> pairs = mine(sources, targets);
        if (pairs.isEmpty()) {
            write(context.emptyRDD());
            notes.accept("found no sentences that translate each other, so the lexicon is empty");
            return;
        }
        announce("aligning " + pairs.size() + " pairs");
        JavaRDD<byte[]> links = Counting.align(engine, sources, targets, pairs, arguments.shardSize);
        JavaRDD<byte[]> counts = Counting.count(engine, links);
        announce("counting and ranking");
        write(counts.flatMap(ranking::rows));
        links.unpersist(false);
        notes.accept(spark.read().parquet(arguments.output).count() + " entries are in " + arguments.output);
    }

    /** libbli checks all options in any call. One pair on an executor finds now what would fail after hours. */
    private static void checkModelAndOptions(JavaSparkContext context, Engine engine) {
        context.parallelize(List.of("word"), 1).foreach(word ->
                engine.model().alignPart(List.of(word), List.of(word), Words.RAW, engine.taskOptions()).close());
    }

    private JavaRDD<String> read(String pattern) throws IOException {
        return Input.lines(spark, pattern, arguments.column).persist(StorageLevel.DISK_ONLY());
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
