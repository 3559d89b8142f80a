package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * What a call did, as the command prints it when it ends. The counts are such as "pairs" and "entries", or an
 * evaluation's scores. Times are in seconds.
 */
public record Report(String summary, String device, Map<String, Double> counts, List<Note> notes,
        Map<Stage, Double> times, double seconds) implements Serializable {
    /** One line for the user. */
    public record Note(NoteKind kind, String text) implements Serializable { }

    static Report take(long address) {
        try {
            double[] seconds = new double[1];
            ByteBuffer[] views = Native.report(address, seconds);
            List<String> names = Results.strings(views[2], views[3]);
            List<String> texts = Results.notes(views[5], views[6]);
            int[] kinds = Results.ints(views[7]);
            int[] stages = Results.ints(views[8]);
            IntFunction<Note> note = i -> new Note(Results.constant(NoteKind.values(), kinds[i]), texts.get(i));
            return new Report(Results.string(views[0]), Results.string(views[1]), byKey(names::get, views[4]),
                    Results.list(kinds.length, note),
                    byKey(i -> Results.stage(stages[i]), views[9]), seconds[0]);
        } finally {
            Native.freeReport(address);
        }
    }

    private static <K> Map<K, Double> byKey(IntFunction<K> key, ByteBuffer view) {
        double[] values = Results.doubles(view);
        Map<K, Double> map = new LinkedHashMap<>();
        for (int i = 0; i < values.length; i++) {
            map.put(key.apply(i), values[i]);
        }
        return Collections.unmodifiableMap(map);
    }
}
