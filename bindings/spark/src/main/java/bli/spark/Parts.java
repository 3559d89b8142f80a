package bli.spark;

import bli.Options;
import bli.Part;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Spark moves and stores parts as bytes. They are native handles only for the length of a call. */
final class Parts {
    private static final int PARTS_PER_MERGE = 8;

    private Parts() { }

    static byte[] take(Part part) {
        try (part) {
            return part.bytes();
        }
    }

    /** Moves the parts out of Java's heap one by one, and frees them after the action. */
    static <T> T withAll(Iterator<byte[]> all, Function<List<Part>, T> action) {
        List<Part> parts = new ArrayList<>();
        try {
            all.forEachRemaining(bytes -> parts.add(Part.of(bytes)));
            return action.apply(parts);
        } finally {
            parts.forEach(Part::close);
        }
    }

    static byte[] merge(Iterator<byte[]> all, Options options) {
        return take(withAll(all, parts -> Part.merge(parts, options)));
    }

    /** A tree of merges whose root is on an executor. Spark's treeReduce would do the last level on the driver. */
    static JavaRDD<byte[]> mergeAll(Engine engine, JavaRDD<byte[]> parts) {
        if (parts.getNumPartitions() == 1) {
            return parts;
        }
        return mergeAll(engine, parts.keyBy(part -> TaskContext.getPartitionId() / PARTS_PER_MERGE)
                .partitionBy(new HashPartitioner(groups(parts.getNumPartitions(), PARTS_PER_MERGE))).values()
                .mapPartitions(group -> List.of(merge(group, engine.taskOptions())).iterator()));
    }

    /** Sends the one part in {@code merged} to every executor. */
    static Broadcast<byte[]> broadcast(JavaRDD<byte[]> merged) {
        return JavaSparkContext.fromSparkContext(merged.context()).broadcast(merged.first());
    }

    /** How many groups of at most {@code size} hold {@code count} things. */
    static int groups(long count, long size) {
        return Math.toIntExact((count + size - 1) / size);
    }
}
