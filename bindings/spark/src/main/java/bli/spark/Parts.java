package bli.spark;

import bli.Options;
import bli.Part;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** Spark moves and stores parts as bytes. They are native handles only for the length of a call. */
final class Parts {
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

    /** How many groups of at most {@code size} hold {@code count} things. */
    static int groups(long count, long size) {
        return Math.toIntExact((count + size - 1) / size);
    }
}
