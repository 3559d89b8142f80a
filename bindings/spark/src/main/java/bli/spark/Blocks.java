package bli.spark;

import bli.Sentences;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * One side's distinct sentences, in the order of the corpus: its rows. Block {@code i} is partition {@code i}, and
 * holds the rows from {@code i * size}.
 */
record Blocks(JavaPairRDD<Integer, List<String>> texts, int size, int rows) {
    private static final int BATCH_CHARS = 1 << 20;
    private static final int PLACE_IN_PARTITION_BITS = 40;

    static boolean hasParagraphs(JavaRDD<String> lines) {
        long step = Math.max(1, Parts.groups(lines.count(), Sentences.SAMPLE_LINES));
        return lines.zipWithIndex().filter(line -> line._2() % step == 0).mapToPair(Tuple2::swap)
                .sortByKey(true, 1).values().glom().map(Sentences::hasParagraphs).first();
    }

    static Blocks of(String name, JavaRDD<String> lines, boolean paragraphs, int size) {
        JavaPairRDD<Long, String> distinct = distinct(lines, paragraphs, size);
        long rows = distinct.count();
        if (rows == 0) {
            throw new JobException(name + ": the corpus has only blank lines");
        }
        if (rows > Integer.MAX_VALUE) {
            throw new JobException(name + ": " + rows + " distinct sentences; the limit is " + Integer.MAX_VALUE);
        }
        // The places are unique, so sorting by them numbers the rows alike whichever way a shuffle delivers them.
        JavaPairRDD<Integer, List<String>> texts = distinct.sortByKey().values().zipWithIndex()
                .groupBy(row -> (int) (row._2() / size), Parts.groups(rows, size)).mapValues(Blocks::inOrder);
        return new Blocks(texts, size, (int) rows);
    }

    /** The first sentence of each key, by its place in the corpus. */
    private static JavaPairRDD<Long, String> distinct(JavaRDD<String> lines, boolean paragraphs, int size) {
        int partitions = lines.getNumPartitions();
        return lines.mapPartitions(Blocks::batches).flatMap(batch -> keysAndTexts(Sentences.of(batch, paragraphs)))
                .zipWithUniqueId().mapToPair(item -> {
                    // Spark gives item i of partition p the id i * partitions + p.
                    long place = item._2() % partitions << PLACE_IN_PARTITION_BITS | item._2() / partitions;
                    return new Tuple2<>(item._1()._1(), new Tuple2<>(place, item._1()._2()));
                })
                .reduceByKey((one, other) -> one._1() < other._1() ? one : other,
                        Math.max(1, Math.max(partitions, Parts.groups(lines.count(), size))))
                .mapToPair(Tuple2::_2);
    }

    private static Iterator<List<String>> batches(Iterator<String> lines) {
        return Stream.generate(() -> {
            List<String> batch = new ArrayList<>();
            for (long chars = 0; chars < BATCH_CHARS && lines.hasNext();) {
                batch.add(lines.next());
                chars += batch.get(batch.size() - 1).length() + 1;
            }
            return batch;
        }).takeWhile(batch -> !batch.isEmpty()).iterator();
    }

    private static Iterator<Tuple2<String, String>> keysAndTexts(Sentences sentences) {
        return IntStream.range(0, sentences.keys().size())
                .mapToObj(i -> new Tuple2<>(sentences.keys().get(i), sentences.texts().get(i))).iterator();
    }

    private static List<String> inOrder(Iterable<Tuple2<String, Long>> rows) {
        List<Tuple2<String, Long>> sorted = new ArrayList<>();
        rows.forEach(sorted::add);
        sorted.sort(Comparator.comparing(Tuple2::_2));
        return new ArrayList<>(sorted.stream().map(Tuple2::_1).toList());
    }

    int count() {
        return texts.getNumPartitions();
    }

    /** Replaces each row's number by its text. The requests go to the blocks, so only wanted text moves. */
    JavaPairRDD<Integer, String> lookUp(JavaPairRDD<Integer, Integer> rowsById) {
        int blockSize = size;
        HashPartitioner byBlock = new HashPartitioner(count());
        return rowsById.groupBy(request -> request._2() / blockSize, count()).join(texts, byBlock).values()
                .flatMapToPair(block -> {
                    List<Tuple2<Integer, String>> found = new ArrayList<>();
                    for (Tuple2<Integer, Integer> request : block._1()) {
                        found.add(new Tuple2<>(request._1(), block._2().get(request._2() % blockSize)));
                    }
                    return found.iterator();
                });
    }
}
