package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Monolingual text, the number of lines that {@link FileOptions#withKeepGoing} read as blank, and a note on each kind
 * of line that was left out.
 */
public record Corpus(List<String> lines, long malformed, List<String> notes) implements Serializable {
    public Corpus(List<String> lines, long malformed) {
        this(lines, malformed, List.of());
    }

    public static Corpus load(Path path) {
        return load(path, FileOptions.DEFAULT);
    }

    /** Reads a file with a sentence or paragraph on each line. */
    public static Corpus load(Path path, FileOptions options) {
        return Call.run(options, call -> take(Native.loadCorpus(Text.bytes(path), call)));
    }

    static Corpus take(long text) {
        try {
            return copy(text, Side.SOURCE);
        } finally {
            Native.freeText(text);
        }
    }

    static Corpus copy(long text, Side side) {
        long[] malformed = new long[1];
        ByteBuffer[] views = Native.side(text, side.ordinal(), malformed);
        return new Corpus(Results.strings(views[0], views[1]), malformed[0], Results.notes(views[2], views[3]));
    }
}
