package bli.spark;

import static org.apache.spark.sql.functions.col;

import bli.FileOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** A corpus's lines, in an order that a retried task repeats: its files by path, each from its start. */
final class Input {
    private static final long RANGE_BYTES = 32 << 20;
    private static final byte[] PARQUET_MAGIC = {'P', 'A', 'R', '1'};

    private Input() { }

    static JavaRDD<String> lines(SparkSession spark, String pattern, String column, FileOptions options)
            throws IOException {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        Path path = new Path(pattern);
        FileSystem system = path.getFileSystem(context.hadoopConfiguration());
        FileStatus[] matches = system.globStatus(path);
        if (matches == null || matches.length == 0) {
            throw new JobException(pattern + ": no such file or folder");
        }
        List<FileStatus> files = new ArrayList<>();
        addFiles(system, matches, files);
        if (files.isEmpty()) {
            throw new JobException(pattern + ": the corpus is empty");
        }
        files.sort(Comparator.comparing(file -> file.getPath().toString()));
        if (isParquet(system, files.get(0))) {
            return parquet(spark, pattern, column);
        }
        return text(context, files, RANGE_BYTES, options);
    }

    /** Leaves out empty files and, as Spark does, those such as _SUCCESS in a folder. */
    private static void addFiles(FileSystem system, FileStatus[] entries, List<FileStatus> files) throws IOException {
        for (FileStatus entry : entries) {
            if (entry.isDirectory()) {
                addFiles(system, system.listStatus(entry.getPath(), path -> !path.getName().matches("[._].*")), files);
            } else if (entry.getLen() > 0) {
                files.add(entry);
            }
        }
    }

    private static boolean isParquet(FileSystem system, FileStatus file) throws IOException {
        try (FSDataInputStream bytes = system.open(file.getPath())) {
            if (!Arrays.equals(bytes.readNBytes(PARQUET_MAGIC.length), PARQUET_MAGIC)) {
                return false;
            }
            bytes.seek(file.getLen() - PARQUET_MAGIC.length);
            return Arrays.equals(bytes.readNBytes(PARQUET_MAGIC.length), PARQUET_MAGIC);
        }
    }

    static JavaRDD<String> text(JavaSparkContext context, List<FileStatus> files, long rangeBytes,
            FileOptions options) {
        List<Tuple2<String, Long>> ranges = files.stream().flatMap(file ->
                LongStream.iterate(0, start -> start < file.getLen(), start -> start + rangeBytes)
                        .mapToObj(start -> new Tuple2<>(file.getPath().toString(), start))).toList();
        Broadcast<SerializableConfiguration> conf =
                context.broadcast(new SerializableConfiguration(context.hadoopConfiguration()));
        return context.parallelize(ranges, ranges.size()).flatMap(range -> {
            Configuration hadoop = conf.value().value();
            long start = range._2();
            RangeLines lines = new RangeLines(new Path(range._1()), hadoop, start, start + rangeBytes, options);
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> lines.close());
            return lines;
        });
    }

    private static JavaRDD<String> parquet(SparkSession spark, String pattern, String column) {
        Dataset<Row> table = spark.read().option("recursiveFileLookup", true).parquet(pattern);
        List<String> texts = Stream.of(table.schema().fields())
                .filter(field -> field.dataType().equals(DataTypes.StringType)).map(field -> field.name()).toList();
        if (!texts.contains(column)) {
            throw new JobException(pattern + ": no text column \"" + column + "\"; name one with --column: " + texts);
        }
        // Spark reads the largest files first. The cast keeps it from replacing invalid UTF-8.
        return table.select(col("_metadata.file_path").as("file"), col("_metadata.row_index").as("row"),
                        col("`" + column.replace("`", "``") + "`").cast(DataTypes.BinaryType).as("text"))
                .sort("file", "row").javaRDD().map(Input::decode);
    }

    private static String decode(Row row) {
        byte[] utf8 = row.isNullAt(2) ? new byte[0] : (byte[]) row.get(2);
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
        } catch (CharacterCodingException invalid) {
            throw new JobException(row.getString(0) + ": row " + (row.getLong(1) + 1) + ": invalid UTF-8");
        }
    }
}
