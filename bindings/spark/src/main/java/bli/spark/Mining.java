package bli.spark;

import bli.Model;
import bli.Pair;
import bli.Part;
import bli.Side;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** From blocks of sentences to the pairs of rows that translate each other. */
final class Mining {
    /** A task searches about this many blocks of each side, and merges what it finds before the shuffle. */
    private static final int TILE_BLOCKS = 8;
    private static final int TASKS_PER_SLOT = 2;

    private Mining() { }

    /** Each block's vectors, to be kept on the executors' disks. */
    static JavaPairRDD<Integer, byte[]> embed(Engine engine, Blocks blocks, Side side) {
        int size = blocks.size();
        return blocks.texts().mapToPair(block -> new Tuple2<>(block._1(),
                Parts.take(engine.model().embedPart(block._2(), side, block._1() * size, engine.taskOptions()))))
                .persist(StorageLevel.DISK_ONLY());
    }

    /** Searches every block of one side against every block of the other. Only the neighbours reach the driver. */
    static List<Pair> mine(Engine engine, JavaPairRDD<Integer, byte[]> sources, JavaPairRDD<Integer, byte[]> targets) {
        int sourceBlocks = sources.getNumPartitions();
        JavaRDD<byte[]> neighbours = inTiles(sources).cartesian(inTiles(targets))
                .flatMapToPair(blocks -> search(engine, blocks._1(), blocks._2(), sourceBlocks))
                .reduceByKey((one, other) -> Parts.merge(List.of(one, other).iterator(), engine.taskOptions()),
                        sourceBlocks + targets.getNumPartitions())
                .values().persist(StorageLevel.DISK_ONLY());
        // The iterator alone would merge one block at a time.
        neighbours.count();
        List<Pair> pairs = Parts.withAll(neighbours.toLocalIterator(),
                parts -> Model.none().mineParts(parts, engine.options()));
        neighbours.unpersist(false);
        return pairs;
    }

    /** Tiles are smaller where the cluster would otherwise idle. */
    private static JavaPairRDD<Integer, byte[]> inTiles(JavaPairRDD<Integer, byte[]> blocks) {
        int toFillCluster = (int) Math.ceil(Math.sqrt(TASKS_PER_SLOT * blocks.context().defaultParallelism()));
        return blocks.coalesce(Math.max(toFillCluster, Parts.groups(blocks.getNumPartitions(), TILE_BLOCKS)));
    }

    /** The keys number the target's blocks after the source's. */
    private static Iterator<Tuple2<Integer, byte[]>> search(
            Engine engine, Tuple2<Integer, byte[]> source, Tuple2<Integer, byte[]> target, int sourceBlocks) {
        try (Part sourceVectors = Part.of(source._2());
                Part targetVectors = Part.of(target._2());
                Part.Neighbours found =
                        engine.model().searchParts(sourceVectors, targetVectors, engine.taskOptions())) {
            return List.of(new Tuple2<>(source._1(), found.ofSource().bytes()),
                    new Tuple2<>(sourceBlocks + target._1(), found.ofTarget().bytes())).iterator();
        }
    }
}
