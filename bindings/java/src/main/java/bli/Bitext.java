package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Sentence pairs, the number of lines that {@link FileOptions#withKeepGoing} read as blank, and a note on each kind of
 * line, row or unit that was left out. The languages are those that the options or the file named.
 */
public record Bitext(List<String> sources, List<String> targets, long malformed, List<String> notes,
        Languages languages) implements Serializable {
    public Bitext(List<String> sources, List<String> targets, long malformed) {
        this(sources, targets, malformed, List.of(), new Languages("", ""));
    }

    public static Bitext load(Path path) {
        return load(path, FileOptions.DEFAULT);
    }

    /** Reads lines, CSV, gettext PO, TMX or XLIFF. */
    public static Bitext load(Path path, FileOptions options) {
        return Call.run(options, call -> take(Native.loadBitext(Text.bytes(path), call)));
    }

    static Bitext take(long text) {
        try {
            Corpus sources = Corpus.copy(text, Side.SOURCE);
            ByteBuffer[] views = Native.side(text, Side.TARGET.ordinal(), new long[1]);
            return new Bitext(sources.lines(), Results.strings(views[0], views[1]), sources.malformed(),
                    sources.notes(), Languages.of(views[4], views[5]));
        } finally {
            Native.freeText(text);
        }
    }
}
