package bli;

import java.nio.ByteBuffer;
import java.util.List;

/** A translation with its source's tags, and a confidence from 0 to 1 for each element and lone code of the source. */
public record Tagged(ItemStatus status, String text, List<Float> confidences) {
    static List<Tagged> take(long tagged, byte[] statuses) {
        try {
            ByteBuffer[] views = Native.tagged(tagged);
            List<String> texts = Results.strings(views[0], views[1]);
            float[] values = Results.floats(views[2]);
            long[] starts = Results.longs(views[3]);
            return Results.list(statuses.length, i -> new Tagged(ItemStatus.of(statuses[i]), texts.get(i),
                    Results.list((int) (starts[i + 1] - starts[i]), tag -> values[(int) starts[i] + tag])));
        } finally {
            Native.freeTagged(tagged);
        }
    }
}
