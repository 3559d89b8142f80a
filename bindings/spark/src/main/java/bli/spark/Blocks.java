package bli.spark;

import bli.Sentences;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** One side's rows, in the order of the corpus. Partition {@code i} holds the block from row {@code i * size} on. */
record Blocks(JavaPairRDD<Integer, List<String>> texts, int size, int rows) {
    static boolean hasParagraphs(JavaRDD<String> lines) {
        long step = Math.max(1, Parts.groups(lines.count(), Sentences.SAMPLE_LINES));
        return lines.zipWithIndex().filter(line -> line._2() % step == 0).mapToPair(Tuple2::swap)
                .sortByKey(true, 1).values().glom().map(Sentences::hasParagraphs).first();
    }

    /** From a side's rows by their places in the corpus. */
    static Blocks of(String name, JavaPairRDD<Long, String> byPlace, int size) {
        long rows = byPlace.count();
        if (rows == 0) {
            throw new JobException(name + ": every line stands in the other corpus too, or is in its language");
        }
        if (rows > Integer.MAX_VALUE) {
            throw new JobException(name + ": " + rows + " distinct sentences; the limit is " + Integer.MAX_VALUE);
        }
        // The places are unique, so sorting by them numbers the rows alike whichever way a shuffle delivers them.
        JavaPairRDD<Integer, List<String>> texts = byPlace.sortByKey().values().zipWithIndex()
                .groupBy(row -> (int) (row._2() / size), Parts.groups(rows, size)).mapValues(Blocks::inOrder);
        return new Blocks(texts, size, (int) rows);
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
