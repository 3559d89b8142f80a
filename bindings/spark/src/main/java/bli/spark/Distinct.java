package bli.spark;

import bli.Part;
import bli.Sentences;
import bli.Side;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** One side's sentences, each once: for each key, its first place in the corpus and its text. */
record Distinct(JavaPairRDD<String, Tuple2<Long, String>> byKey, long count) {
    private static final int BATCH_CHARS = 1 << 20;
    private static final int PLACE_IN_PARTITION_BITS = 40;

    /** Of sentences with the same key it keeps the first. A partition has about {@code size}. */
    static Distinct of(String name, JavaRDD<String> lines, boolean paragraphs, int size) {
        int partitions = lines.getNumPartitions();
        JavaPairRDD<String, Tuple2<Long, String>> byKey = lines.mapPartitions(Distinct::batches)
                .flatMap(batch -> keysAndTexts(Sentences.of(batch, paragraphs)))
                .zipWithUniqueId().mapToPair(item -> {
                    // Spark gives item i of partition p the id i * partitions + p.
                    long place = item._2() % partitions << PLACE_IN_PARTITION_BITS | item._2() / partitions;
                    return new Tuple2<>(item._1()._1(), new Tuple2<>(place, item._1()._2()));
                })
                .reduceByKey((one, other) -> one._1() < other._1() ? one : other,
                        Math.max(1, Math.max(partitions, Parts.groups(lines.count(), size))))
                .persist(StorageLevel.DISK_ONLY());
        long count = byKey.count();
        if (count == 0) {
            throw new JobException(name + ": the corpus has only blank lines");
        }
        return new Distinct(byKey, count);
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

    /** A list for each partition. */
    JavaRDD<List<String>> texts() {
        return byKey.values().map(Tuple2::_2).glom();
    }

    /** The sentences that may be translations, by their places. {@code words} are those of both sides' sentences. */
    JavaPairRDD<Long, String> screen(Engine engine, Side side, Distinct other, Broadcast<byte[]> words) {
        return byKey.leftOuterJoin(other.byKey.mapValues(sentence -> true)).values().glom().flatMapToPair(block -> {
            List<Tuple2<Long, String>> sentences = block.stream().map(Tuple2::_1).toList();
            List<Boolean> inBoth = block.stream().map(sentence -> sentence._2().isPresent()).toList();
            try (Part counted = Part.of(words.value())) {
                List<Boolean> stays = counted.screen(
                        sentences.stream().map(Tuple2::_2).toList(), side, inBoth, engine.taskOptions());
                return IntStream.range(0, sentences.size()).filter(stays::get).mapToObj(sentences::get).iterator();
            }
        }).persist(StorageLevel.DISK_ONLY());
    }
}
