package bli.spark;

import bli.Part;
import bli.Side;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;

/** What word retrieval needs: the words of both corpora, and one part with their states in context. */
record Retrieval(Broadcast<byte[]> words, JavaRDD<byte[]> states) {
    static Retrieval of(Engine engine, Blocks sources, Blocks targets) {
        Broadcast<byte[]> words = countWords(engine, sources.texts().values(), targets.texts().values());
        return new Retrieval(words, Parts.mergeAll(engine,
                states(engine, words, sources, Side.SOURCE).union(states(engine, words, targets, Side.TARGET))));
    }

    /** From a list of sentences in each partition. */
    static Broadcast<byte[]> countWords(Engine engine, JavaRDD<List<String>> sources, JavaRDD<List<String>> targets) {
        return Parts.broadcast(Parts.mergeAll(engine,
                words(engine, sources, Side.SOURCE).union(words(engine, targets, Side.TARGET))));
    }

    private static JavaRDD<byte[]> words(Engine engine, JavaRDD<List<String>> blocks, Side side) {
        return blocks.map(block -> Parts.take(Part.words(block, side, engine.taskOptions())));
    }

    private static JavaRDD<byte[]> states(Engine engine, Broadcast<byte[]> words, Blocks blocks, Side side) {
        return blocks.texts().values().map(block -> {
            try (Part counted = Part.of(words.value())) {
                return Parts.take(engine.model().statesPart(counted, block, side, engine.taskOptions()));
            }
        });
    }
}
