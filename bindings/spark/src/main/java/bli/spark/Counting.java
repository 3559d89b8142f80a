package bli.spark;

import bli.Pair;
import bli.Part;
import bli.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** From mined pairs of rows to the counts of their words and links. */
final class Counting {
    private Counting() { }

    /** The links of each shard, to be kept on the executors' disks for both rounds of counting. */
    static JavaRDD<byte[]> align(Engine engine, Blocks sources, Blocks targets, List<Pair> pairs, int shardSize) {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(sources.texts().context());
        return sources.lookUp(rows(context, pairs, Pair::source, shardSize))
                .join(targets.lookUp(rows(context, pairs, Pair::target, shardSize)),
                        Parts.groups(pairs.size(), shardSize))
                .values().glom()
                .map(shard -> Parts.take(engine.model().alignPart(shard.stream().map(Tuple2::_1).toList(),
                        shard.stream().map(Tuple2::_2).toList(), Words.RAW, engine.taskOptions())))
                .persist(StorageLevel.DISK_ONLY());
    }

    /** One side's row by the number of its pair. The driver keeps and sends them as arrays. */
    private static JavaPairRDD<Integer, Integer> rows(
            JavaSparkContext context, List<Pair> pairs, ToIntFunction<Pair> side, int runSize) {
        List<Tuple2<Integer, int[]>> runs = new ArrayList<>();
        for (int first = 0; first < pairs.size(); first += runSize) {
            List<Pair> run = pairs.subList(first, Math.min(first + runSize, pairs.size()));
            runs.add(new Tuple2<>(first, run.stream().mapToInt(side).toArray()));
        }
        return context.parallelize(runs, runs.size()).flatMapToPair(run -> IntStream.range(0, run._2().length)
                .mapToObj(i -> new Tuple2<>(run._1() + i, run._2()[i])).iterator());
    }

    /** One part with the counts of the whole corpus. */
    static JavaRDD<byte[]> count(Engine engine, JavaRDD<byte[]> links) {
        Broadcast<byte[]> firstRound = Parts.broadcast(Parts.mergeAll(engine, links.map(bytes -> {
            try (Part shard = Part.of(bytes)) {
                return Parts.take(shard.count(engine.taskOptions()));
            }
        })));
        return Parts.mergeAll(engine, links.map(bytes -> {
            try (Part shard = Part.of(bytes); Part first = Part.of(firstRound.value())) {
                return Parts.take(shard.count(first, engine.taskOptions()));
            }
        }));
    }
}
